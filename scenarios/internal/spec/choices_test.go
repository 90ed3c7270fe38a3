package spec

import (
	"fmt"
	"strings"
	"testing"
)

func wantText(t *testing.T, what string, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("%s: got %s, want %s", what, text, want)
	}
}

func TestValuesAscendByTheirSizeOrStayAsGiven(t *testing.T) {
	for sweep, want := range map[string]string{
		"game.players=30,4,100": "[1 0 2]", "hosts.delay=1s,20ms,3ms": "[2 1 0]",
		"game.vision=2km,30m,400m": "[1 2 0]",
		"game.vision=0.3,0.1,0.2":  "[1 2 0]", "grouping.strategy=hybrid,cell": "[0 1]",
	} {
		wantText(t, sweep, parse(t, "", sweep).Ascending(0), want)
	}
	s := parse(t, study, "seed=9,8,7")
	wantText(t, "beside variants", [][]int{s.Ascending(0), s.Ascending(1), s.Ascending(2)}, "[[0 1] [2 1 0] [0 1]]")
}

func TestEachVariantHasItsValueOfEveryConditionThatOneSets(t *testing.T) {
	s := parse(t, "game.players = 7\nvariant = [{name = 'a', grouping.grid = 3}, {name = 'b', game.players = 5}]")
	wantText(t, "conditions", s.VariantConditions(), "map[a:[{game.players 7}] b:[{game.players 5}]]")
}

func TestChosenPointsBecomeNamedVariants(t *testing.T) {
	s := parse(t, study)
	wantText(t, "keys", s.Keys(), "[variant seed grouping.grid]")
	resolved := s.Chosen([][]int{{0, 1, 0}, {1, 0, 1}}, []string{"first", "second"}).Resolved(same)
	chosen := parse(t, resolved)
	wantText(t, "labels", labels(chosen), "variant=first; variant=second")
	wantText(t, "settings", each(chosen, func(x *Settings) string {
		return fmt.Sprint(x.Multicast.Protocol, " ", x.Seed, x.Grouping.Grid, len(x.NamedFaults))
	}), "ideal 2 5 0; dvmrp 1 6 1")
	if !strings.Contains(resolved, "\n[game]\n") {
		t.Errorf("the keys of the game are not spelt out in\n%s", resolved)
	}
}

func TestAStudyHasAtMostAMillionRuns(t *testing.T) {
	for replications, fits := range map[int]bool{500_000: true, 500_001: false} {
		if err := parse(t, fmt.Sprint("replications = ", replications), "seed=1,2").CheckSize(); (err == nil) != fits {
			t.Errorf("twice %d replications give %v", replications, err)
		}
	}
}

func TestAllSweepsTogetherListAtMostAMillionValues(t *testing.T) {
	// Each key's first value stands in for the one that it has anyway.
	half := make([]value, maxValues/2)
	s := &Scenario{axes: []axis{{values: half}, {values: half}, {values: half[:2]}}}
	wantText(t, "at the limit", s.checkValues(), "<nil>")
	s.axes[2].values = half[:3]
	wantText(t, "beyond it", s.checkValues(), "a sweep lists at most 1000000 values")
}
