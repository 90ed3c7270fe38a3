package dvmrp

import (
	"graftsim/protocols/event"
	"graftsim/protocols/internal/ipnet"
)

const probeBytes = 32 // and 4 for each neighbour listed (§3.2.5)

// neighbour is what a router knows of the far end of one port.
type neighbour struct {
	heard      bool
	twoWay     bool
	generation uint32 // the neighbour's
	own        uint32 // this port's; it changes whenever the interface comes up
}

func (x *Exchange) probeTick(port int32) {
	x.net.Context = ipnet.Context{Motive: ipnet.Standing}
	x.probes.Set(port, x.config.ProbeInterval)
	x.sendProbe(ipnet.Port(port))
}

func (x *Exchange) sendProbe(port ipnet.Port) {
	if x.net.KnownDown(port) {
		return
	}
	nb, bytes := &x.neighbours[port], probeBytes
	if nb.heard {
		bytes += 4
	}
	p := x.net.NewControl(event.DVMRPProbe, event.Routing, bytes)
	p.Serial, p.Lists().Heard = nb.own, nb.heard
	x.net.RouterSend(port, p)
}

// hearProbe implements §3.2.
func (x *Exchange) hearProbe(p *ipnet.Packet, in ipnet.Port) {
	x.net.Context.Motive = ipnet.Repair // in a steady network, a probe leads to nothing
	nb := &x.neighbours[in]
	x.timeouts.Set(int32(in), x.config.NeighbourTimeout)
	if !nb.heard || nb.generation != p.Serial {
		x.dropDependent(in) // §3.2.2: a restarted neighbour has forgotten its prunes
		nb.heard, nb.twoWay, nb.generation = true, false, p.Serial
		x.sendProbe(in)
	}
	wasTwoWay := nb.twoWay
	if nb.twoWay = p.Lists().Heard; nb.twoWay && !wasTwoWay {
		x.report(in, x.everyRoot) // §3.4.5
	}
}

// loseNeighbour implements §3.2.4.
func (x *Exchange) loseNeighbour(id int32) {
	port := ipnet.Port(id)
	x.net.Context = ipnet.Context{Motive: ipnet.Repair}
	x.neighbours[port].heard, x.neighbours[port].twoWay = false, false
	x.dropDependent(port)
	at := x.net.RouterOf(port)
	for _, root := range x.everyRoot {
		if x.net.Table(root).Upstream[at] == port {
			x.lose(root, at)
		}
	}
}

func (x *Exchange) dropDependent(port ipnet.Port) {
	for _, root := range x.everyRoot {
		x.net.SetDependent(root, port, false)
	}
}

func (x *Exchange) linkDetected(port ipnet.Port, up bool) {
	if up {
		x.neighbours[port].own++
		x.sendProbe(port)
	}
}

func (x *Exchange) routerChanged(r ipnet.Router, up bool) {
	for port, end := x.net.LinkPorts(r); port < end; port++ {
		x.neighbours[port] = neighbour{own: x.neighbours[port].own + 1}
		x.timeouts.Stop(int32(port))
		x.dropDependent(port)
	}
	if up {
		return
	}
	for _, root := range x.everyRoot {
		x.net.SetUpstream(root, r, ipnet.None)
	}
	x.forgetRoutes(r)
}
