package report

import (
	"fmt"
	"slices"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/chart"
	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
)

// A panel is one small plot among several of the same metric, which share their axes.
type panel struct {
	label  string
	curves [][]*variant // without an axis, each is one bar
}

// seriesStyles picks the keys that tell the lines of one panel apart: the
// choices, then the conditions, as far as there are styles. The others tell the panels apart.
func (r *Report) seriesStyles() (keys []string, styleOf func(*variant) int) {
	for _, key := range analysis.Without(r.swept(), r.Axis) {
		if more := append(slices.Clip(keys), key); len(keys) == 0 ||
			len(analysis.GroupBy(r.Variants, more)) <= chart.Styles {
			keys = more
		}
	}
	styles := map[*variant]int{}
	for i, same := range analysis.GroupBy(r.Variants, keys) {
		for _, v := range same {
			styles[v] = i % chart.Styles
		}
	}
	return keys, func(v *variant) int { return styles[v] }
}

// panels splits the variants into plots. Where there must be fewer, those with a best variant stay.
func (r *Report) panels() (panels []panel, seriesKeys []string, omitted int) {
	const mostPanels, mostBars = 12, 16
	curves, size := r.Curves, chart.Styles
	seriesKeys, _ = r.seriesStyles()
	if r.Axis == "" {
		curves, size, seriesKeys = analysis.GroupBy(r.Variants, r.Keys), mostBars, r.swept()
		if len(r.Variants) > chart.Styles && len(r.Choices) > 0 {
			seriesKeys = r.Choices
		}
	}
	panelKeys := analysis.Without(analysis.Without(r.swept(), r.Axis), seriesKeys...)
	for _, same := range analysis.Partition(curves, func(curve []*variant) string {
		return r.legend(curve[0], panelKeys)
	}) {
		parts := slices.Collect(slices.Chunk(same, size))
		for i, part := range parts {
			label := r.legend(part[0][0], panelKeys)
			if len(parts) > 1 {
				label = format.Sentences(label, fmt.Sprintf("(%d of %d)", i+1, len(parts)))
			}
			panels = append(panels, panel{label, part})
		}
	}
	if omitted = max(len(panels)-mostPanels, 0); omitted > 0 {
		lacksBest := func(p panel) bool {
			return !slices.ContainsFunc(slices.Concat(p.curves...), func(v *variant) bool { return v.Best })
		}
		others := slices.DeleteFunc(slices.Clone(panels), func(p panel) bool { return !lacksBest(p) })
		panels = append(analysis.Spaced(slices.DeleteFunc(panels, lacksBest), mostPanels), others...)[:mostPanels]
	}
	return panels, seriesKeys, omitted
}

// plottedMetrics are the main measure, the table's, and what else a study of that kind turns on.
func (r *Report) plottedMetrics() []*metric.Metric {
	var metrics []*metric.Metric
	extra := each(r.Saturations, func(s analysis.Saturation) *metric.Metric { return s.Metric })
	if len(r.Metrics) == 0 {
		extra = append(extra, each([]string{"processing.provider", "provider.upload_share", "player.cpu_share",
			"latency.p99_ms", "state.peak_router"}, metric.Named)...)
	}
	extra = slices.DeleteFunc(extra, func(m *metric.Metric) bool { return analysis.Largest(m, r.Variants) == 0 })
	for _, m := range slices.Concat(analysis.First(r.Ranked, 1), r.GoalMetrics(), r.Shown, extra) {
		if !slices.Contains(metrics, m) && r.Measured(m) && (m.Mirrors != r.Axis || r.Axis == "") {
			metrics = append(metrics, m)
		}
	}
	return metrics
}

func (r *Report) comparisons() section {
	s := section{Title: "Comparison", Note: "Means, with 95% intervals over replications."}
	if r.unreplicated() {
		s.Note = "One replication, so there are no intervals."
	}
	if len(r.Variants) < 2 {
		return s
	}
	panels, seriesKeys, omitted := r.panels()
	_, styleOf := r.seriesStyles()
	if r.unpaired() {
		s.Note += " They rest on different replications, so a gap between them may be chance."
	}
	if len(panels) > 1 {
		s.Note += " The plots of one metric share their axes."
	}
	if omitted > 0 {
		s.Note += fmt.Sprintf(" Of %d plots for each metric, %d are drawn, first those with a best variant; "+
			"runs.csv has all the data.", len(panels)+omitted, len(panels))
	}
	s.Figures = r.costsAlong()
	for _, m := range r.plottedMetrics() {
		draw := r.linePanels
		if r.Axis == "" {
			draw = r.barPanels
		}
		for i, drawn := range draw(m, panels, seriesKeys) {
			if drawn == nil {
				continue
			}
			name, caption := m.Name, m.Title+" by "+r.shorts(seriesKeys)
			if r.Axis != "" {
				caption = m.Title + " against " + r.axisName()
			}
			if len(panels) > 1 {
				name, caption = name+" at "+panels[i].label, caption+", at "+panels[i].label
			}
			f := newFigure(name, caption, drawn)
			for _, curve := range panels[i].curves {
				f.Series = append(f.Series, series{Shows: r.shows(curve...)})
				if r.Axis != "" {
					f.Series[len(f.Series)-1].Colour = chart.Colour(styleOf(curve[0]))
				}
			}
			s.Figures = append(s.Figures, f)
		}
	}
	return s
}

