package overlay

import (
	"fmt"
	"strings"
	"testing"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/internal/node"
	"graftsim/topology/arena"
)

func TestTheWayToASeatLeadsThroughOneNeighbour(t *testing.T) {
	// 4-0-1-2-3, with 5 on 1.
	tr := newTree([]hosts.ID{0, 1, 2, 3, 4, 5}, []link{{1, 0, 4}, {1, 0, 1}, {1, 1, 2}, {1, 2, 3}, {1, 1, 5}}, 3)
	for _, c := range [][3]seat{{1, 3, 2}, {1, 2, 2}, {1, 4, 0}, {3, 5, 2}, {0, 3, 1}, {2, noSeat, noSeat}} {
		if got := tr.toward(c[0], c[1]); got != c[2] {
			t.Errorf("from %d to %d it leads through %d, want %d", c[0], c[1], got, c[2])
		}
	}
}

func TestNeitherALoopNorAGapIsATree(t *testing.T) {
	for name, neighbours := range map[string][][]seat{
		"a loop": {{1, 2}, {0, 2}, {0, 1}, {}}, "a gap": {{1}, {0}, {3}, {2}},
	} {
		if tr := (tree{members: []hosts.ID{0, 1, 2, 3}, neighbours: neighbours}); tr.isTree(4) {
			t.Errorf("%s passes for a tree", name)
		}
	}
}

func TestALeaderHandsOverTheTreeAndTheDelaysOfThoseWhoStay(t *testing.T) {
	w := inARow(t, 4, nil, 0, 10, 20, 30)
	w.Play(10)
	w.Poses[0] = arena.Pose{}
	w.Play(1)
	// Three addresses, a version and two links, and three links with their delays.
	if got, want := w.Sizes(event.SessionHandover, 1), 40+3*6+4+2*4+3*6; len(got) != 1 || got[0] != want {
		t.Errorf("the hand-over has %v bytes, want %d", got, want)
	}
}

func TestTreesAreForgottenTenSecondsAfterTheirLastUse(t *testing.T) {
	w := inARow(t, 4, nil, 0, 10, 20)
	stays, leaves := w.Players[1].(*relay), w.Players[2].(*relay)
	w.Play(150)
	w.Poses[2] = arena.Pose{}
	w.Play(99)
	if held := len(*stays.trees.Get(0)); held != 2 || leaves.trees.Len() != 1 {
		t.Errorf("one who stays holds %d trees and one who left %d, want 2 and 1", held, leaves.trees.Len())
	}
	if w.Play(4); leaves.trees.Len() != 0 {
		t.Error("one who has left still holds a tree")
	}
}

func TestAnUpdateWaitsForItsTreeNoLongerThanASecond(t *testing.T) {
	w := inARow(t, 2, nil, 0, 1, 2)
	w.Poses[2] = arena.Pose{}
	w.Play(10)
	w.Lose(func(p *node.Packet) bool { return p.To == 1 && p.Message == event.SessionRoster })
	w.Poses[2] = hoststest.At(0.5, 0.5)
	w.Play(30)
	if got := len(w.Players[1].(*relay).early); got != 2*10 {
		t.Errorf("%d updates wait, want a second's of two players", got)
	}
	w.Close()
}

func TestTheAuditFindsBrokenTrees(t *testing.T) {
	missNews := func(w *hoststest.World) {
		w.CutOff(1)
		w.Poses[2] = arena.Pose{}
		w.Play(1)
	}
	for _, c := range []struct {
		spoil     func(*hoststest.World)
		connected bool
		want      string
	}{
		{func(w *hoststest.World) { w.Players[0].(*relay).fanout = 1 }, false, "is no tree"},
		{missNews, true, "does not reach player 1"}, {missNews, false, "<nil>"},
	} {
		w := inARow(t, 2, nil, 0, 10, 20)
		w.Play(10)
		c.spoil(w)
		err := w.Audit(func(_, b hosts.ID) bool { return c.connected || b != 1 })
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
