package bier

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/setup/setuptest"
)

func reroute(net *nodetest.Router, via node.Port, roots ...node.RouterID) {
	var changes []node.RouteChange
	for _, root := range roots {
		net.Routes[root] = via
		changes = append(changes, node.RouteChange{Root: root, Dependent: node.None})
	}
	net.Forwarder.Rerouted(changes, why)
}

// 1,500 bytes less 20 and 32 of headers hold 181 records.
func TestReportsAreSplitAtTheMTUAndNameAGroupOnlyIfItIsAlone(t *testing.T) {
	net := newRouter(t)
	for g := range node.Group(182) {
		net.Listen(lan, g, node.AnySource, true, why)
	}
	net.Advance(0)
	sent := net.Take()
	if len(sent) != 6 || sent[0].Bytes != 1500 || sent[0].Group != node.None || sent[5].Group != 181 {
		t.Errorf("sent %v, want three copies of 1500 bytes and three of group 181", sent)
	}
}

func TestALaterChangeTakesThePlaceOfOneThatIsYetToBeRepeated(t *testing.T) {
	net := newRouter(t)
	net.Listen(lan, 7, node.AnySource, true, why)
	net.Expect(toAllEdges("bier.report 60B TO_EX G7")...)
	for _, on := range []bool{false, true, false} {
		net.Listen(lan, 7, node.AnySource, on, why)
	}
	net.Advance(time.Minute)
	net.Expect(slices.Repeat(toAllEdges("bier.report 60B TO_IN G7"), 2)...)
}

func TestChangesDoNotPutOffTheRepeatOfAnEarlierOne(t *testing.T) {
	net := newRouter(t)
	for g := range node.Group(1000) {
		net.Listen(lan, g, node.AnySource, true, why)
		net.Advance(time.Millisecond)
	}
	first := slices.DeleteFunc(net.Take(), func(s nodetest.Sent) bool { return s.Wire.Records[0].Group != 0 })
	if len(first) < 6 {
		t.Errorf("the first group is in %d copies within a second, want two rounds of three", len(first))
	}
}

func TestAFailedRouterForgetsItsGroupsAndItsRepeats(t *testing.T) {
	net := newRouterTelling(t, Sources)
	hearAnnouncement(net, 5, event.IsExclude, 8)
	net.Listen(lan, 8, node.AnySource, true, why)
	net.ExpectData(1, 7, lan, "")
	if got := net.Forwarder.Leftovers(); got != 4 || net.Entries != 2 {
		t.Errorf("%d records and %d entries, want two groups, a report and an announcement", got, net.Entries)
	}
	net.Forwarder.PowerChanged(false, why)
	net.Listen(lan, 9, node.AnySource, true, why)
	if got := net.Forwarder.Leftovers(); got != 0 || net.Entries != 0 {
		t.Errorf("%d records and %d entries are left", got, net.Entries)
	}
	net.Advance(time.Hour)
	net.Expect()
}

func TestAnEdgeThatARestartCouldNotAskIsAskedOnceItsRouteReturns(t *testing.T) {
	net := newRouter(t)
	net.Forwarder.PowerChanged(true, why)
	net.Listen(lan, 7, node.AnySource, true, why)
	net.Advance(time.Second)
	net.Take()
	reroute(net, node.None, 5)
	net.Routes[10] = 2
	net.Forwarder.Rerouted([]node.RouteChange{{Root: 10, Dependent: 1}}, why) // no change of its own route
	reroute(net, node.None, 9)                                                // no edge
	reroute(net, 2, 9)
	net.Expect()
	reroute(net, 2, 12, 5, 11)
	net.Expect("port2[5 11 12] bier.report 60B IS_EX G7", "port2[11 12] bier.query 56B")
	reroute(net, 1, 12, 5, 11)
	net.Expect()
}

func TestAStandbyRelayTakesPartFromItsFirstTunnelOn(t *testing.T) {
	c, net := setuptest.Plain(), nodetest.NewRouter(t)
	edges := func(standby bool) []node.RouterID {
		if standby {
			return []node.RouterID{0, nodetest.Self, 5}
		}
		return []node.RouterID{0, 5}
	}
	net.Forwarder = Part.New(node.Run{Config: &c, Edges: edges}).Start(net)
	relay := net.Forwarder.(node.Follower)
	relay.HostMoved(5, 0, why) // to another router
	net.Forwarder.PowerChanged(true, why)
	net.Expect()
	relay.HostMoved(1, 0, why)
	relay.HostMoved(11, 0, why)
	net.Listen(lan, 7, node.AnySource, true, why)
	net.Expect("port0[0 5] bier.query 80B", "port0[0 5] bier.report 84B TO_EX G7") // under 44 bytes
}

// transit keeps what a router does with one of the overlay's messages.
type transit struct {
	*nodetest.Router
	accepted bool
	relayed  []node.Wrapped
}

func (r *transit) Accept()                     { r.accepted = true }
func (r *transit) Relay(copies []node.Wrapped) { r.relayed = copies }

type wrappedReport struct {
	node.Copy
	outer *node.Outer
}

func (wrappedReport) Packet() *node.Packet { return new(node.Control(reportMessage, event.Tree, 40)) }
func (w wrappedReport) Outer() *node.Outer { return w.outer }

func TestAReportIsReadOnlyWhereItsBitIsSetAndPassedOnWithoutThat(t *testing.T) {
	for mine, targets := range map[bool][]node.RouterID{true: {nodetest.Self, 5}, false: {5}} {
		c, net := setuptest.Plain(), &transit{Router: nodetest.NewRouter(t)}
		r := Part.New(node.Run{Config: &c, Edges: func(bool) []node.RouterID { return targets }}).Start(net)
		r.Forward(wrappedReport{outer: &node.Outer{Targets: targets}}, node.None, why)
		if net.accepted != mine || len(net.relayed) != 1 ||
			!slices.Equal(net.relayed[0].Outer.Targets, []node.RouterID{5}) {
			t.Errorf("a report for %v is read: %t, and goes on as %v", targets, net.accepted, net.relayed)
		}
	}
}
