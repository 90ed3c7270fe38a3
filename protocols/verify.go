package protocols

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/architecture"
	"graftsim/protocols/internal/multicast/igmp"
	"graftsim/protocols/internal/network"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
	"graftsim/protocols/internal/routing"
	"graftsim/protocols/measure"
)

// The observer checks each packet for loops and duplicates as the run goes. What
// needs a settled network is checked here, in an epilogue that nothing counts:
// loss stops, links and processors keep up with any load, faults stay as they are, and the timers run.
const (
	maxFlows     = 200 // sources and groups that are probed
	maxPulses    = 100 // probes that keep a flow's state alive while the timers run
	minPulses    = 4
	warmRounds   = 6
	judgedRounds = 3 // a fault must show in each, since a prune may rightly run out between two
)

// hostsPatience is half of the least time for which hosts repeat their messages after the end.
const hostsPatience = 15 * time.Second

// epilogue is a verification in progress. Once the network has met an error or the context has ended, time no longer
// passes.
type epilogue struct {
	*simulation
	ctx   context.Context
	err   error
	flows []node.Flow
	round time.Duration
	// hostsGaveUp says that an overload has outlasted the time for which hosts repeat their messages after the end.
	hostsGaveUp bool
	islands     []int32
	members     map[node.Group][]network.Member
}

func (s *simulation) verify(ctx context.Context, out *measure.Outcome) error {
	s.net.Observer.EndTrace()
	s.net.Freeze()
	s.ended = s.net.Now()
	e := &epilogue{simulation: s, ctx: ctx, flows: s.sampleFlows()}
	e.round = s.roundTime(len(e.flows))
	if s.game != nil {
		s.game.Unload()
	}
	backlog := s.net.Unload()
	e.pass(backlog)
	overloaded := backlog > time.Second || out.Drops[event.QueueFull] > 0
	e.hostsGaveUp = overloaded && s.net.Now()-s.net.Observer.End > hostsPatience
	e.settleRoutes()
	err := e.verifyTrees()
	if err == nil {
		err = e.verifyNothingLeaks()
	}
	if e.err != nil || err == nil {
		return e.err
	}
	return fmt.Errorf("verify: %w", err)
}

func (e *epilogue) pass(d time.Duration) { e.err = cmp.Or(e.net.RunFor(d), e.ctx.Err()) }

// settleRoutes runs the routing protocol until all its timers have had their time with no
// change. From then on its messages could only repeat themselves, so it is paused.
func (e *epilogue) settleRoutes() {
	c, n := e.config, e.net
	if !learnsRoutes(c) {
		return
	}
	e.pass(c.Multicast.DetectionDelay)
	v, frozen := routing.TimersOf(c.Values), n.Now()
	quiet := max(v.NeighbourTimeout, v.RouteExpiry, v.HoldDown) + v.Round()
	for e.pass(quiet); e.err == nil && n.Now()-frozen < quiet+v.SettleTime() && e.reroutedSince(n.Now()-quiet); {
		e.pass(quiet / 4)
	}
	e.routesPaused = !e.reroutedSince(n.Now() - quiet)
}

// sessionTime is long enough for the hosts' own timers.
// A wait that has doubled all through the run can be as long as the run.
func (s *simulation) sessionTime() time.Duration {
	c := s.config
	repeats := 16*c.Architecture.SessionRetry + time.Minute + 2*architecture.DrainTime(c)
	return 2*(s.ended-s.net.Observer.Zero) + c.Multicast.DetectionDelay + repeats
}

// settleTime is long enough for every timer but a prune's lifetime.
func (s *simulation) settleTime() time.Duration {
	d := s.sessionTime() + s.protocol.SettleTime
	if s.config.UsesMulticast() && !s.protocol.Instant {
		d += igmp.New(s.config).SettleTime()
	}
	if s.tunnels != nil {
		d += s.tunnels.SettleTime
	}
	return d
}

// roundTime lets a probe of each flow, and all that it sets off, cross the network and back by its slowest links.
func (s *simulation) roundTime(flows int) time.Duration {
	c := s.config
	crossing := func(delay time.Duration, bitsPerSecond float64) time.Duration {
		bits := 8 * float64(100+s.protocol.Headroom) // with its share of control messages
		return delay + time.Duration(max(flows,
			minPulses))*(time.Duration(bits/bitsPerSecond*1e9)+c.Routers.ControlDelay)
	}
	var line, path time.Duration
	for h := range node.HostID(s.net.Hosts()) {
		l := s.net.Host(h).Line()
		line = max(line, crossing(l.Delay+5*l.Jitter, min(l.Up, l.Down)))
	}
	links := make([]time.Duration, len(c.Network.Links))
	for i, l := range c.Network.Links {
		links[i] = crossing(l.Delay, l.Bandwidth)
	}
	slices.Sort(links)
	for _, d := range links[max(len(links)-c.Network.Diameter()-2, 0):] {
		path += d
	}
	if s.tunnels != nil {
		path *= 2
	}
	return time.Second + 4*(path+2*line)
}

