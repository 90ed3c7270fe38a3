package hosts

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
)

// row is nine routers in a row, 10 ms apart.
func row() *setup.Config {
	c := setuptest.Plain()
	c.Network = new(topology.Network)
	for r := range 9 {
		c.Network.Routers = append(c.Network.Routers, topology.Router{Name: fmt.Sprint("r", r)})
		if r > 0 {
			c.Network.Links = append(c.Network.Links, topology.Link{A: r - 1, B: r, Delay: 10 * time.Millisecond})
		}
	}
	return &c
}

func TestPlacement(t *testing.T) {
	for name, test := range map[string]struct {
		placement            setup.Placement
		sites, players, want []int
	}{
		"a crowd outweighs more routers": {setup.NearPlayers, nil, []int{0, 1, 2, 8, 8, 8, 8}, []int{8}},
		"the median of singles":          {setup.NearPlayers, nil, []int{0, 1, 2, 3, 8}, []int{2}},
		"a swap mends the greedy choice": {setup.NearPlayers, nil, []int{0, 0, 4, 7, 7}, []int{0, 7}},
		"more servers than homes":        {setup.NearPlayers, nil, []int{3}, []int{3, 3}},
		"the best of the sites":          {setup.NearPlayers, []int{0, 5}, []int{1, 8, 8}, []int{5}},
		"two of the sites":               {setup.NearPlayers, []int{0, 4, 7}, []int{1, 8, 8}, []int{0, 7}},
		"the centre":                     {setup.Centred, nil, []int{0}, []int{4, 4}},
		"the site nearest to the centre": {setup.Centred, []int{0, 6}, []int{0}, []int{6, 6}},
		"spread":                         {setup.Spread, nil, []int{0}, []int{0, 4, 8}},
		"spread over sites":              {setup.Spread, []int{1, 2, 5, 7}, []int{0}, []int{1, 5, 7}},
		"spread over too few sites":      {setup.Spread, []int{1, 5}, []int{0}, []int{1, 5, 5}},
	} {
		c := row()
		c.Architecture.Placement, c.Architecture.Sites = test.placement, test.sites
		var players []setup.Host
		for _, r := range test.players {
			players = append(players, setup.Host{Router: r})
		}
		if got := slices.Sorted(slices.Values(Place(c, len(test.want), players))); !slices.Equal(got, test.want) {
			t.Errorf("%s: %v, want %v", name, got, test.want)
		}
	}
}

func TestPlayersRankProvidersAndTakeTurnsAmongEquals(t *testing.T) {
	c := row()
	c.Game.Players = 3
	run := Run{Config: c, Routers: []node.RouterID{4, 4, 8, 0, 3, 5}}
	run.Ping = func(a, b node.RouterID) time.Duration { return time.Duration(a - b).Abs() }
	if got := fmt.Sprint(run.RankProviders(3)); got != "[[4 5 3] [5 4 3] [5 4 3]]" {
		t.Error(got)
	}
}

func TestOnALargeMapTheMostCrowdedRoutersAreTheCandidates(t *testing.T) {
	c := row()
	for r := 9; r < 300; r++ {
		c.Network.Routers = append(c.Network.Routers, topology.Router{})
		c.Network.Links = append(c.Network.Links, topology.Link{A: r - 1, B: r, Delay: time.Millisecond})
	}
	c.Architecture.Placement = setup.NearPlayers
	if got := Place(c, 1, []setup.Host{{Router: 280}, {Router: 290}, {Router: 299}}); got[0] != 290 {
		t.Errorf("the site is %v, want 290", got)
	}
}
