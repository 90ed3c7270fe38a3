package dvmrp

import (
	"slices"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
)

// Forward implements §3.3.
func (r *router) Forward(c node.Copy, in node.Port, why node.Cause) {
	p := c.Packet()
	f, exists := r.in(r.treeOf(p))
	if !r.accepts(f, exists, p.Source, in) {
		return
	}
	flood := !exists
	if flood {
		f, exists = r.add(f.tree, r.net.Locate(p.Source).Network, p.Group)
		if !exists {
			c.Drop(event.TableFull)
			return
		}
	}
	f.usedAfter = uint8(r.sweepsDone)
	if f.state == pruned {
		r.repeatPrune(f, why)
		return
	}
	outgoing := r.outgoingList(f)
	for _, out := range outgoing {
		c.Send(out)
	}
	if len(outgoing) == 0 {
		r.prune(f, why)
	} else if !flood { // most of a flood's branches are pruned before the next packet
		r.net.Cache(f.source, f.group, in, outgoing)
		f.flags |= cached
	}
	r.watch(f)
}

// accepts implements §3.3.2. Nothing answers a packet on the wrong interface.
func (r *router) accepts(f flow, exists bool, source node.HostID, in node.Port) bool {
	return exists && in == f.upstream || in == node.Toward(r.net, source)
}

// appendOutgoing implements §3.3.3.
func (r *router) appendOutgoing(f flow, ports []node.Port) []node.Port {
	for port, stands := range r.prunes(f.tree) {
		if stands == unpruned && node.Port(port) != f.upstream {
			ports = append(ports, node.Port(port))
		}
	}
	if f.flags&listened != 0 {
		ports = r.addLANs(f.tree, ports)
	}
	return ports
}

// outgoingList holds until the next call.
func (r *router) outgoingList(f flow) []node.Port {
	r.outgoing = r.appendOutgoing(f, r.outgoing[:0])
	return r.outgoing
}

// wanted reports whether the outgoing list has any port.
func (r *router) wanted(f flow) bool { return f.flags&listened != 0 || len(r.outgoingList(f)) > 0 }

// addLANs appends those with members, but for the source's own.
// It ignores the sources that members name, as mrouted does.
func (r *router) addLANs(t *tree, ports []node.Port) []node.Port {
	first := len(ports)
	for _, l := range r.net.Listeners(t.group) {
		if t.root != r.id || l.Port != r.net.Locate(t.source).Port {
			ports = append(ports, l.Port)
		}
	}
	if len(ports) > first+1 {
		slices.Sort(ports[first:])
		ports = ports[:first+len(slices.Compact(ports[first:]))]
	}
	return ports
}

// reconsider follows a change to the outgoing list: it prunes as soon as that is empty (§3.5.4), and grafts as soon as
// it is not (§3.6).
func (r *router) reconsider(f flow, why node.Cause) {
	switch wanted := r.wanted(f); {
	case wanted && f.state == pruned:
		r.graft(f, why)
	case !wanted && f.state != pruned:
		r.prune(f, why)
	}
}

func (r *router) Listen(_ node.Port, g node.Group, _ node.HostID, _ bool, why node.Cause) {
	for f := range r.among(r.store.trees.Of(g)) {
		r.noteListeners(f)
		r.uncache(f)
		r.reconsider(f, why)
	}
}

// Outgoing is a flood's list where the router has no entry.
func (r *router) Outgoing(source node.HostID, g node.Group, in node.Port, ports []node.Port) []node.Port {
	home := r.net.Locate(source)
	f, exists := r.find(home.Network, g)
	switch {
	case !r.accepts(f, exists, source, in):
		return ports
	case exists:
		return r.appendOutgoing(f, ports)
	}
	for port := range r.links {
		if r.net.Dependent(home.Router, port) {
			ports = append(ports, port)
		}
	}
	return node.ListeningPorts(r.net, g, ports)
}
