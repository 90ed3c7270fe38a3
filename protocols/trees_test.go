package protocols

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/stat"

	"graftsim/internal/testenv"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
	"graftsim/topology/formats"
)

// oneSource is a script in which host 0 sends every second, and each other host is a member from 2 s on.
func oneSource(network *topology.Network, routers []int, until time.Duration) *setup.Config {
	c := setuptest.Plain()
	c.Network, c.Warmup, c.Duration, c.Script = network, until-time.Second, time.Second, &setup.Script{Groups: []string{"g"}}
	for h, r := range routers {
		c.Hosts.Placed = append(c.Hosts.Placed, setup.Host{Name: fmt.Sprint("h", h), Router: r})
		c.Script.Hosts = append(c.Script.Hosts, fmt.Sprint("h", h))
	}
	for at := time.Second; at < until; at += time.Second {
		for h := int32(1); at == 2*time.Second && int(h) < len(routers); h++ {
			c.Script.Actions = append(c.Script.Actions, setup.Action{At: at, Host: h, Verb: setup.Join, Source: 0})
		}
		c.Script.Actions = append(c.Script.Actions, setup.Action{At: at, Verb: setup.Send, Bytes: 100})
	}
	return &c
}

func TestSettledTreesEqualTheIdealOne(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		r, size := newRandom(seed), 5+int(seed)
		routers := make([]int, 2+r.IntN(12))
		for i := range routers {
			routers[i] = r.IntN(size)
		}
		if seed%8 == 0 { // more ports on one router than a word has bits
			routers = append(routers, slices.Repeat([]int{r.IntN(size)}, 150)...)
		}
		trees := map[setup.Protocol]map[[2]int32]int{}
		for _, protocol := range allProtocols() {
			c := oneSource(randomMap(t, size, seed), routers, 15*time.Second)
			c.Multicast.Protocol, c.Hosts.PerLAN = protocol, 1
			leave := setup.Action{At: 8 * time.Second, Host: 1, Verb: setup.Leave, Source: 0}
			c.Script.Actions = slices.Insert(c.Script.Actions, len(c.Script.Actions)-7, leave)
			tree := map[[2]int32]int{}
			o := watch(t, c, func(_ *event.World, e *event.Event) {
				if e.Kind == event.Hop && e.Class == event.Data && e.Counted {
					tree[[2]int32{e.Node, e.Segment}]++
				}
			})
			if trees[protocol] = tree; o.Delivery.Received != int64(len(routers)-2) {
				t.Errorf("seed %d, %s: %d of %d members got the packet", seed, protocol, o.Delivery.Received, len(routers)-2)
			}
		}
		for protocol, tree := range trees {
			if !maps.Equal(tree, trees["ideal"]) {
				t.Errorf("seed %d: %s uses %v, and the ideal tree is %v", seed, protocol, tree, trees["ideal"])
			}
		}
	}
}

// TestLearnedAndConvergedRoutesAreGonumsShortestPaths also pins the tie rule.
func TestLearnedAndConvergedRoutesAreGonumsShortestPaths(t *testing.T) {
	t.Parallel()
	for seed := range uint64(25) {
		c := oneSource(randomMap(t, 2+2*int(seed), seed), []int{0, 1, 1}, 3*time.Second)
		c.Multicast.Routing, c.Hosts.PerLAN = setup.DistanceVector, 1
		s, graph := newSimulation(c), c.Network.Graph(topology.Hops)
		if _, err := s.run(t.Context()); err != nil {
			t.Fatal(err)
		}
		for root := range node.RouterID(len(c.Network.Routers)) {
			hops := path.DijkstraFrom(graph.Node(int64(root)), graph)
			for at := range c.Network.Routers {
				port, learned := s.net.Routes.Table(root).Port(node.RouterID(at)), s.net.Router(node.RouterID(at))
				if learned.Upstream(root) != port {
					t.Fatalf("seed %d: the learned route from %d to %d is not the converged one", seed, at, root)
				}
				if at == int(root) {
					continue
				}
				want := int64(math.MaxInt64)
				for neighbours := graph.From(int64(at)); neighbours.Next(); {
					if id := neighbours.Node().ID(); hops.WeightTo(id) < hops.WeightTo(int64(at)) {
						want = min(want, id)
					}
				}
				if next, back := learned.Neighbour(port); int64(next) != want || !s.net.Router(next).Dependent(root, back) {
					t.Fatalf("seed %d: %d reaches %d through %d, want %d, which must know of it", seed, at, root, next, want)
				}
			}
		}
	}
}

