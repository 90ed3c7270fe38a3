package protocols

import (
	"math"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts/federation"
	"graftsim/protocols/internal/routing"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
	"graftsim/topology/arena"
)

// Bauer's parameters and four different cost factors, so that no mix-up cancels out.
const (
	players, groupCount, memberships = 24.0, 6.0, 2.0
	groupSize                        = memberships * players / groupCount
	pairs                            = groupSize * (groupSize - 1) / 2
	fInternal, fCorrelate            = 2.0, 3.0
	fInput, fUpdate                  = 5.0, 7.0
)

func abstractGame(t *testing.T, f form) *setup.Config {
	c := smallGame(t, 1)
	f.apply(c)
	c.Game.Players, c.Grouping.Strategy, c.Grouping.Groups, c.Grouping.Memberships = players, setup.Random, groupCount, memberships
	c.Cost = setup.Cost{InputProcessing: fInternal, Correlation: fCorrelate, InputMessage: fInput, UpdateMessage: fUpdate}
	return c
}

func processing(o *measure.Outcome) [2]float64 {
	return [2]float64{o.Player.Processing / float64(o.PlayerPeriods), o.Provider.Processing / o.Periods}
}

func TestProcessingEqualsBauersTables(t *testing.T) {
	t.Parallel()
	const n, bigN, h, g = players, groupCount, memberships, groupSize
	const correlation = h * pairs * fCorrelate
	const distributedTable = (g-1)*h*(fUpdate+fInput) + h*g*fInternal + correlation
	for f, want := range map[form][2]float64{
		{setuptest.ClientServer, setup.Central, setup.Unicast}: {fInput + fUpdate, n*(fInput+fUpdate+fInternal) + bigN*pairs*fCorrelate},
		{setuptest.ClientServer, setup.Local, setup.Unicast}:   {2*fUpdate + fInternal, 2*n*fUpdate + bigN*pairs*fCorrelate},
		{setuptest.PeerToPeer, setup.Local, setup.Unicast}:     {2*h*(g-1)*fUpdate + fInternal + correlation, 0},
		{setuptest.PeerToPeer, setup.Local, setup.IPMulticast}: {h*g*fUpdate + fInternal + correlation, 0},
		{setuptest.Federated, setup.Local, setup.Unicast}:      {h*(g+1)*fUpdate + fInternal + correlation, bigN * g * (1 + g) * fUpdate},
		{setuptest.Federated, setup.Local, setup.IPMulticast}:  {h*(g+1)*fUpdate + fInternal + correlation, bigN * g * 2 * fUpdate},
		// What arrives is an input, where the table charges an update; and a peer processes its own input once, not h times.
		{setuptest.PeerToPeer, setup.Distributed, setup.Unicast}: {distributedTable + h*(g-1)*(fInput-fUpdate) - (h-1)*fInternal, 0},
	} {
		for _, phase := range []setup.Phase{setup.Staggered, setup.Lockstep} {
			c := abstractGame(t, f)
			c.Game.Phase = phase
			if got := processing(run(t, c)); got != want {
				t.Errorf("%v, %s: a player and the provider do %v, want %v", f, phase, got, want)
			}
		}
	}
}

