package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"graftsim/internal/nearest"
	"graftsim/protocols"
	"graftsim/protocols/key"
	"graftsim/results"
)

// Table is the keys that a scenario may have. It never changes once it is made.
type Table struct {
	// keys is in the order of the resolved scenario and of the manual, so the keys of a heading are together.
	keys   []*row
	byName map[string]*row
}

var builtIn = baseTable(Additions{})

// baseTable has the built-in keys, which take the names that a adds.
func baseTable(a Additions) *Table {
	if a.CheckMetric == nil {
		a.CheckMetric = results.CheckMetric
	}
	if a.ParseLimit == nil {
		a.ParseLimit = results.ParseLimit
	}
	t := &Table{byName: map[string]*row{}}
	var ofRun []*row
	for _, declared := range protocols.Keys(a.Names) {
		ofRun = append(ofRun, rowOf(declared))
	}
	for _, k := range slices.Concat(headKeys(), topologyKeys(), ofRun, inputKeys(), goalKeys(a)) {
		t.insert(k)
	}
	t.relate()
	return t
}

// insert puts a key after the others of its heading. A new heading goes before that of the report.
func (t *Table) insert(k *row) {
	at := slices.IndexFunc(t.keys, func(other *row) bool { return other.heading() == "report" })
	if at < 0 {
		at = len(t.keys)
	}
	for i, other := range t.keys {
		if other.heading() == k.heading() {
			at = i + 1
		}
	}
	t.keys, t.byName[k.Name] = slices.Insert(t.keys, at, k), k
}

// defaults returns the settings of an empty scenario.
func (t *Table) defaults() Settings {
	s := Settings{table: t, origin: generated}
	for _, k := range t.keys {
		k.Default.Apply(&s)
	}
	return s
}

// find returns nil if there is no such key.
func (t *Table) find(name string) *row { return t.byName[name] }

func (t *Table) isHeading(name string) bool {
	return slices.ContainsFunc(t.keys, func(k *row) bool { return strings.HasPrefix(k.Name, name+".") })
}

// lookup is find, with an error that says what was probably meant.
func (t *Table) lookup(name string) (*row, error) {
	switch k := t.find(name); {
	case k != nil:
		return k, nil
	case name == formatKey:
		return nil, errors.New("format belongs to the whole scenario; give it in the first line, or with --set")
	case name == "faults":
		return nil, errors.New("[faults] is a heading for random faults; did you mean [[fault]]?")
	case t.isHeading(name):
		return nil, fmt.Errorf("%s is a heading, written [%[1]s], with keys under it", name)
	case strings.HasSuffix(name, "."+formatKey):
		return nil, fmt.Errorf("unknown key %.100q; the scenario's format goes above the first heading", name)
	}
	first, _, nested := strings.Cut(name, ".")
	if heading := nearest.Name(first, structure); nested && levenshtein.ComputeDistance(heading, first) <= 2 {
		return nil, fmt.Errorf("unknown key %.100q; did you mean the heading %q?", name, heading)
	}
	names := slices.Clone(structure)
	for _, k := range t.keys {
		heading, _, _ := strings.Cut(k.Name, ".")
		if names = append(names, k.Name); !nested {
			names = append(names, heading)
		}
	}
	return nil, fmt.Errorf("unknown key %.100q%s", name, nearest.Hint(name, names))
}

// Key is what a table tells of a key.
type Key struct {
	key.Row[Settings]
	DefaultRaw key.Raw
}

// Keys lists the keys, those of each heading together.
func (t *Table) Keys() []Key {
	keys := make([]Key, len(t.keys))
	for i, k := range t.keys {
		keys[i] = Key{k.Row, k.defaultRaw()}
	}
	return keys
}
