package node

import (
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/key"
	"graftsim/protocols/setup"
)

// Part is all that a multicast routing protocol declares of itself.
type Part struct {
	Name setup.Protocol
	// Keys have an effect under the protocols that list them.
	Keys []key.Any
	// Instant says that it acts at a distance, in no time. It then runs on one thread, with converged routes.
	Instant bool
	New     func(Run) Protocol
}

// Protocol is a Part with one run's settings.
type Protocol struct {
	// Start makes the protocol's part in one router. It is called for each in order, before the first event.
	Start func(Router) Forwarder
	// StartHosts, if set, takes the place of IGMP.
	StartHosts func(LAN) HostAgent
	// Messages are those that Receive handles.
	Messages []event.Message
	// Headroom is the most bytes that it puts around a packet.
	Headroom int
	// BySubnet says that its trees are for a source's LAN, not for the host.
	BySubnet bool
	// Floods says that it sends packets where nobody has asked for them, until they are pruned.
	Floods bool
	// Instant is the Part's, which New need not repeat.
	Instant bool
	// SourceSpecific says that it takes a group with one known source as source-specific.
	SourceSpecific bool
	// Paths is the way that its packets take.
	Paths Paths
	// Rendezvous returns the root of its shared trees. It is nil if there are none.
	Rendezvous func() RouterID

	// UsesMap says that it reads Router.Map. Its routes are then always converged.
	UsesMap bool

	Timing
	// Memory is how long a tree stays pruned at the least, with no packet to keep it so.
	Memory time.Duration
	// JoinMemory is how long the entries that a brief membership has made outlast it.
	JoinMemory time.Duration
	// Past is for how long a packet leaves a mark, if Memory is above 0. So much of a steady game's past is played.
	Past time.Duration

	// Check, if set, refuses settings that it cannot run with.
	Check    func() error
	Warnings []string
	// Estimate forecasts the bytes of all routers' state, and the transmissions that it takes to build.
	Estimate func(Size) (bytes, transmissions float64)
}

// Paths is the way that a protocol's packets take from one router to another.
type Paths uint8

// The ways.
const (
	ReversePaths Paths = iota // down the receiver's route to the source or to the rendezvous point
	ForwardPaths              // wrapped, along the source's route to the receiver
	SharedPaths               // up the source's route to the rendezvous point, and down the receiver's from where they meet
	AnyPaths                  // only the routers know
)

// Run is what a protocol is made from.
type Run struct {
	*setup.Config
	// SourceSpecific reports whether a group is in the source-specific range. It may be called once the run has begun.
	SourceSpecific func(Group) bool
	// Edges lists, in order, the routers at which hosts send and receive multicast, and with standby
	// those too to which a host may move. It may be called once the run has begun.
	Edges func(standby bool) []RouterID
	// Hosts and Groups are how many there are. They too may be called once the run has begun.
	Hosts, Groups func() int
	// Describe names a flow for users.
	Describe func(source HostID, g Group) string
	// Fail ends the run for a mistake that the protocol has made in a router.
	Fail func(r RouterID, at time.Duration, err error)
}

// Tunnels is what a protocol declares that brings multicast to the hosts whose routers give them none.
type Tunnels struct {
	// RelayOf has, for each router, the one to which its hosts tunnel, or None if they have native multicast.
	RelayOf []RouterID
	// Relays lists all that there are, in order.
	Relays []RouterID
	// Down and Up have the Message and Bytes of the headers toward a host and from it.
	Down, Up Outer
	// Messages are those that relays handle.
	Messages []event.Message
	// StartHost is called for each tunnel, and StartRelay for each router.
	StartHost  func(Tunnel) HostAgent
	StartRelay func(Router) Relay
	// SettleTime is how long after the last loss or fault a relay may still be wrong about a host.
	SettleTime time.Duration
	// RepairTime is how long after a fault a host may go without a relay that knows its groups, if nothing else is
	// lost.
	RepairTime time.Duration
}

// Size is a run's size, as far as it can be told without running it.
type Size struct {
	Routers, Groups float64
	Flows           float64 // pairs of a source and a group, over the whole run
	Tree            float64 // routers on one flow's tree
}
