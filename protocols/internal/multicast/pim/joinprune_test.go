package pim

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/multicast/pimlink"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/setup"
)

// asked is what one link has heard of a group, by the state machines of §4.5.1 to §4.5.3: until when each join
// holds, or each (S,G,rpt) prune.
type asked map[event.TreeSource]time.Duration

func (a asked) hear(part event.JoinPrune, until time.Duration) {
	isRPT := func(s event.TreeSource) bool { return s.Shared && s != star[0] }
	if slices.Contains(part.Joins, star[0]) {
		maps.DeleteFunc(a, func(s event.TreeSource, _ time.Duration) bool { return isRPT(s) })
	}
	for i, s := range slices.Concat(part.Joins, part.Prunes) {
		if delete(a, s); i < len(part.Joins) != isRPT(s) {
			a[s] = until
		}
	}
}

// wants reports whether a link is on a source's own tree, and whether it gets the source on the shared one.
func (a asked) wants(source node.HostID, now time.Duration) (own, shared bool) {
	return a[sources(false, source)[0]] > now, a[star[0]] > now && a[sources(true, source)[0]] <= now
}

func TestARouterAsksUpstreamForJustWhatItsNeighboursAskOfIt(t *testing.T) {
	f, random := newFixture(t), rand.New(rand.NewPCG(1, 2))
	links, hosts := [3]asked{{}, {}, {}}, []node.HostID{0, 2, 3, 4, 6, 7, 8} // all beyond port 0
	all := slices.Concat(star, star, star, sources(false, hosts...), sources(true, hosts...))
	for range 3000 {
		in, part := node.Port(1+random.IntN(2)), event.JoinPrune{}
		for _, i := range random.Perm(len(all))[:2] {
			if random.IntN(2) == 0 {
				part.Joins = append(part.Joins, all[i])
			} else {
				part.Prunes = append(part.Prunes, all[i])
			}
		}
		f.hear(in, 7, part.Joins, part.Prunes)
		links[in].hear(part, f.Now()+210*second)
		f.Advance(time.Duration(random.IntN(30)) * second)
		for _, s := range f.Take() {
			links[0].hear(s.Wire.Groups[0], s.At+s.Duration)
		}
		for _, h := range hosts {
			f.expectAsked(links, h)
		}
	}
	f.Advance(210 * second)
	f.expectState(0, 0)
}

// expectAsked holds a source's outgoing list (§4.1.5), and what port 0 has been asked, to what the others ask.
func (f *fixture) expectAsked(links [3]asked, source node.HostID) {
	f.T.Helper()
	var want []node.Port
	var anyOwn, anyShared bool
	for _, port := range []node.Port{1, 2} {
		own, shared := links[port].wants(source, f.Now())
		if anyOwn, anyShared = anyOwn || own, anyShared || shared; own || shared {
			want = append(want, port)
		}
	}
	got := f.Forwarder.Outgoing(source, 7, 0, nil)
	slices.Sort(got)
	got = slices.Compact(got)
	own, shared := links[0].wants(source, f.Now())
	if !slices.Equal(got, want) || own != anyOwn || shared != anyShared {
		f.T.Fatalf("at %v S%d goes to %v, and is joined: %t, and shared: %t; want %v, %t and %t",
			f.Now(), source, got, own, shared, want, anyOwn, anyShared)
	}
}

func TestEachJoinAndPruneSetsItsBranchOnce(t *testing.T) {
	f := newFixture(t)
	f.hear(2, 7, star, sources(true, 6))
	f.hear(2, 7, star, sources(true, 6))
	f.hear(2, 7, star, sources(false, 8))
	f.hear(2, 7, nil, sources(true, 6))
	f.Down[2] = true
	f.hear(2, 7, sources(false, 8), nil) // which was on its way
	f.Forwarder.LinkChanged(2, false, why)
	want := []string{
		"S-1 G7 port2 true", "S6 G7 port2 false", "S6 G7 port2 true", "S6 G7 port2 false", "S-1 G7 port2 false",
	}
	if f.expectState(0, 0); !slices.Equal(f.Branches, want) {
		t.Errorf("the branches are %q, want %q", f.Branches, want)
	}
}

