package architecture

import (
	"graftsim/engine"
	"graftsim/protocols/internal/delivery"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
)

// mesh is peer-to-peer over unicast: a peer sends a copy to each member that it
// knows of, and learns of them from the group's leader. This file is the peer's side.
type mesh struct {
	peers
	directories []*directory
	views       []flat.Map[group, view]
	versions    []int32
	sync        engine.Handler
}

// view is a peer's part in a group, and what it has been told of the others.
type view struct {
	roster         *roster
	listens, sends bool
	told           role // what it has last asked the leader for
	syncing        bool
}

func newMesh(s *system) Architecture {
	m := &mesh{
		directories: make([]*directory, s.groups.Groups()),
		views:       make([]flat.Map[group, view], s.players), versions: make([]int32, s.players),
	}
	m.peers = newPeers(s, m.sendCopies)
	m.sync = s.net.Sim.Handle(m.tellLeader)
	s.read, s.heard = m.read, m.keepState
	return m
}

func (m *mesh) Subscribe(p host, g group, on bool) { m.edit(p, g).listens = on }

func (m *mesh) Address(p host, g group, on bool) {
	if m.directory(g).owner != p {
		m.edit(p, g).sends = on
	}
}

// edit returns a view to change. The leader is told once, when this moment's changes are all made.
func (m *mesh) edit(p host, g group) *view {
	v, _ := m.views[p].Put(g)
	if !v.syncing {
		v.syncing = true
		cause := m.net.Context.Cause
		m.net.Sim.After(0, m.sync, engine.Event{A: int32(p), B: int32(g), C: int32(cause >> 32), D: int32(cause)})
	}
	return v
}

func (m *mesh) tellLeader(e engine.Event) {
	p, g := host(e.A), group(e.B)
	m.net.Context = ipnet.Context{Cause: uint64(e.C)<<32 | uint64(uint32(e.D))}
	v, now := m.views[p].Get(g), outsider
	if v.listens {
		now = listener
	} else if v.sends {
		now = watcher
	}
	was := v.told
	if v.told, v.syncing = now, false; now == outsider {
		m.views[p].Delete(g)
	}
	if now == was {
		return
	}
	m.versions[p]++
	c := change{player: p, role: now, version: m.versions[p], at: m.net.Now(), counted: m.net.Measuring() && max(now, was) == listener}
	m.post(p, m.directory(g).believedBy(p).leader, changeLetter(g, c))
}

func (m *mesh) sendCopies(u *delivery.Update, g group) {
	d := m.directory(g)
	known := d.roster
	if d.owner != u.Sender {
		known = m.views[u.Sender].Get(g).roster
	}
	if d.leads(u.Sender) {
		d.states.note(u)
	}
	if known == nil {
		return // the leader has yet to answer
	}
	for _, p := range known.listeners {
		if p != u.Sender {
			m.sendUpdate(u.Sender, p, u, g)
		}
	}
}

func (m *mesh) keepState(p host, u *delivery.Update, g group) {
	if d := m.directories[g]; d.leads(p) {
		d.states.note(u)
	}
	m.tellStrategy(p, u, g)
}

// learnRoster takes in a roster, unless the peer has a later one.
func (m *mesh) learnRoster(p host, l *letter) {
	v := m.views[p].Get(l.group)
	if v == nil {
		return
	}
	if v.roster == nil || l.roster.serial > v.roster.serial {
		v.roster = l.roster
	}
	if v.sends && l.change.player != p {
		m.tookEffect(p, l.change)
	}
}
