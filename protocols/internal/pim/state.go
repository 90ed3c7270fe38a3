// Package pim is Protocol Independent Multicast in sparse mode and its
// source-specific subset. Section numbers refer to RFC 7761.
//
// Links have two routers and LANs one, so there are no asserts, no election of
// a designated router, and no wait for a prune to be overridden.
package pim

import (
	"math/rand/v2"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
)

// Protocol is PIM in all routers.
type Protocol struct {
	net            *ipnet.Network
	config         *setup.PIM
	random         *rand.Rand
	rendezvous     ipnet.Router
	sourceSpecific func(ipnet.Group) bool

	groups   []*group
	trees    []*tree // from 1; nil once freed
	blank    *tree   // stands for a source of which no router has state
	entries  flat.Slab[entry]
	byRouter [][]*entry
	timers   *engine.Timers // by entry: the earliest of its times

	outbox    []request
	touched   []*entry
	refreshes *engine.Timers // by router
	neighbourhood
}

type group struct {
	id      ipnet.Group
	ssm     bool
	shared  *tree
	sources flat.Map[ipnet.Host, *tree]
	chains  flat.Map[ipnet.Router, *entry] // each router's (S,G) entries, linked by next
}

// tree holds, for (*,G) or one (S,G) in all routers, what forwarding reads. The
// entries, which only control messages and timers touch, hold the rest.
type tree struct {
	words    []word
	flags    []flag // by router
	routes   *ipnet.Table
	group    *group
	root     ipnet.Router
	gateway  ipnet.Port // the root's port on the source's LAN
	source   ipnet.Host // AnySource for the shared tree
	id       int32
	lastData time.Duration
	entries  flat.Map[ipnet.Router, *entry]
}

// word is one word of three port sets.
type word struct {
	joined, local uint64 // downstream routers, and LANs with members
	rptPruned     uint64
}

func (w *word) immediate() uint64 { return w.joined | w.local }

type flag uint8

const (
	joinDesired flag = 1 << iota
	sptBit
	keepalive   // the keepalive timer runs
	fresh       // data has come since the keepalive timer was last set
	registering // the register state is Join
)

type registerState uint8

const (
	noInfo registerState = iota
	tunnelling
	suppressed // the RFC's Prune
	probing    // the RFC's Join-Pending
)

// entry is one router's (*,G) or (S,G) state.
type entry struct {
	tree         *tree
	next         *entry
	holds        []hold
	keepaliveEnd time.Duration
	registerAt   time.Duration
	id, slot     int32 // in the slab, and in its router's list
	router       ipnet.Router
	joinedVia    ipnet.Port // where its last Join went, or None
	rptPruned    bool       // it has pruned this source off the shared tree upstream
	register     registerState
}

// hold is a downstream neighbour's join, or its (S,G,rpt) prune.
type hold struct {
	expires time.Duration
	port    ipnet.Port
	rpt     bool
}

// Start runs PIM on a network whose routers already know their neighbours.
func Start(n *ipnet.Network, rendezvous ipnet.Router, sourceSpecific func(ipnet.Group) bool) *Protocol {
	m := &Protocol{
		net: n, config: &n.Config.PIM, random: n.Seed.Stream("pim"), rendezvous: rendezvous, sourceSpecific: sourceSpecific,
		groups: make([]*group, n.Groups()), trees: []*tree{nil}, byRouter: make([][]*entry, n.Routers()),
	}
	m.blank = m.newTree(nil, ipnet.AnySource, rendezvous)
	m.timers = engine.NewTimers(n.Sim, m.wake)
	m.refreshes = engine.NewTimers(n.Sim, m.refreshTick)
	n.Forwarder, n.Unwrap, n.Rendezvous = m, m.unwrap, rendezvous
	n.HandleControl(event.PIMJoinPrune, m.hearJoinPrune)
	n.HandleControl(event.PIMNullRegister, m.hearNullRegister)
	n.HandleControl(event.PIMRegisterStop, m.hearRegisterStop)
	n.OnRouterChange(m.routerChanged)
	m.startHellos()
	for r := range n.Routers() {
		m.refreshes.Set(int32(r), engine.Uniform(m.random, m.config.JoinInterval))
	}
	return m
}