// TestWhatSwitchingGroupsCosts charges one kind of message at a time, and sets the charge beside the messages sent.
func TestWhatSwitchingGroupsCosts(t *testing.T) {
	t.Parallel()
	const d = 0.02
	switching := func(f form, cost setup.Cost) *measure.Outcome {
		c := abstractGame(t, f)
		makeInstant(c)
		c.Cost, c.Grouping.SwitchRate, c.Duration = cost, d, 400*time.Second
		return run(t, c)
	}
	near := func(what string, got, want, tolerance float64) {
		t.Helper()
		if math.Abs(got-want) > tolerance*want {
			t.Errorf("%s: %.4g, want %.4g", what, got, want)
		}
	}
	federated, mesh := form{setuptest.Federated, setup.Local, setup.Unicast}, form{setuptest.PeerToPeer, setup.Local, setup.Unicast}

	// The reflectors' table has dN joins a period. There are d·h·n, which is g times more, and each has a leave too.
	o := switching(federated, setup.Cost{InputMessage: 1})
	near("joins a period", float64(o.Joins)/o.Periods, d*groupCount*groupSize, 0.05)
	near("input messages at reflectors", o.Provider.Processing, float64(o.Joins+o.Leaves), 1e-9)
	near("input messages at federated peers", o.Player.Processing, float64(o.Joins+o.Leaves), 1e-9)

	// Switching makes sizes binomial, and the pairs of a peer's group grow with their variance.
	const share = memberships / groupCount
	const others, variance = (players - 1) * share, (players - 1) * share * (1 - share)
	o = switching(form{setuptest.PeerToPeer, setup.Local, setup.IPMulticast}, setup.Cost{Correlation: 1})
	near("a peer's correlation", processing(o)[0], memberships*(variance+others*others+others)/2, 0.04)

	// The peers' table has advertisements alone, charged at the sender. Joins, leaves and notices are paid for too, at both ends.
	o = switching(mesh, setup.Cost{InputMessage: 1})
	sent := o.Sent[event.SessionJoin] + o.Sent[event.SessionLeave] + o.Sent[event.SessionRoster] + o.Sent[event.SessionHandover] + o.Sent[event.SessionAdvert]
	near("input messages between peers", o.Player.Processing, 2*float64(sent), 1e-9)
	near("hand-overs a period", float64(o.Sent[event.SessionHandover])/o.Periods, d*groupCount, 0.2)
	near("advertisements of a hand-over", float64(o.Sent[event.SessionAdvert])/float64(o.Sent[event.SessionHandover]), players-1, 1e-9)
	near("notices of a change", float64(o.Sent[event.SessionRoster])/float64(o.Joins+o.Leaves), others-1, 0.1)

	// A server's groups cost no messages, as the paper assumes.
	if o = switching(form{setuptest.ClientServer, setup.Local, setup.Unicast}, setup.Cost{InputMessage: 1}); o.Provider.Processing != 0 || o.Joins == 0 {
		t.Errorf("%d joins cost the server %v", o.Joins, o.Provider.Processing)
	}
}

// twoPlayers is a line a–b–c–d of 3, 7 and 11 ms at 8 Mbit/s, where a byte takes 1 µs.
// The players sit at a and c, and the server or reflector at d. LANs take 1 ms at the same rate.
func twoPlayers(t *testing.T, f form) *setup.Config {
	c := smallGame(t, 1)
	f.apply(c)
	c.Network = &topology.Network{Routers: []topology.Router{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}}}
	for i, delay := range []time.Duration{3, 7, 11} {
		c.Network.Links = append(c.Network.Links, topology.Link{A: i, B: i + 1, Delay: delay * time.Millisecond, Bandwidth: 8e6})
	}
	c.Hosts.Placed, c.Hosts.Bandwidth = []setup.Host{{Name: "x", Router: 0}, {Name: "y", Router: 2}}, 8e6
	c.Game.Players, c.Game.Phase, c.Game.MessagesPerStep, c.Grouping.Strategy = 2, setup.Lockstep, 1, setup.Broadcast
	c.Architecture.Server, c.Architecture.ServerBandwidth = 3, 8e6
	federation.Routers.Set(&c.Values, []int{3})
	c.Warmup = 12 * time.Second
	return c
}

