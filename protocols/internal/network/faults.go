package network

import (
	"slices"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
	"graftsim/protocols/internal/routing"
)

// faults happen between windows, so every router sees them at the same moment.
type faults struct {
	linkFaults []int32 // by link: how many faults hold it down
	frozen     bool
}

// Freeze ends loss, by full queues too, and leaves all faults as they are, so that the protocols can settle.
func (n *Network) Freeze() { n.lossless, n.frozen = true, true }

func (n *Network) scheduleFaults() {
	c, zero := n.Config, n.Observer.Zero
	for _, f := range c.Faults {
		n.At(zero+f.At, func() {
			if n.setFault(f.Link, f.Router, true); f.Duration > 0 {
				n.At(n.Now()+f.Duration, func() { n.setFault(f.Link, f.Router, false) })
			}
		})
	}
	n.failAtRandom("link faults", len(n.linkFaults), c.RandomFaults.LinkUptime, func(i int, on bool) { n.setFault(i, node.None, on) })
	n.failAtRandom("router faults", len(n.routers), c.RandomFaults.RouterUptime, func(i int, on bool) { n.setFault(node.None, i, on) })
}

// failAtRandom gives each of count parts exponential times up and down. Draws
// come in an order that only the faults themselves decide, so every variant of
// a replication meets the same ones.
func (n *Network) failAtRandom(stream string, count int, uptime time.Duration, set func(i int, on bool)) {
	if uptime == 0 {
		return
	}
	random := n.Seed.Stream(stream)
	var plan func(i int, from time.Duration, on bool)
	plan = func(i int, from time.Duration, on bool) {
		mean := n.Config.RandomFaults.Repair
		if on {
			mean = uptime
		}
		at := from + 1 + time.Duration(min(random.ExpFloat64()*float64(mean), 1e18))
		if on && at >= n.Observer.End {
			return
		}
		n.At(at, func() {
			set(i, on)
			plan(i, at, !on)
		})
	}
	for i := range count {
		plan(i, n.Observer.Zero, true)
	}
}

// setFault begins or ends a fault of a link or, if link is None, of a router. Faults may overlap.
func (n *Network) setFault(link, router int, on bool) {
	if n.frozen {
		return
	}
	var count *int32
	var ports []port
	if link != node.None {
		ends := n.Config.Network.Links[link]
		r := min(ends.A, ends.B)
		at := slices.IndexFunc(n.Routes.Links[r], func(l routing.Link) bool { return int(l.Index) == link })
		count, ports = &n.linkFaults[link], n.routers[r].ports[at:at+1]
	} else {
		count, ports = &n.routers[router].faults, n.routers[router].ports
	}
	wasUp := *count == 0
	if on {
		*count++
	} else {
		*count--
	}
	if wasUp == (*count == 0) {
		return
	}
	n.Observer.Fault(n.Now(), link, router, !on)
	why := node.Cause{Motive: node.Repair}
	if l := n.lanes[0]; l.recorder.Tracing() {
		e := l.recorder.Note(event.Fault, int32(router), why)
		if link != node.None {
			e.Node, e.Peer, e.Segment = int32(ports[0].router.id), int32(ports[0].far.Router), int32(link)
		}
		e.Reason, why.Event = observe.UpOrDown(!on), e.Self
	}
	changed := n.switchPorts(ports)
	n.At(n.Now()+n.Config.Multicast.DetectionDelay, func() { n.detect(changed, !on, why) })
	if link == node.None {
		r := &n.routers[router]
		r.busyUntil = 0
		n.switchPorts(r.tunnelPorts)
		for _, a := range r.agents {
			a.PowerChanged(!on, why)
		}
		r.touchAll()
	}
}

// switchPorts brings ports and their peers in line with the faults, and returns the link ports that changed.
func (n *Network) switchPorts(ports []port) (changed []*port) {
	for i := range ports {
		p := &ports[i]
		down := !p.router.Up() || p.lan == nil && (n.linkFaults[p.segment] > 0 || !n.routers[p.far.Router].Up())
		if down == p.down {
			continue
		}
		if n.switchPort(p, down); p.lan == nil {
			n.switchPort(p.opposite(), down)
			changed = append(changed, p, p.opposite())
		}
	}
	return changed
}

func (n *Network) switchPort(p *port, down bool) {
	n.Observer.Switched(n.Now(), p.place())
	if !p.isTunnel() {
		p.sent[uncounted] -= p.backlog(n.Now())
	}
	p.down, p.busyUntil, p.switchedAt = down, 0, n.Now()
}

// detect is when the routers notice that links have gone down or come up.
func (n *Network) detect(ports []*port, up bool, why node.Cause) {
	n.Observer.Disturb(n.Now())
	for _, p := range ports {
		p.knownDown = !up
		n.Routes.SetDown(p.segment, !up)
	}
	if len(ports) > 0 {
		n.Observer.RoutesChanged()
		for r, changes := range n.Routes.Reconverge() {
			if (len(changes) > 0 || n.usesMap) && !n.learned {
				n.routers[r].Rerouted(changes, why)
			}
		}
	}
	for _, p := range ports {
		for _, a := range p.router.agents {
			if p.router.Up() {
				a.LinkChanged(p.place().Port, up, why)
			}
		}
		p.router.touchAll()
	}
}

// Islands numbers the parts of the network that can reach each other; a router that is down gets None.
func (n *Network) Islands() []int32 {
	c, islands := newClusters(len(n.routers)), make([]int32, len(n.routers))
	for i := range n.ports {
		if p := &n.ports[i]; p.far.Router != node.None && !p.down {
			c.join(int(p.router.id), int(p.far.Router))
		}
	}
	for r := range islands {
		if islands[r] = int32(c.root(r)); !n.routers[r].Up() {
			islands[r] = node.None
		}
	}
	return islands
}
