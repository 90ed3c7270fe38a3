package protocols

import (
	"fmt"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts/federation"
	"graftsim/protocols/internal/hosts/overlay"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
	"graftsim/topology/arena"
)

// playersOn has a player at each of these routers, on a line of 1 ms. All hear each other's update a second.
// Links are given as two routers and milliseconds, and nothing takes time to serialise.
func playersOn(links [][3]int, routers ...int) *setup.Config {
	c := setuptest.Plain()
	c.Network = &topology.Network{}
	for _, l := range links {
		for len(c.Network.Routers) <= max(l[0], l[1]) {
			c.Network.Routers =
				append(c.Network.Routers, topology.Router{Name: fmt.Sprint("r", len(c.Network.Routers))})
		}
		c.Network.Links = append(c.Network.Links,
			topology.Link{A: l[0], B: l[1], Delay: time.Duration(l[2]) * time.Millisecond, Bandwidth: 1e13})
	}
	for p, r := range routers {
		c.Hosts.Placed = append(c.Hosts.Placed, setup.Host{Name: fmt.Sprint("p", p), Router: r})
	}
	c.Metric, c.Hosts.PerLAN, c.Hosts.Bandwidth, c.Warmup, c.Duration =
		topology.Delay, 1, 1e13, 5*time.Second, 4*time.Second
	c.Game.Players, c.Game.MessagesPerStep, c.Game.Vision, c.Grouping.Strategy =
		len(routers), 1, arena.Constant(2), setup.Broadcast
	return &c
}

var lineOfFour = [][3]int{{0, 1, 4}, {1, 2, 4}, {2, 3, 4}}

func TestStretchAndStressOnALine(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		set     func(*setup.Config)
		stretch float64
		stress  int
	}{
		"multicast":  {func(*setup.Config) {}, 1, 1},
		"slow lines": {func(c *setup.Config) { c.Hosts.Bandwidth, c.Network.Links[1].Bandwidth = 1e6, 1e5 }, 1, 1},
		"a mesh":     {func(c *setup.Config) { c.Architecture.Transport = setup.Unicast }, 1, 2},
		// Players at r0, r1 and r3 are 6, 14 and 10 ms apart. By way of a reflector at r3 that is 24, 16 and 12 ms,
		// and the copies for the first two, the sender's own too, share a link.
		"a reflector": {func(c *setup.Config) {
			c.Architecture.Kind = setuptest.Federated
			federation.Routers.Set(&c.Values, []int{3})
		}, (24./6 + 16./14 + 12./10) / 3, 2},
		"two groups in common": {func(c *setup.Config) {
			c.Grouping.Strategy, c.Grouping.Groups, c.Grouping.Memberships = setup.Random, 2, 2
		}, 1, 2},
	} {
		config := playersOn(lineOfFour, 0, 1, 3)
		c.set(config)
		o := run(t, config)
		wantNear(t, name+": stretch", o.Stretch, c.stretch, 1e-4)
		if o.Stress != c.stress {
			t.Errorf("%s: stress is %d, want %d", name, o.Stress, c.stress)
		}
	}
}

func TestStretchIsAgainstTheRouteOfTheDay(t *testing.T) {
	t.Parallel()
	c := playersOn([][3]int{{0, 1, 4}, {1, 2, 4}, {0, 2, 4}}, 0, 1)
	c.Architecture.Transport, c.Duration = setup.Unicast, 10*time.Second
	c.Faults = []setup.Fault{{At: 8 * time.Second, Link: 0, Router: -1}}
	wantNear(t, "stretch", run(t, c).Stretch, 1, 1e-4)
}

func overOverlay(c *setup.Config, fanout int) *setup.Config {
	c.Architecture.Transport, c.PerPlayer, c.Verify = overlay.Transport, true, true
	overlay.Fanout.Set(&c.Values, fanout)
	return c
}

func TestTheOverlayOnSmallMaps(t *testing.T) {
	t.Parallel()
	star := [][3]int{{0, 1, 2}, {0, 2, 4}, {0, 3, 6}, {0, 4, 8}}
	for name, c := range map[string]struct {
		config  *setup.Config
		stretch float64
		stress  int
		copies  []int64 // that each player sends, for one update of each
	}{
		// A chain. Each hop takes 6 ms, and the direct ways 6, 10 and 14 ms.
		"a line": {overOverlay(playersOn(lineOfFour, 0, 1, 2, 3), 4), (3*1 + 2*12./10 + 18./14) / 6, 1,
			[]int64{1, 5, 5, 1}},
		// All hang on p0, which is 8, 10 and 12 ms from the others. Those are 12, 14 and 16 ms from each other.
		"a star": {overOverlay(playersOn(star, 1, 2, 3, 4), 3), (3*1 + 18./12 + 20./14 + 22./16) / 6, 3,
			[]int64{9, 1, 1, 1}},
		// The chain p3, p1, p0, p2, of 14, 8 and 10 ms.
		"a star with a fan-out of 2": {
			overOverlay(playersOn(star, 1, 2, 3, 4), 2), (3*1 + 18./12 + 22./12 + 32./16) / 6, 2, []int64{5, 5, 1, 1},
		},
	} {
		c.config.Game.MessagesPerStep, c.config.Game.Spacing = 2, setup.EvenSpacing
		o := run(t, c.config)
		wantNear(t, name+": stretch", o.Stretch, c.stretch, 1e-4)
		if o.Stress != c.stress || missed(o) != 0 || o.Delivery.Duplicates != 0 {
			t.Errorf("%s: stress is %d, want %d; deliveries are %+v", name, o.Stress, c.stress, o.Delivery)
		}
		for p, copies := range c.copies {
			if want := 8 * copies * 128; o.Players[p].Upload != want {
				t.Errorf("%s: player %d uploads %d bytes, want %d", name, p, o.Players[p].Upload, want)
			}
		}
	}
}

func TestALossOnTheOverlayIsBlamedBelowItToo(t *testing.T) {
	t.Parallel()
	c := overOverlay(playersOn(lineOfFour, 0, 1, 2, 3), 4)
	c.Game.MessagesPerStep, c.Warmup, c.Network.Links[1].Loss = 20, 20*time.Second, 0.1
	if o := run(t, c); missed(o) == 0 || o.Delivery.Missed[event.LinkLoss] != missed(o) {
		t.Errorf("the misses by cause are %v", o.Delivery.Missed)
	}
}
