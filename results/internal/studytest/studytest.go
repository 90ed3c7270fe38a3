// Package studytest makes up studies whose answers are known, for tests only.
package studytest

import (
	"slices"
	"strconv"
	"strings"

	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/results/internal/analysis"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/record"
)

// Values are metrics by name. Those that it lacks are null.
type Values map[string]float64

// Run is a run whose metrics are being made up. Its details may be changed.
type Run struct{ *analysis.Run }

// Text is the run's value of a key.
func (r Run) Text(key string) string {
	value, _ := r.Parameters.Get(key)
	return value.String()
}

// Number is the same as a number, in seconds or bit/s.
func (r Run) Number(key string) float64 {
	value, _ := r.Parameters.Get(key)
	x, _, _ := analysis.Magnitude(record.Parameter{Key: key, Value: value})
	return x
}

// Level is 0.99, 1 and 1.01 in the first three replications. Times x, their mean is x ± 2.484%.
func (r Run) Level() float64 { return 0.99 + 0.01*float64(r.Replication) }

// Sweep runs every combination of some sweeps, each written as in "grouping.grid=5,10". Keys of the game, the hosts
// and the topology are conditions.
func Sweep(replications int, values func(Run) Values, sweeps ...string) analysis.Study {
	s := analysis.Study{Catalogue: metric.BuiltIn, IsCondition: isCondition}
	combinations := []record.Parameters{nil}
	for _, sweep := range sweeps {
		key, list, _ := strings.Cut(sweep, "=")
		var longer []record.Parameters
		for _, shorter := range combinations {
			for text := range strings.SplitSeq(list, ",") {
				longer = append(longer, append(slices.Clip(shorter), record.Parameter{Key: key, Value: valueOf(text)}))
			}
		}
		s.Keys, combinations = append(s.Keys, key), longer
	}
	for _, parameters := range combinations {
		for replication := range replications {
			s.Runs = append(s.Runs, makeRun(parameters, replication, values))
		}
	}
	return s
}

func valueOf(text string) record.Value {
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return record.Number(x)
	}
	return record.Text(text)
}

func isCondition(key string) bool {
	section, _, _ := strings.Cut(key, ".")
	return slices.Contains([]string{"game", "hosts", "topology"}, section)
}

func makeRun(parameters record.Parameters, replication int, values func(Run) Values) analysis.Run {
	run := analysis.Run{
		Run:    &record.Run{Parameters: parameters, Replication: replication},
		Values: slices.Repeat([]float64{metric.Null()}, len(metric.BuiltIn.All)),
	}
	run.Detail = detail.Detail{Strategy: setup.Cell, Architecture: setuptest.PeerToPeer.Name, Input: setup.Local}
	if strategy := (Run{&run}).Text("grouping.strategy"); strategy != "" {
		run.Detail.Strategy = setup.Strategy(strategy)
	}
	for name, x := range values(Run{&run}) {
		run.Values[metric.Named(name).Column] = x
	}
	return run
}

// Variants is a study of three replications of named variants, listed as in "a,b". Each value is times Level.
func Variants(names string, values ...Values) analysis.Study {
	return Sweep(3, func(r Run) Values {
		moved := Values{}
		for name, x := range values[slices.Index(strings.Split(names, ","), r.Text(analysis.VariantKey))] {
			moved[name] = x * r.Level()
		}
		return moved
	}, analysis.VariantKey+"="+names)
}

// Least is the goal of the least of a metric, within limits.
func Least(name string, limits ...goal.Limit) *goal.Goal {
	return &goal.Goal{Minimise: name, Limits: limits}
}
