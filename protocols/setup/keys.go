package setup

import (
	"slices"
	"sync"
	"time"

	"graftsim/protocols/key"
	"graftsim/topology/arena"
)

// MaxHosts is the most players, or hosts of a script.
const MaxHosts = 1_000_000

const (
	tenth = 100 * time.Millisecond
	week  = 7 * 24 * time.Hour
	month = 30 * 24 * time.Hour
	year  = 365 * 24 * time.Hour
)

// Row is a key whose value a Config holds.
type Row = key.Row[Config]

// Names are the parts that the keys choose among. The first protocol and the first architecture are the defaults.
type Names struct {
	Protocols []Protocol
	// Instant are those of them whose trees change at once.
	Instant       []Protocol
	Architectures []Kind
	Transports    []Transport
	// These come after the built-in ones.
	Strategies []Strategy
	Movements  []arena.Model
}

func first[T Protocol | Kind](parts []T) (part T) {
	if len(parts) > 0 {
		return parts[0]
	}
	return part
}

// Keys declares the keys of Config's fields. A part declares its own with key.New, and finds them in Config.Values.
func Keys(names Names) []Row {
	return slices.Concat(
		runKeys(), networkKeys(), multicastKeys(names.Protocols, names.Instant), igmpKeys(names.Instant),
		gameKeys(), movementKeys(names.Movements), groupingKeys(names.Strategies),
		architectureKeys(names.Architectures, names.Transports), costKeys(names.Architectures),
		netcodeKeys(names.Architectures),
	)
}

// Default returns every key's default. It has no network, protocol or architecture.
func Default() Config { return defaults() }

var defaults = sync.OnceValue(func() (c Config) {
	for _, row := range Keys(Names{}) {
		row.Default.Apply(&c)
	}
	return c
})

func condition[T any](
	name string, initial T, kind key.Kind[T], at func(*Config) *T, meaning string, options ...key.Option,
) Row {
	return key.Bind(name, key.Condition, initial, kind, at, meaning, options...)
}

func choice[T any](
	name string, initial T, kind key.Kind[T], at func(*Config) *T, meaning string, options ...key.Option,
) Row {
	return key.Bind(name, key.Choice, initial, kind, at, meaning, options...)
}

var everyRun, simulated, multicasts = key.In(key.EveryRun), key.In(key.Simulated), key.In(key.Multicast)

// payload is that of a UDP packet within the largest MTU.
func payload() key.Kind[int] { return key.Integer(1, 8972) }

func routerOrCentre() key.Kind[int] { return key.OrWord(key.Router(), "", Centre) }

// RowOf returns the row of a key whose value is kept in Config.Values.
func RowOf(k key.Any) Row {
	return key.Within(k.Row(), func(c *Config) *key.Values { return &c.Values })
}
