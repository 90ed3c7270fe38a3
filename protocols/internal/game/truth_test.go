package game

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graftsim/engine"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology/arena"
)

const ms = time.Millisecond

func gameOf(players int) *setup.Config {
	c := setuptest.Default()
	c.Game.Players = players
	return &c
}

func truthOf(c *setup.Config) *truth { return new(newTruth(c, engine.Seed{Value: c.Seed})) }

// raggedRecording has teleports, gaps, and places out of bounds, several to a step.
func raggedRecording(players int, r *rand.Rand) *arena.Recording {
	tracks := make([][]arena.Fix, players)
	for p := range tracks {
		at := arena.Point{X: r.Float64(), Y: r.Float64()}
		for now := engine.Uniform(r, time.Second); now < 5*time.Second; now += engine.Uniform(r, 400*ms) {
			then := []arena.Passage{arena.Jump, arena.Vanish, arena.Glide, arena.Glide, arena.Glide}[r.IntN(5)]
			tracks[p] = append(tracks[p], arena.Fix{Point: at, At: now, Then: then})
			at = arena.Point{X: at.X + 0.08*r.NormFloat64(), Y: at.Y + 0.08*r.NormFloat64()}
		}
	}
	return arena.NewRecording(make([]string, players), tracks, arena.Point{X: 1, Y: 0.8})
}

func TestWhoSeesWhomMatchesNaiveTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 24 {
		c := gameOf(40)
		g := &c.Game
		c.Seed, g.Continuous, g.Vision = uint64(i), i%4 != 0, arena.Uniform(0, 0.4)
		g.Movement.Model, g.Movement.Move = arena.Models()[i%5], arena.Uniform(0, 0.15)
		g.Entities = []setup.EntityClass{{Count: 9, Range: 0.25}, {Count: 7, Speed: 0.2}}
		if i%2 == 0 {
			g.Movement.Online, g.Movement.Offline = 2*time.Second, time.Second
		}
		if i%3 == 0 {
			g.Movement.Recording = raggedRecording(g.Players, r)
		}
		truth := truthOf(c)
		truth.scratch = make([]scratch, 1)
		for step := range int32(5) {
			truth.advance(step, time.Hour+time.Duration(step)*g.Step)
			for from := truth.began; from < truth.began+g.Step; from += g.Step / 2 {
				for p := range truth.populations {
					truth.indexPopulation(&truth.populations[p], from, from+g.Step/2)
				}
				for _, now := range []time.Duration{from, from + engine.Uniform(r, g.Step/2) - 1, from + g.Step/2 - 1} {
					wantNaiveSight(t, fmt.Sprint("game ", i, " at ", now), truth, now)
				}
			}
		}
	}
}

func wantNaiveSight(t *testing.T, name string, truth *truth, now time.Duration) {
	t.Helper()
	sees := func(player, e node.HostID) bool {
		a, b, radius := truth.poseAt(player, now), truth.poseAt(e, now), truth.vision[player]
		if e >= 40 && e < 49 {
			radius = 0.25
		}
		return player != e && player < 40 && a.Present && b.Present && a.Within(b.Point, radius)
	}
	for e := range node.HostID(len(truth.vision)) {
		var watchers, visible []node.HostID
		for other := range node.HostID(len(truth.vision)) {
			if sees(other, e) {
				watchers = append(watchers, other)
			}
			if sees(e, other) {
				visible = append(visible, other)
			}
		}
		pose := truth.poseAt(e, now)
		if !pose.Present {
			continue
		}
		if got := slices.Sorted(slices.Values(truth.watchers(e, pose.Point, now, 0))); !slices.Equal(got, watchers) {
			t.Fatalf("%s: %d is seen by %v, want %v", name, e, got, watchers)
		}
		if e >= 40 {
			continue
		}
		if got := slices.Sorted(slices.Values(truth.visible(e, pose.Point, now, 0))); !slices.Equal(got, visible) {
			t.Fatalf("%s: %d sees %v, want %v", name, e, got, visible)
		}
	}
}

