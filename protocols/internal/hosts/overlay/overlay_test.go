package overlay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology/arena"
)

const ms = time.Millisecond

// inARow starts peers who are 10 ms apart, and so many more for each place between them.
func inARow(t *testing.T, fanout int, set func(*setup.Config), places ...int) *hoststest.World {
	c := hoststest.Config(setuptest.PeerToPeer, len(places))
	c.Architecture.Transport = Transport
	Fanout.Set(&c.Values, fanout)
	if set != nil {
		set(c)
	}
	w := hoststest.Start(t, &Architecture, c)
	w.Fate = func(p *node.Packet) time.Duration {
		return ms * time.Duration(max(places[p.Source]-places[p.To], places[p.To]-places[p.Source]))
	}
	return w
}

// links lists a peer's tree of group 0 by its links, as in "0-2 1-2".
func links(w *hoststest.World, p hosts.ID) string {
	var all []string
	t := treeOf(w.Players[p].(*relay).Roster(0))
	for s, neighbours := range t.neighbours {
		for _, other := range neighbours {
			if seat(s) < other {
				all = append(all, fmt.Sprint(t.members[s], "-", t.members[other]))
			}
		}
	}
	slices.Sort(all)
	return fmt.Sprint(all)
}

// wantOnce plays an interval, lets it land, and wants each of its updates once at each of some players.
func wantOnce(t *testing.T, w *hoststest.World, hears func(player, sender hosts.ID) bool) {
	t.Helper()
	made := w.Play(1)
	w.Play(10)
	for _, u := range made {
		for p, h := range w.Hosts {
			got, want := 0, 0
			for _, r := range h.Got {
				if r.Update == u {
					got++
				}
			}
			if hosts.ID(p) != u.From && hears(hosts.ID(p), u.From) {
				want = 1
			}
			if got != want {
				t.Fatalf("player %d has %d copies of the update of %d at %v, want %d", p, got, u.From, u.SentAt, want)
			}
		}
	}
}

func everybody(_, _ hosts.ID) bool { return true }

func TestTheTreeIsChosenByMeasuredDelay(t *testing.T) {
	w := inARow(t, 4, nil, 0, 30, 10, 20)
	w.Play(10)
	// Each newcomer has pinged those before it, and nobody pings a neighbour that sends.
	if got := links(w, 1); got != "[0-2 1-3 2-3]" || w.Count(pingMessage) != 6 || w.Count(reportMessage) != 3 {
		t.Errorf("the tree is %s, after %d pings and %d reports", got, w.Count(pingMessage), w.Count(reportMessage))
	}
	w.Sent = nil
	wantOnce(t, w, everybody)
	last := w.Hosts[1].From(0)
	took := last[len(last)-1].CameAt - last[len(last)-1].SentAt
	if took != 60*ms || len(w.Sent) != w.Count(event.GameUpdate) {
		t.Errorf("three hops take %v, and %d of %d packets are updates", took, w.Count(event.GameUpdate), len(w.Sent))
	}
	w.Close()
}

func TestTheFanoutBoundsAStar(t *testing.T) {
	star := []link{{1, 0, 1}, {2, 0, 2}, {3, 0, 3}, {4, 1, 2}, {5, 2, 3}, {6, 1, 3}}
	for fanout, want := range map[int]string{3: "[[1 2 3] [0] [0] [0]]", 2: "[[1 2] [0] [0 3] [2]]"} {
		got := newTree([]hosts.ID{0, 1, 2, 3}, star, fanout)
		if fmt.Sprint(got.neighbours) != want || !got.isTree(fanout) || got.isTree(fanout-1) {
			t.Errorf("fan-out %d: the neighbours are %v, want %s", fanout, got.neighbours, want)
		}
	}
}

func TestAJoinCostsItsNoticesAndPings(t *testing.T) {
	w := inARow(t, 4, nil, 0, 10, 20)
	w.Poses[2] = arena.Pose{}
	w.Play(10)
	w.Sent, w.Poses[2] = nil, hoststest.At(0.5, 0.5)
	w.Play(5)
	// It is put under player 0 for now. Each notice has 40 bytes of headers, a version and one link; the first an
	// address too.
	notices, report := w.Sizes(event.SessionRoster, 1), w.Sizes(reportMessage, 0)
	if !slices.Equal(notices, []int{40 + 6 + 8, 40 + 8}) || !slices.Equal(report, []int{40 + 2*8}) ||
		links(w, 2) != "[0-1 1-2]" {
		t.Errorf("the notices are %v, the report %v, and the tree %s", notices, report, links(w, 2))
	}
	for _, s := range w.Sent {
		if s.Message == pingMessage && s.Bytes != 40 || s.Motive == node.Repair {
			t.Errorf("a %v has %d bytes and the motive %v", s.Message, s.Bytes, s.Motive)
		}
	}
	w.Close()
}

