package observe

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
)

// turn is a router that passes packets from one port to another.
type turn struct {
	at      node.RouterID
	in, out node.Port
}

// wired is a line whose routers forward as the test says.
type wired struct {
	*line
	turns  []turn
	tunnel node.RouterID // to which a source's router wraps packets, if not 0
	caches map[Place]Place
	dates  map[Place]time.Duration
	deaf   bool
}

func (*wired) TreeSource(h node.HostID) node.HostID                    { return h }
func (*wired) Links(node.RouterID) node.Port                           { return 2 }
func (w *wired) Listens(Place, node.Group) bool                        { return !w.deaf }
func (w *wired) Cached(node.HostID, node.Group, CachedTree) CachedTree { return w }
func (w *wired) Forwarder(at node.RouterID) node.Forwarder             { return wiredRouter{net: w, at: at} }

func (w *wired) Above(out Place) (Place, bool) {
	above, is := w.caches[out]
	return above, is
}

type wiredRouter struct {
	node.Forwarder
	net *wired
	at  node.RouterID
}

func (r wiredRouter) Outgoing(_ node.HostID, _ node.Group, in node.Port, ports []node.Port) []node.Port {
	for _, t := range r.net.turns {
		if t.at == r.at && t.in == in {
			ports = append(ports, t.out)
		}
	}
	return ports
}

func (r wiredRouter) Tunnels(_ node.HostID, _ node.Group, to node.RouterID) bool {
	return to == r.net.tunnel
}

func (r wiredRouter) OpenedAt(_ node.HostID, _ node.Group, out node.Port) time.Duration {
	return r.net.dates[Place{r.at, out}]
}

func (g *game) wire(w *wired) { w.line, g.Observer.net = g.net, w }

// Host 2 joins host 0's group. The LAN opens after 10 ms, the middle link after 20, and tunnels to routers 1 and 2
// after 30 and 40. What opens later is for another source or leads elsewhere.
func TestAJoinEndsWhenTheLastBranchOnItsWayOpens(t *testing.T) {
	const none, waits = node.None, time.Second
	whole := []turn{{0, 2, 1}, {1, 0, 1}, {2, 0, 2}}
	unwrapped, registered := []turn{{2, none, 2}}, []turn{{1, none, 1}, {2, 0, 2}}
	both := slices.Concat(whole, registered)
	for name, c := range map[string]struct {
		paths      node.Paths
		rendezvous node.RouterID
		instant    bool
		net        wired
		want       time.Duration
	}{
		"source tree":       {node.ReversePaths, none, false, wired{turns: whole}, 20 * ms},
		"silent source":     {node.ReversePaths, none, false, wired{turns: whole[1:]}, waits},
		"no last hop":       {node.ReversePaths, none, false, wired{turns: whole[:2]}, waits},
		"registered":        {node.ReversePaths, 1, false, wired{turns: registered, tunnel: 1}, 30 * ms},
		"not registered":    {node.ReversePaths, 1, false, wired{turns: registered}, waits},
		"the earlier tree":  {node.ReversePaths, 1, false, wired{turns: both, tunnel: 1}, 20 * ms},
		"wrapped":           {node.ForwardPaths, none, false, wired{turns: unwrapped, tunnel: 2}, 40 * ms},
		"wrapped elsewhere": {node.ForwardPaths, none, false, wired{turns: unwrapped, tunnel: 1}, waits},
		"not unwrapped":     {node.ForwardPaths, none, false, wired{turns: whole, tunnel: 2}, waits},
		"shared, down":      {node.SharedPaths, 0, false, wired{turns: whole}, 20 * ms},
		"shared, over":      {node.SharedPaths, 1, false, wired{turns: whole}, 20 * ms},
		"shared, up":        {node.SharedPaths, 2, false, wired{turns: whole}, 20 * ms},
		"any way":           {node.AnyPaths, none, false, wired{turns: whole}, 20 * ms},
		"no way":            {node.AnyPaths, none, false, wired{turns: whole[1:]}, waits},
		"instant":           {node.ReversePaths, none, true, wired{}, 10 * ms},
		"instant, unheard":  {node.ReversePaths, none, true, wired{deaf: true}, waits},
		"cached": {node.ReversePaths, none, false,
			wired{caches: map[Place]Place{{2, 2}: {1, 1}, {1, 1}: {none, none}}}, 20 * ms},
		"cached in a loop": {node.ReversePaths, none, false,
			wired{caches: map[Place]Place{{2, 2}: {1, 1}, {1, 1}: {2, 2}}}, waits},
		"dated": {node.ReversePaths, none, false,
			wired{turns: whole, dates: map[Place]time.Duration{{0, 1}: time.Second + 25*ms}}, 25 * ms},
	} {
		g := newGame(t)
		g.wire(&c.net)
		g.Paths, g.Rendezvous, g.Instant = c.paths, c.rendezvous, c.instant
		g.r.Multicast(0, 0)
		g.r.HostJoined(2, 0, node.AnySource, Place{2, 2})
		g.at.Now += 10 * ms
		g.r.Opened(node.AnySource, 0, Place{2, 2})
		g.at.Now += 10 * ms
		g.r.Opened(0, 0, Place{1, 1})
		g.at.Now += 10 * ms
		g.r.OpenedTunnel(0, 0, 0, 1)
		g.at.Now += 10 * ms
		g.r.OpenedTunnel(0, 0, 0, 2)
		g.at.Now += 10 * ms
		g.r.Opened(1, 0, Place{1, 1})
		g.r.Opened(0, 0, Place{1, 2})
		g.moveTo(2 * time.Second)
		if got := &g.Outcome().JoinLatency; got.Count() != 1 || got.Max() != c.want {
			t.Errorf("%s: %d joins take %v, want one of %v", name, got.Count(), got.Max(), c.want)
		}
	}
}

