package chart

import (
	"fmt"
	"image/color"
	"testing"

	"gonum.org/v1/plot/vg"

	"graftsim/topology"
)

// chainAt is a sheet with a chain of routers, called a, b and so on.
func chainAt(p *pen, at ...vg.Point) *sheet {
	n := new(topology.Network)
	for i := range at {
		n.Routers = append(n.Routers, topology.Router{Name: string(rune('a' + i))})
		if i > 0 {
			n.Links = append(n.Links, topology.Link{A: i - 1, B: i})
		}
	}
	m := Map{Network: n, Bytes: make([]int64, len(n.Links))}
	return &sheet{Canvas: p.canvas(), drawnMap: drawnMap{Map: m}, at: at}
}

func TestLinksAreDarkerAndWiderByQuartersOfTheHighestLoad(t *testing.T) {
	p := newPen()
	s := chainAt(p, vg.Point{}, vg.Point{X: 10}, vg.Point{X: 20}, vg.Point{X: 30}, vg.Point{X: 40}, vg.Point{X: 50})
	s.Bytes, s.most = []int64{400, 0, 100, 101, 1}, 400
	s.drawLinks()
	wantAll(t, "unused", p.outlines(color.Gray{0xAA}, false), "[10,0 20,0]")
	wantAll(t, "the first quarter", p.outlines(loadColours[0], false), "[20,0 30,0 40,0 50,0]")
	wantAll(t, "the second", p.outlines(loadColours[1], false), "[30,0 40,0]")
	wantAll(t, "the third", p.outlines(loadColours[2], false))
	wantAll(t, "the last", p.outlines(loadColours[3], false), "[0,0 10,0]")
	wantAll(t, "widths", []vg.Length{p.shapes(loadColours[0])[0].Width, p.shapes(loadColours[3])[0].Width}, 0.8, 3.2)
}

func TestRoutersShrinkAsTheyGrowInNumberAndAreHollowIfGuessed(t *testing.T) {
	for routers, radius := range map[int]vg.Length{1: 2, 144: 1, 1600: 0.4} {
		taken := chainAt(newPen(), make([]vg.Point, routers)...).drawRouters()
		wantAll(t, fmt.Sprint(routers, " routers"), taken[routers-1:], box(-radius, -radius, radius, radius))
	}
	p := newPen()
	s := chainAt(p, vg.Point{X: 10, Y: 10}, vg.Point{X: 50, Y: 50})
	s.Network.Geographic, s.Network.Routers[0].Placed = true, true
	s.drawRouters()
	wantAll(t, "dots", p.outlines(ink, true), "[8,8 12,8 12,12 8,12 48,48 52,48 52,52 48,52]")
	wantAll(t, "hollows", p.outlines(color.White, true), "[48.6,48.6 51.4,48.6 51.4,51.4 48.6,51.4]")
}

func TestABadgeMovesAlongItsLinkAndThenAwayFromIt(t *testing.T) {
	for taken, want := range map[vg.Rectangle][]string{
		box(0, 0, 1, 1):     {"[disc 50,50]"},
		box(45, 45, 55, 55): {"[disc 30,50]"},
		box(25, 45, 55, 55): {"[disc 70,50]"},
		box(0, 45, 100, 55): {"[disc 50,68]", "[50,50 50,68]"}, // three radii up
		box(0, 45, 100, 99): {"[disc 62.7,37.3]", "[50,50 62.7,37.3]"},
		box(0, 25, 100, 75): {"[disc 50,86]", "[50,50 50,86]"},
		box(0, 0, 100, 100): {"[disc 50,50]"},
	} {
		p := newPen()
		s := chainAt(p, vg.Point{X: 10, Y: 50}, vg.Point{X: 90, Y: 50})
		s.busiest = []int{0}
		after := s.drawBadges([]vg.Rectangle{taken})
		wantAll(t, fmt.Sprint("beside ", taken),
			append(p.outlines(palette[1], true), p.outlines(palette[1], false)...),
			want...)
		wantAll(t, "its room", []string{"[disc " + rounded(after[1].Min.Add(vg.Point{X: 6, Y: 6})) + "]"}, want[0])
	}
}

