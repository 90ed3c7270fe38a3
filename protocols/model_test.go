package protocols

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
	"graftsim/topology/arena"
)

func TestPacketsEqualZousModelOnAnInstantNetwork(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		for _, strategy := range []setup.Strategy{setup.Broadcast, setup.Cell, setup.Entity} {
			c := smallGame(t, seed)
			c.Multicast.Protocol, c.Game.Phase, c.Grouping.Strategy = "ideal", setup.Lockstep, strategy
			c.Game.Vision = arena.Uniform(0.05, 0.3)
			if seed%3 == 0 { // the static model
				c.Warmup, c.Duration = 0, c.Game.Step
			}
			makeInstant(c)
			o := run(t, c)
			m, n := o.Census, int64(c.Game.MessagesPerStep)
			want := [4]int64{n * m.CellReceptions, 0, m.CellJoins, m.CellLeaves}
			if strategy == setup.Entity {
				want = [4]int64{n * m.EntityReceptions, m.CellReceptions, m.CellJoins + m.EntityJoins, m.CellLeaves + m.EntityLeaves}
			}
			if got := [4]int64{o.Delivery.Received, o.Delivery.Discoveries, o.Joins, o.Leaves}; got != want || got[0] == 0 {
				t.Errorf("seed %d, %s: receptions, discoveries, joins and leaves are %v; the model has %v", seed, strategy, got, want)
			}
			if o.Delivery.Relevant != n*m.EntityReceptions || missed(o) != 0 {
				t.Errorf("seed %d, %s: %d relevant and %d missed, want %d and 0", seed, strategy, o.Delivery.Relevant, missed(o), n*m.EntityReceptions)
			}
		}
	}
}

// TestFatesAgreeWithNaiveTwin works out each transmission's fate again from the
// events' causes. That the parts add up to all bytes is the cost identity.
func TestFatesAgreeWithNaiveTwin(t *testing.T) {
	t.Parallel()
	type hop struct {
		event.Event
		parent       *hop
		useful, lost bool
	}
	for seed, protocol := range allProtocols() {
		c := smallGame(t, uint64(seed))
		c.Multicast.Protocol, c.Grouping.Strategy = protocol, setup.Entity
		c.Faults = []setup.Fault{{At: 5 * time.Second, Duration: 2 * time.Second, Link: 1, Router: -1}}
		for i := range c.Network.Links {
			c.Network.Links[i].Loss = 0.03
		}
		hops, control := map[uint64]*hop{}, int64(0)
		var sent []*hop
		o := watch(t, c, func(_ *event.World, e *event.Event) {
			switch from := hops[e.Cause]; {
			case e.Kind == event.Hop && e.Class > event.Discovery && e.Counted:
				control += int64(e.Bytes)
			case e.Class > event.Discovery || !e.Counted:
			case e.Kind == event.Send && e.Message == event.Named("pim.register"):
				hops[e.ID] = from
			case e.Kind == event.Hop:
				hops[e.ID] = &hop{Event: *e, parent: from}
				sent = append(sent, hops[e.ID])
			case e.Kind == event.Deliver || e.Kind == event.Drop:
				for ; from != nil; from = from.parent {
					from.useful, from.lost = from.useful || e.Kind == event.Deliver, from.lost || e.Kind == event.Drop
				}
			}
		})
		var want [2][4]int64
		for _, h := range sent {
			fate := 3
			switch {
			case h.useful:
				fate = 0
			case h.lost:
				fate = 1
			case h.parent == nil:
				fate = 2
			}
			want[h.Class][fate] += int64(h.Bytes)
		}
		got := [2][4]int64{
			{o.Data.Useful, o.Data.Lost, o.Data.Unheard, o.Data.Wasted},
			{o.Discovery.Useful, o.Discovery.Lost, o.Discovery.Unheard, o.Discovery.Wasted},
		}
		if got != want || o.Data.Lost == 0 {
			t.Errorf("%s: useful, lost, unheard and wasted bytes are %v, want %v", protocol, got, want)
		}
		sum := control
		for _, fates := range got {
			sum += fates[0] + fates[1] + fates[2] + fates[3]
		}
		if all := allTraffic(o).Bytes; sum != all || o.StandingBytes > control {
			t.Errorf("%s: the parts add up to %d of %d bytes; %d of %d control bytes are standing", protocol, sum, all, o.StandingBytes, control)
		}
	}
}

func TestWithoutChurnAllControlIsStanding(t *testing.T) {
	t.Parallel()
	for _, protocol := range []setup.Protocol{"dvmrp", "pim-sm"} {
		c := smallGame(t, 1)
		c.Multicast.Protocol, c.Multicast.Routing = protocol, setup.DistanceVector
		c.Game.Movement.Move, c.Warmup, c.Duration = arena.Constant(0), 20*time.Second, 150*time.Second
		o, control := run(t, c), int64(0)
		for class := event.Membership; class < event.Classes; class++ {
			control += o.Backbone[class].Bytes + o.LAN[class].Bytes
		}
		if o.StandingBytes != control || control == 0 || o.RepairBytes != 0 || o.Data.Wasted != 0 {
			t.Errorf("%s: %d of %d control bytes are standing, %d are repair, and %d of data are wasted",
				protocol, o.StandingBytes, control, o.RepairBytes, o.Data.Wasted)
		}
	}
}

