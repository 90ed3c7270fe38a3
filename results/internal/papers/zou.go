// Package papers holds the cost formulas of Zou, Ammar and Diot ("An Evaluation of
// Grouping Techniques for State Dissemination in Networked Multi-User Games") and of
// Bauer et al. ("Communication Architectures for Massive Multi-Player Games").
// A formula that has no value gives NaN or an infinity.
package papers

import (
	"math"

	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

// Counts are Zou's joins, leaves and receptions for each player and step.
type Counts struct {
	JCell, LCell, RCell float64
	JEnt, LEnt, REnt    float64
}

// PerPlayer divides a census by its player-steps.
func PerPlayer(c arena.Counts) Counts {
	each := func(total int64) float64 { return float64(total) / float64(c.Players) }
	return Counts{
		each(c.CellJoins), each(c.CellLeaves), each(c.CellReceptions),
		each(c.EntityJoins), each(c.EntityLeaves), each(c.EntityReceptions),
	}
}

// Zou is the cost model of equations 2 and 3. With no leaves it is the static model of section 3.
type Zou struct {
	Counts
	N, Alpha, Beta float64 // messages per step, and the two prices
}

// NewZou prices counts as a scenario says.
func NewZou(c *setup.Config, counts Counts) Zou {
	return Zou{counts, float64(c.Game.MessagesPerStep), c.Cost.Alpha, c.Cost.Beta}
}

// Cell is equation 2.
func (z Zou) Cell() float64 { return z.N*z.RCell + z.Beta*(z.JCell+z.LCell) }

// Entity is equation 3.
func (z Zou) Entity() float64 {
	return z.N*z.REnt + z.Alpha*z.RCell + z.Beta*(z.JCell+z.JEnt+z.LCell+z.LEnt)
}

// Cost is the cost of a strategy. For broadcast, the counts must be those of a single cell.
func (z Zou) Cost(s setup.Strategy) float64 {
	switch s {
	case setup.Broadcast, setup.Cell:
		return z.Cell()
	case setup.Entity:
		return z.Entity()
	}
	return math.NaN()
}

// CrossingN is the number of messages per step above which entity grouping is cheaper.
func (z Zou) CrossingN() float64 {
	return (z.Alpha*z.RCell + z.Beta*(z.JEnt+z.LEnt)) / (z.RCell - z.REnt)
}

// CrossingBeta is the β above which cell grouping is cheaper, by equations 2 and 3.
func (z Zou) CrossingBeta() float64 { return z.saving() / (z.JEnt + z.LEnt) }

// PrintedCrossingBeta is the same as section 6 prints it, over the cells' joins and leaves.
func (z Zou) PrintedCrossingBeta() float64 { return z.saving() / (z.JCell + z.LCell) }

func (z Zou) saving() float64 { return (z.N-z.Alpha)*z.RCell - z.N*z.REnt }