// State is the number of entries and of their timers.
func (m *Protocol) State() int { return m.entries.Len() + m.timers.Running() }

func holdtime(interval time.Duration) time.Duration { return (interval * 7 / 2).Round(time.Second) }

func (m *Protocol) newTree(g *group, source ipnet.Host, root ipnet.Router) *tree {
	n := m.net
	return &tree{
		words: make([]word, (n.Ports()+63)/64), flags: make([]flag, n.Routers()),
		routes: n.Table(root), group: g, root: root, gateway: ipnet.None, source: source,
	}
}

func (m *Protocol) group(id ipnet.Group) *group {
	if m.groups[id] == nil {
		g := &group{id: id, ssm: m.sourceSpecific(id), shared: m.blank}
		if !g.ssm {
			g.shared = m.newTree(g, ipnet.AnySource, m.rendezvous)
		}
		m.groups[id] = g
	}
	return m.groups[id]
}

// tree returns the shared tree or a source's, or the blank one.
func (m *Protocol) tree(g *group, source ipnet.Host) *tree {
	if source == ipnet.AnySource {
		return g.shared
	}
	if t := g.sources.Get(source); t != nil {
		return *t
	}
	return m.blank
}

func (t *tree) entry(r ipnet.Router) *entry {
	if e := t.entries.Get(r); e != nil {
		return *e
	}
	return nil
}

func (g *group) chain(r ipnet.Router) *entry {
	if e := g.chains.Get(r); e != nil {
		return *e
	}
	return nil
}

// need returns a router's entry, made if need be, or nil if its table is full.
// The caller must update it, which removes it again if it stays empty.
func (m *Protocol) need(g *group, source ipnet.Host, r ipnet.Router) *entry {
	n, t := m.net, m.tree(g, source)
	if e := t.entry(r); e != nil {
		return e
	}
	if !n.AddEntry(r) {
		return nil
	}
	if t == m.blank {
		t = m.newTree(g, source, n.HomeOf(source))
		t.id, t.gateway = int32(len(m.trees)), n.Gateway(source)
		m.trees = append(m.trees, t)
		g.sources.Set(source, t)
	}
	id, e := m.entries.Take()
	*e = entry{tree: t, holds: e.holds[:0], id: id, slot: int32(len(m.byRouter[r])), router: r, joinedVia: ipnet.None}
	m.byRouter[r] = append(m.byRouter[r], e)
	t.entries.Set(r, e)
	if source != ipnet.AnySource {
		first, _ := g.chains.Put(r)
		e.next, *first = *first, e
	}
	return e
}

func (m *Protocol) remove(e *entry) {
	t, r := e.tree, e.router
	g, list := t.group, m.byRouter[r]
	last := list[len(list)-1]
	list[e.slot], last.slot, m.byRouter[r] = last, e.slot, list[:len(list)-1]
	t.entries.Delete(r)
	t.flags[r] = 0
	m.timers.Stop(e.id)
	m.entries.Free(e.id)
	m.net.RemoveEntry(r)
	e.tree = nil
	if t.source == ipnet.AnySource {
		return
	}
	link := g.chains.Get(r)
	for *link != e {
		link = &(*link).next
	}
	if *link = e.next; g.chain(r) == nil {
		g.chains.Delete(r)
	}
	if t.entries.Len() == 0 {
		m.trees[t.id] = nil
		g.sources.Delete(t.source)
	}
}

func (e *entry) has(f flag) bool { return e.tree.flags[e.router]&f != 0 }

func (e *entry) set(f flag, on bool) {
	if on {
		e.tree.flags[e.router] |= f
	} else {
		e.tree.flags[e.router] &^= f
	}
}

func setBit(bits *uint64, port ipnet.Port, on bool) {
	if *bits &^= 1 << (port % 64); on {
		*bits |= 1 << (port % 64)
	}
}
