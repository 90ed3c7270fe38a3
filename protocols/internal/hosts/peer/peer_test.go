package peer

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology/arena"
)

const ms = time.Millisecond

// copier sends a copy to each listener on its roster.
type copier struct{ Member }

func (p *copier) Carry(u *hosts.Update, g hosts.Group, why node.Cause) {
	p.Heard(u, g)
	if known := p.Roster(g); known != nil {
		for _, member := range known.Listeners {
			if member != p.ID() {
				p.SendUpdate(member, u, g, why)
			}
		}
	}
}

// start has players in the four cells of a grid of two, who see next to nothing. All start in cell 0.
func start(t *testing.T, players int, change func(*setup.Config)) (w *hoststest.World, peers []*copier) {
	c := hoststest.Config(setuptest.PeerToPeer, players)
	c.Grouping.Strategy, c.Grouping.Grid, c.Game.Vision = setup.Cell, 2, arena.Constant(0.01)
	if change != nil {
		change(c)
	}
	w = hoststest.Start(t, &hosts.Architecture{Check: Check,
		Start: func(_ *hosts.Run, machines []*hosts.Machine) (s hosts.System) {
			for _, m := range machines {
				p := new(copier)
				p.Start(m, p)
				peers, s.Players = append(peers, p), append(s.Players, p)
			}
			return s
		}}, c)
	for p := range w.Poses {
		w.Poses[p] = inCell(0)
	}
	return w, peers
}

func inCell(cell int) arena.Pose {
	return hoststest.At(0.25+float64(cell%2)/2, 0.25+float64(cell/2)/2)
}

func TestANewcomerGetsTheRosterAndTheStates(t *testing.T) {
	w, peers := start(t, 3, nil)
	w.Poses[2] = arena.Pose{}
	w.Play(5)
	w.Sent, w.JoinTimes, w.Poses[2] = nil, nil, inCell(0)
	w.Play(1)
	// The leader knows after one hop, and the other member after two.
	told := peers[1].Roster(peers[1].Grouping().Groups()[0]).Serial
	if !slices.Equal(w.JoinTimes, []time.Duration{10 * ms, 20 * ms}) || told != 3 {
		t.Errorf("the join takes %v, and player 1 is told of roster %v", w.JoinTimes, told)
	}
	welcome, notice := w.Sizes(event.SessionState, 2), w.Sizes(event.SessionRoster, 1)
	if !slices.Equal(welcome, []int{40 + 2*100 + 3*6}) || !slices.Equal(notice, []int{40 + 6}) {
		t.Errorf("the welcome is %v and the notice %v", welcome, notice)
	}
	if got := w.Hosts[1].From(2); len(got) != 1 || got[0].CameAt != 560*ms || w.Starts != 3 {
		t.Errorf("player 1 has %v of the newcomer, after %d starts", got, w.Starts)
	}
	w.Close()
}

func TestATransferIsLearnedAndCorrelated(t *testing.T) {
	w, peers := start(t, 4, nil)
	states := make([]hosts.State, 4)
	for i := range states {
		states[i].From, states[i].SentAt, states[i].Discovery = hosts.ID(i), time.Second, i == 3
	}
	peers[1].Post(0, Transfer{States: states}, node.Cause{})
	w.Advance(time.Second)
	if known := fmt.Sprint(w.Hosts[0].Knows); known != "map[1:1s 2:1s]" || peers[0].Usage.Units != 4+6 ||
		w.Sent[0].Bytes != 40+320 {
		t.Errorf("it knows %s for %g units and %d bytes", known, peers[0].Usage.Units, w.Sent[0].Bytes)
	}
}

func TestALeaderWhoLeavesHandsOverToTheLongestStandingMember(t *testing.T) {
	w, peers := start(t, 4, nil)
	w.Poses[1], w.Poses[3] = arena.Pose{}, inCell(3)
	w.Play(1)
	w.Poses[1] = inCell(0)
	w.Play(1)
	w.Poses[0] = arena.Pose{}
	w.Play(1)
	for _, p := range peers {
		if p.Leader(0) != 2 {
			t.Errorf("player %d takes %d for the leader", p.ID(), p.Leader(0))
		}
	}
	if w.Count(event.SessionHandover) != 1 || w.Count(event.SessionAdvert) != 3 || len(w.LeaveTimes) != 2 {
		t.Errorf("%d hand-overs, %d advertisements and leaves of %v",
			w.Count(event.SessionHandover), w.Count(event.SessionAdvert), w.LeaveTimes)
	}
	w.Close()
}

