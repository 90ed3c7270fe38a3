package analysis

import (
	"cmp"
	"math"
	"slices"

	"graftsim/internal/stats"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
)

// Objective is a metric, and the end of it that is wanted.
type Objective struct {
	Metric   *metric.Metric
	Maximise bool
}

func objectiveOf(m *metric.Metric) Objective { return Objective{m, m.Better == metric.Higher} }

// sign turns values into ones of which less is better.
func (o Objective) sign() float64 {
	if o.Maximise {
		return -1
	}
	return 1
}

// Field is variants that compete with each other.
type Field struct {
	Variants []*Variant
	Choices  []string // the keys that tell them apart
	Given    []string // the keys that tell the field from others
}

// Contest ranks variants by one metric, on the replications that they all have.
type Contest struct {
	Objective
	Field
	Order      []*Variant       // the best mean first
	Gaps       []stats.Estimate // each one less the first
	Contenders []*Variant       // those that may be the best; the first is one
	Shared     int              // replications; with 0 the order means nothing
	Tied       bool             // the contenders were equal in every replication
	Steady     bool             // the first was ahead of each other contender by the same amount every time

	Inferior  map[*Variant]Gap // those that are materially less complete or staler, each from the best in that
	Trades    []Trade          // those of them that might otherwise be the best, which are not in Order
	standards []standard
}

// newContest leaves out variants for which the metric is unknown.
func newContest(o Objective, f Field) *Contest {
	type entry struct {
		variant *Variant
		scores  stats.Sample
		mean    float64
	}
	var entries []entry
	var samples []stats.Sample
	for _, v := range f.Variants {
		if s := v.scores(o.Metric); len(s) > 0 {
			entries, samples = append(entries, entry{variant: v}), append(samples, s)
		}
	}
	c := &Contest{Objective: o, Field: f}
	if len(entries) == 0 {
		return c
	}
	for i, shared := range stats.Shared(samples) {
		entries[i].scores, entries[i].mean, c.Shared = shared, o.sign()*stats.Mean(shared).Mean, len(shared)
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.mean, b.mean) })
	for i, e := range entries {
		c.Order, c.Gaps = append(c.Order, e.variant),
			append(c.Gaps, stats.Difference(e.scores, entries[0].scores, o.Metric.Resolution()))
		samples[i] = scaled(e.scores, o.sign())
	}
	c.judge(stats.Contenders(samples, o.Metric.Resolution()))
	return c
}

func (c *Contest) judge(in []bool) {
	c.Tied, c.Steady = c.Shared > 0, c.Shared > 1
	for i, v := range c.Order {
		equal := c.equalsFirst(i)
		// What a key sets is no matter of chance.
		if exact := c.Metric.Mirrors != "" && c.Gaps[i].Constant(); !in[i] || exact && !equal {
			continue
		}
		if c.Contenders = append(c.Contenders, v); i > 0 {
			c.Tied, c.Steady = c.Tied && equal, c.Steady && !equal && (c.Gaps[i].Constant() || c.Gaps[i].Sign() != 0)
		}
	}
	several := len(c.Contenders) > 1
	c.Tied, c.Steady = c.Tied && several, c.Steady && several
}

func (c *Contest) equalsFirst(i int) bool { return c.Gaps[i].Mean == 0 && !(c.Gaps[i].Half > 0) }

// Leaders are the first and those that equal it in every replication.
func (c *Contest) Leaders() (leaders []*Variant) {
	for i, v := range c.Order {
		if c.equalsFirst(i) {
			leaders = append(leaders, v)
		}
	}
	return leaders
}

// Contested reports whether the first had any rival.
func (c *Contest) Contested() bool { return len(c.Order)+len(c.Trades) > 1 }

// Doubts are the limits that the first keeps only in the mean.
func (c *Contest) Doubts() []goal.Limit {
	if len(c.Order) == 0 {
		return nil
	}
	return c.Order[0].Doubts
}

