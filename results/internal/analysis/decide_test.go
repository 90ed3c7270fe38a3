package analysis_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"graftsim/protocols/setup/setuptest"
	"graftsim/results/internal/analysis"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/record"
	"graftsim/results/internal/studytest"
)

const bytes, missed, stale = "network.bytes", "delivery.missed_ratio", "staleness.mean_ms"

type (
	values = studytest.Values
	run    = studytest.Run
)

func names(variants ...*analysis.Variant) string {
	var all []string
	for _, v := range variants {
		var texts []string
		for _, p := range v.Parameters {
			texts = append(texts, p.Value.String())
		}
		all = append(all, strings.Join(texts, "/"))
	}
	return strings.Join(all, " ")
}

func those(variants []*analysis.Variant, is func(*analysis.Variant) bool) string {
	return names(slices.DeleteFunc(slices.Clone(variants), func(v *analysis.Variant) bool { return !is(v) })...)
}

func want(t *testing.T, what string, got any, wanted string) {
	t.Helper()
	if text := fmt.Sprint(got); text != wanted {
		t.Errorf("%s: got %s, want %s", what, text, wanted)
	}
}

func traded(c *analysis.Contest) (all []string) {
	for _, t := range c.Trades {
		all = append(all, fmt.Sprintf("%s %.0f%% by %s against %s", names(t.Gain.Of), 100*t.Gain.Relative.Mean,
			t.Price.Metric.Name, names(t.Price.From)))
	}
	return all
}

func TestOnlyEqualQualityWinsOnCost(t *testing.T) {
	for name, c := range map[string]struct {
		cheap         values
		order, trades string
	}{
		"a little less complete": {values{missed: 0.011, stale: 100}, "cheap fair whole", "[]"},
		"less complete": {values{missed: 0.013, stale: 100}, "fair whole",
			"[cheap -20% by delivery.missed_ratio against whole]"},
		"far less complete": {values{missed: 0.07, stale: 100}, "fair whole",
			"[cheap -20% by delivery.missed_ratio against fair]"},
		"a little staler": {values{missed: 0.002, stale: 124}, "cheap fair whole", "[]"},
		"staler": {values{missed: 0.002, stale: 126}, "fair whole",
			"[cheap -20% by staleness.mean_ms against fair]"},
		"fresh by what it drops": {values{missed: 0.3, stale: 10}, "fair whole",
			"[cheap -20% by delivery.missed_ratio against fair]"},
	} {
		c.cheap[bytes] = 80
		s := studytest.Variants("cheap,fair,whole", c.cheap, values{bytes: 100, missed: 0.008, stale: 100},
			values{bytes: 300, missed: 0.002, stale: 100})
		d := analysis.Analyse(s).Decisions[0]
		want(t, name, names(d.Order...), c.order)
		want(t, name, traded(d.Contest), c.trades)
		want(t, name, d.Won(), "true")
		s.Goal = studytest.Least(bytes)
		want(t, name+", with a goal", names(analysis.Analyse(s).Decisions[0].Order[0]), "cheap")
	}
}

func TestStalenessWithinAFrameDoesNotCount(t *testing.T) {
	s := studytest.Variants("a,b", values{bytes: 1, stale: 26}, values{bytes: 2, stale: 10})
	want(t, "order", names(analysis.Analyse(s).Decisions[0].Order...), "a b")
}

func TestAnInferiorVariantWinsNoOtherCostEither(t *testing.T) {
	const download, formula, latency = "player.download_bps", "model.cost", "latency.p50_ms"
	s := studytest.Variants("stale,fresh",
		values{bytes: 200, download: 1, formula: 1, latency: 10, stale: 300},
		values{bytes: 100, download: 2, formula: 2, latency: 20, stale: 100})
	s.Metrics = []*metric.Metric{metric.LinkBytes, metric.Named(download), metric.Named(formula), metric.Named(latency)}
	a := analysis.Analyse(s)
	var orders []string
	for _, c := range a.Contests() {
		orders = append(orders, names(c.Order...))
	}
	want(t, "orders", strings.Join(orders, ", "), "fresh stale, fresh, stale fresh, stale fresh")
	want(t, "inferior", those(a.Variants, func(v *analysis.Variant) bool { return v.Inferior }), "stale")
}

