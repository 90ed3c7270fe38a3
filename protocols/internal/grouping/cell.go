package grouping

import (
	"slices"

	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
)

// cells is cell-based grouping. Its groups are the cells and, with a lower rate
// for distant players, the cells again for detail updates.
type cells struct {
	*Table
	layers    int
	maxVision float64 // who may see a sender is not known to it, so it reaches as far as anybody sees
	found     []int32
	wanted    []Group
}

func newCell(t *Table) Strategy { return newCells(t, t.layers()) }

func newCells(t *Table, layers int) *cells {
	return &cells{Table: t, layers: layers, maxVision: slices.Max(t.Vision)}
}

func (c *cells) Groups() int { return c.layers * c.Tiling.Cells() }

func (c *cells) Label(g Group) Label {
	count := int32(c.Tiling.Cells())
	return Label{Cell: int32(g) % count, Owner: ipnet.None, Detail: int32(g) >= count}
}

func (c *cells) Move(p Player) {
	vision := c.Vision[p]
	if c.Listen == setup.ListenHome {
		vision = 0
	}
	c.wanted = c.within(p, vision+c.Margin, false, c.wanted[:0])
	if c.layers > 1 {
		c.wanted = c.within(p, vision*c.Near+c.Margin, true, c.wanted)
	}
	c.Members.Select(p, Group(c.Groups()), c.wanted)
}

func (c *cells) Destinations(p Player, detail bool, into []Group) []Group {
	switch {
	case c.Listen != setup.ListenHome:
		return c.within(p, 0, detail, into)
	case detail:
		return c.within(p, c.maxVision*c.Near, true, into)
	}
	return c.within(p, c.maxVision, false, into)
}

// within appends the groups of the cells that a disc around the player meets.
func (c *cells) within(p Player, radius float64, detail bool, into []Group) []Group {
	first := Group(0)
	if detail {
		first = Group(c.Tiling.Cells())
	}
	if radius == 0 {
		return append(into, first+Group(c.Tiling.Home(c.At[p])))
	}
	c.found = c.Tiling.Within(c.At[p], radius, c.found[:0])
	for _, cell := range c.found {
		into = append(into, first+Group(cell))
	}
	return into
}
