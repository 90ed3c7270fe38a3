package grouping

import (
	"time"

	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
	"graftsim/topology/arena"
)

// entity is entity-based grouping: a player sends to a group of its own, and
// says where it is on its cell's. The players' groups follow the cells'.
type entity struct {
	*Table
	cells *cells
	known []flat.Map[Player, acquaintance]
}

// acquaintance is what a player last heard of another.
type acquaintance struct {
	at       arena.Point
	heardAt  time.Duration
	step     int32
	ownGroup bool
	followed [2]bool // its group, and its detail group
}

func newEntity(t *Table) Strategy { return newEntities(t, 1) }

func newEntities(t *Table, cellLayers int) *entity {
	return &entity{Table: t, cells: newCells(t, cellLayers), known: make([]flat.Map[Player, acquaintance], len(t.Vision))}
}

func (e *entity) Groups() int { return e.cells.Groups() + e.layers()*len(e.known) }

func (e *entity) Label(g Group) Label {
	own := int(g) - e.cells.Groups()
	if own < 0 {
		return e.cells.Label(g)
	}
	return Label{Cell: ipnet.None, Owner: Player(own % len(e.known)), Detail: own >= len(e.known)}
}

func (e *entity) groupOf(p Player, detail bool) Group {
	if detail {
		p += Player(len(e.known))
	}
	return Group(e.cells.Groups()) + Group(p)
}

func (e *entity) Destinations(p Player, detail bool, into []Group) []Group {
	return append(into, e.groupOf(p, detail))
}

func (e *entity) Announcements(p Player, into []Group) []Group {
	return e.cells.Destinations(p, false, into)
}

func (e *entity) Move(p Player) {
	e.cells.Move(p)
	if e.Lockstep {
		return
	}
	// Everybody near is heard once a step. Half a step more allows for delay.
	silentSince := e.Sim.Now() - e.StepTime*3/2
	e.dropSilent(p, func(a *acquaintance) bool { return a.heardAt < silentSince })
	for other, a := range e.known[p].All() {
		e.follow(p, other, a)
	}
}

func (e *entity) Settle(p Player) {
	e.dropSilent(p, func(a *acquaintance) bool { return a.step < e.Step[p] })
}

func (e *entity) dropSilent(p Player, silent func(*acquaintance) bool) {
	e.known[p].DeleteFunc(func(other Player, a *acquaintance) bool {
		if !silent(a) {
			return false
		}
		a.ownGroup = false
		e.follow(p, other, a)
		return true
	})
}

func (e *entity) Forget(p Player) { e.known[p].Clear() }

func (e *entity) Hear(p Player, b Beacon) {
	a, _ := e.known[p].Put(b.From)
	if b.Step < a.step {
		return
	}
	a.at, a.heardAt, a.step, a.ownGroup = b.At, e.Sim.Now(), b.Step, b.OwnGroup
	if b.Discovery || !e.Lockstep {
		e.follow(p, b.From, a)
	}
}

// follow joins or leaves another player's groups by what is known of it.
func (e *entity) follow(p, other Player, a *acquaintance) {
	radii := [2]float64{e.Vision[p], e.Vision[p] * e.Near}
	for layer := range e.layers() {
		wanted := a.ownGroup && e.At[p].Within(a.at, radii[layer]+e.Margin)
		if wanted == a.followed[layer] {
			continue
		}
		if a.followed[layer] = wanted; wanted {
			e.Members.Want(p, e.groupOf(other, layer == 1))
		} else {
			e.Members.Drop(p, e.groupOf(other, layer == 1))
		}
	}
}
