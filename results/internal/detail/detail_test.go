package detail

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
	"graftsim/topology"
)

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Errorf("%s: got %+v, want %+v", what, got, wanted)
	}
}

// game lasts 2 s and 8 s more, on the line a – b – c.
func game() *setup.Config {
	c := setuptest.Plain()
	c.Warmup, c.Duration = 2*time.Second, 8*time.Second
	c.Network = &topology.Network{
		Routers: []topology.Router{{Name: "a"}, {Name: "b"}, {Name: "c"}},
		Links:   []topology.Link{{A: 0, B: 1, Bandwidth: 1e6}, {A: 1, B: 2, Bandwidth: 1e6}},
	}
	return &c
}

func TestOnlyAGameHasADesign(t *testing.T) {
	c, o := game(), &measure.Outcome{Age: 3 * time.Second}
	c.Grouping.Strategy, c.Cost.Alpha, c.Cost.Beta = setup.Entity, 0.25, 4
	c.Architecture.Kind, c.Architecture.Input, c.Multicast.Protocol = setuptest.PeerToPeer, setup.Local, "dvmrp"
	d := Detail{Strategy: setup.Entity, Architecture: setuptest.PeerToPeer.Name, Input: setup.Local, Alpha: 0.25, Beta: 4,
		Warmup: 2}
	want(t, "peers", Of(c, o), d)
	c.Architecture.Kind, o.AgeCut = setuptest.ClientServer, true
	d.Architecture, d.Unicast, d.YoungAge = setuptest.ClientServer.Name, true, new(3.0)
	want(t, "a young game on servers", Of(c, o), d)
	c.Script, c.Network, c.Multicast.Protocol = new(setup.Script), nil, "ideal"
	want(t, "an ideal script", Of(c, o), Detail{Warmup: 2, Reference: true})
}

func TestEitherSavingIsNoted(t *testing.T) {
	c := game()
	c.Game.ChangesPerSecond, c.Netcode.DeltaBytes = 3, 1
	want(t, "deltas", Of(c, new(measure.Outcome)).Savings, &Savings{Deltas: true, ChangesPerSecond: 3})
	c.Netcode.DeltaBytes, c.Netcode.DeadReckoning = 0, 0.5
	want(t, "reckoning", Of(c, new(measure.Outcome)).Savings, &Savings{DeadReckoning: true, ChangesPerSecond: 3})
}

func TestASeriesHasRatesAtTheMiddleOfEachSlice(t *testing.T) {
	o := &measure.Outcome{Series: []measure.Sample{
		{Length: 2 * time.Second, Bytes: [event.Classes]int64{500_000, 250_000}, Relevant: 6, Missed: 2, Timed: 4,
			LatencySum: 0.5, Entries: 7},
		{Start: 2 * time.Second, Length: time.Second},
	}}
	want(t, "series", Of(game(), o).Series, Series{
		Time: []float32{1, 2.5}, Traffic: []float32{3, 0}, Missed: []float32{25, -1}, Latency: []float32{125, -1},
		Entries: []float32{7, 0},
	})
}

func TestDistributionsAreKeptAtEachShare(t *testing.T) {
	o := new(measure.Outcome)
	for i := range 1000 {
		wait := time.Duration(i+1) * time.Millisecond
		o.Latency.Add(wait, 1)
		o.JoinLatency.Add(2*wait, 1)
		o.Staleness.Add(3*wait, 1)
	}
	d := Of(game(), o)
	for i, values := range [][]float32{d.Latency, d.JoinLatency, d.Staleness} {
		for j, share := range Shares {
			if x := float64(i+1) * max(1000*share, 1); math.Abs(float64(values[j])/x-1) > 0.02 {
				t.Errorf("distribution %d at %v is %v, want %v", i, share, values[j], x)
			}
		}
	}
}

