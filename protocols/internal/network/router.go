package network

import (
	"math/rand/v2"
	"slices"
	"time"

	"graftsim/engine"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
	"graftsim/protocols/router"
)

// Router is one router. It implements node.Router, where its methods are described.
type Router struct {
	lane      *lane
	ports     []port
	id        node.RouterID
	links     node.Port
	rank      uint32 // its place when routers are in the order of their units
	timerGate engine.Gate
	forwarder node.Forwarder

	listeners   flat.Map[node.Group, listeners]
	agents      []node.Agent
	relay       node.Relay  // nil if no host has a tunnel
	tunnelPorts []port      // they follow the others in number, and grow between windows
	learned     node.Routes // nil for converged routes
	wide        flat.Map[node.Flow, route]
	random      *rand.Rand
	faults      int32 // how many hold it down
	entries     int32
	refused     bool
	busyUntil   time.Duration // its processor
	overflows   int64
	packets     uint64 // how many it and its hosts have made, when verifying
	prunings    []pruning
	watch       *tableWatch // nil until a change is traced
}

// listeners are a router's LANs that want a group, and since when there has been one.
type listeners struct {
	lans  []node.Listener
	since time.Duration
}

// Now is the simulated time.
func (r *Router) Now() time.Duration { return r.lane.Now }

// Schedule wakes a timer.
func (r *Router) Schedule(at time.Duration, t *node.Timer) {
	l := r.lane
	if at < l.Now {
		panic("network: a timer is set for a time that has passed")
	}
	number := l.timers.Take()
	*l.timers.At(number) = t
	l.events.Schedule(at, r.timerGate, uint64(number))
}

// ID is the router's number.
func (r *Router) ID() node.RouterID { return r.id }

// Random is the router's own stream.
func (r *Router) Random() *rand.Rand { return r.random }

// Numbering is how the wire numbers hosts.
func (r *Router) Numbering() node.Numbering { return r.lane.net.Numbering() }

// Locate returns where a host is.
func (r *Router) Locate(h node.HostID) node.Address { return r.lane.net.addresses[h] }

// Links is the number of ports on links.
func (r *Router) Links() node.Port { return r.links }

// Ports is the number of links and LANs.
func (r *Router) Ports() node.Port { return node.Port(len(r.ports)) }

// Neighbour is the far end of a link.
func (r *Router) Neighbour(p node.Port) (node.RouterID, node.Port) {
	return r.ports[p].far.Router, r.ports[p].far.Port
}

// KnownDown reports whether the router has noticed that a link is down.
func (r *Router) KnownDown(p node.Port) bool { return r.ports[p].knownDown }

// Up reports whether the router works.
func (r *Router) Up() bool { return r.faults == 0 }

// Segment is a port's link or LAN, as events number them.
func (r *Router) Segment(p node.Port) int32 { return r.port(p).segment }

// Forwarder is the router's multicast protocol.
func (r *Router) Forwarder() node.Forwarder { return r.forwarder }

// Map is the network as converged routing has it.
func (r *Router) Map() router.Map { return r.lane.net.Routes.Map() }

// Send sends a message over a link or LAN. What the protocols of a router that is down would send is discarded,
// uncounted.
func (r *Router) Send(out node.Port, p node.Packet, why node.Cause) {
	if !r.Up() {
		return
	}
	var c copies
	sent := r.originate(&c, &p, int32(r.id), node.None, why, nil)
	r.transmit(&c, &r.ports[out], nil, sent.Event)
	if r.lane.net.floods {
		r.notePruning(c.packet, &r.ports[out])
	}
	r.lane.depart(&c)
}

// SendTo sends a message along the unicast route to another router.
func (r *Router) SendTo(to node.RouterID, p node.Packet, why node.Cause) {
	if !r.Up() {
		return
	}
	var c copies
	sent := r.originate(&c, &p, int32(r.id), to, why, nil)
	r.route(&c, nil, sent)
	r.lane.depart(&c)
}

func (r *Router) receive(p *node.Packet, in node.Port, why node.Cause) {
	n := r.lane.net
	agent := n.agentOf[p.Message]
	r.agents[agent].Receive(p, in, why)
	if n.detailed && agent == n.forwarderAgent {
		r.touchMessage(p)
	}
}

// Upstream is the port toward another router, or None.
func (r *Router) Upstream(root node.RouterID) node.Port {
	if r.learned != nil {
		return r.learned.Upstream(root)
	}
	return r.lane.net.Routes.Table(root).Port(r.id)
}

// Dependent reports whether the neighbour on a port is believed to reach root through this router.
func (r *Router) Dependent(root node.RouterID, port node.Port) bool {
	if r.learned != nil {
		return r.learned.Dependent(root, port)
	}
	far := r.ports[port].far
	return r.lane.net.Routes.Table(root).Port(far.Router) == far.Port
}

// Rerouted passes changes of route to the multicast protocol.
func (r *Router) Rerouted(changes []node.RouteChange, why node.Cause) {
	for i, c := range changes {
		if c.Dependent == node.None {
			r.lane.recorder.Rerouted(c.Root, r.id)
		} else if i == 0 {
			r.lane.recorder.Rerouted(node.None, r.id)
		}
	}
	if r.forwarder != nil {
		r.forwarder.Rerouted(changes, why)
		r.touchAll()
	}
}

// Listen notes that a LAN has gained or lost its listeners, and tells the multicast protocol.
func (r *Router) Listen(lan node.Port, g node.Group, source node.HostID, on bool, why node.Cause) {
	was, place := r.forwardsTo(lan, g), observe.Place{Router: r.id, Port: lan}
	wanted, first := r.listeners.Put(g)
	if first {
		wanted.since = r.Now()
	}
	if on {
		wanted.lans = append(wanted.lans, node.Listener{Port: lan, Source: source})
		r.lane.recorder.Opened(node.AnySource, g, place)
	} else {
		wanted.lans = flat.Remove(wanted.lans, node.Listener{Port: lan, Source: source})
	}
	if len(wanted.lans) == 0 {
		r.listeners.Delete(g)
	}
	if r.forwardsTo(lan, g) != was {
		why = r.traceBranch(lan, source, g, on, why)
		if !on {
			r.lane.recorder.Silenced(g, place)
		}
	}
	if int(lan) >= len(r.ports) {
		r.publishForwarding(lan, g)
	}
	r.forwarder.Listen(lan, g, source, on, why)
	r.touch(node.AnySource, g)
}

// Listeners returns the LANs that want a group.
func (r *Router) Listeners(g node.Group) []node.Listener {
	if wanted := r.listeners.Get(g); wanted != nil {
		return wanted.lans
	}
	return nil
}

func (r *Router) forwardsTo(lan node.Port, g node.Group) bool {
	return slices.ContainsFunc(r.Listeners(g), func(l node.Listener) bool { return l.Port == lan })
}
