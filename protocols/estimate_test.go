package protocols

import (
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/forecast"
	"graftsim/protocols/internal/hosts/federation"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
	"graftsim/topology/arena"
)

func TestForecastIsNearTheRun(t *testing.T) {
	for _, strategy := range []setup.Strategy{setup.Cell, setup.Entity} {
		c := setuptest.Plain()
		c.Network = generate(t, topology.Spec{Generator: "transit-stub", Routers: 50}, 1)
		c.Warmup, c.Duration, c.Game.Players, c.Grouping.Strategy = 0, 10*time.Second, 100, strategy
		size, o := forecast.TrafficOf(foreseen(&c)), run(t, &c)
		for name, ratio := range map[string]float64{
			"joins":   (size.Memberships + size.Joins) / float64(o.Joins),
			"entries": size.Flows * float64(len(c.Network.Routers)) / float64(o.State.PeakTotal),
		} {
			if ratio < 0.5 || ratio > 2 {
				t.Errorf("%s: the forecast of %s is %.2f times the run's", strategy, name, ratio)
			}
		}
	}
}

func TestForecastCountsTheStateThatAnAgeLeaves(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	c.Age, c.Game.Players, c.Hosts.PerLAN, c.Grouping.Grid, c.Game.Movement.Move = 10*time.Minute, 10, 1, 20, arena.Constant(0.02)
	if ratio := forecast.TrafficOf(foreseen(c)).Flows * float64(len(c.Network.Routers)) / float64(run(t, c).State.EndTotal); ratio < 0.5 || ratio > 3 {
		t.Errorf("the forecast of entries is %.2f times the run's", ratio)
	}
}

func TestForecastCountsCrowds(t *testing.T) {
	t.Parallel()
	for name, gather := range map[string]func(*arena.Movement){
		"hotspots": func(m *arena.Movement) { m.Model, m.Hotspots = arena.Hotspots, 2 },
		"parties":  func(m *arena.Movement) { m.Model, m.PartySize = arena.Parties, 25 },
		"crowd":    func(m *arena.Movement) { m.Model, m.CrowdGathered, m.CrowdShare = arena.FlashCrowd, true, 0.8 },
		"normal":   func(m *arena.Movement) { m.Placement, m.Deviation = arena.PlaceNormal, 0.05 },
	} {
		c := smallGame(t, 1)
		c.Warmup, c.Duration, c.Game.Players, c.Game.MessagesPerStep, c.Grouping.Grid = time.Second, time.Second, 100, 1, 30
		c.Game.Vision, c.Game.Movement.Move, c.Game.Movement.Radius = arena.Constant(0.03), arena.Constant(0.005), 0.05
		gather(&c.Game.Movement)
		o := run(t, c)
		wantNear(t, name+": the audience", forecast.TrafficOf(foreseen(c)).Audience, float64(o.Delivery.Received)/float64(o.Delivery.Updates), 0.4)
	}
}

func TestForecastCountsFaults(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	calm := Estimate(c).Time
	c.RandomFaults.LinkUptime, c.RandomFaults.Repair = time.Second, 100*time.Millisecond
	wantNear(t, "the failures and repairs", forecast.FaultChanges(foreseen(c)), 2*float64(len(run(t, c).Faults)), 0.25)
	if flapping := Estimate(c).Time; flapping <= calm {
		t.Errorf("the forecast is %v with faults and %v without", flapping, calm)
	}
}

func TestForecastCountsBacklogs(t *testing.T) {
	t.Parallel()
	for name, saturate := range map[string]func(*setup.Config){
		"each reflector": func(c *setup.Config) {
			c.Architecture.Kind, c.Architecture.ServerCPU = setuptest.Federated, 40*time.Millisecond
		},
		"the server": func(c *setup.Config) {
			c.Architecture.Kind, c.Architecture.ServerBandwidth = setuptest.ClientServer, 75e3
		},
		"each player": func(c *setup.Config) {
			c.Architecture.PlayerCPU = 100 * time.Millisecond
		},
	} {
		c := smallGame(t, 1)
		c.Grouping.Strategy, c.Game.Movement.Move, c.Game.MessagesPerStep = setup.Broadcast, arena.Constant(0), 1
		size := forecast.TrafficOf(foreseen(c))
		if packets, _ := size.Backlog(foreseen(c)); packets != 0 {
			t.Errorf("%v packets wait though nothing is saturated", packets)
		}
		saturate(c)
		waiting := 0.0
		watch(t, c, func(w *event.World, e *event.Event) {
			if e.Kind == event.Hop && e.Class == event.Data && w.Nodes[e.Node].Role != event.Router && e.Time <= w.End && e.Arrival > w.End {
				waiting++
			}
		})
		packets, advice := size.Backlog(foreseen(c))
		if packets < waiting/2 || packets > 2*waiting || !strings.HasPrefix(advice, name) {
			t.Errorf("%v packets wait at %s, and the forecast is %v: %q", waiting, name, packets, advice)
		}
	}
}

func TestForecastOfAScriptFollowsItsBursts(t *testing.T) {
	t.Parallel()
	c := overLines(t, perfectLine(""), perfectLine(""), 1000, 0)
	for i := range c.Script.Actions {
		c.Script.Actions[i].At = 0
	}
	for _, c.Duration = range []time.Duration{10 * time.Microsecond, time.Hour} {
		if inFlight, need := forecast.TrafficOf(foreseen(c)).InFlight, Estimate(c); inFlight != 1000 || need.Bytes > 40e6 {
			t.Errorf("in a run of %v, %v packets are in flight and take %d bytes", c.Duration, inFlight, need.Bytes)
		}
	}
}

// The figures are those of real runs, which BenchmarkForecast in cmd/cli repeats.
func TestForecastCountsEntitiesReflectorsAndThePast(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change    func(*setup.Config)
		megabytes float64
		advice    string
	}{
		"NPCs": {func(c *setup.Config) { c.Architecture.Kind, c.Game.NPCs = setuptest.ClientServer, 50_000 }, 240, "game.npcs"},
		"reflectors": {func(c *setup.Config) {
			c.Architecture.Kind, c.Architecture.Sharding = setuptest.Federated, setup.ByRegion
			federation.Reflectors.Set(&c.Values, 1000)
		}, 390, "reflectors"},
		"the past": {func(c *setup.Config) { c.Game.Players = 150 }, 175, "age"},
	} {
		config := setuptest.Default()
		config.Network = generate(t, topology.Spec{Generator: "transit-stub", Routers: 50}, 1)
		config.Warmup, config.Duration, config.Game.Players = 0, time.Second, 40
		c.change(&config)
		need := Estimate(&config)
		wantNear(t, name+": the megabytes", float64(need.Bytes)/1e6, c.megabytes, 0.4)
		if !strings.Contains(need.Advice, c.advice) {
			t.Errorf("%s: the advice is %q", name, need.Advice)
		}
	}
}
