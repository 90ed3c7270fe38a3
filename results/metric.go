package results

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/record"
)

// MetricNames lists every built-in metric, in the order of runs.csv.
func MetricNames() []string { return metric.BuiltIn.Names() }

// KeyThatSets is the scenario key whose value a metric only repeats, as network.players does game.players.
// It is empty for any other metric.
func KeyThatSets(name string) string {
	if m := metric.BuiltIn.Get(name); m != nil {
		return m.Mirrors
	}
	return ""
}

// CheckMetric returns an error that suggests the nearest metric, unless name is one.
func CheckMetric(name string) error { return AddedMetrics(nil).CheckMetric(name) }

// Direction says which values of a metric are better.
type Direction = metric.Direction

// The directions. Nobody wins by a metric with Neither, unless a goal names it.
const (
	Neither = metric.Neither
	Lower   = metric.Lower
	Higher  = metric.Higher
)

// Metric is a program's own metric.
type Metric struct {
	Name string `json:"name"` // lower-case letters, digits and underscores, in parts joined by dots
	// Unit is free text. Tables scale "bytes" and "bit/s", show "ratio" in per cent, and "count" and "number" bare.
	Unit    string    `json:"unit,omitempty"`
	Meaning string    `json:"meaning,omitempty"`
	Better  Direction `json:"better,omitempty"`
	// Value is NaN where a run has none. Several runs may call it at once.
	Value func(*measure.Outcome) float64 `json:"-"`
}

// AddedMetrics are metrics besides the built-in ones. Read back from JSON they have
// no functions, which is enough to analyse stored runs but not to measure new ones.
type AddedMetrics []Metric

var metricName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}(\.[a-z0-9_]{1,40}){0,3}$`)

// Check returns an error if a metric is ill-formed, lacks its function or has a name that is taken.
func (added AddedMetrics) Check() error {
	if at := slices.IndexFunc(added, func(m Metric) bool { return m.Value == nil }); at >= 0 {
		return fmt.Errorf("the metric %q has no Value function", added[at].Name)
	}
	_, err := added.catalogue()
	return err
}

func (added AddedMetrics) catalogue() (*metric.Catalogue, error) {
	var entries []*metric.Metric
	for i, m := range added {
		repeated := slices.ContainsFunc(added[:i], func(other Metric) bool { return other.Name == m.Name })
		switch {
		case !metricName.MatchString(m.Name):
			return nil, fmt.Errorf("%.80q is no name for a metric; write it as in \"quadtree.splits\"", m.Name)
		case m.Name == replicationColumn || metric.BuiltIn.Get(m.Name) != nil || repeated:
			return nil, fmt.Errorf("the name of the metric %q is taken", m.Name)
		case m.Better != Neither && m.Better != Lower && m.Better != Higher:
			return nil, fmt.Errorf("the metric %q: Better is %q, not Lower, Higher or Neither", m.Name, m.Better)
		}
		unit := cmp.Or(metric.Unit(format.Printable(m.Unit)), metric.Number)
		entries = append(entries, &metric.Metric{Name: m.Name, Unit: unit, Title: metric.InWords(m.Name),
			Meaning: m.Meaning, Better: m.Better})
	}
	return metric.BuiltIn.With(entries), nil
}

// Measure is the package's Measure, with these metrics too. They must have passed Check.
func (added AddedMetrics) Measure(c *setup.Config, o *measure.Outcome) Run {
	run := Measure(c, o)
	for _, m := range added {
		if x := m.Value(o); format.Finite(x) {
			record.Set(&run.Metrics, m.Name, x)
		}
	}
	return run
}

func (added AddedMetrics) find(name string) (*metric.Metric, error) {
	c, err := added.catalogue()
	if err != nil {
		return nil, err
	}
	return c.Find(name)
}

// CheckMetric is the package's CheckMetric, with these metrics too.
func (added AddedMetrics) CheckMetric(name string) error {
	_, err := added.find(name)
	return err
}
