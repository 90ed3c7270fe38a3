package federation

import (
	"fmt"
	"strings"
	"testing"

	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

func TestWhatReflectorsCannotDoIsRefused(t *testing.T) {
	for want, change := range map[string]func(*setup.Config){
		"must send states": func(c *setup.Config) { c.Architecture.Input = setup.Distributed },
		"zones are for":    func(c *setup.Config) { c.Architecture.Sharding = setup.ByZone },
		"game.npcs":        func(c *setup.Config) { c.Game.NPCs = 1 },
		"has one reflector": func(c *setup.Config) {
			c.Architecture.Sharding, c.Architecture.Transport = setup.ByRegion, setup.IPMulticast
		},
	} {
		c := hoststest.Config(setuptest.Federated, 2)
		change(c)
		if err := check(c); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestGroupsAreDealtToTheReflectorsInTurn(t *testing.T) {
	c := hoststest.Config(setuptest.Federated, 10)
	for g, want := range map[hosts.Group]hosts.ID{0: 10, 3: 13, 6: 12} {
		if got := source(c, nil, g); got != want {
			t.Errorf("group %d comes from host %d, want %d", g, got, want)
		}
	}
}
