package servers

import (
	"math/rand/v2"
	"slices"
	"strings"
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

// serve has players send inputs of 48 bytes at 50 ms, 150 ms and so on. Snapshots leave at 100 ms, 200 ms and so on.
// Of several servers, player p has the one numbered p modulo their count.
func serve(t *testing.T, players int, changes ...func(*setup.Config)) *hoststest.World {
	t.Helper()
	c := hoststest.Config(setuptest.ClientServer, players)
	c.Architecture.Input = setup.Central
	for _, change := range changes {
		change(c)
	}
	return hoststest.Start(t, &Architecture, c)
}

func twoServers(c *setup.Config) { Count.Set(&c.Values, 2) }
func inZones(c *setup.Config) {
	c.Architecture.Sharding = setup.ByZone
	Count.Set(&c.Values, 2)
}
func inCells(c *setup.Config) { c.Grouping.Strategy, c.Game.Vision = setup.Cell, arena.Constant(0.02) }

// finish ends the game, and lets the last packets land.
func finish(w *hoststest.World) {
	w.Config.Duration = w.Now() - w.Zero - w.Config.Warmup
	w.Advance(400 * ms)
}

func wantSizes(t *testing.T, what string, got []int, want ...int) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: %v bytes, want %v", what, got, want)
	}
}

func TestEachSideSendsAPacketAPeriodWithTheEventsInIt(t *testing.T) {
	w := serve(t, 2)
	w.Play(1)
	w.Players[0].Emit([]hosts.ID{1}, node.Cause{})
	w.Play(3)
	wantSizes(t, "the snapshots", w.Sizes(event.GameSnapshot, 1), 240, 280, 240, 240)
	wantSizes(t, "the inputs", w.Sizes(event.GameInput, 2), 48, 48, 88, 48, 48, 48, 48, 48)
	felt := w.Hosts[1].Felt
	if len(w.Sent) != 16 || felt.EventLatency.Max() != 60*ms || felt.Response.Min() != 60*ms ||
		felt.Response.Max() != 60*ms {
		t.Errorf("%d packets; the event takes %v, and an answer up to %v", len(w.Sent), felt.EventLatency.Max(),
			felt.Response.Max())
	}
	finish(w)
	if out := w.Close(); out.Unanswered != 0 || out.Gaps.Count() != 0 || w.Starts != 2 {
		t.Errorf("%d inputs are unanswered, with %d gaps and %d starts", out.Unanswered, out.Gaps.Count(), w.Starts)
	}
}

func TestRecentInputsAreSentAgain(t *testing.T) {
	for lost, want := range map[int]int{1: 10, 2: 10, 3: 9, 5: 7} {
		w := serve(t, 2)
		w.Play(2)
		w.Lose(func(p *node.Packet) bool { return p.Source == 0 })
		w.Play(lost)
		w.Lose(nil)
		w.Play(8 - lost)
		finish(w)
		if got := len(w.Hosts[1].From(0)); got != want || w.Billed[0].Usage.Inputs != int64(10+want) {
			t.Errorf("with %d lost in a row, %d of 10 come, want %d", lost, got, want)
		}
		w.Close()
	}
}

func TestInputsThatAreNeverAnsweredCountWithTheirWait(t *testing.T) {
	w := serve(t, 2)
	w.Play(10)
	w.Advance(20 * ms)
	w.CutOff(2)
	w.Play(30)
	w.Poses[1] = arena.Pose{}
	w.Play(20)
	out := w.Close()
	// The first without an answer is made at 1,070 ms. Player 1 gives up at 4,020 ms.
	for p, want := range []time.Duration{4950 * ms, 2950 * ms} {
		if got := w.Hosts[p].Felt.Response.Max(); got != want {
			t.Errorf("player %d has waited %v, want %v", p, got, want)
		}
	}
	if out.Unanswered != 50+30 || out.Gaps.Max() != 5010*ms || out.Gaps.Min() != 3010*ms || out.Failovers != 0 {
		t.Errorf("%d are unanswered, in gaps of %v to %v", out.Unanswered, out.Gaps.Min(), out.Gaps.Max())
	}
}

