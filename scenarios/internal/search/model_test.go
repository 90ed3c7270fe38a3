package search

import (
	"math"
	"testing"
)

func wantNear(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if len(got) != len(want) || !(math.Abs(got[i]-want[i]) <= 1e-3*math.Abs(want[i])+1e-9) {
			t.Errorf("%s: got %.5g, want %v", what, got, want)
			return
		}
	}
}

func TestPointsAreAsFarApartAsTheirWeightedAxesSay(t *testing.T) {
	m := newModel([]Axis{{11, true}, {9, false}, {1, true}})
	wantNear(t, "the usual weights", m.weights, 0.7, 0.7, 0.7, 0.003)
	m.weights[0], m.weights[1] = 6, 4
	origin := Point{2, 3, 0}
	wantNear(t, "distances", []float64{
		m.distance(origin, origin), m.distance(origin, Point{7, 3, 0}), m.distance(origin, Point{7, 8, 0}),
	}, 0, 3, 5)
	m.weights[1] = 2 / math.Sqrt(3)
	wantNear(t, "correlations", []float64{m.correlation(origin, origin), m.correlation(origin, Point{2, 0, 0})},
		1, 0.40601) // 3 / e²
}

func TestAModelOfUnrelatedPointsShrinksEachByItsNoise(t *testing.T) {
	// The samples lie 1 below and above the mean in units of the scale. With a roughness of 1 their variances are 2,
	// and 2 + 2² for the one in doubt. So they explain 1/2 + 1/6, and the variance is (1 + 2/3) / 3.
	m := newModel([]Axis{{3, false}})
	m.weights, m.mean, m.scale = []float64{70, 1}, 20, 10
	m.samples = []sample{{Point{0}, 10, 0}, {Point{1}, 30, 20}}
	// The likelihood is −(2 ln 5/9 + ln 12) / 2, and the prior −(ln² 100 + ln² 333.3) / 2.
	wantNear(t, "belief", []float64{m.solve()}, -0.6547-27.4769)
	m.factor.LTo(&m.lower)
	for i, want := range [][2]float64{{15, 9.129}, {21.667, 10.092}, {20, 10.541}} { // of 3/2, 11/6 and 2 unexplained
		mean, deviation := m.predict(Point{i})
		wantNear(t, "mean and deviation", []float64{mean, deviation}, want[:]...)
	}
}

func TestAFitTakesOneStepTowardsTheAxisThatMatters(t *testing.T) {
	m := newModel([]Axis{{4, false}, {4, false}})
	var samples []sample
	for i := range 16 {
		samples = append(samples, sample{point: Point{i / 4, i % 4}, value: float64(10 + 4*(i/8))})
	}
	m.fit(samples)
	wantNear(t, "mean, scale and the idle axis's weight", []float64{m.mean, m.scale, m.weights[1]}, 12, 2, 0.7/1.6)
	for range 20 {
		before := m.solve()
		if m.fit(samples); m.solve() < before {
			t.Fatalf("a fit lowered the belief from %v to %v", before, m.solve())
		}
	}
	if mean, _ := m.predict(Point{3, 0}); math.Abs(mean-14) > 0.01 || m.weights[0] < 5*m.weights[1] {
		t.Errorf("it predicts %v with the weights %v, want 14 and the first far the largest", mean, m.weights)
	}
}

func TestAPointPromisesItsExpectedSavingWithinTheLimits(t *testing.T) {
	// Such a model predicts its mean for an unrelated point, with its scale as the deviation.
	flat := func(mean, scale float64) *model {
		m := newModel([]Axis{{2, false}})
		m.weights, m.samples, m.mean, m.scale = []float64{70, 1}, []sample{{Point{0}, mean, 0}}, mean, scale
		m.solve()
		m.factor.LTo(&m.lower)
		return m
	}
	leader := &candidate{estimate: Outcome{7, -1}}
	s := &Search{ranked: []*candidate{leader}, models: []*model{flat(3, 2), flat(0, 1)}}
	// Two deviations below the leader save 2.0085 of them on average, and the limit is kept half of the time.
	wantNear(t, "behind a leader that keeps the limit", []float64{s.promise(Point{1})}, 2.0085)
	leader.estimate[1] = 1
	wantNear(t, "behind one that breaks it", []float64{s.promise(Point{1})}, 0.8413)
}