// mark is for the plots of the main measure and of what decides who may win.
func (r *Report) mark(m *metric.Metric, v *variant) chart.Mark {
	if m != r.Main.Metric && !slices.Contains(r.GoalMetrics(), m) {
		return chart.Unmarked
	}
	return statusOf(v).mark
}

// limitLines are the goal's limits on a metric, and where its resource is full if that is in sight.
func (r *Report) limitLines(m *metric.Metric, s format.Scale) (lines []chart.Limit) {
	const nearSaturation = 0.2
	for _, l := range r.Limits() {
		if l.Metric() == m.Name {
			lines = append(lines, chart.Limit{Name: "limit: " + r.bound(l), Value: l.Bound() * s.Factor})
		}
	}
	if m.Resource != "" && analysis.Largest(m, r.Variants) > nearSaturation {
		lines = append(lines, chart.Limit{Name: "saturated at " + format.Amount(m.Unit, m.Full),
			Value: m.Full * s.Factor})
	}
	return lines
}

func (r *Report) barPanels(m *metric.Metric, panels []panel, keys []string) []*chart.Figure {
	s := r.scale(m)
	limits, reach := r.limitLines(m, s), analysis.Largest(m, r.Variants)*s.Factor
	return each(panels, func(p panel) *chart.Figure {
		bars := chart.Bars{Label: axisLabel(m.Title, s.Name), Limits: limits, Reach: reach}
		for i, v := range slices.Concat(p.curves...) {
			if len(p.curves) > chart.Styles {
				i = 0
			}
			if e := v.Mean(m); e.N > 0 {
				bars.Bars = append(bars.Bars, chart.Bar{Name: r.legend(v, keys), Style: i,
					Parts: []float64{e.Mean * s.Factor}, Half: e.Half * s.Factor, Mark: r.mark(m, v)})
			}
		}
		if len(bars.Bars) == 0 {
			return nil
		}
		return bars.Figure()
	})
}

func (r *Report) linePanels(m *metric.Metric, panels []panel, keys []string) []*chart.Figure {
	const mostPoints, mostJoinedMaps = 400, 12
	s, along := r.scale(m), r.placeScale(r.Axis)
	_, styleOf := r.seriesStyles()
	// A line through many maps would only zigzag, and a mark on each would hide them.
	maps := len(analysis.GroupBy(r.Variants, []string{r.Axis}))
	scattered := r.Axis == analysis.FileKey && (maps > mostJoinedMaps || !r.Ordered(r.Axis))
	mark := func(v *variant) chart.Mark {
		if scattered && v.Best {
			return chart.Unmarked
		}
		return r.mark(m, v)
	}
	byPanel := each(panels, func(p panel) (all []chart.Series) {
		for _, curve := range p.curves {
			line := chart.Series{Name: r.legend(curve[0], keys), Style: styleOf(curve[0])}
			shown := analysis.Spaced(curve, mostPoints)
			if best := slices.IndexFunc(curve, func(v *variant) bool { return v.Best }); best >= 0 &&
				!slices.Contains(shown, curve[best]) {
				shown = slices.SortedFunc(slices.Values(append(shown, curve[best])), analysis.ByX)
			}
			for _, v := range shown {
				if e := v.Mean(m); e.N > 0 {
					line.Points = append(line.Points, chart.Point{X: v.X * along.Factor, Y: e.Mean * s.Factor,
						Half: e.Half * s.Factor, Mark: mark(v), Name: r.legend(v, r.swept())})
				}
			}
			if len(line.Points) > 0 {
				all = append(all, line)
			}
		}
		return all
	})
	lines := chart.Lines{
		XLabel: axisLabel(r.axisName(), along.Name), YLabel: axisLabel(m.Title, s.Name), MayLogX: true, MayLogY: true,
		Form: chart.Measured, Beside: slices.Concat(byPanel...), YLimits: r.limitLines(m, s),
	}
	if scattered {
		lines.Form = chart.Scatter
	} else if r.Axis == analysis.FileKey {
		lines.Names = map[float64]string{}
		for _, v := range r.Variants {
			lines.Names[v.X] = r.shortNames.of(v, r.Axis)
		}
	}
	return each(byPanel, func(own []chart.Series) *chart.Figure {
		if lines.Series = own; len(own) == 0 {
			return nil
		}
		return lines.Figure()
	})
}