// sampleFlows returns an even sample of the sources and groups last in use.
func (s *simulation) sampleFlows() []node.Flow {
	all := s.net.Observer.Flows()
	sample := make([]node.Flow, min(len(all), maxFlows))
	for i := range sample {
		sample[i] = all[i*len(all)/len(sample)]
	}
	return sample
}

// verifyTrees checks that a settled tree reaches exactly the members.
func (e *epilogue) verifyTrees() error {
	n, flows := e.net, e.flows
	if len(flows) == 0 {
		e.pass(e.sessionTime())
		return nil
	}
	var journeys map[node.Flow][]*observe.Journey
	probe := func(rounds int, gap time.Duration) {
		these := map[node.Flow][]*observe.Journey{}
		for journeys = these; rounds > 0 && e.err == nil; rounds-- {
			n.Do(func() {
				for _, f := range flows {
					n.Host(f.Source()).Probe(f.Group(), func(j *observe.Journey) { these[f] = append(these[f], j) })
				}
			})
			e.pass(gap)
		}
	}
	settle := e.settleTime()
	gap := max(min(cmp.Or(e.protocol.Memory/3, settle), settle/minPulses), settle/maxPulses, e.round)
	probe(int((settle+gap-1)/gap), gap)
	probe(warmRounds, e.round)
	probe(judgedRounds, e.round)
	e.islands, e.members = n.Islands(), map[node.Group][]network.Member{}
	for g, m := range n.Memberships() {
		e.members[g] = append(e.members[g], m)
	}
	if err := e.judgeRelays(); err != nil {
		return err
	}
	for _, f := range flows {
		if err := e.judge(f, journeys[f]); err != nil {
			return fmt.Errorf("the settled tree of source %q and group %q %w", e.hosts[f.Source()].Name,
				e.world().Groups[f.Group()].Name, err)
		}
	}
	return nil
}

// judgeRelays checks that no host keeps a relay that it cannot reach while there is one that it can.
func (e *epilogue) judgeRelays() error {
	for h := range node.HostID(e.net.Hosts()) {
		home, relay := e.net.Host(h).Gateway().Router, e.net.Host(h).Attachment().Router
		inReach := func(r node.RouterID) bool { return e.reachable(r, home) && e.reachable(home, r) }
		if e.islands[home] != node.None && !inReach(relay) && slices.ContainsFunc(e.net.Standby(), inReach) {
			return fmt.Errorf("the host %q keeps a relay that it cannot reach", e.hosts[h].Name)
		}
	}
	return nil
}

func (e *epilogue) judge(f node.Flow, journeys []*observe.Journey) error {
	routers, members, source := e.config.Network.Routers, e.members[f.Group()], e.net.Host(f.Source()).Attachment()
	if len(journeys) < judgedRounds {
		return fmt.Errorf("lost track of %d probes", judgedRounds-len(journeys))
	}
	always := func(holds func(*observe.Journey) bool) bool {
		return !slices.ContainsFunc(journeys, func(j *observe.Journey) bool { return !holds(j) })
	}
	for _, lan := range journeys[0].Frames {
		if !slices.ContainsFunc(members, func(m network.Member) bool { return m.Host.Attachment() == lan }) &&
			always(func(j *observe.Journey) bool { return slices.Contains(j.Frames, lan) }) {
			return fmt.Errorf("reaches a LAN of router %q that has no member", routers[lan.Router].Name)
		}
	}
	excuse := e.excuse(f)
	for _, m := range members {
		if lan := m.Host.Attachment(); excuse&node.MayStarve == 0 && m.Takes(f.Source()) && lan != source &&
			e.served(f.Source(), m.Host.ID()) &&
			always(func(j *observe.Journey) bool { return !slices.Contains(j.Frames, lan) }) {
			return fmt.Errorf("does not reach the member %q", e.hosts[m.Host.ID()].Name)
		}
	}
	for _, at := range journeys[0].DeadEnds {
		if e.protocol.Paths == node.SharedPaths && at == e.net.Observer.Rendezvous {
			continue // every packet goes there
		}
		if excuse&node.MayLeak == 0 && always(func(j *observe.Journey) bool {
			return slices.Contains(j.DeadEnds,
				at)
		}) {
			return fmt.Errorf("has a branch to router %q that serves nobody", routers[at].Name)
		}
	}
	return nil
}

