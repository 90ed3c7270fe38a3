package setup

import (
	"cmp"
	"time"

	"graftsim/topology/arena"
)

// Phase is how the players' steps line up.
type Phase string

// The values of game.phase.
const (
	Staggered Phase = "staggered"
	Lockstep  Phase = "lockstep"
)

// Spacing is how a step's updates are spread over it.
type Spacing string

// The values of game.spacing.
const (
	PaperSpacing Spacing = "paper" // the k-th of n at k/(n+1) of the step
	EvenSpacing  Spacing = "even"  // 1/n of the step apart, from step to step too
)

// Game is the game of Zou, Ammar and Diot. Sizes are UDP payloads in bytes.
type Game struct {
	Side            float64 // of the area in metres, or 0
	Players         int
	Step            time.Duration
	MessagesPerStep int
	Vision          arena.Distribution
	Movement        arena.Movement
	Phase           Phase
	Spacing         Spacing
	UpdateBytes     int
	InputBytes      int
	DiscoveryBytes  int
	SessionBytes    int

	Continuous      bool
	NPCs            int
	EventsPerSecond float64
	EventBytes      int

	ChangesPerSecond float64
	Entities         []EntityClass // [[entity]]
}

// Strategy is a way of grouping players.
type Strategy string

// The values of grouping.strategy.
const (
	Broadcast Strategy = "broadcast"
	Cell      Strategy = "cell"
	Entity    Strategy = "entity"
	Hybrid    Strategy = "hybrid"
	Random    Strategy = "random"
)

// Shape is the shape of a cell.
type Shape string

// The values of grouping.shape.
const (
	Square  Shape = "square"
	Hexagon Shape = "hexagon"
)

// Listen is which cells a player listens to.
type Listen string

// The values of grouping.listen.
const (
	ListenVisible Listen = "visible" // all that it can see, sending to its own
	ListenHome    Listen = "home"    // its own, sending to all from which it could be seen
)

// Grouping decides which groups a player joins and sends to. A strategy ignores
// the settings that do not concern it, so that one scenario can sweep strategies.
type Grouping struct {
	Strategy Strategy
	Grid     int
	Shape    Shape
	Listen   Listen
	Linger   time.Duration
	Margin   float64
	Crowd    int
	FarEvery int
	Near     float64

	Groups      int
	Memberships int
	SwitchRate  float64
}

// Kind is a value of architecture.kind: all that the rest of a run knows of an architecture. Each declares its own.
type Kind struct {
	Name string
	// Transport is the one that it uses unless a scenario names another.
	Transport Transport
	// Provided says that somebody runs hosts for the players, such as servers or reflectors.
	Provided bool
	// Served says that servers run the game and the players' grouping, and choose what each is sent.
	Served bool
}

func (k Kind) String() string { return k.Name }

// Input is where a player's input is turned into state.
type Input string

// The values of architecture.input.
const (
	Local       Input = "local"
	Central     Input = "central"
	Distributed Input = "distributed"
)

// Transport is how a group's packets travel.
type Transport string

// The values of architecture.transport.
const (
	IPMulticast Transport = "multicast"
	Unicast     Transport = "unicast"
)

// Placement is where servers and reflectors go.
type Placement string

// The values of architecture.placement.
const (
	Spread      Placement = "spread"
	Centred     Placement = "centre"
	NearPlayers Placement = "near-players"
)

// Sharding is how several servers or reflectors share the work.
type Sharding string

// The values of architecture.sharding.
const (
	ByRegion Sharding = "region" // a player uses the nearest
	ByZone   Sharding = "zone"   // each server has a part of the playing area
)

// Architecture decides how groups are carried.
type Architecture struct {
	Kind      Kind
	Input     Input
	Transport Transport

	Server          int
	Placement       Placement
	ServerBandwidth float64

	Sites []int

	Sharding Sharding

	ServerDelay time.Duration
	ServerLoss  float64

	ServerCPU    time.Duration
	PlayerCPU    time.Duration
	SessionRetry time.Duration
}

// TransportUsed is the transport in force.
func (a Architecture) TransportUsed() Transport { return cmp.Or(a.Transport, a.Kind.Transport) }

// Netcode is the ways to send less. The zero value has none of them.
type Netcode struct {
	Budget        float64
	DeltaBytes    int
	DeadReckoning float64
	Heartbeat     time.Duration
}

// Cost holds the papers' prices, and the provider's.
type Cost struct {
	Alpha           float64
	Beta            float64
	InputProcessing float64
	Correlation     float64
	InputMessage    float64
	UpdateMessage   float64

	EgressPerGB   float64
	ServerPerHour float64
}
