package observe

import (
	"math"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology/arena"
)

// An entity goes east at 1/8 of a side a second. Its state is 2 s old, and the player draws 3 s behind.
func TestDrawingBehindAddsToTheError(t *testing.T) {
	sent, truth := arena.Point{X: 0.25, Y: 0.5}, arena.Point{X: 0.5, Y: 0.5}
	for velocity, want := range map[float64]float64{0.125: 0.375, 0: 0.625} {
		got := drawnError(arena.Motion{At: sent, Velocity: arena.Point{X: velocity}}, 2*time.Second, 3*time.Second, truth)
		if math.Abs(got-want) > 1e-4 {
			t.Errorf("with a velocity of %v it is drawn %v off, want %v", velocity, got, want)
		}
	}
}

func TestARightBeliefIsOffByNothing(t *testing.T) {
	at := arena.Point{X: 0.1, Y: 0.7}
	if got := drawnError(pack(arena.Motion{At: at}).unpack(), time.Second, 0, at); got != 0 {
		t.Errorf("it is drawn %v off", got)
	}
}

// Player 1 looks at entity 0 at 3 s, when that is at (5/8, 1/2). What it may have learned is of 2 s.
func TestAPlayersPictureFollowsWhatItIsTold(t *testing.T) {
	const s, side = time.Second, measure.Side
	learn := func(g *game, velocity arena.Point) {
		g.r.Learn(1, 0, 2*s, arena.Motion{At: arena.Point{X: 0.25}, Velocity: velocity})
	}
	still, north := arena.Point{}, arena.Point{Y: 0.25}
	missed := func(g *game) { g.at.Now = 2500 * ms; g.close(g.open(0, 1)) }
	for i, c := range []struct {
		tell       func(*game)
		stale, off time.Duration
	}{
		{func(g *game) { learn(g, still) }, s, side * 5 / 8},
		{func(g *game) { learn(g, arena.Point{Y: 0.5}) }, s, side * 3 / 8},
		{func(g *game) { learn(g, still); g.r.Learn(1, 0, s, arena.Motion{}) }, s, side * 5 / 8},
		{func(g *game) { learn(g, north); learn(g, still) }, s, side * 5 / 8},
		{func(g *game) { learn(g, still); g.r.Forget(1) }, 0, 0},
		{func(g *game) { g.deliver(g.open(0, 1), 1); g.r.Forget(1) }, 0, 0},
		{func(g *game) { learn(g, still); g.r.Unchanged(1, 0, 2*s, 2750*ms) }, 250 * ms, side * 5 / 8},
		{func(g *game) { learn(g, still); g.r.Unchanged(1, 0, 2*s+1, 2750*ms) }, s, side * 5 / 8},
		{func(g *game) { g.r.Unchanged(1, 0, 0, 2750*ms) }, 0, 0},
		{func(g *game) { missed(g); g.r.Unchanged(1, 0, 0, 2750*ms) }, 500 * ms, side / 4},
		{func(g *game) { missed(g); learn(g, arena.Point{Y: 0.5}) }, 500 * ms, side * 3 / 8},
		{func(g *game) { learn(g, still); g.r.Buffered(1, 4*s) }, 2 * s, side * 5 / 4},
	} {
		g := newGame(t)
		c.tell(g)
		g.at.Now = 3 * s
		truth := func(node.HostID) arena.Point { return arena.Point{X: 0.625, Y: 0.5} }
		g.r.Sample(Sight{Player: 1, Vision: 0.25, Visible: []node.HostID{0}, Truth: truth})
		if out := g.Outcome(); out.Staleness.Max() != c.stale || out.Error.Max() != c.off {
			t.Errorf("case %d: %v stale and %v off, want %v and %v",
				i, out.Staleness.Max(), out.Error.Max(), c.stale, c.off)
		}
	}
}

func TestSlowEntitiesHaveNoStalenessAndAreRememberedLonger(t *testing.T) {
	g := newGame(t)
	c := &g.config.Game
	c.Step, c.MessagesPerStep, c.NPCs = 2*time.Second, 8, 0
	c.Entities = []setup.EntityClass{{Count: 1, Rate: 0.5}, {Count: 1, Rate: 8, Speed: 1}}
	g.beliefs = newBeliefs(g.config)
	all := []node.HostID{0, 3, 4}
	for _, entity := range all {
		g.r.Learn(1, entity, time.Second, arena.Motion{})
	}
	g.at.Now = time.Minute
	g.r.Sample(Sight{Player: 1, Visible: all, Truth: func(node.HostID) arena.Point { return arena.Point{} }})
	if out := g.Outcome(); out.Staleness.Count() != 2 || out.Error.Count() != 2 {
		t.Errorf("%d samples of staleness and %d of error, want 2 each", out.Staleness.Count(), out.Error.Count())
	}
	// A state is kept for a step, and the slow one for 2 s less 1/4 s more.
	for i, age := range []time.Duration{2000 * ms, 2001 * ms, 3750 * ms, 3751 * ms} {
		g.at.Now = time.Second + age
		g.r.Sample(Sight{Player: 1})
		if got, want := g.hosts[1].newest.Len(), []int{3, 1, 1, 0}[i]; got != want {
			t.Errorf("after %v it holds %d states, want %d", age, got, want)
		}
	}
}

func TestNetcodeThatWithholdsLengthensTheMemory(t *testing.T) {
	for i, c := range []struct {
		netcode       setup.Netcode
		served, notes bool
		seconds       int
	}{
		{setup.Netcode{}, true, false, 1},
		{setup.Netcode{DeadReckoning: 1}, true, true, 6},
		{setup.Netcode{DeadReckoning: 1}, false, false, 6},
		{setup.Netcode{Budget: 1}, true, true, 10},
		{setup.Netcode{Budget: 1}, false, false, 1},
		{setup.Netcode{DeltaBytes: 1}, true, true, 1},
	} {
		config := setuptest.Plain()
		config.Game.Step, config.Netcode = time.Second, c.netcode
		config.Netcode.Heartbeat = 3 * time.Second
		if c.served {
			config.Architecture.Kind = setuptest.ClientServer
		}
		if b := newBeliefs(&config); b.memory != time.Duration(c.seconds)*time.Second ||
			(b.withheldAt != nil) != c.notes {
			t.Errorf("case %d: a memory of %v, and decisions are noted: %v", i, b.memory, b.withheldAt != nil)
		}
	}
}
