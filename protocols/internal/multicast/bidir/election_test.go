package bidir

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/multicast/pimlink"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
)

// elected is what a router sends that wins port 1 unopposed.
var elected = []string{
	"port1 pim.election 38B offer 10", "port1 pim.election 38B offer 10", "port1 pim.election 38B offer 10",
	"port1 pim.election 38B winner 10",
}

// beatenOnPort1 returns a router whose neighbour there is the forwarder, at a cost of 9.
func beatenOnPort1(t *testing.T) fixture {
	f := newFixture(t)
	f.hearElection(1, winnerStep, cost-1)
	f.Advance(time.Second)
	f.Expect()
	return f
}

func (f fixture) hearRestart(in node.Port) {
	f.Forwarder.Receive(&node.Packet{Message: pimlink.Hello, Generation: 2, Duration: 105 * time.Second}, in, why)
}

func TestALoserStandsAtAnySignThatTheLinkHasNoBetterForwarder(t *testing.T) {
	for name, sign := range map[string]func(fixture){
		"a packet to take upstream": func(f fixture) { f.ExpectData(3, 7, 1, "") },
		"a restart":                 func(f fixture) { f.hearRestart(1) },
		"a worse winner":            func(f fixture) { f.hearElection(1, winnerStep, cost+1) },
		"an unasked pass":           func(f fixture) { f.hearElection(1, passStep, cost+1) },
		"an unasked backoff":        func(f fixture) { f.hearElection(1, backoffStep, cost+1) },
		"the neighbour's loss":      func(f fixture) { f.Forwarder.(*router).NeighbourLost(1, why) },
	} {
		t.Run(name, func(t *testing.T) {
			f := beatenOnPort1(t)
			sign(f)
			f.Advance(4 * offerPeriod)
			f.Expect(elected...)
		})
	}
}

func TestALoserStandsOnlyOnceItsMetricIsTheBetter(t *testing.T) {
	f := beatenOnPort1(t)
	f.Down[2], f.Cost = true, cost-1 // a tie, and the neighbour is router 3
	f.reroute(0, why)
	f.Advance(time.Minute)
	f.Expect()
	f.Cost = cost - 2
	f.reroute(0, why)
	f.Advance(offerPeriod)
	f.Expect("port1 pim.election 38B offer 8")
}

func TestAnOfferThatWorsensIsMadeThreeTimesMore(t *testing.T) {
	for metric, offers := range map[int64]int{cost - 1: 3, cost + 1: 4} {
		f := beatenOnPort1(t)
		f.ExpectData(3, 7, 1, "")
		f.Advance(offerPeriod)
		f.Down[2], f.Cost = true, metric
		f.reroute(0, why)
		f.Advance(time.Second)
		if sent := f.Take(); len(sent) != offers+1 {
			t.Errorf("at a metric of %d it sends %v, want %d offers and a winner", metric, sent, offers)
		}
	}
}

func TestAWinnerTellsANewNeighbourAndOutlastsALostOne(t *testing.T) {
	f := newFixture(t)
	f.hearRestart(1)
	f.Forwarder.(*router).NeighbourLost(2, why)
	f.Advance(time.Second)
	f.Expect("port1 pim.election 38B winner 10")
	f.ExpectData(4, 7, 2, "0")
}

func TestABackoffThatNoPassFollowsHoldsTheOffersForASecond(t *testing.T) {
	f := beatenOnPort1(t)
	f.hearElection(1, offerStep, cost+1)
	f.hearElection(1, backoffStep, cost+1)
	f.Advance(2 * time.Second)
	nodetest.Between(t, "the first offer", f.Expect(elected...)[0].At, 2050*time.Millisecond, 2100*time.Millisecond)
}

func TestARouterThatHasPassedJoinsThroughTheNewForwarderAtOnce(t *testing.T) {
	f := newFixture(t)
	f.Listen(lan, 7, node.AnySource, true, why)
	f.hearElection(1, offerStep, cost-1)
	f.Advance(backoffPeriod)
	if said := f.Take()[2].Wire.Detail; said != (bid{passStep, cost, cost - 1}) {
		t.Errorf("it says %#v, want a pass from 10 to 9", said)
	}
	f.reroute(1, why)
	f.Expect("port0 pim.join_prune 54B G7 -*", "port1 pim.join_prune 54B G7 +*")
}

func TestJoinsStopWhileTheUpstreamNeighbourIsNoForwarder(t *testing.T) {
	const join, prune = "port0 pim.join_prune 54B G7 +*", "port0 pim.join_prune 54B G7 -*"
	f := newFixture(t)
	f.Listen(lan, 7, node.AnySource, true, why)
	f.hearElection(0, backoffStep, cost-1) // it is still the forwarder
	f.Expect(join)
	f.hearElection(0, passStep, cost-1) // which a router cannot take on its own route
	f.Expect(prune)
	f.hearElection(0, winnerStep, cost-1)
	f.Expect(join)
	f.Forwarder.(*router).NeighbourLost(0, why)
	f.Expect(prune)
	f.Advance(time.Second)
	f.Expect(slices.Repeat([]string{"port0 pim.election 38B offer infinite"}, 3)...)
}

func TestARestartedRouterStandsOnEveryLinkWithTheRouteThatItThenHas(t *testing.T) {
	f := newFixture(t)
	f.Forwarder.PowerChanged(false, why)
	f.Down[2], f.Cost = true, cost+5
	f.reroute(1, why)
	f.Advance(time.Second)
	f.Expect()
	f.Forwarder.PowerChanged(true, why)
	f.hearJoin(0, true) // from what is now a stranger
	f.Advance(offerPeriod)
	var got []string
	for _, s := range f.Take() {
		got = append(got, s.String())
	}
	slices.Sort(got)
	want := []string{"port0 pim.election 38B offer 15", "port1 pim.election 38B offer infinite"}
	if !slices.Equal(got, want) || f.Entries != 0 {
		t.Errorf("sent %q with %d entries, want %q and none", got, f.Entries, want)
	}
}
