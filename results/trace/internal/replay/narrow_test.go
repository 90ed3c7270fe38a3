package replay

import (
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/topology"
)

func starWorld(players, groups int) *event.World {
	w := &event.World{
		Network: &topology.Network{Routers: make([]topology.Router, 1)}, Nodes: []event.Node{{LAN: event.None}},
		Groups: make([]event.Group, groups), Protocol: "dvmrp", BySubnet: true, End: time.Minute,
	}
	for lan := range int32(players) {
		w.Nodes = append(w.Nodes, event.Node{Role: event.Player, LAN: lan})
		w.Segments = append(w.Segments, event.Segment{B: event.None})
	}
	return w
}

func record(t *testing.T, w *event.World, o Options, events []event.Event) *Writer {
	o.Group = func(int32) bool { return true }
	o.Packet = func(e *event.Event) bool { return e.Time >= o.From }
	writer := New(io.Discard, w, o)
	for i := range events {
		if err := writer.Record(&events[i]); err != nil || len(writer.store.marks) > o.Budget {
			t.Fatalf("%d marks, error %v", len(writer.store.marks), err)
		}
	}
	return writer
}

// Whatever is kept must be whole: the same as if the final limits had held from the start.
func TestNarrowingKeepsWholeTrees(t *testing.T) {
	for _, c := range []struct {
		players, groups, events int
		kind                    event.Kind
		notice                  string
	}{
		{10, 10, 900, event.Branch, ""},
		{10, 100, 5000, event.Branch, "groups to be used, of 100."},
		{100, 1, 5000, event.Branch, "senders' trees in each group."},
		{4000, 1, 3000, event.Move, "players."},
		{10, 10, 50_000, event.Branch, "first 4 groups to be used, of 10; only the first 2 senders' trees in each group; only the time until"},
	} {
		rng := rand.New(rand.NewPCG(1, uint64(c.events)))
		events := make([]event.Event, c.events)
		for i := range events {
			player := 1 + rng.Int32N(int32(c.players))
			events[i] = event.Event{Time: time.Duration(i) * time.Millisecond, Kind: c.kind, Node: player, Source: player, Peer: 0, Group: rng.Int32N(int32(c.groups))}
		}
		world := starWorld(c.players, c.groups)
		got := record(t, world, Options{Budget: 1000}, events)
		if notice := got.notice(); !strings.Contains(notice, c.notice) || (notice == "") != (c.notice == "") {
			t.Errorf("the notice is %q, want %q in it", notice, c.notice)
		}
		want := newStore(world, unlimited)
		want.groups, want.trees, want.players = got.store.groups, got.store.trees, got.store.players
		for _, e := range events {
			if e.Time <= got.last {
				want.add(appendMarks(nil, world, &e, e.Source)[0], e.Time)
			}
		}
		if len(want.marks) < 100 || !reflect.DeepEqual(got.store.marks, want.marks) {
			t.Errorf("%+v: kept %d marks, want %d", c, len(got.store.marks), len(want.marks))
		}
	}
}

func TestStateBeforeTheStartTakesNoRoom(t *testing.T) {
	var events []event.Event
	for i := range 1001 {
		kind := []event.Kind{event.Join, event.Leave}[i%2]
		events = append(events, event.Event{Time: time.Duration(i), Kind: kind, Node: 1}, event.Event{Time: time.Duration(i), Kind: event.Drop})
	}
	marks := record(t, starWorld(1, 1), Options{From: time.Second, Budget: 10}, events).store.marks
	if len(marks) != 1 || marks[0].kind != markJoin || marks[0].at != beforeStart {
		t.Errorf("kept %+v, want only the last join", marks)
	}
}

