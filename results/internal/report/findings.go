package report

import (
	"fmt"
	"slices"
	"strings"

	"graftsim/internal/stats"
	"graftsim/results/internal/analysis"
	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
)

// Finding is one sentence of the answer, with its figures for programs.
type Finding struct {
	Kind     string
	Metric   *metric.Metric // nil if it is about none
	Text     string
	Variants []*variant
	Value    *Interval // optional
}

// Interval is a value and the range that it lies in.
type Interval struct {
	Mean format.Nullable `json:"mean"`
	Low  format.Nullable `json:"low"`
	High format.Nullable `json:"high"`
}

func between(mean, low, high float64) *Interval {
	return &Interval{format.Nullable(mean), format.Nullable(low), format.Nullable(high)}
}

// IntervalOf is the estimate with its 95% interval.
func IntervalOf(e stats.Estimate) *Interval { return between(e.Mean, e.Low(), e.High()) }

// caveat ends a sentence that rests on so many replications.
func caveat(replications int) string {
	if replications == 1 {
		return " (one replication)."
	}
	return "."
}

func (r *Report) goals() (found []Finding) {
	if r.Goal == nil {
		return nil
	}
	m := r.Main.Metric
	for _, d := range r.Decisions {
		f := Finding{Kind: "goal", Metric: m, Text: r.goal(d)}
		if len(r.Decisions) == 1 {
			f.Text = r.Verdict
		}
		if len(d.Order) > 0 && d.Shared > 0 {
			f.Variants, f.Value = d.Order[:1], IntervalOf(d.Order[0].Mean(m))
		}
		found = append(found, f)
		if v := d.Tempting; v != nil {
			text := fmt.Sprintf("Without the limits it would be %s%s (%s), %s.", r.entrant(d.Contest, v),
				r.at(v, d.Given), show(v, m), r.breach(v))
			found = append(found, Finding{"limit", r.Limited(v.Breaks[0]), text, []*variant{v}, nil})
		}
	}
	return found
}

func absolute(e stats.Estimate) stats.Estimate {
	e.Mean = max(e.Mean, -e.Mean)
	return e
}

// by words the size and direction of a gap: as a share, unless the shares are less sure than the difference.
func by(g analysis.Gap, above, below string) string {
	size := format.Quantity(g.Metric.Unit, absolute(g.Difference))
	if g.Relative.N > 0 && g.Relative.Mean*g.Difference.Mean > 0 &&
		(g.Relative.Sign() != 0 || g.Relative.Constant() || g.Difference.Sign() == 0) {
		size = format.Quantity(metric.Ratio, absolute(g.Relative))
	}
	if g.Difference.Mean < 0 {
		return size + " " + below
	}
	return size + " " + above
}

func (r *Report) margins() []Finding {
	return each(r.Margins, func(g analysis.Gap) Finding {
		d, opening := r.Decisions[0], "By "+g.Metric.Title
		if len(r.Tuned) > 0 {
			opening += ", with each at its best " + r.shorts(r.Tuned)
		}
		text := fmt.Sprintf("%s, %s is %s %s%s", opening, r.tunedLabel(d, g.Of), by(g, "above", "below"),
			r.tunedLabel(d, g.From),
			r.inDoubt(g.Of)+caveat(g.Difference.N))
		return Finding{"margin", g.Metric, text, []*variant{g.Of, g.From}, IntervalOf(absolute(g.Difference))}
	})
}

// tunedLabel leaves out the tuned keys that make no difference to the variant.
func (r *Report) tunedLabel(d *analysis.Decision, v *variant) string {
	if at := slices.IndexFunc(d.Tuned, func(t analysis.Tuning) bool { return t.Pick == v }); at >= 0 {
		return r.label(v, analysis.Without(d.Choices, d.Tuned[at].Any...))
	}
	return r.entrant(d.Contest, v)
}

// contenders names those that may be the best, where the verdict could not.
func (r *Report) contenders() (found []Finding) {
	if len(r.Decisions) != 1 {
		return nil
	}
	if d := r.Decisions[0]; len(d.Contenders) > 2 && len(d.Contenders) < len(d.Order) && !d.Tied && d.Shared > 1 {
		text := fmt.Sprintf("%d of the %d that qualify may be the best: %s. More replications would narrow them down.",
			len(d.Contenders), len(d.Order), format.List(r.labels(d.Contenders, d.Choices)))
		found = append(found, Finding{"contenders", d.Metric, text, d.Contenders, nil})
	}
	return found
}

