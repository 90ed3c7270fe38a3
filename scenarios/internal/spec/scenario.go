// Package spec reads scenarios: the table of keys, the TOML file, changes from
// the command line, sweeps and variants. It opens no other file.
package spec

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"graftsim/results"
)

// Format is the newest scenario format that this version reads.
const Format = 1

// VariantKey is the parameter that holds a variant's name.
const VariantKey = "variant"

// Source is a scenario's text and what the command line changes in it.
type Source struct {
	Path string // for messages
	Text string
	Dir  string // what the text's paths are relative to
	Name string // the default name

	Set, Sweep []string // KEY=VALUE and KEY=A,B,C; their paths are relative to the working folder
}

// Scenario is a set of combinations of settings: each variant with each
// combination of swept values.
type Scenario struct {
	// Base is what holds unless a variant or a sweep says otherwise.
	Base     Settings
	Warnings []string

	file, set layer
	variants  []variant
	axes      []axis
	used      [scopeEnd]bool // whether a scope holds in any combination
}

type assignment struct {
	key *key
	value[Settings]
}

// layer is the values that one place gives.
type layer []assignment

func (l layer) has(k *key) bool {
	return slices.ContainsFunc(l, func(a assignment) bool { return a.key == k })
}

func (l layer) applyTo(s *Settings) {
	for _, a := range l {
		a.apply(s)
		if origin := a.key.origin; origin != 0 && !a.empty() {
			s.origin = origin
		} else if origin == s.origin {
			s.settleOrigin()
		}
	}
}

type variant struct {
	name string
	layer
}

// Parse reads a scenario and checks each value in it.
func Parse(source Source) (*Scenario, error) {
	d, err := decode(source.Path, source.Text)
	if err != nil {
		return nil, err
	}
	s := &Scenario{Base: defaults()}
	if name, err := shortName().parse(source.Name); err == nil {
		s.Base.Name = name
	}
	if err := s.read(d, source.Dir); err != nil {
		return nil, err
	}
	if err := s.override(source.Set, source.Sweep); err != nil {
		return nil, err
	}
	s.file.applyTo(&s.Base)
	written := s.Base
	s.set.applyTo(&s.Base)
	if err := s.checkConflicts(&written); err != nil {
		return nil, fmt.Errorf("%s: %w", source.Path, err)
	}
	return s, nil
}

func (s *Scenario) read(d *document, dir string) error {
	if format, given := d.root["format"]; given {
		n, err := integer(1, 1<<30).parse(format)
		if err == nil && n > Format {
			err = fmt.Errorf("%d is newer than this graftsim reads (%d); upgrade graftsim", n, Format)
		}
		if err != nil {
			return fmt.Errorf("%s: format: %w", d.place([]string{"format"}), err)
		}
	}
	plain := maps.Clone(d.root)
	maps.DeleteFunc(plain, func(name string, _ raw) bool { return slices.Contains(structure, name) })
	file, at, err := d.layer(plain, dir)
	if err != nil {
		return fmt.Errorf("%s: %w", d.place(at.where), err)
	}
	s.file = file
	if err := s.readSweep(d, dir); err != nil {
		return err
	}
	return s.readVariants(d, dir)
}

// structure lists the top-level names that are no settings.
var structure = []string{"format", "sweep", VariantKey}

func (d *document) layer(table map[string]raw, dir string) (l layer, at entry, err error) {
	entries, at, err := d.entries(table)
	if err != nil {
		return nil, at, err
	}
	for _, e := range entries {
		v, err := e.key.parse(e.raw, dir)
		if err != nil {
			return nil, e, fmt.Errorf("%s: %w", e.key.name, err)
		}
		l = append(l, assignment{e.key, v})
		if err := l.checkOrigin(); err != nil {
			return nil, e, err
		}
	}
	return l, at, nil
}

