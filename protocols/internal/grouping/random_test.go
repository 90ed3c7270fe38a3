package grouping

import (
	"math"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

// crowd logs in 60 players with three memberships each.
func crowd(t *testing.T, groups int, switchRate float64) (*Scheme, []*Player, *machine) {
	c := setuptest.Default()
	c.Game.Step, c.Grouping.Strategy = 4, setup.Random
	c.Grouping.Groups, c.Grouping.Memberships, c.Grouping.SwitchRate = groups, 3, switchRate
	s, m := NewScheme(&c, make([]float64, 60)), &machine{t: t}
	var players []*Player
	for id := range node.HostID(60) {
		players = append(players, s.NewPlayer(id, m))
		move(players[id], 0, at(0, 0))
	}
	m.said = nil
	return s, players, m
}

func TestFirstGroupsAreMixedButEqual(t *testing.T) {
	s, players, _ := crowd(t, 30, 0)
	sets := map[[3]Group]bool{}
	for _, p := range players {
		if len(p.Groups()) != 3 {
			t.Fatalf("player %d is in %v, want three groups", p.ID, p.Groups())
		}
		sets[[3]Group(p.Destinations(false))] = true
	}
	// Dealing alone gives ten sets, and chance nearly 60 of the 4,060 that there are.
	if len(sets) < 55 || slices.Min(s.senders) != 6 || slices.Max(s.senders) != 6 {
		t.Errorf("there are %d sets of groups, with %v senders; want about 60, and 6 each", len(sets), s.senders)
	}
}

func TestMembershipsSwitchAtTheirRateWhereThereIsAGroupToSwitchTo(t *testing.T) {
	for groups, want := range map[int]float64{3: 0, 4: 0.2} {
		_, players, m := crowd(t, groups, 0.2)
		for range 20 {
			for _, p := range players {
				p.Period()
			}
		}
		joins := slices.DeleteFunc(m.said, func(word string) bool { return word[0] != '+' })
		if got := float64(len(joins)) / (20 * 60 * 3); math.Abs(got-want) > 0.02 {
			t.Errorf("among %d groups the rate is %v, want %v", groups, got, want)
		}
	}
}

// Steps last 4 ns, with updates after 1 and 3. Odd players begin theirs 2 ns late.
func TestAudiencesMatchNaiveTwinFromStepToStep(t *testing.T) {
	s, players, _ := crowd(t, 20, 0.3)
	for now := range time.Duration(16) {
		if step := int32(now / 4); now%4 == 0 {
			s.Abstract.BeginStep(step)
			for _, p := range players {
				s.Abstract.Plan(p.ID, step, now+2*time.Duration(p.ID%2), []time.Duration{1, 3})
			}
		}
		playing := slices.DeleteFunc(slices.Clone(players), func(p *Player) bool { return p.ID%2 == 1 && now < 2 })
		for _, p := range playing {
			if now%2 == 1 {
				p.Period()
			}
		}
		for _, p := range playing[:4] {
			var want []node.HostID
			shared := func(g Group) bool { return slices.Contains(p.Groups(), g) }
			for _, other := range playing {
				if other != p && slices.ContainsFunc(other.Groups(), shared) {
					want = append(want, other.ID)
				}
			}
			if got := s.Abstract.Audience(p, now, nil); !slices.Equal(got, want) {
				t.Fatalf("at %v player %d is heard by %v, want %v", now, p.ID, got, want)
			}
		}
	}
	kept := 0
	for _, tenures := range slices.Concat(s.Abstract.tenures[:]...) {
		kept += len(slices.DeleteFunc(tenures, func(t tenure) bool { return t.from >= 8 }))
	}
	if kept > 0 {
		t.Errorf("%d tenures are kept from before the last two steps", kept)
	}
}

func TestAnAgedTrailLeadsToTheGroupsThatAreThenPlayedAndPlanned(t *testing.T) {
	s, players, m := crowd(t, 1000, 1)
	trail := s.NewTrail(0, 2, false, m.Fail)
	trail.Pass(at(0, 0).Point, at(0, 0), false)
	move(players[0], 1, at(0, 0))
	s.Abstract.Plan(0, 1, 0, nil)
	for _, g := range trail.Slots() {
		if !slices.Contains(players[0].Groups(), Group(g)) || len(s.Abstract.tenures[1][g]) != 1 {
			t.Errorf("the trail ends in %v, but the player is in %v, and group %d has the tenures %v",
				trail.Slots(), players[0].Groups(), g, s.Abstract.tenures[1][g])
		}
	}
}
