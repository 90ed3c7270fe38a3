package spec

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"graftsim/protocols/key"
	"graftsim/protocols/setup"
	"graftsim/results"
)

// Additions are what an outside module adds to the table of keys. All may be left out.
type Additions struct {
	Keys []key.Any
	// Names are more values of the keys that choose a part.
	setup.Names

	// These stand in for their namesakes in package results, so that goals and reports may name more metrics.
	CheckMetric func(name string) error
	ParseLimit  func(text string) (results.Limit, error)
}

var (
	addedName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,59}$`)
	addedKey  = regexp.MustCompile(`^[a-z][a-z0-9_]{0,59}\.[a-z][a-z0-9_]{0,59}$`)
)

// NewTable returns the built-in keys with the additions.
func NewTable(a Additions) (*Table, error) {
	err := cmp.Or(
		checkNames("grouping.strategy", a.Strategies), checkNames("movement.model", a.Movements),
		checkNames("multicast.protocol", a.Protocols),
	)
	if err != nil {
		return nil, err
	}
	t := baseTable(a)
	for _, added := range a.Keys {
		k := rowOf(setup.RowOf(added))
		if err := t.checkAdded(k); err != nil {
			return nil, fmt.Errorf("the added key %q: %w", k.Name, err)
		}
		t.insert(k)
	}
	// They may depend on each other. The built-in keys' rules never change, so a test checks those.
	for _, added := range a.Keys {
		k := t.find(added.Row().Name)
		if err := t.checkRules(k); err != nil {
			return nil, fmt.Errorf("the key %q: %w", k.Name, err)
		}
	}
	return t, nil
}

// checkNames refuses what cannot be more values of a key.
func checkNames[T ~string](of string, names []T) error {
	for i, name := range names {
		_, unknown := builtIn.find(of).Parse(string(name), ".")
		switch {
		case !addedName.MatchString(string(name)):
			return fmt.Errorf("%s: the added name %q must be lower-case letters, digits, - and _", of, name)
		case unknown == nil || slices.Contains(names[:i], name):
			return fmt.Errorf("%s: the name %q is taken", of, name)
		}
	}
	return nil
}

func (t *Table) checkAdded(k *row) error {
	switch {
	case !addedKey.MatchString(k.Name):
		return errors.New("needs the form heading.name, in lower-case letters, digits and _")
	case t.find(k.Name) != nil || t.find(k.heading()) != nil || slices.Contains(structure, k.heading()):
		return errors.New("the name or its heading is taken")
	case k.Role != key.Condition && k.Role != key.Choice:
		return errors.New("must be a Condition or a Choice")
	}
	if v, err := k.Parse(k.defaultRaw(), "."); err != nil || v.TOML != k.Default.TOML {
		return fmt.Errorf("the default %s is not among its values, %s", k.Default.TOML, k.Accepts)
	}
	return nil
}

// checkRules refuses a declaration that names a key that does not exist, or a value that is not its own.
func (t *Table) checkRules(k *row) error {
	for _, need := range append(slices.Clip(k.Needs), k.Where) {
		for _, m := range need.Alternatives() {
			if err := t.checkMatch(m); err != nil {
				return err
			}
		}
	}
	for _, text := range []string{k.Former, k.Instead} {
		if _, err := k.Parse(commandValue(k.Form, text), "."); strings.TrimSpace(text) != "" && err != nil {
			return err
		}
	}
	return nil
}

// checkMatch refuses values that could never match, since they are compared as texts.
func (t *Table) checkMatch(m key.Match) error {
	leader := t.find(m.Key)
	if leader == nil && m.Key != "" {
		return fmt.Errorf("it depends on %q, which is no key", m.Key)
	}
	for _, text := range m.Values {
		v, err := leader.Parse(commandValue(leader.Form, text), ".")
		if err != nil {
			return fmt.Errorf("it depends on a value of %s: %w", m.Key, err)
		}
		if usual := unquoted(v.TOML); usual != text {
			return fmt.Errorf("it depends on %s being %q, which must be written %q", m.Key, text, usual)
		}
	}
	return nil
}
