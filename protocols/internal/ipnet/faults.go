package ipnet

import (
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
)

type faultState struct {
	linkFaults  []int32 // by link: how many faults hold it down
	learned     bool    // a routing protocol keeps the tables
	disturbedAt time.Duration
	switchedAt  flat.Map[Port, time.Duration] // when a port last went down or came up
	frozen      bool
	undetected  [][]portChange // one list for each fault that routers have yet to notice
	onRouter    []func(r Router, up bool)
	onLink      []func(p Port, up bool)
}

type portChange struct {
	port Port
	up   bool
}

// OnRouterChange asks to be told when a router fails, and so loses its state, and when it restarts.
func (n *Network) OnRouterChange(f func(r Router, up bool)) { n.onRouter = append(n.onRouter, f) }

// OnLinkDetected asks to be told when a working router notices that one of its links is down or up.
func (n *Network) OnLinkDetected(f func(p Port, up bool)) { n.onLink = append(n.onLink, f) }

// IsUp reports whether a router works.
func (n *Network) IsUp(r Router) bool { return n.routers[r].faults == 0 }

// KnownDown reports whether a port's router has noticed that its link is down.
func (n *Network) KnownDown(p Port) bool { return n.ports[p].knownDown }

// DisturbedSince reports whether a fault or a change of route has come since that time.
func (n *Network) DisturbedSince(t time.Duration) bool { return n.disturbedAt >= t }

func (n *Network) disturb() { n.disturbedAt = n.Now() }

// ScheduleFaults starts the processes that break and mend the network.
func (n *Network) ScheduleFaults() {
	c := n.Config
	for _, f := range c.Faults {
		n.Sim.Go(func(p *engine.Process) {
			p.Sleep(f.At)
			n.SetFault(f.Link, f.Router, true)
			if f.Duration > 0 {
				p.Sleep(f.Duration)
				n.SetFault(f.Link, f.Router, false)
			}
		})
	}
	n.failAtRandom("link faults", len(n.linkPorts), c.RandomFaults.LinkUptime, func(i int, on bool) { n.SetFault(i, None, on) })
	n.failAtRandom("router faults", len(n.routers), c.RandomFaults.RouterUptime, func(i int, on bool) { n.SetFault(None, i, on) })
}

// failAtRandom gives each of count parts exponential times up and down. Draws
// come in an order that only the faults themselves decide, so every variant of
// a replication meets the same ones.
func (n *Network) failAtRandom(stream string, count int, uptime time.Duration, set func(i int, on bool)) {
	if uptime == 0 {
		return
	}
	random, down := n.Seed.Stream(stream), make([]bool, count)
	draw := func(mean time.Duration) time.Duration {
		return 1 + time.Duration(min(random.ExpFloat64()*float64(mean), 1e18))
	}
	var timers *engine.Timers
	timers = engine.NewTimers(n.Sim, func(i int32) {
		if !down[i] && n.Over() {
			return
		}
		down[i] = !down[i]
		set(int(i), down[i])
		if down[i] {
			timers.Set(i, draw(n.Config.RandomFaults.Repair))
		} else {
			timers.Set(i, draw(uptime))
		}
	})
	for i := range count {
		timers.Set(int32(i), draw(uptime))
	}
}

// SetFault begins or ends a fault of a link or, if link is None, of a router. Faults may overlap.
func (n *Network) SetFault(link, router int, on bool) {
	if n.frozen {
		return
	}
	var count *int32
	var first, end Port
	if link != None {
		count, first = &n.linkFaults[link], n.linkPorts[link]
		end = first + 1
	} else {
		count, first, end = &n.routers[router].faults, n.routers[router].first, n.routers[router].end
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
	n.disturb()
	n.Context = Context{Motive: Repair}
	n.traceFault(link, router, !on)
	n.undetected = append(n.undetected, n.switchPorts(first, end))
	cause := n.Context.Cause
	n.Sim.After(n.Config.Multicast.DetectionDelay, n.handlers.detect, engine.Event{A: int32(cause >> 32), B: int32(cause)})
	if link == None {
		n.routers[router].busyUntil = 0
		for _, f := range n.onRouter {
			f(Router(router), !on)
		}
	}
}

// switchPorts brings ports and their peers in line with the faults, and returns the link ports that changed.
func (n *Network) switchPorts(first, end Port) []portChange {
	var changes []portChange
	for p := first; p < end; p++ {
		o := &n.ports[p]
		down := !n.IsUp(o.router) || o.lan == None && (n.linkFaults[o.segment] > 0 || !n.IsUp(o.peerRouter))
		if down == o.down {
			continue
		}
		n.switchPort(p, down)
		if o.lan == None {
			n.switchPort(o.peer, down)
			changes = append(changes, portChange{p, !down}, portChange{o.peer, !down})
		}
	}
	return changes
}

func (n *Network) switchPort(p Port, down bool) {
	n.switchedAt.Set(p, n.Now())
	o := &n.ports[p]
	o.down, o.busyUntil = down, 0
	o.epoch++
}

func (n *Network) detect(e engine.Event) {
	changes := n.undetected[0]
	n.undetected = n.undetected[1:]
	n.Context = Context{Motive: Repair, Cause: uint64(e.A)<<32 | uint64(uint32(e.B))}
	n.disturb()
	for _, c := range changes {
		n.ports[c.port].knownDown = !c.up
	}
	if !n.learned && len(changes) > 0 {
		n.reconverge()
	}
	for _, c := range changes {
		for _, f := range n.onLink {
			if n.IsUp(n.ports[c.port].router) {
				f(c.port, c.up)
			}
		}
	}
	n.RoutesChanged()
}

func (n *Network) traceFault(link, router int, up bool) {
	if !n.Tracing() {
		return
	}
	e := n.NewEvent(event.Fault, int32(router))
	if link != None {
		e = n.portEvent(event.Fault, n.linkPorts[link])
	}
	e.Reason = upOrDown(up)
	n.Context.Cause = n.Emit(e)
}
