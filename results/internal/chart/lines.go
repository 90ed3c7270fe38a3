package chart

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Point is a mean and the half-width of its interval, which is NaN if there is none.
type Point struct{ X, Y, Half float64 }

// Series is one line. Style, below Styles, picks its colour, dashes and marks.
type Series struct {
	Name   string
	Style  int
	Points []Point
}

// Lines describes a plot of series. An axis turns logarithmic where that is allowed and its values range widely.
type Lines struct {
	XLabel, YLabel   string
	MayLogX, MayLogY bool
	Series           []Series // each with at least one point
	Marks            bool     // mark each point, as measured values; otherwise the lines are curves
	Warmup           float64  // shade the plot up to this x
	Limit            float64  // if above 0, draw a line at this y
	LimitName        string
}

// Dashes and marks repeat what colours say, for print without colour.
var (
	dashes = [Styles][]vg.Length{nil, {5, 2}, {1.5, 1.5}, {6, 2, 1.5, 2}, {9, 2}, {3, 3}, nil, {5, 2}}
	marks  = [Styles]draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{},
		draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{}, draw.PlusGlyph{},
	}
)

// Figure lays the plot out.
func (l Lines) Figure() *Figure {
	const height = 200
	f := newFigure(height)
	f.plot.X.Label.Text, f.yLabel = fit(l.XLabel, width-100), l.YLabel
	f.plot.Add(painter(l.shadeWarmup), gridLines(false), painter(l.drawLimit))
	for _, s := range l.Series {
		l.add(f, s)
	}
	l.setAxes(f)
	f.yLabel = fit(f.yLabel, height)
	return f
}

func (l Lines) add(f *Figure, s Series) {
	const mostMarks = 30
	xys := make(plotter.XYs, len(s.Points))
	for i, p := range s.Points {
		xys[i] = plotter.XY{X: p.X, Y: p.Y}
	}
	line := &plotter.Line{XYs: xys, LineStyle: draw.LineStyle{Color: palette[s.Style], Width: 1.4, Dashes: dashes[s.Style]}}
	thumbs := []plot.Thumbnailer{line}
	f.plot.Add(line, painter(s.drawIntervals))
	if l.Marks && len(xys) <= mostMarks {
		points := &plotter.Scatter{XYs: xys, GlyphStyle: draw.GlyphStyle{Color: palette[s.Style], Radius: 2.6, Shape: marks[s.Style]}}
		f.plot.Add(points)
		thumbs = append(thumbs, points)
	}
	if s.Name != "" {
		f.legend = append(f.legend, legendEntry{fit(s.Name, width-thumbWidth-3*margin), thumbs})
	}
}

func (s Series) drawIntervals(c draw.Canvas, at func(x, y float64) vg.Point) {
	for _, p := range s.Points {
		if p.Half > 0 {
			whisker(c, draw.LineStyle{Color: palette[s.Style], Width: 0.8}, at(p.X, p.Y-p.Half), at(p.X, p.Y+p.Half), vg.Point{X: 2.5})
		}
	}
}

func (l Lines) setAxes(f *Figure) {
	p := f.plot
	xs, means, ends := emptySpan(), emptySpan(), emptySpan()
	places := map[float64]bool{}
	for _, s := range l.Series {
		for _, point := range s.Points {
			places[point.X] = true
			xs.add(point.X)
			means.add(point.Y)
			// An interval may reach below zero where the quantity cannot.
			ends.add(point.Y, point.Y+point.Half)
			if low := point.Y - point.Half; low > point.Y/10 || point.Y < 0 {
				ends.add(low)
			}
		}
	}
	if l.Limit > 0 {
		ends.add(l.Limit * 1.2)
	}
	const wideY, wideX, fewPlaces = 20, 8, 7
	if l.MayLogY && means.wide(wideY) {
		logarithmic(&p.Y, ends)
		f.yLabel += ", log scale"
	} else {
		linear(&p.Y, ends)
	}
	if l.MayLogX && xs.wide(wideX) {
		logarithmic(&p.X, xs)
		p.X.Label.Text += ", log scale"
	} else {
		linear(&p.X, xs)
	}
	if l.Marks && len(places) <= fewPlaces {
		tickAt(&p.X, slices.Sorted(maps.Keys(places)))
	}
}

// tickAt labels the values that were run, leaving out those that would overlap.
func tickAt(axis *plot.Axis, places []float64) {
	const leastGap = 0.09
	var ticks plot.ConstantTicks
	last := math.Inf(-1)
	for _, x := range places {
		t := plot.Tick{Value: x}
		if at := axis.Norm(x); at-last >= leastGap {
			t, last = tick(x), at
		}
		ticks = append(ticks, t)
	}
	axis.Tick.Marker = ticks
}

func (l Lines) shadeWarmup(c draw.Canvas, at func(x, y float64) vg.Point) {
	if l.Warmup <= 0 {
		return
	}
	corner := at(l.Warmup, math.Inf(1))
	c.FillPolygon(shade, rectangle(c.Min, corner))
	style := textStyle()
	style.YAlign = draw.YTop
	if name := "warm-up"; style.Width(name)+margin < corner.X-c.Min.X {
		c.FillText(style, vg.Point{X: c.Min.X + margin/2, Y: corner.Y - 1}, name)
	}
}

func (l Lines) drawLimit(c draw.Canvas, at func(x, y float64) vg.Point) {
	if l.Limit <= 0 {
		return
	}
	left := at(math.Inf(-1), l.Limit)
	c.StrokeLines(draw.LineStyle{Color: ink, Width: 0.7, Dashes: []vg.Length{2, 2}}, []vg.Point{left, at(math.Inf(1), l.Limit)})
	c.FillText(textStyle(), left.Add(vg.Point{X: margin / 2, Y: 2}), l.LimitName)
}
