package observe

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
)

// Hosts send at 1 s, and host 2 joins a little later. No tree ever grows, so each join waits for the last 100 ms.
func TestAJoinWaitsForEachLiveSource(t *testing.T) {
	const all, waits = node.AnySource, 100 * ms
	steps := func(c *setup.Config) { c.Game.Step = 300 * ms }
	for name, c := range map[string]struct {
		workload func(*setup.Config)
		senders  []node.HostID
		source   node.HostID
		after    time.Duration
		lan      node.RouterID
		want     []time.Duration
	}{
		"two, once each":     {steps, []node.HostID{1, 0, 1, 0}, all, 0, 2, []time.Duration{waits, waits}},
		"not itself":         {steps, []node.HostID{2}, all, 0, 2, nil},
		"the one it names":   {steps, []node.HostID{0, 1, 3}, 1, 0, 2, []time.Duration{waits}},
		"one on its LAN":     {steps, []node.HostID{0, 1}, all, 0, 1, []time.Duration{0, waits}},
		"two steps later":    {steps, []node.HostID{0}, all, 600 * ms, 2, []time.Duration{waits}},
		"later than that":    {steps, []node.HostID{0}, all, 601 * ms, 2, nil},
		"a script, 10 s on":  {scripted, []node.HostID{0}, all, 10 * time.Second, 2, []time.Duration{waits}},
		"a script, later on": {scripted, []node.HostID{0}, all, 10001 * ms, 2, nil},
		"in the warm-up":     {func(c *setup.Config) { c.Warmup = 2 * time.Second }, []node.HostID{0}, all, 0, 2, nil},
	} {
		g := newGame(t, c.workload)
		g.wire(new(wired))
		for _, h := range c.senders {
			g.r.Multicast(h, 1)
		}
		g.at.Now += c.after
		g.r.HostJoined(2, 1, c.source, Place{c.lan, 2})
		g.moveTo(g.at.Now + waits)
		if g.Waiting() != slices.Contains(c.want, waits) {
			t.Errorf("%s: a join waits: %v", name, g.Waiting())
		}
		g.Outcome() // which ends the waits once and for all
		if g.wantTimes(name, g.Outcome().JoinLatency, c.want...); g.Waiting() {
			t.Errorf("%s: a join still waits after the end", name)
		}
	}
}

func TestFlowsAreListedByGroupAndSource(t *testing.T) {
	g := newGame(t)
	for _, h := range []node.HostID{4, 1, 7, 4, 2, 7, 0, 1} {
		g.r.Multicast(h, 1)
	}
	g.moveTo(2 * time.Second)
	var want []node.Flow
	for _, h := range []node.HostID{0, 1, 2, 4, 7} {
		want = append(want, node.FlowOf(h, 1))
	}
	if got := g.Flows(); !slices.Equal(got, want) {
		t.Errorf("the flows are %v, want %v", got, want)
	}
}

// The last member leaves at 1 s, something happens 30 ms later, and the run ends at 2 s.
func TestALeaveLastsUntilItsLANIsSilenced(t *testing.T) {
	lan, open := Place{2, 2}, []time.Duration{time.Second}
	for name, c := range map[string]struct {
		inVain bool
		then   func(*Recorder)
		want   []time.Duration
	}{
		"silenced":         {true, func(r *Recorder) { r.Silenced(0, lan) }, []time.Duration{30 * ms}},
		"not the last":     {false, func(r *Recorder) { r.Silenced(0, lan) }, nil},
		"joined again":     {true, func(r *Recorder) { r.HostJoined(2, 0, node.AnySource, lan) }, nil},
		"another leave":    {true, func(r *Recorder) { r.HostLeft(1, 0, lan, false) }, open},
		"another group":    {true, func(r *Recorder) { r.Silenced(1, lan) }, open},
		"another LAN":      {true, func(r *Recorder) { r.Silenced(0, Place{2, 3}); r.Silenced(0, Place{1, 2}) }, open},
		"a switch of tree": {true, func(r *Recorder) { r.Switched(0) }, open},
	} {
		g := newGame(t)
		g.at.Now--
		g.r.HostLeft(0, 0, Place{0, 2}, true) // in the warm-up
		g.at.Now++
		g.r.HostLeft(2, 0, lan, c.inVain)
		g.at.Now += 30 * ms
		c.then(g.r)
		if g.moveTo(2 * time.Second); g.Waiting() != slices.Equal(c.want, open) {
			t.Errorf("%s: a leave waits: %v", name, g.Waiting())
		}
		g.Outcome()
		if g.wantTimes(name, g.Outcome().LeaveLatency, c.want...); g.r.waiting != 0 {
			t.Errorf("%s: %d wait after the end, want 0", name, g.r.waiting)
		}
	}
}