func (s *Scenario) readSweep(d *document, dir string) error {
	table, ok := d.root["sweep"].(map[string]raw)
	if !ok && d.root["sweep"] != nil {
		return fmt.Errorf("%s: sweep: needs a table, written [sweep]", d.place([]string{"sweep"}))
	}
	entries, at, err := d.entries(table, "sweep")
	if err != nil {
		return fmt.Errorf("%s: sweep: %w", d.place(at.where), err)
	}
	for _, e := range entries {
		a, err := newAxis(e.key, e.raw, dir)
		if err == nil {
			s.axes = append(s.axes, a)
			err = s.checkSize(1)
		}
		if err != nil {
			return fmt.Errorf("%s: sweep: %s: %w", d.place(e.where), e.key.name, err)
		}
	}
	return nil
}

func (s *Scenario) readVariants(d *document, dir string) error {
	tables, ok := asList(d.root[VariantKey])
	if !ok && d.root[VariantKey] != nil {
		return fmt.Errorf("%s: variant: needs a list of tables, each written [[variant]]", d.place([]string{VariantKey}))
	}
	seen := map[string]bool{}
	for i, r := range tables {
		table, _ := r.(map[string]raw)
		if table["name"] == nil {
			return fmt.Errorf("%s: variant %d needs a name", d.path, i+1)
		}
		name, err := shortName().parse(table["name"])
		if err != nil {
			return fmt.Errorf("%s: variant %d: name: %w", d.path, i+1, err)
		}
		delete(table, "name")
		l, _, err := d.layer(table, dir)
		if i := slices.IndexFunc(l, func(a assignment) bool { return a.key.scope == studyWide }); i >= 0 {
			err = fmt.Errorf("%s belongs to the whole study, not to a variant", l[i].key.name)
		} else if seen[name] {
			err = errors.New("two variants have this name")
		}
		if err != nil {
			return fmt.Errorf("%s: variant %q: %w", d.path, name, err)
		}
		// The text does not tell the order of keys within a list of tables.
		slices.SortFunc(l, func(a, b assignment) int { return strings.Compare(a.key.name, b.key.name) })
		seen[name] = true
		s.variants = append(s.variants, variant{name, l})
	}
	return nil
}

// Keys returns the names of the parameters, in order.
func (s *Scenario) Keys() (names []string) {
	if len(s.variants) > 0 {
		names = append(names, VariantKey)
	}
	for _, a := range s.axes {
		names = append(names, a.key.name)
	}
	return names
}

// Combinations returns how many there are.
func (s *Scenario) Combinations() int {
	n := max(1, len(s.variants))
	for _, a := range s.axes {
		n *= len(a.values)
	}
	return n
}

// choose returns the variant, if there are any, and the swept values of a
// combination. The last axis changes fastest.
func (s *Scenario) choose(i int) (v variant, swept layer) {
	swept = make(layer, len(s.axes))
	for j, a := range slices.Backward(s.axes) {
		swept[j] = assignment{a.key, a.values[i%len(a.values)]}
		i /= len(a.values)
	}
	if len(s.variants) > 0 {
		v = s.variants[i]
	}
	return v, swept
}

func (s *Scenario) combine(v variant, swept layer) *Settings {
	settings := s.Base
	v.applyTo(&settings)
	swept.applyTo(&settings)
	return &settings
}

// Combination returns one's settings and the parameters that tell it from the others.
func (s *Scenario) Combination(i int) (*Settings, results.Parameters) {
	v, swept := s.choose(i)
	settings := s.combine(v, swept)
	settings.dropUnused()
	parameters := results.Parameters{}
	if v.name != "" {
		parameters = append(parameters, results.Parameter{Key: VariantKey, Value: results.Text(v.name)})
	}
	for _, a := range swept {
		parameters = append(parameters, results.Parameter{Key: a.key.name, Value: a.label})
	}
	return settings, parameters
}

// Label describes parameters, as in "grouping.grid=5, game.players=100".
func Label(parameters results.Parameters) string {
	parts := make([]string, len(parameters))
	for i, p := range parameters {
		parts[i] = p.Key + "=" + p.Value.String()
	}
	return strings.Join(parts, ", ")
}
