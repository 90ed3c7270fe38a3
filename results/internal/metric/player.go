package metric

import (
	"slices"
	"time"

	"graftsim/protocols/measure"
)

func (in Inputs) missed() int64 { return sum(in.Delivery.Missed[:]) }

func (in Inputs) finalMissedRatio() float64 {
	var missed, relevant int64
	for _, s := range in.Series {
		if s.Start+s.Length > in.Config.End()-in.Config.Duration/10 {
			missed, relevant = missed+s.Missed, relevant+s.Relevant
		}
	}
	return ratio(missed, missed+relevant)
}

func deliveryMetrics() []*Metric {
	metrics := []*Metric{
		counter("delivery.updates", "updates", "Updates made by players, or a script's sends.", func(in Inputs) int64 { return in.Delivery.Updates }).is(descriptive),
		counter("delivery.received", "receptions", "Updates handed to a member, its own included: the sum of the next three. Each update in a snapshot counts.",
			func(in Inputs) int64 { return in.Delivery.Received }).is(descriptive),
		counter("delivery.own", "own copies", "A sender's own updates.", func(in Inputs) int64 { return in.Delivery.Own }).is(descriptive),
		counter("delivery.relevant", "relevant", "Delivered to a player that could see the sender when it sent.", func(in Inputs) int64 { return in.Delivery.Relevant }).is(descriptive),
		counter("delivery.superfluous", "superfluous", "Delivered to another player that could not.", func(in Inputs) int64 { return in.Delivery.Superfluous }),
		counter("delivery.duplicates", "duplicates", "Further copies of an update already received.", func(in Inputs) int64 { return in.Delivery.Duplicates }),
		counter("delivery.withheld", "withheld", "Not sent on purpose, under a lower rate, a budget or dead reckoning; neither relevant nor missed.", func(in Inputs) int64 { return in.Delivery.Withheld }),
		counter("delivery.discoveries", "discovery receptions", "Discovery messages handed to a member, its own included.", func(in Inputs) int64 { return in.Delivery.Discoveries }),
		define("delivery.superfluous_ratio", Ratio, "superfluous updates", "superfluous / (relevant + superfluous).",
			func(in Inputs) float64 {
				return ratio(in.Delivery.Superfluous, in.Delivery.Superfluous+in.Delivery.Relevant)
			}),
		define("delivery.missed_ratio", Ratio, "missed updates", "missed / (relevant + missed).",
			func(in Inputs) float64 { return ratio(in.missed(), in.missed()+in.Delivery.Relevant) }),
		define("delivery.final_missed_ratio", Ratio, "missed updates at the end",
			"The same over the last tenth of the measured time.", Inputs.finalMissedRatio),
		counter("delivery.missed", "misses", "Relevant updates that never came: the sum of the causes below.", Inputs.missed),
	}
	for _, c := range Causes {
		metrics = append(metrics, counter("missed."+c.Reason.String(), "missed, "+InWords(c.Reason.String()), "Missed because "+c.meaning+".",
			func(in Inputs) int64 { return in.Delivery.Missed[c.Reason] }))
	}
	return metrics
}

// quantile is a percentile of a histogram, and null if that is empty.
func quantile(h *measure.Histogram, q float64) float64 {
	if h.Count() == 0 {
		return Null()
	}
	return InMilliseconds(h.Quantile(q))
}

// percentiles gives the median and the 99th percentile of a histogram.
func percentiles(prefix, title, meaning string, of func(Inputs) *measure.Histogram) []*Metric {
	return all(percentile,
		define(prefix+".p50_ms", Milliseconds, "median "+title, meaning+": the median.", func(in Inputs) float64 { return quantile(of(in), 0.5) }),
		define(prefix+".p99_ms", Milliseconds, "p99 "+title, "Its 99th percentile.", func(in Inputs) float64 { return quantile(of(in), 0.99) }),
	)
}

// distribution gives those percentiles, the mean and the extremes.
func distribution(prefix, title, meaning string, of func(Inputs) *measure.Histogram) []*Metric {
	statistic := func(suffix, title, meaning string, pick func(*measure.Histogram) time.Duration) *Metric {
		return define(prefix+"."+suffix+"_ms", Milliseconds, title, meaning, func(in Inputs) float64 { return InMilliseconds(pick(of(in))) }).
			is(onlyIf(func(in Inputs) bool { return of(in).Count() > 0 }))
	}
	return append(percentiles(prefix, title, meaning, of),
		statistic("mean", "mean "+title, "Its mean.", (*measure.Histogram).Mean),
		statistic("min", "least "+title, "Its least value.", (*measure.Histogram).Min).is(percentile),
		statistic("max", "greatest "+title, "Its greatest value.", (*measure.Histogram).Max).is(percentile),
	)
}

// ofSomeDesigns marks a delay that only some designs have. One without it keeps a limit on it, but does not win by it.
func ofSomeDesigns(m *Metric) { m.is(noneIfNull, needing(m.Name)) }

