package grouping

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/strategy"
)

// Abstract is the groups of Bauer et al.: each player is in h of N, and switches each membership with chance d a
// period.
//
// The switches depend on nothing but the seed. So they are also drawn a step ahead,
// between windows, and any player can then be told who shares a group with it.
type Abstract struct {
	*Rules
	first   [][]int  // by player
	own     []*slots // they last from one login to the next
	ahead   []*slots
	tenures [2][][]tenure // by the parity of the step, and group
}

type tenure struct {
	player      node.HostID
	from, until time.Duration
}

// slots is one player's memberships.
type slots struct {
	groups []int
	random *rand.Rand // its own, so that every architecture sees the same switches
}

func newRandom(s *Scheme) strategy.Strategy {
	r := s.Rules
	a, h := &Abstract{Rules: r, first: make([][]int, r.Players)}, r.Memberships
	// Dealing round makes the groups as equal as can be, and swapping mixes them without changing a size.
	for p := range a.first {
		for i := range h {
			a.first[p] = append(a.first[p], (p*h+i)%a.Groups)
		}
	}
	mix := r.Seed.Stream("groups")
	for range 4 * r.Players * h {
		x, y, i, j := a.first[mix.IntN(r.Players)], a.first[mix.IntN(r.Players)], mix.IntN(h), mix.IntN(h)
		if !slices.Contains(x, y[j]) && !slices.Contains(y, x[i]) {
			x[i], y[j] = y[j], x[i]
		}
	}
	for p := range node.HostID(r.Players) {
		a.ahead = append(a.ahead, a.newSlots(p, "switches "))
		a.own = append(a.own, a.newSlots(p, "switches "))
	}
	a.tenures = [2][][]tenure{make([][]tenure, a.Groups), make([][]tenure, a.Groups)}
	s.Abstract = a
	return strategy.Strategy{
		Groups: a.Groups,
		Login:  func(p strategy.Player) strategy.Behaviour { return &switcher{a, p, a.own[p.ID()]} },
	}
}

func (a *Abstract) newSlots(p node.HostID, stream string) *slots {
	return &slots{slices.Clone(a.first[p]), a.Seed.Stream(fmt.Sprint(stream, p))}
}

// period draws one period's switches.
func (a *Abstract) period(s *slots, switched func(slot int, from, to int)) {
	for i, old := range s.groups {
		if a.SwitchRate == 0 || len(s.groups) == a.Groups || s.random.Float64() >= a.SwitchRate {
			continue
		}
		next := old
		for slices.Contains(s.groups, next) {
			next = s.random.IntN(a.Groups)
		}
		s.groups[i] = next
		switched(i, old, next)
	}
}

// BeginStep must come before a step's calls of Plan.
func (a *Abstract) BeginStep(step int32) {
	for g := range a.tenures[step&1] {
		a.tenures[step&1][g] = a.tenures[step&1][g][:0]
	}
}

// Plan draws the switches of a player who plays a step from a time on, with its updates so long after that.
func (a *Abstract) Plan(p node.HostID, step int32, from time.Duration, updates []time.Duration) {
	s, tenures := a.ahead[p], a.tenures[step&1]
	since := slices.Repeat([]time.Duration{from}, len(s.groups))
	for _, after := range updates {
		a.period(s, func(slot int, old, _ int) {
			tenures[old], since[slot] = append(tenures[old], tenure{p, since[slot], from + after}), from+after
		})
	}
	for slot, g := range s.groups {
		tenures[g] = append(tenures[g], tenure{p, since[slot], from + a.StepTime})
	}
}

// Audience appends the other players that share a group with one at a time.
func (a *Abstract) Audience(p *Player, at time.Duration, into []node.HostID) []node.HostID {
	for _, g := range p.updates {
		for _, byGroup := range a.tenures {
			for _, t := range byGroup[g] {
				if t.player != p.ID && t.from <= at && at < t.until {
					into = append(into, t.player)
				}
			}
		}
	}
	slices.Sort(into)
	return slices.Compact(into)
}

type switcher struct {
	abstract *Abstract
	player   strategy.Player
	slots    *slots
}

func (s *switcher) Move() { s.player.Listen(s.slots.groups) }

func (s *switcher) period() {
	s.abstract.period(s.slots, func(_ int, from, to int) {
		s.player.Leave(from)
		s.player.Join(to)
	})
}

func (s *switcher) Destinations(into []int) []int { return append(into, s.slots.groups...) }
