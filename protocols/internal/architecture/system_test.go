package architecture_test

import (
	"math"
	"testing"
	"time"

	"graftsim/protocols"
	"graftsim/protocols/internal/hosts/servers"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
	"graftsim/topology/arena"
)

// play has three players who all see each other make 8 updates of 100 bytes each, in the 2 s that are measured.
func play(t *testing.T, set func(*setup.Config)) *measure.Outcome {
	t.Helper()
	c := setuptest.Plain()
	c.Network = &topology.Network{
		Routers: make([]topology.Router, 2), Links: []topology.Link{{B: 1, Delay: time.Millisecond, Bandwidth: 1e9}},
	}
	c.Warmup, c.Duration, c.Verify, c.Multicast.Protocol = time.Second, 2*time.Second, true, "ideal"
	c.Game.Players, c.Game.Step, c.Game.MessagesPerStep, c.Game.Phase = 3, time.Second, 4, setup.Lockstep
	c.Game.Vision, c.Game.UpdateBytes, c.Grouping.Strategy = arena.Constant(2), 72, setup.Broadcast
	c.Hosts.Bandwidth, c.Hosts.PerLAN = 1e6, 1
	set(&c)
	out, err := protocols.Run(t.Context(), &c, protocols.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestThePlayersLoadIsSummedAndItsPeaksAreShares(t *testing.T) {
	out := play(t, func(c *setup.Config) {
		c.Architecture.Transport, c.Architecture.PlayerCPU = setup.Unicast, time.Millisecond
		c.Cost = setup.Cost{UpdateMessage: 1}
	})
	// Each sends 16 copies and receives 16.
	l := out.Player
	if l.Hosts != 3 || l.Upload != 4800 || l.Download != 4800 || l.Processing != 96 || out.Delivery.Relevant != 48 {
		t.Errorf("got %+v and %+v", l, out.Delivery)
	}
	if math.Abs(l.PeakCPU-0.016)+math.Abs(l.PeakUpload-0.0064)+math.Abs(l.PeakDownload-0.0064) > 1e-9 {
		t.Errorf("the peaks are %+v", l)
	}
}

func TestAPlayerIsOverloadedByItsProcessorOrItsUplink(t *testing.T) {
	// In a second each handles 16 copies, and sends 6,400 bits.
	for _, row := range []struct {
		cpu       time.Duration
		bandwidth float64
		want      int
	}{{62 * time.Millisecond, 6500, 0}, {63 * time.Millisecond, 6500, 3}, {62 * time.Millisecond, 6300, 3}} {
		out := play(t, func(c *setup.Config) {
			c.Architecture.Transport, c.Architecture.PlayerCPU, c.Hosts.Bandwidth = setup.Unicast, row.cpu, row.bandwidth
			c.Cost = setup.Cost{UpdateMessage: 1}
		})
		if out.Player.Overloaded != row.want {
			t.Errorf("%+v: got %+v", row, out.Player)
		}
	}
}

func TestAServerIsBilledForWhatItsPlayersSendAndGet(t *testing.T) {
	out := play(t, func(c *setup.Config) {
		c.Architecture.Kind, c.Architecture.Server, c.Architecture.ServerCPU = setuptest.ClientServer, 1, time.Millisecond
		c.Game.NPCs = 2
	})
	if len(out.Servers) != 1 || out.Servers[0].Router != 1 || out.Servers[0].Load != out.Provider {
		t.Fatalf("the servers are %+v, and the provider %+v", out.Servers, out.Provider)
	}
	if p := out.Provider; p.Upload == 0 || p.Upload != out.Player.Download || p.Download != out.Player.Upload {
		t.Errorf("the provider has %+v, and the players %+v", p, out.Player)
	}
}

func TestEachPlayerDiscoversAndThenHearsTheOthers(t *testing.T) {
	out := play(t, func(c *setup.Config) { c.Warmup, c.Grouping.Strategy, c.Grouping.Grid = 0, setup.Entity, 1 })
	// In each of two steps three discoveries reach all three.
	if out.Joins != 3+6 || out.Delivery.Discoveries != 2*9 || out.Delivery.Relevant != 48 {
		t.Errorf("%d joins: %+v", out.Joins, out.Delivery)
	}
}

func TestJoinsEventsAndAnswersReachTheOutcome(t *testing.T) {
	mesh := play(t, func(c *setup.Config) {
		c.Warmup, c.Architecture.Transport, c.Game.EventsPerSecond, c.PerPlayer = 0, setup.Unicast, 5, true
	})
	// The second join is timed at the first player, and the third at both others.
	if mesh.JoinLatency.Count() != 3 || mesh.Starts != 3 || mesh.EventsOwed == 0 ||
		mesh.EventLatency.Count() != mesh.EventsOwed {
		t.Errorf("%d joins are timed and %d starts, want 3 each, and %d of %d events",
			mesh.JoinLatency.Count(), mesh.Starts, mesh.EventLatency.Count(), mesh.EventsOwed)
	}
	var upload, download int64
	for _, p := range mesh.Players {
		if upload, download = upload+p.Upload, download+p.Download; p.PlayerTime != 2*time.Second {
			t.Errorf("%s plays for %v, want 2s", p.Name, p.PlayerTime)
		}
	}
	if upload != mesh.Player.Upload || download != mesh.Player.Download {
		t.Errorf("the players' bytes add up to %d and %d, want those of %+v", upload, download, mesh.Player)
	}
	served := play(t, func(c *setup.Config) { c.Architecture.Kind = setuptest.ClientServer })
	if served.Response.Count() != 24 || served.ClientTime != 6*time.Second || served.Servers[0].Inputs != 24 {
		t.Errorf("%d of %d inputs are answered in %v, want 24 in 6s",
			served.Response.Count(), served.Servers[0].Inputs, served.ClientTime)
	}
}

func TestWhatAClientIsToldBesideUpdatesShowsInItsStaleness(t *testing.T) {
	stalest := func(set func(*setup.Config)) time.Duration {
		return play(t, func(c *setup.Config) {
			c.Architecture.Kind, c.Game.Movement.Move = setuptest.ClientServer, arena.Constant(0)
			set(c)
		}).Staleness.Max()
	}
	plain := stalest(func(*setup.Config) {})
	// Nobody moves, so deltas say everything by silence. Drawing 10 s behind makes every sample about that old.
	if got := stalest(func(c *setup.Config) { c.Netcode.DeltaBytes = 10 }); (got - plain).Abs() > 5*time.Millisecond {
		t.Errorf("under deltas the staleness is up to %v, want %v as without", got, plain)
	}
	got := stalest(func(c *setup.Config) { servers.Interpolation.Set(&c.Values, 10*time.Second) })
	if got < 10*time.Second || got > 10*time.Second+plain {
		t.Errorf("drawing behind, it is up to %v, want 10s and up to %v more", got, plain)
	}
}

func TestServersAtOneSiteMirrorWithinIt(t *testing.T) {
	out := play(t, func(c *setup.Config) {
		c.Architecture.Kind = setuptest.ClientServer
		servers.Routers.Set(&c.Values, []int{1, 1})
	})
	// In each of 8 periods two snapshots of 40 bytes hold the three states of 72.
	if p, want := out.Provider, int64(8*(2*40+3*72)); p.SiteUpload != want || p.SiteDownload != want {
		t.Errorf("the provider has %+v, want %d bytes each way within the site", p, want)
	}
}
