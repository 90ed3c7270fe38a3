package analysis

import (
	"cmp"
	"slices"
	"strings"

	"graftsim/results/internal/metric"
)

// Tuning is a combination of the other choices at its best values of the tuned keys.
type Tuning struct {
	Pick  *Variant
	Equal []*Variant // the pick, and those of its family that equal it by every measure
	Any   []string   // the tuned keys that make no difference to it
	AtEnd []string   // those in which it lies at an end of the values that ran, so a better one may lie beyond
}

// tunedKeys are a strategy's numbers, such as its grid and margin, or else a choice on the axis.
// Some other choice must remain, for them to be tuned for.
func (a *Analysis) tunedKeys() []string {
	if len(a.Choices) < 2 || len(a.Decisions) != len(a.Settings) || len(a.Searched) > 0 {
		return nil
	}
	live := Without(a.Choices, a.Inert...)
	keys := keep(live, func(key string) bool { return strings.HasPrefix(key, "grouping.") && a.places(key) > 0 })
	switch {
	case len(keys) > 0 && len(keys) < len(a.Choices):
		return keys
	case slices.Contains(live, "grouping.grid"):
		return []string{"grouping.grid"}
	}
	return keep(live, func(key string) bool { return key == a.Axis })
}

func (a *Analysis) tune() {
	a.Tuned = a.tunedKeys()
	for _, d := range a.Decisions {
		if len(a.Tuned) == 0 || d.Shared == 0 && len(d.Order) > 0 {
			continue
		}
		for _, family := range GroupBy(a.BestFirst(d.Contest, d.All), Without(a.Choices, a.Tuned...)) {
			d.Tuned = append(d.Tuned, a.tuning(family))
		}
	}
}

// BestFirst orders all of a contest's field: those that may win, the inferior from the least so, those that
// break a limit from the closest, and the rest by their means. So the first of any family is that family at its best.
func (a *Analysis) BestFirst(c *Contest, field []*Variant) []*Variant {
	sound := keep(c.Order, func(v *Variant) bool { return c.Inferior[v].Of == nil })
	inferior := keep(field, func(v *Variant) bool { return c.Inferior[v].Of != nil })
	inferior = a.InOrder(c.Metric, inferior)
	slices.SortStableFunc(inferior, func(p, q *Variant) int { return cmp.Compare(c.shortfall(p), c.shortfall(q)) })
	living := keep(field, func(v *Variant) bool { return !v.Dead })
	deployable := keep(living, func(v *Variant) bool { return !v.Excluded })
	unbroken := keep(living, func(v *Variant) bool { return len(v.Breaks) == 0 })
	return Distinct(slices.Concat(sound, inferior, a.closestFirst(deployable), a.InOrder(c.Metric, unbroken),
		living, field))
}

// shortfall is how many times the allowed margin an inferior variant is from the standard, in whole numbers:
// among those that are about as bad, cost decides.
func (c *Contest) shortfall(v *Variant) int {
	g := c.Inferior[v]
	best := g.From.Mean(g.Metric).Mean
	return int((v.Mean(g.Metric).Mean - best) / (allowed(g.Metric, best) - best))
}

// tuning describes a family whose best comes first. Nothing better lies beyond an end that only quality drove it to.
func (a *Analysis) tuning(family []*Variant) Tuning {
	t := Tuning{Pick: family[0]}
	measures := append([]*metric.Metric{a.Main.Metric}, a.Ranked...)
	equals := func(v *Variant) bool {
		return !slices.ContainsFunc(measures, func(m *metric.Metric) bool {
			return !slices.Equal(v.scores(m), t.Pick.scores(m))
		})
	}
	t.Equal = keep(family, equals)
	for _, key := range a.Tuned {
		others := Without(a.Tuned, key)
		line := keep(family, func(v *Variant) bool { return v.identity(others) == t.Pick.identity(others) })
		if len(line) > 1 && count(line, equals) == len(line) {
			t.Any = append(t.Any, key)
		} else if a.atEnd(t.Pick, key) && a.better(t.Pick, Without(line, t.Pick)) == nil {
			t.AtEnd = append(t.AtEnd, key)
		}
	}
	return t
}

// atEnd reports whether a better value of a key may lie beyond those that ran. Nothing lies below 0.
func (a *Analysis) atEnd(v *Variant, key string) bool {
	x, numeric := v.Place(key)
	low, high := a.span(key)
	return numeric && (x == high || x == low && low > 0)
}

// Picks are the best of each combination of the other choices.
func (d *Decision) Picks() (variants []*Variant) {
	for _, t := range d.Tuned {
		variants = append(variants, t.Pick)
	}
	return variants
}
