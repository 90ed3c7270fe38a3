package pim

import (
	"math"
	"slices"
	"time"

	"graftsim/protocols/internal/node"
)

const never = time.Duration(math.MaxInt64)

// group is a router's state for one group. Each list is in order of source, so that (*,G) comes first.
type group struct {
	entries []entry
	holds   []hold
	wakeAt  time.Duration // no timer runs out sooner
	id      node.Group
	ssm     bool
	// overflowed says that its last Join(*,G) had no room for all its (S,G,rpt) prunes.
	overflowed bool
	// room is where the lists begin. It is enough for most groups of one source, which then take one allocation.
	room struct {
		entries [2]entry
		holds   [2]hold
	}
}

// entry is the (*,G) state, or one (S,G)'s.
type entry struct {
	keepaliveEnd time.Duration // 0 unless the keepalive timer runs
	source       node.HostID
	joinedVia    node.Port // where its last Join went, or None
	joinDesired  bool
	sptBit       bool
	cached       bool // the router forwards it by itself
	rptPruned    bool // it has pruned this source off the shared tree upstream
}

// hold is a downstream neighbour's join, or its (S,G,rpt) prune.
type hold struct {
	expires time.Duration
	source  node.HostID
	link    heldLink
}

// heldLink is a port, and whether the hold is an (S,G,rpt) prune.
type heldLink int32

func linkOf(port node.Port, rpt bool) heldLink {
	if rpt {
		return heldLink(port)<<1 | 1
	}
	return heldLink(port) << 1
}

func (l heldLink) port() node.Port { return node.Port(l >> 1) }
func (l heldLink) rpt() bool       { return l&1 != 0 }

// group returns a group's state, which is empty and kept nowhere if the router has none.
func (r *router) group(id node.Group) *group {
	if g := r.groups.Get(id); g != nil {
		return *g
	}
	return &group{id: id, ssm: r.run.SourceSpecific(id), wakeAt: never}
}

// entryAt is where a source's entry is or would be.
// The searches are written out, since those of package slices call a function at each step.
func (g *group) entryAt(source node.HostID) int {
	low, high := 0, len(g.entries)
	for low < high {
		if middle := (low + high) / 2; g.entries[middle].source < source {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// entry returns a source's, or nil. It holds until an entry is added or removed.
func (g *group) entry(source node.HostID) *entry {
	if i := g.entryAt(source); i < len(g.entries) && g.entries[i].source == source {
		return &g.entries[i]
	}
	return nil
}

// shared returns the (*,G) entry, or nil.
func (g *group) shared() *entry {
	if len(g.entries) > 0 && g.entries[0].source == node.AnySource {
		return &g.entries[0]
	}
	return nil
}

// holdsAt returns where a source's holds are or would be.
func (g *group) holdsAt(source node.HostID) (first, end int) {
	for high := len(g.holds); first < high && source != node.AnySource; {
		if middle := (first + high) / 2; g.holds[middle].source < source {
			first = middle + 1
		} else {
			high = middle
		}
	}
	for end = first; end < len(g.holds) && g.holds[end].source == source; {
		end++
	}
	return first, end
}

// sharedHolds are the (*,G) joins.
func (g *group) sharedHolds() []hold {
	end := 0
	for end < len(g.holds) && g.holds[end].source == node.AnySource {
		end++
	}
	return g.holds[:end]
}

func (g *group) holdsOf(source node.HostID) []hold {
	first, end := g.holdsAt(source)
	return g.holds[first:end]
}

// holdAt returns where a hold is or would be, and whether it is there.
func (g *group) holdAt(source node.HostID, link heldLink) (int, bool) {
	first, end := g.holdsAt(source)
	for first < end && g.holds[first].link != link {
		first++
	}
	return first, first < end
}

// need returns a source's entry, made if need be, or nil if the router's table is full.
// The caller must update it, which removes it again if it stays empty.
func (r *router) need(g *group, source node.HostID) *entry {
	i := g.entryAt(source)
	if i < len(g.entries) && g.entries[i].source == source {
		return &g.entries[i]
	}
	if !r.net.AddEntry(source, g.id) {
		return nil
	}
	if len(g.entries) == 0 {
		r.groups.Set(g.id, g)
		g.entries, g.holds = g.room.entries[:0], g.room.holds[:0]
	}
	g.entries = insert(g.entries, i, entry{source: source, joinedVia: node.None})
	return &g.entries[i]
}

// insert is slices.Insert, but grows a list by a quarter. Doubling would leave a third of a large run's memory empty.
func insert[T entry | hold](list []T, i int, item T) []T {
	if len(list) == cap(list) {
		list = append(slices.Grow([]T(nil), len(list)+len(list)/4+2), list...)
	}
	list = list[:len(list)+1]
	copy(list[i+1:], list[i:])
	list[i] = item
	return list
}

func (r *router) remove(g *group, source node.HostID) {
	i := g.entryAt(source)
	g.entries = slices.Delete(g.entries, i, i+1)
	if len(g.entries) == 0 {
		r.groups.Delete(g.id)
	}
	r.net.RemoveEntry()
}

func (r *router) wakeBy(g *group, at time.Duration) {
	if at < g.wakeAt {
		g.wakeAt = at
		r.deadlines.Add(at, g.id)
	}
}

func (r *router) cache(g *group, e *entry, in node.Port, out []node.Port) {
	if e != nil {
		r.net.Cache(e.source, g.id, in, out)
		e.cached = true
	}
}

// uncache has the next packet of a source come to Forward, and takes the cache's last one for the keepalive timer.
func (r *router) uncache(g *group, e *entry) {
	if !e.cached {
		return
	}
	e.cached = false
	if usedAt := r.net.Uncache(e.source, g.id); usedAt > 0 && e.keepaliveEnd != 0 {
		e.keepaliveEnd = max(e.keepaliveEnd, usedAt+r.config.Keepalive)
	}
}

// keepAlive runs the keepalive timer for d, and reports whether it had not been running.
func (r *router) keepAlive(g *group, e *entry, d time.Duration) (started bool) {
	started, e.keepaliveEnd = e.keepaliveEnd == 0, node.UseTime(r.net.Now())+d
	r.wakeBy(g, e.keepaliveEnd)
	return started
}

// wake ends whatever of a group's state is due.
func (r *router) wake(id node.Group) {
	g, now := r.group(id), r.net.Now()
	if g.wakeAt > now {
		return
	}
	g.wakeAt = 0 // the next time is worked out once, at the end
	r.dropHolds(g, func(h hold) bool { return h.expires <= now }, node.Cause{})
	for i := range g.entries {
		if e := &g.entries[i]; e.keepaliveEnd != 0 && e.keepaliveEnd <= now {
			r.uncache(g, e)
			if e.keepaliveEnd <= now {
				e.keepaliveEnd, r.touched = 0, append(r.touched, e.source)
			}
		}
	}
	next := r.runRegisterTimers(g)
	r.updateTouched(g)
	r.flush(node.Cause{Motive: node.Start}) // what a sender's start has built is taken down
	for _, h := range g.holds {
		next = min(next, h.expires)
	}
	for _, e := range g.entries {
		if e.keepaliveEnd != 0 {
			next = min(next, e.keepaliveEnd)
		}
	}
	g.wakeAt = never
	r.wakeBy(g, next)
}
