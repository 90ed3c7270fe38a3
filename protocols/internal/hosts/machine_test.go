package hosts_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology/arena"
)

const ms = time.Millisecond

// reader is a role that only reads.
type reader struct {
	from   []hosts.ID
	got    []*hosts.Update
	closed bool
}

func (r *reader) Receive(d hosts.Delivery) {
	r.got = append(r.got, d.Packet().Body.(*hosts.Update))
	d.Accept()
}

func (r *reader) Read(from hosts.ID, _ hosts.Message, _ node.Cause) { r.from = append(r.from, from) }
func (r *reader) Close()                                            { r.closed = true }

type note struct{}

func (note) Envelope(*setup.Config) hosts.Envelope {
	return hosts.Envelope{Kind: event.SessionState, Group: node.None, Bytes: 60, Units: 3, Awaited: true}
}

// start has three players, two servers at one site and a third at another.
func start(t *testing.T, change func(*setup.Config)) *hoststest.World {
	c := hoststest.Config(setuptest.PeerToPeer, 3)
	if change != nil {
		change(c)
	}
	return hoststest.Start(t, &hosts.Architecture{
		Check:     hosts.Check,
		Providers: func(*setup.Config, []setup.Host) []event.Node { return hosts.Named(event.Server, []int{0, 0, 1}) },
		Start: func(_ *hosts.Run, machines []*hosts.Machine) hosts.System {
			for _, m := range machines {
				m.Role = new(reader)
			}
			return hosts.System{}
		},
	}, c)
}

func TestAProcessorWorksInOrderOfArrival(t *testing.T) {
	w := start(t, func(c *setup.Config) { c.Architecture.PlayerCPU, c.Architecture.ServerCPU = ms, 2*ms })
	player, server := w.Machines[0], w.Machines[3]
	done := []time.Duration{player.Work(5, true), server.Work(5, true)}
	w.Advance(2 * ms)
	done = append(done, player.Work(1, false))
	player.Charge(100, true)
	player.Post(1, note{}, node.Cause{})
	w.Advance(20 * ms)
	done = append(done, w.Sent[0].At, player.Spend(2, true))
	if !slices.Equal(done, []time.Duration{5 * ms, 10 * ms, 6 * ms, 9 * ms, 24 * ms}) {
		t.Errorf("done at %v", done)
	}
	if u := player.Usage; u.Units != 108 || u.Busy != float64(10*ms) || player.Spent() != float64(11*ms) {
		t.Errorf("%+v, of %g in all", u, player.Spent())
	}
}

func TestOnlyTrafficBetweenProvidersAtOneRouterStaysInTheSite(t *testing.T) {
	w := start(t, nil)
	for to := range hosts.ID(6) {
		w.Machines[3].Post(to, note{}, node.Cause{})
	}
	if w.Awaited != 5 {
		t.Errorf("%d messages are awaited", w.Awaited)
	}
	w.Advance(time.Minute)
	want := hosts.Usage{Upload: 500, Download: 200, SiteUpload: 100, SiteDownload: 40, Units: 15}
	if got := w.Machines[3].Usage; got != want || w.Awaited != 0 {
		t.Errorf("%+v, want %+v; %d are awaited", got, want, w.Awaited)
	}
	for _, m := range w.Machines {
		if from := m.Role.(*reader).from; !slices.Equal(from, []hosts.ID{3}) {
			t.Errorf("host %d has read from %v", m.ID(), from)
		}
	}
}

func TestEventsAreDeliveredOnceAndInOrderOrCountAsLate(t *testing.T) {
	w := start(t, nil)
	maker, players := &w.Machines[0].Events, w.Machines[:3]
	var made []*hosts.Event
	for _, audience := range [][]hosts.ID{{1, 2}, {1}, {1, 2}} {
		made = append(made, maker.Make(audience))
		w.Advance(time.Second)
	}
	for _, i := range []int{2, 0, 0, 1, 2} { // at 3 s, 4 s and so on
		players[1].Events.Take(made[i], made[i].Readers[0].Turn)
		w.Advance(time.Second)
	}
	players[2].Events.Take(made[2], made[2].Readers[1].Turn)
	if first, second := players[1].Events.Early(0), players[2].Events.Early(0); first != 0 || second != 1 {
		t.Errorf("%d and %d events are kept for later, want 0 and 1", first, second)
	}
	var out measure.Play
	hosts.CloseEvents(players, &out)
	if h := w.Hosts[1].Felt.EventLatency; h.Count() != 3 || h.Min() != 4*time.Second || h.Max() != 5*time.Second {
		t.Errorf("player 1 has %d, after %v to %v", h.Count(), h.Min(), h.Max())
	}
	h := w.Hosts[2].Felt.EventLatency
	if out.EventsOwed != 5 || out.LateEvents != 2 || w.Awaited != 2 || h.Min() != 6*time.Second ||
		h.Max() != 8*time.Second {
		t.Errorf("%d of %d are late, by %v to %v", out.LateEvents, out.EventsOwed, h.Min(), h.Max())
	}
	if hosts.AuditEvents(players, func(_, _ hosts.ID) bool { return true }) == nil {
		t.Error("the audit passes, though player 2 could have had its events")
	}
	if err := hosts.AuditEvents(players, func(_, b hosts.ID) bool { return b != 2 }); err != nil {
		t.Error(err)
	}
}

