package network

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/topology"
)

func wantTimes(t *testing.T, who string, got []time.Duration, want ...time.Duration) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s got packets at %v, want %v", who, got, want)
	}
}

func TestEachHopStoresAndForwards(t *testing.T) {
	for _, to := range []node.HostID{1, node.None} {
		b := newBench(t, line(3), 1, 0, 2)
		b.join(0, 1)
		b.send(100*ms, to, 3)
		out := b.finish(t)
		// Four transmissions of 1 ms, two links and two LANs; and then 1 ms apart.
		wantTimes(t, "the receiver", b.inboxes[1].times, 126*ms, 127*ms, 128*ms)
		each := measure.Traffic{Packets: 6, Bytes: 6000}
		if out.Backbone[event.Data] != each || out.LAN[event.Data] != each || out.Data != (measure.Fates{Useful: 12_000}) {
			t.Errorf("to %d: links carry %v and LANs %v, as %+v", to, out.Backbone[event.Data], out.LAN[event.Data], out.Data)
		}
		if want := [][2]int64{{3000, 0}, {3000, 0}}; !slices.Equal(out.LinkBytes, want) || !slices.Equal(out.Carried, want) {
			t.Errorf("to %d: the links count %v and carry %v, want %v", to, out.LinkBytes, out.Carried, want)
		}
	}
}

func TestAQueueDropsWhatWouldWaitTooLong(t *testing.T) {
	c := line(3)
	c.Network.Links[1].Bandwidth, c.Queue = 8e5, 20*ms // a packet takes 10 ms, and one comes each millisecond
	b := newBench(t, c, 1, 0, 2)
	b.join(0, 1)
	b.send(100*ms, node.None, 5) // they would wait 0, 9, 18, 27 and 26 ms
	out := b.finish(t)
	wantTimes(t, "the receiver", b.inboxes[1].times, 135*ms, 145*ms, 155*ms)
	want := []measure.Overflow{{Router: 1, Toward: 2, Drops: 2}}
	if out.Data != (measure.Fates{Useful: 12_000, Lost: 4000}) || out.Drops[event.QueueFull] != 2 || !slices.Equal(out.Overflows, want) {
		t.Errorf("data is %+v, with the drops %v at %v", out.Data, out.Drops, out.Overflows)
	}
}

func TestWasteIsBookedByWhatLiesBelowIt(t *testing.T) {
	b := newBench(t, line(5), 1, 0, 1, 3)
	b.join(0, 1, 2)
	b.At(50*ms, func() { b.Host(2).Leave(0, node.AnySource, node.Cause{}) })
	b.send(100*ms, node.None, 1)
	b.send(3*time.Second, node.None, 5) // the last two are no longer part of the start
	// Of use are the sender's LAN, a link and a LAN. Two links and a LAN lead to the one who left, and a link beyond.
	want := measure.Fates{Useful: 18_000, Wasted: 24_000, AfterLeave: 18_000, Flood: 6000, FirstFlood: 4000}
	if got := b.finish(t).Data; got != want {
		t.Errorf("data is %+v, want %+v", got, want)
	}
}

func TestASendersOwnFrameIsUnheardAndNotWasted(t *testing.T) {
	b := newBench(t, line(2), 1, 0)
	b.send(0, node.None, 1)
	want := measure.Fates{Unheard: 1000, Wasted: 1000, Flood: 1000, FirstFlood: 1000}
	if got := b.finish(t).Data; got != want {
		t.Errorf("data is %+v, want %+v", got, want)
	}
}

func TestAFrameReachesAllMembersOfItsLANAtOnce(t *testing.T) {
	const hosts = 40 // more than a mask has bits
	for _, members := range [][]node.HostID{{1, 3}, {2, 39}} {
		b := newBench(t, line(2), 1, append([]int{0}, slices.Repeat([]int{1}, hosts-1)...)...)
		b.join(0, members...)
		b.send(100*ms, node.None, 2)
		out := b.finish(t)
		for h := range node.HostID(hosts) {
			if slices.Contains(members, h) {
				wantTimes(t, "a member", b.inboxes[h].times, 115*ms, 116*ms)
			} else {
				wantTimes(t, "another host", b.inboxes[h].times)
			}
		}
		if out.LAN[event.Data].Packets != 4 || out.LANs != 2 {
			t.Errorf("%d LANs carry %d frames, want 2 and 4", out.LANs, out.LAN[event.Data].Packets)
		}
	}
}

