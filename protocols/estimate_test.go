package protocols

import (
	"testing"
	"time"

	"graftsim/protocols/setup"
	"graftsim/topology"
)

func TestForecastIsNearTheRun(t *testing.T) {
	for _, strategy := range []setup.Strategy{setup.Cell, setup.Entity} {
		c := setup.Default()
		c.Network = generate(t, topology.Spec{Generator: "transit-stub", Routers: 50}, 1)
		c.Warmup, c.Duration, c.Game.Players, c.Grouping.Strategy = 0, 10*time.Second, 100, strategy
		forecast, o := gameTraffic(&c), run(t, &c)
		for name, ratio := range map[string]float64{
			"joins":   (forecast.memberships + forecast.joins) / float64(o.Joins),
			"entries": forecast.flows * float64(len(c.Network.Routers)) / float64(o.State.PeakTotal),
		} {
			if ratio < 0.5 || ratio > 2 {
				t.Errorf("%s: the forecast of %s is %.2f times the run's", strategy, name, ratio)
			}
		}
	}
}
