package observe

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
	"graftsim/topology/arena"
)

const (
	ms       = time.Millisecond
	interval = 100 * ms
)

// line is three routers in a row, with host h at router h. A router's port 0 leads down the row, port 1 up it, and port 2 to its LAN.
type line struct {
	Network // what it leaves out is never called
	down    []Place
}

func (*line) Locate(h node.HostID) node.Address {
	return node.Address{Router: node.RouterID(h), Port: 2, Network: h}
}

func (*line) Upstream(root, at node.RouterID) node.Port {
	switch {
	case root < at:
		return 0
	case root > at:
		return 1
	}
	return node.None
}

func (*line) Peer(p Place) Place {
	if p.Port == 2 {
		return Place{node.None, node.None}
	}
	return Place{p.Router + 2*node.RouterID(p.Port) - 1, 1 - p.Port}
}

func (l *line) Down(p Place) bool            { return slices.Contains(l.down, p) }
func (*line) Each(job func(lane int), _ int) { job(0) }

// game is an observer whose warm-up is the first second, with a clock that the test moves.
type game struct {
	*Observer
	*testing.T
	net *line
	at  Position
	r   *Recorder
}

func newGame(t *testing.T, changes ...func(*setup.Config)) *game {
	c := setuptest.Plain()
	c.Warmup, c.Duration, c.Game.Players = time.Second, time.Hour, 3
	c.Network = &topology.Network{Routers: make([]topology.Router, 3)}
	for _, change := range changes {
		change(&c)
	}
	var hosts []Host
	for h := range c.Game.Players {
		hosts = append(hosts, Host{Node: event.Node{Role: event.Player}, Region: fmt.Sprint("region", h/2)})
	}
	g := &game{T: t, net: new(line)}
	g.Observer = New(&c, g.net, hosts, 2, []*Position{&g.at}, nil)
	g.Begin(0)
	g.r = g.Recorder(0)
	g.moveTo(time.Second)
	return g
}

func scripted(c *setup.Config) { c.Script = new(setup.Script) }

// lane is a Recorder with its clock.
type lane struct {
	*Recorder
	*Position
}

// twoLanes gives the game an observer of these hosts with a second lane, and returns both at the end of the warm-up.
func (g *game) twoLanes(hosts ...Host) (first, second lane) {
	other := &Position{Now: time.Second, Unit: 1}
	g.Observer = New(g.config, bothLanes{g.Observer.net}, hosts, 4, []*Position{&g.at, other}, nil)
	g.Begin(0)
	g.r = g.Recorder(0)
	return lane{g.r, &g.at}, lane{g.Recorder(1), other}
}

type bothLanes struct{ Network }

func (bothLanes) Each(job func(lane int), _ int) { job(0); job(1) }

func players(count int) []Host {
	return slices.Repeat([]Host{{Node: event.Node{Role: event.Player}}}, count)
}

// wantTimes wants a histogram to hold these, in ascending order.
func (g *game) wantTimes(what string, h measure.Histogram, want ...time.Duration) {
	g.Helper()
	var got []time.Duration
	for length, count := range h.Buckets() {
		got = append(got, slices.Repeat([]time.Duration{length}, int(count))...)
	}
	if !slices.Equal(got, want) {
		g.Errorf("%s: %v, want %v", what, got, want)
	}
}

// moveTo ends a window.
func (g *game) moveTo(now time.Duration) {
	g.r.Settle()
	if err := g.EndWindow(now); err != nil {
		g.Fatal(err)
	}
	g.at.Now = now
}

func (g *game) join(h node.HostID, join bool) {
	g.r.Membership(h, 0, node.AnySource, join, node.Cause{})
	g.moveTo(g.at.Now + ms)
}

// open has a host make an update for some others, to group 0.
func (g *game) open(from node.HostID, audience ...node.HostID) *Update {
	u, _ := g.r.OpenUpdate(from, audience, interval)
	g.r.Routed(u, 0)
	return u
}

func (g *game) deliver(u *Update, to ...node.HostID) {
	for _, h := range to {
		g.r.Deliver(u, h, &Via{}, node.Cause{})
	}
}

func (g *game) close(u *Update) {
	g.r.Release(u)
	g.moveTo(u.SentAt + interval)
}

// play has host 0 make an update for host 2 at each interval: one that is heard, lost to a fault, withheld or just missed.
func (g *game) play(fates string) {
	for _, fate := range fates {
		u := g.open(0, 2)
		switch fate {
		case 'h':
			g.deliver(u, 2)
		case 'x':
			g.r.Lose(u, Loss{Reason: event.Outage, To: 2})
		case 'w':
			u.Withhold(2)
		}
		g.close(u)
	}
}

