package protocols

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/graph/path"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts/federation"
	"graftsim/protocols/internal/multicast/amt"
	"graftsim/protocols/internal/multicast/bier"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/routing"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
	"graftsim/topology/formats"
)

// TestBIERPathsAreShortest follows each bit from the ingress to its router, on maps of one set and of several.
func TestBIERPathsAreShortest(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		r, size := newRandom(seed), 5+5*int(seed)
		routers := r.Perm(size)[:min(size, 2+r.IntN(12)+size*int(seed%2)*2/3)]
		c := oneSource(randomMap(t, size, seed), routers, 5*time.Second)
		c.Multicast.Protocol, c.Verify = "bier", seed%8 == 0
		bier.BitString.Set(&c.Values, 64)
		edges := slices.Sorted(slices.Values(routers))
		setOf := func(router int32) int32 { return int32(slices.Index(edges, int(router)) / 64) }
		hops, crossed := map[int32]float64{}, map[[2]int32]bool{}
		o := watch(t, c, func(_ *event.World, e *event.Event) {
			if e.Kind != event.Hop || e.Message != event.Named("bier.packet") || !e.Counted {
				return
			}
			set := setOf(e.Wire.Targets[0])
			if e.Bytes != 128+12+8 || crossed[[2]int32{e.Segment, set}] {
				t.Errorf("seed %d: a copy of %d bytes, or a second one of its set, crosses link %d", seed, e.Bytes, e.Segment)
			}
			crossed[[2]int32{e.Segment, set}] = true
			for _, target := range e.Wire.Targets {
				if hops[target]++; setOf(target) != set {
					t.Errorf("seed %d: one copy is for %v", seed, e.Wire.Targets)
				}
			}
		})
		graph := c.Network.Graph(topology.Hops)
		shortest := path.DijkstraFrom(graph.Node(int64(routers[0])), graph)
		for _, member := range routers[1:] {
			if got, want := hops[int32(member)], shortest.WeightTo(int64(member)); got != want {
				t.Errorf("seed %d: router %d is reached in %v hops, want %v", seed, member, got, want)
			}
		}
		if members := len(routers) - 1; o.Delivery.Received != int64(members) || len(hops) != members || o.State.EndTotal != int64(len(routers)) {
			t.Errorf("seed %d: %d of %d members got it, and %d routers have state", seed, o.Delivery.Received, members, o.State.EndTotal)
		}
	}
}

// TestCostsOnALine has a source, three links of 5 ms and a member, on LANs of 1 ms. The centre is next to the source.
func TestCostsOnALine(t *testing.T) {
	t.Parallel()
	const ms = time.Millisecond
	var b formats.Builder
	for i := range 3 {
		if err := b.AddLink(fmt.Sprint(i), fmt.Sprint(i+1), topology.Link{}); err != nil {
			t.Fatal(err)
		}
	}
	network, _, err := b.Build()
	if err != nil {
		t.Fatal(err)
	}
	network = network.WithDefaults(topology.Defaults{Delay: 5 * ms, Bandwidth: 1e9})
	for _, want := range []struct {
		protocol    setup.Protocol
		deployment  float64
		bytes       int64 // of one packet, on all links and LANs
		join, leave time.Duration
	}{
		{"bier", 1, 2*128 + 3*(128+44), 16 * ms, 2001 * ms}, // the report must reach the source's router
		{"pim-bidir", 1, 5 * 128, 11 * ms, 2001 * ms},       // the join, only the centre
		{"pim-sm", 0, 5 * (128 + 30), 11 * ms, 11 * ms},     // so must an update, which also ends the flow at once
		{"ideal", 0, 5 * (128 + 30), 11 * ms, 11 * ms},
	} {
		c := oneSource(network, []int{0, 3}, 15*time.Second)
		c.Multicast.Protocol, c.Multicast.Deployment = want.protocol, want.deployment
		if o := run(t, c); o.Data.Useful != want.bytes || o.Backbone[event.Data].Bytes+o.LAN[event.Data].Bytes != want.bytes {
			t.Errorf("%v: the packet's bytes are %+v", want, o.Data)
		}
		c.Warmup, c.Duration = 0, 15*time.Second
		c.Script.Actions = append(c.Script.Actions, setup.Action{At: 14500 * ms, Host: 1, Verb: setup.Leave})
		o := run(t, c)
		if join, leave := o.JoinLatency.Mean().Round(ms/10), o.LeaveLatency.Mean().Round(ms/10); join != want.join || leave != want.leave {
			t.Errorf("%v: the join took %v and the leave %v", want, join, leave)
		}
	}
}

