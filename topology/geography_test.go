package topology

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
)

func generateWide(t testing.TB, generator string, routers int, km float64) *Network {
	t.Helper()
	n, err := Generate(Spec{Generator: generator, Routers: routers, SpanKm: km},
		rand.New(rand.NewPCG(1, uint64(routers))))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestSpanChangesOnlyDelays(t *testing.T) {
	for generator := range generators {
		for _, routers := range []int{1, 2, 9, 100, 500} {
			wide := generateWide(t, generator, routers, 4000)
			for i, link := range wide.Links {
				// The diagonal of 4,000 km is 28.3 ms.
				if !link.HasDelay || link.Delay < 250*time.Microsecond || link.Delay > 28300*time.Microsecond {
					t.Fatalf("%s of %d has the link %+v", generator, routers, link)
				}
				wide.Links[i] = Link{A: link.A, B: link.B}
			}
			if !reflect.DeepEqual(wide, generate(t, generator, routers)) {
				t.Errorf("%s of %d is another graph with a span", generator, routers)
			}
		}
	}
	for _, km := range []float64{-1, math.NaN(), MaxSpanKm + 1} {
		if _, err := Generate(Spec{Generator: "ring", Routers: 3, SpanKm: km}, nil); err == nil {
			t.Errorf("a span of %v is accepted", km)
		}
	}
}

func TestDelaysFollowLengths(t *testing.T) {
	// A grid of 5 by 5 is 4 links wide. The side of a hexagon is half its width.
	for _, c := range []struct {
		n    *Network
		want time.Duration
	}{
		{generateWide(t, "grid", 25, 4000), 5 * time.Millisecond},
		{generateWide(t, "ring", 6, 4000), 10 * time.Millisecond},
		{generateWide(t, "grid", 25, 40), 250 * time.Microsecond},
	} {
		if at := slices.IndexFunc(c.n.Links, func(l Link) bool { return l.Delay != c.want }); at >= 0 {
			t.Errorf("a link takes %v, want %v", c.n.Links[at].Delay, c.want)
		}
	}
}

func TestTransitLinksAreLongAndStubLinksShort(t *testing.T) {
	for _, routers := range []int{100, 1000} {
		var transit, stub []time.Duration
		for _, link := range generateWide(t, "transit-stub", routers, 4000).Links {
			if link.B < routers/routersPerTransit {
				transit = append(transit, link.Delay)
			} else {
				stub = append(stub, link.Delay)
			}
		}
		slices.Sort(transit)
		if transit[len(transit)/2] < 3*time.Millisecond || slices.Max(stub) > 2*time.Millisecond {
			t.Errorf("%d routers have transit links of %v and stub links of up to %v",
				routers, transit, slices.Max(stub))
		}
	}
}

func gonumPaths(n *Network, metric Metric) path.AllShortest {
	g := simple.NewWeightedUndirectedGraph(0, math.Inf(1))
	for _, link := range n.Links {
		g.SetWeightedEdge(g.NewWeightedEdge(simple.Node(link.A), simple.Node(link.B), float64(metric.Cost(link))))
	}
	return path.DijkstraAllPaths(g)
}

func TestCentreAndSpreadFollowTheMetric(t *testing.T) {
	for _, generator := range Generators() {
		n := generateWide(t, generator, 40, 4000)
		for i := range n.Links {
			n.Links[i].Weight = float64(i * 7 % 5)
		}
		for _, metric := range []Metric{Delay, Weight} {
			paths := gonumPaths(n, metric)
			farthest := func(from ...int) (most float64) {
				for router := range n.Routers {
					most = max(most, nearestOf(paths, from, router))
				}
				return most
			}
			chosen := n.SpreadBy(5, metric)
			for router := range n.Routers {
				if chosen[0] != n.CentreBy(metric) || farthest(router) < farthest(chosen[0]) {
					t.Fatalf("%s by %s: %d is more central than %d", generator, metric, router, chosen[0])
				}
			}
			for k := 1; k < len(chosen); k++ {
				if nearestOf(paths, chosen[:k], chosen[k]) != farthest(chosen[:k]...) {
					t.Errorf("%s by %s: number %d of %v is not the farthest", generator, metric, k, chosen)
				}
			}
		}
	}
}

func nearestOf(paths path.AllShortest, sources []int, router int) float64 {
	least := math.Inf(1)
	for _, source := range sources {
		least = min(least, paths.Weight(int64(source), int64(router)))
	}
	return least
}

func TestExtentCutShortBracketsTheDiameter(t *testing.T) {
	cutShort := 0
	for _, generator := range slices.Sorted(maps.Keys(generators)) {
		n := generate(t, generator, 700)
		diameter, centre := n.Diameter(), n.CentreBy(Hops)
		for budget := 1; budget < 30; budget += 3 {
			e := n.extent(budget)
			if e.DiameterAtLeast > diameter || e.DiameterAtMost < diameter || e.CentreExact && e.Centre != centre {
				t.Errorf("%s in %d searches: %+v, but the diameter is %d and the centre %d",
					generator, budget, e, diameter, centre)
			}
			cutShort += e.DiameterAtMost - e.DiameterAtLeast
		}
		if want := (Extent{centre, true, diameter, diameter}); n.Extent() != want {
			t.Errorf("%s: %+v, want %+v", generator, n.Extent(), want)
		}
	}
	if cutShort == 0 {
		t.Error("no budget was too small")
	}
}

// A search from each leaf would take hundreds.
func TestFewSearchesSettleATree(t *testing.T) {
	// The leaves are 9 and 10 hops from the root, and all the deeper ones lie under one of its children.
	if e := generate(t, "tree", 1500).extent(12); e.DiameterAtLeast != 19 || e.DiameterAtMost != 19 {
		t.Errorf("got %+v", e)
	}
}

func TestARingNeedsNoSearch(t *testing.T) {
	if got, want := generate(t, "ring", 41).extent(0), (Extent{0, true, 20, 20}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOneSearchBracketsEveryRouter(t *testing.T) {
	e := newEccentricities(networkOf("a-b b-c c-d d-e"), Hops, 1)
	// From b, which is 3 from e: each is at least as far as b or e must be, and at most 3 beyond b.
	if got := fmt.Sprint(e.measure(1), e.lower, e.upper, e.budget); got != "4 [2 3 2 2 3] [4 3 4 5 6] 0" {
		t.Errorf("got %s", got)
	}
	if router, exact := e.centre(); router != 1 || exact {
		t.Errorf("with no search left the centre is %d, exactly: %v; want the one that was measured", router, exact)
	}
}

func TestTheBudgetOfSearchesFallsWithTheSize(t *testing.T) {
	for links, want := range map[int]int{2000: 10_000, 400_000: 100} {
		if got := (&Network{Routers: make([]Router, 1000), Links: make([]Link, links)}).searchBudget(); got != want {
			t.Errorf("%d links have %d searches, want %d", links, got, want)
		}
	}
}

func TestRoutingWarnings(t *testing.T) {
	const detour = "a-b:1ms b-c:1ms a-c:30ms"
	for _, c := range []struct {
		links  string
		metric Metric
		want   string
	}{
		// By hops the three pairs take 32 ms, and by delay 4.
		{detour, Hops, `about 700% slower than the quickest: "a" to "c" takes 30.0 ms, not 2.0`},
		{detour, Delay, ""},
		{detour, Weight, "a weight of 1 stands in for 3 of the 3 links"},
		{"a-b:1ms b-c:1ms a-c:2.1ms", Hops, ""},
		{"a-b b-c a-c", Hops, ""},
		{"a-b:1ms b-c", Delay, `1 of its 2 links, so topology.delay gives them up to 5ms, as from "b" to "c"`},
	} {
		n := networkOf(c.links)
		got := n.WithDefaults(Defaults{Delay: 5 * time.Millisecond}).RoutingWarnings(c.metric)
		if len(got) != min(len(c.want), 1) || !strings.Contains(strings.Join(got, ""), c.want) {
			t.Errorf("%s by %s warns %q, want %q", c.links, c.metric, got, c.want)
		}
	}
}

// Result folders keep networks as JSON, under the hash of those bytes.
func TestStoredForm(t *testing.T) {
	const format1 = `{"Routers":[{"Name":"a","ID":"","X":0,"Y":0,"Placed":false%s}],` +
		`"Links":[{"A":0,"B":1,"Delay":5,"Bandwidth":1,"Loss":0%s,` +
		`"HasDelay":true,"HasBandwidth":false,"HasLoss":false}],"Geographic":false}`
	for _, stored := range []string{fmt.Sprintf(format1, "", ""),
		fmt.Sprintf(format1, `,"Region":"Asia"`, `,"Weight":2.5`)} {
		var n Network
		if err := json.Unmarshal([]byte(stored), &n); err != nil {
			t.Fatal(err)
		}
		if again, err := json.Marshal(n); string(again) != stored {
			t.Errorf("%s is stored again as %s, %v", stored, again, err)
		}
	}
}
