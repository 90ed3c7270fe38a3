package topology

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/graphs/gen"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/traverse"

	"graftsim/topology/internal/natural"
)

func generate(t testing.TB, generator string, routers int) *Network {
	t.Helper()
	n, err := Generate(Spec{Generator: generator, Routers: routers}, rand.New(rand.NewPCG(1, uint64(routers))))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// networkOf reads routers and links such as "a b-c c-d:5ms".
func networkOf(text string) *Network {
	n := &Network{}
	var names []string
	for item := range strings.FieldsSeq(text) {
		ends, _, _ := strings.Cut(item, ":")
		names = append(names, strings.Split(ends, "-")...)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range names {
		n.Routers = append(n.Routers, Router{Name: name})
	}
	for item := range strings.FieldsSeq(text) {
		ends, delay, hasDelay := strings.Cut(item, ":")
		if a, b, isLink := strings.Cut(ends, "-"); isLink {
			link := Link{A: slices.Index(names, a), B: slices.Index(names, b), HasDelay: hasDelay}
			link.Delay, _ = time.ParseDuration(delay)
			n.Links = append(n.Links, link)
		}
	}
	slices.SortFunc(n.Links, Link.Compare)
	return n
}

// placeOnEarth gives routers their longitudes and latitudes.
func placeOnEarth(n *Network, at map[string]Position) *Network {
	n.Geographic = true
	for i := range n.Routers {
		router := &n.Routers[i]
		position, placed := at[router.Name]
		router.X, router.Y, router.Placed = position.X, position.Y, placed
	}
	return n
}

func describe(n *Network) (text string) {
	for _, link := range n.Links {
		text += fmt.Sprintf("%s-%s:%v ", n.Routers[link.A].Name, n.Routers[link.B].Name, link.Delay)
	}
	return text
}

func checkWellFormed(t *testing.T, n *Network) {
	t.Helper()
	for i := 1; i < len(n.Routers); i++ {
		if natural.Compare(n.Routers[i-1].Name, n.Routers[i].Name) >= 0 {
			t.Fatalf("routers out of order: %+v", n.Routers[i-1:i+1])
		}
	}
	for i, link := range n.Links {
		if link.A >= link.B || link.B >= len(n.Routers) || i > 0 && n.Links[i-1].Compare(link) >= 0 {
			t.Fatalf("link %d is %+v", i, link)
		}
	}
	for _, at := range n.Layout() {
		if !(0 <= at.X && at.X <= 1 && 0 <= at.Y && at.Y <= 1) {
			t.Fatalf("a router is laid out at %v", at)
		}
	}
}

func unplaced(n *Network) *Network {
	bare := &Network{Links: n.Links}
	for _, router := range n.Routers {
		bare.Routers = append(bare.Routers, Router{Name: router.Name, Region: router.Region})
	}
	return bare
}

func TestGenerators(t *testing.T) {
	for _, generator := range slices.Sorted(maps.Keys(generators)) {
		for _, routers := range []int{1, 2, 3, 4, 5, 8, 9, 17, 33, 50, 100, 199, 1000} {
			n := generate(t, generator, routers)
			checkWellFormed(t, n)
			checkWellFormed(t, unplaced(n))
			if len(n.Routers) != routers || len(n.Components()) != 1 || len(n.Links) > 2*routers {
				t.Errorf("%s of %d has %d routers, %d links, %d parts",
					generator, routers, len(n.Routers), len(n.Links), len(n.Components()))
			}
			if !reflect.DeepEqual(n, generate(t, generator, routers)) {
				t.Errorf("%s of %d does not repeat", generator, routers)
			}
		}
	}
	for _, spec := range []Spec{
		{Generator: "star", Routers: 5}, {Generator: "ring"}, {Generator: "ring", Routers: MaxRouters + 1},
	} {
		if _, err := Generate(spec, nil); err == nil {
			t.Errorf("%v is accepted", spec)
		}
	}
}

func TestCentreAndDiameterMatchGonum(t *testing.T) {
	for _, generator := range slices.Sorted(maps.Keys(generators)) {
		for routers := 1; routers < 90; routers += 1 + routers/8 {
			n := generate(t, generator, routers)
			g, farthest := n.Graph(Hops), make([]int, routers)
			for i := range farthest {
				new(traverse.BreadthFirst).Walk(g, g.Node(int64(i)), func(_ graph.Node, depth int) bool {
					farthest[i] = depth
					return false
				})
			}
			if farthest[n.CentreBy(Hops)] != slices.Min(farthest) || n.Diameter() != slices.Max(farthest) {
				t.Errorf("%s of %d: centre %d and diameter %d, but eccentricities %v",
					generator, routers, n.CentreBy(Hops), n.Diameter(), farthest)
			}
		}
	}
}

func TestFindInAnyLetterCase(t *testing.T) {
	n := networkOf("BERN Bern Zürich")
	for name, want := range map[string]int{"BERN": 0, "Bern": 1, "ZÜRICH": 2} {
		if at, err := n.Find(name); at != want || err != nil {
			t.Errorf("Find(%q) = %d, %v", name, at, err)
		}
	}
	if at, err := n.Find("bern"); err == nil {
		t.Errorf("of two routers that fit, %d is taken", at)
	}
}

func TestPartsAndSpread(t *testing.T) {
	n := networkOf("a-b c-d d-e e-f f-g h")
	if got := fmt.Sprint(n.Components(), n.SpreadBy(7, Hops),
		n.Diameter()); got != "[[2 3 4 5 6] [0 1] [7]] [4 2 6 3 5 4 2] 4" {
		t.Error(got)
	}
	if got := describe(n.Largest()); got != "c-d:0s d-e:0s e-f:0s f-g:0s " {
		t.Error(got)
	}
}

func TestFindByIDAndWithAHint(t *testing.T) {
	n := networkOf("Basel Bern Chur")
	n.Routers[0].ID, n.Routers[2].ID = "7", "Bern"
	for name, want := range map[string]string{
		"7": "0 <nil>", "Bern": "1 <nil>", "basel": "0 <nil>", "": `no router is called ""`, "Churr": `"Chur"`,
	} {
		if got := fmt.Sprint(n.Find(name)); !strings.Contains(got, want) {
			t.Errorf("Find(%q) = %s, want %s", name, got, want)
		}
	}
}

func TestALinkKeepsItsOwnValuesAndIsGivenTheRest(t *testing.T) {
	own := Link{B: 1, Delay: 1, Bandwidth: 2, Loss: 0.3, HasDelay: true, HasBandwidth: true, HasLoss: true}
	n := &Network{Links: []Link{own, {B: 2}}}
	got := n.WithDefaults(Defaults{Delay: 4, Bandwidth: 5, Loss: 0.6}).Links
	want := []Link{own, {B: 2, Delay: 4, Bandwidth: 5, Loss: 0.6}}
	if !slices.Equal(got, want) || n.Links[1].Delay != 0 {
		t.Errorf("got %+v, want %+v in a copy", got, want)
	}
}

func TestWhatALinkCosts(t *testing.T) {
	for link, want := range map[Link][3]int64{ // by hops, delay and weight
		{}: {1, 1, 1e6}, {Delay: 7, Weight: 2.5}: {1, 7, 2.5e6}, {Weight: 1e-9}: {1, 1, 1},
		{Weight: 1e9}: {1, 1, 2e13},
	} {
		if got := [3]int64{Hops.Cost(link), Delay.Cost(link), Weight.Cost(link)}; got != want {
			t.Errorf("%+v costs %v, want %v", link, got, want)
		}
	}
}

func TestOfEqualPartsAndCentresTheFirstOrBestConnectedIsTaken(t *testing.T) {
	for links, want := range map[string]string{
		"a-d b-c":             "[[0 3] [1 2]] 0 a-d:0s ",
		"a-b b-c c-d c-e":     "[[0 1 2 3 4]] 2 a-b:0s b-c:0s c-d:0s c-e:0s ",
		"a-b b-c c-d a-d x-y": "[[0 1 2 3] [4 5]] 0 a-b:0s a-d:0s b-c:0s c-d:0s ",
	} {
		n := networkOf(links)
		if got := fmt.Sprint(n.Components(), n.CentreBy(""), " ", describe(n.Largest())); got != want {
			t.Errorf("%s gives %s, want %s", links, got, want)
		}
	}
	if n := networkOf("a-b"); n.Largest() != n || n.SpreadBy(0, Hops) != nil {
		t.Error("a connected network is copied, or none of its routers are some")
	}
}

func BenchmarkNetwork(b *testing.B) {
	for _, generator := range slices.Sorted(maps.Keys(generators)) {
		for _, routers := range []int{100, 10_000, MaxRouters} {
			n := generateWide(b, generator, routers, 4000)
			bare := unplaced(n)
			for _, job := range []struct {
				name string
				run  func()
			}{
				{"generate", func() { generate(b, generator, routers) }},
				{"spread", func() { n.SpreadBy(16, Hops) }},
				{"spread-by-delay", func() { n.SpreadBy(16, Delay) }},
				{"extent", func() { n.Extent() }},
				{"layout", func() { bare.Layout() }},
			} {
				b.Run(fmt.Sprintf("%s/%d/%s", generator, routers, job.name), func(b *testing.B) {
					for b.Loop() {
						job.run()
					}
				})
			}
		}
	}
}

func BenchmarkBarabasiAlbert(b *testing.B) {
	const routers = 20_000
	b.Run("own", func(b *testing.B) {
		for b.Loop() {
			generate(b, "barabasi-albert", routers)
		}
	})
	b.Run("gonum", func(b *testing.B) {
		for b.Loop() {
			if err := gen.PreferentialAttachment(simple.NewUndirectedGraph(), routers, 2,
				rand.NewPCG(1, 1)); err != nil {
				b.Fatal(err)
			}
		}
	})
}
