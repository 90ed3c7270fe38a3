package analysis_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/studytest"
)

// listed is a study of the variants a, b and so on, with the link bytes of each replication.
func listed(each ...[]float64) analysis.Study {
	return studytest.Sweep(len(each[0]), func(r run) values {
		return values{bytes: each[r.Text("variant")[0]-'a'][r.Replication]}
	}, "variant="+strings.Join(strings.Split("abcdef"[:len(each)], ""), ","))
}

func most(name string) *goal.Goal { return &goal.Goal{Maximise: name} }

func outcome(c *analysis.Contest) string {
	text := names(c.Contenders...)
	for word, is := range map[string]bool{" won": c.Won(), " tied": c.Tied, " steady": c.Steady} {
		if is {
			text += word
		}
	}
	return text
}

func TestHowAContestEnds(t *testing.T) {
	null, a := math.NaN(), []float64{10, 20, 30}
	for name, c := range map[string]struct {
		each [][]float64
		want string
	}{
		"a sure lead":              {[][]float64{a, {20, 31, 42}}, "a won"},
		"an unsure lead":           {[][]float64{a, {11, 19, 33}}, "a b"},
		"the same mean":            {[][]float64{a, {11, 20, 29}}, "a b"},
		"the same values":          {[][]float64{a, a}, "a b tied"},
		"the same lead each time":  {[][]float64{a, {11, 21, 31}}, "a b steady"},
		"a tie and such a lead":    {[][]float64{a, a, {11, 21, 31}}, "a b c"},
		"such a lead, a sure one":  {[][]float64{a, {11, 21, 31}, {12, 23, 34}}, "a b c steady"},
		"such a lead, an open one": {[][]float64{a, {11, 21, 31}, {9, 23, 34}}, "a b c"},
		"one replication":          {[][]float64{{2}, {1}}, "b"},
		"one replication, equal":   {[][]float64{{1}, {1}}, "a b tied"},
		"no shared replication":    {[][]float64{{1, null}, {null, 2}}, "a b"},
		"no rival":                 {[][]float64{a}, "a"},
		"no value":                 {[][]float64{{null}, {null}}, ""},
	} {
		want(t, name, outcome(analysis.Analyse(listed(c.each...)).Decisions[0].Contest), c.want)
	}
}

func TestASizeThatAKeySetsWinsOnlyIfItNeverVaries(t *testing.T) {
	for routers, wanted := range map[[3]float64]string{
		{10, 10, 10}: "20 10 tied", {9, 9, 9}: "20 won", {12, 9, 7}: "20 10",
	} {
		s := studytest.Sweep(3, func(r run) values {
			if r.Number("k") == 20 {
				return values{"network.routers": 10}
			}
			return values{"network.routers": routers[r.Replication]}
		}, "k=20,10")
		s.Goal = most("network.routers")
		want(t, fmt.Sprint(routers), outcome(analysis.Analyse(s).Decisions[0].Contest), wanted)
	}
}

func TestAVariantIsBestOnlyAmongOthersOrByAGoal(t *testing.T) {
	best := func(s analysis.Study) string {
		return those(analysis.Analyse(s).Variants, func(v *analysis.Variant) bool { return v.Best && !v.Tied })
	}
	alone := listed([]float64{1})
	want(t, "alone", best(alone), "")
	want(t, "contests of one", len(analysis.Analyse(alone).Contests()), "0")
	alone.Goal = studytest.Least(bytes)
	want(t, "by a goal", best(alone), "a")
	want(t, "beside one without a value", best(listed([]float64{1}, []float64{math.NaN()})), "a")
}

func TestAMarginNeedsOneFieldAndASureLead(t *testing.T) {
	margins := func(s analysis.Study) (all []string) {
		for _, g := range analysis.Analyse(s).Margins {
			all = append(all, fmt.Sprintf("%s %.0f", names(g.Of, g.From), g.Difference.Mean))
		}
		return all
	}
	s := studytest.Variants("a,b,c", values{bytes: 100}, values{bytes: 130}, values{bytes: 200})
	want(t, "the least", margins(s), "[a b -30]")
	s.Goal = most(bytes)
	want(t, "the most", margins(s), "[c b 70]")
	want(t, "of two", margins(listed([]float64{5}, []float64{7})), "[a b -2]")
	want(t, "unsure", margins(listed([]float64{10, 20}, []float64{9, 30})), "[]")
	want(t, "in two settings", margins(studytest.Sweep(1, func(r run) values {
		return values{bytes: r.Number("k")}
	}, "k=1,2", "game.players=1,2")), "[]")
}

func TestOnlyThoseWithAProviderCompeteByItsLoadUnlessThatIsTheGoal(t *testing.T) {
	const egress = "provider.egress_bps"
	s := studytest.Variants("peers,one,two", values{bytes: 1},
		values{bytes: 2, egress: 5, "provider.hosts": 1}, values{bytes: 3, egress: 4, "provider.hosts": 1})
	s.Metrics = []*metric.Metric{metric.Named(egress), metric.LinkBytes}
	want(t, "as the main measure", names(analysis.Analyse(s).Decisions[0].Order...), "two one")
	s.Goal = studytest.Least(bytes)
	a := analysis.Analyse(s)
	want(t, "beside a goal", names(a.Rankings[0].Order...), "two one")
	want(t, "ranked", []string{a.Ranked[0].Name, a.Ranked[1].Name}, "[network.bytes "+egress+"]")
	s.Goal = studytest.Least(egress)
	want(t, "as the goal", names(analysis.Analyse(s).Decisions[0].Order...), "peers two one")
}