func TestLatencyIsTheSumAlongThePath(t *testing.T) {
	t.Parallel()
	const ms, us = time.Millisecond, time.Microsecond
	const update, input, snapshot = 128 * us, 48 * us, (28 + 12 + 200) * us
	const direct, xToHub, yToHub = (1 + 3 + 7 + 1) * ms, (1 + 3 + 7 + 11 + 1) * ms, (1 + 11 + 1) * ms
	// Updates are made half-way through the step, and the snapshot at its end; y's waits behind x's.
	toX, toY := 500*ms+xToHub+5*snapshot, 500*ms+snapshot+yToHub+3*snapshot
	reflected := xToHub + yToHub + 8*update
	for f, want := range map[form][2]time.Duration{
		{setuptest.PeerToPeer, setup.Local, setup.IPMulticast}:   {direct + 4*update, direct + 4*update},
		{setuptest.PeerToPeer, setup.Local, setup.Unicast}:       {direct + 4*update, direct + 4*update},
		{setuptest.PeerToPeer, setup.Distributed, setup.Unicast}: {direct + 4*input, direct + 4*input},
		{setuptest.Federated, setup.Local, setup.IPMulticast}:    {reflected, reflected},
		{setuptest.Federated, setup.Local, setup.Unicast}:        {reflected, reflected + update}, // one copy leaves behind the other
		{setuptest.ClientServer, setup.Local, setup.Unicast}:     {toY, toX},
		{setuptest.ClientServer, setup.Central, setup.Unicast}:   {toY, toX},
	} {
		o := run(t, twoPlayers(t, f))
		if got := [2]time.Duration{o.Latency.Min(), o.Latency.Max()}; got != want || o.Latency.Count() != 16 {
			t.Errorf("%v: %d updates took %v, want 16 and %v", f, o.Latency.Count(), got, want)
		}
	}
}

func TestProcessorsAddTheirTime(t *testing.T) {
	t.Parallel()
	c := twoPlayers(t, form{setuptest.PeerToPeer, setup.Local, setup.Unicast})
	idle := run(t, c).Latency.Max()
	c.Architecture.PlayerCPU = time.Millisecond // the input, sending and receiving
	if got := run(t, c).Latency.Max(); got != idle+3*time.Millisecond {
		t.Errorf("latency went from %v to %v", idle, got)
	}
}

func TestLatencyClimbsWhenTheServerSaturates(t *testing.T) {
	t.Parallel()
	c := abstractGame(t, form{setuptest.ClientServer, setup.Local, setup.Unicast})
	const unitsPerSecond = 4 * (2*players*fUpdate + groupCount*pairs*fCorrelate)
	for load, saturated := range map[float64]bool{0.5: false, 1.5: true} {
		c.Architecture.ServerCPU = time.Duration(load / unitsPerSecond * 1e9)
		o := run(t, c)
		if math.Abs(o.Provider.PeakCPU-load) > 0.01 || o.Latency.Max() > 4*time.Second != saturated || missed(o) != 0 {
			t.Errorf("at load %v: %v measured, up to %v latency, %d missed", load, o.Provider.PeakCPU, o.Latency.Max(), missed(o))
		}
	}
}

func TestSnapshotsSplitAtTheMTU(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	c.Architecture.Kind, c.Grouping.Strategy, c.Game.Phase, c.Game.MessagesPerStep = setuptest.ClientServer, setup.Broadcast, setup.Lockstep, 1
	sizes := map[int32]int{}
	watch(t, c, func(_ *event.World, e *event.Event) {
		if e.Kind == event.Send && e.Message == event.GameSnapshot && e.Counted {
			sizes[e.Bytes]++
		}
	})
	// Each of 40 clients gets 40 states in each of 8 periods, as 14, 14 and 12.
	if len(sizes) != 2 || sizes[40+1400] != 2*40*8 || sizes[40+1200] != 40*8 {
		t.Errorf("snapshot sizes are %v", sizes)
	}
}

// TestSessionsSurviveLoss has a third of all packets lost while the groups form. Afterwards every miss must be a lost update's.
func TestSessionsSurviveLoss(t *testing.T) {
	t.Parallel()
	for _, kind := range []setup.Kind{setuptest.PeerToPeer, setuptest.Federated} {
		c := smallGame(t, 5)
		form{kind, setup.Local, setup.Unicast}.apply(c)
		c.Game.Movement.Move, c.Hosts.Loss, c.Architecture.SessionRetry = arena.Constant(0), 0.18, 100*time.Millisecond
		c.Warmup, c.Verify = 40*time.Second, true
		if o := run(t, c); missed(o) != o.Delivery.Missed[event.LinkLoss] || missed(o) == 0 || o.Delivery.Relevant == 0 {
			t.Errorf("%s: %d delivered, missed %v", kind, o.Delivery.Relevant, o.Delivery.Missed)
		}
	}
}

