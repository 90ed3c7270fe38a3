package pim

import (
	"slices"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
)

// register is the state of §4.4.1, which a source's own router has while the source's keepalive timer runs.
type register struct {
	until  time.Duration // the register-stop timer
	source node.HostID
	state  registerState
}

type registerState uint8

const (
	tunnelling registerState = iota // the RFC's Join
	suppressed                      // Prune
	probing                         // Join-Pending
)

func (r *router) register(g *group, source node.HostID) *register {
	if registers := r.registers.Get(g.id); registers != nil {
		if i := slices.IndexFunc(*registers, func(reg register) bool { return reg.source == source }); i >= 0 {
			return &(*registers)[i]
		}
	}
	return nil
}

// runRegisterTimers returns when the next of them runs out.
func (r *router) runRegisterTimers(g *group) time.Duration {
	stored := r.registers.Get(g.id)
	if stored == nil {
		return never
	}
	registers := slices.DeleteFunc(*stored, func(reg register) bool {
		silent := g.entry(reg.source).keepaliveEnd == 0
		if silent {
			r.net.AddTunnel(reg.source, g.id, r.rendezvous)
		}
		return silent
	})
	*stored = registers
	if len(registers) == 0 {
		r.registers.Delete(g.id)
	}
	next, now := never, r.net.Now()
	for i := range registers {
		reg := &registers[i]
		switch {
		case reg.state == tunnelling || reg.until > now:
		case reg.state == probing:
			reg.state = tunnelling
			r.net.AddTunnel(reg.source, g.id, r.rendezvous)
		default:
			reg.state, reg.until = probing, now+r.config.RegisterProbe
			p := node.Control(nullRegisterMessage, event.Tree, nullRegisterBytes)
			p.Source, p.Group = reg.source, g.id
			r.net.SendTo(r.rendezvous, p, node.Cause{Motive: node.Periodic})
		}
		if reg.state != tunnelling {
			next = min(next, reg.until)
		}
	}
	return next
}

func (r *router) hearRegisterStop(p *node.Packet) {
	g, c := r.group(p.Group), r.config
	if reg := r.register(g, p.Source); reg != nil && reg.state != suppressed {
		reg.state = suppressed
		reg.until = r.net.Now() + c.RegisterSuppression/2 +
			engine.Uniform(r.net.Random(), c.RegisterSuppression) - c.RegisterProbe
		r.wakeBy(g, reg.until)
	}
}

// hearRegister is the rendezvous point's part (§4.4.2). Every register that is not wanted is answered.
func (r *router) hearRegister(p *node.Packet, why node.Cause) {
	g, c := r.group(p.Group), r.config
	e := g.entry(p.Source)
	onSourceTree := e != nil && e.sptBit
	if !onSourceTree && c.SPTSwitch == Never {
		return
	}
	e = r.need(g, p.Source)
	if e == nil {
		return // without state it could never join later, so the registers must go on
	}
	lasts := c.Keepalive
	if onSourceTree || !r.nonEmpty(g, p.Source, g.holdsOf(p.Source), wholeList) {
		stop := node.Control(registerStopMessage, event.Tree, registerStopBytes)
		stop.Source, stop.Group = p.Source, p.Group
		r.net.SendTo(r.net.Locate(p.Source).Router, stop, why)
		lasts = max(lasts, 3*c.RegisterSuppression+c.RegisterProbe) // §4.11
	}
	if r.keepAlive(g, e, lasts) {
		r.changed(g, p.Source, why)
	}
}

// HostMoved turns a source's joins toward its new router. The old one stops registering it.
func (r *router) HostMoved(h node.HostID, _ node.RouterID, why node.Cause) {
	for _, id := range r.groups.Keys(nil) {
		if registers := r.registers.Get(id); registers != nil {
			*registers = slices.DeleteFunc(*registers, func(reg register) bool { return reg.source == h })
			if len(*registers) == 0 {
				r.registers.Delete(id)
			}
		}
		r.update(r.group(id), h, false)
	}
	r.flush(why)
}
