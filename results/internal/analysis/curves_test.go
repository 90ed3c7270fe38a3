package analysis_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/studytest"
)

func TestWhereAResourceSaturates(t *testing.T) {
	for shares, wanted := range map[[3]float64]string{
		{0.2, 0.6, 2.2}: "[30 in 2 runs, from 22.5]", {0.5, 1, 2}: "[30 in 2 runs, from 20]",
		{3, 1, 0.5}: "[10 in 2 runs, from 20]", {2, 3, 4}: "[10 in 2 runs]", {0.2, 1, 1}: "[]",
	} {
		var got []string
		for _, s := range analysis.Analyse(studytest.Sweep(2, func(r run) values {
			return values{"player.cpu_share": shares[int(r.Number("game.players"))/10-1]}
		}, "game.players=10,20,30")).Saturations {
			text := fmt.Sprintf("%s in %d runs", names(s.Busy), len(s.Busy.Over(s.Metric, s.Metric.Full)))
			if s.Spare != nil {
				text += fmt.Sprintf(", from %.4g", s.At)
			}
			got = append(got, text)
		}
		want(t, fmt.Sprint(shares), got, wanted)
	}
	s := studytest.Variants("edge,idle", values{"player.cpu_share": 0.995}, values{"player.cpu_share": 0.1})
	found := analysis.Analyse(s).Saturations
	want(t, "without an axis", []any{len(found), names(found[0].Busy), len(found[0].Busy.Over(found[0].Metric, 1))}, "[1 edge 1]")
}

func TestAMinimumNeedsThreeValuesOfAChoiceAndOneThatLoses(t *testing.T) {
	for sweeps, wanted := range map[string]string{
		"k=1,5,9": "[5 false]", "k=1,3,5": "[5 true]", "k=5,6,9": "[5 true]", "k=0,11,12": "[0 false]",
		"k=5,9": "[]", "game.k=1,5,9": "[]", "idle=1,5,9": "[]",
		"k=1,5,9 j=a,b": "[5/a false 5/b false 9/a true 9/b true]",
	} {
		var got []any
		for _, m := range analysis.Analyse(studytest.Sweep(3, func(r run) values {
			k := r.Number("k") + r.Number("game.k")
			return values{bytes: (1 + math.Abs(k-5)) * r.Level(), "latency.p50_ms": (20 - k) * r.Level()}
		}, strings.Fields(sweeps)...)).Minima {
			got = append(got, names(m.Order[0]), m.AtEnd)
		}
		want(t, sweeps, got, wanted)
	}
}

func TestGrowthIsOfCostsAlongASize(t *testing.T) {
	growths := func(key string, asked ...*metric.Metric) (all []string) {
		s := studytest.Sweep(2, func(r run) values {
			n := r.Number(key)
			return values{bytes: n * n, missed: n / 100, "network.players": n, "latency.p50_ms": n - 1}
		}, key+"=1,2,4")
		s.Metrics = asked
		for _, g := range analysis.Analyse(s).Growths {
			all = append(all, fmt.Sprintf("%s %.2f", g.Metric.Name, g.Exponent.Mean))
		}
		return all
	}
	want(t, "unasked", growths("game.players"), "[network.bytes 2.00]")
	want(t, "asked", growths("game.players", metric.Named("network.players"), metric.MissedRatio),
		"[delivery.missed_ratio 1.00]")
	want(t, "along no size", growths("game.speed"), "[]")
}

func TestAKeyMakesNoDifferenceOnlyIfOtherValuesRan(t *testing.T) {
	s := studytest.Sweep(1, func(r run) values { return values{bytes: r.Number("grouping.grid")} },
		strategies, "grouping.grid=5,10")
	s.Runs = s.Runs[:3]
	tuned := analysis.Analyse(s).Decisions[0].Tuned[1]
	want(t, "tuning", []any{names(tuned.Pick), tuned.Any, tuned.AtEnd}, "[entity/5 [] [grouping.grid]]")
}

func TestNothingIsTunedAfterASearchOrOnRunsThatCannotBeCompared(t *testing.T) {
	s := distinct(strategies + " grouping.margin=0,1")
	want(t, "a sweep", analysis.Analyse(s).Tuned, "[grouping.margin]")
	want(t, "a search", analysis.Analyse(searched(s, func(run) bool { return true })).Tuned, "[]")
	s.Runs[0].Replication = 1
	want(t, "no shared replication", len(analysis.Analyse(s).Decisions[0].Tuned), "0")
	want(t, "only numbers", analysis.Analyse(distinct("grouping.a=1,2 grouping.b=1,2,3")).Tuned, "[grouping.b]")
}