func TestOtherMeasuresAreRankedAmongTheTunedVariants(t *testing.T) {
	s := studytest.Sweep(3, func(r run) values {
		grid := r.Number("grouping.grid")
		dear := map[string]float64{"cell": 1, "entity": 2}[r.Text("grouping.strategy")]
		return values{bytes: grid * dear * r.Level(), "latency.p50_ms": 100 / grid / dear}
	}, strategies, "grouping.grid=5,20")
	c := analysis.Analyse(s).Rankings[0]
	want(t, "ranking", []any{c.Metric.Name, names(c.Order...), c.Choices},
		"[latency.p50_ms entity/5 cell/5 [grouping.strategy]]")
}

func TestInOrderLeavesOutThoseWithoutAValue(t *testing.T) {
	s := listed([]float64{2}, []float64{math.NaN()}, []float64{3}, []float64{1})
	a := analysis.Analyse(s)
	want(t, "the least first", names(a.InOrder(metric.LinkBytes, a.Variants)...), "d a c")
	s.Goal = most(bytes)
	a = analysis.Analyse(s)
	want(t, "the most first", names(a.InOrder(metric.LinkBytes, a.Variants)...), "c a d")
}

func TestABoundIsAliveAndWithinTheLimits(t *testing.T) {
	for name, c := range map[string]struct {
		ideal, real values
		bounds      string
	}{
		"sound":              {values{bytes: 1, stale: 1}, values{bytes: 2, stale: 1}, "1"},
		"beyond a limit":     {values{bytes: 1, stale: 9}, values{bytes: 2, stale: 1}, "0"},
		"dead":               {values{bytes: 1, stale: 1, missed: 1}, values{bytes: 2, stale: 1}, "0"},
		"with none to bound": {values{bytes: 1, stale: 1}, values{bytes: 2, stale: 9}, "0"},
	} {
		s := studytest.Variants("ideal,real", c.ideal, c.real)
		s.Runs[0].Detail.Reference, s.Goal = true, studytest.Least(bytes, goal.Under(stale, 5))
		want(t, name, len(analysis.Analyse(s).Bounds), c.bounds)
	}
}

func TestIdealCompetesWhereNothingElseRanOrItIsNotUsed(t *testing.T) {
	excluded := func(unicast bool, protocols string) string {
		a := analysis.Analyse(studytest.Sweep(1, func(r run) values {
			r.Detail.Unicast = unicast
			return values{bytes: 1}
		}, "multicast.protocol="+protocols))
		return those(a.Variants, func(v *analysis.Variant) bool { return v.Excluded })
	}
	want(t, "beside DVMRP", excluded(false, "ideal,dvmrp"), "ideal")
	want(t, "alone", excluded(false, "ideal"), "")
	want(t, "over unicast", excluded(true, "ideal,dvmrp"), "")
}

func TestTheWorstBreachComesFirstAndATieTemptsNobody(t *testing.T) {
	s := studytest.Variants("both,fine", values{bytes: 5, stale: 20, missed: 0.3},
		values{bytes: 5, stale: 1, missed: 0})
	s.Goal = studytest.Least(bytes, goal.Under(stale, 10), goal.Under(missed, 0.1))
	a := analysis.Analyse(s)
	want(t, "breaches", a.Variants[0].Breaks, "[delivery.missed_ratio < 0.1 staleness.mean_ms < 10]")
	want(t, "tempting", a.Decisions[0].Tempting, "<nil>")
}

func TestAGoalThatLeavesNothingToChooseHasAllCompete(t *testing.T) {
	s := studytest.Sweep(1, func(r run) values { return values{bytes: 9 - r.Number("game.speed")} }, "game.speed=1,2")
	s.Goal = studytest.Least(bytes)
	a := analysis.Analyse(s)
	want(t, "field", []any{len(a.Decisions), names(a.Decisions[0].Order...), a.Decisions[0].Choices},
		"[1 2 1 [game.speed]]")
	want(t, "crossings", a.HasCrossings(), "false")
}

func TestWhatAVariantDiesOf(t *testing.T) {
	const cpu = "provider.cpu_share"
	for _, c := range []struct {
		name   string
		values [4]float64
		want   string
	}{
		{missed, [4]float64{0.25, 0.25, 1, 1}, "0.625 0"},
		{missed, [4]float64{0, 0, 1, 1}, "alive"},
		{cpu, [4]float64{2, 3, 2, 3}, "2.5 0"},
		{cpu, [4]float64{0.5, 2, 3, 1}, "3 2"},
	} {
		a := analysis.Decide(studytest.Sweep(4, func(r run) values { return values{c.name: c.values[r.Replication]} }))
		got := "alive"
		if death := a.CauseOfDeath(a.Variants[0]); death.Metric == metric.Named(c.name) {
			got = fmt.Sprint(death.Value, death.Runs)
		}
		want(t, fmt.Sprint(c.name, c.values), got, c.want)
	}
}

