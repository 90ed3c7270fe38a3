package arena

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// aroundZero returns a steady game's poses from so many steps before time 0 to as many after it.
func aroundZero(m Movement, players, steps int, seed int) (frames [][]Pose) {
	stream := func() *rand.Rand { return seeded(seed) }
	past, future := m.StartBackward(players, time.Second, stream, seeded(seed+1000)),
		m.Start(players, time.Second, stream())
	for range steps {
		frames = append(frames, slices.Clone(past.Next()))
	}
	slices.Reverse(frames)
	for range steps + 1 {
		frames = append(frames, slices.Clone(future.Next()))
	}
	return frames
}

// meanDistance is how far players get from one frame to another.
func meanDistance(from, to []Pose) (mean float64) {
	for i := range from {
		mean += math.Sqrt(from[i].squaredDistance(to[i].Point)) / float64(len(from))
	}
	return mean
}

func TestThePastLeadsToTheStartAndIsNotTheFuture(t *testing.T) {
	const steps = 10
	for _, model := range []Model{RandomWalk, Waypoint, Hotspots, Parties, FlashCrowd} {
		m := DefaultMovement()
		m.Model, m.CrowdAt = model, time.Hour
		frames := aroundZero(m, 2000, steps, 1)
		for i := range 2 * steps {
			if stride := meanDistance(frames[i], frames[i+1]); stride < 0.016 || stride > 0.02001 {
				t.Errorf("%s: step %d is %v long", model, i-steps, stride)
			}
		}
		back, ahead := meanDistance(frames[0], frames[steps]), meanDistance(frames[steps], frames[2*steps])
		if math.Abs(back/ahead-1) > 0.1 {
			t.Errorf("%s: players have come %v, and go %v in the same time", model, back, ahead)
		}
		// Two steps in independent directions lead 4/π steps away.
		if across := meanDistance(frames[steps-1], frames[steps+1]); across < 0.95*0.02*4/math.Pi {
			t.Errorf("%s: the steps around time 0 lead only %v away: players turn back", model, across)
		}
	}
}

func TestACrowdHasAPastOnlyIfItIsThereAtTheStart(t *testing.T) {
	for gathered, want := range map[bool]float64{false: math.Pi * 0.01, true: 1} {
		m := DefaultMovement()
		m.Model, m.CrowdShare, m.CrowdGathered, m.CrowdDuration = FlashCrowd, 1, gathered, 5*time.Second
		inCrowd := 0.0
		for _, pose := range aroundZero(m, 1000, 100, 2)[0] {
			if pose.Within(Point{0.5, 0.5}, m.Radius+1e-9) {
				inCrowd += 0.001
			}
		}
		if math.Abs(inCrowd-want) > 0.02 {
			t.Errorf("gathered %v: a share of %v was at the centre, want %v", gathered, inCrowd, want)
		}
	}
}

func TestSessionsReachAcrossTimeZero(t *testing.T) {
	m := DefaultMovement()
	m.Online, m.Offline = 20*time.Second, 20*time.Second
	frames := aroundZero(m, 4000, 5, 3)
	same := func(a, b []Pose) (share float64) {
		for i := range a {
			if a[i].Present == b[i].Present {
				share += 1 / float64(len(a))
			}
		}
		return share
	}
	// The chance of the same state after t seconds is (1 + exp(-t/10)) / 2.
	to, across := same(frames[0], frames[5]), same(frames[0], frames[10])
	if math.Abs(to-0.803) > 0.03 || math.Abs(across-0.684) > 0.03 {
		t.Errorf("%v are as they were 5 s before time 0, and %v are so 5 s after it", to, across)
	}
}

func addedModel(move func(seconds float64, random *rand.Rand, from Point) Point) Movement {
	m := DefaultMovement()
	m.Added = &AddedModel{Start: func(_ Movement, _ time.Duration, random *rand.Rand) Mover {
		return func(now time.Duration, poses []Pose) {
			for i := range poses {
				poses[i].Point = move(now.Seconds(), random, poses[i].Point)
			}
		}
	}}
	return m
}

func TestAFixedRouteIsFollowedBack(t *testing.T) {
	for name, at := range map[string]func(seconds float64) Point{
		"a circle": func(s float64) Point {
			sin, cos := math.Sincos(2 * math.Pi * s / 80)
			return Point{0.5 + 0.3*cos, 0.5 + 0.3*sin}
		},
		"a march": func(s float64) Point { return Point{0.5 + s/20_000, 0.5} },
	} {
		const steps = 200
		m := addedModel(func(seconds float64, _ *rand.Rand, _ Point) Point { return at(seconds) })
		for i, frame := range aroundZero(m, 2, steps, 4) {
			if want := at(float64(i - steps)); !frame[1].Within(want, 1e-9) {
				t.Fatalf("%s: at step %d the player is at %v, want %v", name, i-steps, frame[1].Point, want)
			}
		}
	}
}

func TestAnAddedRandomModelHasAPastOfItsOwn(t *testing.T) {
	frames := aroundZero(addedModel(func(_ float64, random *rand.Rand, from Point) Point {
		return Point{from.X + 0.001*random.NormFloat64(), from.Y + 0.001*random.NormFloat64()}
	}), 2000, 8, 5)
	// After n steps the mean distance is 0.001·√(nπ/2).
	for _, n := range []int{8, 16} {
		got, want := meanDistance(frames[0], frames[n]), 0.001*math.Sqrt(float64(n)*math.Pi/2)
		if math.Abs(got/want-1) > 0.05 {
			t.Errorf("players get %v in %d steps from the past, want %v", got, n, want)
		}
	}
}

func TestATravellerComesFromBehindItself(t *testing.T) {
	m := DefaultMovement()
	m.Model, m.Placement, m.Deviation = Waypoint, PlaceNormal, 0.05
	frames := aroundZero(m, 500, 1, 6)
	// The best of 16 directions is about 10° off, which shortens two steps of 0.02 by under a hundredth.
	wantAbout(t, "the way across time 0", meanDistance(frames[0], frames[2]), 0.04, 0.0006)
}
