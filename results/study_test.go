package results

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func findingsOf(a *Analysis, kind, metric string) []finding {
	return slices.DeleteFunc(slices.Clone(a.findings), func(f finding) bool { return f.Kind != kind || f.Metric != metric })
}

func wantText(t *testing.T, a *Analysis, phrases ...string) {
	t.Helper()
	text := a.Text()
	if !fits(text) {
		t.Errorf("the text is too wide:\n%s", text)
	}
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("%q is not in\n%s", phrase, text)
		}
	}
}

func TestSizeStudyFindsGrowthCrossingAndDisagreement(t *testing.T) {
	a := analyse(t, sizeStudy(t, 5))
	wantText(t, a, "8 variants × 5 replications",
		"By link bytes, cell wins (at routers 25, 50) and entity wins (at routers 100, 200); by paper's cost, entity wins throughout",
		"cell is below entity at routers 50 and above it at 100", "fixed prices pick entity at routers 25")
	growth := findingsOf(a, "growth", "network.bytes")
	if len(growth) != 2 || math.Abs(float64(growth[0].Value.Mean)-1) > 0.02 || math.Abs(float64(growth[1].Value.Mean)-0.5) > 0.02 {
		t.Errorf("growth = %+v, want exponents 1 and 0.5", growth)
	}
	if crossings := findingsOf(a, "crossing", "network.bytes"); len(crossings) != 1 || math.Abs(float64(crossings[0].Value.Mean)-64) > 4 {
		t.Errorf("crossings = %+v, want one near 64", crossings)
	}
	if got := len(findingsOf(a, "disagreement", "network.bytes")); got != 2 {
		t.Errorf("%d disagreements, want those at 25 and 50", got)
	}
}

// bytesStudy compares strategies, each with its link bytes in every replication.
func bytesStudy(t *testing.T, cell, entity []float64) Study {
	run := runMaker(t)
	s := Study{Keys: []string{"grouping.strategy"}, Metrics: []string{"network.bytes"}}
	for i, values := range [][]float64{cell, entity} {
		for r, bytes := range values {
			s.Runs = append(s.Runs, run(r, map[string]float64{"network.bytes": bytes}, strategy([]string{"cell", "entity"}[i])))
		}
	}
	return s
}

func TestPercentilesWithinTheirResolutionTie(t *testing.T) {
	for entity, want := range map[float64]string{23.99: "By median latency, all tie.", 23: "By median latency, entity wins."} {
		run := runMaker(t)
		s := Study{Keys: []string{"grouping.strategy"}, Metrics: []string{"latency.p50_ms"}}
		for r := range 3 {
			s.Runs = append(s.Runs,
				run(r, map[string]float64{"latency.p50_ms": 24}, strategy("cell")),
				run(r, map[string]float64{"latency.p50_ms": entity}, strategy("entity")))
		}
		if got := analyse(t, s).verdict; got != want {
			t.Errorf("24 ms against %v: %q, want %q", entity, got, want)
		}
	}
}

func TestAWinnerNeedsAnIntervalThatExcludesZero(t *testing.T) {
	for _, c := range []struct {
		cell, entity []float64
		want         string
	}{
		{[]float64{100, 500, 900}, []float64{110, 511, 909}, "By link bytes, cell wins."},
		{[]float64{100, 500, 900}, []float64{190, 480, 910}, "By link bytes, cell and entity cannot be told apart."},
		{[]float64{100, 500}, []float64{100, 500}, "By link bytes, all tie."},
		{[]float64{100, 101}, []float64{200}, "By link bytes, cell and entity cannot be told apart."},
		{[]float64{200}, []float64{100}, "In this one replication, which gives no intervals: by link bytes, entity was lowest."},
	} {
		if got := analyse(t, bytesStudy(t, c.cell, c.entity)).verdict; got != c.want {
			t.Errorf("%v against %v: %q, want %q", c.cell, c.entity, got, c.want)
		}
	}
}

func TestMarginIsAPairedDifference(t *testing.T) {
	wantText(t, analyse(t, bytesStudy(t, []float64{50, 750}, []float64{150, 850})), "By link bytes, cell is 20% below entity.")
}

func TestARepeatedRunDoesNotNarrowAnInterval(t *testing.T) {
	s := bytesStudy(t, []float64{100, 200, 400}, nil)
	once := analyse(t, s).variants[0].means[linkBytes]
	s.Runs = append(s.Runs, s.Runs...)
	if twice := analyse(t, s).variants[0].means[linkBytes]; twice != once {
		t.Errorf("got %+v, want %+v", twice, once)
	}
}

