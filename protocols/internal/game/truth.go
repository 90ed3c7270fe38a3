package game

import (
	"time"

	"graftsim/engine"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

// truth is where the entities really are: the players, then the servers' entities. One may know its own
// place, and the rest is for the metrics. It does not depend on the network, so it is worked out
// a step at a time, between windows.
//
// Players begin a step at different moments. So it keeps two steps, each by its
// parity, and the time tells which of the two a player is in.
type truth struct {
	frames
	playerCount int
	length      time.Duration // of a step
	continuous  bool
	// recording is set if players follow one between steps too. It keeps its own time, whatever their offsets.
	recording *arena.Recording
	vision    []float64       // by entity; only players see
	offsets   []time.Duration // by entity: when it moves, from the start of a step
	step      int32
	began     time.Duration // when that step did
	walked    time.Duration // the same, from the start of the walk
	legs      [2][]leg

	spots   []arena.Spot
	scratch []scratch // by lane
}

// leg is an entity's part in one step.
type leg struct {
	arena.Curve
	present bool
}

func newTruth(c *setup.Config, seed engine.Seed) truth {
	g := &c.Game
	entities := g.Players + g.ServerEntities()
	t := truth{
		frames: newFrames(g, seed), playerCount: g.Players, length: g.Step, continuous: g.Continuous,
		vision: make([]float64, entities), offsets: make([]time.Duration, entities),
		legs: [2][]leg{make([]leg, entities), make([]leg, entities)},
	}
	if g.Continuous && c.Grouping.Strategy != setup.Random { // whose switches are drawn for whole steps
		t.recording = g.Movement.Recording
	}
	vision, phases := seed.Stream("vision"), seed.Stream("phases")
	for p := range g.Players {
		t.vision[p] = g.Vision.Draw(vision)
		if g.Phase == setup.Staggered {
			t.offsets[p] = engine.Uniform(phases, g.Step) - 1
		}
	}
	return t
}

// pass leaves the current step behind, and returns its poses. They hold until the next call.
func (t *truth) pass() []arena.Pose {
	t.shift()
	t.walked += t.length
	return t.before.poses
}

// advance begins a step.
func (t *truth) advance(step int32, now time.Duration) {
	if step > 0 {
		t.pass()
	}
	t.step, t.began = step, now
	legs := t.legs[step%2]
	for e, pose := range t.current.poses {
		if t.isRecorded(node.HostID(e)) {
			legs[e].present = t.current.loggedIn[e]
		} else {
			legs[e] = t.legOf(t.before.poses[e].Point, pose, t.next.poses[e].Point, t.last.poses[e].Point)
		}
	}
}

// legOf is the step from a pose to a place, between those that come before and after.
func (t *truth) legOf(before arena.Point, from arena.Pose, to, after arena.Point) leg {
	if t.continuous {
		return leg{arena.CurveBetween(before, from.Point, to, after), from.Present}
	}
	return leg{arena.Standing(from.Point), from.Present}
}

func (t *truth) isRecorded(e node.HostID) bool { return t.recording != nil && int(e) < t.playerCount }

// legAt returns the leg that an entity is on at a time in the current step, and the share of it that is done.
func (t *truth) legAt(e node.HostID, now time.Duration) (*leg, float64) {
	parity, into := t.step&1, now-t.began-t.offsets[e]
	if into < 0 {
		parity, into = 1-parity, into+t.length
	}
	return &t.legs[parity][e], float64(into) / float64(t.length)
}

func (t *truth) poseAt(e node.HostID, now time.Duration) arena.Pose {
	l, share := t.legAt(e, now)
	if t.isRecorded(e) {
		pose, _ := t.recording.Follow(int(e), t.walked+now-t.began)
		return arena.Pose{Point: pose.Point, Present: pose.Present && l.present}
	}
	return arena.Pose{Point: l.At(share), Present: l.present}
}

// velocityAt is in sides a second. For an entity that jumps, it is that of the jump which ends its step.
func (t *truth) velocityAt(e node.HostID, now time.Duration) arena.Point {
	l, share := t.legAt(e, now)
	from, to := t.current.poses[e], t.next.poses[e]
	if l != &t.legs[t.step&1][e] {
		from, to = t.before.poses[e], from
	}
	var stride arena.Point
	switch {
	case t.isRecorded(e):
		_, velocity := t.recording.Follow(int(e), t.walked+now-t.began)
		return velocity
	case t.continuous:
		stride = l.Velocity(share)
	case from.Present && to.Present:
		stride = arena.Point{X: to.X - from.X, Y: to.Y - from.Y}
	}
	return arena.Point{X: stride.X / t.length.Seconds(), Y: stride.Y / t.length.Seconds()}
}