func TestRostersSettleWhateverIsLostOrOvertaken(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		w, peers := start(t, 6, nil)
		w.Fate = func(*node.Packet) time.Duration {
			if r.IntN(4) == 0 {
				return hoststest.Lost
			}
			return time.Duration(r.IntN(400)) * ms
		}
		cells := make([]int, 6)
		for range 60 {
			p := r.IntN(6)
			cells[p] = r.IntN(4)
			w.Poses[p] = inCell(cells[p])
			w.Play(1)
		}
		w.Lose(nil)
		w.Advance(time.Minute)
		for p, cell := range cells {
			var want []hosts.ID
			for other := range cells {
				if cells[other] == cell {
					want = append(want, hosts.ID(other))
				}
			}
			if got := peers[p].Roster(hosts.Group(cell)).Listeners; !slices.Equal(slices.Sorted(slices.Values(got)),
				want) {
				t.Errorf("seed %d: player %d has %v in cell %d, want %v", seed, p, got, cell, want)
			}
		}
		w.Close()
	}
}

func TestASenderWhoDoesNotListenGetsOnlyTheRoster(t *testing.T) {
	w, peers := start(t, 3, func(c *setup.Config) { c.Grouping.Listen = setup.ListenHome })
	w.Poses[1], w.Poses[2] = hoststest.At(0.505, 0.25), inCell(2)
	w.Play(3)
	if r := peers[1].Roster(0); !slices.Equal(r.Watchers, []hosts.ID{1}) || !slices.Equal(r.Listeners, []hosts.ID{0}) {
		t.Errorf("%+v", r)
	}
	if len(w.Hosts[0].From(1)) != 3 || len(w.Hosts[1].From(0)) != 0 ||
		!slices.Equal(w.Sizes(event.SessionRoster, 1), []int{52}) {
		t.Errorf("player 0 has %v, and player 1 %v", w.Hosts[0].Got, w.Hosts[1].Got)
	}
}

func TestAnOwnerLeadsItsGroupAndTellsNobody(t *testing.T) {
	w, peers := start(t, 3, func(c *setup.Config) { c.Grouping.Strategy = setup.Entity })
	w.Play(3)
	w.Sent = nil
	own := peers[2].Grouping().Destinations(false)[0]
	w.Poses[1] = arena.Pose{}
	w.Play(1)
	told := slices.ContainsFunc(w.Sent, func(s hoststest.Sent) bool {
		return s.Group == own &&
			s.Message == event.SessionRoster
	})
	if listeners := peers[2].Roster(own).Listeners; peers[0].Leader(own) != 2 || told ||
		slices.Contains(listeners, 1) || !slices.Contains(listeners, 0) {
		t.Errorf("the leader is %d and the listeners %v; told: %v", peers[0].Leader(own), listeners, told)
	}
	w.Close()
}

func TestAJoinThatNeverArrivesCountsWithItsWait(t *testing.T) {
	w, peers := start(t, 2, nil)
	w.CutOff(0)
	w.Play(30)
	peers[1].Close()
	if !slices.Equal(w.JoinTimes, []time.Duration{3 * time.Second}) {
		t.Error(w.JoinTimes)
	}
}

func TestAPeerWaitsForItsProcessor(t *testing.T) {
	w, _ := start(t, 2, func(c *setup.Config) { c.Architecture.PlayerCPU, c.Cost.Correlation = ms, 0 })
	w.Play(2)
	// The input and the sending take 1 ms each, the path 10, and the reception 1.
	if got := w.Hosts[1].From(0); got[1].CameAt-got[1].SentAt != 13*ms {
		t.Errorf("it takes %v", got[1].CameAt-got[1].SentAt)
	}
	w.Close()
}

func TestEventsAreRepeatedByTheRoundTrip(t *testing.T) {
	w, peers := start(t, 3, nil)
	peers[1].Emit([]hosts.ID{0, 2}, node.Cause{})
	w.Advance(time.Second)
	w.CutOff(2)
	peers[1].Emit([]hosts.ID{2}, node.Cause{})
	w.Lose(nil)
	w.Advance(time.Second)
	// One sample of 20 ms gives a wait of 60.
	if h := w.Hosts[2].Felt.EventLatency; h.Min() != 10*ms || h.Max() != 70*ms {
		t.Errorf("they take %v and %v", h.Min(), h.Max())
	}
	w.Close()
}

