package observe

import (
	"math"
	"slices"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

// motion is a Motion in half the space, since each player holds one of each entity near it.
type motion struct{ x, y, vx, vy float32 }

// pack keeps x negative, so that the zero value stands for an entity never heard of.
func pack(m arena.Motion) motion {
	return motion{-max(float32(m.At.X), 1e-30), float32(m.At.Y), float32(m.Velocity.X), float32(m.Velocity.Y)}
}

func (m motion) known() bool { return m.x != 0 }

func (m motion) unpack() arena.Motion {
	return arena.Motion{
		At:       arena.Point{X: -float64(m.x), Y: float64(m.y)},
		Velocity: arena.Point{X: float64(m.vx), Y: float64(m.vy)},
	}
}

// Describe says what the update tells of its entity. It must come before any copy is sent.
func (u *Update) Describe(m arena.Motion) { u.motion = pack(m) }

func (h *held) learn(sentAt time.Duration, m motion) {
	switch {
	case sentAt >= h.sentAt:
		h.sentAt, h.motion = sentAt, m
	case !h.motion.known(): // sentAt is that of a later update, which it has missed
		h.motion = pack(arena.Motion{At: m.unpack().After(h.sentAt - sentAt), Velocity: m.unpack().Velocity})
	}
}

// Learn notes that a player has been given an entity's state of some time, other than by the update itself.
func (r *Recorder) Learn(player, of node.HostID, sentAt time.Duration, m arena.Motion) {
	r.gradeDeliveries()
	have, _ := r.observer.hosts[player].newest.Put(of)
	have.learn(sentAt, pack(m))
}

// Forget clears what a player holds of others, as it logs in.
func (r *Recorder) Forget(player node.HostID) {
	r.gradeDeliveries()
	r.observer.hosts[player].newest.Clear()
}

// Unchanged notes that a player has been told that an entity's state of one time still held at another.
// That is news only to one who has the state.
func (r *Recorder) Unchanged(player, of node.HostID, since, until time.Duration) {
	r.gradeDeliveries()
	have := r.observer.hosts[player].newest.Get(of)
	if have != nil && have.motion.known() && have.sentAt >= since {
		have.sentAt = max(have.sentAt, until)
	}
}

// Buffered notes until when a player draws the others as they were before its newest snapshot.
func (r *Recorder) Buffered(player node.HostID, until time.Duration) {
	r.observer.drawsBehind[player] = until
}

// beliefs is what sampling needs beyond the states that players hold.
type beliefs struct {
	drawsBehind []time.Duration // by player; see Buffered
	npcs        []pace
	// withheldAt has, by player and entity, when the last update was made that a server did not send it.
	withheldAt []flat.Map[node.HostID, time.Duration]
	// memory is how long a state is kept out of sight.
	memory time.Duration
}

// pace is what an NPC's class means for sampling. Thousands of things that lie still would hide those that move.
type pace struct {
	slack time.Duration // how much longer than a player it waits between updates; if at all, it has no staleness
	still bool          // it has no error once it is known
}

// budgetMemory is the memory under a budget, which may leave distant entities waiting for seconds.
const budgetMemory = 10 * time.Second

func newBeliefs(c *setup.Config) (b beliefs) {
	if c.Script != nil {
		return b
	}
	g := &c.Game
	b.drawsBehind, b.memory = make([]time.Duration, g.Players), g.Step
	for _, class := range g.Classes() {
		var slack time.Duration
		if players := float64(g.MessagesPerStep) / g.Step.Seconds(); class.Rate < players {
			slack = time.Duration(float64(time.Second) * (1/class.Rate - 1/players))
		}
		b.npcs = append(b.npcs, slices.Repeat([]pace{{slack, class.Speed == 0}}, class.Count)...)
	}
	n, served := &c.Netcode, c.Architecture.Kind.Served
	if served && (n.DeadReckoning > 0 || n.Budget > 0 || n.DeltaBytes > 0) {
		b.withheldAt = make([]flat.Map[node.HostID, time.Duration], g.Players)
	}
	if n.DeadReckoning > 0 {
		b.memory = max(b.memory, 2*n.Heartbeat)
	}
	if served && n.Budget > 0 {
		b.memory = max(b.memory, budgetMemory)
	}
	return b
}

func (b *beliefs) paceOf(entity node.HostID) pace {
	if npc := int(entity) - len(b.drawsBehind); npc >= 0 {
		return b.npcs[npc]
	}
	return pace{}
}

func (b *beliefs) noteWithheld(u *Update, to node.HostID) {
	if b.withheldAt != nil && len(u.groups) > 0 {
		b.withheldAt[to].Set(u.Entity, u.SentAt)
	}
}

// wouldBeWithheld stands in for a server's decision on an update that was lost on its way there: it takes the
// server's last on that pair. So loss counts against those alone that would have been sent. A fault excuses nothing.
func (o *Observer) wouldBeWithheld(u *Update, to node.HostID) bool {
	faulted := func(l Loss) bool { return l.Reason == event.Outage }
	if o.withheldAt == nil || len(u.groups) > 0 || len(u.losses) == 0 || slices.ContainsFunc(u.losses, faulted) {
		return false
	}
	last := o.withheldAt[to].Get(u.Entity)
	return last != nil && *last >= o.hosts[to].newest.Get(u.Entity).sentAt
}

// Sight is what a player sees at one moment.
type Sight struct {
	Player  node.HostID
	Vision  float64
	Visible []node.HostID
	// Truth says where an entity is. It is nil where there is no playing area.
	Truth func(node.HostID) arena.Point
}

// Sample records how old and how wrong a player's picture is of those that it sees, and forgets others' old states.
func (r *Recorder) Sample(s Sight) {
	r.gradeDeliveries()
	o, now := r.observer, r.at.Now
	h, behind := &o.hosts[s.Player], max(o.drawsBehind[s.Player]-now, 0)
	for _, other := range s.Visible {
		have := h.newest.Get(other)
		if have == nil || !r.Measures(now) {
			continue
		}
		age, pace := now-have.sentAt, o.paceOf(other)
		if pace.slack == 0 {
			r.staleness.Add(age+behind, 1)
		}
		if s.Truth == nil || pace.still && have.motion.known() {
			continue
		}
		off := s.Vision
		if have.motion.known() {
			off = drawnError(have.motion.unpack(), age, behind, s.Truth(other))
		}
		r.received(h).feel.Error.Add(time.Duration(float64(min(off, math.Sqrt2)*float64(measure.Side))+0.5), 1)
	}
	h.newest.DeleteFunc(func(other node.HostID, have *held) bool {
		return now-have.sentAt > o.memory+o.paceOf(other).slack && !slices.Contains(s.Visible, other)
	})
	if o.withheldAt != nil {
		o.withheldAt[s.Player].DeleteFunc(func(_ node.HostID, at *time.Duration) bool { return now-*at > budgetMemory })
	}
}

// drawnError is how far from the truth an entity is drawn, by a player who draws some time behind a state of some age.
// Without a velocity, the entity is taken to have come as it has gone on since.
func drawnError(m arena.Motion, age, behind time.Duration, truth arena.Point) float64 {
	truth = pack(arena.Motion{At: truth}).unpack().At // rounded as beliefs are, so that a right one is off by 0
	off := arena.Distance(m.After(age-behind), truth)
	if behind > 0 && age > 0 && m.Velocity == (arena.Point{}) {
		off *= float64(age+behind) / float64(age)
	}
	return off
}

// Feel is where a player's response times and event latencies are entered.
func (r *Recorder) Feel(player node.HostID) *measure.Feel {
	return &r.received(&r.observer.hosts[player]).feel
}

func mergeFeel(into, part *measure.Feel) {
	into.Error.Merge(&part.Error)
	into.Response.Merge(&part.Response)
	into.EventLatency.Merge(&part.EventLatency)
}
