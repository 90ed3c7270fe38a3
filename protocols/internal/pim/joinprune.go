package pim

import (
	"cmp"
	"slices"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/ipnet"
)

// IP sizes of a Join/Prune message (§4.9.5).
const (
	joinPruneBytes = 34
	groupBytes     = 12
	sourceBytes    = 8
)

// request is a join or prune that waits to be packed with others for the same neighbour.
type request struct {
	port   ipnet.Port
	group  ipnet.Group
	source event.TreeSource
	join   bool
}

// flush packs and sends the outbox. Within a group, requests keep their order.
func (m *Protocol) flush() {
	slices.SortStableFunc(m.outbox, func(a, b request) int {
		return cmp.Or(cmp.Compare(a.port, b.port), cmp.Compare(a.group, b.group))
	})
	for rest := m.outbox; len(rest) > 0; {
		rest = m.sendOne(rest)
	}
	m.outbox = m.outbox[:0]
}

// sendOne sends a message with as many of the first requests as fit, and returns the others.
func (m *Protocol) sendOne(rest []request) []request {
	n, port := m.net, rest[0].port
	if !m.neighbours[port].greeted {
		m.sendHello(port) // §4.3.1: a stranger's Join would be dropped
	}
	p := n.NewControl(event.PIMJoinPrune, event.Tree, joinPruneBytes)
	p.Duration = holdtime(m.config.JoinInterval)
	w := p.Lists()
	for len(rest) > 0 && rest[0].port == port {
		count := 1
		for count < len(rest) && rest[count].port == port && rest[count].group == rest[0].group {
			count++
		}
		// A group is split only if it is too large for a message of its own, since
		// (S,G,rpt) prunes belong beside their Join(*,G).
		room := (n.Config.MTU - int(p.Bytes) - groupBytes) / sourceBytes
		if count > room && len(w.Groups) > 0 {
			break
		}
		count = min(count, room)
		m.addGroup(w, rest[:count])
		p.Bytes += uint16(groupBytes + count*sourceBytes)
		rest = rest[count:]
	}
	if len(w.Groups) == 1 {
		only := w.Groups[0]
		p.Group = ipnet.Group(only.Group)
		if len(only.Joins) == 1 && len(only.Prunes) == 0 {
			p.Source = n.HostOf(only.Joins[0].Host)
		} else if len(only.Joins) == 0 && len(only.Prunes) == 1 {
			p.Source = n.HostOf(only.Prunes[0].Host)
		}
	}
	n.RouterSend(port, p)
	return rest
}

// addGroup reuses the lists that the packet's last user left behind.
func (m *Protocol) addGroup(w *event.Wire, requests []request) {
	w.Groups = slices.Grow(w.Groups, 1)[:len(w.Groups)+1]
	g := &w.Groups[len(w.Groups)-1]
	g.Group, g.Joins, g.Prunes = int32(requests[0].group), g.Joins[:0], g.Prunes[:0]
	for _, r := range requests {
		if r.join {
			g.Joins = append(g.Joins, r.source)
		} else {
			g.Prunes = append(g.Prunes, r.source)
		}
	}
}

// hearJoinPrune implements §4.5.1 to §4.5.3.
func (m *Protocol) hearJoinPrune(p *ipnet.Packet, in ipnet.Port) {
	n, r := m.net, m.net.RouterOf(in)
	if !m.neighbours[in].known {
		return
	}
	for _, heard := range p.Lists().Groups {
		g := m.group(ipnet.Group(heard.Group))
		for _, s := range heard.Joins {
			m.hearRequest(g, s, true, in, p)
			if s.Host == event.None {
				m.clearRPTPrunes(g, in, heard.Prunes)
			}
		}
		for _, s := range heard.Prunes {
			m.hearRequest(g, s, false, in, p)
		}
		m.updateTouched()
	}
	m.flush()
	for _, heard := range p.Lists().Groups {
		n.TreeChanged(ipnet.Group(heard.Group), r)
	}
}

// updateTouched updates the entries that one group's requests have changed, the shared tree's first.
func (m *Protocol) updateTouched() {
	if i := slices.IndexFunc(m.touched, func(e *entry) bool { return e.tree.source == ipnet.AnySource }); i >= 0 {
		m.update(m.touched[i], false) // this covers every source's entry
	} else {
		for _, e := range m.touched {
			if e.tree != nil {
				m.update(e, false)
			}
		}
	}
	m.touched = m.touched[:0]
}

func (m *Protocol) hearRequest(g *group, s event.TreeSource, join bool, in ipnet.Port, p *ipnet.Packet) {
	n := m.net
	source, r := n.HostOf(s.Host), n.RouterOf(in)
	rpt := s.Shared && source != ipnet.AnySource
	same := func(h hold) bool { return h.port == in && h.rpt == rpt }
	if join == rpt { // a Prune, or a Join(S,G,rpt): either undoes a hold
		if e := m.tree(g, source).entry(r); e != nil && m.dropHolds(e, same) {
			m.touched = append(m.touched, e)
		}
		return
	}
	e := m.need(g, source, r)
	if e == nil {
		return
	}
	h := hold{expires: n.Now() + p.Duration, port: in, rpt: rpt}
	m.timers.Lower(e.id, p.Duration)
	if i := slices.IndexFunc(e.holds, same); i >= 0 {
		e.holds[i] = h
		return
	}
	e.holds = append(e.holds, h)
	m.markHold(e, h, true)
	m.touched = append(m.touched, e)
}

// clearRPTPrunes undoes the (S,G,rpt) prunes that a Join(*,G)'s message does not repeat.
func (m *Protocol) clearRPTPrunes(g *group, in ipnet.Port, repeated []event.TreeSource) {
	for e := g.chain(m.net.RouterOf(in)); e != nil; e = e.next {
		pruned := e.tree.words[in/64].rptPruned&in.Bit(int32(in/64)) != 0
		if pruned && !slices.Contains(repeated, event.TreeSource{Host: m.net.Node(e.tree.source), Shared: true}) {
			m.dropHolds(e, func(h hold) bool { return h.port == in && h.rpt })
			m.touched = append(m.touched, e)
		}
	}
}

// dropHolds reports whether it has dropped any.
func (m *Protocol) dropHolds(e *entry, drop func(hold) bool) bool {
	before := len(e.holds)
	e.holds = slices.DeleteFunc(e.holds, func(h hold) bool {
		if !drop(h) {
			return false
		}
		m.markHold(e, h, false)
		return true
	})
	return len(e.holds) < before
}

func (m *Protocol) markHold(e *entry, h hold, on bool) {
	t := e.tree
	if w := &t.words[h.port/64]; h.rpt {
		setBit(&w.rptPruned, h.port, on)
	} else {
		setBit(&w.joined, h.port, on)
	}
	m.net.TraceBranch(h.port, t.group.id, t.source, on != h.rpt)
}
