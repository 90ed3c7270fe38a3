package game

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

// fiveSteps begins at -3 s with four parts of 600 ms, and goes on at -600 ms with four of 150 ms.
// A player who moves 200 ms into a step has its turn 160 ms and 40 ms into those, and half as far into the last.
var fiveSteps = Past{Rounds: []Round{{Steps: 4, Held: 2}, {Steps: 1}}}

// aged is a show that ends with the first move after time 0.
func aged() *setup.Config {
	c := show(1)
	c.Age, c.Duration = 3*time.Second, 201*ms
	return c
}

func TestInEachRoundAPlayerMovesAnnouncesPrimesAndPlays(t *testing.T) {
	c := aged()
	c.Grouping.Strategy = setup.Entity
	_, puppets := perform(t, c, 200*ms, fiveSteps)
	puppets[0].want(t, "-2840 move3, -2240 announce, -1640 prime, -1120 play3",
		"-560 move4, -410 announce, -130 play4", "50 play4, 200 move5, 200 announce")
}

func TestALongRoundHoldsItsLastGroupsAndPrimesAllOfThem(t *testing.T) {
	c := aged()
	recorded(c, tour(0, 1, 2, 3, 1, 0))
	_, puppets := perform(t, c, 200*ms, fiveSteps)
	p := puppets[0]
	if got, want := fmt.Sprint(p.groups, p.primed), "[[2 3] [2 3] [1] [1] [1] [0]] [[0 1 2 3]]"; got != want {
		t.Errorf("it is in and primes %s, want %s", got, want)
	}
	for i, want := range []arena.Point{{X: 0.75, Y: 0.75}, {X: 0.75, Y: 0.25}, {X: 0.75, Y: 0.25}} {
		if u := p.updates[i]; u.At != want || u.News != (i < 2) || u.Counted != (i == 2) {
			t.Errorf("update %d is %+v, want it at %v", i, u, want)
		}
	}
}

func TestInThePastAPlayerMayBeLoggedOut(t *testing.T) {
	for want, cells := range map[string][]int{
		"-2840 move3, -1640 prime, -1120 play3, -560 out4, 200 move5": {0, 0, 0, 0, -1, 0},
		"-1640 prime, -560 move4, -130 play4, 50 play4, 200 out5":     {0, 0, 0, -1, 0, -1},
	} {
		c := aged()
		recorded(c, tour(cells...))
		_, puppets := perform(t, c, 200*ms, fiveSteps)
		puppets[0].want(t, want)
	}
}

func TestAShortRoundPrimesWhereUpdatesDifferInTheirGroups(t *testing.T) {
	random := func(linger time.Duration) func(*setup.Grouping) {
		return func(g *setup.Grouping) {
			g.Strategy, g.Groups, g.Memberships, g.SwitchRate, g.Linger = setup.Random, 10_000, 1, 1, linger
		}
	}
	for name, want := range map[string]struct {
		set        func(*setup.Grouping)
		primed, in int
	}{
		"details": {func(g *setup.Grouping) { g.FarEvery = 2 }, 2, 2},
		// It begins in one group, and switches at each of three updates.
		"switches": {random(0), 4, 1}, "lingering": {random(time.Hour), 4, 4},
	} {
		for _, age := range []time.Duration{600 * ms, setup.Steady} {
			c := aged()
			c.Age, c.Game.Vision = age, arena.Constant(0)
			want.set(&c.Grouping)
			_, puppets := perform(t, c, 0, Past{Rounds: []Round{{Steps: 1}}})
			if p := puppets[0]; len(p.primed) != 1 || len(p.primed[0]) != want.primed || len(p.groups[0]) != want.in {
				t.Errorf("%s, age %v: it primes %v and is in %v, want %d and %d groups",
					name, age, p.primed, p.groups[0], want.primed, want.in)
			}
		}
	}
}

func TestAbstractGroupsAreTheSameWhetherThePastIsSkippedOrPlayed(t *testing.T) {
	var atZero []node.Group
	for _, past := range []Past{fiveSteps, {Skipped: 4, Rounds: fiveSteps.Rounds[1:]}, {Skipped: 5}, {}} {
		c := aged()
		c.Duration = 1
		c.Grouping.Strategy, c.Grouping.Groups, c.Grouping.Memberships, c.Grouping.SwitchRate = setup.Random, 999, 1, 1
		_, puppets := perform(t, c, 0, past)
		groups := puppets[0].groups
		atZero = append(atZero, groups[len(groups)-1][0])
	}
	if atZero[0] != atZero[1] || atZero[0] != atZero[2] || atZero[0] == atZero[3] {
		t.Errorf("at time 0 it is in %v, want the same group but for the new game", atZero)
	}
}

func TestInLockstepEachRoundOfThePastEndsItsDiscovery(t *testing.T) {
	c := aged()
	c.Game.Phase, c.Duration = setup.Lockstep, 1
	ends := withCriers(c)
	perform(t, c, 0, fiveSteps)
	if want := []time.Duration{1800 * ms, 2850 * ms}; !slices.Equal(*ends, want) {
		t.Errorf("rounds end %v after the past began, want %v", *ends, want)
	}
}

func TestASteadyGameFinishesTheStepBeforeItsFirstUnlessTheWarmUpCoversIt(t *testing.T) {
	for warmup, want := range map[time.Duration]string{
		599 * ms: "0 move0, 100 play0, 250 play0, 400 move1, 550 play1", 600 * ms: "400 move0, 550 play0",
	} {
		c := show(1)
		c.Age, c.Warmup, c.Duration = setup.Steady, warmup, ms
		recorded(c, tour(3, 0))
		_, puppets := perform(t, c, 400*ms, Past{})
		if puppets[0].want(t, want); !slices.Equal(puppets[0].groups[0], []node.Group{3}) {
			t.Errorf("it begins in %v, want its first cell", puppets[0].groups[0])
		}
	}
}

func TestALeadInGlidesToTheFirstPlace(t *testing.T) {
	c := show(1)
	c.Age, c.Duration, c.Game.Continuous = setup.Steady, 300*ms, true
	c.Game.Movement.Model, c.Game.Movement.Placement = arena.Waypoint, arena.PlaceNormal
	g, puppets := perform(t, c, 400*ms, Past{})
	// Updates at a half and three quarters of a step of 0.02.
	for i, want := range []float64{0.01, 0.005} {
		got := arena.Distance(puppets[0].updates[i].At, g.current.poses[0].Point)
		if got < 0.9*want || got > 1.1*want {
			t.Errorf("update %d is %v short of the first place, want about %v", i, got, want)
		}
	}
}
