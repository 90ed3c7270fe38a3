package igmp

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

func listenerTo(source node.HostID) node.Listener { return node.Listener{Port: lan, Source: source} }

// RFC 3376 §6.6.3.2.
func TestV3RouterRepeatsAnsweredSourcesApartWithTheSFlag(t *testing.T) {
	net, router := startQuerier(t, protocol(3))
	router.Receive(report(1, event.Allow, 5, 6), lan, why)
	router.Receive(report(1, event.Block, 5, 6), lan, why)
	router.Receive(report(11, event.IsInclude, 6), lan, why)
	net.Advance(2 * second)
	net.Expect("port3 igmp.query 44B G7 S5 S6", "port3 igmp.query 40B G7 S6 suppress", "port3 igmp.query 40B G7 S5")
	net.ExpectListeners(7, listenerTo(6))
}

// §6.4.2.
func TestV3RouterDoubtsAllThatAChangeToIncludeLeavesOut(t *testing.T) {
	net, router := startQuerier(t, protocol(3))
	router.Receive(report(1, event.Block, 5), lan, why) // of a group that it does not know
	router.Receive(report(1, event.Allow, 5), lan, why)
	router.Receive(report(1, event.ToExclude), lan, why)
	router.Receive(report(1, event.ToInclude, 6), lan, why)
	net.Expect("port3 igmp.query 36B G7", "port3 igmp.query 40B G7 S5")
	net.Advance(2 * second)
	net.ExpectListeners(7, listenerTo(6))
}

// §6.6.3: a group is asked about at each leave, and a source only if its timer is above the last member query time.
func TestARepeatedLeaveNeverProlongsTheCheck(t *testing.T) {
	for _, c := range []struct {
		join, leave *node.Packet
		queries     []float64
	}{
		{report(1, event.ToExclude), report(1, event.ToInclude), []float64{0, 0, 0.5, 1.5}},
		{report(1, event.Allow, 5), report(1, event.Block, 5), []float64{0, 1}},
	} {
		net, router := startQuerier(t, protocol(3))
		router.Receive(c.join, lan, why)
		for _, wait := range []time.Duration{0, second / 2, 3 * second / 2} {
			router.Receive(c.leave, lan, why)
			net.Advance(wait)
		}
		net.ExpectListeners(7)
		nodetest.At(t, net.Take(), c.queries...)
	}
}

// 576 bytes hold 36 of headers and 135 sources.
func TestV3QueriesAreSplitAtTheMTU(t *testing.T) {
	net, router := startQuerier(t, protocol(3, smallMTU))
	router.Receive(report(1, event.Allow, manySources(136)...), lan, why)
	router.Receive(report(1, event.ToInclude), lan, why)
	if got, want := sizes(net.Take()), []uint16{576, 40}; !slices.Equal(got, want) {
		t.Errorf("the queries have %v bytes, want %v", got, want)
	}
}

func TestEveryQueryOfACheckHasTheCauseOfItsLeave(t *testing.T) {
	for _, answered := range []bool{false, true} {
		net, router := startQuerier(t, protocol(3))
		router.Receive(report(1, event.ToExclude), lan, why)
		router.Receive(report(1, event.ToInclude), lan, node.Cause{Motive: node.Repair})
		if answered {
			router.Receive(report(11, event.IsExclude), lan, why)
		}
		net.Advance(2 * second)
		if sent := net.Take(); len(sent) != 2 || sent[1].Motive != node.Repair || sent[1].Duration != second {
			t.Errorf("answered %t: the queries are %+v, want two for a repair, to be answered in 1s", answered, sent)
		}
	}
}

func TestFastLeaveDoesNotWaitForAHostThatHasFallenSilent(t *testing.T) {
	net, router := startQuerier(t, protocol(3, fastLeave))
	router.Receive(report(11, event.Allow, 5), lan, why)
	net.Advance(200 * second)
	router.Receive(report(1, event.Allow, 5), lan, why)
	router.Receive(report(1, event.Block, 5), lan, why)
	net.ExpectListeners(7, listenerTo(5))
	router.Receive(report(1, event.Allow, 5), lan, why)
	net.Advance(60 * second)
	router.Receive(report(1, event.Block, 5), lan, why)
	net.ExpectListeners(7)
}

func TestEachLANAndEachSourceHasItsOwnTimer(t *testing.T) {
	net, router := startQuerier(t, protocol(3))
	other := node.Listener{Port: nodetest.SecondLAN, Source: 5}
	router.Receive(report(1, event.Allow, 5, 6), lan, why)
	net.Advance(100 * second)
	router.Receive(report(1, event.IsInclude, 5), lan, why)
	net.Advance(100 * second)
	router.Receive(report(2, event.IsInclude, 5), other.Port, why)
	if got := router.Leftovers(); got != 2 {
		t.Errorf("%d records, want one for each LAN", got)
	}
	net.Advance(60 * second)
	net.ExpectListeners(7, listenerTo(5), other)
	net.Advance(100 * second)
	net.ExpectListeners(7, other)
}

func TestAScriptHasNoPastAndARestartRepeatsTheStartup(t *testing.T) {
	c, net := setuptest.Default(), nodetest.NewRouter(t)
	c.Script = new(setup.Script)
	router := New(&c).StartRouter(net)
	net.Expect("port3 igmp.query 32B", "port4 igmp.query 32B")
	net.Advance(1000 * second)
	net.Take()
	router.PowerChanged(true, why)
	net.Advance(200 * second)
	sent := net.Take()
	nodetest.At(t, sent, 1000, 1000, 1031.25, 1031.25, 1156.25, 1156.25)
	if sent[2].Motive != node.Repair || sent[4].Motive != node.Periodic {
		t.Errorf("the queries are %+v, want the startup's for a repair, and then periodic ones", sent)
	}
}
