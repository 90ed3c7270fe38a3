package results

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/internal/stats"
	"graftsim/protocols"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
	"graftsim/topology"
)

var campaign = flag.Bool("campaign", false, "measure coverage and error rates at full size, which takes a minute; -v prints them")

// A population is a metric's values under two designs, replication by replication.
// Studies are drawn from it with replacement, so its own mean is the truth.
type population struct {
	name       string
	one, other []float64
	resolution float64
	least      float64 // coverage that the manual states
}

const usualCoverage, skewedCoverage = 0.92, 0.85

func syntheticPopulations() []population {
	rng := rand.New(rand.NewPCG(1, 2))
	draw := func(name string, least float64, value func(level float64) float64) population {
		p := population{name: name, least: least}
		for range 20_000 {
			level := rng.NormFloat64()
			p.one, p.other = append(p.one, value(level)), append(p.other, value(level))
		}
		return p
	}
	return []population{
		draw("normal", usualCoverage, func(level float64) float64 { return 100 + 10*level + rng.NormFloat64() }),
		draw("in steps of 5", usualCoverage, func(level float64) float64 { return 5 * math.Round(5+0.8*level+0.4*rng.NormFloat64()) }),
		draw("log-normal", skewedCoverage, func(level float64) float64 { return math.Exp(0.6*level + 0.2*rng.NormFloat64()) }),
	}
}

// simulatedPopulations plays a small game under two protocols, on a new network in each replication.
func simulatedPopulations(t *testing.T, replications int) []population {
	populations := []population{
		{name: "network.bytes", least: usualCoverage}, {name: "measured.beta", least: usualCoverage}, {name: "latency.mean_ms", least: usualCoverage},
		{name: "latency.p50_ms", least: usualCoverage}, {name: "latency.p99_ms", least: usualCoverage}, {name: "delivery.missed_ratio", least: skewedCoverage},
	}
	play := func(replication int, protocol setup.Protocol) Metrics {
		n, err := topology.Generate(topology.Spec{Generator: "transit-stub", Routers: 20}, rand.New(rand.NewPCG(7, uint64(replication))))
		if err != nil {
			t.Fatal(err)
		}
		c := setuptest.Plain()
		c.Network, c.Replication, c.Warmup, c.Duration = n.WithDefaults(topology.Defaults{Delay: 5 * time.Millisecond, Bandwidth: 1e9}), replication, 2*time.Second, 4*time.Second
		c.Game.Players, c.Grouping.Strategy, c.Multicast.Protocol = 30, setup.Entity, protocol
		o, err := protocols.Run(t.Context(), &c, protocols.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return Measure(&c, o).Metrics
	}
	for replication := range replications {
		one, other := play(replication, "dvmrp"), play(replication, "pim-sm")
		for i := range populations {
			p := &populations[i]
			p.one, p.other = append(p.one, valueOf(one, p.name)), append(p.other, valueOf(other, p.name))
			p.resolution = metric.Named(p.name).Resolution()
		}
	}
	return populations
}

// rate counts how often something happened.
type rate struct{ hits, trials float64 }

func (r *rate) count(hit bool) {
	if r.trials++; hit {
		r.hits++
	}
}

func (r rate) String() string { return fmt.Sprintf("%5.1f%%", 100*r.hits/r.trials) }

// above and below allow three standard errors.
func (r rate) above(p float64) bool { return r.hits/r.trials > p+3*math.Sqrt(p*(1-p)/r.trials) }
func (r rate) below(p float64) bool { return r.hits/r.trials < p-3*math.Sqrt(p*(1-p)/r.trials) }

// draw gives n replications of both designs.
func (p population) draw(rng *rand.Rand, n int) (one, other stats.Sample) {
	for r := range n {
		at := rng.IntN(len(p.one))
		one, other = append(one, stats.Observation{Replication: r, Value: p.one[at]}), append(other, stats.Observation{Replication: r, Value: p.other[at]})
	}
	return one, other
}

// unrelated draws k equal variants that share nothing.
func (p population) unrelated(rng *rand.Rand, n, k int) (equals []stats.Sample) {
	for range k {
		one, _ := p.draw(rng, n)
		equals = append(equals, one)
	}
	return equals
}

// swapped makes the two designs equal by exchanging their values at random. Where they really
// differ, the differences then fall in two clusters, which is the hardest case for a t test.
func (p population) swapped(rng *rand.Rand, n int) []stats.Sample {
	one, other := p.draw(rng, n)
	for r := range n {
		if rng.IntN(2) == 0 {
			one[r], other[r] = other[r], one[r]
		}
	}
	return []stats.Sample{one, other}
}

// judge reports whether one of some equal variants is named the winner, and whether the first is left out of the contenders.
func (p population) judge(equals []stats.Sample) (falseWinner, leftOut bool) {
	means := make([]float64, len(equals))
	order := make([]int, len(equals))
	for i, s := range equals {
		means[i], order[i] = stats.Mean(s).Mean, i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(means[a], means[b]) })
	sorted := make([]stats.Sample, len(order))
	for i, variant := range order {
		sorted[i] = equals[variant]
	}
	in := stats.Contenders(sorted, p.resolution)
	return !slices.Contains(in[1:], true), !in[slices.Index(order, 0)]
}

