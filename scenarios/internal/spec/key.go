package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// key is a row of the table of keys.
type key struct {
	field[Settings]
	scope   scope
	origin  scope // set if giving this key chooses where the topology comes from
	initial value[Settings]
}

func row[T any](sc scope, name string, k kind[T], at func(*Settings) *T, meaning string) *key {
	return &key{field: bind(name, k, at, meaning), scope: sc}
}

func (k *key) choosesTopology() *key {
	k.origin = k.scope
	return k
}

// keys is in the order of the resolved scenario and of the manual, so the keys of a heading are together.
var keys = func() []*key {
	all := slices.Concat(runKeys(), networkKeys(), multicastKeys(), gameKeys(), movementKeys(), groupingKeys(), architectureKeys(), studyKeys())
	initial := defaults()
	for _, k := range all {
		k.initial = k.get(&initial)
	}
	return all
}()

func isHeading(name string) bool {
	return slices.ContainsFunc(keys, func(k *key) bool { return strings.HasPrefix(k.name, name+".") })
}

func lookup(name string) (*key, error) {
	if i := slices.IndexFunc(keys, func(k *key) bool { return k.name == name }); i >= 0 {
		return keys[i], nil
	}
	if name == "faults" {
		return nil, errors.New("[faults] is a heading for random faults; did you mean [[fault]]?")
	}
	if isHeading(name) {
		return nil, fmt.Errorf("%s is a heading, written [%[1]s], with keys under it", name)
	}
	first, _, nested := strings.Cut(name, ".")
	if i := slices.IndexFunc(structure, func(s string) bool { return levenshtein.ComputeDistance(s, first) <= 2 }); i >= 0 && nested {
		return nil, fmt.Errorf("unknown key %.100q; did you mean the heading %q?", name, structure[i])
	}
	names := slices.Clone(structure)
	for _, k := range keys {
		heading, _, _ := strings.Cut(k.name, ".")
		if names = append(names, k.name); !nested {
			names = append(names, heading)
		}
	}
	return nil, fmt.Errorf("unknown key %.100q%s", name, Suggest(name, names))
}
