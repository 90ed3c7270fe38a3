package results

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"graftsim/results/internal/metric"
	"graftsim/results/internal/outcometest"
	"graftsim/results/internal/record"
	"graftsim/topology"
)

func BenchmarkOneRun(b *testing.B) {
	n := outcometest.Network(b, 100)
	c, o := outcometest.MadeUp(n)
	for b.Loop() {
		s := Study{Name: "one", Runs: []Run{Measure(c, o)}, Network: func(int) (*topology.Network, error) { return n, nil }}
		filesOf(b, s)
	}
}

func BenchmarkTenThousandRuns(b *testing.B) {
	run, rng := runMaker(b), rand.New(rand.NewPCG(1, 1))
	for _, shape := range [][3]int{{1, 1, 10_000}, {5000, 1, 2}, {1, 5000, 2}, {2500, 2, 2}, {100, 100, 1}} {
		sizes, choices, replications := shape[0], shape[1], shape[2]
		s := Study{Name: "many", Keys: []string{"game.players", "variant"}, Goal: &Goal{Minimise: "network.bytes"}}
		for i := range sizes * choices * replications {
			r := run(i%replications, nil, swept("game.players", Integer(int64(1+i/replications/choices))), swept("variant", Text(fmt.Sprint("v", i/replications%choices))))
			for column, x := range record.InOrder(metric.BuiltIn, r.Metrics) {
				m := metric.BuiltIn.All[column]
				x *= 1 + rng.Float64()
				if m.Unit == metric.Count || m.Unit == metric.Bytes {
					x = math.Trunc(x)
				}
				record.Set(&r.Metrics, m.Name, x)
			}
			s.Runs = append(s.Runs, r)
		}
		b.Run(fmt.Sprintf("sizes=%d/choices=%d/replications=%d", sizes, choices, replications), func(b *testing.B) {
			for b.Loop() {
				filesOf(b, s)
			}
		})
	}
}
