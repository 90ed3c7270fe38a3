package report

import (
	"fmt"
	"strings"
	"testing"

	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/results/internal/analysis"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/studytest"
)

// said is the texts of a study's findings of one kind.
func said(s analysis.Study, kind string) string {
	var texts []string
	for _, f := range reportOf(s, About{}).Findings {
		if f.Kind == kind {
			texts = append(texts, f.Text)
		}
	}
	return strings.Join(texts, "|")
}

func TestWhyAKeyHasNoEffect(t *testing.T) {
	const unexplained = "no run came to the case that it governs"
	for _, c := range []struct {
		key    string
		change func(run, values)
		why    string
	}{
		{"dvmrp.k", func(run, values) {}, "no run sent any dvmrp message"},
		{"dvmrp.k", func(_ run, v values) { v["dvmrp.grafts"] = 1 }, unexplained},
		{"multicast.k", func(r run, _ values) { r.Detail.Unicast = true }, "no run uses IP multicast"},
		{"multicast.k", func(run, values) {}, unexplained},
		{"architecture.k", func(run, values) {}, "every run is peer-to-peer, which did not use it"},
		{"architecture.k", func(r run, _ values) { r.Detail.Architecture = setuptest.Federated.Name }, unexplained},
		{"architecture.k", func(r run, _ values) { r.Detail.Strategy = "" }, unexplained},
		{"grouping.k", func(run, values) {}, "every run has the strategy cell, which did not use it"},
		{"grouping.k", func(r run, _ values) { r.Detail.Strategy = setup.Strategy(r.Text("grouping.k")) },
			unexplained},
	} {
		s := studytest.Sweep(1, func(r run) values {
			v := values{linkBytes: 1}
			c.change(r, v)
			return v
		}, c.key+"=a,b")
		want(t, c.key, said(s, "no_effect"), "The key "+c.key+" has no effect here, and every metric is the same at "+
			"each of its values: "+c.why+".")
	}
}

func TestWhatSaturates(t *testing.T) {
	along := func(name string, shares ...float64) analysis.Study {
		return studytest.Sweep(1, func(r run) values {
			r.Detail.FullestLink = "a → b"
			return values{name: shares[int(r.Number("game.players"))-1]}
		}, numbers("game.players", len(shares)))
	}
	want(t, "nothing", said(along(metric.ProviderCPU.Name, 0.25, 0.75, 0.5), "saturation"),
		"Nothing saturates: the provider's CPU is at most 75% busy (players 2).")
	want(t, "a link", said(along(metric.FullestLink.Name, 1, 1), "saturation"),
		"The fullest link (a → b) is saturated at players 1: it needs 100% of the time.")
	want(t, "where queues overflow", said(studytest.Variants("a",
		values{metric.ProviderCPU.Name: 0.5, metric.QueueDrops.Name: 1}), "saturation"), "")
}

func TestOverflowsAreToldOfTheWorstVariant(t *testing.T) {
	s := studytest.Sweep(1, func(r run) values {
		r.Detail.Overflows = []detail.Overflow{{Place: "r" + r.Text("k"), Drops: 1}}
		return values{metric.QueueDrops.Name: r.Number("k")}
	}, "k=0,1,2")
	wantIn(t, said(s, "caution"), "Queues overflowed in k 2 and k 1; in k 2 most at r2. What")
	s.Runs[2].Detail.Overflows = nil
	wantIn(t, said(s, "caution"), "Queues overflowed in k 2 and k 1. What")
}

func TestThePriceOfBeingLowest(t *testing.T) {
	const median = "latency.p50_ms"
	s := withGoal(studytest.Variants("a,b,c", values{linkBytes: 1, missed: 0.25, median: 30},
		values{linkBytes: 2, missed: 0, median: 20}, values{linkBytes: 3, median: 10}), studytest.Least(linkBytes))
	const opening = "Being lowest in link bytes has a price: a "
	want(t, "cautions", said(s, "caution"), opening+"misses 25% of relevant updates, against 0% for b.|"+
		opening+"has the worst median latency of all, 30 ms, against 10 ms for c.")
}

