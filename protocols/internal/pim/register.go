package pim

import (
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
)

// IP sizes (§4.9.3, §4.9.4).
const (
	nullRegisterBytes = 48
	registerStopBytes = 38
)

func (m *Protocol) setRegister(e *entry, s registerState, wait time.Duration) {
	e.register, e.registerAt = s, m.net.Now()+wait
	e.set(registering, s == tunnelling)
	if wait > 0 {
		m.timers.Lower(e.id, wait)
	}
}

// registerTimer is the register-stop timer at the source's router (§4.4.1).
func (m *Protocol) registerTimer(e *entry) {
	n := m.net
	switch left := e.registerAt - n.Now(); {
	case e.register != suppressed && e.register != probing:
	case left > 0:
		m.timers.Lower(e.id, left)
	case e.register == probing:
		m.setRegister(e, tunnelling, 0)
	default:
		m.setRegister(e, probing, m.config.RegisterProbe)
		p := n.NewControl(event.PIMNullRegister, event.Tree, nullRegisterBytes)
		p.Source, p.Group, p.Motive = e.tree.source, e.tree.group.id, ipnet.Standing
		n.RouterSendTo(e.router, m.rendezvous, p)
	}
}

func (m *Protocol) hearRegisterStop(p *ipnet.Packet, in ipnet.Port) {
	e := m.tree(m.group(p.Group), p.Source).entry(m.net.RouterOf(in))
	if e != nil && (e.register == tunnelling || e.register == probing) {
		c := m.config
		m.setRegister(e, suppressed, c.RegisterSuppression/2+engine.Uniform(m.random, c.RegisterSuppression)-c.RegisterProbe)
	}
}

func (m *Protocol) unwrap(c ipnet.Copy, at ipnet.Router) {
	m.hearRegister(c.Packet)
	if g, t := m.treeOf(c.Packet); t.flags[at]&sptBit == 0 {
		m.send(c, g, t, sharedList, at, ipnet.None)
	}
}

func (m *Protocol) hearNullRegister(p *ipnet.Packet, _ ipnet.Port) { m.hearRegister(p) }

// hearRegister is the rendezvous point's part (§4.4.2). Every register that is not wanted is answered.
func (m *Protocol) hearRegister(p *ipnet.Packet) {
	n, c, at := m.net, m.config, m.rendezvous
	g := m.group(p.Group)
	t := m.tree(g, p.Source)
	onSourceTree := t.flags[at]&sptBit != 0
	if !onSourceTree && c.SPTSwitch == setup.Never {
		return
	}
	e := m.need(g, p.Source, at)
	if e == nil {
		return // without state it could never join later, so the registers must go on
	}
	lasts := c.Keepalive
	if onSourceTree || !m.nonEmpty(g, t, wholeList, at) {
		stop := n.NewControl(event.PIMRegisterStop, event.Tree, registerStopBytes)
		stop.Source, stop.Group = p.Source, p.Group
		n.RouterSendTo(at, n.HomeOf(p.Source), stop)
		lasts = max(lasts, 3*c.RegisterSuppression+c.RegisterProbe) // §4.11
	}
	wasAlive := e.has(keepalive)
	m.startKeepalive(e, lasts)
	if !wasAlive {
		m.changed(e)
	}
}
