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

// The edge routers are this one, 5 and 6 beyond port 0, and 8 and 70 beyond port 1. With 64 bits and 60 more that
// cannot be reached, 70 is in the second set, and the header has 12 + 8 bytes. A report inside it has 32 bytes and 8 a group, and a query 36.

const lan = nodetest.FirstLAN

var why node.Cause

func newRouter(t *testing.T) *nodetest.Router { return newRouterTelling(t, All) }

func newRouterTelling(t *testing.T, told Audience) *nodetest.Router {
	c, net := setuptest.Plain(), nodetest.NewRouter(t)
	BitString.Set(&c.Values, 64)
	Overlay.Set(&c.Values, told)
	net.Routes[8], net.Routes[70] = 1, 1
	ids := []node.RouterID{nodetest.Self, 5, 6, 8}
	for cutOff := node.RouterID(10); cutOff < 70; cutOff++ {
		ids, net.Routes[cutOff] = append(ids, cutOff), node.None
	}
	edges := func(bool) []node.RouterID { return append(slices.Clone(ids), 70) }
	net.Forwarder = Part.New(node.Run{Config: &c, Edges: edges}).Start(net)
	return net
}

func hear(net *nodetest.Router, from int32, t event.RecordType) {
	wire := &event.Wire{From: from, Records: []event.Record{{Type: t, Group: 7}}}
	net.Forwarder.Receive(&node.Packet{Message: reportMessage, Wire: wire}, node.None, why)
}

func toAllEdges(text string) []string {
	return []string{"port0[5 6] " + text, "port1[8] " + text, "port1[70] " + text}
}

func TestTheFirstAndLastMemberAreReportedTwiceToEveryEdge(t *testing.T) {
	net := newRouter(t)
	expectTwice := func(text string) {
		t.Helper()
		net.Expect(toAllEdges(text)...)
		net.Advance(time.Second)
		net.Expect(toAllEdges(text)...)
	}
	net.Listen(lan, 7, node.AnySource, true, why)
	expectTwice("bier.report 60B TO_EX G7")
	net.Listen(nodetest.SecondLAN, 7, node.AnySource, true, why)
	net.Listen(lan, 7, node.AnySource, false, why)
	net.Expect()
	net.Listen(nodetest.SecondLAN, 7, node.AnySource, false, why)
	expectTwice("bier.report 60B TO_IN G7")
	if net.Entries != 0 || net.Forwarder.Leftovers() != 0 {
		t.Errorf("%d entries and %d records are left", net.Entries, net.Forwarder.Leftovers())
	}
}

func TestAnIngressSendsOneCopyForEachNextHopAndSet(t *testing.T) {
	net := newRouter(t)
	net.ExpectData(1, 7, lan, "")
	for _, edge := range []int32{70, 6, 8, 5} {
		hear(net, edge, event.ToExclude)
	}
	net.ExpectData(1, 7, lan, "0[5 6] 1[8] 1[70]")
	hear(net, 6, event.ToInclude)
	net.ExpectData(1, 7, lan, "0[5] 1[8] 1[70]")
	net.Routes[5] = 1
	net.Forwarder.Rerouted([]node.RouteChange{{Root: 5, Dependent: node.None}}, why)
	net.ExpectData(1, 7, lan, "1[5 8] 1[70]")
	net.Expect()
}

func TestTransitTakesNoStateAndClearsTheBitsOfOtherWays(t *testing.T) {
	net := newRouter(t)
	if net.ExpectRelayed(4, 7, []node.RouterID{5, 6, 8}, "0[5 6] 1[8]"); net.Entries != 0 {
		t.Errorf("%d entries", net.Entries)
	}
	net.Listen(lan, 7, node.AnySource, true, why)
	net.ExpectRelayed(4, 7, []node.RouterID{8}, "1[8]")
	net.ExpectRelayed(4, 7, []node.RouterID{nodetest.Self, 8}, "3 1[8]")
}

// A report holds for 2 × 125 + 10 s, and the router looks every 125 s.
func TestASilentEdgeIsForgotten(t *testing.T) {
	net := newRouter(t)
	hear(net, 5, event.ToExclude)
	hear(net, 8, event.ToExclude)
	net.Advance(259 * time.Second)
	net.ExpectData(1, 7, lan, "0[5] 1[8]")
	hear(net, 8, event.IsExclude)
	net.Advance(126 * time.Second)
	net.ExpectData(1, 7, lan, "1[8]")
}

