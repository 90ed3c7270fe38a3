// Package ipnet is the network under the protocols: routers, links, LANs and
// hosts; packets and their queues; routes and faults. It counts every
// transmission, so no protocol can send a byte that the results leave out.
package ipnet

import (
	"math/rand/v2"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

// The parts of the network, each numbered from 0.
type (
	// Router is an index into the topology's routers.
	Router int32
	// Port is a router's interface to a link or LAN, and its bit in a PortSet.
	Port int32
	// LAN is a stub network behind one router.
	LAN int32
	// Host is a player, a scripted host, a server or a reflector.
	Host int32
	// Group is a multicast group.
	Group int32
)

// None stands for no router, port, host or group.
const None = event.None

// AnySource is the source of a membership that names none.
const AnySource Host = None

// PortSet is a set of ports of the whole network.
type PortSet = flat.Bits[Port]

// Forwarder is a multicast routing protocol, in all routers at once.
type Forwarder interface {
	// Forward handles a multicast packet that has come in on a port.
	Forward(c Copy, in Port)
	// Preview reads what Forward is about to, changes nothing, and returns any sum of it; see engine.Sim.Preview.
	Preview(p *Packet, in Port) uint64
	// Listen says that a LAN's port has gained or lost its listeners to a source, or to AnySource.
	Listen(lan Port, g Group, source Host, on bool)
	// Blocker returns None if a source's packets would reach the LAN now. If not,
	// it returns the router whose state must change first, or Anywhere.
	Blocker(source Host, g Group, lan Port) Router
	// UpstreamChanged says that router at has a new port toward root, or None.
	UpstreamChanged(root, at Router, was Port)
	// DependentChanged says that the neighbour on a port has begun or ceased to reach root through it.
	DependentChanged(root Router, port Port)
}

// Anywhere is a Blocker's answer when it cannot name one router.
const Anywhere Router = -2

// Application is what the hosts run.
type Application interface {
	// Hear hands a multicast packet to a LAN's members. The slice changes if one of them leaves.
	Hear(p *Packet, members []Member)
	// Receive hands a unicast packet to its destination.
	Receive(p *Packet)
	// Lost says that a copy of the packet was dropped.
	Lost(p *Packet, loss Loss)
	// Finished says that no copy of the packet is left.
	Finished(p *Packet)
}

// Network is one run's network.
type Network struct {
	Sim    *engine.Sim
	Config *setup.Config
	Seed   engine.Seed
	Out    *measure.Outcome

	// The protocols, set before the first event.
	Forwarder   Forwarder
	Application Application
	// MembershipChanged tells the hosts' membership protocol of a join or leave.
	MembershipChanged func(h Host, g Group, source Host, on bool)
	// Unwrap hands a tunnelled packet to the router at the tunnel's end.
	Unwrap func(c Copy, at Router)
	// Rendezvous is the root of shared trees, or None.
	Rendezvous Router

	// Context is what the event being handled passes on to the packets that it makes.
	Context Context

	routers   []router
	ports     []port
	spans     []Span // by port, apart from ports so that forwarding reads few cache lines
	lans      []lan
	hosts     []host
	linkPorts []Port // by link: the port of its router A
	groups    []*group
	tables    []*Table

	packets  packetStore
	control  [event.Messages]func(p *Packet, in Port)
	onLAN    [event.Messages]func(p *Packet, lan LAN)
	handlers struct {
		arrive            [media]engine.Handler
		processed, detect engine.Handler
	}
	random   *rand.Rand
	lossless bool
	scratch  []Member

	faultState
	accounts
	tracer
	audit *audit
}

type router struct {
	// A router's ports are consecutive: links in order of neighbour, then LANs.
	first, firstLAN, end Port
	span                 Span
	faults               int32 // how many faults hold it down
	entries              int64
	refused              bool // its table has been too full for an entry
	busyUntil            time.Duration
}

// Span is where a router's ports lie in a PortSet: the bits of Mask in each word
// from First to Last. A router has a part of one word, or whole words to itself.
type Span struct {
	First, Last int32
	Mask        uint64
}

// port fills one cache line.
type port struct {
	wire
	delay      time.Duration
	bytes      int64 // counted bytes sent on a link
	router     Router
	peer       Port   // None on a LAN
	peerRouter Router // None on a LAN
	lan        LAN    // None on a link
	segment    int32
	epoch      int32 // counts failures, so that what was in flight is lost with the link
	loss       float32
	medium     medium
	down       bool
	knownDown  bool // as far as the routers have detected
}

// medium is an index, since a branch on it could not be predicted.
type medium uint8

const (
	onLink medium = iota
	onLAN
	media
)

// wire serialises what a port or a host sends.
type wire struct {
	busyUntil time.Duration
	nsPerByte float64
}

func newWire(bitsPerSecond float64) wire { return wire{nsPerByte: 8e9 / bitsPerSecond} }

// occupy sends bytes from start on, and returns when the last has left.
func (w *wire) occupy(start time.Duration, bytes uint16) time.Duration {
	w.busyUntil = start + time.Duration(float64(float64(bytes)*w.nsPerByte)+0.5)
	return w.busyUntil
}

type lan struct {
	port  Port
	hosts []Host
}

type host struct {
	wire
	lan LAN
}

// Routers is the number of routers.
func (n *Network) Routers() int { return len(n.routers) }

// Ports is one more than the highest port. Some numbers below it are unused.
func (n *Network) Ports() int { return len(n.ports) }

// LANs is the number of LANs.
func (n *Network) LANs() int { return len(n.lans) }

// Hosts is the number of hosts, servers included.
func (n *Network) Hosts() int { return len(n.hosts) }

// NewPortSet returns an empty set.
func (n *Network) NewPortSet() PortSet { return flat.NewBits[Port](len(n.ports)) }

// Span returns where a router's ports lie in a PortSet.
func (n *Network) Span(r Router) Span { return n.routers[r].span }

// SpanAt returns the Span of the router that has a port.
func (n *Network) SpanAt(p Port) Span { return n.spans[p] }

// LinkPorts returns the range of a router's ports on links.
func (n *Network) LinkPorts(r Router) (first, end Port) {
	return n.routers[r].first, n.routers[r].firstLAN
}

// LANPorts returns the range of a router's ports on LANs.
func (n *Network) LANPorts(r Router) (first, end Port) {
	return n.routers[r].firstLAN, n.routers[r].end
}

// RouterOf returns the router that has a port.
func (n *Network) RouterOf(p Port) Router { return n.ports[p].router }

// Peer returns the port at the far end of a link, or None on a LAN.
func (n *Network) Peer(p Port) Port { return n.ports[p].peer }

// Neighbour returns the router at the far end of a link, or None on a LAN.
func (n *Network) Neighbour(p Port) Router { return n.ports[p].peerRouter }

// Segment returns a port's link or LAN, as events number them.
func (n *Network) Segment(p Port) int32 { return n.ports[p].segment }

// LANAt returns the LAN on a port, or None on a link.
func (n *Network) LANAt(p Port) LAN { return n.ports[p].lan }

// PortOf returns the router's port on a LAN.
func (n *Network) PortOf(l LAN) Port { return n.lans[l].port }

// HostsOn returns a LAN's hosts.
func (n *Network) HostsOn(l LAN) []Host { return n.lans[l].hosts }

// LANOf returns a host's LAN.
func (n *Network) LANOf(h Host) LAN { return n.hosts[h].lan }

// Gateway returns the router's port on a host's LAN.
func (n *Network) Gateway(h Host) Port { return n.lans[n.hosts[h].lan].port }

// HomeOf returns the router that a host sits behind.
func (n *Network) HomeOf(h Host) Router { return n.ports[n.Gateway(h)].router }

// Now is the simulated time.
func (n *Network) Now() time.Duration { return n.Sim.Now() }
