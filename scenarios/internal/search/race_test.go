package search

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

// raceOf has a candidate for each estimate, in order, each with a run of its own and a doubt of 1 about its cost.
func raceOf(estimates ...Outcome) *Search {
	s := New(Problem{Budget: 100, Replications: 10})
	for i, e := range estimates {
		c := &candidate{point: Point{i}, runs: []Outcome{slices.Clone(e)}, estimate: e, doubt: make(Outcome, len(e))}
		c.doubt[0] = 1
		s.ranked = append(s.ranked, c)
	}
	return s
}

func wantPoints(t *testing.T, what string, candidates []*candidate, want string) {
	t.Helper()
	var got []int
	for _, c := range candidates {
		if c != nil {
			got = append(got, c.point...)
		}
	}
	if fmt.Sprint(got) != want {
		t.Errorf("%s: got %v, want %s", what, got, want)
	}
}

func TestOutcomesAreComparedOnANearlyLogarithmicScale(t *testing.T) {
	// Ten times as much is ln 10 more, a bound itself is 0, and nothing at all is asinh 3 within it.
	small, large := compress(Outcome{1e3, 999, 0, -1}, 2), compress(Outcome{1e4, 9999, 0, -1}, 2)
	wantNear(t, "steps", []float64{large[0] - small[0], large[1] - small[1], large[2], large[3]},
		2.3026, 2.3026, 0, -1.8184)
	wantNear(t, "a fifth of the usual cost", compress(Outcome{0.4}, 2), 1.4436) // asinh 2
	wantNear(t, "the usual costs", []float64{
		usualCost(raceOf(Outcome{0}, Outcome{0}, Outcome{-9}, Outcome{2}, Outcome{5}).ranked),
		usualCost(raceOf(Outcome{0}).ranked),
	}, 5, 1)
}

func TestMovesScatterByTheirDeviationOrALoneOneByItsSize(t *testing.T) {
	mean, deviation := summarise([]float64{-3})
	wantNear(t, "one move", []float64{mean, deviation}, -3, 3)
	mean, deviation = summarise([]float64{2, 4, 6})
	wantNear(t, "three", []float64{mean, deviation}, 4, 2.138) // √((8 + 1.6) / 2.1)
}

func TestACandidateWithFewerRunsIsMovedAsTheOthersWere(t *testing.T) {
	// The first's mean doubles with each run, so the second's would have become 600.
	s := &Search{candidates: []*candidate{
		{point: Point{0}, runs: []Outcome{{100}, {300}, {800}}}, {point: Point{1}, runs: []Outcome{{150}}},
		{point: Point{2}, runs: []Outcome{{1}}, out: true},
	}}
	s.rank()
	wantPoints(t, "ranked", s.ranked, "[0 1]")
	deep, shallow := s.ranked[0], s.ranked[1]
	if gap := shallow.estimate[0] - deep.estimate[0]; math.Abs(gap-math.Log(1.5)) > 0.005 || deep.doubt[0] != 0 ||
		math.Abs(shallow.doubt[0]-math.Sqrt2*math.Ln2) > 0.005 {
		t.Errorf("the gap is %v, with the doubts %v and %v; want ln 1.5, 0 and √2 ln 2", gap, deep.doubt,
			shallow.doubt)
	}
	if point, mean, runs := s.Leader(); fmt.Sprint(point, mean, runs) != "[0] [400] 3" {
		t.Errorf("the leader is %v with %v in %d runs, want [0] with 400 in 3", point, mean, runs)
	}
	if point, _, _ := new(Search).Leader(); point != nil {
		t.Errorf("before any run the leader is %v", point)
	}
}

func TestTheRoomForALimitIsTheErrorOfTwoMeans(t *testing.T) {
	s, c := &Search{allotment: allotment{fresh: 4}}, &candidate{estimate: Outcome{0, 0}, runs: []Outcome{{1, 0}}}
	wantNear(t, "after one run", s.roomFor(c), 0, 0)
	c.runs = append(c.runs, Outcome{9, -1})
	wantNear(t, "after two", s.roomFor(c), 0, 1.1136) // a deviation of 1.8184 / √2, times √(1/2 + 1/4)
}

func TestThoseWithAFairChanceRaceTheLikeliestFirst(t *testing.T) {
	// With doubts of 1 on each side, a chance of a tenth reaches 1.28 √2 = 1.81 behind the leader.
	s := raceOf(Outcome{0, -1}, Outcome{1.9, -1}, Outcome{1.7, -1}, Outcome{1, -1}, Outcome{-5, 1}, Outcome{0, -1})
	wantPoints(t, "contenders", s.contenders(Outcome{0, 0}, fairChance), "[0 3 2]")
	s.depth = 5
	s.ranked[0].runs = slices.Repeat(s.ranked[0].runs, 4)
	s.ranked[3].runs = slices.Repeat(s.ranked[3].runs, 2)
	wantPoints(t, "each doubles its runs, up to the depth", s.race(9, fairChance), "[0 3 3 2]")
	wantPoints(t, "within the quota", s.race(2, fairChance), "[0 3]")
	s = raceOf(Outcome{0, 1}, Outcome{9, 1.5})
	s.ranked[1].doubt[1] = 1
	wantPoints(t, "while none keeps the limit, cost is no matter", s.contenders(Outcome{0, 0}, 0.3), "[0 1]")
}

func TestARivalAfterASetbackHasRoomForHalfOfItAndThenForAll(t *testing.T) {
	s := raceOf(Outcome{0, -0.4}, Outcome{1, -0.2}, Outcome{2, -0.3}, Outcome{3, -0.45}, Outcome{4, -0.6})
	winner, others := s.ranked[0], s.ranked[1:]
	winner.fresh, s.finalists = []Outcome{{0, 0.1}}, s.ranked[:1:1]
	wantNear(t, "half of the setback", winner.setback(0.5), 0, 0.2455) // (asinh 3.3 − asinh 3 + 0.4) / 2
	wantPoints(t, "with two places, and with one", []*candidate{s.fallBack(others, 2), s.fallBack(others, 1)}, "[2 4]")
	others[1].fresh, s.finalists = []Outcome{{2, 0.1}}, append(s.finalists, others[1])
	wantPoints(t, "after another has broken it", []*candidate{s.nextFinalist()}, "[4]")
	others[3].fresh, s.finalists = []Outcome{{4, -0.1}}, append(s.finalists, others[3])
	wantPoints(t, "once one keeps it, the safest of the cheaper", []*candidate{s.nextFinalist()}, "[3]")
	others[0].estimate[1], others[2].estimate[0] = 0.1, 4
	wantPoints(t, "with none cheaper that keeps it", []*candidate{s.nextFinalist()}, "[]")
}

func TestTheFinalHasItsRivalsWhileWholePlacesAreLeft(t *testing.T) {
	s := raceOf(Outcome{0}, Outcome{1}, Outcome{2})
	s.allotment, s.finalists = allotment{rivals: 1, fresh: 5, survey: 3}, s.ranked[:1]
	s.ranked[0].fresh, s.ranked[1].fresh = s.ranked[0].runs, s.ranked[1].runs
	for spent, want := range map[int]string{92: "[1]", 93: "[]"} {
		s.spent = spent
		wantPoints(t, fmt.Sprint("after ", spent, " of 100"), []*candidate{s.nextFinalist()}, want)
	}
	s.spent, s.finalists = 0, s.ranked[:2]
	wantPoints(t, "after the one rival", []*candidate{s.nextFinalist()}, "[]")
}
