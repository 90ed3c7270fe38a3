package chart

import (
	"fmt"
	"testing"

	"gonum.org/v1/plot/vg"
)

func TestOnlyPointsAtOnePlaceOverlap(t *testing.T) {
	at := vg.Point{X: 50, Y: 70}
	for by, want := range map[vg.Point]bool{{}: true, {X: 1, Y: -1}: true, {X: 2}: false, {Y: -2}: false} {
		if overlap(at, at.Add(by)) != want {
			t.Errorf("points %v apart overlap: %t", by, !want)
		}
	}
}

func TestTheFormSaysWhetherASeriesHasALineAndGlyphs(t *testing.T) {
	for _, c := range []struct {
		form                  Form
		points, lines, glyphs int
	}{{Curves, 2, 1, 0}, {Measured, 30, 1, 30}, {Measured, 31, 1, 0}, {Scatter, 31, 0, 31}} {
		s := Series{Name: "a"}
		for i := range c.points {
			s.Points = append(s.Points, Point{X: float64(3 * i), Y: 50})
		}
		l, p := Lines{Form: c.form, Series: []Series{s}}, newPen()
		l.drawSeries(p.canvas(), unscaled)
		wantAll(t, fmt.Sprintf("lines, glyphs and thumbnails of %d points in form %d", c.points, c.form), []int{
			len(p.outlines(palette[0], false)), len(p.outlines(palette[0], true)), len(l.Figure().legend[0].thumbs),
		}, c.lines, c.glyphs, c.lines+min(c.glyphs, 1))
	}
}

func TestEqualSeriesTakeTurnsAndStandSideBySide(t *testing.T) {
	points := []Point{{X: 20, Y: 50, Half: 10, Mark: Inferior}, {X: 80, Y: 50}}
	l, p := Lines{Form: Measured, Series: []Series{{Points: points}, {Points: points}, {Points: points}}}, newPen()
	l.drawSeries(p.canvas(), unscaled)
	for i, offset := range []int{15, 10, 5} { // so their dashes begin 0, 5 and 10 points along
		line := p.shapes(palette[0])[i]
		wantAll(t, "dashes", append(line.Dashes, line.DashOffs), 5, 10, vg.Length(offset))
	}
	wantAll(t, "glyphs", p.outlines(palette[0], true), "[disc 16.5,50]", "[disc 76.5,50]", "[disc 20,50]",
		"[disc 80,50]", "[disc 23.5,50]", "[disc 83.5,50]")
	wantAll(t, "an interval", p.outlines(palette[0], false)[3:4], "[16.5,40 16.5,60]")
	wantAll(t, "a mark", p.outlines(alarm, false)[:1], "[12.5,46 20.5,54]")

	l.Form, p = Scatter, newPen()
	l.drawSeries(p.canvas(), unscaled)
	wantAll(t, "scattered", p.outlines(palette[0], true)[:1], "[disc 20,50]")
	l.Form, l.Series, p = Curves, l.Series[:1], newPen()
	l.drawSeries(p.canvas(), unscaled)
	wantAll(t, "dashes of one alone", p.shapes(palette[0])[0].Dashes)
}

func TestTheWarmUpIsNamedWhereItsNameFits(t *testing.T) {
	room := float64(textStyle().Width("warm-up") + margin)
	for warmup, want := range map[float64][2]int{0: {0, 0}, room - 1: {1, 0}, room + 1: {1, 1}} {
		p := newPen()
		Lines{Warmup: warmup}.drawShades(p.canvas(), unscaled)
		wantAll(t, fmt.Sprint("shades and names up to ", warmup), []int{len(p.shapes(shade)), len(p.texts())},
			want[:]...)
		for _, name := range p.shapes(ink) {
			if name.at.X != 3 || name.at.Y < 85 || name.at.Y > 92 {
				t.Errorf("the name begins at %v, want it in the top left corner", name.at)
			}
		}
	}
}

func TestUpToThirtyPlacesHaveATickEach(t *testing.T) {
	for places, ticks := range map[int]int{1: 1, 30: 30, 31: 5} { // the five are 0, 10, 20, 30 and 40
		var s Series
		for i := range places {
			s.Points = append(s.Points, Point{X: float64(i + 1)})
		}
		axis := &Lines{Form: Measured, Beside: []Series{s}}.Figure().plot.X
		wantAll(t, fmt.Sprint("ticks of ", places), []int{len(axis.Tick.Marker.Ticks(0, 0))}, ticks)
		if fromZero := axis.Min == 0; fromZero == (places == 30) {
			t.Errorf("the axis of %d places begins at %v", places, axis.Min)
		}
	}
}

func TestALogarithmicAxisLeavesOutAnIntervalThatNearsZero(t *testing.T) {
	for half, low := range map[float64]float64{8: 2, 9.5: 10} {
		points := []Point{{Y: 10, Half: half}, {Y: 1000}}
		got := (Lines{MayLogY: true, Series: []Series{{Points: points}}}).Figure().plot.Y.Min
		if got > low || got < low*0.7 {
			t.Errorf("for 10 ± %v the axis begins at %v, want just below %v", half, got, low)
		}
	}
}