func TestAPlayerWhoLogsOutIsNotServedAndAwaitsNothing(t *testing.T) {
	w := serve(t, 2)
	w.Play(3)
	w.Players[0].Emit([]hosts.ID{1}, node.Cause{})
	w.Poses[1] = arena.Pose{}
	w.Play(5)
	finish(w)
	wantSizes(t, "its snapshots", w.Sizes(event.GameSnapshot, 1), 240, 240, 240)
	if out := w.Close(); out.Unanswered != 0 || out.LateEvents != 0 || out.ClientTime != 1100*ms {
		t.Errorf("%d inputs are unanswered and %d events late, in %v", out.Unanswered, out.LateEvents, out.ClientTime)
	}
}

func TestAServerThatAClientHasLeftTakesItOutOfItsGroups(t *testing.T) {
	w := serve(t, 1, inZones)
	for i, pose := range []arena.Pose{hoststest.At(0.4, 0.5), hoststest.At(0.6, 0.5), {}} {
		w.Poses[0] = pose
		w.Play(5)
		if got, want := w.Hosts[0].Memberships, []int{1, 1, 0}[i]; got != want {
			t.Errorf("at %v it is in %d groups, want %d", pose, got, want)
		}
	}
}

func TestAClientRunsDryWhenAGapOutlastsItsInterpolation(t *testing.T) {
	for delay, want := range map[time.Duration]time.Duration{
		0: 2000 * ms, 50 * ms: 17*50*ms + 250*ms, 100 * ms: 200 * ms, 250 * ms: 50 * ms, 300 * ms: 0,
	} {
		w := serve(t, 1, func(c *setup.Config) {
			c.Warmup = time.Second
			Interpolation.Set(&c.Values, delay)
		})
		w.Lose(func(p *node.Packet) bool { return p.To == 0 && w.Now() > 1450*ms && w.Now() < 1650*ms })
		w.Play(30)
		behind := w.Hosts[0].DrawsBehind
		if out := w.Close(); out.Starved != want || out.ClientTime != 2*time.Second ||
			delay > 0 && behind != 2910*ms+delay {
			t.Errorf("%v behind: dry for %v of %v, want %v; buffered until %v", delay, out.Starved, out.ClientTime,
				want, behind)
		}
	}
}

func TestAServersTimeFollowsWhatItWrites(t *testing.T) {
	// Each of four clients costs a packet in, an input, a packet out and four states. In the paper's units it
	// costs an input's message and processing and a snapshot, and there are six pairs.
	for work, units := range map[Work]time.Duration{"": 4 * (5 + 1 + 5 + 4), PaperUnits: 4*3 + 6} {
		w := serve(t, 4, func(c *setup.Config) {
			c.Architecture.ServerCPU = 2 * ms
			ServerWork.Set(&c.Values, work)
		})
		w.Play(5)
		used, overruns := w.Billed[0].Usage, int64(5)
		if units*2*ms <= 100*ms {
			overruns = 0
		}
		out := w.Close()
		if out.Ticks.Count() != 5 || out.Ticks.Min() != units*2*ms || out.Ticks.Max() != units*2*ms ||
			out.Overruns != overruns {
			t.Errorf("%q: %d ticks of up to %v, and %d overruns", work, out.Ticks.Count(), out.Ticks.Max(),
				out.Overruns)
		}
		if used.Units != 5*18 || used.Busy != float64(5*units*2*ms) {
			t.Errorf("%q: %+v", work, used)
		}
	}
}

func TestEachServerHasItsOwnPhase(t *testing.T) {
	w := serve(t, 3, func(c *setup.Config) {
		c.Game.Phase = setup.Staggered
		Count.Set(&c.Values, 3)
	})
	w.Play(10)
	phases := map[time.Duration]bool{}
	for _, s := range w.Sent {
		if s.Message == event.GameSnapshot {
			phases[s.At%(100*ms)] = true
		}
	}
	if len(phases) != 3 {
		t.Errorf("three servers send at %v", phases)
	}
}

