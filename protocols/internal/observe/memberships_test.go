package observe

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
)

func TestEachUpdateAddsItsSendersGroupsAndThoseInUse(t *testing.T) {
	g := newGame(t)
	var held, inUse int64
	for i, c := range []struct {
		host        node.HostID
		group       node.Group
		join        bool
		held, inUse int64
	}{
		{1, 0, true, 0, 1}, {0, 0, true, 1, 1}, {0, 1, true, 2, 2},
		{0, 1, true, 2, 2}, {0, 1, false, 2, 2}, // as in a hand-over
		{2, 1, false, 2, 2}, // it never joined
		{0, 1, false, 1, 1}, {0, 0, false, 0, 1}, {1, 0, false, 0, 0},
	} {
		g.r.Membership(c.host, c.group, node.AnySource, c.join, node.Cause{})
		g.close(g.open(0))
		held, inUse = held+c.held, inUse+c.inUse
		if gotHeld, gotInUse := g.GroupSums(); gotHeld != held || gotInUse != inUse {
			t.Fatalf("after change %d the sums are %d and %d, want %d and %d", i, gotHeld, gotInUse, held, inUse)
		}
	}
	if out := g.Outcome(); out.Joins != 4 || out.Leaves != 5 || out.Series[0].Joins != 4 || out.Series[0].Leaves != 5 {
		t.Errorf("%d joins and %d leaves, want 4 and 5, also in %+v", out.Joins, out.Leaves, out.Series[0])
	}
}

func TestRecordsOfTwoLanesAreTakenByTimeAndThenByUnit(t *testing.T) {
	for name, c := range map[string]struct {
		joinAt Position
		held   int64
	}{
		"earlier": {Position{1999 * ms, 9}, 1}, "later": {Position{2001 * ms, 0}, 0},
		"a lower unit": {Position{2000 * ms, 4}, 1}, "a higher unit": {Position{2000 * ms, 6}, 0},
	} {
		g := newGame(t)
		first, second := g.twoLanes(players(1)...)
		*first.Position, *second.Position = Position{2000 * ms, 5}, c.joinAt
		g.open(0)
		second.Membership(0, 0, node.AnySource, true, node.Cause{})
		g.moveTo(3 * time.Second)
		if held, _ := g.GroupSums(); held != c.held {
			t.Errorf("%s: the sender is in %d groups, want %d", name, held, c.held)
		}
	}
}

// Host 0's update to group 0 is made at 2 s and routed at 3 s.
func TestOnlyAMembershipThatCoversAnUpdateExplainsItsMiss(t *testing.T) {
	const s, all, stays = time.Second, node.AnySource, time.Duration(0)
	for name, c := range map[string]struct {
		group        node.Group
		source       node.HostID
		since, until time.Duration
		otherLeave   time.Duration // after its own
		want         event.Reason
	}{
		"joined just in time": {0, all, 3 * s, stays, 0, event.Joining},
		"joined too late":     {0, all, 3*s + 1, stays, 0, event.Undiscovered},
		"for this source":     {0, 0, s, stays, 0, event.Joining},
		"for another source":  {0, 1, s, stays, 0, event.Undiscovered},
		"there for a moment":  {0, all, 3 * s, 3 * s, 0, event.Left},
		"left before":         {0, all, s, 3*s - 1, 0, event.Undiscovered},
		"came and went later": {0, all, 4 * s, 5 * s, 0, event.Undiscovered},
		"left another group":  {1, all, s, 4 * s, 0, event.Undiscovered},
		"still remembered":    {0, all, s, 4 * s, 5 * s, event.Left},
		"forgotten":           {0, all, s, 4 * s, 5*s + 1, event.Undiscovered},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			change := func(at time.Duration, id node.Group, join bool) {
				g.at.Now = at
				g.r.Membership(2, id, c.source, join, node.Cause{})
			}
			if change(c.since, c.group, true); c.until != stays {
				change(c.until, c.group, false)
			}
			if c.otherLeave > 0 {
				change(c.until, 1, true)
				change(c.until+c.otherLeave, 1, false)
			}
			g.at.Now = 2 * s
			u, _ := g.r.OpenUpdate(0, []node.HostID{2}, interval)
			g.at.Now = 3 * s
			g.r.Routed(u, 0)
			g.close(u)
			g.wantMissed(map[event.Reason]int64{c.want: 1})
		})
	}
}

func TestJoinsAndStartsAreTheCausesOfWhatFollows(t *testing.T) {
	g, s := newGame(t), new(tape)
	if err := g.tapeTo(s); err != nil {
		t.Fatal(err)
	}
	joined := g.r.Membership(2, 1, node.AnySource, true, node.Cause{Motive: node.Periodic})
	started := g.r.Started(joined)
	g.r.Membership(2, 1, node.AnySource, false, joined)
	g.moveTo(2 * time.Second)
	if joined.Motive != node.Churn || started != (node.Cause{Event: joined.Event, Motive: node.Start}) ||
		g.Outcome().Starts != 1 {
		t.Errorf("the causes are %+v and %+v, with %d starts", joined, started, g.Outcome().Starts)
	}
	if join, leave := s.events[0], s.events[1]; join.Kind != event.Join || join.Group != 1 || join.Node != 5 ||
		leave.Kind != event.Leave || leave.Cause != join.ID {
		t.Errorf("the trace is %+v, want a join of group 1 at node 5 that causes a leave", s.events)
	}
}

func TestMembershipsFromBeforeTheTraceAreToldUncountedAndBlamed(t *testing.T) {
	g, s := newGame(t), new(tape)
	g.r.Membership(2, 1, node.AnySource, true, node.Cause{})
	g.moveTo(2 * time.Second)
	if err := g.tapeTo(s); err != nil {
		t.Fatal(err)
	}
	g.TraceMemberships()
	u, _ := g.r.OpenUpdate(0, []node.HostID{2}, interval)
	g.r.Routed(u, 1)
	g.close(u)
	kinds := []event.Kind{event.Join, event.Update, event.Miss}
	if !slices.EqualFunc(s.events, kinds, func(e event.Event, k event.Kind) bool { return e.Kind == k }) {
		t.Fatalf("the trace is %+v, want %v", s.events, kinds)
	}
	join, update, miss := s.events[0], s.events[1], s.events[2]
	if join.Counted || join.Group != 1 || join.Node != 5 ||
		update.Source != 3 || miss.Cause != join.ID || miss.Group != 1 {
		t.Errorf("the trace is %+v, want an uncounted join of group 1 at node 5 that causes a miss", s.events)
	}
}
