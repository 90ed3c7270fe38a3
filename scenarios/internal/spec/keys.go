package spec

import (
	"cmp"
	"slices"
	"time"

	"graftsim/protocols/key"
	"graftsim/protocols/setup"
	"graftsim/results"
	"graftsim/topology"
	"graftsim/topology/arena"
)

// These are the keys that loading uses up: they concern the study, or name what a run's Config is made from.

const year = 365 * 24 * time.Hour

func headKeys() []*row {
	return []*row{
		ofStudy("name", "scenario", key.Name(), func(s *Settings) *string { return &s.Name },
			"Titles the report and names the result folder. The default is the file's name."),
		ofStudy("replications", 1, key.Integer(1, MaxRuns), func(s *Settings) *int { return &s.Replications },
			"Runs of each combination. Each draws the topology, the placement and the movement anew."),
		ofStudy("first_replication", 0, key.Integer(0, 1000*MaxRuns),
			func(s *Settings) *int { return &s.FirstReplication },
			"The number of the first replication. `best.toml` sets it, to repeat the runs that a search reported."),
	}
}

func topologyKeys() []*row {
	return []*row{
		condition(generated, "topology.generator", "transit-stub", key.OneOf(topology.Generators()...),
			func(s *Settings) *string { return &s.Generate.Generator },
			"The kind of random or regular network.").choosesTopology(),
		condition(generated, "topology.routers", 50, key.Integer(1, topology.MaxRouters),
			func(s *Settings) *int { return &s.Generate.Routers },
			"Exactly how many routers to generate.").overruledBy(worldMap),
		condition(generated, "topology.span_km", 4000, key.Number(0, topology.MaxSpanKm),
			func(s *Settings) *float64 { return &s.Generate.SpanKm },
			"The width of a generated network, whose links then take their delay from their length. With 0, the "+
				"default if `topology.delay` is given, they take that.").
			follows(either(givesDelay, 0.0, 4000.0), "topology.delay").overruledBy(ownWidth),
		condition(fromFile, "topology.file", "", path(), func(s *Settings) *string { return &s.TopologyFile },
			"A map to use instead of a generator.").choosesTopology(),
		condition(inline, "topology.router", nil, inlineRouters(),
			func(s *Settings) *[]Router { return &s.InlineRouters },
			"Routers listed in the scenario.").choosesTopology(),
		condition(inline, "topology.link", nil, inlineLinks(), func(s *Settings) *[]Link { return &s.InlineLinks },
			"Links listed in the scenario.").choosesTopology(),
		condition(everyRun, "topology.bandwidth", 1e9, key.Rate(),
			func(s *Settings) *float64 { return &s.LinkDefaults.Bandwidth },
			"Each way, of links that have none of their own."),
		condition(everyRun, "topology.delay", topology.EstimatedDelay,
			key.OrWord(key.Duration(0, time.Hour), auto, topology.EstimatedDelay),
			func(s *Settings) *time.Duration { return &s.LinkDefaults.Delay },
			"One way, of links that have neither a delay nor a length. `auto` estimates it from the rest of the map, "+
				"or is 5 ms where no link has one.").
			follows(func(*Settings) key.Raw { return auto }, "topology.delay").overruledBy(linkLengths),
		condition(everyRun, "topology.detour", topology.DefaultDetour, key.Number(1, 10),
			func(s *Settings) *float64 { return &s.Generate.Detour },
			"How much longer a cable is than the great circle, on maps with coordinates and on `world`."),
		condition(generated, "topology.sea_detour", 0, key.OrWord(key.Number(1, 10), "same", 0),
			func(s *Settings) *float64 { return &s.Generate.SeaDetour },
			"Another detour for the sea cables of `world`.", key.When("topology.generator", topology.World)),
		condition(everyRun, "topology.loss", 0, key.Number(0, 1),
			func(s *Settings) *float64 { return &s.LinkDefaults.Loss },
			"The chance that a packet is lost, on links that have none of their own."),
	}
}

