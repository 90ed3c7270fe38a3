package observe

import (
	"cmp"
	"slices"
	"time"

	"graftsim/protocols/internal/node"
)

// outlet is a way by which packets leave a router: a port or, if that is None, a tunnel to another router.
type outlet struct {
	Place
	tunnel node.RouterID
}

// anyOutlet takes the place of the port where all of a router's outlets have opened.
const anyOutlet node.Port = -3

// opening records that a source's packets, or any, may now leave by an outlet. It may have neither a port nor a tunnel.
type opening struct {
	at     time.Duration
	group  node.Group
	source node.HostID
	outlet
}

// routerBit stands for a router in a set that may hold others too.
func routerBit(r node.RouterID) uint64 { return 1 << (uint(r) % 64) }

func openingKey(source node.HostID, at node.RouterID) int64 { return int64(source)<<32 | int64(at) }

func (o *opening) key() int64 { return openingKey(o.source, o.Router) }

// Opened notes that a source's packets, or any, may now leave a port. With None, the router is node.Dated.
func (r *Recorder) Opened(source node.HostID, g node.Group, out Place) {
	r.noteOpening(opening{r.at.Now, g, source, outlet{out, node.None}})
}

// OpenedEntry notes that they may now leave a router by any way.
func (r *Recorder) OpenedEntry(source node.HostID, g node.Group, at node.RouterID) {
	r.Opened(source, g, Place{at, anyOutlet})
}

// OpenedToAll notes that a router may now pass on the packets of any group.
func (r *Recorder) OpenedToAll() {
	r.records = append(r.records, record{Position: *r.at, kind: openedToAll})
}

// OpenedTunnel notes that they may now go wrapped from one router to another.
func (r *Recorder) OpenedTunnel(source node.HostID, g node.Group, from, to node.RouterID) {
	r.noteOpening(opening{r.at.Now, g, source, outlet{Place{from, node.None}, to}})
}

func (r *Recorder) noteOpening(o opening) {
	list := &r.openings[uint32(o.group)%uint32(len(r.openings))]
	*list = append(*list, o)
}

// openings are those of one group in one window.
type openings []opening

func (all openings) sort() {
	if len(all) > 1 {
		slices.SortFunc(all, func(a, b opening) int { return cmp.Compare(a.key(), b.key()) })
	}
}

