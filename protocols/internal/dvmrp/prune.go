package dvmrp

import (
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/ipnet"
)

// IP sizes (§3.5.6, §3.6.3).
const (
	pruneBytes = 40
	graftBytes = 36
)

func (d *Protocol) newMessage(m event.Message, bytes int, t *tree) *ipnet.Packet {
	p := d.net.NewControl(m, event.Tree, bytes)
	p.Source, p.Group = d.net.HostsOn(t.source)[0], t.group
	return p
}

// prune tells the upstream neighbour to stop (§3.5.4), and reports whether it could.
func (d *Protocol) prune(t *tree, r ipnet.Router) bool {
	n, up := d.net, t.routes.Upstream[r]
	if up == ipnet.None {
		return false
	}
	// A prune must not outlive those that it rests on, or a branch that reopens below it would starve.
	half := d.config.PruneLifetime / 2
	lifetime := half + engine.Uniform(d.random, half)
	for p, end := n.LinkPorts(r); p < end; p++ {
		if t.pruned.Has(p) {
			lifetime = min(lifetime, t.entries[n.Neighbour(p)].held.time()-n.Now())
		}
	}
	if lifetime = lifetime.Truncate(time.Second); lifetime <= 0 {
		return false
	}
	e := &t.entries[r]
	e.until = ticksAt(n.Now() + lifetime)
	t.expireAt(e.until)
	t.setAccepting(up, false)
	d.sendPrune(t, r, lifetime, 0)
	return true
}

// repeatPrune answers data that still comes after the back-off (§3.5.5).
func (d *Protocol) repeatPrune(t *tree, r ipnet.Router) {
	e, now := &t.entries[r], d.net.Now()
	if left := (e.until.time() - now).Truncate(time.Second); now >= e.retryAt().time() && left > 0 {
		d.sendPrune(t, r, left, e.tries()+1)
	}
}

func (d *Protocol) sendPrune(t *tree, r ipnet.Router, lifetime time.Duration, tries uint32) {
	backOff := doubled(d.config.PruneRetry, tries)
	t.entries[r].set(pruned, tries, ticksAt(d.net.Now()+backOff/2+engine.Uniform(d.random, backOff)))
	p := d.newMessage(event.DVMRPPrune, pruneBytes, t)
	p.Duration = lifetime
	d.net.RouterSend(t.routes.Upstream[r], p)
}

// doubled is a wait after so many retransmissions. It stops growing at a week.
func doubled(first time.Duration, tries uint32) time.Duration {
	const week = 7 * 24 * time.Hour
	if first > week>>tries {
		return max(week, first)
	}
	return first << tries
}

// hearPrune implements §3.5.3.
func (d *Protocol) hearPrune(p *ipnet.Packet, in ipnet.Port) {
	n := d.net
	t, r := d.find(p.Source, p.Group), n.RouterOf(in)
	if t == nil || t.entries[r].state() == absent || !t.routes.Dependents.Has(in) {
		return
	}
	held := ticksAt(n.Now() + p.Duration)
	t.entries[n.Neighbour(in)].held = held
	t.expireAt(held)
	d.setPruned(t, in, true)
}

// setPruned records or erases a neighbour's prune, and acts on the new outgoing list.
func (d *Protocol) setPruned(t *tree, port ipnet.Port, on bool) {
	if t.pruned.Has(port) == on {
		return
	}
	n, r := d.net, d.net.RouterOf(port)
	cause := n.Context.Cause
	t.markPruned(port, on)
	n.TraceBranch(port, t.group, n.HostsOn(t.source)[0], !on)
	d.reconsider(t, r)
	if !on {
		n.TreeChanged(t.group, r)
	}
	n.Context.Cause = cause
}

func (d *Protocol) expire(t *tree) {
	if d.net.Now() >= t.nextExpiry {
		d.endDuePrunes(t)
	}
}

// endDuePrunes lets data flow again where prunes have run out (§2.6).
func (d *Protocol) endDuePrunes(t *tree) {
	n := d.net
	context := n.Context
	n.Context = ipnet.Context{}
	t.nextExpiry = never.time()
	for r := range t.entries {
		switch e := &t.entries[r]; {
		case e.state() != pruned:
		case e.until.time() <= n.Now():
			e.set(forwarding, 0, 0)
		default:
			t.expireAt(e.until)
		}
	}
	for port := range t.pruned.All() {
		if held := t.entries[n.Neighbour(port)].held; held.time() <= n.Now() {
			d.setPruned(t, port, false)
		} else {
			t.expireAt(held)
		}
	}
	n.Context = context
}
