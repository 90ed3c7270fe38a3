package forwarding

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/router"
)

// maxTurns is how often a flow may change its incoming port with no Update between. Packets in flight explain a few.
const maxTurns = 16

// table is one router's entries, and the protocol that they are asked of.
type table struct {
	*hosted
	net    node.Router
	agent  router.Agent // nil while the router is down, and after a mistake
	guard  *guard       // the agent's
	broken bool

	groups   flat.Map[node.Group, *group]
	outdated []outdated
	changed  time.Duration // when any answer last may have
	sweeper  node.Timer
	// inspected lets several threads ask between windows, though the protocol may keep notes in Outgoing.
	inspected sync.Mutex
}

type group struct {
	entries []entry       // in order of source
	changed time.Duration // when an answer about it last may have
}

// entry is the protocol's answer for one source, and for the port on which its packets come.
type entry struct {
	source   node.HostID
	in       node.Port
	out      []node.Port     // in order
	openedAt []time.Duration // of each
	usedAt   time.Duration
	turns    int
}

// outdated is a call of Update.
type outdated struct {
	source node.HostID
	group  node.Group
	why    node.Cause
}

func start(net node.Router, h *hosted) *table {
	t := &table{hosted: h, net: net}
	t.sweeper.Owner = node.OnExpiry(t.sweep)
	t.PowerChanged(true, node.Cause{})
	return t
}

// PowerChanged gives a router that restarts a new agent.
func (t *table) PowerChanged(up bool, _ node.Cause) {
	t.agent, t.guard = nil, nil
	t.removeIf(func(*entry) bool { return true })
	if !up || t.broken {
		return
	}
	t.guard = &guard{table: t}
	t.protect(func() {
		t.agent = t.Start(t.guard, t.guard)
		if t.agent == nil {
			refuse("its Start returns nil")
		}
	})
}

// handle runs one of the agent's handlers, and then brings the entries up to date.
func (t *table) handle(handler func()) {
	if t.agent == nil {
		return
	}
	t.protect(func() {
		handler()
		for _, o := range t.outdated {
			t.update(o)
		}
		t.outdated = t.outdated[:0]
	})
}

func (t *table) Receive(p *node.Packet, in node.Port, why node.Cause) {
	t.handle(func() {
		t.guard.answers = p.Serial
		t.agent.Receive(p, in, why)
		t.guard.answers = 0
	})
}

func (t *table) Listen(lan node.Port, id node.Group, source node.HostID, on bool, why node.Cause) {
	t.handle(func() {
		t.agent.Listen(lan, id, source, on, why)
		t.outdated = append(t.outdated, outdated{node.AnySource, id, why})
	})
}

func (t *table) LinkChanged(port node.Port, up bool, why node.Cause) {
	t.handle(func() {
		t.agent.LinkChanged(port, up, why)
		t.outdateAll(why)
	})
}

func (t *table) Rerouted(changes []node.RouteChange, why node.Cause) {
	t.handle(func() {
		t.agent.Rerouted(changes, why)
		t.outdateAll(why)
	})
}

// HostMoved is a change of the route to the host.
func (t *table) HostMoved(h node.HostID, _ node.RouterID, why node.Cause) {
	t.removeIf(func(e *entry) bool { return e.source == h })
	t.Rerouted([]node.RouteChange{{Root: t.net.Locate(h).Router, Dependent: node.None}}, why)
}

func (t *table) outdateAll(why node.Cause) {
	t.changed = t.net.Now()
	for id := range t.groups.All() {
		t.outdated = append(t.outdated, outdated{node.AnySource, id, why})
	}
}

func (t *table) Leftovers() (count int) {
	t.handle(func() { count = t.agent.Leftovers() })
	return count
}

// ask returns the agent's answer in order, without the port on which the packet has come.
func (t *table) ask(source node.HostID, id node.Group, in node.Port) []node.Port {
	t.guard.asking = true
	out := slices.Clone(t.agent.Outgoing(source, id, in, nil))
	t.guard.asking = false
	for _, port := range out {
		listens := func(l node.Listener) bool { return l.Port == port }
		if port < 0 || port >= t.net.Links() && !slices.ContainsFunc(t.net.Listeners(id), listens) {
			refuse("Outgoing names port %d for %s, but that is neither a link nor a LAN that listens",
				port, t.run.Describe(source, id))
		}
	}
	slices.Sort(out)
	return slices.DeleteFunc(slices.Compact(out), func(port node.Port) bool { return port == in })
}

func (t *table) Outgoing(source node.HostID, id node.Group, in node.Port, ports []node.Port) []node.Port {
	t.inspected.Lock()
	defer t.inspected.Unlock()
	if t.agent != nil {
		t.protect(func() { ports = append(ports, t.ask(source, id, in)...) })
	}
	return ports
}

func (t *table) need(id node.Group) *group {
	g, added := t.groups.Put(id)
	if added {
		*g = new(group)
	}
	if !t.sweeper.Running() {
		t.sweeper.Set(t.net, engine.Uniform(t.net.Random(), sweepInterval), node.Cause{})
	}
	return *g
}

func (g *group) find(source node.HostID) (int, bool) {
	return slices.BinarySearchFunc(g.entries, source,
		func(e entry, h node.HostID) int { return cmp.Compare(e.source, h) })
}