func TestWhichRoutersAreNamed(t *testing.T) {
	everywhere := []vg.Rectangle{box(0, 0, 100, 100)}
	for name, c := range map[string]struct {
		change      func(*sheet)
		taken, dots []vg.Rectangle
		want        []string
	}{
		"in a large network": {func(s *sheet) { s.nameUpTo = 2 }, nil, nil, nil},
		"in a small one": {func(s *sheet) { s.nameUpTo, s.DownRouters = 3, []int{2} }, nil, nil,
			[]string{"c", "a", "b"}},
		"at the busiest link":    {func(s *sheet) { s.busiest = []int{1} }, nil, nil, []string{"b", "c"}},
		"at a link that is down": {func(s *sheet) { s.DownLinks = []int{0} }, nil, nil, []string{"a", "b"}},
		"over routers": {func(s *sheet) { s.nameUpTo, s.Sites = 3, []int{1} }, nil, everywhere,
			[]string{"b"}},
		"over badges": {func(s *sheet) { s.Sites = []int{1} }, everywhere, nil, nil},
	} {
		p := newPen()
		s := chainAt(p, vg.Point{X: 20, Y: 50}, vg.Point{X: 50, Y: 50}, vg.Point{X: 80, Y: 50})
		c.change(s)
		s.drawNames(c.taken, c.dots)
		wantAll(t, name, p.texts(), c.want...)
	}
}

func TestTheNamesOfALinksEndsLieBeyondThem(t *testing.T) {
	p := newPen()
	s := chainAt(p, vg.Point{X: 30, Y: 50}, vg.Point{X: 70, Y: 50})
	s.nameUpTo = 2
	s.drawNames(nil, nil)
	if names := p.shapes(ink); names[0].at.X > 30-textStyle().Width("a") || names[1].at.X < 70 {
		t.Errorf("the names begin at %v and %v, want them left of 30 and right of 70", names[0].at, names[1].at)
	}
}

func TestAMapFillsItsRoomAndMarksItsFaults(t *testing.T) {
	// Margins of 21 at the sides and 14 above and below leave 58 by 72 points.
	for extent, want := range map[topology.Position]string{
		{X: 1, Y: 0.5}: "[21,35.5 79,64.5]", {X: 0.5, Y: 1}: "[32,14 68,86]",
	} {
		p := newPen()
		d := chainAt(p, vg.Point{}, vg.Point{}).drawnMap
		d.extent, d.DownLinks = extent, []int{0}
		d.places = []topology.Position{{X: 0.5 - extent.X/2, Y: 0.5 - extent.Y/2},
			{X: 0.5 + extent.X/2, Y: 0.5 + extent.Y/2}}
		d.draw(p.canvas(), nil)
		wantAll(t, "the link", p.outlines(color.Gray{0xAA}, false), want)
		wantAll(t, "its cross", p.outlines(alarm, false), "[46,46 54,54]", "[46,54 54,46]")
	}
	p := newPen()
	d := chainAt(p, vg.Point{}).drawnMap
	d.places, d.extent, d.DownRouters = []topology.Position{{X: 1, Y: 0.5}}, topology.Position{X: 1}, []int{0}
	d.draw(p.canvas(), nil)
	wantAll(t, "a router's cross", p.outlines(alarm, false), "[75,46 83,54]", "[75,54 83,46]")
}

func TestAMapIsAsHighAsItsNetworkNeeds(t *testing.T) {
	n := crowded() // twice as wide as high
	loaded, alone := Map{Network: n, Bytes: make([]int64, len(n.Links))}.Figure(), Map{Network: n}.Figure()
	wantAll(t, "sizes", []vg.Length{loaded.width, loaded.height, alone.width, alone.height}, 340, 170+28, 1000, 500+28)
	wantAll(t, "the legend of an idle network", legendOf(loaded))
	wantTicks(t, &loaded.plot.X, "")
}

func TestAMapsLegendTellsOfTiesFaultsAndGuesses(t *testing.T) {
	n := crowded()
	n.Geographic, n.Routers[0].Placed = true, false
	f := newFigure(0)
	drawnMap{Map: Map{Network: n, DownRouters: []int{2}}, most: 8}.explain(f)
	wantAll(t, "legend", legendOf(f), "≤ 2 B", "≤ 4 B", "≤ 6 B", "≤ 8 B", "several links tie for the busiest",
		"went down: <r2", "has no coordinates")
}
