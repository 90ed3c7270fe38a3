package dvmrp

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/setup/setuptest"
)

// Host 5 sends to group 7 from beyond port 0. The times are the draft's defaults.

const (
	second    = time.Second
	lan       = nodetest.FirstLAN
	pruneSent = "port0 dvmrp.prune 40B S5 G7"
	graftSent = "port0 dvmrp.graft 36B S5 G7"
)

var why node.Cause

type fixture struct{ *nodetest.Router }

// flooded returns a router through which the first packet has passed.
func flooded(t *testing.T) fixture {
	c, net := setuptest.Plain(), nodetest.NewRouter(t)
	net.Forwarder = Part.New(node.Run{Config: &c}).Start(net)
	net.ExpectData(5, 7, 0, "1 2")
	net.Expect()
	return fixture{net}
}

// cutOff returns one that both dependents have pruned, for two hours.
func cutOff(t *testing.T) fixture {
	f := flooded(t)
	f.hear(pruneMessage, 1, 2*time.Hour)
	f.hear(pruneMessage, 2, 2*time.Hour)
	nodetest.Between(t, "its prune's lifetime", f.Expect(pruneSent)[0].Duration, time.Hour, 2*time.Hour)
	return f
}

func (f fixture) hear(m event.Message, in node.Port, lifetime time.Duration) {
	f.Forwarder.Receive(&node.Packet{Message: m, Source: 5, Group: 7, Duration: lifetime}, in, why)
}

func (f fixture) reroute(via node.Port) {
	f.Routes[5] = via
	f.Forwarder.Rerouted([]node.RouteChange{{Root: 5, Dependent: node.None}}, why)
}

func (f fixture) expectEntries(want int) {
	f.T.Helper()
	if f.Entries != want || want == 0 && f.Forwarder.Leftovers() != 0 {
		f.T.Fatalf("at %v there are %d entries and %d records, want %d", f.Now(), f.Entries, f.Forwarder.Leftovers(), want)
	}
}

func TestFloodsDependentsAndMembersFromTheRightPortOnly(t *testing.T) {
	f := flooded(t)
	f.ExpectData(5, 7, 1, "")
	f.Listen(nodetest.SecondLAN, 7, node.AnySource, true, why)
	f.ExpectData(5, 7, 0, "1 2 4")
	f.Leaves[2] = true
	f.ExpectData(6, 7, 0, "1 4")
	f.Listen(lan, 7, node.AnySource, true, why)
	f.ExpectData(1, 7, lan, "0 1 4") // a source of its own, whose LAN has heard it
	f.Expect()
	f.expectEntries(3)
}

func TestAPruneNeverOutlivesThoseThatItRestsOn(t *testing.T) {
	f := flooded(t)
	f.hear(pruneMessage, 0, time.Hour) // not from a dependent
	f.hear(pruneMessage, 1, 100*second)
	f.ExpectData(5, 7, 0, "2")
	f.Advance(30 * second)
	f.Expect()
	f.hear(pruneMessage, 2, time.Hour)
	if got := f.Expect(pruneSent)[0].Duration; got != 70*second {
		t.Errorf("the prune is for %v, want 70s", got)
	}
	f.Advance(70 * second)
	f.ExpectData(5, 7, 0, "1")
	f.Expect()
}

func TestPrunesAreRepeatedWithBackOffWhileDataComes(t *testing.T) {
	f := cutOff(t)
	for range 700 {
		f.Advance(second / 10)
		f.ExpectData(5, 7, 0, "")
	}
	sent, last := f.Take(), time.Duration(0)
	if len(sent) < 4 || len(sent) > 5 {
		t.Fatalf("sent %v in 70 s", sent)
	}
	for i, s := range sent { // 3 s, doubled each time, give or take half
		nodetest.Between(t, "the wait", s.At-last, 3*second<<i/2, 9*second<<i/2+second/10)
		last = s.At
	}
}

func TestAGraftIsRepeatedUntilItsUpstreamAcknowledges(t *testing.T) {
	f := cutOff(t)
	f.Listen(lan, 7, node.AnySource, true, why)
	f.hear(ackMessage, 1, 0) // from the wrong neighbour
	f.Advance(40 * second)
	nodetest.At(t, f.Expect(slices.Repeat([]string{graftSent}, 4)...), 0, 5, 15, 35)
	f.hear(ackMessage, 0, 0)
	f.Advance(10 * time.Minute)
	f.Expect()
	f.ExpectData(5, 7, 0, "3")
	f.Listen(lan, 7, node.AnySource, false, why)
	f.Expect(pruneSent)
}