// TestWrappedBytesAreBookedByTheirFate works the fates out again from the events' causes.
func TestWrappedBytesAreBookedByTheirFate(t *testing.T) {
	t.Parallel()
	type hop struct {
		parent       *hop
		bytes        int64
		useful, lost bool
	}
	for seed, protocol := range everyProtocol() {
		c := smallGame(t, uint64(seed))
		c.Multicast.Protocol, c.Multicast.Deployment, c.Duration = protocol, 0.5, 3*time.Second
		c.Faults = []setup.Fault{{At: 4 * time.Second, Duration: time.Second, Link: 1, Router: -1}}
		for i := range c.Network.Links {
			c.Network.Links[i].Loss = 0.03
		}
		byEvent, all := map[uint64]*hop{}, int64(0)
		var hops []*hop
		o := watch(t, c, func(_ *event.World, e *event.Event) {
			if e.Kind == event.Hop && e.Counted {
				all += int64(e.Bytes)
			}
			switch from := byEvent[e.Cause]; {
			case e.Class != event.Data || !e.Counted:
			case e.Kind == event.Send:
				byEvent[e.ID] = from
			case e.Kind == event.Hop:
				byEvent[e.ID] = &hop{parent: from, bytes: int64(e.Bytes)}
				hops = append(hops, byEvent[e.ID])
			case e.Kind == event.Deliver || e.Kind == event.Drop:
				for ; from != nil; from = from.parent {
					from.useful, from.lost = from.useful || e.Kind == event.Deliver, from.lost || e.Kind == event.Drop
				}
			}
		})
		var want [4]int64
		for _, h := range hops {
			want[slices.Index([]bool{h.useful, h.lost, h.parent == nil, true}, true)] += h.bytes
		}
		got := [4]int64{o.Data.Useful, o.Data.Lost, o.Data.Unheard, o.Data.Wasted}
		if got != want || all != allTraffic(o).Bytes || o.Sent[event.Named("amt.packet")] == 0 || o.Delivery.Duplicates > 0 && protocol == "bier" {
			t.Errorf("%s: useful, lost, unheard and wasted bytes are %v, want %v; %d of %d bytes are booked", protocol, got, want, allTraffic(o).Bytes, all)
		}
	}
}

// TestALossIsBlamedOnlyBelowIt cuts off one member while another is still joining.
func TestALossIsBlamedOnlyBelowIt(t *testing.T) {
	t.Parallel()
	for _, use := range []string{"bier", "pim-bidir rp=m", "pim-sm no-deployment"} {
		x := parseTranscript(t, "path a m b\npath m c d e\npath a z y w\nhost s a\nhost x b\nhost y e\nuse silent-faults "+use+
			"\n1s join x g\n2s cut m b\n3s join y g\n3.001s send s g\nuntil 4s\n")
		if o := run(t, &x.config); o.Delivery.Missed[event.Outage] != 1 || o.Delivery.Missed[event.Joining] != 1 {
			t.Errorf("%s: the misses are %v", use, o.Delivery.Missed)
		}
	}
}

func TestTodaysProtocolsOnAnyThreads(t *testing.T) {
	t.Parallel()
	for i, protocol := range []setup.Protocol{"bier", "pim-bidir"} {
		c := smallGame(t, uint64(i))
		c.Warmup, c.Duration, c.Multicast.Protocol, c.Multicast.Deployment = 0, 3*time.Second, protocol, 0.5
		c.Faults = []setup.Fault{{At: time.Second, Duration: 500 * time.Millisecond, Link: -1, Router: 1}}
		sameOnAnyThreads(t, string(protocol), c)
	}
}

func TestMulticastSettingsThatCannotWorkOrDoNothing(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]func(*setup.Config){
		"room for 1428": func(c *setup.Config) { c.Multicast.Protocol, c.Game.UpdateBytes = "bier", 1429 },
		"room for 1442": func(c *setup.Config) { c.Multicast.Deployment, c.Game.UpdateBytes = 0, 1443 },
		"rounds to all": func(c *setup.Config) { c.Multicast.Deployment = 0.99 },
		"do not settle": func(c *setup.Config) {
			c.Network, c.Multicast.Routing = generate(t, topology.Spec{Generator: "grid", Routers: 6}, 1), setup.DistanceVector
			c.Routers.ControlDelay = 5 * time.Second
			routing.ProbeInterval.Set(&c.Values, time.Second)
		},
	} {
		c := smallGame(t, 1)
		change(c)
		if warnings, err := Check(c); !strings.Contains(fmt.Sprint(warnings, err), want) {
			t.Errorf("got %v and %v, want %q", warnings, err, want)
		}
	}
}

func TestVerifyOutwaitsASlowLine(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	c.Verify, c.Warmup, c.Duration, c.Game.Players = true, 0, time.Microsecond, 12
	c.Hosts.Delay, c.Architecture.Kind = time.Hour, setuptest.Federated
	if o := run(t, c); o.Sent[federation.Mapping] == 0 {
		t.Error("no session was begun")
	}
}

// TestAGatewayOutlivesItsRelay kills the relay of two hosts that send to each other. Each has a new one within
// a query interval and 7 s of retries.
func TestAGatewayOutlivesItsRelay(t *testing.T) {
	t.Parallel()
	for _, use := range []string{"dvmrp", "pim-sm rp=s", "pim-bidir rp=s", "bier", "ideal"} {
		x := parseTranscript(t, "path a m b n a\npath m s n\nhost x a\nhost y b\nuse "+use+"\n1s join x g\n1s join y g\n2s send x g\n"+
			"2s send y g\n3s crash m\n136s send x g\n136s send y g\n138s send x g\n138s send y g\nuntil 139s\n")
		s := newSimulation(&x.config)
		id := func(name string) node.RouterID { return node.RouterID(x.router(name)) }
		x.config.Multicast.Deployment = 0
		s.tunnels = amt.Tunnels(&x.config, s.protocol.Instant)
		s.tunnels.Relays = []node.RouterID{id("m"), id("n")}
		s.tunnels.RelayOf = slices.Repeat([]node.RouterID{id("m")}, len(x.config.Network.Routers))
		o, err := s.run(t.Context())
		if err != nil {
			t.Fatalf("%s: %v", use, err)
		}
		if o.Delivery.Received != 12 || o.Sent[event.Named("amt.discovery")] != 4 {
			t.Errorf("%s: %d of 12 copies came, their own included, after %d discoveries", use, o.Delivery.Received, o.Sent[event.Named("amt.discovery")])
		}
	}
}
