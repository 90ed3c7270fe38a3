package analysis

import (
	"cmp"
	"math"
	"slices"
)

// Survey is what a search tried in one field. The best of many noisy means is
// too good, so these figures show the lie of the land and decide nothing.
type Survey struct {
	Answer  *Variant // as measured afresh; nil if no finalist has a value of the goal
	Tried   []*Variant
	Effects []Effect // of each key that the search chose, the one that matters most first
}

// Effect is what became of a search's answer when one key alone was changed.
type Effect struct {
	Key    string
	Others []*Variant // that differ from the answer in this key alone; with none, the effect is unknown
	Change float64    // the largest relative change in the main measure, without its sign
	At     *Variant   // the one of Others with that change
	Breaks bool       // some other value breaks a limit that the answer keeps
	Idle   bool       // every other value gave the same value of every metric
}

// Surveys has one for each decision, or none if no search led to the study.
func (a *Analysis) Surveys() (surveys []Survey) {
	tried := variantsOf(a.Searched, a.Keys, len(a.Catalogue.All))
	if len(tried) == 0 {
		return nil
	}
	for _, v := range tried {
		v.Breaks = a.broken(v)
	}
	for _, d := range a.Decisions {
		given := keep(d.Given, func(key string) bool { return slices.Contains(a.Keys, key) })
		s := Survey{Tried: alike(tried, d.All[0], given)}
		if ranked := slices.Concat(d.Order, d.Breaking); len(ranked) > 0 {
			s.Answer = ranked[0]
			for _, key := range Varying(s.Tried, a.Keys) {
				s.Effects = append(s.Effects, a.effect(key, s))
			}
		}
		slices.SortStableFunc(s.Effects, func(p, q Effect) int { return cmp.Compare(q.weight(), p.weight()) })
		surveys = append(surveys, s)
	}
	return surveys
}

// alike are the variants that agree with one in some keys.
func alike(variants []*Variant, like *Variant, keys []string) []*Variant {
	wanted := like.identity(keys)
	return keep(variants, func(v *Variant) bool { return v.identity(keys) == wanted })
}

// effect compares on the replications that both have, since a replication moves all candidates alike.
func (a *Analysis) effect(key string, s Survey) Effect {
	e := Effect{Key: key}
	line := alike(s.Tried, s.Answer, Without(a.Keys, key))
	at := slices.IndexFunc(line, func(v *Variant) bool { return v.Get(key) == s.Answer.Get(key) })
	if at < 0 || len(line) < 2 {
		return e
	}
	answer := line[at]
	e.Others = keep(line, func(v *Variant) bool { return v != answer })
	equal, pairs := identical(line)
	e.Idle = equal && pairs > 0
	for _, v := range e.Others {
		gap := gapOf(a.Main.Metric, v, answer).Relative
		if gap.N > 0 && math.Abs(gap.Mean) > e.Change {
			e.Change, e.At = math.Abs(gap.Mean), v
		}
		e.Breaks = e.Breaks || len(a.broken(v)) > 0 && len(a.broken(answer.on(v))) == 0
	}
	return e
}

// on is the variant on those of its replications that another has too.
func (v *Variant) on(other *Variant) *Variant {
	var runs []Run
	for _, r := range v.Runs {
		if slices.ContainsFunc(other.Runs, func(o *Run) bool { return o.Replication == r.Replication }) {
			runs = append(runs, *r)
		}
	}
	if len(runs) == 0 {
		return v
	}
	return variantsOf(runs, nil, len(v.means))[0]
}

// weight orders keys. Breaking a limit counts as much as a tenth of the goal, and an unknown effect as little.
func (e Effect) weight() float64 {
	switch {
	case e.Idle:
		return -1
	case e.Breaks:
		return max(e.Change, 0.1)
	}
	return e.Change
}

// IdleKeys are those that do nothing to the answer.
func (s Survey) IdleKeys() (keys []string) {
	for _, e := range s.Effects {
		if e.Idle {
			keys = append(keys, e.Key)
		}
	}
	return keys
}

// weighKeys has a search's answers named by the keys that matter, the most first.
// The finalists alone would not do: they differ in just the keys that matter least.
func (a *Analysis) weighKeys() {
	const mostNamed = 5 // beside those that tell the finalists apart
	surveys := a.Surveys()
	if len(surveys) == 0 {
		return
	}
	a.Inert = surveys[0].IdleKeys()
	for i, s := range surveys {
		idle := s.IdleKeys()
		a.Inert = keep(a.Inert, func(key string) bool { return slices.Contains(idle, key) })
		d := a.Decisions[i]
		apart := Varying(d.All, a.Keys)
		d.Choices = nil
		for rank, e := range s.Effects {
			if !e.Idle && (rank < mostNamed || slices.Contains(apart, e.Key)) {
				d.Choices = append(d.Choices, e.Key)
			}
		}
	}
}
