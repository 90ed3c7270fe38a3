package routing

import (
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/node"
)

// The distance-vector protocol is DVMRP's own. Section numbers refer to draft-ietf-idmr-dvmrp-v3-11.

// infinity is the metric of no route. Added to a metric, it is poison reverse (§3.4.4).
const infinity = 32

// MaxMetric is the longest route that can be learned, as a router's own networks have metric 1.
const MaxMetric = infinity - 2

// Report sizes (§3.4.10): one block of /24 networks, within 576 bytes.
const (
	reportBytes     = 31
	routeBytes      = 4
	routesPerReport = (576 - reportBytes) / routeBytes
)

// VectorMessages are the protocol's messages.
func VectorMessages() []event.Message { return []event.Message{probeMessage, reportMessage} }

// Vector is the distance-vector protocol in one router. All networks of one router
// have the same route, so it holds one route for each router, and reports name each network.
type Vector struct {
	net        node.Router
	config     *Timers
	networks   [][]int32   // by router: the segments of its LANs
	neighbours []neighbour // by port
	routes     []route     // by root

	unreported    []node.RouterID    // the routes for the next flash report
	changes       []node.RouteChange // what the router's other protocols have yet to hear
	changedAt     time.Duration
	nextFlash     time.Duration
	flash, ageing node.Timer
}

type route struct {
	heardAt      time.Duration
	heldUntil    time.Duration // the end of hold-down, or 0
	via, lostVia node.Port
	metric       uint8
	lostMetric   uint8
	unreported   bool
}

// StartVector makes a router learn its routes. Its links have these metrics, by port.
func StartVector(r node.Router, c *Timers, metrics []uint8, networks [][]int32) *Vector {
	v := &Vector{net: r, config: c, networks: networks, neighbours: make([]neighbour, r.Links()),
		routes: make([]route, len(networks))}
	v.flash.Owner, v.ageing.Owner = node.OnExpiry(v.sendFlash), node.OnExpiry(v.age)
	v.forgetRoutes()
	for port := range r.Links() {
		nb := &v.neighbours[port]
		nb.own, nb.metric, nb.dependsFor = 1, metrics[port], flat.NewBits[node.RouterID](len(networks))
		nb.timeout.Owner = node.OnExpiry(func(why node.Cause) { v.loseNeighbour(port, why) })
		node.Every(r, engine.Uniform(r.Random(), c.ProbeInterval), c.ProbeInterval,
			func(why node.Cause) { v.sendProbe(port, why) })
		node.Every(r, engine.Uniform(r.Random(), c.ReportInterval), c.ReportInterval,
			func(why node.Cause) { v.reportAll(port, why) })
	}
	return v
}

// ChangedAt is when a route or a dependent last changed.
func (v *Vector) ChangedAt() time.Duration { return v.changedAt }

// Upstream is the port toward a router, or None.
func (v *Vector) Upstream(root node.RouterID) node.Port { return v.routes[root].via }

// Dependent reports whether a neighbour has said that it reaches root through this router.
func (v *Vector) Dependent(root node.RouterID, port node.Port) bool {
	return v.neighbours[port].dependsFor.Has(root)
}

// Leftovers is 0: routes do not depend on members or sources.
func (*Vector) Leftovers() int { return 0 }

// Receive handles a probe or a report. In a steady network neither leads to anything, so what follows is repair.
func (v *Vector) Receive(p *node.Packet, in node.Port, why node.Cause) {
	why = why.For(node.Repair)
	switch {
	case p.Message == probeMessage:
		v.hearProbe(p, in, why)
	case v.neighbours[in].heard:
		for _, r := range p.Wire.Routes {
			v.hearRoute(node.RouterID(r.Router), r.Metric, in)
		}
	}
	v.announce(why)
}

func (v *Vector) announce(why node.Cause) {
	if len(v.changes) > 0 {
		v.net.Rerouted(v.changes, why)
		v.changes = v.changes[:0]
	}
}

func (v *Vector) forgetRoutes() {
	for root := range v.routes {
		v.routes[root] = route{via: node.None, metric: infinity}
	}
	v.routes[v.net.ID()].metric, v.unreported = 1, nil
}

// sendFlash reports the routes that have changed (§3.4.2).
func (v *Vector) sendFlash(why node.Cause) {
	for port := range v.net.Links() {
		v.report(port, v.unreported, why)
	}
	for _, root := range v.unreported {
		v.routes[root].unreported = false
	}
	v.unreported, v.nextFlash = v.unreported[:0], v.net.Now()+v.config.FlashInterval
}

