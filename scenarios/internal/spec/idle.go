package spec

import (
	"fmt"
	"slices"
	"strings"

	"graftsim/protocols/key"
)

// unquoted is a value in TOML as the command line would write it.
func unquoted(toml string) string { return strings.Trim(toml, `"`) }

func (s *Settings) text(k *row) string { return unquoted(s.value(k).TOML) }

func matches(m key.Match, text string) bool { return slices.Contains(m.Values, text) != m.Not }

// Idle says why a key has no effect on a run of these settings. It is empty if the key may have one.
func (s *Settings) Idle(name string) string {
	k := s.table.find(name)
	if k == nil {
		return ""
	}
	if why := k.scope.lacks(s); why != "" {
		return why
	}
	return s.idle(k, nil)
}

// idle says why a key's declaration rules out an effect, whichever values these axes take.
func (s *Settings) idle(k *row, swept []axis) string {
	axisOf := func(name string) int { return slices.IndexFunc(swept, func(a axis) bool { return a.key.Name == name }) }
	isGame, isFixed := game.lacks(s) == "", axisOf("architecture.kind") < 0 && axisOf("architecture.transport") < 0
	if k.Scope == key.Multicast && isGame && isFixed && !s.UsesMulticast() {
		return "this architecture multicasts nothing"
	}
	textsOf := func(name string) (texts []string) {
		i := axisOf(name)
		if i < 0 {
			return []string{s.text(s.table.find(name))}
		}
		for _, v := range swept[i].values {
			texts = append(texts, unquoted(v.TOML))
		}
		return texts
	}
	for _, need := range k.Needs {
		if why := unmet(need, textsOf); why != "" {
			return why
		}
	}
	return ""
}

// unmet says why none of a need's alternatives holds, or is empty.
func unmet(need key.Match, textsOf func(name string) []string) string {
	var reasons []string
	for _, m := range need.Alternatives() {
		texts := textsOf(m.Key)
		if slices.ContainsFunc(texts, func(text string) bool { return matches(m, text) }) {
			return ""
		}
		reasons = append(reasons, describeUnmet(m.Key, texts))
	}
	return strings.Join(reasons, " and ")
}

func describeUnmet(name string, texts []string) string {
	if len(texts) == 1 && (texts[0] == "" || texts[0] == "[]" || texts[0] == "{}") {
		return name + " is not given"
	}
	return fmt.Sprintf("%s is %.200s", name, strings.Join(texts, " or "))
}

// warnOfIdleKeys names the keys that are off their defaults, and have no effect on any run that they are given for.
// A file that graftsim wrote is spared, since it spells out every key.
func (s *Scenario) warnOfIdleKeys(spareFile bool) {
	variants := s.variants
	if len(variants) == 0 {
		variants = []variant{{}}
	}
	each := make([]*Settings, len(variants))
	for i, v := range variants {
		each[i] = s.combine(v, nil)
	}
	warn := func(prefix string, k *row, among ...*Settings) {
		why := ""
		for _, settings := range among {
			if why = settings.idle(k, s.axes); why == "" {
				return
			}
		}
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s%s has no effect, since %s", prefix, k.Name, why))
	}
	for _, a := range s.set {
		if !a.isDefault() {
			warn("", a.key, each...)
		}
	}
	for _, a := range s.axes {
		if !spareFile || !a.inFile {
			warn("", a.key, each...)
		}
	}
	if spareFile {
		return
	}
	for _, a := range s.file {
		// Nothing is amiss where the command line replaced what the key is about.
		if !a.isDefault() && !s.set.has(a.key) && !s.sweeps(a.key.Name) && s.used[a.key.scope] && !s.replaced(a.key) {
			warn("", a.key, each...)
		}
	}
	for i, v := range s.variants {
		for _, a := range v.layer {
			if !a.isDefault() {
				warn(fmt.Sprintf("variant %q: ", v.name), a.key, each[i])
			}
		}
	}
}

// replaced reports whether --set has changed what decides if a key has an effect.
func (s *Scenario) replaced(k *row) bool {
	return s.picked || slices.ContainsFunc(s.set, func(a assignment) bool {
		return k.Scope == key.Multicast && a.key.heading() == "architecture" ||
			slices.Contains(k.Leaders(), a.key.Name)
	})
}

func (a assignment) isDefault() bool {
	return a.TOML == a.key.Default.TOML || a.TOML == key.Quote(auto)
}
