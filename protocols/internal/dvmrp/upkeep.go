package dvmrp

import (
	"slices"

	"graftsim/engine"
	"graftsim/protocols/internal/ipnet"
)

// UpstreamChanged tells the new upstream neighbour how things stand. The draft is
// silent on prunes already sent; a graft is needed because that neighbour may
// still hold one from an earlier time as upstream.
func (d *Protocol) UpstreamChanged(root, at ipnet.Router, was ipnet.Port) {
	for _, t := range d.byRoot[root] {
		d.expire(t)
		if was != ipnet.None {
			t.setAccepting(was, false)
		}
		if t.entries[at].state() == absent || t.routes.Upstream[at] == ipnet.None {
			continue
		}
		if d.wanted(t, at) || !d.prune(t, at) {
			d.graft(t, at)
		}
	}
}

// DependentChanged forgets the neighbour's prunes, and grafts or prunes to match (§3.4.6).
func (d *Protocol) DependentChanged(root ipnet.Router, port ipnet.Port) {
	for _, t := range d.byRoot[root] {
		d.expire(t)
		t.markPruned(port, false)
		d.reconsider(t, d.net.RouterOf(port))
	}
}

func (d *Protocol) routerChanged(r ipnet.Router, up bool) {
	if up {
		return
	}
	for _, t := range d.trees {
		if t != nil {
			d.remove(t, r)
		}
	}
}

func (d *Protocol) remove(t *tree, r ipnet.Router) {
	if t.entries[r].state() == absent {
		return
	}
	t.entries[r].set(absent, 0, 0)
	span := d.net.Span(r)
	for w := span.First; w <= span.Last; w++ {
		t.cache[w].accepting &^= span.Mask
		t.pruned[w] &^= span.Mask
		t.recache(w)
	}
	d.net.RemoveEntry(r)
}

// sweepCaches removes the entries of silent sources, where no prune or graft keeps them.
func (d *Protocol) sweepCaches(p *engine.Process) {
	for {
		p.Sleep(d.config.CacheLifetime / 2)
		for root := range d.byRoot {
			d.byRoot[root] = slices.DeleteFunc(d.byRoot[root], d.sweep)
		}
	}
}

// sweep reports whether it has freed the whole tree.
func (d *Protocol) sweep(t *tree) bool {
	if d.net.Now()-t.lastData < d.config.CacheLifetime {
		return false
	}
	d.expire(t)
	empty := true
	for r := range ipnet.Router(len(t.entries)) {
		switch s := t.entries[r].state(); {
		case s == absent:
		case s == forwarding && !d.holdsPrune(t, r), s == grafting && t.routes.Upstream[r] == ipnet.None && !d.wanted(t, r):
			d.remove(t, r)
		default:
			empty = false
		}
	}
	if empty {
		d.trees[t.id] = nil
		d.byGroup[t.group].Delete(t.source)
	}
	return empty
}

func (d *Protocol) holdsPrune(t *tree, r ipnet.Router) bool {
	span := d.net.Span(r)
	return slices.ContainsFunc(t.pruned[span.First:span.Last+1], func(word uint64) bool { return word&span.Mask != 0 })
}
