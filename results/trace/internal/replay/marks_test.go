package replay

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/topology"
)

const r0, r1, ann, bob, server, none = 0, 1, 2, 3, 4, event.None

var (
	graft  = event.Declare(event.MessageType{Name: "test.graft", Role: event.Grafts})
	prune  = event.Declare(event.MessageType{Name: "test.prune", Role: event.Prunes})
	lists  = event.Declare(event.MessageType{Name: "test.lists", Role: event.JoinsAndPrunes})
	wraps  = event.Declare(event.MessageType{Name: "test.wraps", Phrase: "a parcel", Role: event.Wraps})
	notice = event.Declare(event.MessageType{Name: "test.notice"})
)

func pairWorld() *event.World {
	return &event.World{
		Network: &topology.Network{Routers: make([]topology.Router, 2), Links: []topology.Link{{A: 0, B: 1}}},
		Nodes: []event.Node{
			{LAN: none}, {Router: r1, LAN: none}, {Role: event.Player, LAN: 1}, {Role: event.Player, LAN: 1},
			{Role: event.Server, Router: r1, LAN: 2},
		},
		Segments: []event.Segment{{A: r0, B: r1}, {A: r0, B: none}, {A: r1, B: none}},
		Groups:   make([]event.Group, 2), Protocol: "test",
	}
}

func hop(class event.Class, m event.Message, w event.Wire) event.Event {
	return event.Event{Kind: event.Hop, Class: class, Message: m, Source: ann, Peer: r1, Wire: &w, Arrival: time.Millisecond}
}

func TestEachEventGetsItsMarks(t *testing.T) {
	multicast := event.Wire{From: ann, To: none}
	general := hop(event.Membership, event.IGMPQuery, multicast)
	general.Group = none
	for i, c := range []struct {
		event.Event
		want string // each mark's type, group and source, and then any addresses
	}{
		{event.Event{Kind: event.Move}, "move 0 -1"},
		{event.Event{Kind: event.Move, Reason: event.Absent}, "absent 0 -1"},
		{event.Event{Kind: event.Join}, "join 0 -1"},
		{event.Event{Kind: event.Leave}, "leave 0 -1"},
		{event.Event{Kind: event.Branch, Peer: none, Reason: event.Up, Source: ann}, "listen 0 -1"},
		{event.Event{Kind: event.Branch, Peer: none, Reason: event.Down}, "silence 0 -1"},
		{event.Event{Kind: event.Branch, Reason: event.Up, Cause: 1, Source: ann}, "up 0 2"},
		{event.Event{Kind: event.Branch, Reason: event.Up, Source: ann}, "expiry 0 2"},
		{event.Event{Kind: event.Branch, Reason: event.Down, Source: ann}, "down 0 2"},
		{event.Event{Kind: event.Fault, Reason: event.Down}, "fault 0 -1"},
		{event.Event{Kind: event.Fault, Reason: event.Up}, "repair 0 -1"},
		{event.Event{Kind: event.Miss, Source: ann}, "miss 0 2"},
		{event.Event{Kind: event.Drop, Class: event.Session, Source: ann}, "drop 0 -1"},
		{event.Event{Kind: event.Drop, Class: event.Membership, Source: ann}, "drop 0 -1"},
		{event.Event{Kind: event.Drop, Class: event.Routing}, ""},
		{event.Event{Kind: event.Deliver}, ""},
		{hop(event.Data, event.GameUpdate, multicast), "data 0 2"},
		{hop(event.Discovery, event.GameDiscovery, multicast), "data 0 2"},
		{hop(event.Data, event.GameUpdate, event.Wire{From: ann, To: bob}), "unicast 0 2 [2 3 2]"},
		{hop(event.Data, event.GameUpdate, event.Wire{From: server, To: bob}), "relay 0 3 [4 3 2]"},
		{hop(event.Data, event.GameInput, event.Wire{From: ann, To: server}), "input 0 2 [2 4 2]"},
		{hop(event.Data, event.GameSnapshot, event.Wire{From: server, To: bob}), "snapshot 0 3 [4 3 2]"},
		{hop(event.Data, wraps, event.Wire{To: none, Inner: event.GameUpdate, Targets: []int32{r1}}), "wrapped 0 2 [0 -1 2 1]"},
		{hop(event.Session, event.SessionJoin, event.Wire{From: bob, To: server}), "session 0 3 [3 4 2]"},
		{hop(event.Tree, graft, multicast), "graft 0 2"},
		{hop(event.Tree, prune, multicast), "prune 0 2"},
		{hop(event.Tree, notice, multicast), "control 0 2"},
		{hop(event.Membership, notice, multicast), "control 0 -1"},
		{hop(event.Routing, notice, multicast), ""},
		{hop(event.Tree, lists, event.Wire{To: none, Groups: []event.JoinPrune{
			{Group: 1, Joins: []event.TreeSource{{Host: none}}, Prunes: []event.TreeSource{{Host: bob}}},
		}}), "pimJoin 1 -1; pimPrune 1 3"},
		{hop(event.Membership, event.IGMPReport, multicast), "report 0 -1"},
		{hop(event.Membership, event.IGMPLeave, multicast), "unreport 0 -1"},
		{hop(event.Membership, event.IGMPQuery, multicast), "query 0 -1"},
		{general, ""},
		{hop(event.Membership, event.IGMPReport, event.Wire{To: none, Records: []event.Record{
			{Type: event.ToInclude}, {Type: event.ToInclude, Group: 1, Sources: []int32{ann}}, {Type: event.Block},
		}}), "unreport 0 -1; report 1 -1; unreport 0 -1"},
	} {
		var got []string
		for _, m := range appendMarks(nil, pairWorld(), &c.Event, c.Source) {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %d %d %v", markNames[m.kind], m.group, m.source, m.addresses), " []"))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("event %d, a %v: got %q, want %q", i, c.Kind, got, c.want)
		}
	}
}

