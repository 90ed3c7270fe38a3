package routing

import (
	"maps"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/key"
)

// vectorFixture is router 1, whose links have the metrics 1, 1 and 3. The times are the draft's defaults.
type vectorFixture struct {
	*nodetest.Router
	vector      *Vector
	generations [3]uint32 // of the neighbours, which probe every 10 s; 0 is silent
}

// newVectorFixture has neighbours on the first so many ports, and no periodic reports.
func newVectorFixture(t *testing.T, neighbours int) *vectorFixture {
	c, net := TimersOf(key.Values{}), nodetest.NewRouter(t)
	c.ReportInterval, net.Ignored = 100_000*time.Hour, []event.Message{probeMessage}
	f := &vectorFixture{Router: net, vector: StartVector(net, c, []uint8{1, 1, 3}, make([][]int32, nodetest.Routers))}
	copy(f.generations[:neighbours], []uint32{1, 1, 1})
	node.Every(net, 0, 10*time.Second, func(node.Cause) {
		for port, generation := range f.generations {
			if generation != 0 {
				f.probe(node.Port(port), generation, true)
			}
		}
	})
	f.Advance(0)
	f.Take()
	return f
}

func (f *vectorFixture) probe(in node.Port, generation uint32, listsUs bool) {
	f.vector.Receive(&node.Packet{Message: probeMessage, Generation: generation, Wire: &event.Wire{Heard: listsUs}}, in, node.Cause{})
}

// report tells of router 5.
func (f *vectorFixture) report(in node.Port, metric uint8) {
	f.vector.Receive(&node.Packet{Message: reportMessage, Wire: &event.Wire{Routes: []event.Route{{Router: 5, Metric: metric}}}}, in, node.Cause{})
}

func (f *vectorFixture) expectUpstream(want node.Port) {
	f.T.Helper()
	if got := f.vector.Upstream(5); got != want {
		f.T.Fatalf("at %v the route leaves by port %d, want %d", f.Now(), got, want)
	}
}

func TestVectorReportsOnlyToANeighbourThatHearsIt(t *testing.T) {
	f := newVectorFixture(t, 0)
	f.Ignored = nil
	f.report(0, 1) // from a stranger
	f.expectUpstream(node.None)
	f.probe(0, 1, false)
	f.Expect("port0 dvmrp.probe 36B")
	f.probe(0, 1, true)
	f.probe(0, 1, true)
	f.Expect("port0 dvmrp.report 35B R1=1")
}

func TestVectorTakesTheLeastMetricAndOnATieTheLowerNeighbour(t *testing.T) {
	f := newVectorFixture(t, 3)
	for _, step := range []struct {
		in     node.Port
		metric uint8
		want   node.Port
	}{
		{0, 31, node.None}, // 32 is infinity
		{2, 2, 2},          // 5
		{1, 5, 2},          // 6
		{1, 4, 1},          // 5
		{2, 2, 1},
		{1, 9, 1}, // the upstream is believed, though it is worse
		{2, 6, 2}, // 9 against 10
	} {
		f.report(step.in, step.metric)
		f.expectUpstream(step.want)
	}
}

func TestVectorPoisonsItsUpstreamAndFlashesAtMostEvery5Seconds(t *testing.T) {
	f := newVectorFixture(t, 2)
	f.report(0, 4)
	f.Expect("port0 dvmrp.report 35B R5=37", "port1 dvmrp.report 35B R5=5")
	f.Advance(time.Second)
	f.report(0, 3)
	f.report(0, 2)
	f.Advance(time.Minute)
	nodetest.At(t, f.Expect("port0 dvmrp.report 35B R5=35", "port1 dvmrp.report 35B R5=3"), 5, 5)
}

func TestPoisonMakesADependentUntilItRestarts(t *testing.T) {
	f := newVectorFixture(t, 2)
	f.report(0, 4)
	if f.report(1, 32); f.vector.Dependent(5, 1) {
		t.Error("infinity makes a dependent")
	}
	if f.report(1, 38); !f.vector.Dependent(5, 1) {
		t.Error("poison makes no dependent")
	}
	f.probe(1, 2, false)
	want := []node.RouteChange{{Root: 5, Dependent: node.None}, {Root: 5, Dependent: 1}, {Root: 5, Dependent: 1}}
	if f.vector.Dependent(5, 1) || !slices.Equal(f.Changes, want) {
		t.Errorf("after the restart the changes are %v, want %v", f.Changes, want)
	}
}

