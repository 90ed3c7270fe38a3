package nodetest

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/router"
)

// The fake is router 1 of 10, with three links and two LANs. Host h is on the first LAN of router h mod 10.
const (
	Self      node.RouterID = 1
	Routers                 = 10
	FirstLAN  node.Port     = 3
	SecondLAN node.Port     = 4
)

// Numbering is the fake's.
var Numbering = node.Numbering{Routers: Routers}

// Router is a node.Router. At first all routes leave by port 0, and the neighbours on the other links depend on it.
// Those are routers 2, 3 and 4, in order of port.
type Router struct {
	Clock
	Outbox
	// Forwarder gets the data and the changes of listeners, if it is set.
	Forwarder node.Forwarder
	Routes    map[node.RouterID]node.Port // those that do not leave by port 0
	Leaves    map[node.Port]bool          // the links whose neighbours depend on it for nothing
	Down      map[node.Port]bool
	Cost      int64 // of every route
	// Moved has the routers of the hosts that are not at their usual one.
	Moved map[node.HostID]node.RouterID
	// Asked counts the packets that the cache has not taken.
	Asked int
	// Entries is how many the table holds, of at most MaxEntries if that is above 0.
	Entries, MaxEntries int
	// Changes are those that a routing protocol has announced.
	Changes []node.RouteChange
	// Branches are those that have been set, as in "S5 G7 port1 true" and "S5 G7 router0".
	Branches []string

	random    *rand.Rand
	listeners map[node.Group][]node.Listener
	cache     map[node.Flow]*cached
	handling  *packetCopy
}

type cached struct {
	in     node.Port
	out    []node.Port
	usedAt time.Duration
}

// NewRouter returns a router at time 0.
func NewRouter(t testing.TB) *Router {
	return &Router{
		Outbox: Outbox{T: t}, Routes: map[node.RouterID]node.Port{Self: node.None}, Leaves: map[node.Port]bool{}, Down: map[node.Port]bool{},
		Moved:  map[node.HostID]node.RouterID{},
		random: rand.New(rand.NewPCG(1, 2)), listeners: map[node.Group][]node.Listener{}, cache: map[node.Flow]*cached{},
	}
}

// Expect is the outbox's, after the timers that are due have run.
func (r *Router) Expect(want ...string) []Sent {
	r.T.Helper()
	r.Advance(0)
	return r.Outbox.Expect(want...)
}

// ExpectData has a packet come in, and stops the test unless this happens to it: "1 3" for ports, "tunnel0+28B", or a
// reason for a drop.
// With no port, it comes in a tunnel.
func (r *Router) ExpectData(source node.HostID, g node.Group, in node.Port, want string) {
	r.T.Helper()
	var outer *node.Outer
	if in == node.None {
		outer = &node.Outer{From: r.Locate(source).Router, To: Self}
	}
	r.expectFates(source, g, in, outer, want)
}

// ExpectRelayed is ExpectData for a packet whose header lists its targets.
// A copy that goes on so is written "0[2 4]": its port and targets.
func (r *Router) ExpectRelayed(source node.HostID, g node.Group, targets []node.RouterID, want string) {
	r.T.Helper()
	r.expectFates(source, g, node.None, &node.Outer{From: r.Locate(source).Router, To: node.None, Targets: targets},
		want)
}

func (r *Router) expectFates(source node.HostID, g node.Group, in node.Port, outer *node.Outer, want string) {
	r.T.Helper()
	c := &packetCopy{packet: node.UDP(event.GameUpdate, event.Data, 100, node.None, g), outer: outer}
	c.packet.Source, r.handling = source, c
	foretold := r.Forwarder.Outgoing(source, g, in, nil)
	defer r.checkForetold(c, in, foretold)
	if hit := r.cache[node.FlowOf(source, g)]; hit != nil && hit.in == in && hit.out != nil {
		hit.usedAt = r.Now()
		for _, out := range hit.out {
			c.Send(out)
		}
	} else {
		r.Asked++
		r.Forwarder.Forward(c, in, node.Cause{})
	}
	if got := strings.Join(c.fates, " "); got != want {
		r.T.Fatalf("at %v a packet of S%d to G%d from port %d goes to %q, want %q", r.Now(), source, g, in, got, want)
	}
}

