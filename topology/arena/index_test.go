package arena

import (
	"slices"
	"testing"
	"time"
)

func TestASearchIsSureOnlyWhereNoDriftCouldChangeItsAnswer(t *testing.T) {
	rng := seeded(1)
	var index Index
	var found Found
	for _, count := range []int{300, 0, 1, 40} { // one index is filled again and again
		spots := make([]Spot, count)
		for i := range spots {
			from := time.Duration(rng.IntN(2))
			spots[i] = Spot{
				Point{rng.Float64(), rng.Float64()}, rng.Float64() / 10, rng.Float64() / 4, from, from + 2, int32(i),
			}
		}
		index.Fill(spots, 0.1)
		for i := range 200 {
			p, now, except := Point{rng.Float64(), rng.Float64()}, time.Duration(rng.IntN(4)), rng.Int32N(40)
			watching, radius := i%2 == 0, rng.Float64()/4
			if watching {
				index.Watching(p, now, except, &found)
			} else {
				index.Within(p, radius, now, except, &found)
			}
			var sure, maybe []int32
			for _, s := range spots {
				if watching {
					radius = s.Vision
				}
				switch apart := Distance(p, s.Point); {
				case s.ID == except || now != s.From && now != s.From+1:
				case apart+s.Drift < radius:
					sure = append(sure, s.ID)
				case apart-s.Drift < radius:
					maybe = append(maybe, s.ID)
				}
			}
			slices.Sort(found.Sure)
			slices.Sort(found.Maybe)
			if !slices.Equal(found.Sure, sure) || !slices.Equal(found.Maybe, maybe) {
				t.Fatalf("search %d of %d spots: %v and maybe %v, want %v and maybe %v",
					i, count, found.Sure, found.Maybe, sure, maybe)
			}
		}
	}
}

func TestAnIndexThatWasNeverFilledIsEmpty(t *testing.T) {
	found := Found{Sure: []int32{1}, Maybe: []int32{2}}
	if new(Index).Within(Point{}, 1, 0, -1, &found); len(found.Sure)+len(found.Maybe) > 0 {
		t.Errorf("found %+v, want nothing", found)
	}
}

func TestTheEdgeOfSightIsOutOfSight(t *testing.T) {
	p, q := Point{0.125, 0.25}, Point{0.5, 0.75} // 3/8 and 4/8 apart
	if d := Distance(p, q); d != 0.625 || p.Within(q, 0.625) || !p.Within(q, 0.626) {
		t.Errorf("they are %v apart, want 0.625, and within that: %v", d, p.Within(q, 0.625))
	}
}