func TestTheDeadNeverWin(t *testing.T) {
	alive := values{bytes: 100, missed: 0.4, "delivery.relevant": 60, "delivery.missed": 40,
		"provider.cpu_share": 0.98, "player.upload_share": 2, "player.overloaded_ratio": 0.09}
	for name, dead := range map[string]values{
		"most is missed":  {bytes: 1, missed: 0.6, "delivery.relevant": 40, "delivery.missed": 60},
		"it ends dead":    {bytes: 1, missed: 0.4, "delivery.final_missed_ratio": 1},
		"it answers late": {bytes: 1, missed: 0.4, "response.p50_ms": 9000},
		"its server lags": {bytes: 1, missed: 0, "provider.cpu_share": 1.02},
		"its line lags":   {bytes: 1, missed: 0, "provider.upload_share": 1.02},
		"its players lag": {bytes: 1, missed: 0, "player.overloaded_ratio": 0.11},
		"all is withheld": {bytes: 1, "delivery.relevant": 0, "delivery.missed": 0, "delivery.withheld": 100},
	} {
		for _, goal := range []*goal.Goal{nil, studytest.Least(bytes), studytest.Least("outage.max_ms")} {
			s := studytest.Variants("dead,alive", dead, alive)
			s.Goal = goal
			a := analysis.Analyse(s)
			d := a.Decisions[0]
			want(t, name, []string{names(d.Order...), names(d.Dead...), names(a.BestFirst(d.Contest, d.All)...)},
				"[alive dead alive dead]")
		}
	}
	s := studytest.Variants("sparse,alive", values{bytes: 1, missed: 0.6}, alive)
	s.Goal = studytest.Least(bytes, goal.Under(missed, 0.9))
	want(t, "a limit that allows it", names(analysis.Analyse(s).Decisions[0].Order[0]), "sparse")
}

func TestTimeToSpareInSomeMatchesDoesNotMakeUpForAnOverloadInOthers(t *testing.T) {
	for replications, winner := range map[int]string{3: "two", 9: "two", 10: "one"} {
		s := studytest.Sweep(replications, func(r run) values {
			switch {
			case r.Text("variant") == "two":
				return values{bytes: 2, "provider.cpu_share": 0.5}
			case r.Replication == 0:
				return values{bytes: 1, "provider.cpu_share": 1.2}
			}
			return values{bytes: 1, "provider.cpu_share": 0.7}
		}, "variant=one,two")
		want(t, fmt.Sprint(replications), names(analysis.Analyse(s).Decisions[0].Order[0]), winner)
		s.Goal = studytest.Least(bytes, goal.Under("provider.cpu_share", 2))
		want(t, "a limit that allows it", names(analysis.Analyse(s).Decisions[0].Order[0]), "one")
	}
}

func TestAReplicationThatFailedIsNotLeftOut(t *testing.T) {
	const latency = "latency.p99_ms"
	s := studytest.Sweep(3, func(r run) values {
		switch {
		case r.Text("variant") == "steady":
			return values{bytes: 9, latency: 50 * r.Level()}
		case r.Replication == 0:
			return values{bytes: 1, "delivery.relevant": 0, "delivery.missed": 5}
		}
		return values{bytes: 1, latency: 10 * r.Level()}
	}, "variant=flaky,steady")
	for _, s.Goal = range []*goal.Goal{studytest.Least(latency),
		studytest.Least(bytes, goal.Under(latency, 100))} {
		want(t, "order", names(analysis.Analyse(s).Decisions[0].Order...), "steady")
	}
}

