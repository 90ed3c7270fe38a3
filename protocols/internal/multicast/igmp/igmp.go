// Package igmp is the Internet Group Management Protocol, host and router, in
// version 2 (RFC 2236) and version 3 (RFC 3376). Every LAN has one router,
// which is therefore its querier, and all hosts speak its version.
package igmp

import (
	"cmp"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
)

// IP sizes, with the Router Alert option.
const (
	messageBytes = 32 // all of version 2's, and a version 3 report before its records
	v3QueryBytes = 36
	recordBytes  = 8
	sourceBytes  = 4
)

// Protocol is IGMP with one run's settings and their derived values (§8 of both RFCs).
type Protocol struct {
	setup.IGMP
	mtu        int
	hasPast    bool          // the routers have been running since before the run
	membership time.Duration // the group membership interval
	lastMember time.Duration // the last member query time
}

// New returns the IGMP of a run.
func New(run *setup.Config) *Protocol {
	c := run.IGMP
	c.StartupQueryInterval = cmp.Or(c.StartupQueryInterval, c.QueryInterval/4)
	c.LastMemberCount = cmp.Or(c.LastMemberCount, c.Robustness)
	if c.Version == 2 {
		c.UnsolicitedInterval = cmp.Or(c.UnsolicitedInterval, 10*time.Second)
	} else {
		c.UnsolicitedInterval = cmp.Or(c.UnsolicitedInterval, time.Second)
	}
	return &Protocol{
		IGMP: c, mtu: run.MTU, hasPast: run.Script == nil && run.Age != 0,
		membership: time.Duration(c.Robustness)*c.QueryInterval + c.ResponseInterval,
		lastMember: time.Duration(c.LastMemberCount) * c.LastMemberInterval,
	}
}

// LeaveLatency is how long a router goes on forwarding after it hears the last member leave.
func (p *Protocol) LeaveLatency() time.Duration {
	if p.FastLeave && p.Version == 3 {
		return 0
	}
	return p.lastMember
}

// Messages are those that routers handle.
func Messages() []event.Message { return []event.Message{event.IGMPReport, event.IGMPLeave} }

// StartHosts runs IGMP in the hosts of a LAN.
func (p *Protocol) StartHosts(l node.LAN) node.HostAgent {
	if p.Version == 2 {
		return &v2Hosts{Protocol: p, lan: l}
	}
	return startV3Hosts(p, l)
}

// SettleTime is how long after the last loss every router may still be wrong about its members.
func (p *Protocol) SettleTime() time.Duration {
	return p.membership + p.QueryInterval + p.lastMember +
		time.Duration(p.Robustness)*(p.UnsolicitedInterval+p.StartupQueryInterval) + p.ReportDelay
}

func message(m event.Message, g node.Group) node.Packet {
	p := node.Control(m, event.Membership, messageBytes)
	p.Group = g
	return p
}
