package grouping

import (
	"slices"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
)

// Carrier is the architecture's side of a change of groups.
type Carrier interface {
	// Subscribe says that a player has joined or left a group.
	Subscribe(p Player, g Group, on bool)
	// Address says that a player has begun or ceased to send to a group.
	Address(p Player, g Group, on bool)
}

// Memberships turns what a strategy wants into joins and leaves, after any lingering.
type Memberships struct {
	net      *ipnet.Network
	carrier  Carrier
	linger   time.Duration
	expiry   engine.Handler
	held     []flat.Map[Group, membership]
	departed [][]departure
	members  [][]Player
	inUse    int // groups with members
	unwanted []Group
}

type membership struct {
	since   time.Duration
	leaveAt time.Duration // 0 while it is wanted
	join    uint64        // the traced event
}

// departure is a membership that has lately ended, kept to explain the updates that were still in flight.
type departure struct {
	group        Group
	since, until time.Duration
}

// departureMemory is far longer than an update travels, unless a host is saturated.
const departureMemory = 5 * time.Second

// Want joins a group, or ends the lingering in it.
func (m *Memberships) Want(p Player, g Group) {
	held, added := m.held[p].Put(g)
	if held.leaveAt = 0; !added {
		return
	}
	if len(m.members[g]) == 0 {
		m.inUse++
	}
	m.members[g] = append(m.members[g], p)
	context := m.net.Context
	held.since, held.join = m.net.Now(), m.net.CountMembership(p, g, true)
	m.carrier.Subscribe(p, g, true)
	m.net.Context = context
}

// Drop leaves a group, after lingering if that is set.
func (m *Memberships) Drop(p Player, g Group) {
	switch held := m.held[p].Get(g); {
	case held == nil || held.leaveAt != 0:
	case m.linger == 0:
		m.leave(p, g)
	default:
		held.leaveAt = m.net.Now() + m.linger
		m.net.Sim.At(held.leaveAt, m.expiry, engine.Event{A: int32(p), B: int32(g)})
	}
}

// Select wants these groups, which must ascend, and drops all others below end.
func (m *Memberships) Select(p Player, end Group, wanted []Group) {
	m.unwanted = m.unwanted[:0]
	for g := range m.held[p].All() {
		if g >= end {
			continue
		}
		if _, found := slices.BinarySearch(wanted, g); !found {
			m.unwanted = append(m.unwanted, g)
		}
	}
	slices.Sort(m.unwanted)
	for _, g := range m.unwanted {
		m.Drop(p, g)
	}
	for _, g := range wanted {
		m.Want(p, g)
	}
}

func (m *Memberships) endLinger(e engine.Event) {
	p, g := Player(e.A), Group(e.B)
	if held := m.held[p].Get(g); held != nil && held.leaveAt == m.net.Now() && !m.net.Over() {
		m.net.Context = ipnet.Context{}
		m.leave(p, g)
	}
}

func (m *Memberships) leave(p Player, g Group) {
	now := m.net.Now()
	for len(m.departed[p]) > 0 && now-m.departed[p][0].until > departureMemory {
		m.departed[p] = m.departed[p][1:]
	}
	m.departed[p] = append(m.departed[p], departure{g, m.held[p].Get(g).since, now})
	m.held[p].Delete(g)
	if m.members[g] = flat.Remove(m.members[g], p); len(m.members[g]) == 0 {
		m.inUse--
	}
	context := m.net.Context
	m.net.CountMembership(p, g, false)
	m.carrier.Subscribe(p, g, false)
	m.net.Context = context
}

// Of returns a group's members.
func (m *Memberships) Of(g Group) []Player { return m.members[g] }

// GroupsOf returns a player's groups.
func (m *Memberships) GroupsOf(p Player) []Group { return m.held[p].Keys(nil) }

// Count is the number of a player's groups.
func (m *Memberships) Count(p Player) int { return m.held[p].Len() }

// InUse is the number of groups with members.
func (m *Memberships) InUse() int { return m.inUse }

// Standing says why a player's memberships alone would explain a missed update.
type Standing struct {
	Reason event.Reason  // Undiscovered, Left, or Joining if it has been a member all along
	Since  time.Duration // when it joined
	Join   uint64        // the traced join
}

// StandingAt returns how a player stood at some time toward the groups that an update went to.
func (m *Memberships) StandingAt(p Player, groups []Group, at time.Duration) Standing {
	for _, g := range groups {
		if held := m.held[p].Get(g); held != nil && held.since <= at {
			return Standing{Reason: event.Joining, Since: held.since, Join: held.join}
		}
	}
	for _, d := range m.departed[p] {
		if d.since <= at && at <= d.until && slices.Contains(groups, d.group) {
			return Standing{Reason: event.Left}
		}
	}
	return Standing{Reason: event.Undiscovered}
}