// excuse says what the protocol cannot be held to.
func (e *epilogue) excuse(f node.Flow) (excuse node.Flaws) {
	n, root := e.net, e.net.Host(f.Source()).Attachment().Router
	shared := n.Observer.Rendezvous
	if n.Observer.AnyRefused() || !n.Router(root).Up() ||
		shared != node.None && !e.sourceSpecific(f.Group()) && !e.reachable(root, shared) {
		return node.MayStarve | node.MayLeak
	}
	if memory := e.protocol.Memory; memory > 0 && memory < 2*judgedRounds*e.round {
		excuse = node.MayLeak // state ends between probes, so each is treated as a first packet
	}
	for r := range node.RouterID(len(e.islands)) {
		if flawed, is := n.Router(r).Forwarder().(node.Flawed); is {
			excuse |= flawed.KnownFlaws(f.Source(), f.Group())
		}
	}
	return excuse
}

// served reports whether there are routes for a source's packets to a member, and for the member's joins.
func (e *epilogue) served(source, member node.HostID) bool {
	from, to := e.net.Host(source), e.net.Host(member)
	root, at, shared := from.Attachment().Router, to.Attachment().Router, e.net.Observer.Rendezvous
	return e.reachable(root, at) && e.reachable(root, from.Gateway().Router) && e.reachable(at, to.Gateway().Router) &&
		(e.protocol.Paths != node.SharedPaths || e.reachable(shared, at))
}

// reachable reports whether working links, and no more of them than routes can span, lead from one router to another.
func (e *epilogue) reachable(root, at node.RouterID) bool {
	return e.islands[at] == e.islands[root] && (!learnsRoutes(e.config) || e.net.Routes.Learnable(root, at, e.metric))
}

// verifyNothingLeaks has everybody leave, and checks that all state and timers end.
func (e *epilogue) verifyNothingLeaks() error {
	n, o := e.net, e.net.Observer
	e.drain()
	n.Do(func() {
		for g, m := range n.Memberships() {
			m.Host.Leave(g, m.Source, node.Cause{})
		}
	})
	// With no members and no sources, state that has gone cannot come back.
	left := n.Now()
	limit := left + 2*e.settleTime() + e.protocol.IdleTime
	if learnsRoutes(e.config) {
		// Hosts go on repeating messages while routes might be mended.
		limit += routing.TimersOf(e.config.Values).SettleTime()
	}
	for step := e.round; e.err == nil && n.Now() < limit &&
		(o.Entries() != 0 || n.Leftovers() != 0 || e.audit() != nil); step += step / 4 {
		e.pass(min(step, limit-n.Now()))
	}
	switch live := e.drain(); {
	case live > 0:
		return fmt.Errorf("%d packets are unaccounted for", live)
	case o.Entries() != 0:
		return fmt.Errorf("%d multicast entries outlive all members and sources", o.Entries())
	case n.Leftovers() != 0:
		return e.leftovers(n.Now() - left)
	}
	return cmp.Or(e.audit(), o.AuditUpdates())
}

// leftovers names a router in which the multicast protocol still has records, if there is one.
func (e *epilogue) leftovers(after time.Duration) error {
	for r, router := range e.config.Network.Routers {
		if f := e.net.Router(node.RouterID(r)).Forwarder(); f != nil && f.Leftovers() != 0 {
			return fmt.Errorf("in router %q, %d records of the protocol %s outlive all members and sources by %v, which is past its IdleTime",
				router.Name, f.Leftovers(), e.config.Multicast.Protocol, after.Round(time.Second))
		}
	}
	return fmt.Errorf("%d records of memberships outlive all members and sources", e.net.Leftovers())
}

// audit checks that the hosts' sessions and events have come to a proper end.
func (e *epilogue) audit() error {
	if e.hostsGaveUp {
		return nil
	}
	return e.workload.Audit()
}

// drain gives the packets in flight time to land, on slow lines too, and returns how many have not.
// Periodic ones never end.
func (e *epilogue) drain() int {
	live := func() (count int) {
		for _, class := range []event.Class{event.Data, event.Discovery, event.Tree, event.Session} {
			count += e.net.Observer.LivePackets(class)
		}
		return count
	}
	e.err = cmp.Or(e.net.RunWhile(func() bool { return live() > 0 }, 4*e.round), e.ctx.Err())
	return live()
}
