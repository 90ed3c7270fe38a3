package ideal

import (
	"fmt"
	"slices"
	"testing"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
)

// The routers are a ring of four. Each has a port to the one before, a port to the next, and two LANs.
const (
	back node.Port = iota
	forth
	lan
	otherLAN
)

// station is one router of the ring. Host h is on the first LAN of router h.
type station struct {
	node.Router
	ring      *ring
	id        node.RouterID
	listeners map[node.Group][]node.Listener
}

func (s *station) ID() node.RouterID                      { return s.id }
func (*station) Links() node.Port                         { return lan }
func (*station) Ports() node.Port                         { return otherLAN + 1 }
func (s *station) Listeners(g node.Group) []node.Listener { return s.listeners[g] }

func (*station) Locate(h node.HostID) node.Address {
	return node.Address{Router: node.RouterID(h), Port: lan}
}

func (s *station) Neighbour(p node.Port) (node.RouterID, node.Port) {
	if p == back {
		return (s.id + 3) % 4, forth
	}
	return (s.id + 1) % 4, back
}

func (s *station) Upstream(root node.RouterID) node.Port {
	if s.ring.lookups++; root == s.id {
		return node.None
	}
	return s.ring.way
}

type ring struct {
	way      node.Port // by which all routes leave
	lookups  int
	stations []*station
	routers  []node.Forwarder
}

func newRing() *ring {
	r, protocol := new(ring), Part.New(node.Run{})
	for id := range node.RouterID(4) {
		s := &station{ring: r, id: id, listeners: map[node.Group][]node.Listener{}}
		r.stations, r.routers = append(r.stations, s), append(r.routers, protocol.Start(s))
	}
	return r
}

// listen gives a router's LAN a listener to group 7, or takes it away.
func (r *ring) listen(at int, port node.Port, on bool) {
	all, l := r.stations[at].listeners, node.Listener{Port: port, Source: node.AnySource}
	if all[7] = slices.DeleteFunc(all[7], func(other node.Listener) bool { return other == l }); on {
		all[7] = append(all[7], l)
	}
	r.routers[at].Listen(port, 7, node.AnySource, on, node.Cause{})
}

type packet struct {
	node.Copy
	source node.HostID
	out    []node.Port
}

func (p *packet) Packet() *node.Packet { return &node.Packet{Source: p.source, Group: 7} }
func (p *packet) Send(out node.Port)   { p.out = append(p.out, out) }

// expect gives each router a packet of a source, on the port toward it, and compares where they send it.
func (r *ring) expect(t *testing.T, source node.HostID, want string) {
	t.Helper()
	var got [4][]node.Port
	for at, router := range r.routers {
		p, in := &packet{source: source}, r.way
		if at == int(source) {
			in = lan
		}
		router.Forward(p, in, node.Cause{})
		got[at] = p.out
	}
	if fmt.Sprint(got) != want {
		t.Errorf("host %d's packet goes to %v, want %s", source, got, want)
	}
}

func TestTreesFollowMembersAndRoutesAtOnce(t *testing.T) {
	r := newRing()
	r.expect(t, 0, "[[] [] [] []]")
	r.listen(2, lan, true)
	r.expect(t, 0, "[[1] [1] [2] []]")
	r.expect(t, 3, "[[1] [1] [2] [1]]")
	r.listen(2, otherLAN, true)
	r.listen(1, lan, true)
	r.expect(t, 2, "[[1] [2] [1 3] [1]]")
	r.listen(2, lan, false)
	r.expect(t, 0, "[[1] [1 2] [3] []]")
	r.listen(2, otherLAN, false)
	r.expect(t, 0, "[[1] [2] [] []]")
	r.way = forth
	r.routers[3].Rerouted(nil, node.Cause{})
	r.expect(t, 0, "[[0] [2] [0] [0]]")
}

func TestAPacketNeverGoesBackOrLeavesItsRootTwice(t *testing.T) {
	r := newRing()
	r.listen(2, lan, true)
	root, middle := r.routers[0].Outgoing(0, 7, back, nil), r.routers[1].Outgoing(0, 7, forth, nil)
	if root != nil || middle != nil {
		t.Errorf("the root sends it to %v, and the next router to %v", root, middle)
	}
}

func TestATreeIsBuiltOnceAndEachBranchOnlyUpToTheTree(t *testing.T) {
	r := newRing()
	r.listen(2, lan, true)
	r.listen(3, lan, true)
	r.expect(t, 0, "[[1] [1] [1 2] [2]]")
	if r.lookups != 5 { // at routers 2, 1 and 0, and then at 3 and 2
		t.Errorf("%d routes were looked up, want 5", r.lookups)
	}
}

func TestTheTableShowsTheTreesOfThoseWhoHaveSent(t *testing.T) {
	r := newRing()
	r.listen(2, lan, true)
	r.expect(t, 0, "[[1] [1] [2] []]")
	r.routers[1].Forward(&packet{source: 3}, back, node.Cause{}) // only a source's own router notes it
	sent := []node.Flow{node.FlowOf(0, 7)}
	for g, want := range map[node.Group][]node.Flow{node.None: sent, 7: sent, 8: nil} {
		if got := r.routers[1].Flows(g); !slices.Equal(got, want) {
			t.Errorf("group %d has the flows %v, want %v", g, got, want)
		}
	}
	for at, want := range []string{"2 [1] true", "0 [1] true", "0 [2] true", "0 [] false"} {
		if e, shown := r.routers[at].Entry(0, 7); fmt.Sprint(e.In, e.Out, shown) != want {
			t.Errorf("router %d shows %+v: %t, want %s", at, e, shown, want)
		}
	}
	r.way = node.None
	if _, shown := r.routers[2].Entry(0, 7); shown {
		t.Error("a router with no route shows an entry")
	}
	r.way = back
	for _, f := range []node.Flow{node.FlowOf(3, 7), node.FlowOf(node.AnySource, 7), node.FlowOf(0, 8)} {
		if _, shown := r.routers[2].Entry(f.Source(), f.Group()); shown || r.routers[2].Leftovers() != 0 {
			t.Errorf("S%d G%d has an entry", f.Source(), f.Group())
		}
	}
}

func TestALANListensFromItsFirstMemberToItsLast(t *testing.T) {
	r := nodetest.NewRouter(t)
	hosts := Part.New(node.Run{}).StartHosts(nodetest.LAN{Router: r})
	for i, on := range []bool{true, true, false} {
		hosts.Change(node.HostID(i%2), 7, node.AnySource, on, node.Cause{})
		r.ExpectListeners(7, node.Listener{Port: nodetest.FirstLAN, Source: node.AnySource})
	}
	held := hosts.Leftovers()
	hosts.Change(1, 7, node.AnySource, false, node.Cause{})
	if r.ExpectListeners(7); held != 1 || hosts.Leftovers() != 0 {
		t.Errorf("it kept %d records, and then %d", held, hosts.Leftovers())
	}
}

func TestItTakesNoTimeAndNoTransmissions(t *testing.T) {
	p := Part.New(node.Run{})
	if bytes, sent := p.Estimate(node.Size{Flows: 3, Routers: 40}); !Part.Instant || bytes != 360 || sent != 0 {
		t.Errorf("it forecasts %v bytes and %v transmissions, and is instant: %t", bytes, sent, Part.Instant)
	}
}
