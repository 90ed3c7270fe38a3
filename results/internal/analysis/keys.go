package analysis

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"graftsim/internal/units"
	"graftsim/protocols"
	"graftsim/protocols/key"
	"graftsim/protocols/setup"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/record"
)

// declarations are those of a run's built-in keys, by name.
var declarations = sync.OnceValue(func() map[string]setup.Row {
	rows := map[string]setup.Row{}
	for _, row := range protocols.Keys(setup.Names{}) {
		rows[row.Name] = row
	}
	return rows
})

// takesLengths reports whether "400m" is metres to a key. To the others it is minutes.
func takesLengths(name string) bool {
	scale := declarations()[name].Scale
	if scale == nil {
		return false
	}
	_, err := cmp.Or(scale.WithUnit, scale).Number("1km")
	return err == nil
}

// needsProvider reports whether a key means nothing to peers, so that a server that is given it still competes
// with them.
func needsProvider(name string) bool {
	return slices.ContainsFunc(declarations()[name].Needs, func(m key.Match) bool {
		return m.Key == "architecture.kind" && m.Not
	})
}

// placesProvider reports whether a key says where servers stand, which is chosen for the sake of latency.
func placesProvider(name string) bool {
	shape := declarations()[name].Shape
	if shape.Of != nil {
		shape = *shape.Of
	}
	return name == "architecture.placement" || strings.HasPrefix(name, "architecture.") && shape.Accepts == key.ARouter
}

// Magnitude reads a number, a length in metres, a speed in m/s, a duration in seconds or a rate in bit/s.
func Magnitude(p record.Parameter) (x float64, unit metric.Unit, ok bool) {
	text := p.Value.String()
	if !record.IsText(p.Value) {
		x, err := strconv.ParseFloat(text, 64)
		return x, metric.Number, err == nil
	}
	if takesLengths(p.Key) {
		metres, err := units.ParseLength(text)
		return metres, "m", err == nil
	}
	if speed, err := units.ParseSpeed(text); err == nil {
		return speed, "m/s", true
	}
	if d, err := units.ParseDuration(text); err == nil {
		return d.Seconds(), metric.Seconds, true
	}
	rate, err := units.ParseRate(text)
	return rate, metric.BitsPerSecond, err == nil
}
