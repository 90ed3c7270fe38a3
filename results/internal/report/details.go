package report

import (
	"slices"

	"graftsim/protocols/event"
	"graftsim/results/internal/analysis"
	"graftsim/results/internal/chart"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
	"graftsim/topology"
)

// A breakdown splits a metric into parts, each the sum of some other metrics.
type breakdown struct {
	name, caption string
	whole         *metric.Metric
	parts         []part
}

type part struct {
	name    string
	metrics []string
}

func allBreakdowns() []breakdown {
	var classes, misses, fates []part
	for c := range event.Classes {
		classes = append(classes, part{c.String(),
			[]string{"backbone." + c.String() + ".bytes", "lan." + c.String() + ".bytes"}})
	}
	for _, name := range []string{"useful_data", "useful_discovery", "control", "wasted", "standing", "lost",
		"unheard"} {
		fates = append(fates, part{metric.InWords(name), []string{"network." + name + "_bytes"}})
	}
	for _, c := range metric.Causes {
		misses = append(misses, part{metric.InWords(c.Reason.String()), []string{"missed." + c.Reason.String()}})
	}
	return []breakdown{
		{"bytes-by-class", "link bytes by class", metric.LinkBytes, classes},
		{"bytes-by-use", "link bytes by what they achieved", metric.LinkBytes, fates},
		{"misses-by-cause", "missed updates by cause", metric.Named("delivery.missed"), misses},
	}
}

func breakdowns(f focus) section {
	const note = "Control is the messages that joins, leaves and new senders set off. Wasted is data that " +
		"reached nobody."
	s := section{Title: "Where the bytes go", Note: format.Sentences(note, f.note)}
	for _, b := range allBreakdowns() {
		most := analysis.Largest(b.whole, f.variants)
		if most == 0 {
			continue
		}
		unit := format.ScaleFor(b.whole.Unit, most)
		bars := chart.Bars{Label: axisLabel(b.whole.Title, unit.Name), Parts: each(b.parts, func(p part) string {
			return p.name
		})}
		for i, v := range f.variants {
			parts := each(b.parts, func(p part) float64 { return p.mean(v) * unit.Factor })
			bars.Bars = append(bars.Bars,
				chart.Bar{Name: f.names[i], Parts: parts, Half: v.Mean(b.whole).Half * unit.Factor})
		}
		s.Figures = append(s.Figures, f.figure(b.name, b.caption, bars.Figure(), false))
	}
	return s
}

func (p part) mean(v *variant) (sum float64) {
	for _, name := range p.metrics {
		if e := v.Mean(metric.Named(name)); e.N > 0 {
			sum += e.Mean
		}
	}
	return sum
}

// series draws one line for each variant in focus that has points.
func (f focus) series(points func(*detail.Detail) []chart.Point) (all []chart.Series) {
	for i := range f.variants {
		if p := points(&f.run(i).Detail); len(p) > 0 {
			all = append(all, chart.Series{Name: f.names[i], Style: f.styles[i], Points: p})
		}
	}
	return all
}

func exactly(x, y float32) chart.Point {
	return chart.Point{X: format.Widen(x), Y: format.Widen(y), Half: metric.Null()}
}

func distributions(f focus) section {
	s := section{Title: "Distributions",
		Note: f.remark("The share of cases at or below each time, up to the 99.9th percentile.")}
	for _, d := range []struct {
		title string
		of    func(*detail.Detail) []float32
	}{
		{"latency", func(d *detail.Detail) []float32 { return d.Latency }},
		{"join latency", func(d *detail.Detail) []float32 { return d.JoinLatency }},
		{"staleness", func(d *detail.Detail) []float32 { return d.Staleness }},
	} {
		lines := chart.Lines{XLabel: d.title + " (ms)", YLabel: "cumulative share (%)"}
		lines.Series = f.series(func(run *detail.Detail) (points []chart.Point) {
			for i, value := range analysis.First(d.of(run), len(detail.Shares)) {
				points = append(points, exactly(value, float32(100*detail.Shares[i])))
			}
			return points
		})
		if len(lines.Series) > 0 {
			lines.MayLogX = mediansDiffer(lines.Series)
			s.Figures = append(s.Figures,
				f.figure(d.title+"-distribution", "distribution of "+d.title, lines.Figure(), true))
		}
	}
	return s
}

