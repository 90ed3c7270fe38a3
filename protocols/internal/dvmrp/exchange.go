package dvmrp

import (
	"errors"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
)

// infinity is the metric of no route. Added to a metric, it is poison reverse (§3.4.4).
const infinity = 32

// MaxHops is the longest route that can be learned, as a router's own networks have metric 1.
const MaxHops = infinity - 2

// Report sizes (§3.4.10): one block of /24 networks, within 576 bytes.
const (
	reportBytes     = 31
	routeBytes      = 4
	routesPerReport = (576 - reportBytes) / routeBytes
)

// Exchange is DVMRP's own routing. All networks of one router have the same
// route, so tables hold one entry for each router, and reports name each network.
type Exchange struct {
	net        *ipnet.Network
	config     *setup.DVMRP
	neighbours []neighbour // by port
	routers    []routerTable
	everyRoot  []ipnet.Router
	changedAt  time.Duration

	probes, timeouts, reports *engine.Timers // by port
	flashes, ageing           *engine.Timers // by router
}

type routerTable struct {
	routes    []route // by root
	changed   []ipnet.Router
	nextFlash time.Duration
}

type route struct {
	heardAt    time.Duration
	heldUntil  time.Duration // the end of hold-down, or 0
	lostVia    ipnet.Port
	lostMetric uint8
	metric     uint8
	changed    bool
}

// StartExchange makes the routers learn their routes from each other.
func StartExchange(n *ipnet.Network, c *setup.DVMRP) *Exchange {
	x := &Exchange{net: n, config: c, neighbours: make([]neighbour, n.Ports()), routers: make([]routerTable, n.Routers())}
	x.probes = engine.NewTimers(n.Sim, x.probeTick)
	x.timeouts = engine.NewTimers(n.Sim, x.loseNeighbour)
	x.reports = engine.NewTimers(n.Sim, x.reportTick)
	x.flashes = engine.NewTimers(n.Sim, x.flash)
	x.ageing = engine.NewTimers(n.Sim, x.age)
	n.LearnRoutes()
	n.HandleControl(event.DVMRPProbe, x.hearProbe)
	n.HandleControl(event.DVMRPReport, x.hearReport)
	n.OnRouterChange(x.routerChanged)
	n.OnLinkDetected(x.linkDetected)
	random := n.Seed.Stream("route exchange")
	for r := range ipnet.Router(n.Routers()) {
		x.everyRoot = append(x.everyRoot, r)
		x.routers[r].routes = make([]route, n.Routers())
		x.forgetRoutes(r)
		for port, end := n.LinkPorts(r); port < end; port++ {
			x.neighbours[port].own = 1
			x.probes.Set(int32(port), engine.Uniform(random, c.ProbeInterval))
			x.reports.Set(int32(port), engine.Uniform(random, c.ReportInterval))
		}
	}
	return x
}

// Settle runs the exchange until a whole round of reports has changed nothing.
func (x *Exchange) Settle() error {
	c := x.config
	round := (c.ReportInterval + c.ProbeInterval + c.FlashInterval).Truncate(time.Second) + time.Second
	for range 2 * infinity {
		began := x.net.Now()
		x.net.Sim.RunUntil(began + round)
		if x.changedAt < began {
			return nil
		}
	}
	return errors.New("distance-vector routes do not settle: links or routers are too slow for the dvmrp timers")
}

func (x *Exchange) forgetRoutes(r ipnet.Router) {
	t := &x.routers[r]
	for root := range t.routes {
		t.routes[root] = route{metric: infinity}
	}
	t.routes[r].metric, t.changed = 1, nil
}

func (x *Exchange) reportTick(port int32) {
	x.net.Context = ipnet.Context{Motive: ipnet.Standing}
	x.reports.Set(port, x.config.ReportInterval)
	x.report(ipnet.Port(port), x.everyRoot)
}

// flash reports the routes that have changed (§3.4.2).
func (x *Exchange) flash(id int32) {
	n, t := x.net, &x.routers[id]
	n.Context = ipnet.Context{Motive: ipnet.Repair}
	for port, end := n.LinkPorts(ipnet.Router(id)); port < end; port++ {
		x.report(port, t.changed)
	}
	for _, root := range t.changed {
		t.routes[root].changed = false
	}
	t.changed, t.nextFlash = t.changed[:0], n.Now()+x.config.FlashInterval
}

