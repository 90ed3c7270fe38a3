package network

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
	"graftsim/protocols/setup"
)

// build makes the routers, ports and hosts. It returns where each unit's gates begin, and where the last one's end.
func (n *Network) build(o Options, units []int32) (bounds []engine.Gate) {
	n.routers, n.hosts = make([]Router, len(units)), make([]Host, len(o.Hosts))
	lansOf := n.placeHosts(o.Hosts)
	counts := make([]int, len(units))
	for i := range counts {
		counts[i] = len(n.Routes.Links[i]) + len(lansOf[i])
	}
	bounds = n.layOutPorts(units, counts)
	seeds := n.Seed.Stream("routers")
	for i := range n.routers {
		n.routers[i].random = rand.New(rand.NewPCG(seeds.Uint64(), seeds.Uint64()))
	}
	for i := range n.routers {
		n.connect(&n.routers[i], lansOf[i], seeds)
	}
	for i := range n.hosts {
		h := &n.hosts[i]
		h.router, h.attached = h.lan.router, h.lan
		n.homes = append(n.homes, h.Gateway())
	}
	if o.Tunnels != nil {
		n.addTunnels(o.Tunnels)
	}
	for i := range n.hosts {
		h := &n.hosts[i]
		at := h.Attachment()
		a, source := node.Address{Router: at.Router, Port: at.Port, Network: h.attached.hosts[0].id}, h.id
		if o.BySubnet {
			source = a.Network
		}
		n.addresses, n.treeSources = append(n.addresses, a), append(n.treeSources, source)
	}
	n.linkFaults = make([]int32, len(n.Config.Network.Links))
	return bounds
}

// layOutPorts gives each router so many ports, unit after unit, and returns the bounds of the units' gates.
func (n *Network) layOutPorts(units []int32, counts []int) (bounds []engine.Gate) {
	byUnit, total := make([]int, len(units)), 0
	for i, count := range counts {
		byUnit[i] = i
		total += max(count, 1) // its timers need a gate
	}
	slices.SortStableFunc(byUnit, func(a, b int) int { return cmp.Compare(units[a], units[b]) })
	n.ports = make([]port, total)
	books, first := make([]portBooks, total), 0
	for rank, i := range byUnit {
		r, gate := &n.routers[i], engine.Gate(first*gatesPerPort)
		r.id, r.rank, r.timerGate = node.RouterID(i), uint32(rank), gate+timerDue
		r.links, r.ports = node.Port(len(n.Routes.Links[i])), n.ports[first:first+counts[i]]
		if int(units[i]) == len(bounds) {
			bounds = append(bounds, gate)
		}
		for index := range node.Port(max(counts[i], 1)) {
			n.ports[first] = port{
				router: r, rank: r.rank, unit: units[i], index: index, gate: engine.Gate(first * gatesPerPort), portBooks: &books[first],
				far: observe.Place{Router: node.None, Port: node.None}, clearFor: -1,
			}
			first++
		}
	}
	return append(bounds, engine.Gate(total*gatesPerPort))
}

// connect puts a router's ports on its links and LANs.
func (n *Network) connect(r *Router, lans []*LAN, seeds *rand.Rand) {
	for i, l := range n.Routes.Links[r.id] {
		link, p := &n.Config.Network.Links[l.Index], &r.ports[i]
		p.wire, p.delay, p.segment, p.medium = newWire(link.Bandwidth), link.Delay, l.Index, observe.OnLink
		p.far = observe.Place{Router: l.Neighbour, Port: l.Peer}
		p.farGate = n.routers[l.Neighbour].ports[l.Peer].gate + overLink
		p.incoming = newLoss(link.Loss, 0, seeds)
		p.impaired = n.Config.HasFaults() || link.Loss > 0
	}
	for i, l := range lans {
		l.router, l.port = r, r.links+node.Port(i)
		p := &r.ports[l.port]
		p.wire, p.delay, p.segment, p.medium = newWire(l.line.Down), l.line.Delay, l.segment, observe.OnLAN
		p.lan, p.farGate = l, p.gate+fromRouter
		p.incoming = newLoss(l.line.Loss, l.line.Burst, seeds)
		p.impaired = n.Config.HasFaults() || l.line.Loss > 0
		l.downward = newLoss(l.line.Loss, l.line.Burst, seeds)
		l.random = rand.New(rand.NewPCG(seeds.Uint64(), seeds.Uint64()))
	}
	for i := range int(r.links) + len(lans) {
		if p := &r.ports[i]; !n.detailed && !p.impaired && (p.lan == nil || p.lan.line.Jitter == 0) {
			p.clearFor = n.Config.Queue
		}
	}
}

// placeHosts fills LANs in the hosts' order, and returns each router's LANs.
func (n *Network) placeHosts(hosts []observe.Host) [][]*LAN {
	c := n.Config
	type site struct {
		router   int32
		backhaul time.Duration
	}
	lansOf, filling := make([][]*LAN, len(n.routers)), map[site]*LAN{}
	for i, placed := range hosts {
		line, shared := lineOf(c, placed)
		line.Delay += placed.Backhaul
		at := site{placed.Router, placed.Backhaul}
		l := filling[at]
		if !shared || l == nil || len(l.hosts) == c.Hosts.PerLAN {
			l = &LAN{line: line, segment: int32(len(c.Network.Links) + len(n.lans))}
			n.lans, lansOf[placed.Router] = append(n.lans, l), append(lansOf[placed.Router], l)
		}
		if shared {
			filling[at] = l
		}
		n.hosts[i] = Host{wire: newWire(line.Up), id: node.HostID(i), seat: int32(len(l.hosts)), name: placed.Name, lan: l}
		l.hosts, l.ids = append(l.hosts, &n.hosts[i]), append(l.ids, node.HostID(i))
	}
	return lansOf
}

// lineOf returns what joins a host to its router, and whether other hosts share it.
func lineOf(c *setup.Config, h observe.Host) (line setup.Access, shared bool) {
	if a := &c.Architecture; h.Role != event.Player {
		return setup.Access{Up: a.ServerBandwidth, Down: a.ServerBandwidth, Delay: a.ServerDelay, Loss: a.ServerLoss}, false
	}
	if i := slices.IndexFunc(c.Hosts.Access, func(class setup.Access) bool { return class.Name == h.Access }); i >= 0 && h.Access != "" {
		return c.Hosts.Access[i], false
	}
	return setup.Access{Up: c.Hosts.Bandwidth, Down: c.Hosts.Bandwidth, Delay: c.Hosts.Delay, Loss: c.Hosts.Loss}, true
}
