// Package metric is the table of metrics: what each is called, what kind of thing it is, and how a run gives it.
// A new metric is one entry in the function of its family. The tables of docs/metrics.md are made from them.
package metric

import (
	"math"
	"time"

	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

// Unit says how a metric is shown. The stored value is never scaled.
type Unit string

// The units that tables know how to scale. Any other is shown as it is.
const (
	Count         Unit = "count"
	Bytes         Unit = "bytes"
	Milliseconds  Unit = "ms"
	Seconds       Unit = "s"
	Ratio         Unit = "ratio" // 1 is all; shown in per cent
	BitsPerSecond Unit = "bit/s"
	Units         Unit = "units" // of processing or cost
	Number        Unit = "number"
)

// Direction says which values of a metric are better.
type Direction string

// The directions. A metric with Neither describes a run, and nobody wins by it.
const (
	Neither Direction = ""
	Lower   Direction = "lower"
	Higher  Direction = "higher"
)

// Metric is an entry of the table.
type Metric struct {
	Name    string
	Unit    Unit
	Title   string // short enough for a column or an axis
	Meaning string
	Value   func(Inputs) float64 // NaN is null

	Better     Direction
	Percentile bool   // it moves in steps, and is known only to a histogram's resolution
	NullIsNone bool   // null may mean that there was none, which counts as 0; see Score
	Needs      string // unless it is the goal, only variants with a value of this other metric compete by it
	Mirrors    string // the scenario key that sets it
	Protocol   string // of the messages that it counts

	Resource string  // what it is the busy share of
	Full     float64 // the share above which that is saturated

	Column int // its place among a run's values
}

// Inputs is what a metric is worked out from.
type Inputs struct {
	Config *setup.Config
	*measure.Outcome
}

// Null stands for a metric that does not apply or has nothing to divide by.
func Null() float64 { return math.NaN() }

// Of is the metric's value in a run. It is finite or null.
func (m *Metric) Of(in Inputs) float64 {
	if x := m.Value(in); !math.IsInf(x, 0) {
		return x
	}
	return Null()
}

// Resolution is the share within which two values count as equal.
func (m *Metric) Resolution() float64 {
	if m.Percentile {
		return measure.QuantileResolution
	}
	return 0
}

func define(name string, unit Unit, title, meaning string, value func(Inputs) float64) *Metric {
	return &Metric{Name: name, Unit: unit, Title: title, Meaning: meaning, Value: value, Better: Lower}
}

func counter(name, title, meaning string, count func(Inputs) int64) *Metric {
	return define(name, Count, title, meaning, func(in Inputs) float64 { return float64(count(in)) })
}

func byteCounter(name, title, meaning string, count func(Inputs) int64) *Metric {
	return define(name, Bytes, title, meaning, func(in Inputs) float64 { return float64(count(in)) })
}

// A trait sets the fields that say what kind of thing a metric is.
type trait func(*Metric)

func (m *Metric) is(traits ...trait) *Metric {
	for _, set := range traits {
		set(m)
	}
	return m
}

// all gives several metrics a trait.
func all(set trait, metrics ...*Metric) []*Metric {
	for _, m := range metrics {
		set(m)
	}
	return metrics
}

func descriptive(m *Metric) { m.Better = Neither }
func percentile(m *Metric)  { m.Percentile = true }
func noneIfNull(m *Metric)  { m.NullIsNone = true }

func needing(other string) trait { return func(m *Metric) { m.Needs = other } }
func mirroring(key string) trait { return func(m *Metric) { m.Mirrors = key } }

func busyShareOf(resource string, full float64) trait {
	return func(m *Metric) { m.Resource, m.Full = resource, full }
}

// onlyIf makes a metric null in runs that it does not apply to.
func onlyIf(applies func(Inputs) bool) trait {
	return func(m *Metric) {
		value := m.Value
		m.Value = func(in Inputs) float64 {
			if !applies(in) {
				return Null()
			}
			return value(in)
		}
	}
}

// ratio is null where there is nothing to divide by.
func ratio[A, B int | int64 | float64](x A, by B) float64 {
	if by == 0 {
		return Null()
	}
	return float64(x) / float64(by)
}

func sum(counts []int64) (total int64) {
	for _, n := range counts {
		total += n
	}
	return total
}

// InMilliseconds is a duration in the unit of the time metrics.
func InMilliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func (in Inputs) isGame() bool { return in.Config.Script == nil }
