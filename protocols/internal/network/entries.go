package network

import (
	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
)

// This file is node.Entries, less the cache. The observer learns from it what a router's table holds.

// AddEntry takes a place in the multicast table, and reports whether there was one.
func (r *Router) AddEntry(source node.HostID, g node.Group) bool {
	if limit := r.lane.net.Config.Routers.MaxEntries; limit > 0 && int(r.entries) >= limit {
		if !r.refused {
			r.lane.recorder.Refused(r.id)
		}
		r.refused = true
		return false
	}
	if r.refused { // its members may have been waiting for the room
		r.lane.recorder.OpenedEntry(source, g, r.id)
	}
	r.entries++
	r.lane.recorder.EntriesChanged(+1, r.entries)
	return true
}

// RemoveEntry frees a place in the multicast table.
func (r *Router) RemoveEntry() {
	r.entries--
	r.lane.recorder.EntriesChanged(-1, r.entries)
}

// SetBranch adds a link to an entry or takes it out.
func (r *Router) SetBranch(source node.HostID, g node.Group, link node.Port, on bool, why node.Cause) node.Cause {
	if g == node.None {
		if on {
			r.lane.recorder.OpenedToAll()
		}
		return why
	}
	if on {
		r.lane.recorder.Opened(source, g, observe.Place{Router: r.id, Port: link})
	}
	if link == node.None {
		return why
	}
	r.outdate(source, g)
	return r.traceBranch(link, source, g, on, why)
}

// AddTunnel adds a distant router to an entry.
func (r *Router) AddTunnel(source node.HostID, g node.Group, to node.RouterID) {
	r.outdate(source, g)
	r.lane.recorder.OpenedTunnel(source, g, r.id, to)
}

func (r *Router) traceBranch(port node.Port, source node.HostID, g node.Group, up bool, why node.Cause) node.Cause {
	if rec := r.lane.recorder; rec.Tracing() {
		e := r.lane.notePort(event.Branch, r.port(port), why)
		e.Group, e.Source, e.Reason, why.Event = int32(g), rec.Node(source), observe.UpOrDown(up), e.Self
	}
	return why
}