func TestAJoinThatIsGivenUpCountsUntilTheLeave(t *testing.T) {
	g := newGame(t)
	g.wire(new(wired))
	g.r.Multicast(0, 0)
	g.r.HostJoined(1, 0, node.AnySource, Place{1, 2})
	g.r.HostJoined(2, 0, node.AnySource, Place{2, 2})
	g.moveTo(1040 * ms)
	g.r.HostLeft(2, 0, Place{2, 2}, false)
	g.at.Now += 10 * ms
	g.r.HostLeft(2, 0, Place{2, 2}, false)
	g.moveTo(2 * time.Second)
	if g.wantTimes("the joins", g.Outcome().JoinLatency, 40*ms, time.Second); g.Waiting() {
		t.Error("a join still waits")
	}
}

func TestAChangeOfRoutesEndsTheJoinsOfEveryLanesGroups(t *testing.T) {
	for name, change := range map[string]func(*game){
		"a new route":    func(g *game) { g.r.Rerouted(0, 1) },
		"a disturbance":  func(g *game) { g.Disturb(g.at.Now) },
		"a link returns": func(g *game) { g.Fault(g.at.Now, 0, node.None, true) },
	} {
		g, w := newGame(t), new(wired)
		g.wire(w)
		first, second := g.twoLanes(players(3)...)
		for id := range node.Group(4) {
			second.Multicast(0, id)
			first.Now += 10 * ms
			first.HostJoined(2, id, node.AnySource, Place{2, 2})
		}
		g.moveTo(1100 * ms)
		w.turns = []turn{{0, 2, 1}, {1, 0, 1}, {2, 0, 2}}
		change(g)
		if g.moveTo(2 * time.Second); g.Waiting() {
			t.Errorf("%s: a join still waits", name)
		}
		g.wantTimes(name, g.Outcome().JoinLatency, 60*ms, 70*ms, 80*ms, 90*ms)
	}
}

func TestHostsTimeTheirOwnJoinsAndLeaves(t *testing.T) {
	g := newGame(t)
	first, second := g.twoLanes()
	if first.Wait(+1); !g.Waiting() {
		t.Error("nothing waits")
	}
	if second.Wait(-1); g.Waiting() {
		t.Error("what one lane began and another ended still waits")
	}
	first.TookEffect(true, 3*ms)
	second.TookEffect(true, 4*ms)
	second.TookEffect(false, 5*ms)
	out := g.Outcome()
	g.wantTimes("the joins", out.JoinLatency, 3*ms, 4*ms)
	g.wantTimes("the leaves", out.LeaveLatency, 5*ms)
}

func TestAGroupIsSteadyOnceItsMembersAndTreesRest(t *testing.T) {
	for name, c := range map[string]struct {
		then   func(*Recorder)
		steady bool
	}{
		"a packet":      {func(r *Recorder) { r.Multicast(0, 0) }, true},
		"another group": {func(r *Recorder) { r.Switched(1) }, true},
		"a switch":      {func(r *Recorder) { r.Switched(0) }, false},
		"a branch":      {func(r *Recorder) { r.Opened(0, 0, Place{1, 1}) }, false},
	} {
		g := newGame(t)
		c.then(g.r)
		g.moveTo(2 * time.Second)
		if then, later := g.steadySince(0, time.Second), g.steadySince(0, time.Second+1); then != c.steady || !later {
			t.Errorf("%s: steady since then: %v, and since just after: %v", name, then, later)
		}
	}
}