// The member is between the source and the rendezvous point, so the shared tree reaches it from the other side.
func TestAJoinMayEndByTheSharedTreeAlone(t *testing.T) {
	g := newGame(t)
	g.wire(&wired{turns: []turn{{2, node.None, 0}, {1, 1, 2}}, tunnel: 2})
	g.Paths, g.Rendezvous = node.ReversePaths, 2
	g.r.Multicast(0, 0)
	g.r.HostJoined(1, 0, node.AnySource, Place{1, 2})
	g.at.Now += 10 * ms
	g.r.Opened(node.AnySource, 0, Place{1, 2})
	g.at.Now += 10 * ms
	g.r.Opened(node.AnySource, 0, Place{2, 0})
	g.moveTo(2 * time.Second)
	if got := &g.Outcome().JoinLatency; got.Count() != 1 || got.Max() != 20*ms {
		t.Errorf("%d joins take %v, want one of 20ms", got.Count(), got.Max())
	}
}

func TestAWaitingJoinIsFollowedAgainWhenItsGapCloses(t *testing.T) {
	whole := []turn{{0, 2, 1}, {1, 0, 1}, {2, 0, 2}}
	for gap, missing := range whole {
		g, w := newGame(t), &wired{turns: slices.Delete(slices.Clone(whole), gap, gap+1)}
		g.wire(w)
		g.r.Multicast(0, 0)
		g.r.HostJoined(2, 0, node.AnySource, Place{2, 2})
		g.moveTo(g.at.Now + 70*ms)
		w.turns = whole
		g.r.Opened(0, 0, Place{missing.at, missing.out})
		g.moveTo(2 * time.Second)
		if got := g.Outcome().JoinLatency.Max(); got != 70*ms {
			t.Errorf("with a gap at router %d the join takes %v, want 70ms", gap, got)
		}
	}
}

func TestVerifyFindsAGapThatClosesWithNoUpdate(t *testing.T) {
	whole := []turn{{0, 2, 1}, {1, 0, 1}, {2, 0, 2}}
	for name, c := range map[string]struct {
		then  func(*game)
		fails bool
	}{
		"the run ends":           {func(g *game) { g.Outcome() }, true},
		"the host leaves":        {func(g *game) { g.r.HostLeft(2, 0, Place{2, 2}, false) }, true},
		"another branch opens":   {func(g *game) { g.r.Opened(0, 0, Place{1, 2}) }, true},
		"its branch opens":       {func(g *game) { g.r.Opened(0, 0, Place{1, 1}) }, false},
		"its entry is made":      {func(g *game) { g.r.OpenedEntry(0, 0, 1) }, false},
		"every group's may have": {func(g *game) { g.r.OpenedToAll() }, false},
	} {
		g, w := newGame(t), &wired{turns: []turn{whole[0], whole[2]}}
		g.wire(w)
		g.config.Verify = true
		g.r.Multicast(0, 0)
		g.r.HostJoined(2, 0, node.AnySource, Place{2, 2})
		g.moveTo(g.at.Now + 70*ms)
		w.turns = whole
		c.then(g)
		if err := g.EndWindow(2 * time.Second); (err != nil) != c.fails {
			t.Errorf("%s: the error is %v", name, err)
		}
		if took := g.Outcome().JoinLatency.Max(); !c.fails && took != 70*ms {
			t.Errorf("%s: the join takes %v, want 70ms", name, took)
		}
	}
}

func TestOpeningsConcernTheirSourceOrAll(t *testing.T) {
	for _, sources := range [][]node.HostID{{}, {0}, {3, 1}, {4, 0, 2, 2}, {2, node.AnySource}} {
		var all openings
		for i, s := range sources {
			all = append(all, opening{source: s, outlet: outlet{Place: Place{Router: node.RouterID(i)}}})
		}
		all.sort()
		for s := range node.HostID(6) {
			if want := slices.Contains(sources, s) || slices.Contains(sources, node.AnySource); all.concern(s) != want {
				t.Errorf("openings for %v concern %d: %v", sources, s, !want)
			}
		}
	}
}

func TestWhereOnlyRoutersKnowTheWayALossIsFollowedThroughThem(t *testing.T) {
	for want, turns := range map[bool][]turn{true: {{1, 0, 1}, {2, 0, 2}}, false: {{1, 0, 2}, {2, 0, 2}}} {
		g := newGame(t)
		g.wire(&wired{turns: turns})
		g.Paths = node.AnyPaths
		if got := g.isAbove(Loss{Below: Place{0, 1}}, []node.Group{0}, 2); got != want {
			t.Errorf("with turns %v the loss is above the host: %v", turns, got)
		}
	}
}