func (v *Vector) reportAll(port node.Port, why node.Cause) {
	roots := make([]node.RouterID, len(v.routes))
	for root := range roots {
		roots[root] = node.RouterID(root)
	}
	v.report(port, roots, why)
}

func (v *Vector) report(port node.Port, roots []node.RouterID, why node.Cause) {
	if !v.neighbours[port].twoWay || v.net.KnownDown(port) {
		return
	}
	routes := make([]event.Route, 0, len(roots))
	for _, root := range roots {
		metric, known := v.advertised(root, port)
		if !known {
			continue
		}
		if len(v.networks[root]) == 0 {
			routes = append(routes, event.Route{Router: int32(root), LAN: event.None, Metric: metric})
		}
		for _, lan := range v.networks[root] {
			routes = append(routes, event.Route{Router: int32(root), LAN: lan, Metric: metric})
		}
	}
	for len(routes) > 0 {
		count := min(len(routes), routesPerReport)
		p := node.Control(reportMessage, event.Routing, reportBytes+count*routeBytes)
		p.Wire, routes = &event.Wire{Routes: routes[:count]}, routes[count:]
		v.net.Send(port, p, why)
	}
}

// advertised is the metric that a port's neighbour is told. A route found during
// hold-down serves this router, but is not passed on (§3.4.8).
func (v *Vector) advertised(root node.RouterID, port node.Port) (metric uint8, known bool) {
	switch r := &v.routes[root]; {
	case r.via == port:
		return r.metric + infinity, true
	case r.heldUntil != 0:
		return infinity, true
	default:
		return r.metric, r.metric < infinity
	}
}

// hearRoute implements §3.4.6.
func (v *Vector) hearRoute(root node.RouterID, heard uint8, in node.Port) {
	r, metric := &v.routes[root], min(heard+v.neighbours[in].metric, infinity)
	v.setDependent(root, in, heard > infinity && in != r.via)
	switch {
	case metric == infinity && in == r.via:
		v.lose(root)
	case metric == infinity:
	case in == r.via || metric < r.metric || metric == r.metric && in < r.via:
		if r.heldUntil != 0 && in == r.lostVia && metric == r.lostMetric {
			r.heldUntil = 0 // §3.4.8: the same route is back
			v.flashSoon(root)
		}
		if in != r.via || metric != r.metric {
			v.setRoute(root, in, metric)
		}
		r.heardAt = v.net.Now()
		v.ageWithin(v.config.RouteExpiry)
	}
}

func (v *Vector) setDependent(root node.RouterID, port node.Port, dependent bool) {
	if set := v.neighbours[port].dependsFor; set.Has(root) != dependent {
		set.Set(root, dependent)
		v.changes, v.changedAt = append(v.changes, node.RouteChange{Root: root, Dependent: port}), v.net.Now()
	}
}

func (v *Vector) setRoute(root node.RouterID, via node.Port, metric uint8) {
	r := &v.routes[root]
	if r.via != via {
		v.changes = append(v.changes, node.RouteChange{Root: root, Dependent: node.None})
	}
	r.via, r.metric = via, metric
	v.flashSoon(root)
}

func (v *Vector) lose(root node.RouterID) {
	if r := &v.routes[root]; r.heldUntil == 0 {
		r.heldUntil, r.lostVia, r.lostMetric = v.net.Now()+v.config.HoldDown, r.via, r.metric
		v.ageWithin(v.config.HoldDown)
	}
	v.setRoute(root, node.None, infinity)
}

func (v *Vector) flashSoon(root node.RouterID) {
	v.changedAt = v.net.Now()
	if r := &v.routes[root]; !r.unreported {
		r.unreported, v.unreported = true, append(v.unreported, root)
		v.flash.Lower(v.net, max(v.nextFlash-v.changedAt, 0), node.Cause{Motive: node.Repair})
	}
}

func (v *Vector) ageWithin(d time.Duration) {
	v.ageing.Lower(v.net, d, node.Cause{Motive: node.Repair})
}

// age expires the routes that no report has refreshed (§3.4.7) and ends hold-downs.
func (v *Vector) age(why node.Cause) {
	for root := range node.RouterID(len(v.routes)) {
		r := &v.routes[root]
		if r.heldUntil != 0 {
			if left := r.heldUntil - v.net.Now(); left > 0 {
				v.ageWithin(left)
			} else {
				r.heldUntil = 0
				v.flashSoon(root)
			}
		}
		if r.via != node.None {
			if left := r.heardAt + v.config.RouteExpiry - v.net.Now(); left > 0 {
				v.ageWithin(left)
			} else {
				v.lose(root)
			}
		}
	}
	v.announce(why)
}
