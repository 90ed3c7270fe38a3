// Package goal is what a study asks for: the least or the most of a metric, within limits.
// The types are part of the Go API, by their aliases in package results.
package goal

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
)

// Goal asks for the variant with the least or the most of one metric, among those whose means keep the limits.
type Goal struct {
	Minimise string  `json:"minimise"`
	Limits   []Limit `json:"limits,omitempty"`
	Maximise string  `json:"maximise,omitempty"` // instead of Minimise
}

// Metrics names the goal's own metric, and then those of its limits. A nil goal names none.
func Metrics(g *Goal) []string {
	if g == nil {
		return nil
	}
	names := []string{cmp.Or(g.Minimise, g.Maximise)}
	for _, l := range g.Limits {
		names = append(names, l.metric)
	}
	return names
}

// Check returns an error unless a goal is nil, or has one direction and names only metrics of the catalogue.
func Check(g *Goal, c *metric.Catalogue) error {
	if g != nil && g.Minimise != "" && g.Maximise != "" {
		return errors.New("a goal either minimises or maximises")
	}
	for _, name := range Metrics(g) {
		if _, err := c.Find(name); err != nil {
			return err
		}
	}
	return nil
}

// Losses are the ways to be dead that a goal, which may be nil, does not allow. It allows one by a limit beyond it,
// and by asking for the least of it.
func Losses(g *Goal) []metric.Loss {
	if g == nil {
		return metric.Losses
	}
	return slices.DeleteFunc(slices.Clone(metric.Losses), func(loss metric.Loss) bool {
		covers := func(name string) bool {
			return name == loss.Name || name == metric.MissedRatio.Name && loss.Metric == metric.FinalMisses
		}
		return covers(g.Minimise) || slices.ContainsFunc(g.Limits, func(l Limit) bool {
			return covers(l.metric) && l.isUpper() && l.bound > loss.Most
		})
	})
}

// Limit bounds a metric. In JSON it is the text that ParseLimit reads.
type Limit struct {
	metric, relation string
	bound            float64
}

// Under is the limit that a metric is less than a bound.
func Under(name string, bound float64) Limit { return Limit{name, "<", bound} }

var limitPattern = regexp.MustCompile(`^\s*([^\s<>=]+)\s*(<=|>=|<|>)\s*([^\s%]+)\s*(%?)\s*$`)

// ParseLimit reads a limit such as "delivery.missed_ratio < 0.01". The relation
// is <, <=, > or >=, and the bound on a ratio may be written as "1%".
func ParseLimit(text string, c *metric.Catalogue) (Limit, error) {
	parts := limitPattern.FindStringSubmatch(text)
	if parts == nil {
		return Limit{}, fmt.Errorf("%q is not a limit; write a metric, one of < <= > >= and a number, as in "+
			"\"delivery.missed_ratio < 0.01\"", text)
	}
	name, relation, number, percent := parts[1], parts[2], parts[3], parts[4] != ""
	m, err := c.Find(name)
	if err != nil {
		return Limit{}, err
	}
	bound, err := strconv.ParseFloat(number, 64)
	if err != nil || !format.Finite(bound) {
		return Limit{}, fmt.Errorf("%q in the limit %q is not a plain number; the unit of %s is %s", number, text,
			name, m.Unit)
	}
	if percent {
		if m.Unit != metric.Ratio {
			return Limit{}, fmt.Errorf("the limit %q is in per cent, but the unit of %s is %s", text, name, m.Unit)
		}
		bound /= 100
	}
	return Limit{name, relation, bound}, nil
}

// String is the limit in the form that ParseLimit reads.
func (l Limit) String() string { return l.metric + " " + l.relation + " " + format.Exact(l.bound) }

// MarshalText is String.
func (l Limit) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText is ParseLimit, with the built-in metrics.
func (l *Limit) UnmarshalText(text []byte) (err error) {
	*l, err = ParseLimit(string(text), metric.BuiltIn)
	return err
}

// Metric is the name of the metric that it bounds.
func (l Limit) Metric() string { return l.metric }

// Relation is <, <=, > or >=.
func (l Limit) Relation() string { return l.relation }

// Bound is the number on the right of the relation, in the metric's unit.
func (l Limit) Bound() float64 { return l.bound }

func (l Limit) isUpper() bool { return strings.HasPrefix(l.relation, "<") }

// Allows reports whether a value keeps the limit. NaN does not.
func (l Limit) Allows(x float64) bool {
	switch {
	case x == l.bound:
		return strings.HasSuffix(l.relation, "=")
	case l.isUpper():
		return x < l.bound
	}
	return x > l.bound
}

// Excess is how far a value is beyond the bound, as a share of the bound unless that is 0.
// It is negative within the limit, and infinite for NaN.
func (l Limit) Excess(x float64) float64 {
	excess := (x - l.bound) / cmp.Or(math.Abs(l.bound), 1)
	switch {
	case math.IsNaN(x):
		return math.Inf(1)
	case l.isUpper():
		return excess
	}
	return -excess
}
