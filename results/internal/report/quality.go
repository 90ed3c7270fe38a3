package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"graftsim/internal/units"
	"graftsim/results/internal/analysis"
	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
)

// measure names what some contests were by, and says so if quality kept a variant from winning one.
func measure(contests []*analysis.Contest) string {
	if slices.ContainsFunc(contests, func(c *analysis.Contest) bool { return len(c.Trades) > 0 }) {
		return contests[0].Metric.Title + " at equal quality"
	}
	return contests[0].Metric.Title
}

// trades gives, for each setting, the best that does not win because it is less complete or staler.
func (r *Report) trades() (found []Finding) {
	for _, d := range r.Decisions {
		for _, t := range analysis.First(d.Trades, 1) {
			found = append(found, r.trade(d, t))
		}
	}
	return found
}

func (r *Report) trade(d *analysis.Decision, t analysis.Trade) Finding {
	v, first, quality := t.Gain.Of, r.entrant(d.Contest, t.Gain.From), t.Price.Metric
	gain := by(t.Gain, "above", "below")
	if gap := t.Gain.Difference; gap.Mean == 0 || gap.Sign() == 0 && !gap.Constant() {
		gain = "not surely different from"
	}
	price := "its " + quality.Title + " is " + show(v, quality)
	if quality == metric.MissedRatio {
		price = "it misses " + show(v, quality) + " of updates"
	}
	if gap := t.Price.Difference; gap.N > 1 && gap.Sign() == 0 && !gap.Constant() {
		price = "in the mean, though not surely, " + price
	}
	text := fmt.Sprintf("A trade%s: %s is %s %s in %s, but %s, against %s for %s.",
		r.at(v, analysis.Without(d.Given, r.Implied...)), r.entrant(d.Contest, v), gain, first, d.Metric.Title,
		price, show(t.Price.From, quality), r.entrant(d.Contest, t.Price.From))
	return Finding{"trade", d.Metric, text, []*variant{v, t.Gain.From}, IntervalOf(t.Gain.Difference)}
}

// passedOver ends a clause on some contests with the variants whose means are better, at a price in quality.
func (r *Report) passedOver(contests []*analysis.Contest) string {
	var names []string
	for _, c := range contests {
		for _, t := range c.Trades {
			if gap := t.Gain.Difference.Mean; gap != 0 && gap > 0 == c.Maximise {
				names = append(names, r.entrant(c, t.Gain.Of))
			}
		}
	}
	if len(names) == 0 {
		return ""
	}
	better := extreme(contests[0].Objective, "lower", "higher")
	return "; it can be " + better + " with " + format.List(analysis.Distinct(names)) + ", at a price in quality"
}

// firstTrade is for the verdict.
func (r *Report) firstTrade() string {
	trades := r.trades()
	switch len(trades) {
	case 0:
		return ""
	case 1:
		return trades[0].Text
	}
	return fmt.Sprintf("%s There is a trade in %d settings.", trades[0].Text, len(trades))
}

// lostToDeath reports whether a setting had rivals, and too few of them deliver enough for a contest.
func lostToDeath(d *analysis.Decision) bool {
	return len(d.Dead) > 0 && len(d.All) > 1 && !d.Contested()
}

// nothingCompetes reports whether only conditions are swept, and no goal makes rivals of them.
func (r *Report) nothingCompetes() bool { return len(r.Choices) == 0 && r.Goal == nil }

// deaths names the variants that are dead, unless a limit rules them out anyway.
func (r *Report) deaths() string {
	dead := slices.DeleteFunc(slices.Clone(r.Variants), func(v *variant) bool { return !v.Dead || v.Excluded })
	someoneQualifies := slices.ContainsFunc(r.Variants, (*variant).Eligible)
	dead = slices.DeleteFunc(dead, func(v *variant) bool { return len(v.Breaks) > 0 && someoneQualifies })
	if len(dead) == 0 {
		return ""
	}
	v := dead[0]
	what := "No update that a player needs arrives"
	if death := r.CauseOfDeath(v); !v.Silent() {
		what = fmt.Sprintf("The %s reached %s", death.Title, format.Amount(death.Unit, death.Value))
		if death.Runs > 0 {
			what += fmt.Sprintf(" (too much in %d of %d replications)", death.Runs, len(v.Runs))
		}
	}
	if len(r.Variants) == 1 {
		return what + "."
	}
	outcome, likewise := "it cannot win", "nor can"
	if r.nothingCompetes() {
		outcome, likewise = "the game does not work there", "nor does it in"
	}
	if len(dead) > 1 {
		outcome += fmt.Sprintf("; %s %s", likewise, format.List(each(dead[1:], r.fullLabel)))
	}
	return fmt.Sprintf("%s in %s, so %s.", what, r.fullLabel(v), outcome)
}

