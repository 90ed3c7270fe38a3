package network

import (
	"fmt"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/topology"
)

// witness is a protocol that writes down all that it is told, and keeps one record.
type witness struct {
	node.Forwarder
	router node.Router
	told   *[]string
}

func (w witness) note(what ...any) {
	*w.told = append(*w.told, fmt.Sprint(w.router.Now(), " router ", w.router.ID(), " ", fmt.Sprint(what...)))
}

func (w witness) LinkChanged(port node.Port, up bool, _ node.Cause) { w.note("link ", port, up) }
func (w witness) PowerChanged(up bool, _ node.Cause)                { w.note("power ", up) }
func (w witness) Rerouted(changes []node.RouteChange, _ node.Cause) {
	w.note("routes ", len(changes) > 0)
}
func (witness) Leftovers() int { return 1 }

func (w witness) Listen(lan node.Port, _ node.Group, _ node.HostID, on bool, _ node.Cause) {
	w.note("listener ", lan, on)
}

func (flooder) Leftovers() int     { return 0 }
func (neverLeaves) Leftovers() int { return 10 }

func (b *bench) witness() {
	b.InstallForwarders(nil, func(r node.Router) node.Forwarder { return witness{flooder{router: r}, r, &b.heard} })
}

func TestARouterKnowsOfItsOwnFaultAtOnceAndItsNeighbourAfterTheDetectionDelay(t *testing.T) {
	c := line(2)
	c.Faults = []setup.Fault{{At: time.Second, Duration: 2 * time.Second, Link: node.None, Router: 1}}
	b := newBench(t, c, 1, 1)
	b.witness()
	b.Routes.Table(0) // only routes in use are followed
	b.Routes.Table(1)
	b.join(0, 0)
	b.At(2500*ms, func() {
		p := node.Control(event.IGMPReport, event.Tree, 100)
		b.Router(1).Send(0, p, node.Cause{})
		b.Router(1).SendTo(0, p, node.Cause{})
		b.Router(1).Originate(p, []node.Wrapped{{Outer: new(node.Outer)}}, node.Cause{})
	})
	b.send(2500*ms, node.None, 1)
	out := b.finish(t)
	wantLines(t, b.heard, "0s router 1 listener 1 true", "1s router 1 power false",
		"2s router 0 routes true", "2s router 1 routes true", "2s router 0 link 0 false", "3s router 1 power true",
		"4s router 0 routes true", "4s router 1 routes true", "4s router 1 link 0 true", "4s router 0 link 0 true")
	if _, lost := b.LastLoss(); out.Drops[event.Outage] != 1 || lost || b.Leftovers() != 12 {
		t.Errorf("the drops are %v, a loss: %t, and %d records, want the host's packet alone, no loss and 12",
			out.Drops, lost, b.Leftovers())
	}
}

// The link that fails is too long to be on any route.
func TestOnlyAProtocolThatReadsTheMapHearsOfAFaultThatChangesNoRoute(t *testing.T) {
	for usesMap, want := range map[bool]int{false: 2, true: 5} {
		c := line(3)
		c.Metric, c.Faults = topology.Delay, []setup.Fault{{Link: 2, Router: node.None}}
		c.Network.Links = append(c.Network.Links, topology.Link{A: 2, B: 0, Delay: time.Second, Bandwidth: 8e6})
		b := newBench(t, c, 1, 0)
		b.witness()
		b.Routes.Table(0)
		b.Carry(&node.Protocol{UsesMap: usesMap}, node.None)
		if b.finish(t); len(b.heard) != want {
			t.Errorf("with the map: %t, the routers hear %q, want %d things", usesMap, b.heard, want)
		}
	}
}

// looping is a routing protocol whose routes all leave by port 0, at a cost of 7.
type looping struct{ flooder }

func (looping) Upstream(node.RouterID) node.Port        { return 0 }
func (looping) Dependent(node.RouterID, node.Port) bool { return true }
func (looping) Distance(node.RouterID) (int64, bool)    { return 7, true }

