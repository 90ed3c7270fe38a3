// Package game is the players' clock: each step a player moves, regroups,
// announces itself and makes its updates, as in Zou, Ammar and Diot.
package game

import (
	"math/rand/v2"
	"slices"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/architecture"
	"graftsim/protocols/internal/delivery"
	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

// Game is the workload of a run without a script.
type Game struct {
	config   *setup.Config
	seed     engine.Seed
	net      *ipnet.Network
	groups   *grouping.Manager
	ledger   *delivery.Ledger
	carrier  architecture.Architecture
	handlers struct{ frame, move, announce, settle, update, sample engine.Handler }
	sampling *rand.Rand

	// The truth, which only the metrics may see.
	vision []float64
	walk   *arena.Walk
	frame  []arena.Pose // where each player will be once it has begun this step
	poses  []arena.Pose
	index  *arena.Index
	census *arena.Census
	found  []int32

	// Sums over the counted updates.
	memberships, groupsInUse int64
}

// New draws the players' vision and first positions.
func New(sim *engine.Sim, c *setup.Config) *Game {
	g := &Game{config: c, seed: engine.Seed{Value: c.Seed, Replication: c.Replication}}
	players, random := c.Game.Players, g.seed.Stream("vision")
	for range players {
		g.vision = append(g.vision, c.Game.Vision.Draw(random))
	}
	g.walk = c.Game.Movement.Start(players, c.Game.Step, g.seed.Stream("movement"))
	g.frame, g.poses, g.index = g.walk.Next(), make([]arena.Pose, players), arena.NewIndex(g.vision)
	g.groups = grouping.NewManager(sim, c, g.vision)
	if g.groups.Tiling != nil {
		g.census = arena.NewCensus(g.groups.Tiling, g.vision)
	} else if g.groups.Abstract() == nil {
		g.census = arena.NewCensus(arena.Squares(1), g.vision)
	}
	return g
}

// Start sets the players going.
func (g *Game) Start(n *ipnet.Network) {
	g.net, g.sampling = n, g.seed.Stream("sampling")
	g.ledger = delivery.NewLedger(n, g.groups)
	g.carrier = architecture.Start(n, g.groups, g.ledger)
	h := &g.handlers
	h.frame, h.move, h.update = n.Sim.Handle(g.nextFrame), n.Sim.Handle(g.move), n.Sim.Handle(g.update)
	h.sample = n.Sim.Handle(g.sample)
	h.announce = n.Sim.Handle(func(e engine.Event) { g.act(e, g.carrier.Announce) })
	h.settle = n.Sim.Handle(func(e engine.Event) { g.act(e, g.groups.Settle) })
	n.Sim.After(0, h.frame, engine.Event{})
	phases := g.seed.Stream("phases")
	for p := range g.poses {
		var offset time.Duration
		if g.config.Game.Phase == setup.Staggered {
			offset = engine.Uniform(phases, g.config.Game.Step) - 1
		}
		n.Sim.After(offset, h.move, engine.Event{A: int32(p)})
	}
}

// nextFrame runs before any player's move of that step, having been scheduled first.
func (g *Game) nextFrame(e engine.Event) {
	n := g.net
	if n.Over() {
		return
	}
	if e.B > 0 {
		g.frame = g.walk.Next()
	}
	// The model's counts are differences, so it needs the last step before the measured ones too.
	if g.census != nil && n.Now()+g.config.Game.Step >= n.Zero()+g.config.Warmup {
		if counts := g.census.Step(g.frame); n.Measuring() {
			n.Out.Census.Add(counts)
		}
	}
	n.Sim.After(g.config.Game.Step, g.handlers.frame, engine.Event{B: e.B + 1})
}

// slot is when the k-th update of a step is made, from the step's start.
func (g *Game) slot(k int32) time.Duration {
	return g.config.Game.Step * time.Duration(k) / time.Duration(g.config.Game.MessagesPerStep+1)
}

// In the events of a player, A is the player, B its step and C the number of an update in that step.
func (g *Game) move(e engine.Event) {
	n, p := g.net, ipnet.Host(e.A)
	if n.Over() {
		return
	}
	n.Context = ipnet.Context{}
	n.Sim.After(g.config.Game.Step, g.handlers.move, engine.Event{A: e.A, B: e.B + 1})
	// The draw comes first, so that it is the same whoever is logged in.
	sampleAfter := engine.Uniform(g.sampling, g.config.Game.Step) - 1
	pose := g.frame[p]
	if !pose.Present && !g.poses[p].Present {
		return
	}
	if !g.poses[p].Present {
		g.ledger.Forget(p)
	}
	g.poses[p] = pose
	g.index.Place(e.A, pose)
	g.traceMove(p, pose)
	g.carrier.Move(p, e.B, pose)
	if !pose.Present {
		return
	}
	switch {
	case !g.groups.Discovers():
	case g.groups.Lockstep:
		n.Sim.After(g.slot(1)/3, g.handlers.announce, e)
		n.Sim.After(g.slot(1)-1, g.handlers.settle, e)
	default:
		g.carrier.Announce(p)
	}
	n.Sim.After(g.slot(1), g.handlers.update, engine.Event{A: e.A, B: e.B, C: 1})
	n.Sim.After(sampleAfter, g.handlers.sample, e)
}

func (g *Game) traceMove(p ipnet.Host, pose arena.Pose) {
	if n := g.net; n.Tracing() {
		e := n.NewEvent(event.Move, n.Node(p))
		if e.X, e.Y = pose.X, pose.Y; !pose.Present {
			e.Reason = event.Absent
		}
		n.Context.Cause = n.Emit(e)
	}
}

func (g *Game) act(e engine.Event, action func(ipnet.Host)) {
	if !g.net.Over() {
		g.net.Context = ipnet.Context{}
		action(ipnet.Host(e.A))
	}
}

func (g *Game) update(e engine.Event) {
	n, p, perStep := g.net, ipnet.Host(e.A), g.config.Game.MessagesPerStep
	if n.Over() {
		return
	}
	n.Context = ipnet.Context{}
	if int(e.C) < perStep {
		n.Sim.After(g.slot(e.C+1)-g.slot(e.C), g.handlers.update, engine.Event{A: e.A, B: e.B, C: e.C + 1})
	}
	g.groups.Period(p)
	at, every := g.poses[p].Point, g.groups.FarEvery
	u := g.ledger.Open(grouping.Beacon{At: at, From: p, Step: e.B})
	u.Detail, u.News = (int(e.B)*perStep+int(e.C)-1)%every != 0, int(e.C) <= every
	for _, other := range g.related(p, g.index.Watchers) {
		far := u.Detail && !g.poses[other].Within(at, g.vision[other]*g.groups.Near)
		g.ledger.Expect(u, ipnet.Host(other), far)
	}
	if u.Counted {
		n.Out.PlayerPeriods++
		g.memberships += int64(g.groups.Members.Count(p))
		g.groupsInUse += int64(g.groups.Members.InUse())
	}
	g.carrier.Play(u)
	g.ledger.Release(u)
}

// related returns the players that share an abstract group with this one, or else those that the query finds.
func (g *Game) related(p ipnet.Host, query func(int32, []int32) []int32) []int32 {
	if abstract := g.groups.Abstract(); abstract != nil {
		g.found = abstract.Audience(p, g.found[:0])
	} else {
		g.found = query(int32(p), g.found[:0])
	}
	return g.found
}

// sample looks at a random moment of the step, so that the rhythm of updates does not bias staleness.
func (g *Game) sample(e engine.Event) {
	p := ipnet.Host(e.A)
	visible := g.related(p, g.index.Visible)
	slices.Sort(visible)
	g.ledger.SampleStaleness(p, visible)
}

// Close completes the game's part of the Outcome.
func (g *Game) Close() {
	g.ledger.Close()
	g.carrier.Close()
	c, out := g.config, g.net.Out
	out.Periods = float64(c.Duration) / float64(c.Game.Step) * float64(c.Game.MessagesPerStep)
	out.PlayerTime = time.Duration(min(float64(out.PlayerPeriods)*float64(c.Game.Step)/float64(c.Game.MessagesPerStep), 9e18))
	updates := float64(out.PlayerPeriods)
	switch players := updates / out.Periods; {
	case g.groups.Abstract() != nil:
		out.Groups = measure.Groups{
			Players: players, Count: float64(c.Grouping.Groups),
			Memberships: float64(c.Grouping.Memberships), SwitchRate: c.Grouping.SwitchRate,
		}
	case g.memberships > 0:
		out.Groups = measure.Groups{
			Players: players, Count: float64(g.groupsInUse) / updates,
			Memberships: float64(g.memberships) / updates, SwitchRate: float64(out.Joins) / float64(g.memberships),
		}
	}
}

// Audit checks, once all has landed, that nothing is left over.
func (g *Game) Audit() error { return g.carrier.Audit() }
