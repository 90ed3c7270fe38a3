package analysis_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/results/internal/analysis"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/record"
	"graftsim/results/internal/studytest"
)

// distinct is a sweep, as in "a=1,2 b=3,4", in which no key is inert.
func distinct(sweeps string) analysis.Study {
	n := 0.0
	return studytest.Sweep(1, func(run) values { n++; return values{bytes: n} }, strings.Fields(sweeps)...)
}

func TestTheAxisIsASizeOrElseTheKeyWithMostPlaces(t *testing.T) {
	for sweeps, axis := range map[string]string{
		"a=1,2 b=1,2,3":                            "b",
		"a=1,2 b=1,2":                              "a",
		"a=1,2,3 game.players=1,2":                 "game.players",
		"game.players=1,2,3 topology.routers=1,2":  "topology.routers",
		"a=1,2 topology.routers=few,many":          "a",
		"a=1s,1000ms,2s":                           "",
		"a=1,2,many":                               "",
		"a=1 seed=1,2 variant=1,2 hosts.delay=1ms": "",
	} {
		want(t, sweeps, analysis.Decide(distinct(sweeps)).Axis, axis)
	}
	want(t, "a curve", names(analysis.Decide(distinct("a=2s,500ms,1s")).Curves[0]...), "500ms 1s 2s")
}

func TestNamedVariantsOfDifferentSizesDoNotCompete(t *testing.T) {
	implied := func(key string, players func(run) float64, stated map[string]record.Parameters) []string {
		s := studytest.Sweep(2, func(r run) values {
			return values{bytes: r.Number("variant"), "network.players": players(r)}
		}, "variant=1,2", key+"=x")
		s.VariantConditions = stated
		return analysis.Decide(s).Implied
	}
	own := func(r run) float64 { return r.Number("variant") }
	want(t, "as measured", implied("k", own, nil), "[game.players]")
	want(t, "of one size", implied("k", func(run) float64 { return 5 }, nil), "[]")
	want(t, "of sizes drawn anew", implied("k", func(r run) float64 { return own(r) * r.Level() }, nil), "[]")
	want(t, "said to be alike", implied("k", own, map[string]record.Parameters{}), "[]")
	want(t, "on maps", implied(analysis.FileKey, own, nil), "[]")
	want(t, "swept already", implied("game.players", own, nil), "[]")
}

func TestAServerThatIsGivenAPriceStillCompetesWithPeers(t *testing.T) {
	const price = "cost.server_per_hour"
	for list, wanted := range map[string]string{"0,1": "[]", "0,1,2": "[" + price + "]"} {
		s := studytest.Sweep(1, func(r run) values {
			if r.Number("variant") > 0 {
				r.Detail.Architecture = setuptest.ClientServer.Name
			}
			return values{bytes: 1}
		}, "variant="+list)
		s.VariantConditions = map[string]record.Parameters{
			"1": {{Key: price, Value: record.Integer(1)}}, "2": {{Key: price, Value: record.Integer(2)}},
		}
		want(t, list, analysis.Decide(s).Implied, wanted)
	}
}

func TestANameThatIsAConditionSaysItAll(t *testing.T) {
	s := distinct("variant=a,b")
	s.VariantConditions = map[string]record.Parameters{"b": {{Key: "fault", Value: record.Text("r1")}}}
	s.IsCondition = func(string) bool { return true }
	a := analysis.Decide(s)
	want(t, "given", a.Given(), "[variant]")
	want(t, "swept", a.Variants[1].Swept(), "[{variant b}]")
}

func TestAKeyIsInertOnlyIfSomeRunsShowIt(t *testing.T) {
	want(t, "in one replication", analysis.Analyse(listed([]float64{1, 2}, []float64{1, 3})).Inert, "[]")
	s := listed([]float64{1, 2}, []float64{1, 2})
	want(t, "in both", analysis.Analyse(s).Inert, "[variant]")
	s.Runs = s.Runs[1:3]
	want(t, "with no replication in common", analysis.Analyse(s).Inert, "[]")
}

