package protocols

import (
	"fmt"
	"time"

	"graftsim/protocols/internal/multicast/igmp"
	"graftsim/protocols/internal/observe"
	"graftsim/protocols/internal/routing"
)

// watchRepairs has a verified run fail where a tree stays broken, while its source sends, for longer than the timers
// allow.
// The epilogue cannot see that: a protocol may be stuck only for as long as packets keep coming.
func (s *simulation) watchRepairs() {
	c := s.config
	if !c.Verify || !c.UsesMulticast() || c.Architecture.Kind.Provided {
		return // other hosts have sessions to mend too
	}
	var usual, afterLoss time.Duration
	s.net.Observer.Judge = func(m observe.Starved) error {
		if usual == 0 {
			usual, afterLoss = s.repairTimes()
		}
		allowed := usual + s.net.Host(m.Member).Waiting()
		lostAt, lost := s.net.LastLoss()
		if m.SentAt-m.Since <= allowed || lost && m.SentAt-lostAt <= afterLoss {
			return nil
		}
		return fmt.Errorf("verify: at %v the packets of %q have not reached the member %q for %v, though the routes lead there; "+
			"the timers of %s allow a repair %v", m.SentAt-s.net.Observer.Zero, s.hosts[m.Sender].Name, s.hosts[m.Member].Name,
			(m.SentAt - m.Since).Round(time.Millisecond), c.Multicast.Protocol, allowed.Round(time.Millisecond))
	}
}

// repairTimes returns how long a repair may take, and how long it may once a working link or a queue has lost anything.
func (s *simulation) repairTimes() (usual, afterLoss time.Duration) {
	c, membership := s.config, igmp.New(s.config)
	queueing := c.Queue + time.Duration(c.Routers.ControlQueue)*c.Routers.ControlDelay
	usual = c.Multicast.DetectionDelay + s.protocol.RepairTime + s.roundTime(minPulses)
	usual += time.Duration(c.Network.Diameter()) * queueing
	if s.routersFail() && s.protocol.StartHosts == nil { // a restarted router must learn its members again
		usual += membership.ResponseInterval
	}
	afterLoss = s.protocol.SettleTime + s.protocol.IdleTime + membership.SettleTime()
	if s.tunnels != nil {
		usual, afterLoss = usual+s.tunnels.RepairTime, afterLoss+s.tunnels.SettleTime
	}
	if learnsRoutes(c) { // a router may have a route long before its neighbours know that it depends on them
		usual += routing.TimersOf(c.Values).SettleTime()
	}
	return usual, usual + afterLoss
}

func (s *simulation) routersFail() bool {
	for _, f := range s.config.Faults {
		if f.Router >= 0 {
			return true
		}
	}
	return s.config.RandomFaults.RouterUptime > 0
}
