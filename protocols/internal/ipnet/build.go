package ipnet

import (
	"cmp"
	"math"
	"slices"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

// Scatter puts each host behind a random router.
func Scatter(c *setup.Config, names []string) []setup.Host {
	random := engine.Seed{Value: c.Seed, Replication: c.Replication}.Stream("placement")
	hosts := make([]setup.Host, len(names))
	for i, name := range names {
		hosts[i] = setup.Host{Name: name, Router: random.IntN(len(c.Network.Routers))}
	}
	return hosts
}

// transientHopLimit ends packets caught in a loop while distance-vector routes settle.
const transientHopLimit = 128

// New builds the network of a run, with this many groups.
func New(sim *engine.Sim, c *setup.Config, hosts []event.Node, groups int) *Network {
	n := &Network{
		Sim: sim, Config: c, Out: &measure.Outcome{}, Rendezvous: None,
		Seed:     engine.Seed{Value: c.Seed, Replication: c.Replication},
		routers:  make([]router, len(c.Network.Routers)),
		tables:   make([]*Table, len(c.Network.Routers)),
		groups:   make([]*group, groups),
		lossless: true,
	}
	n.random = n.Seed.Stream("loss")
	n.handlers.arrive = [...]engine.Handler{onLink: sim.Handle(n.arriveOnLink), onLAN: sim.Handle(n.arriveOnLAN)}
	sim.Preview(n.preview, n.handlers.arrive[:]...)
	n.handlers.processed = sim.Handle(n.processControl)
	n.handlers.detect = sim.Handle(n.detect)
	n.numberPorts(n.placeHosts(hosts))
	n.Out.LANs = len(n.lans)
	if c.Verify {
		n.audit = &audit{changedAt: make([]int64, groups)}
	}
	return n
}

// placeHosts fills LANs in the hosts' order, and returns each router's LANs.
func (n *Network) placeHosts(hosts []event.Node) [][]LAN {
	c := n.Config
	lansOf := make([][]LAN, len(n.routers))
	filling := slices.Repeat([]LAN{None}, len(n.routers))
	for h, a := range hosts {
		l, rate := filling[a.Router], c.Hosts.Bandwidth
		if a.Role != event.Player { // a server has a LAN to itself
			l, rate = None, c.Architecture.ServerBandwidth
		}
		if l == None || len(n.lans[l].hosts) == c.Hosts.PerLAN {
			l = LAN(len(n.lans))
			n.lans = append(n.lans, lan{})
			lansOf[a.Router] = append(lansOf[a.Router], l)
		}
		if a.Role == event.Player {
			filling[a.Router] = l
		}
		n.lans[l].hosts = append(n.lans[l].hosts, Host(h))
		n.hosts = append(n.hosts, host{wire: newWire(rate), lan: l})
	}
	return lansOf
}

func (n *Network) numberPorts(lansOf [][]LAN) {
	links := n.Config.Network.Links
	onLinks := make([][]port, len(n.routers))
	for i, l := range links {
		p := port{wire: newWire(l.Bandwidth), delay: l.Delay, loss: float32(l.Loss), lan: None, segment: int32(i)}
		p.router, p.peerRouter = Router(l.A), Router(l.B)
		onLinks[l.A] = append(onLinks[l.A], p)
		p.router, p.peerRouter = p.peerRouter, p.router
		onLinks[l.B] = append(onLinks[l.B], p)
	}
	n.linkPorts = make([]Port, len(links))
	for r := range n.routers {
		slices.SortFunc(onLinks[r], func(a, b port) int { return cmp.Compare(a.peerRouter, b.peerRouter) })
		n.addPorts(Router(r), onLinks[r], lansOf[r])
	}
	for _, p := range n.ports {
		n.spans = append(n.spans, n.routers[max(p.router, 0)].span)
	}
	n.linkFaults = make([]int32, len(links))
}

func (n *Network) addPorts(r Router, onLinks []port, lans []LAN) {
	count := len(onLinks) + len(lans)
	if len(n.ports)%64+count > 64 {
		n.padPorts()
	}
	rt := &n.routers[r]
	rt.first = Port(len(n.ports))
	for _, p := range onLinks {
		id := Port(len(n.ports))
		if p.peerRouter > r {
			n.linkPorts[p.segment] = id
		} else {
			p.peer = n.linkPorts[p.segment]
			n.ports[p.peer].peer = id
		}
		n.ports = append(n.ports, p)
	}
	rt.firstLAN = Port(len(n.ports))
	for _, l := range lans {
		n.lans[l].port = Port(len(n.ports))
		n.ports = append(n.ports, port{
			wire: n.hosts[n.lans[l].hosts[0]].wire, delay: n.Config.Hosts.Delay, loss: float32(n.Config.Hosts.Loss),
			router: r, peer: None, peerRouter: None, lan: l, medium: onLAN, segment: int32(len(n.linkPorts)) + int32(l),
		})
	}
	rt.end = Port(len(n.ports))
	rt.span = Span{First: int32(rt.first / 64), Last: int32((rt.end - 1) / 64), Mask: math.MaxUint64}
	if count < 64 {
		rt.span.Mask = (1<<count - 1) << (rt.first % 64)
	} else {
		n.padPorts()
	}
}

func (n *Network) padPorts() {
	for len(n.ports)%64 != 0 {
		n.ports = append(n.ports, port{router: None, peer: None, peerRouter: None, lan: None})
	}
}