func TestTheWidestMapThatRoutesCanSpan(t *testing.T) {
	t.Parallel()
	c := oneSource(generate(t, topology.Spec{Generator: "ring", Routers: 61}, 1), []int{0, 30}, 5*time.Second)
	c.Multicast.Routing = setup.DistanceVector
	if o := run(t, c); o.Delivery.Received != 1 {
		t.Error("nothing came over 30 hops")
	}
	c.Network = generate(t, topology.Spec{Generator: "ring", Routers: 62}, 1)
	if _, err := Check(c); err == nil || !strings.Contains(err.Error(), `"converged"`) {
		t.Errorf("31 hops gave %v", err)
	}
}

func TestJoinAndLeaveLatencyOnALine(t *testing.T) {
	t.Parallel()
	const ms = time.Millisecond
	// The report takes 1 ms and each of three hops 5 ms. The router gives up 2 s after it hears the leave.
	for protocol, want := range map[setup.Protocol][2]time.Duration{
		"dvmrp": {16 * ms, 2001 * ms}, "pim-ssm": {16 * ms, 2001 * ms}, "ideal": {0, 0},
	} {
		c := oneSource(generate(t, topology.Spec{Generator: "ring", Routers: 9}, 1), []int{0, 3}, 15*time.Second)
		c.Multicast.Protocol, c.Warmup, c.Duration = protocol, 0, 15*time.Second
		c.Script.Actions = append(c.Script.Actions, setup.Action{At: 14500 * ms, Host: 1, Verb: setup.Leave})
		o := run(t, c)
		got := [2]time.Duration{o.JoinLatency.Mean().Round(ms / 10), o.LeaveLatency.Mean().Round(ms / 10)}
		if got != want || o.JoinLatency.Count() != 1 || o.LeaveLatency.Count() != 1 {
			t.Errorf("%s: %d joins and %d leaves took %v, want one each and %v", protocol, o.JoinLatency.Count(), o.LeaveLatency.Count(), got, want)
		}
	}
}

// The source is below the rendezvous point, and the member at it, so the join opens no branch. It comes at 2 s, while
// their link is down. The routers notice at 6 s that it is back, and after four waits of 50 to 100 ms one is its forwarder.
func TestAJoinEndsWithTheElectionThatLetsPacketsUp(t *testing.T) {
	t.Parallel()
	network := generate(t, topology.Spec{Generator: "tree", Routers: 2}, 1)
	centre := network.CentreBy(setuptest.Plain().Metric)
	c := oneSource(network, []int{1 - centre, centre}, 15*time.Second)
	c.Multicast.Protocol, c.Warmup, c.Duration = "pim-bidir", 0, 15*time.Second
	c.Faults = []setup.Fault{{At: 500 * time.Millisecond, Duration: 4500 * time.Millisecond, Link: 0, Router: -1}}
	joins := run(t, c).JoinLatency
	if took := joins.Max(); joins.Count() != 1 || took < 4200*time.Millisecond || took > 4450*time.Millisecond {
		t.Errorf("%d joins took %v, want one of 4.2 to 4.45 s", joins.Count(), took)
	}
}

