package setup

import "time"

// Protocol is the name of a multicast routing protocol.
type Protocol string

// Routing is how routers come by their routes.
type Routing string

// The values of multicast.routing.
const (
	Converged      Routing = "converged"
	DistanceVector Routing = "distance-vector"
)

// Multicast chooses the protocols.
type Multicast struct {
	Protocol       Protocol
	Routing        Routing
	DetectionDelay time.Duration
	// Deployment is the share of routers whose hosts have native multicast. The other hosts use AMT.
	Deployment float64

	// These follow from the protocol, and protocols.InForce sets them.
	Instant        bool // its trees change at once and for free, with no IGMP
	SourceSpecific bool // members name a source where they know it
}

// IGMP holds the settings of RFC 2236 §8 and RFC 3376 §8. Intervals are at least 100 ms.
type IGMP struct {
	Version              int
	Robustness           int
	QueryInterval        time.Duration
	ResponseInterval     time.Duration
	StartupQueryInterval time.Duration
	LastMemberInterval   time.Duration
	LastMemberCount      int
	UnsolicitedInterval  time.Duration
	ReportDelay          time.Duration
	FastLeave            bool
}

// Centre stands for the router at the centre of the graph.
const Centre = -1
