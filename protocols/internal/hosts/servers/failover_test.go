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
)

func TestAClientTriesEachServerInTurnAndDoublesItsPatienceThreeTimes(t *testing.T) {
	w := serve(t, 1, func(c *setup.Config) { Count.Set(&c.Values, 3) })
	w.Play(5)
	w.CutOff(0)
	w.Play(540)
	var seconds []int
	at := hosts.ID(1)
	for _, s := range w.Sent {
		if s.Message == event.GameInput && s.To != at {
			if s.To != at%3+1 {
				t.Errorf("at %v it goes from server %d to %d", s.At, at, s.To)
			}
			at, seconds = s.To, append(seconds, int(s.At/time.Second))
		}
	}
	if want := []int{1, 2, 3, 5, 7, 9, 13, 17, 21, 29, 37, 45, 53}; !slices.Equal(seconds, want) {
		t.Errorf("it moves in the seconds %v, want %v", seconds, want)
	}
}

func TestAServerStopsServingAClientThatItNoLongerHears(t *testing.T) {
	for servers, want := range map[int]int{1: 20, 2: 14} { // the last input comes at 460 ms
		w := serve(t, 1, func(c *setup.Config) { Count.Set(&c.Values, servers) })
		w.Play(5)
		w.Lose(func(p *node.Packet) bool { return p.Source == 0 })
		if w.Play(15); w.Count(event.GameSnapshot) != want {
			t.Errorf("one of %d servers sends %d snapshots, want %d", servers, w.Count(event.GameSnapshot), want)
		}
	}
}

// Snapshots come at 510 ms, and again from 2,610 ms.
func TestAGapCountsIfItIsMeasuredAndOutlastsThePatienceWithinTheGame(t *testing.T) {
	for _, c := range []struct{ warmup, end, want time.Duration }{
		{0, time.Hour, 2100 * ms}, {2 * time.Second, time.Hour, 2100 * ms}, {2610 * ms, time.Hour, 0},
		{0, 1510 * ms, time.Second}, {0, 1509 * ms, 0},
	} {
		w := serve(t, 1, func(config *setup.Config) { config.Warmup, config.Duration = c.warmup, c.end-c.warmup })
		w.Lose(func(p *node.Packet) bool { return p.To == 0 && w.Now() > 500*ms && w.Now() < 2600*ms })
		w.Play(30)
		if out := w.Close(); out.Gaps.Max() != c.want || out.Failovers != 0 {
			t.Errorf("%+v: a gap of %v and %d fail-overs", c, out.Gaps.Max(), out.Failovers)
		}
	}
}

func TestPatienceAllowsForThreeOfTheLeastSnapshotsOfATightBudget(t *testing.T) {
	// At 100 bytes a second those have 40 bytes of headers, the client's own state and the largest other.
	for largest, want := range map[int]time.Duration{10: 7200 * ms, 360: 15 * time.Second} {
		w := serve(t, 1, withBudget(10), withClasses(setup.EntityClass{Count: 1, Bytes: largest, Rate: 1}))
		if got := w.Players[0].(*client).patience; got != want {
			t.Errorf("with a class of %d bytes it is %v, want %v", largest, got, want)
		}
	}
}

func TestAHandOverIsOfferedOnceAndCostsNoUpdate(t *testing.T) {
	w := serve(t, 2, inZones)
	w.Poses[0], w.Poses[1] = hoststest.At(0.4, 0.5), hoststest.At(0.6, 0.5)
	w.Play(5)
	w.Fate = func(p *node.Packet) time.Duration {
		if p.Message == Redirect {
			return 200 * ms
		}
		return 0
	}
	w.Poses[0].X = 0.6
	made := w.Play(5)
	w.Play(3)
	wantSizes(t, "the offers", w.Sizes(event.SessionHandover, 3), 140)
	for _, u := range made {
		if !has(w.Hosts[1-u.From], u) {
			t.Errorf("the update of %d at %v is lost", u.From, u.SentAt)
		}
	}
	w.Close()
}
