package dvmrp

import (
	"iter"
	"math"
	"slices"
	"time"

	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/node"
)

// tick is the grain of prune timers. Coarse times keep an entry small.
const tick = 100 * time.Millisecond

// ticks is a reading of the clock.
type ticks uint32

func ticksAt(t time.Duration) ticks { return ticks((t + tick - 1) / tick) }

func (t ticks) time() time.Duration { return time.Duration(t) * tick }

// entry is one router's state for one source network and group. It repeats what
// it needs of the router's routes and listeners, so that a message touches nothing else.
type entry struct {
	prunedUntil ticks     // when its own prune ends
	retryAt     ticks     // when that may be repeated
	upstream    node.Port // None at the source's router
	tries       uint8     // how often the prune has been repeated
	usedAfter   uint8     // the router's sweeps before its last data, modulo 256
	state       state
	flags       flags
}

type flags uint8

const (
	listened flags = 1 << iota // a LAN other than the source's has members
	cached                     // the router has been given it to forward by itself
	// doubtful says that an old ack was taken for a newer graft's. If that graft was lost,
	// the branch stays cut until its prune runs out, which is a flaw of the protocol.
	doubtful
	watched // it is on the router's watch list, even if it has been removed
)

// Besides the end of its prune, a link's neighbour may stand in these ways.
const (
	unpruned    ticks = 0
	independent ticks = math.MaxUint32 // it does not depend on this router for the source
)

func (t ticks) isPrune() bool { return t != unpruned && t != independent }

type state uint8

const (
	absent state = iota
	forwarding
	pruned
	grafting
)

// tree stores all routers' entries for one source network and group. A flood
// leaves one in every router, so arrays take the least memory, and keep what a
// packet meets on its way close together. Each router touches only its own part.
type tree struct {
	source  node.HostID // the network's first host
	group   node.Group
	root    node.RouterID
	moves   uint32  // how often the source has moved to another root, which outdates the messages in flight
	entries []entry // by router
	held    []ticks // by link port of any router: when the neighbour's prune ends
}

// IsBody lets a message point to its tree, which saves its receiver the search.
func (*tree) IsBody() {}

// store has all trees. A router may see one that another thread is adding
// sooner or later, but only while its own entry there is absent.
type store struct {
	routers, ports int
	trees          node.Flows[tree]
	byRoot         flat.Lists[node.Sourced[tree]] // in order of their making
}

// add makes a tree. Only its root does so, with the first packet.
func (s *store) add(source node.HostID, g node.Group, root node.RouterID) *tree {
	t := &tree{source: source, group: g, root: root, entries: make([]entry, s.routers), held: make([]ticks, s.ports)}
	s.trees.Add(source, g, t)
	s.addToRoot(t)
	return t
}

func (s *store) addToRoot(t *tree) {
	s.byRoot.Replace(int(t.root), func(list []node.Sourced[tree]) []node.Sourced[tree] {
		return append(list, node.Sourced[tree]{Source: t.source, Record: t})
	})
}

// reroot moves those of a source's trees that are still at its old root.
func (s *store) reroot(source node.HostID, from, to node.RouterID) {
	var staying []node.Sourced[tree]
	for _, t := range s.byRoot.At(int(from)) {
		if t.Source != source {
			staying = append(staying, t)
			continue
		}
		t.Record.root = to
		t.Record.moves++
		s.addToRoot(t.Record)
	}
	s.byRoot.Replace(int(from), func([]node.Sourced[tree]) []node.Sourced[tree] { return staying })
}

// flow is one router's part of a tree.
type flow struct {
	*tree
	*entry
}

// find returns the router's entry for a source and a group, and whether it has one.
func (r *router) find(source node.HostID, g node.Group) (flow, bool) {
	return r.in(r.store.trees.Find(source, g))
}

func (r *router) in(t *tree) (flow, bool) {
	if t == nil {
		return flow{}, false
	}
	return flow{t, &t.entries[r.id]}, t.entries[r.id].state != absent
}

// treeOf returns the tree that a packet or a message belongs to, or nil.
func (r *router) treeOf(p *node.Packet) *tree {
	if t, named := p.Body.(*tree); named {
		return t
	}
	return r.store.trees.Find(r.net.Locate(p.Source).Network, p.Group)
}

// prunes is how the neighbour on each link stands.
func (r *router) prunes(t *tree) []ticks { return t.held[r.firstPort:][:r.links] }

// among yields the router's entries in some trees.
func (r *router) among(trees []node.Sourced[tree]) iter.Seq[flow] {
	return func(yield func(flow) bool) {
		for batch := range slices.Chunk(trees, fetchBatch) {
			r.fetch(batch)
			for _, t := range batch {
				if f, exists := r.in(t.Record); exists && !yield(f) {
					return
				}
			}
		}
	}
}

const fetchBatch = 64

// fetch reads the router's part of some trees, so that its waits for memory overlap.
//
//nolint:unparam // without the result, or inlined, the reads would be dropped
//go:noinline
func (r *router) fetch(trees []node.Sourced[tree]) (sum ticks) {
	for _, t := range trees {
		sum += t.Record.entries[r.id].retryAt
		if r.links > 0 {
			sum += t.Record.held[r.firstPort]
		}
	}
	return sum
}

// all yields all of the router's entries.
func (r *router) all(yield func(flow) bool) {
	for root := 0; r.count > 0 && root < r.store.byRoot.Len(); root++ {
		for f := range r.among(r.store.byRoot.At(root)) {
			if !yield(f) {
				return
			}
		}
	}
}

// add makes an entry, unless the router's table is full.
func (r *router) add(t *tree, source node.HostID, g node.Group) (flow, bool) {
	if !r.net.AddEntry(source, g) {
		return flow{}, false
	}
	if t == nil {
		t = r.store.add(source, g, r.net.Locate(source).Router)
	}
	r.count++
	if !r.sweeper.Running() {
		r.startSweeps()
	}
	f := flow{t, &t.entries[r.id]}
	*f.entry = entry{state: forwarding, upstream: r.net.Upstream(t.root), flags: f.flags & watched}
	for port := range r.links {
		r.noteDependent(f, port)
	}
	r.noteListeners(f)
	return f, true
}

// noteDependent notes whether a neighbour depends on the router, and forgets its prune.
func (r *router) noteDependent(f flow, port node.Port) {
	r.prunes(f.tree)[port] = independent
	if r.net.Dependent(f.root, port) {
		r.prunes(f.tree)[port] = unpruned
	}
}

func (r *router) noteListeners(f flow) {
	f.flags &^= listened
	if len(r.addLANs(f.tree, r.outgoing[:0])) > 0 {
		f.flags |= listened
	}
}

func (r *router) uncache(f flow) {
	if f.flags&cached != 0 {
		f.flags &^= cached
		r.net.Uncache(f.source, f.group)
	}
}

// remove removes an entry, with the prunes that it has received.
func (r *router) remove(f flow) {
	r.endGraft(f)
	if f.flags&doubtful != 0 {
		r.flushed.Set(f.root, true)
	}
	f.state = absent
	r.count--
	r.uncache(f)
	r.net.RemoveEntry()
}
