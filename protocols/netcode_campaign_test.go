package protocols

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts/servers"
	"graftsim/protocols/internal/network"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

// randomNetcode turns on a random choice of servers, replication, NPCs and events, as far as the game allows.
func randomNetcode(c *setup.Config, r *rand.Rand) {
	a, g, n := &c.Architecture, &c.Game, &c.Netcode
	g.Continuous, g.EventsPerSecond = r.IntN(2) == 0, pick(r, 0, 0.5, 3)
	a.Placement = pick(r, setup.Spread, setup.Centred, setup.NearPlayers)
	if a.Kind == setuptest.Federated && !c.UsesMulticast() {
		a.Sharding = pick(r, "", setup.ByRegion, setup.ByRegion)
	}
	if a.Kind == setuptest.ClientServer {
		servers.SnapshotRate.Set(&c.Values, pick(r, 0, 0.7, 5))
		n.DeltaBytes = pick(r, 0, 25)
	}
	if c.Grouping.Strategy == setup.Random {
		return
	}
	if n.DeadReckoning = pick(r, 0, 0.01, 0.1); a.Kind == setuptest.ClientServer {
		servers.Count.Set(&c.Values, pick(r, 1, 2, 3, 5))
		a.Sharding = pick(r, setup.ByRegion, setup.ByZone, setup.ByZone)
		g.NPCs, n.Budget, a.ServerLoss = pick(r, 0, 4), pick(r, 0, 0, 1e3, 8e3), pick(r, 0, c.Hosts.Loss)
	}
}

// netcodeCampaignConfig is one of the campaign's maps with its loss and faults, and a game that mostly has servers.
func netcodeCampaignConfig(t testing.TB, seed uint64) *setup.Config {
	c, r := campaignConfig(t, seed), newRandom(^seed)
	defaults := setuptest.Plain()
	c.Script, c.Game, c.Architecture, c.Netcode = nil, defaults.Game, defaults.Architecture, defaults.Netcode
	c.Duration = min(c.Duration, 30*time.Second)
	if randomGame(c, r); r.IntN(3) > 0 {
		form{setuptest.ClientServer, pick(r, setup.Local, setup.Central), setup.Unicast}.apply(c)
	}
	randomNetcode(c, r)
	return c
}

func TestThreadsChangeNothingInNetcode(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*threadSeeds/3; seed++ {
		c := netcodeCampaignConfig(t, seed)
		c.Verify = seed%4 == 0
		sameOnAnyThreads(t, fmt.Sprint("seed ", seed), c)
	}
}

// deaf is a host that ignores some kinds of message.
type deaf struct {
	network.Application
	to []event.Message
}

func (h deaf) Receive(d *network.Delivery) {
	if !slices.Contains(h.to, d.Message) {
		h.Application.Receive(d)
	}
}

func TestCheckerCatchesLostOwnersAndEvents(t *testing.T) {
	t.Parallel()
	for report, ignored := range map[string][]event.Message{
		"still owns":   {event.SessionLeave},
		"has no owner": {servers.Login, event.GameUpdate},
		"0 owners":     {event.SessionHandover},
		"events that":  {event.GameEvent},
	} {
		c := zonedGame(t)
		c.Game.NPCs, c.Game.EventsPerSecond = 10, 0.2
		s := newSimulation(c)
		s.sink = &watcher{begin: func() {
			s.net.At(s.net.Now()+1, func() {
				for h := range node.HostID(s.net.Hosts()) {
					s.net.Host(h).Application = deaf{s.net.Host(h).Application, ignored}
				}
			})
		}}
		if _, err := s.run(t.Context()); err == nil || !strings.Contains(err.Error(), report) {
			t.Errorf("with %v ignored: %v, want %q", ignored, err, report)
		}
	}
}
