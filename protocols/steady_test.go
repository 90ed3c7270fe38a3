package protocols

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/forecast"
	"graftsim/protocols/internal/multicast/dvmrp"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
	"graftsim/topology/arena"
)

var hours = flag.Int("hours", 0, "compare this many steady games with the same ones played for three hours")

// steadyFigures are bytes, β in bytes, mean latency and state, each summed over replications.
type steadyFigures [4]float64

func (f *steadyFigures) add(o *measure.Outcome) {
	caused := o.Data.AfterLeave + o.Discovery.AfterLeave - o.StandingBytes - o.StartBytes
	for _, class := range []event.Class{event.Membership, event.Tree, event.Session, event.Routing} {
		caused += o.Backbone[class].Bytes + o.LAN[class].Bytes
	}
	beta := float64(caused) / float64(max(o.Joins+o.Leaves, 1))
	for i, x := range [...]float64{
		float64(allTraffic(o).Bytes), beta, float64(o.Latency.Mean()), float64(o.State.EndTotal),
	} {
		f[i] += x
	}
}

// wantLike wants a steady game's figures within a share of those of a played one.
func (f *steadyFigures) wantLike(t *testing.T, name string, played steadyFigures, share float64) {
	t.Helper()
	report := name
	for i, figure := range []string{"bytes", "β", "latency", "state"} {
		off := 0.0
		if f[i] != played[i] {
			off = f[i]/played[i] - 1
		}
		report += fmt.Sprintf("; %s %+.1f%%", figure, 100*off)
		if math.Abs(off) > share {
			t.Errorf("%s: %s is %.4g, and %.4g when really played", name, figure, f[i], played[i])
		}
	}
	t.Log(report)
}

func gameOfDefaults(t *testing.T, routers, players int, seed uint64) *setup.Config {
	c := setuptest.Default()
	c.Seed, c.Network = seed, generate(t, topology.Spec{Generator: "transit-stub", Routers: routers}, seed)
	c.Game.Players, c.Game.MessagesPerStep = players, 1
	return &c
}

// withItsPastPlayed returns a steady game as a new one, whose longer warm-up has the same players take the same steps.
func withItsPastPlayed(c *setup.Config, steps int) *setup.Config {
	seed, g := engine.Seed{Value: c.Seed, Replication: c.Replication}, &c.Game
	present := func() *rand.Rand { return seed.Stream("movement") }
	past := g.Movement.StartBackward(g.Players, g.Step, present, seed.Stream("past movement"))
	frames := make([][]arena.Pose, steps)
	for i := range slices.Backward(frames) {
		frames[i] = slices.Clone(past.Next())
	}
	played := *c
	played.Age, played.Warmup = 0, c.Warmup+time.Duration(steps)*g.Step
	played.Game.Movement.Model = "replay"
	played.Game.Movement.Added = &arena.AddedModel{Start: func(arena.Movement, time.Duration, *rand.Rand) arena.Mover {
		future := g.Movement.Start(g.Players, g.Step, present())
		return func(now time.Duration, poses []arena.Pose) {
			if step := int(now / g.Step); step < steps {
				copy(poses, frames[step])
			} else {
				copy(poses, future.Next())
			}
		}
	}}
	return &played
}

func TestASteadyGameIsLikeItsPastReallyPlayed(t *testing.T) {
	t.Parallel()
	for _, protocol := range []setup.Protocol{"dvmrp", "pim-sm"} {
		c := gameOfDefaults(t, 10, 16, 1)
		c.Multicast.Protocol, c.Game.Movement.Move = protocol, arena.Constant(0.03)
		dvmrp.PruneLifetime.Set(&c.Values, 10*time.Minute)
		var steady, played, young steadyFigures
		steady.add(run(t, c))
		played.add(run(t, withItsPastPlayed(c, 1600)))
		steady.wantLike(t, string(protocol), played, 0.1)
		c.Age = 0
		young.add(run(t, c))
		if young[3] > played[3]/2 {
			t.Errorf("%s: a past hardly matters: %v entries without one, and %v with", protocol, young[3], played[3])
		}
	}
}

func TestSteadyGamesAreLikeThosePlayedForThreeHours(t *testing.T) {
	if *hours == 0 {
		t.Skip("it takes minutes: give -hours N")
	}
	r := newRandom(22)
	for i := range *hours {
		c := gameOfDefaults(t, 10, 16, uint64(i))
		c.Duration, c.Game.Movement.Move = 4*time.Minute, arena.Constant(0.05)
		f := allForms()[0]
		if i > 0 {
			c.Grouping.Strategy, c.Multicast.Protocol = pick(r, allStrategies()...), pick(r, everyProtocol()...)
			c.Grouping.SwitchRate, c.Grouping.Linger = 0.02, pick(r, 0, 0, 20*time.Second)
			f = pick(r, f, pick(r, allForms()...))
		}
		f.apply(c)
		name := fmt.Sprint(f, " ", c.Grouping.Strategy, " ", c.Multicast.Protocol, " ", c.Grouping.Linger)
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			// The played game starts from the same places, and so ends elsewhere. Replications even that out.
			var steady, played steadyFigures
			for c.Replication = range 3 {
				c.Age = setup.Steady
				steady.add(run(t, c))
				c.Age = 3 * time.Hour
				played.add(run(t, reallyPlayed(c)))
			}
			steady.wantLike(t, name, played, 0.1)
		})
	}
}

