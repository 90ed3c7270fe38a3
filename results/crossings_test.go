package results

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"graftsim/internal/stats"
	"graftsim/protocols"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
)

func TestCrossingsCSV(t *testing.T) {
	run := runMaker(t)
	s := Study{Keys: []string{"multicast.protocol", "topology.delay", "grouping.strategy"},
		Metrics: []string{"network.bytes"}}
	for i, protocol := range []string{"dvmrp", "=pim"} {
		for _, ms := range []int{250, 500, 1000, 2000} {
			for r := range 3 {
				held := Parameters{swept("multicast.protocol", Text(protocol)),
					swept("topology.delay", Text(fmt.Sprint(ms, "ms")))}
				s.Runs = append(s.Runs,
					run(r, values{"network.bytes": float64(ms + 1000*i)}, held[0], held[1], strategy("cell")),
					run(r, values{"network.bytes": float64(1490*i + 740 + 10*r)}, held[0], held[1], strategy("entity")))
			}
		}
	}
	rows, err := csv.NewReader(bytes.NewReader(filesOf(t, s)["crossings.csv"])).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		for i := len(row) - 3; i < len(row); i++ {
			x, _ := strconv.ParseFloat(row[i], 64)
			row[i] = fmt.Sprintf("%.3f", x)
		}
	}
	// The replications cross 10 ms apart, which gives ± 24.8 ms.
	const want = "[[multicast.protocol grouping.strategy key below above value low high] " +
		"[dvmrp  topology.delay cell entity 0.750 0.725 0.775] ['=pim  topology.delay cell entity 1.240 1.215 1.265]]"
	if got := fmt.Sprint(rows); got != want {
		t.Errorf("the rows are\n%s\nwant\n%s", got, want)
	}
	if filesOf(t, gridStudy(t))["crossings.csv"] != nil {
		t.Error("a study without a condition has crossings")
	}
}

// The game is played at every number of messages around its crossing, which gives the truth. Studies see only
// a coarse sweep of a few of its replications.
func TestARealGamesCrossingIsCovered(t *testing.T) {
	if !*campaign {
		t.Skip("needs -campaign")
	}
	const pool, trials = 60, 1000
	sweep, means, gaps := []float64{1, 3, 9, 18}, map[float64]float64{}, map[float64][]float64{}
	for _, n := range []float64{1, 2, 3, 4, 5, 6, 9, 18} {
		for r := range pool {
			gap := playedBytes(t, r, int(n), setup.Cell, 10, 0) - playedBytes(t, r, int(n), setup.Entity, 5, 0.03)
			gaps[n], means[n] = append(gaps[n], gap), means[n]+gap/pool
		}
	}
	truth := 0.0
	for n := 1.0; n < 6; n++ {
		if means[n] < 0 && means[n+1] > 0 {
			truth = n + means[n]/(means[n]-means[n+1])
		}
	}
	for _, replications := range []int{5, 10, 20} {
		rng, covered := rand.New(rand.NewPCG(1, 1)), rate{}
		for range trials {
			differences := make([]stats.Sample, len(sweep))
			for r := range replications {
				drawn := rng.IntN(pool)
				for i, n := range sweep {
					differences[i] = append(differences[i], stats.Observation{Replication: r, Value: gaps[n][drawn]})
				}
			}
			for i := range len(sweep) - 1 {
				if c, _ := stats.Cross(sweep, differences, i); c.Sure {
					covered.count(c.Low <= truth && truth <= c.High)
				}
			}
		}
		t.Logf("%d replications: %.0f studies of %d have a crossing, and %v cover %.2f", replications, covered.trials,
			trials, covered, truth)
		if covered.trials < trials/2 || covered.below(usualCoverage) {
			t.Error("too few")
		}
	}
}

func playedBytes(t *testing.T, replication, messages int, strategy setup.Strategy, grid int, margin float64) float64 {
	n, err := topology.Generate(topology.Spec{Generator: "transit-stub", Routers: 10},
		rand.New(rand.NewPCG(7, uint64(replication))))
	if err != nil {
		t.Fatal(err)
	}
	c := setuptest.Default()
	c.Network = n.WithDefaults(topology.Defaults{Delay: 5 * time.Millisecond, Bandwidth: 1e9})
	c.Replication, c.Age, c.Warmup, c.Duration = replication, 0, 4*time.Second, 8*time.Second
	c.Game.Players, c.Game.MessagesPerStep, c.Multicast.Protocol = 30, messages, "pim-sm"
	c.Grouping.Strategy, c.Grouping.Grid, c.Grouping.Margin = strategy, grid, margin
	o, err := protocols.Run(t.Context(), &c, protocols.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return valueOf(Measure(&c, o).Metrics, "network.bytes")
}