// mediansDiffer reports whether some distributions would be lost beside the others on a linear axis.
func mediansDiffer(all []chart.Series) bool {
	const factor = 5
	medians := each(all, func(s chart.Series) float64 { return s.Points[len(s.Points)/2].X })
	return slices.Max(medians) > factor*slices.Min(medians)
}

// faults are those of the runs in focus. Unless all have the same, each is named for its variant.
func (f focus) faults() (faults []chart.Fault) {
	alike := true
	for i := range f.variants {
		alike = alike && slices.Equal(f.run(i).Detail.Faults, f.run(0).Detail.Faults)
	}
	for i := range f.variants {
		for _, fault := range f.run(i).Detail.Faults {
			drawn := chart.Fault{From: fault.From, To: fault.To}
			if !alike {
				drawn.Series, drawn.Style = f.names[i], f.styles[i]
			}
			faults = append(faults, drawn)
		}
	}
	return analysis.Distinct(faults)
}

func timeSeries(f focus) section {
	s := section{Title: "Over time",
		Note: f.remark("The warm-up is shaded grey and not counted; it was long enough if the lines are level " +
			"after it.")}
	var warmups []float64
	for i := range f.variants {
		warmups = append(warmups, f.run(i).Detail.Warmup)
	}
	if len(warmups) == 0 {
		return s
	}
	if slices.Min(warmups) < slices.Max(warmups) {
		s.Note += " The warm-ups differ, and the longest is shaded."
	}
	for _, t := range []struct {
		title, unit string
		of          func(detail.Series) []float32
	}{
		{"link traffic", "Mbit/s", func(s detail.Series) []float32 { return s.Traffic }},
		{"router state", "entries", func(s detail.Series) []float32 { return s.Entries }},
		{"mean latency", "ms", func(s detail.Series) []float32 { return s.Latency }},
		{"missed updates", "%", func(s detail.Series) []float32 { return s.Missed }},
	} {
		flat := true
		lines := chart.Lines{XLabel: "time (s)", YLabel: axisLabel(t.title, t.unit), Warmup: slices.Max(warmups),
			Faults: f.faults(), MayLogY: t.unit == "ms"}
		lines.Series = f.series(func(d *detail.Detail) (points []chart.Point) {
			for i, value := range analysis.First(t.of(d.Series), len(d.Series.Time)) {
				if value != detail.NoValue {
					points, flat = append(points, exactly(d.Series.Time[i], value)), flat && value == 0
				}
			}
			return points
		})
		if !flat {
			s.Figures = append(s.Figures, f.figure(t.title+"-over-time", t.title+" over time", lines.Figure(), true))
		}
	}
	return s
}

func (r *Report) maps(f focus) section {
	const mostLinks = 20_000 // in all maps together, to keep the page light
	s := section{Title: "Link load",
		Note: f.remark("Bytes on each link in both directions, with the busiest numbered. Each map has its own scale.")}
	links := 0
	for i, v := range f.variants {
		d := f.run(i).Detail
		if r.Network == nil || len(d.LinkBytes) == 0 {
			continue
		}
		if links += len(d.LinkBytes); links > mostLinks {
			s.Note += " Further maps are too large to draw."
			break
		}
		network, err := r.Network(v.Indexes[f.runs[i]])
		if err != nil || network == nil || len(network.Links) != len(d.LinkBytes) {
			continue
		}
		drawing := chart.Map{Network: network, Bytes: d.LinkBytes}
		for _, fault := range d.Faults {
			if fault.Link >= 0 && !slices.Contains(drawing.DownLinks, fault.Link) {
				drawing.DownLinks = append(drawing.DownLinks, fault.Link)
			} else if fault.Link < 0 && !slices.Contains(drawing.DownRouters, fault.Router) {
				drawing.DownRouters = append(drawing.DownRouters, fault.Router)
			}
		}
		for _, server := range d.Servers {
			drawing.Sites = append(drawing.Sites, slices.IndexFunc(network.Routers, func(r topology.Router) bool {
				return r.Name == server.Router
			}))
		}
		drawing.Sites = slices.DeleteFunc(analysis.Distinct(drawing.Sites), func(router int) bool { return router < 0 })
		caption := "link load"
		if f.names[i] != "" {
			caption += " of " + f.names[i]
		}
		drawn := newFigure("link load "+f.names[i], caption+f.setting, drawing.Figure())
		drawn.Series = []series{{Shows: f.shows[i]}}
		s.Figures = append(s.Figures, drawn)
	}
	return s
}