func TestARouteExpiresAfter140SecondsAndIsHeldDownFor120(t *testing.T) {
	f := newVectorFixture(t, 2)
	f.report(0, 4)
	f.Advance(140*time.Second - 1)
	f.expectUpstream(0)
	f.Take()
	f.Advance(1)
	f.expectUpstream(node.None)
	f.Expect("port0 dvmrp.report 35B R5=32", "port1 dvmrp.report 35B R5=32")
	f.Advance(10 * time.Second)
	f.report(1, 7)
	f.expectUpstream(1)
	f.Advance(2 * time.Minute)
	nodetest.At(t, f.Expect(
		"port0 dvmrp.report 35B R5=32", "port1 dvmrp.report 35B R5=40",
		"port0 dvmrp.report 35B R5=8", "port1 dvmrp.report 35B R5=40",
	), 150, 150, 260, 260)
}

func TestANeighboursRoutesGoAfter35SilentSecondsOrWithItsLink(t *testing.T) {
	f := newVectorFixture(t, 2)
	f.report(0, 4)
	f.generations[0] = 0
	f.Advance(35*time.Second - 1)
	f.expectUpstream(0)
	f.Advance(1)
	f.expectUpstream(node.None)
	f.report(1, 4)
	f.expectUpstream(1)
	f.vector.LinkChanged(1, false, node.Cause{})
	f.expectUpstream(node.None)
}

func TestARestartForgetsRoutesAndNeighboursAndBeginsAGeneration(t *testing.T) {
	f := newVectorFixture(t, 2)
	f.Ignored = []event.Message{reportMessage}
	f.vector.LinkChanged(0, true, node.Cause{})
	before := f.Expect("port0 dvmrp.probe 36B")[0].Generation
	f.report(0, 4)
	if cost, routed := f.vector.Distance(5); cost != 4 || !routed {
		t.Errorf("the distance is %d, %t, want 4", cost, routed)
	}
	f.vector.PowerChanged(true, node.Cause{})
	f.report(1, 4) // now from a stranger
	f.expectUpstream(node.None)
	if _, routed := f.vector.Distance(5); routed {
		t.Error("the route is still there")
	}
	f.vector.LinkChanged(0, true, node.Cause{})
	if got := f.Expect("port0 dvmrp.probe 32B")[0].Generation; got != before+2 {
		t.Errorf("the generation went from %d to %d, want two more", before, got)
	}
}

func TestRouteExchangeHasTheTimersOfTheDraft(t *testing.T) {
	const s = time.Second
	timers := TimersOf(key.Values{})
	if *timers != (Timers{10 * s, 35 * s, 60 * s, 5 * s, 140 * s, 120 * s}) || timers.Round() != 76*s {
		t.Errorf("got %+v and rounds of %v", timers, timers.Round())
	}
}

func (f *vectorFixture) reportOf(root int32, in node.Port, metric uint8) {
	routes := []event.Route{{Router: root, Metric: metric}}
	f.vector.Receive(&node.Packet{Message: reportMessage, Wire: &event.Wire{Routes: routes}}, in, node.Cause{})
}

func TestEachRouteExpiresAndEndsItsHoldDownAtItsOwnTime(t *testing.T) {
	f := newVectorFixture(t, 1)
	f.reportOf(5, 0, 4)
	f.Advance(20 * time.Second)
	f.reportOf(6, 0, 4)
	f.Advance(20 * time.Second)
	f.reportOf(5, 0, 4)
	f.Take()
	f.Advance(240*time.Second - 1)
	nodetest.At(t, f.Expect("port0 dvmrp.report 35B R6=32", "port0 dvmrp.report 35B R5=32"), 160, 180)
	for _, want := range []time.Duration{280 * time.Second, 300 * time.Second} {
		if f.Advance(want - f.Now()); f.vector.ChangedAt() != want {
			t.Errorf("the last change is at %v, want the end of a hold-down at %v", f.vector.ChangedAt(), want)
		}
	}
}

// §3.4.8.
func TestOnlyTheSameRouteEndsAHoldDownEarly(t *testing.T) {
	for _, c := range []struct {
		in     node.Port
		metric uint8
		want   uint8 // what port 2 is told
	}{{0, 4, 5}, {0, 3, 32}, {1, 4, 32}} {
		f := newVectorFixture(t, 3)
		f.report(0, 4)
		f.report(0, 32)
		f.expectUpstream(node.None)
		f.Advance(time.Minute)
		f.Take()
		f.report(c.in, c.metric)
		f.Advance(0)
		if got := f.Take()[2].Wire.Routes[0].Metric; got != c.want {
			t.Errorf("after %d from port %d it reports %d, want %d", c.metric, c.in, got, c.want)
		}
	}
}

