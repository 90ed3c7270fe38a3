package peer

import (
	"math"
	"testing"
	"time"

	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

func reckoning(c *setup.Config) { c.Netcode.DeadReckoning, c.Netcode.Heartbeat = 1, time.Hour }

// sent spells out which of a player's updates go out, as in "x--x".
func sent(made []*hosts.Update, player hosts.ID) (spelt string) {
	for _, u := range made {
		if u.From == player {
			spelt += map[bool]string{true: "x", false: "-"}[len(u.Record.(*hoststest.Record).Withheld) == 0]
		}
	}
	return spelt
}

func TestAPeerGreetsAtEachLoginAndSendsOnEnteringAGroup(t *testing.T) {
	w, _ := start(t, 1, reckoning)
	for _, c := range []struct {
		pose arena.Pose
		want string
	}{{inCell(0), "x--x--"}, {inCell(1), "x-----"}, {inCell(0), "x-----"}, {arena.Pose{}, ""}, {inCell(0), "x--x--"}} {
		w.Poses[0] = c.pose
		if got := sent(w.Play(6), 0); got != c.want {
			t.Errorf("at %v it sends %q, want %q", c.pose, got, c.want)
		}
	}
}

func TestWhatWentToNobodyIsSentAgainWhenTheRosterComes(t *testing.T) {
	w, _ := start(t, 2, reckoning)
	w.Delay, w.Poses[0] = 300*ms, arena.Pose{}
	if got, want := sent(w.Play(9), 1), "x--x--x--"; got != want {
		t.Errorf("with the roster due at 600ms it sends %q, want %q", got, want)
	}
}

func TestADiscoveryMessageRepeatsTheLastUpdateThatWasSent(t *testing.T) {
	w, _ := start(t, 2, func(c *setup.Config) { reckoning(c); c.Grouping.Strategy = setup.Entity })
	w.Poses[1].X += 0.1 // in the cell, but out of sight
	w.Play(10)
	if h := w.Hosts[0]; len(h.From(1)) != 0 || h.Knows[1] != 350*ms {
		t.Errorf("it gets %d updates and knows the other as of %v, want none and 350ms", len(h.From(1)), h.Knows[1])
	}
}

func TestAPeerThatDiscoversLooksAheadByTheFastestOfTheLastTwoHeartbeats(t *testing.T) {
	for strategy, lead := range map[setup.Strategy]float64{setup.Entity: 0.004, setup.Cell: 0} {
		w, peers := start(t, 2, func(c *setup.Config) {
			c.Netcode.DeadReckoning, c.Netcode.Heartbeat, c.Grouping.Strategy = 1, 2*time.Second, strategy
		})
		w.Poses[1] = arena.Pose{}
		for _, speed := range []float64{0.002, 0.001} {
			u := &hosts.Update{Repeats: &hosts.Update{Speed: speed}}
			u.From = 1
			w.Hosts[1].Discover(u)
			peers[1].SendUpdate(0, u, 0, node.Cause{})
		}
		// Heartbeats begin with the updates of 2,050 and 4,050 ms.
		for _, c := range []struct {
			periods int
			lead    float64
		}{{1, lead}, {39, lead}, {1, 0}} {
			w.Play(c.periods)
			if got := peers[0].grouping.Vision; math.Abs(got-0.01-c.lead) > 1e-12 {
				t.Errorf("%s: at %v it looks %v far, want %v", strategy, w.Now(), got, 0.01+c.lead)
			}
		}
	}
}
