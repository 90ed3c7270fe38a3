package analysis

import "testing"

func TestDeclarationsSayWhichKeysTakeLengths(t *testing.T) {
	for name, want := range map[string]bool{
		"game.area": true, "game.vision": true, "game.move": true, "game.placement_deviation": true,
		"movement.radius": true, "grouping.margin": true, "netcode.dead_reckoning": true,
		"age": false, "game.players": false, "hosts.bandwidth": false, "grouping.strategy": false, "mine.key": false,
	} {
		if takesLengths(name) != want {
			t.Errorf("that %s takes lengths should be %v", name, want)
		}
	}
}

func TestDeclarationsSayWhichKeysNeedAProvider(t *testing.T) {
	for name, want := range map[string]bool{
		"architecture.server_cpu": true, "architecture.server_bandwidth": true, "architecture.server_delay": true,
		"architecture.server_loss": true, "cost.egress_per_gb": true, "cost.server_per_hour": true,
		"architecture.player_cpu": false, "game.players": false, "mine.key": false,
	} {
		if needsProvider(name) != want {
			t.Errorf("that %s needs a provider should be %v", name, want)
		}
	}
}
