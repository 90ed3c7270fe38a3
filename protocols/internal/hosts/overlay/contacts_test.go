package overlay

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

func sentBy(w *hoststest.World, from hosts.ID, kind event.Message) []hoststest.Sent {
	other := func(s hoststest.Sent) bool { return s.Source != from || s.Message != kind }
	return slices.DeleteFunc(slices.Clone(w.Sent), other)
}

func readers(sent []hoststest.Sent) (to []hosts.ID) {
	for _, s := range sent {
		to = append(to, s.To)
	}
	slices.Sort(to)
	return to
}

// The neighbour's last update leaves at 2,950 ms. Pings for its repair are written below 0.
func TestAQuietNeighbourIsPingedByTheRoundTripAndThenOnceASecond(t *testing.T) {
	for apart, want := range map[int][]int64{
		0:   {4000, 4250, 4500, 4750, -5750, -6750, -7750},
		290: {4500, 5250, 6000, -7000, -8000}, // a round trip takes 600 ms, and three are allowed
	} {
		w := inARow(t, 2, nil, 0, apart)
		w.Play(30)
		w.CutOff(0)
		w.Sent = nil
		w.Play(50)
		var got []int64
		for _, s := range sentBy(w, 1, pingMessage) {
			got = append(got, map[node.Motive]int64{node.Periodic: 1, node.Repair: -1}[s.Motive]*s.At.Milliseconds())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d ms further apart, it is pinged at %v, want %v", apart, got, want)
		}
	}
}

func TestAfterTheGameOnlyALeaderWaitsOutTheLingerForAnAnswer(t *testing.T) {
	w := inARow(t, 2, nil, 0, 0)
	w.Play(10)
	w.CutOff(0)
	w.Play(11)
	w.Config.Duration = w.Now()
	for _, m := range w.Machines {
		m.Close()
	}
	w.Advance(time.Hour)
	// The member has last needed the other at 2 s, and remembers it for ten more. The linger ends at 62.1 s.
	for p, want := range []time.Duration{61750 * ms, 11750 * ms} {
		pings := sentBy(w, hosts.ID(p), pingMessage)
		if last := pings[len(pings)-1]; last.At != want || last.Counted || w.Players[p].(*relay).ticker.Running() {
			t.Errorf("player %d last pings at %v, want %v and then rest; counted: %v", p, last.At, want, last.Counted)
		}
	}
	if silent := w.Players[1].(*relay).silent; silent != 0 {
		t.Errorf("the member still takes %d for silent", silent)
	}
}

func TestANewcomerPingsSixteenMembersFromItsOwnPlaceInTheList(t *testing.T) {
	w := inARow(t, 4, nil, make([]int, 20)...)
	w.Poses[19] = arena.Pose{}
	w.Play(2)
	w.Sent, w.Poses[19] = nil, hoststest.At(0.5, 0.5)
	w.Play(2)
	want := []hosts.ID{0, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18} // 19 × 16 is 4 past a multiple of 20
	got, report := readers(sentBy(w, 19, pingMessage)), w.Sizes(reportMessage, 0)
	if !slices.Equal(got, want) || !slices.Equal(report, []int{40 + 16*8}) {
		t.Errorf("it pings %v, want %v, and reports in %v bytes", got, want, report)
	}
}

func TestARoundTripHoldsForTenSecondsAndForEveryGroup(t *testing.T) {
	for away, pings := range map[int]int{80: 1, 100: 2} {
		w := inARow(t, 4, func(c *setup.Config) { c.Grouping.Strategy, c.Grouping.Grid = setup.Cell, 2 }, 0, 0)
		newcomer := hoststest.At(0.5, 0.5) // where all four cells meet
		for _, phase := range []struct {
			pose    arena.Pose
			periods int
		}{{arena.Pose{}, 5}, {newcomer, 5}, {arena.Pose{}, away}, {newcomer, 5}} {
			w.Poses[1] = phase.pose
			w.Play(phase.periods)
		}
		got, reports := len(sentBy(w, 1, pingMessage)), len(sentBy(w, 1, reportMessage))
		if got != pings || reports != 2*4 {
			t.Errorf("away for %d periods, it sends %d pings and %d reports, want %d and 8", away, got, reports, pings)
		}
	}
}

func TestASurveyEndsAfterASecondWithTheAnswersThatItHas(t *testing.T) {
	w := inARow(t, 4, nil, 0, 0, 0)
	w.Lose(func(p *node.Packet) bool { return p.Message == echoMessage && p.Source == 1 })
	w.Play(20)
	// It begins at 20 ms, and ticks are 250 ms apart.
	if got := sentBy(w, 2, reportMessage); len(got) != 1 || got[0].At != 1250*ms || got[0].Bytes != 40+8 {
		t.Errorf("the reports are %+v, want one at 1.25s of one delay", got)
	}
}

func TestEachPingAndCopyIsWorkAtBothEnds(t *testing.T) {
	w := inARow(t, 2, func(c *setup.Config) { c.Cost = setup.Cost{InputMessage: 1, UpdateMessage: 100} }, 0, 10, 20)
	w.Play(10)
	middle := w.Machines[1]
	before := middle.Usage.Units
	w.Players[0].(*relay).doubt(1, node.Cause{})
	w.Play(1)
	// It answers the ping, sends its own update both ways, and takes in two and passes them on.
	if got := middle.Usage.Units - before; got != 2+600 {
		t.Errorf("the one in the middle does %v units, want 602", got)
	}
}

func TestASenderOutsideTheTreeHandsItsUpdatesToTheNearestThatAnswers(t *testing.T) {
	w := inARow(t, 4, func(c *setup.Config) {
		c.Grouping.Strategy, c.Grouping.Grid, c.Grouping.Listen = setup.Cell, 2, setup.ListenHome
	}, 0, 30, 40)
	w.Poses[0], w.Poses[1], w.Poses[2] = hoststest.At(0.25, 0.25), hoststest.At(0.25, 0.25), hoststest.At(0.51, 0.25)
	for _, want := range []hosts.ID{1, 0} {
		w.Play(30)
		w.Sent = nil
		w.Play(1)
		if got := readers(sentBy(w, 2, event.GameUpdate)); !slices.Equal(got, []hosts.ID{want}) {
			t.Errorf("its update goes to %v, want %d", got, want)
		}
		w.CutOff(1)
	}
}

func TestASilentNeighbourIsReportedOnceAndCheckedByTheLeader(t *testing.T) {
	w := inARow(t, 2, nil, 0, 10, 20)
	w.Play(10)
	w.Lose(func(p *node.Packet) bool { return p.Source == 2 && p.To == 1 })
	w.Sent = nil
	w.Play(50)
	reports := sentBy(w, 1, reportMessage)
	if len(reports) != 1 || reports[0].Bytes != 40+6 || reports[0].Motive != node.Repair {
		t.Errorf("the reports are %+v, want one of an address, for repair", reports)
	}
	if asked := readers(sentBy(w, 0, pingMessage)); !slices.Equal(asked, []hosts.ID{2}) || links(w, 0) != "[0-1 1-2]" {
		t.Errorf("the leader pings %v and has the tree %s, want player 2, who answers and stays", asked, links(w, 0))
	}
}
