package goal

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"graftsim/results/internal/metric"
)

func TestWhatALimitAllows(t *testing.T) {
	for relation, want := range map[string]string{
		"<": "true false false false", "<=": "true true false false",
		">": "false false true false", ">=": "false true true false",
	} {
		l := Limit{relation: relation, bound: 2}
		if got := fmt.Sprint(l.Allows(1), l.Allows(2), l.Allows(3), l.Allows(math.NaN())); got != want {
			t.Errorf("of 1, 2, 3 and NaN, %s 2 allows %s, want %s", relation, got, want)
		}
	}
}

func TestExcessIsAShareOfTheBound(t *testing.T) {
	for _, c := range []struct {
		relation       string
		bound, x, want float64
	}{
		{"<", 4, 5, 0.25}, {"<=", 2, 3, 0.5}, {">", 2, 3, -0.5}, {">", -4, -6, 0.5}, {"<", 0, 3, 3},
		{">", 4, math.NaN(), math.Inf(1)},
	} {
		l := Limit{"x", c.relation, c.bound}
		if got := l.Excess(c.x); got != c.want {
			t.Errorf("%v is beyond %v by %v, want %v", c.x, l, got, c.want)
		}
	}
}

func TestAGoalHasOneDirectionAndKnownMetrics(t *testing.T) {
	const bytes = "network.bytes"
	for g, valid := range map[*Goal]bool{
		nil: true, {Minimise: bytes}: true, {Maximise: bytes, Limits: []Limit{Under("stress.max", 2)}}: true,
		{}: false, {Minimise: bytes, Maximise: bytes}: false, {Minimise: bytes, Limits: []Limit{Under("x", 2)}}: false,
	} {
		if err := Check(g, metric.BuiltIn); (err == nil) != valid {
			t.Errorf("%v gives %v, want it valid: %v", g, err, valid)
		}
	}
}

func TestAGoalAllowsALossOnlyByNamingIt(t *testing.T) {
	const missed, final, cpu = "delivery.missed_ratio", "delivery.final_missed_ratio", "provider.cpu_share"
	for _, c := range []struct {
		goal    *Goal
		allowed []string
	}{
		{nil, nil},
		{&Goal{Minimise: "network.bytes"}, nil},
		{&Goal{Maximise: cpu}, nil},
		{&Goal{Minimise: cpu}, []string{cpu}},
		{&Goal{Minimise: final}, []string{final}},
		{&Goal{Limits: []Limit{Under(missed, 0.6)}}, []string{missed, final}},
		{&Goal{Limits: []Limit{Under(missed, 0.5)}}, nil},
		{&Goal{Limits: []Limit{{missed, ">", 0.6}}}, nil},
	} {
		var allowed []string
		for _, loss := range metric.Losses {
			if !slices.Contains(Losses(c.goal), loss) {
				allowed = append(allowed, loss.Name)
			}
		}
		if !slices.Equal(allowed, c.allowed) {
			t.Errorf("%v allows %v, want %v", c.goal, allowed, c.allowed)
		}
	}
}