func timeMetrics() []*Metric {
	return slices.Concat(
		distribution("latency", "latency", "From a player's input or update to its first delivery at another player",
			func(in Inputs) *measure.Histogram { return &in.Latency }),
		all(ofSomeDesigns, distribution("join_latency", "join latency", "From a join until a live source's branch forwards to that LAN, or over unicast until each sending peer, or the reflector, has the join",
			func(in Inputs) *measure.Histogram { return &in.JoinLatency })...),
		all(ofSomeDesigns, distribution("leave_latency", "leave latency", "From a LAN's last leave until its router stops forwarding, or over unicast until each sending peer, or the reflector, has the leave",
			func(in Inputs) *measure.Histogram { return &in.LeaveLatency })...),
		all(ofSomeDesigns, distribution("discovery_latency", "discovery latency", "From a discovery message's sending to its delivery at another player",
			func(in Inputs) *measure.Histogram { return &in.DiscoveryLatency })...),
		distribution("staleness", "staleness", "The age of the newest update held of each visible player, sampled once a step",
			func(in Inputs) *measure.Histogram { return &in.Staleness }),
		all(noneIfNull, distribution("outage", "outage", "The length of a spell in which a fault kept one player's updates from another",
			func(in Inputs) *measure.Histogram { return &in.Outages })...),
		detourMetrics(),
		[]*Metric{
			counter("outage.count", "outages", "The number of such spells.", func(in Inputs) int64 { return in.Outages.Count() }),
			counter("outage.unended", "unended outages", "Those that still went on at the end. They count with their length until then.",
				func(in Inputs) int64 { return in.UnendedOutages }),
		},
	)
}

func (in Inputs) hasProvider() bool {
	return in.isGame() && in.Config.Architecture.Kind.Provided
}

// ofProvider marks what peers have none of. They keep a limit on it, but do not win by it unless it is the goal.
func ofProvider(m *Metric) { m.is(onlyIf(Inputs.hasProvider), noneIfNull, needing("provider.hosts")) }

func loadMetrics() []*Metric {
	players := all(onlyIf(Inputs.isGame),
		define("player.upload_bps", BitsPerSecond, "player upload", "A player's mean rate of data, discovery and session packets sent, while logged in.",
			func(in Inputs) float64 { return ratio(8*in.Player.Upload, in.PlayerTime.Seconds()) }),
		define("player.download_bps", BitsPerSecond, "player download", "The same, received.",
			func(in Inputs) float64 { return ratio(8*in.Player.Download, in.PlayerTime.Seconds()) }),
		define("player.cpu_share", Ratio, "player CPU", "The share of the measured time that the busiest player's CPU would need. Above 1 its backlog grows.",
			func(in Inputs) float64 { return in.Player.PeakCPU }).is(busyShareOf("the busiest player's CPU", 1)),
		define("player.upload_share", Ratio, "player uplink", "The same for the busiest player's upload.",
			func(in Inputs) float64 { return in.Player.PeakUpload }).is(busyShareOf("the busiest player's uplink", 1)),
		define("player.download_share", Ratio, "player downlink", "The same for the busiest player's download.",
			func(in Inputs) float64 { return in.Player.PeakDownload }).is(busyShareOf("the busiest player's downlink", 1)),
		define("player.overloaded_ratio", Ratio, "overloaded players", "The share of players whose CPU or uplink is above 1.",
			func(in Inputs) float64 { return ratio(float64(in.Player.Overloaded), float64(in.Player.Hosts)) }),
		define("processing.player", Units, "player load", "A player's mean processing units for each period.",
			func(in Inputs) float64 { return ratio(in.Player.Processing, in.PlayerPeriods) }),
		define("processing.provider", Units, "provider load", "Processing units for each period at all servers or reflectors; 0 for peer-to-peer.",
			func(in Inputs) float64 { return ratio(in.Provider.Processing, in.Periods) }).is(needing("provider.hosts")),
		define("processing.total", Units, "total load", "Processing units for each period at all players and the provider.",
			func(in Inputs) float64 { return ratio(in.Player.Processing+in.Provider.Processing, in.Periods) }),
	)
	provider := all(ofProvider,
		counter("provider.hosts", "provider hosts", "The number of servers, or of reflectors.", func(in Inputs) int64 { return int64(in.Provider.Hosts) }).is(descriptive),
		define("provider.egress_bps", BitsPerSecond, "provider egress", "What they send out of their sites, together.",
			func(in Inputs) float64 {
				return ratio(8*(in.Provider.Upload-in.Provider.SiteUpload), in.Config.Duration.Seconds())
			}),
		define("provider.ingress_bps", BitsPerSecond, "provider ingress", "What they receive from outside those.",
			func(in Inputs) float64 {
				return ratio(8*(in.Provider.Download-in.Provider.SiteDownload), in.Config.Duration.Seconds())
			}),
		define("provider.cpu_share", Ratio, "provider CPU", "The share of the measured time that the busiest one's CPU would need. Above 1 it is saturated.",
			func(in Inputs) float64 { return in.Provider.PeakCPU }).is(busyShareOf("the provider's CPU", 1)),
		define("provider.upload_share", Ratio, "provider uplink", "The same for the busiest one's upload.",
			func(in Inputs) float64 { return in.Provider.PeakUpload }).is(busyShareOf("the provider's uplink", 1)),
		define("provider.download_share", Ratio, "provider downlink", "The same for the busiest one's download.",
			func(in Inputs) float64 { return in.Provider.PeakDownload }).is(busyShareOf("the provider's downlink", 1)),
	)
	return append(players, provider...)
}