func (x *Exchange) report(port ipnet.Port, roots []ipnet.Router) {
	n := x.net
	if !x.neighbours[port].twoWay || n.KnownDown(port) {
		return
	}
	var p *ipnet.Packet
	add := func(r event.Route) {
		if p == nil {
			p = n.NewControl(event.DVMRPReport, event.Routing, reportBytes)
		}
		list := p.Lists()
		list.Routes, p.Bytes = append(list.Routes, r), p.Bytes+routeBytes
		if len(list.Routes) == routesPerReport {
			n.RouterSend(port, p)
			p = nil
		}
	}
	for _, root := range roots {
		metric, known := x.advertised(root, port)
		if !known {
			continue
		}
		lan, end := n.LANPorts(root)
		if lan == end {
			add(event.Route{Router: int32(root), LAN: event.None, Metric: metric})
		}
		for ; lan < end; lan++ {
			add(event.Route{Router: int32(root), LAN: n.Segment(lan), Metric: metric})
		}
	}
	if p != nil {
		n.RouterSend(port, p)
	}
}

// advertised is the metric that a port's neighbour is told. A route found during
// hold-down serves this router, but is not passed on (§3.4.8).
func (x *Exchange) advertised(root ipnet.Router, port ipnet.Port) (metric uint8, known bool) {
	at := x.net.RouterOf(port)
	switch r := &x.routers[at].routes[root]; {
	case x.net.Table(root).Upstream[at] == port:
		return r.metric + infinity, true
	case r.heldUntil != 0:
		return infinity, true
	default:
		return r.metric, r.metric < infinity
	}
}

func (x *Exchange) hearReport(p *ipnet.Packet, in ipnet.Port) {
	if !x.neighbours[in].heard {
		return
	}
	x.net.Context.Motive = ipnet.Repair // in a steady network, a report leads to nothing
	for _, r := range p.Lists().Routes {
		x.hearRoute(ipnet.Router(r.Router), r.Metric, in)
	}
	if x.changedAt == x.net.Now() {
		x.net.RoutesChanged()
	}
}

// hearRoute implements §3.4.6.
func (x *Exchange) hearRoute(root ipnet.Router, heard uint8, in ipnet.Port) {
	n, at := x.net, x.net.RouterOf(in)
	table, r := n.Table(root), &x.routers[at].routes[root]
	via, metric := table.Upstream[at], min(heard+1, infinity)
	if dependent := heard > infinity && in != via; dependent != table.Dependents.Has(in) {
		n.SetDependent(root, in, dependent)
		x.changedAt = n.Now()
	}
	switch {
	case metric == infinity && in == via:
		x.lose(root, at)
	case metric == infinity:
	case in == via || metric < r.metric || metric == r.metric && in < via:
		if r.heldUntil != 0 && in == r.lostVia && metric == r.lostMetric {
			r.heldUntil = 0 // §3.4.8: the same route is back
			x.noteChange(root, at)
		}
		if in != via || metric != r.metric {
			r.metric = metric
			n.SetUpstream(root, at, in)
			x.noteChange(root, at)
		}
		r.heardAt = n.Now()
		x.ageing.Lower(int32(at), x.config.RouteExpiry)
	}
}

func (x *Exchange) lose(root, at ipnet.Router) {
	n, r := x.net, &x.routers[at].routes[root]
	if r.heldUntil == 0 {
		r.heldUntil, r.lostVia, r.lostMetric = n.Now()+x.config.HoldDown, n.Table(root).Upstream[at], r.metric
		x.ageing.Lower(int32(at), x.config.HoldDown)
	}
	r.metric = infinity
	n.SetUpstream(root, at, ipnet.None)
	x.noteChange(root, at)
}

func (x *Exchange) noteChange(root, at ipnet.Router) {
	t, now := &x.routers[at], x.net.Now()
	x.changedAt = now
	if r := &t.routes[root]; !r.changed {
		r.changed, t.changed = true, append(t.changed, root)
		x.flashes.Lower(int32(at), max(t.nextFlash-now, 0))
	}
}

// age expires the routes that no report has refreshed (§3.4.7) and ends hold-downs.
func (x *Exchange) age(id int32) {
	n, at := x.net, ipnet.Router(id)
	n.Context = ipnet.Context{Motive: ipnet.Repair}
	for _, root := range x.everyRoot {
		r := &x.routers[at].routes[root]
		if r.heldUntil != 0 {
			if left := r.heldUntil - n.Now(); left > 0 {
				x.ageing.Lower(id, left)
			} else {
				r.heldUntil = 0
				x.noteChange(root, at)
			}
		}
		if root != at && r.metric < infinity {
			if left := r.heardAt + x.config.RouteExpiry - n.Now(); left > 0 {
				x.ageing.Lower(id, left)
			} else {
				x.lose(root, at)
			}
		}
	}
}
