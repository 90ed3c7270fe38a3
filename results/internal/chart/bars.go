package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bar is one row: its parts end to end, and the half-width of their sum's interval, which is NaN if there is none.
type Bar struct {
	Name  string
	Style int // its colour, if the chart names no parts
	Parts []float64
	Half  float64
}

// Bars describes horizontal bars, the first at the top.
type Bars struct {
	Label string
	Parts []string // at most Styles; the legend leaves out those that are 0 in every bar
	Bars  []Bar
}

// Figure lays the plot out.
func (b Bars) Figure() *Figure {
	const axisHeight, rowHeight = 36, 21
	f := newFigure(vg.Length(axisHeight + rowHeight*len(b.Bars)))
	p := f.plot
	p.X.Label.Text = fit(b.Label, width*0.6)
	p.Add(gridLines(true), painter(b.draw))

	ends, used := emptySpan(), make([]bool, len(b.Parts))
	var names plot.ConstantTicks
	for row, bar := range b.Bars {
		total := 0.0
		for i, part := range bar.Parts {
			if total += part; part != 0 && len(used) > 0 {
				used[i] = true
			}
		}
		ends.add(total, total+bar.Half)
		if bar.Name != "" {
			names = append(names, plot.Tick{Value: float64(-row), Label: fit(bar.Name, width*0.45)})
		}
	}
	linear(&p.X, ends)
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0.5-float64(len(b.Bars)), 0.5, names
	p.Y.Width, p.Y.Tick.Width, p.Y.Tick.Length = 0, 0, 0
	for i, name := range b.Parts {
		if used[i] {
			f.legend = append(f.legend, legendEntry{name, []plot.Thumbnailer{swatch{palette[i]}}})
		}
	}
	return f
}

func (b Bars) draw(c draw.Canvas, at func(x, y float64) vg.Point) {
	const halfThickness = 0.33
	for row, bar := range b.Bars {
		y, total := float64(-row), 0.0
		for i, part := range bar.Parts {
			if len(b.Parts) == 0 {
				i = bar.Style
			}
			if part != 0 {
				c.FillPolygon(palette[i], rectangle(at(total, y-halfThickness), at(total+part, y+halfThickness)))
			}
			total += part
		}
		if bar.Half > 0 {
			whisker(c, draw.LineStyle{Color: ink, Width: 0.9}, at(total-bar.Half, y), at(total+bar.Half, y), vg.Point{Y: 3})
		}
	}
}

type swatch struct{ color color.Color }

func (s swatch) Thumbnail(c *draw.Canvas) { c.FillPolygon(s.color, rectangle(c.Min, c.Max)) }
