package protocols

import (
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/multicast/pimlink"
	"graftsim/protocols/internal/routing"
	"graftsim/protocols/setup"
	"graftsim/topology"
)

func TestAnOutageOfOnePacketLastsUntilTheNext(t *testing.T) {
	t.Parallel()
	for _, gap := range []time.Duration{100 * time.Millisecond, 2 * time.Second} {
		c := overLines(t, perfectLine(""), perfectLine(""), 10, gap)
		c.Network, c.Hosts.Placed[1].Router, c.Multicast.DetectionDelay = generate(t, topology.Spec{Generator: "ring", Routers: 2}, 1), 1, 0
		c.Faults = []setup.Fault{{At: time.Second + 7*gap/2, Duration: gap, Router: event.None}}
		if o := run(t, c); o.Outages.Count() != 1 || o.Outages.Max() != gap {
			t.Errorf("a link down for %v gives %d outages of up to %v", gap, o.Outages.Count(), o.Outages.Max())
		}
	}
}

func TestALinkCarriesNoMoreThanItsRate(t *testing.T) {
	t.Parallel()
	c := overLines(t, perfectLine(""), perfectLine(""), 1000, time.Millisecond)
	c.Network, c.Hosts.Placed[1].Router, c.Queue = generate(t, topology.Spec{Generator: "ring", Routers: 2}, 1), 1, time.Minute
	c.Network.Links[0].Bandwidth = 800e3
	// A megabyte is offered from 1 s on, and the run ends at 3 s.
	if o := run(t, c); o.Carried[0][0] != 2*100_000 || o.LinkBytes[0][0] != 1_000_000 {
		t.Errorf("the link carried %d of %d bytes in the measured time", o.Carried[0][0], o.LinkBytes[0][0])
	}
}

func TestAGroupIsNoLargerThanTheGame(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		c := smallGame(t, seed)
		c.Game.Players, c.Game.Step, c.Grouping.Strategy = 3, time.Duration(300+70*seed)*time.Millisecond, setup.Random
		c.Grouping.Groups, c.Grouping.Memberships = 1, 1
		g := run(t, c).Groups
		if size := g.Players * g.Memberships / g.Count; size > 3 || size < 2.9 {
			t.Errorf("seed %d: the only group of 3 players has %v members", seed, size)
		}
	}
}

func TestWithoutAFaultThereIsNoRepairAndNoOutage(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*setup.Config, *topology.Link){
		"hellos slower than their holdtime": func(c *setup.Config, l *topology.Link) {
			c.Multicast.Protocol, l.Delay = "pim-sm", 6*time.Second
			pimlink.HelloInterval.Set(&c.Values, time.Second)
		},
		"hellos lost": func(c *setup.Config, l *topology.Link) {
			c.Multicast.Protocol, l.Loss = "pim-sm", 0.7
			pimlink.HelloInterval.Set(&c.Values, time.Second)
		},
		"probes lost": func(c *setup.Config, l *topology.Link) {
			c.Multicast.Routing, l.Loss = setup.DistanceVector, 0.7
			routing.ProbeInterval.Set(&c.Values, time.Second)
			routing.NeighbourTimeout.Set(&c.Values, 2*time.Second)
		},
	} {
		c := smallGame(t, 1)
		for i := range c.Network.Links {
			change(c, &c.Network.Links[i])
		}
		if o := run(t, c); o.RepairBytes != 0 || o.Outages.Count() != 0 || o.Delivery.Missed[event.Outage] != 0 || missed(o) == 0 {
			t.Errorf("%s: %d repair bytes, %d outages, and the misses %v", name, o.RepairBytes, o.Outages.Count(), o.Delivery.Missed)
		}
	}
}