func TestASteadyGameMovesAndSwitchesAsANewOne(t *testing.T) {
	t.Parallel()
	doings := func(c *setup.Config) (all []string) {
		watch(t, c, func(_ *event.World, e *event.Event) {
			if e.Kind == event.Move && e.Reason != event.Absent || e.Kind == event.Join && e.Counted {
				all = append(all, fmt.Sprint(e.Time, e.Kind, e.Node, e.Group, e.X, e.Y))
			}
		})
		slices.Sort(all)
		return all
	}
	for i, model := range []arena.Model{arena.RandomWalk, arena.Hotspots, arena.FlashCrowd} {
		c := smallGame(t, 2)
		c.Game.Players, c.Game.MessagesPerStep, c.Multicast.Protocol = 8, 1, allProtocols()[i]
		c.Grouping.Strategy, c.Grouping.SwitchRate = setup.Random, 0.05
		m := &c.Game.Movement
		m.Model, m.CrowdAt, m.Online, m.Offline = model, 4*time.Second, 20*time.Second, 5*time.Second
		want := doings(c)
		c.Age = setup.Steady
		if got := doings(c); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: %d moves and joins differ from the %d of a new game", model, len(got), len(want))
		}
	}
}

func TestAnAgedGameLingersUnderEveryArchitecture(t *testing.T) {
	t.Parallel()
	for _, f := range []form{allForms()[0], allForms()[2], allForms()[5], allForms()[6]} {
		for _, strategy := range []setup.Strategy{setup.Cell, setup.Entity, setup.Random} {
			c := smallGame(t, 3)
			f.apply(c)
			c.Multicast.Protocol, c.Grouping.Strategy, c.Grouping.SwitchRate = "pim-bidir", strategy, 0.01
			c.Game.Players, c.Game.MessagesPerStep, c.Game.Movement.Move = 12, 2, arena.Constant(0.04)
			c.Age, c.Grouping.Linger = 40*time.Second, 20*time.Second
			got, want := run(t, c), run(t, reallyPlayed(c))
			name := fmt.Sprint(f, " ", strategy)
			wantNear(t, name+": receptions", float64(got.Delivery.Received), float64(want.Delivery.Received), 0.05)
			if want.Leaves == 0 || math.Abs(float64(got.Leaves-want.Leaves)) > 2+0.1*float64(want.Leaves) {
				t.Errorf("%s: %d leaves, and %d when really played", name, got.Leaves, want.Leaves)
			}
		}
	}
}

func TestAgedRandomGroupsHaveOnlyTheirMembers(t *testing.T) {
	t.Parallel()
	for _, protocol := range []setup.Protocol{"dvmrp", "bier"} {
		c := smallGame(t, 4)
		c.Multicast.Protocol, c.Game.Players, c.Game.MessagesPerStep = protocol, 12, 2
		c.Grouping.Strategy, c.Grouping.Memberships, c.Grouping.SwitchRate = setup.Random, 1, 0.02
		c.Age = 400 * time.Second
		got, want := run(t, c), run(t, reallyPlayed(c))
		if got.Groups.Memberships != 1 || got.Joins != want.Joins || got.Leaves != want.Leaves {
			t.Errorf("%s: %v memberships each, %d joins and %d leaves; want 1, %d and %d",
				protocol, got.Groups.Memberships, got.Joins, got.Leaves, want.Joins, want.Leaves)
		}
	}
}

func TestASteadyGameTooLargeIsTheOldestThatFits(t *testing.T) {
	t.Parallel()
	age := func(routers, players int) (time.Duration, bool) {
		c := gameOfDefaults(t, routers, players, 1)
		c.Age = setup.Steady
		p := protocolOf(c, nil)
		steps, cut := ageOf(c, p)
		if cut && (steps > 0 && forecast.Entries(c, p, steps) > maxPastEntries ||
			forecast.Entries(c, p, steps+1) <= maxPastEntries) {
			t.Errorf("%d players on %d routers: %d steps are not the most that fit", players, routers, steps)
		}
		return time.Duration(steps) * c.Game.Step, cut
	}
	if got, cut := age(50, 500); cut || got < 2*time.Hour {
		t.Errorf("the default game is %v old, which is less than a prune lasts", got)
	}
	if got, cut := age(500, 1000); !cut || got <= 0 || got > time.Hour {
		t.Errorf("50 million entries give an age of %v, cut: %v", got, cut)
	}
	if got, cut := age(500, 50_000); !cut || got != 0 {
		t.Errorf("a game that never fits has an age of %v, cut: %v", got, cut)
	}
}
