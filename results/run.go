// Package results names what runs counted, compares variants with confidence
// intervals, and writes the summary, the terminal table and the report.
package results

import (
	"encoding/json"
	"math"

	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

// Run is the result of one replication of one variant. It round-trips through JSON exactly.
type Run struct {
	Parameters  Parameters `json:"parameters"`
	Replication int        `json:"replication"`
	Metrics     Metrics    `json:"metrics"`
	Warnings    []string   `json:"warnings,omitempty"`
	Detail      Detail     `json:"detail,omitzero"`
}

// Measure turns what a run counted into metrics. The caller fills in Parameters.
func Measure(c *setup.Config, o *measure.Outcome) Run {
	in := inputs{c, o}
	run := Run{Replication: c.Replication, Detail: detailOf(c, o)}
	run.Metrics.values = make([]float64, len(catalogue))
	for i, m := range catalogue {
		run.Metrics.values[i] = finite(m.value(in))
	}
	if stateGrowth(o) > settledGrowth {
		run.Warnings = append(run.Warnings, growingState)
	}
	return run
}

// Metrics holds a value or null for each name in MetricNames. In JSON it is an object.
type Metrics struct {
	values []float64 // in the catalogue's order; NaN is null
}

// Get returns the named metric. It reports false if that is null or unknown.
func (m Metrics) Get(name string) (float64, bool) {
	i, known := metricIndex[name]
	if !known || math.IsNaN(m.at(i)) {
		return 0, false
	}
	return m.values[i], true
}

func (m Metrics) at(i int) float64 {
	if m.values == nil {
		return null
	}
	return m.values[i]
}

// MarshalJSON writes every metric, counts as integers.
func (m Metrics) MarshalJSON() ([]byte, error) { return m.appendJSON(nil), nil }

func (m Metrics) appendJSON(out []byte) []byte {
	out = append(out, '{')
	for i := range catalogue {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, '"'), catalogue[i].name...), `":`...)
		out = appendNullable(out, m.at(i))
	}
	return append(out, '}')
}

// UnmarshalJSON reads metrics by name. One that the stored run lacks is null.
func (m *Metrics) UnmarshalJSON(data []byte) error {
	stored := make(map[string]*float64, len(catalogue))
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	m.values = make([]float64, len(catalogue))
	for i := range catalogue {
		m.values[i] = null
		if value := stored[catalogue[i].name]; value != nil {
			m.values[i] = *value
		}
	}
	return nil
}

// null stands for a metric that does not apply or has nothing to divide by.
var null = math.NaN()

func finite(x float64) float64 {
	if math.IsInf(x, 0) {
		return null
	}
	return x
}

func appendNullable(out []byte, x float64) []byte {
	if math.IsNaN(finite(x)) {
		return append(out, "null"...)
	}
	return appendNumber(out, x)
}
