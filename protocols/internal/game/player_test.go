package game

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/strategy"
	"graftsim/topology/arena"
)

// crier is a strategy that discovers, and does nothing but tell when a round ends.
type crier struct{ endRound func() }

func (crier) Move()                          {}
func (crier) Destinations(into []int) []int  { return into }
func (crier) Announcements(into []int) []int { return into }
func (crier) Hear(strategy.Beacon)           {}
func (c crier) EndRound()                    { c.endRound() }

// withCriers returns the times on the simulation's clock at which rounds end.
func withCriers(c *setup.Config) (ends *[]time.Duration) {
	ends = new([]time.Duration)
	c.Grouping.Strategy = "crier"
	c.AddedStrategy = func(strategy.Game) (strategy.Strategy, error) {
		return strategy.Strategy{Groups: 1, Discovers: true, Login: func(p strategy.Player) strategy.Behaviour {
			return crier{func() { *ends = append(*ends, p.Now()) }}
		}}, nil
	}
	return ends
}

func TestAStaggeredPlayerAnnouncesItselfAsItMovesAndStopsAtTheEnd(t *testing.T) {
	c := show(1)
	ends := withCriers(c)
	_, puppets := perform(t, c, 200*ms, Past{})
	puppets[0].want(t, "200 move0, 200 announce, 350 play0, 500 play0, 650 play0",
		"800 move1, 800 announce, 950 play1, 1100 play1")
	if len(*ends) > 0 {
		t.Errorf("rounds end at %v, want none", *ends)
	}
}

func TestInLockstepARoundOfDiscoveryEndsJustBeforeTheFirstUpdate(t *testing.T) {
	c := show(1)
	c.Game.Phase, c.Duration = setup.Lockstep, 700*ms
	ends := withCriers(c)
	_, puppets := perform(t, c, 0, Past{})
	puppets[0].want(t, "0 move0, 50 announce, 150 play0, 300 play0, 450 play0, 600 move1, 650 announce")
	if !slices.Equal(*ends, []time.Duration{150*ms - 1}) {
		t.Errorf("rounds end at %v, want one just before 150ms", *ends)
	}
}

func TestAPlayerWhoIsLoggedOutDoesNothing(t *testing.T) {
	c := show(1)
	c.Duration, c.Grouping.Strategy = 2600*ms, setup.Entity
	recorded(c, tour(-1, 0, -1, -1, 0))
	_, puppets := perform(t, c, 0, Past{})
	puppets[0].want(t, "600 move1, 600 announce, 750 play1, 900 play1, 1050 play1, 1200 out2",
		"2400 move4, 2400 announce, 2550 play4")
}

func TestAGlidingRecordingLogsAPlayerInAndOutAtItsNextUpdate(t *testing.T) {
	c := show(1)
	c.Game.Continuous = true
	recorded(c, []arena.Fix{{At: 200 * ms, Then: arena.Jump}, {At: 800 * ms, Then: arena.Vanish}})
	_, puppets := perform(t, c, 0, Past{})
	puppets[0].want(t, "300 move0, 300 play0, 450 play0, 600 move1, 750 play1, 900 out1")
}

// flags spells out a property of each update, as in "x-x".
func flags(updates []*hosts.Update, has func(*hosts.Update) bool) (spelt string) {
	for _, u := range updates {
		spelt += map[bool]string{true: "x", false: "-"}[has(u)]
	}
	return spelt
}

func isDetail(u *hosts.Update) bool { return u.Detail }
func isNews(u *hosts.Update) bool   { return u.News }

// The player goes east at a quarter of a side a second.
func TestWhatAnUpdateSaysDependsOnGlidingAndDeadReckoning(t *testing.T) {
	for _, want := range []struct {
		glides, reckons    bool
		details, news      string
		x, velocity, speed float64 // of the last, which is made at 1,050 ms
	}{
		{false, false, "-x-x-x", "xx-xx-", 0.15, 0, 0}, {true, false, "-x-x-x", "xxxxxx", 0.2625, 0, 0},
		{false, true, "------", "xxxxxx", 0.15, 0, 0.25}, {true, true, "------", "xxxxxx", 0.2625, 0.25, 0.25},
	} {
		c := show(1)
		if c.Grouping.FarEvery, c.Game.Continuous = 2, want.glides; want.reckons {
			c.Netcode.DeadReckoning = 0.1
		}
		recorded(c, []arena.Fix{{}, {Point: arena.Point{X: 1}, At: 4 * time.Second}})
		_, puppets := perform(t, c, 0, Past{})
		updates := puppets[0].updates
		last, details, news := updates[5], flags(updates, isDetail), flags(updates, isNews)
		off := math.Abs(last.At.X-want.x) + math.Abs(last.Velocity.X-want.velocity) + math.Abs(last.Speed-want.speed)
		if details != want.details || news != want.news || off > 1e-9 || last.SentAt != 1050*ms || !last.Counted {
			t.Errorf("details %s, news %s and at last %+v, want %+v", details, news, last, want)
		}
	}
}