func TestARunRepeatsWhateverWatchesIt(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		c := campaignConfig(t, seed)
		verified := run(t, c)
		c.Verify = false
		if !reflect.DeepEqual(verified, run(t, c)) || !reflect.DeepEqual(verified, watch(t, c, func(*event.World, *event.Event) {})) {
			t.Errorf("seed %d: the outcome differs between a verified, a plain and a traced run", seed)
		}
	}
}

func TestVariantsOfAReplicationSeeTheSameGame(t *testing.T) {
	t.Parallel()
	type moment struct {
		at     time.Duration
		router int32
		x, y   float64
	}
	var first []moment
	for i, f := range allForms() {
		c := smallGame(t, 4)
		f.apply(c)
		c.Grouping.Strategy, c.Multicast.Protocol = allStrategies()[i%5], allProtocols()[i%4]
		c.RandomFaults.LinkUptime, c.RandomFaults.Repair = 20*time.Second, time.Second
		var moments []moment
		watch(t, c, func(w *event.World, e *event.Event) {
			if (e.Kind == event.Move || e.Kind == event.Fault) && e.Time < w.End {
				moments = append(moments, moment{e.Time, w.Nodes[e.Node].Router, e.X, e.Y})
			}
		})
		if first == nil {
			first = moments
		}
		if !reflect.DeepEqual(moments, first) {
			t.Errorf("%v has other placement, movement or faults", f)
		}
	}
}

// TestWhoSeesAnotherGetsItsUpdates allows only the stated exceptions: updates
// withheld from distant players, and those missed within a step of coming into
// view, where a strategy has to discover or a server has to be told.
func TestWhoSeesAnotherGetsItsUpdates(t *testing.T) {
	t.Parallel()
	for seed := range uint64(100) {
		r := newRandom(seed)
		c := smallGame(t, seed)
		makeInstant(c)
		c.Multicast.Protocol, c.Game.Players, c.Duration = "ideal", 25, 5*time.Second
		c.Game.Vision, c.Game.Phase = arena.Uniform(0.1, 0.3), pick(r, setup.Staggered, setup.Lockstep)
		c.Game.Movement.Model = pick(r, arena.RandomWalk, arena.Hotspots, arena.Parties)
		pick(r, allForms()...).apply(c)
		g := &c.Grouping
		g.Strategy, g.Grid, g.Shape = allStrategies()[int(seed)%len(allStrategies())], 1+r.IntN(8), pick(r, setup.Square, setup.Hexagon)
		g.Listen, g.Linger, g.Margin = pick(r, setup.ListenVisible, setup.ListenHome), pick(r, 0, time.Second), pick(r, 0, 0.05)
		g.FarEvery, g.Crowd = pick(r, 1, 1, 2, 3), 4
		if problem := unexplainedMiss(t, c); problem != "" {
			t.Errorf("seed %d, %+v, %+v, %s: %s", seed, c.Grouping, c.Architecture, c.Game.Phase, problem)
		}
	}
}

// unexplainedMiss works out from the events' positions alone who should get each update.
func unexplainedMiss(t *testing.T, c *setup.Config) (problem string) {
	type pair struct{ from, to int32 }
	type owed struct {
		update uint64
		to     int32
	}
	grace := time.Duration(0)
	if s := c.Grouping.Strategy; s == setup.Entity || s == setup.Hybrid || c.Architecture.Kind == setuptest.ClientServer {
		grace = c.Game.Step + time.Millisecond
	}
	abstract, thinned := c.Grouping.Strategy == setup.Random, c.Grouping.FarEvery > 1 && c.Grouping.Strategy != setup.Broadcast
	at, sent := map[int32]arena.Point{}, map[int32]int{}
	since := [2]map[pair]time.Duration{{}, {}} // in view; near
	due, promised := map[owed]bool{}, 0
	o := watch(t, c, func(w *event.World, e *event.Event) {
		switch e.Kind {
		case event.Move:
			at[e.Node] = arena.Point{X: e.X, Y: e.Y}
			for other := range at {
				for _, p := range []pair{{e.Node, other}, {other, e.Node}} {
					for layer, share := range []float64{1, c.Grouping.Near} {
						if _, was := since[layer][p]; !at[p.to].Within(at[p.from], w.Nodes[p.to].Vision*share) {
							delete(since[layer], p)
						} else if !was {
							since[layer][p] = e.Time
						}
					}
				}
			}
		case event.Update:
			layer := 0
			if thinned && sent[e.Node]%c.Grouping.FarEvery != 0 {
				layer = 1
			}
			sent[e.Node]++
			for other := range at {
				if from, sees := since[layer][pair{e.Node, other}]; sees && other != e.Node && e.Counted && e.Time-from >= grace {
					due[owed{e.ID, other}] = true
					promised++
				}
			}
		case event.Deliver:
			delete(due, owed{e.Update, e.Node})
		case event.Miss:
			if e.Reason == event.Left && c.Architecture.Kind == setuptest.ClientServer {
				delete(due, owed{e.Update, e.Node}) // it was out of view by the next snapshot
			}
		}
	})
	switch {
	case abstract && (missed(o) > 0 || o.Delivery.Relevant == 0):
		return fmt.Sprintf("%d updates were missed and %d delivered", missed(o), o.Delivery.Relevant)
	case !abstract && (len(due) > 0 || promised == 0):
		return fmt.Sprintf("%d of %d updates never came: %v", len(due), promised, o.Delivery.Missed)
	}
	return ""
}