func TestAVariantIsSilentInMostReplications(t *testing.T) {
	for silent, wanted := range map[int]string{2: "false", 3: "true"} {
		a := analysis.Decide(studytest.Sweep(4, func(r run) values {
			return values{"delivery.relevant": max(float64(r.Replication+1-silent), 0), "delivery.missed": 1}
		}))
		want(t, fmt.Sprint(silent, " of 4"), a.Variants[0].Silent(), wanted)
	}
}

func TestTheInferiorFollowInOrderOfTheirShortfallAndThenOfCost(t *testing.T) {
	// With a margin of 1%, they are 5, 2 and 2 whole margins from the standard.
	a := analysis.Analyse(studytest.Variants("far,near,cheap,whole", values{bytes: 1, missed: 0.155},
		values{bytes: 3, missed: 0.122}, values{bytes: 2, missed: 0.128}, values{bytes: 9, missed: 0.1}))
	d := a.Decisions[0]
	want(t, "order", names(a.BestFirst(d.Contest, d.All)...), "whole cheap near far")
}

func TestATradeForTheMostOfAnAddedMetric(t *testing.T) {
	fun := &metric.Metric{Name: "fun", Unit: metric.Number, Better: metric.Higher}
	s := studytest.Variants("more,less,whole", values{bytes: 30, missed: 0.1}, values{bytes: 10, missed: 0.1},
		values{bytes: 20, missed: 0})
	s.Catalogue, s.Metrics = metric.BuiltIn.With([]*metric.Metric{fun}), []*metric.Metric{fun}
	for i, r := range s.Runs {
		s.Runs[i].Values = append(slices.Clip(r.Values), r.Values[metric.LinkBytes.Column])
	}
	d := analysis.Analyse(s).Decisions[0]
	want(t, "order", names(d.Order...), "whole less")
	want(t, "trades", traded(d.Contest), "[more 50% by delivery.missed_ratio against whole]")
	s.Metrics = nil
	want(t, "shown unasked", slices.Contains(analysis.Analyse(s).Shown, fun), "true")
}

func TestATradeOffIsAWinnersMissesOrDelay(t *testing.T) {
	const median, tail = "latency.p50_ms", "latency.p99_ms"
	for wanted, each := range map[string][]values{
		"[]": {{missed: 0.029}, {missed: 0.02}, {missed: 0}},
		"[a b delivery.missed_ratio worst:false]": {{missed: 0.031}, {missed: 0.02}, {missed: 0}},
		"[a c latency.p50_ms worst:true]":         {{median: 30, tail: 90}, {median: 20, tail: 30}, {median: 10}},
		"[a c latency.p50_ms worst:false]":        {{median: 30}, {median: 40}, {median: 10}},
		"[a b latency.p99_ms worst:false]":        {{median: 10, tail: 90}, {median: 10, tail: 30}, {median: 10}},
	} {
		for i := range each {
			each[i][bytes] = float64(i + 1)
		}
		s := studytest.Variants("a,b,c", each...)
		s.Goal = studytest.Least(bytes)
		var got []string
		for _, o := range analysis.Analyse(s).TradeOffs {
			got = append(got, fmt.Sprintf("%s %s worst:%v", names(o.Of, o.From), o.Metric.Name, o.Worst))
		}
		want(t, "trade-offs", got, wanted)
	}
}

func TestWhereSitesAreChosenTheFewestBytesHaveAPriceToo(t *testing.T) {
	for key, wanted := range map[string]string{"architecture.placement": "1", "k": "0"} {
		s := studytest.Sweep(3, func(r run) values {
			delay := 10 * r.Number(key) * r.Level()
			return values{bytes: 9 - r.Number(key), "latency.mean_ms": delay, "latency.p50_ms": delay}
		}, key+"=1,2")
		s.Metrics = []*metric.Metric{metric.Named("latency.mean_ms"), metric.LinkBytes}
		want(t, key, len(analysis.Analyse(s).TradeOffs), wanted)
	}
}

func TestThePaperDisagreesOnlyIfBothGapsAreSure(t *testing.T) {
	for name, c := range map[string]struct{ bytes, cost [3]float64 }{
		"in bytes": {[3]float64{90, 110, 130}, [3]float64{1, 1.1, 1.2}},
		"in cost":  {[3]float64{200, 201, 202}, [3]float64{3, 4, 6}},
	} {
		a := analysis.Analyse(studytest.Sweep(3, func(r run) values {
			if r.Text("variant") == "wire" {
				return values{bytes: 100, "model.cost": 5}
			}
			return values{bytes: c.bytes[r.Replication], "model.cost": c.cost[r.Replication]}
		}, "variant=paper,wire"))
		want(t, "unsure "+name, len(a.Disagreements), "0")
	}
}
