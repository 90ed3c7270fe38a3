package explain

import "graftsim/protocols/event"

// move is a Move event.
type move struct {
	step
	x, y float64
}

// story is one join by the player and the control messages that came of it.
type story struct {
	move  move // what caused the join, if a move did
	heard step // or the discovery message that did
	join  step
	steps []step
	first step // the first update from another player that came through the group
	cut   bool // there were more steps than are kept
}

// Limits on the steps kept. One DVMRP join may graft toward every LAN in the network.
const (
	storySteps = 1 << 16
	allSteps   = 1 << 18
)

// retry identifies a control message, to tie a retransmission to the loss that called for it.
type retry struct {
	message       event.Message
	group, source int32
}

// joins follows the consequences of the player's latest joins.
type joins struct {
	stories []*story // oldest first
	byGroup map[int32]*story
	byEvent map[uint64]*story
	lost    map[retry]*story
}

func newJoins() joins {
	return joins{byGroup: map[int32]*story{}, byEvent: map[uint64]*story{}, lost: map[retry]*story{}}
}

func (j *joins) begin(join step, lastMove move, lastHeard step) *story {
	s := &story{join: join}
	switch join.cause {
	case 0:
	case lastMove.id:
		s.move = lastMove
	case lastHeard.id:
		s.heard = lastHeard
	}
	j.stories = append(j.stories, s)
	j.byGroup[join.group], j.byEvent[join.id] = s, s
	j.forgetOldest()
	return s
}

// follow adds a control step to the story of the join that caused it, if any did.
func (j *joins) follow(next step) {
	s := j.byEvent[next.cause]
	key := retry{next.message, next.group, next.source}
	if s == nil && next.kind == event.Send && next.cause == 0 {
		s = j.lost[key]
		delete(j.lost, key)
	}
	if s == nil {
		return
	}
	if len(s.steps) == storySteps {
		s.cut = true
		return
	}
	if next.kind == event.Drop {
		j.lost[key] = s
	}
	s.steps = append(s.steps, next)
	j.byEvent[next.id] = s
	j.forgetOldest()
}

func (j *joins) forgetOldest() {
	for len(j.byEvent) > allSteps {
		s := j.stories[0]
		j.stories[0], j.stories = nil, j.stories[1:]
		delete(j.byEvent, s.join.id)
		for _, old := range s.steps {
			delete(j.byEvent, old.id)
			if key := (retry{old.message, old.group, old.source}); j.lost[key] == s {
				delete(j.lost, key)
			}
		}
		if j.byGroup[s.join.group] == s {
			delete(j.byGroup, s.join.group)
		}
	}
}
