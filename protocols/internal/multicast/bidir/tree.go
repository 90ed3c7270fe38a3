package bidir

import (
	"cmp"
	"slices"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/multicast/pimlink"
	"graftsim/protocols/internal/node"
)

// groupBytes is what a group adds to a Join/Prune message, with the rendezvous point as its one source.
const groupBytes = pimlink.GroupBytes + pimlink.SourceBytes

// group is the (*,G) state of §3.1.4, which is all that there is.
type group struct {
	id        node.Group
	joins     []join
	joinedVia node.Port     // or None
	wakesAt   time.Duration // 0 if no join is waiting to expire
}

type join struct {
	port    node.Port
	expires time.Duration
}

// request is a join or prune that waits to be packed with others for the same neighbour.
type request struct {
	port  node.Port
	group node.Group
	join  bool
}

func (r *router) find(id node.Group) *group {
	if g := r.groups.Get(id); g != nil {
		return *g
	}
	return nil
}

// need adds a group that is new, unless the table is full.
func (r *router) need(id node.Group) {
	if r.find(id) == nil && r.net.AddEntry(node.AnySource, id) {
		r.groups.Set(id, &group{id: id, joinedVia: node.None})
	}
}

func (g *group) joinAt(port node.Port) int {
	return slices.IndexFunc(g.joins, func(j join) bool { return j.port == port })
}

func (r *router) Listen(_ node.Port, id node.Group, _ node.HostID, on bool, why node.Cause) {
	if on {
		r.need(id)
	}
	if g := r.find(id); g != nil {
		r.update(g, false)
		r.flush(why)
	}
}

// hearJoinPrune implements §3.4.1.
func (r *router) hearJoinPrune(p *node.Packet, in *link, why node.Cause) {
	last := why
	for _, heard := range p.Wire.Groups {
		id, joins := node.Group(heard.Group), len(heard.Joins) > 0
		if joins {
			in.doubt()
			r.need(id)
		}
		g := r.find(id)
		if g == nil {
			continue
		}
		switch i, fresh := g.joinAt(in.port), (join{in.port, r.net.Now() + p.Duration}); {
		case joins && i >= 0:
			g.joins[i] = fresh
		case joins:
			g.joins = append(g.joins, fresh)
			r.wakeBy(g, fresh.expires)
			if in.isDF() {
				last = r.net.SetBranch(node.AnySource, id, in.port, true, why)
			}
		case i >= 0:
			g.joins = slices.Delete(g.joins, i, i+1)
			if in.isDF() {
				last = r.net.SetBranch(node.AnySource, id, in.port, false, why)
			}
		}
		r.update(g, false)
	}
	r.flush(last)
}

func (r *router) wakeBy(g *group, at time.Duration) {
	if g.wakesAt == 0 || at < g.wakesAt {
		g.wakesAt = at
		r.deadlines.Add(at, g.id)
	}
}

func (r *router) expireJoins(id node.Group) {
	g, why := r.find(id), node.Cause{}
	if g == nil || g.wakesAt != r.net.Now() {
		return
	}
	g.wakesAt = 0
	g.joins = slices.DeleteFunc(g.joins, func(j join) bool {
		if j.expires > r.net.Now() {
			r.wakeBy(g, j.expires)
			return false
		}
		why = r.net.SetBranch(node.AnySource, id, j.port, false, node.Cause{})
		return true
	})
	r.update(g, false)
	r.flush(why)
}

func (l *link) dropJoins(why node.Cause) {
	for id, g := range l.groups.All() {
		if i := (*g).joinAt(l.port); i >= 0 {
			(*g).joins = slices.Delete((*g).joins, i, i+1)
			l.net.SetBranch(node.AnySource, id, l.port, false, why)
		}
	}
	l.updateAll(false, why)
}

// openJoins serves the joins that came before this router was DF.
func (l *link) openJoins(why node.Cause) {
	for id, g := range l.groups.All() {
		if (*g).joinAt(l.port) >= 0 {
			l.net.SetBranch(node.AnySource, id, l.port, true, why)
		}
	}
	l.updateAll(false, why)
}

// update runs the upstream state machine of §3.4.2, and removes a group of which nothing is left.
func (r *router) update(g *group, refresh bool) {
	via := node.Port(node.None)
	r.ports = r.downstream(g, r.ports[:0])
	if len(r.ports) > 0 && r.upstream != node.None && r.links[r.upstream].neighbourIsDF {
		via = r.upstream
	}
	if g.joinedVia != via && g.joinedVia != node.None {
		r.outbox = append(r.outbox, request{g.joinedVia, g.id, false})
	}
	if via != node.None && (g.joinedVia != via || refresh) {
		r.outbox = append(r.outbox, request{via, g.id, true})
	}
	g.joinedVia = via
	if len(g.joins) == 0 && len(r.net.Listeners(g.id)) == 0 {
		r.groups.Delete(g.id)
		r.net.RemoveEntry()
	}
}

func (r *router) updateAll(refresh bool, why node.Cause) {
	for _, id := range r.groups.Keys(nil) {
		r.update(r.find(id), refresh)
	}
	r.flush(why)
}

// flush packs and sends the outbox.
func (r *router) flush(why node.Cause) {
	slices.SortFunc(r.outbox, func(a, b request) int {
		return cmp.Or(cmp.Compare(a.port, b.port),
			cmp.Compare(a.group, b.group))
	})
	most := min(pimlink.MaxGroups, (r.mtu-pimlink.JoinPruneBytes)/groupBytes)
	for rest := r.outbox; len(rest) > 0; {
		port, w, shared := rest[0].port, new(event.Wire), []event.TreeSource{{Host: event.None, Shared: true}}
		for ; len(rest) > 0 && rest[0].port == port && len(w.Groups) < most; rest = rest[1:] {
			part := event.JoinPrune{Group: int32(rest[0].group), Joins: shared}
			if !rest[0].join {
				part.Joins, part.Prunes = nil, shared
			}
			w.Groups = append(w.Groups, part)
		}
		p := node.Control(pimlink.JoinPrune, event.Tree, pimlink.JoinPruneBytes+groupBytes*len(w.Groups))
		p.Wire, p.Duration = w, pimlink.Holdtime(r.joinInterval)
		if len(w.Groups) == 1 {
			p.Group = node.Group(w.Groups[0].Group)
		}
		r.links[port].send(p, why)
	}
	r.outbox = r.outbox[:0]
}