func (r *Report) bounds() []Finding {
	return each(r.Bounds, func(g analysis.Gap) Finding {
		keys, given := r.Decisions[0].Choices, r.Decisions[0].Given
		gap := by(g, "above", "below")
		if g.Difference.Mean == 0 {
			gap = "level with"
		} else if g.Difference.Sign() == 0 && !g.Difference.Constant() {
			gap = "not surely different from"
		}
		text := fmt.Sprintf("Ideal multicast cannot be deployed, so it does not compete. By %s%s, %s is %s %s%s",
			g.Metric.Title, r.at(g.Of, given), r.label(g.Of, keys), gap, r.label(g.From, keys), caveat(g.Difference.N))
		return Finding{"bound", g.Metric, text, []*variant{g.Of, g.From}, IntervalOf(g.Difference)}
	})
}

// rankings says who wins by each of the other measures.
func (r *Report) rankings() []Finding {
	var among string
	if len(r.Limits()) > 0 {
		among = " within the limits"
	}
	if len(r.Tuned) > 0 {
		among += ", with each at that " + r.shorts(r.Tuned)
	}
	if len(analysis.Without(r.Choices, r.Inert...)) == 0 {
		return nil
	}
	return each(analysis.Partition(r.Rankings, func(c *analysis.Contest) *metric.Metric { return c.Metric }),
		func(contests []*analysis.Contest) Finding {
			m := contests[0].Metric
			text := "By " + measure(contests) + among + ", " + r.outcomes(contests) + r.passedOver(contests) + "."
			return Finding{Kind: "ranking", Metric: m, Text: text}
		})
}

func (r *Report) disagreements() []Finding {
	return each(r.Disagreements, func(g analysis.Gap) Finding {
		text := fmt.Sprintf("The paper's fixed prices pick %s%s, but it sends %s link bytes than %s%s",
			r.label(g.Of, r.Choices), r.at(g.Of, r.Given()), by(g, "more", "fewer"), r.label(g.From, r.Choices),
			caveat(g.Difference.N))
		return Finding{"disagreement", g.Metric, text, []*variant{g.Of, g.From}, IntervalOf(g.Difference)}
	})
}

// headlines keeps a few findings of each kind, and gives the rest apart. It does not repeat the verdict.
func (r *Report) headlines(most int) (texts, rest []string) {
	for _, same := range analysis.Partition(r.Findings, func(f Finding) string { return f.Kind }) {
		all := slices.DeleteFunc(each(same, func(f Finding) string { return f.Text }), func(text string) bool {
			return strings.Contains(r.Verdict, text)
		})
		kept := most
		switch same[0].Kind {
		case "growth":
			all, kept = append(r.growthLines(), all...), min(len(r.growthLines()), most)
			if len(r.WinnerMaps) > 0 {
				kept = 0 // where the winner changes says more
			}
		case "ranking":
			if all = rankingLines(same); len(r.Settings) == 1 {
				kept = len(all)
			}
		case "boundary":
			kept = 2 * most
		case "crossing":
			ofMain := slices.DeleteFunc(slices.Clone(same), func(f Finding) bool { return f.Metric != r.Main.Metric })
			kept = min(2*most, len(ofMain))
			if len(r.boundaries()) > 0 {
				kept = 0
			}
		case "bound", "servers", "trade":
			kept = 1
		case "saturation", "caution":
			kept++
		case "minimum":
			if len(r.Tuned) > 0 || len(r.Curves) == 1 {
				kept = 0 // the table of the best values, or the verdict, says it
			}
		}
		kept = min(kept, len(all))
		texts, rest = append(texts, all[:kept]...), append(rest, all[kept:]...)
	}
	return texts, rest
}

// rankingLines joins the measures that came out the same way.
func rankingLines(rankings []Finding) []string {
	outcome := func(f Finding) string { return f.Text[len("By "+f.Metric.Title):] }
	return each(analysis.Partition(rankings, outcome), func(same []Finding) string {
		return "By " + format.List(each(same, func(f Finding) string { return f.Metric.Title })) + outcome(same[0])
	})
}
