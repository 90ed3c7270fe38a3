package topology

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func apart(a, b Position) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

// The sizes reach Isomap, pivots with relaxing, and pivots alone.
func TestDistancesFollowHops(t *testing.T) {
	for _, n := range []*Network{
		networkOf("a-b b-c c-d d-e e-f"), generate(t, "ring", 30), generate(t, "grid", 49),
		generate(t, "grid", 144), generate(t, "grid", 441),
	} {
		at, search := unplaced(n).Layout(), n.Graph(Hops).NewSearch()
		var hops, drawn []float64
		for i := range at {
			search.From(nil, int32(i))
			for j := range i {
				hops, drawn = append(hops, float64(search.Distance(int32(j)))), append(drawn, apart(at[i], at[j]))
			}
		}
		if r := stat.Correlation(hops, drawn, nil); !(r > 0.95) {
			t.Errorf("%d routers: distances and hops correlate by %.3f", len(at), r)
		}
	}
}

func TestIsomapMakesARingRound(t *testing.T) {
	at := isomap(generate(t, "ring", 12).Graph(Hops))
	if len(at) != 12 || math.Abs(apart(at[0], at[6])/apart(at[0], at[2])-2) > 1e-6 {
		t.Errorf("the side of a hexagon is half its width, but the ring is at %v", at)
	}
}

func TestLeavesOfOneRouterStandApart(t *testing.T) {
	at := networkOf("a-b a-c a-d a-e e-f f-g f-h").Layout()
	for i := range at {
		for j := range i {
			if apart(at[i], at[j]) < 0.15 {
				t.Errorf("routers %d and %d are at %v and %v", i, j, at[i], at[j])
			}
		}
	}
}

func TestMapsKeepTheirShape(t *testing.T) {
	// Around 60° north, a degree of longitude is half as long as one of latitude.
	corners := map[string]Position{"a": {0, 59}, "b": {4, 59}, "c": {4, 61}, "d": {0, 61}}
	at := placeOnEarth(networkOf("a-x c-x b d"), corners).Layout()
	for i, want := range []Position{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0.5, 0.5}} {
		if apart(at[i], want) > 0.021 {
			t.Errorf("router %d is at %v, want %v", i, at[i], want)
		}
	}
	at = placeOnEarth(networkOf("a b c d y z"), corners).Layout()
	if at[4].Y >= at[0].Y || at[5].Y != at[4].Y || at[5].X <= at[4].X {
		t.Errorf("routers that nothing places are not in a row underneath: %v", at)
	}
}

func TestRelaxingMakesALineAsLongAsItsHops(t *testing.T) {
	at := []Position{{5, 5}, {5.3, 5.4}, {5.9, 6.2}}
	relax(at, networkOf("a-b b-c").Graph(Hops))
	if got := [3]float64{apart(at[0], at[1]), apart(at[1], at[2]), apart(at[0], at[2])}; math.Abs(got[0]-1) > 1e-6 ||
		math.Abs(got[1]-1) > 1e-6 || math.Abs(got[2]-2) > 1e-6 {
		t.Errorf("the distances are %v, want 1, 1 and 2", got)
	}
}

func TestRoutersWithoutAPlaceGoBesideTheirNeighboursOrInRowsOfThirty(t *testing.T) {
	n := &Network{Routers: make([]Router, 35), Links: []Link{{A: 0, B: 2}, {A: 1, B: 2}}}
	at := make([]Position, 35)
	at[0], at[1] = Position{0.2, 0.5}, Position{0.8, 0.9}
	placeAmong(at, []int{0, 1}, n.Graph(Hops))
	if got := apart(at[2], Position{0.5, 0.7}); math.Abs(got-0.02) > 1e-9 {
		t.Errorf("the junction is %v from its neighbours' mean, want 0.02", got)
	}
	wantAt(t, "the first of a row", at[3], Position{0, 0.5 - 2.0/30})
	wantAt(t, "the second of the next row", at[34], Position{1.0 / 30, 0.5 - 3.0/30})
}

func TestADrawingIsCentredAndNotProjected(t *testing.T) {
	n := placeOnEarth(networkOf("a b"), map[string]Position{"a": {10, 59}, "b": {14, 61}})
	n.Geographic = false
	at := n.Layout()
	wantAt(t, "a", at[0], Position{0, 0.25})
	wantAt(t, "b", at[1], Position{1, 0.75})
	if at := new(Network).Layout(); len(at) != 0 {
		t.Errorf("no routers are at %v", at)
	}
}
