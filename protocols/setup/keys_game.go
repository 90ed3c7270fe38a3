package setup

import (
	"slices"
	"time"

	"graftsim/protocols/key"
	"graftsim/topology/arena"
)

func gameKeys() []Row {
	usual := arena.DefaultMovement()
	return []Row{
		condition("game.players", 500, key.Integer(1, MaxHosts), func(c *Config) *int { return &c.Game.Players },
			"How many play.", simulated),
		condition("game.area", 0, key.OrWord(key.Metres(0.001, 1e9), "", 0),
			func(c *Config) *float64 { return &c.Game.Side },
			"The side of the playing area. With it, lengths and speeds may have a unit, as in `vision = \"400m\"`; "+
				"plain numbers are in sides."),
		condition("game.step", time.Second, key.Duration(time.Millisecond, time.Hour),
			func(c *Config) *time.Duration { return &c.Game.Step },
			"Between a player's moves."),
		condition("game.messages_per_step", 10, key.Integer(1, 100_000),
			func(c *Config) *int { return &c.Game.MessagesPerStep },
			"Updates that a player sends in a step."),
		condition("game.vision", arena.Constant(0.1), key.Distribution(key.Length(0, 2)),
			func(c *Config) *arena.Distribution { return &c.Game.Vision },
			"How far a player sees. Drawn once for each player."),
		condition("game.move", usual.Move, key.Distribution(key.Length(0, 1)),
			func(c *Config) *arena.Distribution { return &c.Game.Movement.Move },
			"How far a player moves in a step. Drawn anew each step.", simulated),
		condition("game.placement", usual.Placement, key.OneOf(arena.PlaceUniform, arena.PlaceNormal),
			func(c *Config) *arena.Placement { return &c.Game.Movement.Placement },
			"Where players start: anywhere, or around the centre.", simulated, notUnder(arena.Hotspots)),
		condition("game.placement_deviation", usual.Deviation, key.Length(1e-6, 1),
			func(c *Config) *float64 { return &c.Game.Movement.Deviation },
			"The standard deviation of the normal placement.", simulated, key.When("game.placement", "normal")),
		condition("game.phase", Staggered, key.OneOf(Staggered, Lockstep),
			func(c *Config) *Phase { return &c.Game.Phase },
			"Whether each player's step has its own offset, or all step together."),
		condition("game.spacing", EvenSpacing, key.OneOf(PaperSpacing, EvenSpacing),
			func(c *Config) *Spacing { return &c.Game.Spacing },
			"When a step's n updates are sent: the k-th at k/(n+1) of the step, as in Zou et al., or all 1/n apart. "+
				"The default is `paper` in lockstep.", key.DefaultWhen("game.phase", "lockstep", "paper")),
		condition("game.update_bytes", 100, payload(), func(c *Config) *int { return &c.Game.UpdateBytes },
			"The UDP payload of one entity's state, in snapshots and state transfers too."),
		condition("game.input_bytes", 20, payload(), func(c *Config) *int { return &c.Game.InputBytes },
			"The payload of an input event.", key.Unless("architecture.input", "local")),
		condition("game.discovery_bytes", 20, payload(), func(c *Config) *int { return &c.Game.DiscoveryBytes },
			"The payload of a discovery message.", key.Unless("grouping.strategy", "broadcast", "cell", "random")),
		condition("game.session_bytes", 12, payload(), func(c *Config) *int { return &c.Game.SessionBytes },
			"The payload of a session message before its contents, and a snapshot's header."),
		condition("game.events_per_s", 0, key.Number(0, 1000),
			func(c *Config) *float64 { return &c.Game.EventsPerSecond },
			"Reliable events that a player makes each second, for all who see it."),
		condition("game.event_bytes", 40, payload(), func(c *Config) *int { return &c.Game.EventBytes },
			"The contents of such an event.", key.Unless("game.events_per_s", "0")),
		condition("game.changes_per_s", 2, key.Number(0, 1000),
			func(c *Config) *float64 { return &c.Game.ChangesPerSecond },
			"How often a player changes in something other than its position.", key.Formerly("0"),
			key.Either(key.Unless("netcode.delta_bytes", "0"), key.Unless("netcode.dead_reckoning", "0"))),
	}
}

// notUnder marks a key that some models of movement ignore. An added model may use any.
func notUnder(models ...arena.Model) key.Option {
	var names []string
	for _, model := range models {
		names = append(names, string(model))
	}
	return key.Unless("movement.model", names...)
}

func onlyUnder(model arena.Model) key.Option {
	return notUnder(slices.DeleteFunc(choosableModels(), func(other arena.Model) bool { return other == model })...)
}

// choosableModels leaves out recordings, which movement.file chooses.
func choosableModels() []arena.Model {
	return slices.DeleteFunc(arena.Models(), func(m arena.Model) bool { return m == arena.Recorded })
}

