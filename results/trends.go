package results

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"graftsim/results/internal/chart"
	"graftsim/results/internal/stats"
)

// minima finds the best value of a swept choice, such as the grid, on each curve.
func (a *Analysis) minima() (found []finding) {
	if !slices.Contains(a.choices, a.axis) {
		return nil
	}
	metrics := a.ranked
	if len(a.curves) == 1 {
		metrics = []int{a.main} // the verdict has the others
	}
	for _, m := range metrics {
		for _, curve := range a.curves {
			c := newContest(m, curve)
			if len(c.order) < 3 || len(c.leaders()) == len(c.order) {
				continue
			}
			best := c.order[0]
			text := fmt.Sprintf("the least %s, %s, is at %s", catalogue[m].title, best.show(m), a.label(best, []string{a.axis}))
			if best == curve[0] || best == curve[len(curve)-1] {
				text += ", an end of the range"
			}
			if rivals := c.leaders()[1:]; len(rivals) > 0 {
				text += "; " + list(a.labels(rivals, []string{a.axis})) + " may be as good"
			}
			found = append(found, newFinding("minimum", m, a.about(curve, text+caveat(best.means[m])), best).with(intervalOf(best.means[m])))
		}
	}
	return found
}

// crossings compares curves that share their other conditions.
func (a *Analysis) crossings() (found []finding) {
	others := without(a.conditions, a.axis)
	panels := partition(a.curves, func(curve []*variant) string { return curve[0].identity(others) })
	for _, m := range a.ranked {
		for _, panel := range panels {
			curves := contenders(m, panel, a.axis)
			for i, one := range curves {
				for _, other := range curves[i+1:] {
					found = append(found, a.cross(m, one, other)...)
				}
			}
		}
	}
	return found
}

// contenders keeps the number of pairs small: of many curves, only those that are lowest somewhere.
func contenders(m int, curves [][]*variant, axis string) [][]*variant {
	if len(curves) <= chart.Styles {
		return curves
	}
	lowest := map[*variant]bool{}
	for _, same := range groupBy(byMean(m, slices.Concat(curves...)), []string{axis}) {
		lowest[same[0]] = true
	}
	return spaced(slices.DeleteFunc(slices.Clone(curves), func(curve []*variant) bool {
		return !slices.ContainsFunc(curve, func(v *variant) bool { return lowest[v] })
	}), chart.Styles)
}

func (a *Analysis) cross(m int, one, other []*variant) (found []finding) {
	var xs []float64
	var gaps []stats.Estimate
	var pairs [][2]*variant
	for _, v := range one {
		if at, shared := slices.BinarySearchFunc(other, v, byX); shared {
			xs, gaps, pairs = append(xs, v.x), append(gaps, gap(m, v, other[at])), append(pairs, [2]*variant{v, other[at]})
		}
	}
	names := without(a.choices, a.axis)
	for _, c := range stats.Crossings(xs, gaps) {
		lower, higher := pairs[c.Before][0], pairs[c.Before][1]
		if gaps[c.Before].Sign() > 0 {
			lower, higher = higher, lower
		}
		text := fmt.Sprintf("By %s, %s is below %s at %s %s and above it at %s: they cross near %s",
			catalogue[m].title, a.label(lower, names), a.label(higher, names), a.axisName(), a.along(xs[c.Before]), a.along(xs[c.After]), a.along(c.At))
		if setting := a.label(lower, without(a.conditions, a.axis)); setting != "" {
			text += ", with " + setting
		}
		found = append(found, newFinding("crossing", m, text+caveat(gaps[c.Before]), lower, higher).
			with(&interval{number(c.At), number(xs[c.Before]), number(xs[c.After])}))
	}
	return found
}

// growths fits a power law to each curve along a size.
func (a *Analysis) growths() (found []finding) {
	if !slices.Contains(sizeKeys, a.axis) {
		return nil
	}
	metrics := a.shown
	if len(a.study.Metrics) == 0 {
		metrics = slices.DeleteFunc(slices.Clone(a.ranked), func(m int) bool { return m == missedShare })
	}
	for _, m := range metrics {
		for _, curve := range a.curves {
			xs, ys := make([]float64, len(curve)), make([]stats.Sample, len(curve))
			for i, v := range curve {
				xs[i], ys[i] = v.x, v.sample(m)
			}
			if k := stats.Exponent(xs, ys); k.N > 0 {
				found = append(found, a.growth(m, curve, k))
			}
		}
	}
	return found
}

func (a *Analysis) growth(m int, curve []*variant, k stats.Estimate) finding {
	exponent := strings.Replace(fmt.Sprintf("%.2f", k.Mean), "-0.00", "0.00", 1)
	if k.N > 1 {
		exponent += fmt.Sprintf("±%.2f", k.Half)
	}
	text := fmt.Sprintf("the exponent of %s against %s is %s", catalogue[m].title, a.axisName(), exponent)
	f := newFinding("growth", m, a.about(curve, text+caveat(k)), curve[0], curve[len(curve)-1]).with(intervalOf(k))
	f.brief = strings.TrimSpace(a.curveLabel(curve) + " " + exponent)
	return f
}

// growthLines gathers the exponents of each metric that moves in one line.
func (a *Analysis) growthLines(growths []finding, most int) (lines []string) {
	byMetric := slices.DeleteFunc(partition(growths, func(f finding) string { return f.Metric }), func(same []finding) bool {
		return !slices.ContainsFunc(same, func(f finding) bool { return math.Abs(float64(f.Value.Mean)) > 1e-9 })
	})
	for _, same := range byMetric[:min(len(byMetric), most)] {
		var parts []string
		for _, f := range same[:min(len(same), chart.Styles)] {
			parts = append(parts, f.brief)
		}
		if more := len(same) - len(parts); more > 0 {
			parts = append(parts, fmt.Sprintf("%d more in summary.json", more))
		}
		line := fmt.Sprintf("Growth of %s as %s^k: k = %s", catalogue[metricIndex[same[0].Metric]].title, a.axisName(), strings.Join(parts, "; "))
		if len(same) > 1 {
			line = strings.Replace(line, "^k: k = ", "^k, with k for ", 1)
		}
		if a.unreplicated() {
			line += " (one replication)"
		}
		lines = append(lines, line+".")
	}
	return lines
}
