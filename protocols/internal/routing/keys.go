package routing

import (
	"errors"
	"time"

	"graftsim/protocols/key"
)

func timerKey(name string, initial time.Duration, meaning string) key.Key[time.Duration] {
	return key.New(name, key.Choice, initial, key.Duration(100*time.Millisecond, 7*24*time.Hour), meaning,
		key.In(key.EveryRun), key.When("multicast.routing", "distance-vector"))
}

// The keys of the route exchange, with the draft's defaults. They serve every multicast protocol.
var (
	ProbeInterval = timerKey("dvmrp.probe_interval", 10*time.Second,
		"Between probes. This and the rest serve distance-vector routing.")
	NeighbourTimeout = timerKey("dvmrp.neighbour_timeout", 35*time.Second, "Silence after which a neighbour is gone.")
	ReportInterval   = timerKey("dvmrp.report_interval", 60*time.Second, "Between full route reports.")
	FlashInterval    = timerKey("dvmrp.flash_interval", 5*time.Second, "The least gap between flash reports.")
	RouteExpiry      = timerKey("dvmrp.route_expiry", 140*time.Second, "How long a route lasts without a report.")
	HoldDown         = timerKey("dvmrp.hold_down", 120*time.Second, "How long a lost route is advertised as unreachable.")
)

// Keys lists them.
func Keys() []key.Any {
	return []key.Any{ProbeInterval, NeighbourTimeout, ReportInterval, FlashInterval, RouteExpiry, HoldDown}
}

// Timers are one run's values of the keys.
type Timers struct {
	ProbeInterval, NeighbourTimeout time.Duration
	ReportInterval, FlashInterval   time.Duration
	RouteExpiry, HoldDown           time.Duration
}

// TimersOf reads the keys.
func TimersOf(v key.Values) *Timers {
	return &Timers{
		ProbeInterval.Get(v), NeighbourTimeout.Get(v), ReportInterval.Get(v), FlashInterval.Get(v),
		RouteExpiry.Get(v), HoldDown.Get(v),
	}
}

// ErrUnsettled is the error of a run whose routers never finish learning their routes.
var ErrUnsettled = errors.New("multicast.routing: distance-vector routes do not settle: links or routers are " +
	"too slow for the dvmrp timers; " +
	"lower routers.control_delay, or raise dvmrp.probe_interval, dvmrp.report_interval and their timeouts")

// Check refuses timers that run out between the messages that restart them.
func (t *Timers) Check() error {
	switch {
	case t.NeighbourTimeout <= t.ProbeInterval:
		return errors.New("dvmrp.neighbour_timeout: must be more than dvmrp.probe_interval, or neighbours time out " +
			"between probes")
	case t.RouteExpiry <= t.ReportInterval:
		return errors.New("dvmrp.route_expiry: must be more than dvmrp.report_interval, or routes expire between reports")
	}
	return nil
}

// Round is long enough for every neighbour to be heard and every route to be reported.
func (t *Timers) Round() time.Duration {
	return (t.ReportInterval + t.ProbeInterval + t.FlashInterval).Truncate(time.Second) + time.Second
}

// MaxRounds is how many rounds routes may take to settle.
const MaxRounds = 2 * infinity

// SettleTime is how long after the last loss or fault routes may still be wrong.
func (t *Timers) SettleTime() time.Duration {
	return t.NeighbourTimeout + t.RouteExpiry + 3*t.HoldDown + 3*t.ReportInterval + 2*MaxMetric*t.FlashInterval
}
