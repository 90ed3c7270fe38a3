package ipnet

import (
	"slices"
	"time"

	"graftsim/protocols/internal/flat"
)

// waits times a group's joins and leaves until they take effect.
type waits struct {
	sources flat.Map[Host, time.Duration] // when each last sent
	joins   []joinWait
	leaves  flat.Map[LAN, time.Duration] // when a LAN's last member left
}

type joinWait struct {
	host, source Host
	blocker      Router
	since        time.Duration
}

// scriptLiveness is how long a scripted host counts as a source after it has sent.
const scriptLiveness = 10 * time.Second

// Liveness is how long a host counts as a live source of a group after it has sent to it.
func (n *Network) Liveness() time.Duration {
	if n.Config.Script != nil {
		return scriptLiveness
	}
	return 2 * n.Config.Game.Step
}

// Waiting reports whether a counted join or leave has yet to take effect.
func (n *Network) Waiting() bool { return n.waiting > 0 }

func (n *Network) noteSource(h Host, g Group) { n.group(g).sources.Set(h, n.Now()) }

func (n *Network) awaitBranches(h Host, g Group, only Host) {
	gr, l, now := n.groups[g], n.LANOf(h), n.Now()
	if gr.leaves.Get(l) != nil {
		gr.leaves.Delete(l) // the router never stopped, so there is nothing to time
		n.EndWait()
	}
	gr.sources.DeleteFunc(func(_ Host, sentAt *time.Duration) bool { return now-*sentAt > n.Liveness() })
	if !n.Measuring() {
		return
	}
	for source := range gr.sources.All() {
		if source == h || only != AnySource && only != source {
			continue
		}
		blocker := Router(None)
		if n.LANOf(source) != l {
			blocker = n.Forwarder.Blocker(source, g, n.lans[l].port)
		}
		if blocker == None {
			n.Out.JoinLatency.Add(0, 1)
			continue
		}
		gr.joins = append(gr.joins, joinWait{host: h, source: source, blocker: blocker, since: now})
		n.BeginWait()
	}
}

// TreeChanged is how a Forwarder says that a router forwards a group where it did not.
func (n *Network) TreeChanged(g Group, at Router) {
	n.unsettle(g)
	gr := n.group(g)
	for i := len(gr.joins) - 1; i >= 0; i-- {
		w := &gr.joins[i]
		if w.blocker != at && w.blocker != Anywhere && at != Anywhere {
			continue
		}
		if w.blocker = n.Forwarder.Blocker(w.source, g, n.Gateway(w.host)); w.blocker == None {
			n.endJoinWait(*w)
			*w = gr.joins[len(gr.joins)-1]
			gr.joins = gr.joins[:len(gr.joins)-1]
		}
	}
}

func (n *Network) awaitSilence(h Host, g Group, last bool) {
	gr, l := n.groups[g], n.LANOf(h)
	// A join that is given up counts with the time that it waited, or the slowest would vanish from the figures.
	gr.joins = slices.DeleteFunc(gr.joins, func(w joinWait) bool {
		if w.host == h {
			n.endJoinWait(w)
		}
		return w.host == h
	})
	if last && n.Measuring() && gr.listeners.Has(n.lans[l].port) {
		gr.leaves.Set(l, n.Now())
		n.BeginWait()
	}
}

func (n *Network) silenced(gr *group, l LAN) {
	if since := gr.leaves.Get(l); since != nil {
		n.Out.LeaveLatency.Add(n.Now()-*since, 1)
		gr.leaves.Delete(l)
		n.EndWait()
	}
}

func (n *Network) endJoinWait(w joinWait) {
	n.Out.JoinLatency.Add(n.Now()-w.since, 1)
	n.EndWait()
}

// BeginWait notes a counted join or leave that has yet to take effect.
func (n *Network) BeginWait() { n.waiting++ }

// EndWait undoes BeginWait.
func (n *Network) EndWait() {
	if n.waiting--; n.waiting == 0 {
		n.Quiet.Fire()
	}
}

// abandonWaits counts what has still not taken effect with the time that it has waited.
func (n *Network) abandonWaits() {
	for _, gr := range n.groups {
		if gr == nil {
			continue
		}
		for _, w := range gr.joins {
			n.endJoinWait(w)
		}
		gr.joins = nil
		for _, l := range gr.leaves.Keys(nil) {
			n.silenced(gr, l)
		}
	}
}
