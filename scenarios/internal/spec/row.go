package spec

import (
	"fmt"
	"strings"

	"graftsim/protocols/key"
	"graftsim/protocols/setup"
	"graftsim/results"
)

// row is a row of the table of keys.
type row struct {
	key.Row[Settings]
	scope scope

	leaders []string        // the keys that the default follows
	follow  func(*Settings) // sets that default; nil for a fixed one

	origin    scope                  // set if giving this key chooses where the topology comes from
	decides   bool                   // whether it is empty decides which scopes hold
	rival     string                 // a key that this one replaces
	overruled func(*Settings) string // says where another key leaves this one nothing to do
	inRecords bool                   // it is of the whole study, and yet a finished run's record depends on it
}

type value = key.Value[Settings]

var scopes = map[key.Scope]scope{
	key.Game: game, key.Simulated: simulated, key.Multicast: everyRun, key.EveryRun: everyRun,
}

// rowOf returns the row of a key that a run's Config holds.
func rowOf(declared setup.Row) *row {
	config := func(s *Settings) *setup.Config { return &s.Config }
	k := &row{Row: key.Within(declared, config), scope: scopes[declared.Scope]}
	if k.Role == 0 {
		k.scope = studyWide
	}
	if k.Instead != "" {
		holds := func(s *Settings) bool { return matches(k.Where, s.text(s.table.find(k.Where.Key))) }
		k.follows(either(holds, commandValue(k.Form, k.Instead), k.defaultRaw()), k.Where.Key)
	}
	return k
}

func condition[T any](
	sc scope, name string, initial T, kind key.Kind[T], at func(*Settings) *T, meaning string, options ...key.Option,
) *row {
	return &row{Row: key.Bind(name, key.Condition, initial, kind, at, meaning, options...), scope: sc}
}

// ofStudy is a key that no sweep or variant may change.
func ofStudy[T any](name string, initial T, kind key.Kind[T], at func(*Settings) *T, meaning string) *row {
	return &row{Row: key.Bind(name, 0, initial, kind, at, meaning), scope: studyWide}
}

func (k *row) choosesTopology() *row {
	k.origin = k.scope
	return k.decidesScopes()
}

func (k *row) decidesScopes() *row {
	k.decides = true
	return k
}

func (k *row) replaces(rival string) *row {
	k.rival = rival
	return k
}

func (k *row) overruledBy(why func(*Settings) string) *row {
	k.overruled = why
	return k
}

func (k *row) defaultRaw() key.Raw { return commandValue(k.Form, k.Default.TOML) }

// heading is empty for a key of the top level.
func (k *row) heading() string { return k.Name[:max(0, strings.Index(k.Name, "."))] }

// mustParse reads a value that the table itself gives.
func (k *row) mustParse(r key.Raw) value {
	v, err := k.Parse(r, ".")
	if err != nil {
		panic(fmt.Sprintf("%s: %v", k.Name, err))
	}
	return v
}

// labelOf is a value as a parameter of results.
func labelOf(v value) results.Value {
	switch label := v.Label.(type) {
	case int64:
		return results.Integer(label)
	case float64:
		return results.Number(label)
	case bool:
		return results.Bool(label)
	}
	return results.Text(fmt.Sprint(v.Label))
}