func TestInThePastAServerTicksOnlyForNewsAndNobodyFailsOver(t *testing.T) {
	w := serve(t, 2, twoServers)
	w.Zero = time.Hour
	w.Play(1)
	w.Advance(time.Hour - 100*ms)
	if sent := len(w.Sent); sent > 20 {
		t.Errorf("%d packets in the past", sent)
	}
	w.Play(10)
	finish(w)
	if out := w.Close(); out.Gaps.Count() > 0 || w.Count(Login) != 2 || len(w.Hosts[0].From(1)) < 10 {
		t.Errorf("%d gaps, %d logins and %d updates", out.Gaps.Count(), w.Count(Login), len(w.Hosts[0].From(1)))
	}
}

func TestALateInterestDoesNotOverwriteANewerOne(t *testing.T) {
	w := serve(t, 2, twoServers, inCells)
	w.Poses[0], w.Poses[1] = hoststest.At(0.15, 0.15), hoststest.At(0.85, 0.85)
	w.Play(5)
	// Player 1 visits player 0's cell for one period.
	// The packet that says so comes after the one that takes it back.
	w.Poses[1] = w.Poses[0]
	w.Fate = func(p *node.Packet) time.Duration {
		if p.Source == 3 && p.To == 2 && w.Now() == 600*ms {
			return 150 * ms
		}
		return 0
	}
	w.Play(1)
	w.Poses[1] = hoststest.At(0.85, 0.85)
	w.Play(3)
	w.Sent = nil
	w.Play(5)
	wantSizes(t, "what is still mirrored", w.Sizes(ServerSnapshot, 3))
	w.Poses[1] = w.Poses[0]
	w.Play(3)
	wantSizes(t, "what is mirrored when it is back", w.Sizes(ServerSnapshot, 3), 140, 140)
	w.Close()
}

func TestAPlayerIsHandedOverOncePastTheBorder(t *testing.T) {
	w := serve(t, 1, inZones, func(c *setup.Config) { c.Game.NPCs = 1 })
	w.Poses[0], w.Poses[1] = hoststest.At(0.4, 0.5), hoststest.At(0.4, 0.5)
	w.DealNPCs(w.Poses[1:])
	for _, x := range []float64{0.4, 0.509, 0.511, 0.491} {
		w.Poses[0].X, w.Poses[1].X = x, x
		w.Play(5)
	}
	first, second := len(w.Sizes(event.GameInput, 1)), len(w.Sizes(event.GameInput, 2))
	if first != 11 || second != 9 || len(w.NPCServers[0].NPCs()) != 0 || len(w.NPCServers[1].NPCs()) != 1 {
		t.Errorf("the servers get %d and %d inputs, and the second has NPCs %v", first, second, w.NPCServers[1].NPCs())
	}
	finish(w)
	if out := w.Close(); out.Handovers != 1 || out.Unanswered != 0 {
		t.Errorf("%d hand-overs, and %d inputs unanswered", out.Handovers, out.Unanswered)
	}
}

func TestAnEventForAnotherServersClientRidesInItsSnapshot(t *testing.T) {
	w := serve(t, 4, twoServers)
	w.Play(5)
	w.Sent = nil
	w.Players[0].Emit([]hosts.ID{1, 2, 3}, node.Cause{})
	w.Play(5)
	wantSizes(t, "between the servers", w.Sizes(ServerSnapshot, 5), 240+40+2*2, 240, 240, 240, 240)
	wantSizes(t, "to a reader", w.Sizes(event.GameSnapshot, 3), 440, 480, 440, 440, 440)
	wantSizes(t, "to the maker", w.Sizes(event.GameSnapshot, 0), 440, 440, 440, 444, 440)
	if c := w.Players[0].(*client); len(c.unconfirmed) > 0 || w.Count(event.GameEvent)+w.Count(event.GameAck) > 0 {
		t.Errorf("%d events are unconfirmed, or there are packets of their own", len(c.unconfirmed))
	}
	w.Close()
}