func TestDeadReckoningSendsOnlyWhatIsNeeded(t *testing.T) {
	sentIn := func(change func(*setup.Config), then func(*hoststest.World)) int {
		w, _ := start(t, 3, func(c *setup.Config) {
			c.Netcode.DeadReckoning, c.Netcode.Heartbeat = 0.01, time.Hour
			change(c)
		})
		w.Poses[2] = arena.Pose{}
		w.Play(10)
		then(w)
		sent := 0
		for _, u := range w.Play(20) {
			if u.From == 0 && len(u.Record.(*hoststest.Record).Withheld) == 0 {
				sent++
			}
		}
		return sent
	}
	same, rest := func(*setup.Config) {}, func(*hoststest.World) {}
	for name, test := range map[string]struct{ got, want int }{
		"at rest":           {sentIn(same, rest), 0},
		"with a heartbeat":  {sentIn(func(c *setup.Config) { c.Netcode.Heartbeat = 500 * ms }, rest), 4},
		"with changes":      {sentIn(func(c *setup.Config) { c.Game.ChangesPerSecond = 3 }, rest), 6},
		"after a small hop": {sentIn(same, func(w *hoststest.World) { w.Poses[0].X += 0.009 }), 0},
		"after a large hop": {sentIn(same, func(w *hoststest.World) { w.Poses[0].X += 0.011 }), 1},
		"greeted twice":     {sentIn(same, func(w *hoststest.World) { w.Poses[2] = inCell(0) }), 2},
	} {
		if test.got != test.want {
			t.Errorf("%s: %d of 20 updates are sent, want %d", name, test.got, test.want)
		}
	}
}

func TestAReckoningPeerLooksAHeartbeatAheadUpToTwiceItsVision(t *testing.T) {
	_, peers := start(t, 1, func(c *setup.Config) {
		c.Netcode.DeadReckoning, c.Netcode.Heartbeat = 0.01,
			2*time.Second
	})
	for speed, want := range map[float64]float64{0: 0.01, 0.0025: 0.015, 1: 0.02} {
		peers[0].lookAhead(&hosts.Update{Speed: speed})
		if got := peers[0].grouping.Vision; got != want {
			t.Errorf("at %g it looks %g far, want %g", speed, got, want)
		}
	}
}

func TestATransferCostsAsMuchAsItsUpdates(t *testing.T) {
	var c setup.Config
	c.Cost.UpdateMessage, c.Game.UpdateBytes, c.Game.DiscoveryBytes = 4, 100, 20
	states := make([]hosts.State, 3)
	states[0].Discovery = true
	if e := (Transfer{States: states}).Envelope(&c); e.Units != 12 || e.Bytes != 220 {
		t.Errorf("it costs %v units and %d bytes, want 12 and 220", e.Units, e.Bytes)
	}
}

func TestOnlyAJoinThatHasNotArrivedIsTimedAtTheClose(t *testing.T) {
	w, peers := start(t, 2, nil)
	w.Lose(func(p *node.Packet) bool { return p.To == 1 }) // the acknowledgements
	w.Play(1)
	w.CutOff(1)
	peers[1].Emit([]hosts.ID{0}, node.Cause{})
	peers[1].Close()
	if want := []time.Duration{10 * ms}; !slices.Equal(w.JoinTimes, want) {
		t.Errorf("the joins take %v, want %v", w.JoinTimes, want)
	}
}

func TestAnOwnerTimesTheJoinsAndLeavesOfItsGroupAndSendsNoRoster(t *testing.T) {
	w, peers := start(t, 2, func(c *setup.Config) { c.Warmup, c.Grouping.Strategy = time.Second, setup.Entity })
	const own = 4
	for _, wait := range []time.Duration{time.Second, 0} { // the first two are in the warm-up
		for _, on := range []bool{true, false} {
			peers[1].Listen(own, on, node.Cause{})
			w.Advance(100 * ms)
		}
		w.Advance(wait)
	}
	want := []time.Duration{10 * ms}
	if !slices.Equal(w.JoinTimes, want) || !slices.Equal(w.LeaveTimes, want) {
		t.Errorf("joins take %v and leaves %v, want %v each", w.JoinTimes, w.LeaveTimes, want)
	}
	if got := w.Sizes(event.SessionState, 1); !slices.Equal(got, []int{40, 40}) || w.Count(event.SessionLeave) != 2 {
		t.Errorf("welcomes of %v bytes and %d leaves, want 40 each and 2", got, w.Count(event.SessionLeave))
	}
}

