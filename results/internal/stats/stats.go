// Package stats gives 95% confidence intervals over replications.
package stats

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Sample holds one value for each replication, in ascending order of replication.
type Sample []Observation

// Observation is one replication's value.
type Observation struct {
	Replication int
	Value       float64
}

// Estimate is a mean and the half-width of its interval. The mean of nothing,
// and the half-width of fewer than two values, are NaN.
type Estimate struct {
	Mean, Half float64
	N          int
}

// Low is the interval's lower end.
func (e Estimate) Low() float64 { return e.Mean - e.Half }

// High is the interval's upper end.
func (e Estimate) High() float64 { return e.Mean + e.Half }

// Sign is 1 or -1 if the whole interval is on that side of zero, else 0.
// A single value has no interval and gives its own sign: callers must say so.
func (e Estimate) Sign() int {
	low, high := e.Low(), e.High()
	if e.N == 1 {
		low, high = e.Mean, e.Mean
	}
	switch {
	case low > 0:
		return 1
	case high < 0:
		return -1
	}
	return 0
}

// Mean estimates the mean by Student's t.
func Mean(s Sample) Estimate {
	values := make([]float64, len(s))
	for i, o := range s {
		values[i] = o.Value
	}
	return meanOf(values)
}

func meanOf(values []float64) Estimate {
	n := len(values)
	switch {
	case n == 0:
		return Estimate{math.NaN(), math.NaN(), 0}
	case n == 1:
		return Estimate{values[0], math.NaN(), 1}
	case slices.Min(values) == slices.Max(values):
		return Estimate{values[0], 0, n} // free of rounding, so that equal variants tie exactly
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	return Estimate{mean, critical(n-1) * stat.StdErr(deviation, float64(n)), n}
}

func studentsT(freedom int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(freedom)}.Quantile(0.975)
}

// A study of many variants asks for the same few quantiles a million times.
var smallSamples = sync.OnceValue(func() (table [64]float64) {
	for freedom := 1; freedom < len(table); freedom++ {
		table[freedom] = studentsT(freedom)
	}
	return table
})

func critical(freedom int) float64 {
	if table := smallSamples(); freedom < len(table) {
		return table[freedom]
	}
	return studentsT(freedom)
}

// Difference estimates a − b from the replications that both have. Two values
// count as equal if they are within resolution, a share of the larger.
func Difference(a, b Sample, resolution float64) Estimate {
	return acrossReplications([]Sample{a, b}, func(pair []float64) float64 {
		if math.Abs(pair[0]-pair[1]) <= resolution*max(pair[0], pair[1]) {
			return 0
		}
		return pair[0] - pair[1]
	})
}

// Exponent estimates k in y = c·x^k, where ys[i] was observed at xs[i]. Points
// of one replication share their random numbers, so each whole replication
// gives one slope, and the interval is over those. If any value is not
// positive there is no power law, and the estimate is empty.
func Exponent(xs []float64, ys []Sample) Estimate {
	if len(xs) < 2 {
		return meanOf(nil)
	}
	logs := func(values []float64) []float64 {
		out := make([]float64, len(values))
		for i, value := range values {
			out[i] = math.Log(value)
		}
		return out
	}
	logX := logs(xs)
	slope := acrossReplications(ys, func(y []float64) float64 {
		_, k := stat.LinearRegression(logX, logs(y), nil, false)
		return k
	})
	if math.IsNaN(slope.Mean) || math.IsInf(slope.Mean, 0) {
		return meanOf(nil)
	}
	return slope
}

// acrossReplications estimates the mean of a statistic of each replication that all samples have.
func acrossReplications(samples []Sample, statistic func([]float64) float64) Estimate {
	var results, row []float64
	for _, first := range samples[0] {
		row = row[:0]
		for _, s := range samples {
			at, found := slices.BinarySearchFunc(s, first.Replication, func(o Observation, r int) int { return o.Replication - r })
			if !found {
				break
			}
			row = append(row, s[at].Value)
		}
		if len(row) == len(samples) {
			results = append(results, statistic(row))
		}
	}
	return meanOf(results)
}

// Crossing is a change of sign, between two indexes at which the sign is sure.
type Crossing struct {
	Before, After int
	At            float64 // where a straight line between the means passes zero
}

// Crossings finds where differences, observed at ascending xs, surely change sign.
func Crossings(xs []float64, differences []Estimate) []Crossing {
	var found []Crossing
	last := -1
	for i, d := range differences {
		if d.Sign() == 0 {
			continue
		}
		if last >= 0 && d.Sign() != differences[last].Sign() {
			found = append(found, Crossing{last, i, firstZero(xs[last:i+1], differences[last:i+1])})
		}
		last = i
	}
	return found
}

// firstZero interpolates in a range whose ends differ in sign.
func firstZero(xs []float64, ys []Estimate) float64 {
	before := 0
	after := slices.IndexFunc(ys, func(y Estimate) bool { return y.Mean*ys[0].Mean <= 0 })
	for i := range after {
		if ys[i].N > 0 {
			before = i
		}
	}
	return xs[before] + (xs[after]-xs[before])*ys[before].Mean/(ys[before].Mean-ys[after].Mean)
}
