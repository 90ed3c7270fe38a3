package peers

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

func TestAnUpdateIsOnePacketOrACopyForEachOtherMember(t *testing.T) {
	for transport, want := range map[setup.Transport]int{setup.IPMulticast: 1, setup.Unicast: 3} {
		c := hoststest.Config(setuptest.PeerToPeer, 4)
		c.Architecture.Transport = transport
		w := hoststest.Start(t, &Architecture, c)
		w.Play(5)
		if sent := w.Count(event.GameUpdate); sent != 5*4*want || len(w.Hosts[3].From(1)) != 5 {
			t.Errorf("%s: %d packets, and player 3 has %d of player 1's", transport, sent, len(w.Hosts[3].From(1)))
		}
		w.Close()
	}
}

func TestAJoinNamesTheOwnerAndPrimingReachesEachGroup(t *testing.T) {
	c := hoststest.Config(setuptest.PeerToPeer, 2)
	c.Architecture.Transport, c.Grouping.Strategy = setup.IPMulticast, setup.Entity
	w := hoststest.Start(t, &Architecture, c)
	w.Play(2)
	own := w.Players[1].Grouping().Destinations(false)[0]
	if source, joined := w.Hosts[0].Joined[own]; !joined || source != 1 {
		t.Errorf("player 0 has joined %v", w.Hosts[0].Joined)
	}
	w.Sent = nil
	w.Players[0].(hosts.Primer).PrimeRouters([]hosts.Group{1, 2})
	if got := w.Sizes(event.GameDiscovery, node.None); !slices.Equal(got, []int{48, 48}) {
		t.Errorf("primed with %v", got)
	}
	w.Close()
}

func TestAMeshPeerSendsToNobodyUntilItHasTheRosterAndThenHasTheLeadersState(t *testing.T) {
	w := hoststest.Start(t, &Architecture, hoststest.Config(setuptest.PeerToPeer, 2))
	w.Delay = 60 * time.Millisecond // the leader has the join after its own first update
	made := w.Play(1)
	w.Advance(time.Second)
	if sent, known := w.Count(event.GameUpdate), w.Hosts[1].Knows[0]; sent != 0 || known != made[0].SentAt {
		t.Errorf("%d updates are sent, want none, and the leader is known as of %v, want 50ms", sent, known)
	}
	w.Close()
}
