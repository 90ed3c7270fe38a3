package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Mark singles out a point or a bar.
type Mark uint8

// The marks.
const (
	Unmarked Mark = iota
	Best
	BreaksLimit
	BestInDoubt
	TiesForBest
	Inferior
	Dead
)

func (m Mark) String() string {
	return [...]string{
		Unmarked: "", Best: "best mean", BreaksLimit: "breaks a limit", BestInDoubt: "best mean, with a limit in doubt",
		TiesForBest: "ties for the best mean", Inferior: "less complete or staler", Dead: "too little or overloaded",
	}[m]
}

func (m Mark) draw(c draw.Canvas, at vg.Point) {
	ring := func(radius vg.Length, dashes ...vg.Length) {
		var path vg.Path
		path.Move(at.Add(vg.Point{X: radius}))
		path.Arc(at, radius, 0, 2*math.Pi)
		c.SetLineStyle(draw.LineStyle{Color: ink, Width: 1.2, Dashes: dashes})
		c.Stroke(path)
	}
	slash := func(x, y vg.Length) {
		stroke{Color: alarm, Width: 1.3}.draw(c, at.Sub(vg.Point{X: x, Y: y}), at.Add(vg.Point{X: x, Y: y}))
	}
	switch m {
	case Best:
		ring(6)
	case BestInDoubt:
		ring(6, 2, 2)
	case TiesForBest:
		ring(6, 14, 4.85)
	case Inferior:
		slash(4, 4)
	case BreaksLimit, Dead:
		slash(4, 4)
		slash(4, -4)
	}
}

// Thumbnail draws the mark for a legend.
func (m Mark) Thumbnail(c *draw.Canvas) { m.draw(*c, c.Center()) }

// Limit is a line across a plot, at a value of the metric that it bounds.
type Limit struct {
	Name  string
	Value float64
}

var limitLine = stroke{Color: alarm, Width: 0.9, Dashes: []vg.Length{4, 2}}

// stroke is a style of line that can stand in a legend.
type stroke draw.LineStyle

func (s stroke) draw(c draw.Canvas, points ...vg.Point) { c.StrokeLines(draw.LineStyle(s), points) }

func (s stroke) Thumbnail(c *draw.Canvas) {
	s.draw(*c, vg.Point{X: c.Min.X, Y: c.Center().Y}, vg.Point{X: c.Max.X, Y: c.Center().Y})
}

type glyph draw.GlyphStyle

func (g glyph) Thumbnail(c *draw.Canvas) { c.DrawGlyphNoClip(draw.GlyphStyle(g), c.Center()) }

type swatch struct{ color color.Color }

func (s swatch) Thumbnail(c *draw.Canvas) { c.FillPolygon(s.color, rectangle(c.Min, c.Max)) }