func TestBeginningToSendIsAStartOfWhichOnlyTheLeaderHears(t *testing.T) {
	w, peers := start(t, 3, nil)
	w.Poses[2] = arena.Pose{}
	w.Play(1)
	w.Sent, w.JoinTimes = nil, nil
	peers[2].Address(nil, 0, true, node.Cause{})
	peers[2].Listen(1, true, node.Cause{}) // which is taken back within the moment
	peers[2].Listen(1, false, node.Cause{})
	w.Advance(time.Second)
	if first := w.Sent[0]; first.Message != event.SessionJoin || first.Motive != node.Start || len(w.Sent) != 4 ||
		len(w.JoinTimes)+len(w.LeaveTimes) > 0 {
		t.Errorf("sent %+v, want a request and a roster with their acknowledgements; timed %v", w.Sent, w.LeaveTimes)
	}
}

func TestANewcomerIsNotSentTheStateOfOneWhoHasLeft(t *testing.T) {
	w, _ := start(t, 3, nil)
	w.Poses[2] = arena.Pose{}
	w.Play(3)
	w.Poses[1], w.Poses[2] = arena.Pose{}, inCell(0)
	w.Play(1)
	if _, knows := w.Hosts[2].Knows[1]; knows {
		t.Errorf("it knows %v, want only player 0", w.Hosts[2].Knows)
	}
}

func TestEachUpdateCostsItsInputItsCopiesAndItsPairs(t *testing.T) {
	w, peers := start(t, 3, func(c *setup.Config) {
		c.Cost = setup.Cost{InputProcessing: 1, UpdateMessage: 10, Correlation: 100}
	})
	w.Play(2)
	before := peers[1].Usage.Units
	w.Play(1)
	if got, want := peers[1].Usage.Units-before, 1.0+10*(2+2)+100*3; got != want {
		t.Errorf("a period costs %v units, want %v", got, want)
	}
}

func TestAPeerThatGlidesRegroupsAtEachUpdate(t *testing.T) {
	for glides, want := range map[bool]hosts.Group{true: 3, false: 0} {
		w, peers := start(t, 1, func(c *setup.Config) { c.Game.Continuous = glides })
		w.Play(1)
		u := new(hosts.Update)
		u.At = inCell(3).Point
		w.Hosts[0].Discover(u)
		peers[0].Play(u, node.Cause{})
		if got := peers[0].Grouping().Groups(); !slices.Equal(got, []hosts.Group{want}) {
			t.Errorf("gliding %v: it is in %v, want %d", glides, got, want)
		}
	}
}

func TestAnEventGoesThroughItsRelayUnlessNobodyIsToReadIt(t *testing.T) {
	w, peers := start(t, 3, nil)
	peers[1].EmitThrough(2, []hosts.ID{0}, node.Cause{})
	peers[1].EmitThrough(0, nil, node.Cause{})
	w.Advance(time.Second)
	if took := w.Hosts[0].Felt.EventLatency.Max(); took != 20*ms || w.Count(event.GameEvent) != 2 ||
		peers[1].Events.Relay != 2 || w.Sent[0].Motive != node.Periodic {
		t.Errorf("it takes %v in %d packets through %d, want 20ms in 2 through 2",
			took, w.Count(event.GameEvent), peers[1].Events.Relay)
	}
}

func TestARequestThatOvertakesTheHandOverWaitsForIt(t *testing.T) {
	w, peers := start(t, 3, nil)
	w.Poses[2] = arena.Pose{}
	w.Play(1)
	w.Fate = func(p *node.Packet) time.Duration {
		if p.Message == event.SessionHandover {
			return 45 * ms
		}
		return 0
	}
	w.Poses[0], w.Poses[2], w.Sent = arena.Pose{}, inCell(0), nil
	w.Play(1)
	// The old leader passes it on, and the heir does not pass it back.
	got := peers[1].Roster(0).Listeners
	if !slices.Equal(got, []hosts.ID{1, 2}) || w.Count(event.SessionJoin) != 2 || peers[1].early.Len() != 0 ||
		peers[0].directories.Len() != 0 {
		t.Errorf("the heir has %v after %d requests, want [1 2] after 2", got, w.Count(event.SessionJoin))
	}
	w.Close()
}
