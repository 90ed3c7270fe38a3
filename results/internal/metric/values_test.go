package metric

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/results/internal/outcometest"
)

var null = Null()

type named = map[string]float64

func measured(c *setup.Config, o *measure.Outcome) (values []float64) {
	for _, m := range BuiltIn.All {
		values = append(values, m.Of(Inputs{c, o}))
	}
	return values
}

func wantMetrics(t *testing.T, values []float64, want named) {
	t.Helper()
	for name, x := range want {
		if got := values[Named(name).Column]; math.IsNaN(got) != math.IsNaN(x) || math.Abs(got-x) > 1e-9*math.Abs(x) {
			t.Errorf("%s = %v, want %v", name, got, x)
		}
	}
}

func TestMetricsOfAKnownOutcome(t *testing.T) {
	wantMetrics(t, measured(outcometest.MadeUp(outcometest.Network(t, 20))), named{
		"network.routers": 20, "network.bytes": 104_200, "network.packets": 48, "backbone.tree.bytes": 3900,
		"network.wasted_bytes": 10_000,
		"measured.unit_bytes":  200, "measured.alpha": 0.3, "measured.beta_control": 0.4, "measured.beta_waste": 0.5,
		"measured.beta":       0.9,
		"measured.beta_bytes": 180, "measured.gamma": 2, "network.unpriced_bytes": 5200,
		"network.after_leave_bytes": 5000, "network.flood_bytes": 4000, "network.detour_bytes": 1000,

		"delivery.missed_ratio": 0.1, "delivery.superfluous_ratio": 120.0 / 390, "missed.joining": 10,
		"latency.p50_ms": 50, "latency.p99_ms": 99, "latency.mean_ms": 50.5, "latency.min_ms": 1, "latency.max_ms": 100,
		"leave_latency.p50_ms": null,
		"player.upload_bps":    800, "player.download_bps": 16_000, "processing.player": 20, "processing.provider": 0,
		"provider.egress_bps": null,
		"model.r_cell":        36, "model.l_ent": 2.3, "model.cost": 140 + 36 + 5.6, "measured.cost": 55,
		"groups.size": 35,
	})
}

func TestBytesAddUpFromTheMetricsAlone(t *testing.T) {
	r := measured(outcometest.MadeUp(outcometest.Network(t, 20)))
	m := func(name string) float64 { return r[Named(name).Column] }
	priced := m("delivery.received") + m("measured.alpha")*m("delivery.discoveries") +
		m("measured.beta")*(m("groups.joins")+m("groups.leaves"))
	priced += m("measured.gamma") * m("groups.starts")
	wantMetrics(t, r, named{
		"network.bytes": m("measured.unit_bytes")*priced + m("network.unpriced_bytes"),
	})
}

func TestModelCostFollowsTheStrategy(t *testing.T) {
	c, o := outcometest.MadeUp(outcometest.Network(t, 5))
	for s, want := range map[setup.Strategy]float64{setup.Cell: 361.1, setup.Broadcast: 361.1, setup.Hybrid: null,
		setup.Random: null} {
		c.Grouping.Strategy = s
		wantMetrics(t, measured(c, o), named{"model.cost": want})
	}
}

func TestTablesFollowTheTransport(t *testing.T) {
	c, o := outcometest.MadeUp(outcometest.Network(t, 5))
	o.Groups = measure.Groups{Players: 60, Count: 12, Memberships: 2}
	wantMetrics(t, measured(c, o), named{"model.processing.player": 2*(1+9) + 1 + 2*45})
	c.Architecture.Transport = setup.Unicast
	wantMetrics(t, measured(c, o), named{"model.processing.player": 2*(9+9) + 1 + 2*45})
}

func TestNothingToDivideByIsNull(t *testing.T) {
	c := setuptest.Plain()
	c.Script = &setup.Script{}
	wantMetrics(t, measured(&c, &measure.Outcome{}), named{
		"measured.alpha": null, "measured.beta": null, "delivery.missed_ratio": null, "latency.p50_ms": null,
		"busiest_link.bytes": null,
		"model.cost":         null, "processing.player": null, "model.processing.provider": null, "dvmrp.grafts": 0,
	})
}

func TestEveryMessageAndCauseIsCounted(t *testing.T) {
	c, o := outcometest.MadeUp(outcometest.Network(t, 5))
	before := measured(c, o)
	var counts []*int64
	for _, m := range event.DeclaredMessages() {
		counts = append(counts, &o.Sent[m])
	}
	for r := event.QueueFull; r <= event.TableFull; r++ {
		counts = append(counts, &o.Drops[r], &o.Delivery.Missed[r])
	}
	for i, count := range counts {
		*count++
		if slices.Compare(measured(c, o), before) == 0 {
			t.Errorf("count %d changes no metric", i)
		}
		*count--
	}
}

