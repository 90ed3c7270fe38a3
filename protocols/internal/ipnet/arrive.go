package ipnet

import (
	"graftsim/engine"
	"graftsim/protocols/event"
)

// fromHost takes the place of a port's epoch in the frame of a host, which no fault reaches.
const fromHost = -1

// HandleControl names the function that routers call with one kind of message, and returns the last one.
func (n *Network) HandleControl(m event.Message, f func(p *Packet, in Port)) func(*Packet, Port) {
	last := n.control[m]
	n.control[m] = f
	return last
}

// HandleOnLAN names the function by which a LAN's hosts hear one kind of control message.
func (n *Network) HandleOnLAN(m event.Message, f func(p *Packet, lan LAN)) { n.onLAN[m] = f }

// arriving begins the handling of a transmission's end.
func (n *Network) arriving(e engine.Event) Copy {
	p := n.packets.all[e.A]
	n.Context.Motive = p.Motive
	if n.Tracing() {
		n.Context.Cause = p.trace.hops[e.B]
	}
	return Copy{p, e.B}
}

// spoiled decides whether a transmission was lost on the way, and if so drops it.
func (n *Network) spoiled(c Copy, out Port, epoch int32) bool {
	o, reason := &n.ports[out], event.LinkLoss
	if epoch != o.epoch && epoch != fromHost {
		reason = event.Outage
	} else if o.loss == 0 || n.lossless || n.random.Float64() >= float64(o.loss) {
		return false
	}
	n.drop(c, o.router, out, c.Packet.hops[c.hop].bytes, reason)
	return true
}

func (n *Network) arriveOnLink(e engine.Event) {
	c, o := n.arriving(e), &n.ports[e.C]
	p := c.Packet
	switch {
	case (o.loss != 0 || o.epoch != e.D) && n.spoiled(c, Port(e.C), e.D):
	case p.To != None:
		n.forwardUnicast(c, o.peerRouter)
	case !p.isGame():
		n.passControl(c, o.peer)
	case p.toRouter == None || p.hops[c.hop].bytes == p.Bytes:
		n.Forwarder.Forward(c, o.peer)
	case o.peerRouter == p.toRouter:
		n.Unwrap(c, o.peerRouter)
	default:
		n.route(c, o.peerRouter, p.toRouter, p.Bytes+TunnelOverhead)
	}
	n.release(p)
}

func (n *Network) arriveOnLAN(e engine.Event) {
	c, gateway := n.arriving(e), Port(e.C)
	p, o := c.Packet, &n.ports[gateway]
	if (o.loss != 0 || o.epoch != e.D) && n.spoiled(c, gateway, e.D) {
		n.release(p)
		return
	}
	local := p.To != None && n.hosts[p.To].lan == o.lan
	context := n.Context
	switch {
	case local:
		p.hops[c.hop].fate |= useful
		n.Application.Receive(p)
	case p.To != None:
	case p.isGame():
		n.deliver(c, o.lan)
	case n.onLAN[p.Message] != nil:
		n.onLAN[p.Message](p, o.lan)
	}
	if e.D == fromHost && !local {
		n.Context = context
		n.enterRouter(c, gateway)
	}
	n.release(p)
}

func (n *Network) enterRouter(c Copy, in Port) {
	p, o := c.Packet, &n.ports[in]
	switch {
	case o.down:
		n.drop(c, o.router, in, p.Bytes, event.Outage)
	case p.To != None:
		n.forwardUnicast(c, o.router)
	case p.isGame():
		n.Forwarder.Forward(c, in)
	default:
		n.passControl(c, in)
	}
}

func (n *Network) forwardUnicast(c Copy, at Router) {
	last := n.Gateway(c.Packet.To)
	if home := n.ports[last].router; home != at {
		n.route(c, at, home, c.Packet.Bytes)
	} else {
		n.transmit(c, last, c.Packet.Bytes)
	}
}

// passControl forwards a control message that is for another router, and queues any other for this one's processor.
func (n *Network) passControl(c Copy, in Port) {
	p, at, cfg := c.Packet, n.ports[in].router, &n.Config.Routers
	if p.toRouter != None && p.toRouter != at {
		n.route(c, at, p.toRouter, p.Bytes)
		return
	}
	if cfg.ControlDelay == 0 {
		n.control[p.Message](p, in)
		return
	}
	r := &n.routers[at]
	start := max(r.busyUntil, n.Now())
	if ahead := (start - n.Now() + cfg.ControlDelay - 1) / cfg.ControlDelay; int64(ahead) > int64(cfg.ControlQueue) && !n.lossless {
		n.drop(c, at, in, p.Bytes, event.QueueFull)
		return
	}
	r.busyUntil = start + cfg.ControlDelay
	p.copies++
	n.Sim.At(r.busyUntil, n.handlers.processed, engine.Event{A: p.index, B: c.hop, C: int32(in), D: n.ports[in].epoch})
}

func (n *Network) processControl(e engine.Event) {
	c, in := n.arriving(e), Port(e.C)
	if o := &n.ports[in]; o.epoch == e.D {
		n.control[c.Packet.Message](c.Packet, in)
	} else {
		n.drop(c, o.router, in, c.Packet.Bytes, event.Outage)
	}
	n.release(c.Packet)
}