// On one LAN, the update that makes one member leave must still reach the others, and nobody else.
func TestLeavingOnHearingAnUpdateDisturbsNobody(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	c.Network, c.Grouping.Strategy, c.Grouping.Grid = randomMap(t, 1, 1), setup.Entity, 30
	makeInstant(c)
	if o := run(t, c); o.Delivery.Missed[event.Joining] != 0 || o.Delivery.Duplicates != 0 || o.Delivery.Own != 0 {
		t.Errorf("deliveries are %+v", o.Delivery)
	}
}

func TestHybridSwitchesWithoutLosingUpdates(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 2)
	// With this margin everybody is discovered in time, so only a switch could lose an update.
	c.Grouping.Strategy, c.Grouping.Crowd, c.Grouping.Margin, c.Duration = setup.Hybrid, 5, 0.2, 20*time.Second
	onOwn, switches := map[int32]bool{}, 0
	o := watch(t, c, func(w *event.World, e *event.Event) {
		if e.Kind == event.Send && e.Class == event.Data {
			if own := w.Groups[e.Group].Owner != event.None; own != onOwn[e.Node] {
				onOwn[e.Node], switches = own, switches+1
			}
		}
	})
	if missed(o) != 0 || switches < 50 {
		t.Errorf("%d switches lost %v", switches, o.Delivery.Missed)
	}
}

func TestLingerTradesJoinsForSuperfluousUpdates(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 3)
	plain := run(t, c)
	c.Grouping.Linger = 3 * time.Second
	if o := run(t, c); o.Joins >= plain.Joins || o.Delivery.Superfluous <= plain.Delivery.Superfluous {
		t.Errorf("joins went from %d to %d, and superfluous updates from %d to %d", plain.Joins, o.Joins, plain.Delivery.Superfluous, o.Delivery.Superfluous)
	}
}

// With four updates a step, the age of the newest is uniform over three gaps of 0.2 s and one of 0.4 s.
func TestStalenessFollowsTheRhythmOfUpdates(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	makeInstant(c)
	c.Grouping.Strategy, c.Duration = setup.Broadcast, 30*time.Second
	const want = 3*0.2*0.1 + 0.4*0.2
	if got := run(t, c).Staleness.Mean().Seconds(); got < 0.95*want || got > 1.05*want {
		t.Errorf("mean staleness is %.4f s, want %.4f", got, want)
	}
}

func TestLocalityShortensPaths(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	c.Network = generate(t, topology.Spec{Generator: "grid", Routers: 36}, 1)
	c.Game.Movement.Move = arena.Constant(0.01)
	scattered := run(t, c).Latency.Mean()
	c.Hosts.Locality = 1
	if gathered := run(t, c).Latency.Mean(); gathered > scattered*3/4 {
		t.Errorf("mean latency is %v with locality and %v without", gathered, scattered)
	}
}

func TestCancellingEndsARun(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	c.Duration = 24 * time.Hour
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Run(ctx, c, Options{Sink: &watcher{see: func(*event.World, *event.Event) { cancel() }}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTimeLoggedOutIsNotStaleness(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	c.Multicast.Protocol, c.Duration = "ideal", time.Minute
	c.Game.Movement.Move, c.Game.Movement.Online, c.Game.Movement.Offline = arena.Constant(0), 5*time.Second, 10*time.Second
	if o := run(t, c); o.Staleness.Max() > 3*c.Game.Step || o.Staleness.Count() == 0 {
		t.Errorf("%d samples are up to %v old", o.Staleness.Count(), o.Staleness.Max())
	}
}

func TestAFaultElsewhereIsNoOutage(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	for p := range c.Game.Players {
		c.Hosts.Placed = append(c.Hosts.Placed, setup.Host{Name: fmt.Sprint(p), Router: p % 11})
	}
	c.Network = generate(t, topology.Spec{Generator: "ring", Routers: 30}, 1)
	for i := range c.Network.Links {
		c.Network.Links[i].Delay = 60 * time.Millisecond
	}
	c.Grouping.Strategy, c.Faults = setup.Entity, []setup.Fault{{At: time.Second, Link: -1, Router: 20}}
	if o := run(t, c); o.Delivery.Missed[event.Outage] != 0 || o.Delivery.Missed[event.Joining] == 0 {
		t.Errorf("misses are %v", o.Delivery.Missed)
	}
}
