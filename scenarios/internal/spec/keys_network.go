package spec

import (
	"math"
	"time"

	"graftsim/protocols/setup"
	"graftsim/results"
	"graftsim/topology"
)

const (
	tenth = 100 * time.Millisecond
	week  = 7 * 24 * time.Hour
	month = 30 * 24 * time.Hour
	year  = 365 * 24 * time.Hour
)

// MaxHosts is the most players, or hosts of a script.
const MaxHosts = 1_000_000

func runKeys() []*key {
	return []*key{
		row(studyWide, "name", shortName(), func(s *Settings) *string { return &s.Name },
			"Titles the report and names the result folder. The default is the file's name."),
		row(everyRun, "seed", integer[uint64](0, math.MaxInt64), func(s *Settings) *uint64 { return &s.Seed },
			"With the replication's number, it decides all that is random."),
		row(studyWide, "replications", integer(1, MaxRuns), func(s *Settings) *int { return &s.Replications },
			"Runs of each combination. Each draws the topology, the placement and the movement anew."),
		row(everyRun, "warmup", duration(0, month), func(s *Settings) *time.Duration { return &s.Warmup },
			"Simulated first, and not counted."),
		row(everyRun, "duration", duration(time.Microsecond, month), func(s *Settings) *time.Duration { return &s.Duration },
			"Measured, after the warm-up. Both together are at most 30 days."),
		row(everyRun, "fault", faults(), func(s *Settings) *[]Fault { return &s.NamedFaults },
			"Links and routers that fail at set times."),
	}
}

func networkKeys() []*key {
	return []*key{
		row(generated, "topology.generator", choice(topology.Generators()...), func(s *Settings) *string { return &s.Generate.Generator },
			"The kind of random or regular network.").choosesTopology(),
		row(generated, "topology.routers", integer(1, topology.MaxRouters), func(s *Settings) *int { return &s.Generate.Routers },
			"Exactly how many routers to generate."),
		row(fromFile, "topology.file", path(), func(s *Settings) *string { return &s.TopologyFile },
			"A map to use instead of a generator.").choosesTopology(),
		row(inline, "topology.router", inlineRouters(), func(s *Settings) *[]Router { return &s.InlineRouters },
			"Routers listed in the scenario.").choosesTopology(),
		row(inline, "topology.link", inlineLinks(), func(s *Settings) *[]Link { return &s.InlineLinks },
			"Links listed in the scenario.").choosesTopology(),
		row(everyRun, "topology.bandwidth", rate(), func(s *Settings) *float64 { return &s.LinkDefaults.Bandwidth },
			"Each way, of links that have none of their own."),
		row(everyRun, "topology.delay", duration(0, time.Hour), func(s *Settings) *time.Duration { return &s.LinkDefaults.Delay },
			"One way, of links that have neither a delay nor a length."),
		row(everyRun, "topology.loss", number(0, 1), func(s *Settings) *float64 { return &s.LinkDefaults.Loss },
			"The chance that a packet is lost, on links that have none of their own."),
		row(everyRun, "topology.queue", duration(0, time.Hour), func(s *Settings) *time.Duration { return &s.Queue },
			"A router port's queue, as time at the link's rate."),
		row(everyRun, "topology.mtu", integer(576, 9000), func(s *Settings) *int { return &s.MTU },
			"The largest IP packet, in bytes."),
		row(everyRun, "hosts.file", path(), func(s *Settings) *string { return &s.HostsFile },
			"A CSV file of `host,router`. Without one, hosts are placed at random."),
		row(everyRun, "hosts.bandwidth", rate(), func(s *Settings) *float64 { return &s.Hosts.Bandwidth },
			"Of each host, and of the router's port on its LAN."),
		row(everyRun, "hosts.delay", duration(0, time.Hour), func(s *Settings) *time.Duration { return &s.Hosts.Delay },
			"Across a LAN."),
		row(everyRun, "hosts.loss", number(0, 1), func(s *Settings) *float64 { return &s.Hosts.Loss },
			"The chance that a LAN frame is lost, for all who would hear it."),
		row(everyRun, "hosts.per_lan", integer(0, MaxHosts), func(s *Settings) *int { return &s.Hosts.PerLAN },
			"Hosts on one LAN; 1 is players at home. 0 puts all of a router's hosts on one."),
		row(game, "hosts.locality", number(0, 1), func(s *Settings) *float64 { return &s.Hosts.Locality },
			"The share of players who sit at the router that matches their first position in the game."),
		row(everyRun, "routers.control_delay", duration(0, time.Minute), func(s *Settings) *time.Duration { return &s.Routers.ControlDelay },
			"A router's time to process one IGMP, tree or routing message."),
		row(everyRun, "routers.control_queue", integer(1, 1_000_000_000), func(s *Settings) *int { return &s.Routers.ControlQueue },
			"Control messages that may wait at a router. More are dropped."),
		row(everyRun, "routers.max_entries", integer(0, 1_000_000_000), func(s *Settings) *int { return &s.Routers.MaxEntries },
			"Multicast entries that one router can hold; 0 is no cap."),
		row(everyRun, "faults.link_uptime", orZero(duration(time.Millisecond, year)), func(s *Settings) *time.Duration { return &s.RandomFaults.LinkUptime },
			"One link's mean time to a random failure; 0s is never."),
		row(everyRun, "faults.router_uptime", orZero(duration(time.Millisecond, year)), func(s *Settings) *time.Duration { return &s.RandomFaults.RouterUptime },
			"The same for a router."),
		row(everyRun, "faults.repair", duration(time.Millisecond, year), func(s *Settings) *time.Duration { return &s.RandomFaults.Repair },
			"The mean time that a random failure lasts."),
	}
}

