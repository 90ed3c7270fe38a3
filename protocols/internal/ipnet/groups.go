package ipnet

import (
	"iter"
	"slices"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
)

// Member is a host's membership of a group, for one source or for AnySource.
type Member struct {
	Host   Host
	Source Host
	Since  time.Duration
	// covered marks a source-specific membership of a host that also takes any source.
	covered bool
}

// Takes reports whether this membership is the one by which its host gets a source's packets.
func (m Member) Takes(source Host) bool {
	return m.Source == AnySource || m.Source == source && !m.covered
}

type group struct {
	members   flat.Map[LAN, []Member]
	count     int
	specific  int                  // how many of the memberships name a source
	listeners PortSet              // the LAN ports whose router believes that there are members
	interests flat.Map[LAN, int32] // for how many sources it believes so, AnySource being one
	waits
}

func (n *Network) group(g Group) *group {
	if n.groups[g] == nil {
		n.groups[g] = &group{listeners: n.NewPortSet()}
	}
	return n.groups[g]
}

// Groups is the number of groups.
func (n *Network) Groups() int { return len(n.groups) }

// Listeners returns the LAN ports on which routers know of members. The set stays current.
func (n *Network) Listeners(g Group) PortSet { return n.group(g).listeners }

// MembersOn returns a group's memberships on one LAN.
func (n *Network) MembersOn(l LAN, g Group) []Member {
	if members := n.group(g).members.Get(l); members != nil {
		return *members
	}
	return nil
}

// Members yields all of a group's memberships.
func (n *Network) Members(g Group) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		for _, members := range n.group(g).members.All() {
			for _, m := range *members {
				if !yield(m) {
					return
				}
			}
		}
	}
}

// MemberCount is the number of a group's memberships.
func (n *Network) MemberCount(g Group) int { return n.group(g).count }

// IsMember reports whether a host has joined a group for this source, which may be AnySource.
func (n *Network) IsMember(h Host, g Group, source Host) bool {
	return slices.ContainsFunc(n.MembersOn(n.LANOf(h), g), func(m Member) bool { return m.Host == h && m.Source == source })
}

// Join adds a membership that the host does not have.
func (n *Network) Join(h Host, g Group, source Host) {
	gr := n.group(g)
	members, _ := gr.members.Put(n.LANOf(h))
	*members = append(*members, Member{Host: h, Source: source, Since: n.Now()})
	gr.recount(*members, h, source, +1)
	n.unsettle(g)
	n.MembershipChanged(h, g, source, true)
	n.awaitBranches(h, g, source)
}

// Leave removes a membership that the host has.
func (n *Network) Leave(h Host, g Group, source Host) {
	gr, l := n.group(g), n.LANOf(h)
	members := gr.members.Get(l)
	*members = slices.DeleteFunc(*members, func(m Member) bool { return m.Host == h && m.Source == source })
	gr.recount(*members, h, source, -1)
	n.awaitSilence(h, g, len(*members) == 0)
	if len(*members) == 0 {
		gr.members.Delete(l)
	}
	n.unsettle(g)
	n.MembershipChanged(h, g, source, false)
}

func (gr *group) recount(members []Member, h, source Host, change int) {
	gr.count += change
	if source != AnySource {
		gr.specific += change
	}
	if gr.specific == 0 {
		return
	}
	takesAny := slices.ContainsFunc(members, func(m Member) bool { return m.Host == h && m.Source == AnySource })
	for i := range members {
		if members[i].Host == h {
			members[i].covered = takesAny
		}
	}
}

// Listen is how a router's membership protocol says that a LAN has gained or
// lost its listeners to a source, or to AnySource.
func (n *Network) Listen(l LAN, g Group, source Host, on bool) {
	gr, port := n.group(g), n.lans[l].port
	interests, _ := gr.interests.Put(l)
	if on {
		*interests++
	} else {
		*interests--
	}
	cause := n.Context.Cause
	if listening := *interests > 0; listening != gr.listeners.Has(port) {
		gr.listeners.Set(port, listening)
		n.TraceBranch(port, g, source, listening)
		if !listening {
			gr.interests.Delete(l)
			n.silenced(gr, l)
		}
	}
	n.Forwarder.Listen(port, g, source, on)
	n.TreeChanged(g, n.ports[port].router)
	n.Context.Cause = cause
}

// deliver hands a frame to the members on its LAN.
func (n *Network) deliver(c Copy, l LAN) {
	p := c.Packet
	gr := n.groups[p.Group]
	found := gr.members.Get(l)
	if found == nil {
		return
	}
	members := *found
	if gr.specific > 0 {
		n.scratch = slices.DeleteFunc(append(n.scratch[:0], members...), func(m Member) bool { return !m.Takes(p.Source) })
		if members = n.scratch; len(members) == 0 {
			return
		}
	}
	p.hops[c.hop].fate = useful
	if !p.Probe {
		n.Application.Hear(p, members)
	}
}

// TraceBranch records that a router starts or stops forwarding on a port, and makes that the cause of what follows.
func (n *Network) TraceBranch(port Port, g Group, source Host, up bool) {
	if n.sink != nil {
		e := n.portEvent(event.Branch, port)
		e.Group, e.Source, e.Reason = int32(g), n.Node(source), upOrDown(up)
		n.Context.Cause = n.Emit(e)
	}
}

// CountMembership counts and traces a player's join or leave, whatever carries
// the group, and makes it the cause of what follows.
func (n *Network) CountMembership(h Host, g Group, join bool) uint64 {
	kind, count := event.Leave, &n.Out.Leaves
	if join {
		kind, count = event.Join, &n.Out.Joins
	}
	if n.Measuring() {
		*count++
	}
	n.Context.Motive = Churn
	if n.sink != nil {
		e := n.NewEvent(kind, n.Node(h))
		e.Group = int32(g)
		n.Context.Cause = n.Emit(e)
	}
	return n.Context.Cause
}
