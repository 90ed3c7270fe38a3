package engine

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// scripted is a model whose units have one gate each, and whose events do what the test says.
type scripted struct {
	*Kernel
	handle     func(*Lane, Event)
	ends       []time.Duration // of the windows
	reassigned int
}

func newScripted(t *testing.T, units int, window time.Duration, lanes int) *scripted {
	s := &scripted{handle: func(*Lane, Event) {}}
	var bounds []Gate
	for gate := range Gate(units + 1) {
		bounds = append(bounds, gate)
	}
	s.Kernel = New(s, bounds, window, lanes, Profiled)
	t.Cleanup(s.Close)
	return s
}

func (s *scripted) RunLane(l *Lane) {
	for l.Fill() {
		for e, ready := l.Next(); ready; e, ready = l.Next() {
			s.handle(l, e)
		}
	}
}

func (s *scripted) EndWindow()  { s.ends = append(s.ends, s.Now()) }
func (s *scripted) Reassigned() { s.reassigned++ }

func (s *scripted) schedule(gate Gate, times ...time.Duration) {
	for _, at := range times {
		s.LaneOf(gate).Schedule(at, gate, 0)
	}
}

func TestTheModelSeesTheEndOfEachActionAndOfEachWindowThatHadEvents(t *testing.T) {
	const us = time.Microsecond
	for lanes := 1; lanes <= 2; lanes++ {
		s := newScripted(t, 2, 1200*us, lanes)
		s.schedule(0, 0, 1199*us, 6100*us)
		s.schedule(1, 1200*us, time.Hour)
		s.At(6050*us, func() { s.At(0, func() {}) }) // which has passed, and so is now
		s.Run()
		want := []time.Duration{1200 * us, 2400 * us, 6050 * us, 6050 * us, 7200 * us, time.Hour + 1200*us}
		if !slices.Equal(s.ends, want) {
			t.Errorf("on %d lanes the ends are %v, want %v", lanes, s.ends, want)
		}
	}
}

func TestAWindowIsCutIntoEqualSlotsOfAtMostHalfAMillisecond(t *testing.T) {
	for window, want := range map[time.Duration][2]time.Duration{
		2: {2, 2}, 500_000: {500_000, 500_000}, 500_001: {500_000, 250_000}, 1_000_001: {999_999, 333_333},
	} {
		if s := newScripted(t, 1, window, 1); [2]time.Duration{s.window, s.slot} != want {
			t.Errorf("%v becomes %v in slots of %v, want %v", window, s.window, s.slot, want)
		}
	}
}

func TestAnEventForAnotherLaneMayBeAtTheEndOfTheWindowButNoSooner(t *testing.T) {
	for at, refused := range map[time.Duration]bool{testWindow - 1: true, testWindow: false} {
		s := newScripted(t, 2, testWindow, 2)
		s.handle = func(l *Lane, e Event) {
			if e.Gate() == 0 {
				l.Schedule(at, 1, 0)
			}
		}
		s.schedule(0, 0)
		func() {
			defer func() {
				if cause := recover(); (cause != nil) != refused {
					t.Errorf("an event at %v gives %v", at, cause)
				}
			}()
			s.Run()
		}()
	}
}

func TestAnAbortEndsEvenAWindowThatWouldNeverEnd(t *testing.T) {
	s, handled := newScripted(t, 1, testWindow, 1), 0
	s.handle = func(l *Lane, _ Event) {
		if handled++; handled == 10 {
			s.Abort()
		}
		if handled < 1000 {
			l.Schedule(longestSlot*time.Duration(handled/10), 0, 0)
		}
	}
	s.schedule(0, 0)
	if s.Run(); handled != 10 {
		t.Errorf("%d events are handled, want none after the abort in the tenth", handled)
	}
}

func TestBatchesShowEachEventOfACrowdedSlotOnceBeforeItComes(t *testing.T) {
	for crowd, want := range map[int][]int{7: {3, 3, 1, 3, 3, 1}, 8: nil} {
		s := newScripted(t, 1, testWindow, 1)
		for i := range time.Duration(7) {
			s.schedule(0, i, longestSlot+i)
		}
		b := &batching{scripted: s, crowd: crowd}
		s.model = b
		if s.Run(); !slices.Equal(b.sizes, want) {
			t.Errorf("with a crowd of %d the batches have %v events, want %v", crowd, b.sizes, want)
		}
	}
}

type batching struct {
	*scripted
	crowd int
	sizes []int
}

func (b *batching) RunLane(l *Lane) {
	for l.Fill() {
		if batch := l.Batch(3, b.crowd); batch != nil {
			b.sizes = append(b.sizes, len(batch)+len(l.Batch(3, b.crowd)))
		}
		for _, ready := l.Next(); ready; {
			_, ready = l.Next()
		}
	}
}

func TestUnitsAreSharedOutAnewByTheirLatestLoadsEverMoreRarely(t *testing.T) {
	s := newScripted(t, 4, testWindow, 2)
	for _, step := range []struct {
		events, reassigned int
		busy               [2]Gate
		want               []int
	}{
		{19_998, 0, [2]Gate{0, 1}, []int{0, 0, 1, 1}}, {2, 1, [2]Gate{0, 1}, []int{0, 1, 1, 1}},
		{39_998, 1, [2]Gate{2, 3}, []int{0, 1, 1, 1}}, {2, 2, [2]Gate{2, 3}, []int{0, 0, 0, 1}},
	} {
		for i := range step.events {
			s.schedule(step.busy[i%2], s.Now()+time.Duration(i)*time.Microsecond)
		}
		s.Run()
		var got []int
		for gate := range Gate(4) {
			got = append(got, s.LaneOf(gate).Index())
		}
		if !slices.Equal(got, step.want) || s.reassigned != step.reassigned {
			t.Errorf("%+v: the lanes are %v after %d moves", step, got, s.reassigned)
		}
	}
}

func TestUniformDrawsFromOneToItsLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for limit, want := range map[time.Duration][]time.Duration{0: {1}, 3: {1, 2, 3}} {
		var got []time.Duration
		for range 100 {
			got = append(got, Uniform(random, limit))
		}
		if slices.Sort(got); !slices.Equal(slices.Compact(got), want) {
			t.Errorf("up to %v it draws %v, want %v", limit, got, want)
		}
	}
}
