// Package network is what lies under the protocols: routers, links, LANs, access
// lines and hosts; packets and their queues; and faults. It reports every
// transmission to the observer, so no protocol can send a byte that the results leave out.
//
// A router with its LANs and hosts belongs to one unit of the kernel. So
// while a window runs, a handler may touch only what belongs to its own router,
// and may read what never changes or changes only between windows.
package network

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
	"graftsim/protocols/internal/routing"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/topology"
)

// Network is one run's network.
type Network struct {
	Config   *setup.Config
	Seed     engine.Seed
	Observer *observe.Observer
	Routes   *routing.Converged

	kernel         *engine.Kernel
	lanes          []*lane
	routers        []Router
	ports          []port // of all routers, each one's together
	lans           []*LAN
	hosts          []Host
	addresses      []node.Address  // for multicast, so at the relay for a host with a tunnel
	homes          []observe.Place // for unicast
	treeSources    []node.HostID
	flows          node.Flows[flow]
	uncached       bool
	agentOf        [event.Messages]uint8 // an index into each router's agents
	forwarderAgent uint8                 // the multicast protocol's
	learned        bool                  // a routing protocol keeps the routes
	detailed       bool                  // every copy has a detail
	floods         bool                  // the multicast protocol sends packets where nobody has asked for them
	switchesTrees  bool                  // it moves from a shared tree to each source's
	usesMap        bool                  // it follows every change to the map
	passive        bool                  // the hosts only listen
	lossless       bool
	sweep          func(lane int)
	windows        int
	condition      func() bool // of RunWhile
	err            error

	// Watch, if set, is called at the end of each window.
	Watch func()
	faults
	records
	tunnelling
}

// Options are what a network is built for.
type Options struct {
	Hosts  []observe.Host
	Groups int
	Metric topology.Metric
	// BySubnet says that multicast trees are for a source's LAN, not for the host.
	BySubnet bool
	// Tunnels is nil if all hosts have native multicast.
	Tunnels *node.Tunnels
	// OneUnit puts all routers in one unit, for a protocol that acts at a distance.
	OneUnit bool
	// Uncached has the protocol forward every packet itself, which is slower and takes less memory.
	Uncached bool
	// LearnsRoutes says that a routing protocol will be installed.
	LearnsRoutes bool
	Lanes        int
	Threading    engine.Threading
	Sink         event.Sink
}

// New builds a network. Until Begin it loses nothing and counts nothing.
func New(c *setup.Config, o Options) *Network {
	n := &Network{
		Config: c, Seed: engine.Seed{Value: c.Seed, Replication: c.Replication},
		Routes: routing.NewConverged(c.Network, o.Metric), lossless: true, uncached: o.Uncached,
	}
	units, window := partition(c.Network, n.Routes.Links, o.OneUnit)
	n.detailed = c.Verify || o.Sink != nil || o.LearnsRoutes || c.HasFaults()
	n.kernel = engine.New(model{n}, n.build(o, units), window, min(o.Lanes, maxLanes), o.Threading)
	n.sweep = n.sweepLane
	var positions []*observe.Position
	for i := range n.kernel.Lanes() {
		l := n.newLane(i, n.kernel.Lanes())
		n.lanes, positions = append(n.lanes, l), append(positions, &l.Position)
	}
	n.Observer = observe.New(c, view{n}, o.Hosts, o.Groups, positions, o.Sink)
	for i, l := range n.lanes {
		l.recorder = n.Observer.Recorder(i)
	}
	model{n}.Reassigned()
	return n
}

// Install starts a protocol in every router, and has it handle these messages.
// One that is node.Routes keeps the routes.
func (n *Network) Install(messages []event.Message, start func(node.Router) node.Agent) {
	for _, m := range messages {
		n.agentOf[m] = uint8(len(n.routers[0].agents))
	}
	for i := range n.routers {
		r := &n.routers[i]
		agent := start(r.native())
		if routes, is := agent.(node.Routes); is {
			r.learned, n.learned, n.Observer.LearnedRoutes = routes, true, true
		}
		r.agents = append(r.agents, agent)
	}
}

// InstallForwarders is Install for the protocol that gets the multicast packets.
func (n *Network) InstallForwarders(messages []event.Message, start func(node.Router) node.Forwarder) {
	n.forwarderAgent = uint8(len(n.routers[0].agents))
	n.Install(messages, func(native node.Router) node.Agent {
		r := &n.routers[native.ID()]
		if n.Observer.Tracing() {
			native = watchedRouter{native, r}
		}
		r.forwarder = start(native)
		return r.forwarder
	})
}