func (p population) truths() (mean, relative float64) {
	for i := range p.one {
		mean, relative = mean+p.one[i]/float64(len(p.one)), relative+(p.one[i]/p.other[i]-1)/float64(len(p.one))
	}
	return mean, relative
}

// rates are what trials of one size showed.
type rates struct {
	given, covered, marginCovered                     rate
	falseWinner, falseSwapped, falseOf30, leftOutOf30 rate
}

func (p population) try(n, trials int) (r rates) {
	rng := rand.New(rand.NewPCG(5, uint64(n)))
	mean, relative := p.truths()
	for trial := range trials {
		one, other := p.draw(rng, n)
		e := stats.MeanWithin(one, p.resolution)
		if r.given.count(e.Half > 0); e.Half > 0 {
			r.covered.count(e.Low() <= mean && mean <= e.High())
		}
		if e := stats.Relative(one, other, p.resolution); e.Half > 0 && format.Finite(relative) {
			r.marginCovered.count(e.Low() <= relative && relative <= e.High())
		}
		wrong, _ := p.judge(p.unrelated(rng, n, 2))
		r.falseWinner.count(wrong)
		wrong, _ = p.judge(p.swapped(rng, n))
		r.falseSwapped.count(wrong)
		if trial%4 == 0 { // these take most of the time
			wrong, leftOut := p.judge(p.unrelated(rng, n, 30))
			r.falseOf30.count(wrong)
			r.leftOutOf30.count(leftOut)
		}
	}
	return r
}

func TestCoverageAndErrorRates(t *testing.T) {
	pool, trials, sizes := 50, 200, []int{2, 5, 30}
	if *campaign {
		pool, trials, sizes = 1000, 4000, []int{2, 3, 4, 5, 6, 8, 10, 15, 20, 30}
	}
	for _, p := range append(syntheticPopulations(), simulatedPopulations(t, pool)...) {
		var table strings.Builder
		for _, n := range sizes {
			r := p.try(n, trials)
			fmt.Fprintf(&table, "\nn=%-2d given %v, covers %v, margin %v; false winner of 2 %v, swapped %v, of 30 %v; left out of 30 %v",
				n, r.given, r.covered, r.marginCovered, r.falseWinner, r.falseSwapped, r.falseOf30, r.leftOutOf30)
			leastMargin := usualCoverage
			if p.name == "latency.mean_ms" {
				leastMargin = skewedCoverage // the protocols are nearly equal on most networks, and far apart on a few
			}
			if r.covered.below(p.least) || r.marginCovered.below(leastMargin) {
				t.Errorf("%s, %d replications: the intervals cover %v and %v", p.name, n, r.covered, r.marginCovered)
			}
			mostSwapped := 0.06
			if n < 6 {
				mostSwapped = 0.12
			}
			if r.falseWinner.above(0.05) || r.falseOf30.above(0.05) || r.leftOutOf30.above(0.05) || r.falseSwapped.above(mostSwapped) {
				t.Errorf("%s, %d replications: equal variants are told apart too often", p.name, n)
			}
		}
		t.Log(p.name, table.String())
	}
}

// Caution is worth nothing if it never lets a variant go.
func TestClearlyWorseVariantsAreOut(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	samples := make([]stats.Sample, 30)
	for r := range 5 {
		level := 1000 * rng.Float64()
		for i := range samples {
			samples[i] = append(samples[i], stats.Observation{Replication: r, Value: level + 50*float64(i/2) + rng.NormFloat64()})
		}
	}
	if in := stats.Contenders(samples, 0); !in[0] || !in[1] || slices.Contains(in[2:], true) {
		t.Errorf("the contenders are %v, want the two equal best", in)
	}
}
