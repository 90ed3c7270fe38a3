package dvmrp

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

func TestChangesOfSeveralRoutesMayComeInAnyOrder(t *testing.T) {
	f := cutOff(t)
	f.ExpectData(6, 7, 0, "1 2")
	f.ExpectData(8, 7, 0, "1 2")
	f.Routes[6] = 1
	f.Forwarder.Rerouted([]node.RouteChange{
		{Root: 6, Dependent: 0}, {Root: 5, Dependent: 2}, {Root: 6, Dependent: node.None}, {Root: 5, Dependent: 1},
	}, why)
	f.Expect(graftSent, "port1 dvmrp.graft 36B S6 G7")
	f.ExpectData(5, 7, 0, "1 2")
	f.ExpectData(6, 7, 1, "0 2")
	f.ExpectData(8, 7, 0, "1 2")
}

func TestPrunesOutlastAChangeOfUpstream(t *testing.T) {
	f := flooded(t)
	f.ExpectData(5, 7, 0, "1 2")
	f.hear(pruneMessage, 1, time.Hour)
	f.ExpectData(5, 7, 0, "2")
	f.reroute(2)
	f.ExpectData(5, 7, 0, "")
	f.ExpectData(5, 7, 2, "0")
}

func TestOnlyWithLearnedRoutesDoesALostRouteExcuseItsSources(t *testing.T) {
	for routing, want := range map[setup.Routing]node.Flaws{
		setup.Converged: 0, setup.DistanceVector: node.MayStarve | node.MayLeak,
	} {
		c, f := setuptest.Plain(), fixture{nodetest.NewRouter(t)}
		c.Multicast.Routing = routing
		f.Forwarder = Part.New(node.Run{Config: &c}).Start(f.Router)
		flawed := f.Forwarder.(node.Flawed)
		f.ExpectData(5, 7, 0, "1 2")
		before := flawed.KnownFlaws(5, 7)
		f.reroute(node.None)
		if got, other := flawed.KnownFlaws(15, 8), flawed.KnownFlaws(6, 7); before != 0 || got != want || other != 0 {
			t.Errorf("%s: the flaws are %v, then %v, and %v elsewhere, want 0, %v, 0",
				routing, before, got, other, want)
		}
	}
}

func TestASourcesOwnRouterKeepsItsEntryAndPrunesNobody(t *testing.T) {
	f := flooded(t)
	f.ExpectData(1, 7, lan, "0 1 2")
	f.Leaves[0], f.Leaves[1], f.Leaves[2] = true, true, true
	f.Forwarder.Rerouted([]node.RouteChange{
		{Root: 1, Dependent: 0}, {Root: 1, Dependent: 1}, {Root: 1, Dependent: 2},
	}, why)
	f.expectEntries(2)
	f.ExpectData(1, 7, lan, "")
	f.Expect()
}

func TestASourceThatMovesFloodsAnewAndItsOldMessagesAreIgnored(t *testing.T) {
	f := fixture{nodetest.NewRouter(t)}
	f.Forwarder, f.Routes[6] = Part.New(node.Run{Config: new(setuptest.Plain())}).Start(f.Router), 1
	f.ExpectData(5, 7, 0, "1 2")
	f.ExpectData(15, 7, 0, "1 2")
	f.ExpectData(6, 7, 1, "0 2")
	f.hear(pruneMessage, 2, time.Hour)
	f.Moved[5] = 6
	f.Forwarder.(node.Follower).HostMoved(5, 5, why)
	if got := f.Forwarder.Flows(node.None); !slices.Equal(got, []node.Flow{node.FlowOf(15, 7), node.FlowOf(6, 7)}) {
		t.Errorf("the flows are %v, want those of hosts 15 and 6", got)
	}
	f.ExpectData(5, 7, 1, "0 2")
	f.hear(pruneMessage, 2, time.Hour)
	f.ExpectData(5, 7, 1, "0 2")
	afterMove := node.Packet{Message: pruneMessage, Source: 5, Group: 7, Duration: time.Hour, Generation: 1}
	f.Forwarder.Receive(&afterMove, 2, why)
	f.ExpectData(5, 7, 1, "0")
	f.reroute(node.None) // to its old router
	f.expectEntries(2)
	f.ExpectData(5, 7, 1, "0")
}
