package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func sampleOf(values ...float64) (s Sample) {
	for i, value := range values {
		s = append(s, Observation{i, value})
	}
	return s
}

func TestMeanMatchesATableOfT(t *testing.T) {
	e := Mean(sampleOf(1, 2, 3, 4, 5))
	if want := 2.776445 * math.Sqrt(2.5/5); e.Mean != 3 || math.Abs(e.Half-want) > 1e-5 {
		t.Errorf("got %+v, want 3 ± %v", e, want)
	}
	if e := Mean(sampleOf(7)); e.Mean != 7 || !math.IsNaN(e.Half) {
		t.Errorf("one value gave %+v, want no interval", e)
	}
}

// Replications differ far more than variants do, as when each redraws the network.
func TestIntervalsCoverTheTruth95TimesIn100(t *testing.T) {
	xs := []float64{25, 50, 100, 200}
	cases := []struct {
		name  string
		truth float64
		draw  func(rng *rand.Rand, n int) Estimate
	}{
		{"mean", 10, func(rng *rand.Rand, n int) Estimate {
			var s Sample
			for r := range n {
				s = append(s, Observation{r, 10 + 3*rng.NormFloat64()})
			}
			return Mean(s)
		}},
		{"difference", 2, func(rng *rand.Rand, n int) Estimate {
			var a, b Sample
			for r := range n {
				shared := 100 * rng.NormFloat64()
				a, b = append(a, Observation{r, shared + 2 + rng.NormFloat64()}), append(b, Observation{r, shared + rng.NormFloat64()})
			}
			return Difference(a, b, 0)
		}},
		{"exponent", 0.8, func(rng *rand.Rand, n int) Estimate {
			ys := make([]Sample, len(xs))
			for r := range n {
				level, slope := rng.NormFloat64(), 0.8+0.1*rng.NormFloat64()
				for i, x := range xs {
					ys[i] = append(ys[i], Observation{r, math.Exp(level+0.05*rng.NormFloat64()) * math.Pow(x, slope)})
				}
			}
			return Exponent(xs, ys)
		}},
	}
	const trials = 3000
	for _, c := range cases {
		for _, n := range []int{2, 5, 80} {
			rng, covered := rand.New(rand.NewPCG(1, uint64(n))), 0
			for range trials {
				if e := c.draw(rng, n); e.Low() <= c.truth && c.truth <= e.High() {
					covered++
				}
			}
			if share := float64(covered) / trials; math.Abs(share-0.95) > 0.015 {
				t.Errorf("%s of %d replications: covered %.3f", c.name, n, share)
			}
		}
	}
}

func TestDifferencePairsByReplication(t *testing.T) {
	a := Sample{{0, 101}, {1, 500}, {2, 12}, {3, 53}}
	b := Sample{{0, 100}, {2, 10}, {3, 50}, {4, 9}}
	if got, want := Difference(a, b, 0), Mean(sampleOf(1, 2, 3)); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestNoExponentThroughZero(t *testing.T) {
	if e := Exponent([]float64{1, 2}, []Sample{sampleOf(1, 0), sampleOf(2, 2)}); e.N != 0 {
		t.Errorf("got %+v, want an empty estimate", e)
	}
}

func TestASignIsGivenOnlyIfItIsSure(t *testing.T) {
	for _, c := range []struct {
		values []float64
		want   int
	}{
		{nil, 0}, {[]float64{0}, 0}, {[]float64{-3}, -1},
		{[]float64{1.5, 2.5, 3.5}, 1}, {[]float64{-1.5, -2.5, -3.5}, -1}, {[]float64{1.4, 2.4, 3.4}, 0}, // ± 2.484
		// Five equal signs come by chance once in 32 times, and six once in 64.
		{[]float64{2, 2, 2, 2, 2}, 0}, {[]float64{2, 2, 2, 2, 2, 2}, 1},
	} {
		if got := Mean(sampleOf(c.values...)).Sign(); got != c.want {
			t.Errorf("the sign of %v is %d, want %d", c.values, got, c.want)
		}
	}
}

func TestValuesWithinTheResolutionAreEqual(t *testing.T) {
	s := sampleOf(-99.5, -100)
	if e := MeanWithin(s, 0.01); e.Mean != -99.75 || !e.Constant() {
		t.Errorf("within 1%% got %+v, want -99.75 without an interval", e)
	}
	if e := MeanWithin(s, 0.001); e.Constant() {
		t.Errorf("within 0.1%% got %+v, want an interval", e)
	}
	if got := Subtract(sampleOf(100, 100), sampleOf(99.5, 98), 0.01); got[0].Value != 0 || got[1].Value != 2 {
		t.Errorf("the differences are %v, want 0 and 2", got)
	}
	if e := Mean(sampleOf(7)); e.Constant() {
		t.Error("one value is constant")
	}
}

func TestARelativeGapIsTheMeanOfEachReplicationsOwn(t *testing.T) {
	a := sampleOf(3, 25, 7)
	if e := Relative(a, sampleOf(2, 10), 0); e.Mean != 1 || e.N != 2 { // 50% and 150%
		t.Errorf("got %+v, want 1 from 2 replications", e)
	}
	if e := Relative(a, sampleOf(2, 0), 0); e.N != 0 {
		t.Errorf("against 0 got %+v, want nothing", e)
	}
}
