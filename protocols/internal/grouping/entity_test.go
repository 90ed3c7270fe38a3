package grouping

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
)

// Player 1's groups are 17 and, for details, 21. With the margin it is followed within 0.12, and closely within 0.07.
func TestDetailsAreFollowedOnlyNearBy(t *testing.T) {
	p, m := start(t, setup.Entity, func(c *setup.Config) {
		c.Grouping.FarEvery, c.Grouping.Near, c.Grouping.Margin = 2, 0.5, 0.02
	})
	move(p, 0, at(0.125, 0.125))
	m.want("+0 to0 to16 to20")
	for _, c := range []struct {
		apart float64
		want  string
	}{{0.121, ""}, {0.119, "+17"}, {0.071, ""}, {0.069, "+21"}} {
		hear(p, 1, 0, 0.125-c.apart)
		m.want(c.want)
	}
	move(p, 0, at(0.127, 0.125))
	m.want("-21")
}

func TestInLockstepOnlyADiscoveryMessageChangesWhomAPlayerFollows(t *testing.T) {
	for phase, want := range map[setup.Phase]string{setup.Lockstep: "", setup.Staggered: "+17 -17"} {
		p, m := start(t, setup.Entity, func(c *setup.Config) { c.Game.Phase = phase })
		hear(p, 2, 0, 0.1) // before its login
		p.EndRound()
		move(p, 0, at(0.125, 0.125))
		m.want("+0 to0 to16")
		for _, ownGroup := range []bool{true, false} {
			p.Hear(Beacon{At: p.At, From: 1, OwnGroup: ownGroup}, node.Cause{})
		}
		m.want(want)
	}
}

func TestAHybridLeavesItsCellOnlyWellBelowTheCrowd(t *testing.T) {
	p, m := start(t, setup.Hybrid, func(c *setup.Config) { c.Grouping.Crowd, c.Grouping.FarEvery = 4, 2 })
	for step, want := range []struct {
		seen node.HostID
		to   string // updates and details
	}{{0, "[0] [16]"}, {3, "[0] [16]"}, {3, "[0] [16]"}, {2, "[0] [16]"}, {3, "[32] [36]"}, {3, "[32] [36]"}} {
		for other := range node.HostID(3) {
			hear(p, other+1, int32(step), map[bool]float64{true: 0.1, false: 0.24}[other < want.seen])
		}
		move(p, int32(step), at(0.125, 0.125))
		if to := fmt.Sprint(p.Destinations(false), p.Destinations(true)); to != want.to {
			t.Errorf("step %d: it sends to %s, want %s", step, to, want.to)
		}
		m.Advance(time.Second)
	}
}

func TestAJoinOrLeaveHasTheCauseOfWhatBroughtItAbout(t *testing.T) {
	p, m := start(t, setup.Entity, func(c *setup.Config) { c.Game.Phase = setup.Lockstep })
	want := func(what string, why node.Cause) {
		t.Helper()
		if m.why != why {
			t.Errorf("%s has the cause %+v, want %+v", what, m.why, why)
		}
	}
	moved, heard := node.Cause{Event: &node.Traced{ID: 1}}, node.Cause{Event: &node.Traced{ID: 2}}
	p.Move(1, at(0.125, 0.125), moved)
	want("a cell's join", moved)
	p.Hear(Beacon{At: p.At, From: 1, OwnGroup: true, Discovery: true}, heard)
	want("a player's join", heard)
	p.EndRound()
	want("a leave after silence", node.Cause{})
	if !slices.Equal(p.Groups(), []Group{0}) {
		t.Errorf("it ends in %v, want its cell alone", p.Groups())
	}
}