func movementKeys(added []arena.Model) []Row {
	usual, span, crowd := arena.DefaultMovement(), key.Duration(0, year), onlyUnder(arena.FlashCrowd)
	return []Row{
		condition("movement.model", usual.Model, key.OneOf(append(choosableModels(), added...)...),
			func(c *Config) *arena.Model { return &c.Game.Movement.Model },
			"How players move.", simulated),
		condition("movement.continuous", true, key.Boolean(), func(c *Config) *bool { return &c.Game.Continuous },
			"Players move along a step rather than jump. By default they jump only in lockstep.",
			key.DefaultWhen("game.phase", "lockstep", "false")),
		condition("movement.pause", usual.Pause, span,
			func(c *Config) *time.Duration { return &c.Game.Movement.Pause },
			"The mean rest at a waypoint.", simulated, notUnder(arena.RandomWalk)),
		condition("movement.radius", usual.Radius, key.Length(1e-6, 0.5),
			func(c *Config) *float64 { return &c.Game.Movement.Radius },
			"Of a hotspot, party or crowd.", simulated, notUnder(arena.RandomWalk, arena.Waypoint)),
		condition("movement.hotspots", usual.Hotspots, key.Integer(1, 10_000),
			func(c *Config) *int { return &c.Game.Movement.Hotspots },
			"How many hotspots there are.", simulated, onlyUnder(arena.Hotspots)),
		condition("movement.stay", usual.Stay, span, func(c *Config) *time.Duration { return &c.Game.Movement.Stay },
			"The mean time at a hotspot; 0s is for good.", simulated, onlyUnder(arena.Hotspots)),
		condition("movement.party_size", usual.PartySize, key.Integer(1, MaxHosts),
			func(c *Config) *int { return &c.Game.Movement.PartySize },
			"Players in a party.", simulated, onlyUnder(arena.Parties)),
		condition("movement.crowd_at", usual.CrowdAt, span,
			func(c *Config) *time.Duration { return &c.Game.Movement.CrowdAt },
			"When a flash crowd sets off, since the start of the warm-up or, if `age` is a time, of that age.",
			simulated, crowd, key.Unless("movement.crowd_gathered", "true")),
		condition("movement.crowd_duration", usual.CrowdDuration, span,
			func(c *Config) *time.Duration { return &c.Game.Movement.CrowdDuration },
			"From then until it disperses; 0s is for good.", simulated, crowd),
		condition("movement.crowd_share", usual.CrowdShare, key.Number(0, 1),
			func(c *Config) *float64 { return &c.Game.Movement.CrowdShare },
			"The share of players who join the crowd.", simulated, crowd),
		condition("movement.crowd_gathered", usual.CrowdGathered, key.Boolean(),
			func(c *Config) *bool { return &c.Game.Movement.CrowdGathered },
			"The crowd is there from the start, whatever `movement.crowd_at` says.", simulated, crowd),
		condition("movement.online", usual.Online, span,
			func(c *Config) *time.Duration { return &c.Game.Movement.Online },
			"The mean time logged in. Players log in and out if this and the next are above 0s.",
			key.Unless("movement.offline", "0s")),
		condition("movement.offline", usual.Offline, span,
			func(c *Config) *time.Duration { return &c.Game.Movement.Offline },
			"The mean time logged out.", key.Unless("movement.online", "0s")),
	}
}

func groupingKeys(added []Strategy) []Row {
	strategies := append([]Strategy{Broadcast, Cell, Entity, Hybrid, Random}, added...)
	spatial := key.Unless("grouping.strategy", "broadcast", "random")
	tiled := key.When("grouping.strategy", "cell", "entity", "hybrid")
	random := key.When("grouping.strategy", "random")
	return []Row{
		choice("grouping.strategy", Cell, key.OneOf(strategies...),
			func(c *Config) *Strategy { return &c.Grouping.Strategy },
			"Which groups a player joins and sends to. A strategy ignores the keys that do not concern it."),
		choice("grouping.grid", 10, key.Integer(1, 1000), func(c *Config) *int { return &c.Grouping.Grid },
			"Cells along a side of the area.", spatial),
		choice("grouping.shape", Square, key.OneOf(Square, Hexagon),
			func(c *Config) *Shape { return &c.Grouping.Shape },
			"Of a cell.", tiled),
		choice("grouping.listen", ListenVisible, key.OneOf(ListenVisible, ListenHome),
			func(c *Config) *Listen { return &c.Grouping.Listen },
			"Listen to all cells in sight and send to one's own, or the other way round.", tiled),
		choice("grouping.linger", 0, key.Duration(0, year),
			func(c *Config) *time.Duration { return &c.Grouping.Linger },
			"Stay in a group this long after it stops mattering."),
		choice("grouping.margin", 0, key.Length(0, 2), func(c *Config) *float64 { return &c.Grouping.Margin },
			"Join this far beyond the radius of vision.", spatial),
		choice("grouping.crowd", 20, key.Integer(0, MaxHosts), func(c *Config) *int { return &c.Grouping.Crowd },
			"A hybrid sender uses its cell's group if it sees at least this many players.",
			key.When("grouping.strategy", "hybrid")),
		choice("grouping.far_every", 1, key.Integer(1, 100_000), func(c *Config) *int { return &c.Grouping.FarEvery },
			"Distant players get one update in this many.", tiled),
		choice("grouping.near", 0.5, key.Number(0, 1), func(c *Config) *float64 { return &c.Grouping.Near },
			"The share of the radius of vision within which a player gets every update.",
			tiled, key.Unless("grouping.far_every", "1")),
		choice("grouping.groups", 12, key.Integer(1, 1_000_000), func(c *Config) *int { return &c.Grouping.Groups },
			"The number of random groups: N of Bauer et al.", random),
		condition("grouping.memberships", 2, key.Integer(1, 1_000_000),
			func(c *Config) *int { return &c.Grouping.Memberships },
			"Random groups that each player is in: h.", random),
		condition("grouping.switch_rate", 0, key.Number(0, 1),
			func(c *Config) *float64 { return &c.Grouping.SwitchRate },
			"The chance that a membership moves to another random group in a period: d.", random),
	}
}
