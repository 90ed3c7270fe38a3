// Package script replays a workload that is given action by action.
package script

import (
	"slices"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/network"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

// Replay is the workload of a run with a script. A packet is relevant to those who were members when it was sent.
//
// That follows from the script alone. So the actions are read ahead in batches,
// between windows, and each is left with its host's router together with its audience.
type Replay struct {
	config  *setup.Config
	actions []setup.Action
	net     *network.Network
	groups  []group
	queues  []queue // by router
	next    int     // the first action that has not been read
	gaps    []time.Duration
}

type group struct {
	members  []membership
	specific int               // how many of them name a source
	audience *observe.Audience // of any sender while none does; nil once outdated
	// namesSources says that it has joins, and that all of them name a source.
	namesSources bool
	lastSent     flat.Map[node.HostID, time.Duration]
}

type membership struct{ host, source node.HostID }

// queue is the actions that wait for their time at one router.
type queue struct {
	*Replay
	due   []action
	timer node.Timer
}

type action struct {
	index    int
	audience *observe.Audience
	starts   bool // its host had not been sending to the group
}

// batch is how many actions are read at a time.
const batch = 2048

// New prepares a script's replay.
func New(c *setup.Config) *Replay {
	r := &Replay{config: c, actions: c.Script.Actions, groups: make([]group, len(c.Script.Groups))}
	for _, named := range [...]bool{true, false} {
		for i := range r.actions {
			if a := &r.actions[i]; a.Verb == setup.Join && (a.Source != setup.AnySource) == named {
				r.groups[a.Group].namesSources = named
			}
		}
	}
	if c.HasFaults() {
		r.measureGaps()
	}
	return r
}

// measureGaps finds how long each send stands for in an outage: until its host's next to
// that group or, if it is the last while the host counts as a source, as long as the one before.
func (r *Replay) measureGaps() {
	r.gaps = make([]time.Duration, len(r.actions))
	var last flat.Map[node.Flow, int]
	for i, a := range r.actions {
		if a.Verb != setup.Send {
			continue
		}
		before, first := last.Put(node.FlowOf(node.HostID(a.Host), node.Group(a.Group)))
		if gap := a.At - r.actions[*before].At; !first && gap <= observe.ScriptLiveness {
			r.gaps[*before], r.gaps[i] = gap, gap
		}
		*before = i
	}
}

// Hosts returns the script's hosts.
func (r *Replay) Hosts() []observe.Host {
	placed := r.config.Hosts.Placed
	if len(placed) == 0 {
		placed = network.Scatter(r.config, r.config.Script.Hosts)
	}
	return network.Players(r.config, placed)
}

// Groups is the number of groups.
func (r *Replay) Groups() int { return len(r.groups) }

// SingleSource reports whether every join of a group names its source.
func (r *Replay) SingleSource(g node.Group) bool { return r.groups[g].namesSources }

// Describe adds the groups to a World.
func (r *Replay) Describe(_ node.Numbering, w *event.World) {
	for _, name := range r.config.Script.Groups {
		w.Groups = append(w.Groups, event.Group{Name: name, Cell: event.None, Owner: event.None})
	}
}

// Start schedules the first actions. It must be called between windows, at time 0.
func (r *Replay) Start(n *network.Network) {
	r.net, r.queues = n, make([]queue, len(r.config.Network.Routers))
	for i := range r.queues {
		r.queues[i].Replay, r.queues[i].timer.Owner = r, &r.queues[i]
	}
	n.InstallListeners()
	r.readAhead()
}

func (r *Replay) readAhead() {
	n := r.net
	for end := r.next + batch; r.next < len(r.actions) && r.actions[r.next].At < r.config.End(); r.next++ {
		a := &r.actions[r.next]
		if r.next == end {
			n.At(n.Observer.Zero+a.At, r.readAhead)
			return
		}
		g, m, host := &r.groups[a.Group], membership{node.HostID(a.Host), node.HostID(a.Source)}, n.Host(node.HostID(a.Host))
		next := action{index: r.next}
		if a.Verb == setup.Send {
			next.audience, next.starts = g.audienceOf(m.host), g.noteSender(m.host, a.At)
		} else if !g.change(m, a.Verb == setup.Join) {
			continue
		}
		q := &r.queues[host.Gateway().Router]
		if q.due = append(q.due, next); len(q.due) == 1 {
			q.timer.Set(host, n.Observer.Zero+a.At-n.Now(), node.Cause{})
		}
	}
}

// change reports whether a join or leave makes a difference.
func (g *group) change(m membership, join bool) bool {
	if slices.Contains(g.members, m) == join {
		return false
	}
	by := 1
	if join {
		g.members = append(g.members, m)
	} else {
		g.members, by = flat.Remove(g.members, m), -1
	}
	if g.audience = nil; m.source != node.AnySource {
		g.specific += by
	}
	return true
}

// noteSender reports whether a host that sends now had ceased to count as a source, or had never been one.
func (g *group) noteSender(h node.HostID, at time.Duration) (starts bool) {
	last, first := g.lastSent.Put(h)
	starts = first || at-*last > observe.ScriptLiveness
	*last = at
	return starts
}

func (g *group) audienceOf(sender node.HostID) *observe.Audience {
	if g.audience == nil || g.specific > 0 {
		g.audience = new(observe.Audience)
		g.audience.Reset(len(g.members))
		for _, m := range g.members {
			if m.source == node.AnySource || m.source == sender {
				g.audience.Add(m.host)
			}
		}
	}
	return g.audience
}

// Expire plays the first action.
func (q *queue) Expire(why node.Cause) {
	next := q.due[0]
	a := &q.actions[next.index]
	host, g, source := q.net.Host(node.HostID(a.Host)), node.Group(a.Group), node.HostID(a.Source)
	switch r := host.Recorder(); a.Verb {
	case setup.Join:
		host.Join(g, source, r.Membership(host.ID(), g, source, true, why))
	case setup.Leave:
		host.Leave(g, source, r.Membership(host.ID(), g, source, false, why))
	default:
		var gap time.Duration
		if q.gaps != nil {
			gap = q.gaps[next.index]
		}
		u, made := r.OpenShared(host.ID(), g, next.audience, gap)
		if next.starts {
			r.Started(made)
		}
		p := node.UDP(event.GameUpdate, event.Data, int(a.Bytes), node.None, g)
		p.Counted = u.Counted
		host.Send(p, 0, made, u)
		r.Release(u)
	}
	if q.due = q.due[1:]; len(q.due) > 0 {
		q.timer.Set(host, q.actions[q.due[0].index].At-a.At, why)
	}
}

// Outcome is the network's.
func (r *Replay) Outcome() *measure.Outcome { return r.net.Outcome() }

// Audit finds nothing, since a script keeps no records of its own.
func (*Replay) Audit() error { return nil }