func TestRunsAreSortedAndARepeatedOneCountsOnce(t *testing.T) {
	s := listed([]float64{1, 2, 6})
	s.Runs = []analysis.Run{s.Runs[2], s.Runs[0], s.Runs[2], s.Runs[1]}
	v := analysis.Decide(s).Variants[0]
	want(t, "indexes and mean", []any{v.Indexes, v.Mean(metric.LinkBytes).Mean}, "[[1 3 0] 3]")
}

func TestAScoreIsZeroOnlyIfThereNeverWasAnythingToMeasure(t *testing.T) {
	const outage = "outage.max_ms"
	for wanted, each := range map[string][2]values{
		"0": {{}, {}}, "8": {{outage: 8}, {}}, "NaN": {{outage: 8}, {"missed.outage": 1}},
	} {
		v := analysis.Decide(studytest.Sweep(2, func(r run) values { return each[r.Replication] })).Variants[0]
		want(t, fmt.Sprint(each), v.Score(metric.Named(outage)), wanted)
		want(t, "an unknown latency", v.Score(metric.TailLatency), "NaN")
	}
}

func TestTheLargestMeanIsBySize(t *testing.T) {
	a := analysis.Decide(listed([]float64{2}, []float64{math.NaN()}, []float64{-3}))
	want(t, "largest", analysis.Largest(metric.LinkBytes, a.Variants), "3")
}

func TestStoredRunsAreLaidOutByTheCatalogue(t *testing.T) {
	stored := []record.Run{{}, {Replication: 1, Metrics: record.BuiltIn(listed([]float64{7}).Runs[0].Values)}}
	laid := analysis.LayOut(stored, metric.BuiltIn)
	column := metric.LinkBytes.Column
	want(t, "runs", []any{laid[0].Values[column], laid[1].Values[column], laid[1].Replication}, "[NaN 7 1]")
}

func TestFurtherColumnsSuitTheStudy(t *testing.T) {
	const cpu, load, region = "provider.cpu_share", "processing.provider", "worst_region.response.p99_ms"
	serve := func(r run) { r.Detail.Architecture = setuptest.ClientServer.Name }
	for _, c := range []struct {
		key    string
		change func(run)
		cpu    float64
		shown  string
	}{
		{"k", func(run) {}, 0, "[]"},
		{"architecture.transport", func(run) {}, 0, "[stress.max]"},
		{"k", func(r run) { r.Detail.Strategy = setup.Random }, 0, "[" + load + "]"},
		{"k", func(r run) { r.Detail.Input = "" }, 0, "[" + load + "]"},
		{"k", serve, 0, "[" + load + "]"},
		{"k", serve, 0.5, "[" + cpu + "]"},
		{"architecture.placement", serve, 0.5, "[" + region + "]"},
		{"architecture.sites", serve, 0.5, "[" + region + "]"},
		{"pim.rp", serve, 0.5, "[" + cpu + "]"},
	} {
		a := analysis.Decide(studytest.Sweep(1, func(r run) values {
			c.change(r)
			return values{cpu: c.cpu, load: 1, region: 1, "stress.max": 1}
		}, c.key+"=x,y"))
		var shown []string
		for _, m := range a.Shown {
			shown = append(shown, m.Name)
		}
		want(t, c.key, shown, c.shown)
	}
	want(t, "no runs are on servers", analysis.Decide(analysis.Study{Catalogue: metric.BuiltIn}).OnServers(), "false")
}

func TestThePapersCostIsShownOnlyIfAllOfThePapersStrategiesHaveOne(t *testing.T) {
	for lacking, first := range map[string]string{"cell": bytes, "entity": bytes, "hybrid": "model.cost"} {
		a := analysis.Decide(studytest.Sweep(1, func(r run) values {
			if r.Text("grouping.strategy") == lacking {
				return values{bytes: 1}
			}
			return values{bytes: 1, "model.cost": 1}
		}, strategies+",hybrid"))
		want(t, "without a cost for "+lacking, a.Shown[0].Name, first)
	}
}

func TestADescriptionIsShownButNotRanked(t *testing.T) {
	s := distinct("k=1,2")
	s.Metrics = []*metric.Metric{metric.Routers, metric.Routers}
	a := analysis.Decide(s)
	want(t, "measures", []any{slices.Equal(a.Shown, s.Metrics[:1]), len(a.Ranked), a.Main.Metric.Name},
		"[true 0 network.bytes]")
}
