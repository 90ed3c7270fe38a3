package analysis

import (
	"cmp"
	"slices"
	"strings"

	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
)

// A variant is materially worse if it misses a further 1% of the updates, or if its states are older by a quarter
// and by more than a frame of a 60 Hz screen.
const (
	materialMisses        = 0.01
	materialStaleness     = 0.25
	materialStalenessInMs = 1000.0 / 60
)

// A standard is the best that a field does in one side of quality.
type standard struct {
	metric *metric.Metric
	setBy  *Variant
}

// allowed is the worst value that is no worse than one in a way that matters.
func allowed(quality *metric.Metric, best float64) float64 {
	if quality == metric.MissedRatio {
		return best + materialMisses
	}
	return best + max(materialStaleness*best, materialStalenessInMs)
}

// qualities are what a variant could give up to win by a metric. A formula knows of no quality, and a time
// is itself a side of it.
func qualities(m *metric.Metric) []*metric.Metric {
	switch {
	case strings.HasPrefix(m.Name, "model."), strings.Contains(m.Name, "missed"):
		return nil
	case m.Unit == metric.Milliseconds, m.FollowsAge():
		return []*metric.Metric{metric.MissedRatio}
	}
	return []*metric.Metric{metric.MissedRatio, metric.Staleness}
}

// Trade is a variant that may be better than a contest's first, at a price in quality.
type Trade struct {
	Gain  Gap // by the contest's metric, from the first
	Price Gap // from the first if that is material, and otherwise from the best in that quality
}

// atEqualQuality holds the contest again without the inferior variants, but for those that lose all the same.
// Completeness comes first, and staleness is judged among the complete, so some variant always remains.
func (c *Contest) atEqualQuality() *Contest {
	if c.Shared == 0 {
		return c
	}
	sound, inferior := c.Order, map[*Variant]Gap{}
	var standards []standard
	for _, q := range qualities(c.Metric) {
		measured := keep(sound, func(v *Variant) bool { return v.Mean(q).N > 0 })
		if len(measured) == 0 {
			continue
		}
		best := slices.MinFunc(measured, func(v, w *Variant) int { return cmp.Compare(v.Mean(q).Mean, w.Mean(q).Mean) })
		standards = append(standards, standard{q, best})
		for _, v := range measured {
			if materiallyWorse(q, v, best) {
				inferior[v] = gapOf(q, v, best)
			}
		}
		sound = keep(sound, func(v *Variant) bool { return inferior[v].Of == nil })
	}
	trades := c.trades(sound[0], inferior)
	if len(trades) > 0 {
		traded := map[*Variant]bool{}
		for _, t := range trades {
			traded[t.Gain.Of] = true
		}
		f := c.Field
		f.Variants = keep(f.Variants, func(v *Variant) bool { return !traded[v] })
		c = newContest(c.Objective, f)
	}
	c.Inferior, c.Trades, c.standards = inferior, trades, standards
	return c
}

func materiallyWorse(quality *metric.Metric, v, than *Variant) bool {
	return v.Mean(quality).Mean > allowed(quality, than.Mean(quality).Mean)
}

func (c *Contest) trades(first *Variant, inferior map[*Variant]Gap) (trades []Trade) {
	for _, v := range c.Order {
		price, isInferior := inferior[v]
		if !isInferior {
			continue
		}
		loss := gapOf(c.Metric, v, first)
		gain := loss
		if c.Maximise {
			loss = gapOf(c.Metric, first, v)
		}
		if loss.likely() {
			continue
		}
		if materiallyWorse(price.Metric, v, first) {
			price = gapOf(price.Metric, v, first)
		}
		trades = append(trades, Trade{gain, price})
	}
	return trades
}

// Death is a loss that a variant has too much of.
type Death struct {
	*metric.Metric
	Value float64 // its mean or, if only some runs have too much, the most that one has
	Runs  int     // how many those are; 0 if it is the mean
}

// CauseOfDeath has no Metric if the variant has none.
func (a *Analysis) CauseOfDeath(v *Variant) Death {
	for _, loss := range goal.Losses(a.Goal) {
		mean, over := v.Mean(loss.Metric).Mean, v.Over(loss.Metric, loss.Most)
		switch {
		case len(over) == len(v.Runs), !loss.Backlog && mean > loss.Most:
			return Death{Metric: loss.Metric, Value: mean}
		case loss.Backlog && float64(len(over))/float64(len(v.Runs)) > metric.Tolerated:
			return Death{loss.Metric, over[0].Values[loss.Column], len(over)}
		}
	}
	return Death{}
}

// Over returns the runs that have more than so much of a metric, the one with the most first.
func (v *Variant) Over(m *metric.Metric, most float64) []*Run {
	over := keep(v.Runs, func(r *Run) bool { return r.Values[m.Column] > most })
	slices.SortStableFunc(over, func(p, q *Run) int { return cmp.Compare(q.Values[m.Column], p.Values[m.Column]) })
	return over
}

func (a *Analysis) isDead(v *Variant) bool { return v.Silent() || a.CauseOfDeath(v).Metric != nil }

// Silent reports whether no update that a player needed arrived, in most replications.
func (v *Variant) Silent() bool {
	return 2*count(v.Runs, func(r *Run) bool { return metric.Silent(r.Values) }) > len(v.Runs)
}
