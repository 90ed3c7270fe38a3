package observe

import (
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/measure"
)

func (g *game) wantDelivery(want measure.Delivery) {
	g.Helper()
	if got, err := g.Outcome().Delivery, g.AuditUpdates(); got != want || err != nil || g.Busy() {
		g.Errorf("deliveries are %+v, want %+v; busy: %v; audit: %v", got, want, g.Busy(), err)
	}
}

func TestAPacketOfUpdatesIsGradedAlikeWithAndWithoutATrace(t *testing.T) {
	for _, traced := range []bool{false, true} {
		g, s := newGame(t), new(tape)
		if traced && g.tapeTo(s) != nil {
			t.Fatal("the trace does not begin")
		}
		own, relevant, superfluous := g.open(1), g.open(0, 1), g.open(2)
		g.at.Now += 30 * ms
		g.deliver(own, 1)
		via, why := &Via{g.r.NewID(), 1, event.GameSnapshot, event.Session}, node.Cause{Event: own.Event}
		last := g.r.DeliverAll([]*Update{relevant, superfluous, relevant}, 1, via, why)
		g.r.Release(own)
		g.r.Release(relevant)
		g.close(superfluous)
		g.wantDelivery(measure.Delivery{Updates: 3, Received: 3, Own: 1, Relevant: 1, Superfluous: 1, Duplicates: 1})
		if g.wantTimes("the latencies", g.Outcome().Latency, 30*ms, 30*ms); !traced {
			continue
		}
		for i, grade := range []event.Reason{event.Relevant, event.Superfluous, event.Duplicate} {
			want := event.Event{
				ID: uint64(5 + i), Cause: 1, Time: 1030 * ms, Kind: event.Deliver, Node: 4, Counted: true, Packet: 1,
				Update: []uint64{2, 3, 2}[i], Source: []int32{3, 5, 3}[i], Reason: grade, Latency: 30 * ms,
				Message: event.GameSnapshot, Class: event.Session, Group: 1, Peer: event.None, Segment: event.None,
			}
			if got := s.events[4+i]; got != want || last.Event.Number() != 7 {
				t.Errorf("traced %+v, want %+v; the cause is event %d, want 7", got, want, last.Event.Number())
			}
		}
	}
}

func TestAFrameReachesTheHostsWhoseBitsAreSet(t *testing.T) {
	g := newGame(t)
	u := g.open(0, 1)
	g.at.Now += 30 * ms
	g.r.DeliverFrame(u, []node.HostID{2, 0, 2, 1}, 0b1010)
	g.close(u)
	g.wantDelivery(measure.Delivery{Updates: 1, Received: 2, Own: 1, Relevant: 1})
	g.wantTimes("the latencies", g.Outcome().Latency, 30*ms)
}

func TestDiscoveryIsTimedButNotGraded(t *testing.T) {
	g, s := newGame(t), new(tape)
	g.close(g.open(0, 1, 2)) // a record that is used again keeps no audience
	g.close(g.open(0))
	if err := g.tapeTo(s); err != nil {
		t.Fatal(err)
	}
	for _, at := range []time.Duration{990 * ms, 2000 * ms} {
		g.at.Now = at
		u := g.r.OpenDiscovery(0)
		g.at.Now += 20 * ms
		g.deliver(u, 0, 1, 2)
		g.close(u)
	}
	want := measure.Delivery{Updates: 2, Discoveries: 3}
	want.Missed[event.Undiscovered] = 2
	g.wantDelivery(want)
	g.wantTimes("the latencies", g.Outcome().DiscoveryLatency, 20*ms, 20*ms)
	own, other := s.events[0], s.events[1]
	if own.Reason != event.Own || other.Reason != event.NoReason || own.Counted {
		t.Errorf("the first two are traced as %+v and %+v, want its own and one without a grade", own, other)
	}
}

func TestARepeatIsToldFromALateComerAmongTheLast32Updates(t *testing.T) {
	for _, c := range []struct {
		order      []int
		duplicates int64
	}{
		{[]int{0, 1, 2, 1, 0, 2}, 3}, {[]int{3, 1, 2, 0}, 0}, {[]int{0, 3, 1, 2, 0, 1}, 2},
		{[]int{0, 31, 0}, 1}, {[]int{0, 32, 0}, 0},
	} {
		g := newGame(t)
		var made []*Update
		for range 33 {
			made = append(made, g.open(0))
			g.at.Now += ms
		}
		for _, i := range c.order {
			g.deliver(made[i], 1)
		}
		g.moveTo(2 * time.Second)
		got := g.Outcome().Delivery
		if got.Duplicates != c.duplicates || got.Superfluous != int64(len(c.order))-c.duplicates {
			t.Errorf("in the order %v: %+v, want %d duplicates", c.order, got, c.duplicates)
		}
	}
}

