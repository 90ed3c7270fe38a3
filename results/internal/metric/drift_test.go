package metric

import (
	"math"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

// withBetas is a run with a slice of the measured time for each β. A reception costs 100 bytes, and each slice has
// ten joins and leaves, or none if its β is null.
func withBetas(betas ...float64) Inputs {
	c, o := setuptest.Plain(), new(measure.Outcome)
	for i, beta := range betas {
		s := measure.Sample{Start: c.Warmup + time.Duration(i)*time.Second, Length: time.Second, Received: 100}
		s.Data.Useful, s.Bytes[event.Data] = 10_000, 10_000
		if !math.IsNaN(beta) {
			s.Joins, s.Leaves, s.Bytes[event.Tree] = 6, 4, int64(math.Round(1000*beta))
		}
		o.Series = append(o.Series, s)
	}
	return Inputs{&c, o}
}

func TestADriftIsATenthOfBetaOverFiveBlocksOrMore(t *testing.T) {
	for name, c := range map[string]struct {
		betas  []float64
		drifts bool
	}{
		"no slices":             {nil, false},
		"four slices":           {[]float64{1, 2, 3, 4}, false},
		"five slices":           {[]float64{1, 2, 3, 4, 5}, true},
		"four with a β":         {[]float64{1, 2, null, 4, 5}, false},
		"five with a β":         {[]float64{1, 2, null, 4, 5, 6}, true},
		"a fall of 10.5%":       {[]float64{10.42, 10.21, 10, 9.79, 9.58}, true},
		"a fall of 9.5%":        {[]float64{10.38, 10.19, 10, 9.81, 9.62}, false},
		"0.9% of all the bytes": {[]float64{0.03, 0.06, 0.09, 0.12, 0.15}, false},
		"1.2% of all the bytes": {[]float64{0.04, 0.08, 0.12, 0.16, 0.2}, true},
	} {
		if got := withBetas(c.betas...).BetaDrifts(); got != c.drifts {
			t.Errorf("%s: β drifts: %v, want %v", name, got, c.drifts)
		}
	}
	script := withBetas(1, 2, 3, 4, 5)
	script.Config.Script = new(setup.Script)
	if script.BetaDrifts() {
		t.Error("a script's β drifts")
	}
}

func TestADriftMustStandOutFromTheScatter(t *testing.T) {
	// The scatter leaves the slope at 1 a slice, and its standard error is size × √(10/3) / √10. So t = √3 / size,
	// against 16.33 for three degrees of freedom at 0.025% a side: the size may be up to 0.106.
	for size, drifts := range map[float64]bool{0.1: true, 0.112: false} {
		in := withBetas(1+size, 2-2*size, 3, 4+2*size, 5-size)
		if got := in.BetaDrifts(); got != drifts {
			t.Errorf("with a scatter of %v, β drifts: %v, want %v", size, got, drifts)
		}
	}
}

func TestSlicesAreJudgedInTwelveBlocks(t *testing.T) {
	var betas []float64
	for i := range 24 { // a wild swing, which cancels within each pair
		betas = append(betas, 20+float64(i/2)+float64(i%2*2-1)*15)
	}
	if !withBetas(betas...).BetaDrifts() {
		t.Error("a rise from 20 to 31 is no drift")
	}
}

func TestTheWarmUpIsNoPartOfADrift(t *testing.T) {
	in := withBetas(1, 2, 3, 4, 5)
	in.Config.Warmup += time.Second
	if in.BetaDrifts() {
		t.Error("β drifts over four measured slices")
	}
}

func TestTheBetaOfSlicesIsThatOfTheirSums(t *testing.T) {
	s := measure.Sample{Joins: 3, Leaves: 2, Received: 10, Causes: measure.Causes{
		Data: measure.Fates{Useful: 1000, AfterLeave: 700}, Discovery: measure.Fates{AfterLeave: 50},
		StandingBytes: 200, StartBytes: 100,
	}}
	s.Bytes[event.Membership], s.Bytes[event.Tree] = 150, 400
	// 250 bytes of control and 750 of waste, for five changes, at 100 bytes a reception
	if got := withBetas().during([]measure.Sample{s, s}).beta(); got != 2 {
		t.Errorf("β is %v, want 2", got)
	}
}
