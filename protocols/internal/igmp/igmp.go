// Package igmp is the Internet Group Management Protocol, host and router, in
// version 2 (RFC 2236) and version 3 (RFC 3376). Every LAN has one router,
// which is therefore its querier, and all hosts speak its version.
package igmp

import (
	"cmp"
	"math/rand/v2"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
)

// IP sizes, with the Router Alert option.
const (
	messageBytes = 32 // all of version 2's, and a version 3 report before its records
	v3QueryBytes = 36
	recordBytes  = 8
	sourceBytes  = 4
)

// timing holds the settings with their derived values (§8 of both RFCs).
type timing struct {
	setup.IGMP
	membership time.Duration // the group membership interval
	lastMember time.Duration // the last member query time
}

func newTiming(c setup.IGMP, version int) timing {
	c.Version = version
	c.StartupQueryInterval = cmp.Or(c.StartupQueryInterval, c.QueryInterval/4)
	c.LastMemberCount = cmp.Or(c.LastMemberCount, c.Robustness)
	if version == 2 {
		c.UnsolicitedInterval = cmp.Or(c.UnsolicitedInterval, 10*time.Second)
	} else {
		c.UnsolicitedInterval = cmp.Or(c.UnsolicitedInterval, time.Second)
	}
	return timing{
		IGMP:       c,
		membership: time.Duration(c.Robustness)*c.QueryInterval + c.ResponseInterval,
		lastMember: time.Duration(c.LastMemberCount) * c.LastMemberInterval,
	}
}

// base is what hosts and routers of both versions share.
type base struct {
	net    *ipnet.Network
	random *rand.Rand
	timing
}

// Protocol is IGMP on all LANs.
type Protocol struct {
	routers   *routers
	hostState func() int
}

// Start runs IGMP on a network. Each router begins with its startup queries.
func Start(n *ipnet.Network) *Protocol {
	b := &base{net: n, random: n.Seed.Stream("igmp"), timing: newTiming(n.Config.IGMP, n.Config.IGMPVersion())}
	p := &Protocol{routers: startRouters(b)}
	if b.Version == 2 {
		p.hostState = startV2Hosts(b).state
		n.HandleControl(event.IGMPReport, p.routers.hearV2Report)
		n.HandleControl(event.IGMPLeave, p.routers.hearLeave)
	} else {
		p.hostState = startV3Hosts(b).state
		n.HandleControl(event.IGMPReport, p.routers.hearV3Report)
	}
	return p
}

// State is the number of per-group records and timers in all hosts and routers.
func (p *Protocol) State() int {
	return p.hostState() + p.routers.records.Len() + p.routers.timers.Running()
}

// SettleTime is how long after the last loss every router may still be wrong about its members.
func (p *Protocol) SettleTime() time.Duration {
	t := p.routers.timing
	return t.membership + t.QueryInterval + t.lastMember + time.Duration(t.Robustness)*(t.UnsolicitedInterval+t.StartupQueryInterval)
}

func (b *base) newMessage(m event.Message, g ipnet.Group) *ipnet.Packet {
	p := b.net.NewControl(m, event.Membership, messageBytes)
	p.Group = g
	return p
}

func (b *base) delay(limit time.Duration) time.Duration { return engine.Uniform(b.random, limit) }
