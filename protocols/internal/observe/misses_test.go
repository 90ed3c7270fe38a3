package observe

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/node"
)

func TestAnotherPlayersLossIsBlamedOnlyIfItRelays(t *testing.T) {
	for relayed, want := range map[bool]event.Reason{true: event.QueueFull, false: event.Joining} {
		g := newGame(t)
		g.join(2, true)
		u := g.open(0, 2)
		if relayed {
			u.Relayed()
		}
		g.r.Lose(u, Loss{Reason: event.QueueFull, To: 1})
		g.close(u)
		g.wantMissed(map[event.Reason]int64{want: 1})
	}
}

func TestALossOnTheWayToAServerHitsEverybody(t *testing.T) {
	g := newGame(t)
	g.hosts[0].cohort = node.None
	u, _ := g.r.OpenUpdate(1, []node.HostID{2}, interval)
	g.r.Lose(u, Loss{Reason: event.LinkLoss, To: 0, Below: Place{0, 2}})
	g.close(u)
	g.wantMissed(map[event.Reason]int64{event.LinkLoss: 1})
}

func TestAFaultCostsANeedlessUpdateOnlyThoseWhoWereSentIt(t *testing.T) {
	for to, missed := range map[node.HostID]int64{2: 1, node.None: 0} {
		g := newGame(t)
		g.join(2, true)
		u := g.open(0, 2)
		u.Needless()
		g.r.Lose(u, Loss{Reason: event.Outage, To: to, Below: Place{0, node.None}})
		g.close(u)
		g.wantMissed(map[event.Reason]int64{event.Outage: missed})
		if got := g.Outcome().Delivery.Withheld; got != 1-missed {
			t.Errorf("%d are withheld, want %d", got, 1-missed)
		}
	}
}

func TestAnUpdateLostBeforeItsServerSharesTheLastDecision(t *testing.T) {
	for i, c := range []struct {
		before   string
		routed   bool
		loss     event.Reason
		withheld int64
	}{
		{"w", false, event.LinkLoss, 2}, {"hw", false, event.LinkLoss, 2}, {"wh", false, event.LinkLoss, 1},
		{"h", false, event.LinkLoss, 0}, {"w", true, event.LinkLoss, 1}, {"w", false, event.Outage, 1},
		{"w", false, event.NoReason, 1},
	} {
		g := newGame(t)
		g.withheldAt = make([]flat.Map[node.HostID, time.Duration], 3)
		g.play(c.before)
		g.r.Sample(Sight{Player: 2, Visible: []node.HostID{0}}) // which must not forget so recent a decision
		u, _ := g.r.OpenUpdate(0, []node.HostID{2}, interval)
		if c.routed {
			g.r.Routed(u, 0)
		}
		if c.loss != event.NoReason {
			g.r.Lose(u, Loss{Reason: c.loss, To: node.None, Below: Place{0, node.None}})
		}
		g.close(u)
		if got := g.Outcome().Delivery.Withheld; got != c.withheld {
			t.Errorf("case %d: %d are withheld, want %d", i, got, c.withheld)
		}
	}
}

func TestAMemberStarvesWhenAnOutageGoesOnWithoutALoss(t *testing.T) {
	g := newGame(t)
	var got []Starved
	g.Judge = func(s Starved) error { got = append(got, s); return nil }
	g.join(2, true)
	g.play("-xx-h-")
	if want := []Starved{{Sender: 0, Member: 2, SentAt: 1301 * ms, Since: 1101 * ms}}; !slices.Equal(got, want) {
		t.Errorf("%+v starve, want %+v", got, want)
	}
}

func TestMissesAreEnteredInTheOrderOfTheirUpdatesAtTheEndOfTheWindow(t *testing.T) {
	g, s := newGame(t), new(tape)
	if err := g.tapeTo(s); err != nil {
		t.Fatal(err)
	}
	first := g.open(1, 2)
	g.at.Now += ms
	for _, u := range []*Update{g.open(1, 2), g.open(0, 2), first} {
		g.r.Release(u)
	}
	g.moveTo(2 * time.Second)
	for i, update := range []uint64{1, 3, 2} { // by time, and then by sender
		if e := s.events[3+i]; e.Kind != event.Miss || e.Update != update || e.Time != 2*time.Second {
			t.Errorf("miss %d is %+v, want that of update %d at 2s", i, e, update)
		}
	}
}

func TestAMemberThatARouteOrATableFailsDoesNotStarve(t *testing.T) {
	for name, excuse := range map[string]func(*game){
		"a full table": func(g *game) { g.r.Refused(1) },
		"no route":     func(g *game) { g.net.down = []Place{{2, 0}} },
		"it has left":  func(g *game) { g.join(2, false) },
	} {
		g := newGame(t)
		g.Judge = func(s Starved) error { t.Errorf("%s: %+v starves", name, s); return nil }
		g.join(2, true)
		g.play("x")
		excuse(g)
		g.play("--")
		if got := g.Outcome().Delivery.Missed[event.Outage]; got != 3 {
			t.Errorf("%s: %d are missed in the outage, want 3", name, got)
		}
	}
}

func TestAnOutageEndsWhereThePairNeedsNothingForLongerThanASourceLives(t *testing.T) {
	// A source lives for two steps of a second, from when its next update is due.
	for pause, want := range map[time.Duration][]time.Duration{
		2000 * ms: {2200 * ms}, 2001 * ms: {100 * ms, 100 * ms},
	} {
		g := newGame(t)
		g.join(2, true)
		g.play("x")
		g.moveTo(g.at.Now + pause)
		g.play("x")
		g.wantTimes("the outages", g.Outcome().Outages, want...)
	}
}

func TestOnlyTheMeasuredPartOfAnOutageCounts(t *testing.T) {
	g := newGame(t)
	g.at.Now = 499 * ms
	g.join(2, true)
	g.play("xhhxxxxh") // from 500 ms
	g.wantTimes("the outages", g.Outcome().Outages, 200*ms)
}
