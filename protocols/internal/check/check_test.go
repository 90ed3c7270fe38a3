package check

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/internal/routing"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
)

// chain is so many routers in a row.
func chain(routers int) *topology.Network {
	n := &topology.Network{Routers: make([]topology.Router, routers)}
	for r := range routers - 1 {
		n.Links = append(n.Links, topology.Link{A: r, B: r + 1, Delay: time.Millisecond, Bandwidth: 1e9})
	}
	return n
}

func plainRun() Run {
	c := setuptest.Plain()
	c.Network, c.MTU, c.Game.Players = chain(4), 1000, 10
	c.Game.Step, c.Warmup, c.Duration = time.Second, time.Second, 9*time.Second
	return Run{Config: &c}
}

func TestEachLimitIsAllowedAndWhatIsBeyondItIsRefused(t *testing.T) {
	// Each sets something at its limit, or beyond it by 1.
	for _, row := range []struct {
		refusal string
		set     func(c *Run, by int)
	}{
		{"topology:", func(c *Run, by int) { c.Network.Links[1].Delay = MaxRun + time.Duration(by) }},
		{"topology:", func(c *Run, by int) { c.Network.Links[1].Bandwidth = 1e-3 / float64(1+by) }},
		{"duration:", func(c *Run, by int) { c.Duration = 720*time.Hour - c.Warmup + time.Duration(by) }},
		{"game.update_bytes:", func(c *Run, by int) { c.Game.UpdateBytes = 972 + by }},
		{"game.input_bytes:", func(c *Run, by int) { c.Protocol.Headroom, c.Game.InputBytes = 12, 960+by }},
		{"game.discovery_bytes:", func(c *Run, by int) { c.Multicast.Deployment, c.Game.DiscoveryBytes = 0.5, 942+by }},
		{"game.session_bytes:", func(c *Run, by int) { c.Game.SessionBytes = 971 + by }},
		{"script.file:", func(c *Run, by int) {
			c.Script = &setup.Script{Actions: []setup.Action{{Bytes: uint16(972 + by)}, {Bytes: 1}}}
		}},
		{"architecture:", func(c *Run, by int) {
			c.Script, c.Grouping.Strategy = new(setup.Script), "unused"
			c.Architecture.Transport = []setup.Transport{setup.IPMulticast, setup.Unicast}[by]
		}},
		{"architecture.transport:", func(c *Run, by int) {
			c.Architecture.Transport = []setup.Transport{setup.Unicast, "post"}[by]
		}},
		{"game.players:", func(c *Run, by int) { c.Hosts.Placed = make([]setup.Host, 10-by) }},
		{"game.step:", func(c *Run, by int) { c.Age = time.Duration(maxSteps-10+by) * time.Second }},
		{"game.messages_per_step:", func(c *Run, by int) { c.Game.MessagesPerStep = 999_999 + by }},
		{"game.messages_per_step:", func(c *Run, by int) { c.Game.Step, c.Game.MessagesPerStep = 1e15, 8999+by }},
		{"grouping.memberships:", func(c *Run, by int) {
			c.Grouping.Strategy, c.Grouping.Groups, c.Grouping.Memberships = setup.Random, 3, 3+by
		}},
		{"grouping.strategy:", func(c *Run, by int) { c.Grouping.Strategy = []setup.Strategy{setup.Cell, "none"}[by] }},
		{"igmp.query_response", func(c *Run, by int) {
			c.IGMP.ResponseInterval = c.IGMP.QueryInterval + time.Duration(by-1)
		}},
		{"dvmrp.neighbour_", func(c *Run, by int) {
			routing.ProbeInterval.Set(&c.Values, routing.NeighbourTimeout.Default()+time.Duration(by-1))
		}},
		{"dvmrp.route_expiry:", func(c *Run, by int) {
			routing.ReportInterval.Set(&c.Values, routing.RouteExpiry.Default()+time.Duration(by-1))
		}},
		{"multicast.routing: the map is", func(c *Run, by int) { c.LearnsRoutes, c.Network = true, chain(31+2*by) }},
		{"multicast.routing: route exchange", func(c *Run, by int) { c.LearnsRoutes, c.Network = by > 0, chain(2001) }},
		{"its own", func(c *Run, by int) {
			c.Protocol.Check = func() error { return []error{nil, errors.New("its own")}[by] }
		}},
	} {
		at, beyond := plainRun(), plainRun()
		row.set(&at, 0)
		row.set(&beyond, 1)
		if err := Settings(at); err != nil {
			t.Errorf("%s at the limit: %v", row.refusal, err)
		}
		if err := Settings(beyond); !strings.HasPrefix(fmt.Sprint(err), row.refusal) {
			t.Errorf("got %v, want %q", err, row.refusal)
		}
	}
}

func TestSettingsWithoutEffectAreWarnedOf(t *testing.T) {
	fastLeave := func(c *Run) { c.IGMP.FastLeave, c.IGMP.Version = true, 2 }
	for i, row := range []struct {
		warning string
		set     func(*Run)
	}{
		{"", func(*Run) {}},
		{"", func(c *Run) { c.Script = new(setup.Script) }},
		{"its own", func(c *Run) { c.Protocol.Warnings = []string{"its own"} }},
		{"igmp.fast_leave", fastLeave},
		{"", func(c *Run) { fastLeave(c); c.IGMP.Version = 3 }},
		{"", func(c *Run) { fastLeave(c); c.Protocol.SourceSpecific = true }},
		{"", func(c *Run) { fastLeave(c); c.Protocol.Instant = true }},
		{"", func(c *Run) { fastLeave(c); c.Architecture.Transport = setup.Unicast }},
		{"multicast.routing", func(c *Run) { c.Multicast.Routing = setup.DistanceVector }},
		{"", func(c *Run) { c.Multicast.Routing, c.LearnsRoutes = setup.DistanceVector, true }},
		{"distance-vector routes count hops", func(c *Run) { c.LearnsRoutes, c.Metric = true, topology.Delay }},
		{"", func(c *Run) { c.Metric = topology.Delay }},
		{"the fault at 10s", func(c *Run) { c.Faults = []setup.Fault{{At: c.End() - 1}, {At: c.End()}} }},
		// Half of them log in a mean of 250 ms late: 1/8 s of each player's time.
		{"the players of a new game", func(c *Run) { c.Warmup, c.Duration = 500*time.Millisecond, 2*time.Second }},
		{"", func(c *Run) { c.Warmup, c.Duration = 500*time.Millisecond, 3*time.Second }},
		{"", func(c *Run) { c.Warmup, c.Duration, c.Age = 0, time.Second, setup.Steady }},
		{"", func(c *Run) { c.Warmup, c.Duration, c.Game.Phase = 0, time.Second, setup.Lockstep }},
		{"multicast.deployment", func(c *Run) { c.Multicast.Deployment = 0.9 }},
		{"", func(c *Run) { c.Multicast.Deployment = 0.8 }},
	} {
		c := plainRun()
		row.set(&c)
		got := Warnings(c)
		if len(got) != min(len(row.warning), 1) || !strings.HasPrefix(strings.Join(got, ""), row.warning) {
			t.Errorf("case %d: got %q, want %q", i, got, row.warning)
		}
	}
}
