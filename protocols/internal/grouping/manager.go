package grouping

import (
	"slices"

	"graftsim/engine"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

// Manager runs a strategy: on each player's machine or, under client-server, on the server.
type Manager struct {
	*Table
	strategy   Strategy
	discoverer Discoverer // or nil
	abstract   Abstract   // or nil
	present    []bool
	routes     []routes
	senders    []int32 // by group: the players whose state it holds
	scratch    []Group
}

// routes are the groups to which a player sends, each list ascending.
type routes struct{ updates, details, announcements, all []Group }

// NewManager returns the manager of a run's strategy, for players with these radii of vision.
func NewManager(sim *engine.Sim, c *setup.Config, vision []float64) *Manager {
	return newManager(sim, c, vision, strategies()[c.Grouping.Strategy].make)
}

func newManager(sim *engine.Sim, c *setup.Config, vision []float64, newStrategy func(*Table) Strategy) *Manager {
	players := len(vision)
	t := &Table{
		Grouping: c.Grouping, Sim: sim, Seed: engine.Seed{Value: c.Seed, Replication: c.Replication}, StepTime: c.Game.Step,
		Lockstep: c.Game.Phase == setup.Lockstep && c.Architecture.Kind != setup.ClientServer,
		Tiling:   TilingOf(c.Grouping), Vision: vision, At: make([]arena.Point, players), Step: make([]int32, players),
	}
	if t.Tiling == nil {
		t.FarEvery = 1
	}
	m := &Manager{Table: t, strategy: newStrategy(t), present: make([]bool, players), routes: make([]routes, players)}
	m.discoverer, _ = m.strategy.(Discoverer)
	m.abstract, _ = m.strategy.(Abstract)
	m.senders = make([]int32, m.Groups())
	t.Members = &Memberships{
		linger: c.Grouping.Linger, held: make([]flat.Map[Group, membership], players),
		departed: make([][]departure, players), members: make([][]Player, m.Groups()),
	}
	t.Members.expiry = sim.Handle(t.Members.endLinger)
	return m
}

// Attach connects the manager to what carries its groups.
func (m *Manager) Attach(n *ipnet.Network, c Carrier) { m.Members.net, m.Members.carrier = n, c }

// Groups is the number of groups.
func (m *Manager) Groups() int { return m.strategy.Groups() }

// Label says what a group stands for.
func (m *Manager) Label(g Group) Label { return m.strategy.Label(g) }

// Abstract returns the strategy if its groups decide relevance, else nil.
func (m *Manager) Abstract() Abstract { return m.abstract }

// Discovers reports whether the strategy needs discovery messages.
func (m *Manager) Discovers() bool { return m.discoverer != nil }

// Move begins a player's step. One who logs out leaves all its groups without lingering.
func (m *Manager) Move(p Player, step int32, pose arena.Pose) {
	m.At[p], m.Step[p], m.present[p] = pose.Point, step, pose.Present
	if pose.Present {
		m.strategy.Move(p)
	} else {
		for _, g := range m.Members.GroupsOf(p) {
			m.Members.leave(p, g)
		}
		if m.discoverer != nil {
			m.discoverer.Forget(p)
		}
	}
	m.reroute(p)
}

// reroute works out where a player's messages go until its state next changes.
func (m *Manager) reroute(p Player) {
	r := &m.routes[p]
	for _, g := range r.updates {
		m.senders[g]--
	}
	r.updates, r.details, r.announcements = r.updates[:0], r.details[:0], r.announcements[:0]
	if m.present[p] {
		r.updates = m.strategy.Destinations(p, false, r.updates)
		if m.FarEvery > 1 {
			r.details = m.strategy.Destinations(p, true, r.details)
		}
		if m.discoverer != nil {
			r.announcements = m.discoverer.Announcements(p, r.announcements)
		}
	}
	slices.Sort(r.updates)
	for _, g := range r.updates {
		m.senders[g]++
	}
	all := append(append(append(m.scratch[:0], r.updates...), r.details...), r.announcements...)
	slices.Sort(all)
	all = slices.Compact(all)
	m.address(p, r.all, all, false)
	m.address(p, all, r.all, true)
	r.all, m.scratch = all, r.all
}

func (m *Manager) address(p Player, groups, except []Group, on bool) {
	for _, g := range groups {
		if _, found := slices.BinarySearch(except, g); !found {
			m.Members.carrier.Address(p, g, on)
		}
	}
}

// Period comes before each of a player's updates.
func (m *Manager) Period(p Player) {
	if m.abstract != nil && m.SwitchRate > 0 {
		m.abstract.Period(p)
		m.reroute(p)
	}
}

// Destinations returns the groups of a player's next update.
func (m *Manager) Destinations(p Player, detail bool) []Group {
	if detail {
		return m.routes[p].details
	}
	return m.routes[p].updates
}

// Announcements returns the groups of a player's discovery message; it sends none if there are none.
func (m *Manager) Announcements(p Player) []Group { return m.routes[p].announcements }

// Hear tells a player of another.
func (m *Manager) Hear(p Player, b Beacon) {
	if m.discoverer != nil && m.present[p] && b.From != p {
		m.discoverer.Hear(p, b)
	}
}

// Settle ends a player's round of lockstep discovery.
func (m *Manager) Settle(p Player) {
	if m.discoverer != nil && m.Lockstep {
		m.discoverer.Settle(p)
	}
}

// Pairs counts the pairs of entity states that are correlated for a player in one
// period. A peer correlates all that each of its groups holds, itself included.
// A server correlates each pair once, and its share is the player's part of that.
func (m *Manager) Pairs(p Player) (peer, serverShare float64) {
	for g := range m.Members.held[p].All() {
		senders := float64(m.senders[g])
		if senders == 0 {
			continue
		}
		if _, sends := slices.BinarySearch(m.routes[p].updates, g); sends {
			peer += senders * (senders - 1) / 2
			serverShare += (senders - 1) / 2
		} else {
			peer += senders * (senders + 1) / 2
			serverShare += senders
		}
	}
	return peer, serverShare
}