func TestOnlyEventsThatSomebodyAwaitsAreLate(t *testing.T) {
	w := start(t, nil)
	maker := &w.Machines[0].Events
	w.Machines[1].Events.Take(maker.Make([]hosts.ID{1}), 0)
	for range 2 {
		maker.Make([]hosts.ID{1})
	}
	var out measure.Play
	hosts.CloseEvents(w.Machines[:3], &out)
	if out.EventsOwed != 3 || out.LateEvents != 2 {
		t.Errorf("%d of %d are late", out.LateEvents, out.EventsOwed)
	}
}

func TestStatesAreKeptWhileTheirSendersSeemToSend(t *testing.T) {
	// With nine updates a step, the longest gap is 200 ms. A state is kept for two, and a discovery for two steps.
	w := start(t, func(c *setup.Config) { c.Game.MessagesPerStep = 9 })
	var states hosts.States
	states.Keep(hosts.State{Beacon: grouping.Beacon{From: 1, Discovery: true}})
	states.Note(&hosts.Update{Beacon: grouping.Beacon{From: 2}, SentAt: 100 * ms})
	states.Note(&hosts.Update{Beacon: grouping.Beacon{From: 2}, SentAt: 50 * ms})
	states.Note(&hosts.Update{Beacon: grouping.Beacon{From: 3}, SentAt: 100 * ms})
	states.Forget(3)
	var counts []int
	for _, wait := range []time.Duration{500 * ms, 1, 1500*ms - 1, 1} {
		w.Advance(wait)
		counts = append(counts, len(states.Current(w.Machines[0], nil)))
	}
	if !slices.Equal(counts, []int{2, 1, 1, 0}) {
		t.Error(counts)
	}
}

func TestDriftIsJudgedUntilTheNextChance(t *testing.T) {
	run := start(t, func(c *setup.Config) { c.Netcode.DeadReckoning = 0.01 }).Machines[0].Run
	at := func(when time.Duration, x, speed float64) *hosts.Update {
		return &hosts.Update{Beacon: grouping.Beacon{At: arena.Point{X: x}}, SentAt: when,
			Velocity: arena.Point{X: speed}}
	}
	for now, want := range map[*hosts.Update]bool{
		at(500*ms, 0.05, 0.1): false, at(500*ms, 0.059, 0.1): false, at(500*ms, 0.061, 0): true,
		at(500*ms, 0.05, 0.19): false, at(500*ms, 0.05, 0.21): true, at(time.Second, 0.1, 0.1): true,
	} {
		if run.Drifted(at(0, 0, 0.1), now, 100*ms) != want {
			t.Errorf("at %v, %v and %v: want %v", now.SentAt, now.At, now.Velocity, want)
		}
	}
}

func TestAnEntityWithoutARateOfChangeNeverChanges(t *testing.T) {
	if hosts.ChangedBetween(new(hosts.Update), &hosts.Update{SentAt: time.Hour}, 0) {
		t.Error("it changes within the hour")
	}
}

func TestEntitiesChangeAtTheirRateAndNotTogether(t *testing.T) {
	bySlot := make([]int, 100)
	for entity := range hosts.ID(50) {
		at := func(slot int) *hosts.Update {
			return &hosts.Update{Beacon: grouping.Beacon{From: entity}, SentAt: time.Duration(slot) * 50 * ms}
		}
		for slot := range bySlot {
			if hosts.ChangedBetween(at(slot), at(slot+1), 2) {
				bySlot[slot]++
			}
		}
	}
	if slices.Min(bySlot) < 4 || slices.Max(bySlot) > 6 {
		t.Errorf("of 50 who change in a tenth of the slots, %v do", bySlot)
	}
}

// failing is a host that keeps the errors that would end the run.
type failing struct {
	hosts.Host
	errors []string
}

func (f *failing) Fail(err error) { f.errors = append(f.errors, err.Error()) }

func catchErrors(m *hosts.Machine) *failing {
	f := &failing{Host: m.Host}
	m.Host = f
	return f
}