// checkForetold holds Outgoing to what has then become of a packet.
func (r *Router) checkForetold(c *packetCopy, in node.Port, foretold []node.Port) {
	r.T.Helper()
	if c.dropped || c.outer != nil && c.outer.Targets != nil && !slices.Contains(c.outer.Targets, Self) {
		return
	}
	home := r.Locate(c.packet.Source)
	foretold = slices.DeleteFunc(foretold, func(p node.Port) bool {
		return p == in ||
			home.Router == Self && p == home.Port
	})
	slices.Sort(foretold)
	slices.Sort(c.ports)
	if !slices.Equal(slices.Compact(foretold), c.ports) {
		r.T.Errorf("at %v a packet from port %d left on %v, but Outgoing had said %v", r.Now(), in, c.ports, foretold)
	}
}

// ExpectListeners stops the test unless a group has these.
func (r *Router) ExpectListeners(g node.Group, want ...node.Listener) {
	r.T.Helper()
	if got := r.listeners[g]; !slices.Equal(got, want) {
		r.T.Fatalf("at %v G%d has the listeners %v, want %v", r.Now(), g, got, want)
	}
}

type packetCopy struct {
	packet  node.Packet
	outer   *node.Outer
	fates   []string
	ports   []node.Port
	dropped bool
}

func (c *packetCopy) Packet() *node.Packet { return &c.packet }
func (c *packetCopy) Outer() *node.Outer   { return c.outer }

func (c *packetCopy) Send(out node.Port) {
	c.fates, c.ports = append(c.fates, fmt.Sprint(out)), append(c.ports, out)
}

func (c *packetCopy) Tunnel(o node.Outer) {
	c.fates = append(c.fates, fmt.Sprintf("tunnel%d+%dB", o.To, o.Bytes))
}
func (c *packetCopy) Drop(r event.Reason) { c.fates, c.dropped = append(c.fates, r.String()), true }

//revive:disable:exported The rest are the methods of node.Router and node.LAN, which describe them.

func (*Router) ID() node.RouterID                        { return Self }
func (r *Router) Random() *rand.Rand                     { return r.random }
func (*Router) Numbering() node.Numbering                { return Numbering }
func (*Router) Links() node.Port                         { return FirstLAN }
func (*Router) Ports() node.Port                         { return SecondLAN + 1 }
func (r *Router) KnownDown(p node.Port) bool             { return r.Down[p] }
func (r *Router) RemoveEntry()                           { r.Entries-- }
func (r *Router) Upstream(root node.RouterID) node.Port  { return r.Routes[root] }
func (r *Router) Listeners(g node.Group) []node.Listener { return r.listeners[g] }

func (*Router) Map() router.Map { return nil }

func (r *Router) SetBranch(source node.HostID, g node.Group, link node.Port, on bool, why node.Cause) node.Cause {
	r.Branches = append(r.Branches, fmt.Sprintf("S%d G%d port%d %t", source, g, link, on))
	r.outdate(source, g)
	return why
}

func (r *Router) AddTunnel(source node.HostID, g node.Group, to node.RouterID) {
	r.Branches = append(r.Branches, fmt.Sprintf("S%d G%d router%d", source, g, to))
	r.outdate(source, g)
}

func (r *Router) outdate(source node.HostID, g node.Group) {
	if hit := r.cache[node.FlowOf(source, g)]; hit != nil {
		hit.out = nil
	}
}

func (*Router) Neighbour(p node.Port) (node.RouterID, node.Port) { return node.RouterID(p) + 2, 0 }

