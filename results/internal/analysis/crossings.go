package analysis

import (
	"cmp"
	"math"
	"slices"

	"graftsim/internal/stats"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
)

// Crossing is a place on a line where the winner changes.
type Crossing struct {
	stats.Crossing
	Below, Above *Variant       // the winners on each side
	After        int            // the stop that it follows
	Cause        *metric.Metric // the line's own, or that of a limit or a standard which one of them passes
	Trend        bool           // it is that of a fit through many maps
	Replications int
}

// Sure are the crossings with a sure winner on each side.
func Sure(crossings []Crossing) []Crossing {
	return keep(crossings, func(c Crossing) bool { return c.Sure })
}

// SameChange reports whether two crossings have the same winners on each side.
func (l *Line) SameChange(p, q Crossing) bool {
	return p.Below.Get(l.Choice) == q.Below.Get(l.Choice) && p.Above.Get(l.Choice) == q.Above.Get(l.Choice)
}

// fewestForTrend is the number of maps from which their scatter about a trend can be judged.
const fewestForTrend = 6

func (a *Analysis) crossings(l *Line) (found []Crossing) {
	if l.Key == FileKey && len(l.Stops) >= fewestForTrend {
		return l.trend()
	}
	for i := range len(l.Stops) - 1 {
		if l.Stops[i].X == l.Stops[i+1].X { // maps of one size are in no order
			return nil
		}
	}
	for i := range len(l.Stops) - 1 {
		below, above := l.Stops[i].Winner(), l.Stops[i+1].Winner()
		if below == nil || above == nil || below.Get(l.Choice) == above.Get(l.Choice) {
			continue
		}
		c := a.crossing(l, Crossing{Below: below, Above: above, After: i})
		// Where the means wobble about each other, several changes lie in one interval.
		repeats := slices.ContainsFunc(found, func(earlier Crossing) bool {
			return earlier.Sure && earlier.High > c.Low && l.SameChange(earlier, c)
		})
		c.Sure = c.Sure && !repeats
		found = append(found, c)
	}
	return found
}

// crossing places a change of winner. The new one takes over once it may win, and is ahead or the old one may not.
func (a *Analysis) crossing(l *Line, c Crossing) Crossing {
	before, after := l.Stops[c.After], l.Stops[c.After+1]
	c.Replications = min(before.Shared, after.Shared)
	ends := l.passes(c, l.Metric, func(s Stop) stats.Sample {
		old, next := l.like(c.Below, s.Entrants), l.like(c.Above, s.Entrants)
		if old == nil || next == nil {
			return nil
		}
		if l.Maximise {
			old, next = next, old
		}
		return stats.Subtract(old.scores(l.Metric), next.scores(l.Metric), l.Metric.Resolution())
	})
	var begins []Crossing
	for _, b := range a.bars() {
		ends = append(ends, l.passes(c, b.metric, func(s Stop) stats.Sample {
			return b.excess(l.like(c.Below, s.Entrants), s)
		})...)
		begins = append(begins, l.passes(c, b.metric, func(s Stop) stats.Sample {
			return scaled(b.excess(l.like(c.Above, s.Entrants), s), -1)
		})...)
	}
	byPlace := func(p, q Crossing) int { return cmp.Compare(p.At, q.At) }
	if len(ends) > 0 {
		begins = append(begins, slices.MinFunc(ends, byPlace))
	}
	if len(begins) > 0 {
		return slices.MaxFunc(begins, byPlace)
	}
	// Nothing that can be interpolated explains it: a value is missing on one side.
	c.Cause = l.Metric
	c.Crossing = stats.Crossing{At: (before.X + after.X) / 2, Low: before.X, High: after.X}
	c.Sure = before.Sure(l.Choice) && after.Sure(l.Choice)
	return c
}

// passes is a crossing at the place where a difference rises through zero, or nothing if it does not in that stretch.
func (l *Line) passes(c Crossing, cause *metric.Metric, difference func(Stop) stats.Sample) []Crossing {
	var xs []float64
	var samples []stats.Sample
	index := 0
	for i, s := range l.Stops {
		sample := difference(s)
		if i == c.After {
			index = len(xs)
		}
		if len(sample) > 0 {
			xs, samples = append(xs, s.X), append(samples, sample)
		} else if i == c.After || i == c.After+1 {
			return nil
		}
	}
	place, found := stats.Cross(xs, samples, index)
	if !found {
		return nil
	}
	c.Crossing, c.Cause = place, cause
	return []Crossing{c}
}

// A bar is what a variant must keep to if it is to win: a goal's limit, or else a standard of quality.
type bar struct {
	metric *metric.Metric
	limit  *goal.Limit // nil for a standard, which each stop sets for itself
}

func (a *Analysis) bars() (bars []bar) {
	for _, loss := range goal.Losses(a.Goal) {
		bars = append(bars, bar{loss.Metric, new(goal.Under(loss.Name, loss.Most))})
	}
	if a.Goal == nil {
		return append(bars, bar{metric: metric.MissedRatio}, bar{metric: metric.Staleness})
	}
	for _, l := range a.Goal.Limits {
		bars = append(bars, bar{a.Limited(l), &l})
	}
	return bars
}

