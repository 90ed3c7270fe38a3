package node_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
)

func TestEachDeadlineWakesOnceAtItsTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var clock nodetest.Clock
	var want, got [200]time.Duration
	wakes := 0
	deadlines := node.NewDeadlines(&clock, func(g node.Group) {
		got[g] = clock.Now()
		wakes++
	})
	for g := range want {
		clock.Advance(time.Duration(random.IntN(3)) * time.Second)
		want[g] = clock.Now() + time.Duration(1+random.IntN(60))*time.Second
		deadlines.Add(want[g], node.Group(g))
	}
	clock.Advance(time.Hour)
	if got != want || wakes != len(want) {
		t.Errorf("%d wakes at %v, want %v", wakes, got, want)
	}
}

func TestFlowsFindWhatAMapFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var flows node.Flows[int]
	twin := map[node.Flow]*int{}
	for i := range 500 {
		source, g := node.HostID(random.IntN(30)-1), node.Group(random.IntN(8))
		flow := node.FlowOf(source, g)
		if flow.Source() != source || flow.Group() != g {
			t.Fatalf("the flow of %d to %d is that of %d to %d", source, g, flow.Source(), flow.Group())
		}
		if flows.Find(source, g) != twin[flow] {
			t.Fatalf("the record of %d to %d differs", source, g)
		}
		if twin[flow] == nil {
			twin[flow] = &i
			flows.Add(source, g, &i)
		}
	}
	if !slices.IsSortedFunc(flows.Of(0), func(a, b node.Sourced[int]) int { return int(a.Source - b.Source) }) {
		t.Error("a group's records are not in order of source")
	}
}

func TestHostsAreNumberedAfterTheRouters(t *testing.T) {
	n := node.Numbering{Routers: 10}
	if n.Node(3) != 13 || n.Host(13) != 3 || n.Node(node.None) != node.None || n.Host(node.None) != node.None {
		t.Errorf("host 3 is node %d, and node 13 is host %d", n.Node(3), n.Host(13))
	}
}

func TestALANThatWantsTwoSourcesIsListedOnce(t *testing.T) {
	r := listening{listeners: []node.Listener{{Port: 5, Source: 1}, {Port: 4, Source: 1}, {Port: 5, Source: 2}}}
	if got, want := node.ListeningPorts(r, 7, []node.Port{9}), []node.Port{9, 4, 5}; !slices.Equal(got, want) {
		t.Errorf("the ports are %v, want %v", got, want)
	}
}

type listening struct {
	node.Router
	listeners []node.Listener
}

func (l listening) Listeners(node.Group) []node.Listener { return l.listeners }

func TestDeadlinesAreKeptWhateverTheirOrderOfArrival(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for count := range 40 {
		var clock nodetest.Clock
		var got, want []node.Group
		deadlines := node.NewDeadlines(&clock, func(g node.Group) {
			if got = append(got, g); clock.Now() != time.Duration(g) {
				t.Errorf("the deadline of %d ns wakes at %v", g, clock.Now())
			}
		})
		clock.Advance(100)
		for i, at := range random.Perm(count) {
			deadlines.Add(time.Duration(100+at), node.Group(100+at))
			want = append(want, node.Group(100+i))
		}
		if clock.Advance(time.Second); !slices.Equal(got, want) {
			t.Errorf("they wake as %v, want %v", got, want)
		}
	}
}
