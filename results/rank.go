package results

import (
	"errors"

	"graftsim/results/internal/analysis"
)

// Standing is a variant in the order of a study's goal.
type Standing struct {
	Parameters Parameters
	Breaks     []Limit // those that its means do not keep, the worst first
	Doubts     []Limit // those that its means keep, and its intervals do not
	Dead       bool    // it delivers too little, or cannot keep up
}

// Rank orders the variants of each setting by the goal. Those that keep the limits come first, in their
// order on the replications that they all have; then those that break one, the closest first; then the rest, the
// dead last.
func (s Study) Rank() ([][]Standing, error) {
	if s.Goal == nil {
		return nil, errors.New("a study needs a goal to be ranked")
	}
	study, err := s.forAnalysis()
	if err != nil {
		return nil, err
	}
	var settings [][]Standing
	decided := analysis.Decide(study)
	for _, d := range decided.Decisions {
		var standings []Standing
		for _, v := range decided.BestFirst(d.Contest, d.All) {
			standings = append(standings, Standing{v.Swept(), v.Breaks, v.Doubts, v.Dead})
		}
		settings = append(settings, standings)
	}
	return settings, nil
}
