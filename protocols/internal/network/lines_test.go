package network

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

func TestOnlyPlayersOfOneSiteWithNoLineOfTheirOwnShareALAN(t *testing.T) {
	c := line(1)
	c.Hosts.PerLAN, c.Architecture.ServerDelay = 2, 7*ms
	c.Hosts.Access = []setup.Access{{Name: "dsl", Up: 1e6, Down: 4e6, Delay: 20 * ms, Jitter: 3 * ms}}
	hosts := Players(c, []setup.Host{{}, {Access: "dsl"}, {Backhaul: 4 * ms}, {}, {}, {}})
	hosts[3].Role = event.Server
	n := New(c, Options{Hosts: hosts, Lanes: 1})
	defer n.Close()
	var segments []int32
	var delays []time.Duration
	for h := range node.HostID(n.Hosts()) {
		segments, delays = append(segments, n.Host(h).Segment()), append(delays, n.Host(h).Line().Delay/ms)
	}
	if !slices.Equal(segments, []int32{0, 1, 2, 3, 0, 4}) || !slices.Equal(delays, []time.Duration{1, 20, 5, 7, 1, 1}) {
		t.Errorf("the hosts are on the segments %v, with delays of %d ms", segments, delays)
	}
	want := observe.Line{
		Segment: 1, Up: observe.Transit{Fixed: 23e6, PerByte: 8000}, Down: observe.Transit{Fixed: 23e6, PerByte: 2000},
	}
	if got := (view{n}).Line(1); got != want {
		t.Errorf("the line is %+v, want %+v", got, want)
	}
}

func TestALossyLinkOrLANLosesUntilTheNetworkFreezes(t *testing.T) {
	for lostBytes, spoil := range map[int64]func(*setup.Config){
		1000: func(c *setup.Config) { c.Hosts.Loss = 1 }, 2000: func(c *setup.Config) { c.Network.Links[0].Loss = 1 },
	} {
		for _, to := range []node.HostID{1, node.None} {
			c := line(2)
			spoil(c)
			b := newBench(t, c, 1, 0, 1)
			b.join(0, 1)
			b.send(100*ms, to, 1)
			b.At(200*ms, b.Freeze)
			b.send(300*ms, to, 1)
			out := b.finish(t)
			wantTimes(t, "the receiver", b.inboxes[1].times, 315*ms)
			if out.Drops[event.LinkLoss] != 1 || out.Data != (measure.Fates{Useful: 3000, Lost: lostBytes}) {
				t.Errorf("to %d: data is %+v with the drops %v, want %d bytes lost", to, out.Data, out.Drops, lostBytes)
			}
		}
	}
}

// The link takes 10 ms for a packet. Five reach it from 25 ms before the measured time, or 15 ms before its end.
func TestALinkCarriesInTheMeasuredTimeOnlyWhatLeavesItThen(t *testing.T) {
	for sentAt, want := range map[time.Duration]int64{973 * ms: 2500, 1983 * ms: 1500} {
		c := line(2)
		c.Warmup, c.Duration = time.Second, time.Second
		c.Network.Links[0].Bandwidth = 8e5
		b := newBench(t, c, 1, 1, 0)
		b.send(sentAt, 1, 5)
		if err := b.RunFor(time.Minute); err != nil {
			t.Fatal(err)
		}
		if got := b.Outcome().Carried[0]; got != [2]int64{0, want} {
			t.Errorf("sent at %v, the link carries %v bytes, want %d from its second router", sentAt, got, want)
		}
	}
}

func TestWhatWaitsForALinkThatFailsIsNotCarried(t *testing.T) {
	c := line(2)
	c.Network.Links[0].Bandwidth, c.Faults = 8e5, []setup.Fault{{At: 17 * ms, Link: 0, Router: node.None}}
	b := newBench(t, c, 1, 0, 1)
	b.send(0, 1, 5)
	if got := b.finish(t).Carried[0][0]; got != 1500 {
		t.Errorf("the link carries %d bytes, want the 1500 of 15 ms", got)
	}
}

func TestOverflowsAreListedWithTheWorstFirst(t *testing.T) {
	c := line(2)
	c.Queue, c.Routers.ControlDelay, c.Routers.ControlQueue = 9*ms, time.Second, 0
	c.Hosts.Access = []setup.Access{{Name: "slow", Share: 1, Up: 8e6, Down: 8e5}}
	b := newBench(t, c, 1, 0, 1)
	b.send(0, 1, 3) // they would wait 0, 9 and 18 ms
	b.At(time.Second, func() {
		for range 3 {
			b.Router(1).Send(0, node.Control(event.IGMPReport, event.Tree, 100), node.Cause{})
		}
	})
	want := []measure.Overflow{
		{Router: 0, Toward: node.None, Drops: 2}, {Router: 1, Toward: node.None, Host: "h1", Drops: 1},
	}
	if got := b.finish(t).Overflows; !slices.Equal(got, want) || b.Host(1).Offered() != 3000 {
		t.Errorf("the overflows are %+v of %d bytes offered, want %+v of 3000", got, b.Host(1).Offered(), want)
	}
}

func TestMembersGetOnlyTheirSourcesAndEachPacketOnce(t *testing.T) {
	b := newBench(t, line(2), 1, 0, 1, 1, 1)
	b.At(0, func() {
		for _, m := range [][2]node.HostID{{3, 0}, {3, node.AnySource}, {2, 1}, {1, 0}} {
			b.Host(m[0]).Join(0, m[1], node.Cause{})
		}
	})
	b.send(100*ms, node.None, 1)
	b.At(200*ms, func() {
		b.Host(3).Leave(0, node.AnySource, node.Cause{})
		b.Host(1).Leave(0, 0, node.Cause{})
	})
	b.send(300*ms, node.None, 1)
	b.finish(t)
	wantTimes(t, "the host that leaves", b.inboxes[1].times, 115*ms)
	wantTimes(t, "another source's member", b.inboxes[2].times)
	wantTimes(t, "the host that has joined twice", b.inboxes[3].times, 115*ms, 315*ms)
}

func TestAProbeReportsItsLANsAndDeadEndsAndReachesNoApplication(t *testing.T) {
	c := line(4)
	c.Verify = true
	b := newBench(t, c, 1, 0, 2)
	b.join(0, 1)
	var got *observe.Journey
	b.At(100*ms, func() { b.Host(0).Probe(0, func(j *observe.Journey) { got = j }) })
	b.finish(t)
	wantTimes(t, "the member", b.inboxes[1].times)
	if !slices.Equal(got.Frames, []observe.Place{{Router: 2, Port: 2}}) ||
		!slices.Equal(got.DeadEnds, []node.RouterID{3}) || got.SentAt != 100*ms {
		t.Errorf("the probe's journey is %+v, want the LAN of router 2 and a dead end at router 3", got)
	}
}
