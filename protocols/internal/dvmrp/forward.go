package dvmrp

import (
	"math/rand/v2"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
)

// Protocol is flood, prune and graft in all routers.
type Protocol struct {
	net        *ipnet.Network
	config     *setup.DVMRP
	random     *rand.Rand
	trees      []*tree                      // from 1; nil once freed
	byGroup    []flat.Map[ipnet.LAN, *tree] // by group and source network
	byRoot     [][]*tree
	graftTimer engine.Handler
	grafts     ticks // the last graft's serial number
}

// Start runs DVMRP's forwarding on a network.
func Start(n *ipnet.Network, c *setup.DVMRP) *Protocol {
	d := &Protocol{
		net: n, config: c, random: n.Seed.Stream("dvmrp"), trees: []*tree{nil},
		byGroup: make([]flat.Map[ipnet.LAN, *tree], n.Groups()), byRoot: make([][]*tree, n.Routers()),
	}
	d.graftTimer = n.Sim.Handle(d.retryGraft)
	n.Forwarder = d
	n.HandleControl(event.DVMRPPrune, d.hearPrune)
	n.HandleControl(event.DVMRPGraft, d.hearGraft)
	n.HandleControl(event.DVMRPGraftAck, d.hearAck)
	n.OnRouterChange(d.routerChanged)
	n.Sim.Go(d.sweepCaches)
	return d
}

// find returns the tree of a source's network, up to date, or nil.
func (d *Protocol) find(source ipnet.Host, g ipnet.Group) *tree {
	found := d.byGroup[g].Get(d.net.LANOf(source))
	if found == nil {
		return nil
	}
	d.expire(*found)
	return *found
}

func (d *Protocol) plant(source ipnet.Host, g ipnet.Group) *tree {
	n := d.net
	t := d.find(source, g)
	if t == nil {
		root := n.HomeOf(source)
		t = &tree{
			nextExpiry: never.time(), cache: make([]cacheWord, (n.Ports()+63)/64), pruned: n.NewPortSet(),
			listeners: n.Listeners(g), routes: n.Table(root), entries: make([]entry, n.Routers()),
			id: int32(len(d.trees)), group: g, source: n.LANOf(source), root: root,
		}
		for w := range t.cache {
			t.recache(int32(w))
		}
		d.trees, d.byRoot[root] = append(d.trees, t), append(d.byRoot[root], t)
		d.byGroup[g].Set(t.source, t)
	}
	t.lastData = n.Now()
	return t
}

// upstream is the port on which a router expects the tree's packets, or None.
func (d *Protocol) upstream(t *tree, r ipnet.Router) ipnet.Port {
	if r == t.root {
		return d.net.PortOf(t.source)
	}
	return t.routes.Upstream[r]
}

// Forward implements §3.3.
func (d *Protocol) Forward(c ipnet.Copy, in ipnet.Port) {
	n := d.net
	t := d.trees[c.Packet.Tree]
	settled := t != nil && n.Now() < t.nextExpiry && t.cache[uint32(in)/64].accepting&(1<<(uint32(in)%64)) != 0
	if !settled {
		if t = d.treeOf(c.Packet); !d.accept(c, t, in) {
			return
		}
	}
	span, sent := n.SpanAt(in), uint64(0)
	for w := span.First; w <= span.Last; w++ {
		out := t.cache[w].open & span.Mask &^ in.Bit(w)
		n.SendOn(c, w, out)
		sent |= out
	}
	if sent == 0 {
		d.prune(t, n.RouterOf(in))
	}
}

// Preview reads the forwarding cache.
func (d *Protocol) Preview(p *ipnet.Packet, in ipnet.Port) uint64 {
	if t := d.trees[p.Tree]; t != nil {
		return t.cache[uint32(in)/64].open
	}
	return 0
}

func (d *Protocol) treeOf(p *ipnet.Packet) *tree {
	t := d.trees[p.Tree]
	if t == nil {
		t = d.plant(p.Source, p.Group)
		p.Tree = t.id
	}
	d.expire(t)
	return t
}

// accept handles a packet that a router may not already be forwarding, and reports whether it now is.
func (d *Protocol) accept(c ipnet.Copy, t *tree, in ipnet.Port) bool {
	r := d.net.RouterOf(in)
	if in != d.upstream(t, r) {
		return false // §3.3.2: the wrong interface; nothing is sent
	}
	switch e := &t.entries[r]; e.state() {
	case absent:
		if !d.net.AddEntry(r) {
			d.net.Refuse(c, r)
			return false
		}
		e.set(forwarding, 0, 0)
	case pruned:
		d.repeatPrune(t, r)
		return false
	}
	t.setAccepting(in, true)
	return true
}

// wanted reports whether a router's outgoing list has any port.
func (d *Protocol) wanted(t *tree, r ipnet.Router) bool {
	span, in := d.net.Span(r), d.upstream(t, r)
	for w := span.First; w <= span.Last; w++ {
		if t.outgoing(w)&span.Mask&^in.Bit(w) != 0 {
			return true
		}
	}
	return false
}

// reconsider prunes as soon as the outgoing list is empty (§3.5.4), and grafts as soon as it is not (§3.6).
func (d *Protocol) reconsider(t *tree, r ipnet.Router) {
	s := t.entries[r].state()
	if s == absent {
		return
	}
	switch wanted := d.wanted(t, r); {
	case wanted && s == pruned:
		d.graft(t, r)
	case !wanted && s != pruned:
		d.prune(t, r)
	}
}

// Listen ignores the source, as mrouted ignores IGMPv3's source lists.
func (d *Protocol) Listen(lan ipnet.Port, g ipnet.Group, _ ipnet.Host, _ bool) {
	r := d.net.RouterOf(lan)
	for _, t := range d.byGroup[g].All() {
		(*t).recache(int32(lan / 64))
		d.expire(*t)
		d.reconsider(*t, r)
	}
}

// Blocker walks up from the LAN to the first router that does not forward.
func (d *Protocol) Blocker(source ipnet.Host, g ipnet.Group, lan ipnet.Port) ipnet.Router {
	n := d.net
	root, at := n.HomeOf(source), n.RouterOf(lan)
	if !n.Listeners(g).Has(lan) {
		return at
	}
	routes, t := n.Table(root), d.byGroup[g].Get(n.LANOf(source))
	for range n.Routers() {
		if at == root {
			return ipnet.None
		}
		up := routes.Upstream[at]
		if up == ipnet.None {
			break
		}
		down := n.Peer(up)
		at = n.Neighbour(up)
		if !routes.Dependents.Has(down) || t != nil && (*t).pruned.Has(down) {
			break
		}
	}
	return at
}
