package game_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"graftsim/protocols"
	"graftsim/protocols/event"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
	"graftsim/topology/arena"
)

const ms = time.Millisecond

// diary keeps a run's events.
type diary struct {
	*event.World
	events []event.Event
}

func (d *diary) Begin(w *event.World) error  { d.World = w; return nil }
func (d *diary) Record(e *event.Event) error { d.events = append(d.events, *e); return nil }

// times is when something happens at a node before the end.
func (d *diary) times(kind event.Kind, name string) (times []time.Duration) {
	for _, e := range d.events {
		if e.Kind == kind && d.Nodes[e.Node].Name == name && e.Time < d.End {
			times = append(times, e.Time)
		}
	}
	return times
}

// play has four players who all see each other make 3 updates in each step of 600 ms. Steps 1 to 4 are measured.
func play(t *testing.T, set func(*setup.Config)) (*measure.Outcome, *diary) {
	t.Helper()
	c, d := setuptest.Plain(), new(diary)
	c.Network = &topology.Network{
		Routers: make([]topology.Router, 2), Links: []topology.Link{{B: 1, Delay: ms, Bandwidth: 1e9}},
	}
	c.Warmup, c.Duration, c.Verify, c.Multicast.Protocol = 600*ms, 2400*ms, true, "ideal"
	c.Game.Players, c.Game.Step, c.Game.MessagesPerStep, c.Game.Phase = 4, 600*ms, 3, setup.Lockstep
	c.Game.Vision, c.Grouping.Strategy, c.Grouping.Grid, c.Hosts.Delay = arena.Constant(2), setup.Cell, 2, ms
	set(&c)
	out, err := protocols.Run(t.Context(), &c, protocols.Options{Sink: d})
	if err != nil {
		t.Fatal(err)
	}
	return out, d
}

// steps repeats some milliseconds in each of the five steps.
func steps(within ...time.Duration) (times []time.Duration) {
	for step := range time.Duration(5) {
		for _, at := range within {
			times = append(times, (600*step+at)*ms)
		}
	}
	return times
}

func TestPlayersMoveOnceAStepAndSpaceTheirUpdates(t *testing.T) {
	for spacing, want := range map[setup.Spacing][]time.Duration{
		setup.PaperSpacing: steps(150, 300, 450), setup.EvenSpacing: steps(100, 300, 500),
	} {
		out, d := play(t, func(c *setup.Config) { c.Game.Spacing, c.Grouping.Strategy = spacing, setup.Broadcast })
		moves, updates := d.times(event.Move, "p3"), d.times(event.Update, "p3")
		if !slices.Equal(moves, steps(0)) || !slices.Equal(updates, want) {
			t.Errorf("%v: it moves at %v and makes updates at %v", spacing, moves, updates)
		}
		if out.Periods != 12 || out.PlayerPeriods != 48 || out.PlayerTime != 4*2400*ms ||
			out.Delivery.Relevant != 48*3 {
			t.Errorf("%v periods, and of players %d in %v: %+v",
				out.Periods, out.PlayerPeriods, out.PlayerTime, out.Delivery)
		}
		// In each step each player looks once at the three others, whom it has heard of within 300 ms and the delay.
		if stale := &out.Staleness; stale.Count() != 48 || stale.Max() > 305*ms {
			t.Errorf("%d samples of staleness, up to %v", stale.Count(), stale.Max())
		}
		if want := (measure.Groups{Players: 4, Count: 1, Memberships: 1}); out.Groups != want || out.Player.Hosts != 4 {
			t.Errorf("the groups of %d hosts are %+v, want %+v", out.Player.Hosts, out.Groups, want)
		}
	}
}

func TestTheCensusCountsTheMeasuredSteps(t *testing.T) {
	out, _ := play(t, func(*setup.Config) {})
	if want := (arena.Counts{Players: 16, CellReceptions: 16 * 4, EntityReceptions: 16 * 3}); out.Census != want {
		t.Errorf("got %+v, want %+v", out.Census, want)
	}
}

func TestAbstractGroupsDecideWhatIsRelevant(t *testing.T) {
	out, _ := play(t, func(c *setup.Config) {
		c.Game.Vision, c.Grouping.Strategy = arena.Constant(0), setup.Random
		c.Grouping.Groups, c.Grouping.Memberships, c.Grouping.SwitchRate = 2, 2, 0
	})
	want := measure.Groups{Players: 4, Count: 2, Memberships: 2}
	if out.Groups != want || out.Delivery.Relevant != 48*3 || out.Staleness.Count() != 48 {
		t.Errorf("%+v and %+v, with %d samples", out.Groups, out.Delivery, out.Staleness.Count())
	}
}

