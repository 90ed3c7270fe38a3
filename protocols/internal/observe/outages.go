package observe

import (
	"math"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/measure"
)

// outage runs from the first update that a fault costs a pair until the pair hears again. Its times are
// those at which updates were sent, since misses are known later than deliveries, and in another order.
type outage struct {
	first    time.Duration // of the counted updates, or never
	last     time.Duration
	interval time.Duration // from the last to the sender's next update
	heard    time.Duration // the earliest after last that has come, or never
}

// cutOff follows whether a host hears anybody at all.
type cutOff struct {
	lastHeard time.Duration // the newest update of another's that has come, once it has had an outage
	lastLost  time.Duration // the newest that an outage has cost it
}

func (u *Update) pair() node.Flow { return node.FlowOf(u.Entity, u.stream) }

// hear notes another's update at a host that has had outages.
func (h *host) hear(u *Update) {
	h.lastHeard = max(h.lastHeard, u.SentAt)
	if current := h.outages.Get(u.pair()); current != nil && u.SentAt > current.last {
		current.heard = min(current.heard, u.SentAt)
	}
}

// outageAt returns the outage in which an update falls, or nil. One also ends where the pair has
// needed nothing for longer than a source stays live, since nobody can tell when it would have heard.
func (h *host) outageAt(u *Update, liveness time.Duration) *outage {
	current := h.outages.Get(u.pair())
	if current == nil || current.heard < u.SentAt || u.SentAt-current.last > liveness+current.interval {
		return nil
	}
	h.lastLost = max(h.lastLost, u.SentAt)
	return current
}

// isCutOff reports whether a host is in an outage and has heard nobody for as long as a source stays
// live. It then cannot find those who come into view, nor join their groups.
func (h *host) isCutOff(u *Update, liveness time.Duration) bool {
	return h.hadOutage && u.SentAt-h.lastLost <= liveness && h.lastLost-h.lastHeard > liveness
}

func (o *Observer) beginOutage(h *host, u *Update) *outage {
	if !h.hadOutage {
		h.hadOutage, h.lastHeard = true, u.SentAt
	}
	current, added := h.outages.Put(u.pair())
	if !added {
		current.enter(&o.outages)
	}
	*current = outage{first: never, last: math.MinInt64, heard: never}
	h.lastLost = max(h.lastLost, u.SentAt)
	return current
}

// extend adds an update that has not come to an outage, which may be nil.
func (o *outage) extend(u *Update) {
	if o == nil {
		return
	}
	if u.Counted {
		o.first = min(o.first, u.SentAt)
	}
	if u.SentAt >= o.last {
		o.last, o.interval = u.SentAt, u.Interval
	}
}

func (o *outage) enter(into *measure.Histogram) {
	if o.first != never {
		into.Add(o.last-o.first+o.interval, 1)
	}
}

func (o *Observer) addOutages(out *measure.Outcome) {
	out.Outages.Merge(&o.outages)
	for i := range o.hosts {
		for _, open := range o.hosts[i].outages.All() {
			open.enter(&out.Outages)
			// The paper's spacing leaves up to two intervals between updates.
			if open.first != never && open.heard == never && open.last+2*open.interval >= o.End {
				out.UnendedOutages++
			}
		}
	}
}
