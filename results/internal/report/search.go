package report

import (
	"fmt"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/chart"
	"graftsim/results/internal/format"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
)

// search draws what a search tried: the goal against each limit, and which keys mattered.
func (r *Report) search() section {
	const mostSettings = 6
	s := section{Title: "The search", Note: "Each point is a candidate's mean over the few replications that the search " +
		"gave it, so the best look better than they are. The answer rests on fresh replications instead. " +
		"A key's effect is the largest change in the goal when that key alone is changed from the answer's value."}
	if r.Goal == nil {
		return s
	}
	surveys := r.Surveys()
	for i, survey := range analysis.First(surveys, mostSettings) {
		d := r.Decisions[i]
		setting := r.at(d.All[0], d.Given)
		for j, l := range r.Goal.Limits {
			if drawn := r.tradeOffPlot(d, survey.Tried, l); drawn != nil {
				caption := r.Main.Metric.Title + " against " + r.Limited(l).Title + setting
				s.Figures = append(s.Figures, newFigure(fmt.Sprintf("trade-off-%d-%d", i+1, j+1), caption, drawn))
			}
		}
		name := "keys-that-mattered"
		if len(surveys) > 1 {
			name += fmt.Sprint("-", i+1)
		}
		if bars, unknown := r.effectBars(survey); len(bars.Bars) > 0 {
			caption := "which keys mattered" + setting
			if len(unknown) > 0 {
				caption += "; the budget left no run for " + format.List(unknown)
			}
			s.Figures = append(s.Figures, newFigure(name, caption, bars.Figure()))
		}
	}
	return s
}

// effectBars also names the keys whose effect was not measured.
func (r *Report) effectBars(s analysis.Survey) (bars chart.Bars, unknown []string) {
	bars.Label = axisLabel("change in "+r.Main.Metric.Title, "%")
	for _, e := range s.Effects {
		name := r.short(e.Key)
		switch {
		case len(e.Others) == 0:
			unknown = append(unknown, name)
			continue
		case e.Idle:
			name += ": no effect"
		case e.At != nil:
			name += ": " + r.names.of(s.Answer, e.Key) + " to " + r.names.of(e.At, e.Key)
		}
		if e.Breaks {
			name += " (can break a limit)"
		}
		bars.Bars = append(bars.Bars, chart.Bar{Name: name, Parts: []float64{100 * e.Change}, Half: metric.Null()})
	}
	return bars, unknown
}

func (r *Report) tradeOffPlot(d *analysis.Decision, tried []*variant, l goal.Limit) *chart.Figure {
	const mostPoints = 1000
	limited, main := r.Limited(l), r.Main.Metric
	x, y := r.scale(limited), r.scale(main)
	series := []chart.Series{{Name: "keeps the limits", Style: 0}, {Name: "breaks one", Style: chart.Styles - 1}, {Name: "the answer, measured afresh", Style: 1}}
	add := func(to int, v *variant, mark chart.Mark) {
		p := chart.Point{
			X: v.Score(limited) * x.Factor, Y: v.Score(main) * y.Factor, Half: metric.Null(),
			Mark: mark, Name: r.label(v, r.Keys),
		}
		if format.Finite(p.X) && format.Finite(p.Y) {
			series[to].Points = append(series[to].Points, p)
		}
	}
	for _, v := range analysis.Spaced(tried, mostPoints) {
		add(min(len(v.Breaks), 1), v, chart.Unmarked)
	}
	for _, best := range analysis.First(d.Order, 1) {
		add(2, best, statusOf(best).mark)
	}
	lines := chart.Lines{
		XLabel: axisLabel(limited.Title, x.Name), YLabel: axisLabel(main.Title, y.Name), MayLogX: true, MayLogY: true,
		Form: chart.Scatter, XLimits: []chart.Limit{{Name: "limit: " + r.bound(l), Value: l.Bound() * x.Factor}},
	}
	for _, s := range series {
		if len(s.Points) > 0 {
			lines.Series = append(lines.Series, s)
		}
	}
	if len(lines.Series) == 0 {
		return nil
	}
	return lines.Figure()
}
