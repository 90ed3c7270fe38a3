package servers

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

func inTwoRandomGroups(c *setup.Config) {
	c.Grouping.Strategy, c.Grouping.Groups, c.Grouping.Memberships = setup.Random, 2, 1
}

func has(h *hoststest.Host, u *hosts.Update) bool {
	return slices.ContainsFunc(h.Got, func(r hoststest.Reception) bool { return r.Update == u })
}

func TestClientsChooseTheirRandomGroupsAndHearOnlyThose(t *testing.T) {
	w := serve(t, 6, inTwoRandomGroups)
	made := w.Play(5)
	// In each period a client costs an input's message and processing and a snapshot, and each group three pairs.
	if units := w.Billed[0].Usage.Units; units != 5*(6*3+2*3) || w.Starts != 6 {
		t.Errorf("the server does %v units, want 120, after %d starts, want 6", units, w.Starts)
	}
	finish(w)
	for _, u := range made {
		for p, h := range w.Hosts[:6] {
			shared := slices.Equal(w.Players[p].Grouping().Groups(), w.Players[u.From].Grouping().Groups())
			if has(h, u) != shared || h.Memberships != 1 {
				t.Fatalf("player %d, in %d groups, hears player %d: %v", p, h.Memberships, u.From, !shared)
			}
		}
	}
	w.Close()
}

func TestAServerCorrelatesEachPairThatOneOfItsClientsHears(t *testing.T) {
	lingering := serve(t, 6, inTwoRandomGroups, func(c *setup.Config) { c.Grouping.Linger = time.Hour })
	lingering.Play(1)
	switcher := lingering.Players[0].Grouping()
	switcher.Switch([]int{1 - int(switcher.Groups()[0])})
	npcs := serve(t, 3, func(c *setup.Config) { c.Game.NPCs = 2 })
	npcs.DealNPCs(npcs.Poses[3:])
	for name, c := range map[string]struct {
		*hoststest.World
		want float64
	}{
		"four senders, and two with one who lingers": {lingering, 6 + 1 + 2},
		"three clients and two NPCs":                 {npcs, 3 + 3*2},
		"three clients and two of another server":    {serve(t, 5, twoServers), 3 + 3*2},
	} {
		c.Play(3)
		if got := c.NPCServers[0].(*server).pairs(); got != c.want {
			t.Errorf("%s: %v pairs, want %v", name, got, c.want)
		}
	}
}

func TestSettledClientsHearAllThatTheySeeWhateverTheServers(t *testing.T) {
	for seed := range uint64(18) {
		r, strategy := rand.New(rand.NewPCG(seed, 0)), []setup.Strategy{setup.Cell, setup.Entity, setup.Hybrid}[seed%3]
		w := serve(t, 8, func(c *setup.Config) {
			c.Grouping.Strategy, c.Grouping.Grid, c.Grouping.Crowd = strategy, 3, 3
			c.Game.Vision, c.Game.NPCs, c.Game.Continuous = arena.Constant(0.3), 3, seed%2 == 0
			c.Game.Step, c.Game.MessagesPerStep = 100*ms, 1
			[]func(*setup.Config){func(*setup.Config) {}, twoServers, inZones}[seed/6](c)
		})
		w.DealNPCs(w.Poses[8:])
		for range 2 {
			for e := range w.Poses {
				w.Poses[e] = hoststest.At(r.Float64(), r.Float64())
			}
			w.Play(10)
			made := w.Play(1)
			w.Play(3)
			for _, u := range made {
				for p, h := range w.Hosts[:8] {
					// Only entity groups are exact.
					if sees := w.Poses[p].Within(u.At, 0.3); has(h, u) != sees && (sees || strategy == setup.Entity) {
						t.Fatalf("seed %d: player %d sees %d: %v, but hears it: %v", seed, p, u.From, sees, !sees)
					}
				}
			}
		}
		w.Close()
	}
}

func TestANewcomerFollowsAtOnceThoseWhoHaveBeenAnnounced(t *testing.T) {
	w := serve(t, 2, inCells, func(c *setup.Config) { c.Grouping.Strategy = setup.Entity })
	w.Poses[0], w.Poses[1] = hoststest.At(0.55, 0.55), hoststest.At(0.15, 0.15)
	w.Play(3)
	w.Poses[1] = w.Poses[0]
	w.Lose(func(p *node.Packet) bool { return p.Source == 0 })
	if w.Play(1); w.Hosts[1].Memberships != 2 {
		t.Errorf("it is in %d groups, want its cell's and its neighbour's", w.Hosts[1].Memberships)
	}
}

func TestAnUpdateThatDistantPlayersCanDoWithoutGoesOnlyToNearOnes(t *testing.T) {
	w := serve(t, 3, func(c *setup.Config) {
		c.Grouping.Strategy, c.Grouping.FarEvery, c.Grouping.Near = setup.Entity, 2, 0.5
		c.Game.Vision = arena.Constant(0.1)
	})
	w.Poses[1].X, w.Poses[2].X = 0.54, 0.56
	whole := w.Play(3)[6]
	detail := &hosts.Update{Beacon: whole.Beacon, Detail: true}
	w.Hosts[0].Discover(detail)
	w.Players[0].Play(detail, node.Cause{})
	w.Hosts[0].Release(detail)
	w.Advance(time.Second)
	got := [...]bool{has(w.Hosts[1], whole), has(w.Hosts[2], whole), has(w.Hosts[1], detail), has(w.Hosts[2], detail)}
	if want := [...]bool{true, true, true, false}; got != want {
		t.Errorf("the near and the far player have the update, and then the detail: %v, want %v", got, want)
	}
}

// The other zone begins at 0.5. A client of that may overshoot by 0.002, sees 0.02 far and has a margin of 0.01.
func TestWhatIsNearABorderIsMirroredUnasked(t *testing.T) {
	for x, want := range map[float64]int{0.467: 0, 0.469: 3} {
		w := serve(t, 1, inZones, inCells, func(c *setup.Config) { c.Grouping.Margin = 0.01 })
		w.Poses[0].X = x
		if w.Play(3); len(w.Sizes(ServerSnapshot, 2)) != want {
			t.Errorf("from %v, %d snapshots are mirrored, want %d", x, len(w.Sizes(ServerSnapshot, 2)), want)
		}
	}
}

func TestNPCsAreDealtByZoneOrInTurn(t *testing.T) {
	for want, sharding := range map[string]func(*setup.Config){"[1 3] [2]": twoServers, "[3] [1 2]": inZones} {
		w := serve(t, 1, sharding, func(c *setup.Config) { c.Game.NPCs = 3 })
		w.DealNPCs([]arena.Pose{hoststest.At(0.9, 0), hoststest.At(1, 1), hoststest.At(0.1, 1)})
		if got := fmt.Sprint(w.NPCServers[0].NPCs(), w.NPCServers[1].NPCs()); got != want {
			t.Errorf("the servers have %s, want %s", got, want)
		}
	}
}
