package bidir

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/multicast/pimlink"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
)

func (f fixture) expectBranches(want ...string) {
	f.T.Helper()
	if !slices.Equal(f.Branches, want) {
		f.T.Errorf("the branches are %q, want %q", f.Branches, want)
	}
	f.Branches = nil
}

func TestEachLinksJoinLastsFromItsOwnLastRefresh(t *testing.T) {
	f := newFixture(t)
	for _, in := range []node.Port{1, 2, 1} { // at 0, 50 and 100 s
		f.hearJoin(in, true)
		f.Advance(50 * time.Second)
	}
	f.Advance(110*time.Second - 1)
	f.ExpectData(2, 7, 0, "1 2")
	f.Advance(1)
	f.ExpectData(2, 7, 0, "1")
	f.Advance(50 * time.Second)
	f.ExpectData(2, 7, 0, "")
	f.expectBranches("S-1 G7 port1 true", "S-1 G7 port2 true", "S-1 G7 port2 false", "S-1 G7 port1 false")
}

func TestAGroupThatIsJoinedAnewIgnoresItsOldDeadline(t *testing.T) {
	f := newFixture(t)
	f.hearJoin(1, false) // of a group that it does not know
	f.hearJoin(1, true)
	f.hearJoin(2, false)
	f.hearJoin(1, false)
	f.expectBranches("S-1 G7 port1 true", "S-1 G7 port1 false")
	f.Advance(100 * time.Second)
	f.hearJoin(2, true)
	f.Advance(210*time.Second - 1)
	f.ExpectData(2, 7, 0, "2")
	f.hearJoin(2, false)
	if f.Advance(time.Hour); f.Entries != 0 {
		t.Errorf("%d entries are left", f.Entries)
	}
}

func TestAJoinIsABranchOnlyWhileTheRouterIsTheForwarder(t *testing.T) {
	f := newFixture(t)
	f.Listen(lan, 8, node.AnySource, true, why) // a group that the link has not joined
	f.hearJoin(1, true)
	f.hearElection(1, winnerStep, cost-1)
	f.expectBranches("S-1 G7 port1 true", "S-1 G-1 port1 false", "S-1 G7 port1 false")
	for _, join := range []bool{true, false, true} {
		f.hearJoin(1, join)
	}
	f.expectBranches()
	f.Advance(time.Second) // the joins have made it stand, and nobody has answered
	f.expectBranches("S-1 G-1 port1 true", "S-1 G7 port1 true")
}

func TestAFullTableTakesNoNewGroup(t *testing.T) {
	f := newFixture(t)
	f.Entries, f.MaxEntries = 1, 1
	f.hearJoin(1, true)
	f.Listen(lan, 7, node.AnySource, true, why)
	f.ExpectData(2, 7, 0, "")
	f.Expect()
}

// A message has 34 bytes and 20 a group, and its count of groups has eight bits.
func TestJoinsArePackedInOrderUpToTheMTUOr255Groups(t *testing.T) {
	for mtu, want := range map[int][]int{1500: {73, 73, 73, 37}, 9000: {255, 1}} {
		f := newFixture(t)
		f.Forwarder.(*router).mtu = mtu
		for g := range node.Group(256) {
			f.Listen(lan, 255-g, node.AnySource, true, why)
		}
		f.Take()
		f.Advance(time.Minute)
		var got []int
		next := int32(0)
		for _, s := range f.Take() {
			count := len(s.Wire.Groups)
			if int(s.Bytes) != 34+20*count || s.Duration != 210*time.Second || s.Wire.Groups[0].Group != next ||
				(s.Group == node.None) != (count > 1) {
				t.Errorf("%v holds for %v and names group %d", s, s.Duration, s.Group)
			}
			got, next = append(got, count), next+int32(count)
		}
		if !slices.Equal(got, want) {
			t.Errorf("at an MTU of %d the messages have %v groups, want %v", mtu, got, want)
		}
	}
}

func TestAFailedUpstreamLinkIsSentNothingAndItsJoinsAreNotHeard(t *testing.T) {
	f := newFixture(t)
	f.hearJoin(1, true)
	f.hearJoin(0, true) // kept, though the neighbour is the forwarder there
	f.Take()
	f.Down[0], f.Down[2] = true, true
	f.Forwarder.LinkChanged(0, false, why)
	f.hearJoin(2, true)
	f.Advance(time.Minute)
	f.Expect()
	if e, _ := f.Forwarder.Entry(node.AnySource, 7); len(e.Timers) != 1 || !slices.Equal(e.Flags, []string{"bidir"}) {
		t.Errorf("the entry is %+v, want it unjoined, with the join of port 1 alone", e)
	}
}

func TestAHelloHasTheBidirectionalOption(t *testing.T) {
	f := newFixture(t)
	f.Ignored = nil
	f.Advance(30 * time.Second)
	sent := f.Take()
	if len(sent) != 5 || slices.ContainsFunc(sent, func(s nodetest.Sent) bool {
		return s.Message != pimlink.Hello || s.Bytes != 50
	}) {
		t.Errorf("sent %v, want a hello of 50 bytes on each port", sent)
	}
}
