package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/format"
	"graftsim/results/internal/goal"
)

func (r *Report) verdict() string {
	var text string
	contests := each(r.Decisions, func(d *analysis.Decision) *analysis.Contest { return d.Contest })
	contested := slices.DeleteFunc(slices.Clone(contests), func(c *analysis.Contest) bool { return !c.Contested() })
	switch {
	case len(r.Decisions) == 0:
		return ""
	case len(r.Choices) > 0 && len(analysis.Without(r.Choices, r.Inert...)) == 0 && r.Goal == nil:
		return format.Sentences(r.inertKey(r.Choices[0]), r.deaths())
	case len(r.Inert) > 0 && len(r.Searched) > 0 && len(r.Decisions) == 1 && len(r.Decisions[0].Choices) == 0:
		text = format.Sentences(r.inertKey(r.Inert[0]), r.goal(r.Decisions[0]))
	case r.Goal != nil && len(r.Decisions) == 1:
		text = r.goal(r.Decisions[0])
	case r.Goal != nil:
		text = r.aim() + ": " + r.outcomes(contests) + "." + r.doubtsSomewhere()
	case slices.ContainsFunc(r.Decisions, lostToDeath):
		text = "By " + measure(contests) + ", " + r.outcomes(contests) + "."
	case len(contested) == 0 && len(r.Implied) == 0:
		return r.deaths()
	case len(contested) == 0:
		return format.Sentences("No winner is named: the variants differ in "+r.shorts(r.Implied)+
			", so they do not face the same conditions.", r.deaths())
	default:
		text = "By " + measure(contested) + ", " + r.outcomes(contested) + "." + r.leaning(contested)
	}
	text = format.Sentences(text, r.borderline(), r.firstTrade(), r.deaths(), r.hollowWin(), r.saturatedWin(),
		r.heldBack(), r.unlike())
	if at := slices.IndexFunc(contested, func(c *analysis.Contest) bool { return c.Steady }); at >= 0 {
		text += fmt.Sprintf(" A lead that never varies gives no interval, so %d replications do not make it a win.",
			contested[at].Shared)
	}
	if r.unreplicated() && r.Decisions[0].Shared > 0 {
		text += " One replication gives no intervals."
	}
	if d := r.Decisions[0]; len(r.Decisions) == 1 && d.Shared > 1 && !analysis.Paired(d.Order) {
		text += fmt.Sprintf(" This rests on the %d replications that all have.", d.Shared)
	}
	if len(r.Missing) > 0 {
		text += " Some runs are missing."
	}
	return text
}

// unlike warns of named variants that are not the same game on the same network.
func (r *Report) unlike() string {
	switch {
	case len(r.Implied) == 0:
		return ""
	case len(r.Decisions[0].Given) == 0:
		return "The variants differ in " + r.shorts(r.Implied) + ", so they do not face the same conditions."
	}
	return "Only variants with the same " + r.shorts(r.Implied) + " are compared."
}

// aim words the goal, as in "Least link bytes with missed updates under 1%".
func (r *Report) aim() string {
	return extreme(r.Main, "Least ", "Most ") + r.Main.Metric.Title + r.withinLimits()
}

func (r *Report) withinLimits() string {
	if len(r.Limits()) == 0 {
		return ""
	}
	return " with " + strings.Join(each(r.Goal.Limits, r.limit), " and ")
}

// goal answers the goal in one field, with any doubt about the limits.
func (r *Report) goal(d *analysis.Decision) string {
	if len(d.Doubts()) == 0 || d.Shared == 0 {
		return r.answer(d)
	}
	text := r.answer(d) + " Its mean keeps the limit on " + r.titles(d.Doubts()) + ", but its interval does not."
	if sure := slices.IndexFunc(d.Order, func(v *variant) bool { return len(v.Doubts) == 0 }); sure >= 0 {
		v := d.Order[sure]
		text += fmt.Sprintf(" The best that surely keeps the limits is %s (%s).", r.entrant(d.Contest, v),
			show(v, d.Metric))
	}
	return text
}

func (r *Report) titles(limits []goal.Limit) string {
	return format.List(analysis.Distinct(each(limits, func(l goal.Limit) string { return r.Limited(l).Title })))
}

// inDoubt ends a clause that puts a variant first, if its intervals do not keep the limits.
func (r *Report) inDoubt(v *variant) string {
	if len(v.Doubts) == 0 {
		return ""
	}
	return ", though its limit on " + r.titles(v.Doubts) + " is in doubt"
}

func (r *Report) answer(d *analysis.Decision) string {
	text := r.aim() + r.at(d.All[0], d.Given) + ": "
	switch {
	case len(d.Order) == 0 && len(d.Breaking) == 0 && len(d.Dead) > 0:
		return text + "no variant qualifies."
	case len(d.Order) == 0 && len(d.Breaking) == 0:
		return text + "no variant has a value of it."
	case len(d.Order) == 0:
		return text + "no variant qualifies. The closest is " + r.entrant(d.Contest, d.Breaking[0]) + ", " +
			r.breach(d.Breaking[0]) + "."
	case d.Shared == 0:
		return text + r.outcome(d.Contest, false) + "."
	}
	best, m := d.Order[0], r.Main.Metric
	mean := format.Quantity(m.Unit, best.Mean(m))
	if n := best.Mean(m).N; n == 0 {
		mean = "none at all"
	} else if n < len(best.Runs) {
		mean += fmt.Sprintf(" in the %d of %d replications that had any", n, len(best.Runs))
	}
	if d.Tied && len(r.Searched) > 0 { // finalists differ in what matters least, and the answer is what they share
		return text + r.entrant(d.Contest, best) + ", in a tie, with " + mean + "."
	}
	if len(d.Contenders) == 1 && (d.Shared > 1 || len(d.Order) == 1 || r.unreplicated()) {
		return text + r.entrant(d.Contest, best) + ", with " + mean + "."
	}
	if d.Tied || d.Steady || len(d.Contenders) == 1 {
		return text + r.outcome(d.Contest, false) + ", with " + mean + "."
	}
	return text + r.outcome(d.Contest, false) + ". The " + extreme(r.Main, "lowest", "highest") + " mean is that of " +
		format.List(r.labels(d.Leaders(), d.Choices)) + ", with " + mean + "."
}