// excess is how far a variant is beyond the bar in each replication, and negative within it.
func (b bar) excess(v *Variant, s Stop) stats.Sample {
	if v == nil {
		return nil
	}
	if b.limit != nil {
		excesses := v.scores(b.metric)
		for i, o := range excesses {
			excesses[i].Value = b.limit.Excess(o.Value)
		}
		return excesses
	}
	at := slices.IndexFunc(s.standards, func(set standard) bool { return set.metric == b.metric })
	if at < 0 {
		return nil
	}
	most := s.standards[at].setBy.sample(func(r *Run) float64 { return allowed(b.metric, r.Values[b.metric.Column]) })
	return stats.Subtract(v.values(b.metric), most, 0)
}

func scaled(s stats.Sample, factor float64) stats.Sample {
	s = slices.Clone(s)
	for i := range s {
		s[i].Value *= factor
	}
	return s
}

// trend sets the usual winner of the smaller maps against that of the larger. Real maps differ in much besides
// their size, so the winner may change from each to the next, and only a fit says where size turns the scale.
func (l *Line) trend() []Crossing {
	third := (len(l.Stops) + 2) / 3
	below, above := l.usualWinner(l.Stops[:third]), l.usualWinner(l.Stops[len(l.Stops)-third:])
	if below == nil || above == nil || below.Get(l.Choice) == above.Get(l.Choice) {
		return nil
	}
	var xs, shares []float64
	for _, s := range l.Stops {
		old, next := l.like(below, s.Entrants), l.like(above, s.Entrants)
		if old == nil || next == nil {
			continue
		}
		if ratio := gapOf(l.Metric, old, next).Relative; ratio.Mean > -1 {
			xs, shares = append(xs, s.X), append(shares, l.sign()*math.Log1p(ratio.Mean))
		}
	}
	if len(xs) < fewestForTrend {
		return nil
	}
	place, found := stats.CrossTrend(xs, shares)
	if !found {
		return nil
	}
	after := slices.IndexFunc(l.Stops, func(s Stop) bool { return s.X > place.At }) - 1
	return []Crossing{{place, below, above, after, l.Metric, true, l.Stops[after].Shared}}
}

func (l *Line) usualWinner(stops []Stop) *Variant {
	var winners []*Variant
	for _, s := range stops {
		if v := s.Winner(); v != nil {
			winners = append(winners, v)
		}
	}
	if len(winners) == 0 {
		return nil
	}
	return slices.MaxFunc(GroupBy(winners, []string{l.Choice}), func(p, q []*Variant) int { return len(p) - len(q) })[0]
}

// paperCrossings are where the paper's fixed prices change their pick among the same entrants. Where its formulas
// do not hold, as with a margin, the prices are put on the receptions, joins and leaves that were counted.
func (l *Line) paperCrossings() (found []Crossing) {
	if l.Metric == metric.PapersCost || l.Key == FileKey {
		return nil
	}
	cost := metric.PapersCost
	for _, s := range l.Stops {
		if slices.ContainsFunc(s.Entrants, func(v *Variant) bool { return v.Mean(metric.PapersCost).N == 0 }) {
			cost = metric.CountedCost
		}
	}
	pick := func(s Stop) *Variant {
		return slices.MinFunc(s.Entrants, func(p, q *Variant) int {
			return cmp.Compare(p.Mean(cost).Mean, q.Mean(cost).Mean)
		})
	}
	for i := range len(l.Stops) - 1 {
		c := Crossing{Below: pick(l.Stops[i]), Above: pick(l.Stops[i+1]), After: i}
		if c.Below.Runs[0].Detail.Strategy == c.Above.Runs[0].Detail.Strategy {
			continue
		}
		found = append(found, l.passes(c, cost, func(s Stop) stats.Sample {
			old, next := l.like(c.Below, s.Entrants), l.like(c.Above, s.Entrants)
			if old == nil || next == nil {
				return nil
			}
			return stats.Subtract(old.values(cost), next.values(cost), 0)
		})...)
	}
	return found
}

// Boundaries divide a line among its winners, in ascending order: the crossings, less the wobbles within a sure one,
// and the places halfway to a stop at which none may win.
func (l *Line) Boundaries() []Crossing {
	sure := Sure(l.Crossings)
	found := keep(l.Crossings, func(c Crossing) bool {
		return c.Sure || !slices.ContainsFunc(sure, func(s Crossing) bool {
			return s.Low <= c.At && c.At <= s.High && l.like(c.Above, []*Variant{s.Below, s.Above}) != nil
		})
	})
	for i, after := range l.Stops[1:] {
		if before := l.Stops[i]; (before.Winner() == nil) != (after.Winner() == nil) {
			halfway := stats.Crossing{At: (before.X + after.X) / 2, Low: before.X, High: after.X}
			found = append(found, Crossing{Crossing: halfway, Below: before.Winner(), Above: after.Winner(), After: i})
		}
	}
	slices.SortStableFunc(found, func(p, q Crossing) int { return p.After - q.After })
	return found
}
