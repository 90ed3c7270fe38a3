package chart

import (
	"image/color"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
)

func wantAll[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func box(left, bottom, right, top vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: right, Y: top}}
}

// traced paints on 100 by 100 points, a point to a unit. It gives the ends of each stroke, and opposite corners of
// each fill.
func traced(paint painter) (strokes, fills []vg.Rectangle) {
	actions := &sizedRecorder{w: 100, h: 100}
	paint(draw.New(actions), func(x, y float64) vg.Point {
		return vg.Point{X: vg.Length(min(max(x, 0), 100)), Y: vg.Length(min(max(y, 0), 100))}
	})
	for _, action := range actions.Actions {
		switch a := action.(type) {
		case *recorder.Stroke:
			strokes = append(strokes, vg.Rectangle{Min: a.Path[0].Pos, Max: a.Path[len(a.Path)-1].Pos})
		case *recorder.Fill:
			fills = append(fills, vg.Rectangle{Min: a.Path[0].Pos, Max: a.Path[2].Pos})
		}
	}
	return strokes, fills
}

func TestLongNamesAreCutOrFolded(t *testing.T) {
	room := textStyle().Width("0000000") // all digits are as wide
	wantAll(t, "cut", []string{fit("2345678", room), fit("23456789023456", room)}, "2345678", "23…456")
	wantAll(t, "at spaces", fold("22 33 4444 5555", room), "22 33", "4444", "5555")
	wantAll(t, "anywhere", fold("234567890", room), "2345678", "90")
	wantAll(t, "at most four", fold(strings.Repeat("2", 40), room), "2222222", "2222222", "2222222", "22…222")
}

func TestColours(t *testing.T) {
	wantAll(t, "for a page", []string{Colour(0), Colour(1)}, "#0072B2", "#D55E00")
	wantAll[color.Color](t, "of faults", []color.Color{Fault{}.shade(), Fault{Series: "s", Style: 6}.shade()},
		blush, color.RGBA{0xC0, 0xC0, 0xC0, 0xFF})
}

func TestAWhiskerHasNoCapAtTheEdge(t *testing.T) {
	strokes, _ := traced(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		whisker(c, draw.LineStyle{Width: 1}, at(0, 50), at(30, 50), vg.Point{Y: 3})
		whisker(c, draw.LineStyle{Width: 1}, at(50, 70), at(50, 100), vg.Point{X: 2})
	})
	wantAll(t, "strokes", strokes, box(0, 50, 30, 50), box(30, 47, 30, 53), box(50, 70, 50, 100), box(48, 70, 52, 70))
}

func TestMarksAreRingsSlashesAndCrosses(t *testing.T) {
	ring, rising, falling := box(56, 50, 50, 50), box(46, 46, 54, 54), box(46, 54, 54, 46)
	for m, want := range map[Mark][]vg.Rectangle{
		Unmarked: nil, Best: {ring}, BestInDoubt: {ring}, TiesForBest: {ring}, Inferior: {rising},
		BreaksLimit: {rising, falling}, Dead: {rising, falling},
	} {
		strokes, _ := traced(func(c draw.Canvas, _ func(x, y float64) vg.Point) { m.Thumbnail(&c) })
		wantAll(t, m.String(), strokes, want...)
	}
}

func TestLimitsCrossThePlotAndFaultsShareItInLanes(t *testing.T) {
	l := Lines{XLimits: []Limit{{Value: 20}}, YLimits: []Limit{{Value: 30}}, Warmup: 5, Faults: []Fault{
		{From: 10, To: 20, Series: "a"}, {From: 15, To: 30, Series: "b"}, {From: 40, To: 50, Series: "a"},
	}}
	strokes, _ := traced(l.drawLimits)
	wantAll(t, "limits", strokes, box(20, 0, 20, 100), box(0, 30, 100, 30))
	strokes, fills := traced(l.drawShades)
	wantAll(t, "shades", fills, box(0, 0, 5, 100), box(10, 100, 20, 50), box(15, 50, 30, 0), box(40, 100, 50, 50))
	wantAll(t, "beginnings", strokes, box(10, 100, 10, 50), box(15, 50, 15, 0), box(40, 100, 40, 50))
}

func TestBarsStackDownwardsUnderTheirNames(t *testing.T) {
	b := Bars{Parts: []string{"p", "q", "r"}, Limits: []Limit{{Value: 70}}, Bars: []Bar{
		{Name: "a", Parts: []float64{10, 0, 20}, Half: 5}, {Parts: []float64{40, 0, 0}, Mark: Inferior},
	}}
	strokes, fills := traced(b.draw)
	wantAll(t, "parts", fills, box(0, 88, 10, 78), box(10, 88, 30, 78), box(0, 73, 40, 63))
	wantAll(t, "limit, whisker and mark", strokes, box(70, 0, 70, 1), box(25, 83, 35, 83), box(25, 80, 25, 86),
		box(35, 80, 35, 86), box(36, 64, 44, 72))
	f := b.Figure()
	wantRange(t, &f.plot.X, 0, 80)
	wantAll(t, "height", []vg.Length{f.height}, 38+27+15)
}

