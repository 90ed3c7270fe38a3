package pim

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/multicast/pimlink"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

const registered = "tunnel0+28B"

func atRendezvous(c *setup.Config) { pimlink.Rendezvous.Set(&c.Values, int(nodetest.Self)) }
func neverSwitch(c *setup.Config)  { SPTSwitch.Set(&c.Values, Never) }

// stop has the rendezvous point stop the registers of host 1.
func (f *fixture) stop(g node.Group) {
	f.Forwarder.Receive(&node.Packet{Message: registerStopMessage, Source: 1, Group: g}, 0, why)
}

func (f *fixture) expectState(entries, records int) {
	f.T.Helper()
	if got := f.Forwarder.Leftovers(); f.Entries != entries || got != records {
		f.T.Fatalf("at %v there are %d entries and %d records, want %d and %d",
			f.Now(), f.Entries, got, entries, records)
	}
}

func (f *fixture) expectTunnels(source node.HostID, want bool) {
	f.T.Helper()
	w := f.Forwarder.(node.Wrapper)
	if got, elsewhere := w.Tunnels(source, 7, 0), w.Tunnels(source, 7, 5); got != want || elsewhere {
		f.T.Errorf("at %v S%d is registered: %t, want %t; to another router: %t", f.Now(), source, got, want, elsewhere)
	}
}

// §4.4.1: the pause is 30 to 90 s, and the probe comes 5 s before its end.
func TestProbesAreSpreadOverThePauseAndALateStopDoesNotMoveThem(t *testing.T) {
	f := newFixture(t)
	for g := range node.Group(200) {
		f.ExpectData(1, g, lan, registered)
		f.stop(g)
	}
	f.Advance(20 * second)
	for g := range node.Group(200) {
		f.stop(g)
	}
	f.Advance(100 * second)
	probes := f.Take()
	if len(probes) != 200 {
		t.Fatalf("%d probes, want 200", len(probes))
	}
	nodetest.Between(t, "the first probe", probes[0].At, 25*second, 28*second)
	nodetest.Between(t, "the last probe", probes[199].At, 82*second, 85*second)
}

func TestAnAnsweredProbeKeepsTheRegistersOff(t *testing.T) {
	f := newFixture(t)
	f.ExpectData(1, 7, lan, registered)
	f.ExpectData(11, 7, lan, registered)
	f.stop(7)
	for range 600 {
		f.Advance(second)
		for range f.Take() {
			f.stop(7)
		}
		f.ExpectData(1, 7, lan, "")
		f.ExpectData(11, 7, lan, registered)
	}
	f.expectTunnels(1, false)
	f.expectTunnels(11, true)
}

func TestASourceThatFallsSilentWillBeRegisteredAgain(t *testing.T) {
	f := newFixture(t, func(c *setup.Config) { Keepalive.Set(&c.Values, 20*second) })
	f.expectTunnels(1, true)
	f.hear(2, 7, sources(false, 1), nil)
	f.expectTunnels(1, true)
	f.ExpectData(1, 7, lan, "2 "+registered)
	f.stop(7)
	f.Advance(20*second - 1)
	f.expectTunnels(1, false)
	f.expectState(1, 2)
	f.Advance(1)
	f.expectTunnels(1, true)
	f.expectState(1, 1)
	if want := []string{"S1 G7 port2 true", "S1 G7 router0"}; !slices.Equal(f.Branches, want) {
		t.Errorf("the branches are %q, want %q", f.Branches, want)
	}
}

func TestTheTableShowsARegisterOrItsPause(t *testing.T) {
	f := newFixture(t)
	f.Listen(lan, 7, 1, true, why) // which has heard the source itself
	f.hear(2, 7, sources(false, 1), nil)
	f.ExpectData(1, 7, lan, "2 "+registered)
	f.expectEntry(1, 7, node.Entry{In: lan, Out: []node.Port{2}, Flags: []string{"spt", "registering"},
		Timers: []node.EntryTimer{
			{Name: "keepalive", Port: node.None, Ends: 210 * second, Restart: 210 * second},
			{Name: "join", Port: 2, Ends: 210 * second},
		}})
	if e, _ := f.Forwarder.Entry(1, 7); !slices.Equal(e.Tunnels, []node.RouterID{0}) {
		t.Errorf("it tunnels to %v, want the rendezvous point", e.Tunnels)
	}
	f.stop(7)
	e, _ := f.Forwarder.Entry(1, 7)
	f.Advance(85 * second)
	probe := f.Expect("router0 pim.null_register 48B S1 G7")[0]
	if want := (node.EntryTimer{Name: "register-stop", Port: node.None, Ends: probe.At}); e.Timers[1] != want ||
		e.Tunnels != nil {
		t.Errorf("the entry is %+v, want no tunnel and %+v", e, want)
	}
	f.Forwarder.PowerChanged(false, why)
	f.expectState(0, 0)
}

// §4.11: after a Register-Stop, three pauses and a probe's 5 s.
func TestTheRendezvousPointRemembersAStoppedSourceBetweenItsProbes(t *testing.T) {
	f := newFixture(t, atRendezvous, func(c *setup.Config) { Keepalive.Set(&c.Values, time.Minute) })
	f.Forwarder.Receive(&node.Packet{Message: nullRegisterMessage, Source: 5, Group: 7}, 1, why)
	f.Expect("router5 pim.register_stop 38B S5 G7")
	f.Advance(185*second - 1)
	f.hear(2, 7, star, nil)
	f.Expect("port1 pim.join_prune 54B G7 +S5")
	f.Advance(1)
	f.Expect("port1 pim.join_prune 54B G7 -S5")
}

func TestARendezvousPointThatCannotJoinLetsTheRegistersGoOn(t *testing.T) {
	unwilling, full := newFixture(t, atRendezvous, neverSwitch), newFixture(t, atRendezvous)
	full.MaxEntries = 1
	for _, f := range []*fixture{unwilling, full} {
		f.hear(2, 7, star, nil)
		f.ExpectData(5, 7, node.None, "2")
		f.ExpectData(5, 8, node.None, "")
		f.Expect()
		f.expectState(1, 1)
	}
}

func TestTheRendezvousPointDoesNotRegisterItsOwnSources(t *testing.T) {
	f := newFixture(t, atRendezvous)
	f.hear(2, 7, star, nil)
	f.ExpectData(1, 7, lan, "2")
	f.expectState(2, 1)
}

func TestASourceThatMovesAwayIsJoinedThereAndNoLongerRegistered(t *testing.T) {
	f := &fixture{Router: nodetest.NewRouter(t)}
	c := setuptest.Plain()
	pimlink.Rendezvous.Set(&c.Values, 0)
	run := node.Run{Config: &c, SourceSpecific: func(node.Group) bool { return false }}
	f.Forwarder = SparseMode.New(run).Start(f.Router)
	f.hear(2, 7, sources(false, 1), nil)
	f.ExpectData(1, 7, lan, "2 "+registered)
	f.ExpectData(11, 8, lan, registered)
	f.expectState(2, 4)
	f.Moved[1], f.Routes[5] = 5, 1
	f.Forwarder.(node.Follower).HostMoved(1, nodetest.Self, why)
	f.Expect("port1 pim.join_prune 54B G7 +S1")
	f.expectState(2, 3)
}
