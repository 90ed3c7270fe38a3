package protocols

import (
	"slices"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/routing"
)

// learnRoutes runs the distance-vector protocol, if there is one, until all routes are known and a whole round of reports has changed nothing.
func (s *simulation) learnRoutes() error {
	c, n := s.config, s.net
	if !learnsRoutes(c) {
		return nil
	}
	timers := routing.TimersOf(c.Values)
	networks := make([][]int32, len(c.Network.Routers))
	for i, segment := range n.Segments() {
		if segment.B == event.None {
			networks[segment.A] = append(networks[segment.A], int32(i))
		}
	}
	n.Install(routing.VectorMessages(), func(r node.Router) node.Agent {
		if c.Verify {
			r = pausable{r, &s.routesPaused}
		}
		s.vectors = append(s.vectors, routing.StartVector(r, timers, n.Routes.Metrics(r.ID(), s.metric), networks))
		return s.vectors[r.ID()]
	})
	for range routing.MaxRounds {
		began := n.Now()
		if err := n.RunFor(timers.Round()); err != nil || !s.reroutedSince(began) && s.allRouted() {
			return err
		}
	}
	return routing.ErrUnsettled
}

func (s *simulation) reroutedSince(t time.Duration) bool {
	return slices.ContainsFunc(s.vectors, func(v *routing.Vector) bool { return v.ChangedAt() >= t })
}

func (s *simulation) allRouted() bool {
	for _, v := range s.vectors {
		for root := range node.RouterID(len(s.vectors)) {
			if _, routed := v.Distance(root); !routed {
				return false
			}
		}
	}
	return true
}

// pausable is a router whose protocol's timers can all be stopped, between windows.
type pausable struct {
	node.Router
	paused *bool
}

func (p pausable) Schedule(at time.Duration, t *node.Timer) {
	node.After(p.Router, at-p.Now(), node.Cause{}, func(node.Cause) {
		if !*p.paused {
			t.Wake(p)
		}
	})
}
