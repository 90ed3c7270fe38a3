// Package detail keeps what the report needs of a run besides its metrics. Result folders store it, so fields are
// only ever added.
package detail

import (
	"slices"

	"graftsim/protocols"
	"graftsim/protocols/event"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/results/internal/metric"
	"graftsim/topology"
)

// Detail is that of one run. In the oldest folders only a first replication has series, distributions and link loads.
type Detail struct {
	Strategy     setup.Strategy `json:"strategy,omitempty"`     // empty for a script
	Architecture string         `json:"architecture,omitempty"` // the same
	Input        setup.Input    `json:"input,omitempty"`
	Unicast      bool           `json:"unicast,omitempty"`   // it makes no use of IP multicast
	Reference    bool           `json:"reference,omitempty"` // its multicast is a bound, which nobody can deploy
	Alpha        float64        `json:"alpha,omitempty"`
	Beta         float64        `json:"beta,omitempty"`
	Warmup       float64        `json:"warmup_s,omitempty"`
	YoungAge     *float64       `json:"young_age_s,omitempty"` // how old the game was, if a steady one did not fit
	Savings      *Savings       `json:"savings,omitempty"`

	Series      Series    `json:"series,omitzero"`
	Latency     []float32 `json:"latency_ms,omitempty"` // at each of Shares
	JoinLatency []float32 `json:"join_latency_ms,omitempty"`
	Staleness   []float32 `json:"staleness_ms,omitempty"`
	LinkBytes   []int64   `json:"link_bytes,omitempty"` // both directions together

	FullestLink string     `json:"fullest_link,omitempty"`
	Overflows   []Overflow `json:"overflows,omitempty"` // the few with most drops
	Faults      []Fault    `json:"faults,omitempty"`

	Regions       []Cohort `json:"regions,omitempty"`
	AccessClasses []Cohort `json:"access,omitempty"`
	Players       []Player `json:"players,omitempty"`
	Servers       []Server `json:"servers,omitempty"`
	NamedRegions  bool     `json:"named_regions,omitempty"` // the regions are more than routers standing for themselves
}

// Kind is the run's architecture. It is zero for a script.
func (d *Detail) Kind() setup.Kind { return protocols.KindOf(d.Architecture) }

// Savings are the ways in which a run sent less, and the rate of other changes than of position, on which they rest.
type Savings struct {
	Deltas           bool    `json:"deltas,omitempty"`
	DeadReckoning    bool    `json:"dead_reckoning,omitempty"`
	ChangesPerSecond float64 `json:"changes_per_s"`
}

// Series has one value for each slice of time.
type Series struct {
	Time    []float32 `json:"time_s"` // the middle of the slice
	Traffic []float32 `json:"mbps"`
	Missed  []float32 `json:"missed_percent"`
	Latency []float32 `json:"latency_ms"`
	Entries []float32 `json:"entries"`
}

// NoValue marks a slice with nothing to divide by.
const NoValue = -1

// Shares are the quantiles kept of each distribution.
var Shares = []float64{
	0, .01, .05, .1, .15, .2, .25, .3, .35, .4, .45, .5, .55, .6, .65, .7, .75, .8, .85, .9, .93, .95, .97,
	.98, .99, .999,
}

// Of takes the details of a run.
func Of(c *setup.Config, o *measure.Outcome) Detail {
	d := Detail{
		Warmup: c.Warmup.Seconds(), Series: seriesOf(o.Series),
		Latency: quantiles(&o.Latency), JoinLatency: quantiles(&o.JoinLatency), Staleness: quantiles(&o.Staleness),
		Regions: cohortsOf(o.Regions), AccessClasses: cohortsOf(o.AccessClasses),
	}
	if c.Script == nil {
		d.Strategy, d.Architecture, d.Input = c.Grouping.Strategy, c.Architecture.Kind.Name, c.Architecture.Input
		d.Alpha, d.Beta, d.Unicast = c.Cost.Alpha, c.Cost.Beta, c.Architecture.TransportUsed() != setup.IPMulticast
		d.notePlay(c, o)
	}
	d.Reference = protocols.InForce(c).Multicast.Instant
	for _, both := range o.LinkBytes {
		d.LinkBytes = append(d.LinkBytes, both[0]+both[1])
	}
	if n := c.Network; n != nil {
		if from, to, utilisation := (metric.Inputs{Config: c, Outcome: o}).FullestLink(); utilisation > 0 {
			d.FullestLink = direction(n, from, to)
		}
		d.Overflows, d.Faults, d.Players = overflowsOf(n, o.Overflows), faultsOf(c, o.Faults), playersOf(n, o.Players)
		d.Servers = serversOf(c, o)
		d.NamedRegions = slices.ContainsFunc(n.Routers, func(r topology.Router) bool { return r.Region != "" }) ||
			slices.ContainsFunc(c.Hosts.Placed, func(h setup.Host) bool { return h.Region != "" })
	}
	return d
}

func (d *Detail) notePlay(c *setup.Config, o *measure.Outcome) {
	if o.AgeCut {
		d.YoungAge = new(o.Age.Seconds())
	}
	if n := c.Netcode; n.DeltaBytes > 0 || n.DeadReckoning > 0 {
		d.Savings = &Savings{n.DeltaBytes > 0, n.DeadReckoning > 0, c.Game.ChangesPerSecond}
	}
}

func quantiles(h *measure.Histogram) []float32 {
	if h.Count() == 0 {
		return nil
	}
	values := make([]float32, len(Shares))
	for i, share := range Shares {
		values[i] = float32(metric.InMilliseconds(h.Quantile(share)))
	}
	return values
}

func seriesOf(samples []measure.Sample) Series {
	over := func(x, by float64) float32 {
		if by == 0 {
			return NoValue
		}
		return float32(x / by)
	}
	var s Series
	for _, sample := range samples {
		var bytes int64
		for class := range event.Classes {
			bytes += sample.Bytes[class]
		}
		s.Time = append(s.Time, float32((sample.Start + sample.Length/2).Seconds()))
		s.Traffic = append(s.Traffic, over(float64(bytes)*8/1e6, sample.Length.Seconds()))
		s.Missed = append(s.Missed, over(100*float64(sample.Missed), float64(sample.Missed+sample.Relevant)))
		s.Latency = append(s.Latency, over(1000*sample.LatencySum, float64(sample.Timed)))
		s.Entries = append(s.Entries, float32(sample.Entries))
	}
	return s
}
