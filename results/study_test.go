package results

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/report"
)

func findingsOf(a *Analysis, kind, name string) []report.Finding {
	return slices.DeleteFunc(slices.Clone(a.report.Findings), func(f report.Finding) bool { return f.Kind != kind || f.Metric.Name != name })
}

func wantText(t *testing.T, a *Analysis, phrases ...string) {
	t.Helper()
	text := a.Text()
	if !format.Fits(text) {
		t.Errorf("the text is too wide:\n%s", text)
	}
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("%q is not in\n%s", phrase, text)
		}
	}
}

func TestSizeStudyFindsGrowthCrossingAndDisagreement(t *testing.T) {
	a := analyse(t, sizeStudy(t, 6))
	wantText(t, a, "8 variants × 6 replications",
		"By link bytes, cell wins at routers 25 and 50; entity wins at routers 100 and 200.", "By paper's cost, entity wins in all 4 settings.",
		"entity overtakes cell at routers 64.6 (63.1 to 66.2)", "fixed prices pick entity at routers 25")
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
		for r := range 6 {
			s.Runs = append(s.Runs,
				run(r, map[string]float64{"latency.p50_ms": 24}, strategy("cell")),
				run(r, map[string]float64{"latency.p50_ms": entity}, strategy("entity")))
		}
		if got := analyse(t, s).report.Verdict; got != want {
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
		{[]float64{100, 500}, []float64{110, 510}, "By link bytes, cell was always lowest. A lead that never varies gives no interval, so 2 replications do not make it a win."},
		{[]float64{100, 101}, []float64{200}, "By link bytes, cell was lowest in the one replication that all have."},
		{[]float64{200}, []float64{100}, "By link bytes, entity was lowest. One replication gives no intervals."},
	} {
		if got := analyse(t, bytesStudy(t, c.cell, c.entity)).report.Verdict; got != c.want {
			t.Errorf("%v against %v: %q, want %q", c.cell, c.entity, got, c.want)
		}
	}
}

// The replications' ratios are 0.69, 0.70 and 0.71, whether or not the bytes themselves move.
func TestMarginRestsOnPairedRatios(t *testing.T) {
	// t(2) × 0.01/√3 = 0.0248
	wantText(t, analyse(t, bytesStudy(t, []float64{690, 700, 710}, []float64{1000, 1000, 1000})), "By link bytes, cell is 30.0±2.5% below entity.")
	wantText(t, analyse(t, bytesStudy(t, []float64{690, 770, 852}, []float64{1000, 1100, 1200})), "By link bytes, cell is 30.0±2.5% below entity.")
}

func TestARepeatedRunDoesNotNarrowAnInterval(t *testing.T) {
	s := bytesStudy(t, []float64{100, 200, 400}, nil)
	once := analyse(t, s).report.Variants[0].Mean(metric.LinkBytes)
	s.Runs = append(s.Runs, s.Runs...)
	if twice := analyse(t, s).report.Variants[0].Mean(metric.LinkBytes); twice != once {
		t.Errorf("got %+v, want %+v", twice, once)
	}
}

func TestSaturationIsFound(t *testing.T) {
	run := runMaker(t)
	s := Study{Keys: []string{"game.players"}}
	for _, players := range []float64{400, 100, 200} {
		metrics := map[string]float64{"provider.cpu_share": players / 250, "latency.p50_ms": max(20, 10*(players-250))}
		s.Runs = append(s.Runs, run(0, metrics, swept("game.players", Number(players))))
	}
	a := analyse(t, s)
	wantText(t, a, "The provider's CPU saturates between players 200 and 400: it needs 80% and then 160% of the time, median latency goes from 20 ms to 1500 ms")
	if a.report.Verdict != "The provider CPU reached 160% in players 400, so the game does not work there." {
		t.Errorf("the verdict is %q", a.report.Verdict)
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
				s.Runs = append(s.Runs, run(0, nil, swept(c[0], first), swept(c[1], second)))
			}
		}
		if got := analyse(t, s).report.Axis; got != c[2] {
			t.Errorf("sweeping %v, the axis is %q, want %q", c[:2], got, c[2])
		}
	}
}

func TestLargeStudyStaysShort(t *testing.T) {
	run := runMaker(t)
	s := Study{Keys: []string{"game.vision", "variant"}, Missing: []string{"a", "b", "c", "d", "e", "f"}, Goal: &Goal{Minimise: "network.bytes"}}
	for i := range 600 {
		metrics := map[string]float64{"network.bytes": float64(1 + i*7919%1000)}
		s.Runs = append(s.Runs, run(0, metrics, swept("game.vision", Number(float64(1+i/30)/100)), swept("variant", Text(fmt.Sprint("v", i%30)))))
	}
	a := analyse(t, s)
	wantText(t, a, "24 of 600 variants are shown", "no result for 6 of 606 runs. - a - b - c - d - e - f")
	if lines := strings.Count(a.Text(), "\n"); lines > 60 {
		t.Errorf("%d lines:\n%s", lines, a.Text())
	}
}
