package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"graftsim/internal/stats"
	"graftsim/results/internal/analysis"
	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
)

func (r *Report) minima() []Finding {
	return each(r.Minima, func(c analysis.Minimum) Finding {
		best, m := c.Order[0], c.Metric
		text := fmt.Sprintf("the %s %s, %s, is at %s", extreme(c.Objective, "least", "most"), m.Title, show(best, m),
			r.label(best, c.Choices))
		if len(r.Limits()) > 0 {
			text = "within the limits " + text
		}
		if c.AtEnd {
			text += ", an end of the range"
		}
		text += r.inDoubt(best)
		leaders := c.Leaders()
		if len(leaders) > 1 {
			text += ", in a tie with " + format.List(r.labels(leaders[1:], c.Choices))
		}
		rivals := slices.DeleteFunc(slices.Clone(c.Contenders), func(v *variant) bool {
			return slices.Contains(leaders, v)
		})
		if len(rivals) > 0 {
			text += "; " + format.List(r.labels(rivals, c.Choices)) + " may be as good"
		}
		return Finding{"minimum", m, r.about(c.Order, text+caveat(c.Shared)), c.Order[:1], IntervalOf(best.Mean(m))}
	})
}

func exponent(k stats.Estimate) string {
	text := strings.Replace(fmt.Sprintf("%.2f", k.Mean), "-0.00", "0.00", 1)
	if k.Half > 0 {
		text += fmt.Sprintf("±%.2f", math.Ceil(100*k.Half)/100)
	}
	return text
}

func (r *Report) growths() []Finding {
	return each(r.Growths, func(g analysis.Growth) Finding {
		text := fmt.Sprintf("the exponent of %s against %s is %s", g.Metric.Title, r.axisName(), exponent(g.Exponent))
		return Finding{"growth", g.Metric, r.about(g.Curve, text+caveat(g.Exponent.N)),
			[]*variant{g.Curve[0], g.Curve[len(g.Curve)-1]}, IntervalOf(g.Exponent)}
	})
}

// growthLines gathers in one line the exponents of each metric that surely moves. Of many curves it gives the range.
func (r *Report) growthLines() (lines []string) {
	const mostNamed = 5
	for _, same := range analysis.Partition(r.Growths, func(g analysis.Growth) *metric.Metric { return g.Metric }) {
		if !slices.ContainsFunc(same, func(g analysis.Growth) bool {
			return g.Exponent.Sign() != 0 && math.Abs(g.Exponent.Mean) >= 0.005
		}) {
			continue
		}
		line := fmt.Sprintf("Growth of %s as %s^k", same[0].Metric.Title, r.axisName())
		switch means := each(same, func(g analysis.Growth) float64 { return g.Exponent.Mean }); {
		case len(same) == 1:
			line += ": k = " + exponent(same[0].Exponent)
		case len(same) > mostNamed:
			line += fmt.Sprintf(": the mean k of the %d series is from %.2f to %.2f", len(same), slices.Min(means),
				slices.Max(means))
		default:
			line += ", with k for " +
				strings.Join(each(same,
					func(g analysis.Growth) string { return r.curveLabel(g.Curve) + " " + exponent(g.Exponent) }), "; ")
		}
		lines = append(lines, line+caveat(same[0].Exponent.N))
	}
	return lines
}
