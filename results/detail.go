package results

import (
	"encoding/json"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

// Detail is what the report needs of a run besides its metrics. Only a first
// replication has series, distributions and link loads, which keeps large studies small.
type Detail struct{ detail }

type detail struct {
	Strategy     setup.Strategy `json:"strategy,omitempty"`     // empty for a script
	Architecture setup.Kind     `json:"architecture,omitempty"` // the same
	Input        setup.Input    `json:"input,omitempty"`
	Alpha        float64        `json:"alpha,omitempty"`
	Beta         float64        `json:"beta,omitempty"`
	Warmup       float64        `json:"warmup_s,omitempty"`

	Series      series    `json:"series,omitzero"`
	Latency     []float32 `json:"latency_ms,omitempty"` // at each of shares
	JoinLatency []float32 `json:"join_latency_ms,omitempty"`
	Staleness   []float32 `json:"staleness_ms,omitempty"`
	LinkBytes   []int64   `json:"link_bytes,omitempty"` // both directions together
}

// MarshalJSON writes the stored form.
func (d Detail) MarshalJSON() ([]byte, error) { return json.Marshal(d.detail) }

// UnmarshalJSON reads the stored form.
func (d *Detail) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &d.detail) }

// series has one value for each slice of time; noValue marks a slice with nothing to divide by.
type series struct {
	Time    []float32 `json:"time_s"` // the middle of the slice
	Traffic []float32 `json:"mbps"`
	Missed  []float32 `json:"missed_percent"`
	Latency []float32 `json:"latency_ms"`
	Entries []float32 `json:"entries"`
}

const noValue = -1

// shares are the quantiles kept of each distribution.
var shares = []float64{
	0, .01, .05, .1, .15, .2, .25, .3, .35, .4, .45, .5, .55, .6, .65, .7, .75, .8, .85, .9, .93, .95, .97, .98, .99, .999,
}

func detailOf(c *setup.Config, o *measure.Outcome) Detail {
	d := detail{Warmup: c.Warmup.Seconds()}
	if c.Script == nil {
		d.Strategy, d.Architecture, d.Input = c.Grouping.Strategy, c.Architecture.Kind, c.Architecture.Input
		d.Alpha, d.Beta = c.Cost.Alpha, c.Cost.Beta
	}
	if c.Replication == 0 {
		d.Series = seriesOf(o.Series)
		d.Latency, d.JoinLatency, d.Staleness = quantiles(&o.Latency), quantiles(&o.JoinLatency), quantiles(&o.Staleness)
		for _, both := range o.LinkBytes {
			d.LinkBytes = append(d.LinkBytes, both[0]+both[1])
		}
	}
	return Detail{d}
}

func quantiles(h *measure.Histogram) []float32 {
	if h.Count() == 0 {
		return nil
	}
	values := make([]float32, len(shares))
	for i, share := range shares {
		values[i] = float32(milliseconds(h.Quantile(share)))
	}
	return values
}

func seriesOf(samples []measure.Sample) series {
	over := func(x, by float64) float32 {
		if by == 0 {
			return noValue
		}
		return float32(x / by)
	}
	var s series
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

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// Router state counts as settled if it grew by no more than this share over the run's last quarter.
const settledGrowth = 0.05

const growingState = "router state was still growing at the end of the run, so beta and wasted bytes " +
	"depend on its length; try a longer warmup and see whether they move"

// stateGrowth is the relative growth of all routers' entries over the last quarter of the run.
func stateGrowth(o *measure.Outcome) float64 {
	n := len(o.Series)
	if n < 4 {
		return null
	}
	before := o.Series[n-1-n/4].Entries
	return ratio(o.Series[n-1].Entries-before, before)
}
