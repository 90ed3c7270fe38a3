package analysis_test

import (
	"math"
	"testing"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/format"
	"graftsim/results/internal/studytest"
)

func TestCohortsAndOverflowsAreGatheredByName(t *testing.T) {
	s := studytest.Variants("a", values{bytes: 1})
	null := format.Nullable(math.NaN())
	s.Runs[0].Detail.Regions = []detail.Cohort{{Name: "east", Players: 2, Values: []format.Nullable{10, null}}}
	s.Runs[2].Detail.Regions = []detail.Cohort{
		{Name: "west", Players: 9}, {Name: "east", Players: 4, Values: []format.Nullable{30, 7}},
	}
	s.Runs[0].Detail.Overflows = []detail.Overflow{{Place: "c", Drops: 3}, {Place: "b", Drops: 4}}
	s.Runs[1].Detail.Overflows = []detail.Overflow{{Place: "a", Drops: 4}, {Place: "c", Drops: 2}}
	v := analysis.Decide(s).Variants[0]
	cohorts := v.Cohorts(func(d *detail.Detail) []detail.Cohort { return d.Regions })
	east := cohorts["east"]
	want(t, "players", []float64{east.Players.Mean, cohorts["west"].Players.Mean}, "[3 9]")
	want(t, "means", []float64{east.Means[0].Mean, east.Means[1].Mean}, "[20 7]")
	want(t, "replications", []int{east.Means[0].N, east.Means[1].N, east.Means[2].N}, "[2 1 0]")
	want(t, "overflows", v.Overflows(), "[{c 5} {a 4} {b 4}]")
}

func TestVariantsArePairedOnlyByTheSameReplications(t *testing.T) {
	s := studytest.Variants("a,b", values{bytes: 1}, values{bytes: 2})
	want(t, "alike", analysis.Paired(analysis.Decide(s).Variants), "true")
	s.Runs[5].Replication = 7
	want(t, "as many, but others", analysis.Paired(analysis.Decide(s).Variants), "false")
	s.Runs = s.Runs[1:]
	fewest, most := analysis.Decide(s).Replications()
	want(t, "replications", []int{fewest, most}, "[2 3]")
	fewest, most = new(analysis.Design).Replications()
	want(t, "replications of nothing", []int{fewest, most}, "[0 0]")
}
