package ipnet

import (
	"time"

	"graftsim/protocols/event"
)

type tracer struct {
	sink   event.Sink
	zero   time.Duration
	lastID uint64
	event  event.Event
	err    error
}

// packetTrace holds the ids of a packet's events.
type packetTrace struct {
	send uint64
	hops []uint64
}

// Trace sends events to a sink from now on, or stops if it is nil.
func (n *Network) Trace(sink event.Sink) {
	n.sink = sink
	for _, p := range n.packets.all { // what is in flight has no traced cause
		p.trace = &packetTrace{hops: make([]uint64, len(p.hops))}
	}
}

// Tracing reports whether events are wanted.
func (n *Network) Tracing() bool { return n.sink != nil }

// Err is the sink's error or the broken invariant that stopped the run.
func (n *Network) Err() error { return n.err }

// Fail stops the run with an error, unless it has one.
func (n *Network) Fail(err error) {
	if n.err == nil {
		n.err = err
	}
	n.Sim.Abort()
}

// Node is a host's number in events. None stays None.
func (n *Network) Node(h Host) int32 {
	if h == None {
		return None
	}
	return int32(len(n.routers)) + int32(h)
}

// HostOf undoes Node.
func (n *Network) HostOf(node int32) Host {
	if node == None {
		return None
	}
	return Host(node - int32(len(n.routers)))
}

// NewEvent returns an event of this moment for Emit. There is only one, so it must be emitted before the next is made.
func (n *Network) NewEvent(kind event.Kind, node int32) *event.Event {
	n.event = event.Event{
		Cause: n.Context.Cause, Time: n.Now() - n.zero, Kind: kind, Node: node, Counted: n.Measuring(),
		Group: None, Source: None, Peer: None, Segment: None,
	}
	return &n.event
}

// Emit records an event and returns its id.
func (n *Network) Emit(e *event.Event) uint64 {
	n.lastID++
	e.ID = n.lastID
	if n.err == nil {
		if err := n.sink.Record(e); err != nil {
			n.Fail(err)
		}
	}
	return e.ID
}

func (n *Network) portEvent(kind event.Kind, port Port) *event.Event {
	o := &n.ports[port]
	e := n.NewEvent(kind, int32(o.router))
	e.Segment, e.Peer = o.segment, int32(o.peerRouter)
	return e
}

// ID is the packet's number in events.
func (p *Packet) ID() uint64 { return p.id }

func (n *Network) describe(e *event.Event, p *Packet, bytes uint16) *event.Event {
	e.Counted, e.Packet, e.Update = p.Counted, p.id, p.Update
	e.Message, e.Class, e.Bytes = p.Message, p.Class, int32(bytes)
	e.Group, e.Source = int32(p.Group), n.Node(p.Source)
	if p.Source == None && p.Class != event.Tree {
		e.Source = p.from
	}
	if bytes != p.Bytes {
		e.Message = event.PIMRegister
	}
	return e
}

// traceSend notes the Send as the cause of the packet's first hop.
func (n *Network) traceSend(p *Packet) {
	e := n.describe(n.NewEvent(event.Send, p.from), p, p.Bytes)
	e.Peer = n.destination(p)
	if p.trace == nil {
		p.trace = new(packetTrace)
	}
	p.trace.send, p.trace.hops = n.Emit(e), p.trace.hops[:0]
}

func (n *Network) traceTunnel(p *Packet, from Router) {
	e := n.describe(n.NewEvent(event.Send, int32(from)), p, p.Bytes+TunnelOverhead)
	e.Peer = int32(p.toRouter)
	n.Context.Cause = n.Emit(e)
}

func (n *Network) destination(p *Packet) int32 {
	if p.To != None {
		return n.Node(p.To)
	}
	return int32(p.toRouter)
}

func (n *Network) traceHop(p *Packet, sender int32, arrival time.Duration) {
	h := p.hops[len(p.hops)-1]
	e := n.describe(n.portEvent(event.Hop, h.port), p, h.bytes)
	e.Node, e.Arrival, e.Wire = sender, arrival-n.zero, p.Lists()
	if h.parent == origin {
		e.Cause = p.trace.send
	}
	w := e.Wire
	w.From, w.To, w.Hops, w.Inner = p.from, n.destination(p), p.depth(int32(len(p.hops)-1), 255), event.NoMessage
	w.Duration, w.Generation = p.Duration, p.Serial
	if h.bytes != p.Bytes {
		w.From, w.Inner = int32(n.HomeOf(p.Source)), p.Message
	} else if p.isGame() && p.To == None {
		w.To = None
	}
	p.trace.hops = append(p.trace.hops, n.Emit(e))
}

func (n *Network) traceDrop(p *Packet, at Router, port Port, bytes uint16, reason event.Reason) uint64 {
	e := n.NewEvent(event.Drop, int32(at))
	if port != None && n.ports[port].router == at {
		e = n.portEvent(event.Drop, port)
	}
	if len(p.hops) == 0 {
		e.Cause = p.trace.send
	}
	e.Reason = reason
	return n.Emit(n.describe(e, p, bytes))
}

func upOrDown(up bool) event.Reason {
	if up {
		return event.Up
	}
	return event.Down
}
