package results

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"graftsim/protocols/event"
	"graftsim/results/internal/chart"
	"graftsim/topology"
)

type section struct {
	Title, Note string
	Figures     []figure
	Wide        bool // its figures need more room
}

type figure struct {
	Name    string // of its files: made of the product's own words only
	Caption string
	svg     func() ([]byte, error)
	pdf     func() ([]byte, error) // nil for a map
}

func newFigure(name, caption string, drawn *chart.Figure) figure {
	return figure{name, caption, sync.OnceValues(drawn.SVG), drawn.PDF}
}

// A focus is the few variants whose details the report draws.
type focus struct {
	variants []*variant
	names    []string
	styles   []int
	note     string // which they are, if not all
}

// focus is all variants if they are few; else those of the largest setting, or the lowest among them.
func (a *Analysis) focus() focus {
	f := focus{variants: a.variants}
	switch {
	case len(a.variants) == 0 || len(a.variants) <= chart.Styles && (len(a.choices) == 0 || len(a.settings) == 1):
	case len(a.choices) == 0:
		f.variants = spaced(a.variants, chart.Styles)
		f.note = fmt.Sprintf("Shown for %d of the %d variants.", chart.Styles, len(a.variants))
	default:
		f.variants = a.settings[len(a.settings)-1]
		if slices.Contains(a.conditions, a.axis) {
			f.variants = slices.MaxFunc(a.settings, func(p, q []*variant) int { return byX(p[0], q[0]) })
		}
		f.note = "Shown" + a.where(f.variants[:1])
		if len(f.variants) > chart.Styles {
			lowest := byMean(a.main, f.variants)
			f.variants = lowest[:min(len(lowest), chart.Styles)]
			f.note += fmt.Sprintf(" for the %d variants lowest in %s", len(f.variants), catalogue[a.main].title)
		}
		f.note += "."
	}
	f.names, f.styles = a.labels(f.variants, a.varying(f.variants)), a.styles(f.variants)
	return f
}

// styles gives variants the colours of their curves, if each has a plotted curve of its own.
func (a *Analysis) styles(variants []*variant) []int {
	inOrder, ofCurve := make([]int, len(variants)), make([]int, len(variants))
	for i, v := range variants {
		inOrder[i] = i
		ofCurve[i] = slices.IndexFunc(a.plottedCurves(), func(curve []*variant) bool { return slices.Contains(curve, v) })
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(ofCurve))); len(distinct) < len(variants) || slices.Contains(distinct, -1) {
		return inOrder
	}
	return ofCurve
}

func (a *Analysis) plottedCurves() [][]*variant { return a.curves[:min(len(a.curves), chart.Styles)] }

func (a *Analysis) sections() []section {
	f := a.focus()
	return slices.DeleteFunc([]section{a.comparisons(), a.breakdowns(f), distributions(f), timeSeries(f), a.maps(f)},
		func(s section) bool { return len(s.Figures) == 0 })
}

// axisLabel spells Greek letters out, since a figure's PDF has a Western alphabet.
func axisLabel(title, unit string) string {
	title = strings.NewReplacer("α", "alpha", "β", "beta").Replace(title)
	if unit == "" {
		return title
	}
	return title + " (" + unit + ")"
}

// plottedMetrics are the table's, and what else a study of that kind turns on.
func (a *Analysis) plottedMetrics() []int {
	metrics := slices.Clone(a.shown)
	if len(a.study.Metrics) > 0 {
		return metrics
	}
	for _, name := range []string{"processing.provider", "provider.upload_share", "player.cpu_share", "latency.p99_ms", "state.peak_router"} {
		if m := metricIndex[name]; !slices.Contains(metrics, m) && largest(m, a.variants) > 0 {
			metrics = append(metrics, m)
		}
	}
	return metrics
}

const mostBars = 20

func (a *Analysis) comparisons() section {
	s := section{Title: "Comparison", Note: "Means, with 95% intervals over replications."}
	if a.unreplicated() {
		s.Note = "One replication, so there are no intervals."
	}
	if len(a.variants) < 2 {
		return s
	}
	rows, picked := a.pickRows(mostBars, mostBars)
	switch {
	case a.axis == "":
		s.Note += " " + picked
	case len(a.curves) > chart.Styles:
		s.Note += fmt.Sprintf(" The first %d of %d series are drawn; summary.json has them all.", chart.Styles, len(a.curves))
	}
	for _, m := range a.plottedMetrics() {
		drawn := a.barsOf(m, rows)
		if a.axis != "" {
			drawn = a.curvesOf(m)
		}
		if drawn != nil {
			s.Figures = append(s.Figures, newFigure(strings.ReplaceAll(catalogue[m].name, ".", "-"), catalogue[m].title, drawn))
		}
	}
	return s
}

