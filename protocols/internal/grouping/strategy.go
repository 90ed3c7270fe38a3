// Package grouping decides which groups a player joins and sends to. How those
// groups are carried is the architecture's business.
package grouping

import (
	"time"

	"graftsim/engine"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

type (
	// Player is a player's host.
	Player = ipnet.Host
	// Group is numbered by the strategy, from 0.
	Group = ipnet.Group
)

// Strategy is the grouping logic of all players. For any one of them it may use
// only that player's own state and what Hear has told it.
type Strategy interface {
	// Groups is the number of groups.
	Groups() int
	// Label says what a group stands for.
	Label(Group) Label
	// Move lets a player at a new position change its memberships.
	Move(Player)
	// Destinations appends the groups to which a player sends an update. A detail
	// update is one that distant players can do without.
	Destinations(p Player, detail bool, into []Group) []Group
}

// Discoverer is a Strategy whose players find each other by messages.
type Discoverer interface {
	// Announcements appends the groups to which a player sends this step's discovery message.
	Announcements(p Player, into []Group) []Group
	// Hear tells a player what a message says of its sender.
	Hear(Player, Beacon)
	// Settle ends a lockstep round of discovery, in which silence means leave.
	Settle(Player)
	// Forget clears the memory of a player who logs out.
	Forget(Player)
}

// Abstract is a Strategy whose groups have nothing to do with the playing area.
type Abstract interface {
	// Period lets a player change its memberships before each update.
	Period(Player)
	// Audience appends the other players to whom a player's updates are relevant.
	Audience(p Player, into []int32) []int32
}

// Beacon is what every discovery message and update says of its sender.
type Beacon struct {
	At        arena.Point
	From      Player
	Step      int32
	OwnGroup  bool // it sends to a group of its own, or is about to
	Discovery bool // this is a discovery message
}

// Label says what a group stands for.
type Label struct {
	Cell   int32  // or None
	Owner  Player // or None
	Detail bool
}

// Table is what strategies are made from and work on.
type Table struct {
	setup.Grouping
	Sim      *engine.Sim
	Seed     engine.Seed
	StepTime time.Duration
	Lockstep bool         // joins and leaves of entity groups follow the rounds of the paper
	Tiling   arena.Tiling // nil for a strategy without cells
	Members  *Memberships

	// Each player's own state.
	Vision []float64
	At     []arena.Point
	Step   []int32
}

// layers is 2 if each group has a twin for the updates that only near players get.
func (t *Table) layers() int { return min(t.FarEvery, 2) }

type definition struct {
	make  func(*Table) Strategy
	cells bool
}

func strategies() map[setup.Strategy]definition {
	return map[setup.Strategy]definition{
		setup.Broadcast: {make: newBroadcast},
		setup.Cell:      {make: newCell, cells: true},
		setup.Entity:    {make: newEntity, cells: true},
		setup.Hybrid:    {make: newHybrid, cells: true},
		setup.Random:    {make: newRandom},
	}
}

// TilingOf returns the cells that a strategy uses, or nil.
func TilingOf(g setup.Grouping) arena.Tiling {
	switch {
	case !strategies()[g.Strategy].cells:
		return nil
	case g.Shape == setup.Hexagon:
		return arena.Hexagons(g.Grid)
	}
	return arena.Squares(g.Grid)
}