func TestLearnedRoutesReplaceTheConvergedOnesAndTheirLoopsEndAfter128Hops(t *testing.T) {
	b := newBenchWith(t, line(3), Options{Lanes: 1, LearnsRoutes: true}, 0, 2)
	b.Install(nil, func(node.Router) node.Agent { return looping{} })
	b.send(0, 1, 1)
	out, r := b.finish(t), b.Router(1)
	if cost, _ := r.Distance(2); cost != 7 || r.Upstream(2) != 0 || !r.Dependent(2, 1) {
		t.Errorf("the route to router 2 leaves by port %d at a cost of %d", r.Upstream(2), cost)
	}
	if out.Data.Lost != 128_000 {
		t.Errorf("data is %+v, want 128 transmissions lost", out.Data)
	}
}

// overhearing is a LAN's membership protocol that writes down when it hears a message.
type overhearing struct {
	node.HostAgent
	lan   node.LAN
	heard *[]string
}

func (o overhearing) Hear(p *node.Packet, _ node.Cause) {
	*o.heard = append(*o.heard, fmt.Sprintf("hosts hear %d at %v", p.Source, o.lan.Now()))
}

func TestHostsHearTheMembershipMessagesOnTheirLANAndNoOthers(t *testing.T) {
	c := line(1)
	c.Routers.ControlDelay = 0
	b := newBench(t, c, 1, 0, 0)
	b.InstallOnLANs(func(l node.LAN) node.HostAgent { return overhearing{lan: l, heard: &b.heard} })
	p := node.Control(event.IGMPReport, event.Membership, 1000)
	b.At(0, func() { b.Host(1).lan.Send(1, p, node.Cause{}) })
	b.At(10*ms, func() { b.Router(0).Send(0, p, node.Cause{}) })
	b.At(20*ms, func() { b.Router(0).Send(0, node.Control(event.IGMPReport, event.Routing, 1000), node.Cause{}) })
	b.At(30*ms, func() {
		p.To = 1
		b.Router(0).SendTo(0, p, node.Cause{})
	})
	b.finish(t)
	wantLines(t, b.heard,
		"hosts hear 1 at 2ms", "router 0 port 0 at 2ms", "hosts hear -1 at 12ms", "hosts hear -1 at 32ms")
}

func TestARouterThatFailsLosesTheMessagesThatWaitForItsProcessor(t *testing.T) {
	c := line(2)
	c.Routers.ControlDelay = 100 * ms
	c.Faults = []setup.Fault{{At: 20 * ms, Duration: ms, Link: node.None, Router: 1}}
	b := newBench(t, c, 1, 0)
	b.steer(1, func(node.Copy, node.Port) { b.Router(1).Accept() })
	p, header := node.Control(event.IGMPReport, event.Tree, 1000), &node.Outer{Targets: []node.RouterID{1}}
	b.At(0, func() {
		b.Router(0).Send(0, p, node.Cause{})
		b.Router(0).Originate(p, []node.Wrapped{{Outer: header}}, node.Cause{})
	})
	b.At(30*ms, func() { b.Router(0).Send(0, p, node.Cause{}) })
	b.finish(t)
	wantLines(t, b.heard, "router 1 port 0 at 141ms")
}

func TestWhatIsPublishedIsDoneOnceBeforeTheWatchOfItsWindow(t *testing.T) {
	b := newBench(t, line(2), 2, 1)
	published := 0
	b.Watch = func() {
		if published > 0 && b.heard == nil {
			b.heard = []string{b.Now().String()}
		}
	}
	b.At(0, func() {
		node.After(b.Host(0), 15*ms, node.Cause{}, func(node.Cause) { b.Host(0).Publish(func() { published++ }) })
	})
	b.finish(t)
	wantLines(t, append(b.heard, fmt.Sprint(published)), "16ms", "1") // a window has 4 ms at the most
}
