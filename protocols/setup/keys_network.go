package setup

import (
	"math"
	"time"

	"graftsim/protocols/key"
	"graftsim/topology"
)

func runKeys() []Row {
	return []Row{
		condition("seed", 1, key.Integer[uint64](0, math.MaxInt64), func(c *Config) *uint64 { return &c.Seed },
			"With the replication's number, it decides all that is random.", everyRun),
		condition("warmup", 10*time.Second, key.Duration(0, month),
			func(c *Config) *time.Duration { return &c.Warmup },
			"Simulated first, and not counted.", everyRun),
		condition("duration", 30*time.Second, key.OrWord(key.Duration(time.Microsecond, month), "auto", ToTheEnd),
			func(c *Config) *time.Duration { return &c.Duration },
			"Measured, after the warm-up. Both together are at most 30 days. By default a recording is played to its "+
				"end.", everyRun),
		condition("age", Steady, key.OrWord(key.Duration(0, month), "steady", Steady),
			func(c *Config) *time.Duration { return &c.Age },
			"How long the game has been going before the warm-up. A steady one has long been, and its players are at"+
				" their first places when the warm-up begins. A recording has no such past."),
		key.Bind("report.players", 0, false, key.Boolean(), func(c *Config) *bool { return &c.PerPlayer },
			"Measure each player by itself too, and write `players.csv`.", everyRun),
	}
}

func networkKeys() []Row {
	uptime := key.OrZero(key.Duration(time.Millisecond, year))
	return []Row{
		condition("topology.metric", topology.Delay, key.OneOf(topology.Hops, topology.Delay, topology.Weight),
			func(c *Config) *topology.Metric { return &c.Metric },
			"What routes are shortest in. Centres and placements follow it too.", everyRun),
		condition("topology.queue", 250*time.Millisecond, key.Duration(0, time.Hour),
			func(c *Config) *time.Duration { return &c.Queue },
			"A router port's queue, as time at the link's rate.", everyRun),
		condition("topology.mtu", 1500, key.Integer(576, 9000), func(c *Config) *int { return &c.MTU },
			"The largest IP packet, in bytes.", everyRun),
		condition("hosts.bandwidth", 100e6, key.Rate(), func(c *Config) *float64 { return &c.Hosts.Bandwidth },
			"Of each host, and of the router's port on its LAN.", everyRun),
		condition("hosts.delay", time.Millisecond, key.Duration(0, time.Hour),
			func(c *Config) *time.Duration { return &c.Hosts.Delay },
			"Across a LAN.", everyRun),
		condition("hosts.loss", 0, key.Number(0, 1), func(c *Config) *float64 { return &c.Hosts.Loss },
			"The chance that a LAN frame is lost, for all who would hear it.", everyRun),
		condition("hosts.per_lan", 1, key.Integer(0, MaxHosts), func(c *Config) *int { return &c.Hosts.PerLAN },
			"Hosts on one LAN; 1 is players at home. 0 puts all of a router's hosts on one.", everyRun),
		condition("hosts.locality", 0, key.Number(0, 1), func(c *Config) *float64 { return &c.Hosts.Locality },
			"The share of players who sit at the router that matches their first position in the game."),
		condition("hosts.regions", nil, key.Shares("a table of regions and shares"),
			func(c *Config) *[]RegionShare { return &c.Hosts.Regions },
			"Where players come from, as in `{ Europe = 0.6, Asia = 0.4 }`. By default every router is as likely."),
		choice("hosts.matchmaking", Worldwide, key.OneOf(Worldwide, Regional),
			func(c *Config) *Matchmaking { return &c.Hosts.Matchmaking },
			"Whether a replication's players come from all of `hosts.regions`, or from one that is drawn by the "+
				"shares.", key.Unless("hosts.regions", "{}")),
		condition("routers.control_delay", 0, key.Duration(0, time.Minute),
			func(c *Config) *time.Duration { return &c.Routers.ControlDelay },
			"A router's time to process one IGMP, tree or routing message.", everyRun),
		condition("routers.control_queue", 1000, key.Integer(1, 1_000_000_000),
			func(c *Config) *int { return &c.Routers.ControlQueue },
			"Control messages that may wait at a router. More are dropped.", everyRun,
			key.Unless("routers.control_delay", "0s")),
		condition("routers.max_entries", 0, key.Integer(0, 1_000_000_000),
			func(c *Config) *int { return &c.Routers.MaxEntries },
			"Multicast entries that one router can hold; 0 is no cap.", multicasts),
		condition("faults.link_uptime", 0, uptime,
			func(c *Config) *time.Duration { return &c.RandomFaults.LinkUptime },
			"One link's mean time to a random failure; 0s is never.", everyRun),
		condition("faults.router_uptime", 0, uptime,
			func(c *Config) *time.Duration { return &c.RandomFaults.RouterUptime },
			"The same for a router.", everyRun),
		condition("faults.repair", 10*time.Second, key.Duration(time.Millisecond, year),
			func(c *Config) *time.Duration { return &c.RandomFaults.Repair },
			"The mean time that a random failure lasts.", everyRun, withRandomFaults),
	}
}

var withRandomFaults = key.Either(key.Unless("faults.link_uptime", "0s"), key.Unless("faults.router_uptime", "0s"))
