package protocols

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
	"graftsim/topology/arena"
)

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// generate returns a map whose links take 5 ms at 1 Gbit/s.
func generate(t testing.TB, spec topology.Spec, seed uint64) *topology.Network {
	t.Helper()
	network, err := topology.Generate(spec, newRandom(seed))
	if err != nil {
		t.Fatal(err)
	}
	return network.WithDefaults(topology.Defaults{Delay: 5 * time.Millisecond, Bandwidth: 1e9})
}

func randomMap(t testing.TB, routers int, seed uint64) *topology.Network {
	t.Helper()
	generators := slices.DeleteFunc(topology.Generators(), func(g string) bool { return g == topology.World })
	return generate(t, topology.Spec{Generator: pick(newRandom(seed), generators...), Routers: routers}, seed)
}

// smallGame is 40 players who see about five others each, on 12 routers.
func smallGame(t testing.TB, seed uint64) *setup.Config {
	t.Helper()
	c := setuptest.Plain()
	c.Seed, c.Network = seed, randomMap(t, 12, seed)
	c.Warmup, c.Duration = 3*time.Second, 8*time.Second
	c.Game.Players, c.Game.MessagesPerStep, c.Grouping.Grid = 40, 4, 5
	c.Game.Vision, c.Game.Movement.Move = arena.Constant(0.2), arena.Constant(0.06)
	return &c
}

// makeInstant takes nearly all time out of the network.
func makeInstant(c *setup.Config) {
	c.Hosts.Delay, c.Hosts.Bandwidth = 0, 1e13
	for i := range c.Network.Links {
		c.Network.Links[i].Delay, c.Network.Links[i].Bandwidth = 0, 1e13
	}
}

// form is an architecture with its input and transport.
type form struct {
	kind      setup.Kind
	input     setup.Input
	transport setup.Transport
}

func allForms() []form {
	return []form{
		{setuptest.PeerToPeer, setup.Local, setup.IPMulticast}, {setuptest.PeerToPeer, setup.Distributed, setup.IPMulticast},
		{setuptest.PeerToPeer, setup.Local, setup.Unicast}, {setuptest.PeerToPeer, setup.Distributed, setup.Unicast},
		{setuptest.ClientServer, setup.Local, setup.Unicast}, {setuptest.ClientServer, setup.Central, setup.Unicast},
		{setuptest.Federated, setup.Local, setup.Unicast}, {setuptest.Federated, setup.Local, setup.IPMulticast},
	}
}

func (f form) apply(c *setup.Config) {
	c.Architecture.Kind, c.Architecture.Input, c.Architecture.Transport = f.kind, f.input, f.transport
}

func allStrategies() []setup.Strategy {
	return []setup.Strategy{setup.Broadcast, setup.Cell, setup.Entity, setup.Hybrid, setup.Random}
}

func allProtocols() []setup.Protocol {
	return []setup.Protocol{"dvmrp", "pim-sm", "pim-ssm", "ideal"}
}

// everyProtocol adds those whose trees are not the sources' reverse paths.
func everyProtocol() []setup.Protocol {
	return append(allProtocols(), "bier", "pim-bidir")
}

func run(t testing.TB, c *setup.Config) *measure.Outcome {
	t.Helper()
	return watch(t, c, nil)
}

// watch runs a configuration and shows each event to see, if that is set.
func watch(t testing.TB, c *setup.Config, see func(*event.World, *event.Event)) *measure.Outcome {
	t.Helper()
	var o Options
	if see != nil {
		o.Sink = &watcher{see: see}
	}
	out, err := Run(t.Context(), c, o)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

type watcher struct {
	world *event.World
	see   func(*event.World, *event.Event)
	begin func() // at time 0, if set
}

func (w *watcher) Begin(world *event.World) error {
	if w.world = world; w.begin != nil {
		w.begin()
	}
	return nil
}

func (w *watcher) Record(e *event.Event) error {
	if w.see != nil {
		w.see(w.world, e)
	}
	return nil
}

func missed(o *measure.Outcome) (total int64) {
	for _, count := range o.Delivery.Missed {
		total += count
	}
	return total
}

func allTraffic(o *measure.Outcome) (total measure.Traffic) {
	for class := range event.Classes {
		total.Packets += o.Backbone[class].Packets + o.LAN[class].Packets
		total.Bytes += o.Backbone[class].Bytes + o.LAN[class].Bytes
	}
	return total
}
