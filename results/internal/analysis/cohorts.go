package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"graftsim/internal/stats"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/metric"
)

// Cohort is a region or an access class of one variant, over the replications in which it had players.
type Cohort struct {
	Players stats.Estimate
	Means   []stats.Estimate // of metric.CohortColumns
}

// Cohorts gathers by name those of each run.
func (v *Variant) Cohorts(of func(*detail.Detail) []detail.Cohort) map[string]Cohort {
	players, values := map[string]stats.Sample{}, map[string][]stats.Sample{}
	for _, r := range v.Runs {
		for _, c := range of(&r.Detail) {
			if values[c.Name] == nil {
				values[c.Name] = make([]stats.Sample, len(metric.CohortColumns))
			}
			players[c.Name] = append(players[c.Name],
				stats.Observation{Replication: r.Replication, Value: float64(c.Players)})
			for i := range metric.CohortColumns {
				if x := c.Value(i); !math.IsNaN(x) {
					values[c.Name][i] = append(values[c.Name][i],
						stats.Observation{Replication: r.Replication, Value: x})
				}
			}
		}
	}
	cohorts := map[string]Cohort{}
	for name, samples := range values {
		c := Cohort{Players: stats.Mean(players[name])}
		for i, s := range samples {
			c.Means = append(c.Means, stats.MeanWithin(s, metric.CohortColumns[i].Resolution()))
		}
		cohorts[name] = c
	}
	return cohorts
}

// Overflows adds up the drops at each queue over a variant's runs, the queue with most first.
func (v *Variant) Overflows() (all []detail.Overflow) {
	drops := map[string]int64{}
	for _, r := range v.Runs {
		for _, o := range r.Detail.Overflows {
			drops[o.Place] += o.Drops
		}
	}
	for _, place := range slices.Sorted(maps.Keys(drops)) {
		all = append(all, detail.Overflow{Place: place, Drops: drops[place]})
	}
	slices.SortStableFunc(all, func(a, b detail.Overflow) int { return cmp.Compare(b.Drops, a.Drops) })
	return all
}