// Won reports whether one variant is surely the best, and surely keeps the limits.
func (c *Contest) Won() bool {
	return c.Contested() && len(c.Contenders) == 1 && c.Shared > 1 && len(c.Doubts()) == 0
}

// Agreed are the choices in which the variants differ, but not the contenders. Those choices are settled.
func (c *Contest) Agreed() []string {
	return Without(Varying(c.Order, c.Choices), Varying(c.Contenders, c.Choices)...)
}

// Gap is the paired difference of two variants in a metric.
type Gap struct {
	Metric     *metric.Metric
	Of, From   *Variant
	Difference stats.Estimate // Of − From
	Relative   stats.Estimate // Of/From − 1, or empty
}

func gapOf(m *metric.Metric, of, from *Variant) Gap {
	a, b := of.scores(m), from.scores(m)
	return Gap{m, of, from, stats.Difference(a, b, m.Resolution()), stats.Relative(a, b, m.Resolution())}
}

// likely reports whether Of is surely above From, or above it by the same amount in every replication.
func (g Gap) likely() bool {
	return g.Difference.Sign() > 0 || g.Difference.Constant() && g.Difference.Mean > 0
}

// entrants are those that may win by a metric. Unless that is the goal, having no provider does not win the
// provider's load. Nor does a variant win on the replications that it got through, if a rival got through more.
func (a *Analysis) entrants(m *metric.Metric, variants []*Variant) []*Variant {
	isGoal := a.Goal != nil && m == a.Main.Metric
	variants = keep(variants, func(v *Variant) bool {
		return v.Eligible() && (isGoal || m.Needs == "" || v.Mean(metric.Named(m.Needs)).N > 0)
	})
	fewest := math.MaxInt
	for _, v := range variants {
		fewest = min(fewest, v.lacking(m))
	}
	return keep(variants, func(v *Variant) bool { return v.lacking(m) == fewest })
}

// openContest is among all entrants, whatever their quality.
func (a *Analysis) openContest(m *metric.Metric, f Field) *Contest {
	f.Variants = a.entrants(m, f.Variants)
	return newContest(a.objective(m), f)
}

// contest is at equal quality, unless a goal says what quality will do.
func (a *Analysis) contest(m *metric.Metric, f Field) *Contest {
	c := a.openContest(m, f)
	if a.Goal != nil {
		return c
	}
	return c.atEqualQuality()
}

// rankings holds a contest for each other measure in each setting, among the tuned variants if there are such.
func (a *Analysis) rankings() (contests []*Contest) {
	var fields []Field
	for _, setting := range a.Settings {
		fields = append(fields, Field{setting, a.Choices, a.Given()})
	}
	for i, d := range a.Decisions {
		if len(a.Tuned) > 0 {
			fields[i] = Field{d.Picks(), Without(a.Choices, a.Tuned...), a.Given()}
		}
	}
	for _, m := range a.Ranked {
		if m == a.Main.Metric || !a.Measured(m) {
			continue
		}
		for _, f := range fields {
			if c := a.contest(m, f); c.Contested() {
				contests = append(contests, c)
			}
		}
	}
	return contests
}

// Contests are all that had more than one entrant, those of the main measure first.
func (a *Analysis) Contests() (contests []*Contest) {
	for _, d := range a.Decisions {
		if d.Contested() {
			contests = append(contests, d.Contest)
		}
	}
	return append(contests, a.Rankings...)
}

// InOrder sorts the variants that have a value of a metric by their own means, the best first.
func (a *Analysis) InOrder(m *metric.Metric, variants []*Variant) []*Variant {
	sign := a.objective(m).sign()
	order := keep(variants, func(v *Variant) bool { return v.Mean(m).N > 0 })
	slices.SortStableFunc(order, func(p, q *Variant) int {
		return cmp.Compare(sign*p.Mean(m).Mean, sign*q.Mean(m).Mean)
	})
	return order
}
