package search

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

func searchOf(budget int, axes ...Axis) *Search {
	return New(Problem{Axes: axes, Replications: 5, Budget: budget, Allowed: func(Point) bool { return true }})
}

func TestTheFirstPointsCoverEachAxisEvenly(t *testing.T) {
	batch := searchOf(100, Axis{100, true}, Axis{5, false}).spread(10)
	var tenths, values []int
	for _, c := range batch {
		tenths, values = append(tenths, c.point[0]/10), append(values, c.point[1])
	}
	slices.Sort(tenths)
	if slices.Sort(values); fmt.Sprint(tenths, values) != "[0 1 2 3 4 5 6 7 8 9] [0 0 1 1 2 2 3 3 4 4]" {
		t.Errorf("they lie in the tenths %v and at %v", tenths, values)
	}
}

func TestAStepIsByAPowerOfTwoOrToAnyValue(t *testing.T) {
	for axis, want := range map[Axis]string{
		{12, true}: "[0 2 3 5 6 8]", {17, true}: "[0 2 3 5 6 8 12]", {7, false}: "[0 1 2 3 4 5 6]",
	} {
		s, reached := searchOf(100, axis), map[int]bool{}
		for range 200 {
			reached[s.step(Point{4})[0]] = true
		}
		if got := fmt.Sprint(slices.Sorted(maps.Keys(reached))); got != want {
			t.Errorf("from 4 on %v it reaches %s, want %s", axis, got, want)
		}
	}
}

func TestTwoThirdsOfTheUntriedPointsLieNearTheBest(t *testing.T) {
	s := searchOf(100, slices.Repeat([]Axis{{1000, false}}, 6)...)
	s.ranked = []*candidate{s.admit(make(Point, 6))}
	var byChanges [7]int
	for _, p := range s.untried() {
		byChanges[len(slices.DeleteFunc(p, func(i int) bool { return i == 0 }))]++
	}
	if near := byChanges[1] + byChanges[2] + byChanges[3]; near < 390 || near > 400 || byChanges[3] == 0 ||
		byChanges[0] > 0 || byChanges[5]+byChanges[6] != 200 {
		t.Errorf("by the number of indexes that differ there are %v, want 400 within three and 200 anywhere",
			byChanges)
	}
}

func TestTheModelsLearnFromTheHundredPointsNearestToTheLeader(t *testing.T) {
	s := searchOf(100, Axis{200, true})
	for i := range 110 {
		s.ranked = append(s.ranked, &candidate{point: Point{i * 7 % 110}, estimate: Outcome{1}, doubt: Outcome{0}})
	}
	s.fitModels()
	if got := s.models[0].samples; len(got) != 100 || got[99].point[0] != 99 {
		t.Errorf("there are %d samples, up to %v; want 100, up to 99", len(got), got[len(got)-1].point)
	}
}

func TestProbesAreTheFarEndFirstOrThreeOtherValues(t *testing.T) {
	for _, c := range []struct {
		Axis
		at   int
		want string
	}{
		{Axis{6, true}, 2, "[5 0]"}, {Axis{6, true}, 3, "[0 5]"}, {Axis{6, true}, 0, "[5]"}, {Axis{1, true}, 0, "[]"},
		{Axis{6, false}, 4, "[5 0 1]"}, {Axis{2, false}, 1, "[0]"},
	} {
		if got := fmt.Sprint(c.probes(c.at)); got != c.want {
			t.Errorf("at %d on %v they are %s, want %s", c.at, c.Axis, got, c.want)
		}
	}
}

func TestEachAxisIsProbedOnceBeforeAnyTwice(t *testing.T) {
	for budget, want := range map[int]string{3: "[9 1 2 2 0 1]", 9: "[9 1 2 2 0 1 2 0]"} {
		s := searchOf(100, Axis{10, true}, Axis{3, false})
		best := s.admit(Point{2, 1})
		best.fresh, s.finalists, s.spent = []Outcome{{1}}, []*candidate{best}, 100-budget
		wantPoints(t, fmt.Sprint(budget, " trials left"), s.surveyAnswer(), want)
	}
}

func TestHowABudgetIsDivided(t *testing.T) {
	axes := slices.Repeat([]Axis{{9, true}}, 4) // with eight probes
	for budget, want := range map[int]allotment{
		LeastBudget: {searching: 2, batch: 2, depth: 2, rivals: 1, fresh: 2},
		10:          {searching: 3, batch: 2, depth: 2, rivals: 1, fresh: 2, survey: 3},
		40:          {searching: 28, batch: 2, depth: 4, rivals: 1, fresh: 4, survey: 4},
		75:          {searching: 53, batch: 3, depth: 5, rivals: 2, fresh: 5, survey: 7},
		1000:        {searching: 972, batch: 32, depth: 5, rivals: 3, fresh: 5, survey: 8},
	} {
		if got := searchOf(budget, axes...).allotment; got != want {
			t.Errorf("a budget of %d gives %+v, want %+v", budget, got, want)
		}
	}
}

func TestASearchSpreadsAFifthOfItsTrialsAndRacesThreeTenthsUntilItCloses(t *testing.T) {
	for budget, want := range map[int]int{60: 9, 200: 12} { // of 46 trials; and at most 4 and 4 for each axis
		s := searchOf(budget, Axis{1000, true}, Axis{1000, true})
		if got := len(s.Next()); got != want || s.InFinal() {
			t.Errorf("a budget of %d begins with %d points, want %d", budget, got, want)
		}
	}
	s := searchOf(100, Axis{1000, true}, Axis{1000, true})
	for trials := s.Next(); !s.InFinal(); trials = s.Next() {
		var outcomes []Outcome
		for _, trial := range trials {
			outcomes = append(outcomes, Outcome{noise(trial, 0, 0.3)})
		}
		closing := 5*(s.searching-s.spent) <= s.searching
		s.Record(outcomes)
		if most := 3 * s.spent / 10; !closing && (s.raced > most || s.spent > 40 && s.raced < most-2) {
			t.Fatalf("%d of %d trials were raced, want %d", s.raced, s.spent, most)
		}
	}
	if s.spent != s.searching || s.raced != s.spent-len(s.candidates) || 3*s.raced <= s.spent {
		t.Errorf("it raced %d of %d trials among %d points, want over a third of %d", s.raced, s.spent,
			len(s.candidates), s.searching)
	}
}

func TestALeaderCloseToALimitLeavesMoreTrialsForTheFinal(t *testing.T) {
	for second, goesOn := range map[float64]bool{-0.01: true, -0.5: false} {
		s := searchOf(100, Axis{1000, true})
		leader := s.admit(Point{0})
		leader.runs = []Outcome{{1, -0.01}, {1, second}}
		s.rank()
		leader.estimate[1], s.spent = -0.01, s.searching-s.fresh
		if got := len(s.nextBatch()) > 0; got != goesOn {
			t.Errorf("with a second run at %v the search goes on: %v, want %v", second, got, goesOn)
		}
	}
}
