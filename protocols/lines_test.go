package protocols

import (
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts/federation"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
)

// perfectLine takes no time and loses nothing.
func perfectLine(name string) setup.Access { return setup.Access{Name: name, Up: 1e15, Down: 1e15} }

// overLines has one host send packets of 1,000 bytes to another behind the same router, each on its own line.
func overLines(t *testing.T, sender, receiver setup.Access, packets int, gap time.Duration) *setup.Config {
	t.Helper()
	c := setuptest.Plain()
	sender.Name, receiver.Name = "sender", "receiver"
	c.Network, c.Multicast.Protocol = generate(t, topology.Spec{Generator: "ring", Routers: 1}, 1), "ideal"
	c.Hosts.Access = []setup.Access{sender, receiver}
	c.Hosts.Placed = []setup.Host{{Name: "s", Access: sender.Name}, {Name: "r", Access: receiver.Name}}
	c.Script = &setup.Script{Hosts: []string{"s", "r"}, Groups: []string{"g"}, Actions: []setup.Action{{Host: 1, Verb: setup.Join, Source: setup.AnySource}}}
	for i := range packets {
		c.Script.Actions = append(c.Script.Actions, setup.Action{At: time.Second + time.Duration(i)*gap, Verb: setup.Send, Bytes: 972, Source: setup.AnySource})
	}
	c.Warmup, c.Duration = 0, 2*time.Second+time.Duration(packets)*gap
	return &c
}

// deliveriesOf returns the relevant deliveries in order of arrival.
func deliveriesOf(t *testing.T, c *setup.Config) (deliveries []event.Event) {
	t.Helper()
	watch(t, c, func(_ *event.World, e *event.Event) {
		if e.Kind == event.Deliver && e.Reason == event.Relevant {
			deliveries = append(deliveries, *e)
		}
	})
	return deliveries
}

// eachWay gives a line first to the sender, then to the receiver.
func eachWay(t *testing.T, line setup.Access, test func(t *testing.T, sender, receiver setup.Access)) {
	t.Helper()
	t.Run("up", func(t *testing.T) { test(t, line, perfectLine("")) })
	t.Run("down", func(t *testing.T) { test(t, perfectLine(""), line) })
}

func wantNear(t *testing.T, name string, got, want, share float64) {
	t.Helper()
	if !(math.Abs(got-want) <= share*want) {
		t.Errorf("%s is %.5g, want %.5g within %g%%", name, got, want, 100*share)
	}
}

func TestBackhaulAddsToALineAndToALAN(t *testing.T) {
	t.Parallel()
	const ms = time.Millisecond
	c := overLines(t, perfectLine(""), perfectLine(""), 1, 0)
	c.Hosts.Placed[0].Backhaul, c.Hosts.Placed[1].Backhaul = 3*ms, 4*ms
	if got := deliveriesOf(t, c); len(got) != 1 || (got[0].Time-time.Second).Round(time.Microsecond) != 7*ms {
		t.Errorf("over lines: %v", got)
	}
	// At unlike distances, the two are on a LAN each.
	c.Hosts.Access, c.Hosts.Placed[0].Access, c.Hosts.Placed[1].Access = nil, "", ""
	c.Hosts.PerLAN, c.Hosts.Bandwidth, c.Hosts.Delay = 0, 1e15, ms
	if got := deliveriesOf(t, c); len(got) != 1 || (got[0].Time-time.Second).Round(time.Microsecond) != 9*ms {
		t.Errorf("over LANs: %v", got)
	}
}

func TestALineSerialisesAtItsOwnRateEachWay(t *testing.T) {
	t.Parallel()
	const ms = time.Millisecond
	slowUp, slowDown := setup.Access{Up: 1e6, Down: 8e6, Delay: 12 * ms}, setup.Access{Up: 4e6, Down: 2e6, Delay: 3 * ms}
	for _, v := range []struct {
		sender, receiver setup.Access
		want             []time.Duration // of three packets of 8,000 bits, sent at once
	}{
		{slowUp, slowDown, []time.Duration{(8 + 12 + 4 + 3) * ms, (16 + 12 + 4 + 3) * ms, (24 + 12 + 4 + 3) * ms}},
		{slowDown, slowDown, []time.Duration{(2 + 3 + 4 + 3) * ms, (2 + 3 + 8 + 3) * ms, (2 + 3 + 12 + 3) * ms}},
		{slowDown, slowUp, []time.Duration{(2 + 3 + 1 + 12) * ms, (4 + 3 + 1 + 12) * ms, (6 + 3 + 1 + 12) * ms}},
	} {
		var got []time.Duration
		for _, e := range deliveriesOf(t, overLines(t, v.sender, v.receiver, 3, 0)) {
			got = append(got, e.Latency)
		}
		if !slices.Equal(got, v.want) {
			t.Errorf("from %+v to %+v, packets take %v, want %v", v.sender, v.receiver, got, v.want)
		}
	}
}

