// Package event is the typed stream of what happens in a run. The simulator
// emits it; traces, captures and the replay are all made from it.
package event

import "time"

// None marks a Node, Segment or Group field that does not apply.
const None = -1

// Event is one thing that happened. Events come in order of Time and of ID.
type Event struct {
	ID    uint64 // from 1
	Cause uint64 // the ID of the event that led to this one; 0 for a timer or a player's own clock
	Time  time.Duration
	Kind  Kind
	Node  int32 // where it happened: an index into World.Nodes

	// Counted says that the summary counts this event: it, or the packet or
	// update that it belongs to, began between the warm-up and the end.
	Counted bool

	Packet  uint64 // from 1, the same on every copy of a packet; 0 if there is none
	Update  uint64 // the ID of the Update event that this belongs to, or 0
	Message Message
	Class   Class
	Reason  Reason
	Group   int32 // an index into World.Groups, or None

	// Source is the node that the packet or update came from. On tree messages
	// and Branch events it is the host whose tree is meant, or None for the
	// shared tree; DVMRP names the first host of the source's LAN.
	Source int32
	// Peer is the other node: a Send's unicast destination, or the router at
	// the far end of a Hop, Drop, Branch or Fault on a link. Else None.
	Peer    int32
	Segment int32 // the link or LAN: an index into World.Segments, or None
	Bytes   int32 // the packet's IP size

	Arrival time.Duration // Hop: when the last bit reaches the far end
	Latency time.Duration // Deliver: since the update was sent
	X, Y    float64       // Move: the new position in the unit square

	// Wire is set on Hop events. It is valid only during Sink.Record.
	Wire *Wire
}

// Sink receives a run's events. An error stops the run.
type Sink interface {
	// Begin is called once, before the first event.
	Begin(*World) error
	// Record must copy what it keeps: the event is reused.
	Record(*Event) error
}