func (g *game) wantMissed(want map[event.Reason]int64) {
	g.Helper()
	for reason, got := range g.Outcome().Delivery.Missed {
		if got != want[event.Reason(reason)] {
			g.Errorf("%d are missed as %q, want %d", got, event.Reason(reason), want[event.Reason(reason)])
		}
	}
}

func TestEachDeliveryHasOneGrade(t *testing.T) {
	g := newGame(t)
	u := g.open(0, 1)
	g.at.Now += 30 * ms
	g.deliver(u, 0, 1)
	g.at.Now += 20 * ms
	g.deliver(u, 2, 0, 1, 2)
	g.close(u)
	out := g.Outcome()
	want := measure.Delivery{Updates: 1, Received: 3, Own: 1, Relevant: 1, Superfluous: 1, Duplicates: 3}
	if out.Delivery != want || out.Latency.Count() != 2 || out.Latency.Mean() != 40*ms || g.AuditUpdates() != nil || g.Busy() {
		t.Errorf("deliveries are %+v at a mean of %v, want %+v at 40ms", out.Delivery, out.Latency.Mean(), want)
	}
	if a, b := out.Regions[0], out.Regions[1]; a.Players != 2 || a.Relevant != 1 || b.Relevant != 0 || b.Latency.Max() != 50*ms {
		t.Errorf("the regions are %+v and %+v", a, b)
	}
	if s := out.Series[0]; s.Timed != 2 || s.Received != 3 || s.LatencySum != 0.08 {
		t.Errorf("the first slice is %+v", s)
	}
}

func TestTheWarmUpIsNotCounted(t *testing.T) {
	g := newGame(t)
	g.at.Now = time.Second - 1
	u := g.open(0, 1, 2)
	g.r.Started(node.Cause{})
	g.at.Now += 30 * ms
	g.deliver(u, 1)
	g.close(u)
	if out := g.Outcome(); out.Delivery != (measure.Delivery{}) || out.Starts != 0 || out.Series[0].Missed != 1 {
		t.Errorf("counted %+v and %d starts, with %d missed in the series", out.Delivery, out.Starts, out.Series[0].Missed)
	}
}

func TestAnOpenUpdateFailsTheAudit(t *testing.T) {
	g := newGame(t)
	u := g.open(0, 1)
	u.Hold()
	g.close(u)
	if !g.Busy() || g.AuditUpdates() == nil {
		t.Error("an update that is still held has ended")
	}
}

func TestMembershipsExplainMisses(t *testing.T) {
	g := newGame(t)
	g.play("-")
	g.join(2, true)
	g.play("--")
	u := g.open(0, 2)
	g.at.Now += ms
	g.join(2, false)
	g.close(u)
	g.wantMissed(map[event.Reason]int64{event.Undiscovered: 1, event.Joining: 2, event.Left: 1})
}

func TestALossIsBlamedOnlyBelowIt(t *testing.T) {
	g := newGame(t)
	g.join(1, true)
	g.join(2, true)
	u := g.open(0, 1, 2)
	g.r.Lose(u, Loss{Reason: event.QueueFull, To: node.None, Below: Place{1, 1}})
	g.close(u)
	g.wantMissed(map[event.Reason]int64{event.QueueFull: 1, event.Joining: 1})
}

func TestOnlyAFaultSinceTheJoinIsBlamed(t *testing.T) {
	flap := func(g *game) {
		g.Fault(g.at.Now, 1, node.None, false)
		g.Switched(g.at.Now, Place{2, 0})
		g.Fault(g.at.Now, 1, node.None, true)
		g.moveTo(g.at.Now + ms)
	}
	before, after := newGame(t), newGame(t)
	flap(before)
	before.join(2, true)
	before.play("-")
	before.wantMissed(map[event.Reason]int64{event.Joining: 1})
	after.join(2, true)
	flap(after)
	after.play("-")
	after.wantMissed(map[event.Reason]int64{event.Outage: 1})
}

func TestAMissAcrossADeadLinkIsAnOutageForAnybody(t *testing.T) {
	g := newGame(t)
	g.net.down = []Place{{2, 0}}
	g.Fault(g.at.Now, 1, node.None, false)
	g.close(g.open(0, 1, 2))
	g.wantMissed(map[event.Reason]int64{event.Outage: 1, event.Undiscovered: 1})
}

func TestAFullTableOnTheWayIsBlamed(t *testing.T) {
	g := newGame(t)
	g.join(1, true)
	g.join(2, true)
	g.r.Refused(2)
	g.close(g.open(0, 1, 2))
	g.wantMissed(map[event.Reason]int64{event.TableFull: 1, event.Joining: 1})
}