func TestLinksAndQueuesAreNamed(t *testing.T) {
	o := &measure.Outcome{LinkBytes: [][2]int64{{30, 20}, {1, 40}}, Overflows: []measure.Overflow{
		{Router: 1, Toward: 0, Drops: 9}, {Router: 2, Toward: event.None, Host: "h", Drops: 8},
		{Toward: event.None, Drops: 7}, {Toward: 1, Drops: 6}, {Router: 1, Toward: 2, Drops: 5}, {Router: 2, Toward: 1},
	}}
	d := Of(game(), o)
	want(t, "bytes", d.LinkBytes, []int64{50, 41})
	want(t, "fullest", d.FullestLink, "c → b")
	want(t, "overflows", d.Overflows, []Overflow{
		{"the link b → a", 9}, {"the line between c and h", 8}, {"the control queue of a", 7}, {"the link a → b", 6},
		{"the link b → c", 5},
	})
	want(t, "fullest of idle links", Of(game(), &measure.Outcome{LinkBytes: make([][2]int64, 2)}).FullestLink, "")
}

func TestFaultsEndWithTheRun(t *testing.T) {
	const s = time.Second
	o := &measure.Outcome{Faults: []setup.Fault{
		{At: 2 * s, Duration: 3 * s, Link: 1, Router: -1}, {At: 4 * s, Link: -1, Router: 2},
		{At: 9 * s, Duration: 5 * s, Router: -1}, {At: 10 * s, Duration: s, Router: -1},
	}}
	want(t, "faults", Of(game(), o).Faults, []Fault{{2, 5, 1, -1}, {4, 10, -1, 2}, {9, 10, 0, -1}})
	o.Faults = slices.Repeat(o.Faults, 100)
	want(t, "the most that are kept", len(Of(game(), o).Faults), 200)
}

func TestARouterOrAHostMayNameARegion(t *testing.T) {
	byRouter, byHost := game(), game()
	byRouter.Network.Routers[1].Region, byHost.Hosts.Placed = "east", []setup.Host{{Region: "east"}}
	want(t, "by a router", Of(byRouter, new(measure.Outcome)).NamedRegions, true)
	want(t, "by a host", Of(byHost, new(measure.Outcome)).NamedRegions, true)
}

func TestCohortsKeepTheirColumns(t *testing.T) {
	missed := slices.IndexFunc(metric.CohortColumns, func(c metric.CohortColumn) bool {
		return c.Metric == metric.MissedRatio
	})
	d := Of(game(), &measure.Outcome{
		Regions:       []measure.Cohort{{Name: "east", Players: 3, Missed: 1, Relevant: 3}},
		AccessClasses: []measure.Cohort{{Name: "dsl", Players: 2, Missed: 1, Relevant: 1}},
		Players: []measure.Player{
			{Cohort: measure.Cohort{Name: "p", Players: 1, Missed: 1}, Router: 2, Region: "east", Access: "dsl"},
		},
	})
	p := d.Players[0]
	want(t, "place", []string{p.Router, p.Region, p.Access}, []string{"c", "east", "dsl"})
	for i, c := range []Cohort{d.Regions[0], d.AccessClasses[0], p.Cohort} {
		want(t, "name", c.Name, []string{"east", "dsl", "p"}[i])
		want(t, "players", c.Players, 3-i)
		want(t, "missed", c.Value(missed), []float64{0.25, 0.5, 1}[i])
		want(t, "a later column is null", math.IsNaN(c.Value(len(metric.CohortColumns))), true)
	}
}

func TestAServerHasOnlyItsOwnLoad(t *testing.T) {
	c := game()
	c.Architecture.Kind, c.Network.Routers[1].Region = setuptest.ClientServer, "east"
	s := Of(c, &measure.Outcome{Periods: 20, Provider: measure.Load{Hosts: 2, Upload: 9000}, Servers: []measure.Server{
		{Name: "s", Router: 1, Inputs: 50, Load: measure.Load{Hosts: 1, Upload: 700, Download: 300, PeakCPU: 0.5}},
	}}).Servers[0]
	s.Values = s.Values[:3] // egress, ingress and CPU
	want(t, "server", s, Server{"s", "b", "east", 2.5, []format.Nullable{700, 300, 0.5}})
}