func TestDistantPlayersGetOnlyEveryNthUpdate(t *testing.T) {
	out, d := play(t, func(c *setup.Config) {
		c.Game.Continuous, c.Game.MessagesPerStep = true, 6
		c.Grouping.Strategy, c.Grouping.Grid, c.Grouping.FarEvery, c.Grouping.Near = setup.Entity, 1, 4, 1e-6
	})
	// Of the measured updates, numbered 6 to 29, six are multiples of 4. A discovery reaches its sender too.
	if got := out.Delivery; got.Relevant != 6*12 || got.Withheld != 18*12 || got.Discoveries != 4*16 {
		t.Errorf("got %+v", got)
	}
	for _, want := range []string{"cell-0", "entity-p0", "entity-p3", "near-entity-p0"} {
		if !slices.ContainsFunc(d.Groups, func(g event.Group) bool { return g.Name == want }) {
			t.Errorf("there is no %s in %v", want, d.Groups)
		}
	}
}

func TestASlowClassTakesTurnsAndOneAtThePlayersRateDoesNot(t *testing.T) {
	for rate, want := range map[float64][]time.Duration{
		5: steps(150, 150, 300, 300, 450, 450), 2.5: steps(100, 300, 500), 10: steps(
			50, 50, 150, 150, 250, 250, 350, 350, 450, 450, 550, 550),
	} {
		_, d := play(t, func(c *setup.Config) {
			c.Architecture.Kind = setuptest.ClientServer
			c.Game.Entities = []setup.EntityClass{{Name: "crate", Count: 2, Rate: rate, Bytes: 20, Priority: 1}}
		})
		if got := d.times(event.Update, d.Nodes[len(d.Nodes)-1].Name); !slices.Equal(got, want) {
			t.Errorf("at %v a second: got %v, want %v", rate, got, want)
		}
	}
}

func TestEventsComeAtTheirRate(t *testing.T) {
	out, _ := play(t, func(c *setup.Config) { c.Game.EventsPerSecond = 25 })
	// 240 are expected, each for three players. The bound is four standard deviations.
	if made := float64(out.EventsOwed) / 3; math.Abs(made-240) > 4*math.Sqrt(240) || out.LateEvents != 0 {
		t.Errorf("%v events are made, and %d are late", made, out.LateEvents)
	}
}

func TestAnAgedGameHasFoundItsGroupsByTimeZero(t *testing.T) {
	for age, joins := range map[time.Duration]int64{0: 4*4 + 4*3, 60 * time.Second: 0} {
		out, _ := play(t, func(c *setup.Config) {
			c.Age, c.Warmup, c.Grouping.Strategy, c.Multicast.Protocol = age, 0, setup.Entity, "pim-sm"
		})
		if out.Age != age || out.Joins != joins {
			t.Errorf("at an age of %v, want %v, there are %d joins, want %d", out.Age, age, out.Joins, joins)
		}
	}
}

func TestAGameWithAPastHasItsFullRateWithoutAWarmUp(t *testing.T) {
	for _, kind := range []setup.Kind{setuptest.PeerToPeer, setuptest.ClientServer, setuptest.Federated} {
		for _, strategy := range []setup.Strategy{setup.Cell, setup.Entity, setup.Random} {
			for _, age := range []time.Duration{setup.Steady, time.Minute} {
				out, _ := play(t, func(c *setup.Config) {
					c.Architecture.Kind, c.Grouping.Strategy, c.Age = kind, strategy, age
					c.Grouping.Groups, c.Grouping.Memberships, c.Grouping.SwitchRate = 2, 2, 0
					c.Game.Phase, c.Game.Spacing, c.Game.Continuous = setup.Staggered, setup.EvenSpacing, true
					c.Warmup, c.Duration, c.Game.Step, c.Game.MessagesPerStep = 0, 4*time.Second, 10*time.Second, 50
				})
				// Four players send for 4 s at 5 Hz, each to three others.
				if d := out.Delivery; d.Updates != 80 || d.Relevant != 240 {
					t.Errorf("%v, %s, age %v: %d updates and %d deliveries", kind, strategy, age, d.Updates, d.Relevant)
				}
			}
		}
	}
}

