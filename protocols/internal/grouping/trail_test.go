package grouping

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/strategy"
)

// wantTaken wants a trail's groups, as in "[0 1] [1]": those sent to, and those listened to.
func wantTaken(t *testing.T, trail *Trail, want string) {
	t.Helper()
	sent, listened := trail.Take()
	slices.Sort(sent)
	slices.Sort(listened)
	if got := fmt.Sprint(sent, listened); got != want {
		t.Errorf("it has sent and listened to %s, want %s", got, want)
	}
}

// leap takes a step to a place in the first row of cells.
func leap(trail *Trail, x float64, listens bool) {
	trail.Pass(at(x, 0.125).Point, at(x, 0.125), listens)
}

func TestEachRoundOfATrailBeginsAfresh(t *testing.T) {
	p, m := start(t, setup.Cell, func(c *setup.Config) { c.Grouping.Linger = time.Hour })
	trail := p.scheme.NewTrail(0, 1, false, m.Fail)
	leap(trail, 0.125, true)
	leap(trail, 0.375, false)
	wantTaken(t, trail, "[0 1] [0]")
	leap(trail, 0.375, false)
	wantTaken(t, trail, "[1] []")
	leap(trail, 0.875, true)
	wantTaken(t, trail, "[3] [3]")
	if trail.Slots() != nil {
		t.Errorf("it is in the abstract groups %v", trail.Slots())
	}
}

func TestATrailThatListensAtHomeSendsToAllThatItCanBeSeenFrom(t *testing.T) {
	p, m := start(t, setup.Cell, func(c *setup.Config) { c.Grouping.Listen = setup.ListenHome })
	trail := p.scheme.NewTrail(0, 1, false, m.Fail)
	leap(trail, 0.375, true)
	leap(trail, 0.38, false)
	leap(trail, 0.45, false)
	wantTaken(t, trail, "[1 2] [1]")
}

func TestATrailRunsAnAddedStrategyInEveryStepAndReportsItsMistakes(t *testing.T) {
	m := &machine{t: t}
	trail := NewScheme(adding(strategy.Strategy{Groups: 4, Login: roam}), []float64{0}).NewTrail(0, 1, false, m.Fail)
	for _, listens := range []bool{false, false, true} {
		leap(trail, 0, listens)
	}
	wantTaken(t, trail, "[0 1 2 3] [2 3]")
	m.want("")
	leap(trail, 0, false)
	want := "grouping.strategy: added: player 0 names group 4 in step 3, but the groups are 0 to 3"
	if !slices.Contains(m.said, want) {
		t.Errorf("got %q, want %q", m.said, want)
	}
}

func TestAPlayerLingersInTheGroupsThatItRevisits(t *testing.T) {
	p, m := start(t, setup.Cell, func(c *setup.Config) { c.Grouping.Linger = time.Second })
	move(p, 0, at(0.125, 0.125))
	p.Revisit([]Group{5})
	m.Advance(time.Hour)
	move(p, 1, at(0.125, 0.125))
	m.want("+0 to0 +5")
	m.Advance(time.Second)
	m.want("-5")
}

func TestPinningLeavesPlayersOwnGroupsToTheStrategy(t *testing.T) {
	p, m := start(t, setup.Entity, nil)
	move(p, 0, at(0.125, 0.125))
	hear(p, 1, 0, 0.1)
	p.Pin([]Group{0, 1})
	m.want("+0 to0 to16 +17 +1")
	hear(p, 1, 1, 0.9)
	m.want("-17")
}

func TestPinningLeavesAnAddedStrategyItsGroups(t *testing.T) {
	p, m, s := startScript(t)
	s.Join(1)
	p.Unpin() // it is not pinned yet
	p.Pin([]Group{2})
	p.Read(3, word("hi"), node.Cause{})
	m.want("+1")
	s.Leave(1)
	m.want("-1")
}