func TestARouterForwardsToMorePortsThanASlotHolds(t *testing.T) {
	c := line(2)
	c.Hosts.PerLAN = 1
	b := newBench(t, c, 1, append([]int{0}, slices.Repeat([]int{1}, 40)...)...)
	b.join(0, 1, 40)
	b.send(100*ms, node.None, 2)
	b.finish(t)
	wantTimes(t, "the first", b.inboxes[1].times, 115*ms, 116*ms)
	wantTimes(t, "the last", b.inboxes[40].times, 115*ms, 116*ms)
}

func TestALinkLosesWhatIsOnItWhenItFails(t *testing.T) {
	c := line(2)
	c.Faults = []setup.Fault{{At: 105 * ms, Duration: ms, Link: 0, Router: node.None}}
	b := newBench(t, c, 1, 0, 1)
	for _, at := range []time.Duration{80 * ms, 100 * ms, 103500 * time.Microsecond, 110 * ms} { // the third finds it down
		b.send(at, 1, 1)
	}
	out := b.finish(t)
	wantTimes(t, "the receiver", b.inboxes[1].times, 95*ms, 125*ms)
	if out.Drops[event.Outage] != 2 || out.Data != (measure.Fates{Useful: 6000, Lost: 3000}) || !slices.Equal(out.Faults, c.Faults) {
		t.Errorf("data is %+v, with the drops %v and the faults %v", out.Data, out.Drops, out.Faults)
	}
}

func TestAFailedRouterSplitsTheNetwork(t *testing.T) {
	c := line(4)
	c.Faults = []setup.Fault{{At: ms, Link: node.None, Router: 1}}
	b := newBench(t, c, 1, 0)
	b.finish(t)
	if i := b.Islands(); i[1] != node.None || i[0] == i[2] || i[2] != i[3] || !b.Router(0).KnownDown(0) {
		t.Errorf("the islands are %v, and router 0 knows of it: %t", i, b.Router(0).KnownDown(0))
	}
}

func TestMessagesQueueForARoutersProcessor(t *testing.T) {
	c := line(2)
	c.Routers.ControlDelay, c.Routers.ControlQueue = 5*ms, 1
	b := newBench(t, c, 1, 0)
	b.At(0, func() {
		for range 3 {
			b.Router(0).Send(0, node.Control(event.IGMPReport, event.Membership, 1000), node.Cause{Motive: node.Periodic})
		}
	})
	out := b.finish(t)
	if want := []string{"router 1 port 0 at 16ms", "router 1 port 0 at 21ms"}; !slices.Equal(b.heard, want) {
		t.Errorf("heard %q, want %q", b.heard, want)
	}
	if out.Drops[event.QueueFull] != 1 || out.StandingBytes != 3000 {
		t.Errorf("%d are dropped and %d bytes are standing, want 1 and 3000", out.Drops[event.QueueFull], out.StandingBytes)
	}
}

func TestAFullTableRefusesEntries(t *testing.T) {
	c := line(2)
	c.Routers.MaxEntries = 2
	b := newBench(t, c, 1, 0)
	var got []bool
	b.At(ms, func() {
		r := b.Router(1)
		got = append(got, r.AddEntry(0, 0), r.AddEntry(0, 0), r.AddEntry(0, 0))
		r.RemoveEntry()
	})
	state := b.finish(t).State
	if !slices.Equal(got, []bool{true, true, false}) || state != (measure.State{PeakRouter: 2, PeakTotal: 2, EndTotal: 1}) {
		t.Errorf("the table answers %v, and the state is %+v", got, state)
	}
}