func TestNarrowingHalvesPlayersThenGroupsThenTrees(t *testing.T) {
	const u = unlimited
	for _, c := range []struct {
		lastPlayer           int32
		moves, groups, trees int // beside two marks that are not moves
		want                 [3]int
	}{
		{1000, 3, 20, 10, [3]int{500, u, u}},
		{251, 3, 20, 10, [3]int{250, u, u}},
		{250, 3, 20, 10, [3]int{u, 10, u}},
		{1000, 2, 5, 10, [3]int{u, 4, u}},
		{1000, 2, 4, 10, [3]int{u, u, 5}},
		{1000, 2, 4, 3, [3]int{u, u, 2}},
		{1000, 2, 4, 2, [3]int{u, u, u}},
	} {
		s := newStore(starWorld(1, 1), 100)
		s.marks, s.treeCounts[0] = []mark{{kind: markJoin}, {kind: markJoin}}, c.trees
		for range c.moves {
			s.marks = append(s.marks, mark{kind: markMove, node: c.lastPlayer})
		}
		for g := range c.groups {
			s.groupRanks[int32(g)] = g
		}
		halved := s.tighten()
		if got := [3]int{s.players, s.groups, s.trees}; got != c.want || halved == (got == [3]int{u, u, u}) {
			t.Errorf("%+v: the limits are %v, and halved is %v", c, got, halved)
		}
	}
}

func TestStateBeforeTheStartIsStillReplacedAfterNarrowing(t *testing.T) {
	var events []event.Event
	for i := range int32(8) { // the budget is reached, and the last three groups go
		events = append(events, event.Event{Kind: event.Join, Node: 1 + i/7, Group: i % 7})
	}
	events = append(events, event.Event{Kind: event.Leave, Node: 2})
	marks := record(t, starWorld(2, 7), Options{From: time.Second, Budget: 8}, events).store.marks
	if len(marks) != 5 || marks[4].kind != markLeave || marks[4].node != 2 {
		t.Errorf("kept %+v, want four joins and the leave", marks)
	}
}

func TestALimitAdmitsSoManyAndNoMore(t *testing.T) {
	s := newStore(starWorld(3, 3), 100)
	s.players, s.groups, s.trees = 2, 2, 1
	for i, c := range []struct {
		mark
		want bool
	}{
		{mark{kind: markMove, node: 2}, true}, {mark{kind: markAbsent, node: 3}, false},
		{mark{kind: markUp, group: 2, source: 3}, true}, {mark{kind: markUp, group: 2, source: 1}, false},
		{mark{kind: markUp, group: 2, source: event.None}, true}, {mark{kind: markUp, group: 0, source: 1}, true},
		{mark{kind: markUp, group: 1, source: 1}, false}, {mark{kind: markUp, group: 2, source: 3}, true},
		{mark{kind: markFault, group: event.None, source: event.None}, true},
	} {
		if got := s.admits(c.mark); got != c.want {
			t.Errorf("mark %d is admitted: %v, want %v", i, got, c.want)
		}
	}
}

func TestNarrowingGoesOnUntilAQuarterIsFree(t *testing.T) {
	// Of 16 groups, the first has all the joins that the others leave of the budget. Halving drops eight.
	for budget, groups := range map[int]int{32: 8, 36: 4} {
		events := make([]event.Event, budget)
		for i := range events {
			events[i] = event.Event{Kind: event.Join, Node: 1, Group: int32(max(i-budget+16, 0))}
		}
		if s := record(t, starWorld(1, 16), Options{Budget: budget}, events).store; s.groups != groups || s.full {
			t.Errorf("a budget of %d keeps %d groups, want %d", budget, s.groups, groups)
		}
	}
}

func TestAReplayThatCannotBeNarrowedEndsWithItsBudget(t *testing.T) {
	var events []event.Event
	for i := range time.Duration(9) {
		events = append(events, event.Event{Time: i * time.Second, Kind: event.Join, Node: 1})
	}
	w := record(t, starWorld(1, 1), Options{Budget: 5}, events)
	if !strings.Contains(w.notice(), "only the time until 4.000 s, of 60 s.") || w.page().End != 4_000_001 {
		t.Errorf("it ends at %d µs, and says %q", w.page().End, w.notice())
	}
}
