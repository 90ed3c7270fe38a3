package load

import (
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/setup"
	"graftsim/scenarios/internal/spec"
	"graftsim/topology"
)

func settingsOf(t *testing.T, scenario string) *spec.Settings {
	t.Helper()
	s, err := spec.Parse(spec.Source{Path: "s.toml", Text: scenario, Dir: "."})
	if err != nil {
		t.Fatal(err)
	}
	settings, _ := s.Combination(0)
	return settings
}

func TestFaultsFindTheirLinksFromEitherEnd(t *testing.T) {
	c, _, err := loadWith(t, threeRouters+`fault = [{at = '1s', link = ['far', 'hub'], duration = '2s'},
{at = '2s', link = ['hub', 'far']}, {at = '3s', link = ['hub', 'near']}, {at = '4s', router = 'near'}]`)
	if err != nil {
		t.Fatal(err)
	}
	const s = time.Second
	want := []setup.Fault{ // routers and links are in order of name
		{At: s, Duration: 2 * s, Link: 0, Router: -1}, {At: 2 * s, Link: 0, Router: -1},
		{At: 3 * s, Link: 1, Router: -1}, {At: 4 * s, Link: -1, Router: 2},
	}
	if !slices.Equal(c.Faults, want) {
		t.Errorf("got %+v", c.Faults)
	}
	for ends, want := range map[string]string{
		"'near', 'far'": `no link joins "near" and "far"; the first has links to ["hub"]`, "'near', 'hbu'": `"hub"?`,
	} {
		_, _, err = loadWith(t, threeRouters+"fault = {at = '1s', link = ["+ends+"]}")
		wantError(t, err, want)
	}
}

func TestOnlyTheLargestPartOfAMapIsUsed(t *testing.T) {
	const links = "topology.link = [{source = 'x', target = 'y'}, {source = 'a', target = 'b'}, " +
		"{source = 'b', target = 'c'}]\n"
	for _, scenario := range []string{links, "topology.file = 'm.csv'\n"} {
		files := []string{"m.csv", "source,target\nx,y\na,b\nb,c\n"}
		c, warnings, err := loadWith(t, scenario+"fault = {at = '1s', router = 'c'}", files...)
		if err != nil {
			t.Fatal(err)
		}
		if c.Faults[0].Router != 2 || !strings.Contains(warnings, "2 parts; using the largest, which has 3 of the 5") {
			t.Errorf("got %+v and %q", c.Faults, warnings)
		}
		_, _, err = loadWith(t, scenario+"fault = {at = '1s', router = 'x'}", files...)
		wantError(t, err, `router "x" is cut off`)
		_, _, err = loadWith(t, scenario+"fault = {at = '1s', router = 'z'}", files...)
		if err == nil || strings.Contains(err.Error(), "cut off") {
			t.Errorf("an unknown router gives %v", err)
		}
	}
}

func TestAnInlineMapKeepsWhatItIsGiven(t *testing.T) {
	const routers = "topology.router = [{name = 'a', latitude = 1, longitude = 2, region = 'EU'}, " +
		"{name = 'b', latitude = 3, longitude = 4}]\n"
	c, _, err := loadWith(t, routers+
		"topology.link = {source = 'a', target = 'b', delay = '7ms', bandwidth = '2Mbps', loss = 0.25, weight = 3}")
	if err != nil {
		t.Fatal(err)
	}
	r, l := c.Network.Routers[0], c.Network.Links[0]
	if r.X != 2 || r.Y != 1 || r.Region != "EU" ||
		l.Delay != 7*time.Millisecond || l.Bandwidth != 2e6 || l.Loss != 0.25 || l.Weight != 3 {
		t.Errorf("got %+v and %+v", r, l)
	}
	_, _, err = loadWith(t, routers+"topology.link = [{source = 'a', target = 'b'}, {source = 'a', target = 'c'}]")
	wantError(t, err, `the router "c", which is not defined`)
	_, _, err = loadWith(t, "topology.router = [{name = 'a'}, {name = 'a'}]")
	wantError(t, err, "topology: router 2:")
}

