package chart

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
)

// A pen records what is drawn on 100 by 100 points.
type pen struct{ sizedRecorder }

func newPen() *pen { return &pen{sizedRecorder{w: 100, h: 100}} }

func (p *pen) canvas() draw.Canvas { return draw.New(p) }

func unscaled(x, y float64) vg.Point {
	return vg.Point{X: vg.Length(min(max(x, 0), 100)), Y: vg.Length(min(max(y, 0), 100))}
}

// A shape is a stroke, a fill or a text, with the style that it was drawn in.
type shape struct {
	path   vg.Path
	filled bool
	text   string
	at     vg.Point // of a text
	draw.LineStyle
}

func (p *pen) shapes(colour color.Color) (shapes []shape) {
	var style draw.LineStyle
	for _, action := range p.Actions {
		s := shape{LineStyle: style}
		switch a := action.(type) {
		case *recorder.SetColor:
			style.Color = a.Color
		case *recorder.SetLineWidth:
			style.Width = a.Width
		case *recorder.SetLineDash:
			style.Dashes, style.DashOffs = a.Dashes, a.Offsets
		case *recorder.Stroke:
			s.path = a.Path
		case *recorder.Fill:
			s.path, s.filled = a.Path, true
		case *recorder.FillString:
			s.text, s.at = a.String, a.Point
		}
		if style.Color == colour && (s.path != nil || s.text != "") {
			shapes = append(shapes, s)
		}
	}
	return shapes
}

func rounded(p vg.Point) string {
	return fmt.Sprint(math.Round(10*float64(p.X))/10, ",", math.Round(10*float64(p.Y))/10)
}

// outlines are the points of each stroke or fill in a colour. A disc is given by its centre.
func (p *pen) outlines(colour color.Color, filled bool) (all []string) {
	for _, s := range p.shapes(colour) {
		var points []string
		for _, part := range s.path {
			switch part.Type {
			case vg.ArcComp:
				points = []string{"disc", rounded(part.Pos)}
			case vg.MoveComp, vg.LineComp:
				points = append(points, rounded(part.Pos))
			}
		}
		if s.path != nil && s.filled == filled {
			all = append(all, fmt.Sprint(points))
		}
	}
	return all
}

func (p *pen) texts() (all []string) {
	for _, s := range p.shapes(ink) {
		if s.text != "" {
			all = append(all, s.text)
		}
	}
	return all
}

func legendOf(f *Figure) (names []string) {
	for _, e := range f.legend {
		names = append(names, e.name)
	}
	return names
}
