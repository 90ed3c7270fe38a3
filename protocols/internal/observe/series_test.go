package observe

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

// lasting has steps of a second, and an end that includes the warm-up.
func lasting(end time.Duration) func(*setup.Config) {
	return func(c *setup.Config) { c.Game.Step, c.Duration = time.Second, end-c.Warmup }
}

func TestTheSeriesHasUpTo80SlicesOfWholeSteps(t *testing.T) {
	const s = time.Second
	for _, c := range []struct {
		end          time.Duration
		script       bool
		count        int
		length, last time.Duration
	}{
		{8 * s, false, 80, 100 * ms, 100 * ms}, {8*s + 1, false, 80, 100*ms + 1, 100*ms - 78}, // under ten steps
		{10 * s, false, 10, s, s}, {80 * s, false, 80, s, s}, {81 * s, false, 41, 2 * s, s},
		{10 * s, true, 80, 125 * ms, 125 * ms},
	} {
		g := newGame(t, lasting(c.end))
		if c.script {
			scripted(g.config)
		}
		g.Begin(time.Hour)
		series, ends := g.Outcome().Series, g.SliceEnds()
		last := series[len(series)-1]
		if len(series) != c.count || series[1].Start != c.length || last.Length != c.last {
			t.Errorf("%+v: %d slices of %v, and the last of %v", c, len(series), series[1].Start, last.Length)
		}
		if len(ends) != c.count || ends[0] != time.Hour+c.length || ends[c.count-1] != time.Hour+c.end {
			t.Errorf("%+v: the slices end at %v", c, ends)
		}
	}
}

func TestWhatBeginsIsBookedToItsSlice(t *testing.T) {
	const s = time.Second
	g := newGame(t, lasting(10*s))
	g.Begin(time.Minute)
	for _, at := range []time.Duration{-1, 0, s - 1, s, 4500 * ms, 10*s - 1, 10 * s} {
		g.at.Now = time.Minute + at
		g.r.Membership(0, 0, node.AnySource, true, node.Cause{})
	}
	out := g.Outcome()
	var got []int64
	for _, s := range out.Series {
		got = append(got, s.Joins)
	}
	if want := []int64{2, 1, 0, 0, 1, 0, 0, 0, 0, 1}; !slices.Equal(got, want) || out.Joins != 3 {
		t.Errorf("%d joins are counted, want 3, and the series has %v, want %v", out.Joins, got, want)
	}
}

func TestStatePeaksOnlyFromTimeZeroToTheEnd(t *testing.T) {
	g := newGame(t, lasting(10*time.Second))
	g.Begin(time.Minute)
	window := func(at time.Duration, changes ...int32) {
		g.at.Now = time.Minute + at
		for _, by := range changes {
			g.r.EntriesChanged(by, 1)
		}
		g.moveTo(g.at.Now + 1)
	}
	want := func(state measure.State) {
		t.Helper()
		if got := g.Outcome().State; got != state {
			t.Errorf("the state is %+v, want %+v", got, state)
		}
	}
	window(-1, +1, +1, +1, +1, +1, +1, -1, -1, -1)
	want(measure.State{})
	g.BeginPeaks(2)
	want(measure.State{PeakRouter: 2, PeakTotal: 3})
	window(0, +1, -1, -1)
	g.EndSlice()
	window(time.Second, -1)
	g.EndSlice()
	window(10*time.Second, +1, +1, +1, +1)
	want(measure.State{PeakRouter: 2, PeakTotal: 4, EndTotal: 1})
	if series := g.Outcome().Series; series[0].Entries != 2 || series[1].Entries != 1 || g.Entries() != 5 {
		t.Errorf("%d, %d and now %d entries, want 2, 1 and 5", series[0].Entries, series[1].Entries, g.Entries())
	}
}

func TestThePeakFollowsTheOrderOfTimeAcrossLanes(t *testing.T) {
	g := newGame(t)
	first, second := g.twoLanes()
	for window := range 600 {
		// The first lane's two entries overlap only in one window. In the others the second lane removes one between.
		first.EntriesChanged(+1, 1)
		second.Now = first.Now + 1
		if window == 100 {
			second.Now += 2
		}
		second.EntriesChanged(-1, 0)
		first.Now += 2
		first.EntriesChanged(+1, 1)
		first.Now += 2
		first.EntriesChanged(-1, 0)
		if g.moveTo(first.Now + ms); window == 99 && g.Outcome().State.PeakTotal != 1 {
			t.Errorf("the peak is %d so far, want 1", g.Outcome().State.PeakTotal)
		}
	}
	if kept, got := len(g.undecided), g.Outcome().State.PeakTotal; got != 2 || kept > 0 {
		t.Errorf("the peak is %d, want 2, and %d windows that cannot exceed it are kept", got, kept)
	}
}