func TestAQueueHoldsItsTimeAndDropsTheRest(t *testing.T) {
	t.Parallel()
	c := oneSource(generate(t, topology.Spec{Generator: "tree", Routers: 2}, 1), []int{0, 1}, 4*time.Second)
	c.Network.Links[0].Bandwidth, c.Queue, c.Hosts.Bandwidth = 128*8*100, 245*time.Millisecond, 1e13 // 10 ms a packet
	burst := c.Script.Actions[len(c.Script.Actions)-1]
	c.Script.Actions = append(c.Script.Actions, slices.Repeat([]setup.Action{burst}, 99)...)
	o := run(t, c)
	if o.Delivery.Received != 25 || o.Drops[event.QueueFull] != 75 || o.Delivery.Missed[event.QueueFull] != 75 {
		t.Errorf("%d came, %d were dropped and %v missed; want 25 and 75", o.Delivery.Received, o.Drops[event.QueueFull], o.Delivery.Missed)
	}
	if got, want := o.Latency.Max().Round(time.Microsecond), (250+5+2)*time.Millisecond; got != want {
		t.Errorf("the last took %v, want %v", got, want)
	}
}

func TestAnOutageLastsUntilTheFaultIsDetected(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	c.Network = generate(t, topology.Spec{Generator: "ring", Routers: 8}, 1)
	c.Game.MessagesPerStep, c.Grouping.Strategy, c.Multicast.DetectionDelay = 20, setup.Broadcast, 2*time.Second
	c.Faults = []setup.Fault{{At: 5 * time.Second, Link: 0, Router: -1}}
	o := run(t, c)
	if median := o.Outages.Quantile(0.5); (median-2*time.Second).Abs() > 150*time.Millisecond || missed(o) != o.Delivery.Missed[event.Outage] || o.RepairBytes == 0 {
		t.Errorf("the median outage is %v, misses are %v, and repair took %d bytes", median, o.Delivery.Missed, o.RepairBytes)
	}
}

// treeExponent fits links = c × receivers^k to settled DVMRP trees, with up to a fifth of the routers receiving.
func treeExponent(t *testing.T, network *topology.Network) float64 {
	r, size := newRandom(1), len(network.Routers)
	var x, y []float64
	for receivers := 1; receivers <= size/5; receivers *= 2 {
		const draws = 30
		links := 0.0
		for range draws {
			c := oneSource(network, r.Perm(size)[:receivers+1], 6*time.Second)
			links += float64(run(t, c).Backbone[event.Data].Packets) / draws
		}
		x, y = append(x, math.Log(float64(receivers))), append(y, math.Log(links))
	}
	_, exponent := stat.LinearRegression(x, y, nil, false)
	return exponent
}

// Chuang and Sirbu found that a tree's links grow as its receivers to the power 0.8.
func TestTreeSizeGrowsAsAPowerOfReceivers(t *testing.T) {
	t.Parallel()
	check := func(t *testing.T, network *topology.Network) {
		k := treeExponent(t, network)
		t.Logf("%d routers: exponent %.2f", len(network.Routers), k)
		if k < 0.5 || k > 0.92 {
			t.Errorf("the exponent is %.2f", k)
		}
	}
	for _, generator := range []string{"transit-stub", "waxman", "barabasi-albert"} {
		t.Run(generator, func(t *testing.T) { check(t, generate(t, topology.Spec{Generator: generator, Routers: 400}, 1)) })
	}
	for _, file := range []string{"zoo-gml/Geant2012.gml", "zoo-gml/Cogentco.gml", "zoo-gml/Kdl.gml", "rocketfuel/1239/latencies.intra"} {
		t.Run(file, func(t *testing.T) {
			network, _, err := formats.Read(testenv.Shared(t, "data", file), 0)
			if err != nil {
				t.Fatal(err)
			}
			check(t, network.Largest().WithDefaults(topology.Defaults{Delay: time.Millisecond, Bandwidth: 1e9}))
		})
	}
}