func TestClientsLeaveADeadServerAndLoseNoEvent(t *testing.T) {
	w := serve(t, 2, twoServers)
	w.Play(5)
	w.CutOff(3)
	w.Players[0].Emit([]hosts.ID{1}, node.Cause{})
	w.Players[1].Emit([]hosts.ID{0}, node.Cause{})
	w.Play(30)
	finish(w)
	// The last snapshot comes at 510 ms. The input of 1,550 ms goes to the other server, which answers at 1,600 ms.
	if out := w.Close(); out.Failovers != 1 || out.Gaps.Max() != 1100*ms || out.LateEvents != 0 || out.Unanswered != 0 {
		t.Errorf("%d fail-overs in %v; %d events are late and %d inputs unanswered", out.Failovers, out.Gaps.Max(),
			out.LateEvents, out.Unanswered)
	}
}

func TestOwnersAndEventsSettleWhateverIsLostOrOvertaken(t *testing.T) {
	for seed := range uint64(25) {
		r := rand.New(rand.NewPCG(seed, 0))
		w := serve(t, 4, inZones, func(c *setup.Config) {
			c.Game.NPCs, c.Game.Phase = 2, setup.Staggered
			Count.Set(&c.Values, 4)
			c.Netcode.DeltaBytes, c.Netcode.Budget = 20*r.IntN(2), 9e3*float64(r.IntN(2))
		})
		w.DealNPCs(w.Poses[4:])
		w.Fate = func(*node.Packet) time.Duration {
			if r.IntN(3) == 0 {
				return hoststest.Lost
			}
			return time.Duration(r.IntN(500)) * ms
		}
		for range 100 {
			e := r.IntN(6)
			w.Poses[e] = hoststest.At(r.Float64(), r.Float64())
			if e < 4 {
				w.Poses[e].Present = r.IntN(5) > 0
				w.Players[e].Emit([]hosts.ID{hosts.ID(e+1) % 4, hosts.ID(e+2) % 4}, node.Cause{})
			}
			w.Play(1)
		}
		if out := w.Close(); out.Handovers == 0 || out.EventsOwed == 0 {
			t.Errorf("seed %d has %d hand-overs and %d events", seed, out.Handovers, out.EventsOwed)
		}
	}
}

