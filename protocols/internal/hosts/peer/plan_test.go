package peer

import (
	"maps"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
)

// omission is a plan that leaves one member out, and the advice to make it.
type omission hosts.ID

func (o omission) Bytes(since Plan) int {
	if since == Plan(o) {
		return 0
	}
	return 11
}
func (omission) Notes() int                     { return 5 }
func (o omission) Reaches(member hosts.ID) bool { return member != hosts.ID(o) }
func (omission) Envelope(c *setup.Config) hosts.Envelope {
	return hosts.Control(c, event.GameEvent, node.None, 3)
}

// follower plans as it was last advised, and counts the rosters that it is given.
type follower struct{ answers, others int }

func (*follower) Plan(_ hosts.Group, r *Roster, advice hosts.Message) Plan {
	if advice != nil {
		return advice.(omission)
	}
	if r.Plan != nil {
		return r.Plan
	}
	return omission(node.None)
}

func (f *follower) Learn(_ hosts.Group, _ *Roster, answers bool, _ node.Cause) {
	if answers {
		f.answers++
	} else {
		f.others++
	}
}

func TestAdviceMakesANewPlanThatIsToldOnceAndChoosesTheHeir(t *testing.T) {
	w, peers := start(t, 3, nil)
	for _, p := range peers {
		p.Planner = new(follower)
	}
	w.Play(2)
	w.Sent = nil
	for range 2 { // the second time it is no news
		peers[2].Advise(0, omission(1), node.Cause{})
		w.Advance(time.Second)
	}
	advice, news := w.Sizes(event.GameEvent, 0), w.Sizes(event.SessionRoster, 1)
	if !slices.Equal(advice, []int{43, 43}) || !slices.Equal(news, []int{40 + 11}) {
		t.Errorf("the advice is %v and the news %v", advice, news)
	}
	// Three joins came before the two plans.
	led, known := maps.Collect(peers[0].Led()), peers[2].Roster(0)
	if len(led) != 1 || led[0].Serial != 5 || known.Serial != 4 || known.Plan != Plan(omission(1)) {
		t.Errorf("the leader has %v, and a member %+v", led, known)
	}
	if f := *peers[2].Planner.(*follower); f != (follower{answers: 1, others: 1}) {
		t.Errorf("the last to join has learned %+v", f)
	}
	w.Poses[0].Present = false
	w.Play(1)
	if got := w.Sizes(event.SessionHandover, 2); !slices.Equal(got, []int{40 + 2*6 + 11 + 5}) {
		t.Errorf("the member whom the plan reaches is handed %v", got)
	}
}

func TestAPlannerIsToldWhichRostersAnswerItsOwnRequests(t *testing.T) {
	w, peers := start(t, 3, nil)
	for _, p := range peers {
		p.Planner = new(follower)
	}
	w.Play(1)
	for p, later := range []int{2, 1, 0} {
		if got, want := *peers[p].Planner.(*follower), (follower{answers: 1, others: later}); got != want {
			t.Errorf("player %d has learned %+v, want %+v", p, got, want)
		}
	}
}

func TestWithAPlannerAnOwnerTellsItsListenersAndItself(t *testing.T) {
	w, peers := start(t, 3, func(c *setup.Config) { c.Grouping.Strategy = setup.Entity })
	for _, p := range peers {
		p.Planner = new(follower)
	}
	w.Play(3)
	owner := peers[2].Planner.(*follower)
	*owner, w.Sent = follower{}, nil
	const own = 4 + 2
	peers[1].Listen(own, false, node.Cause{})
	w.Advance(time.Second)
	if told := w.Sizes(event.SessionRoster, 0); !slices.Equal(told, []int{40 + 6}) || *owner != (follower{others: 1}) {
		t.Errorf("the other listener is told in %v bytes, want 46, and the owner learns %+v", told, *owner)
	}
}

// restless has news of 11 bytes at every change.
type restless struct{ follower }

func (*restless) Plan(_ hosts.Group, r *Roster, _ hosts.Message) Plan { return omission(-r.Serial - 1) }

func TestTheNewsOfAPlanGoesWithEachNoticeEvenOfOneWhoOnlySends(t *testing.T) {
	w, peers := start(t, 3, nil)
	for _, p := range peers {
		p.Planner = new(restless)
	}
	w.Poses[2] = inCell(2)
	w.Play(1)
	w.Sent = nil
	peers[2].SendTo(0, true, node.Cause{})
	w.Advance(time.Second)
	news, whole := w.Sizes(event.SessionRoster, 1), w.Sizes(event.SessionRoster, 2)
	if !slices.Equal(news, []int{40 + 6 + 11}) || !slices.Equal(whole, []int{40 + 3*6 + 11}) {
		t.Errorf("a member is told in %v bytes and the sender in %v, want 57 and 69", news, whole)
	}
}