func TestAGapToIdealMulticast(t *testing.T) {
	for gap, both := range map[string][][]float64{
		"level with": {low, low}, "not surely different from": {low, near},
		"50% above": {high, {150, 166.5, 183}}, "50% below": {high, {50, 55.5, 61}},
		"10.0±2.5 B above": {low, {21, 30, 39}}, // as shares of 10, 20 and 30, the gaps are not sure
	} {
		wantIn(t, said(listed("multicast.protocol=ideal,dvmrp", both...), "bound"), "dvmrp is "+gap+" ideal.")
	}
}

func TestAMinimumNamesItsTiesAndRivals(t *testing.T) {
	want(t, "minimum", said(listed("k=1,2,3,4", low, low, near, high), "minimum"),
		"The least link bytes, 20 B, is at k 1, an end of the range, in a tie with k 2; k 3 may be as good.")
	want(t, "of one replication", said(listed("k=1,2,3", []float64{2}, []float64{1}, []float64{3}), "minimum"),
		"The least link bytes, 1 B, is at k 2 (one replication).")
}

func TestGrowthIsSummedUpByMetric(t *testing.T) {
	lines := func(exponents string) []string {
		return reportOf(studytest.Sweep(1, func(r run) values {
			bytes := 1.0
			for range int(r.Number("k")) {
				bytes *= r.Number("game.players")
			}
			return values{linkBytes: bytes}
		}, "game.players=2,4", "k="+exponents), About{}).growthLines()
	}
	const opening, ending = "[Growth of link bytes as players^k", " (one replication).]"
	want(t, "level", lines("0"), "[]")
	want(t, "one curve", lines("2"), opening+": k = 2.00"+ending)
	want(t, "five", lines("0,1,2,3,4"), opening+", with k for k 0 0.00; k 1 1.00; k 2 2.00; k 3 3.00; k 4 4.00"+ending)
	want(t, "six", lines("1,2,3,4,5,6"), opening+": the mean k of the 6 series is from 1.00 to 6.00"+ending)
}

func TestATradeSaysWhatIsNotSure(t *testing.T) {
	s := studytest.Sweep(3, func(r run) values {
		if r.Text("k") == "whole" {
			return values{linkBytes: near[r.Replication], missed: 0}
		}
		return values{linkBytes: low[r.Replication], missed: []float64{0, 0, 0.375}[r.Replication]}
	}, "game.speed=1,2", "k=lossy,whole")
	wantIn(t, verdictOf(s), "A trade at speed 1: lossy is not surely different from whole in link bytes, but in the "+
		"mean, though not surely, it misses 12.5% of updates, against 0% for whole. There is a trade in 2 settings.")
}

func TestThePapersPickIsSetAgainstTheWires(t *testing.T) {
	s := studytest.Variants("a,b", values{linkBytes: 4, "model.cost": 1}, values{linkBytes: 2, "model.cost": 2})
	want(t, "disagreement", said(s, "disagreement"),
		"The paper's fixed prices pick a, but it sends 100% more link bytes than b.")
}

func TestWhatBetaIsMadeOf(t *testing.T) {
	s := studytest.Variants("a", values{linkBytes: 1, "measured.beta": 4, "measured.beta_waste": 1})
	want(t, "in an old folder", said(s, "beta"), "β is what a join or leave costs, in receptions. It is 4: 25% of "+
		"that is data that reaches nobody, floods included, and 75% is control messages.")
	s.Metrics = []*metric.Metric{metric.LinkBytes}
	want(t, "where it is not shown", said(s, "beta"), "")
}

