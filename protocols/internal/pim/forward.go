package pim

import (
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
)

// list names one of the outgoing lists of §4.1.5.
type list uint8

const (
	immediateList list = 1 << iota // immediate_olist(S,G), or that of (*,G) on the shared tree
	sharedList                     // inherited_olist(S,G,rpt)
	wholeList     = immediateList | sharedList
)

// ports is one word of a list, for all routers that have ports in it.
func ports(g *group, t *tree, l list, w int32) uint64 {
	var out uint64
	own := &t.words[w]
	if l&immediateList != 0 {
		out = own.immediate()
	}
	if l&sharedList != 0 {
		shared := &g.shared.words[w]
		out |= shared.joined&^own.rptPruned | shared.local
	}
	return out
}

func (m *Protocol) anyPort(r ipnet.Router, word func(w int32) uint64) bool {
	span := m.net.Span(r)
	for w := span.First; w <= span.Last; w++ {
		if word(w)&span.Mask != 0 {
			return true
		}
	}
	return false
}

func (m *Protocol) nonEmpty(g *group, t *tree, l list, r ipnet.Router) bool {
	return m.anyPort(r, func(w int32) uint64 { return ports(g, t, l, w) })
}

// send forwards on a list, but not back, nor onto the source's LAN, which has heard the packet.
func (m *Protocol) send(c ipnet.Copy, g *group, t *tree, l list, r ipnet.Router, in ipnet.Port) {
	span, gateway := m.net.Span(r), t.gateway
	if t == m.blank {
		gateway = m.net.Gateway(c.Packet.Source)
	}
	for w := span.First; w <= span.Last; w++ {
		m.net.SendOn(c, w, ports(g, t, l, w)&span.Mask&^in.Bit(w)&^gateway.Bit(w))
	}
}

func (m *Protocol) treeOf(p *ipnet.Packet) (*group, *tree) {
	if t := m.trees[p.Tree]; t != nil {
		return t.group, t
	}
	g := m.group(p.Group)
	t := m.tree(g, p.Source)
	p.Tree = t.id
	return g, t
}

// Forward implements §4.2.
func (m *Protocol) Forward(c ipnet.Copy, in ipnet.Port) {
	n := m.net
	g, t := m.treeOf(c.Packet)
	r := n.RouterOf(in)
	if n.LANAt(in) != ipnet.None {
		m.forwardFirst(c, g, t, r, in)
		return
	}
	f := t.flags[r]
	switch {
	case f&joinDesired != 0 && in == t.routes.Upstream[r]:
		if !g.ssm && f&(sptBit|keepalive) != sptBit|keepalive {
			m.arrivedOnSourceTree(t.entry(r))
		}
		t.flags[r] |= fresh
		m.send(c, g, t, wholeList, r, in)
	case f&sptBit == 0 && !g.ssm && in == g.shared.routes.Upstream[r]:
		m.send(c, g, t, sharedList, r, in)
		m.considerSwitch(g, t, c.Packet.Source, r)
	}
}

// Preview reads the router's flags, route and outgoing list.
func (m *Protocol) Preview(p *ipnet.Packet, in ipnet.Port) uint64 {
	t, r := m.trees[p.Tree], m.net.RouterOf(in)
	if t == nil {
		return 0
	}
	return uint64(t.flags[r]) + uint64(t.routes.Upstream[r]) + ports(t.group, t, wholeList, int32(in/64))
}

// arrivedOnSourceTree sets the SPT bit. With one neighbour to a link, one of the conditions of §4.2.2 always holds.
func (m *Protocol) arrivedOnSourceTree(e *entry) {
	e.set(sptBit, true)
	m.startKeepalive(e, m.config.Keepalive)
	m.changed(e)
}

// considerSwitch starts the move to a source's tree at a router with members (§4.2.1).
func (m *Protocol) considerSwitch(g *group, t *tree, source ipnet.Host, r ipnet.Router) {
	if m.config.SPTSwitch == setup.Never || !m.anyPort(r, func(w int32) uint64 { return g.shared.words[w].local | t.words[w].local }) {
		return
	}
	if t.flags[r]&keepalive != 0 {
		t.flags[r] |= fresh
	} else if e := m.need(g, source, r); e != nil {
		m.startKeepalive(e, m.config.Keepalive)
		m.changed(e)
	}
}

// forwardFirst is the work of the source's own router.
func (m *Protocol) forwardFirst(c ipnet.Copy, g *group, t *tree, r ipnet.Router, in ipnet.Port) {
	if g.ssm {
		m.send(c, g, t, immediateList, r, in)
		return
	}
	if t.flags[r]&keepalive == 0 {
		e := m.need(g, c.Packet.Source, r)
		if e == nil {
			m.net.Refuse(c, r)
			return
		}
		t = e.tree
		m.startKeepalive(e, m.config.Keepalive)
		if r != m.rendezvous {
			m.setRegister(e, tunnelling, 0)
		}
		m.changed(e)
	}
	if t.flags[r]&(joinDesired|sptBit) == joinDesired {
		m.arrivedOnSourceTree(t.entry(r))
	}
	t.lastData = m.net.Now()
	t.flags[r] |= fresh
	m.send(c, g, t, wholeList, r, in)
	if t.flags[r]&registering != 0 {
		m.net.Tunnel(c, r, m.rendezvous)
	}
}

// Blocker follows the way that a packet would take to the LAN, on either tree.
func (m *Protocol) Blocker(source ipnet.Host, id ipnet.Group, lan ipnet.Port) ipnet.Router {
	n, g := m.net, m.group(id)
	t, root := m.tree(g, source), n.HomeOf(source)
	out := lan
	for range n.Routers() {
		r := n.RouterOf(out)
		if m.fedBySource(g, t, root, out) {
			return ipnet.None
		}
		if g.ssm || t.flags[r]&sptBit != 0 || !forwards(g, t, sharedList, out) {
			break
		}
		if r == m.rendezvous {
			if t.flags[root]&(keepalive|registering) != keepalive {
				return ipnet.None // the next packet will be registered
			}
			break
		}
		up := g.shared.routes.Upstream[r]
		if up == ipnet.None {
			break
		}
		out = n.Peer(up)
	}
	return ipnet.Anywhere
}

// fedBySource reports whether the source's own tree leads all the way to a port.
func (m *Protocol) fedBySource(g *group, t *tree, root ipnet.Router, out ipnet.Port) bool {
	for range m.net.Routers() {
		r := m.net.RouterOf(out)
		if !forwards(g, t, wholeList, out) {
			break
		}
		if r == root {
			return true
		}
		if t.flags[r]&joinDesired == 0 || t.routes.Upstream[r] == ipnet.None {
			break
		}
		out = m.net.Peer(t.routes.Upstream[r])
	}
	return false
}

func forwards(g *group, t *tree, l list, port ipnet.Port) bool {
	w := int32(port / 64)
	return ports(g, t, l, w)&port.Bit(w) != 0
}
