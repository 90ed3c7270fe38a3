package bidir

import (
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/multicast/pimlink"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
)

func TestTheDeclaredTimesFollowFromTheTimersOfTheRFC(t *testing.T) {
	p := Part.New(node.Run{Config: new(setuptest.Plain())})
	// A neighbour's 105 s, two hellos of 30 and two holdtimes of 210. An election has 0.3 s, twice 0.4, and 1.
	if want := (node.Timing{SettleTime: 585 * time.Second, RepairTime: 2100 * time.Millisecond}); p.Timing != want {
		t.Errorf("got %+v, want %+v", p.Timing, want)
	}
}

// Four trees of five routers have 20 entries, of 130 bytes and 10 transmissions each.
func TestStateIsForecastForGroupsAndNotForSources(t *testing.T) {
	p := Part.New(node.Run{Config: new(setuptest.Plain())})
	if bytes, sent := p.Estimate(node.Size{Groups: 4, Flows: 90, Tree: 5}); bytes != 2600 || sent != 200 {
		t.Errorf("got %v bytes and %v transmissions, want 2600 and 200", bytes, sent)
	}
}

// corner is a router of a triangle, whose port 0 leads to the next and port 1 to the one before.
type corner struct {
	*nodetest.Router
	id node.RouterID
}

func (c corner) ID() node.RouterID { return c.id }
func (corner) Links() node.Port    { return 2 }

func (c corner) Neighbour(p node.Port) (node.RouterID, node.Port) {
	return (c.id + 1 + node.RouterID(p)) % 3, 1 - p
}

func (c corner) Distance(root node.RouterID) (int64, bool) {
	return c.Cost, c.id == root || c.Routes[root] != node.None
}

func startTriangle(t *testing.T, upstreams [3]node.Port) (nets []*nodetest.Router) {
	c := setuptest.Plain()
	c.Network = &topology.Network{Routers: make([]topology.Router, 3)}
	pimlink.Rendezvous.Set(&c.Values, 0)
	p := Part.New(node.Run{Config: &c})
	for id, up := range upstreams {
		net := nodetest.NewRouter(t)
		net.Routes[0], net.Cost, net.Ignored = up, int64(min(id, 1)), []event.Message{pimlink.Hello}
		net.Forwarder = p.Start(corner{net, node.RouterID(id)})
		nets = append(nets, net)
	}
	return nets
}

func TestEachLinkStartsWithTheNearerRouterAsForwarderOrOnATieTheHigher(t *testing.T) {
	nets := startTriangle(t, [3]node.Port{node.None, 1, 0})
	nets[0].Advance(time.Second)
	nets[0].Expect("port0 pim.election 38B winner 0", "port1 pim.election 38B winner 0")
	nets[2].Expect("port1 pim.election 38B winner 1")
	nets[1].Listen(lan, 7, node.AnySource, true, why)
	nets[1].Expect("port1 pim.join_prune 54B G7 +*")
	nets[0].Listen(lan, 7, node.AnySource, true, why)
	nets[0].ExpectData(2, 7, 1, "3")
	nets[0].Expect()
}

func TestALinkBetweenRoutersWithNoRouteStartsWithNoForwarder(t *testing.T) {
	for _, net := range startTriangle(t, [3]node.Port{node.None, node.None, node.None})[1:] {
		net.Listen(lan, 7, node.AnySource, true, why)
		net.ExpectData(2, 7, 0, "")
		net.ExpectData(2, 7, nodetest.SecondLAN, "")
		net.Expect()
	}
}