// hollowWin warns where the best may be so only because it delivers little, unless the goal has allowed for that.
func (r *Report) hollowWin() string {
	const many = 0.05
	if r.Main.Metric == metric.MissedRatio || slices.Contains(r.GoalMetrics(), metric.MissedRatio) {
		return ""
	}
	d := r.worstWinner(metric.MissedRatio, many)
	if d == nil {
		return ""
	}
	v := d.Order[0]
	return fmt.Sprintf("But %s misses %s of updates%s.", r.entrant(d.Contest, v), show(v, metric.MissedRatio),
		r.at(v, d.Given))
}

// saturatedWin warns where the best has a link or a host that is full, though too few of them to rule it out.
func (r *Report) saturatedWin() string {
	for _, m := range r.Catalogue.All {
		for _, d := range r.Decisions {
			if m.Resource == "" || len(d.Order) == 0 || !d.Order[0].Best || slices.Contains(r.GoalMetrics(), m) {
				continue
			}
			if v := d.Order[0]; len(v.Over(m, m.Full)) > 0 {
				return fmt.Sprintf("But in %s%s %s is saturated%s.", r.entrant(d.Contest, v), r.at(v, d.Given),
					m.Resource, howSaturated(v, m))
			}
		}
	}
	return ""
}

// heldBack warns where the best keeps its limits by sending states late, and the goal does not look at their age.
func (r *Report) heldBack() string {
	const many = 0.1
	share := metric.Named("server.held_back_ratio")
	if slices.ContainsFunc(r.GoalMetrics(), func(m *metric.Metric) bool { return m == share || m.FollowsAge() }) {
		return ""
	}
	d := r.worstWinner(share, many)
	if d == nil {
		return ""
	}
	v := d.Order[0]
	return fmt.Sprintf("But in %s%s the budget holds back %s of the states that are due, and the mean staleness "+
		"is %s: "+
		"put a limit on staleness.", r.entrant(d.Contest, v), r.at(v, d.Given), show(v, share),
		show(v, metric.Staleness))
}

// worstWinner is the decision whose best has the most of a metric, or nil if none has more than so much.
func (r *Report) worstWinner(m *metric.Metric, least float64) (worst *analysis.Decision) {
	for _, d := range r.Decisions {
		if len(d.Order) > 0 && d.Order[0].Best && d.Order[0].Mean(m).Mean > least {
			worst, least = d, d.Order[0].Mean(m).Mean
		}
	}
	return worst
}

// youth gives the age of the game where a steady one was asked for, and did not fit.
func (r *Report) youth() string {
	var ages []float64
	var young []*variant
	for _, v := range r.Variants {
		for _, run := range v.Runs {
			if age := run.Detail.YoungAge; age != nil {
				ages, young = append(ages, *age), append(young, v)
			}
		}
	}
	if len(ages) == 0 {
		return ""
	}
	spell := func(seconds float64) string {
		return units.FormatDuration(time.Duration(math.Round(seconds)) * time.Second)
	}
	age := format.ListAll(analysis.Distinct([]string{spell(slices.Min(ages)), spell(slices.Max(ages))}))
	where := ""
	if young = analysis.Distinct(young); len(young) < len(r.Variants) {
		where = " in " + format.List(each(young, r.fullLabel))
	}
	return fmt.Sprintf("The game is not steady%s: the oldest that fits in the budget of router entries is %s old, "+
		"so an older one has more state, and other prices.", where, strings.Replace(age, " and ", " to ", 1))
}
