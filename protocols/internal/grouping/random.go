package grouping

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"graftsim/protocols/internal/ipnet"
)

// random is the abstract groups of Bauer et al.: each player is in h of N, and
// switches each membership with chance d a period.
type random struct {
	*Table
	slots   [][]Group
	streams []*rand.Rand // one for each player, so that every architecture sees the same switches
}

func newRandom(t *Table) Strategy {
	players, h := len(t.Vision), t.Memberships
	r := &random{Table: t, slots: make([][]Group, players), streams: make([]*rand.Rand, players)}
	// Dealing round makes the groups as equal as can be, and swapping mixes them without changing a size.
	for p := range players {
		for i := range h {
			r.slots[p] = append(r.slots[p], Group((p*h+i)%t.Groups))
		}
		r.streams[p] = t.Seed.Stream(fmt.Sprint("switches ", p))
	}
	mix := t.Seed.Stream("groups")
	for range 4 * players * h {
		a, b, i, j := r.slots[mix.IntN(players)], r.slots[mix.IntN(players)], mix.IntN(h), mix.IntN(h)
		if !slices.Contains(a, b[j]) && !slices.Contains(b, a[i]) {
			a[i], b[j] = b[j], a[i]
		}
	}
	return r
}

func (r *random) Groups() int { return r.Grouping.Groups }

func (*random) Label(Group) Label { return Label{Cell: ipnet.None, Owner: ipnet.None} }

func (r *random) Move(p Player) {
	for _, g := range r.slots[p] {
		r.Members.Want(p, g)
	}
}

func (r *random) Period(p Player) {
	slots, stream := r.slots[p], r.streams[p]
	for i, old := range slots {
		if len(slots) == r.Groups() || stream.Float64() >= r.SwitchRate {
			continue
		}
		next := old
		for slices.Contains(slots, next) {
			next = Group(stream.IntN(r.Groups()))
		}
		slots[i] = next
		r.Members.Drop(p, old)
		r.Members.Want(p, next)
	}
}

func (r *random) Destinations(p Player, _ bool, into []Group) []Group {
	return append(into, r.slots[p]...)
}

func (r *random) Audience(p Player, into []int32) []int32 {
	for _, g := range r.slots[p] {
		for _, other := range r.Members.Of(g) {
			if other != p && slices.Contains(r.slots[other], g) { // not one that only lingers
				into = append(into, int32(other))
			}
		}
	}
	slices.Sort(into)
	return slices.Compact(into)
}
