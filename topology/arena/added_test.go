package arena

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestAnAddedModelKeepsItsPosesAndIsReflected(t *testing.T) {
	m := DefaultMovement()
	m.Online, m.Offline = time.Second, time.Second
	m.Added = &AddedModel{Start: func(Movement, time.Duration, *rand.Rand) Mover {
		return func(now time.Duration, poses []Pose) {
			if !poses[0].Present {
				t.Error("logging out has changed the model's poses")
			}
			if poses[0].X += 0.75; now == 0 {
				poses[0].X = 0
			}
		}
	}}
	walk, absent := m.Start(1, time.Second, rand.New(rand.NewPCG(1, 1))), 0
	for step, want := range []float64{0, 0.75, 0.5, 0.75, 0.5, 0.75, 0.5, 0.75, 0.5, 0.75} {
		pose := walk.Next()[0]
		if pose.X != want {
			t.Errorf("step %d: x is %v, want %v", step, pose.X, want)
		}
		if !pose.Present {
			absent++
		}
	}
	if absent == 0 {
		t.Error("it never logs out")
	}
}

func TestAGatheredCrowdIsThereFromTheStart(t *testing.T) {
	m := DefaultMovement()
	m.Model, m.CrowdShare, m.CrowdGathered = FlashCrowd, 1, true
	walk := m.Start(50, time.Second, rand.New(rand.NewPCG(1, 1)))
	for step := range 20 {
		for _, pose := range walk.Next() {
			if !pose.Within(Point{0.5, 0.5}, m.Radius+slack) {
				t.Fatalf("step %d: a player is at %v", step, pose.Point)
			}
		}
	}
}

func TestAnAddedModelStartsFromThePlacementAndMustGiveNumbers(t *testing.T) {
	m := addedModel(func(seconds float64, _ *rand.Rand, from Point) Point {
		return Point{from.X, []float64{from.Y, -0.25, math.NaN()}[int(seconds)]}
	})
	m.Model = "dance"
	walk, placed := m.Start(1, time.Second, seeded(1)), DefaultMovement().Start(1, time.Second, seeded(1)).Next()[0]
	for step, want := range []Pose{placed, {Point{placed.X, 0.25}, true}} {
		if got := walk.Next()[0]; got != want {
			t.Errorf("step %d: the pose is %v, want %v", step, got, want)
		}
	}
	defer func() {
		got, want := fmt.Sprint(recover()), "movement.model: dance puts player 0 at"
		if !strings.HasPrefix(got, want) {
			t.Errorf("the panic is %q, want %q", got, want)
		}
	}()
	walk.Next()
}
