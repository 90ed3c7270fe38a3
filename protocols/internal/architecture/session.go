package architecture

import (
	"slices"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
)

// sessions delivers messages between hosts once each, in any order, whatever is
// lost. A message is split at the MTU; each part is acknowledged, and repeated until it is.
type sessions struct {
	messages flat.Slab[message]
	retries  *engine.Timers
	// read is the architecture's handler of a whole message.
	read func(at host, l *letter)
}

// letter is what a session message says. Each kind uses some of the fields.
type letter struct {
	kind   event.Message
	bytes  int // beyond the header
	group  group
	change change
	leader belief
	roster *roster
	states []state
}

// change is a player's new part in a group. Its versions rise, so a late one can be told from the latest.
type change struct {
	player  host
	role    role
	version int32
	at      time.Duration
	counted bool
}

type role uint8

const (
	outsider role = iota
	watcher       // it sends to the group without listening, and so needs only the roster
	listener
)

type message struct {
	letter
	from, to         host
	parts            []part
	missing, unacked int
	holders          int  // its packets in flight, and its timer
	timed            bool // it carries a counted join or leave, and has yet to arrive
	wait             time.Duration
	context          ipnet.Context
}

type part struct{ arrived, acked bool }

// maxBackOff is how many times longer than the first the wait for an ack may grow.
const maxBackOff = 8

// units is what it costs to send or to receive a message: a state transfer
// counts as its updates, any other as an input event. The paper leaves the mapping table free.
func (s *system) units(l *letter) float64 {
	switch l.kind {
	case event.SessionState:
		return float64(len(l.states)) * s.cost.UpdateMessage
	case event.SessionMapping:
		return 0
	}
	return s.cost.InputMessage
}

func (s *system) partRoom() int { return s.net.Config.MTU - ipnet.UDPOverhead - s.game.SessionBytes }

// post sends a letter. One to oneself is read at once.
func (s *system) post(from, to host, l letter) {
	if from == to {
		s.read(to, &l)
		return
	}
	id, m := s.messages.Take()
	count := max((l.bytes+s.partRoom()-1)/s.partRoom(), 1)
	*m = message{
		letter: l, from: from, to: to, parts: slices.Grow(m.parts[:0], count)[:count], missing: count, unacked: count,
		holders: 1, wait: s.net.Config.Architecture.SessionRetry, context: s.net.Context,
	}
	clear(m.parts)
	if m.timed = l.change.counted && l.kind != event.SessionState; m.timed {
		s.net.BeginWait()
	}
	s.work(from, s.units(&m.letter), s.net.Measuring())
	s.transmit(id, m)
}

func (s *system) transmit(id int32, m *message) {
	var left time.Duration
	for i, part := range m.parts {
		if !part.acked {
			bytes := min(m.bytes-i*s.partRoom(), s.partRoom())
			left = s.sendPart(m.from, m.to, m.kind, bytes, id, i)
		}
	}
	s.retries.Set(id, left-s.net.Now()+m.wait)
}

func (s *system) sendPart(from, to host, kind event.Message, bytes int, id int32, part int) time.Duration {
	m := s.messages.At(id)
	m.holders++
	p := s.net.NewUnicast(kind, event.Session, s.game.SessionBytes+bytes, to)
	p.Group, p.Body, p.Serial = m.group, id, uint32(part)
	return s.send(from, p, 0)
}

func (s *system) retransmit(id int32) {
	m := s.messages.At(id)
	if s.net.Over() && !m.timed {
		s.releaseMessage(id)
		return
	}
	s.net.Context = m.context
	m.wait = min(2*m.wait, maxBackOff*s.net.Config.Architecture.SessionRetry)
	s.transmit(id, m)
}

func (s *system) receiveSession(p *ipnet.Packet) {
	m := s.messages.At(p.Body)
	part := &m.parts[p.Serial]
	if p.Message == event.SessionAck {
		if part.acked {
			return
		}
		part.acked = true
		m.unacked--
		if _, running := s.retries.Left(p.Body); running && m.unacked == 0 {
			s.retries.Stop(p.Body)
			s.releaseMessage(p.Body)
		}
		return
	}
	s.sendPart(m.to, m.from, event.SessionAck, 0, p.Body, int(p.Serial))
	if part.arrived {
		return
	}
	part.arrived = true
	if m.missing--; m.missing == 0 {
		s.work(m.to, s.units(&m.letter), p.Counted)
		s.read(m.to, &m.letter)
		s.endTiming(m)
	}
}

func (s *system) releaseMessage(id int32) {
	m := s.messages.At(id)
	if m.holders--; m.holders == 0 {
		m.letter = letter{}
		s.messages.Free(id)
	}
}

// changeLetter asks for a change of role.
func changeLetter(g group, c change) letter {
	if c.role == outsider {
		return letter{kind: event.SessionLeave, group: g, change: c}
	}
	return letter{kind: event.SessionJoin, group: g, change: c}
}

// tookEffect times a join or leave that a host knows of once its processor has got to it.
func (s *system) tookEffect(at host, c change) {
	waited := max(s.net.Now(), s.machines[at].busyUntil) - c.at
	switch out := s.net.Out; {
	case !c.counted:
	case c.role == listener:
		out.JoinLatency.Add(waited, 1)
	default:
		out.LeaveLatency.Add(waited, 1)
	}
}

func (s *system) endTiming(m *message) {
	if m.timed {
		m.timed = false
		s.net.EndWait()
	}
}

// abandonTiming counts the requests that never arrived with the time that they have waited.
func (s *system) abandonTiming() {
	for m := range s.messages.Ever() {
		if m.timed && m.kind != event.SessionRoster {
			s.tookEffect(m.from, m.change)
		}
		s.endTiming(m)
	}
}
