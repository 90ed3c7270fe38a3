package results

import (
	"slices"
	"time"

	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

func (in inputs) missed() int64 { return sum(in.Delivery.Missed[:]) }

func deliveryMetrics() []metric {
	metrics := []metric{
		counter("delivery.updates", "updates", "Updates made by players, or a script's sends.", func(in inputs) int64 { return in.Delivery.Updates }),
		counter("delivery.received", "receptions", "Updates handed to a member, its own included: the sum of the next three. Each update in a snapshot counts.",
			func(in inputs) int64 { return in.Delivery.Received }),
		counter("delivery.own", "own copies", "A sender's own updates.", func(in inputs) int64 { return in.Delivery.Own }),
		counter("delivery.relevant", "relevant", "Delivered to a player that could see the sender when it sent.", func(in inputs) int64 { return in.Delivery.Relevant }),
		counter("delivery.superfluous", "superfluous", "Delivered to another player that could not.", func(in inputs) int64 { return in.Delivery.Superfluous }),
		counter("delivery.duplicates", "duplicates", "Further copies of an update already received.", func(in inputs) int64 { return in.Delivery.Duplicates }),
		counter("delivery.withheld", "withheld", "Not sent to a distant player on purpose; neither relevant nor missed.", func(in inputs) int64 { return in.Delivery.Withheld }),
		counter("delivery.discoveries", "discovery receptions", "Discovery messages handed to a member, its own included.", func(in inputs) int64 { return in.Delivery.Discoveries }),
		{"delivery.superfluous_ratio", inShare, "superfluous updates", "superfluous / (relevant + superfluous).",
			func(in inputs) float64 {
				return ratio(in.Delivery.Superfluous, in.Delivery.Superfluous+in.Delivery.Relevant)
			}},
		{"delivery.missed_ratio", inShare, "missed updates", "missed / (relevant + missed).",
			func(in inputs) float64 { return ratio(in.missed(), in.missed()+in.Delivery.Relevant) }},
		counter("delivery.missed", "misses", "Relevant updates that never came: the sum of the causes below.", inputs.missed),
	}
	for _, c := range causes {
		metrics = append(metrics, counter("missed."+c.reason.String(), "missed, "+inWords(c.reason.String()), "Missed because "+c.meaning+".",
			func(in inputs) int64 { return in.Delivery.Missed[c.reason] }))
	}
	return metrics
}

// distribution gives the metrics of one histogram, which are null if it is empty.
func distribution(prefix, title, meaning string, of func(inputs) *measure.Histogram) []metric {
	statistic := func(suffix, title, meaning string, pick func(*measure.Histogram) time.Duration) metric {
		return metric{prefix + "." + suffix + "_ms", inMilliseconds, title, meaning, func(in inputs) float64 { return milliseconds(pick(of(in))) }}
	}
	quantile := func(q float64) func(*measure.Histogram) time.Duration {
		return func(h *measure.Histogram) time.Duration { return h.Quantile(q) }
	}
	return onlyIf(func(in inputs) bool { return of(in).Count() > 0 },
		statistic("p50", "median "+title, meaning+": the median.", quantile(0.5)),
		statistic("p99", "p99 "+title, "Its 99th percentile.", quantile(0.99)),
		statistic("mean", "mean "+title, "Its mean.", (*measure.Histogram).Mean),
		statistic("min", "least "+title, "Its least value.", (*measure.Histogram).Min),
		statistic("max", "greatest "+title, "Its greatest value.", (*measure.Histogram).Max),
	)
}

func timeMetrics() []metric {
	return slices.Concat(
		distribution("latency", "latency", "From a player's input or update to its first delivery at another player",
			func(in inputs) *measure.Histogram { return &in.Latency }),
		distribution("join_latency", "join latency", "From a join until a live source's branch forwards to that LAN, or over unicast until each sending peer, or the reflector, has the join",
			func(in inputs) *measure.Histogram { return &in.JoinLatency }),
		distribution("leave_latency", "leave latency", "From a LAN's last leave until its router stops forwarding, or over unicast until each sending peer, or the reflector, has the leave",
			func(in inputs) *measure.Histogram { return &in.LeaveLatency }),
		distribution("discovery_latency", "discovery latency", "From a discovery message's sending to its delivery at another player",
			func(in inputs) *measure.Histogram { return &in.DiscoveryLatency }),
		distribution("staleness", "staleness", "The age of the newest update held of each visible player, sampled once a step",
			func(in inputs) *measure.Histogram { return &in.Staleness }),
		distribution("outage", "outage", "The length of a spell in which a fault kept one player's updates from another",
			func(in inputs) *measure.Histogram { return &in.Outages }),
		[]metric{counter("outage.count", "outages", "The number of such spells.", func(in inputs) int64 { return in.Outages.Count() })},
	)
}

func (in inputs) hasProvider() bool { return in.isGame() && in.c.Architecture.Kind != setup.PeerToPeer }

func loadMetrics() []metric {
	players := onlyIf(inputs.isGame,
		metric{"player.upload_bps", inBitsPerSecond, "player upload", "A player's mean rate of data, discovery and session packets sent, while logged in.",
			func(in inputs) float64 { return ratio(8*in.Player.Upload, in.PlayerTime.Seconds()) }},
		metric{"player.download_bps", inBitsPerSecond, "player download", "The same, received.",
			func(in inputs) float64 { return ratio(8*in.Player.Download, in.PlayerTime.Seconds()) }},
		metric{"player.cpu_share", inShare, "player CPU", "The share of the measured time that the busiest player's CPU would need. Above 1 its backlog grows.",
			func(in inputs) float64 { return in.Player.PeakCPU }},
		metric{"player.upload_share", inShare, "player uplink", "The same for the busiest player's upload.",
			func(in inputs) float64 { return in.Player.PeakUpload }},
		metric{"processing.player", inUnits, "player load", "A player's mean processing units for each period.",
			func(in inputs) float64 { return ratio(in.Player.Processing, in.PlayerPeriods) }},
		metric{"processing.provider", inUnits, "provider load", "Processing units for each period at the server, or at all reflectors; 0 for peer-to-peer.",
			func(in inputs) float64 { return ratio(in.Provider.Processing, in.Periods) }},
		metric{"processing.total", inUnits, "total load", "Processing units for each period at all players and the provider.",
			func(in inputs) float64 { return ratio(in.Player.Processing+in.Provider.Processing, in.Periods) }},
	)
	provider := onlyIf(inputs.hasProvider,
		counter("provider.hosts", "provider hosts", "The server, or the number of reflectors.", func(in inputs) int64 { return int64(in.Provider.Hosts) }),
		metric{"provider.egress_bps", inBitsPerSecond, "provider egress", "What they send, together.",
			func(in inputs) float64 { return ratio(8*in.Provider.Upload, in.c.Duration.Seconds()) }},
		metric{"provider.ingress_bps", inBitsPerSecond, "provider ingress", "What they receive, together.",
			func(in inputs) float64 { return ratio(8*in.Provider.Download, in.c.Duration.Seconds()) }},
		metric{"provider.cpu_share", inShare, "provider CPU", "The share of the measured time that the busiest one's CPU would need. Above 1 it is saturated.",
			func(in inputs) float64 { return in.Provider.PeakCPU }},
		metric{"provider.upload_share", inShare, "provider uplink", "The same for the busiest one's upload.",
			func(in inputs) float64 { return in.Provider.PeakUpload }},
	)
	return append(players, provider...)
}
