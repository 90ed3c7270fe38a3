package ipnet

import (
	"fmt"
	"time"

	"graftsim/protocols/event"
)

// audit checks each packet as it finishes, when the run is verified.
type audit struct {
	changedAt []int64 // by group: when its members or trees last changed
	onProbe   func(ProbeResult)
	frames    map[Port]bool
}

// ProbeResult says where a probe went.
type ProbeResult struct {
	Source   Host
	Group    Group
	LANs     []LAN    // those on which a router put it
	DeadEnds []Router // those that got it over a link, outside a tunnel, and passed it on to nobody
}

func (n *Network) unsettle(g Group) {
	if n.audit != nil {
		n.audit.changedAt[g] = int64(n.Now())
	}
}

// Calm ends loss, by full queues too, and leaves all faults as they are, so that the protocols can settle.
func (n *Network) Calm() { n.lossless, n.frozen = true, true }

// RefusedEntry reports whether a router's table has ever been too full for an entry.
func (n *Network) RefusedEntry() bool { return n.refusedEntry }

// LivePackets is the number of packets that have been made and have not finished.
func (n *Network) LivePackets(class event.Class) int {
	live := 0
	for _, p := range n.packets.all {
		if p.copies != 0 && p.Class == class {
			live++
		}
	}
	return live
}

// SendProbe multicasts a packet that nothing counts, and reports where it went.
func (n *Network) SendProbe(source Host, g Group, report func(ProbeResult)) {
	n.Context = Context{}
	n.audit.onProbe = report
	p := n.NewMulticast(event.GameUpdate, event.Data, 0, g)
	p.Probe = true
	n.HostSend(source, p, 0)
}

// RecentSources returns the hosts that are on record as having sent to a group.
func (n *Network) RecentSources(g Group) []Host {
	if n.groups[g] == nil {
		return nil
	}
	return n.groups[g].sources.Keys(nil)
}

// Islands numbers the parts of the network that can reach each other; a router that is down gets None.
func (n *Network) Islands() []int32 {
	island := make([]int32, len(n.routers))
	for start := range Router(len(n.routers)) {
		if island[start] != 0 {
			continue
		}
		if island[start] = int32(start) + 1; !n.IsUp(start) {
			island[start] = None
		}
		for open := []Router{start}; len(open) > 0; open = open[1:] {
			for p, end := n.LinkPorts(open[0]); p < end; p++ {
				if o := &n.ports[p]; !o.down && island[o.peerRouter] == 0 {
					island[o.peerRouter] = island[start]
					open = append(open, o.peerRouter)
				}
			}
		}
	}
	return island
}

func (n *Network) inspect(p *Packet) {
	if p.Probe {
		n.reportProbe(p)
	}
	if !p.forHosts() || n.DisturbedSince(p.SentAt) {
		return // while routes change, a packet may rightly cross a link twice
	}
	if p.To != None && p.hops[0].fate == unused {
		n.violation(p, "vanished: it was neither delivered nor dropped")
	}
	for _, h := range p.hops[1:] {
		for a := h.parent; a > 0; a = p.hops[a].parent {
			if p.hops[a].port == h.port && p.hops[a].bytes == h.bytes {
				if !n.routesLoop(p, n.ports[h.port].router) {
					n.violation(p, "looped through router "+n.routerName(h.port))
				}
				return
			}
		}
	}
	// Only a shared tree gives a packet two ways to a LAN, and only while routers switch from it.
	if p.To == None && (n.Rendezvous == None || n.settledSince(p)) {
		n.inspectFrames(p)
	}
}

// routesLoop reports whether learned routes lead in a circle from a router to a
// packet's unicast destination, as they may until the next report after a lost one.
func (n *Network) routesLoop(p *Packet, at Router) bool {
	root := p.toRouter
	if p.To != None {
		root = n.HomeOf(p.To)
	}
	if !n.learned || root == None {
		return false
	}
	upstream := n.Table(root).Upstream
	return !n.anyOnPath(root, at, func(r Router) bool { return upstream[r] == None })
}

func (n *Network) settledSince(p *Packet) bool {
	since := p.SentAt - time.Second
	return time.Duration(n.audit.changedAt[p.Group]) < since && !n.DisturbedSince(since)
}

func (n *Network) inspectFrames(p *Packet) {
	if n.audit.frames == nil {
		n.audit.frames = map[Port]bool{}
	}
	clear(n.audit.frames)
	for _, h := range p.hops {
		if n.ports[h.port].lan == None {
			continue
		}
		if n.audit.frames[h.port] {
			n.violation(p, "was duplicated on a LAN of router "+n.routerName(h.port))
		}
		n.audit.frames[h.port] = true
	}
}

func (n *Network) reportProbe(p *Packet) {
	result := ProbeResult{Source: p.Source, Group: p.Group}
	passedOn := make([]bool, len(p.hops))
	for _, h := range p.hops[1:] {
		passedOn[h.parent] = true
	}
	for i, h := range p.hops {
		switch o := &n.ports[h.port]; {
		case h.parent == origin:
		case o.lan != None:
			result.LANs = append(result.LANs, o.lan)
		case !passedOn[i] && h.bytes == p.Bytes:
			result.DeadEnds = append(result.DeadEnds, o.peerRouter)
		}
	}
	n.audit.onProbe(result)
}

func (n *Network) routerName(p Port) string {
	return fmt.Sprintf("%q", n.Config.Network.Routers[n.ports[p].router].Name)
}

func (n *Network) violation(p *Packet, what string) {
	n.Fail(fmt.Errorf("verify: packet %d (%v), sent at %v, %s", p.id, p.Message, p.SentAt-n.zero, what))
}