// breach words the limit that a variant is furthest from keeping.
func (r *Report) breach(v *variant) string {
	l := v.Breaks[0]
	m := r.Limited(l)
	if unknown := math.IsNaN(v.Score(m)); unknown && v.Mean(m).N > 0 {
		return "which in some replications has no value of " + m.Title
	} else if unknown {
		return "which has no value of " + m.Title
	}
	return fmt.Sprintf("with %s at %s, not %s", m.Title, show(v, m), r.bound(l))
}

// doubtsSomewhere names the limits that the best of some settings keep only in the mean.
func (r *Report) doubtsSomewhere() string {
	var doubts []goal.Limit
	for _, d := range r.Decisions {
		doubts = append(doubts, d.Doubts()...)
	}
	if len(doubts) == 0 {
		return ""
	}
	return " In some settings the best keeps the limit on " + r.titles(doubts) +
		" with its mean, but not with its interval."
}

// borderline says whether a better variant breaks its limits only in the mean.
func (r *Report) borderline() string {
	at := slices.IndexFunc(r.Decisions, func(d *analysis.Decision) bool { return d.Borderline != nil })
	if at < 0 {
		return ""
	}
	d := r.Decisions[at]
	return "More replications may bring " + r.entrant(d.Contest, d.Borderline) + r.at(d.Borderline, d.Given) +
		" within the limits, and its mean is better."
}

// outcome says how a contest ended. A brief outcome does not name those that could not be told apart.
func (r *Report) outcome(c *analysis.Contest, brief bool) string {
	if len(c.Order) == 0 {
		return "no variant qualifies"
	}
	const mostNamed = 3
	first, names, agreed := r.entrant(c, c.Order[0]), format.List(r.labels(c.Contenders, c.Choices)), c.Agreed()
	wins := " wins"
	if c.Shared == 1 {
		wins = extreme(c.Objective, " was lowest", " was highest")
	}
	if c.Shared == 1 && !r.unreplicated() {
		wins += " in the one replication that all have"
	}
	doubt := ""
	if len(c.Doubts()) > 0 {
		doubt = " with a limit in doubt"
		wins = " leads" + doubt
	}
	switch {
	case !c.Contested():
		return "only " + first + " qualifies" + doubt
	case c.Shared == 0:
		return "the variants cannot be compared, since no replication has a result for all of them"
	case len(c.Contenders) == 1:
		return first + wins
	case c.Tied && len(c.Contenders) == len(c.Order):
		return "all tie" + doubt
	case len(agreed) > 0 && brief:
		return r.label(c.Order[0], agreed) + wins
	case len(agreed) > 0 && c.Tied:
		return r.label(c.Order[0], agreed) + wins + ", with a tie as to " +
			r.shorts(analysis.Varying(c.Contenders, c.Choices))
	case len(agreed) > 0:
		return r.label(c.Order[0], agreed) + wins + ", though its best " +
			r.shorts(analysis.Varying(c.Contenders, c.Choices)) + " is not clear"
	case c.Tied && brief && len(c.Contenders) > mostNamed:
		return "several tie" + doubt
	case c.Tied:
		return names + " tie" + doubt
	case c.Steady:
		return first + extreme(c.Objective, " was always lowest", " was always highest") + doubt
	case brief || len(c.Contenders) > 2: // each is near the best, but they may differ from each other
		return "there is no clear winner"
	}
	return names + " cannot be told apart"
}

// outcomes sums up one measure over all settings.
func (r *Report) outcomes(contests []*analysis.Contest) string {
	settings := max(len(r.Settings), len(contests))
	if contests[0].Metric == r.Main.Metric {
		settings = len(r.Decisions)
	}
	if len(r.Implied) > 0 {
		settings = len(contests) // a variant with conditions of its own has no rival
	}
	if settings == 1 {
		return r.outcome(contests[0], false)
	}
	const most = 3
	groups := analysis.Partition(contests, func(c *analysis.Contest) string { return r.outcome(c, true) })
	if len(groups) > most {
		slices.SortStableFunc(groups, func(a, b []*analysis.Contest) int { return len(b) - len(a) })
	}
	parts := each(analysis.First(groups, most), func(same []*analysis.Contest) string {
		return r.outcome(same[0], true) + r.where(same, settings)
	})
	if len(groups) > most {
		parts = append(parts, "the rest vary")
	}
	return strings.Join(parts, "; ")
}

// leaning says what the best means have in common, where the replications do not settle it.
func (r *Report) leaning(contests []*analysis.Contest) string {
	firsts := slices.Concat(each(contests, (*analysis.Contest).Leaders)...)
	common := analysis.Without(r.Choices, analysis.Varying(firsts, r.Choices)...)
	unsettled := func(c *analysis.Contest) bool {
		return c.Shared > 1 && !c.Tied && !c.Steady && len(analysis.Varying(c.Contenders, common)) > 0
	}
	if !slices.ContainsFunc(contests, unsettled) || len(contests) == 1 && len(contests[0].Contenders) < 3 {
		return ""
	}
	opening := " The "
	if len(contests) > 1 {
		opening = " In each setting the "
	}
	return opening + extreme(r.Main, "lowest", "highest") + " mean is that of " + r.label(firsts[0], common) + "."
}
