package pim

import (
	"slices"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/ipnet"
)

// Listen takes a LAN's members into the entry that they ask for. Members for
// any source of a source-specific group make no state (§4.8.1).
func (m *Protocol) Listen(lan ipnet.Port, id ipnet.Group, source ipnet.Host, on bool) {
	g, r := m.group(id), m.net.RouterOf(lan)
	if g.ssm && source == ipnet.AnySource {
		return
	}
	e := m.tree(g, source).entry(r)
	if on {
		e = m.need(g, source, r)
	}
	if e != nil {
		setBit(&e.tree.words[lan/64].local, lan, on)
		m.changed(e)
	}
}

// changed acts on a change to one entry, and sends what follows from it.
func (m *Protocol) changed(e *entry) {
	g, r := e.tree.group.id, e.router
	m.update(e, false)
	m.flush()
	m.net.TreeChanged(g, r)
}

// neighbourToward is the RFC's RPF': the port toward a tree's root, if a PIM neighbour is there.
func (m *Protocol) neighbourToward(t *tree, r ipnet.Router) ipnet.Port {
	if up := t.routes.Upstream[r]; up != ipnet.None && m.neighbours[up].known {
		return up
	}
	return ipnet.None
}

// update runs an entry's upstream state machines (§4.5.4 to §4.5.7), and removes
// it if nothing is left. With refresh, it repeats the entry's Join.
func (m *Protocol) update(e *entry, refresh bool) {
	t, r := e.tree, e.router
	g := t.group
	desired := m.nonEmpty(g, t, immediateList, r)
	if t.source != ipnet.AnySource && !desired && e.has(keepalive) {
		desired = m.nonEmpty(g, t, sharedList, r)
	}
	e.set(joinDesired, desired)
	if !desired {
		e.set(sptBit, false)
	}
	joined := m.updateJoin(e, refresh)
	if t.source == ipnet.AnySource {
		for s := g.chain(r); s != nil; {
			next := s.next
			// A Join(*,G) clears the upstream's (S,G,rpt) prunes, unless its message repeats them.
			s.rptPruned = s.rptPruned && !joined
			m.update(s, false)
			s = next
		}
	} else if !g.ssm {
		m.updateRPTPrune(e)
	}
	if !desired && len(e.holds) == 0 && !e.has(keepalive) {
		m.remove(e)
	}
}

// updateJoin reports whether it has asked for a Join.
func (m *Protocol) updateJoin(e *entry, refresh bool) bool {
	via := ipnet.Port(ipnet.None)
	if e.has(joinDesired) {
		via = m.neighbourToward(e.tree, e.router)
	}
	was := e.joinedVia
	e.joinedVia = via
	if was != via && was != ipnet.None {
		m.ask(was, e, false, false)
	}
	if via == ipnet.None || via == was && !refresh {
		return false
	}
	m.ask(via, e, true, false)
	return true
}

// updateRPTPrune implements §4.5.6 and §4.5.7.
func (m *Protocol) updateRPTPrune(e *entry) {
	t, r := e.tree, e.router
	shared := t.group.shared.entry(r)
	if shared == nil || shared.joinedVia == ipnet.None {
		e.rptPruned = false
		return
	}
	desired := !m.nonEmpty(t.group, t, sharedList, r) || e.has(sptBit) && m.neighbourToward(t, r) != shared.joinedVia
	if desired != e.rptPruned {
		e.rptPruned = desired
		m.ask(shared.joinedVia, e, !desired, true)
	}
}

func (m *Protocol) refreshTick(r int32) {
	m.net.Context = ipnet.Context{Motive: ipnet.Standing}
	m.refreshes.Set(r, m.config.JoinInterval)
	m.updateRouter(ipnet.Router(r), func(*entry) bool { return true })
}

// updateRouter updates all of a router's entries, and repeats the Joins of some.
func (m *Protocol) updateRouter(r ipnet.Router, refresh func(*entry) bool) {
	entries := slices.Clone(m.byRouter[r])
	// Shared trees go first, so that an (S,G,rpt) change is asked for once, beside its Join(*,G).
	for _, shared := range [...]bool{true, false} {
		for _, e := range entries {
			if e.tree != nil && (e.tree.source == ipnet.AnySource) == shared {
				m.update(e, refresh(e))
			}
		}
	}
	m.flush()
}

func refreshNone(*entry) bool { return false }

// UpstreamChanged moves the joins of the trees that have this root.
func (m *Protocol) UpstreamChanged(root, at ipnet.Router, _ ipnet.Port) {
	if slices.ContainsFunc(m.byRouter[at], func(e *entry) bool { return e.tree.root == root }) {
		m.updateRouter(at, refreshNone)
	}
}

// DependentChanged means nothing to PIM, where neighbours ask for what they want.
func (m *Protocol) DependentChanged(ipnet.Router, ipnet.Port) {}

func (m *Protocol) startKeepalive(e *entry, d time.Duration) {
	e.set(keepalive, true)
	e.set(fresh, false)
	e.keepaliveEnd = m.net.Now() + d
	m.timers.Lower(e.id, d)
}

// wake ends whatever of an entry's state is due.
func (m *Protocol) wake(id int32) {
	n, e := m.net, m.entries.At(id)
	n.Context = ipnet.Context{}
	now := n.Now()
	m.dropHolds(e, func(h hold) bool { return h.expires <= now })
	for _, h := range e.holds {
		m.timers.Lower(id, h.expires-now)
	}
	if e.has(keepalive) && e.keepaliveEnd <= now {
		// Packets only set a flag, which spares them the entry. The timer then runs from the source's last one.
		if e.has(fresh) {
			e.keepaliveEnd = e.tree.lastData + m.config.Keepalive
		}
		e.set(fresh, false)
		e.set(keepalive, e.keepaliveEnd > now)
	}
	if e.has(keepalive) {
		m.timers.Lower(id, e.keepaliveEnd-now)
		m.registerTimer(e)
	} else {
		m.setRegister(e, noInfo, 0)
	}
	m.changed(e)
}

func (m *Protocol) routerChanged(r ipnet.Router, up bool) {
	m.resetNeighbours(r, up)
	span := m.net.Span(r)
	for len(m.byRouter[r]) > 0 {
		e := m.byRouter[r][len(m.byRouter[r])-1]
		for w := span.First; w <= span.Last; w++ {
			bits := &e.tree.words[w]
			*bits = word{bits.joined &^ span.Mask, bits.local &^ span.Mask, bits.rptPruned &^ span.Mask}
		}
		m.remove(e)
	}
}

func (m *Protocol) ask(port ipnet.Port, e *entry, join, rpt bool) {
	source := event.TreeSource{Host: m.net.Node(e.tree.source), Shared: rpt || e.tree.source == ipnet.AnySource}
	m.outbox = append(m.outbox, request{port: port, group: e.tree.group.id, source: source, join: join})
}
