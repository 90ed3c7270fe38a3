package metric

import (
	"math"
	"strings"
)

// A run's values tell what each of its nulls means. They are by Column.

var (
	relevant      = Named("delivery.relevant")
	misses        = Named("delivery.missed")
	withheld      = Named("delivery.withheld")
	meanStaleness = Named("staleness.mean_ms")
	outageMisses  = Named("missed.outage")
	lateEvents    = Named("delivery.late_events")
	providerHosts = Named("provider.hosts")
	inputsSent    = Named("game.inputs")
	snapshotsSent = Named("game.snapshots")
)

// Loss is a metric, and the most of it that a system may have and still be alive.
type Loss struct {
	*Metric
	Most float64
	// Backlog marks hosts that cannot keep up. They lose nothing, and how late they are depends only on how long the
	// run is. Time to spare in one replication does not make up for that in another.
	Backlog bool
}

// Tolerated is the share of players, and of replications, that may have a backlog.
const Tolerated = 0.1

// Losses are the ways to be dead: most updates are missed, in all or by the end; most inputs are never answered,
// or only after seconds; or a server, or many players, cannot keep up.
var Losses = []Loss{
	{MissedRatio, 0.5, false}, {FinalMisses, 0.5, false}, {Named("response.unanswered_ratio"), 0.5, false},
	{ProviderCPU, 1, true}, {Named("provider.upload_share"), 1, true}, {Named("player.overloaded_ratio"), Tolerated, true},
	{Named("response.p50_ms"), 5000, false},
}

// freshMs is a mean staleness that nobody has without being told something.
const freshMs = 1000

// Silent reports whether players needed updates in a run, and got none. None is needed while nothing changes.
func Silent(values []float64) bool {
	leftStale := values[withheld.Column] > 0 && !(values[meanStaleness.Column] < freshMs)
	return values[relevant.Column] == 0 && (values[misses.Column] > 0 || leftStale)
}

// Dead reports whether a run has too much of one of some losses, or is Silent.
func Dead(values []float64, losses []Loss) bool {
	for _, loss := range losses {
		if values[loss.Column] > loss.Most {
			return true
		}
	}
	return Silent(values)
}

// FollowsAge reports whether the metric grows with the age of what players hold.
func (m *Metric) FollowsAge() bool {
	return strings.HasPrefix(m.Name, "staleness.") || strings.HasPrefix(m.Name, "error.")
}

// Score is the metric's value in a run as goals and comparisons see it: 0 where there was nothing to measure.
func (m *Metric) Score(values []float64) float64 {
	if m.NullIsNone && math.IsNaN(values[m.Column]) && !m.Lacking(values) {
		return 0
	}
	return values[m.Column]
}

// Lacking reports whether the metric is null in a run because what it measures was due, and never came.
func (m *Metric) Lacking(values []float64) bool {
	some := func(count *Metric) bool { return values[count.Column] > 0 }
	about := func(family string) bool { return strings.Contains(m.Name, family+".") }
	switch {
	case !math.IsNaN(values[m.Column]), about("provider"), about("busiest_link"):
		return false
	case about("outage"):
		return some(outageMisses)
	case about("event_latency"):
		return some(lateEvents)
	case about("response"):
		return some(providerHosts) && (some(inputsSent) || some(snapshotsSent) || Silent(values))
	case about("worst_region"):
		return some(misses)
	}
	return Silent(values)
}
