package observe

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/topology"
)

// star has host h at router h, whose port 0 leads to the hub's port h, and port 9 to its LAN.
type star struct {
	*line
	homes map[node.HostID]Place // of those who have a tunnel to their router
}

const hub node.RouterID = 4

func (*star) Locate(h node.HostID) node.Address {
	return node.Address{Router: node.RouterID(h), Port: 9, Network: h}
}

func (s *star) Home(h node.HostID) Place {
	if home, tunnelled := s.homes[h]; tunnelled {
		return home
	}
	return Place{node.RouterID(h), 9}
}

func (*star) Upstream(root, at node.RouterID) node.Port {
	switch at {
	case root:
		return node.None
	case hub:
		return node.Port(root)
	}
	return 0
}

func (*star) Peer(p Place) Place {
	switch {
	case p.Port == 9:
		return Place{node.None, node.None}
	case p.Router == hub:
		return Place{node.RouterID(p.Port), 0}
	}
	return Place{hub, node.Port(p.Router)}
}

// starGame has hosts 1 to 3 in group 0.
func starGame(t *testing.T, paths node.Paths, rendezvous node.RouterID) (*game, *star) {
	g := newGame(t, func(c *setup.Config) { c.Game.Players, c.Network.Routers = 4, make([]topology.Router, 5) })
	s := &star{line: g.net}
	g.Observer.net, g.Paths, g.Rendezvous = s, paths, rendezvous
	for h := range node.HostID(3) {
		g.join(h+1, true)
	}
	return g, s
}

// blamed returns the members whose miss of an update of host 0 has a reason.
func (g *game) blamed(reason event.Reason, losses ...Loss) (members []node.HostID) {
	for h := node.HostID(1); h <= 3; h++ {
		before, u := g.Outcome().Delivery.Missed[reason], g.open(0, h)
		for _, loss := range losses {
			g.r.Lose(u, loss)
		}
		if g.close(u); g.Outcome().Delivery.Missed[reason] > before {
			members = append(members, h)
		}
	}
	return members
}

func TestALostCopyCostsThoseBelowItOnTheProtocolsTree(t *testing.T) {
	type hosts = []node.HostID
	for name, c := range map[string]struct {
		paths      node.Paths
		rendezvous node.RouterID
		below      Place
		want       hosts
	}{
		"the first link":           {node.ReversePaths, node.None, Place{0, 0}, hosts{1, 2, 3}},
		"a last link":              {node.ReversePaths, node.None, Place{hub, 2}, hosts{2}},
		"a LAN":                    {node.ReversePaths, node.None, Place{2, 9}, hosts{2}},
		"against the flow":         {node.ReversePaths, node.None, Place{3, 0}, nil},
		"down from the rendezvous": {node.ReversePaths, 3, Place{3, 0}, hosts{1, 2}},
		"toward the rendezvous":    {node.ReversePaths, 3, Place{hub, 3}, hosts{1, 2, 3}},
		"a wrapped copy":           {node.ForwardPaths, node.None, Place{2, node.Tunnelled}, hosts{2}},
		"shared, the first link":   {node.SharedPaths, 3, Place{0, 0}, hosts{1, 2, 3}},
		"shared, further up":       {node.SharedPaths, 3, Place{hub, 3}, hosts{3}},
		"shared, down":             {node.SharedPaths, 3, Place{hub, 1}, hosts{1}},
	} {
		g, _ := starGame(t, c.paths, c.rendezvous)
		got := g.blamed(event.LinkLoss, Loss{Reason: event.LinkLoss, To: node.None, Below: c.below})
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the loss is blamed for %v, want %v", name, got, c.want)
		}
	}
}

func TestAHostsOwnLossIsBlamedBeforeATreesAndTheEarliestFirst(t *testing.T) {
	g, _ := starGame(t, node.ReversePaths, node.None)
	u := g.open(0, 1, 2, 3)
	g.r.Lose(u, Loss{Reason: event.TableFull, To: 3})
	g.at.Now += 2 * ms
	g.r.Lose(u, Loss{Reason: event.QueueFull, To: node.None, Below: Place{0, 0}})
	g.at.Now -= ms
	g.r.Lose(u, Loss{Reason: event.LinkLoss, To: node.None, Below: Place{hub, 2}})
	g.close(u)
	g.wantMissed(map[event.Reason]int64{event.QueueFull: 1, event.LinkLoss: 1, event.TableFull: 1})
}