func TestAStaleAckExcusesABranchEvenAfterItsEntryHasGone(t *testing.T) {
	for acknowledged, want := range map[int]node.Flaws{0: node.MayStarve | node.MayLeak, 2: 0} {
		f := cutOff(t)
		for _, joins := range []bool{true, false, true} {
			f.Listen(lan, 7, node.AnySource, joins, why)
		}
		ack := f.Expect(graftSent, pruneSent, graftSent)[acknowledged].Packet
		ack.Message = ackMessage
		f.Forwarder.Receive(&ack, 0, why)
		f.Advance(3 * time.Hour)
		if f.expectEntries(0); f.Forwarder.(node.Flawed).KnownFlaws(5, 7) != want {
			t.Errorf("after the ack of message %d the excuse is %v, want %v", acknowledged, f.Forwarder.(node.Flawed).KnownFlaws(5, 7), want)
		}
	}
}

func TestAGraftIsAlwaysAcknowledgedAndPassedOnOnlyIfPruned(t *testing.T) {
	f := cutOff(t)
	f.hear(graftMessage, 2, 0)
	f.Expect("port2 dvmrp.graft_ack 36B S5 G7", graftSent)
	f.ExpectData(5, 7, 0, "2")
	f.hear(graftMessage, 1, 0)
	f.Expect("port1 dvmrp.graft_ack 36B S5 G7")
	f.ExpectData(5, 7, 0, "1 2")
	f.Forwarder.Receive(&node.Packet{Message: graftMessage, Source: 6, Group: 8}, 1, why)
	f.Expect("port1 dvmrp.graft_ack 36B S6 G8")
}

func TestALostRouteFlushesItsEntriesWithTheirPrunesAndGrafts(t *testing.T) {
	f := cutOff(t)
	f.ExpectData(6, 7, 0, "1 2")
	f.Listen(lan, 7, node.AnySource, true, why)
	f.Expect(graftSent)
	f.ExpectData(5, 7, 0, "3")
	f.reroute(node.None)
	f.expectEntries(1) // the other source's
	f.Advance(time.Minute)
	f.ExpectData(5, 7, 0, "")
	f.Expect()
	f.reroute(0)
	f.ExpectData(5, 7, 0, "1 2 3")
}

func TestANewUpstreamIsToldHowThingsStand(t *testing.T) {
	f := flooded(t)
	f.reroute(2)
	f.Expect("port2 dvmrp.graft 36B S5 G7")
	f.ExpectData(5, 7, 0, "")
	f.ExpectData(5, 7, 2, "0 1")
	f.Leaves[0], f.Leaves[2] = true, true
	f.reroute(1)
	f.Expect("port1 dvmrp.prune 40B S5 G7")
}

func TestANeighbourThatDependsAnewLosesItsPrune(t *testing.T) {
	f := cutOff(t)
	f.Forwarder.Rerouted([]node.RouteChange{{Root: 5, Dependent: 1}}, why)
	f.Expect(graftSent)
	f.ExpectData(5, 7, 0, "1")
}

func TestAnEntryLastsWhileItHasDataOrPrunes(t *testing.T) {
	f := flooded(t)
	for range 10 {
		f.Advance(299 * second)
		f.expectEntries(1)
		f.ExpectData(5, 7, 0, "1 2")
	}
	f.Advance(450 * second) // the lifetime of 300 s, and one sweep
	f.expectEntries(0)

	f = cutOff(t)
	f.Advance(2*time.Hour - second)
	f.expectEntries(1)
	f.Advance(time.Hour)
	f.expectEntries(0)
}

func TestAFullTableDropsAndARestartEmptiesIt(t *testing.T) {
	f := flooded(t)
	f.MaxEntries = 1
	f.ExpectData(6, 7, 0, "table_full")
	f.Forwarder.PowerChanged(false, why)
	f.expectEntries(0)
	f.ExpectData(6, 7, 0, "1 2")
}

