package servers

import (
	"slices"
	"strings"
	"testing"

	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

func TestPlacementsThatAreOverruledAreNamed(t *testing.T) {
	const server, servers, sites = "architecture.server has", "architecture.servers has", "architecture.sites has"
	for _, test := range []struct {
		count, named, sites int
		pinned, spread      bool
		want                []string
	}{
		{count: 1, pinned: true, spread: true},
		{count: 2, pinned: true},
		{count: 2, spread: true, sites: 1},
		{count: 2, named: 2},
		{count: 1, named: 2},
		{count: 2, pinned: true, spread: true, sites: 1, want: []string{server}},
		{count: 1, pinned: true, sites: 1, want: []string{sites}},
		{count: 2, named: 1, pinned: true, sites: 1, want: []string{server, servers, sites}},
	} {
		c := hoststest.Config(setuptest.ClientServer, 2)
		Count.Set(&c.Values, test.count)
		Routers.Set(&c.Values, make([]int, test.named))
		c.Architecture.Sites = make([]int, test.sites)
		if test.pinned {
			c.Architecture.Server = 3
		}
		if test.spread {
			c.Architecture.Placement = setup.Spread
		}
		if got := warnings(c); !slices.EqualFunc(got, test.want, strings.HasPrefix) {
			t.Errorf("%+v: %q", test, got)
		}
	}
}