func multicastKeys() []*key {
	timer, response, pim := duration(tenth, week), duration(tenth, 255*tenth), duration(time.Second, 5*time.Hour)
	return []*key{
		row(everyRun, "multicast.protocol", choice(setup.ProtocolDVMRP, setup.ProtocolPIMSM, setup.ProtocolPIMSSM, setup.ProtocolIdeal), func(s *Settings) *setup.Protocol { return &s.Multicast.Protocol },
			"How routers build trees. `ideal` trees change at once and for free."),
		row(everyRun, "multicast.routing", choice(setup.Converged, setup.DistanceVector), func(s *Settings) *setup.Routing { return &s.Multicast.Routing },
			"Whether routers start from settled tables or exchange routes."),
		row(everyRun, "multicast.detection_delay", duration(0, week), func(s *Settings) *time.Duration { return &s.Multicast.DetectionDelay },
			"Until converged routes follow a fault."),
		row(everyRun, "igmp.version", integer(2, 3), func(s *Settings) *int { return &s.IGMP.Version },
			"`pim-ssm` always uses 3."),
		row(everyRun, "igmp.robustness", integer(1, 7), func(s *Settings) *int { return &s.IGMP.Robustness },
			"The robustness variable: one more than the losses to survive."),
		row(everyRun, "igmp.query_interval", timer, func(s *Settings) *time.Duration { return &s.IGMP.QueryInterval },
			"Between general queries."),
		row(everyRun, "igmp.query_response_interval", response, func(s *Settings) *time.Duration { return &s.IGMP.ResponseInterval },
			"The longest wait before a host answers a general query."),
		row(everyRun, "igmp.startup_query_interval", orZero(timer), func(s *Settings) *time.Duration { return &s.IGMP.StartupQueryInterval },
			"Between a router's first queries; 0s is a quarter of the query interval."),
		row(everyRun, "igmp.last_member_query_interval", response, func(s *Settings) *time.Duration { return &s.IGMP.LastMemberInterval },
			"Between the queries that follow a leave."),
		row(everyRun, "igmp.last_member_query_count", integer(0, 100), func(s *Settings) *int { return &s.IGMP.LastMemberCount },
			"Queries that follow a leave; 0 is the robustness."),
		row(everyRun, "igmp.unsolicited_report_interval", orZero(timer), func(s *Settings) *time.Duration { return &s.IGMP.UnsolicitedInterval },
			"The longest wait before a join's report is repeated; 0s is 10 s in version 2 and 1 s in version 3."),
		row(everyRun, "igmp.fast_leave", boolean(), func(s *Settings) *bool { return &s.IGMP.FastLeave },
			"Track each member, and stop forwarding as the last one leaves. Version 3 only."),
		row(everyRun, "dvmrp.prune_lifetime", duration(2*time.Second, week), func(s *Settings) *time.Duration { return &s.DVMRP.PruneLifetime },
			"A prune lasts from half of this to all of it."),
		row(everyRun, "dvmrp.prune_retry", timer, func(s *Settings) *time.Duration { return &s.DVMRP.PruneRetry },
			"The first back-off before a prune is sent again."),
		row(everyRun, "dvmrp.graft_retry", timer, func(s *Settings) *time.Duration { return &s.DVMRP.GraftRetry },
			"The first wait for a graft's acknowledgement."),
		row(everyRun, "dvmrp.cache_lifetime", timer, func(s *Settings) *time.Duration { return &s.DVMRP.CacheLifetime },
			"How long an idle entry without prunes is kept."),
		row(everyRun, "dvmrp.probe_interval", timer, func(s *Settings) *time.Duration { return &s.DVMRP.ProbeInterval },
			"Between probes. This and the rest serve distance-vector routing."),
		row(everyRun, "dvmrp.neighbour_timeout", timer, func(s *Settings) *time.Duration { return &s.DVMRP.NeighbourTimeout },
			"Silence after which a neighbour is gone."),
		row(everyRun, "dvmrp.report_interval", timer, func(s *Settings) *time.Duration { return &s.DVMRP.ReportInterval },
			"Between full route reports."),
		row(everyRun, "dvmrp.flash_interval", timer, func(s *Settings) *time.Duration { return &s.DVMRP.FlashInterval },
			"The least gap between flash reports."),
		row(everyRun, "dvmrp.route_expiry", timer, func(s *Settings) *time.Duration { return &s.DVMRP.RouteExpiry },
			"How long a route lasts without a report."),
		row(everyRun, "dvmrp.hold_down", timer, func(s *Settings) *time.Duration { return &s.DVMRP.HoldDown },
			"How long a lost route is advertised as unreachable."),
		row(everyRun, "pim.rendezvous", routerName(), func(s *Settings) *string { return &s.Rendezvous },
			"The rendezvous point. The default is the centre of the graph."),
		row(everyRun, "pim.spt_switch", choice(setup.FirstPacket, setup.Never), func(s *Settings) *setup.SPTSwitch { return &s.PIM.SPTSwitch },
			"When routers move from the shared tree to a source's tree."),
		row(everyRun, "pim.hello_interval", pim, func(s *Settings) *time.Duration { return &s.PIM.HelloInterval },
			"Between hellos."),
		row(everyRun, "pim.triggered_hello_delay", pim, func(s *Settings) *time.Duration { return &s.PIM.TriggeredHelloDelay },
			"The longest wait before a first hello, or one to a new neighbour."),
		row(everyRun, "pim.join_prune_interval", pim, func(s *Settings) *time.Duration { return &s.PIM.JoinInterval },
			"Between refreshes of a join. State is held 3.5 times as long."),
		row(everyRun, "pim.override_interval", pim, func(s *Settings) *time.Duration { return &s.PIM.OverrideInterval },
			"The longest wait before a join that overrides a prune."),
		row(everyRun, "pim.keepalive", pim, func(s *Settings) *time.Duration { return &s.PIM.Keepalive },
			"How long a silent source's state is kept."),
		row(everyRun, "pim.register_suppression", pim, func(s *Settings) *time.Duration { return &s.PIM.RegisterSuppression },
			"The mean pause in registers after a register-stop."),
		row(everyRun, "pim.register_probe", pim, func(s *Settings) *time.Duration { return &s.PIM.RegisterProbe },
			"How long before that pause ends a null register is sent."),
	}
}

func studyKeys() []*key {
	metric := text("a metric", results.CheckMetric)
	return []*key{
		row(everyRun, "script.file", path(), func(s *Settings) *string { return &s.ScriptFile },
			"A CSV file of joins, leaves and sends to play instead of a game."),
		row(studyWide, "goal.minimise", metric, func(s *Settings) *string { return &s.Minimise },
			"The metric whose least value makes a combination the best."),
		row(studyWide, "goal.limits", limits(), func(s *Settings) *[]results.Limit { return &s.Limits },
			"What the best must keep, such as `\"delivery.missed_ratio < 0.01\"`."),
		row(studyWide, "report.metrics", list("a list of metrics", metric), func(s *Settings) *[]string { return &s.Metrics },
			"What the table and the plots show. The default suits the study."),
	}
}
