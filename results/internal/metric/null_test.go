package metric

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

func valuesOf(named map[string]float64) []float64 {
	values := slices.Repeat([]float64{Null()}, len(BuiltIn.All))
	for name, x := range named {
		values[Named(name).Column] = x
	}
	return values
}

func TestANullIsNoneOnlyWithNothingToMeasure(t *testing.T) {
	type counts = map[string]float64
	for _, c := range []struct {
		name       string
		none, lost counts
	}{
		{"response.p99_ms", counts{"game.inputs": 9}, counts{"provider.hosts": 1, "game.inputs": 9}},
		{"response.p50_ms", counts{"provider.hosts": 4}, counts{"provider.hosts": 1, "game.snapshots": 9}},
		{"worst_region.response.p99_ms", counts{"delivery.missed": 1},
			counts{"provider.hosts": 1, "delivery.relevant": 0, "delivery.missed": 1}},
		{"event_latency.p99_ms", counts{"delivery.late_events": 0}, counts{"delivery.late_events": 1}},
		{"outage.max_ms", counts{"missed.outage": 0}, counts{"missed.outage": 1}},
		{"server.failover_gap.p99_ms", counts{"missed.outage": 1},
			counts{"delivery.relevant": 0, "delivery.missed": 1}},
		{"join_latency.p99_ms", counts{"delivery.relevant": 0, "delivery.missed": 0},
			counts{"delivery.relevant": 0, "delivery.missed": 1}},
	} {
		m := Named(c.name)
		if got := m.Score(valuesOf(c.none)); got != 0 {
			t.Errorf("%s scores %v with %v, want 0", c.name, got, c.none)
		}
		if got := m.Score(valuesOf(c.lost)); !math.IsNaN(got) {
			t.Errorf("%s scores %v with %v, want no score", c.name, got, c.lost)
		}
	}
	if got := TailLatency.Score(valuesOf(nil)); !math.IsNaN(got) {
		t.Errorf("an unknown latency scores %v", got)
	}
}

// This covers each later metric too.
func TestNoNullTimeScoresWhereNothingArrived(t *testing.T) {
	values := valuesOf(map[string]float64{
		"delivery.relevant": 0, "delivery.missed": 9, "missed.outage": 9, "delivery.late_events": 9,
		"provider.hosts": 1,
	})
	for _, m := range BuiltIn.All {
		ofEquipment := strings.HasPrefix(m.Name, "provider.") || strings.HasPrefix(m.Name, "busiest_link.")
		if math.IsNaN(values[m.Column]) && !ofEquipment && m.Score(values) == 0 {
			t.Errorf("a null %s counts as 0", m.Name)
		}
	}
}

func TestDead(t *testing.T) {
	for _, c := range []struct {
		values map[string]float64
		dead   bool
	}{
		{map[string]float64{"delivery.missed_ratio": 0.5}, false},
		{map[string]float64{"delivery.missed_ratio": 0.51}, true},
		{map[string]float64{"delivery.relevant": 0, "delivery.withheld": 3}, true},
		{map[string]float64{"delivery.relevant": 1, "delivery.withheld": 3}, false},
		{map[string]float64{"delivery.relevant": 0, "delivery.missed": 0, "delivery.withheld": 0}, false},
	} {
		if got := Dead(valuesOf(c.values), Losses); got != c.dead {
			t.Errorf("%v: dead is %v", c.values, got)
		}
	}
}

func TestARegionThatHearsNothingIsTheWorst(t *testing.T) {
	c := setuptest.Default()
	o := &measure.Outcome{Regions: []measure.Cohort{{Relevant: 5}, {Relevant: 5}, {}}}
	o.Regions[0].Latency.Add(20*time.Millisecond, 5)
	o.Regions[1].Latency.Add(10*time.Millisecond, 5)
	worst := Named("worst_region.latency.p99_ms")
	if got := worst.Of(Inputs{&c, o}); got != 20 {
		t.Errorf("beside a region that needs nothing, it is %v, want 20", got)
	}
	o.Regions[2].Missed = 5
	if got := worst.Of(Inputs{&c, o}); !math.IsNaN(got) {
		t.Errorf("beside a region that is cut off, it is %v", got)
	}
}

func TestThePapersCostIsOnlyOfThePapersStrategies(t *testing.T) {
	o := &measure.Outcome{}
	o.Census.Players, o.Census.CellReceptions = 1, 7
	for name, change := range map[string]func(*setup.Grouping){
		"margin": func(g *setup.Grouping) { g.Margin = 0.01 }, "linger": func(g *setup.Grouping) {
			g.Linger = time.Second
		},
		"far_every": func(g *setup.Grouping) { g.FarEvery = 2 }, "listen": func(g *setup.Grouping) {
			g.Listen = setup.ListenHome
		},
	} {
		c := setuptest.Default()
		c.Game.MessagesPerStep, c.Grouping.Strategy = 3, setup.Cell
		in := Inputs{&c, o}
		plain := PapersCost.Of(in)
		change(&c.Grouping)
		if got := PapersCost.Of(in); plain != 21 || !math.IsNaN(got) {
			t.Errorf("with %s the cost is %v, and without it %v; want none and 21", name, got, plain)
		}
		c.Grouping.Strategy = setup.Broadcast
		if got := PapersCost.Of(in); got != 21 {
			t.Errorf("%s does nothing to broadcast, whose cost is %v", name, got)
		}
	}
}

func TestWhatIsLackingWasDueAndNeverCame(t *testing.T) {
	silent := named{"delivery.relevant": 0, "delivery.missed": 1}
	for _, c := range []struct {
		name    string
		values  named
		lacking bool
	}{
		{"latency.p50_ms", silent, true},
		{"provider.cpu_share", silent, false},
		{"busiest_link.bytes", silent, false},
		{"delivery.missed", silent, false}, // it has a value
		{"worst_region.latency.p99_ms", named{"delivery.relevant": 5, "delivery.missed": 1}, true},
		{"worst_region.latency.p99_ms", named{"delivery.relevant": 5, "delivery.missed": 0}, false},
		{"latency.p50_ms", named{"delivery.relevant": 0, "delivery.withheld": 1, "staleness.mean_ms": 999}, false},
		{"latency.p50_ms", named{"delivery.relevant": 0, "delivery.withheld": 1, "staleness.mean_ms": 1000}, true},
	} {
		if got := Named(c.name).Lacking(valuesOf(c.values)); got != c.lacking {
			t.Errorf("with %v, %s is lacking: %v, want %v", c.values, c.name, got, c.lacking)
		}
	}
	if got := Named("outage.max_ms").Score(valuesOf(named{"outage.max_ms": 7})); got != 7 {
		t.Errorf("an outage of 7 ms scores %v", got)
	}
}