func TestADeadHubStopsItsGroupsUntilItReturns(t *testing.T) {
	t.Parallel()
	for _, kind := range []setup.Kind{setuptest.ClientServer, setuptest.Federated} {
		c := twoPlayers(t, form{kind, setup.Local, setup.Unicast})
		c.Faults = []setup.Fault{{At: 13200 * time.Millisecond, Duration: 2 * time.Second, Link: -1, Router: 3}}
		c.Multicast.DetectionDelay, c.Game.Vision = 0, arena.Constant(2)
		if o := run(t, c); o.Delivery.Missed[event.Outage] != 4 || o.Delivery.Relevant != 12 || o.Outages.Max() != 2*time.Second {
			t.Errorf("%s: %d delivered, missed %v, out for %v", kind, o.Delivery.Relevant, o.Delivery.Missed, o.Outages.Max())
		}
	}
}

func TestMeaninglessSettingsAreRefusedByKey(t *testing.T) {
	t.Parallel()
	for i, bad := range []struct {
		key   string
		spoil func(*setup.Config)
	}{
		{"architecture.input", form{setuptest.PeerToPeer, setup.Central, ""}.apply},
		{"architecture.input", form{setuptest.ClientServer, setup.Distributed, ""}.apply},
		{"architecture.input", form{setuptest.Federated, setup.Distributed, ""}.apply},
		{"architecture.transport", form{setuptest.ClientServer, setup.Local, setup.IPMulticast}.apply},
		{"game.update_bytes", func(c *setup.Config) { c.Game.UpdateBytes = 1473 }},
		{"grouping.memberships", func(c *setup.Config) { c.Grouping.Strategy, c.Grouping.Memberships = setup.Random, 13 }},
		{"dvmrp.route_expiry", func(c *setup.Config) { routing.RouteExpiry.Set(&c.Values, time.Minute) }},
		{"duration", func(c *setup.Config) { c.Duration = 31 * 24 * time.Hour }},
	} {
		c := smallGame(t, 1)
		bad.spoil(c)
		if _, err := Check(c); err == nil || !strings.HasPrefix(err.Error(), bad.key+": ") {
			t.Errorf("case %d: got %v, want an error about %s", i, err, bad.key)
		}
	}
}

func TestTheStaticModelCountsItsSnapshots(t *testing.T) {
	t.Parallel()
	c := abstractGame(t, form{setuptest.ClientServer, setup.Local, setup.Unicast})
	c.Warmup, c.Duration, c.Game.Phase, c.Game.MessagesPerStep = 0, c.Game.Step, setup.Lockstep, 1
	if got, want := processing(run(t, c))[1], 2*players*fUpdate+groupCount*pairs*fCorrelate; got != want {
		t.Errorf("the server does %v, want %v", got, want)
	}
}

// Each update goes to the groups that its sender was in, so only leaving before the snapshot can miss it.
func TestAServerFollowsSwitchesOfAbstractGroups(t *testing.T) {
	t.Parallel()
	c := abstractGame(t, form{setuptest.ClientServer, setup.Local, setup.Unicast})
	c.Grouping.SwitchRate = 0.1
	if o := run(t, c); missed(o) != o.Delivery.Missed[event.Left] || o.Joins == 0 {
		t.Errorf("%d joins, and misses are %v", o.Joins, o.Delivery.Missed)
	}
}

func TestJoinsThatNeverArriveAreTimed(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	c.Architecture.Kind = setuptest.Federated
	federation.Routers.Set(&c.Values, []int{0})
	c.Faults = []setup.Fault{{At: 4 * time.Second, Link: -1, Router: 0}}
	if o := run(t, c); o.JoinLatency.Count() != o.Joins || o.JoinLatency.Max() < patience {
		t.Errorf("%d of %d joins are timed, up to %v", o.JoinLatency.Count(), o.Joins, o.JoinLatency.Max())
	}
}
