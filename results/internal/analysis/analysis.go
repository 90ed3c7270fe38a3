// Package analysis compares the variants of a study. It gives numbers and findings as data, and no words.
package analysis

import (
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/record"
)

// Run is a run with its metrics laid out, so that built-in and added ones are read alike.
type Run struct {
	*record.Run
	Values []float64 // by the metrics' Column; NaN is null
}

// LayOut puts each run's metrics in the order of a catalogue.
func LayOut(runs []record.Run, c *metric.Catalogue) []Run {
	laid := make([]Run, len(runs))
	for i := range runs {
		laid[i] = Run{&runs[i], record.InOrder(c, runs[i].Metrics)}
	}
	return laid
}

// Study is a set of finished runs and the question that they answer.
type Study struct {
	Catalogue *metric.Catalogue
	Keys      []string // the swept keys
	// IsCondition reports whether a swept key describes the game or the network, and is no designer's choice.
	IsCondition func(key string) bool
	// VariantConditions has, for each named variant, the conditions in which the named variants differ.
	VariantConditions map[string]record.Parameters
	Runs              []Run
	Searched          []Run            // what a search tried before these runs
	Goal              *goal.Goal       // optional
	Metrics           []*metric.Metric // to show; if empty, those that suit the study
}

// Analysis is a study with its findings worked out.
type Analysis struct {
	Study
	Design

	Shown  []*metric.Metric // the table's columns
	Ranked []*metric.Metric // those by which variants are compared, the main one first
	Main   Objective

	Decisions []*Decision // by the main measure
	Rankings  []*Contest  // by each other measure, in each setting
	Tuned     []string    // the choices at whose best values each of the other choices is shown

	Inert         []string // swept keys whose values all gave the same results
	Margins       []Gap
	Bounds        []Gap // the best deployable variant against the best that is not
	Saturations   []Saturation
	Disagreements []Gap // the paper's pick against the one with the fewest link bytes
	TradeOffs     []TradeOff
	Minima        []Minimum
	Lines         []*Line // along each numeric condition, those of the main measure first
	WinnerMaps    []WinnerMap
	Growths       []Growth
}

// Decide works out the design and the decisions, and no further findings.
func Decide(s Study) *Analysis {
	a := &Analysis{Study: s, Design: newDesign(s)}
	a.chooseMetrics()
	a.decide()
	return a
}

// Analyse works out everything, after which the analysis is only read.
func Analyse(s Study) *Analysis {
	a := Decide(s)
	for _, v := range a.Variants {
		for _, m := range a.Catalogue.All {
			v.Mean(m)
		}
	}
	a.Inert = a.inertKeys()
	a.weighKeys()
	a.tune()
	a.Rankings = a.rankings()
	a.Margins, a.Bounds, a.Disagreements, a.TradeOffs = a.margins(), a.bounds(), a.disagreements(), a.tradeOffs()
	a.Saturations, a.Minima, a.Lines, a.Growths = a.saturations(), a.minima(), a.lines(), a.growths()
	a.WinnerMaps = a.winnerMaps()
	return a
}
