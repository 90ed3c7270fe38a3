package routing

import (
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