func TestALineLosesItsShareInBursts(t *testing.T) {
	t.Parallel()
	const packets, gap = 30_000, time.Millisecond
	for _, v := range []struct{ loss, burst, wantBurst float64 }{{0.1, 3, 3}, {0.2, 0, 1 / 0.8}, {0.1, 1, 1}, {0.8, 2, 4}} {
		line := perfectLine("")
		line.Loss, line.Burst = v.loss, v.burst
		eachWay(t, line, func(t *testing.T, sender, receiver setup.Access) {
			deliveries, bursts := deliveriesOf(t, overLines(t, sender, receiver, packets, gap)), 0.0
			for i := 1; i < len(deliveries); i++ {
				if deliveries[i].Time-deliveries[i-1].Time > gap {
					bursts++
				}
			}
			lost := float64(packets - len(deliveries))
			wantNear(t, "the share lost", lost/packets, v.loss, 0.12) // three standard errors at the longest burst
			wantNear(t, "the mean burst", lost/bursts, v.wantBurst, 0.08)
		})
	}
}

func TestJitterHasItsSpreadAndMayReorder(t *testing.T) {
	t.Parallel()
	line := perfectLine("")
	line.Delay, line.Jitter = 10*time.Millisecond, 3*time.Millisecond
	eachWay(t, line, func(t *testing.T, sender, receiver setup.Access) {
		var extra, sentAt []float64
		for _, e := range deliveriesOf(t, overLines(t, sender, receiver, 10_000, time.Millisecond)) {
			extra, sentAt = append(extra, (e.Latency-line.Delay).Seconds()), append(sentAt, (e.Time-e.Latency).Seconds())
		}
		mean, spread := stat.MeanStdDev(extra, nil)
		wantNear(t, "the spread", spread, 0.003, 0.05)
		wantNear(t, "the mean", mean, 0.003, 0.04)
		if len(extra) != 10_000 || slices.Min(extra) < 0 || slices.IsSorted(sentAt) {
			t.Errorf("%d packets came, the quickest %v s late; in order: %t", len(extra), slices.Min(extra), slices.IsSorted(sentAt))
		}
	})
}

func TestClassesGetTheirShares(t *testing.T) {
	t.Parallel()
	for seed := range uint64(5) {
		c := smallGame(t, seed)
		c.Warmup, c.Duration, c.Game.Players = 0, time.Millisecond, 103
		for i, share := range []float64{5, 0, 3, 2} {
			class := perfectLine(string(rune('a' + i)))
			class.Share = share
			c.Hosts.Access = append(c.Hosts.Access, class)
		}
		o, want := run(t, c), map[string]float64{"a": 51.5, "c": 30.9, "d": 20.6}
		for _, class := range o.AccessClasses {
			if math.Abs(float64(class.Players)-want[class.Name]) >= 1 {
				t.Errorf("seed %d: class %s has %d players, want %v", seed, class.Name, class.Players, want[class.Name])
			}
		}
		if len(o.AccessClasses) != len(want) || o.LANs != 103 {
			t.Errorf("seed %d: %d classes on %d lines", seed, len(o.AccessClasses), o.LANs)
		}
	}
}

func TestAReflectorHasALineOfItsOwn(t *testing.T) {
	t.Parallel()
	c := stillPlayers(generate(t, topology.Spec{Generator: "ring", Routers: 1}, 1), 0, 0, 0, 0)
	c.Architecture.Kind, c.Game.MessagesPerStep = setuptest.Federated, 100
	federation.Reflectors.Set(&c.Values, 1)
	c.Hosts.Delay, c.Hosts.Bandwidth, c.Hosts.PerLAN = 20*time.Millisecond, 1e12, 1
	wantNear(t, "latency", run(t, c).Latency.Mean().Seconds(), 0.020+0.001+0.001+0.020, 0.001)
	c.Architecture.ServerDelay = 4 * time.Millisecond
	wantNear(t, "latency by a slower line", run(t, c).Latency.Mean().Seconds(), 0.048, 0.001)

	delivered := func() float64 {
		o := run(t, c)
		return float64(o.Delivery.Relevant) / float64(o.Delivery.Relevant+o.Delivery.Missed[event.LinkLoss])
	}
	c.Hosts.Loss = 0.1
	wantNear(t, "the share delivered over two lossy lines", delivered(), 0.9*0.9, 0.015)
	c.Architecture.ServerLoss = 0.05
	wantNear(t, "the share delivered over four", delivered(), 0.9*0.95*0.95*0.9, 0.02)
}