func TestAnOutageRunsUntilThePairHears(t *testing.T) {
	long := "x" + string(slices.Repeat([]byte{'-'}, 1999))
	for fates, want := range map[string][]time.Duration{
		"hxxhhx---h": {200 * ms, 400 * ms},
		"xwwwh--":    {400 * ms},
		"-hwh":       nil,
		long:         {200 * time.Second},
	} {
		g := newGame(t)
		g.join(2, true)
		g.play(fates)
		var got []time.Duration
		for length := range g.Outcome().Outages.Buckets() {
			got = append(got, length)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%.20s: outages of %v, want %v", fates, got, want)
		}
	}
}

func TestAnOutageThatTheEndCutsShortIsCounted(t *testing.T) {
	for _, c := range []struct {
		fates string
		after time.Duration // from the next update's turn until the end
		want  int64
	}{{"hxx", 0, 1}, {"hx--", interval, 1}, {"hxxh", 0, 0}, {"hxx", 2 * interval, 0}, {"hh-", 0, 0}} {
		g := newGame(t)
		g.join(2, true)
		g.play(c.fates)
		g.End = g.at.Now + c.after
		if got := g.Outcome().UnendedOutages; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestAPlayerWhoHearsNobodyIsInAnOutageWithNewcomersToo(t *testing.T) {
	g := newGame(t)
	g.join(2, true)
	g.play("x")
	g.join(2, false) // as under entity grouping, where silence is taken for a leave
	g.close(g.open(1, 2))
	g.play("-------------------------")
	g.close(g.open(1, 2))
	g.play("h")
	g.moveTo(g.at.Now + time.Minute)
	g.close(g.open(1, 2))
	g.wantMissed(map[event.Reason]int64{event.Outage: 27, event.Undiscovered: 2})
}

func TestStalenessAndErrorAreThoseOfTheNewestUpdate(t *testing.T) {
	g := newGame(t)
	older := g.open(0, 1)
	older.Describe(arena.Motion{At: arena.Point{X: 0.125}})
	g.at.Now += interval
	newer := g.open(0, 1)
	newer.Describe(arena.Motion{At: arena.Point{X: 0.25}, Velocity: arena.Point{X: 0.5}})
	g.deliver(newer, 1)
	g.deliver(older, 1)
	g.at.Now += 250 * ms
	g.r.Sample(Sight{Player: 1, Visible: []node.HostID{0, 2}, Truth: func(node.HostID) arena.Point { return arena.Point{X: 0.5} }})
	out := g.Outcome()
	if s, e := &out.Staleness, &out.Error; s.Count() != 1 || s.Max() != 250*ms || e.Max() != measure.Side/8 {
		t.Errorf("%d samples, %v stale and %v off; want 1, 250ms and an eighth of a side", s.Count(), s.Max(), e.Max())
	}
}

func TestStatePeaksWithinAWindow(t *testing.T) {
	g := newGame(t)
	for i, by := range []int32{+1, +1, +1, -1, -1, +1} {
		g.r.EntriesChanged(by, []int32{1, 1, 2, 1, 0, 1}[i])
	}
	g.moveTo(2 * time.Second)
	g.EndSlice()
	if got, want := g.Outcome().State, (measure.State{PeakRouter: 2, PeakTotal: 3, EndTotal: 2}); got != want {
		t.Errorf("the state is %+v, want %+v", got, want)
	}
}

func TestBytesAreBookedByClassAndMotive(t *testing.T) {
	g := newGame(t)
	g.Fault(g.at.Now, 0, node.None, false)
	book := func(class event.Class, motive node.Motive, f Fate, bytes int64) {
		account := g.r.Sent(&node.Packet{Class: class, Counted: true}, motive)
		g.r.Books(account).Enter(HeadingOf(OnLAN, f), 1, bytes)
	}
	book(event.Tree, node.Churn, Flood, 1)
	book(event.Tree, node.Start, Flood, 2)
	book(event.Session, node.Periodic, Useful, 4)
	book(event.Membership, node.Repair, Lost, 8)
	book(event.Routing, node.Churn, Flood, 16)
	book(event.Data, node.Start, Flood, 32)
	book(event.Data, node.Start, AfterLeave, 64)
	book(event.Data, node.Periodic, Flood, 128)
	book(event.Discovery, node.Start, Detour, 256)
	want := measure.Causes{
		Data:          measure.Fates{Wasted: 224, Flood: 160, FirstFlood: 32, AfterLeave: 64},
		Discovery:     measure.Fates{Wasted: 256, Detour: 256},
		StandingBytes: 28, StartBytes: 2,
	}
	out := g.Outcome()
	if out.Causes != want || out.Series[0].Causes != want || out.RepairBytes != 8 || out.LAN[event.Tree] != (measure.Traffic{Packets: 2, Bytes: 3}) {
		t.Errorf("booked %+v with %d for repair, want %+v and 8", out.Causes, out.RepairBytes, want)
	}
}

func (*line) Line(h node.HostID) Line { return Line{Segment: int32(h)} }

func (*line) Transit(_, _ node.RouterID) Transit { return Transit{} }
