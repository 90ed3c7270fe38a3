package grouping

// hybrid lets each sender choose. In a crowd, where nearly all who hear its cell
// can see it, it uses the cell's group; alone, a group of its own. Everybody
// listens to cells, so a sender can go back to its cell at once.
type hybrid struct {
	*entity
	modes []mode
}

type mode uint8

const (
	newcomer mode = iota // it has had no step in which to hear its neighbours
	onCell
	switching // it announces its own group, and stays on the cell for a step while listeners join
	onOwn
)

func newHybrid(t *Table) Strategy {
	return &hybrid{entity: newEntities(t, t.layers()), modes: make([]mode, len(t.Vision))}
}

func (h *hybrid) Move(p Player) {
	h.entity.Move(p)
	seen := 0
	for _, a := range h.known[p].All() {
		if h.At[p].Within(a.at, h.Vision[p]) {
			seen++
		}
	}
	switch m := &h.modes[p]; {
	case *m == newcomer || seen >= h.Crowd:
		*m = onCell
	case *m != onCell:
		*m = onOwn
	case 4*seen < 3*h.Crowd: // well below the threshold, or it would switch back and forth
		*m = switching
	}
}

func (h *hybrid) Destinations(p Player, detail bool, into []Group) []Group {
	if h.modes[p] == onOwn {
		return h.entity.Destinations(p, detail, into)
	}
	return h.cells.Destinations(p, detail, into)
}

func (h *hybrid) Announcements(p Player, into []Group) []Group {
	if h.modes[p] == onCell {
		return into // its updates say where it is
	}
	return h.entity.Announcements(p, into)
}

func (h *hybrid) Forget(p Player) {
	h.entity.Forget(p)
	h.modes[p] = newcomer
}
