package network

import (
	"cmp"
	"math"
	"slices"

	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
)

// tunnel joins a host whose own router gives it no multicast to a relay. The relay has a
// port for it, after those of its LANs, and to multicast routing the host is alone on a LAN
// there. What leaves that port, or comes in at it, crosses the network wrapped, by unicast.
// A host that moves to another relay gets a new tunnel, since packets in flight point to the old one's headers.
type tunnel struct {
	relay    *Router
	down, up node.Outer
	// forwarded has the groups that the relay sent down it when the last window ended.
	forwarded flat.Map[node.Group, struct{}]
}

// tunnelling is the network's part in its tunnels.
type tunnelling struct {
	tunnels    []*LAN // as multicast routing sees them
	tunnelKind *node.Tunnels
	moves      []move // those that wait for the window to end
}

type move struct {
	lan   *LAN
	relay *Router
	why   node.Cause
	done  node.OnExpiry
}

// addTunnels gives each host that needs one a tunnel to its first relay.
func (n *Network) addTunnels(kind *node.Tunnels) {
	n.tunnelKind = kind
	for i := range n.hosts {
		h := &n.hosts[i]
		if relay := kind.RelayOf[h.router.id]; relay != node.None {
			h.attached = &LAN{router: h.router, segment: h.lan.segment, hosts: []*Host{h}}
			n.tunnels = append(n.tunnels, h.attached)
			n.routers[relay].endTunnel(h.attached, kind)
		}
	}
}

// endTunnel makes the router the relay of a host. One that it has had before gets its old port.
func (r *Router) endTunnel(l *LAN, kind *node.Tunnels) {
	h, t := l.hosts[0], &tunnel{relay: r, down: kind.Down, up: kind.Up}
	t.down.End, t.down.Host, t.down.From, t.down.To = node.ToHost, h.id, r.id, h.router.id
	t.up.End, t.up.Host, t.up.From, t.up.To = node.FromHost, h.id, h.router.id, r.id
	l.tunnel, l.port = t, node.Port(len(r.ports)+len(r.tunnelPorts))
	if i := slices.IndexFunc(r.tunnelPorts, func(p port) bool { return p.lan == l }); i >= 0 {
		l.port = r.tunnelPorts[i].index
		return
	}
	r.tunnelPorts = append(r.tunnelPorts, port{
		router: r, index: l.port, lan: l, segment: l.segment, down: !r.Up(), clearFor: -1,
		far: observe.Place{Router: node.None, Port: node.None},
	})
}

// port returns a link's, a LAN's or a tunnel's.
func (r *Router) port(p node.Port) *port {
	if int(p) < len(r.ports) {
		return &r.ports[p]
	}
	return &r.tunnelPorts[int(p)-len(r.ports)]
}

// InstallOnTunnels starts the hosts' and the relays' ends of the tunnels.
func (n *Network) InstallOnTunnels(kind *node.Tunnels) {
	for _, l := range n.tunnels {
		l.agent = kind.StartHost(l)
	}
	n.Install(kind.Messages, func(r node.Router) node.Agent {
		relay := kind.StartRelay(r)
		n.routers[r.ID()].relay = relay
		return relay
	})
}

// withoutLANs is a router whose LANs have no multicast, so that no protocol greets or queries them.
type withoutLANs struct{ *Router }

func (r withoutLANs) Ports() node.Port { return r.links }

func (r *Router) native() node.Router {
	if r.Ports() > r.links && r.ports[r.links].lan.hosts[0].attached.tunnel != nil {
		return withoutLANs{r}
	}
	return r
}

// publishForwarding lets a tunnel's host know, from the end of the window, whether the relay sends it a group.
func (r *Router) publishForwarding(lan node.Port, g node.Group) {
	t := r.port(lan).lan.tunnel
	r.lane.published = append(r.lane.published, func() {
		t.forwarded.Delete(g)
		if r.forwardsTo(lan, g) {
			t.forwarded.Put(g)
		}
	})
}

// Standby lists the relays to which a tunnel may move. Without faults none ever needs to.
func (n *Network) Standby() []node.RouterID {
	if n.tunnelKind == nil || !n.Config.HasFaults() {
		return nil
	}
	return n.tunnelKind.Relays
}

// Anycast sends a message of a tunnel's host to a relay that it can reach.
func (l *LAN) Anycast(p node.Packet, why node.Cause) {
	to := l.tunnel.relay.id
	if _, routed := l.router.Distance(to); !routed {
		least := int64(math.MaxInt64)
		for _, relay := range l.router.lane.net.Standby() {
			if cost, routed := l.router.Distance(relay); routed && cost < least {
				to, least = relay, cost
			}
		}
	}
	l.hosts[0].send(&p, to, 0, why, nil, nil)
}

// MoveTo has the tunnel end at a relay, and then calls done.
func (l *LAN) MoveTo(relay node.RouterID, why node.Cause, done node.OnExpiry) {
	lane, n := l.router.lane, l.router.lane.net
	if relay == l.tunnel.relay.id {
		done(why)
		return
	}
	lane.published = append(lane.published, func() {
		if len(n.moves) == 0 {
			n.At(n.Now(), n.moveTunnels)
		}
		n.moves = append(n.moves, move{l, &n.routers[relay], why, done})
	})
}

// moveTunnels changes what every router knows of some hosts, so it runs between windows.
func (n *Network) moveTunnels() {
	moves := n.moves
	n.moves = nil
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(a.lan.hosts[0].id, b.lan.hosts[0].id) })
	n.Observer.Disturb(n.Now())
	for _, m := range moves {
		h, from := m.lan.hosts[0].id, m.lan.tunnel.relay
		from.relay.Forget(h, m.why)
		m.relay.endTunnel(m.lan, n.tunnelKind)
		n.addresses[h].Router, n.addresses[h].Port = m.relay.id, m.lan.port
		for i := range n.routers {
			r := &n.routers[i]
			if follower, is := r.forwarder.(node.Follower); is {
				follower.HostMoved(h, from.id, m.why)
				r.touchAll()
			}
		}
		m.done(m.why)
	}
}
