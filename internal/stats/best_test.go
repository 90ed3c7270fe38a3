package stats

import (
	"fmt"
	"slices"
	"testing"
)

func TestSharedKeepsTheReplicationsThatAllHave(t *testing.T) {
	samples := []Sample{{{0, 1}, {1, 2}, {3, 4}}, {{1, 5}, {2, 6}, {3, 7}}}
	if got, want := fmt.Sprint(Shared(samples)), "[[{1 2} {3 4}] [{1 5} {3 7}]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if samples[0][0] != (Observation{0, 1}) {
		t.Errorf("a sample became %v", samples[0])
	}
}

func TestWhoMayBeTheBest(t *testing.T) {
	// Three values that are 1 apart have a standard error of 0.577. With two degrees of freedom t is 4.303 at 2.5%,
	// and 6.205 at 1.25%. So a gap is sure from 2.48 by itself, and from 3.58 among two rivals.
	best := sampleOf(10, 10, 10)
	behind := func(gap float64) Sample { return sampleOf(9+gap, 10+gap, 11+gap) }
	unsure := sampleOf(0, 10.5, 21)
	for name, c := range map[string]struct {
		samples []Sample
		want    []bool
	}{
		"surely behind":             {[]Sample{best, behind(2.5)}, []bool{true, false}},
		"perhaps behind":            {[]Sample{best, behind(2.4)}, []bool{true, true}},
		"each surely behind":        {[]Sample{best, behind(2.5), behind(2.6)}, []bool{true, false, false}},
		"a tie, and one behind":     {[]Sample{best, best, behind(2.5)}, []bool{true, true, false}},
		"not far enough among two":  {[]Sample{best, unsure, behind(3.5)}, []bool{true, true, true}},
		"far enough among two":      {[]Sample{best, unsure, behind(3.7)}, []bool{true, true, false}},
		"behind only the runner-up": {[]Sample{unsure, behind(1), sampleOf(15, 15, 15)}, []bool{true, true, false}},
		"equal only in the mean":    {[]Sample{best, behind(0), behind(3)}, []bool{true, true, true}},
		"one replication":           {[]Sample{sampleOf(1), sampleOf(1), sampleOf(2)}, []bool{true, true, false}},
		"no replication":            {[]Sample{nil, nil}, []bool{true, true}},
	} {
		if got := Contenders(c.samples, 0); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
