package spec

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

func TestManualsScenariosParse(t *testing.T) {
	text, err := os.ReadFile("../../../docs/keys.md")
	blocks := regexp.MustCompile("(?s)```toml\r?\n(.*?)```").FindAllSubmatch(text, -1)
	if err != nil || len(blocks) == 0 {
		t.Fatalf("the page has no scenario: %v", err)
	}
	for _, block := range blocks {
		if warnings := parse(t, string(block[1])).Warnings; len(warnings) > 0 {
			t.Errorf("%s: %v", block[1], warnings)
		}
	}
}

// A field that is added to the configuration needs a key, or a place in this list.
var madeByLoading = []string{
	"Values", "Replication", "Verify", "Network", "Script", "Faults", "Hosts.Placed", "Game.Movement.Recording",
	"AddedStrategy", "Game.Movement.Added", ".LinkDefaults.Detour",
	"AddedProtocols", "Multicast.Instant", "Multicast.SourceSpecific",
}

func TestEveryFieldHasExactlyOneKey(t *testing.T) {
	var walk func(name string, at func(*Settings) reflect.Value)
	walk = func(name string, at func(*Settings) reflect.Value) {
		settings := builtIn.defaults()
		v := at(&settings)
		switch {
		case slices.Contains(madeByLoading, strings.TrimPrefix(name, ".Config.")) || !v.CanSet():
			return
		case v.Type() == reflect.TypeFor[arena.Distribution]():
			v.Set(reflect.ValueOf(arena.Constant(0.5)))
		case v.Type() == reflect.TypeFor[setup.Kind]():
			v.Set(reflect.ValueOf(setup.Kind{Name: "other"}))
		case v.Kind() == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				walk(name+"."+v.Type().Field(i).Name, func(s *Settings) reflect.Value { return at(s).Field(i) })
			}
			return
		default:
			change(v)
		}
		var changed []string
		for _, k := range builtIn.keys {
			if k.Get(&settings).TOML != k.Default.TOML {
				changed = append(changed, k.Name)
			}
		}
		if len(changed) != 1 {
			t.Errorf("Settings%s has the keys %v", name, changed)
		}
	}
	walk("", func(s *Settings) reflect.Value { return reflect.ValueOf(s).Elem() })
}

func change(v reflect.Value) {
	switch {
	case v.CanInt():
		v.SetInt(v.Int() + 1)
	case v.CanUint():
		v.SetUint(v.Uint() + 1)
	case v.CanFloat():
		v.SetFloat(v.Float() + 1)
	case v.Kind() == reflect.String:
		v.SetString("other")
	case v.Kind() == reflect.Bool:
		v.SetBool(!v.Bool())
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
	case v.Kind() == reflect.Array:
		change(v.Index(0))
	}
}

func TestDefaultsAreWithinRangeAndReadBack(t *testing.T) {
	for _, k := range builtIn.keys {
		if k.Default.Empty() {
			continue
		}
		v, err := k.Parse(commandValue(k.Form, k.Default.TOML), ".")
		if err != nil || v.TOML != k.Default.TOML {
			t.Errorf("%s = %s reads back as %s, %v", k.Name, k.Default.TOML, v.TOML, err)
		}
	}
}

func TestTheRulesOfBuiltInKeysNameRealKeysAndValues(t *testing.T) {
	for _, k := range builtIn.keys {
		if err := builtIn.checkRules(k); err != nil {
			t.Errorf("the key %q: %v", k.Name, err)
		}
	}
}
