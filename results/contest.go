package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"graftsim/protocols/measure"
	"graftsim/results/internal/stats"
)

// A contest ranks variants by one metric.
type contest struct {
	metric int
	order  []*variant       // by ascending mean
	gaps   []stats.Estimate // each one less the lowest, paired by replication
}

// byMean leaves out variants for which the metric is null. Having no provider does not win the provider's load.
func byMean(m int, variants []*variant) []*variant {
	ofProvider := strings.HasSuffix(catalogue[m].name, ".provider")
	order := slices.DeleteFunc(slices.Clone(variants), func(v *variant) bool {
		return v.means[m].N == 0 || ofProvider && v.means[metricIndex["provider.hosts"]].N == 0
	})
	slices.SortStableFunc(order, func(a, b *variant) int { return cmp.Compare(a.means[m].Mean, b.means[m].Mean) })
	return order
}

// gap is a − b. Percentiles in one bucket of a histogram are equal, however steadily their last digits differ.
func gap(m int, a, b *variant) stats.Estimate {
	resolution := 0.0
	if name := catalogue[m].name; strings.HasSuffix(name, ".p50_ms") || strings.HasSuffix(name, ".p99_ms") {
		resolution = measure.QuantileResolution
	}
	return stats.Difference(a.sample(m), b.sample(m), resolution)
}

func newContest(m int, variants []*variant) contest {
	c := contest{metric: m, order: byMean(m, variants)}
	for _, v := range c.order {
		c.gaps = append(c.gaps, gap(m, v, c.order[0]))
	}
	return c
}

// leaders are the lowest variant and all that it does not surely beat. A sole leader is the winner.
func (c contest) leaders() (leaders []*variant) {
	for i, v := range c.order {
		// Where runs are missing, one shared replication must not pass for an interval.
		unsure := c.gaps[i].N < 2 && max(len(v.runs), len(c.order[0].runs)) > 1
		if c.gaps[i].Sign() <= 0 || unsure {
			leaders = append(leaders, v)
		}
	}
	return leaders
}

// tied reports whether the leaders were equal in every replication.
func (c contest) tied() bool {
	unequal := func(g stats.Estimate) bool { return g.Mean != 0 || g.Half > 0 }
	return len(slices.DeleteFunc(slices.Clone(c.gaps), unequal)) == len(c.leaders())
}

// holdContests ranks the variants of each setting by each measure.
func (a *Analysis) holdContests() (contests []contest) {
	for _, m := range a.ranked {
		for _, setting := range a.settings {
			if c := newContest(m, setting); len(c.order) > 1 {
				contests = append(contests, c)
			}
		}
	}
	return contests
}

func (a *Analysis) labels(variants []*variant, keys []string) []string {
	labels := make([]string, len(variants))
	for i, v := range variants {
		labels[i] = a.label(v, keys)
	}
	return labels
}

func (a *Analysis) unreplicated() bool {
	_, most := a.replications()
	return most == 1
}

// outcome says how a contest ended. A brief outcome does not name those that could not be told apart.
func (a *Analysis) outcome(c contest, once, brief bool) string {
	leaders := c.leaders()
	names := list(a.labels(leaders, a.choices))
	switch {
	case len(leaders) == 1 && (once || c.gaps[1].N < 2):
		return names + " was lowest"
	case len(leaders) == 1:
		return names + " wins"
	case c.tied() && len(leaders) == len(c.order):
		return "all tie"
	case c.tied():
		return names + " tie"
	case brief || len(leaders) > 2: // each is near the lowest, but they may differ from each other
		return "there is no clear winner"
	}
	return names + " cannot be told apart"
}

// whoWins is one sentence, with a clause for each measure.
func (a *Analysis) whoWins() string {
	once := a.unreplicated()
	var results [][2]string // a measure and its outcome
	for _, contests := range partition(a.contests, func(c contest) string { return catalogue[c.metric].name }) {
		results = append(results, [2]string{catalogue[contests[0].metric].title, a.outcomes(contests, once)})
	}
	var clauses []string
	for _, same := range partition(results, func(r [2]string) string { return r[1] }) {
		titles := make([]string, len(same))
		for i, r := range same {
			titles[i] = r[0]
		}
		clauses = append(clauses, list(titles)+", "+same[0][1])
	}
	switch {
	case len(clauses) == 0:
		return ""
	case once:
		return "In this one replication, which gives no intervals: by " + strings.Join(clauses, "; by ") + "."
	}
	return "By " + strings.Join(clauses, "; by ") + "."
}

// outcomes sums up one measure over all settings.
func (a *Analysis) outcomes(contests []contest, once bool) string {
	if len(a.settings) == 1 {
		return a.outcome(contests[0], once, false)
	}
	groups := partition(contests, func(c contest) string { return a.outcome(c, once, true) })
	const most = 3
	if len(groups) > most {
		slices.SortStableFunc(groups, func(a, b []contest) int { return len(b) - len(a) })
	}
	var parts []string
	for _, same := range groups[:min(len(groups), most)] {
		var lowest []*variant
		for _, c := range same {
			lowest = append(lowest, c.order[0])
		}
		where := a.where(lowest)
		if len(groups) > 1 {
			where = " (" + strings.TrimSpace(where) + ")"
		}
		parts = append(parts, a.outcome(same[0], once, true)+where)
	}
	if len(groups) > most {
		parts = append(parts, "the rest vary")
	}
	return list(parts)
}

// where names the settings of some variants, one from each, for the end of a clause.
func (a *Analysis) where(variants []*variant) string {
	const mostNamed = 4
	switch {
	case len(a.settings) == 1:
		return ""
	case len(variants) == len(a.settings):
		return " throughout"
	case len(variants) == 1:
		return " at " + a.label(variants[0], a.conditions)
	case len(variants) > mostNamed || len(a.conditions) > 1:
		return fmt.Sprintf(" in %d of %d settings", len(variants), len(a.settings))
	}
	values := make([]string, len(variants))
	for i, v := range variants {
		values[i] = v.cell(a.conditions[0])
	}
	return " at " + a.short(a.conditions[0]) + " " + strings.Join(values, ", ")
}