func TestASecondLossDoesNotProlongAHoldDown(t *testing.T) {
	f := newVectorFixture(t, 2)
	for range 2 {
		f.report(0, 4+uint8(f.Now()/time.Minute))
		f.report(0, 32)
		f.Advance(time.Minute)
	}
	if got := f.vector.ChangedAt(); got != 2*time.Minute {
		t.Errorf("the last change is at %v, want the hold-down's end at 2m", got)
	}
}

// 576 bytes hold 31 of headers and 136 networks.
func TestAReportNamesEveryLANAndIsSplitAt576Bytes(t *testing.T) {
	net, networks := nodetest.NewRouter(t), make([][]int32, nodetest.Routers)
	for lan := range int32(137) {
		networks[nodetest.Self] = append(networks[nodetest.Self], lan)
	}
	net.Ignored = []event.Message{probeMessage}
	f := &vectorFixture{Router: net, vector: StartVector(net, TimersOf(key.Values{}), []uint8{1, 1, 1}, networks)}
	f.probe(0, 1, true)
	sent := f.Take()
	if len(sent) != 2 || sent[0].Bytes != 575 || sent[1].Bytes != 35 || sent[1].Wire.Routes[0].LAN != 136 {
		t.Errorf("sent %v, want 575 bytes, and 35 with the last LAN", sent)
	}
}

func TestWorkingLinksGetAProbeEvery10SecondsAndAReportEvery60(t *testing.T) {
	net := nodetest.NewRouter(t)
	f := &vectorFixture{Router: net}
	f.vector = StartVector(net, TimersOf(key.Values{}), []uint8{1, 1, 1}, make([][]int32, nodetest.Routers))
	greet := func(node.Cause) {
		f.probe(0, 1, true)
		f.probe(2, 1, true)
	}
	node.Every(net, 0, 10*time.Second, greet)
	f.Advance(0)
	f.Take()
	f.Down[2] = true
	f.Advance(2 * time.Minute)
	got := map[string]int{}
	for _, s := range f.Take() {
		got[s.String()]++
	}
	want := map[string]int{"port0 dvmrp.probe 36B": 12, "port1 dvmrp.probe 32B": 12, "port0 dvmrp.report 35B R1=1": 2}
	if !maps.Equal(got, want) {
		t.Errorf("sent %v, want %v", got, want)
	}
}

func TestTheOtherProtocolsHearAtOnceOfEachWayToLoseARoute(t *testing.T) {
	for name, lose := range map[string]func(*vectorFixture){
		"links": func(f *vectorFixture) {
			f.vector.LinkChanged(1, false, node.Cause{})
			f.vector.LinkChanged(0, false, node.Cause{})
		},
		"power": func(f *vectorFixture) { f.vector.PowerChanged(false, node.Cause{}) },
		"age": func(f *vectorFixture) {
			f.report(1, 32)
			f.Advance(140 * time.Second)
		},
	} {
		f := newVectorFixture(t, 2)
		f.Advance(time.Second)
		f.report(0, 4)
		f.report(1, 38)
		f.Changes = nil
		lose(f)
		want := []node.RouteChange{{Root: 5, Dependent: 1}, {Root: 5, Dependent: node.None}}
		if !slices.Equal(f.Changes, want) {
			t.Errorf("%s: the changes are %v, want %v", name, f.Changes, want)
		}
	}
}

func TestARestartedRouterHoldsNothingDown(t *testing.T) {
	f := newVectorFixture(t, 2)
	f.report(0, 4)
	f.report(0, 32)
	f.vector.PowerChanged(true, node.Cause{})
	f.probe(0, 1, true)
	if sent := f.Expect("port0 dvmrp.report 35B R1=1"); sent[0].Motive != node.Repair {
		t.Errorf("the report has the motive %v, want a repair", sent[0].Motive)
	}
}

func TestAnUnchangedOrUnreachableRouteSetsOffNothing(t *testing.T) {
	f := newVectorFixture(t, 2)
	f.report(0, 4)
	f.Advance(time.Minute)
	f.Take()
	f.Changes = nil
	f.report(0, 4)
	f.report(1, 32)
	if f.Expect(); f.Changes != nil || f.vector.ChangedAt() != 0 {
		t.Errorf("the changes are %v, at %v", f.Changes, f.vector.ChangedAt())
	}
	f.report(0, 38) // each takes the other for its upstream
	if f.expectUpstream(node.None); f.vector.Dependent(5, 0) {
		t.Error("the upstream neighbour is a dependent")
	}
}
