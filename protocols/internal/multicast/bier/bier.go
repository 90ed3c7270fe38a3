// Package bier is Bit Index Explicit Replication: the forwarding of RFC 8279, to
// which section numbers refer, under the header of RFC 8296. Only edge routers know
// groups. They tell each other of their members by IGMPv3 reports that BIER itself carries.
//
// The edge routers have BFR-ids, from 1 and in their order (§2), in one sub-domain.
// There are no equal-cost paths, and members' sources are ignored.
package bier

import (
	"fmt"
	"math"
	"slices"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/key"
)

const (
	fixedBytes = 12  // of the header, before its bit string (RFC 8296 §2)
	maxSets    = 256 // §3
)

// domain is what is configured alike in all routers.
type domain struct {
	node.Run
	bits        int
	sourcesOnly bool
	edges       []node.RouterID // those that have a BFR-id
	active      []node.RouterID // those that take part in the overlay
}

func (d *domain) headerBytes() int { return fixedBytes + d.bits/8 }

// Part declares BIER.
var Part = node.Part{Name: "bier", Keys: []key.Any{BitString, Overlay}, New: declare}

func declare(run node.Run) node.Protocol {
	d := &domain{Run: run, bits: BitString.Get(run.Values), sourcesOnly: Overlay.Get(run.Values) == Sources}
	p := node.Protocol{
		Start:    func(r node.Router) node.Forwarder { return start(r, d) },
		Messages: []event.Message{reportMessage, queryMessage, announcementMessage},
		Headroom: d.headerBytes(),
		Paths:    node.ForwardPaths,
		Timing: node.Timing{
			SettleTime: d.lifetime() + 2*run.IGMP.QueryInterval + time.Duration(run.IGMP.Robustness)*repeatInterval,
			RepairTime: run.IGMP.QueryInterval, // a report that a dead link has swallowed waits for the next
		},
		Check: d.check,
		Estimate: func(s node.Size) (bytes, transmissions float64) {
			const groupBytes, memberBytes = 150, 16 // in every edge router
			edges, groups := min(s.Routers, s.Flows), min(s.Groups, s.Flows)
			return edges * groups * (groupBytes + memberBytes*s.Tree/3), 4 * groups * s.Tree * s.Routers
		},
	}
	if d.sourcesOnly { // a router counts as a source for up to two intervals after its last packet
		p.Memory, p.Past = run.IGMP.QueryInterval, 2*run.IGMP.QueryInterval
		p.IdleTime = p.Past + d.lifetime()
	}
	return p
}

func (d *domain) check() error {
	switch routers, most := len(d.Network.Routers), min(maxSets*d.bits, math.MaxUint16); {
	case routers > most:
		return fmt.Errorf("bier.bit_string: %d bits can name %d routers, and the map has %d", d.bits, most, routers)
	case d.headerBytes()+reportBytes+recordBytes > d.MTU:
		return fmt.Errorf("bier.bit_string: %d bits leave no room for a report at topology.mtu = %d", d.bits, d.MTU)
	}
	return nil
}

// router is BIER in one router.
type router struct {
	*domain
	net    node.Router
	down   bool
	groups flat.Map[node.Group, *group]
	overlay

	hops   []node.Port
	copies []node.Wrapped
}

// group is what an edge router knows of one.
type group struct {
	id      node.Group
	members roster         // the other edge routers that want it
	copies  []node.Wrapped // what a packet leaves as; nil until one needs it
	wanted  bool           // on the router's own LANs
	held    bool           // it has a place in the table

	// Where only sources are told of members:
	sources roster // the other edge routers that send to it
	sending bool
	sentAt  time.Duration
}

func start(net node.Router, d *domain) *router {
	if d.edges == nil {
		d.edges, d.active = d.Edges(true), d.Edges(false)
	}
	r := &router{domain: d, net: net}
	if r.isActive(net.ID()) {
		r.startOverlay()
	}
	return r
}

func (d *domain) isActive(r node.RouterID) bool {
	_, is := slices.BinarySearch(d.active, r)
	return is
}

func (r *router) find(id node.Group) *group {
	if g := r.groups.Get(id); g != nil {
		return *g
	}
	return nil
}

func (r *router) need(id node.Group) *group {
	g, added := r.groups.Put(id)
	if added {
		*g = &group{id: id}
	}
	return *g
}

// update takes or frees a group's place in the table, and forgets a group of which nothing is left.
func (r *router) update(g *group) {
	used := g.wanted || g.sending || !g.members.empty() || !g.sources.empty()
	switch {
	case used && !g.held:
		g.held = r.net.AddEntry(node.AnySource, g.id)
	case !used && g.held:
		g.held = false
		r.net.RemoveEntry()
	}
	if !used {
		r.groups.Delete(g.id)
	}
}

// HostMoved brings a standby relay into the overlay when it gets its first tunnel.
func (r *router) HostMoved(h node.HostID, _ node.RouterID, why node.Cause) {
	i, active := slices.BinarySearch(r.active, r.net.ID())
	if active || r.net.Locate(h).Router != r.net.ID() {
		return
	}
	r.active = slices.Insert(r.active, i, r.net.ID())
	r.startOverlay()
	r.askAll(why)
}

// LinkChanged does nothing: what a link means to BIER comes as changes of route.
func (*router) LinkChanged(node.Port, bool, node.Cause) {}

func (r *router) PowerChanged(up bool, why node.Cause) {
	for _, g := range r.groups.All() {
		if (*g).held {
			r.net.RemoveEntry()
		}
	}
	r.groups.Clear()
	r.reports.forget()
	r.announcements.forget()
	r.down = !up
	if up && r.isActive(r.net.ID()) {
		r.askAll(why)
	}
}

func (r *router) Leftovers() int {
	return r.groups.Len() + r.reports.left.Len() + r.announcements.left.Len()
}

func (r *router) Flows(only node.Group) (flows []node.Flow) {
	if only != node.None {
		return []node.Flow{node.FlowOf(node.AnySource, only)}
	}
	for id := range r.groups.All() {
		flows = append(flows, node.FlowOf(node.AnySource, id))
	}
	return flows
}

// Entry shows the routers in the bit string as tunnels.
func (r *router) Entry(source node.HostID, id node.Group) (node.Entry, bool) {
	g := r.find(id)
	if source != node.AnySource || g == nil || !g.held {
		return node.Entry{}, false
	}
	return node.Entry{In: node.None, Out: node.ListeningPorts(r.net, id, nil), Tunnels: slices.Clone(g.members.routers),
		Flags: []string{"bier"}}, true
}
