package protocols

import (
	"context"
	"slices"
	"sort"
	"time"

	"graftsim/protocols/internal/forecast"
	"graftsim/protocols/internal/game"
	"graftsim/protocols/internal/multicast/igmp"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
)

// The budget of a steady game's past. One that would pass it is the oldest that fits.
const (
	maxPastEntries = 10e6 // in all routers, as forecast
	maxPastMoves   = 50e6 // steps of all players
)

const (
	// settlingTime is what logins, first joins and first snapshots take. The warm-up counts toward it.
	settlingTime = 3 * time.Second
	// peersMemory is past IGMP's start-up, and long enough for the groups near each peer to have had a leader.
	peersMemory = 5 * time.Minute
	// maxShortRounds bounds the cost of lingering for hours, or of steps of milliseconds.
	maxShortRounds = 400
	// shortestLongRound is less than the times after which protocols drop idle state.
	shortestLongRound = time.Minute
)

// memory is how many steps of a game's past leave a mark at time 0.
type memory struct {
	all    int
	recent int // those in which brief memberships do too
}

func memoryOf(c *setup.Config, p node.Protocol) memory {
	recent := max(p.JoinMemory+c.Grouping.Linger, settlingTime-c.Warmup)
	all := recent
	if !c.Architecture.Kind.Served {
		all = max(peersMemory, recent+shortestLongRound)
	}
	if p.Memory > 0 {
		all = max(all, p.Past+c.Grouping.Linger)
	}
	if all == 0 {
		return memory{}
	}
	steps := func(d time.Duration) int { return int(min(d, maxRun)/c.Game.Step) + 2 }
	return memory{all: steps(all), recent: steps(recent)}
}

// ageOf returns the steps that a game has had before time 0, and whether the budget has made them too few for a
// steady one.
func ageOf(c *setup.Config, p node.Protocol) (steps int, cut bool) {
	switch {
	case c.Script != nil, c.Age == setup.Steady && c.Game.Movement.Recording != nil:
		return 0, false
	case c.Age != setup.Steady:
		return int(c.Age / c.Game.Step), false
	}
	wanted := memoryOf(c, p).all
	tooOld := func(steps int) bool {
		return float64(steps)*float64(c.Game.Players) > maxPastMoves || forecast.Entries(c, p, steps) > maxPastEntries
	}
	if wanted == 0 || !tooOld(wanted) {
		return wanted, false
	}
	return max(sort.Search(wanted, tooOld)-1, 0), true
}

// pastOf plans a game's past. The network sees as much of it as can have left a mark:
// the end in short rounds, and what came before in ever longer ones.
func pastOf(c *setup.Config, p node.Protocol) (past game.Past) {
	age, cut := ageOf(c, p)
	past.Cut = cut
	if age == 0 {
		return past
	}
	m, held := memoryOf(c, p), heldSteps(c, p)
	played := min(age, m.all)
	for back := 0; back < played; {
		round := game.Round{Steps: 1}
		switch {
		case back >= m.recent:
			// Old state is mostly gone or made anew by time 0, so the oldest rounds can be by far the longest.
			steps := back/8 + int(float64(back)*float64(back)/float64(m.all)/2)
			round = game.Round{Steps: max(steps, held, int(shortestLongRound/c.Game.Step)), Held: held}
		case back >= 2:
			round.Steps = 1 + m.recent/maxShortRounds
		}
		round.Steps = min(round.Steps, played-back)
		past.Rounds, back = append(past.Rounds, round), back+round.Steps
	}
	slices.Reverse(past.Rounds)
	past.Skipped = age - played
	return past
}

// heldSteps is for how many steps' groups the routers take a player to be a member, at any one time.
func heldSteps(c *setup.Config, p node.Protocol) int {
	held := c.Grouping.Linger
	if c.UsesMulticast() && !p.Instant {
		held += igmp.New(c).LeaveLatency()
	}
	return 1 + int(held.Round(c.Game.Step)/c.Game.Step)
}

// reachZero starts the multicast protocol and brings the run to time 0, through the game's past.
func (s *simulation) reachZero(ctx context.Context) error {
	n, past := s.net, pastOf(s.config, s.protocol)
	if s.game != nil {
		if err := s.game.DrawPast(ctx, past); err != nil {
			return err
		}
	}
	if len(past.Rounds) == 0 {
		n.Begin(n.Now())
		s.startMulticast()
		return nil
	}
	s.startMulticast()
	n.Do(func() { s.game.PlayPast(n) })
	err := n.RunFor(time.Duration(past.Played()) * s.config.Game.Step)
	n.Begin(n.Now())
	return err
}
