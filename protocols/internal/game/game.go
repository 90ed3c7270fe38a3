// Package game is the players' clock: each step a player moves, regroups,
// announces itself and makes its updates, as in Zou, Ammar and Diot.
package game

import (
	"math/rand/v2"
	"time"

	"graftsim/engine"
	"graftsim/protocols/internal/architecture"
	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/network"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

// Game is the workload of a run without a script.
type Game struct {
	config  *setup.Config
	seed    engine.Seed
	scheme  *grouping.Scheme
	hosts   []observe.Host
	net     *network.Network
	system  *architecture.System
	players []player
	slots   []time.Duration // when each update of a step is made, from the step's start
	// firstStep is what strategies call the step at time 0, since they have seen those of the Past.
	firstStep int32
	past      Past
	rounds    []round // of the past, that are yet to be played

	truth
	census *arena.Census // nil for abstract groups
	counts arena.Counts
}

// New draws the players' vision and first positions.
func New(c *setup.Config) *Game {
	g := &Game{config: c, seed: engine.Seed{Value: c.Seed, Replication: c.Replication}}
	g.truth = newTruth(c, g.seed)
	g.scheme = grouping.NewScheme(c, g.vision)
	if g.scheme.Tiling != nil {
		g.census = arena.NewCensus(g.scheme.Tiling, g.vision[:g.playerCount])
	} else if g.scheme.Abstract == nil {
		g.census = arena.NewCensus(arena.Squares(1), g.vision[:g.playerCount])
	}
	step, count := c.Game.Step, time.Duration(c.Game.MessagesPerStep)
	for k := range count {
		if c.Game.Spacing == setup.EvenSpacing { // the move falls halfway between two
			g.slots = append(g.slots, step*k/count+step/count/2)
		} else {
			g.slots = append(g.slots, step*(k+1)/(count+1))
		}
	}
	return g
}

// Start sets the players going. It must be called between windows, at time 0.
func (g *Game) Start(n *network.Network) {
	if g.net == nil {
		g.connect(n)
	}
	samples, events := g.seed.Stream("sampling"), g.seed.Stream("events")
	for p := range g.players {
		g.players[p].start(samples.Uint64())
		if g.config.Game.EventsPerSecond > 0 {
			g.players[p].startEvents(rand.New(rand.NewPCG(events.Uint64(), events.Uint64())))
		}
	}
	if len(g.populations) > 1 {
		g.startNPCs()
	}
	if g.config.Age != 0 && g.config.Warmup < g.length {
		g.leadIn()
	}
	g.beginStep(0)
}

// connect gives each player its machine.
func (g *Game) connect(n *network.Network) {
	g.net, g.system = n, architecture.Start(n, g.scheme)
	g.scratch = make([]scratch, n.Lanes())
	g.players = make([]player, g.playerCount)
	for id := range node.HostID(g.playerCount) {
		g.players[id] = player{Game: g, id: id, host: n.Host(id), machine: g.system.Players[id]}
	}
}

// beginStep comes before any player's move of that step.
func (g *Game) beginStep(step int32) {
	n, c := g.net, g.config
	if n.Now() >= n.Observer.End {
		return
	}
	g.advance(step, n.Now())
	if g.scheme.Abstract == nil {
		for i := 1; i < len(g.populations); i++ {
			g.indexPopulation(&g.populations[i], g.began, g.began+g.length)
		}
		g.indexPlayers(0)
	}
	// The model's counts are differences, so it needs the last step before the measured ones too.
	if g.census != nil && n.Now()+c.Game.Step >= n.Observer.Start {
		if counts := g.census.Step(g.current.poses[:g.playerCount]); n.Observer.Measures(n.Now()) {
			g.counts.Add(counts)
		}
	}
	if abstract := g.scheme.Abstract; abstract != nil {
		abstract.BeginStep(step)
		for p, pose := range g.current.poses {
			if pose.Present {
				abstract.Plan(node.HostID(p), step, n.Now()+g.offsets[p], g.slots)
			}
		}
	}
	n.At(n.Now()+c.Game.Step, func() { g.beginStep(step + 1) })
}

// indexPlayers does so for a slice of the step, and schedules the next. In shorter
// slices players drift less, so fewer are at the edge of sight, but each takes its work.
func (g *Game) indexPlayers(slice int) {
	const updatesInASlice, mostSlices = 3, 8
	slices := 1
	if g.continuous {
		slices = max(1, min(len(g.slots)/updatesInASlice, mostSlices))
	}
	until := g.began + g.length*time.Duration(slice+1)/time.Duration(slices)
	g.indexPopulation(&g.populations[0], g.net.Now(), until)
	if slice+1 < slices {
		g.net.At(until, func() { g.indexPlayers(slice + 1) })
	}
}

func (g *Game) interval() time.Duration {
	return g.config.Game.Step / time.Duration(g.config.Game.MessagesPerStep)
}

// playTime is how long it takes to make so many updates.
func (g *Game) playTime(updates int64) time.Duration {
	return time.Duration(min(float64(updates)*float64(g.config.Game.Step)/float64(g.config.Game.MessagesPerStep), 9e18))
}

// Outcome is the network's, with the game's part.
func (g *Game) Outcome() *measure.Outcome {
	g.system.Close(func(p node.HostID) time.Duration { return g.playTime(g.players[p].counted) })
	c, out := g.config, g.net.Outcome()
	g.system.Report(out, g.hosts)
	out.Census = g.counts
	out.Age, out.AgeCut = time.Duration(g.past.Skipped+g.past.Played())*g.length, g.past.Cut
	out.Periods = float64(c.Duration) / float64(c.Game.Step) * float64(c.Game.MessagesPerStep)
	out.PlayerPeriods, out.PlayerTime = out.Delivery.Updates, g.playTime(out.Delivery.Updates)
	// The measured time may hold one update more of a player than its share.
	updates := float64(out.PlayerPeriods)
	loggedIn := min(updates/out.Periods, float64(c.Game.Players))
	switch memberships, inUse := g.net.Observer.GroupSums(); {
	case g.scheme.Abstract != nil:
		out.Groups = measure.Groups{
			Players: loggedIn, Count: float64(c.Grouping.Groups),
			Memberships: float64(c.Grouping.Memberships), SwitchRate: c.Grouping.SwitchRate,
		}
	case memberships > 0:
		out.Groups = measure.Groups{
			Players: loggedIn, Count: float64(inUse) / updates,
			Memberships: float64(memberships) / updates, SwitchRate: float64(out.Joins) / float64(memberships),
		}
	}
	return out
}

// Unload has the hosts' processors keep up with any load from now on.
func (g *Game) Unload() { g.system.Unload() }

// Audit checks, once all has landed, that nothing is left over.
func (g *Game) Audit() error { return g.system.Audit() }
