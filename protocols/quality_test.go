package protocols

import (
	"fmt"
	"testing"
	"time"

	"graftsim/protocols/internal/hosts/servers"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology/arena"
)

// quality is what players feel of a run. Less is better.
func quality(o *measure.Outcome) map[string]float64 {
	return map[string]float64{
		"staleness": o.Staleness.Mean().Seconds(), "error": float64(o.Error.Mean()) / float64(measure.Side),
		"response": o.Response.Mean().Seconds(), "starving": float64(o.Starved) / float64(o.ClientTime),
	}
}

// feltGame has a seeded choice of servers and savings, for eight walkers who all see each other.
func feltGame(seed uint64) *setup.Config {
	r, c := newRandom(seed), lineGame(0, 1, 2, 3, 4, 0, 2, 4)
	c.Seed, c.Verify, c.Warmup, c.Duration = seed, false, 5*time.Second, 20*time.Second
	c.Game.Phase, c.Game.Continuous, c.Game.Movement.Move = setup.Staggered, true, arena.Constant(0.02)
	c.Game.ChangesPerSecond, c.Game.EventsPerSecond, c.Hosts.PerLAN = 2, pick(r, 0, 0.5), 1
	c.Architecture.Input = pick(r, setup.Local, setup.Central)
	servers.Count.Set(&c.Values, pick(r, 1, 1, 2))
	c.Netcode.DeltaBytes, c.Netcode.Budget = pick(r, 0, 30), pick(r, 0, 24e3)
	servers.Interpolation.Set(&c.Values, pick(r, 0, 120*ms))
	return c
}

func TestQualityFollowsLossDelayBudgetAndRate(t *testing.T) {
	t.Parallel()
	// Each goes from worst to best.
	ladders := map[string]func(c *setup.Config, rung int){
		"loss": func(c *setup.Config, rung int) { c.Hosts.Loss = []float64{0.3, 0.1, 0}[rung] },
		"delay": func(c *setup.Config, rung int) {
			c.Architecture.ServerDelay = []time.Duration{300 * ms, 70 * ms, ms}[rung]
		},
		"budget": func(c *setup.Config, rung int) { c.Netcode.Budget = []float64{9e3, 17e3, 33e3}[rung] },
		// Under a budget, more packets leave less of it for states.
		"rate": func(c *setup.Config, rung int) {
			c.Netcode.Budget = 0
			servers.SnapshotRate.Set(&c.Values, []float64{2.5, 5, 20}[rung])
		},
	}
	for name, climb := range ladders {
		for seed := *firstSeed; seed < *firstSeed+max(*seeds/100, 4); seed++ {
			var worse map[string]float64
			for rung := range 3 {
				c := feltGame(seed)
				climb(c, rung)
				better := quality(run(t, c))
				for what, before := range worse {
					if better[what] > 1.02*before+1e-4 {
						t.Errorf("seed %d: at rung %d of %s, %s goes from %.4g to %.4g", seed, rung, name, what, before,
							better[what])
					}
				}
				worse = better
			}
		}
	}
}

func TestAnUpdateIsMissedOnlyIfItWouldHaveBeenSent(t *testing.T) {
	t.Parallel()
	// At two inputs a second none is repeated.
	// So a tenth is lost on the way up and a tenth of the rest on the way down.
	for saving, turnOn := range map[string]func(*setup.Netcode){
		"nothing":        func(*setup.Netcode) {},
		"dead reckoning": func(n *setup.Netcode) { n.DeadReckoning, n.Heartbeat = 0.01, 4*time.Second },
		"a budget":       func(n *setup.Netcode) { n.Budget = 8 * 2 * 240 },
	} {
		c := lineGame(make([]int, 10)...)
		c.Verify, c.Duration, c.Game.MessagesPerStep, c.Architecture.ServerLoss = false, 300*time.Second, 2, 0.1
		turnOn(&c.Netcode)
		o := run(t, c)
		wantAbout(t, fmt.Sprint("the share missed under ", saving),
			float64(missed(o))/float64(missed(o)+o.Delivery.Relevant), 0.19, 0.04)
	}
}

func TestAnOutageCostsTheSameShareOfWhatWouldHaveBeenSent(t *testing.T) {
	t.Parallel()
	// Two seconds of ten are lost, but for the last two inputs, which are repeated.
	for saving, turnOn := range map[string]func(*setup.Netcode){
		"nothing":        func(*setup.Netcode) {},
		"deltas":         func(n *setup.Netcode) { n.DeltaBytes = 20 },
		"dead reckoning": func(n *setup.Netcode) { n.DeadReckoning = 0.01 },
	} {
		c := lineGame(make([]int, 10)...)
		c.Game.ChangesPerSecond, c.Multicast.DetectionDelay = 2, 0
		c.Faults = []setup.Fault{{At: 5 * time.Second, Duration: 2 * time.Second, Link: 0, Router: -1}}
		turnOn(&c.Netcode)
		o := run(t, c)
		share := float64(missed(o)) / float64(missed(o)+o.Delivery.Relevant)
		wantAbout(t, "the share missed under "+saving, share, 0.19, 0.025)
		if o.Outages.Count() != 10*9 {
			t.Errorf("under %s, %d pairs have an outage", saving, o.Outages.Count())
		}
	}
}

