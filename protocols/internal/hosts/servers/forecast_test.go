package servers

import (
	"math"
	"testing"
	"time"

	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

// Each of two clients gets ten snapshots a second, of 40 bytes and two states.
func TestTheForecastHasTheSnapshotsBytes(t *testing.T) {
	for delta, want := range map[int]float64{0: 20 * 240, 10: 20 * 60} {
		c := hoststest.Config(setuptest.ClientServer, 2)
		c.Netcode.DeltaBytes = delta
		if got := forecast(c, hosts.Size{Sends: 20, Audience: 2}).Senders; got.Packets != 20 || got.Bytes != want {
			t.Errorf("with deltas of %d it is %v packets of %v bytes, want 20 of %v", delta, got.Packets, got.Bytes, want)
		}
	}
}

// Four clients send 40 inputs a second, each for three, and get five snapshots, which merge those to 60 states.
func TestTheForecastHasTheServersWork(t *testing.T) {
	for name, test := range map[string]struct {
		change                              func(*setup.Config)
		updates, receptions, packets, bytes float64
		units                               float64
	}{
		"plain": {func(*setup.Config) {}, 40, 120, 20, 6000, 60*5 + 60*2 + 40*3},
		"paper": {func(c *setup.Config) { ServerWork.Set(&c.Values, PaperUnits) }, 40, 120, 20, 6000, 60*7 + 30*4},
		// 750 bytes a second for each is half of what is due.
		"budget": {func(c *setup.Config) { c.Netcode.Budget = 6000 }, 40, 120, 20, 3000, 60*5 + 30*2 + 40*3},
		"ample":  {func(c *setup.Config) { c.Netcode.Budget = 1e6 }, 40, 120, 20, 6000, 60*5 + 60*2 + 40*3},
		"MTU":    {func(c *setup.Config) { c.MTU = 200 }, 40, 120, 30, 6000, 70*5 + 60*2 + 40*3},
		// Each update is mirrored twice, over six links.
		"three": {func(c *setup.Config) { Count.Set(&c.Values, 3) }, 40, 120, 50, 14000, 90*5 + 140*2 + 40*3},
		// Six more updates, each for three as a player's is.
		"NPCs": {func(c *setup.Config) { c.Game.Entities = []setup.EntityClass{{Count: 3, Rate: 2, Bytes: 10}} },
			46, 138, 20, 6180, 60*5 + 78*2 + 46*3},
		// Six more updates, each for the two players in half of the area.
		"loot": {func(c *setup.Config) {
			c.Game.Entities = []setup.EntityClass{{Count: 3, Rate: 2, Bytes: 10, Range: math.Sqrt(0.5 / math.Pi)}}
		}, 46, 132, 20, 6120, 60*5 + 72*2 + 46*3},
	} {
		c := hoststest.Config(setuptest.ClientServer, 4)
		c.Cost.InputProcessing, c.Cost.UpdateMessage, c.Cost.Correlation = 3, 7, 4
		c.Architecture.ServerCPU = 2 * time.Second
		SnapshotRate.Set(&c.Values, 5)
		StateCost.Set(&c.Values, 2)
		test.change(c)
		f := forecast(c, hosts.Size{Sends: 40, Audience: 3})
		s := f.Senders
		for i, pair := range [][2]float64{{f.Updates, test.updates}, {f.Receptions, test.receptions},
			{s.Packets, test.packets}, {f.Unicasts, 40 + test.packets}, {s.Bytes, test.bytes + 40*test.packets},
			{s.Busy, 2 * test.units}} {
			if math.Abs(pair[0]-pair[1]) > 1e-6 {
				t.Errorf("%s: figure %d is %v, want %v", name, i, pair[0], pair[1])
			}
		}
	}
}

// Updates are 100 ms apart. The wait for a dead server is a second, or three periods and intervals if that is more.
func TestTheDrainGrowsWithTheSnapshotPeriod(t *testing.T) {
	for rate, want := range map[float64]time.Duration{0: 48*200*ms + time.Second, 2: (48 + 3) * 600 * ms} {
		c := hoststest.Config(setuptest.ClientServer, 2)
		SnapshotRate.Set(&c.Values, rate)
		if got := drain(c); got != want {
			t.Errorf("at a rate of %v it is %v, want %v", rate, got, want)
		}
	}
}
