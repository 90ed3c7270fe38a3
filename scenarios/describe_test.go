package scenarios_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"graftsim/scenarios"
)

func load(t *testing.T, text string) *scenarios.Scenario {
	t.Helper()
	path, _ := saved(t, text)
	s, err := scenarios.Load(path, scenarios.Changes{})
	must(t, err)
	return s
}

// unaligned has one space wherever a text has several.
func unaligned(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestADescriptionHasTheLinesThatApply(t *testing.T) {
	const ring = small + "topology.generator = 'ring'\n"
	for _, c := range []struct {
		text       string
		has, lacks []string
	}{
		{ring, []string{
			"runs 1: 1 combination, 1 replication", "network 4 routers and 4 links (ring)",
			"game 8 players, 10 updates every 1s, movement: walk",
			"design cell grouping, peer-to-peer with local input over multicast",
			"multicast dvmrp, IGMPv2, converged routing", "simulates 1s of warm-up, then 1s measured",
			"time about 0.1 s in all", "with --slurm 1 task,",
		}, []string{"swept", "first run", "faults", "more than"}},
		{ring + "replications = 2\nsweep.grouping.grid = [2, 3, 4]\nmulticast.protocol = 'pim-ssm'", []string{
			"runs 6: 3 combinations, 2 replications", "swept grouping.grid: 2, 3, 4 first run grouping.grid=2",
			"pim-ssm, IGMPv3", "6 tasks",
		}, nil},
		{ring + "sweep.grouping.grid = {from = 1, to = 12, step = 1}", []string{"8, 9, 10, 11, 12 first"}, nil},
		{ring + "sweep.grouping.grid = {from = 1, to = 13, step = 1}", []string{"7, 8, ... 13 (13 values)"}, nil},
		{ring + "multicast.protocol = 'ideal'\nfault = [{at = '1s', router = 'r1'}]",
			[]string{"multicast ideal, converged routing faults 1 scheduled"}, nil},
		{ring + "architecture.kind = 'client-server'", []string{"over unicast"}, []string{"routing"}},
		{"game.players = 2\ntopology.link = [{source = 'a', target = 'b'}]",
			[]string{"2 routers and 1 link (listed in the scenario)"}, nil},
	} {
		text, err := load(t, c.text).Describe()
		must(t, err)
		wantIn(t, unaligned(text), c.has...)
		for _, part := range c.lacks {
			if strings.Contains(text, part) {
				t.Errorf("%q is in\n%s", part, text)
			}
		}
	}
}

func TestTheDefaultBudgetIsAFifthOfTheSweepWithinBounds(t *testing.T) {
	const goal = small + "replications = 5\ngoal.minimise = 'network.bytes'\n[sweep]\n"
	for _, c := range []struct {
		grids       int
		other, want string
	}{
		{2, "", "at most 30, for `graftsim optimise` to find 1 answer among 2 "},
		{35, "", "at most 35,"},
		{100, "grouping.margin = [0]", "at most 40,"}, // one key has a choice
		{25, "grouping.margin = [0, 0.01]", "at most 50,"},
		{50, "grouping.margin = [0, 0.01]", "at most 80,"},
		{35, "game.vision = [0.1, 0.2]", "at most 70, for `graftsim optimise` to find 2 answers among 70 "},
		{1, "game.vision = [0.1, 0.2, 0.3]", "to find 1 answer among 3 "}, // conditions compete if nothing else does
	} {
		path, _ := saved(t, fmt.Sprintf("%sgrouping.grid = {from = 1, to = %d, step = 1}\n%s", goal, c.grids, c.other))
		s, err := scenarios.Additions{}.LoadSearch(path, scenarios.Changes{}, 0)
		must(t, err)
		text, err := s.Describe()
		must(t, err)
		wantIn(t, unaligned(text), c.want, "with --slurm 1 task,")
	}
}

func TestTheStateIsOfOneRunAtATimeWithinIt(t *testing.T) {
	one, two := load(t, small), load(t, small+"sweep.grouping.grid = [2, 3]")
	for _, c := range []struct {
		s           *scenarios.Scenario
		replication int
		at          time.Duration
		refusal     string
	}{
		{one, 0, 0, ""}, {one, 0, 2 * time.Second, ""},
		{one, 0, -1, "outside the run"}, {one, 0, 2*time.Second + 1, "which lasts 2s"},
		{one, 1, 0, "has no replication 1"}, {one, -1, 0, "has no replication -1"},
		{two, 0, 0, "has 2 combinations; choose one with --set for each of grouping.grid"},
	} {
		state, err := c.s.StateAt(t.Context(), c.replication, c.at)
		if c.refusal == "" {
			if err != nil || state == nil {
				t.Errorf("at %v: got %v", c.at, err)
			}
			continue
		}
		bad, is := errors.AsType[*scenarios.InputError](err)
		if !is {
			t.Fatalf("got %v, want bad input: %s", err, c.refusal)
		}
		wantIn(t, bad.Error(), c.refusal)
	}
}
