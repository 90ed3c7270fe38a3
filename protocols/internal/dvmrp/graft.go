package dvmrp

import (
	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/ipnet"
)

// graft asks the upstream neighbour to forget this router's prune (§3.6).
func (d *Protocol) graft(t *tree, r ipnet.Router) {
	d.grafts++
	t.entries[r].until = d.grafts
	d.sendGraft(t, r, 0)
}

func (d *Protocol) sendGraft(t *tree, r ipnet.Router, tries uint32) {
	n, e := d.net, &t.entries[r]
	e.set(grafting, tries, 0)
	up := t.routes.Upstream[r]
	if up == ipnet.None {
		return // a new route starts it again
	}
	p := d.newMessage(event.DVMRPGraft, graftBytes, t)
	p.Serial = uint32(e.until)
	n.RouterSend(up, p)
	n.Sim.After(doubled(d.config.GraftRetry, tries), d.graftTimer,
		engine.Event{A: t.id, B: int32(r), C: int32(e.until), D: int32(n.Context.Motive)})
}

// retryGraft implements §3.6.1.
func (d *Protocol) retryGraft(ev engine.Event) {
	t, r := d.trees[ev.A], ipnet.Router(ev.B)
	if t == nil {
		return
	}
	if e := &t.entries[r]; e.state() == grafting && e.until == ticks(ev.C) {
		d.net.Context = ipnet.Context{Motive: ipnet.Motive(ev.D)}
		d.sendGraft(t, r, e.tries()+1)
	}
}

// hearGraft always acknowledges, whatever the router holds (§3.6.2).
func (d *Protocol) hearGraft(p *ipnet.Packet, in ipnet.Port) {
	ack := d.net.NewControl(event.DVMRPGraftAck, event.Tree, graftBytes)
	ack.Source, ack.Group, ack.Serial = p.Source, p.Group, p.Serial
	d.net.RouterSend(in, ack)
	if t := d.find(p.Source, p.Group); t != nil {
		d.setPruned(t, in, false)
	}
}

// hearAck implements §3.6.5.
func (d *Protocol) hearAck(p *ipnet.Packet, in ipnet.Port) {
	t, r := d.find(p.Source, p.Group), d.net.RouterOf(in)
	if t == nil || in != t.routes.Upstream[r] {
		return
	}
	if e := &t.entries[r]; e.state() == grafting {
		// No serial number is on the wire, so a router cannot tell an old ack from the right one.
		t.doubtful = t.doubtful || ticks(p.Serial) != e.until
		e.set(forwarding, 0, 0)
	}
}

// Doubtful reports whether a router of this tree took an old ack for that of a
// later graft. If that graft was lost, the branch stays cut until its prune runs
// out: a flaw of the protocol, which the checker must not report as a bug.
func (d *Protocol) Doubtful(source ipnet.Host, g ipnet.Group) bool {
	t := d.find(source, g)
	return t != nil && t.doubtful
}