func TestAProcessorMayBeAYearBehindAndCanBeUnloaded(t *testing.T) {
	const day = 24 * time.Hour
	w := start(t, func(c *setup.Config) { c.Architecture.PlayerCPU = day })
	w.Advance(day)
	m := w.Machines[0]
	f := catchErrors(m)
	if done := m.Work(365, true); done != 366*day || len(f.errors) > 0 {
		t.Errorf("a year's work is done at %v, with the errors %q", done, f.errors)
	}
	if m.Work(1, true); len(f.errors) != 1 || !strings.Contains(f.errors[0], "more than a year behind") {
		t.Errorf("a day's more gives the errors %q", f.errors)
	}
	if m.Unload(); m.Work(1, true) != day {
		t.Error("work still takes time")
	}
}

func TestAnUpdateIsWorkAndTrafficButItsOwnMulticastIsNoDownload(t *testing.T) {
	for counted, each := range map[bool]int64{true: 1, false: 0} {
		w := start(t, func(c *setup.Config) { c.Architecture.PlayerCPU, c.Cost.UpdateMessage = ms, 3 })
		sender, member, u := w.Machines[0], w.Machines[1], new(hosts.Update)
		sender.Join(7, node.AnySource, node.Cause{})
		member.Join(7, node.AnySource, node.Cause{})
		w.Hosts[0].Discover(u)
		u.Counted = counted
		sender.SendUpdate(node.None, u, 7, node.Cause{})
		w.Advance(time.Second)
		want := hosts.Usage{Upload: 128 * each, Units: float64(3 * each), Busy: float64(3e6 * each)}
		if sender.Usage != want || member.Usage != (hosts.Usage{Download: 128 * each}) || w.Sent[0].At != 3*ms {
			t.Errorf("it leaves at %v; the sender has %+v, want %+v, and the member %+v",
				w.Sent[0].At, sender.Usage, want, member.Usage)
		}
		if r := member.Role.(*reader); !slices.Equal(r.got, []*hosts.Update{u}) || len(w.Hosts[1].From(0)) != 1 {
			t.Errorf("the member receives %v and accepts %v, want the update", r.got, w.Hosts[1].Got)
		}
		if member.Close(); !member.Role.(*reader).closed {
			t.Error("its role is not closed with the machine")
		}
	}
}

func TestAnEventOutOfOrderOrTooManyEndsTheRun(t *testing.T) {
	w := start(t, nil)
	reader, e := w.Machines[1], w.Machines[0].Events.Make([]hosts.ID{1})
	f := catchErrors(reader)
	reader.Events.Take(e, 0)
	reader.Events.Take(e, 1)
	if want := []string{"player 1 got event 1 of player 0 after event 1"}; !slices.Equal(f.errors, want) {
		t.Errorf("the errors are %q, want %q", f.errors, want)
	}
	if hosts.AuditEvents(w.Machines[:3], func(_, _ hosts.ID) bool { return false }) == nil {
		t.Error("the audit passes, though one event has come twice")
	}
}

func TestAnEventOfTheWarmUpIsNeitherAwaitedNorTimed(t *testing.T) {
	w := start(t, func(c *setup.Config) { c.Warmup = time.Second })
	e := w.Machines[0].Events.Make([]hosts.ID{1, 2})
	w.Machines[1].Events.Take(e, 0)
	var out measure.Play
	hosts.CloseEvents(w.Machines[:3], &out)
	if timed := w.Hosts[1].Felt.EventLatency.Count(); out.EventsOwed+out.LateEvents+timed != 0 || w.Awaited != 0 {
		t.Errorf("%d are owed, %d late, %d timed and %d awaited", out.EventsOwed, out.LateEvents, timed, w.Awaited)
	}
}

func TestStatesAreKeptLongerWhereUpdatesAreLeftOut(t *testing.T) {
	// Updates are 100 ms apart, and one more is left out between steps.
	for want, change := range map[time.Duration]func(*setup.Config){
		2 * 400 * ms:  func(c *setup.Config) { c.Grouping.Strategy, c.Grouping.FarEvery = setup.Cell, 3 },
		2 * 3200 * ms: func(c *setup.Config) { c.Netcode.DeadReckoning, c.Netcode.Heartbeat = 0.1, 3*time.Second },
	} {
		w := start(t, func(c *setup.Config) { c.Game.MessagesPerStep = 9; change(c) })
		var states hosts.States
		states.Note(&hosts.Update{Beacon: grouping.Beacon{From: 2}, Velocity: arena.Point{X: 1}})
		w.Advance(want)
		kept := states.Current(w.Machines[0], nil)
		w.Advance(1)
		if len(kept) != 1 || kept[0].From != 2 || kept[0].Velocity.X != 1 ||
			states.Current(w.Machines[0], nil) != nil {
			t.Errorf("after %v it has %+v, want the state until just then", want, kept)
		}
	}
}
