package check

import (
	"errors"
	"testing"
	"time"

	"graftsim/protocols/internal/routing"
	"graftsim/protocols/key"
	"graftsim/protocols/setup"
)

func TestRoutesAreRehearsedOnlyUnderStrain(t *testing.T) {
	const ms = time.Millisecond
	rehearsed := errors.New("rehearsed")
	// 272 routes take 3 reports. With a probe every 10 s and reports every 30 s, that is a message every 5 s and
	// 489.6 bit/s. A round takes 42 s. A quarter of any of these is strain.
	for i, row := range []struct {
		want error
		set  func(*Run)
	}{
		{nil, func(c *Run) { c.Network.Links[1].Bandwidth = 1959 }},
		{rehearsed, func(c *Run) { c.Network.Links[1].Bandwidth = 1958 }},
		{nil, func(c *Run) { c.Network.Links[1].Bandwidth, c.Script = 1958, new(setup.Script) }},
		{nil, func(c *Run) { c.Network.Links[1].Bandwidth, c.LearnsRoutes = 1, false }},
		{nil, func(c *Run) { c.Network.Links[1].Delay = 10_499 * ms }},
		{rehearsed, func(c *Run) { c.Network.Links[1].Delay = 10_500 * ms }},
		{nil, func(c *Run) { c.Routers.ControlDelay = 624 * ms }}, // for each of two neighbours
		{rehearsed, func(c *Run) { c.Routers.ControlDelay = 626 * ms }},
		// Four messages of two neighbours must fit a quarter of 2 s of slack.
		{nil, slow(routing.NeighbourTimeout, 12*time.Second, 62*ms)},
		{rehearsed, slow(routing.NeighbourTimeout, 12*time.Second, 63*ms)},
		{rehearsed, slow(routing.RouteExpiry, 32*time.Second, 63*ms)},
		// 64 rounds of 3,400 routers are 18.3 million messages, and of 3,900 they are 23.8 million: too many.
		{rehearsed, func(c *Run) { c.Network, c.Routers.ControlDelay = chain(3400), 6*time.Second }},
		{routing.ErrUnsettled, func(c *Run) { c.Network, c.Routers.ControlDelay = chain(3900), 6*time.Second }},
		{nil, func(c *Run) { c.Network, c.Routers.ControlDelay = chain(3900), 5*time.Second }},
	} {
		c := plainRun()
		c.LearnsRoutes, c.Game.Players, c.Routers.ControlDelay = true, 268, 0
		routing.ProbeInterval.Set(&c.Values, 10*time.Second)
		routing.ReportInterval.Set(&c.Values, 30*time.Second)
		routing.FlashInterval.Set(&c.Values, time.Second)
		routing.NeighbourTimeout.Set(&c.Values, time.Hour)
		routing.RouteExpiry.Set(&c.Values, time.Hour)
		row.set(&c)
		if err := Settling(c, func() error { return rehearsed }); !errors.Is(err, row.want) {
			t.Errorf("case %d: got %v, want %v", i, err, row.want)
		}
	}
}

func slow(timeout key.Key[time.Duration], after, controlDelay time.Duration) func(*Run) {
	return func(c *Run) {
		timeout.Set(&c.Values, after)
		c.Routers.ControlDelay = controlDelay
	}
}
