package engine

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

func TestAJobRunsOnceForEachLaneAndOnThreadsOnlyWhereThatMayPay(t *testing.T) {
	for _, c := range []struct {
		threading    Threading
		lanes, items int
		together     bool // as the pacer has it
		shared       bool
	}{
		{Always, 3, 0, false, true}, {Always, 1, 48, true, false}, {Profiled, 3, 48, true, false},
		{WhereFaster, 3, 48, true, true}, {WhereFaster, 3, 47, true, false}, {WhereFaster, 3, 48, false, false},
	} {
		k := New(newGossip(3, 0), []Gate{0, 1, 2, 3}, testWindow, c.lanes, c.threading)
		k.crew.together = k.crew.together && c.together
		runs := make([]int, k.Lanes())
		k.Each(func(lane int) { runs[lane]++ }, c.items)
		shared := k.crew.round.Load() > 0
		if shared != c.shared || !slices.Equal(runs, slices.Repeat([]int{1}, c.lanes)) {
			t.Errorf("%+v: the lanes run %v times, on threads: %t", c, runs, shared)
		}
		k.Close()
	}
}

// The caller's lane waits for the last, so the test ends only if that has a thread of its own.
func TestASleepingThreadWakesForAJobAndEndsWithTheKernel(t *testing.T) {
	before, k := runtime.NumGoroutine(), newGossip(2, 0).kernel(2)
	for range 2 {
		for !k.crew.seats[1].asleep.Load() {
			runtime.Gosched()
		}
		met := make(chan int)
		k.Each(func(lane int) {
			if lane == 1 {
				met <- lane
			} else if other := <-met; other != 1 {
				t.Errorf("lane 0 meets lane %d", other)
			}
		}, 0)
	}
	for k.Close(); runtime.NumGoroutine() > before; {
		runtime.Gosched()
	}
}

func TestAProfileSumsAllLanesAndTheSlowestOfEachRound(t *testing.T) {
	k := New(newGossip(2, 0), []Gate{0, 1, 2}, testWindow, 2, Profiled)
	defer k.Close()
	k.Each(func(int) {
		for began := time.Now(); time.Since(began) == 0; {
			runtime.Gosched()
		}
	}, 0)
	if total, critical := k.Profile(); critical >= total || 2*critical < total {
		t.Errorf("two lanes take %v, and the slower %v", total, critical)
	}
}

// spend tells a pacer of events that have taken so long. A time below 0 is one that is surely too short.
func (p *pacer) spend(d time.Duration, events int) {
	p.since = time.Now().Add(-d)
	p.pace(events)
}

func TestThePacerKeepsToTheQuickerWayAndTriesTheOtherEverMoreRarely(t *testing.T) {
	const ms = time.Millisecond
	p := pacer{together: true, trial: true}
	expect := func(together, trial bool, spell time.Duration) {
		t.Helper()
		if p.together != together || p.trial != trial || p.spell != spell {
			t.Fatalf("got %+v, want together %t, on trial %t and a spell of %v", p, together, trial, spell)
		}
	}
	p.spend(-time.Hour, 2000)
	p.spend(time.Hour, 1999) // too few to look at the clock again
	expect(true, true, 0)
	p.spend(time.Hour, 1)
	expect(true, false, 32*ms)
	for _, spell := range []time.Duration{128 * ms, 512 * ms, 512 * ms} {
		p.spend(2*time.Hour, 8000)
		expect(false, true, p.spell)
		p.spend(time.Hour, 2000) // twice as long for an event
		expect(true, false, spell)
	}
	p.spend(time.Hour, 2000)
	p.spend(2*time.Hour, 8000)
	expect(false, false, 32*ms)
	p.spell = 2 * time.Hour
	p.spend(time.Hour, 2000)
	expect(false, false, 2*time.Hour)
}
