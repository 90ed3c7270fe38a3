// Package routertest is a fake router, against which a protocol is tested by itself. The test plays the router's
// neighbours and hosts, and turns the clock. A mistake that would end a run fails the test.
package routertest

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/forwarding"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/internal/routing"
	"graftsim/protocols/key"
	"graftsim/protocols/router"
	"graftsim/protocols/setup"
	"graftsim/topology"
)

// There are so many hosts and groups.
const (
	Hosts  = 1000
	Groups = 1000
)

// Link joins two routers. Routes count hops.
type Link [2]router.ID

// Router is one router of a small map, which runs a protocol. Its ports are its links in order of
// neighbour, and then one LAN. Host h is on the LAN of router h, counted round the routers.
type Router struct {
	t     testing.TB
	net   *place
	links []Link
}

// place is the built-in protocols' fake, on a map.
type place struct {
	*nodetest.Router
	self   router.ID
	routes *routing.Converged
}

// Sent is a message that the protocol has sent.
type Sent struct {
	router.Packet
	At     time.Duration
	Way    string // "port2" for Send, "router4" for SendTo
	Motive router.Motive
}

// New starts a protocol in one router, at time 0. The zero Values have every key's default.
func New(t testing.TB, p router.Protocol, values key.Values, self router.ID, links ...Link) *Router {
	t.Helper()
	network := &topology.Network{Routers: make([]topology.Router, self+1)}
	for _, l := range links {
		a, b := int(min(l[0], l[1])), int(max(l[0], l[1]))
		network.Routers = append(network.Routers, make([]topology.Router, max(b+1-len(network.Routers), 0))...)
		network.Links = append(network.Links, topology.Link{A: a, B: b})
	}
	c := setup.Default()
	c.Network, c.Values, c.Verify, c.Architecture.Transport = network, values, true, setup.IPMulticast
	net := &place{nodetest.NewRouter(t), self, routing.NewConverged(network, topology.Hops)}
	protocol := forwarding.Part(p).New(node.Run{
		Config: &c, Hosts: func() int { return Hosts }, Groups: func() int { return Groups },
		Describe: func(h router.HostID, g router.Group) string {
			return fmt.Sprintf("the packets of host %d for group %d", h, g)
		},
		Fail: func(_ router.ID, at time.Duration, err error) { t.Errorf("at %v: %v", at, err) },
	})
	if err := protocol.Check(); err != nil {
		t.Fatal(err)
	}
	for root := range network.Routers {
		net.routes.Table(router.ID(root)) // so that a cut reports every route that it changes
	}
	net.Forwarder = protocol.Start(net)
	return &Router{t, net, links}
}

// LAN is the port of the router's LAN.
func (r *Router) LAN() router.Port { return r.net.Links() }

// Now is the time.
func (r *Router) Now() time.Duration { return r.net.Now() }

// Advance lets time pass, and runs the timers that are due by its end.
func (r *Router) Advance(d time.Duration) { r.net.Advance(d) }

// Listen has the LAN gain or lose its listeners to any source of a group.
func (r *Router) Listen(g router.Group, on bool) {
	r.net.Listen(r.LAN(), g, router.AnySource, on, router.Cause{})
}

// Receive has a message come in over a link.
func (r *Router) Receive(p router.Packet, in router.Port) {
	r.net.Forwarder.Receive(&p, in, router.Cause{})
}

// SetLink has the routers notice that any link of the map is down, or up again.
func (r *Router) SetLink(l Link, up bool) {
	r.t.Helper()
	index := slices.IndexFunc(r.links, func(known Link) bool { return known == l || known == Link{l[1], l[0]} })
	if index < 0 {
		r.t.Fatalf("the map has no link %v", l)
	}
	net, why := r.net, router.Cause{Motive: router.Repair}
	port := slices.IndexFunc(net.routes.Links[net.self], func(own routing.Link) bool { return int(own.Index) == index })
	net.Down[router.Port(port)] = !up
	net.routes.SetDown(int32(index), !up)
	net.Forwarder.Rerouted(net.routes.Reconverge()[net.self], why)
	if port >= 0 {
		net.Forwarder.LinkChanged(router.Port(port), up, why)
	}
}

// Forward has a source's packet come in, and returns the ports on which it leaves, in order.
func (r *Router) Forward(source router.HostID, g router.Group, in router.Port) []router.Port {
	c := &packetCopy{packet: node.UDP(event.GameUpdate, event.Data, 100, router.None, g)}
	c.packet.Source = source
	r.net.Forwarder.Forward(c, in, router.Cause{})
	return c.out
}

// Leftovers is the protocol's.
func (r *Router) Leftovers() int { return r.net.Forwarder.Leftovers() }

// Expect runs the timers that are due, and stops the test unless exactly these messages have been sent since the
// last call. Each is written as in "port0 mospf.update 76B G7", with "S5" before the group if it names a source.
func (r *Router) Expect(want ...string) []Sent {
	r.t.Helper()
	return convert(r.net.Expect(want...))
}

// Take returns the messages that have been sent since the last call of it or of Expect.
func (r *Router) Take() []Sent { return convert(r.net.Take()) }

func convert(all []nodetest.Sent) (sent []Sent) {
	for _, s := range all {
		sent = append(sent, Sent(s))
	}
	return sent
}

// String is as Expect takes it.
func (s Sent) String() string { return nodetest.Sent(s).String() }

func (p *place) ID() router.ID      { return p.self }
func (p *place) Links() router.Port { return router.Port(len(p.routes.Links[p.self])) }
func (p *place) Map() router.Map    { return p.routes.Map() }
func (p *place) Numbering() node.Numbering {
	return node.Numbering{Routers: int32(len(p.routes.Links))}
}

func (p *place) Upstream(root router.ID) router.Port { return p.routes.Table(root).Port(p.self) }

func (p *place) Neighbour(port router.Port) (router.ID, router.Port) {
	l := p.routes.Links[p.self][port]
	return l.Neighbour, l.Peer
}

func (p *place) Locate(h router.HostID) router.Address {
	at := int(h) % len(p.routes.Links)
	return router.Address{Router: router.ID(at), Port: router.Port(len(p.routes.Links[at])), Network: router.HostID(at)}
}

// packetCopy notes where a packet goes. The table never wraps one, and has room for all.
type packetCopy struct {
	node.Copy
	packet router.Packet
	out    []router.Port
}

func (c *packetCopy) Packet() *router.Packet { return &c.packet }
func (c *packetCopy) Send(out router.Port)   { c.out = append(c.out, out) }