func (a *Analysis) barsOf(m int, rows []*variant) *chart.Figure {
	s := scaleFor(catalogue[m].unit, largest(m, rows))
	bars := chart.Bars{Label: axisLabel(catalogue[m].title, s.name)}
	for i, v := range rows {
		if e := v.means[m]; e.N > 0 {
			if len(rows) > chart.Styles {
				i = 0
			}
			bars.Bars = append(bars.Bars, chart.Bar{Name: a.fullLabel(v), Style: i, Parts: []float64{e.Mean * s.factor}, Half: e.Half * s.factor})
		}
	}
	if len(bars.Bars) == 0 {
		return nil
	}
	return bars.Figure()
}

func (a *Analysis) curvesOf(m int) *chart.Figure {
	const mostPoints = 200
	s := scaleFor(catalogue[m].unit, largest(m, slices.Concat(a.plottedCurves()...)))
	along := scale{1, a.axisUnit()}
	if along.name == inBitsPerSecond.String() {
		along = scaleFor(inBitsPerSecond, slices.MaxFunc(a.variants, byX).x)
	}
	lines := chart.Lines{XLabel: axisLabel(a.axisName(), along.name), YLabel: axisLabel(catalogue[m].title, s.name), MayLogX: true, MayLogY: true, Marks: true}
	for i, curve := range a.plottedCurves() {
		series := chart.Series{Name: a.curveLabel(curve), Style: i}
		for _, v := range spaced(curve, mostPoints) {
			if e := v.means[m]; e.N > 0 {
				series.Points = append(series.Points, chart.Point{X: v.x * along.factor, Y: e.Mean * s.factor, Half: e.Half * s.factor})
			}
		}
		if len(series.Points) > 0 {
			lines.Series = append(lines.Series, series)
		}
	}
	if len(lines.Series) == 0 {
		return nil
	}
	const nearSaturation = 0.2
	if slices.ContainsFunc(resources, func(r resource) bool { return r.metric == m }) && largest(m, a.variants) > nearSaturation {
		lines.Limit, lines.LimitName = s.factor, "saturated"
	}
	return lines.Figure()
}

// A breakdown splits a metric into parts, each the sum of some other metrics.
type breakdown struct {
	name, caption string
	whole         int
	parts         []part
}

type part struct {
	name    string
	metrics []string
}

func allBreakdowns() []breakdown {
	var classes, misses, fates []part
	for c := range event.Classes {
		classes = append(classes, part{c.String(), []string{"backbone." + c.String() + ".bytes", "lan." + c.String() + ".bytes"}})
	}
	for _, name := range []string{"useful_data", "useful_discovery", "control", "wasted", "standing", "lost", "unheard"} {
		fates = append(fates, part{inWords(name), []string{"network." + name + "_bytes"}})
	}
	for _, c := range causes {
		misses = append(misses, part{inWords(c.reason.String()), []string{"missed." + c.reason.String()}})
	}
	return []breakdown{
		{"bytes-by-class", "link bytes by class", linkBytes, classes},
		{"bytes-by-use", "link bytes by what they achieved", linkBytes, fates},
		{"misses-by-cause", "missed updates by cause", metricIndex["delivery.missed"], misses},
	}
}

func (a *Analysis) breakdowns(f focus) section {
	s := section{Title: "Where the bytes go", Note: "Control is what joins and leaves sent; wasted is floods and traffic that outlives a leave. " + f.note}
	for _, b := range allBreakdowns() {
		most := largest(b.whole, f.variants)
		if most == 0 {
			continue
		}
		unit := scaleFor(catalogue[b.whole].unit, most)
		bars := chart.Bars{Label: axisLabel(catalogue[b.whole].title, unit.name)}
		for i, v := range f.variants {
			bars.Bars = append(bars.Bars, chart.Bar{Name: f.names[i], Half: v.means[b.whole].Half * unit.factor})
			for _, p := range b.parts {
				bars.Bars[i].Parts = append(bars.Bars[i].Parts, p.mean(v)*unit.factor)
			}
		}
		for _, p := range b.parts {
			bars.Parts = append(bars.Parts, p.name)
		}
		s.Figures = append(s.Figures, newFigure(b.name, b.caption, bars.Figure()))
	}
	return s
}

func (p part) mean(v *variant) (sum float64) {
	for _, name := range p.metrics {
		if e := v.means[metricIndex[name]]; e.N > 0 {
			sum += e.Mean
		}
	}
	return sum
}