func TestGoalKeepsItsLimits(t *testing.T) {
	run := runMaker(t)
	s := Study{Keys: []string{"grouping.grid"}}
	for i, missed := range []float64{0, 0.002, 0.009, 0.03} {
		for r := range 3 {
			metrics := map[string]float64{"network.bytes": float64(900 - 100*i + r), "delivery.missed_ratio": missed + 0.0005*float64(r)}
			s.Runs = append(s.Runs, run(r, metrics, Parameter{"grouping.grid", Integer(int64(5 * (i + 1)))}))
		}
	}
	for text, want := range map[string]string{
		"delivery.missed_ratio < 1%":    "< 0.01: grid 15, at 701±3 B. Its mean keeps the limits, but its interval does not.",
		"delivery.missed_ratio < 0.005": "< 0.005: grid 10, at 801±3 B. -",
		"delivery.missed_ratio > 0.5":   "no variant qualifies",
		"leave_latency.p50_ms < 1":      "no variant qualifies",
	} {
		limit, err := ParseLimit(text)
		if err != nil {
			t.Fatal(err)
		}
		s.Goal = &Goal{"network.bytes", []Limit{limit}}
		wantText(t, analyse(t, s), want, "grid 20 misses 3.05% of relevant updates", "is at grid 20, an end of the range")
	}
	s.Goal.Minimise = "bytes"
	if _, err := s.Analyse(); err == nil {
		t.Error("an unknown metric is accepted")
	}
}

func TestSaturationIsFound(t *testing.T) {
	run := runMaker(t)
	s := Study{Keys: []string{"game.players"}}
	for _, players := range []float64{400, 100, 200} {
		metrics := map[string]float64{"provider.cpu_share": players / 250, "latency.p50_ms": max(20, 10*(players-250))}
		s.Runs = append(s.Runs, run(0, metrics, Parameter{"game.players", Number(players)}))
	}
	a := analyse(t, s)
	wantText(t, a, "The provider's CPU saturates between players 200 and 400: it needs 80% and then 160% of the time, and median latency goes from 20 ms to 1500 ms.")
	if a.verdict != "" {
		t.Errorf("a number of players wins: %q", a.verdict)
	}
}

func TestAxis(t *testing.T) {
	run := runMaker(t)
	numbers := []Value{Integer(1), Integer(2), Integer(3)}
	values := map[string][]Value{
		"grouping.grid": numbers, "seed": numbers, "game.players": numbers[:2], "grouping.strategy": {Text("cell"), Text("entity")},
		"grouping.linger": {Text("0s"), Text("500ms"), Text("2s")}, "hosts.bandwidth": {Text("1Mbps"), Text("1Gbps")},
	}
	for _, c := range [][3]string{
		{"grouping.grid", "game.players", "game.players"},
		{"hosts.bandwidth", "grouping.linger", "grouping.linger"},
		{"grouping.strategy", "hosts.bandwidth", "hosts.bandwidth"},
		{"seed", "grouping.strategy", ""},
	} {
		s := Study{Keys: c[:2]}
		for _, first := range values[c[0]] {
			for _, second := range values[c[1]] {
				s.Runs = append(s.Runs, run(0, nil, Parameter{c[0], first}, Parameter{c[1], second}))
			}
		}
		if got := analyse(t, s).axis; got != c[2] {
			t.Errorf("sweeping %v, the axis is %q, want %q", c[:2], got, c[2])
		}
	}
}

func TestLargeStudyStaysShort(t *testing.T) {
	run := runMaker(t)
	s := Study{Keys: []string{"game.vision", "variant"}, Missing: []string{"a", "b", "c", "d", "e", "f"}, Goal: &Goal{Minimise: "network.bytes"}}
	for i := range 600 {
		metrics := map[string]float64{"network.bytes": float64(1 + i*7919%1000)}
		s.Runs = append(s.Runs, run(0, metrics, Parameter{"game.vision", Number(float64(1+i/30) / 100)}, Parameter{"variant", Text(fmt.Sprint("v", i%30))}))
	}
	a := analyse(t, s)
	wantText(t, a, "12 of 600 variants are shown", "no result for 6 runs (a, b, c and 3 more)")
	if lines := strings.Count(a.Text(), "\n"); lines > 50 {
		t.Errorf("%d lines:\n%s", lines, a.Text())
	}
	if note := a.comparisons().Note; !strings.Contains(note, "first 8 of 30 series") {
		t.Errorf("the plots' note is %q", note)
	}
}
