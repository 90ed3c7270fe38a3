package results

import (
	"slices"
	"strings"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/report"
	"graftsim/topology"
)

// Study is a set of finished runs and the question that they answer.
type Study struct {
	Name     string
	Scenario string   // the resolved scenario, as TOML
	Keys     []string // the swept keys, in order; "variant" is one if variants are named
	Runs     []Run    // variants and values are shown in the order in which they first appear here
	Missing  []string // a description of each run that has no result
	Goal     *Goal    // optional
	Metrics  []string // which metrics to show and plot; if empty, those that suit the study

	// Network gives the network of Runs[run], for the map of link load. It is
	// optional, and is called for a few runs only. A run for which it fails has no map.
	Network func(run int) (*topology.Network, error)

	// Conditions are those of Keys that describe the game or the network. Variants
	// compete only where these are equal. If it is nil, keys have the roles of format 1.
	Conditions []string
	// VariantConditions gives each named variant its values of the conditions in which the
	// variants differ. If it is nil, only their numbers of players and routers tell them apart.
	VariantConditions map[string]Parameters

	Added   AddedMetrics // that the runs were measured with
	Version string       // of the program that did the runs
	Notes   []string     // sentences to show under the verdict
	// Warnings are about the scenario or its maps. Those about one run are in that Run.
	Warnings []string
	// Searched are the runs by which a search picked the variants of Runs. The report
	// draws them against the goal's limits, and says which keys mattered; they decide nothing.
	Searched []Run
}

// Analysis is a study with its means and findings worked out.
type Analysis struct {
	study  Study
	report *report.Report
}

// Analyse compares the study's variants. It fails if Goal or Metrics name an unknown metric.
func (s Study) Analyse() (*Analysis, error) {
	study, err := s.forAnalysis()
	if err != nil {
		return nil, err
	}
	about := report.About{
		Name: s.Name, Scenario: s.Scenario, Version: s.Version, Missing: s.Missing, Notes: s.Notes,
		Warnings: s.Warnings,
		Network:  s.Network,
	}
	return &Analysis{s, report.New(analysis.Analyse(study), about)}, nil
}

// Text is the table and the findings, for a terminal.
func (a *Analysis) Text() string { return a.report.Text() }

func (s Study) forAnalysis() (study analysis.Study, err error) {
	study = analysis.Study{
		Keys: s.Keys, IsCondition: isFormat1Condition, VariantConditions: s.VariantConditions, Goal: s.Goal,
	}
	if s.Conditions != nil {
		study.IsCondition = func(key string) bool { return slices.Contains(s.Conditions, key) }
	}
	if study.Catalogue, err = s.Added.catalogue(); err != nil {
		return study, err
	}
	for _, name := range s.Metrics {
		m, err := study.Catalogue.Find(name)
		if err != nil {
			return study, err
		}
		study.Metrics = append(study.Metrics, m)
	}
	study.Runs, study.Searched = analysis.LayOut(s.Runs, study.Catalogue), analysis.LayOut(s.Searched, study.Catalogue)
	return study, goal.Check(s.Goal, study.Catalogue)
}

// isFormat1Condition is for studies from before each key said what it is. Its lists never grow.
func isFormat1Condition(key string) bool {
	section, _, _ := strings.Cut(key, ".")
	return slices.Contains([]string{"topology", "hosts", "routers", "game", "movement", "cost", "fault", "faults",
		"script", "seed", "warmup", "duration"}, section) ||
		slices.Contains([]string{"grouping.switch_rate", "grouping.memberships", "architecture.server_cpu",
			"architecture.player_cpu", "architecture.server_bandwidth"}, key)
}
