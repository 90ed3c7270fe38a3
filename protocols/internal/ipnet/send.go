package ipnet

import (
	"math/bits"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
)

// origin is the parent of a packet's first hop.
const origin = -1

func (n *Network) originate(p *Packet, node int32) {
	p.from = node
	if p.Counted {
		n.Out.Sent[p.Message]++
		n.inFlight++
	}
	if n.Tracing() {
		n.traceSend(p)
	}
}

// HostSend puts a packet on a host's LAN, no sooner than ready. It waits its
// turn and is never dropped there. HostSend returns when its last bit leaves.
func (n *Network) HostSend(h Host, p *Packet, ready time.Duration) time.Duration {
	p.Source = h
	n.originate(p, n.Node(h))
	if p.isGame() && p.To == None {
		n.noteSource(h, p.Group)
	}
	sender, gateway := &n.hosts[h], n.Gateway(h)
	left := sender.occupy(max(ready, n.Now(), sender.busyUntil), p.Bytes)
	arrival := left + n.ports[gateway].delay
	p.hops = append(p.hops, hop{parent: origin, port: gateway, bytes: p.Bytes, account: account{medium: onLAN}})
	n.Sim.At(arrival, n.handlers.arrive[onLAN], engine.Event{A: p.index, C: int32(gateway), D: fromHost})
	if n.Tracing() {
		n.traceHop(p, p.from, arrival)
	}
	return left
}

// RouterSend sends a router's own message over one link or LAN.
func (n *Network) RouterSend(out Port, p *Packet) {
	if n.mayOriginate(p, n.ports[out].router) {
		n.transmit(Copy{p, origin}, out, p.Bytes)
		n.release(p)
	}
}

// RouterSendTo sends a router's own message along the unicast route to another router.
func (n *Network) RouterSendTo(from, to Router, p *Packet) {
	p.toRouter = to
	if n.mayOriginate(p, from) {
		n.route(Copy{p, origin}, from, to, p.Bytes)
		n.release(p)
	}
}

// mayOriginate discards, uncounted, what the protocols of a router that is down would send.
func (n *Network) mayOriginate(p *Packet, r Router) bool {
	if n.routers[r].faults > 0 {
		p.Counted = false
		n.release(p)
		return false
	}
	n.originate(p, int32(r))
	return true
}

// Tunnel wraps a multicast packet and sends it to another router, where Unwrap gets it.
func (n *Network) Tunnel(c Copy, from, to Router) {
	p := c.Packet
	p.toRouter = to
	if p.Counted {
		n.Out.Sent[event.PIMRegister]++
	}
	cause := n.Context.Cause
	if n.Tracing() {
		n.traceTunnel(p, from)
	}
	n.route(c, from, to, p.Bytes+TunnelOverhead)
	n.Context.Cause = cause
}

// SendOn forwards a multicast packet on the ports that are set in one word of a PortSet.
func (n *Network) SendOn(c Copy, word int32, ports uint64) {
	for ; ports != 0; ports &= ports - 1 {
		n.transmit(c, Port(word*64+int32(bits.TrailingZeros64(ports))), c.Packet.Bytes)
	}
}

// Bit is a port's bit if it lies in this word of a PortSet, else 0.
func (p Port) Bit(word int32) uint64 {
	if int32(p)>>6 != word {
		return 0
	}
	return 1 << (uint32(p) % 64)
}

func (n *Network) route(c Copy, at, to Router, bytes uint16) {
	if out := n.Table(to).Upstream[at]; out != None {
		n.transmit(c, out, bytes)
	} else {
		n.drop(c, at, None, bytes, event.Outage)
	}
}

func (n *Network) transmit(c Copy, out Port, bytes uint16) {
	p, o, sim := c.Packet, &n.ports[out], n.Sim
	start := max(sim.Now(), o.busyUntil)
	if (o.down || start-sim.Now() > n.Config.Queue || n.learned) && n.turnedAway(c, out, bytes) {
		return
	}
	arrival := o.occupy(start, bytes) + o.delay
	if p.Counted {
		o.bytes += int64(bytes)
	}
	e := engine.Event{A: p.index, B: int32(len(p.hops)), C: int32(out), D: o.epoch}
	p.copies++
	p.hops = append(p.hops, hop{parent: c.hop, port: out, bytes: bytes, account: account{medium: o.medium}})
	sim.At(arrival, n.handlers.arrive[o.medium%media], e)
	if n.Tracing() {
		n.traceHop(p, int32(o.router), arrival)
	}
}

// turnedAway decides whether a port refuses a transmission, and if so drops it.
func (n *Network) turnedAway(c Copy, out Port, bytes uint16) bool {
	o := &n.ports[out]
	switch {
	case o.down || n.learned && c.hop != origin && c.Packet.depth(c.hop, transientHopLimit) == transientHopLimit:
		n.drop(c, o.router, out, bytes, event.Outage)
	case o.busyUntil-n.Now() > n.Config.Queue && !n.lossless:
		n.drop(c, o.router, out, bytes, event.QueueFull)
	default:
		return false
	}
	return true
}