func TestAFaultCostsThoseWhoseWayItLiesOn(t *testing.T) {
	type hosts = []node.HostID
	type homes = map[node.HostID]Place
	link := func(r node.RouterID) []Place { return []Place{{r, 0}, {hub, node.Port(r)}} }
	for name, c := range map[string]struct {
		paths      node.Paths
		rendezvous node.RouterID
		homes      map[node.HostID]Place
		down       []Place
		want       hosts
	}{
		"a link":                       {node.ReversePaths, node.None, nil, link(2), hosts{2}},
		"the source's router":          {node.ReversePaths, node.None, nil, []Place{{0, node.None}}, hosts{1, 2, 3}},
		"a member's router":            {node.AnyPaths, node.None, nil, []Place{{1, node.None}}, hosts{1}},
		"a rendezvous that is spared":  {node.ReversePaths, 3, nil, link(3), hosts{3}},
		"the root of the only tree":    {node.SharedPaths, 3, nil, link(3), hosts{1, 2, 3}},
		"shared, on the way up":        {node.SharedPaths, 3, nil, link(0), hosts{1, 2, 3}},
		"shared, on the way down":      {node.SharedPaths, 3, nil, link(1), hosts{1}},
		"the source's route":           {node.ForwardPaths, node.None, nil, []Place{{hub, 1}, {2, 0}}, hosts{1}},
		"a member's tunnel to a relay": {node.ReversePaths, node.None, homes{1: {2, 9}}, link(2), hosts{1, 2}},
		"the source's tunnel":          {node.ReversePaths, node.None, homes{0: {2, 9}}, link(2), hosts{1, 2, 3}},
	} {
		g, s := starGame(t, c.paths, c.rendezvous)
		s.homes, s.down = c.homes, c.down
		g.Fault(0, 0, node.None, false) // before the joins, so that only what is still down counts
		if got := g.blamed(event.Outage); !slices.Equal(got, c.want) {
			t.Errorf("%s: the fault is blamed for %v, want %v", name, got, c.want)
		}
	}
}

func TestARecentChangeCostsThoseWhoseWayItLiesOn(t *testing.T) {
	type hosts = []node.HostID
	for name, c := range map[string]struct {
		change func(*game, *star)
		want   hosts
	}{
		"a route to the source": {func(g *game, _ *star) { g.r.Rerouted(0, 2) }, hosts{2}},
		"a route elsewhere":     {func(g *game, _ *star) { g.r.Rerouted(1, 2); g.r.Rerouted(node.None, 2) }, nil},
		"a route to the root":   {func(g *game, _ *star) { g.Rendezvous = 3; g.r.Rerouted(3, 1) }, hosts{1}},
		"a member's LAN":        {func(g *game, _ *star) { g.Switched(g.at.Now, Place{3, 9}) }, hosts{3}},
		"unknown ways":          {func(g *game, _ *star) { g.Paths = node.AnyPaths }, hosts{1, 2, 3}},
		"a tunnel": {func(g *game, s *star) {
			s.homes = map[node.HostID]Place{1: {2, 9}}
			g.r.Rerouted(2, hub)
		}, hosts{1}},
		"over two minutes ago": {func(g *game, _ *star) { g.r.Rerouted(0, 2); g.moveTo(122 * time.Second) }, nil},
		"almost that long ago": {func(g *game, _ *star) { g.r.Rerouted(0, 2); g.moveTo(120 * time.Second) }, hosts{2}},
	} {
		g, s := starGame(t, node.ReversePaths, node.None)
		g.Fault(g.at.Now, 0, node.None, false)
		c.change(g, s)
		if got := g.blamed(event.Outage); !slices.Equal(got, c.want) {
			t.Errorf("%s: the change is blamed for %v, want %v", name, got, c.want)
		}
	}
}

func TestWithoutAFaultALostRouteIsPutDownToLostMessages(t *testing.T) {
	for loss, want := range map[float64]event.Reason{0: event.QueueFull, 0.01: event.LinkLoss} {
		g := newGame(t, func(c *setup.Config) { c.Network.Links = []topology.Link{{}, {Loss: loss}} })
		g.join(2, true)
		g.r.Rerouted(0, 2)
		g.play("-")
		g.wantMissed(map[event.Reason]int64{want: 1})
	}
}

func TestAFaultLastsUntilItsOwnLinkOrRouterReturns(t *testing.T) {
	const s, none = time.Second, node.None
	g := newGame(t)
	g.Begin(10 * s)
	g.Fault(11*s, 1, none, false)
	g.Fault(12*s, 1, none, true)
	g.Fault(13*s, 1, none, false)
	g.Fault(14*s, 2, none, false)
	g.Fault(15*s, none, 1, false)
	g.Fault(15*s, none, 1, true)
	g.Fault(17*s, 1, none, true)
	want := []setup.Fault{
		{At: s, Duration: s, Link: 1, Router: none}, {At: 3 * s, Duration: 4 * s, Link: 1, Router: none},
		{At: 4 * s, Link: 2, Router: none},
		{At: 5 * s, Duration: 1, Link: none, Router: 1}, // 0 would mean for good
	}
	if got := g.Outcome().Faults; !slices.Equal(got, want) {
		t.Errorf("the faults are %+v, want %+v", got, want)
	}
	if UpOrDown(true) != event.Up || UpOrDown(false) != event.Down {
		t.Errorf("up is traced as %v, and down as %v", UpOrDown(true), UpOrDown(false))
	}
}

func TestWhatSettlesBeforeTimeZeroIsNoDisturbance(t *testing.T) {
	g := newGame(t)
	fresh := New(g.config, g.net, nil, 1, nil, nil).DisturbedSince(0)
	g.r.Rerouted(0, 2)
	g.moveTo(2 * time.Second)
	settling := g.DisturbedSince(time.Second)
	if g.Begin(2 * time.Second); fresh || !settling || g.DisturbedSince(0) {
		t.Errorf("disturbed at first: %v, while routes settle: %v, and then: %v", fresh, settling, g.DisturbedSince(0))
	}
}
