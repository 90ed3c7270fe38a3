package results

import "graftsim/results/internal/goal"

// Goal asks for the variant with the least of the metric that Minimise names, or the most of Maximise,
// among those whose means keep the Limits.
type Goal = goal.Goal

// Limit bounds a metric. It is made by ParseLimit, and is that text in JSON. Metric(), Relation() and Bound() are
// its parts. Allows(x) says whether a value keeps it, and Excess(x) by what share of the bound it does not.
type Limit = goal.Limit

// ParseLimit reads a limit such as "delivery.missed_ratio < 0.01". The relation
// is <, <=, > or >=, and the bound on a ratio may be written as "1%".
func ParseLimit(text string) (Limit, error) { return AddedMetrics(nil).ParseLimit(text) }

// ParseLimit is the package's ParseLimit, with these metrics too.
func (added AddedMetrics) ParseLimit(text string) (Limit, error) {
	c, err := added.catalogue()
	if err != nil {
		return Limit{}, err
	}
	return goal.ParseLimit(text, c)
}