func TestTheAuditFindsLostOwners(t *testing.T) {
	for want, spoil := range map[string]func(first, second *server){
		"has no owner": func(first, _ *server) { first.clients[0].owned = false },
		"still owns":   func(_, second *server) { second.client(0).owned = true },
		"0 owners":     func(first, _ *server) { first.npcs.Clear() },
		"2 owners":     func(_, second *server) { second.keep(1) },
	} {
		w := serve(t, 1, twoServers, func(c *setup.Config) { c.Game.NPCs = 1 })
		w.DealNPCs(w.Poses[1:])
		w.Play(1)
		spoil(w.NPCServers[0].(*server), w.NPCServers[1].(*server))
		if err := w.Audit(func(_, _ hosts.ID) bool { return true }); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestZonesHaveEqualAreasAndCoverEverything(t *testing.T) {
	for count := 2; count < 12; count++ {
		z := newZones(count)
		for i, one := range z {
			middle := arena.Point{X: (one.low.X + one.high.X) / 2, Y: (one.low.Y + one.high.Y) / 2}
			area := (one.high.X - one.low.X) * (one.high.Y - one.low.Y) * float64(count)
			if len(z) != count || area < 0.999 || area > 1.001 || z.of(middle) != i ||
				z[(i+1)%count].reaches(middle, 0.01) {
				t.Errorf("zone %d of %d is %v", i, count, one)
			}
		}
	}
}

func TestWhatCannotRunIsRefusedByKey(t *testing.T) {
	for key, spoil := range map[string]func(*setup.Config){
		"architecture.input":  func(c *setup.Config) { c.Architecture.Input = setup.Distributed },
		"game.update_bytes":   func(c *setup.Config) { c.Game.UpdateBytes = 1461 },
		"netcode.delta_bytes": func(c *setup.Config) { c.Netcode.DeltaBytes = 101 },
		"entity: ship": func(c *setup.Config) {
			c.Game.Entities = []setup.EntityClass{{Name: "ship", Count: 1,
				Bytes: 1461}}
		},
		"architecture.servers": func(c *setup.Config) {
			c.Grouping.Strategy = setup.Random
			Count.Set(&c.Values, 2)
		},
		"architecture.server_routers": func(c *setup.Config) { Routers.Set(&c.Values, make([]int, 257)) },
		"game.npcs":                   func(c *setup.Config) { c.Game.NPCs, c.Grouping.Strategy = 1, setup.Random },
		"entity: it needs": func(c *setup.Config) {
			c.Game.Entities, c.Grouping.Strategy = []setup.EntityClass{{Count: 1}}, setup.Random
		},
		"netcode.budget": func(c *setup.Config) { c.Netcode.Budget, c.Grouping.Strategy = 1e5, setup.Random },
	} {
		c := hoststest.Config(setuptest.ClientServer, 2)
		spoil(c)
		if err := check(c); err == nil || !strings.HasPrefix(err.Error(), key) {
			t.Errorf("%s: %v", key, err)
		}
	}
}

func TestWhatJustFitsIsAccepted(t *testing.T) {
	c := hoststest.Config(setuptest.ClientServer, 2)
	c.Game.UpdateBytes, c.Netcode.DeltaBytes = 1460, 1460
	c.Game.Entities = []setup.EntityClass{{Count: 1, Bytes: 1460}}
	Routers.Set(&c.Values, make([]int, 256))
	if err := check(c); err != nil {
		t.Error(err)
	}
}

func TestUnderEntityGroupingAClientHearsOnlyThoseThatItSees(t *testing.T) {
	w := serve(t, 3, func(c *setup.Config) { c.Grouping.Strategy, c.Game.Vision = setup.Entity, arena.Constant(0.1) })
	w.Poses[0], w.Poses[1], w.Poses[2] = hoststest.At(0.1, 0.1), hoststest.At(0.9, 0.1), hoststest.At(0.9, 0.9)
	w.Play(20)
	if got := len(w.Hosts[0].From(1)); got != 0 {
		t.Errorf("it gets %d updates from afar", got)
	}
	w.Poses[1] = hoststest.At(0.15, 0.1) // player 0 stays, so only the other's announcement can tell its server
	w.Play(30)
	if near, far := len(w.Hosts[0].From(1)), len(w.Hosts[0].From(2)); near < 19 || far != 0 {
		t.Errorf("of 30 updates it gets %d from its neighbour and %d from afar", near, far)
	}
}

func TestAnInputRepeatsAtMostThreeOthersHoweverRecent(t *testing.T) {
	for lost, want := range map[int]int{3: 10, 4: 9} {
		w := serve(t, 2, func(c *setup.Config) { c.Game.MessagesPerStep = 40 })
		w.Lose(func(p *node.Packet) bool { return p.Source == 0 })
		w.Play(lost)
		w.Lose(nil)
		w.Play(10 - lost)
		finish(w)
		if got := len(w.Hosts[1].From(0)); got != want {
			t.Errorf("with %d lost in a row, %d of 10 come, want %d", lost, got, want)
		}
		w.Close()
	}
}

func TestAnInputThatComesAfterTheFarewellDoesNotLogTheClientIn(t *testing.T) {
	w := serve(t, 2)
	w.Play(2)
	w.Delay = 200 * ms
	w.Play(1)
	w.Delay, w.Poses[0] = 10*ms, arena.Pose{}
	w.Play(5)
	if in, got := w.Hosts[0].Memberships, len(w.Hosts[1].From(0)); in != 0 || got != 2 {
		t.Errorf("it is in %d groups and %d of its updates are passed on, want 0 and 2", in, got)
	}
}

func TestAServerProcessesInputsOnlyIfTheyAreCentralAndItsOwnNPCsAlways(t *testing.T) {
	// A packet comes and one goes, with two states.
	for input, want := range map[setup.Input]time.Duration{setup.Central: 12 + 2*20, setup.Local: 12 + 20} {
		w := serve(t, 1, func(c *setup.Config) {
			c.Architecture.Input, c.Architecture.ServerCPU, c.Cost.InputProcessing, c.Game.NPCs = input, ms, 20, 1
		})
		w.DealNPCs(w.Poses[1:])
		w.Play(1)
		if got := time.Duration(w.Billed[0].Usage.Busy); got != want*ms || w.Starts != 1 {
			t.Errorf("%v: a period takes %v, want %v, with %d starts, want 1", input, got, want*ms, w.Starts)
		}
	}
}