func TestDoubtSpreadsHalfwayAroundAnUnsureDot(t *testing.T) {
	w := Winners{Columns: []Column{{
		X: 40, Edges: []Edge{{Low: 65, High: 75}},
		Dots: []Dot{{Y: 10}, {Y: 20, Sure: true}, {Y: 30}, {Y: 50, Winner: Nobody}, {Y: 70}, {Y: 90}},
	}}}
	_, fills := traced(w.shadeUnsure)
	wantAll(t, "doubts", fills, box(0, 0, 40, 15), box(0, 25, 40, 40), box(0, 80, 40, 100),
		box(40, 0, 100, 15), box(40, 25, 100, 40), box(40, 80, 100, 100))
	w.Columns[0].Dots[1].Sure = false
	_, fills = traced(w.shadeUnsure)
	wantAll(t, "with nothing sure", fills)
}

func TestANameGoesFirstToTheSideAwayFromTheLinks(t *testing.T) {
	wantAll(t, "boxes", boxesBeside(vg.Point{X: 50, Y: 30}, 20, vg.Point{X: 2, Y: 1}),
		box(25.5, 25, 45.5, 35), box(40, 15.5, 60, 25.5), box(40, 34.5, 60, 44.5), box(54.5, 25, 74.5, 35))
}

func TestABoxIsFreeOnTheSheetAndBesideOthers(t *testing.T) {
	s := &sheet{Canvas: draw.Canvas{Rectangle: box(0, 0, 100, 100)}}
	for at, want := range map[vg.Point]bool{
		{X: 35, Y: 50}: true, {X: 65, Y: 50}: true, {X: 50, Y: 35}: true, {X: 50, Y: 65}: true,
		{X: 36, Y: 64}: false, {X: 4, Y: 50}: false, {X: 50, Y: 96}: false,
	} {
		if s.free(around(at, 5), []vg.Rectangle{box(40, 40, 60, 60)}) != want {
			t.Errorf("at %v: want %v", at, want)
		}
	}
}

func TestALegendFlowsIntoRows(t *testing.T) {
	// A digit is 5.56 points wide, and is given a tenth more. A thumbnail takes 26, and entries are 12 apart.
	digits := func(n int) string { return strings.Repeat("0", n) }
	places := func(names ...string) (all []string) {
		f := newFigure(0)
		for _, name := range names {
			f.explain(name)
		}
		corners, height := f.legendPlaces()
		for _, corner := range append(corners, vg.Point{Y: height}) {
			all = append(all, rounded(corner))
		}
		return all
	}
	wantAll(t, "two that fit", places(digits(10), digits(33), digits(10), ""), "6,-14", "105.2,-14", "0,14")
	wantAll(t, "two that do not", places(digits(10), digits(34)), "6,-14", "6,-28", "0,28")
	wantAll(t, "one of two lines", places(digits(55), "0"), "6,-14", "6,-42", "0,42")
	wantAll(t, "one that just fits a line", places(digits(54)), "6,-14", "0,14")
}

func TestATitleAndALegendAddToTheHeight(t *testing.T) {
	f := newFigure(100)
	f.explain(strings.Repeat("0", 55), swatch{alarm})
	f = f.Titled(strings.Repeat("2", 55))
	_, height := f.size()
	wantAll(t, "height", []vg.Length{height}, 6+2*14+100+2*14+6)
	p := &pen{sizedRecorder{w: width, h: height}}
	f.plot.HideAxes()
	f.draw(p)
	wantAll(t, "the thumbnail", p.outlines(alarm, true), "[6,17 26,17 26,26 6,26]")
	wantAll(t, "the ground", p.outlines(color.White, true)[:1], "[0,0 340,0 340,168 0,168]")
	texts := p.shapes(ink)
	title, name := texts[:2], texts[len(texts)-2:]
	wantAll(t, "a line's space", []vg.Length{title[0].at.Y - title[1].at.Y, name[0].at.Y - name[1].at.Y}, 14, 14)
	wantAll(t, "the name begins beside the thumbnail", []vg.Length{name[0].at.X}, 29)
	wantAll(t, "the title is centred", []vg.Length{title[1].at.X + textStyle().Width("2")/2}, 170)
	// Both lie as far below the middles of their rows, which are 9 from the top and 21.5 from the bottom.
	wantAll(t, "the title's height", []vg.Length{title[0].at.Y - name[0].at.Y}, 168-9-21.5)
}

func TestAThumbnailLiesInTheMiddleOfItsRoom(t *testing.T) {
	p := newPen()
	c := p.canvas()
	limitLine.Thumbnail(&c)
	Series{}.glyph().Thumbnail(&c)
	badge(1).Thumbnail(&c)
	wantAll(t, "a line, a glyph and a badge", slices.Concat(p.outlines(alarm, false), p.outlines(palette[0], true),
		p.outlines(palette[1], true)), "[0,50 100,50]", "[disc 50,50]", "[disc 50,50]")
}

func TestBarsWithoutPartsHaveTheirOwnColoursAndExplainTheirMarks(t *testing.T) {
	b := Bars{Label: "x", Limits: []Limit{{"limit", 5}},
		Bars: []Bar{{Style: 2, Parts: []float64{30}, Half: 15, Mark: Best}}}
	p, f := newPen(), b.Figure()
	b.draw(p.canvas(), unscaled)
	wantAll(t, "the bar", p.outlines(palette[2], true), "[0,100 30,100 30,90 0,90]")
	wantAll(t, "legend", legendOf(f), "best mean", "limit")
	drawn(t, f).reads("x|0|10|20|30|40|50|best mean|limit")
}