func TestALargeAudienceIsAccountedForOneByOne(t *testing.T) {
	g := newGame(t)
	g.twoLanes(players(300)...)
	var audience []node.HostID
	for h := range node.HostID(200) {
		audience = append(audience, 299-h, 299-h)
	}
	for range 2 { // the second has the first's record
		u := g.open(0, audience...)
		for h := node.HostID(100); h < 300; h++ {
			if g.at.Now += ms; h < 250 {
				g.deliver(u, h)
			} else if h < 280 {
				u.Withhold(h)
			}
		}
		g.close(u)
	}
	u := g.open(0, audience...)
	u.WithholdFromAll()
	g.close(u)
	want := measure.Delivery{Updates: 3, Received: 300, Relevant: 300, Withheld: 2*30 + 200}
	want.Missed[event.Undiscovered] = 2 * 20
	g.wantDelivery(want)
	if h := g.Outcome().Latency; h.Count() != 300 || h.Mean() != 75500*time.Microsecond {
		t.Errorf("%d latencies with a mean of %v, want 300 from 1 to 150 ms", h.Count(), h.Mean())
	}
}

func TestAScriptsAudienceIsItsMembersButForTheSender(t *testing.T) {
	g := newGame(t, scripted)
	var members Audience
	members.set([]node.HostID{0, 1, 2})
	for id := range node.Group(2) {
		u, _ := g.r.OpenShared(0, id, &members, interval)
		if g.deliver(u, 0, 1, 1); id == 0 {
			g.r.Lose(u, Loss{Reason: event.Outage, To: 2})
		} else {
			g.deliver(u, 2) // which does not end the other group's outage
		}
		g.close(u)
	}
	g.join(2, true)
	for id := range node.Group(2) {
		u, _ := g.r.OpenShared(0, id, &members, interval)
		g.deliver(u, 1)
		g.close(u)
	}
	want := measure.Delivery{Updates: 4, Received: 7, Own: 2, Relevant: 5, Duplicates: 2}
	want.Missed[event.Outage], want.Missed[event.Left] = 2, 1
	g.wantDelivery(want)
}

func TestEachNPCHasItsOwnSerialsAndIsNoPlayersUpdate(t *testing.T) {
	g := newGame(t)
	for _, npc := range []node.HostID{3, 4} {
		u, _ := g.r.OpenNPC(0, npc, 1, []node.HostID{1}, interval)
		g.deliver(u, 1, 2)
		g.close(u)
	}
	g.wantDelivery(measure.Delivery{Received: 4, Relevant: 2, Superfluous: 2})
}

func TestAnUpdateMayEndInAnotherLane(t *testing.T) {
	g := newGame(t)
	_, second := g.twoLanes(players(3)...)
	u := g.open(0, 1, 2)
	u.Hold()
	g.at.Now += 10 * ms
	g.deliver(u, 1)
	g.close(u)
	second.Now += 30 * ms
	second.Deliver(u, 2, &Via{}, node.Cause{})
	second.Release(u)
	second.Settle()
	g.moveTo(2 * time.Second)
	g.LevelPools()
	g.wantDelivery(measure.Delivery{Updates: 1, Received: 2, Relevant: 2})
	out := g.Outcome()
	if g.wantTimes("the latencies", out.Latency, 10*ms, 30*ms); out.Series[0].LatencySum != 0.04 ||
		out.Series[0].Relevant != 2 {
		t.Errorf("the first slice is %+v, want 2 deliveries in 0.04 s", out.Series[0])
	}
}

func TestLatenciesAddUpBeyond64Bits(t *testing.T) {
	const long = 1 << 62
	g := newGame(t)
	first, second := g.twoLanes(players(11)...)
	u := g.open(0)
	first.Now, second.Now = first.Now+long, second.Now+long
	g.deliver(u, 1, 2, 3, 4, 5, 6, 7)
	second.DeliverFrame(u, []node.HostID{8, 9, 10}, 0b111)
	first.Settle()
	second.Settle()
	if got, want := g.Outcome().Series[0].LatencySum, 10*long/1e9; got != want {
		t.Errorf("the latencies add up to %v s, want %v", got, want)
	}
}
