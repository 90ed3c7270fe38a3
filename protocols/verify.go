package protocols

import (
	"fmt"
	"slices"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/dvmrp"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/measure"
)

// The network checks each packet for loops and duplicates as the run goes. What
// needs a settled network is checked here, in an epilogue that nothing counts:
// loss stops, faults stay as they are, and the timers run.
const (
	maxFlows     = 200 // sources and groups that are probed
	maxPulses    = 100 // probes that keep a flow's state alive while the timers run
	warmRounds   = 6
	judgedRounds = 3 // a fault must show in each, since a prune may rightly run out between two
)

type flow struct {
	source ipnet.Host
	group  ipnet.Group
}

func (s *simulation) verify() error {
	n := s.net
	out := n.Out
	n.Out = &measure.Outcome{Delivery: out.Delivery, Series: slices.Clone(out.Series)}
	defer func() { n.Out = out }()
	n.Trace(nil)
	n.Calm()
	err := s.verifyTrees()
	if err == nil && n.Err() == nil {
		err = s.verifyNothingLeaks()
	}
	if n.Err() != nil || err == nil {
		return n.Err()
	}
	return fmt.Errorf("verify: %w", err)
}

func (s *simulation) pass(d time.Duration) { s.net.Sim.RunUntil(s.net.Now() + d) }

// settleTime is long enough for every timer but a prune's lifetime. A wait that
// has doubled all through the run can be as long as the run.
func (s *simulation) settleTime() time.Duration {
	c := s.config
	d := 2*(s.net.Now()-s.net.Zero()) + c.Multicast.DetectionDelay + 16*c.Architecture.SessionRetry + time.Minute
	if v := &c.DVMRP; learnsRoutes(c) {
		d += v.NeighbourTimeout + v.RouteExpiry + 3*v.HoldDown + 3*v.ReportInterval + 2*dvmrp.MaxHops*v.FlashInterval
	}
	if s.igmp != nil {
		d += s.igmp.SettleTime()
	}
	if s.pim != nil {
		d += s.pim.SettleTime()
	}
	if s.dvmrp != nil {
		d += 2 * (c.DVMRP.GraftRetry + c.DVMRP.PruneRetry)
	}
	return d
}

// flows returns an even sample of the sources and groups last in use.
func (s *simulation) flows() []flow {
	var all []flow
	for g := range ipnet.Group(s.net.Groups()) {
		for _, source := range s.net.RecentSources(g) {
			all = append(all, flow{source, g})
		}
	}
	sample := make([]flow, min(len(all), maxFlows))
	for i := range sample {
		sample[i] = all[i*len(all)/len(sample)]
	}
	return sample
}

// roundTime lets a probe, and all that it sets off, cross the network and back.
func (s *simulation) roundTime() time.Duration {
	c := s.config
	slowest, hop := c.Hosts.Bandwidth, c.Hosts.Delay
	for _, l := range c.Network.Links {
		slowest, hop = min(slowest, l.Bandwidth), max(hop, l.Delay)
	}
	const probeBits = 8 * 100 // with its share of control messages
	hop += maxFlows * (time.Duration(probeBits/slowest*1e9) + c.Routers.ControlDelay)
	return time.Second + 4*hop*time.Duration(c.Network.Diameter()+2)
}

// verifyTrees checks that a settled tree reaches exactly the members.
func (s *simulation) verifyTrees() error {
	n, flows := s.net, s.flows()
	if len(flows) == 0 {
		return nil
	}
	results := map[flow][]ipnet.ProbeResult{}
	probe := func(rounds int, gap time.Duration) {
		for range rounds {
			for _, f := range flows {
				n.SendProbe(f.source, f.group, func(r ipnet.ProbeResult) {
					key := flow{r.Source, r.Group}
					results[key] = append(results[key], r)
				})
			}
			s.pass(gap)
		}
	}
	round := s.roundTime()
	probe(maxPulses, max(s.settleTime()/maxPulses, round))
	probe(warmRounds, round)
	clear(results)
	probe(judgedRounds, round)
	islands := n.Islands()
	for _, f := range flows {
		if err := s.judge(f, results[f], islands, round); err != nil {
			return fmt.Errorf("the settled tree of source %q and group %q %w", s.hosts[f.source].Name, s.world().Groups[f.group].Name, err)
		}
	}
	return nil
}

