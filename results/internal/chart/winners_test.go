package chart

import (
	"image/color"
	"testing"

	"gonum.org/v1/plot/vg/draw"
)

func TestABoundaryJoinsOnlyColumnsWithTheSameWinners(t *testing.T) {
	dots := []Dot{{Y: 10, Sure: true}}
	w, p := Winners{Columns: []Column{
		{X: 20, Dots: dots, Edges: []Edge{{30, 25, 35, 1}}, Paper: []float64{5}},
		{X: 40, Dots: dots, Edges: []Edge{{50, none, none, 1}}, Paper: []float64{15}},
		{X: 80, Dots: dots, Edges: []Edge{{70, none, none, 2}}},
	}}, newPen()
	w.draw(p.canvas(), unscaled)
	wantAll(t, "boundaries", p.outlines(ink, false), "[0,30 20,30]", "[80,70 100,70]", "[20,30 40,50]",
		"[40,50 60,50]", "[60,70 80,70]")
	wantAll(t, "the paper's", p.outlines(alarm, false), "[0,5 20,5]", "[20,5 40,15]", "[40,15 60,15]")
	wantAll(t, "doubt", p.outlines(doubt, true), "[0,25 20,25 20,35 0,35]")
	wantAll(t, "its seam", p.outlines(doubt, false), "[0,25 20,25 20,35 0,35 0,25]")
	wantAll(t, "the third's region", p.outlines(pale(2), true), "[80,70 100,70 100,100 80,100]",
		"[60,70 80,70 80,100 60,100]")
}

func TestADotShowsWhoWinsAndHowSurely(t *testing.T) {
	for dot, want := range map[Dot]glyph{
		{Winner: Nobody}:        {Color: ink, Shape: draw.CrossGlyph{}},
		{Winner: 1}:             {Color: ink, Shape: draw.RingGlyph{}},
		{Winner: 1, Sure: true}: {Color: palette[1], Shape: draw.BoxGlyph{}},
		{Winner: 8, Sure: true}: {Color: palette[0], Shape: draw.PyramidGlyph{}},
	} {
		if got := dot.glyph(); got.Color != want.Color || got.Shape != want.Shape {
			t.Errorf("%+v is drawn as %#v, want %#v", dot, got, want)
		}
	}
	wantAll[color.Color](t, "regions", []color.Color{region(Nobody), region(9)}, color.White, pale(1))
}

func TestTheLegendOfWinnersHasOnlyWhatIsDrawn(t *testing.T) {
	legend := func(c Column) []string { return legendOf(Winners{Names: []string{"a"}, Columns: []Column{c}}.Figure()) }
	wantAll(t, "sure", legend(Column{Dots: []Dot{{Sure: true}}}), "a wins")
	wantAll(t, "nobody", legend(Column{Dots: []Dot{{Winner: Nobody}}}), "none qualifies")
	wantAll(t, "an exact edge", legend(Column{Dots: []Dot{{Sure: true}}, Edges: []Edge{{3, 3, 3, 0}}}), "a wins",
		"boundary")
}
