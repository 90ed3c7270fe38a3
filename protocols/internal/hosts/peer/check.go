package peer

import (
	"fmt"

	"graftsim/protocols/setup"
)

// Kind is that of the architectures that have nothing but peers. They differ in their transport.
var Kind = setup.Kind{Name: "peer-to-peer", Transport: setup.IPMulticast}

// Check refuses what needs a game server.
func Check(c *setup.Config) error {
	kind := c.Architecture.Kind
	switch {
	case c.Architecture.Input == setup.Central:
		return fmt.Errorf("architecture.input: central input is processed by a game server, and %s has none", kind)
	case c.Game.NPCs > 0:
		return fmt.Errorf("game.npcs: NPCs run on a game server, and %s has none", kind)
	case c.Game.ServerEntities() > 0:
		return fmt.Errorf("entity: entities run on a game server, and %s has none", kind)
	}
	return nil
}