func TestAGatewayIsAttachedToTheRelayThatItLastAddressed(t *testing.T) {
	var events []event.Event
	for _, h := range [][3]int32{{ann, ann, r0}, {r0, r0, ann}, {ann, ann, r1}, {r0, r0, ann}, {ann, ann, bob}, {r0, r0, r1}} {
		e := hop(event.Routing, notice, event.Wire{From: h[1], To: h[2]})
		e.Node = h[0]
		events = append(events, e)
	}
	var got []string
	for _, m := range record(t, pairWorld(), Options{Budget: 100}, events).store.marks {
		got = append(got, fmt.Sprint(markNames[m.kind], " ", m.node, m.peer))
	}
	if want := "[attach 2 0 attach 2 1]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestAnUpdatesMakerIsKnownForAWhile(t *testing.T) {
	var o origins
	for id, at := range []time.Duration{0, 9, 18, 27, 36} {
		o.of(&event.Event{Kind: event.Update, ID: uint64(id + 1), Time: at * time.Second, Node: bob})
	}
	for update, want := range []int32{server, server, server, bob, bob, bob} {
		if got := o.of(&event.Event{Kind: event.Hop, Update: uint64(update), Source: server}); got != want {
			t.Errorf("update %d is by %d, want %d", update, got, want)
		}
	}
}

func TestThePageHoldsItsWindowAndCountsAllMisses(t *testing.T) {
	miss := func(at time.Duration) event.Event {
		return event.Event{Kind: event.Miss, Time: at, Node: bob, Source: ann}
	}
	sent := hop(event.Data, event.GameUpdate, event.Wire{From: ann, To: bob})
	sent.Time, sent.Arrival, sent.Peer = time.Second, time.Second+250*time.Microsecond, none
	w := record(t, pairWorld(), Options{From: time.Second, To: 2 * time.Second, Filtered: true, Budget: 100},
		[]event.Event{miss(0), sent, miss(1500 * time.Millisecond), miss(2 * time.Second)})
	w.RecordEntry(&event.Entry{Time: 1600 * time.Millisecond, Source: ann, Incoming: 1, Outgoing: []int32{0}})
	w.RecordEntry(&event.Entry{Time: 2 * time.Second, Source: ann, Removed: true})
	p := w.page()
	want := [][]int64{
		{1_000_000, int64(markUnicast), r0, bob, 0, 0, ann, 250, int64(event.GameUpdate), ann, bob, ann},
		{1_500_000, int64(markMiss), bob, 0, 0, 0, ann, 0, 0},
		{1_600_000, int64(markEntry), r0, none, none, 0, ann, 1, 0},
	}
	if fmt.Sprint(p.Marks) != fmt.Sprint(want) || len(p.Entries) != 1 || len(p.Entries[0].Outgoing) != 1 {
		t.Errorf("got the marks %v and entries %v, want %v", p.Marks, p.Entries, want)
	}
	if p.Start != 1_000_000 || p.End != 1_600_001 || !p.Partial || p.Nodes[bob].Misses != 3 {
		t.Errorf("from %d to %d, partial is %v, and bob has %d misses", p.Start, p.End, p.Partial, p.Nodes[bob].Misses)
	}
	if p.Floods || p.Messages[wraps] != (message{"test.wraps", "a parcel", true}) || p.Messages[graft].Wraps {
		t.Errorf("floods is %v, and the wrapper is %v", p.Floods, p.Messages[wraps])
	}
	w.world.Floods = true
	if !w.page().Floods {
		t.Error("the page does not know that the protocol floods")
	}
}