func TestRoutersThatShareATreeKeepTheirOwnPrunes(t *testing.T) {
	routers := routersFrom(t, 2, 3)
	for _, f := range routers {
		f.ExpectData(5, 7, 0, "1 2")
	}
	routers[1].hear(pruneMessage, 1, time.Hour)
	routers[2].hear(pruneMessage, 1, time.Hour)
	routers[2].hear(pruneMessage, 2, time.Hour)
	routers[0].Forwarder.Receive(&routers[2].Expect(pruneSent)[0].Packet, 2, why)
	for i, want := range []string{"1", "2", ""} {
		routers[i].ExpectData(5, 7, 0, want)
	}
}

func TestABranchIsSetOnlyWhenItChanges(t *testing.T) {
	f := flooded(t)
	f.hear(graftMessage, 1, 0)
	f.hear(pruneMessage, 0, time.Hour)
	f.hear(pruneMessage, 1, time.Hour)
	f.hear(pruneMessage, 1, time.Minute)
	f.Advance(time.Minute)
	if want := []string{"S5 G7 port1 false", "S5 G7 port1 true"}; !slices.Equal(f.Branches, want) {
		t.Errorf("the branches are %q, want %q", f.Branches, want)
	}
}

func TestALeafPrunesAtTheFirstPacketForOneToTwoHours(t *testing.T) {
	f := flooded(t)
	f.Leaves[1], f.Leaves[2] = true, true
	var lifetimes []time.Duration
	for g := range node.Group(100) {
		f.ExpectData(6, g, 0, "")
		lifetimes = append(lifetimes, f.Take()[0].Duration)
	}
	nodetest.Between(t, "the shortest", slices.Min(lifetimes), 60*time.Minute, 65*time.Minute)
	nodetest.Between(t, "the longest", slices.Max(lifetimes), 115*time.Minute, 120*time.Minute)
}

func TestARepeatedPruneEndsWithTheFirstAndNoneIsForLessThanASecond(t *testing.T) {
	f := flooded(t)
	f.hear(pruneMessage, 1, 100*second)
	f.hear(pruneMessage, 2, 100*second)
	f.Take()
	f.Advance(30*second + second/2)
	f.ExpectData(5, 7, 0, "")
	if got := f.Expect(pruneSent)[0].Duration; got != 69*second {
		t.Errorf("the repeat is for %v, want the whole seconds of 69.5", got)
	}
	f.Advance(69 * second)
	f.ExpectData(5, 7, 0, "")
	f.hear(graftMessage, 1, 0)
	f.hear(pruneMessage, 1, time.Hour)
	f.Expect("port1 dvmrp.graft_ack 36B S5 G7", graftSent)
}

func TestEachGraftKeepsItsOwnTimesAndItsMotive(t *testing.T) {
	f := cutOff(t)
	f.Leaves[1], f.Leaves[2] = true, true
	f.ExpectData(5, 8, 0, "")
	f.Take()
	f.Listen(lan, 7, node.AnySource, true, why)
	f.Advance(2 * second)
	f.Listen(lan, 8, node.AnySource, true, node.Cause{Motive: node.Repair})
	f.Advance(15 * second)
	sent := f.Expect(slices.Repeat([]string{graftSent, "port0 dvmrp.graft 36B S5 G8"}, 3)...)
	if nodetest.At(t, sent, 0, 2, 5, 7, 15, 17); sent[5].Motive != node.Repair {
		t.Errorf("the last graft has the motive %v, want that of the first", sent[5].Motive)
	}
}

func TestAWaitDoublesUpToAWeek(t *testing.T) {
	const day = 24 * time.Hour
	for tries, want := range []time.Duration{day, 2 * day, 4 * day, 7 * day, 7 * day} {
		if got := doubled(day, uint8(tries)); got != want {
			t.Errorf("after %d tries the wait is %v, want %v", tries, got, want)
		}
	}
}

func TestALANGetsOneCopyWhateverSourcesItsMembersName(t *testing.T) {
	f := flooded(t)
	f.Listen(nodetest.SecondLAN, 7, 8, true, why)
	f.Listen(nodetest.SecondLAN, 7, 9, true, why)
	f.ExpectData(5, 7, 0, "1 2 4")
	f.Listen(lan, 7, 9, true, why)
	f.ExpectData(5, 7, 0, "1 2 3 4")
}

func TestAFlowIsCachedFromItsSecondPacketOn(t *testing.T) {
	f := flooded(t)
	f.Asked = 0
	for range 5 {
		f.ExpectData(6, 7, 0, "1 2")
	}
	if f.Asked != 2 {
		t.Errorf("the protocol has seen %d packets, want 2", f.Asked)
	}
}