// withWaste gives each slice of time a β of 1 for control, and so much more for waste.
func withWaste(t *testing.T, waste func(share float64) float64) (*setup.Config, *measure.Outcome) {
	c, o := outcometest.MadeUp(outcometest.Network(t, 5))
	for i := range o.Series {
		s := &o.Series[i]
		s.Joins, s.Leaves, s.Received, s.Entries = 5, 5, 100, int64(i) // router state never settles
		s.Data = measure.Fates{Useful: 10_000, Wasted: int64(1000 * waste(float64(i)/float64(len(o.Series))))}
		s.Data.AfterLeave = s.Data.Wasted
		s.Bytes[event.Data], s.Bytes[event.Tree], s.StandingBytes = s.Data.Useful+s.Data.Wasted, 1200, 200
	}
	return c, o
}

func TestOnlyASteadyRiseOrFallOfBetaIsDrift(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		name   string
		waste  func(share float64) float64
		drifts bool
	}{
		{"level", func(float64) float64 { return 5 }, false},
		{"noisy", func(float64) float64 { return 5 * rng.ExpFloat64() }, false},
		{"settling in the warm-up", func(share float64) float64 { return max(5, 50-200*share) }, false},
		{"falling by 2%", func(share float64) float64 { return 5 - 0.16*share }, false},
		{"falling by a quarter", func(share float64) float64 { return 6 - 2*share + 0.3*rng.NormFloat64() }, true},
		{"rising", func(share float64) float64 { return 4 + 2*share }, true},
	} {
		config, o := withWaste(t, c.waste)
		if got := (Inputs{config, o}).BetaDrifts(); got != c.drifts {
			t.Errorf("a β that is %s drifts: %v", c.name, got)
		}
	}
}

func TestLinksStateAndAge(t *testing.T) {
	n := outcometest.Network(t, 5)
	c, o := outcometest.MadeUp(n)
	o.LinkBytes[1], o.Carried, o.Age = [2]int64{7, 9e6}, make([][2]int64, len(n.Links)), time.Hour
	o.Carried[1][0], o.Carried[2][1] = 1e6, 3_675_000 // of the 3.75 MB that 1 Mbit/s carries in 30 s
	o.Series[len(o.Series)-1].Entries = 330
	for i := range o.Series { // the last 3 s lie in 8 slices
		o.Series[i].Missed = int64(i/92) * 270
	}
	wantMetrics(t, measured(c, o), named{
		"busiest_link.bytes": 9e6, "busiest_link.utilisation": 0.98, "state.growth_ratio": 0.1, "run.age_s": 3600,
		"delivery.final_missed_ratio": 0.75,
	})
	if from, to, _ := (Inputs{c, o}).FullestLink(); from != n.Links[2].B || to != n.Links[2].A {
		t.Errorf("the fullest link is from %d to %d", from, to)
	}
}

func TestTheBillAndHowAGameFeels(t *testing.T) {
	c, o := outcometest.MadeUp(outcometest.Network(t, 5))
	c.Architecture.Kind, c.Duration = setuptest.ClientServer, 30*time.Minute
	c.Cost.EgressPerGB, c.Cost.ServerPerHour = 0.125, 1.5
	o.Provider = measure.Load{Hosts: 2, Upload: 28e9, SiteUpload: 1e9, Download: 19e8, SiteDownload: 1e9}
	o.Error.Add(measure.Side/500, 1)
	o.Response.Add(40*time.Millisecond, 4)
	o.EventLatency.Add(70*time.Millisecond, 3)
	o.Ticks.Add(3*time.Millisecond, 10)
	o.PlayerTime, o.ClientTime, o.Starved = 5*time.Hour, 5*time.Hour, time.Hour
	o.Unanswered, o.Overruns, o.StatesDue, o.HeldBack, o.LateEvents = 3, 1, 8, 2, 2
	o.Regions = []measure.Cohort{{Players: 1, Feel: o.Feel}}
	values := measured(c, o)
	wantMetrics(t, values, named{
		"provider.cost_per_hour": 54*0.125 + 2*1.5, "provider.cost_per_player_hour": (54*0.125 + 2*1.5) / 10,
		"provider.egress_bps": 120e6, "provider.ingress_bps": 4e6, "error.p99": 0.002, "response.p50_ms": 40,
		"worst_region.response.p99_ms": 40, "event_latency.p99_ms": 70, "delivery.late_events": 2,
		"response.unanswered_ratio": 0.75, "client.starved_ratio": 0.2, "server.tick.p99_ms": 3,
		"server.overrun_ratio": 0.1, "server.held_back_ratio": 0.25,
	})
	if !Dead(values, Losses) {
		t.Error("a server that answers a quarter of its inputs is alive")
	}
}

func TestStretchStressAndStateGrowth(t *testing.T) {
	c, o := outcometest.MadeUp(outcometest.Network(t, 20))
	o.Series = []measure.Sample{{Entries: 1}, {Entries: 2}, {Entries: 8}}
	wantMetrics(t, measured(c, o), named{"stretch.mean": null, "state.growth_ratio": null})
	o.Stretch, o.Stress, o.Series = 1.5, 3, append(o.Series, measure.Sample{Entries: 10})
	wantMetrics(t, measured(c, o), named{"stretch.mean": 1.5, "stress.max": 3, "state.growth_ratio": 0.25})
}
