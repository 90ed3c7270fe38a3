package forwarding

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/router"
)

// Leftovers is the number of its ports, so that a test can tell it from the table's own 0.
func (p *puppet) Leftovers() int { return len(p.out) }

func TestLeftoversAreTheAgentsWhileItRuns(t *testing.T) {
	f := newFixture(t, false)
	before := f.net.Forwarder.Leftovers()
	f.net.Forwarder.PowerChanged(false, why)
	if after := f.net.Forwarder.Leftovers(); before != 4 || after != 0 {
		t.Errorf("it has %d and then %d, want 4 and 0", before, after)
	}
}

func TestAHostThatMovesLosesItsEntriesAndOthersAreAskedAgain(t *testing.T) {
	f := newFixture(t, false)
	f.net.ExpectData(5, 7, 0, "1 2")
	f.net.ExpectData(6, 7, 0, "1 2")
	f.out = []node.Port{2}
	f.net.Forwarder.(node.Follower).HostMoved(5, 0, why)
	if _, kept := f.net.Forwarder.Entry(5, 7); kept || f.net.Entries != 1 {
		t.Errorf("%d entries are left, its own too: %t", f.net.Entries, kept)
	}
	f.net.ExpectData(6, 7, 0, "2")
}

func TestAnEntryShowsWhenItWillBeIdle(t *testing.T) {
	f := newFixture(t, false)
	f.net.Advance(time.Minute)
	f.send(0)
	want := node.EntryTimer{
		Name: "idle", Port: node.None, Ends: node.UseTime(time.Minute) + Lifetime, Restart: Lifetime,
	}
	if e, exists := f.net.Forwarder.Entry(5, 7); !exists || !slices.Equal(e.Timers, []node.EntryTimer{want}) {
		t.Errorf("the entry is %+v, want the timer %+v", e, want)
	}
}

func TestAChangeOfRoutesMayHaveOpenedAnyPort(t *testing.T) {
	f := newFixture(t, false)
	f.net.Advance(time.Second)
	f.net.Forwarder.Rerouted(nil, why)
	f.net.Advance(time.Second)
	if at := f.net.Forwarder.(node.Dated).OpenedAt(5, 7, 1); at != time.Second {
		t.Errorf("it opened at %v", at)
	}
}

func TestAnAgentThatHasErredIsNotStartedAgain(t *testing.T) {
	f := newFixture(t, false)
	old := f.puppet
	f.do(func() { f.KnownDown(lan) })
	f.net.Forwarder.PowerChanged(true, why)
	if f.net.ExpectData(5, 7, 0, ""); f.puppet != old || len(f.mistakes) != 1 {
		t.Errorf("the mistakes are %q", f.mistakes)
	}
}

func TestAnAgentSeesItsRouterAndSendsToOthers(t *testing.T) {
	f := newFixture(t, false)
	f.net.Down[2] = true
	f.net.Listen(lan, 7, 5, true, why)
	f.do(func() {
		if f.KnownDown(0) || !f.KnownDown(2) || len(f.Listeners(7)) != 1 || f.Locate(0).Router != 0 {
			t.Error("it sees another router")
		}
		f.SendTo(0, router.NewPacket(note, 20, 0, nil), why)
	})
	if sent := f.net.Take(); len(sent) != 1 || sent[0].Serial != 1 || f.mistakes != nil {
		t.Errorf("it has sent %v, with the mistakes %q", sent, f.mistakes)
	}
}

// attentive is an agent that notes what it is told.
type attentive struct {
	*puppet
	told *[]string
}

func (a attentive) LinkChanged(node.Port, bool, node.Cause) { *a.told = append(*a.told, "link") }

func (a attentive) Listen(node.Port, node.Group, node.HostID, bool, node.Cause) {
	*a.told = append(*a.told, "listener")
}

func (a attentive) Rerouted(changes []node.RouteChange, _ node.Cause) {
	*a.told = append(*a.told, fmt.Sprint(changes))
}

func TestTheAgentIsToldOfListenersLinksAndMoves(t *testing.T) {
	f := newFixture(t, false)
	var told []string
	hosting := f.net.Forwarder.(*table)
	hosting.agent = attentive{f.puppet, &told}
	f.net.Listen(lan, 7, 5, true, why)
	hosting.LinkChanged(0, false, why)
	hosting.HostMoved(15, 0, why)
	if want := []string{"listener", "link", "[{5 -1}]"}; !slices.Equal(told, want) {
		t.Errorf("it is told of %q, want %q", told, want)
	}
}

func TestAnUpdateOpensLinksAndLeavesLANsToIGMP(t *testing.T) {
	f := newFixture(t, false)
	f.net.Listen(lan, 7, 5, true, why)
	f.send(0)
	f.net.Branches = nil
	f.change(5, 1, lan)
	f.change(6, 1, lan)
	want := []string{"S5 G7 port-1 true", "S5 G7 port2 false", "S6 G7 port-1 true"}
	if !slices.Equal(f.net.Branches, want) {
		t.Errorf("the branches are %q, want %q", f.net.Branches, want)
	}
}

func TestAFlowMayTurnSixteenTimesBetweenUpdates(t *testing.T) {
	f := newFixture(t, false)
	f.in = node.None
	for range 2 {
		for i := range node.Port(16) {
			f.send(i % 2)
		}
		f.change(5, 2)
	}
	if f.mistakes != nil {
		t.Error(f.mistakes)
	}
}

func TestOnlyAnUnverifiedRunCachesAFlow(t *testing.T) {
	for verify, want := range map[bool]time.Duration{false: time.Second, true: 0} {
		f := newFixture(t, verify)
		f.net.Advance(time.Second)
		f.send(0)
		if got := f.net.Uncache(5, 7); got != want {
			t.Errorf("verified %t: the cache was last used at %v, want %v", verify, got, want)
		}
	}
}

func TestTheTimeOfAnUpdateIsKeptForOneToTwoSweeps(t *testing.T) {
	f := newFixture(t, false)
	dated := f.net.Forwarder.(node.Dated)
	f.net.Advance(time.Hour)
	f.change(5, 1)
	f.net.Advance(30*time.Second - 1)
	kept := dated.OpenedAt(5, 7, 1)
	f.net.Advance(31 * time.Second)
	if later := dated.OpenedAt(5, 7, 1); kept != time.Hour || later != 0 {
		t.Errorf("the port has opened at %v and then at %v, want 1h and 0s", kept, later)
	}
}