func TestLimitsSortTheField(t *testing.T) {
	// Each interval is ±2.5%, so 0.99 and 1.01 are in doubt about a limit of 1.
	s := studytest.Variants("far,near,edge,doubtful,safe",
		values{bytes: 1, stale: 3}, values{bytes: 2, stale: 2}, values{bytes: 3, stale: 1.01},
		values{bytes: 4, stale: 0.99}, values{bytes: 5, stale: 0.5})
	s.Goal = studytest.Least(bytes, goal.Under(stale, 1))
	a := analysis.Analyse(s)
	d := a.Decisions[0]
	want(t, "order", names(a.BestFirst(d.Contest, d.All)...), "doubtful safe edge near far")
	want(t, "tempting and borderline", names(d.Tempting, d.Borderline), "far edge")
	want(t, "in doubt", those(a.Variants, func(v *analysis.Variant) bool { return len(v.Doubts) > 0 }), "doubtful")
	want(t, "won", d.Won(), "false")
	s.Goal = studytest.Least(bytes, goal.Under(stale, 0.9))
	want(t, "the only one within the limit", names(analysis.Analyse(s).Decisions[0].Leaders()...), "safe")
}

func TestATieIsOneEvenBesideAContender(t *testing.T) {
	s := studytest.Sweep(3, func(r run) values {
		return values{bytes: map[string][]float64{"a": {10, 20, 30}, "b": {10, 20, 30}, "c": {15, 16, 32},
			"d": {90, 101, 110}}[r.Text("variant")][r.Replication]}
	}, "variant=d,c,b,a")
	a := analysis.Analyse(s)
	want(t, "best", those(a.Variants, func(v *analysis.Variant) bool { return v.Best && v.Tied }), "b a")
	want(t, "contenders", names(a.Decisions[0].Contenders...), "b a c")
	want(t, "won, tied, margins", []any{a.Decisions[0].Won(), a.Decisions[0].Tied, len(a.Margins)}, "[false false 0]")
}

func TestMostOfAMetricAndASizeAsAChoice(t *testing.T) {
	s := studytest.Sweep(3, func(r run) values {
		return values{"network.players": r.Number("game.players"), stale: r.Number("game.players") * r.Level()}
	}, "game.players=10,20,40")
	want(t, "settings without a goal", len(analysis.Analyse(s).Decisions), "3")
	s.Goal = studytest.Least("network.players", goal.Under(stale, 30))
	s.Goal.Minimise, s.Goal.Maximise = "", s.Goal.Minimise
	d := analysis.Analyse(s).Decisions[0]
	want(t, "order", []any{names(d.Order...), d.Won()}, "[20 10 true]")
}

func TestEachStrategyIsTunedInAllOfItsNumbers(t *testing.T) {
	s := studytest.Sweep(3, func(r run) values {
		grid, margin := r.Number("grouping.grid"), r.Number("grouping.margin")
		return map[string]values{
			"broadcast": {bytes: 900 * r.Level(), missed: 0},
			"cell":      {bytes: (300 + math.Abs(grid-10) + 1000*margin) * r.Level(), missed: 0},
			"entity":    {bytes: (200 + grid + 2000*margin) * r.Level(), missed: 0.07 - margin*7/3},
			"hybrid":    {bytes: (100 + grid) * r.Level(), missed: 0.2 - margin},
		}[r.Text("grouping.strategy")]
	}, "grouping.strategy=broadcast,cell,entity,hybrid", "grouping.grid=5,10,20", "grouping.margin=0,0.03")
	for _, s.Goal = range []*goal.Goal{nil, studytest.Least(bytes, goal.Under(missed, 0.01))} {
		a := analysis.Analyse(s)
		var got []string
		for _, tuning := range a.Decisions[0].Tuned {
			got = append(got, fmt.Sprint(names(tuning.Pick), " ", len(tuning.Equal), len(tuning.Any), tuning.AtEnd))
		}
		want(t, "tuned", strings.Join(got, "; "),
			"entity/5/0.03 1 0 [grouping.grid]; cell/10/0 1 0 []; "+
				"broadcast/5/0 6 2 []; hybrid/5/0.03 1 0 [grouping.grid grouping.margin]")
		want(t, "margin", fmt.Sprintf("%s %.4f", names(a.Margins[0].Of, a.Margins[0].From), a.Margins[0].Relative.Mean),
			"entity/5/0.03 cell/10/0 -0.1167")
	}
}

