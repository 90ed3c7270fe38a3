package ipnet

import (
	"time"

	"graftsim/protocols/event"
)

// Loss says where and why a copy of a packet was dropped, so that misses can be laid at its door.
type Loss struct {
	Reason event.Reason
	Event  uint64 // the traced drop
	To     Host   // a unicast packet's destination, or None
	source Host
	port   Port // the port of a multicast tree below which nobody got it; None for the whole tree
}

// Refuse drops a multicast packet for which a router has no room in its table.
func (n *Network) Refuse(c Copy, at Router) {
	h := c.Packet.hops[c.hop]
	n.drop(c, at, h.port, h.bytes, event.TableFull)
}

func (n *Network) drop(c Copy, at Router, port Port, bytes uint16, reason event.Reason) {
	p := c.Packet
	if c.hop != origin {
		p.hops[c.hop].fate |= lost
	}
	if p.Counted {
		n.Out.Drops[reason]++
	}
	loss := Loss{Reason: reason, To: p.To, source: p.Source, port: port}
	if n.Tracing() {
		loss.Event = n.traceDrop(p, at, port, bytes, reason)
	}
	if !p.forHosts() || p.Probe {
		return
	}
	if bytes != p.Bytes || port == n.Gateway(p.Source) {
		loss.port = None
	}
	n.Application.Lost(p, loss)
}

// Everywhere returns the loss as one that kept the packet from everybody.
func (l Loss) Everywhere() Loss {
	l.To, l.port = None, None
	return l
}

// Upstream reports whether a multicast packet was lost on its way to a host.
func (n *Network) Upstream(loss Loss, h Host) bool {
	if loss.port == None || loss.port == n.Gateway(h) {
		return true
	}
	source, at := n.HomeOf(loss.source), n.HomeOf(h)
	if n.onPath(source, at, loss.port) {
		return true
	}
	return n.Rendezvous != None && (n.onPath(n.Rendezvous, at, loss.port) || n.onPath(source, n.Rendezvous, loss.port))
}

// onPath reports whether the branch from root down to a router leaves through this port.
func (n *Network) onPath(root, at Router, port Port) bool {
	upstream := n.Table(root).Upstream
	return n.ports[port].peer != None && n.anyOnPath(root, at, func(r Router) bool { return upstream[r] == n.ports[port].peer })
}

// Routed reports whether the routes lead from one host to another over links that work.
func (n *Network) Routed(from, to Host) bool {
	if n.LANOf(from) == n.LANOf(to) {
		return true
	}
	root, at := n.HomeOf(from), n.HomeOf(to)
	upstream := n.Table(root).Upstream
	broken := func(r Router) bool { return r != root && (upstream[r] == None || n.ports[upstream[r]].down) }
	return n.IsUp(root) && !n.anyOnPath(root, at, broken)
}

// DisturbedOnPath reports whether, since some time, a port has failed or returned or a
// route has changed on the way between two hosts, directly or by the rendezvous point.
func (n *Network) DisturbedOnPath(from, to Host, since time.Duration) bool {
	if !n.DisturbedSince(since) {
		return false
	}
	switched := func(p Port) bool {
		at := n.switchedAt.Get(p)
		return p != None && at != nil && *at >= since
	}
	along := func(root, at Router) bool {
		t := n.Table(root)
		return n.anyOnPath(root, at, func(r Router) bool {
			moved := t.movedAt.Get(r)
			return moved != nil && *moved >= since || switched(t.Upstream[r])
		})
	}
	source, at := n.HomeOf(from), n.HomeOf(to)
	return switched(n.Gateway(to)) || along(source, at) || n.Rendezvous != None && (along(n.Rendezvous, at) || along(source, n.Rendezvous))
}

// RefusedOnPath reports whether a router between two hosts, or between the
// second and the rendezvous point, has had no room for a multicast entry.
func (n *Network) RefusedOnPath(from, to Host) bool {
	if !n.refusedEntry {
		return false
	}
	refused := func(r Router) bool { return n.routers[r].refused }
	at := n.HomeOf(to)
	return n.anyOnPath(n.HomeOf(from), at, refused) || n.Rendezvous != None && n.anyOnPath(n.Rendezvous, at, refused)
}

// anyOnPath reports whether the test holds for a router on the route from at up to root.
func (n *Network) anyOnPath(root, at Router, test func(Router) bool) bool {
	upstream := n.Table(root).Upstream
	for range n.routers { // a bound, since learned routes can loop
		if test(at) {
			return true
		}
		if upstream[at] == None {
			break
		}
		at = n.Neighbour(upstream[at])
	}
	return false
}
