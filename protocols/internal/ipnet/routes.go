package ipnet

import (
	"slices"
	"time"

	"graftsim/protocols/internal/flat"
)

// Table is every router's route toward one router, the root. It serves unicast
// to the root and the reverse-path check for sources behind it.
type Table struct {
	Upstream   []Port                          // by router; None at the root and where there is no route
	movedAt    flat.Map[Router, time.Duration] // when a router's upstream last changed
	Dependents PortSet                         // the ports whose neighbour is believed to reach the root through them
}

// Table returns the routes toward a router, which are made when first asked for and stay current.
func (n *Network) Table(root Router) *Table {
	if n.tables[root] == nil {
		n.tables[root] = n.ConvergedTable(root)
	}
	return n.tables[root]
}

// ConvergedTable works out fewest-hop routes, ties to the lowest neighbour, over the links not known to be down.
func (n *Network) ConvergedTable(root Router) *Table {
	t := n.emptyTable()
	hops := slices.Repeat([]int32{None}, len(n.routers))
	hops[root] = 0
	open := append(make([]Router, 0, len(n.routers)), root)
	for i := 0; i < len(open); i++ {
		r := open[i]
		for p, end := n.LinkPorts(r); p < end; p++ {
			o := &n.ports[p]
			switch {
			case o.knownDown:
			case hops[o.peerRouter] == None:
				hops[o.peerRouter] = hops[r] + 1
				open = append(open, o.peerRouter)
			case hops[o.peerRouter] == hops[r]-1 && t.Upstream[r] == None:
				t.Upstream[r] = p
				t.Dependents.Set(o.peer, true)
			}
		}
	}
	return t
}

func (n *Network) emptyTable() *Table {
	return &Table{Upstream: slices.Repeat([]Port{None}, len(n.routers)), Dependents: n.NewPortSet()}
}

// LearnRoutes empties all tables and leaves them to a routing protocol.
func (n *Network) LearnRoutes() {
	n.learned = true
	for root := range n.tables {
		n.tables[root] = n.emptyTable()
	}
}

// SetUpstream changes one route.
func (n *Network) SetUpstream(root, at Router, port Port) {
	t := n.tables[root]
	if was := t.Upstream[at]; was != port {
		t.Upstream[at] = port
		n.upstreamChanged(root, at, was)
	}
}

// SetDependent notes whether the neighbour on a port reaches root through it.
func (n *Network) SetDependent(root Router, port Port, dependent bool) {
	if t := n.tables[root]; t.Dependents.Has(port) != dependent {
		t.Dependents.Set(port, dependent)
		n.dependentChanged(root, port)
	}
}

// reconverge moves all tables in use to the links now known, and only then tells the Forwarder.
func (n *Network) reconverge() {
	was := make([]*Table, len(n.tables))
	for root, t := range n.tables {
		if t != nil {
			was[root] = n.ConvergedTable(Router(root))
			t.Upstream, was[root].Upstream = was[root].Upstream, t.Upstream
			t.Dependents, was[root].Dependents = was[root].Dependents, t.Dependents
		}
	}
	for root, old := range was {
		if old == nil {
			continue
		}
		t := n.tables[root]
		// Upstreams come first: a router tells a new one how it stands in any case, and must not do so twice.
		for at, port := range old.Upstream {
			if port != t.Upstream[at] {
				n.upstreamChanged(Router(root), Router(at), port)
			}
		}
		for w := range old.Dependents {
			old.Dependents[w] ^= t.Dependents[w]
		}
		for port := range old.Dependents.All() {
			n.dependentChanged(Router(root), port)
		}
	}
}

func (n *Network) upstreamChanged(root, at Router, was Port) {
	n.disturb()
	if n.started {
		n.tables[root].movedAt.Set(at, n.Now())
	}
	if n.Forwarder != nil {
		n.Forwarder.UpstreamChanged(root, at, was)
	}
}

func (n *Network) dependentChanged(root Router, port Port) {
	n.disturb()
	if n.Forwarder != nil {
		n.Forwarder.DependentChanged(root, port)
	}
}

// RoutesChanged is how a routing protocol says that it has finished a round of changes.
func (n *Network) RoutesChanged() {
	if n.waiting == 0 {
		return
	}
	for g, gr := range n.groups {
		if gr != nil && len(gr.joins) > 0 {
			n.TreeChanged(Group(g), Anywhere)
		}
	}
}
