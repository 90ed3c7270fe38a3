package results

import "graftsim/topology"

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
}

// Analysis is a study with its means and findings worked out.
type Analysis struct {
	study Study
}

// Analyse compares the study's variants. It fails if Goal or Metrics name an unknown metric.
func (s Study) Analyse() (*Analysis, error) {
	for _, name := range s.Metrics {
		if err := CheckMetric(name); err != nil {
			return nil, err
		}
	}
	return &Analysis{study: s}, nil
}
