package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// override applies --set and --sweep. Either replaces the file's sweep of that key.
func (s *Scenario) override(sets, sweeps []string) error {
	given := map[string]string{}
	for _, flag := range []struct {
		name      string
		arguments []string
		apply     func(k *key, text string) error
	}{{"--set", sets, s.setKey}, {"--sweep", sweeps, s.sweepKey}} {
		for _, argument := range flag.arguments {
			name, text, hasValue := strings.Cut(argument, "=")
			name = strings.Trim(name, `" `)
			k, err := lookup(name)
			switch {
			case !hasValue:
				err = errors.New("needs the form KEY=VALUE")
			case given[name] != "" && flag.name == "--sweep":
				err = fmt.Errorf("%s is already given to %s", name, given[name])
			case name == VariantKey && flag.name == "--set":
				err = s.keepVariants([]raw{commandValue(textForm, text)})
			case name == VariantKey:
				err = s.keepVariants(commandList(textForm, text))
			case err == nil:
				err = flag.apply(k, text)
			}
			if err != nil {
				return fmt.Errorf("%s %.200s: %w", flag.name, argument, err)
			}
			given[name] = flag.name
		}
	}
	return nil
}

func (s *Scenario) setKey(k *key, text string) error {
	v, err := k.parse(commandValue(k.form, text), ".")
	if err != nil {
		if !k.many && len(split(text, ',')) > 1 {
			err = fmt.Errorf("%w; --sweep takes several values", err)
		}
		return err
	}
	s.axes = slices.DeleteFunc(s.axes, func(a axis) bool { return a.key == k })
	s.set = slices.DeleteFunc(s.set, func(a assignment) bool { return a.key == k })
	s.set = append(s.set, assignment{k, v})
	return s.set.checkOrigin()
}

func (s *Scenario) sweepKey(k *key, text string) error {
	values, err := commandSweep(k, text)
	if err != nil {
		return err
	}
	a, err := newAxis(k, values, ".")
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(s.axes, func(a axis) bool { return a.key == k }); i >= 0 {
		s.axes[i] = a
	} else {
		s.axes = append(s.axes, a)
	}
	return nil
}

func (s *Scenario) keepVariants(names []raw) error {
	if len(s.variants) == 0 {
		return errors.New("the scenario has no variants")
	}
	if len(names) == 0 {
		return errors.New("needs a variant's name")
	}
	all := make([]string, len(s.variants))
	for i, v := range s.variants {
		all[i] = v.name
	}
	var kept []variant
	for j, r := range names {
		name, _ := r.(string)
		i := slices.Index(all, name)
		if i < 0 {
			return fmt.Errorf("no variant is named %.60q%s", name, Suggest(name, all))
		}
		if slices.Contains(names[:j], r) {
			return fmt.Errorf("%s is listed twice", name)
		}
		kept = append(kept, s.variants[i])
	}
	s.variants = kept
	return nil
}

// checkOrigin refuses a layer that takes the topology from two places.
func (l layer) checkOrigin() error {
	var first *key
	for _, a := range l {
		switch {
		case a.key.origin == 0 || a.empty():
		case first == nil:
			first = a.key
		case first.origin != a.key.origin:
			return fmt.Errorf("%s and %s each give the topology; keep one", first.name, a.key.name)
		}
	}
	return nil
}

func (s *Scenario) checkSize(replications int) error {
	runs := float64(replications) * float64(max(1, len(s.variants)))
	for _, a := range s.axes {
		runs *= float64(len(a.values))
	}
	if runs > MaxRuns {
		return fmt.Errorf("%w, and this one has %.0f", errTooMany, runs)
	}
	return nil
}

// checkConflicts refuses what would label a run with a value that had no effect
// on it. written is what the file says by itself.
func (s *Scenario) checkConflicts(written *Settings) error {
	if err := s.checkSize(s.Base.Replications); err != nil {
		return err
	}
	if len(s.Base.Limits) > 0 && s.Base.Minimise == "" {
		return errors.New("goal.limits: needs goal.minimise too")
	}
	for i := range s.Combinations() {
		v, swept := s.choose(i)
		settings := s.combine(v, swept)
		if err := s.checkCombination(v, swept, settings); err != nil {
			return err
		}
		for sc := range scopeEnd {
			s.used[sc] = s.used[sc] || sc.lacks(settings) == ""
		}
	}
	first := s.combine(s.choose(0))
	for _, a := range s.set {
		if !s.used[a.key.scope] && !a.empty() {
			return fmt.Errorf("--set %s: has no effect, since %s", a.key.name, a.key.scope.lacks(first))
		}
	}
	for _, a := range s.file {
		// Nothing is amiss where the command line replaced what the key is about.
		if why := a.key.scope.lacks(written); !s.used[a.key.scope] && why != "" && !a.empty() {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s is ignored, since %s", a.key.name, why))
		}
	}
	return nil
}

func (s *Scenario) checkCombination(v variant, swept layer, settings *Settings) error {
	for _, a := range swept {
		if why := a.key.scope.lacks(settings); why != "" && !a.empty() {
			return fmt.Errorf("%s cannot be swept, since %s", a.key.name, why)
		}
	}
	for _, a := range v.layer {
		switch why := a.key.scope.lacks(settings); {
		case swept.has(a.key):
			return fmt.Errorf("%s is swept, and also set by variant %q; keep one", a.key.name, v.name)
		case s.set.has(a.key):
			return fmt.Errorf("--set %s: variant %q sets this key itself; choose variants with --sweep variant=A,B", a.key.name, v.name)
		case why != "" && !a.empty():
			return fmt.Errorf("variant %q: %s has no effect, since %s", v.name, a.key.name, why)
		}
	}
	return nil
}
