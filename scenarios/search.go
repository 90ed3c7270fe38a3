package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"graftsim/protocols"
	"graftsim/protocols/setup"
	"graftsim/results"
	"graftsim/scenarios/internal/search"
	"graftsim/scenarios/internal/spec"
)

// Search is a scenario whose sweep and variants are searched for its goal, not
// run in full. Its combinations are checked only as they are tried.
type Search struct {
	scenario *Scenario
	fields   []field
	budget   int

	probed   []protocols.Need // of the combinations that loading looked at
	someReal bool             // whether any of those could be deployed
}

// field is the combinations that share their conditions, and so compete. It
// has, for each of the scenario's axes, the indexes of the values that it takes.
type field [][]int

// at returns the scenario's point for one of the field's own.
func (f field) at(p search.Point) []int {
	point := make([]int, len(f))
	for i, values := range f {
		point[i] = values[p[i]]
	}
	return point
}

func (f field) size() (combinations float64, keys int) {
	combinations = 1
	for _, values := range f {
		combinations, keys = combinations*float64(len(values)), keys+min(len(values)-1, 1)
	}
	return combinations, keys
}

func (s *Search) axes(f field) (axes []search.Axis) {
	for i, axis := range s.scenario.spec.Axes() {
		axes = append(axes, search.Axis{Size: len(f[i]), Ordered: axis.Numeric})
	}
	return axes
}

// LoadSearch is Load for a search of at most budget runs. A budget of 0 is a
// fifth of the full sweep, within 30 runs and 40 for each key, for each condition.
func (a Additions) LoadSearch(source string, changes Changes, budget int) (*Search, error) {
	scenario, err := a.read(source, changes)
	if err != nil {
		return nil, err
	}
	s := &Search{scenario: scenario, budget: budget}
	switch metric, _ := s.goal(); {
	case metric == "":
		return nil, badInput("%s has no goal to search for; give it one, as with --set goal.minimise=network.bytes", scenario.path)
	case scenario.spec.Size() < 2:
		return nil, badInput("%s has nothing to choose from; give it variants or a sweep, as with --sweep grouping.grid=2..40", scenario.path)
	}
	if err := s.divide(); err != nil {
		return nil, err
	}
	if budget == 0 {
		combinations, keys := s.fields[0].size()
		s.budget = len(s.fields) * max(30, int(min(combinations*float64(scenario.replications())/5, 40*float64(keys))))
	}
	if least := search.LeastBudget * len(s.fields); s.budget < least || s.budget > spec.MaxRuns {
		return nil, badInput("--budget: needs %d to %d runs for %s, not %d", least, spec.MaxRuns, count(len(s.fields), "answer"), s.budget)
	}
	if err := s.probe(); err != nil {
		return nil, err
	}
	return s, nil
}

// Warnings returns what loading assumed, ignored or found doubtful.
func (s *Search) Warnings() []string { return s.scenario.Warnings() }

// DefaultOut is that of the Scenario, so that a search and a study share their runs.
func (s *Search) DefaultOut() string { return s.scenario.DefaultOut() }

// goal returns the metric, and the sign that makes it a cost.
func (s *Search) goal() (metric string, sign float64) {
	if base := &s.scenario.spec.Base; base.Maximise == "" {
		return base.Minimise, 1
	}
	return s.scenario.spec.Base.Maximise, -1
}

// sizeKey is the condition that the goal makes a choice, as a goal for the most players does. It is empty if there is none.
func (s *Search) sizeKey() string {
	metric, _ := s.goal()
	return results.KeyThatSets(metric)
}

// divide makes a field for each combination of conditions. If that leaves nothing to choose, all combinations compete.
func (s *Search) divide() error {
	const mostFields = 1000
	var whole field
	s.fields = []field{nil}
	for i, axis := range s.scenario.spec.Axes() {
		values := s.scenario.spec.Ascending(i)
		whole = append(whole, values)
		parts := [][]int{values}
		if axis.Key == spec.VariantKey {
			parts = s.variantsByConditions(axis)
		} else if axis.Role == Condition && axis.Key != s.sizeKey() {
			parts = slices.Collect(slices.Chunk(values, 1))
		}
		if s.fields == nil || len(s.fields)*len(parts) > mostFields {
			s.fields = nil
			continue
		}
		var divided []field
		for _, f := range s.fields {
			for _, part := range parts {
				divided = append(divided, append(slices.Clip(f), part))
			}
		}
		s.fields = divided
	}
	switch conditions := s.scenario.spec.Conditions(); {
	case float64(len(s.fields)) == s.scenario.spec.Size(), s.fields == nil && len(conditions) == len(whole) && s.sizeKey() == "":
		s.fields = []field{whole}
	case s.fields == nil:
		return badInput("%s: each combination of conditions gets an answer, and there are over %d; sweep fewer values of %s",
			s.scenario.path, mostFields, strings.Join(conditions, ", "))
	}
	return nil
}

func (s *Search) variantsByConditions(variants spec.Axis) (parts [][]int) {
	conditions, partOf := s.scenario.spec.VariantConditions(), map[string]int{}
	for i, name := range variants.Values {
		given := spec.Label(slices.DeleteFunc(conditions[name.String()], func(p results.Parameter) bool { return p.Key == s.sizeKey() }))
		if _, seen := partOf[given]; !seen {
			partOf[given], parts = len(parts), append(parts, nil)
		}
		parts[partOf[given]] = append(parts[partOf[given]], i)
	}
	return parts
}

// probe changes one key of the first combination at a time: to each file, name
// or variant, and to each end of a range. So every input is read before the search starts.
func (s *Search) probe() error {
	axes := s.scenario.spec.Axes()
	for i, axis := range axes {
		values := s.scenario.spec.Ascending(i)
		if axis.Numeric {
			values = []int{values[0], values[len(values)-1]}
		}
		for _, value := range values {
			point := make([]int, len(axes))
			point[i] = value
			config, err := s.config(point)
			if err != nil {
				return err
			}
			if _, err := protocols.Check(config); err == nil {
				s.probed = append(s.probed, protocols.Estimate(config))
			}
			s.someReal = s.someReal || !isReference(config)
		}
	}
	return nil
}

func isReference(c *setup.Config) bool {
	return protocols.InForce(c).Multicast.Instant
}

func (s *Search) config(point []int) (*setup.Config, error) {
	settings, parameters := s.scenario.spec.At(point)
	replication := settings.FirstReplication
	config, err := s.scenario.config(settings, replication)
	if err != nil {
		return nil, badInput("%s: %w (in the run %s)", s.scenario.path, err, describeRun(parameters, replication))
	}
	return config, nil
}

// forecast has a need for each run of the budget, taken in turn from the combinations that were probed, the largest first.
func (s *Search) forecast() []protocols.Need {
	probed := slices.SortedFunc(slices.Values(s.probed), func(a, b protocols.Need) int { return cmp.Compare(b.Bytes, a.Bytes) })
	needs := make([]protocols.Need, s.budget)
	for i := range needs {
		if len(probed) > 0 {
			needs[i] = probed[i%len(probed)]
		}
	}
	return needs
}

// Describe says, for people, what would be searched and what that is likely to take.
func (s *Search) Describe() (string, error) {
	runs := fmt.Sprintf("at most %d, for `graftsim optimise` to find %s among %.15g combinations", s.budget, count(len(s.fields), "answer"), s.scenario.spec.Size())
	return s.scenario.describe(runs, s.forecast(), 1)
}
