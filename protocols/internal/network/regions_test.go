package network

import (
	"maps"
	"strings"
	"testing"

	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
)

func threeRegions() *setup.Config {
	c := setuptest.Default()
	c.Network = &topology.Network{Routers: []topology.Router{
		{Name: "Oslo", Region: "Europe"}, {Name: "Rome", Region: "Europe"}, {Name: "Seoul", Region: "Asia"},
		{Name: "Lima"},
	}}
	c.Hosts.Regions = []setup.RegionShare{{Name: "asia", Share: 1}, {Name: "Europe", Share: 3},
		{Name: "Lima", Share: 0}}
	return &c
}

func playersByRegion(c *setup.Config) (regions map[string]int, routers int) {
	regions, used := map[string]int{}, map[int]bool{}
	for _, h := range Scatter(c, make([]string, 40)) {
		regions[c.Network.Routers[h.Router].RegionName()]++
		used[h.Router] = true
	}
	return regions, len(used)
}

func TestAMatchIsDrawnFromTheRegionsByTheirShares(t *testing.T) {
	c := threeRegions()
	if got, routers := playersByRegion(c); !maps.Equal(got, map[string]int{"Asia": 10, "Europe": 30}) || routers != 3 {
		t.Errorf("a worldwide match has %v, at %d routers", got, routers)
	}
	c.Hosts.Matchmaking = setup.Regional
	asian := 0
	for c.Replication = range 20 {
		got, _ := playersByRegion(c)
		if len(got) != 1 {
			t.Errorf("regional match %d has %v", c.Replication, got)
		}
		asian += got["Asia"] / 40
	}
	if asian < 4 || asian > 6 {
		t.Errorf("%d of 20 regional matches are in Asia", asian)
	}
}

func TestARegionThatTheMapLacksIsRefused(t *testing.T) {
	c := threeRegions()
	if err := CheckRegions(c); err != nil {
		t.Error(err)
	}
	c.Hosts.Regions[0].Name = "Atlantis"
	const want = `"Atlantis"; it has "Asia", "Europe", "Lima"`
	if err := CheckRegions(c); err == nil || !strings.HasSuffix(err.Error(), want) {
		t.Error(err)
	}
}

func TestRegionsNeedAShareAndARefusalListsTwelve(t *testing.T) {
	for routers, want := range map[int]string{12: `"r8", "r9"`, 14: `"r7" and 2 more`} {
		c := line(routers)
		if err := CheckRegions(c); err != nil {
			t.Errorf("no regions give %v", err)
		}
		c.Hosts.Regions = []setup.RegionShare{{Name: "r0"}}
		if err := CheckRegions(c); err == nil {
			t.Error("a share of 0 is enough")
		}
		c.Hosts.Regions = []setup.RegionShare{{Name: "Atlantis", Share: 1}}
		if err := CheckRegions(c); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want it to end in %s", err, want)
		}
	}
}
