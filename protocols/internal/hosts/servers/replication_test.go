package servers

import (
	"fmt"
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

func withDeltas(c *setup.Config) { c.Netcode.DeltaBytes = 10 }

// withBudget allows so many bytes a period.
func withBudget(bytes float64) func(*setup.Config) {
	return func(c *setup.Config) { c.Netcode.Budget = bytes * 8 * 10 }
}

func withClasses(classes ...setup.EntityClass) func(*setup.Config) {
	return func(c *setup.Config) { c.Game.Entities = classes }
}

// walk plays so many periods, in each of which an entity moves a little.
func walk(w *hoststest.World, entity hosts.ID, periods int) {
	for range periods {
		w.Poses[entity].X += 1e-4
		w.Play(1)
	}
}

func TestUnderDeltasOnlyWhatHasChangedIsSent(t *testing.T) {
	w := serve(t, 2, withDeltas)
	w.Play(3)
	walk(w, 1, 2)
	made := w.Play(20)
	finish(w)
	wantSizes(t, "the snapshots", w.Sizes(event.GameSnapshot, 0)[:7], 240, 40, 40, 50, 50, 40, 40)
	last := made[len(made)-1]
	if known := w.Hosts[0].Knows[1]; known != last.SentAt ||
		!slices.Equal(last.Record.(*hoststest.Record).Withheld, []hosts.ID{0}) {
		t.Errorf("a player at rest is known as of %v, want %v; %+v", known, last.SentAt, last.Record)
	}
	if h := w.Hosts[0].Felt.Response; h.Count() != 25 || h.Max() != 60*ms {
		t.Errorf("%d inputs are answered, in up to %v", h.Count(), h.Max())
	}
	w.Close()
}

func TestOtherChangesAreSentUnderDeltasAndDeadReckoning(t *testing.T) {
	reckoning := func(c *setup.Config) { c.Netcode.DeadReckoning, c.Netcode.Heartbeat = 0.01, time.Hour }
	for _, saving := range []func(*setup.Config){withDeltas, reckoning} {
		w := serve(t, 2, saving, func(c *setup.Config) { c.Game.ChangesPerSecond = 2 })
		w.Play(52)
		if got := len(w.Hosts[0].From(1)); got != 1+10 {
			t.Errorf("%d states in 5 s", got)
		}
	}
}

func TestALostStateIsSentAgainWholeAndNotTakenForKnown(t *testing.T) {
	w := serve(t, 2, withDeltas)
	w.Delay = 120 * ms
	w.Play(30)
	w.Sent = nil
	w.Lose(func(p *node.Packet) bool { return p.To == 0 && p.Bytes == 50 })
	walk(w, 1, 1)
	w.Play(4)
	if known := w.Hosts[0].Knows[1]; known != 2950*ms {
		t.Errorf("while the move of 3,050 ms is lost, it is known as of %v", known)
	}
	w.Play(5)
	// It is sent at 3,200 ms, and is overdue by the input of 3,450 ms, which arrives at 3,570 ms.
	wantSizes(t, "the snapshots", w.Sizes(event.GameSnapshot, 0)[:6], 40, 50, 40, 40, 40, 140)
	if known := w.Hosts[0].Knows[1]; known != 3650*ms {
		t.Errorf("afterwards it is known as of %v", known)
	}
}

func TestDeltasSurviveALongRoundTripAndAShortFirstWait(t *testing.T) {
	w := serve(t, 2, withDeltas, func(c *setup.Config) { c.Architecture.SessionRetry = 10 * ms })
	w.Delay = 400 * ms
	walk(w, 1, 40)
	w.Sent = nil
	walk(w, 1, 3)
	wantSizes(t, "the snapshots", w.Sizes(event.GameSnapshot, 0), 50, 50, 50)
}

func TestAClientThatLogsInAgainGetsEverythingWhole(t *testing.T) {
	w := serve(t, 2, withDeltas)
	w.Play(5)
	w.Lose(func(p *node.Packet) bool { return p.Message == event.SessionLeave })
	w.Poses[0].Present = false
	w.Play(1)
	w.Poses[0].Present, w.Sent = true, nil
	w.Play(2)
	wantSizes(t, "the snapshots", w.Sizes(event.GameSnapshot, 0), 240, 40)
}

func TestServersSendEachOtherDeltasToo(t *testing.T) {
	w := serve(t, 2, twoServers, withDeltas)
	w.Play(10)
	w.Sent = nil
	walk(w, 0, 1)
	w.Play(2)
	wantSizes(t, "between the servers", w.Sizes(ServerSnapshot, 3), 50, 40, 40)
	wantSizes(t, "to the client", w.Sizes(event.GameSnapshot, 1), 40, 50, 40)
}

func TestMoreBudgetNeverBringsFewerStatesOrAnswers(t *testing.T) {
	var lastStates, lastSnapshots int
	for bytes := 30.0; bytes < 700; bytes += 35 {
		w := serve(t, 8, withBudget(bytes))
		w.Play(100)
		sizes := w.Sizes(event.GameSnapshot, 0)
		spent := 0
		for _, size := range sizes {
			spent += size
		}
		states := (spent - 140*len(sizes)) / 100
		if float64(spent) > 100*bytes || float64(spent) <= 100*bytes-240 || states <= lastStates ||
			len(sizes) < lastSnapshots {
			t.Errorf("%g bytes a period: %d bytes and %d states of others in %d snapshots", bytes, spent, states,
				len(sizes))
		}
		lastStates, lastSnapshots = states, len(sizes)
		if out := w.Close(); out.StatesDue != 100*8*7 || out.HeldBack != out.StatesDue-8*int64(states) ||
			len(w.Hosts[0].Knows) != 8 {
			t.Errorf("%g bytes a period: %d of %d are held back, and %d known", bytes, out.HeldBack, out.StatesDue,
				len(w.Hosts[0].Knows))
		}
	}
}

func TestEventsComeOutOfTheBudget(t *testing.T) {
	w := serve(t, 5, withBudget(340), func(c *setup.Config) { c.Game.EventBytes = 100 })
	w.Play(2)
	w.Players[1].Emit([]hosts.ID{0}, node.Cause{})
	w.Play(2)
	finish(w)
	wantSizes(t, "the snapshots", w.Sizes(event.GameSnapshot, 0), 340, 340, 340, 340)
	if got := len(w.Hosts[0].Got); got != 4*3-1 || w.Hosts[0].Felt.EventLatency.Max() != 60*ms {
		t.Errorf("%d states, and the event takes %v", got, w.Hosts[0].Felt.EventLatency.Max())
	}
}

func TestTheBudgetIsSharedByPriorityAndNearness(t *testing.T) {
	// One place a period. Gains of 4, 4 x 0.25 and 1/(0.25 + 0.75) share it as 4 to 1 to 1.
	w := serve(t, 1, withBudget(240), withClasses(
		setup.EntityClass{Count: 1, Priority: 1}, setup.EntityClass{Count: 1, Priority: 0.25},
		setup.EntityClass{Count: 1, Priority: 1}))
	w.Poses[3].X += 0.075
	w.DealNPCs(w.Poses[1:])
	w.Play(600)
	for npc, want := range map[hosts.ID]int{1: 400, 2: 100, 3: 100} {
		if got := len(w.Hosts[0].From(npc)); got < want*85/100 || got > want*125/100 {
			t.Errorf("NPC %d has %d of the places, want about %d", npc, got, want)
		}
	}
}

func TestAClassIsSentAtItsSizeAsFarAsItsRange(t *testing.T) {
	near, far := setup.EntityClass{Count: 2, Bytes: 24, Range: 0.005},
		setup.EntityClass{Count: 2, Bytes: 300, Range: 0.3}
	for _, servers := range []int{1, 2} {
		w := serve(t, 1, inCells, withClasses(near, far), func(c *setup.Config) { Count.Set(&c.Values, servers) })
		for e, x := range []float64{0.55, 0.56, 0.554, 0.9, 0.85} {
			w.Poses[e] = hoststest.At(x, 0.55)
		}
		w.DealNPCs(w.Poses[1:])
		w.Play(4)
		wantSizes(t, "a snapshot", w.Sizes(event.GameSnapshot, 0)[3:], 40+100+24+300)
	}
}

func TestDeadReckoningIsDecidedForEachClient(t *testing.T) {
	w := serve(t, 3, func(c *setup.Config) { c.Netcode.DeadReckoning, c.Netcode.Heartbeat = 0.001, time.Hour })
	w.Poses[2], w.Velocities[1] = arena.Pose{}, arena.Point{X: 1e-3}
	walk(w, 1, 20)
	w.Poses[2] = hoststest.At(0.5, 0.5)
	walk(w, 1, 20)
	if old, newcomer, own := len(w.Hosts[0].From(1)), len(w.Hosts[2].From(1)), len(w.Hosts[1].From(1)); old != 1 ||
		newcomer != 1 || own != 39 {
		t.Errorf("%d states for an old client, %d for a new one, and %d of its own", old, newcomer, own)
	}
}

func TestEntitiesThatHaveLeftTheGroupsAreForgotten(t *testing.T) {
	w := serve(t, 2, inCells, withDeltas)
	w.Play(5)
	w.Poses[1].X = 0.9
	w.Play(8)
	if held := w.NPCServers[0].(*server).clients[0].replicas.Len(); held != 1 {
		t.Errorf("%d replicas", held)
	}
}

func TestAClientAcknowledgesBeforeItsWindowIsFull(t *testing.T) {
	w := serve(t, 1, func(c *setup.Config) {
		c.Game.MessagesPerStep = 1
		SnapshotRate.Set(&c.Values, 500)
	}, withDeltas)
	w.Play(3)
	// It has 500 snapshots between two inputs.
	if acks := w.Count(event.GameAck); acks != 3+3+1 {
		t.Errorf("%d acknowledgements of their own", acks)
	}
}

// The entity moves by 0.004 before its third update and each after that but the last.
func TestAnUpdateIsNeedlessIfOneWhoHadTheLastNeededWouldNotBeSentIt(t *testing.T) {
	for want, saving := range map[string]func(*setup.Config){
		"---------": func(*setup.Config) {}, "-x------x": withDeltas,
		"-xxx-xx-x": func(c *setup.Config) { c.Netcode.DeadReckoning = 0.01 },
	} {
		w := serve(t, 1, saving, withClasses(setup.EntityClass{Count: 1, Rate: 10}))
		w.DealNPCs(w.Poses[1:])
		var got [2]string
		for _, steps := range []float64{0, 0, 1, 2, 3, 4, 5, 6, 6} {
			w.Poses[0].X, w.Poses[1].X = 0.004*steps, 0.004*steps
			for _, u := range w.Play(1) {
				got[u.From] += map[bool]string{true: "x", false: "-"}[u.Record.(*hoststest.Record).IsNeedless]
			}
		}
		if got != [2]string{want, want} {
			t.Errorf("of a player's and an NPC's updates, needless are %q, want %q", got, want)
		}
	}
}

func TestOneWhoReturnsWithinFourOfItsIntervalsIsStillSentAsADelta(t *testing.T) {
	for _, c := range []struct{ farEvery, away, want int }{{1, 3, 50}, {1, 6, 140}, {2, 7, 50}, {2, 10, 140}} {
		w := serve(t, 2, inCells, withDeltas, func(config *setup.Config) { config.Grouping.FarEvery = c.farEvery })
		w.Play(5)
		w.Poses[1].X = 0.9
		w.Play(c.away)
		w.Poses[1].X, w.Sent = 0.501, nil
		w.Play(1)
		wantSizes(t, fmt.Sprintf("%+v", c), w.Sizes(event.GameSnapshot, 0), c.want)
	}
}

func TestAnEntityThatAClientDoesNotKnowOfGoesSooner(t *testing.T) {
	// One place a period. The second gains 0.4 of the first, and four times that until it has been sent.
	w := serve(t, 1, withBudget(240), withClasses(
		setup.EntityClass{Count: 1, Priority: 1}, setup.EntityClass{Count: 1, Priority: 0.4}))
	w.DealNPCs(w.Poses[1:])
	w.Play(6)
	var order []hosts.ID
	for _, r := range w.Hosts[0].Got {
		if r.From != 0 {
			order = append(order, r.From)
		}
	}
	if want := []hosts.ID{1, 2, 1, 1, 2}; !slices.Equal(order, want) {
		t.Errorf("NPCs are sent in the order %v, want %v", order, want)
	}
}

func TestAStateThatWasHeldBackIsSentThoughNoNewerOneComes(t *testing.T) {
	w := serve(t, 3, withBudget(240))
	w.Play(1)
	w.Advance(300 * ms)
	if h := w.Hosts[0]; len(h.Got) != 2 || h.Knows[1] != 50*ms || h.Knows[2] != 50*ms {
		t.Errorf("it gets %d updates and knows %v, want 2, and both others as of 50ms", len(h.Got), h.Knows)
	}
}

func TestDeadReckoningWithholdsOnlyFromOthers(t *testing.T) {
	w := serve(t, 2, withDeltas, func(c *setup.Config) { c.Netcode.DeadReckoning = 0.1 })
	walk(w, 1, 6)
	if own, other := len(w.Hosts[1].From(1)), len(w.Hosts[0].From(1)); own != 5 || other != 1 {
		t.Errorf("the walker gets %d of its states and the other %d, want 5 and 1", own, other)
	}
}

func TestAnEventWithoutASnapshotWaitsForTheBudget(t *testing.T) {
	w := serve(t, 2, withBudget(20))
	w.Poses[1] = arena.Pose{}
	w.Players[0].Emit([]hosts.ID{1}, node.Cause{})
	w.Play(6)
	// Its packet of 80 bytes takes four periods.
	if got := w.Hosts[1].Felt.EventLatency.Max(); got != 360*ms {
		t.Errorf("it takes %v, want 360ms", got)
	}
}

func TestAClassIsSentAsFarAsTheMarginBeyondItsRange(t *testing.T) {
	for apart, want := range map[float64]int{0.159: 1, 0.161: 0} { // a tenth more than its range, and the margin
		w := serve(t, 1, inCells, withClasses(setup.EntityClass{Count: 1, Rate: 10, Range: 0.1}),
			func(c *setup.Config) { c.Grouping.Margin = 0.05 })
		w.Poses[1].X += apart
		w.DealNPCs(w.Poses[1:])
		if w.Play(2); len(w.Hosts[0].From(1)) != want {
			t.Errorf("from %v away %d updates come, want %d", apart, len(w.Hosts[0].From(1)), want)
		}
	}
}

func TestTheBudgetIsSharedAmongTheSnapshotsOfASecond(t *testing.T) {
	w := serve(t, 5, withBudget(170), func(c *setup.Config) { SnapshotRate.Set(&c.Values, 5) })
	w.Play(6)
	wantSizes(t, "the snapshots", w.Sizes(event.GameSnapshot, 0), 340, 340, 340)
}