func TestWhatAMarkHoldsBesideItsType(t *testing.T) {
	instant := hop(event.Data, event.GameUpdate, event.Wire{To: none})
	instant.Arrival = 0
	shared := hop(event.Tree, lists, event.Wire{To: none, Groups: []event.JoinPrune{
		{Joins: []event.TreeSource{{Host: none, Shared: true}}},
	}})
	for want, e := range map[[2]int64]event.Event{
		{2500, 7500}:                        {Kind: event.Move, X: 0.25, Y: 0.75},
		{1, int64(event.GameUpdate)}:        instant,
		{1000, 1}:                           shared,
		{int64(event.Outage), int64(prune)}: {Kind: event.Drop, Reason: event.Outage, Message: prune},
	} {
		if m := appendMarks(nil, pairWorld(), &e, e.Source)[0]; [2]int64{m.a, m.b} != want {
			t.Errorf("a %s holds %d and %d, want %v", markNames[m.kind], m.a, m.b, want)
		}
	}
}

func TestAPacketThatIsPassedOnNamesTheMakerOfItsUpdate(t *testing.T) {
	passed := hop(event.Data, event.GameUpdate, event.Wire{From: ann, To: none})
	passed.Update = 7
	events := []event.Event{{Kind: event.Update, ID: 7, Node: bob}, passed}
	got := record(t, pairWorld(), Options{Budget: 10}, events).store.marks[0].addresses
	if fmt.Sprint(got) != "[2 -1 3]" {
		t.Errorf("the addresses are %v, want ann, none and bob", got)
	}
}

func TestOnlyAHopBetweenAHostAndARouterIsOfATunnel(t *testing.T) {
	sent := hop(event.Data, notice, event.Wire{From: ann, To: r1})
	sent.Kind = event.Send
	for i, e := range []event.Event{
		sent, hop(event.Data, notice, event.Wire{From: ann, To: none}),
		hop(event.Data, notice, event.Wire{From: none, To: ann}),
	} {
		if gateway, relay, found := tunnelEnds(pairWorld(), &e); found {
			t.Errorf("event %d is of a tunnel from %d to %d", i, gateway, relay)
		}
	}
}

func TestAGatewayIsAttachedOnceWhateverThePacketsShown(t *testing.T) {
	first := hop(event.Routing, notice, event.Wire{From: r1, To: ann})
	again := hop(event.Routing, notice, event.Wire{From: ann, To: r1})
	first.Node, again.Node = r1, ann
	marks := record(t, pairWorld(), Options{Budget: 10}, []event.Event{first, again}).page().Marks
	want := [][]int64{{0, int64(markAttach), ann, r1, none, none, none, 0, 0}}
	if fmt.Sprint(marks) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", marks, want)
	}
}

func TestAFilterOfGroupsKeepsWhatHasNoGroup(t *testing.T) {
	w := record(t, pairWorld(), Options{Budget: 10}, nil)
	w.Group = func(group int32) bool { return group == 1 }
	for _, group := range []int32{0, 1, none} {
		w.RecordEntry(&event.Entry{Group: group, Source: none, Removed: true})
	}
	marks := w.store.marks
	if len(marks) != 2 || marks[0].group != 1 || marks[1].group != none || marks[0].kind != markErased {
		t.Errorf("kept %+v, want the erasures of group 1 and of none", marks)
	}
}

func TestTheHostsOfALANShareATreeUntilOneHasAnEntry(t *testing.T) {
	world := pairWorld()
	roots := func(w *Writer) string { return fmt.Sprint(w.store.roots) }
	if got := roots(record(t, world, Options{}, nil)); got != "[0 1 2 3 4]" {
		t.Errorf("by host, the roots are %s", got)
	}
	world.BySubnet = true
	w := record(t, world, Options{Budget: 10}, nil)
	if got := roots(w); got != "[0 1 2 2 4]" {
		t.Errorf("by LAN, the roots are %s", got)
	}
	if w.RecordEntry(&event.Entry{Source: bob}); roots(w) != "[0 1 2 3 4]" {
		t.Errorf("with an entry of bob's, the roots are %s", roots(w))
	}
}
