package bier

import (
	"reflect"
	"slices"
	"testing"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
)

func TestTheTableShowsOtherEdgesAsTunnels(t *testing.T) {
	net := newRouter(t)
	net.Listen(lan, 7, node.AnySource, true, why)
	for _, edge := range []int32{8, 5, 8} {
		hear(net, edge, event.ToExclude)
	}
	want := node.Entry{In: node.None, Out: []node.Port{lan}, Tunnels: []node.RouterID{5, 8}, Flags: []string{"bier"}}
	if got, ok := net.Forwarder.Entry(node.AnySource, 7); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("the entry is %+v, want %+v", got, want)
	}
	if want := []string{"S-1 G7 router8", "S-1 G7 router5"}; !slices.Equal(net.Branches, want) {
		t.Errorf("the branches are %q, want %q", net.Branches, want)
	}
	for _, flow := range []node.Flow{node.FlowOf(5, 7), node.FlowOf(node.AnySource, 8)} {
		if got, ok := net.Forwarder.Entry(flow.Source(), flow.Group()); ok {
			t.Errorf("S%d G%d has the entry %+v", flow.Source(), flow.Group(), got)
		}
	}
	for only, id := range map[node.Group]node.Group{node.None: 7, 8: 8} {
		if got := net.Forwarder.Flows(only); !slices.Equal(got, []node.Flow{node.FlowOf(node.AnySource, id)}) {
			t.Errorf("the flows of group %d are %v, want that of group %d", only, got, id)
		}
	}
}

func TestAPacketTunnelsToTheMembersThatHaveARoute(t *testing.T) {
	net := newRouter(t)
	hear(net, 5, event.ToExclude)
	hear(net, 10, event.ToExclude)
	w := net.Forwarder.(node.Wrapper)
	got := []bool{w.Tunnels(1, 7, 5), w.Tunnels(1, 7, 6), w.Tunnels(1, 7, 10), w.Tunnels(1, 8, 5)}
	if want := []bool{true, false, false, false}; !slices.Equal(got, want) {
		t.Errorf("to a member, another edge, a member with no route and for another group: %v, want %v", got, want)
	}
}

func TestAGroupWithNoPlaceInTheTableShowsNothingAndFreesNothing(t *testing.T) {
	net := newRouter(t)
	net.Entries, net.MaxEntries = 1, 1
	net.Listen(lan, 7, node.AnySource, true, why)
	hear(net, 5, event.ToExclude)
	_, shown := net.Forwarder.Entry(node.AnySource, 7)
	tunnels, out := net.Forwarder.(node.Wrapper).Tunnels(1, 7, 5), net.Forwarder.Outgoing(5, 7, node.None, nil)
	if net.Forwarder.PowerChanged(false, why); shown || tunnels || len(out) > 0 || net.Entries != 1 {
		t.Errorf("shown %t, tunnels %t, ports %v, and %d other entries are left of 1", shown, tunnels, out, net.Entries)
	}
}