func TestARestartedRouterAsksAndTheOthersAnswerItAlone(t *testing.T) {
	net := newRouter(t)
	hear(net, 5, event.ToExclude)
	net.Forwarder.PowerChanged(false, why)
	net.Forwarder.PowerChanged(true, why)
	net.Expect(toAllEdges("bier.query 56B")...)
	net.ExpectData(1, 7, lan, "")

	net.Listen(lan, 7, node.AnySource, true, why)
	net.Advance(time.Second)
	net.Take()
	net.Forwarder.Receive(&node.Packet{Message: queryMessage, Wire: &event.Wire{From: 6}}, node.None, why)
	net.Expect("port0[6] bier.report 60B IS_EX G7")
}

func TestARefreshHoldsAsLongAsTheFirstReport(t *testing.T) {
	net := newRouter(t)
	hear(net, 5, event.ToExclude)
	for range 20 { // so that the refreshes meet every phase of the router's own timer
		net.Advance(259 * time.Second)
		net.ExpectData(1, 7, lan, "0[5]")
		hear(net, 5, event.IsExclude)
	}
}

func TestTheGroupsWithMembersAreReportedEveryQueryInterval(t *testing.T) {
	net := newRouter(t)
	net.Listen(lan, 7, node.AnySource, true, why)
	net.Listen(lan, 8, node.AnySource, true, why)
	net.Expect(toAllEdges("bier.report 68B TO_EX G7 TO_EX G8")...)
	hear(net, 5, event.ToExclude)
	net.Listen(lan, 7, node.AnySource, false, why)
	net.Advance(time.Second)
	net.Take()
	net.Advance(125 * time.Second)
	net.Expect(toAllEdges("bier.report 60B IS_EX G8")...)
}

func TestAnEdgeThatWasCutOffIsToldTheGroupsWhenItsRouteReturns(t *testing.T) {
	net := newRouter(t)
	net.Listen(lan, 7, node.AnySource, true, why)
	net.Advance(time.Second)
	net.Take()
	for _, port := range []node.Port{node.None, 2} {
		net.Expect()
		net.Routes[5] = port
		net.Forwarder.Rerouted([]node.RouteChange{{Root: 5, Dependent: node.None}}, why)
	}
	net.Expect("port2[5] bier.report 60B IS_EX G7")
}

func TestAFullTableDropsTheGroupsPackets(t *testing.T) {
	net := newRouter(t)
	net.Entries, net.MaxEntries = 1, 1
	hear(net, 5, event.ToExclude)
	net.ExpectData(1, 7, lan, "table_full")
	net.Entries = 0
	hear(net, 5, event.IsExclude)
	net.ExpectData(1, 7, lan, "0[5]")
}

// The 64th edge is router 69, which ends the first set.
func TestASetEndsAfterAsManyEdgesAsTheHeaderHasBits(t *testing.T) {
	net := newRouter(t)
	net.Routes[68], net.Routes[69] = 1, 1
	for _, edge := range []int32{10, 68, 69, 70} {
		hear(net, edge, event.ToExclude)
	}
	net.ExpectData(1, 7, lan, "1[68 69] 1[70]")
}

func TestEachTargetIsInOneCopyAndThoseWithNoRouteInNone(t *testing.T) {
	net := newRouter(t)
	net.Routes[11], net.Routes[12], net.Routes[13] = 0, 2, 1
	net.ExpectRelayed(4, 7, []node.RouterID{5, 8, 10, 11, 12, 13}, "0[5 11] 1[8 13] 2[12]")
	net.ExpectRelayed(4, 7, []node.RouterID{5, 8, 11}, "0[5 11] 1[8]")
	net.ExpectRelayed(4, 7, []node.RouterID{10, 14}, "")
}

func TestAnIngressServesItsOtherLANs(t *testing.T) {
	net := newRouter(t)
	net.Listen(lan, 7, node.AnySource, true, why)
	net.Listen(nodetest.SecondLAN, 7, node.AnySource, true, why)
	net.ExpectData(1, 7, lan, "4")
}
