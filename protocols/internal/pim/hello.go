package pim

import (
	"slices"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/ipnet"
)

const helloBytes = 46

// neighbourhood is the Hello protocol of §4.3. Everything in it is by port.
type neighbourhood struct {
	neighbours []neighbour

	hellos, triggered, liveness, overrides *engine.Timers
}

type neighbour struct {
	known      bool
	greeted    bool   // it has been sent a Hello since it appeared
	generation uint32 // the neighbour's
	own        uint32
}

func (m *Protocol) startHellos() {
	n := m.net
	m.neighbours = make([]neighbour, n.Ports())
	m.hellos = engine.NewTimers(n.Sim, m.helloTick)
	m.triggered = engine.NewTimers(n.Sim, func(port int32) {
		n.Context = ipnet.Context{Motive: ipnet.Repair}
		m.sendHello(ipnet.Port(port))
	})
	m.liveness = engine.NewTimers(n.Sim, func(port int32) {
		n.Context = ipnet.Context{Motive: ipnet.Repair}
		m.loseNeighbour(ipnet.Port(port))
	})
	m.overrides = engine.NewTimers(n.Sim, m.rejoin)
	n.HandleControl(event.PIMHello, m.hearHello)
	n.OnLinkDetected(m.linkDetected)
	for port := range ipnet.Port(n.Ports()) {
		if n.RouterOf(port) == ipnet.None {
			continue
		}
		m.neighbours[port] = neighbour{known: true, greeted: true, generation: 1, own: 1}
		m.hellos.Set(int32(port), engine.Uniform(m.random, m.config.HelloInterval))
		if n.Peer(port) != ipnet.None {
			m.liveness.Set(int32(port), holdtime(m.config.HelloInterval))
		}
	}
}

// SettleTime is how long after the last loss or fault the trees may still be wrong.
func (m *Protocol) SettleTime() time.Duration {
	c := m.config
	return holdtime(c.HelloInterval) + c.TriggeredHelloDelay + 2*holdtime(c.JoinInterval) + 2*c.Keepalive +
		3*c.RegisterSuppression + c.RegisterProbe
}

func (m *Protocol) helloTick(port int32) {
	m.net.Context = ipnet.Context{Motive: ipnet.Standing}
	m.hellos.Set(port, m.config.HelloInterval)
	m.sendHello(ipnet.Port(port))
}

func (m *Protocol) sendHello(port ipnet.Port) {
	if m.net.KnownDown(port) {
		return
	}
	p := m.net.NewControl(event.PIMHello, event.Routing, helloBytes)
	p.Serial, p.Duration = m.neighbours[port].own, holdtime(m.config.HelloInterval)
	m.neighbours[port].greeted = true
	m.triggered.Stop(int32(port))
	m.net.RouterSend(port, p)
}

func (m *Protocol) greetSoon(port ipnet.Port) {
	m.neighbours[port].greeted = false
	m.triggered.Lower(int32(port), engine.Uniform(m.random, m.config.TriggeredHelloDelay))
}

func (m *Protocol) hearHello(p *ipnet.Packet, in ipnet.Port) {
	nb := &m.neighbours[in]
	m.liveness.Set(int32(in), p.Duration)
	if nb.known && nb.generation == p.Serial {
		return
	}
	m.net.Context.Motive = ipnet.Repair
	restarted := nb.known
	nb.known, nb.generation = true, p.Serial
	m.greetSoon(in)
	if restarted {
		m.overrides.Lower(int32(in), engine.Uniform(m.random, m.config.OverrideInterval))
	} else {
		m.updateRouter(m.net.RouterOf(in), refreshNone)
	}
}

// rejoin repeats the Joins that a restarted neighbour has forgotten (§4.5.4).
func (m *Protocol) rejoin(id int32) {
	port := ipnet.Port(id)
	m.net.Context = ipnet.Context{Motive: ipnet.Repair}
	m.updateRouter(m.net.RouterOf(port), func(e *entry) bool { return e.joinedVia == port })
}

func (m *Protocol) loseNeighbour(port ipnet.Port) {
	r := m.net.RouterOf(port)
	m.neighbours[port].known = false
	m.liveness.Stop(int32(port))
	m.updateRouter(r, refreshNone)
}

func (m *Protocol) linkDetected(port ipnet.Port, up bool) {
	if up {
		m.neighbours[port].own++
		m.greetSoon(port)
		return
	}
	for _, e := range slices.Clone(m.byRouter[m.net.RouterOf(port)]) {
		m.dropHolds(e, func(h hold) bool { return h.port == port })
	}
	m.loseNeighbour(port)
}

func (m *Protocol) resetNeighbours(r ipnet.Router, up bool) {
	for port, end := m.net.LinkPorts(r); port < end; port++ {
		m.neighbours[port] = neighbour{own: m.neighbours[port].own + 1}
		m.liveness.Stop(int32(port))
		if up {
			m.greetSoon(port)
		}
	}
}