// Intercept has every router give a kind of message to f, which may pass it on to its protocol. Tests plant faults with it.
func (n *Network) Intercept(m event.Message, f func(p *node.Packet, passOn func())) {
	for i := range n.routers {
		r := &n.routers[i]
		r.agents[n.agentOf[m]] = interceptor{r.agents[n.agentOf[m]], m, f}
	}
}

type interceptor struct {
	node.Agent
	message event.Message
	handle  func(*node.Packet, func())
}

func (i interceptor) Receive(p *node.Packet, in node.Port, why node.Cause) {
	if passOn := func() { i.Agent.Receive(p, in, why) }; p.Message == i.message {
		i.handle(p, passOn)
	} else {
		passOn()
	}
}

// InstallListeners has every host do nothing with a packet but have its one update graded.
func (n *Network) InstallListeners() {
	n.passive = true
	for i := range n.hosts {
		n.hosts[i].Application = listener{&n.hosts[i]}
	}
}

type listener struct{ host *Host }

func (l listener) Receive(d *Delivery) {
	l.host.Recorder().Deliver(d.Updates[0], l.host.id, &d.Via, d.Why)
}

// InstallOnLANs starts the hosts' membership protocol.
func (n *Network) InstallOnLANs(start func(node.LAN) node.HostAgent) {
	for _, l := range n.lans {
		if l.hosts[0].attached == l {
			l.agent = start(l)
		}
	}
}

// Begin makes a moment that has not passed the run's time 0.
func (n *Network) Begin(zero time.Duration) {
	o := n.Observer
	o.Begin(zero)
	n.At(o.Zero, func() {
		n.lossless = false
		var most int32
		for i := range n.routers {
			most = max(most, n.routers[i].entries)
		}
		o.BeginPeaks(most)
	})
	n.At(o.Start, func() { n.meterLinks(-1) })
	n.At(o.End, func() { n.meterLinks(+1) })
	for _, at := range o.SliceEnds() {
		n.At(at, o.EndSlice)
	}
	n.scheduleFaults()
}

// Now is the time between windows.
func (n *Network) Now() time.Duration { return n.kernel.Now() }

// At schedules an action that may touch any router or host. It must be called between windows.
func (n *Network) At(at time.Duration, action func()) {
	n.kernel.At(at, func() { n.Do(action) })
}

// Do runs such an action now. All that it records goes to one Recorder, which keeps it in order.
func (n *Network) Do(action func()) {
	for _, l := range n.lanes {
		l.Position, l.recorder = observe.Position{Now: n.Now(), Unit: node.None}, n.Observer.Recorder(0)
	}
	action()
	for i, l := range n.lanes {
		l.settle()
		l.recorder = n.Observer.Recorder(i)
	}
	n.shareRecords()
}

// RunFor runs for a time, and returns the run's first error.
func (n *Network) RunFor(d time.Duration) error { return n.RunWhile(func() bool { return true }, d) }

// RunWhile runs for as long as a condition holds at the ends of windows, but no longer than a limit.
func (n *Network) RunWhile(condition func() bool, limit time.Duration) error {
	if n.err != nil || !condition() {
		return n.err
	}
	current := true
	n.kernel.At(n.Now()+limit, func() {
		if current {
			n.kernel.Stop()
		}
	})
	n.condition = condition
	n.kernel.Run()
	current = false
	n.Do(func() {}) // so that all clocks agree
	if n.kernel.Aborted() {
		n.err = cmp.Or(n.err, errAborted)
	}
	return n.err
}

var errAborted = errors.New("the run was stopped")

// Abort ends the run soon and for good. It may be called from any goroutine.
func (n *Network) Abort() { n.kernel.Abort() }

// Close ends the network's threads.
func (n *Network) Close() { n.kernel.Close() }

// Profile is the kernel's.
func (n *Network) Profile() (total, critical time.Duration) { return n.kernel.Profile() }

// Lanes is the number of lanes.
func (n *Network) Lanes() int { return len(n.lanes) }

// Host returns a host.
func (n *Network) Host(h node.HostID) *Host { return &n.hosts[h] }

// Hosts is the number of hosts, servers included.
func (n *Network) Hosts() int { return len(n.hosts) }

// Router returns a router.
func (n *Network) Router(r node.RouterID) *Router { return &n.routers[r] }

