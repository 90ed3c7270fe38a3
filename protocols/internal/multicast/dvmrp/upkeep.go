package dvmrp

import (
	"cmp"
	"slices"

	"graftsim/protocols/internal/node"
)

// Rerouted flushes the entries whose route is lost (§3.2.4, §3.4.8), forgets the prunes
// of neighbours whose dependency has changed, and grafts or prunes to match (§3.4.6).
func (r *router) Rerouted(changes []node.RouteChange, why node.Cause) {
	changes = slices.Clone(changes)
	slices.SortFunc(changes, func(a, b node.RouteChange) int {
		return cmp.Or(cmp.Compare(a.Root, b.Root), cmp.Compare(a.Dependent, b.Dependent))
	})
	for len(changes) > 0 {
		root, count := changes[0].Root, 1
		for count < len(changes) && changes[count].Root == root {
			count++
		}
		for f := range r.among(r.store.byRoot.At(int(root))) {
			r.reroute(f, changes[:count], why)
		}
		changes = changes[count:]
	}
}

// reroute follows the changes to one entry's route, of which that of the upstream comes first.
func (r *router) reroute(f flow, changes []node.RouteChange, why node.Cause) {
	f.upstream = r.net.Upstream(f.root)
	if f.root != r.id && f.upstream == node.None {
		r.remove(f)
		if r.learnsRoutes {
			r.flushed.Set(f.root, true)
		}
		return
	}
	r.uncache(f)
	defer r.watch(f)
	for _, c := range changes {
		if c.Dependent != node.None {
			r.noteDependent(f, c.Dependent)
		}
	}
	if changes[0].Dependent != node.None {
		r.reconsider(f, why)
		return
	}
	// The draft is silent on prunes already sent. The new upstream neighbour is told how
	// things stand, by a graft too, since it may still hold a prune from an earlier time as upstream.
	for port, stands := range r.prunes(f.tree) {
		if !stands.isPrune() {
			r.noteDependent(f, node.Port(port))
		}
	}
	if r.wanted(f) || !r.prune(f, why) {
		r.graft(f, why)
	}
}

func (r *router) PowerChanged(bool, node.Cause) {
	for f := range r.all {
		r.remove(f)
	}
}

// HostMoved flushes a source's entries, so that it floods anew, as it would under an address at its new router.
func (r *router) HostMoved(h node.HostID, from node.RouterID, _ node.Cause) {
	to := r.net.Locate(h).Router
	r.store.reroot(h, from, to)
	for f := range r.among(r.store.byRoot.At(int(to))) {
		if f.source == h {
			r.remove(f)
		}
	}
}
