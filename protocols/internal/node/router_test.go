package node_test

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
)

func TestASourceIsExpectedOnItsLANOrOnTheRouteToItsRouter(t *testing.T) {
	r := nodetest.NewRouter(t)
	r.Routes[5], r.Routes[6] = 2, node.None
	for source, want := range map[node.HostID]node.Port{11: nodetest.FirstLAN, 15: 2, 16: node.None} {
		if got := node.Toward(r, source); got != want {
			t.Errorf("host %d is expected on port %d, want %d", source, got, want)
		}
	}
}

func TestListeningPortsAreAppendedInOrderToAnyOthers(t *testing.T) {
	for _, c := range []struct{ lans, want []node.Port }{
		{nil, nil}, {[]node.Port{5}, []node.Port{5}}, {[]node.Port{5, 5}, []node.Port{5}},
		{[]node.Port{5, 4}, []node.Port{4, 5}},
	} {
		var r listening
		for _, lan := range c.lans {
			r.listeners = append(r.listeners, node.Listener{Port: lan})
		}
		others := []node.Port{9, 5, 5}
		if got := node.ListeningPorts(r, 7, others); !slices.Equal(got, slices.Concat(others, c.want)) {
			t.Errorf("listeners on %v give %v, want %v and %v", c.lans, got, others, c.want)
		}
	}
}

func TestAfterRunsOnceAndEveryAtEachInterval(t *testing.T) {
	var clock nodetest.Clock
	var got []time.Duration
	note := func(node.Cause) { got = append(got, clock.Now()) }
	node.After(&clock, 4, node.Cause{}, note)
	node.Every(&clock, 2, 5, note)
	if clock.Advance(13); !slices.Equal(got, []time.Duration{2, 4, 7, 12}) {
		t.Errorf("they run at %v, want 2, 4, 7 and 12 ns", got)
	}
}

func TestOnlyAUDPPacketAddsHeadersToItsSize(t *testing.T) {
	udp, control := node.UDP(event.GameUpdate, event.Data, 100, 3, 7), node.Control(event.IGMPLeave, event.Tree, 100)
	if udp.Bytes != 128 || udp.To != 3 || udp.Group != 7 || control.Bytes != 100 || control.To != node.None {
		t.Errorf("got %+v and %+v, want 128 and 100 bytes", udp, control)
	}
}

func TestAUseIsTimedToTheTenMillisecondsBefore(t *testing.T) {
	if got := node.UseTime(1239 * time.Millisecond); got != 1230*time.Millisecond {
		t.Errorf("got %v, want 1.23s", got)
	}
}
