package analysis

import (
	"cmp"
	"slices"

	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
)

// GoalMetrics are those that the goal names, its own first. Without a goal there are none.
func (s *Study) GoalMetrics() (metrics []*metric.Metric) {
	for _, name := range goal.Metrics(s.Goal) {
		metrics = append(metrics, s.Catalogue.Get(name))
	}
	return metrics
}

// Limits are the goal's, if there is one.
func (s *Study) Limits() []goal.Limit {
	if s.Goal == nil {
		return nil
	}
	return s.Goal.Limits
}

// Limited is the metric that a limit bounds.
func (s *Study) Limited(l goal.Limit) *metric.Metric { return s.Catalogue.Get(l.Metric()) }

// excess is how far a variant is beyond a limit.
func (s *Study) excess(v *Variant, l goal.Limit) float64 { return l.Excess(v.Score(s.Limited(l))) }

// broken are the limits that a variant does not keep, the worst first.
func (s *Study) broken(v *Variant) (limits []goal.Limit) {
	for _, l := range s.Limits() {
		if !l.Allows(v.Score(s.Limited(l))) {
			limits = append(limits, l)
		}
	}
	slices.SortStableFunc(limits, func(p, q goal.Limit) int { return cmp.Compare(s.excess(v, q), s.excess(v, p)) })
	return limits
}

// doubtful are the limits that lie within a variant's intervals, so that more replications may put it on the
// other side.
func (s *Study) doubtful(v *Variant) (limits []goal.Limit) {
	for _, l := range s.Limits() {
		if e := v.Mean(s.Limited(l)); e.Half > 0 && l.Allows(e.Low()) != l.Allows(e.High()) {
			limits = append(limits, l)
		}
	}
	return limits
}

// mayKeep reports whether each limit that a variant breaks is in doubt.
func (s *Study) mayKeep(v *Variant) bool { return len(Without(v.Breaks, s.doubtful(v)...)) == 0 }

// Decision is the contest by the main measure among the eligible variants of one field.
type Decision struct {
	*Contest
	All        []*Variant // the field before limits and bounds were taken out
	Breaking   []*Variant // those that break a limit, the closest first
	Tempting   *Variant   // the best by the main measure, if it breaks a limit
	Borderline *Variant   // the same, of those that more replications may bring within the limits
	Dead       []*Variant // those that deliver too little, or cannot keep up
	Tuned      []Tuning   // of each combination of the other choices, the best first
}

// fields are the settings. But a goal for a size makes that size a choice,
// and if a goal leaves nothing to choose, all variants compete.
func (a *Analysis) fields() (fields []Field) {
	given := a.Given()
	if a.Goal != nil {
		if given = Without(given, a.Main.Metric.Mirrors); len(GroupBy(a.Variants, given)) == len(a.Variants) {
			given = nil
		}
	}
	for _, variants := range GroupBy(a.Variants, given) {
		fields = append(fields, Field{variants, slices.Concat(a.Choices, Without(a.Conditions, given...)), given})
	}
	return fields
}

func (a *Analysis) decide() {
	for _, f := range a.fields() {
		someReal := slices.ContainsFunc(f.Variants, func(v *Variant) bool { return !v.isReference() })
		for _, v := range f.Variants {
			v.Breaks, v.Excluded, v.Dead = a.broken(v), someReal && v.isReference(), a.isDead(v)
			if len(v.Breaks) == 0 {
				v.Doubts = a.doubtful(v)
			}
		}
		d := &Decision{Contest: a.contest(a.Main.Metric, f), All: f.Variants}
		for v := range d.Inferior {
			v.Inferior = true
		}
		if leaders := d.Leaders(); d.Contested() || a.Goal != nil || len(d.All) > 1 {
			for _, v := range leaders {
				v.Best, v.Tied = true, len(leaders) > 1
			}
		}
		deployable := keep(f.Variants, func(v *Variant) bool { return !v.Excluded })
		d.Dead = keep(deployable, func(v *Variant) bool { return v.Dead })
		d.Breaking = a.closestFirst(deployable)
		if len(d.Breaking) > 0 && len(d.Order) > 0 {
			d.Tempting = a.better(d.Order[0], d.Breaking)
			d.Borderline = a.better(d.Order[0], keep(d.Breaking, a.mayKeep))
		}
		a.Decisions = append(a.Decisions, d)
	}
}

// closestFirst orders the live variants that break a limit.
func (s *Study) closestFirst(variants []*Variant) []*Variant {
	breaking := keep(variants, func(v *Variant) bool { return len(v.Breaks) > 0 && !v.Dead })
	slices.SortStableFunc(breaking, func(p, q *Variant) int {
		return cmp.Compare(s.excess(p, p.Breaks[0]), s.excess(q, q.Breaks[0]))
	})
	return breaking
}

// better is the best of some variants by the main measure, or nil unless its mean beats the winner's.
func (a *Analysis) better(winner *Variant, others []*Variant) *Variant {
	// The winner goes first, so that it keeps its place in a tie.
	order := newContest(a.Main, Field{Variants: append([]*Variant{winner}, others...)}).Order
	if len(order) > 0 && order[0] != winner {
		return order[0]
	}
	return nil
}
