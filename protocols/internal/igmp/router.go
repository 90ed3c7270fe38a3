package igmp

import (
	"slices"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
)

// routers is the router side of both versions.
type routers struct {
	*base
	byLAN   []flat.Map[ipnet.Group, int32]
	records flat.Slab[record]
	timers  *engine.Timers // by record: the earliest of its times

	general        *engine.Timers // by LAN
	startupQueries []int
	restarted      []bool // its startup queries are a cost of repair
}

// record is a router's state for one group on one LAN.
type record struct {
	id        int32
	lan       ipnet.LAN
	group     ipnet.Group
	interests []interest
	nextQuery time.Duration // when the specific queries are repeated
	context   ipnet.Context // the leave that is being checked
}

// interest is the group timer if its source is AnySource, else a source timer.
type interest struct {
	source      ipnet.Host
	expires     time.Duration
	queriesLeft int
	checking    bool
	hosts       []tracked // with fast leave: who has asked for it
}

type tracked struct {
	host    ipnet.Host
	expires time.Duration
}

func startRouters(b *base) *routers {
	n := b.net
	r := &routers{base: b, byLAN: make([]flat.Map[ipnet.Group, int32], n.LANs()), startupQueries: make([]int, n.LANs())}
	r.restarted = make([]bool, n.LANs())
	r.timers = engine.NewTimers(n.Sim, r.wake)
	r.general = engine.NewTimers(n.Sim, r.queryAll)
	n.OnRouterChange(r.routerChanged)
	for lan := range ipnet.LAN(n.LANs()) {
		r.startQuerier(lan)
	}
	return r
}

func (r *routers) startQuerier(lan ipnet.LAN) {
	r.startupQueries[lan] = r.Robustness
	r.general.Set(int32(lan), 0)
}

func (r *routers) queryAll(lan int32) {
	r.net.Context = ipnet.Context{Motive: ipnet.Standing}
	if r.restarted[lan] && r.startupQueries[lan] > 0 {
		r.net.Context.Motive = ipnet.Repair
	}
	r.query(ipnet.LAN(lan), ipnet.None, r.ResponseInterval, nil, false)
	if r.startupQueries[lan] = max(r.startupQueries[lan]-1, 0); r.startupQueries[lan] > 0 {
		r.general.Set(lan, r.StartupQueryInterval)
	} else {
		r.general.Set(lan, r.QueryInterval)
	}
}

func (r *routers) query(lan ipnet.LAN, g ipnet.Group, within time.Duration, sources []int32, suppress bool) {
	p := r.newMessage(event.IGMPQuery, g)
	p.Duration = within
	if r.Version == 3 {
		w := p.Lists()
		w.Robustness, w.QueryInterval, w.Suppress, w.Sources = r.Robustness, r.QueryInterval, suppress, append(w.Sources, sources...)
		p.Bytes = uint16(v3QueryBytes + sourceBytes*len(sources))
	}
	r.net.RouterSend(r.net.PortOf(lan), p)
}

func (r *routers) routerChanged(at ipnet.Router, up bool) {
	for port, end := r.net.LANPorts(at); port < end; port++ {
		lan := r.net.LANAt(port)
		if up {
			r.restarted[lan] = true
			r.startQuerier(lan)
			continue
		}
		r.general.Stop(int32(lan))
		for _, g := range r.byLAN[lan].Keys(nil) {
			rec := r.find(lan, g)
			for i := range rec.interests {
				rec.interests[i].expires = 0
			}
			r.settle(rec)
		}
	}
}

func (r *routers) find(lan ipnet.LAN, g ipnet.Group) *record {
	if id := r.byLAN[lan].Get(g); id != nil {
		return r.records.At(*id)
	}
	return nil
}

func (rec *record) interest(source ipnet.Host) *interest {
	if rec != nil {
		for i := range rec.interests {
			if rec.interests[i].source == source {
				return &rec.interests[i]
			}
		}
	}
	return nil
}

// refresh runs a group's or a source's timer for the membership interval, and tells routing if it is new.
func (r *routers) refresh(lan ipnet.LAN, g ipnet.Group, source ipnet.Host) *interest {
	id, added := r.byLAN[lan].Put(g)
	if added {
		var rec *record
		*id, rec = r.records.Take()
		*rec = record{id: *id, lan: lan, group: g, interests: rec.interests[:0]}
	}
	rec := r.records.At(*id)
	in := rec.interest(source)
	if in == nil {
		rec.interests = append(rec.interests, interest{source: source})
		in = &rec.interests[len(rec.interests)-1]
		r.net.Listen(lan, g, source, true)
	}
	in.expires, in.checking = r.net.Now()+r.membership, false
	r.timers.Lower(rec.id, r.membership)
	return in
}

// check lowers a timer to the last member query time, and asks for its queries.
func (r *routers) check(rec *record, in *interest) {
	in.expires = min(in.expires, r.net.Now()+r.lastMember)
	in.queriesLeft, in.checking = r.LastMemberCount, true
	rec.nextQuery, rec.context = r.net.Now(), r.net.Context
}

func (r *routers) wake(id int32) {
	rec := r.records.At(id)
	r.net.Context = ipnet.Context{}
	if slices.ContainsFunc(rec.interests, func(in interest) bool { return in.checking || in.queriesLeft > 0 }) {
		r.net.Context = rec.context
	}
	r.settle(rec)
}

// settle ends the timers that have run out, sends the queries that are due, and sets the next wake-up.
func (r *routers) settle(rec *record) {
	now := r.net.Now()
	rec.interests = slices.DeleteFunc(rec.interests, func(in interest) bool {
		if in.expires <= now {
			r.net.Listen(rec.lan, rec.group, in.source, false)
		}
		return in.expires <= now
	})
	r.timers.Stop(rec.id)
	if len(rec.interests) == 0 {
		r.byLAN[rec.lan].Delete(rec.group)
		r.records.Free(rec.id)
		return
	}
	if rec.nextQuery <= now {
		r.querySpecific(rec)
	}
	for _, in := range rec.interests {
		r.timers.Lower(rec.id, in.expires-now)
		if in.queriesLeft > 0 {
			r.timers.Lower(rec.id, rec.nextQuery-now)
		}
	}
}

// querySpecific sends one round of last-member queries. In version 3 those that
// have been answered are still repeated, with the S flag (RFC 3376 §6.6.3).
func (r *routers) querySpecific(rec *record) {
	var open, answered []int32
	for i := range rec.interests {
		in := &rec.interests[i]
		if in.queriesLeft == 0 {
			continue
		}
		in.queriesLeft--
		switch {
		case in.source == ipnet.AnySource:
			r.query(rec.lan, rec.group, r.LastMemberInterval, nil, !in.checking)
		case in.checking:
			open = append(open, r.net.Node(in.source))
		default:
			answered = append(answered, r.net.Node(in.source))
		}
	}
	most := (r.net.Config.MTU - v3QueryBytes) / sourceBytes
	for sources := range slices.Chunk(answered, most) {
		r.query(rec.lan, rec.group, r.LastMemberInterval, sources, true)
	}
	for sources := range slices.Chunk(open, most) {
		r.query(rec.lan, rec.group, r.LastMemberInterval, sources, false)
	}
	rec.nextQuery = r.net.Now() + r.LastMemberInterval
}
