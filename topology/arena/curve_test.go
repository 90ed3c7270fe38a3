package arena

import (
	"testing"
)

func TestCurves(t *testing.T) {
	at := func(x, y float64) Point { return Point{x / 16, y / 16} }
	for name, c := range map[string]struct {
		curve            Curve
		middle, velocity Point
	}{
		"a straight line": {CurveBetween(at(1, 1), at(2, 2), at(3, 3), at(4, 4)), at(2.5, 2.5), at(1, 1)},
		// Halfway, the weights of the four places are -1/16, 9/16, 9/16 and -1/16.
		"round a square": {CurveBetween(at(4, 8), at(4, 4), at(8, 4), at(8, 8)), at(6, 3.5), at(5, 0)},
		"a rest":         {CurveBetween(at(1, 1), at(2, 2), at(2, 2), at(9, 3)), at(2, 2), Point{}},
		"along an edge":  {CurveBetween(at(4, 4), at(4, 0), at(8, 0), at(8, 4)), at(6, 0), at(5, 0)},
	} {
		if got, v := c.curve.At(0.5), c.curve.Velocity(0.5); got != c.middle || v != c.velocity {
			t.Errorf("%s: halfway it is at %v with the velocity %v, want %v and %v", name, got, v, c.middle, c.velocity)
		}
	}
}

func TestALeapDoesNotThrowTheStepBeforeItOffCourse(t *testing.T) {
	c := CurveBetween(Point{0.1, 0.1}, Point{0.11, 0.1}, Point{0.12, 0.1}, Point{0.12, 0.9})
	for share := 0.0; share <= 1; share += 0.05 {
		if p := c.At(share); !p.Within(Point{0.115, 0.1}, 0.006) || c.Velocity(share).length() > c.Fastest {
			t.Fatalf("at %v of the step it is at %v, with the velocity %v", share, p, c.Velocity(share))
		}
	}
}

// Each curve bulges over an edge of the area, and is still heading out a quarter of the way along.
func TestACurveIsHeldAtEachEdge(t *testing.T) {
	for edge, turn := range map[string]func(x, y float64) Point{
		"bottom": func(x, y float64) Point { return Point{x, y} },
		"top":    func(x, y float64) Point { return Point{x, 1 - y} },
		"left":   func(x, y float64) Point { return Point{y, x} },
		"right":  func(x, y float64) Point { return Point{1 - y, x} },
	} {
		c := CurveBetween(turn(0.25, 0.25), turn(0.25, 0), turn(0.5, 0), turn(0.5, 0.25))
		// The slopes of the four weights are -3/32, -31/32, 39/32 and -5/32 there.
		along := turn(34.0/32*0.25, 0).minus(turn(0, 0))
		if at, v := c.At(0.5), c.Velocity(0.25); at != turn(0.375, 0) || v != along {
			t.Errorf("%s: it passes %v and has the velocity %v, want %v and %v", edge, at, v, turn(0.375, 0), along)
		}
	}
}

func TestStepsJoinWithoutAKinkAndNoneIsFasterThanItsBound(t *testing.T) {
	rng := seeded(1)
	for range 200 {
		var p [5]Point
		for i := range p {
			p[i] = Point{0.4 + rng.Float64()/5, 0.4 + rng.Float64()/5}
		}
		c, next := CurveBetween(p[0], p[1], p[2], p[3]), CurveBetween(p[1], p[2], p[3], p[4])
		if !near(c.At(0), p[1]) || !near(c.At(1), p[2]) || !near(c.Velocity(1), next.Velocity(0)) {
			t.Fatalf("through %v it goes from %v to %v, with the velocities %v and then %v",
				p, c.At(0), c.At(1), c.Velocity(1), next.Velocity(0))
		}
		for share := 0.05; share < 1; share += 0.1 {
			slope := c.At(share + 1e-6).minus(c.At(share - 1e-6)).scaled(5e5)
			if v := c.Velocity(share); !v.Within(slope, 1e-6) || v.length() > c.Fastest {
				t.Fatalf("through %v the velocity is %v, want %v and at most %v", p, v, slope, c.Fastest)
			}
		}
	}
}

func TestAMotionGoesOnAtItsVelocityAndAStandingCurveDoesNot(t *testing.T) {
	m := Motion{At: Point{0.5, 0.25}, Velocity: Point{-0.125, 0.25}}
	if got, want := m.After(1500*ms), (Point{0.3125, 0.625}); got != want {
		t.Errorf("after 1.5 s it is at %v, want %v", got, want)
	}
	if c := Standing(m.At); c.At(0.75) != m.At || c.Velocity(0.75) != (Point{}) || c.Fastest != 0 {
		t.Errorf("one who stands at %v has the curve %+v", m.At, c)
	}
}
