package servers

import (
	"fmt"
	"testing"

	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
)

// There are three routers in a row, and the players are at the last.
func TestServersAreWhereTheyAreNamedOrElseWherePlacementPutsThem(t *testing.T) {
	for _, test := range []struct {
		count, server int
		named         []int
		placement     setup.Placement
		want          string
	}{
		{1, setup.Centre, nil, setup.Centred, "server:1 "},
		{1, setup.Centre, nil, setup.NearPlayers, "server:2 "},
		{1, 0, nil, setup.NearPlayers, "server:0 "},
		{2, 0, nil, setup.Centred, "server0:0 server1:0 "},
		{2, 0, nil, setup.NearPlayers, "server0:2 server1:2 "},
		{1, 1, []int{2, 0}, setup.Centred, "server0:2 server1:0 "},
	} {
		c := hoststest.Config(setuptest.ClientServer, 1)
		c.Network = &topology.Network{
			Routers: make([]topology.Router, 3), Links: []topology.Link{{B: 1, Delay: ms}, {A: 1, B: 2, Delay: ms}},
		}
		c.Architecture.Server, c.Architecture.Placement = test.server, test.placement
		Count.Set(&c.Values, test.count)
		Routers.Set(&c.Values, test.named)
		got := ""
		for _, n := range providers(c, []setup.Host{{Router: 2}}) {
			got += fmt.Sprint(n.Name, ":", n.Router, " ")
		}
		if got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
