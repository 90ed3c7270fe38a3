package igmp

import (
	"slices"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/ipnet"
)

// hearV2Report also ends the last-member queries (RFC 2236 §7).
func (r *routers) hearV2Report(p *ipnet.Packet, in ipnet.Port) {
	r.refresh(r.net.LANAt(in), p.Group, ipnet.AnySource).queriesLeft = 0
}

// hearLeave does nothing for a group that is unknown or already being checked (RFC 2236 §7).
func (r *routers) hearLeave(p *ipnet.Packet, port ipnet.Port) {
	rec := r.find(r.net.LANAt(port), p.Group)
	if in := rec.interest(ipnet.AnySource); in != nil && !in.checking {
		r.check(rec, in)
		r.settle(rec)
	}
}

// hearV3Report implements the tables of RFC 3376 §6.4 for hosts that exclude no
// source. Source timers run on beside the group timer, which forwards the same.
func (r *routers) hearV3Report(p *ipnet.Packet, port ipnet.Port) {
	n, lan := r.net, r.net.LANAt(port)
	for _, heard := range p.Lists().Records {
		g := ipnet.Group(heard.Group)
		switch heard.Type {
		case event.IsExclude, event.ToExclude:
			r.track(r.refresh(lan, g, ipnet.AnySource), p.Source)
		case event.IsInclude, event.Allow, event.ToInclude:
			for _, source := range heard.Sources {
				r.track(r.refresh(lan, g, n.HostOf(source)), p.Source)
			}
		}
		if rec := r.find(lan, g); rec != nil && (heard.Type == event.ToInclude || heard.Type == event.Block) {
			r.withdraw(rec, heard, p.Source)
		}
	}
}

// withdraw doubts what a BLOCK record lists, or what a TO_IN record does not.
func (r *routers) withdraw(rec *record, heard event.Record, from ipnet.Host) {
	now := r.net.Now()
	for i := range rec.interests {
		in := &rec.interests[i]
		switch listed := slices.Contains(heard.Sources, r.net.Node(in.source)); {
		case listed != (heard.Type == event.Block):
		case r.FastLeave:
			in.hosts = slices.DeleteFunc(in.hosts, func(t tracked) bool { return t.host == from || t.expires <= now })
			if len(in.hosts) == 0 {
				in.expires = now
			}
		case in.source == ipnet.AnySource || in.expires > now+r.lastMember: // §6.6.3.1 and §6.6.3.2
			r.check(rec, in)
		}
	}
	r.settle(rec)
}

func (r *routers) track(in *interest, h ipnet.Host) {
	if r.FastLeave {
		in.hosts = slices.DeleteFunc(in.hosts, func(t tracked) bool { return t.host == h })
		in.hosts = append(in.hosts, tracked{h, in.expires})
	}
}
