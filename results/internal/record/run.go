// Package record is what is kept of a run: its parameters, metrics and details. The types are part of the Go API,
// by their aliases in package results. So what only this module needs of them is a function, and no method.
package record

import (
	"encoding/json"
	"maps"
	"math"
	"slices"

	"graftsim/results/internal/detail"
	"graftsim/results/internal/format"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
)

// Run is the result of one replication of one variant. It round-trips through JSON exactly.
type Run struct {
	Parameters  Parameters `json:"parameters"`
	Replication int        `json:"replication"`
	Metrics     Metrics    `json:"metrics"`
	Warnings    []string   `json:"warnings,omitempty"`
	// Detail is what the report needs of a run besides its metrics. It is no part of the API.
	Detail detail.Detail `json:"detail,omitzero"`
}

// Metrics holds a value or null for each built-in metric, and for each added one. In JSON it is an object.
type Metrics struct {
	values []float64 // of the built-in metrics, in order; NaN is null
	added  map[string]float64
}

// BuiltIn makes the metrics that have these values, by the columns of metric.BuiltIn.
func BuiltIn(values []float64) Metrics { return Metrics{values: values} }

func (m Metrics) value(name string) float64 {
	if builtIn := metric.BuiltIn.Get(name); builtIn != nil && m.values != nil {
		return m.values[builtIn.Column]
	}
	if x, has := m.added[name]; has {
		return x
	}
	return metric.Null()
}

// Get returns the named metric. It reports false if that is null or unknown.
func (m Metrics) Get(name string) (float64, bool) {
	if x := m.value(name); !math.IsNaN(x) {
		return x, true
	}
	return 0, false
}

// Score is Get as a goal sees it: where null means that there was nothing to measure, as of outages, it is 0.
func (m Metrics) Score(name string) (float64, bool) {
	x, has := m.Get(name)
	if builtIn := metric.BuiltIn.Get(name); !has && builtIn != nil {
		return 0, builtIn.Score(InOrder(metric.BuiltIn, m)) == 0
	}
	return x, has
}

// Dead reports whether the run delivered too little, or could not keep up, in a way that a goal does not allow.
// Such a run is cheap, and must not win. The goal may be nil.
func (m Metrics) Dead(g *goal.Goal) bool {
	return metric.Dead(InOrder(metric.BuiltIn, m), goal.Losses(g))
}

// InOrder gives the values in the order of a catalogue. They must not be changed.
func InOrder(c *metric.Catalogue, m Metrics) []float64 {
	values := slices.Clip(m.values)
	for _, lacking := range c.All[len(values):] {
		values = append(values, m.value(lacking.Name))
	}
	return values
}

// MarshalJSON writes every metric, counts as integers.
func (m Metrics) MarshalJSON() ([]byte, error) {
	out := AppendMetrics(nil, metric.BuiltIn, InOrder(metric.BuiltIn, m))
	for _, name := range slices.Sorted(maps.Keys(m.added)) {
		key, err := json.Marshal(name)
		if err != nil {
			return nil, err
		}
		out[len(out)-1] = ','
		out = append(format.AppendJSON(append(append(out, key...), ':'), m.added[name]), '}')
	}
	return out, nil
}

// AppendMetrics writes an object. No name in a catalogue needs escaping.
func AppendMetrics(out []byte, c *metric.Catalogue, values []float64) []byte {
	out = append(out, '{')
	for i, m := range c.All {
		if i > 0 {
			out = append(out, ',')
		}
		out = format.AppendJSON(append(append(append(out, '"'), m.Name...), `":`...), values[i])
	}
	return append(out, '}')
}

// UnmarshalJSON reads metrics by name. One that the stored run lacks is null.
func (m *Metrics) UnmarshalJSON(data []byte) error {
	stored := make(map[string]*float64, len(metric.BuiltIn.All))
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	*m = Metrics{values: slices.Repeat([]float64{metric.Null()}, len(metric.BuiltIn.All))}
	for name, value := range stored {
		if value != nil {
			Set(m, name, *value)
		}
	}
	return nil
}

// Set gives a built-in or an added metric a value.
func Set(m *Metrics, name string, x float64) {
	if builtIn := metric.BuiltIn.Get(name); builtIn != nil {
		m.values[builtIn.Column] = x
		return
	}
	if m.added == nil {
		m.added = map[string]float64{}
	}
	m.added[name] = x
}
