package arena

import (
	"math"
	"slices"
	"testing"
	"time"
)

// paths returns each player's places, at steps of half a second.
func paths(m Movement, players, steps int) [][]Point {
	walk, all := m.Start(players, 500*ms, seeded(1)), make([][]Point, players)
	for range steps {
		for i, pose := range walk.Next() {
			all[i] = append(all[i], pose.Point)
		}
	}
	return all
}

func wantAbout(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4g, want %.4g ± %.2g", what, got, want, tolerance)
	}
}

func TestEveryListedModelButTheRecordingIsGenerated(t *testing.T) {
	listed := Models()
	for _, model := range listed {
		if (models[model] == nil) != (model == Recorded) || len(listed) != len(models)+1 {
			t.Errorf("%s of %v is generated: %v", model, listed, models[model] != nil)
		}
	}
}

func TestPlayersArePlacedEvenlyOrAroundTheCentre(t *testing.T) {
	// Cut off at one deviation, a normal distribution keeps 0.5396 of it.
	for deviation, want := range map[float64]float64{0: math.Sqrt(1.0 / 12), 0.1: 0.1, 0.5: 0.5 * 0.5396} {
		m := DefaultMovement()
		if deviation > 0 {
			m.Placement, m.Deviation = PlaceNormal, deviation
		}
		var squares float64
		for _, path := range paths(m, 5000, 1) {
			squares += path[0].squaredDistance(Point{0.5, 0.5}) / 2 / 5000
		}
		wantAbout(t, "the deviation", math.Sqrt(squares), want, 0.02*want)
	}
}

func TestARandomWalkFavoursNoDirection(t *testing.T) {
	m := DefaultMovement()
	m.Placement, m.Deviation = PlaceNormal, 0.01
	var octants [8]float64
	for _, path := range paths(m, 4000, 2) {
		step := path[1].minus(path[0])
		wantAbout(t, "a step", step.length(), 0.02, 1e-9)
		octants[int(4+4*math.Atan2(step.Y, step.X)/math.Pi)%8]++
	}
	for _, count := range octants {
		wantAbout(t, "the number of steps into an octant", count, 500, 80)
	}
}

func TestEdgesReflect(t *testing.T) {
	for v, want := range map[float64]float64{0.25: 0.25, 1: 1, -0.25: 0.25, 1.25: 0.75, 2.25: 0.25, -1.25: 0.75} {
		if got := mirror(v); got != want {
			t.Errorf("%v is reflected to %v, want %v", v, got, want)
		}
	}
}

func TestTheMeanRestAtAWaypointIsThePause(t *testing.T) {
	for pause, steps := range map[time.Duration]float64{0: 0, 200 * ms: 0.4, 1500 * ms: 3} {
		m := DefaultMovement()
		m.Model, m.Move, m.Pause = Waypoint, Constant(2), pause // each step that is no rest reaches a waypoint
		path := paths(m, 1, 20_000)[0]
		waypoints := float64(len(slices.Compact(path)))
		wantAbout(t, "the mean rest in steps", (20_000-waypoints)/waypoints, steps, 0.05*steps)
	}
}

func TestAHotspotIsAnEvenlyFilledDiscWithinTheArea(t *testing.T) {
	m := DefaultMovement()
	m.Model, m.Hotspots, m.Radius, m.Stay, m.Move = Hotspots, 1, 0.5, second, Constant(2) // it fits only in the middle
	var inner float64
	for _, path := range paths(m, 1000, 4) {
		for _, p := range path {
			if !p.Within(Point{0.5, 0.5}, 0.5) {
				t.Fatalf("%v is outside the hotspot", p)
			}
			if p.Within(Point{0.5, 0.5}, 0.25) {
				inner++
			}
		}
	}
	wantAbout(t, "the share within half the radius", inner/4000, 0.25, 0.025)
}