func TestInterpolationAddsItsDelayToWhatIsDrawn(t *testing.T) {
	t.Parallel()
	// A state is 72 ms old when it reaches one runner and 92 ms at the other. It is drawn when the delay has passed.
	// With a velocity, only the delay that is left of it shows.
	for reckoning, behind := range map[float64]float64{0: 0.222, 1e-9: 0.05} {
		c := runners(t, form{setuptest.ClientServer, setup.Local, setup.Unicast})
		c.Netcode.DeadReckoning, c.Netcode.Heartbeat = reckoning, ms
		servers.Interpolation.Set(&c.Values, 150*ms)
		o := run(t, c)
		wantSpan(t, "staleness", &o.Staleness, 222*ms, 242*ms)
		wantAbout(t, "the least error", float64(o.Error.Min())/float64(measure.Side), 0.02*behind, 0.0002)
		if o.Starved != 0 {
			t.Errorf("clients are dry for %v", o.Starved)
		}
	}
}

func TestAnEntityAtRestCostsNothingAndIsNotStale(t *testing.T) {
	t.Parallel()
	c := lineGame(0, 0, 0)
	whole := run(t, c)
	c.Netcode.DeltaBytes = 20
	o := run(t, c)
	if o.Provider.Upload != 3*100*40 || o.Staleness.Mean() != whole.Staleness.Mean() ||
		o.Response.Mean() != whole.Response.Mean() || missed(o) != 0 {
		t.Errorf("%d bytes; %v stale against %v; answered in %v against %v",
			o.Provider.Upload, o.Staleness.Mean(), whole.Staleness.Mean(), o.Response.Mean(), whole.Response.Mean())
	}
}

func TestAServerThatIsDownThroughoutLooksIt(t *testing.T) {
	t.Parallel()
	c := lineGame(0, 1)
	c.Game.EventsPerSecond, c.Faults = 1, []setup.Fault{{Link: -1, Router: 2}}
	o := run(t, c)
	if o.Unanswered != 200 || o.Response.Count() != 200 || o.Response.Quantile(0.5) < 5*time.Second ||
		o.Starved != o.ClientTime {
		t.Errorf("%d of %d inputs are unanswered, after a median of %v", o.Unanswered, o.Response.Count(),
			o.Response.Quantile(0.5))
	}
	if o.LateEvents != o.EventsOwed || o.EventLatency.Min() < patience || o.Gaps.Min() != c.End() {
		t.Errorf("%d of %d events are late, by %v or more; gaps of %v", o.LateEvents, o.EventsOwed,
			o.EventLatency.Min(), o.Gaps.Min())
	}
}

func TestTrafficWithinASiteIsCountedApart(t *testing.T) {
	t.Parallel()
	for _, second := range []int{2, 3} {
		c := lineGame(0, 4)
		servers.Routers.Set(&c.Values, []int{2, second})
		want := map[int]int64{2: 2 * 100 * 140}[second]
		if load := run(t, c).Provider; load.SiteUpload != want || load.SiteDownload != want ||
			load.Upload != 2*100*(240+140) {
			t.Errorf("with servers at 2 and %d: %+v", second, load)
		}
	}
}

func TestEachClassHasItsOwnRateAndSize(t *testing.T) {
	t.Parallel()
	c := lineGame(0)
	alone := run(t, c)
	c.Game.Entities = []setup.EntityClass{
		{Name: "loot", Count: 20, Rate: 0.5, Bytes: 24, Priority: 1},
		{Name: "shots", Count: 1, Rate: 40, Bytes: 8, Priority: 1},
	}
	// A snapshot has one piece of loot in its turn, and one state for the four updates of the shot.
	o := run(t, c)
	if want := alone.Provider.Upload + 100*(24+8); o.Provider.Upload != want || o.Delivery.Relevant != 100+400 ||
		missed(o) != 0 {
		t.Errorf("%d bytes, want %d; %+v", o.Provider.Upload, want, o.Delivery)
	}
	// Only the shot has a staleness, once a step, and neither class moves.
	if o.Staleness.Count() != 10 || o.Error.Count() != 0 {
		t.Errorf("%d samples of staleness, and %d of error", o.Staleness.Count(), o.Error.Count())
	}
	c.Game.Entities, c.Netcode.DeltaBytes = c.Game.Entities[:1], 10
	c.Game.Entities[0].ChangesPerSecond, c.Warmup = 0.1, 4*time.Second
	if bytes := run(t, c).Provider.Upload; bytes != 100*40+20*10 {
		t.Errorf("loot that changes once in ten seconds takes %d bytes under deltas", bytes-100*40)
	}
}

func TestEventsDrainAfterTheEndHoweverRareSnapshotsAre(t *testing.T) {
	t.Parallel()
	c := lineGame(0, 4)
	c.Game.EventsPerSecond = 1
	c.Architecture.ServerLoss = 1 // until the run is verified
	servers.Routers.Set(&c.Values, []int{0, 4})
	servers.SnapshotRate.Set(&c.Values, 0.02)
	if o := run(t, c); o.LateEvents == 0 { // the run is verified, so they have all come later
		t.Errorf("none of %d events is late", o.EventsOwed)
	}
}