func TestABillAndWhatItsSavingsRestOn(t *testing.T) {
	served := func(v values) analysis.Study {
		return studytest.Sweep(1, func(r run) values {
			r.Detail.Architecture = setuptest.ClientServer.Name
			r.Detail.Savings = &detail.Savings{DeadReckoning: true, ChangesPerSecond: 0.5}
			for i := range 12 {
				r.Detail.Servers = append(r.Detail.Servers, detail.Server{Router: fmt.Sprint(i)})
			}
			return v
		})
	}
	want(t, "without prices", said(served(values{"provider.egress_bps": 2e7}), "servers"),
		"The egress is 20 Mbit/s (prices under [cost] give a bill), the p99 response time is none and the mean "+
			"staleness unknown, from 12 servers at 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 and 2 more.")
	billed := served(values{metric.Bill.Name: 3, "provider.cost_per_player_hour": 0.25})
	wantIn(t, said(billed, "servers"), "The bill is 3 an hour (0.25 a player-hour) in the prices' currency")
	wantIn(t, said(billed, "savings"), "saved by dead reckoning rests on game.changes_per_s = 0.5:")
}

func TestWhyOneOvertakesAnother(t *testing.T) {
	// Entities are the cheaper at every speed, and miss a thousandth of their updates for each unit of it.
	s := studytest.Sweep(3, func(r run) values {
		if r.Text("grouping.strategy") == "cell" {
			return values{linkBytes: 2 * r.Level(), missed: 0}
		}
		return values{linkBytes: r.Level(), missed: r.Number("game.speed") / 1000}
	}, "game.speed=4,16", strategies)
	s.Metrics = []*metric.Metric{metric.LinkBytes}
	wantIn(t, said(withGoal(s, studytest.Least(linkBytes, goal.Under(missed, 0.006))), "crossing"),
		"By link bytes, cell overtakes entity at speed 6", ", for the sake of missed updates.")
	for i, r := range s.Runs[3:6] { // at the lower speed they are now the dearer
		r.Values[metric.LinkBytes.Column] = 3 * (0.99 + 0.01*float64(i))
	}
	want(t, "a trade", said(s, "crossing"), "By link bytes at equal quality, entity passes cell at speed 10 "+
		"(4 to 16), but is no winner for that, as the two differ in quality.")
}

func TestAFewFindingsOfEachKindAreHeadlines(t *testing.T) {
	for kind, headlines := range map[string]int{
		"margin": 2, "boundary": 4, "crossing": 4, "bound": 1, "servers": 1, "trade": 1, "saturation": 3, "caution": 3,
		"minimum": 2,
	} {
		r := reportOf(listed("variant=a,b", low, high), About{})
		r.Findings = []Finding{{Kind: kind, Text: "a wins"}} // which the verdict has said
		for i := range 6 {
			r.Findings = append(r.Findings, Finding{Kind: kind, Metric: metric.LinkBytes, Text: fmt.Sprint(i)})
		}
		texts, rest := r.headlines(2)
		want(t, kind, []int{len(texts), len(rest)}, fmt.Sprint([]int{headlines, 6 - headlines}))
	}
}

func TestMissingRunsAreListedInRanges(t *testing.T) {
	about := About{Missing: []string{"replication=0", "replication=2", "replication=3", "replication=4", "odd"}}
	want(t, "lines", reportOf(listed("", low), about).missingRuns(), "[replication=0, 2–4 odd]")
	about.Missing = strings.Split(numbers("k", 12), ",")
	if text := reportOf(listed("", low), about).Text(); strings.Contains(text, "and those of") {
		t.Errorf("twelve lines are cut short:\n%s", text)
	}
	about.Missing = append(about.Missing, "13", "14")
	wantIn(t, reportOf(listed("", low), about).Text(), "- 12 - and those of 2 more variants, which the report names")
}

func TestTheSizeOfAStudy(t *testing.T) {
	for wanted, s := range map[string]analysis.Study{
		"1 run": rising(1), "2 replications": rising(2), "2 variants × 1 replication": rising(1, "k=a,b"),
		"2 variants × 2 to 3 replications": without(rising(3, "k=a,b"), 0),
	} {
		want(t, "size", reportOf(s, About{}).size(), wanted)
	}
}