func (s *simulation) judge(f flow, results []ipnet.ProbeResult, islands []int32, round time.Duration) error {
	n, c := s.net, s.config
	if len(results) < judgedRounds {
		return fmt.Errorf("lost track of %d probes", judgedRounds-len(results))
	}
	always := func(holds func(ipnet.ProbeResult) bool) bool {
		return !slices.ContainsFunc(results, func(r ipnet.ProbeResult) bool { return !holds(r) })
	}
	for _, l := range results[0].LANs {
		if len(n.MembersOn(l, f.group)) == 0 && always(func(r ipnet.ProbeResult) bool { return slices.Contains(r.LANs, l) }) {
			return fmt.Errorf("reaches a LAN of router %q that has no member", c.Network.Routers[n.RouterOf(n.PortOf(l))].Name)
		}
	}
	if !s.promised(f, islands) {
		return nil
	}
	for _, m := range n.Members(f.group) {
		l := n.LANOf(m.Host)
		if m.Takes(f.source) && l != n.LANOf(f.source) && s.reachable(f, n.HomeOf(m.Host), islands) &&
			always(func(r ipnet.ProbeResult) bool { return !slices.Contains(r.LANs, l) }) {
			return fmt.Errorf("does not reach the member %q", s.hosts[m.Host].Name)
		}
	}
	if s.dvmrp != nil && min(c.DVMRP.PruneLifetime, c.DVMRP.CacheLifetime) < 4*judgedRounds*round || s.pim != nil && c.PIM.Keepalive < 2*round {
		return nil // state ends between probes, so each is treated as a first packet
	}
	for _, at := range results[0].DeadEnds {
		if always(func(r ipnet.ProbeResult) bool { return slices.Contains(r.DeadEnds, at) }) {
			return fmt.Errorf("has a branch to router %q that serves nobody", c.Network.Routers[at].Name)
		}
	}
	return nil
}

// promised reports whether the protocol can be held to a whole tree.
func (s *simulation) promised(f flow, islands []int32) bool {
	n := s.net
	switch {
	case n.RefusedEntry() || !n.IsUp(n.HomeOf(f.source)):
		return false
	case s.dvmrp != nil:
		return !s.dvmrp.Doubtful(f.source, f.group)
	case s.pim != nil && !s.sourceSpecific(f.group):
		return s.reachable(f, n.Rendezvous, islands)
	}
	return true
}

// reachable reports whether working links, and no more of them than routes can span, lead from the source to a router.
func (s *simulation) reachable(f flow, at ipnet.Router, islands []int32) bool {
	n, root := s.net, s.net.HomeOf(f.source)
	if islands[at] != islands[root] {
		return false
	}
	if !learnsRoutes(s.config) {
		return true
	}
	hops, upstream := 0, n.ConvergedTable(root).Upstream
	for ; upstream[at] != ipnet.None; at = n.Neighbour(upstream[at]) {
		hops++
	}
	return hops <= dvmrp.MaxHops
}

// verifyNothingLeaks has everybody leave, and checks that all state and timers end.
func (s *simulation) verifyNothingLeaks() error {
	n, c := s.net, s.config
	s.pass(s.settleTime())
	n.Context = ipnet.Context{}
	for g := range ipnet.Group(n.Groups()) {
		for _, m := range slices.Clone(n.Members(g)) {
			n.Leave(m.Host, g, m.Source)
		}
	}
	s.pass(s.settleTime())
	if s.dvmrp != nil {
		s.pass(c.DVMRP.PruneLifetime + 3*c.DVMRP.CacheLifetime)
	}
	for _, class := range []event.Class{event.Data, event.Discovery, event.Tree, event.Session} {
		if live := n.LivePackets(class); live > 0 {
			return fmt.Errorf("%d %v packets are unaccounted for", live, class)
		}
	}
	switch {
	case n.Entries() != 0:
		return fmt.Errorf("%d multicast entries outlive all members and sources", n.Entries())
	case s.pim != nil && s.pim.State() != 0:
		return fmt.Errorf("%d PIM entries or timers outlive all members and sources", s.pim.State())
	case s.igmp != nil && s.igmp.State() != 0:
		return fmt.Errorf("%d IGMP records or timers outlive all members", s.igmp.State())
	}
	return s.workload.Audit()
}
