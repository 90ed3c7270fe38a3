// Package ideal is the multicast that Zou, Ammar and Diot assume: shortest-path
// trees that change at once and for free, with no messages and no router state.
package ideal

import (
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
)

type protocol struct {
	net    *ipnet.Network
	trees  []*tree                         // from 1
	bySite []flat.Map[ipnet.Router, int32] // by group and root
	// A tree is rebuilt when a packet finds it older than the last change to its group or to the routes.
	clock    int64
	changed  []int64
	rerouted int64
}

type tree struct {
	root    ipnet.Router
	out     ipnet.PortSet
	builtAt int64
}

// Start makes the network's multicast ideal.
func Start(n *ipnet.Network) {
	d := &protocol{
		net: n, trees: []*tree{nil}, clock: 1, rerouted: 1,
		bySite: make([]flat.Map[ipnet.Router, int32], n.Groups()), changed: make([]int64, n.Groups()),
	}
	n.Forwarder = d
	n.MembershipChanged = func(h ipnet.Host, g ipnet.Group, _ ipnet.Host, on bool) {
		n.Listen(n.LANOf(h), g, ipnet.AnySource, on)
	}
}

func (d *protocol) Forward(c ipnet.Copy, in ipnet.Port) {
	n, p := d.net, c.Packet
	if p.Tree == 0 {
		p.Tree = d.find(n.HomeOf(p.Source), p.Group)
	}
	t, r := d.trees[p.Tree], n.RouterOf(in)
	if t.builtAt < max(d.changed[p.Group], d.rerouted) {
		d.build(t, p.Group)
	}
	if r == t.root && n.LANAt(in) == ipnet.None {
		return // new routes have led it back
	}
	span := n.Span(r)
	for w := span.First; w <= span.Last; w++ {
		n.SendOn(c, w, t.out[w]&span.Mask&^in.Bit(w))
	}
}

func (d *protocol) Preview(p *ipnet.Packet, in ipnet.Port) uint64 {
	if t := d.trees[p.Tree]; t != nil {
		return t.out[in/64]
	}
	return 0
}

func (d *protocol) find(root ipnet.Router, g ipnet.Group) int32 {
	id, added := d.bySite[g].Put(root)
	if added {
		*id = int32(len(d.trees))
		d.trees = append(d.trees, &tree{root: root, out: d.net.NewPortSet()})
	}
	return *id
}

func (d *protocol) build(t *tree, g ipnet.Group) {
	n := d.net
	upstream := n.Table(t.root).Upstream
	clear(t.out)
	for port := range n.Listeners(g).All() {
		for !t.out.Has(port) {
			t.out.Set(port, true)
			if up := upstream[n.RouterOf(port)]; up != ipnet.None {
				port = n.Peer(up)
			}
		}
	}
	t.builtAt = d.clock
}

func (d *protocol) Listen(_ ipnet.Port, g ipnet.Group, _ ipnet.Host, _ bool) {
	d.clock++
	d.changed[g] = d.clock
}

func (d *protocol) Blocker(source ipnet.Host, _ ipnet.Group, lan ipnet.Port) ipnet.Router {
	n := d.net
	if root, at := n.HomeOf(source), n.RouterOf(lan); at != root && n.Table(root).Upstream[at] == ipnet.None {
		return at
	}
	return ipnet.None
}

func (d *protocol) UpstreamChanged(_, _ ipnet.Router, _ ipnet.Port) {
	d.clock++
	d.rerouted = d.clock
}

func (d *protocol) DependentChanged(ipnet.Router, ipnet.Port) {}
