// Package delivery follows each update to the players that it reaches or misses.
// It alone, with the game's clock, sees true positions.
package delivery

import (
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/measure"
)

// Sending is the part of an update that games and scripts share.
type Sending struct {
	Sender  ipnet.Host
	SentAt  time.Duration
	Counted bool
	Event   uint64 // the traced Update
	sample  *measure.Sample
	losses  []ipnet.Loss // of multicast packets, and of those on which everybody depends
	lostTo  flat.Map[ipnet.Host, ipnet.Loss]
}

func (s *Sending) reset(n *ipnet.Network, sender ipnet.Host) {
	s.Sender, s.SentAt, s.Counted, s.Event, s.losses = sender, n.Now(), n.Measuring(), 0, s.losses[:0]
	s.sample = n.Sample(s.SentAt)
	if s.lostTo.Len() > 0 {
		s.lostTo.Clear()
	}
}

// Lose notes that a copy was dropped.
func (s *Sending) Lose(loss ipnet.Loss) {
	if loss.To == ipnet.None {
		s.losses = append(s.losses, loss)
	} else {
		s.lostTo.Set(loss.To, loss)
	}
}

// Books counts deliveries and misses, and finds the cause of each miss.
type Books struct {
	net      *ipnet.Network
	interval time.Duration                 // between a sender's updates, or 0 if that is not known
	spells   []flat.Map[ipnet.Host, spell] // by receiver and sender
}

// spell is a run of updates that one player missed of another because of a fault.
type spell struct{ first, last time.Duration }

// repairWindow is how long after a fault a tree that does not deliver is put down to it.
const repairWindow = 2 * time.Minute

// NewBooks returns the books of a run whose senders make an update every interval.
func NewBooks(n *ipnet.Network, interval time.Duration) *Books {
	return &Books{net: n, interval: interval, spells: make([]flat.Map[ipnet.Host, spell], n.Hosts())}
}

// Begin counts and traces a new update, and makes it the cause of what follows.
func (b *Books) Begin(s *Sending, sender ipnet.Host) {
	n := b.net
	s.reset(n, sender)
	if s.Counted {
		n.Out.Delivery.Updates++
	}
	if n.Tracing() {
		e := n.NewEvent(event.Update, n.Node(sender))
		e.Source = e.Node
		s.Event = n.Emit(e)
		n.Context.Cause = s.Event
	}
}

// Grades counts the deliveries of one update that happen at one moment.
type Grades struct{ Own, Relevant, Superfluous, Duplicate int64 }

// Add counts one delivery.
func (g *Grades) Add(grade event.Reason) {
	switch grade {
	case event.Relevant:
		g.Relevant++
	case event.Superfluous:
		g.Superfluous++
	case event.Own:
		g.Own++
	default:
		g.Duplicate++
	}
}

// Book enters deliveries that happen now.
func (b *Books) Book(s *Sending, g Grades) {
	n := b.net
	latency, timed := n.Now()-s.SentAt, g.Relevant+g.Superfluous
	sample := s.sample
	sample.Relevant += g.Relevant
	sample.Timed += timed
	sample.LatencySum += float64(float64(int64(latency)*timed) * 1e-9)
	if !s.Counted {
		return
	}
	d := &n.Out.Delivery
	d.Received += g.Own + timed
	d.Own += g.Own
	d.Relevant += g.Relevant
	d.Superfluous += g.Superfluous
	d.Duplicates += g.Duplicate
	n.Out.Latency.Add(latency, timed)
}

// Via is the packet by which an update has come.
type Via struct {
	Packet  uint64
	Group   ipnet.Group
	Message event.Message
	Class   event.Class
}

// ViaPacket describes a packet for Trace.
func ViaPacket(p *ipnet.Packet) Via { return Via{p.ID(), p.Group, p.Message, p.Class} }

// Trace records one delivery.
func (b *Books) Trace(s *Sending, to ipnet.Host, via Via, grade event.Reason) uint64 {
	e := b.event(event.Deliver, s, to, grade)
	e.Packet, e.Group, e.Message, e.Class, e.Latency = via.Packet, int32(via.Group), via.Message, via.Class, b.net.Now()-s.SentAt
	return b.net.Emit(e)
}

func (b *Books) event(kind event.Kind, s *Sending, at ipnet.Host, reason event.Reason) *event.Event {
	e := b.net.NewEvent(kind, b.net.Node(at))
	e.Counted, e.Update, e.Source, e.Reason = s.Counted, s.Event, b.net.Node(s.Sender), reason
	return e
}

// Miss enters a relevant update that never came. The group, which may be None, is for the trace.
func (b *Books) Miss(s *Sending, to ipnet.Host, g ipnet.Group, standing grouping.Standing) {
	n := b.net
	reason, cause := b.blame(s, to, standing)
	s.sample.Missed++
	if n.Tracing() {
		e := b.event(event.Miss, s, to, reason)
		e.Cause, e.Group = cause, int32(g)
		n.Emit(e)
	}
	if !s.Counted {
		return
	}
	n.Out.Delivery.Missed[reason]++
	if reason == event.Outage {
		b.extendSpell(s, to)
	}
}

func (b *Books) blame(s *Sending, to ipnet.Host, standing grouping.Standing) (event.Reason, uint64) {
	n := b.net
	if standing.Reason != event.Undiscovered {
		if loss := s.lostTo.Get(to); loss != nil {
			return loss.Reason, loss.Event
		}
		for _, loss := range s.losses {
			if n.Upstream(loss, to) {
				return loss.Reason, loss.Event
			}
		}
	}
	switch {
	case n.DisturbedSince(0) && !n.Routed(s.Sender, to):
		return event.Outage, s.Event
	case standing.Reason != event.Joining:
		return standing.Reason, s.Event
	case n.DisturbedOnPath(s.Sender, to, max(standing.Since, s.SentAt-repairWindow)):
		return event.Outage, s.Event
	case n.RefusedOnPath(s.Sender, to):
		return event.TableFull, s.Event
	}
	return event.Joining, standing.Join
}

func (b *Books) extendSpell(s *Sending, to ipnet.Host) {
	sp, added := b.spells[to].Put(s.Sender)
	if !added && s.SentAt-sp.last <= b.net.Liveness() {
		sp.first, sp.last = min(sp.first, s.SentAt), max(sp.last, s.SentAt)
		return
	}
	if !added {
		b.endSpell(sp)
	}
	*sp = spell{s.SentAt, s.SentAt}
}

func (b *Books) endSpell(sp *spell) { b.net.Out.Outages.Add(sp.last-sp.first+b.interval, 1) }

// Close enters the outages that are still open.
func (b *Books) Close() {
	for i := range b.spells {
		for _, sp := range b.spells[i].All() {
			b.endSpell(sp)
		}
	}
}