func TestPlayersChangeHotspotAfterTheirMeanStay(t *testing.T) {
	// A stay that is shorter than a step ends within it with a chance of 1 - exp(-step/stay).
	for stay, want := range map[time.Duration]float64{0: 0, 5 * second: 0.0952, 500 * ms: 0.632} {
		m := DefaultMovement()
		m.Model, m.Hotspots, m.Radius, m.Stay, m.Move = Hotspots, 3, 1e-6, stay, Constant(2)
		var changes float64
		ways := map[[2]int]bool{}
		for _, path := range paths(m, 100, 201) {
			for i, p := range path[1:] {
				if !p.Within(path[i], 1e-5) {
					changes++
					ways[[2]int{int(100 * path[i].X), int(100 * p.X)}] = true
				}
			}
		}
		wantAbout(t, "the chance of a change in a step", changes/20_000, want, 0.07*want)
		if stay > 0 && len(ways) != 3*2 {
			t.Errorf("players take %d ways between three hotspots, want 6", len(ways))
		}
	}
}

func TestAPartyKeepsItsFormation(t *testing.T) {
	m := DefaultMovement()
	m.Model, m.PartySize, m.Radius, m.Placement, m.Deviation = Parties, 3, 0.01, PlaceNormal, 0.05
	all := paths(m, 7, 6)
	way := func(player int) Point { return all[player][5].minus(all[player][0]) }
	for a := range all {
		wantAbout(t, "the way of five steps", way(a).length(), 0.1, 1e-9)
		for b := range a {
			apart := all[a][0].minus(all[b][0])
			together := near(way(a), way(b)) && apart.length() < 0.02 && apart.X != 0 && apart.Y != 0
			if together != (a/3 == b/3) {
				t.Errorf("players %d and %d go together: %v", a, b, together)
			}
		}
	}
}

func TestAFlashCrowdComesOnTimeAndGoesHomeAgain(t *testing.T) {
	m := DefaultMovement()
	m.Model, m.Move, m.Radius, m.CrowdShare = FlashCrowd, Constant(2), 1e-4, 0.3
	m.CrowdAt, m.CrowdDuration = second, 1500*ms // steps 3 to 5
	var went float64
	for i, path := range paths(m, 2000, 8) {
		var there []int
		for step, p := range path {
			if p.Within(Point{0.5, 0.5}, 1e-4) {
				there = append(there, step)
			}
		}
		if len(there) == 0 {
			continue
		}
		went++
		if !slices.Equal(there, []int{3, 4, 5}) || path[6] != path[2] || path[7] == path[6] {
			t.Fatalf("player %d is in the crowd at steps %v, want 3 to 5, on the path %v", i, there, path)
		}
	}
	wantAbout(t, "the share that goes", went/2000, 0.3, 0.03)
}

func TestAGatheredCrowdDispersesOverTheArea(t *testing.T) {
	m := DefaultMovement()
	m.Model, m.Move, m.CrowdShare, m.CrowdGathered, m.CrowdDuration = FlashCrowd, Constant(2), 1, true, second
	var squares float64
	for i, path := range paths(m, 2000, 4) {
		if slices.ContainsFunc(path[:3], func(p Point) bool { return !p.Within(Point{0.5, 0.5}, m.Radius) }) {
			t.Fatalf("player %d is not in the crowd for the first second: %v", i, path)
		}
		squares += path[3].squaredDistance(Point{0.5, 0.5}) / 2000
	}
	wantAbout(t, "the mean squared distance from the centre", squares, 1.0/6, 0.01)
}

func TestTheUsualShareIsLoggedInFromTheStart(t *testing.T) {
	for offline, want := range map[time.Duration]float64{0: 1, 3 * time.Minute: 0.25} {
		m := DefaultMovement()
		m.Online, m.Offline = time.Minute, offline
		walk, online := m.Start(4000, second, seeded(1)), 0.0
		for i, pose := range walk.Next() {
			if pose.Present != walk.LoggedIn(i) {
				t.Fatalf("player %d is present: %v, but logged in: %v", i, pose.Present, !pose.Present)
			}
			if pose.Present {
				online++
			}
		}
		wantAbout(t, "the share that is logged in", online/4000, want, 0.025)
	}
}
