package topology

import (
	"math"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"
)

func TestGreatCircles(t *testing.T) {
	// A quarter of the way round a sphere of radius 6,371 km.
	const quarter = 10_007.54
	for _, c := range []struct {
		from, to Position
		quarters float64
	}{
		{Position{0, 0}, Position{90, 0}, 1},
		{Position{20, 0}, Position{-70, 90}, 1},
		{Position{135, 0}, Position{-135, 0}, 1},
		{Position{0, 60}, Position{180, 60}, 2.0 / 3},
		{Position{10, 30}, Position{-170, -30}, 2},
	} {
		if got := c.from.KmTo(c.to); math.Abs(got-c.quarters*quarter) > 0.1 {
			t.Errorf("%v to %v is %v km, want %v", c.from, c.to, got, c.quarters*quarter)
		}
	}
}

func TestLinksWithoutALength(t *testing.T) {
	estimate := Defaults{Delay: EstimatedDelay, Detour: 2}
	// With that detour, ten degrees of the equator take 11.119 ms.
	shores := map[string]Position{"a": {165, 0}, "b": {-165, 0}}
	for _, c := range []struct {
		name     string
		n        *Network
		defaults Defaults
		want     string
	}{
		{"the median", networkOf("a-b:1ms b-c:9ms c-d:2ms d-e"), estimate, "a-b:1ms b-c:9ms c-d:2ms d-e:2ms "},
		{"nothing to go by", networkOf("a-b b-c"), estimate, "a-b:5ms b-c:5ms "},
		{"a given delay", networkOf("a-b:1ms b-c"), Defaults{Delay: time.Second}, "a-b:1ms b-c:1s "},
		{"a given delay of 0", networkOf("a-b:1ms b-c"), Defaults{}, "a-b:1ms b-c:0s "},
		{
			"junctions across the date line, and a dead end",
			placeOnEarth(networkOf("a-c:1ms a-x x-y b-y b-z"), shores), estimate,
			"a-c:1ms a-x:11.119ms b-y:11.119ms b-z:1ms x-y:11.119ms ",
		},
	} {
		if got := describe(c.n.WithDefaults(c.defaults)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestNearest(t *testing.T) {
	n := placeOnEarth(networkOf("a b c"), map[string]Position{"b": {100, 0}, "c": {179, 0}})
	if router, km, ok := n.Nearest(Position{-179, 0}); router != 2 || math.Round(km) != 222 || !ok {
		t.Errorf("across the date line: router %d at %v km", router, km)
	}
	if router, _, _ := n.Nearest(Position{0, 0}); router != 1 {
		t.Errorf("router %d is taken, which has no coordinates or is further", router)
	}
	n.Geographic = false
	if _, _, ok := n.Nearest(Position{0, 0}); ok {
		t.Error("a drawing's positions are taken as degrees")
	}
}

func TestAPlaceIsADirectionFromTheCentreOfTheEarth(t *testing.T) {
	p, v := Position{60, 30}, r3.Vec{X: math.Sqrt(3) / 4, Y: 0.75, Z: 0.5}
	if got := directionOf(p); r3.Norm(r3.Sub(got, v)) > 1e-9 {
		t.Errorf("%v is in the direction %v, want %v", p, got, v)
	}
	wantAt(t, "that direction", degreesOf(v), p)
}

func TestWhatCanBeOnEarth(t *testing.T) {
	for p, want := range map[Position]bool{{360, -90}: true, {-361, 0}: false, {0, 91}: false} {
		if p.OnEarth() != want {
			t.Errorf("%v is on Earth: %v, want %v", p, !want, want)
		}
	}
}
