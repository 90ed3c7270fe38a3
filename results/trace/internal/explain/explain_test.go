package explain

import (
	"testing"

	"graftsim/protocols/event"
)

func TestHistoryKeepsTheLatestSteps(t *testing.T) {
	var h history
	const last = historySteps + 1000
	for id := uint64(1); id <= last; id++ {
		h.add(step{id: 2 * id, cause: 2 * (id - 1)})
	}
	for id, want := range map[uint64]bool{2000: false, 2002: true, 2003: false, 2 * last: true, 2*last + 2: false} {
		if h.find(id).exists() != want {
			t.Errorf("step %d: kept is %v", id, !want)
		}
	}
	if chain := h.causes(h.find(2010)); len(h.steps) != historySteps || len(chain) != 4 {
		t.Errorf("%d steps, and a chain of %d", len(h.steps), len(chain))
	}
}

func TestJoinsAreForgottenOldestFirst(t *testing.T) {
	j := newJoins()
	var id uint64
	for group := range int32(6) {
		id++
		join := id
		j.begin(step{id: join, group: group}, move{}, step{})
		for range storySteps + 10 {
			id++
			j.follow(step{id: id, cause: join})
		}
	}
	if len(j.byEvent) > allSteps || j.byGroup[0] != nil || len(j.byGroup[5].steps) != storySteps || !j.byGroup[5].cut {
		t.Errorf("%d steps of %d joins are kept", len(j.byEvent), len(j.byGroup))
	}
}

func TestRetransmissionContinuesTheStory(t *testing.T) {
	j := newJoins()
	s := j.begin(step{id: 1}, move{}, step{})
	j.follow(step{id: 2, cause: 1, kind: event.Drop, message: event.Named("dvmrp.graft"), source: 7})
	j.follow(step{id: 3, kind: event.Send, message: event.Named("dvmrp.graft"), source: 8})
	j.follow(step{id: 4, kind: event.Send, message: event.Named("dvmrp.graft"), source: 7})
	if len(s.steps) != 2 || s.steps[1].id != 4 {
		t.Errorf("the story is %+v", s.steps)
	}
}

func TestAForgottenJoinLeavesNothingBehind(t *testing.T) {
	j, graft := newJoins(), event.Named("dvmrp.graft")
	j.begin(step{id: 1}, move{}, step{})
	j.follow(step{id: 2, cause: 1, kind: event.Drop, message: graft})
	for id := uint64(3); id <= allSteps; id++ {
		j.byEvent[id] = nil // as if of other joins
	}
	if j.forgetOldest(); len(j.stories) != 1 {
		t.Fatal("a join is forgotten while there is room")
	}
	later := j.begin(step{id: allSteps + 1}, move{}, step{})
	if len(j.stories) != 1 || j.byEvent[1] != nil || j.byEvent[2] != nil || len(j.lost) != 0 || j.byGroup[0] != later {
		t.Errorf("%d joins and %d losses are kept, want only the later join", len(j.stories), len(j.lost))
	}
}

func TestOnlyTheFirstUncausedSendingRepeatsALostMessage(t *testing.T) {
	j, graft := newJoins(), event.Named("dvmrp.graft")
	s := j.begin(step{id: 1}, move{}, step{})
	for _, next := range []step{
		{id: 2, cause: 1, kind: event.Drop}, {id: 4, cause: 3, kind: event.Send}, {id: 5, kind: event.Hop},
		{id: 6, kind: event.Send}, {id: 7, kind: event.Send},
	} {
		next.message = graft
		j.follow(next)
	}
	if len(s.steps) != 2 || s.steps[1].id != 6 {
		t.Errorf("the story is %+v, want the drop and step 6", s.steps)
	}
}
