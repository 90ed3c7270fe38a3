package game

import (
	"slices"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

// leadIn has each player finish the step before the first. Otherwise a player is silent until its offset,
// which is part of the measured time where the warm-up is shorter than a step.
func (g *Game) leadIn() {
	g.firstStep = max(g.firstStep, 1) // strategies know no step below 0
	before := g.posesBefore()
	for id := range g.players {
		if pose := before[id]; g.offsets[id] > 0 && pose.Present {
			to, after := g.current.poses[id].Point, g.next.poses[id].Point
			g.legs[1][id] = g.legOf(pose.Towards(to, -1), pose, to, after)
			g.players[id].resume(g.length - g.offsets[id])
		}
	}
}

// posesBefore are the players' at the start of that step.
func (g *Game) posesBefore() []arena.Pose {
	switch {
	case g.config.Age != setup.Steady:
	case g.config.Game.Movement.Recording != nil: // it has none, so they wait at their first places
		copy(g.before.poses, g.current.poses[:g.playerCount])
	default:
		copy(g.before.poses, g.pastWalk().Next()[:g.playerCount])
	}
	return g.before.poses
}

// resume plays the rest of a step of which so much is gone.
func (p *player) resume(gone time.Duration) {
	p.made, _ = slices.BinarySearch(p.slots, gone)
	if abstract := p.scheme.Abstract; abstract != nil {
		abstract.Plan(p.id, p.step, p.host.Now()-gone, p.slots[p.made:])
	}
	p.after(0, func(why node.Cause) {
		if !p.pose.Present {
			p.takePose(p.poseAt(p.id, p.host.Now()), why)
		}
		if p.made < len(p.slots) {
			p.updates.Set(p.host, p.slots[p.made]-gone, node.Cause{})
		}
		if at := p.sampleTime(); at >= gone {
			p.samples.Set(p.host, at-gone, node.Cause{})
		}
	})
}
