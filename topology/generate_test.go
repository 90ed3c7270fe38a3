package topology

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func linksOf(n *Network) string { return strings.NewReplacer("r", "", ":0s", "").Replace(describe(n)) }

func degrees(n *Network) []int {
	counts := make([]int, len(n.Routers))
	for _, link := range n.Links {
		counts[link.A]++
		counts[link.B]++
	}
	return counts
}

func wantAt(t *testing.T, what string, got, want Position) {
	t.Helper()
	if !(apart(got, want) < 1e-9) {
		t.Errorf("%s is at %v, want %v", what, got, want)
	}
}

func TestRegularNetworksHaveTheirShapes(t *testing.T) {
	const diagonal = math.Sqrt2
	for generator, want := range map[string]struct {
		links string
		at    []Position
	}{
		"ring": {"0-1 0-3 1-2 2-3 ", []Position{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}},
		"grid": {"0-1 0-3 1-2 1-4 3-4 ", []Position{{0, 0}, {1, 0}, {2, 0}, {0, -1}, {1, -1}}},
		"tree": {"0-1 0-2 1-3 1-4 2-5 ", []Position{
			{0, 0}, {0, 1}, {0, -1}, {diagonal, diagonal}, {-diagonal, diagonal}, {-diagonal, -diagonal},
		}},
	} {
		n := generate(t, generator, len(want.at))
		if got := linksOf(n); got != want.links {
			t.Errorf("the %s has the links %s, want %s", generator, got, want.links)
		}
		for i, router := range n.Routers {
			wantAt(t, fmt.Sprint("router ", i, " of the ", generator), router.Position(), want.at[i])
		}
	}
}

func TestAGrownNetworkHasTwoLinksForEachRouterAfterTheSecond(t *testing.T) {
	for _, generator := range []string{"waxman", "barabasi-albert"} {
		if got := len(generate(t, generator, 50).Links); got != 1+2*48 {
			t.Errorf("%s has %d links, want 97", generator, got)
		}
	}
}

func TestWaxmanLinksAreAsLongAsTheirWeightsSay(t *testing.T) {
	n := generate(t, "waxman", 300)
	var got, want float64
	for _, link := range n.Links {
		later := n.Routers[link.B].Position()
		var lengths, weights float64
		for _, earlier := range n.Routers[:link.B] {
			d := apart(later, earlier.Position())
			lengths, weights = lengths+d*math.Exp(-d/0.2121), weights+math.Exp(-d/0.2121)
		}
		got, want = got+apart(later, n.Routers[link.A].Position()), want+lengths/weights
	}
	if !(math.Abs(got/want-1) < 0.08) { // three standard errors
		t.Errorf("the links are %.1f long together, want about %.1f", got, want)
	}
}

func TestPreferentialAttachmentLeavesHalfOfTheRoutersWithTwoLinks(t *testing.T) {
	// The share with k links is 12 / (k (k + 1) (k + 2)). Picking evenly would leave a third with two.
	n := generate(t, "barabasi-albert", 2000)
	if two := len(slices.DeleteFunc(degrees(n), func(k int) bool { return k != 2 })); two < 950 || two > 1050 {
		t.Errorf("%d routers have two links, want about 1000", two)
	}
	if got := apart(n.Routers[0].Position(), n.Routers[100].Position()); math.Abs(got-10) > 1e-9 {
		t.Errorf("the first hundred fill a disc of radius %v, want 10", got)
	}
}

func sketched(routers int) *sketch {
	s := &sketch{Network: Network{Routers: make([]Router, routers)}, rng: rand.New(rand.NewPCG(1, 2))}
	s.transitStub()
	return s
}

func TestTheProportionsOfATransitStubNetwork(t *testing.T) {
	// Transit domains, transit routers and stub domains: one transit router in 25, and stubs of about 8.
	for routers, want := range map[int][3]int{
		1: {1, 1, 0}, 12: {1, 1, 1}, 13: {1, 1, 2}, 16: {1, 2, 2}, 40: {1, 4, 5}, 100: {1, 4, 12}, 300: {3, 12, 36},
	} {
		s := sketched(routers)
		got := [3]int{len(s.transitDomains), s.transitDomains[len(s.transitDomains)-1].end, len(s.stubDomains)}
		if got != want {
			t.Errorf("%d routers have %v, want %v", routers, got, want)
		}
	}
}

func TestEachStubDomainHangsOnOneTransitRouter(t *testing.T) {
	const transit = 12 // with three stubs of 8 on each
	s := sketched(300)
	var uplinks, between, within int
	for _, link := range s.Links {
		switch stub := (link.B - transit) / 8; {
		case link.B < transit && link.A/4 != link.B/4:
			between++
		case link.B < transit:
		case link.A == stub/3:
			uplinks++
		case link.A >= transit && (link.A-transit)/8 == stub:
			within++
		default:
			t.Errorf("a link joins %d and %d", link.A, link.B)
		}
	}
	// A stub has a tree of 7 links, and 8 more tries, of which one in 8 picks the router itself.
	if uplinks != 36 || between != 1+2 || within < 36*13 || within > 36*15 {
		t.Errorf("%d uplinks, %d links between domains, %d within stubs; want 36, 3, about 504", uplinks, between,
			within)
	}
}

func TestStubDomainsAreDrawnInAFanAroundTheirTransitRouter(t *testing.T) {
	s := sketched(200)
	at := func(router int) Position { return s.Routers[router].Position() }
	wantAt(t, "the second transit router", at(1), Position{0, 3})
	if got := apart(Position{}, Position{at(4).X - 3, at(4).Y}); math.Abs(got-16) > 1e-9 {
		t.Errorf("the second transit domain is %v from the first, want 16", got)
	}
	// The second transit router's stubs lie at 60°, 90° and 120°, each a ring of radius 1.7.
	wantAt(t, "its first stub's first router", at(32), Position{4.5 + 1.7, 4.5 * math.Sqrt(3)})
	wantAt(t, "its second stub's third router", at(42), Position{0, 9 + 1.7})
}

func TestSitesLieInTheirDomains(t *testing.T) {
	s, sites := sketched(500), make([]Position, 500)
	s.siteDomains(sites)
	const width = 2 * (1 + 1.3*2) // the fifth domain is twice the spacing from the first
	for router := range 4 {
		site := sites[router]
		turn := math.Mod(math.Atan2(site.Y, site.X)/(2*math.Pi)+1, 1)*4 - float64(router)
		if radius := apart(site, Position{}); radius < 2.0/3 || radius > 1 || turn < 0 || turn > 0.5 {
			t.Errorf("transit router %d is at %v, want it far out in the first half of its quarter", router, site)
		}
	}
	var furthest, widest float64
	for _, stub := range s.stubDomains {
		for _, site := range sites[stub.first:stub.end] {
			furthest = max(furthest, apart(site, sites[stub.transit]))
			widest = max(widest, apart(site, sites[stub.first]))
		}
	}
	if furthest < 0.06*width || furthest > 0.07*width || widest < 0.035*width || widest > 0.04*width {
		t.Errorf("stubs reach %.3f of the width and span %.3f, want just under 0.07 and 0.04", furthest/width,
			widest/width)
	}
}

func TestASpanMayBeTheWidest(t *testing.T) {
	if got := describe(generateWide(t, "grid", 2, MaxSpanKm)); got != "r0-r1:5s " {
		t.Errorf("got %s, want 5 s for a million km", got)
	}
}
