package node

import (
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"graftsim/protocols/router"
)

// Router is one router, as the built-in protocols in it see it.
type Router interface {
	router.Router
	Numbering() Numbering
	// Ports is the number of its links and of the LANs that it serves. Tunnels to hosts have ports beyond all LANs.
	Ports() Port

	// Dependent reports whether the neighbour on a port is believed to reach root through this router.
	Dependent(root RouterID, port Port) bool
	// Distance is the cost of the route to another router, if there is one.
	Distance(root RouterID) (cost int64, routed bool)
	// Rerouted is how a routing protocol tells the others of its changes.
	Rerouted(changes []RouteChange, why Cause)
	// Listen is how a membership protocol says that a LAN has gained or lost its listeners to a source, or to
	// AnySource.
	Listen(lan Port, g Group, source HostID, on bool, why Cause)

	Entries

	// Relay sends the packet that Forward is handling to neighbours, under headers that list their targets.
	// Their Forward gets it with no port.
	Relay(copies []Wrapped)
	// Originate does the same with one of the router's own messages.
	Originate(p Packet, copies []Wrapped, why Cause)
	// Accept queues the message that Forward is handling for the router's processor, and so for Receive.
	Accept()
}

// Entries is how a protocol sets a router's forwarding entries, as a routing daemon does in a kernel. A large run has too
// many for the router to hold a copy of each. So it holds those that packets use, asks Forwarder.Outgoing about the
// others, and is given each change by itself.
type Entries interface {
	// AddEntry takes a place in the multicast table, and reports whether there was one. RemoveEntry frees it.
	AddEntry(source HostID, g Group) bool
	RemoveEntry()
	// SetBranch adds a link to an entry or takes it out, and returns that as the cause of what follows.
	// With AnySource and no group, the entry is that of the packets that have no other, on whichever side the link is.
	SetBranch(source HostID, g Group, link Port, on bool, why Cause) Cause
	// AddTunnel adds a router to those for which an entry wraps its packets.
	AddTunnel(source HostID, g Group, to RouterID)

	// Cache has the router forward a flow from one port to others by itself, with no call of Forward.
	// That ends with the next SetBranch or AddTunnel that names its source. AnySource names none.
	Cache(source HostID, g Group, in Port, out []Port)
	// Uncache ends it for any other reason. It returns when the cache was last used, or 0.
	Uncache(source HostID, g Group) time.Duration
}

// Wrapped is a copy for one link. Its header never changes once it is sent.
type Wrapped struct {
	Out   Port
	Outer *Outer
}

// Toward is the port on which a router expects a source's packets, or None.
func Toward(r router.Router, source HostID) Port { return router.Toward(r, source) }

// ListeningPorts appends the LANs on which anybody wants a group, whatever sources they name.
func ListeningPorts(r Router, g Group, into []Port) []Port {
	first := len(into)
	for _, l := range r.Listeners(g) {
		into = append(into, l.Port)
	}
	if len(into) < first+2 {
		return into
	}
	slices.Sort(into[first:])
	return into[:first+len(slices.Compact(into[first:]))]
}

// Routes is one router's routes.
type Routes interface {
	Upstream(root RouterID) Port
	Dependent(root RouterID, port Port) bool
	Distance(root RouterID) (cost int64, routed bool)
}

// Agent is one protocol in one router. Package router describes its methods.
type Agent interface {
	Receive(p *Packet, in Port, why Cause)
	LinkChanged(port Port, up bool, why Cause)
	Leftovers() int
	// PowerChanged says that the router has failed, and so lost its state, or has restarted.
	PowerChanged(up bool, why Cause)
}

// Forwarder is a multicast routing protocol that keeps its own table. Between windows several threads
// may call Outgoing, Tunnels and the methods of Table, which must change nothing. Outgoing may name a port twice.
type Forwarder interface {
	router.Agent
	Agent
	Table
	// Forward handles a multicast packet that the router's cache has not. One that comes wrapped has no port.
	Forward(c Copy, in Port, why Cause)
}

// Wrapper is a Forwarder whose packets may leave their source's router wrapped.
type Wrapper interface {
	// Tunnels reports whether a packet from one of the router's LANs would go to a distant router.
	Tunnels(source HostID, g Group, to RouterID) bool
}

// Follower is a Forwarder whose state depends on where hosts are.
type Follower interface {
	// HostMoved is called in every router, between windows, when Locate has begun to give another router for a host.
	HostMoved(h HostID, from RouterID, why Cause)
}

// Dated is a Forwarder that cannot always say which branch has opened. It then calls SetBranch with no link.
type Dated interface {
	// OpenedAt is when a port that Outgoing names became one of those, or a later time at which it may have.
	OpenedAt(source HostID, g Group, out Port) time.Duration
}

// Flawed is a Forwarder whose specification may rightly get a flow wrong.
type Flawed interface {
	KnownFlaws(source HostID, g Group) Flaws
}

// Flaws is a set of wrongs that the checker must not report as bugs.
type Flaws uint8

// The flaws.
const (
	MayStarve Flaws = 1 << iota // a member may get nothing
	MayLeak                     // a branch may serve nobody
)

// Tunnelled takes the place of a port for a copy that is meant for a router, whichever way it comes.
const Tunnelled Port = -2

// LAN is one LAN, as its hosts' membership protocol sees it.
type LAN interface {
	Clock
	Random() *rand.Rand
	Numbering() Numbering
	// Gateway is the LAN's router and its port there, for a protocol that needs no messages.
	Gateway() (Router, Port)
	Hosts() iter.Seq[HostID]
	Send(from HostID, p Packet, why Cause)
}

// Tunnel is a LAN of one host, whose messages go to its relay.
type Tunnel interface {
	LAN
	// Anycast sends a message to the tunnel's relay if a route leads there, and else to the nearest that has one.
	Anycast(p Packet, why Cause)
	// MoveTo has the tunnel end at a relay, and then calls done.
	// If that is another, it takes until the end of the window.
	MoveTo(relay RouterID, why Cause, done OnExpiry)
}

// Relay is a router's end of its tunnels.
type Relay interface {
	Agent
	// Forget ends the memberships of a host whose tunnel is about to move away.
	Forget(h HostID, why Cause)
}

// HostAgent is a membership protocol in all hosts of one LAN.
type HostAgent interface {
	// Change says that a host has joined or left a group for a source, or for AnySource.
	Change(h HostID, g Group, source HostID, on bool, why Cause)
	// Hear handles a control message on the LAN.
	Hear(p *Packet, why Cause)
	// Leftovers is the number of records that the protocol keeps.
	Leftovers() int
}