// series draws one line for each variant in focus that has points.
func (f focus) series(points func(Detail) []chart.Point) (all []chart.Series) {
	for i, v := range f.variants {
		if p := points(v.detail()); len(p) > 0 {
			all = append(all, chart.Series{Name: f.names[i], Style: f.styles[i], Points: p})
		}
	}
	return all
}

func distributions(f focus) section {
	s := section{Title: "Distributions", Note: "The share of cases at or below each time, up to the 99.9th percentile, in the first replication. " + f.note}
	for _, d := range []struct {
		title string
		of    func(Detail) []float32
	}{
		{"latency", func(d Detail) []float32 { return d.Latency }},
		{"join latency", func(d Detail) []float32 { return d.JoinLatency }},
		{"staleness", func(d Detail) []float32 { return d.Staleness }},
	} {
		lines := chart.Lines{XLabel: d.title + " (ms)", YLabel: "cumulative share (%)"}
		lines.Series = f.series(func(detail Detail) (points []chart.Point) {
			for i, value := range d.of(detail)[:min(len(d.of(detail)), len(shares))] {
				points = append(points, chart.Point{X: float64(value), Y: 100 * shares[i]})
			}
			return points
		})
		if len(lines.Series) > 0 {
			lines.MayLogX = mediansDiffer(lines.Series)
			s.Figures = append(s.Figures, newFigure(strings.ReplaceAll(d.title, " ", "-")+"-distribution", d.title, lines.Figure()))
		}
	}
	return s
}

// mediansDiffer reports whether some distributions would be lost beside the others on a linear axis.
func mediansDiffer(all []chart.Series) bool {
	const factor = 5
	var medians []float64
	for _, s := range all {
		medians = append(medians, s.Points[len(s.Points)/2].X)
	}
	return slices.Max(medians) > factor*slices.Min(medians)
}

func timeSeries(f focus) section {
	s := section{Title: "Over time", Note: "The first replication. The warm-up is shaded and not counted; it was long enough if the lines are level after it. " + f.note}
	var warmup float64
	for _, v := range f.variants {
		warmup = max(warmup, v.detail().Warmup)
	}
	if slices.ContainsFunc(f.variants, func(v *variant) bool { return v.detail().Warmup != warmup }) {
		s.Note += " The warm-ups differ, and the longest is shaded."
	}
	for _, t := range []struct {
		title, unit string
		of          func(series) []float32
	}{
		{"link traffic", "Mbit/s", func(s series) []float32 { return s.Traffic }},
		{"router state", "entries", func(s series) []float32 { return s.Entries }},
		{"mean latency", "ms", func(s series) []float32 { return s.Latency }},
		{"missed updates", "%", func(s series) []float32 { return s.Missed }},
	} {
		flat := true
		lines := chart.Lines{XLabel: "time (s)", YLabel: axisLabel(t.title, t.unit), Warmup: warmup, MayLogY: t.unit == "ms"}
		lines.Series = f.series(func(d Detail) (points []chart.Point) {
			for i, value := range t.of(d.Series)[:min(len(t.of(d.Series)), len(d.Series.Time))] {
				if value != noValue {
					points, flat = append(points, chart.Point{X: float64(d.Series.Time[i]), Y: float64(value)}), flat && value == 0
				}
			}
			return points
		})
		if !flat {
			s.Figures = append(s.Figures, newFigure(strings.ReplaceAll(t.title, " ", "-")+"-over-time", t.title, lines.Figure()))
		}
	}
	return s
}

func (a *Analysis) maps(f focus) section {
	const mostLinks = 20_000 // in all maps together, to keep the page light
	s := section{Title: "Link load", Wide: true, Note: "Bytes on each link in both directions, in the first replication. Each map has its own scale. " + f.note}
	links := 0
	for i, v := range f.variants {
		loads := v.detail().LinkBytes
		if a.study.Network == nil || len(loads) == 0 {
			continue
		}
		if links += len(loads); links > mostLinks {
			s.Note += " Further maps are too large to draw."
			break
		}
		network, err := a.study.Network(v.first)
		if err != nil || network == nil || len(network.Links) != len(loads) {
			continue
		}
		drawing := topology.Drawing{Title: "Link load of " + a.fullLabel(v), Caption: "bytes on each link"}
		for _, load := range loads {
			drawing.Load = append(drawing.Load, float64(load))
		}
		svg := func() ([]byte, error) {
			var out bytes.Buffer
			err := network.Draw(&out, drawing)
			return out.Bytes(), err
		}
		s.Figures = append(s.Figures, figure{Name: fmt.Sprintf("link-load-%d", i+1), Caption: cmp.Or(f.names[i], "link load"), svg: sync.OnceValues(svg)})
	}
	return s
}
