// Package ideal is the multicast that Zou, Ammar and Diot assume: shortest-path
// trees that change at once and for free, with no messages and no router state.
package ideal

import (
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/node"
)

// Part declares ideal multicast.
var Part = node.Part{Name: "ideal", Instant: true, New: declare}

func declare(node.Run) node.Protocol {
	all := new(oracle)
	return node.Protocol{
		StartHosts: startHosts,
		Start: func(r node.Router) node.Forwarder {
			all.routers, all.firstPort = append(all.routers, r), append(all.firstPort, all.ports)
			all.ports += r.Ports()
			return &router{all, r}
		},
		Estimate: func(s node.Size) (bytes, transmissions float64) { return s.Flows * (100 + s.Routers/2), 0 },
	}
}

// oracle is what all routers know together. Its ports are those of all routers, numbered through.
type oracle struct {
	routers   []node.Router
	firstPort []node.Port
	ports     node.Port
	groups    flat.Map[node.Group, *group]
	// A tree is rebuilt when a packet finds it older than the last change to its group or to the routes.
	clock, rerouted int64
	outgoing        []node.Port
}

type group struct {
	members []node.RouterID // once for each listener
	changed int64
	sources flat.Map[node.HostID, struct{}] // that have sent since it first had a member
	trees   flat.Map[node.RouterID, tree]
}

type tree struct {
	links   flat.Bits[node.Port]
	builtAt int64
}

type router struct {
	*oracle
	net node.Router
}

func (r *router) Forward(c node.Copy, in node.Port, _ node.Cause) {
	p := c.Packet()
	if g := r.groups.Get(p.Group); g != nil && in >= r.net.Links() {
		(*g).sources.Put(p.Source)
	}
	r.outgoing = r.Outgoing(p.Source, p.Group, in, r.outgoing[:0])
	for _, out := range r.outgoing {
		c.Send(out)
	}
}

// Outgoing may rebuild a tree, which is safe since the protocol runs on one thread.
func (r *router) Outgoing(source node.HostID, id node.Group, in node.Port, ports []node.Port) []node.Port {
	root, g := r.net.Locate(source).Router, r.groups.Get(id)
	if g == nil || r.net.ID() == root && in < r.net.Links() { // new routes may have led it back
		return ports
	}
	links, first := r.tree(*g, root), r.firstPort[r.net.ID()]
	for out := range r.net.Links() {
		if out != in && links.Has(first+out) {
			ports = append(ports, out)
		}
	}
	for _, l := range r.net.Listeners(id) {
		if l.Port != in {
			ports = append(ports, l.Port)
		}
	}
	return ports
}

func (o *oracle) tree(g *group, root node.RouterID) flat.Bits[node.Port] {
	t, added := g.trees.Put(root)
	if added {
		t.links = flat.NewBits[node.Port](int(o.ports))
	} else if t.builtAt >= max(g.changed, o.rerouted) {
		return t.links
	}
	clear(t.links)
	for _, at := range g.members {
		for up := o.routers[at].Upstream(root); up != node.None; up = o.routers[at].Upstream(root) {
			var down node.Port
			at, down = o.routers[at].Neighbour(up)
			if t.links.Has(o.firstPort[at] + down) {
				break
			}
			t.links.Set(o.firstPort[at]+down, true)
		}
	}
	t.builtAt = o.clock
	return t.links
}

func (r *router) Listen(_ node.Port, id node.Group, _ node.HostID, on bool, _ node.Cause) {
	g, added := r.groups.Put(id)
	if added {
		*g = new(group)
	}
	r.clock++
	(*g).changed = r.clock
	if on {
		(*g).members = append((*g).members, r.net.ID())
	} else {
		(*g).members = flat.Remove((*g).members, r.net.ID())
	}
}

func (r *router) Rerouted([]node.RouteChange, node.Cause) {
	r.clock++
	r.rerouted = r.clock
}

func (*router) Receive(*node.Packet, node.Port, node.Cause) {}
func (*router) LinkChanged(node.Port, bool, node.Cause)     {}
func (*router) PowerChanged(bool, node.Cause)               {}
func (*router) Leftovers() int                              { return 0 }

// startHosts takes the place of IGMP: the router knows its members at once.
func startHosts(l node.LAN) node.HostAgent { return &hosts{lan: l} }

type hosts struct {
	lan     node.LAN
	members flat.Map[node.Group, int32]
}

func (h *hosts) Change(_ node.HostID, g node.Group, _ node.HostID, on bool, why node.Cause) {
	members, first := h.members.Put(g)
	if on {
		*members++
	} else if *members--; *members == 0 {
		h.members.Delete(g)
	}
	if router, port := h.lan.Gateway(); first || h.members.Get(g) == nil {
		router.Listen(port, g, node.AnySource, on, why)
	}
}

func (*hosts) Hear(*node.Packet, node.Cause) {}
func (h *hosts) Leftovers() int              { return h.members.Len() }
