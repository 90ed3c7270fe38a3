package igmp

import (
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
)

// v2Hosts is the host state machine of RFC 2236 §6. A member whose timer runs is Delaying, any other Idle.
type v2Hosts struct {
	*base
	byHost  []flat.Map[ipnet.Group, int32]
	members flat.Slab[v2Member]
	timers  *engine.Timers
}

type v2Member struct {
	host         ipnet.Host
	group        ipnet.Group
	sockets      int32 // version 2 knows no sources, so a host's memberships of a group are one
	reportedLast bool
	context      ipnet.Context // why the timer runs
}

func startV2Hosts(b *base) *v2Hosts {
	v := &v2Hosts{base: b, byHost: make([]flat.Map[ipnet.Group, int32], b.net.Hosts())}
	v.timers = engine.NewTimers(b.net.Sim, v.expire)
	b.net.MembershipChanged = v.change
	b.net.HandleOnLAN(event.IGMPQuery, v.hearQuery)
	b.net.HandleOnLAN(event.IGMPReport, v.hearReport)
	return v
}

func (v *v2Hosts) state() int { return v.members.Len() + v.timers.Running() }

func (v *v2Hosts) change(h ipnet.Host, g ipnet.Group, _ ipnet.Host, on bool) {
	id, added := v.byHost[h].Put(g)
	if added {
		var m *v2Member
		*id, m = v.members.Take()
		*m = v2Member{host: h, group: g, sockets: 1, context: v.net.Context}
		v.report(m)
		v.timers.Set(*id, v.delay(v.UnsolicitedInterval))
		return
	}
	m := v.members.At(*id)
	if on {
		m.sockets++
		return
	}
	if m.sockets--; m.sockets > 0 {
		return
	}
	if m.reportedLast {
		v.net.HostSend(h, v.newMessage(event.IGMPLeave, g), 0)
	}
	v.timers.Stop(*id)
	v.members.Free(*id)
	v.byHost[h].Delete(g)
}

func (v *v2Hosts) report(m *v2Member) {
	m.reportedLast = true
	v.net.HostSend(m.host, v.newMessage(event.IGMPReport, m.group), 0)
}

func (v *v2Hosts) expire(id int32) {
	m := v.members.At(id)
	v.net.Context = m.context
	v.report(m)
}

func (v *v2Hosts) hearQuery(p *ipnet.Packet, lan ipnet.LAN) {
	if p.Group != ipnet.None {
		for _, m := range v.net.MembersOn(lan, p.Group) {
			v.answerWithin(*v.byHost[m.Host].Get(p.Group), p.Duration)
		}
		return
	}
	for _, h := range v.net.HostsOn(lan) {
		for _, id := range v.byHost[h].All() {
			v.answerWithin(*id, p.Duration)
		}
	}
}

func (v *v2Hosts) answerWithin(id int32, limit time.Duration) {
	if left, delaying := v.timers.Left(id); !delaying || limit < left {
		v.members.At(id).context = v.net.Context
		v.timers.Set(id, v.delay(limit))
	}
}

// hearReport suppresses the reports that other members were about to send.
func (v *v2Hosts) hearReport(p *ipnet.Packet, lan ipnet.LAN) {
	for _, m := range v.net.MembersOn(lan, p.Group) {
		id := *v.byHost[m.Host].Get(p.Group)
		if _, delaying := v.timers.Left(id); delaying && m.Host != p.Source {
			v.timers.Stop(id)
			v.members.At(id).reportedLast = false
		}
	}
}
