package arena

import (
	"slices"
	"testing"
	"time"
)

const (
	ms     = time.Millisecond
	second = time.Second
)

func near(p, q Point) bool { return p.Within(q, 1e-9) }

// errand has a player appear at 1 s, glide north-east for 2 s, wait, leap at 4 s, vanish at 5 s and glide south from
// 6 s until the recording ends at 7 s.
func errand() *Recording {
	return NewRecording([]string{"ann"}, [][]Fix{{
		{Point{0.1, 0.2}, second, Glide}, {Point{0.5, 0.4}, 3 * second, Jump}, {Point{0.9, 0.9}, 4 * second, Jump},
		{Point{0.8, 0.8}, 5 * second, Vanish}, {Point{0.3, 0.7}, 6 * second, Glide},
		{Point{0.3, 0.1}, 7 * second, Glide},
	}}, Point{1, 1})
}

func TestARecordingIsReplayedAndFollowed(t *testing.T) {
	r := errand()
	walk := Movement{Recording: r}.Start(2, 500*ms, seeded(1))
	for step, want := range []struct {
		at, velocity       Point
		replayed, followed bool // a step at a player's very last fix still finds it
	}{
		{at: Point{0.1, 0.2}}, {at: Point{0.1, 0.2}},
		{Point{0.1, 0.2}, Point{0.2, 0.1}, true, true}, {Point{0.2, 0.25}, Point{0.2, 0.1}, true, true},
		{Point{0.3, 0.3}, Point{0.2, 0.1}, true, true}, {Point{0.4, 0.35}, Point{0.2, 0.1}, true, true},
		{Point{0.5, 0.4}, Point{}, true, true}, {Point{0.5, 0.4}, Point{}, true, true},
		{Point{0.9, 0.9}, Point{}, true, true}, {Point{0.9, 0.9}, Point{}, true, true},
		{at: Point{0.8, 0.8}, replayed: true}, {at: Point{0.8, 0.8}},
		{Point{0.3, 0.7}, Point{0, -0.6}, true, true}, {Point{0.3, 0.4}, Point{0, -0.6}, true, true},
		{at: Point{0.3, 0.1}, replayed: true}, {at: Point{0.3, 0.1}},
	} {
		now, poses := time.Duration(step)*500*ms, walk.Next()
		if !near(poses[0].Point, want.at) || poses[0].Present != want.replayed {
			t.Errorf("at %v the walk has %v, want %+v", now, poses[0], want)
		}
		if pose, v := r.Follow(0, now); !near(pose.Point, want.at) || !near(v, want.velocity) ||
			pose.Present != want.followed {
			t.Errorf("at %v it is followed to %v with the velocity %v, want %+v", now, pose, v, want)
		}
		if extra, _ := r.Follow(1, now); extra.Present || poses[1].Present || !walk.LoggedIn(1) {
			t.Errorf("at %v a player beyond the recording's is present, or is logged out", now)
		}
	}
}

func TestARecordingLastsUntilItsLatestFix(t *testing.T) {
	for last, stay := range map[Passage]bool{Jump: true, Glide: false, Vanish: false} {
		tracks := [][]Fix{{{Then: Vanish}, {At: 9 * second, Then: Jump}}, {{Then: Jump}, {At: second, Then: last}}}
		r := NewRecording([]string{"ann", "bo"}, tracks, Point{1, 1})
		r.Players()[0] = "changed"
		if r.Length() != 9*second || r.PlayersStay() != stay || !slices.Equal(r.Players(), []string{"ann", "bo"}) {
			t.Errorf("passage %d: %v last %v and stay: %v; want 9s and %v",
				last, r.Players(), r.Length(), r.PlayersStay(), stay)
		}
	}
}

// The player goes from (-1/4, 1/4) at a quarter of a side a second east and an eighth north, through a box of 1/2.
func TestAPlayerOutOfBoundsIsHeldAtTheEdge(t *testing.T) {
	track := []Fix{{Point{-0.25, 0.25}, 0, Glide}, {Point{0.75, 0.75}, 4 * second, Jump}}
	r := NewRecording([]string{"ann"}, [][]Fix{track}, Point{0.5, 0.5})
	walk := Movement{Recording: r}.Start(1, second, seeded(1))
	for step, want := range [][2]Point{
		{{0, 0.25}, {0, 0.125}}, {{0, 0.375}, {0.25, 0.125}}, {{0.25, 0.5}, {0.25, 0.125}}, {{0.5, 0.5}, {0.25, 0}},
		{{0.5, 0.5}, {}},
	} {
		pose, velocity := r.Follow(0, time.Duration(step)*second)
		if got := [2]Point{pose.Point, velocity}; got != want || walk.Next()[0] != pose {
			t.Errorf("after %d s its place and velocity are %v, want %v", step, got, want)
		}
	}
}

func TestEachUnbrokenPartOfAWayIsASpot(t *testing.T) {
	// The spot's times are 1 s behind the recording's, so it covers 2 s to 6.5 s.
	got := errand().Spots(Spot{Vision: 0.25, From: second, Until: 5500 * ms}, second, []Spot{{ID: 9}})
	want := []Spot{
		{ID: 9},
		{Point{0.4, 0.35}, Distance(Point{}, Point{0.1, 0.05}), 0.25, second, 3 * second, 0}, // the glide and the wait
		{Point{0.9, 0.9}, 0, 0.25, 3 * second, 4 * second, 0},
		{Point{0.3, 0.55}, 0.15, 0.25, 5 * second, 5500 * ms, 0},
	}
	if !slices.EqualFunc(got, want, func(a, b Spot) bool {
		same := near(a.Point, b.Point) && near(Point{X: a.Drift}, Point{X: b.Drift})
		a.Point, a.Drift = b.Point, b.Drift
		return same && a == b
	}) {
		t.Errorf("the spots are %+v, want %+v", got, want)
	}
}

func TestSpotsHoldAPlayerExactlyWhileItIsPresent(t *testing.T) {
	rng := seeded(2)
	for range 200 {
		var track []Fix
		for at := time.Duration(0); at < second; at += time.Duration(1+rng.IntN(30)) * 10 * ms {
			place := Point{1.4*rng.Float64() - 0.3, 1.4*rng.Float64() - 0.3}
			track = append(track, Fix{place, at, []Passage{Glide, Glide, Glide, Jump, Vanish}[rng.IntN(5)]})
		}
		r := NewRecording([]string{"ann"}, [][]Fix{track}, Point{0.8, 0.7})
		spots := r.Spots(Spot{From: 100 * ms, Until: 900 * ms}, 0, nil)
		for now := 100 * ms; now < 900*ms; now += 5 * ms {
			pose, _ := r.Follow(0, now)
			i := slices.IndexFunc(spots, func(s Spot) bool { return s.From <= now && now < s.Until })
			if pose.Present != (i >= 0) || i >= 0 && !pose.Within(spots[i].Point, spots[i].Drift+1e-9) {
				t.Fatalf("at %v the player is %v, but the spots are %+v", now, pose, spots)
			}
		}
	}
}