func TestAnUpdateWaitsForItsTree(t *testing.T) {
	w := inARow(t, 2, nil, 0, 1, 2, 3)
	w.Poses[3] = arena.Pose{}
	w.Play(10)
	usual := w.Fate
	w.Fate = func(p *node.Packet) time.Duration {
		if p.To == 1 && p.Message == event.SessionRoster {
			return 400 * ms
		}
		return usual(p)
	}
	w.Poses[3] = hoststest.At(0.5, 0.5)
	w.Play(2)
	wantOnce(t, w, func(player, sender hosts.ID) bool { return player != 3 || sender != 1 })
	w.Close()
}

func TestTheTreeIsMendedAfterALogout(t *testing.T) {
	w := inARow(t, 2, nil, 0, 10, 20)
	w.Play(10)
	w.Poses[1], w.Sent = arena.Pose{}, nil
	w.Play(2)
	got := links(w, 2)
	if got != "[0-2]" ||
		slices.ContainsFunc(w.Sent, func(s hoststest.Sent) bool { return s.Source == 1 && s.Class == event.Data }) {
		t.Errorf("the tree is %s, or the one who has left has forwarded", got)
	}
	wantOnce(t, w, func(player, _ hosts.ID) bool { return player != 1 })
	w.Close()
}

func TestOneWhoIsCutOffIsPassedByAndTakenBack(t *testing.T) {
	// The second is the leader.
	for cut, mended := range map[hosts.ID]string{2: "[0-1 0-4 1-3]", 0: "[0-1 0-4 1-2 2-3]"} {
		w := inARow(t, 2, nil, 10, 20, 30, 40, 0)
		w.Play(10)
		usual := w.Fate
		w.Fate = func(p *node.Packet) time.Duration {
			if p.Source == cut || p.To == cut {
				return hoststest.Lost
			}
			return usual(p)
		}
		others := func(player, sender hosts.ID) bool { return player != cut && sender != cut }
		w.Play(26) // a second of quiet, one without an answer, and a tick for each
		wantOnce(t, w, others)
		w.Play(30)
		if got := links(w, 3); got != mended {
			t.Errorf("with %d cut off the tree is %s, want %s", cut, got, mended)
		}
		wantOnce(t, w, others)
		w.Fate = usual
		w.Play(100)
		wantOnce(t, w, everybody)
		if got := links(w, 3); got != "[0-1 0-4 1-2 2-3]" {
			t.Errorf("after %d has returned the tree is %s", cut, got)
		}
		w.Close()
	}
}

func TestSettledTreesReachEveryMemberOnceWithinTheFanout(t *testing.T) {
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 0))
		fanout, places := 2+r.IntN(3), r.Perm(6+r.IntN(16))
		w := inARow(t, fanout, func(c *setup.Config) {
			c.Game.Phase, c.Grouping.Grid, c.Game.Vision = setup.Staggered, 2, arena.Constant(0.3)
			c.Grouping.Strategy = []setup.Strategy{setup.Cell, setup.Entity, setup.Broadcast}[seed%3]
			c.Grouping.Listen = []setup.Listen{setup.ListenVisible, setup.ListenHome}[seed%2]
			c.Game.Step, c.Game.MessagesPerStep = 500*ms, 5
		}, places...)
		usual := w.Fate
		w.Fate = func(p *node.Packet) time.Duration {
			if r.IntN(10) == 0 {
				return hoststest.Lost
			}
			return usual(p) + time.Duration(r.IntN(50))*ms
		}
		for range 30 {
			w.Poses[r.IntN(len(places))] =
				arena.Pose{Point: arena.Point{X: r.Float64(), Y: r.Float64()}, Present: r.IntN(5) > 0}
			w.Play(1)
		}
		w.Fate = usual
		w.Play(50)
		listens := func(player hosts.ID, groups []hosts.Group) (count int) {
			for _, g := range w.Players[player].Grouping().Groups() {
				if slices.Contains(groups, g) {
					count++
				}
			}
			return count
		}
		w.Sent = nil
		wantOnce(t, w, func(player, sender hosts.ID) bool {
			return listens(player, w.Players[sender].Grouping().Destinations(false)) > 0
		})
		type flow struct {
			from  hosts.ID
			group hosts.Group
		}
		neighbours := map[flow]map[hosts.ID]bool{}
		for _, s := range w.Sent {
			if f := (flow{s.Source, s.Group}); s.Class == event.Data {
				if neighbours[f] == nil {
					neighbours[f] = map[hosts.ID]bool{}
				}
				neighbours[f][s.To] = true
				if len(neighbours[f]) > fanout {
					t.Fatalf("seed %d: %+v goes to %v, with a fan-out of %d", seed, f, neighbours[f], fanout)
				}
			}
		}
		w.Close()
	}
}