func TestPlayersCurveThroughTheirStepsWithoutAKink(t *testing.T) {
	c := gameOf(20)
	c.Game.Step, c.Game.Movement.Placement, c.Game.Movement.Deviation = 2*time.Second, arena.PlaceNormal, 0.05
	truth, walk := truthOf(c), c.Game.Movement.Start(20, c.Game.Step, engine.Seed{Value: c.Seed}.Stream("movement"))
	bent := 0.0
	for step := range int32(6) {
		truth.advance(step, time.Duration(step)*c.Game.Step)
		for p, want := range walk.Next() {
			e := node.HostID(p)
			turn := truth.began + truth.offsets[e]
			if got := truth.poseAt(e, turn); got != want {
				t.Fatalf("step %d: player %d is at %v, want %v", step, p, got, want)
			}
			if step == 0 {
				continue
			}
			from, to := truth.poseAt(e, turn-1000), truth.poseAt(e, turn+1000)
			measured := arena.Point{X: (to.X - from.X) / 2e-6, Y: (to.Y - from.Y) / 2e-6}
			for _, now := range []time.Duration{turn - 1, turn} {
				if v := truth.velocityAt(e, now); !v.Within(measured, 1e-6) {
					t.Fatalf("step %d: player %d has the velocity %v, but moves at %v", step, p, v, measured)
				}
			}
			bent = max(bent, arena.Distance(truth.velocityAt(e, truth.began), measured))
		}
	}
	if bent < 0.005 {
		t.Errorf("velocities change by at most %v within a step", bent)
	}
}

func TestAPlayerWhoJumpsStandsUntilItsTurn(t *testing.T) {
	c := gameOf(1)
	c.Game.Continuous, c.Game.Step = false, 4*time.Second
	truth := truthOf(c)
	truth.advance(0, 0)
	first := truth.poseAt(0, truth.offsets[0])
	if truth.poseAt(0, truth.offsets[0]-1).Present || !first.Present {
		t.Error("the player is not in the game from its first step on, and only then")
	}
	truth.advance(1, c.Game.Step)
	turn := c.Game.Step + truth.offsets[0]
	if truth.poseAt(0, turn-1) != first ||
		math.Abs(arena.Distance(truth.poseAt(0, turn).Point, first.Point)-0.02) > 1e-12 {
		t.Errorf("from %v it is at %v and then %v", first, truth.poseAt(0, turn-1), truth.poseAt(0, turn))
	}
	to := truth.poseAt(0, turn)
	v, want := truth.velocityAt(0, turn-1), (arena.Point{X: (to.X - first.X) / 4, Y: (to.Y - first.Y) / 4})
	if v != want {
		t.Errorf("its velocity is %v, want %v", v, want)
	}
}

func TestARecordingIsFollowedWithinAStep(t *testing.T) {
	c := gameOf(1)
	c.Game.Step = 10 * time.Second
	c.Game.Movement.Recording = arena.NewRecording([]string{"a"}, [][]arena.Fix{{
		{Point: arena.Point{X: 0.125}, At: 20000 * ms},
		{Point: arena.Point{X: 0.25}, At: 20500 * ms, Then: arena.Jump},
		{Point: arena.Point{X: 0.875}, At: 20600 * ms, Then: arena.Vanish},
		{Point: arena.Point{X: 0.5}, At: 21000 * ms},
		{Point: arena.Point{X: 0.5, Y: 0.5}, At: 22000 * ms},
	}}, arena.Point{X: 1, Y: 1})
	truth := truthOf(c)
	truth.pass() // an age of one step
	truth.advance(0, time.Minute)
	truth.advance(1, time.Minute+c.Game.Step)
	for after, want := range map[time.Duration]struct{ at, velocity arena.Point }{
		250 * ms:  {arena.Point{X: 0.1875}, arena.Point{X: 0.25}},
		599 * ms:  {at: arena.Point{X: 0.25}},
		1500 * ms: {arena.Point{X: 0.5, Y: 0.25}, arena.Point{Y: 0.5}},
	} {
		now := truth.began + after
		pose, v := truth.poseAt(0, now), truth.velocityAt(0, now)
		if pose != (arena.Pose{Point: want.at, Present: true}) || v != want.velocity {
			t.Errorf("after %v it is at %v with the velocity %v, want %v", after, pose, v, want)
		}
	}
	for _, after := range []time.Duration{700 * ms, 2001 * ms} {
		if truth.poseAt(0, truth.began+after).Present {
			t.Errorf("it is present after %v", after)
		}
	}
}

func TestEachClassMovesAtItsSpeed(t *testing.T) {
	c := gameOf(3)
	c.Game.Step, c.Game.NPCs, c.Game.Movement.Placement, c.Game.Movement.Deviation =
		2*time.Second, 1, arena.PlaceNormal, 0.05
	c.Game.Entities = []setup.EntityClass{{Count: 2}, {Count: 1, Speed: 0.03}}
	truth := truthOf(c)
	truth.pass()
	for e, want := range []float64{0.02, 0.02, 0.02, 0.02, 0, 0, 0.06} {
		from, to := truth.current.poses[e], truth.next.poses[e]
		if got := arena.Distance(from.Point, to.Point); math.Abs(got-want) > 1e-12 || !to.Present {
			t.Errorf("entity %d goes %v in a step, want %v", e, got, want)
		}
	}
	if truth.current.poses[4] == truth.current.poses[5] {
		t.Error("two entities are at one place")
	}
}