// Numbering is how events number the hosts.
func (n *Network) Numbering() node.Numbering { return node.Numbering{Routers: int32(len(n.routers))} }

// Segments lists the links, then the LANs, as events number them.
func (n *Network) Segments() (segments []event.Segment) {
	for _, l := range n.Config.Network.Links {
		segments = append(segments, event.Segment{A: int32(l.A), B: int32(l.B)})
	}
	for _, l := range n.lans {
		segments = append(segments, event.Segment{A: int32(l.router.id), B: event.None})
	}
	return segments
}

// Leftovers is the number of records that all protocols keep for members and sources.
func (n *Network) Leftovers() (count int) {
	for i := range n.routers {
		for _, a := range n.routers[i].agents {
			count += a.Leftovers()
		}
	}
	for _, l := range slices.Concat(n.lans, n.tunnels) {
		if l.agent != nil {
			count += l.agent.Leftovers()
		}
	}
	return count
}

// meterLinks adds to each link's meter the bytes that have left it so far, or takes them away.
func (n *Network) meterLinks(sign int64) {
	for i := range n.ports {
		p := &n.ports[i]
		p.carried += sign * (p.allSent() - p.backlog(n.Now()))
	}
}

// Outcome is the observer's, with what the ports have counted.
func (n *Network) Outcome() *measure.Outcome {
	out, links := n.Observer.Outcome(), len(n.Config.Network.Links)
	out.LANs, out.LinkBytes, out.Carried = len(n.lans), make([][2]int64, links), make([][2]int64, links)
	for i := range n.routers {
		r := &n.routers[i]
		for _, p := range r.ports {
			overflow := measure.Overflow{Router: i, Toward: int(p.far.Router), Drops: p.overflows}
			if p.lan != nil {
				overflow.Host = p.lan.hosts[0].name
			} else {
				direction := 0
				if n.Config.Network.Links[p.segment].A != i {
					direction = 1
				}
				out.LinkBytes[p.segment][direction], out.Carried[p.segment][direction] = p.sent[counted], p.carried
			}
			if p.overflows > 0 {
				out.Overflows = append(out.Overflows, overflow)
			}
		}
		if r.overflows > 0 {
			out.Overflows = append(out.Overflows, measure.Overflow{Router: i, Toward: event.None, Drops: r.overflows})
		}
	}
	slices.SortStableFunc(out.Overflows, func(a, b measure.Overflow) int { return cmp.Compare(b.Drops, a.Drops) })
	return out
}

// Growth says what has been taking up a run's memory.
func (n *Network) Growth() string {
	var slowest *Host
	for i := range n.hosts {
		if h := &n.hosts[i]; slowest == nil || h.busyUntil > slowest.busyUntil {
			slowest = h
		}
	}
	at := (n.Now() - min(n.Observer.Zero, n.Now())).Round(time.Millisecond)
	if slowest != nil && slowest.busyUntil-n.Now() > time.Second {
		return fmt.Sprintf("at %v the host %q is saturated, with %v of packets waiting to leave it", at, slowest.name, (slowest.busyUntil - n.Now()).Round(time.Second))
	}
	packets := 0
	for class := range event.Classes {
		packets += n.Observer.LivePackets(class)
	}
	return fmt.Sprintf("at %v the routers hold %d multicast entries, and %d packets are in flight", at, n.Observer.Entries(), packets)
}

// view is the network as the observer reads it.
type view struct{ *Network }

func (v view) Locate(h node.HostID) node.Address         { return v.addresses[h] }
func (v view) TreeSource(h node.HostID) node.HostID      { return v.treeSources[h] }
func (v view) Upstream(root, at node.RouterID) node.Port { return v.routers[at].Upstream(root) }
func (v view) Forwarder(r node.RouterID) node.Forwarder  { return v.routers[r].forwarder }
func (v view) Links(r node.RouterID) node.Port           { return v.routers[r].links }
func (v view) Each(job func(lane int), items int)        { v.kernel.Each(job, items) }

func (v view) Home(h node.HostID) observe.Place { return v.homes[h] }

func (v view) Listens(p observe.Place, g node.Group) bool {
	return v.routers[p.Router].forwardsTo(p.Port, g)
}

func (v view) Peer(p observe.Place) observe.Place { return v.routers[p.Router].port(p.Port).far }

func (v view) Down(p observe.Place) bool {
	if p.Port == node.None {
		return !v.routers[p.Router].Up()
	}
	return v.routers[p.Router].port(p.Port).down
}
