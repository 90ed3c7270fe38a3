// Package script replays a workload that is given action by action.
package script

import (
	"fmt"
	"slices"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/delivery"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
)

// Replay is the workload of a run with a script. A packet is relevant to those
// who were members when it was sent.
type Replay struct {
	config *setup.Config
	net    *ipnet.Network
	books  *delivery.Books
	step   engine.Handler
	sends  flat.Slab[send]
	open   [][]*send // by group
	joins  map[membership]grouping.Standing
	// namesSources says, by group, whether it has joins and all of them name a source.
	namesSources []bool
}

type membership struct {
	group        ipnet.Group
	host, source ipnet.Host
}

type send struct {
	delivery.Sending
	slot    int // among its group's open ones
	awaited int // at least the number of relevant members that have yet to get it
	got     flat.Bits[ipnet.Host]
	// Who has joined or left since it was sent. Membership times alone would not settle ties.
	joined, left []ipnet.Host
}

// New prepares a script's replay.
func New(c *setup.Config) *Replay {
	groups := len(c.Script.Groups)
	r := &Replay{config: c, open: make([][]*send, groups), namesSources: make([]bool, groups), joins: map[membership]grouping.Standing{}}
	for _, named := range [...]bool{true, false} {
		for i := range c.Script.Actions {
			if a := &c.Script.Actions[i]; a.Verb == setup.Join && (a.Source != setup.AnySource) == named {
				r.namesSources[a.Group] = named
			}
		}
	}
	return r
}

// Hosts returns the script's hosts.
func (r *Replay) Hosts() []event.Node {
	hosts := r.config.Hosts.Placed
	if len(hosts) == 0 {
		hosts = ipnet.Scatter(r.config, r.config.Script.Hosts)
	}
	nodes := make([]event.Node, len(hosts))
	for i, h := range hosts {
		nodes[i] = event.Node{Name: h.Name, Role: event.Player, Router: int32(h.Router)}
	}
	return nodes
}

// Groups is the number of groups.
func (r *Replay) Groups() int { return len(r.open) }

// SingleSource reports whether every join of a group names its source.
func (r *Replay) SingleSource(_ *ipnet.Network, g ipnet.Group) bool { return r.namesSources[g] }

// Describe adds the groups to a World.
func (r *Replay) Describe(_ *ipnet.Network, w *event.World) {
	for _, name := range r.config.Script.Groups {
		w.Groups = append(w.Groups, event.Group{Name: name, Cell: event.None, Owner: event.None})
	}
}

// Start schedules the first action.
func (r *Replay) Start(n *ipnet.Network) {
	r.net, r.books, n.Application = n, delivery.NewBooks(n, 0), r
	r.step = n.Sim.Handle(r.act)
	r.schedule(0)
}

func (r *Replay) schedule(i int32) {
	if actions := r.config.Script.Actions; int(i) < len(actions) && actions[i].At < r.config.End() {
		r.net.Sim.At(r.net.Zero()+actions[i].At, r.step, engine.Event{A: i})
	}
}

func (r *Replay) act(e engine.Event) {
	a := &r.config.Script.Actions[e.A]
	h, g := ipnet.Host(a.Host), ipnet.Group(a.Group)
	r.net.Context = ipnet.Context{}
	if a.Verb == setup.Send {
		r.send(h, g, int(a.Bytes))
	} else {
		r.change(h, g, ipnet.Host(a.Source), a.Verb == setup.Join)
	}
	r.schedule(e.A + 1)
}

func (r *Replay) change(h ipnet.Host, g ipnet.Group, source ipnet.Host, join bool) {
	n := r.net
	if n.IsMember(h, g, source) == join {
		return
	}
	// The first change since a packet was sent shows how the host stood then.
	for _, s := range r.open[g] {
		switch {
		case slices.Contains(s.joined, h) || slices.Contains(s.left, h):
		case !n.IsMember(h, g, ipnet.AnySource) && !n.IsMember(h, g, s.Sender):
			s.joined = append(s.joined, h)
		case !join:
			s.left = append(s.left, h)
		}
	}
	id := n.CountMembership(h, g, join)
	if !join {
		delete(r.joins, membership{g, h, source})
		n.Leave(h, g, source)
		return
	}
	r.joins[membership{g, h, source}] = grouping.Standing{Reason: event.Joining, Since: n.Now(), Join: id}
	n.Join(h, g, source)
}

func (r *Replay) send(h ipnet.Host, g ipnet.Group, bytes int) {
	n := r.net
	id, s := r.sends.Take()
	r.books.Begin(&s.Sending, h)
	if s.got == nil {
		s.got = flat.NewBits[ipnet.Host](n.Hosts())
	}
	clear(s.got)
	s.awaited, s.joined, s.left = len(n.Members(g)), s.joined[:0], s.left[:0]
	s.slot, r.open[g] = len(r.open[g]), append(r.open[g], s)
	p := n.NewMulticast(event.GameUpdate, event.Data, bytes, g)
	p.Body, p.Update = id, s.Event
	n.HostSend(h, p, 0)
}

// Hear grades a frame for each member on its LAN.
func (r *Replay) Hear(p *ipnet.Packet, members []ipnet.Member) {
	s := r.sends.At(p.Body)
	var grades delivery.Grades
	for i := range members {
		h := members[i].Host
		grade := s.grade(h)
		grades.Add(grade)
		if r.net.Tracing() {
			r.books.Trace(&s.Sending, h, delivery.ViaPacket(p), grade)
		}
	}
	r.books.Book(&s.Sending, grades)
}

func (s *send) grade(h ipnet.Host) event.Reason {
	if s.got.Has(h) {
		return event.Duplicate
	}
	s.got.Set(h, true)
	grade := event.Superfluous
	if !slices.Contains(s.joined, h) {
		grade = event.Relevant
		s.awaited--
	}
	if h == s.Sender {
		return event.Own
	}
	return grade
}

// Receive is never called: a script sends no unicast.
func (*Replay) Receive(*ipnet.Packet) {}

// Lost notes a drop.
func (r *Replay) Lost(p *ipnet.Packet, loss ipnet.Loss) {
	r.sends.At(p.Body).Lose(loss)
}

// Finished enters who has missed the packet.
func (r *Replay) Finished(p *ipnet.Packet) {
	s := r.sends.At(p.Body)
	if s.awaited > 0 {
		r.findMisses(s, p.Group)
	}
	open := r.open[p.Group]
	last := open[len(open)-1]
	open[s.slot], last.slot, r.open[p.Group] = last, s.slot, open[:len(open)-1]
	r.sends.Free(p.Body)
}

func (r *Replay) findMisses(s *send, g ipnet.Group) {
	miss := func(h ipnet.Host, standing grouping.Standing) {
		if h != s.Sender && !s.got.Has(h) {
			s.got.Set(h, true)
			r.books.Miss(&s.Sending, h, g, standing)
		}
	}
	for _, h := range s.left {
		miss(h, grouping.Standing{Reason: event.Left})
	}
	for _, m := range r.net.Members(g) {
		if !s.got.Has(m.Host) && m.Takes(s.Sender) && !slices.Contains(s.joined, m.Host) {
			miss(m.Host, r.joins[membership{g, m.Host, m.Source}])
		}
	}
}

// Close completes the script's part of the Outcome.
func (r *Replay) Close() { r.books.Close() }

// Audit checks, once all has landed, that nothing is left over.
func (r *Replay) Audit() error {
	if r.sends.Len() > 0 {
		return fmt.Errorf("%d scripted packets never finished", r.sends.Len())
	}
	return nil
}
