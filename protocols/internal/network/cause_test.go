package network

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
)

var prune = event.Declare(event.MessageType{Name: "test.prune", Role: event.Prunes})

func TestPacketsAreALeavesWasteUntilItsPruneHasTakenEffect(t *testing.T) {
	for _, motive := range []node.Motive{node.Churn, node.Periodic} {
		c := line(2)
		c.Routers.ControlDelay = 5 * ms
		b := newBench(t, c, 1, 0)
		r, p := b.Router(1), node.Control(prune, event.Tree, 1000)
		b.At(100*ms, func() {
			for p.Group = range 2 {
				r.Send(0, p, node.Cause{Motive: motive})
			}
		})
		// The first takes 1 ms to leave, 20 there and back, 5 in the processor, and has 1 to spare.
		var got []observe.Fate
		for _, at := range []time.Duration{127 * ms, 127*ms + 1} {
			b.At(at, func() { got = append(got, r.wasteOf(new(packet), node.Periodic)) })
		}
		want := []observe.Fate{observe.Flood, observe.Flood}
		if b.finish(t); motive == node.Churn {
			want[0] = observe.AfterLeave
		}
		if !slices.Equal(got, want) {
			t.Errorf("after a prune for motive %d the waste is %v, want %v", motive, got, want)
		}
	}
}

func TestWithoutFloodsOnlyASwitchOfTreesWastesAtTheStart(t *testing.T) {
	b := newBench(t, line(2), 1, 0)
	for rendezvous, want := range map[node.RouterID]observe.Fate{node.None: observe.AfterLeave, 1: observe.Flood} {
		b.Carry(&node.Protocol{Paths: node.ReversePaths}, rendezvous)
		start, later := b.Router(0).wasteOf(new(packet), node.Start), b.Router(0).wasteOf(new(packet), node.Churn)
		if start != want || later != observe.AfterLeave {
			t.Errorf("with the rendezvous %d the waste is %v and then %v", rendezvous, start, later)
		}
	}
}

func TestAnAnswerToAPacketIsPutDownToAJoinAStartOrAFault(t *testing.T) {
	b := newBench(t, line(2), 1, 0, 1)
	var got []node.Motive
	ask := func(p packet) { got = append(got, b.Router(1).motiveOf(&p)) }
	b.join(ms, 1)
	b.At(time.Second, func() {
		ask(packet{starting: true})
		ask(packet{starting: true, flowSince: ms})
		b.Observer.Disturb(b.Now())
	})
	b.At(5900*ms, func() { ask(packet{flowSince: ms}) })
	b.At(6100*ms, func() {
		ask(packet{flowSince: ms})
		b.Carry(new(node.Protocol), node.None)
		ask(packet{flowSince: ms})
	})
	b.finish(t)
	if want := []node.Motive{node.Churn, node.Start, node.Repair, node.Periodic, node.Churn}; !slices.Equal(got, want) {
		t.Errorf("the motives are %v, want %v", got, want)
	}
}

func TestOnASharedTreeOnlyTheWayToItsRootIsADetour(t *testing.T) {
	for paths, want := range map[node.Paths]int64{node.SharedPaths: 2000, node.ReversePaths: 0} {
		b := newBench(t, line(4), 1, 0)
		b.Carry(&node.Protocol{Paths: paths}, 2)
		b.send(0, node.None, 1)
		if got := b.finish(t).Data; got.Detour != want || got.Wasted != 3000 {
			t.Errorf("on the paths %d data is %+v, want a detour of %d in 3000 wasted bytes", paths, got, want)
		}
	}
}