func TestDistantPlayersGetEveryOtherUpdateOfAnNPCWhateverItsRate(t *testing.T) {
	for rate, want := range map[float64]struct{ steps, details, news string }{
		5: {"000111", "-x-x-x", "xx-xx-"}, 2.5: {"011", "-x-", "xxx"}, // the latter at 200, 600 and 1,000 ms
		10: {"000000111111", "-x-x-x-x-x-x", "xxxxxxxxxxxx"},
	} {
		c := show(1)
		c.Grouping.FarEvery = 2
		c.Game.Entities = []setup.EntityClass{{Count: 1, Rate: 0.01}, {Count: 1, Rate: rate}, {Count: 1, Rate: 0.01}}
		_, puppets := perform(t, c, 0, Past{})
		updates, steps := puppets[1].updates, ""
		for _, u := range updates {
			if steps += fmt.Sprint(u.Step); u.From != 2 {
				t.Errorf("at %v a second entity %d makes an update, want only 2", rate, u.From)
			}
		}
		if details, news := flags(updates, isDetail), flags(updates, isNews); steps != want.steps ||
			details != want.details || news != want.news {
			t.Errorf("at %v a second: steps %s, details %s and news %s, want %+v", rate, steps, details, news, want)
		}
	}
}

func TestAPlayerOfAbstractGroupsSwitchesBeforeEachUpdate(t *testing.T) {
	c := show(1)
	c.Duration = 600 * ms
	c.Grouping.Strategy, c.Grouping.Groups, c.Grouping.Memberships, c.Grouping.SwitchRate = setup.Random, 2, 1, 1
	_, puppets := perform(t, c, 0, Past{})
	if got := fmt.Sprint(puppets[0].groups); got != "[[0] [1] [0] [1]]" {
		t.Errorf("after its move and at its updates it is in %s, want 0 and 1 by turns", got)
	}
}

func TestEventsAreForThoseWhoSeeTheirMakerWhileItIsLoggedIn(t *testing.T) {
	c := show(4)
	c.Game.EventsPerSecond = 100
	recorded(c, tour(0, -1), tour(0), tour(3), tour(-1))
	_, puppets := perform(t, c, 0, Past{})
	made := puppets[0].heard
	// The bounds are four standard deviations.
	if first, third := float64(len(made)), float64(len(puppets[2].heard)); math.Abs(first-60) > 31 ||
		math.Abs(third-120) > 44 || len(puppets[3].heard) > 0 {
		t.Errorf("players make %v, %v and %d events, want about 60, 120 and 0", first, third, len(puppets[3].heard))
	}
	if slices.ContainsFunc(made, func(to []node.HostID) bool { return !slices.Equal(to, []node.HostID{1}) }) {
		t.Errorf("the audiences are %v, want player 1 alone", made)
	}
}

func TestAPlayerWhoLogsInAgainHasForgottenTheOthers(t *testing.T) {
	// Nothing is delivered, so a player's picture of the other is as old as the first update that it has missed.
	for _, c := range []struct {
		cells       []int
		least, most time.Duration
	}{{[]int{0, 0, 0, 0}, 1650 * ms, 2250 * ms}, {[]int{0, -1, 0, 0}, 450 * ms, 1050 * ms}} {
		config := show(2)
		config.Warmup, config.Duration = 1800*ms, 600*ms
		recorded(config, tour(c.cells...), tour(0))
		g, _ := perform(t, config, 0, Past{})
		if stale := g.net.Outcome().Staleness; stale.Count() != 2 || stale.Min() < c.least || stale.Min() > c.most {
			t.Errorf("%+v: %d samples, the freshest of %v", c, stale.Count(), stale.Min())
		}
	}
}

func TestAnUpdateIsRelevantToThoseWhoSeeItsEntityJustThen(t *testing.T) {
	c := show(6)
	c.Game.Continuous, c.Game.MessagesPerStep, c.Game.NPCs = true, 12, 3
	c.Game.Vision, c.Game.Movement.Move = arena.Constant(0.4), arena.Constant(0.2)
	g, puppets := perform(t, c, 0, Past{})
	var all []*hosts.Update
	for _, p := range puppets {
		all = append(all, p.updates...)
	}
	var want int64
	for _, u := range all {
		for _, viewer := range all { // all make their updates at the same times
			if viewer.From < 6 && viewer.From != u.From && viewer.SentAt == u.SentAt && viewer.At.Within(u.At, 0.4) {
				want++
			}
		}
	}
	var got int64
	for _, missed := range g.net.Outcome().Delivery.Missed { // puppets deliver nothing
		got += missed
	}
	if got != want || len(all) != 9*24 {
		t.Errorf("%d updates are relevant %d times, want 216 and %d", len(all), got, want)
	}
}

func TestNPCsWanderWhilePlayersFollowARecordingOrLogOut(t *testing.T) {
	c := show(1)
	c.Game.Movement.Model, c.Game.NPCs = arena.Recorded, 1
	c.Game.Movement.Online, c.Game.Movement.Offline = 1, time.Hour
	recorded(c, tour(0))
	g, puppets := perform(t, c, 0, Past{})
	npc := puppets[1].updates
	if step := arena.Distance(npc[0].At, npc[3].At); math.Abs(step-0.02) > 1e-9 || !g.current.poses[1].Present ||
		len(puppets[0].log) > 0 {
		t.Errorf("the NPC's step is %v, want 0.02, and the player does %q, want nothing", step, puppets[0].log)
	}
}
