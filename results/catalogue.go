package results

import (
	"slices"

	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

// A unit says how a metric is shown. The stored value is never scaled.
type unit uint8

const (
	inCount unit = iota
	inBytes
	inMilliseconds
	inSeconds
	inShare // 1 is all; shown in per cent
	inBitsPerSecond
	inUnits // processing or cost units
	inPlain
)

func (u unit) String() string {
	return [...]string{"count", "bytes", "ms", "s", "ratio", "bit/s", "units", "number"}[u]
}

type metric struct {
	name    string
	unit    unit
	title   string // short enough for a column or an axis
	meaning string
	value   func(inputs) float64
}

// inputs is what a metric is worked out from.
type inputs struct {
	c *setup.Config
	*measure.Outcome
}

// A family is a run of metrics that the manual lists under one heading.
type family struct {
	heading string
	metrics []metric
}

var families = []family{
	{"Size of the run", sizeMetrics()},
	{"Traffic", trafficMetrics()},
	{"Measured prices", priceMetrics()},
	{"Delivery", deliveryMetrics()},
	{"Time", timeMetrics()},
	{"Messages, drops and router state", protocolMetrics()},
	{"Players and provider", loadMetrics()},
	{"The model of Zou, Ammar and Diot", zouMetrics()},
	{"The model of Bauer et al.", bauerMetrics()},
}

var catalogue, metricIndex = func() ([]metric, map[string]int) {
	var all []metric
	for _, f := range families {
		all = append(all, f.metrics...)
	}
	index := make(map[string]int, len(all))
	for i, m := range all {
		index[m.name] = i
	}
	return slices.Clip(all), index
}()

// MetricNames lists every metric, in the order of runs.csv.
func MetricNames() []string {
	names := make([]string, len(catalogue))
	for i, m := range catalogue {
		names[i] = m.name
	}
	return names
}

// ratio is null where there is nothing to divide by.
func ratio[A, B int | int64 | float64](x A, by B) float64 {
	if by == 0 {
		return null
	}
	return float64(x) / float64(by)
}

func counter(name, title, meaning string, count func(inputs) int64) metric {
	return metric{name, inCount, title, meaning, func(in inputs) float64 { return float64(count(in)) }}
}

func byteCounter(name, title, meaning string, count func(inputs) int64) metric {
	m := counter(name, title, meaning, count)
	m.unit = inBytes
	return m
}

// onlyIf makes metrics null in runs that they do not apply to.
func onlyIf(applies func(inputs) bool, metrics ...metric) []metric {
	for i, m := range metrics {
		metrics[i].value = func(in inputs) float64 {
			if !applies(in) {
				return null
			}
			return m.value(in)
		}
	}
	return metrics
}

func (in inputs) isGame() bool { return in.c.Script == nil }
