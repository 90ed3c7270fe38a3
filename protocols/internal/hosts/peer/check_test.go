package peer

import (
	"fmt"
	"strings"
	"testing"

	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

func TestWhatNeedsAGameServerIsRefused(t *testing.T) {
	for key, change := range map[string]func(*setup.Config){
		"architecture.input:": func(c *setup.Config) { c.Architecture.Input = setup.Central },
		"game.npcs:":          func(c *setup.Config) { c.Game.NPCs = 1 },
		"entity:":             func(c *setup.Config) { c.Game.Entities = []setup.EntityClass{{Count: 1}} },
	} {
		c := hoststest.Config(setuptest.PeerToPeer, 2)
		change(c)
		if err := Check(c); !strings.HasPrefix(fmt.Sprint(err), key) {
			t.Errorf("%v, want %s", err, key)
		}
	}
}
