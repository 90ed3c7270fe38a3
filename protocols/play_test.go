package protocols

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology/arena"
)

// follow puts the players wherever the function says.
func follow(c *setup.Config, where func(now time.Duration, player int) arena.Pose) {
	c.Game.Movement.Model = "given"
	c.Game.Movement.Added = &arena.AddedModel{Start: func(arena.Movement, time.Duration, *rand.Rand) arena.Mover {
		return func(now time.Duration, poses []arena.Pose) {
			for i := range poses {
				poses[i] = where(now, i)
			}
		}
	}}
}

func standingAt(x float64) arena.Pose {
	return arena.Pose{Point: arena.Point{X: x, Y: 0.5}, Present: true}
}

func TestPeaksAreSharesOfTheBusiestLineAndProcessor(t *testing.T) {
	t.Parallel()
	// Each second a peer sends and receives 128 bytes, on a line of a million. It processes
	// an input, sends, correlates one pair, and receives the other's update: four units.
	c := twoPlayers(t, form{setuptest.PeerToPeer, setup.Local, setup.IPMulticast})
	c.Architecture.PlayerCPU = time.Millisecond
	load := run(t, c).Player
	const total = 2 * 8 * 128
	for i, ratio := range []float64{
		load.PeakUpload / 128e-6, load.PeakDownload / 128e-6, load.PeakCPU / 4e-3, float64(load.Upload) / total, float64(load.Download) / total,
	} {
		if math.Abs(ratio-1) > 1e-9 {
			t.Errorf("figure %d is %v times what it should be: %+v", i, ratio, load)
		}
	}
}

func TestUpdatesKeepTheirPlacesInTheStep(t *testing.T) {
	t.Parallel()
	for spacing, want := range map[setup.Spacing][]time.Duration{
		setup.PaperSpacing: {200, 400, 600, 800, 1200, 1400, 1600, 1800},
		setup.EvenSpacing:  {125, 375, 625, 875, 1125, 1375, 1625, 1875},
	} {
		c := smallGame(t, 1)
		c.Warmup, c.Duration, c.Game.Players, c.Game.Phase, c.Game.Spacing = 0, 2*time.Second, 1, setup.Lockstep, spacing
		var got []time.Duration
		watch(t, c, func(_ *event.World, e *event.Event) {
			if e.Kind == event.Update {
				got = append(got, e.Time/time.Millisecond)
			}
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s: updates at %d ms, want %d", spacing, got, want)
		}
	}
}

func TestDistantPlayersGetOneUpdateInFour(t *testing.T) {
	t.Parallel()
	// All see 0.2 far, and 0.1 is near. Players 0 and 1 are near, 1 and 2 are far, and 0 and 2 are out of sight.
	c := smallGame(t, 1)
	c.Game.Players, c.Game.Phase, c.Grouping.Strategy, c.Grouping.FarEvery, c.Multicast.Protocol = 3, setup.Lockstep, setup.Entity, 4, "ideal"
	follow(c, func(_ time.Duration, p int) arena.Pose { return standingAt([]float64{0.3, 0.38, 0.55}[p]) })
	const updates = 8 * 4
	if d := run(t, c).Delivery; d.Updates != 3*updates || d.Relevant != 2*updates+2*updates/4 || d.Withheld != 2*updates*3/4 || d.Superfluous != 0 {
		t.Errorf("got %+v", d)
	}
	c.Hosts.Loss = 0.1 // what a near player loses is missed, not withheld
	if o := run(t, c); o.Delivery.Withheld != 2*updates*3/4 || missed(o) == 0 {
		t.Errorf("with loss, got %+v", o.Delivery)
	}
}

func TestAMarginReachesThatFarBeyondVision(t *testing.T) {
	t.Parallel()
	// Both see 0.05 far. Each is 0.4 from the other, and 0.3 from the other's cell.
	for strategy, enough := range map[setup.Strategy]float64{setup.Cell: 0.25, setup.Entity: 0.35} {
		for margin, want := range map[float64]int64{enough - 0.01: 0, enough + 0.01: 2 * 8 * 4} {
			c := smallGame(t, 1)
			c.Game.Players, c.Game.Phase, c.Game.Vision, c.Multicast.Protocol = 2, setup.Lockstep, arena.Constant(0.05), "ideal"
			c.Grouping.Strategy, c.Grouping.Margin = strategy, margin
			follow(c, func(_ time.Duration, p int) arena.Pose { return standingAt([]float64{0.1, 0.5}[p]) })
			if got := run(t, c).Delivery.Superfluous; got != want {
				t.Errorf("%s with margin %.2f: %d superfluous updates, want %d", strategy, margin, got, want)
			}
		}
	}
}

func TestAPlayerLingersInACellButNotWhenItLogsOut(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	c.Game.Players, c.Game.Phase, c.Game.Vision, c.Grouping.Linger = 1, setup.Lockstep, arena.Constant(0.01), 1500*time.Millisecond
	follow(c, func(now time.Duration, _ int) arena.Pose { // it is back in the first cell before it has left it
		return []arena.Pose{standingAt(0.1), standingAt(0.3), standingAt(0.1), standingAt(0.1), standingAt(0.1), {}}[min(now/time.Second, 5)]
	})
	var got [][2]int64
	watch(t, c, func(_ *event.World, e *event.Event) {
		if e.Kind == event.Leave {
			got = append(got, [2]int64{int64(e.Group), e.Time.Milliseconds()})
		}
	})
	if want := [][2]int64{{11, 3500}, {10, 5000}}; !slices.Equal(got, want) {
		t.Errorf("left %v, want %v", got, want)
	}
}

func TestASnapshotHasOneStateOfEachPlayer(t *testing.T) {
	t.Parallel()
	// Updates 200 ms apart take about 130 ms to a server that sends every 250 ms, so two of them share a snapshot.
	c := twoPlayers(t, form{setuptest.ClientServer, setup.Local, setup.Unicast})
	c.Game.MessagesPerStep, c.Network.Links[2].Delay = 4, 120*time.Millisecond
	updates, most, largest := map[uint64]int{}, 0, int32(0)
	watch(t, c, func(_ *event.World, e *event.Event) {
		switch {
		case e.Kind == event.Deliver:
			updates[e.Packet]++
			most = max(most, updates[e.Packet])
		case e.Kind == event.Send && e.Message == event.GameSnapshot:
			largest = max(largest, e.Bytes)
		}
	})
	if most != 4 || largest != 28+12+2*100 {
		t.Errorf("a snapshot has up to %d updates and %d bytes", most, largest)
	}
}