func TestMovesAreTracedWithTheirPlacesAndOnlyPlayedTimeCounts(t *testing.T) {
	stays := []arena.Fix{{Point: arena.Point{X: 0.25, Y: 0.75}, Then: arena.Jump}}
	leaves := append(slices.Clone(stays), arena.Fix{At: 1700 * ms, Then: arena.Vanish})
	out, d := play(t, func(c *setup.Config) {
		c.Game.Players, c.PerPlayer = 2, true
		c.Game.Movement.Model = arena.Recorded
		c.Game.Movement.Recording = arena.NewRecording(
			[]string{"ann", "bo"}, [][]arena.Fix{stays, leaves}, arena.Point{X: 1, Y: 1})
	})
	moves := slices.DeleteFunc(slices.Clone(d.events), func(e event.Event) bool {
		return e.Kind != event.Move || d.Nodes[e.Node].Name != "bo"
	})
	if len(moves) != 4 || moves[2].X != 0.25 || moves[2].Y != 0.75 || moves[2].Reason != event.NoReason ||
		moves[3].Reason != event.Absent {
		t.Fatalf("bo's moves are %+v, want three at (0.25, 0.75) and a logout", moves)
	}
	due := func(e event.Event) bool { return e.Kind == event.Leave && e.Cause == moves[3].ID }
	if !slices.ContainsFunc(d.events, due) {
		t.Error("no leave is due to the logout")
	}
	// Both are in all four cells, and bo for half of the time.
	if want := (measure.Groups{Players: 1.5, Count: 4, Memberships: 4}); out.Groups != want ||
		out.Players[0].PlayerTime != 2400*ms || out.Players[1].PlayerTime != 1200*ms {
		t.Errorf("the groups are %+v, want %+v; they play for %v and %v",
			out.Groups, want, out.Players[0].PlayerTime, out.Players[1].PlayerTime)
	}
}

func TestTheSwitchRateIsJoinsForEachMembershipAndPeriod(t *testing.T) {
	out, _ := play(t, func(c *setup.Config) { c.Warmup = 0 })
	if want := 1.0 / 12; out.Groups.SwitchRate != want { // each joins its cells once in twelve periods
		t.Errorf("the rate is %v, want %v", out.Groups.SwitchRate, want)
	}
}

func TestGroupsAreNamedByWhatTheyStandFor(t *testing.T) {
	for strategy, want := range map[setup.Strategy][]event.Group{
		setup.Broadcast: {{Name: "group-0", Cell: event.None, Owner: event.None}},
		setup.Entity: {
			{Name: "cell-0", Owner: event.None}, {Name: "entity-p0", Cell: event.None, Owner: 2},
			{Name: "entity-npc0", Cell: event.None, Owner: event.None},
		},
	} {
		_, d := play(t, func(c *setup.Config) {
			c.Architecture.Kind, c.Game.Players, c.Game.NPCs = setuptest.ClientServer, 1, 1
			c.Grouping.Strategy, c.Grouping.Grid, c.Duration = strategy, 1, 600*ms
		})
		if !slices.Equal(d.Groups, want) || (d.Tiling != nil) != (strategy == setup.Entity) {
			t.Errorf("%s: the groups are %+v on %v, want %+v", strategy, d.Groups, d.Tiling, want)
		}
	}
}

func TestWithAPastEachStepHasOneSampleOfEachPlayerWithoutAWarmUp(t *testing.T) {
	// Each of 40 players looks at 39 others once a step, at a random time. So three quarters of a step have 30 looks.
	var looks int64
	for seed := range uint64(4) {
		out, _ := play(t, func(c *setup.Config) {
			c.Seed, c.Age, c.Game.Phase, c.Game.Players = seed, time.Minute, setup.Staggered, 40
			c.Warmup, c.Duration, c.Grouping.Strategy, c.Verify = 0, 450*ms, setup.Broadcast, false
		})
		looks += out.Staleness.Count() / 39
	}
	if looks < 105 || looks > 135 {
		t.Errorf("there are %d looks in four runs, want about 120", looks)
	}
}

func TestAPlayersErrorIsHowFarAnotherHasGoneSinceItsUpdate(t *testing.T) {
	east := []arena.Fix{{}, {Point: arena.Point{X: 1}, At: 10 * time.Second}}
	out, _ := play(t, func(c *setup.Config) {
		c.Game.Players, c.Game.Continuous, c.Game.Movement.Model = 2, true, arena.Recorded
		c.Game.Movement.Recording = arena.NewRecording(
			[]string{"ann", "bo"}, [][]arena.Fix{east, east}, arena.Point{X: 1, Y: 1})
	})
	// They go a tenth of a side a second.
	got, want := float64(out.Error.Mean())/float64(measure.Side), out.Staleness.Mean().Seconds()/10
	if out.Error.Count() != 8 || math.Abs(got-want) > 1e-5 {
		t.Errorf("%d samples are %v off, want 8 and %v", out.Error.Count(), got, want)
	}
}
