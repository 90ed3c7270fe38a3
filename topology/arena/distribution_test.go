package arena

import "testing"

func TestAMultipleOfADistributionKeepsItsShape(t *testing.T) {
	type parameters struct {
		shape string
		a, b  float64
	}
	for d, want := range map[Distribution]parameters{
		{}: {"constant", 0, 0}, Constant(2): {"constant", 6, 0}, Uniform(1, 4): {"uniform", 3, 12},
		Normal(5, 2): {"normal", 15, 6}, Normal(5, 0): {"constant", 15, 0},
	} {
		var got parameters
		if got.shape, got.a, got.b = d.Times(3).Parameters(); got != want {
			t.Errorf("three times %v is %v, want %v", d, got, want)
		}
	}
}
