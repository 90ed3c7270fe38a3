package check

import (
	"slices"

	"graftsim/protocols/internal/routing"
)

// maxRehearsal is the most routing messages that are rehearsed.
const maxRehearsal = 20e6

// Settling rehearses the exchange of routes where it strains a router or a link, since only that tells
// whether they settle.
func Settling(c Run, rehearse func() error) error {
	if !c.LearnsRoutes {
		return nil
	}
	v, hosts := routing.TimersOf(c.Values), c.Game.Players
	if c.Script != nil {
		hosts = len(c.Script.Hosts)
	}
	const probeBits, reportBits, routesPerReport = 8 * 36, 8 * 576, 136
	reports := float64((len(c.Network.Routers)+hosts)/routesPerReport + 1)
	slack := min(v.NeighbourTimeout-v.ProbeInterval, v.RouteExpiry-v.ReportInterval).Seconds()
	// strain is the share of the time that probes and reports take, or of the slack before a timeout that
	// one round of them takes.
	strain := func(probe, report float64) float64 {
		return max(probe/v.ProbeInterval.Seconds()+reports*report/v.ReportInterval.Seconds(), (probe+reports*report)/slack)
	}
	worst, degree := 0.0, make([]float64, len(c.Network.Routers))
	for _, l := range c.Network.Links {
		degree[l.A]++
		degree[l.B]++
		worst = max(worst, strain(probeBits/l.Bandwidth, reportBits/l.Bandwidth),
			l.Delay.Seconds()/v.Round().Seconds())
	}
	processing := slices.Max(degree) * c.Routers.ControlDelay.Seconds()
	if worst = max(worst, strain(processing, processing)); worst < 0.25 {
		return nil
	}
	seconds := routing.MaxRounds * v.Round().Seconds()
	eachSecond := 1/v.ProbeInterval.Seconds() + reports/v.ReportInterval.Seconds()
	if 2*float64(len(c.Network.Links))*seconds*eachSecond > maxRehearsal {
		if processing > v.ProbeInterval.Seconds() { // the probes alone come faster than a router can take them
			return routing.ErrUnsettled
		}
		return nil
	}
	return rehearse()
}