// Forward makes an entry for a packet that has none, and has the router forward the next ones by itself.
func (t *table) Forward(c node.Copy, in node.Port, _ node.Cause) {
	t.handle(func() {
		p := c.Packet()
		e := t.entryFor(p.Source, p.Group, in)
		if e == nil {
			c.Drop(event.TableFull)
			return
		}
		if e.in != in {
			return
		}
		e.usedAt = node.UseTime(t.net.Now())
		for _, out := range e.out {
			c.Send(out)
		}
		if !t.run.Verify {
			t.net.Cache(p.Source, p.Group, in, e.out)
		}
	})
}

// entryFor returns nil if the table is full. An entry keeps its port unless the protocol takes packets on the new one.
func (t *table) entryFor(source node.HostID, id node.Group, in node.Port) *entry {
	g := t.need(id)
	i, exists := g.find(source)
	if !exists {
		if !t.net.AddEntry(source, id) {
			return nil
		}
		g.entries = slices.Insert(g.entries, i, entry{source: source, in: node.None})
	}
	e := &g.entries[i]
	if e.in == in && !t.run.Verify {
		return e
	}
	out := t.ask(source, id, in)
	switch {
	case e.in == in && !slices.Equal(out, e.out):
		refuse("Outgoing now sends %s to the ports %v and not %v, but no Update has said so",
			t.run.Describe(source, id), out, e.out)
	case e.in == in || exists && len(out) == 0:
	case e.turns == maxTurns:
		refuse("Outgoing takes %s on both port %d and port %d, so they loop: it must refuse one",
			t.run.Describe(source, id), e.in, in)
	default:
		t.uncache(id, e)
		e.in, e.out, e.turns = in, out, e.turns+1
		e.openedAt = slices.Repeat([]time.Duration{max(g.changed, t.changed)}, len(out))
	}
	return e
}

func (t *table) uncache(id node.Group, e *entry) {
	e.usedAt = max(e.usedAt, t.net.Uncache(e.source, id))
}

// update asks again about the entries that an Update concerns, and sets the branches that have changed.
func (t *table) update(o outdated) {
	g, now := t.need(o.group), t.net.Now()
	g.changed = now
	t.net.SetBranch(o.source, o.group, node.None, true, o.why) // for the sources that have no entry yet
	for i := range g.entries {
		e := &g.entries[i]
		if o.source != node.AnySource && o.source != e.source {
			continue
		}
		e.turns = 0
		out := t.ask(e.source, o.group, e.in)
		if slices.Equal(out, e.out) {
			continue
		}
		t.uncache(o.group, e)
		openedAt := slices.Repeat([]time.Duration{now}, len(out))
		for was, port := range e.out {
			if is, stays := slices.BinarySearch(out, port); stays {
				openedAt[is] = e.openedAt[was]
			} else {
				t.setBranch(e, o, port, false)
			}
		}
		for _, port := range out {
			if !slices.Contains(e.out, port) {
				t.setBranch(e, o, port, true)
			}
		}
		e.out, e.openedAt = out, openedAt
	}
}

// setBranch leaves out LANs, whose branches are IGMP's.
func (t *table) setBranch(e *entry, o outdated, port node.Port, on bool) {
	if port < t.net.Links() {
		t.net.SetBranch(e.source, o.group, port, on, o.why)
	}
}

func (t *table) lookUp(source node.HostID, id node.Group) (*group, *entry) {
	g := t.groups.Get(id)
	if g == nil {
		return nil, nil
	}
	if i, exists := (*g).find(source); exists {
		return *g, &(*g).entries[i]
	}
	return *g, nil
}

// OpenedAt is exact for a flow that has an entry. For another it is the last Update that may have opened the port.
func (t *table) OpenedAt(source node.HostID, id node.Group, out node.Port) time.Duration {
	g, e := t.lookUp(source, id)
	if g == nil {
		return t.changed
	}
	if e != nil {
		if i, open := slices.BinarySearch(e.out, out); open {
			return e.openedAt[i]
		}
	}
	return max(g.changed, t.changed)
}

func (t *table) sweep(node.Cause) {
	t.removeIf(func(e *entry) bool { return t.net.Now()-e.usedAt >= Lifetime })
	if t.groups.Len() > 0 {
		t.sweeper.Set(t.net, sweepInterval, node.Cause{})
	}
}

// removeIf also forgets the groups that have no entry and no recent change.
func (t *table) removeIf(drop func(*entry) bool) {
	for _, id := range t.groups.Keys(nil) {
		g := *t.groups.Get(id)
		kept := g.entries[:0]
		for _, e := range g.entries {
			t.uncache(id, &e)
			if drop(&e) {
				t.net.RemoveEntry()
			} else {
				kept = append(kept, e)
			}
		}
		g.entries = kept
		if len(kept) == 0 && t.net.Now()-g.changed >= sweepInterval {
			t.groups.Delete(id)
		}
	}
}

func (t *table) Flows(only node.Group) (flows []node.Flow) {
	for id, g := range t.groups.All() {
		if only != node.None && only != id {
			continue
		}
		for _, e := range (*g).entries {
			flows = append(flows, node.FlowOf(e.source, id))
		}
	}
	return flows
}

func (t *table) Entry(source node.HostID, id node.Group) (node.Entry, bool) {
	_, e := t.lookUp(source, id)
	if e == nil {
		return node.Entry{}, false
	}
	idle := node.EntryTimer{Name: "idle", Port: node.None, Ends: e.usedAt + Lifetime, Restart: Lifetime}
	return node.Entry{In: e.in, Out: slices.Clone(e.out), Timers: []node.EntryTimer{idle}}, true
}
