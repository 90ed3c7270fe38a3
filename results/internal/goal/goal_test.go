package goal

import (
	"fmt"
	"math"
	"testing"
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