func TestAMessageHasAllGroupsOfOneNeighbourAndNamesWhatIsAlone(t *testing.T) {
	f := newFixture(t)
	f.Routes[8] = 2
	f.Listen(lan, 9, anySource, true, why)
	for _, flow := range [][2]int32{{15, 7}, {8, 7}, {16, 9}, {6, 7}, {5, 7}, {6, 9}} {
		f.Listen(lan, node.Group(flow[1]), node.HostID(flow[0]), true, why)
	}
	var got []string
	for _, s := range f.refresh() {
		got = append(got, fmt.Sprint(s, " of ", s.Source, " to ", s.Group))
	}
	if want := []string{
		"port0 pim.join_prune 90B G7 +S6 G9 +* +S6 +S16 of -1 to -1", "port1 pim.join_prune 62B G7 +S5 +S15 of -1 to 7",
		"port2 pim.join_prune 54B G7 +S8 of 8 to 7",
	}; !slices.Equal(got, want) {
		t.Errorf("sent %q, want %q", got, want)
	}
}

// 576 bytes hold 34 of headers, a group of one source, and one of 63.
func TestAGroupThatJustFitsSharesAMessage(t *testing.T) {
	for count, want := range map[node.HostID]int{63: 1, 64: 2} {
		f := newFixture(t, func(c *setup.Config) { c.MTU = 576 })
		f.Listen(lan, 6, anySource, true, why)
		for i := range count {
			f.Listen(lan, 7, 10*i+6, true, why)
		}
		if sent := f.refresh(); len(sent) != want || len(sent[0].Wire.Groups) != 3-want {
			t.Errorf("%d sources are sent as %v, want %d messages and no group split", count, sent, want)
		}
	}
}

func (f *fixture) reroute(root node.RouterID, via node.Port) {
	f.Routes[root] = via
	f.Forwarder.Rerouted([]node.RouteChange{{Root: root, Dependent: node.None}}, why)
}

func TestTheSharedTreeMovesWithItsPrunes(t *testing.T) {
	f := newFixture(t)
	f.hear(2, 7, star, sources(true, 6))
	f.Take()
	f.reroute(0, 1)
	f.Expect("port0 pim.join_prune 54B G7 -*", "port1 pim.join_prune 62B G7 +* -S6rpt")
	f.ExpectData(8, 7, 0, "")
	f.ExpectData(8, 7, 1, "2")
	f.reroute(0, node.None)
	f.Expect("port1 pim.join_prune 54B G7 -*")
	f.expectEntry(6, 7, node.Entry{In: node.None, Pruned: []node.Port{2}, Flags: []string{"rpt"},
		Timers: []node.EntryTimer{{Name: "prune", Port: 2, Ends: 210 * second}}})
}

func TestEverySourceOfARerouteMovesAndNoOther(t *testing.T) {
	f := newFixture(t)
	for _, source := range []node.HostID{anySource, 5, 6, 15} {
		f.Listen(lan, 7, source, true, why)
	}
	f.Take()
	f.reroute(5, 2)
	f.Expect("port1 pim.join_prune 62B G7 -S5 -S15", "port2 pim.join_prune 62B G7 +S5 +S15")
}

func TestAJoinWaitsForTheNeighboursHelloAndOnlyARestartedOneIsToldAgain(t *testing.T) {
	const join = "port1 pim.join_prune 54B G7 +S5"
	f := newFixture(t, func(c *setup.Config) { pimlink.JoinInterval.Set(&c.Values, 1000*time.Hour) })
	f.Forwarder.PowerChanged(true, why)
	f.Listen(lan, 7, anySource, true, why)
	f.Listen(lan, 7, 5, true, why)
	f.Expect()
	f.hellos()
	f.Expect("port0 pim.join_prune 54B G7 +*", join)
	f.generations[1]++
	f.hellos()
	f.Advance(time.Minute)
	nodetest.Between(t, "the new join", f.Expect(join)[0].At, 1, 2500*time.Millisecond)
}