// The twin is the general path on one lane: a verified run gives every copy a detail.
func TestPlainCopiesOnAnyLanesAgreeWithTheGeneralPath(t *testing.T) {
	for seed := range uint64(20) {
		play := func(verify bool, lanes int) (*measure.Outcome, [][]time.Duration) {
			r, c := rand.New(rand.NewPCG(seed, 0)), line(12)
			c.Verify, c.Queue, c.Hosts.PerLAN, c.Hosts.Delay = verify, 3*ms, r.IntN(3), time.Duration(r.IntN(2))*ms
			for i := range c.Network.Links {
				c.Network.Links[i] = topology.Link{A: r.IntN(i + 1), B: i + 1, Delay: time.Duration(r.IntN(9000)) * time.Microsecond, Bandwidth: 4e6 + 8e6*r.Float64()}
			}
			routers := make([]int, 20)
			for h := range routers {
				routers[h] = r.IntN(12)
			}
			b := newBench(t, c, lanes, routers...)
			for h := range node.HostID(12) {
				b.join(time.Duration(r.IntN(300))*ms, h)
				b.send(time.Duration(r.IntN(300))*ms, node.None, 10)
			}
			b.At(300*ms, func() { b.Host(3).Leave(0, node.AnySource, node.Cause{}) })
			out, times := b.finish(t), [][]time.Duration{}
			for _, i := range b.inboxes {
				times = append(times, i.times)
			}
			return out, times
		}
		want, wantTimes := play(true, 1)
		for _, lanes := range []int{1, 3} {
			if got, times := play(false, lanes); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(times, wantTimes) {
				t.Errorf("seed %d on %d lanes: data is %+v, want %+v; same times: %t", seed, lanes, got.Data, want.Data, reflect.DeepEqual(times, wantTimes))
			}
		}
	}
}

func TestOnlyLongLinksPartUnits(t *testing.T) {
	c := line(6)
	for i, delay := range []time.Duration{ms / 10, 2 * ms, ms / 100, 3 * ms, ms / 2} {
		c.Network.Links[i].Delay = delay
	}
	b := newBench(t, c, 1, 0)
	units, window := partition(c.Network, b.Routes.Links, false)
	if want := []int32{0, 0, 1, 1, 2, 2}; !slices.Equal(units, want) || window != 2*ms {
		t.Errorf("the units are %v with a window of %v, want %v and 2ms", units, window, want)
	}
}

func TestClassesOfLineAreDealtByTheirShares(t *testing.T) {
	c := line(1)
	c.Hosts.Access = []setup.Access{{Name: "a", Share: 3}, {Name: "none"}, {Name: "b", Share: 1}}
	placed := append(make([]setup.Host, 40), setup.Host{Access: "none"})
	counts := map[string]int{}
	for _, h := range Players(c, placed) {
		counts[h.Access]++
	}
	if want := map[string]int{"a": 30, "b": 10, "none": 1}; !reflect.DeepEqual(counts, want) {
		t.Errorf("the classes have %v hosts, want %v", counts, want)
	}
}

func TestAnAbortedRunEndsWithAnError(t *testing.T) {
	b := newBench(t, line(2), 1, 0)
	b.At(ms, b.Abort)
	if err := b.RunFor(time.Second); err == nil || b.Now() != ms {
		t.Errorf("it ran until %v, with the error %v", b.Now(), err)
	}
}

func TestAWindowIsFrom50MicrosecondsTo4MillisecondsAndAUnitHasThreeRoutersIfItCan(t *testing.T) {
	for _, c := range []struct {
		delay, window time.Duration
		oneUnit       bool
		units         []int32
	}{
		{49 * us, 4 * ms, false, []int32{0, 0, 0, 0}}, {50 * us, 50 * us, false, []int32{0, 1, 2, 3}},
		{4 * ms, 4 * ms, false, []int32{0, 1, 2, 3}}, {ms, 4 * ms, true, []int32{0, 0, 0, 0}},
		{ms, 4 * ms, false, []int32{0, 0, 0}},
	} {
		config := line(len(c.units))
		for i := range config.Network.Links {
			config.Network.Links[i].Delay = c.delay
		}
		units, window := partition(config.Network, newBench(t, config, 1, 0).Routes.Links, c.oneUnit)
		if !slices.Equal(units, c.units) || window != c.window {
			t.Errorf("%+v gives the units %v and a window of %v", c, units, window)
		}
	}
}