func inputKeys() []*row {
	lines, column, span := key.List("lines of CSV", key.Text("")), key.Text("a column"), key.Duration(0, year)
	return []*row{
		condition(everyRun, "fault", nil, faults(), func(s *Settings) *[]Fault { return &s.NamedFaults },
			"Links and routers that fail at set times."),
		condition(everyRun, "access", nil, accessClasses(),
			func(s *Settings) *[]setup.Access { return &s.Hosts.Access },
			"Classes of [access line](inputs.md#access-lines). Without any, hosts are on LANs."),
		condition(everyRun, "hosts.file", "", path(), func(s *Settings) *string { return &s.HostsFile },
			"A [CSV file](inputs.md#hosts) that places hosts. Without one, they are placed at random.").replaces("hosts.rows"),
		condition(everyRun, "hosts.rows", nil, lines, func(s *Settings) *[]string { return &s.HostsRows },
			"The lines of a hosts file, header first, in place of the file.").replaces("hosts.file"),
		condition(game, "game.rate", 0, key.OrWord(key.Number(0.001, 100_000), "", 0),
			func(s *Settings) *float64 { return &s.Rate },
			"Updates that a player sends each second, instead of `game.messages_per_step`. A step that holds no whole"+
				" number of them is stretched or shortened to the nearest, at the same speed.").replaces("game.messages_per_step"),
		condition(simulated, "game.speed", nil, key.Optional(key.Distribution(key.Speed(0, 1000))),
			func(s *Settings) **arena.Distribution { return &s.Speed },
			"How far a player moves in a second, instead of `game.move`.").replaces("game.move"),
		condition(game, "movement.file", "", path(), func(s *Settings) *string { return &s.MovementFile },
			"Recorded movement, which then gives the players too.").decidesScopes(),
		condition(recorded, "movement.bounds", [4]float64{}, bounds(),
			func(s *Settings) *[4]float64 { return &s.Recording.Bounds },
			"The playing area in the file's units. The default is the box around all positions."),
		condition(recorded, "movement.dimensions", 0, dimensions(),
			func(s *Settings) *int { return &s.Recording.Dimensions },
			"Of a BonnMotion file; 0 is as the file says."),
		condition(recorded, "movement.player_column", "", column,
			func(s *Settings) *string { return &s.Recording.Player },
			"The column of the player; `player` unless named."),
		condition(recorded, "movement.time_column", "", column, func(s *Settings) *string { return &s.Recording.Time },
			"The column of the time; `time_s` unless named."),
		condition(recorded, "movement.x_column", "", column, func(s *Settings) *string { return &s.Recording.X },
			"The column of x; `x` unless named."),
		condition(recorded, "movement.y_column", "", column, func(s *Settings) *string { return &s.Recording.Y },
			"The column of y; `y` unless named."),
		condition(recorded, "movement.time_unit", 0, span,
			func(s *Settings) *time.Duration { return &s.Recording.TimeUnit },
			"What 1 in the time column means; 0s is a second."),
		condition(recorded, "movement.frame_rate", 0, key.Number(0, 1e9),
			func(s *Settings) *float64 { return &s.Recording.FrameRate },
			"Units of the time column in a second, instead of the key above."),
		condition(recorded, "movement.max_gap", 0, span,
			func(s *Settings) *time.Duration { return &s.Recording.MaxGap },
			"A player is absent between rows further apart; 0s is five times the usual interval, and at least 2 s."),
		condition(recorded, "movement.teleport_speed", 0, key.Speed(0, 1e9),
			func(s *Settings) *float64 { return &s.Recording.TeleportSpeed },
			"Anything faster is a jump; 0 is ten times the usual speed."),
		condition(everyRun, "script.file", "", path(), func(s *Settings) *string { return &s.ScriptFile },
			"A CSV file of joins, leaves and sends to play instead of a game.").decidesScopes().replaces("script.rows"),
		condition(everyRun, "script.rows", nil, lines, func(s *Settings) *[]string { return &s.ScriptRows },
			"The lines of a script, header first, in place of the file.").decidesScopes().replaces("script.file"),
	}
}

func goalKeys(a Additions) []*row {
	metric := key.Checked(key.Text("a metric"), a.CheckMetric)
	return []*row{
		ofStudy("goal.minimise", "", metric, func(s *Settings) *string { return &s.Minimise },
			"The metric whose least value makes a combination the best.").replaces("goal.maximise"),
		ofStudy("goal.maximise", "", metric, func(s *Settings) *string { return &s.Maximise },
			"The metric whose greatest value does, instead of the key above.").replaces("goal.minimise"),
		ofStudy("goal.limits", nil, limits(a.ParseLimit), func(s *Settings) *[]results.Limit { return &s.Limits },
			"What the best must keep, such as `\"delivery.missed_ratio < 0.01\"`."),
		ofStudy("report.metrics", nil, key.List("a list of metrics", metric),
			func(s *Settings) *[]string { return &s.Metrics },
			"What the table and the plots show. The default suits the study."),
	}
}

// relate ties keys of a run's Config to those above.
func (t *Table) relate() {
	isRecorded := func(s *Settings) bool { return recorded.lacks(s) == "" }
	duration := t.find("duration")
	duration.follows(either(isRecorded, auto, duration.defaultRaw()), "movement.file", "script.file", "script.rows")
	t.find("game.messages_per_step").replaces("game.rate")
	t.find("game.move").replaces("game.speed")
	t.find("report.players").inRecords = true
	for _, name := range []string{"hosts.bandwidth", "hosts.delay", "hosts.loss", "hosts.per_lan"} {
		t.find(name).overruledBy(accessLines)
	}
}

func givesDelay(s *Settings) bool { return s.gives("topology.delay") }

func worldMap(s *Settings) string {
	if s.origin == generated && s.Generate.Generator == topology.World {
		return "the world map has its own cities and distances"
	}
	return ""
}

func ownWidth(s *Settings) string {
	if s.Generate.SpanKm == 0 {
		return ""
	}
	return worldMap(s)
}

func linkLengths(s *Settings) string {
	if s.origin == generated && s.Generate.SpanKm > 0 {
		return cmp.Or(worldMap(s), "topology.span_km gives each link a length")
	}
	return worldMap(s)
}

func accessLines(s *Settings) string {
	hasShare := func(a setup.Access) bool { return a.Share > 0 }
	allDealt := len(s.Hosts.Access) > 0 && s.HostsFile == "" && len(s.HostsRows) == 0
	if allDealt || slices.ContainsFunc(s.Hosts.Access, hasShare) {
		return "every host has a line of an [[access]] class"
	}
	return ""
}