// At 10 Hz the age of the newest update is uniform over 100 ms.
func TestEvenSpacingLeavesNoGap(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	makeInstant(c)
	c.Grouping.Strategy, c.Game.Spacing, c.Game.MessagesPerStep, c.Duration = setup.Broadcast, setup.EvenSpacing, 10, 20*time.Second
	o := run(t, c)
	wantNear(t, "mean staleness", o.Staleness.Mean().Seconds(), 0.05, 0.04)
	wantNear(t, "the greatest staleness", o.Staleness.Max().Seconds(), 0.0995, 0.006)
	if want := int64(40 * 10 * 20); o.Delivery.Updates != want {
		t.Errorf("%d updates, want %d", o.Delivery.Updates, want)
	}
}

func TestRegionsClassesAndPlayersAddUpToTheTotals(t *testing.T) {
	t.Parallel()
	type totals struct{ players, timed, relevant, missed, upload, download int64 }
	for i, f := range allForms() {
		c := smallGame(t, uint64(i))
		f.apply(c)
		c.Network, c.PerPlayer, c.Warmup, c.Duration = generate(t, topology.Spec{Generator: topology.World}, 1), true, time.Second, 3*time.Second
		c.Hosts.Access = []setup.Access{
			{Name: "good", Share: 1, Up: 1e8, Down: 1e8, Delay: time.Millisecond},
			{Name: "poor", Share: 1, Up: 1e6, Down: 1e6, Delay: 30 * time.Millisecond, Jitter: 5 * time.Millisecond, Loss: 0.05, Burst: 2},
		}
		o := run(t, c)
		var players []measure.Cohort
		for _, p := range o.Players {
			players = append(players, p.Cohort)
		}
		want := totals{40, o.Latency.Count(), o.Delivery.Relevant, missed(o), o.Player.Upload, o.Player.Download}
		for name, cohorts := range map[string][]measure.Cohort{"regions": o.Regions, "classes": o.AccessClasses, "players": players} {
			var got totals
			for _, k := range cohorts {
				got = totals{got.players + int64(k.Players), got.timed + k.Latency.Count(), got.relevant + k.Relevant, got.missed + k.Missed, got.upload + k.Upload, got.download + k.Download}
			}
			if got != want || len(cohorts) < 2 || got.missed == 0 {
				t.Errorf("%v: %d %s add up to %+v, want %+v", f, len(cohorts), name, got, want)
			}
		}
		if good, poor := o.AccessClasses[0], o.AccessClasses[1]; poor.Latency.Min() < 30*time.Millisecond || poor.Missed <= good.Missed/2 {
			t.Errorf("%v: the poor lines get updates in %v and miss %d, against %d", f, poor.Latency.Min(), poor.Missed, good.Missed)
		}
	}
}

func TestASaturatedDownlinkIsMeasuredAndNamed(t *testing.T) {
	t.Parallel()
	c := stillPlayers(generate(t, topology.Spec{Generator: "ring", Routers: 3}, 1), 0, 0, 1, 1, 2)
	// Four others send 10 packets of 1,024 bits a second, which is twice what the line carries.
	c.Game.MessagesPerStep, c.Game.Spacing, c.Multicast.Protocol = 10, setup.EvenSpacing, "ideal"
	c.Hosts.Access, c.Hosts.Placed[4].Access = []setup.Access{{Name: "thin", Up: 1e6, Down: 20_480}}, "thin"
	o := run(t, c)
	wantNear(t, "the downlink's share", o.Player.PeakDownload, 2, 0.01)
	wantNear(t, "the updates missed", float64(o.Delivery.Missed[event.QueueFull]), 4*10*30/2, 0.02)
	want := []measure.Overflow{{Router: 2, Toward: event.None, Host: "p4", Drops: missed(o)}}
	if !slices.Equal(o.Overflows, want) {
		t.Errorf("the overflows are %+v, want %+v", o.Overflows, want)
	}
	sameOnAnyThreads(t, "a saturated line", c)
}
