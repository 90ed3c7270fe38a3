package scenarios

import (
	"fmt"
	"slices"

	"graftsim/internal/version"
	"graftsim/results"
	"graftsim/scenarios/internal/spec"
	"graftsim/scenarios/internal/store"
	"graftsim/topology"
)

// plan is what a result folder knows of its study: enough to report on it
// without the scenario's files or the build that ran it.
type plan struct {
	Name         string        `json:"name"`
	Scenario     string        `json:"scenario"`
	Build        store.Sum     `json:"build"`
	Version      string        `json:"version,omitempty"`
	Keys         []string      `json:"keys"`
	Goal         *goal         `json:"goal,omitempty"`
	Metrics      []string      `json:"metrics,omitempty"`
	Replications int           `json:"replications"`
	First        int           `json:"first_replication,omitempty"`
	Warnings     []string      `json:"warnings,omitempty"` // what loading found
	Combinations []combination `json:"combinations"`

	// A stored folder may lack the first two, which are then nil.
	Conditions        []string                      `json:"conditions"`
	VariantConditions map[string]results.Parameters `json:"variant_conditions"`
	Added             results.AddedMetrics          `json:"added_metrics,omitempty"`
	Search            *searchPlan                   `json:"search,omitempty"`
}

// goal keeps its limits as text, since they may name added metrics.
type goal struct {
	Minimise string   `json:"minimise,omitempty"`
	Maximise string   `json:"maximise,omitempty"`
	Limits   []string `json:"limits,omitempty"`
}

type combination struct {
	Parameters results.Parameters `json:"parameters"`
	// Key is the sum of the build, the resolved settings and the inputs' contents.
	Key store.Sum `json:"key"`
}

// searchPlan stands for the runs of a search, which has only some replications of
// some combinations. Until the search has ended, it holds nothing but the budget.
type searchPlan struct {
	Budget int      `json:"budget"`
	Trials []trial  `json:"trials"`
	Notes  []string `json:"notes"`
}

type trial struct {
	Combination int  `json:"combination"`
	Replication int  `json:"replication"`
	Fresh       bool `json:"fresh,omitempty"`
}

// record is a finished run. Its parameters are left to the plan, since another
// study may reach the same settings by other ones.
type record struct {
	Run      results.Run `json:"run"`
	Verified bool        `json:"verified,omitempty"`
	Network  store.Sum   `json:"network,omitempty"` // for the map
}

const planName = "study"

func (p *plan) runs() int {
	if p.Search != nil {
		return len(p.Search.Trials)
	}
	return len(p.Combinations) * p.Replications
}

// trial says which run a number stands for. Only fresh runs are compared, and all of a study's are.
func (p *plan) trial(run int) trial {
	if p.Search != nil {
		return p.Search.Trials[run]
	}
	return trial{run / p.Replications, p.First + run%p.Replications, true}
}

func (p *plan) recordName(run int) string {
	t := p.trial(run)
	return p.Combinations[t.Combination].recordName(t.Replication)
}

func (c combination) recordName(replication int) string {
	return fmt.Sprintf("runs/%s-%d", c.Key, replication)
}

func (s *Scenario) plan() (*plan, error) {
	p, err := s.emptyPlan()
	if err != nil {
		return nil, err
	}
	for i := range s.spec.Combinations() {
		settings, parameters := s.spec.Combination(i)
		p.Combinations = append(p.Combinations, s.combination(settings, parameters, p.Build))
	}
	return p, nil
}

// emptyPlan lacks the combinations.
func (s *Scenario) emptyPlan() (*plan, error) {
	build, err := store.Build()
	if err != nil {
		return nil, fmt.Errorf("reading the program's build id: %w", err)
	}
	base := &s.spec.Base
	p := &plan{
		Name: base.Name, Scenario: signed(s.spec.Resolved(s.keptName)), Build: build, Version: version.String(),
		Warnings: s.Warnings(),
		Keys:     s.spec.Keys(), Metrics: base.Metrics, Replications: base.Replications, First: base.FirstReplication,
		Conditions: s.spec.Conditions(), VariantConditions: s.spec.VariantConditions(), Added: s.additions.metrics(),
	}
	if base.Minimise != "" || base.Maximise != "" {
		p.Goal = &goal{Minimise: base.Minimise, Maximise: base.Maximise}
		for _, limit := range base.Limits {
			p.Goal.Limits = append(p.Goal.Limits, limit.String())
		}
	}
	return p, nil
}

func (s *Scenario) combination(settings *spec.Settings, parameters results.Parameters, build store.Sum) combination {
	return combination{parameters, store.SumOf(append(settings.Fingerprint(s.keptName), build...))}
}

// study gathers the records, which are by run and nil where there is none.
func (p *plan) study(records []*record, network func(run int) (*topology.Network, error)) (results.Study, error) {
	study := results.Study{
		Name: p.Name, Scenario: p.Scenario, Version: p.Version, Keys: p.Keys, Metrics: p.Metrics,
		Conditions: p.Conditions, VariantConditions: p.VariantConditions, Added: p.Added,
	}
	if p.Goal != nil {
		study.Goal = &results.Goal{Minimise: p.Goal.Minimise, Maximise: p.Goal.Maximise}
		for _, text := range p.Goal.Limits {
			limit, err := p.Added.ParseLimit(text)
			if err != nil {
				return study, err
			}
			study.Goal.Limits = append(study.Goal.Limits, limit)
		}
	}
	if p.Search != nil {
		study.Notes = p.Search.Notes
	}
	var numbers []int
	ofRuns := map[string]bool{}
	for run, r := range records {
		t := p.trial(run)
		parameters := p.Combinations[t.Combination].Parameters
		if r == nil {
			study.Missing = append(study.Missing, describeRun(parameters, t.Replication))
			continue
		}
		finished := r.Run
		finished.Parameters = parameters
		if t.Fresh {
			for _, warning := range finished.Warnings {
				ofRuns[warning] = true
			}
			study.Runs, numbers = append(study.Runs, finished), append(numbers, run)
		} else {
			study.Searched = append(study.Searched, finished)
		}
	}
	study.Warnings = slices.DeleteFunc(slices.Clone(p.Warnings), func(warning string) bool { return ofRuns[warning] })
	study.Network = func(i int) (*topology.Network, error) { return network(numbers[i]) }
	return study, nil
}
