package architecture_test

import (
	"math"
	"testing"
	"time"

	"graftsim/protocols"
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
