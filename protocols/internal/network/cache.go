package network

import (
	"math/bits"
	"sync/atomic"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
)

// flow holds all routers' forwarding caches for one source and group. Kept by
// flow, what a packet needs on its way lies close together, and a large network
// needs only the pages that the tree passes through. Each router touches only its own slot.
type flow struct {
	source node.HostID
	group  node.Group
	pages  pages // nil if the routers have no caches
	spell
}

// pages are one flow's, each made when one of its routers first needs it.
type pages []atomic.Pointer[page]

// page is the slots of routers that are near each other.
type page [16]slot

// slot is how one router forwards a flow, or zero.
type slot struct {
	out  uint32 // a bit for each port
	mark uint32 // the incoming port plus one in the low 8 bits, and when it was last used in the rest
}

const (
	// wide takes the place of the incoming port if the slot has no room for the ports. They are then in Router.wide.
	wide = 0xff
)

// route is the ports of a slot that is wide.
type route struct {
	in  node.Port
	out []node.Port
}

// useStamp is a time as a slot keeps it. It wraps after 46 hours, which is far longer than any keepalive.
func useStamp(now time.Duration) uint32 { return uint32(uint64(now)/uint64(node.UseGrain)) << 8 }

// flowOf returns the flow of a packet that is being sent.
func (n *Network) flowOf(source node.HostID, g node.Group) *flow {
	f := n.flows.Find(source, g)
	if f == nil {
		f = (&flow{source: source, group: g})
		if !n.uncached {
			f.pages = make(pages, (len(n.routers)+len(page{})-1)/len(page{}))
		}
		n.flows.Add(source, g, f)
	}
	return f
}

// at returns the slot of the router of a rank, or nil if its page has none in use.
func (all pages) at(rank uint32) *slot {
	if i := uint(rank) / uint(len(page{})); i < uint(len(all)) {
		if p := all[i].Load(); p != nil {
			return &p[rank%uint32(len(page{}))]
		}
	}
	return nil
}

func (f *flow) slotOf(r *Router) *slot { return f.pages.at(r.rank) }

// cached returns the slot in use for a source and a group, or nil.
func (r *Router) cached(source node.HostID, g node.Group) *slot {
	if f := r.lane.net.flows.Find(source, g); f != nil {
		if s := f.slotOf(r); s != nil && s.mark != 0 {
			return s
		}
	}
	return nil
}

func (s *slot) usedAt(now time.Duration) time.Duration {
	ago := time.Duration((useStamp(now) - s.mark&^0xff) >> 8)
	return node.UseTime(max(now/node.UseGrain-ago, 0) * node.UseGrain)
}

// Cache has the router forward a flow by itself.
func (r *Router) Cache(source node.HostID, g node.Group, in node.Port, out []node.Port) {
	if n := r.lane.net; n.switchesTrees && n.Config.Verify {
		r.lane.recorder.Switched(g) // only a source's tree is cached
	}
	f := r.lane.net.flows.Find(source, g)
	if f == nil || f.pages == nil || len(out) == 0 {
		return
	}
	if f.slotOf(r) == nil {
		f.pages[r.rank/uint32(len(page{}))].CompareAndSwap(nil, new(page))
	}
	s := slot{mark: uint32(min(in+1, wide))}
	for _, port := range out {
		s.out |= 1 << port
		if int(port) >= min(32, len(r.ports)) {
			s.mark = wide
		}
	}
	if s.mark == wide {
		r.wide.Set(node.FlowOf(source, g), route{in, append([]node.Port(nil), out...)})
	}
	s.mark |= useStamp(r.Now())
	*f.slotOf(r) = s
}

// Uncache undoes Cache, and returns when the flow last had a packet, or 0.
func (r *Router) Uncache(source node.HostID, g node.Group) time.Duration {
	s := r.cached(source, g)
	if s == nil {
		return 0
	}
	if uint8(s.mark) == wide {
		r.wide.Delete(node.FlowOf(source, g))
	}
	usedAt := s.usedAt(r.Now())
	*s = slot{}
	return usedAt
}

// outdate has a flow's next packet go to the protocol. The slot keeps the time of its last use, as one that is wide
// and has no route.
func (r *Router) outdate(source node.HostID, g node.Group) {
	if source == node.AnySource {
		return
	}
	s := r.cached(source, g)
	if s == nil {
		return
	}
	if uint8(s.mark) == wide {
		r.wide.Delete(node.FlowOf(source, g))
	}
	s.out, s.mark = 0, s.mark|wide
}

// takes reports whether the slot itself has the ports for a packet that comes in on this one.
func (s *slot) takes(in node.Port) bool { return node.Port(uint8(s.mark)) == in+1 && in+1 != wide }

// use notes that a packet has passed.
func (s *slot) use(now time.Duration) { s.mark = s.mark&0xff | useStamp(now) }

// forward handles a multicast packet that has come in on a port: from the cache if it can, as a real router's kernel
// does.
func (r *Router) forward(a *arrival, in node.Port) {
	s := a.packet.flow.slotOf(r)
	var ports *route
	if s != nil && uint8(s.mark) == wide {
		ports = r.wide.Get(node.FlowOf(a.packet.flow.source, a.packet.Group))
	}
	switch {
	case s != nil && s.takes(in):
		for out := s.out; out != 0; out &= out - 1 {
			a.Send(node.Port(bits.TrailingZeros32(out)))
		}
	case ports != nil && ports.in == in:
		for _, out := range ports.out {
			a.Send(out)
		}
	default:
		r.askProtocol(a, in)
		return
	}
	s.use(r.Now())
}

// cachedTree is a flow as the observer climbs it.
type cachedTree struct {
	routers []Router
	flow    *flow
}

// Cached finds a flow's caches. Each lane that climbs has a tree of its own to fill.
func (v view) Cached(source node.HostID, g node.Group, reused observe.CachedTree) observe.CachedTree {
	t, _ := reused.(*cachedTree)
	if t == nil {
		t = &cachedTree{routers: v.routers}
	}
	t.flow = v.flows.Find(source, g)
	return t
}

func (t *cachedTree) Above(out observe.Place) (observe.Place, bool) {
	if t.flow == nil {
		return out, false
	}
	r := &t.routers[out.Router]
	s := t.flow.slotOf(r)
	if s == nil || uint8(s.mark) == wide || s.out>>uint(out.Port)&1 == 0 {
		return out, false
	}
	return r.port(node.Port(uint8(s.mark)) - 1).far, true
}