func (r *Router) Distance(root node.RouterID) (int64, bool) {
	return r.Cost, r.Routes[root] != node.None
}

func (r *Router) Accept() { r.Forwarder.Receive(&r.handling.packet, node.None, node.Cause{}) }

func (r *Router) Relay(copies []node.Wrapped) {
	for _, c := range copies {
		r.handling.fates = append(r.handling.fates, fmt.Sprintf("%d%v", c.Out, c.Outer.Targets))
	}
}

func (r *Router) Originate(p node.Packet, copies []node.Wrapped, why node.Cause) {
	for _, c := range copies {
		sent := Sent{p, r.Now(), fmt.Sprintf("port%d%v", c.Out, c.Outer.Targets), why.Motive}
		sent.Bytes += c.Outer.Bytes
		r.Put(sent)
	}
}

func (r *Router) Locate(h node.HostID) node.Address {
	at, moved := r.Moved[h]
	if !moved {
		at = node.RouterID(h % Routers)
	}
	return node.Address{Router: at, Port: FirstLAN, Network: h}
}

func (r *Router) Dependent(root node.RouterID, p node.Port) bool {
	return p != r.Routes[root] && !r.Leaves[p]
}

func (r *Router) Rerouted(changes []node.RouteChange, _ node.Cause) {
	r.Changes = append(r.Changes, changes...)
}

func (r *Router) Send(out node.Port, p node.Packet, why node.Cause) {
	r.Put(Sent{p, r.Now(), fmt.Sprint("port", out), why.Motive})
}

func (r *Router) SendTo(to node.RouterID, p node.Packet, why node.Cause) {
	r.Put(Sent{p, r.Now(), fmt.Sprint("router", to), why.Motive})
}

func (r *Router) Listen(lan node.Port, g node.Group, source node.HostID, on bool, why node.Cause) {
	l := node.Listener{Port: lan, Source: source}
	if slices.Contains(r.listeners[g], l) == on {
		r.T.Fatalf("Listen(%v, G%d, %t) changes nothing", l, g, on)
	}
	r.listeners[g] = slices.DeleteFunc(r.listeners[g], func(other node.Listener) bool { return other == l })
	if on {
		r.listeners[g] = append(r.listeners[g], l)
	}
	if r.Forwarder != nil {
		r.Forwarder.Listen(lan, g, source, on, why)
	}
}

func (r *Router) AddEntry(node.HostID, node.Group) bool {
	if r.MaxEntries > 0 && r.Entries == r.MaxEntries {
		return false
	}
	r.Entries++
	return true
}

func (r *Router) Cache(source node.HostID, g node.Group, in node.Port, out []node.Port) {
	if len(out) > 0 {
		r.cache[node.FlowOf(source, g)] = &cached{in, slices.Clone(out), r.Now()}
	}
}

func (r *Router) Uncache(source node.HostID, g node.Group) time.Duration {
	hit := r.cache[node.FlowOf(source, g)]
	delete(r.cache, node.FlowOf(source, g))
	if hit == nil {
		return 0
	}
	return hit.usedAt
}

// LAN is a router's first, with hosts 1 and 11. What they send goes to the router's outbox.
type LAN struct{ *Router }

func (l LAN) Gateway() (node.Router, node.Port) { return l.Router, FirstLAN }
func (LAN) Hosts() iter.Seq[node.HostID]        { return slices.Values([]node.HostID{1, 11}) }

func (l LAN) Send(from node.HostID, p node.Packet, why node.Cause) {
	l.Put(Sent{p, l.Now(), fmt.Sprint("host", from), why.Motive})
}

// Anycast is sent as by "anycast".
func (l LAN) Anycast(p node.Packet, why node.Cause) { l.Put(Sent{p, l.Now(), "anycast", why.Motive}) }

func (LAN) MoveTo(_ node.RouterID, why node.Cause, done node.OnExpiry) { done(why) }