// from drops those before a key. The search is written out, since that of package slices calls a function at each step.
func (all openings) from(key int64) openings {
	low, high := 0, len(all)
	for low < high {
		if middle := (low + high) / 2; all[middle].key() < key {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return all[low:]
}

// concern reports whether any of them is for a source, or for all.
func (all openings) concern(source node.HostID) bool {
	if len(all) == 0 || all[0].source == node.AnySource {
		return len(all) > 0
	}
	rest := all.from(openingKey(source, 0))
	return len(rest) > 0 && rest[0].source == source
}

// latest is when an outlet last opened to exactly this source, or 0.
func (all openings) latest(source node.HostID, out outlet) (at time.Duration) {
	key := openingKey(source, out.Router)
	for _, o := range all.from(key) {
		if o.key() != key {
			break
		}
		if o.outlet == out || o.Port == anyOutlet {
			at = max(at, o.at)
		}
	}
	return at
}

// CachedTree is the part of a source's tree that the routers forward by themselves.
// It is far quicker to ask than a protocol.
type CachedTree interface {
	// Above reports whether a router's cache sends the packets out of a port, and if so from which port of
	// another router they come. That router is None if they come from a LAN.
	Above(out Place) (Place, bool)
}

// climb follows a source's tree up from a LAN, asking each router where a packet would go.
type climb struct {
	*Observer
	group        *group
	source, tree node.HostID // the latter as the protocol knows it
	home         node.Address
	budget       int // steps left, since learned routes can loop
	ports        []node.Port
	cached       CachedTree
	tried        uint64 // the routers that would not be fed, or would not pass a packet on
}

// wholeSince returns never if the source's packets would not reach a LAN. Else it returns
// when the last branch on their way opened, or 0 if that was before this window.
func (c *climb) wholeSince(g *group, source, tree node.HostID, lan Place) time.Duration {
	c.group, c.source, c.tree, c.home = g, source, tree, c.net.Locate(source)
	c.tried = routerBit(lan.Router) | routerBit(c.home.Router) // the latter may open a tunnel
	if !c.Instant {
		c.budget, c.cached = 4*len(c.config.Network.Routers), c.net.Cached(tree, g.id, c.cached)
		return c.fedSince(lan)
	}
	// Its branches are there as soon as a LAN listens.
	if lan.Router != c.home.Router && c.net.Upstream(c.home.Router, lan.Router) == node.None ||
		!c.net.Listens(lan, g.id) {
		return never
	}
	return c.openedAt(outlet{lan, node.None})
}

func (c *climb) fedSince(out Place) time.Duration {
	c.budget--
	if c.budget < 0 {
		return never
	}
	at, forwarder := out.Router, c.net.Forwarder(out.Router)
	since := never
	above, isCached := c.cached.Above(out)
	switch {
	case isCached && above.Router == node.None:
		since = 0
	case isCached:
		since = c.fedSince(above)
	case at == c.home.Router:
		if c.passes(forwarder, c.home.Port, out.Port) {
			since = 0
		}
	case c.Paths == node.ReversePaths:
		since = c.fedByEitherTree(forwarder, out)
	case c.Paths == node.ForwardPaths:
		since = c.fedWrapped(forwarder, out)
	case c.Paths == node.SharedPaths:
		since = c.fedBy(forwarder, c.sharedInlet(at), out)
	default:
		for in := range c.net.Links(at) {
			since = min(since, c.fedBy(forwarder, in, out))
		}
	}
	if since == never {
		c.tried |= routerBit(at)
		return never
	}
	if dated, is := forwarder.(node.Dated); is {
		since = max(since, dated.OpenedAt(c.source, c.group.id, out.Port))
	}
	return max(since, c.openedAt(outlet{out, node.None}))
}

func (c *climb) openedAt(out outlet) time.Duration {
	all := c.group.opened
	if c.group.openedIn&routerBit(out.Router) == 0 {
		return 0
	}
	return max(all.latest(node.AnySource, out), all.latest(c.tree, out))
}

func (c *climb) passes(forwarder node.Forwarder, in, out node.Port) bool {
	c.ports = forwarder.Outgoing(c.source, c.group.id, in, c.ports[:0])
	return slices.Contains(c.ports, out)
}

// fedBy is for the packets that come over one link, which may be None.
func (c *climb) fedBy(forwarder node.Forwarder, in node.Port, out Place) time.Duration {
	if in == node.None || in == out.Port || !c.passes(forwarder, in, out.Port) {
		return never
	}
	return c.fedSince(c.net.Peer(Place{out.Router, in}))
}

// fedWrapped is for those that come straight from the source's router.
func (c *climb) fedWrapped(forwarder node.Forwarder, out Place) time.Duration {
	ingress, wraps := c.net.Forwarder(c.home.Router).(node.Wrapper)
	if !wraps || !c.passes(forwarder, node.None, out.Port) || !ingress.Tunnels(c.source, c.group.id, out.Router) {
		return never
	}
	return c.openedAt(outlet{Place{c.home.Router, node.None}, out.Router})
}

// fedByEitherTree tries the source's tree, and then the shared one if there is one.
func (c *climb) fedByEitherTree(forwarder node.Forwarder, out Place) time.Duration {
	direct := c.net.Upstream(c.home.Router, out.Router)
	since := c.fedBy(forwarder, direct, out)
	switch {
	case since == 0 || c.Rendezvous == node.None:
		return since
	case c.Rendezvous == out.Router:
		return min(since, c.fedWrapped(forwarder, out))
	}
	if shared := c.net.Upstream(c.Rendezvous, out.Router); shared != direct {
		since = min(since, c.fedBy(forwarder, shared, out))
	}
	return since
}

// leadsTo reports whether the routers would pass a source's packets from one port on to another, where only they know
// the way.
func (c *climb) leadsTo(from, out Place) bool {
	if from == out {
		return true
	}
	c.budget--
	forwarder := c.net.Forwarder(out.Router)
	for in := range c.net.Links(out.Router) {
		if c.budget > 0 && in != out.Port && c.passes(forwarder, in, out.Port) &&
			c.leadsTo(from, c.net.Peer(Place{out.Router, in})) {
			return true
		}
	}
	return false
}

// sharedInlet is the link on which a bidirectional tree brings the source's packets: from below, if the router is on
// their way up.
func (c *climb) sharedInlet(at node.RouterID) node.Port {
	in := c.net.Upstream(c.Rendezvous, at)
	c.onPath(c.Rendezvous, c.home.Router, func(_ node.RouterID, up Place) bool {
		if up.Port == node.None {
			return false
		}
		far := c.net.Peer(up)
		if far.Router == at {
			in = far.Port
		}
		return far.Router == at
	})
	return in
}
