package game

import (
	"math/rand/v2"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/network"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
	"graftsim/topology/arena"
)

// player is one player's clock.
type player struct {
	*Game
	id      node.HostID
	host    *network.Host
	machine hosts.Player
	pose    arena.Pose
	step    int32 // the one that it is in
	made    int   // its updates in this step
	counted int64 // in the measured time

	moves, updates, samples node.Timer
	sampling                rand.PCG
}

func (p *player) start(seed uint64) {
	p.step = -1
	p.moves.Owner = node.OnExpiry(p.move)
	p.updates.Owner = node.OnExpiry(p.update)
	p.samples.Owner = node.OnExpiry(p.sample)
	p.sampling.Seed(seed, uint64(p.id))
	p.moves.Set(p.host, p.offsets[p.id], node.Cause{})
}

func (p *player) move(why node.Cause) {
	if p.host.Over() {
		return
	}
	p.step++
	p.moves.Set(p.host, p.config.Game.Step, why)
	// The draw comes first, so that it is the same whoever is logged in.
	sampleAfter := p.sampleTime()
	p.takePose(p.poseAt(p.id, p.host.Now()), why)
	if p.pose.Present || p.isRecorded(p.id) {
		p.made = 0
		p.updates.Set(p.host, p.slots[0], node.Cause{})
		p.samples.Set(p.host, sampleAfter, node.Cause{})
	}
}

// sampleTime draws when in a step the player looks around.
func (p *player) sampleTime() time.Duration {
	return time.Duration(p.sampling.Uint64() % uint64(p.length))
}

// takePose tells the machine where the player is, or that it has logged out.
func (p *player) takePose(pose arena.Pose, why node.Cause) {
	wasPresent, r := p.pose.Present, p.host.Recorder()
	p.pose = pose
	if !wasPresent && !pose.Present {
		return
	}
	if !wasPresent {
		r.Forget(p.id)
	}
	if r.Tracing() {
		e := r.Note(event.Move, r.Node(p.id), why)
		e.X, e.Y, why.Event = pose.X, pose.Y, e.Self
		if !pose.Present {
			e.Reason = event.Absent
		}
	}
	p.machine.Move(p.firstStep+p.step, pose, why)
	switch {
	case !pose.Present || !p.scheme.Discovers:
	case p.scheme.Lockstep:
		p.after(p.slots[0]/3, p.machine.Announce)
		p.after(p.slots[0]-1, func(node.Cause) { p.machine.Grouping().EndRound() })
	default:
		p.machine.Announce(why)
	}
}

func (p *player) after(d time.Duration, action node.OnExpiry) {
	node.After(p.host, d, node.Cause{}, func(why node.Cause) {
		if !p.host.Over() {
			action(why)
		}
	})
}

func (p *player) update(node.Cause) {
	if p.host.Over() {
		return
	}
	p.made++
	if p.made < len(p.slots) {
		p.updates.Set(p.host, p.slots[p.made]-p.slots[p.made-1], node.Cause{})
	}
	pose := p.poseAt(p.id, p.host.Now())
	if pose.Present != p.pose.Present { // as a recording has it, within a step
		p.takePose(pose, node.Cause{})
	}
	if !pose.Present {
		return
	}
	if p.scheme.Abstract != nil {
		p.machine.Grouping().Period()
	}
	r, audience := p.host.Recorder(), p.audience(pose.Point)
	record, why := r.OpenUpdate(p.id, audience, p.interval())
	u := p.newUpdate(record, pose.Point, audience, p.step, p.made)
	if u.Counted {
		p.counted++
	}
	p.machine.Play(u, why)
	r.Release(record)
}

// audience returns the players that share an abstract group with this one, or else those who see it at a place.
func (p *player) audience(at arena.Point) []node.HostID {
	if p.scheme.Abstract == nil {
		return p.watchers(p.id, at, p.host.Now(), p.host.Lane())
	}
	s := &p.scratch[p.host.Lane()]
	s.players = p.scheme.Abstract.Audience(p.machine.Grouping(), p.host.Now(), s.players[:0])
	return s.players
}

// sample looks at a random moment of the step, so that the rhythm of updates biases neither staleness nor error.
func (p *player) sample(node.Cause) {
	if p.host.Over() {
		return
	}
	sight, now := observe.Sight{Player: p.id, Vision: p.vision[p.id]}, p.host.Now()
	switch pose := p.poseAt(p.id, now); {
	case !pose.Present || !p.pose.Present:
		return
	case p.scheme.Abstract != nil:
		sight.Visible = p.audience(pose.Point)
	default:
		sight.Visible = p.visible(p.id, pose.Point, now, p.host.Lane())
		sight.Truth = func(e node.HostID) arena.Point { return p.poseAt(e, now).Point }
	}
	p.host.Recorder().Sample(sight)
}

// startEvents has the player make reliable events at exponential intervals, for all who see it.
func (p *player) startEvents(random *rand.Rand) {
	var timer node.Timer
	wait := func() {
		seconds := min(random.ExpFloat64()/p.config.Game.EventsPerSecond, 1e9)
		timer.Set(p.host, time.Duration(seconds*float64(time.Second)), node.Cause{})
	}
	timer.Owner = node.OnExpiry(func(why node.Cause) {
		if p.host.Over() {
			return
		}
		wait()
		if pose := p.poseAt(p.id, p.host.Now()); pose.Present && p.pose.Present {
			p.machine.Emit(p.audience(pose.Point), why)
		}
	})
	wait()
}