func TestWhatIsTuned(t *testing.T) {
	for sweeps, tuned := range map[string]string{
		"grouping.grid=1,2": "[]", "grouping.grid=1,2 grouping.margin=0,1": "[grouping.grid]",
		"variant=a,b architecture.servers=1,2": "[architecture.servers]", "variant=a,b game.players=1,2": "[]",
	} {
		n := 0.0
		s := studytest.Sweep(1, func(run) values { n++; return values{bytes: n} }, strings.Fields(sweeps)...)
		want(t, sweeps, analysis.Analyse(s).Tuned, tuned)
	}
}

func TestTheMeasuresSuitTheStudy(t *testing.T) {
	all := values{}
	for _, name := range metric.BuiltIn.Names() {
		all[name] = 0.1
	}
	for name, c := range map[string]struct {
		key         string
		change      func(run, values)
		first, main string
	}{
		"peers": {"variant", func(run, values) {}, "model.cost", bytes},
		"a margin": {"variant", func(r run, v values) {
			v["model.cost"] = []float64{1, math.NaN()}[int(r.Number("variant"))]
		}, "measured.alpha", bytes},
		"a script": {"variant", func(r run, _ values) { r.Detail.Strategy = "" }, "delivery.received", bytes},
		"reflectors": {"variant", func(r run, _ values) { r.Detail.Architecture = setuptest.Federated.Name },
			"player.upload_bps", bytes},
		"their sites": {"architecture.placement", func(r run, _ values) { r.Detail.Architecture = setuptest.Federated.Name },
			"latency.mean_ms", "latency.mean_ms"},
		"servers": {"variant", func(r run, _ values) { r.Detail.Architecture = setuptest.ClientServer.Name },
			metric.Bill.Name, metric.Bill.Name},
		"without a price": {"variant", func(r run, v values) {
			r.Detail.Architecture, v[metric.Bill.Name] = setuptest.ClientServer.Name, 0
		}, "provider.egress_bps", bytes},
	} {
		a := analysis.Analyse(studytest.Sweep(1, func(r run) values {
			v := maps.Clone(all)
			c.change(r, v)
			return v
		}, c.key+"=0,1"))
		want(t, name, a.Shown[0].Name+" "+a.Main.Metric.Name, c.first+" "+c.main)
	}
}

func TestIdealIsABoundAndAKeyMayDoNothing(t *testing.T) {
	a := analysis.Analyse(studytest.Sweep(3, func(r run) values {
		return values{bytes: map[string]float64{"dvmrp": 120, "pim-sm": 150,
			"ideal": 100}[r.Text("multicast.protocol")] * r.Level()}
	}, "multicast.protocol=ideal,dvmrp,pim-sm", "pim.rp=a,b"))
	want(t, "inert", a.Inert, "[pim.rp]")
	want(t, "agreed", a.Decisions[0].Agreed(), "[multicast.protocol]")
	want(t, "bound", fmt.Sprintf("%s %.2f", names(a.Bounds[0].Of, a.Bounds[0].From), a.Bounds[0].Relative.Mean),
		"dvmrp/a ideal/a 0.20")
}

func TestOnlyVariantsWithLikeConditionsCompete(t *testing.T) {
	s := studytest.Variants("a,b,cut", values{bytes: 2}, values{bytes: 3}, values{bytes: 1})
	s.VariantConditions = map[string]record.Parameters{"cut": {{Key: "fault", Value: record.Text("r1")}}}
	a := analysis.Analyse(s)
	want(t, "fields", []any{a.Implied, names(a.Decisions[0].Order...), len(a.Decisions)}, "[[fault] a b 2]")
}

func TestTheFirstOfAStudysOwnMetricsIsTheMainOne(t *testing.T) {
	s := studytest.Sweep(1, func(run) values { return values{bytes: 1, "latency.p99_ms": 2} }, "variant=0,1")
	s.Metrics = []*metric.Metric{metric.Named("latency.p99_ms"), metric.LinkBytes}
	want(t, "the main measure", analysis.Analyse(s).Main.Metric.Name, "latency.p99_ms")
}
