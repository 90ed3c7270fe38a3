// Package setup describes one run in plain values, with files already read.
// The keys_*.go files say what each field means, with its key, default and range. Rates are in bit/s,
// lengths in sides of the area, and routers are indexes into Network.Routers.
package setup

import (
	"time"

	"graftsim/protocols/key"
	"graftsim/protocols/router"
	"graftsim/protocols/strategy"
	"graftsim/topology"
)

// Steady is the Age of a game that has long been going, and whose players are at their first places at time 0.
// Scripts and recordings have no past, so for them it is 0.
const Steady time.Duration = -1

// ToTheEnd is the Duration of a run that lasts as long as its recording. Loading replaces it.
const ToTheEnd time.Duration = -1

// Config is everything that decides a run. A run never changes it, so parallel
// runs may share its network, script and recording.
type Config struct {
	Seed        uint64
	Replication int // from 0; with Seed it picks every random stream
	Warmup      time.Duration
	Duration    time.Duration
	Age         time.Duration
	Verify      bool // check invariants; it changes no result
	PerPlayer   bool

	Network *topology.Network // connected, with every link's delay, bandwidth and loss filled in
	Metric  topology.Metric
	Queue   time.Duration
	MTU     int

	Hosts     Hosts
	Routers   Routers
	Multicast Multicast
	IGMP      IGMP

	Game         Game
	Grouping     Grouping
	Architecture Architecture
	Netcode      Netcode
	Cost         Cost
	Script       *Script // replaces the game if set
	// AddedStrategy makes the strategy that Grouping.Strategy names, if that is not built in. It may be called often, and at once.
	AddedStrategy func(strategy.Game) (strategy.Strategy, error)
	// AddedProtocols are more values of Multicast.Protocol.
	AddedProtocols []router.Protocol

	// Values are those of the keys that parts declare for themselves.
	Values key.Values

	Faults       []Fault // [[fault]]
	RandomFaults RandomFaults
}

// Hosts describes the stub LANs and who is on them.
type Hosts struct {
	Bandwidth float64
	Delay     time.Duration
	Loss      float64
	PerLAN    int
	Locality  float64
	// Placed (hosts.file) names the hosts and their routers. A game takes the
	// first Game.Players of them. If it is empty, hosts are placed at random.
	Placed []Host
	// Access ([[access]]) are the classes of line. A host whose class Placed does not
	// name is dealt one by the shares. If those are all 0, it stays on a LAN.
	Access []Access
	// Regions (hosts.regions) are where players come from, in order of name. If it is empty, all routers are as likely.
	Regions     []RegionShare
	Matchmaking Matchmaking
}

// RegionShare is a region's share of the players, relative to the sum of all shares.
type RegionShare = key.Share

// Matchmaking is where one replication's players come from.
type Matchmaking string

// The values of hosts.matchmaking.
const (
	Worldwide Matchmaking = "worldwide" // from all regions, by their shares
	Regional  Matchmaking = "regional"  // from one, drawn by the shares
)

// Access is a class of access line. Each host of the class has a line to itself.
type Access struct {
	Name     string        // name
	Share    float64       // share: relative to the sum of all classes' shares
	Up, Down float64       // up, down: bit/s
	Delay    time.Duration // delay: one way
	Jitter   time.Duration // jitter: the standard deviation of the extra delay
	Loss     float64       // loss: each way
	Burst    float64       // burst: the mean number of packets lost in a row; 0 is independent loss
}

// Host is a named host behind a router.
type Host struct {
	Name   string
	Router int    // an index into Network.Routers
	Access string // the name of one of Hosts.Access, or empty
	Region string // empty for its router's
	// Backhaul is the delay from its site to its router. It adds to that of its line or LAN.
	Backhaul time.Duration
}

// Routers describes what control messages and state cost a router.
type Routers struct {
	ControlDelay time.Duration
	ControlQueue int
	MaxEntries   int
}

// Script is a workload given action by action.
type Script struct {
	Hosts   []string // with Hosts.Placed, the same names in the same order
	Groups  []string
	Actions []Action // in order of time
}

// Verb is what a scripted host does.
type Verb uint8

// The verbs. A join by a member and a leave by a non-member do nothing.
const (
	Join Verb = iota
	Leave
	Send
)

// AnySource is the Source of a join or leave that names none.
const AnySource = -1

// Action is one row of a script.
type Action struct {
	At     time.Duration
	Host   int32  // an index into Script.Hosts
	Group  int32  // an index into Script.Groups
	Source int32  // join and leave: the one host to listen to (the optional source column), or AnySource
	Bytes  uint16 // send: the UDP payload
	Verb   Verb
}

// Fault takes a link or a router down.
type Fault struct {
	At       time.Duration // at: since the start of the run
	Duration time.Duration // duration: 0 is for good
	Link     int           // link: an index into Network.Links, or -1
	Router   int           // router: an index into Network.Routers, or -1
}

// HasFaults reports whether a link or a router may fail.
func (c *Config) HasFaults() bool {
	return len(c.Faults) > 0 || c.RandomFaults.LinkUptime > 0 || c.RandomFaults.RouterUptime > 0
}

// RandomFaults makes each link and router fail and return after exponential times.
type RandomFaults struct {
	LinkUptime   time.Duration
	RouterUptime time.Duration
	Repair       time.Duration
}

// End is when the players stop.
func (c *Config) End() time.Duration { return c.Warmup + c.Duration }

// UsesMulticast reports whether any packet of the run is multicast.
func (c *Config) UsesMulticast() bool {
	return c.Script != nil || c.Architecture.TransportUsed() == IPMulticast
}
