package setup

import (
	"time"

	"graftsim/protocols/key"
)

func multicastKeys(protocols, instant []Protocol) []Row {
	meaning := "How routers build trees."
	for _, p := range instant {
		meaning += " `" + string(p) + "` trees change at once and for free."
	}
	return []Row{
		choice("multicast.protocol", first(protocols), key.OneOf(protocols...),
			func(c *Config) *Protocol { return &c.Multicast.Protocol },
			meaning, multicasts),
		choice("multicast.routing", Converged, key.OneOf(Converged, DistanceVector),
			func(c *Config) *Routing { return &c.Multicast.Routing },
			"Whether routers start from settled tables or exchange routes.", everyRun),
		choice("multicast.detection_delay", time.Second, key.Duration(0, week),
			func(c *Config) *time.Duration { return &c.Multicast.DetectionDelay },
			"Until routers notice a fault, and converged routes follow it.", everyRun,
			key.Either(key.Unless("fault", "[]"), withRandomFaults)),
		condition("multicast.deployment", 1, key.Number(0, 1), func(c *Config) *float64 { return &c.Multicast.Deployment },
			"The share of routers whose hosts have native multicast. The others' hosts use "+
				"[AMT](model.md#partial-deployment).", multicasts),
	}
}

// igmpKeys are those of RFC 2236 §8 and RFC 3376 §8.
func igmpKeys(instant []Protocol) []Row {
	timer, response := key.Duration(tenth, week), key.Duration(tenth, 255*tenth)
	var without []string
	for _, p := range instant {
		without = append(without, string(p))
	}
	onLANs := key.Unless("multicast.protocol", without...)
	used := key.Either(onLANs, key.Unless("multicast.deployment", "1")) // AMT's tunnels have version 3 and these timers
	return []Row{
		choice("igmp.version", 2, key.Integer(2, 3), func(c *Config) *int { return &c.IGMP.Version },
			"The default is 3 with `igmp.fast_leave`. A source-specific protocol always uses 3.",
			multicasts, onLANs, key.DefaultWhen("igmp.fast_leave", "true", "3")),
		choice("igmp.robustness", 2, key.Integer(1, 7), func(c *Config) *int { return &c.IGMP.Robustness },
			"The robustness variable: one more than the losses to survive.", multicasts, used),
		choice("igmp.query_interval", 125*time.Second, timer,
			func(c *Config) *time.Duration { return &c.IGMP.QueryInterval },
			"Between general queries.", multicasts, used),
		choice("igmp.query_response_interval", 10*time.Second, response,
			func(c *Config) *time.Duration { return &c.IGMP.ResponseInterval },
			"The longest wait before a host answers a general query.", multicasts, used),
		choice("igmp.startup_query_interval", 0, key.OrZero(timer),
			func(c *Config) *time.Duration { return &c.IGMP.StartupQueryInterval },
			"Between a router's first queries; 0s is a quarter of the query interval.", multicasts, used),
		choice("igmp.last_member_query_interval", time.Second, response,
			func(c *Config) *time.Duration { return &c.IGMP.LastMemberInterval },
			"Between the queries that follow a leave.", multicasts, used),
		choice("igmp.last_member_query_count", 0, key.Integer(0, 100),
			func(c *Config) *int { return &c.IGMP.LastMemberCount },
			"Queries that follow a leave; 0 is the robustness.", multicasts, used),
		choice("igmp.unsolicited_report_interval", 0, key.OrZero(timer),
			func(c *Config) *time.Duration { return &c.IGMP.UnsolicitedInterval },
			"The longest wait before a join's report is repeated; 0s is 10 s in version 2 and 1 s in version 3.",
			multicasts, used),
		choice("igmp.report_delay", 10*time.Millisecond, key.Duration(0, 10*time.Second),
			func(c *Config) *time.Duration { return &c.IGMP.ReportDelay },
			"A host waits this long to report a join or a leave, and packs the changes that fall in that time.",
			multicasts, used),
		choice("igmp.fast_leave", false, key.Boolean(), func(c *Config) *bool { return &c.IGMP.FastLeave },
			"Track each member, and stop forwarding as the last one leaves. Version 3 only.", multicasts, onLANs),
	}
}
