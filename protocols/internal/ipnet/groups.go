package ipnet

import (
	"slices"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
)

type group struct {
	roll
	specific  int                  // how many of the memberships name a source
	listeners PortSet              // the LAN ports whose router believes that there are members
	interests flat.Map[LAN, int32] // for how many sources it believes so, AnySource being one
	waits
}

func (n *Network) group(g Group) *group {
	if n.groups[g] == nil {
		n.groups[g] = &group{roll: newRoll(len(n.lans)), listeners: n.NewPortSet()}
	}
	return n.groups[g]
}

// Groups is the number of groups.
func (n *Network) Groups() int { return len(n.groups) }

// Listeners returns the LAN ports on which routers know of members. The set stays current.
func (n *Network) Listeners(g Group) PortSet { return n.group(g).listeners }

// MembersOn returns a group's memberships on one LAN.
func (n *Network) MembersOn(l LAN, g Group) []Member { return n.group(g).on(l) }

// Members returns all of a group's memberships. The slice changes with the next join or leave.
func (n *Network) Members(g Group) []Member { return n.group(g).members }

// IsMember reports whether a host has joined a group for this source, which may be AnySource.
func (n *Network) IsMember(h Host, g Group, source Host) bool {
	return slices.ContainsFunc(n.MembersOn(n.LANOf(h), g), func(m Member) bool { return m.Host == h && m.Source == source })
}

// Join adds a membership that the host does not have.
func (n *Network) Join(h Host, g Group, source Host) {
	gr := n.group(g)
	gr.add(n.LANOf(h), Member{Host: h, Source: source})
	gr.recount(n.LANOf(h), h, source, +1)
	n.unsettle(g)
	n.MembershipChanged(h, g, source, true)
	n.awaitBranches(h, g, source)
}

// Leave removes a membership that the host has.
func (n *Network) Leave(h Host, g Group, source Host) {
	gr, l := n.group(g), n.LANOf(h)
	gr.remove(l, h, source)
	gr.recount(l, h, source, -1)
	n.awaitSilence(h, g, len(gr.on(l)) == 0)
	n.unsettle(g)
	n.MembershipChanged(h, g, source, false)
}

func (gr *group) recount(l LAN, h, source Host, change int) {
	if source != AnySource {
		gr.specific += change
	}
	if gr.specific == 0 {
		return
	}
	members := gr.on(l)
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
	members := gr.on(l)
	if gr.specific > 0 {
		n.scratch = slices.DeleteFunc(append(n.scratch[:0], members...), func(m Member) bool { return !m.Takes(p.Source) })
		members = n.scratch
	}
	if len(members) == 0 {
		return
	}
	p.hops[c.hop].fate |= useful
	if !p.Probe {
		n.Application.Hear(p, members)
	}
}

// TraceBranch records that a router starts or stops forwarding on a port, and makes that the cause of what follows.
func (n *Network) TraceBranch(port Port, g Group, source Host, up bool) {
	if n.Tracing() {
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
	if n.Tracing() {
		e := n.NewEvent(kind, n.Node(h))
		e.Group = int32(g)
		n.Context.Cause = n.Emit(e)
	}
	return n.Context.Cause
}
