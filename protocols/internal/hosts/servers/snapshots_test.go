package servers

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

func sentTo(w *hoststest.World, kind event.Message, to hosts.ID) []hoststest.Sent {
	other := func(s hoststest.Sent) bool { return s.Message != kind || s.To != to }
	return slices.DeleteFunc(slices.Clone(w.Sent), other)
}

func TestASlowerSnapshotMergesEachEntitysUpdates(t *testing.T) {
	for _, budget := range []float64{0, 1e6} {
		w := serve(t, 2, withBudget(budget), func(c *setup.Config) { SnapshotRate.Set(&c.Values, 4) })
		w.Play(11)
		var times []time.Duration
		for _, s := range sentTo(w, event.GameSnapshot, 0) {
			times = append(times, s.At)
		}
		if want := []time.Duration{250 * ms, 500 * ms, 750 * ms, 1000 * ms}; !slices.Equal(times, want) {
			t.Errorf("snapshots leave at %v, want %v", times, want)
		}
		wantSizes(t, "the snapshots", w.Sizes(event.GameSnapshot, 0), 240, 240, 240, 240)
		// The input of 250 ms just misses a snapshot.
		got, h := len(w.Hosts[0].From(1)), w.Hosts[0].Felt.Response
		if got != 10 || h.Count() != 10 || h.Max() != 260*ms {
			t.Errorf("%d updates come, and %d answers in up to %v; want 10 each and 260ms", got, h.Count(), h.Max())
		}
	}
}

func TestASnapshotOfSeveralPacketsIsOneReception(t *testing.T) {
	for input, units := range map[setup.Input]float64{setup.Central: 2*2 + 7, setup.Local: 2*(3+7) + 7} {
		w := serve(t, 7, func(c *setup.Config) {
			c.MTU, c.Architecture.Input = 540, input
			c.Cost.InputMessage, c.Cost.InputProcessing, c.Cost.UpdateMessage = 2, 3, 7
		})
		w.Play(2)
		wantSizes(t, "the snapshots", w.Sizes(event.GameSnapshot, 6), 540, 240, 540, 240)
		if got := w.Machines[6].Usage.Units; got != units || len(w.Hosts[6].Got) != 7 {
			t.Errorf("%v: two inputs and %d states cost %v, want 7 for %v", input, len(w.Hosts[6].Got), got, units)
		}
	}
}

func TestAClientTakesASnapshotInWhenItsProcessorIsDone(t *testing.T) {
	w := serve(t, 2, withDeltas, func(c *setup.Config) { c.Architecture.PlayerCPU = 2 * ms })
	w.Play(5)
	finish(w)
	h := w.Hosts[0]
	if came, answer := h.From(1)[0].CameAt, h.Felt.Response.Max(); came != 112*ms || answer != 62*ms ||
		h.Knows[1] != 450*ms {
		t.Errorf("a state comes at %v and an answer after %v, and it knows %v; want 112ms, 62ms and 450ms",
			came, answer, h.Knows[1])
	}
	w.Close()
}

func TestASnapshotCountsWithThePeriodThatItCloses(t *testing.T) {
	for warmup, want := range map[time.Duration][]bool{
		0: {true, true, true, true}, 200 * ms: {false, false, true, false},
	} {
		w := serve(t, 1, func(c *setup.Config) { c.Warmup, c.Duration = warmup, 370*ms-warmup })
		w.Play(4)
		w.Advance(time.Second)
		var counted []bool
		for _, s := range sentTo(w, event.GameSnapshot, 0) {
			counted = append(counted, s.Counted)
		}
		ticks, inputs := w.Close().Ticks, w.Billed[0].Usage.Inputs
		if periods := int64((400*ms - warmup) / (100 * ms)); !slices.Equal(counted, want) || inputs != periods ||
			ticks.Count() != periods-1 {
			t.Errorf("after a warm-up of %v, counted are %v, want %v, with %d inputs and %d ticks",
				warmup, counted, want, inputs, ticks.Count())
		}
	}
}

func TestMirroringTakesBothServersTime(t *testing.T) {
	w := serve(t, 2, twoServers, func(c *setup.Config) { c.Architecture.ServerCPU = ms })
	w.Play(10)
	before := w.Billed[0].Usage
	w.Play(1)
	// Two packets of 5 units come and two go, with an input and three states. In the paper's units those are an input
	// of 2, three snapshots and a pair.
	after := w.Billed[0].Usage
	if busy, units := time.Duration(after.Busy-before.Busy), after.Units-before.Units; busy != 24*ms || units != 6 {
		t.Errorf("a period takes %v and %v units, want 24ms and 6", busy, units)
	}
}

func TestAnEventForAClientWithoutSnapshotsHasPacketsOfItsOwn(t *testing.T) {
	w := serve(t, 2, func(c *setup.Config) { c.Architecture.ServerCPU = ms })
	w.Play(2)
	w.Poses[1] = arena.Pose{}
	w.Play(2)
	reader, server := w.Machines[1].Usage.Units, w.Billed[0].Usage
	w.Players[0].Emit([]hosts.ID{1}, node.Cause{})
	w.Players[0].Emit(nil, node.Cause{})
	w.Play(5)
	wantSizes(t, "the event", w.Sizes(event.GameEvent, 1), 80)
	wantSizes(t, "its acknowledgement", w.Sizes(event.GameAck, 2), 40)
	for _, s := range slices.Concat(sentTo(w, event.GameEvent, 1), sentTo(w, event.GameAck, 2)) {
		if s.Class != event.Session || s.Motive != node.Periodic || !s.Counted {
			t.Errorf("%+v is not counted as periodic session traffic", s)
		}
	}
	// Beside those two packets and the event in one, the server has five periods of one client.
	now := w.Billed[0].Usage
	read, units, busy := w.Machines[1].Usage.Units-reader, now.Units-server.Units, time.Duration(now.Busy-server.Busy)
	if read != 1 || units != 5*3+2 || busy != (5*12+11)*ms {
		t.Errorf("the reader does %v units, and the server %v in %v; want 1, 17 and 71ms", read, units, busy)
	}
	w.Close()
}

func TestBothEndsGiveUpAnEventAfterTheLinger(t *testing.T) {
	w := serve(t, 2)
	w.Play(2)
	w.Lose(func(p *node.Packet) bool { return p.Source == 2 })
	w.Players[0].Emit([]hosts.ID{1}, node.Cause{})
	w.Play(1)
	w.Config.Duration = w.Now()
	for _, m := range w.Machines {
		m.Close()
	}
	w.Advance(time.Hour)
	for _, to := range []hosts.ID{1, 2} {
		tries := sentTo(w, event.GameEvent, to)
		if last := tries[len(tries)-1].At; last < 50*time.Second || last > 61*time.Second {
			t.Errorf("host %d is last sent it at %v, want just within the minute", to, last)
		}
	}
}

func TestTheUsualTransitTimeMovesAnEighthOfTheWay(t *testing.T) {
	w := serve(t, 1, func(c *setup.Config) { Interpolation.Set(&c.Values, 100*ms) })
	w.Play(5)
	w.Delay = 90 * ms
	w.Play(2)
	if got, want := w.Hosts[0].DrawsBehind, (600+20+100)*ms; got != want {
		t.Errorf("it draws behind until %v, want %v", got, want)
	}
}
