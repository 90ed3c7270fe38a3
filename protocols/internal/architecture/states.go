package architecture

import (
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/delivery"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/grouping"
)

// state is the newest that a group has carried of one sender.
type state struct {
	grouping.Beacon
	sentAt time.Duration
}

// states is what a leader, reflector or server keeps of one group, for newcomers.
type states struct{ bySender flat.Map[host, state] }

func (st *states) note(u *delivery.Update) {
	if held, _ := st.bySender.Put(u.Sender); u.SentAt >= held.sentAt {
		*held = state{u.Beacon, u.SentAt}
	}
}

// current returns the states of those who still seem to send to the group.
func (s *system) current(st *states) []state {
	// A step's updates leave one interval out, and the lower rate some more.
	gap := s.game.Step / time.Duration(s.game.MessagesPerStep+1) * time.Duration(s.groups.FarEvery+1)
	st.bySender.DeleteFunc(func(_ host, held *state) bool {
		age := s.net.Now() - held.sentAt
		return age > 2*s.game.Step && age > 2*gap || age > 2*gap && !held.Discovery
	})
	found := make([]state, 0, st.bySender.Len())
	for _, held := range st.bySender.All() {
		found = append(found, *held)
	}
	return found
}

// transfer is the letter that brings a newcomer up to date.
func (s *system) transfer(g group, st *states) letter {
	l := letter{kind: event.SessionState, group: g, states: s.current(st)}
	for _, held := range l.states {
		if held.Discovery {
			l.bytes += s.game.DiscoveryBytes
		} else {
			l.bytes += s.game.UpdateBytes
		}
	}
	return l
}

// absorb takes in a state transfer, and correlates it as the paper has it.
func (s *system) absorb(p host, transferred []state) {
	count := float64(len(transferred))
	s.work(p, count*(count-1)/2*s.cost.Correlation, s.net.Measuring())
	for _, held := range transferred {
		if !held.Discovery && held.From != p {
			s.ledger.Learn(p, held.From, held.sentAt)
		}
		s.groups.Hear(p, held.Beacon)
	}
}