func TestOnlyGeneratedNetworksDifferByReplication(t *testing.T) {
	for scenario, shared := range map[string]bool{
		threeRouters: true, "": false, "topology.file = '" + write(t, "m.csv", "source,target\na,b\n") + "'": true,
	} {
		var l Loader
		var runs []*setup.Config
		s := settingsOf(t, scenario)
		for _, replication := range []int{0, 1, 0} {
			c, err := l.Config(s, replication)
			if err != nil || c.Replication != replication {
				t.Fatal(c, err)
			}
			runs = append(runs, c)
		}
		if runs[0].Network != runs[2].Network || (runs[0].Network == runs[1].Network) != shared {
			t.Errorf("%q shares the wrong networks", scenario)
		}
		if n := runs[0].Network; shared && l.kept != len(n.Routers)+len(n.Links) {
			t.Errorf("%q keeps %d routers and links", scenario, l.kept)
		}
	}
}

func TestNetworksBeyondTheBudgetAreNotKept(t *testing.T) {
	l := Loader{kept: maxKept}
	if _, err := l.Config(settingsOf(t, threeRouters), 0); err != nil || len(l.networks) != 0 {
		t.Errorf("%d are kept: %v", len(l.networks), err)
	}
}

func TestRoutingWarningsNameTheirMapAndComeFromTheFirstReplication(t *testing.T) {
	const weights = "topology.metric = 'weight'\n"
	_, warnings, err := loadWith(t, weights+"topology.file = 'm.csv'", "m.csv", "source,target\na,b\n")
	if err != nil || !strings.Contains(warnings, `m.csv: topology.metric is "weight"`) {
		t.Errorf("a map gives %q, %v", warnings, err)
	}
	for replication, want := range map[int]int{3: 1, 4: 0} {
		var l Loader
		_, err := l.Config(settingsOf(t, weights+"first_replication = 3"), replication)
		if err != nil || len(l.Warnings) != want || want > 0 && !strings.HasPrefix(l.Warnings[0], "topology.metric") {
			t.Errorf("replication %d gives %q, %v; want %d warnings", replication, l.Warnings, err, want)
		}
	}
}

func TestTheDetourLengthensEstimatedDelaysToo(t *testing.T) {
	// The junction lies 10 degrees of the equator from each end, which at twice the length take 11.119 ms.
	c, _, err := loadWith(t, `topology.detour = 2
topology.router = [{name = 'a', latitude = 0, longitude = 10},
{name = 'b', latitude = 0, longitude = 30}, {name = 'x'}]
topology.link = [{source = 'a', target = 'x'}, {source = 'b', target = 'x'}]`)
	if err != nil || c.Network.Links[0].Delay != 11_119*time.Microsecond {
		t.Errorf("got %+v, %v; want 11.119 ms", c.Network.Links, err)
	}
}

func TestABadInlineLinkIsNamedByItsNumber(t *testing.T) {
	_, _, err := loadWith(t, "topology.link = [{source = 'a', target = 'b'}, {source = 'a', target = '"+
		strings.Repeat(" ", 3)+"'}]")
	wantError(t, err, "topology: link 2:")
}

func TestADroppedRoutersNameIsNotTakenForAnothersID(t *testing.T) {
	whole := &topology.Network{
		Routers: []topology.Router{{Name: "a", ID: "x"}, {Name: "b", ID: "7"}, {Name: "x"}},
		Links:   []topology.Link{{B: 1}},
	}
	n, _ := largestPart("m", whole)
	_, err := n.find("x")
	wantError(t, err, "cut off")
	if router, err := n.find("7"); router != 1 || err != nil {
		t.Errorf("the id 7 gives %d, %v; want 1", router, err)
	}
}
