// Package results names what runs counted, compares variants with confidence
// intervals, and writes the summary, the terminal table and the report.
package results

import (
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/record"
)

// Run is the result of one replication of one variant: its Parameters, Replication, Metrics and Warnings.
// It round-trips through JSON exactly.
type Run = record.Run

// Metrics holds a value or null for each metric of a run. Get(name) returns one, and whether it has a value.
// Score(name) is the same as a goal sees it, and Dead(goal) says that it delivered too little, or could not keep up.
type Metrics = record.Metrics

const (
	drifting     = "beta was still drifting over the measured time, so it depends on how long the game has been going; "
	setAge       = `set age = "steady" to start from a game that has long been going`
	alreadyAging = "raise age or warmup, and see whether it moves"
	unended      = "outages still went on at the end, so their lengths are only lower bounds; raise duration to see them end"
)

// Measure turns what a run counted into metrics. The caller fills in Parameters.
func Measure(c *setup.Config, o *measure.Outcome) Run {
	in := metric.Inputs{Config: c, Outcome: o}
	values := make([]float64, len(metric.BuiltIn.All))
	for i, m := range metric.BuiltIn.All {
		values[i] = m.Of(in)
	}
	run := Run{Replication: c.Replication, Metrics: record.BuiltIn(values), Detail: detail.Of(c, o)}
	switch {
	case c.Age == setup.Steady, !in.BetaDrifts(): // a steady game that was cut short says so in the answer
	case c.Age == 0:
		run.Warnings = append(run.Warnings, drifting+setAge)
	default:
		run.Warnings = append(run.Warnings, drifting+alreadyAging)
	}
	if o.UnendedOutages > 0 {
		run.Warnings = append(run.Warnings, unended)
	}
	return run
}
