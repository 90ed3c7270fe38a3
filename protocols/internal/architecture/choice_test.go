package architecture

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/network"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/routing"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
)

func TestKindsAndTransportsAreListedOnceEach(t *testing.T) {
	byName := map[string]setup.Kind{}
	for _, kind := range Kinds() {
		if _, twice := byName[kind.Name]; twice {
			t.Errorf("two kinds are called %s", kind)
		}
		byName[kind.Name] = kind
	}
	for _, fixture := range []setup.Kind{setuptest.PeerToPeer, setuptest.ClientServer, setuptest.Federated} {
		if byName[fixture.Name] != fixture {
			t.Errorf("setuptest has %#v, and the list %#v", fixture, byName[fixture.Name])
		}
	}
	got := Transports()
	if len(got) < 3 || got[0] != setup.IPMulticast || got[1] != setup.Unicast || slices.Contains(got[2:], got[1]) {
		t.Errorf("the transports are %v", got)
	}
	declared := 0
	for _, a := range List {
		declared += len(a.Keys)
	}
	if len(Keys()) != declared {
		t.Errorf("%d of %d keys are gathered", len(Keys()), declared)
	}
}

func TestARefusalNamesTheTransportsOfTheKind(t *testing.T) {
	c := setuptest.Default()
	c.Architecture.Kind, c.Architecture.Transport = setuptest.ClientServer, "post"
	if err := Check(&c); !strings.Contains(fmt.Sprint(err), `goes over ["unicast"], and not over "post"`) {
		t.Errorf("got %v", err)
	}
	if got := DrainTime(&c); got != 0 {
		t.Errorf("no architecture takes %v to drain", got)
	}
}

func TestTheRunsOwnArchitectureIsAsked(t *testing.T) {
	c, before := setuptest.Default(), List
	t.Cleanup(func() { List = before })
	a := &hosts.Architecture{Kind: c.Architecture.Kind, Transports: []setup.Transport{c.Architecture.TransportUsed()}}
	List = []*hosts.Architecture{a}
	if Warnings(&c) != nil || DrainTime(&c) != 0 || Providers(&c, nil) != nil ||
		SourceOf(&c, nil, 0) != node.AnySource {
		t.Error("an architecture that says nothing has warnings, a drain, providers or a source")
	}
	a.Warnings = func(*setup.Config) []string { return []string{"doubtful"} }
	a.Drain = func(*setup.Config) time.Duration { return time.Minute }
	a.Source = func(_ *setup.Config, _ *grouping.Scheme, g hosts.Group) hosts.ID { return hosts.ID(g) }
	if len(Warnings(&c)) != 1 || DrainTime(&c) != time.Minute || SourceOf(&c, nil, 3) != 3 {
		t.Errorf("got %q, %v and %v", Warnings(&c), DrainTime(&c), SourceOf(&c, nil, 3))
	}
}

func TestRepairTakesLongerWhereRoutesAreLearned(t *testing.T) {
	c := setuptest.Default()
	c.Multicast.DetectionDelay, c.Architecture.SessionRetry = 3*time.Second, 2*time.Second
	if got := repairTime(&c); got != 46*time.Second {
		t.Errorf("without faults, got %v", got)
	}
	c.RandomFaults.LinkUptime = time.Hour
	converged := repairTime(&c)
	c.Multicast.Routing = setup.DistanceVector
	if learned := repairTime(&c); converged != 49*time.Second || learned != converged+routing.TimersOf(c.Values).SettleTime() {
		t.Errorf("got %v and %v", converged, learned)
	}
}

func TestARoutesDelayIsThatOfItsLinks(t *testing.T) {
	c := setuptest.Default()
	c.Network = &topology.Network{Routers: make([]topology.Router, 4), Links: []topology.Link{
		{B: 1, Delay: 3000, Bandwidth: 1e9}, {A: 1, B: 2, Delay: 4000, Bandwidth: 1e9},
	}}
	n := network.New(&c, network.Options{Metric: topology.Hops})
	defer n.Close()
	for to, want := range []time.Duration{0, 3000, 7000, unreachable} {
		if got := routeDelay(n, 0, node.RouterID(to)); got != want {
			t.Errorf("to router %d: got %v, want %v", to, got, want)
		}
	}
}
