package grouping

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/protocols/strategy"
	"graftsim/topology/arena"
)

// machine is a Machine that keeps a transcript.
type machine struct {
	nodetest.Clock
	t    *testing.T
	said []string
	over bool
	why  node.Cause // of the last join or leave
}

func (m *machine) Over() bool          { return m.over }
func (*machine) Publish(change func()) { change() }
func (m *machine) Fail(err error)      { m.said = append(m.said, err.Error()) }

func (m *machine) Subscribe(_ *Player, g Group, on bool, why node.Cause) {
	m.why = why
	m.said = append(m.said, fmt.Sprint(map[bool]string{true: "+", false: "-"}[on], g))
}

func (m *machine) Address(_ *Player, g Group, on bool, _ node.Cause) {
	m.said = append(m.said, fmt.Sprint(map[bool]string{true: "to", false: "stop"}[on], g))
}

func (m *machine) Tell(_ *Player, to node.HostID, message strategy.Message, _ node.Cause) {
	m.said = append(m.said, fmt.Sprint("tell", to, ":", message))
}

func (m *machine) want(said string) {
	m.t.Helper()
	if got := strings.Join(m.said, " "); got != said {
		m.t.Errorf("at %v: got %q, want %q", m.Now(), got, said)
	}
	m.said = nil
}

// start returns the first of four players who see 0.1 on a grid of 4, whose cells are 0 to 15.
func start(t *testing.T, name setup.Strategy, set func(*setup.Config)) (*Player, *machine) {
	c := setuptest.Default()
	c.Game.Players, c.Grouping.Strategy, c.Grouping.Grid = 4, name, 4
	if set != nil {
		set(&c)
	}
	m := &machine{t: t}
	return NewScheme(&c, []float64{0.1, 0.1, 0.1, 0.1}).NewPlayer(0, m), m
}

func at(x, y float64) arena.Pose { return arena.Pose{Point: arena.Point{X: x, Y: y}, Present: true} }

func move(p *Player, step int32, pose arena.Pose) { p.Move(step, pose, node.Cause{}) }

func hear(p *Player, from node.HostID, step int32, x float64) {
	p.Hear(Beacon{At: arena.Point{X: x, Y: 0.125}, From: from, Step: step, OwnGroup: true, Discovery: true},
		node.Cause{})
}

func TestACellPlayerListensToWhatItSeesAndSendsToItsOwn(t *testing.T) {
	p, m := start(t, setup.Cell, nil)
	move(p, 0, at(0.125, 0.125))
	m.want("+0 to0")
	move(p, 0, at(0.14, 0.125))
	m.want("")
	move(p, 1, at(0.26, 0.16))
	m.want("+1 +4 +5 stop0 to1")
	move(p, 2, at(0.375, 0.125))
	m.want("-0 -4 -5")
	move(p, 3, arena.Pose{})
	m.want("-1 stop1")
	move(p, 4, at(0.375, 0.125))
	m.want("+1 to1")
}

func TestTheOptionsOfCells(t *testing.T) {
	for want, set := range map[string]func(*setup.Grouping){
		"+0 +1 to0":          func(*setup.Grouping) {},
		"+0 +1 +4 to0":       func(g *setup.Grouping) { g.Margin = 0.03 },
		"+0 to0 to1":         func(g *setup.Grouping) { g.Listen = setup.ListenHome },
		"+0 +1 +16 to0 to16": func(g *setup.Grouping) { g.FarEvery = 3 },
	} {
		p, m := start(t, setup.Cell, func(c *setup.Config) { set(&c.Grouping) })
		move(p, 0, at(0.19, 0.125))
		m.want(want)
	}
}

func TestLingeringEndsOnTimeUnlessThePlayerReturns(t *testing.T) {
	p, m := start(t, setup.Cell, func(c *setup.Config) { c.Grouping.Linger = 2 * time.Second })
	move(p, 0, at(0.2, 0.125))
	move(p, 0, at(0.125, 0.125))
	m.Advance(time.Second)
	move(p, 1, at(0.2, 0.125))
	move(p, 1, at(0.125, 0.125))
	m.Advance(2*time.Second - 1)
	m.want("+0 +1 to0")
	m.Advance(1)
	m.want("-1")
}

func TestAnEntityPlayerFollowsThoseItHearsInSight(t *testing.T) {
	p, m := start(t, setup.Entity, nil)
	move(p, 0, at(0.125, 0.125))
	m.want("+0 to0 to16")
	hear(p, 1, 1, 0.03)
	hear(p, 2, 1, 0.23)
	hear(p, 1, 0, 0.9) // overtaken
	hear(p, 0, 1, 0.125)
	m.want("+17")
	move(p, 0, at(0.135, 0.125))
	slices.Sort(m.said)
	m.want("+18 -17")
	m.Advance(1500 * time.Millisecond)
	move(p, 1, at(0.135, 0.125))
	m.want("")
	m.Advance(1)
	move(p, 1, at(0.135, 0.125))
	m.want("-18")
}

func TestInLockstepSilenceIsALeaveAtTheEndOfTheRound(t *testing.T) {
	p, m := start(t, setup.Entity, func(c *setup.Config) { c.Game.Phase = setup.Lockstep })
	move(p, 0, at(0.125, 0.125))
	hear(p, 1, 0, 0.03)
	p.EndRound()
	move(p, 1, at(0.14, 0.125))
	m.want("+0 to0 to16 +17")
	p.EndRound()
	m.want("-17")
}

func TestAHybridAnnouncesItsOwnGroupAStepAhead(t *testing.T) {
	p, m := start(t, setup.Hybrid, func(c *setup.Config) { c.Grouping.Crowd = 2 })
	for step, want := range []struct {
		seen          node.HostID
		to, announces string
	}{{0, "[0]", "[]"}, {2, "[0]", "[]"}, {1, "[0]", "[0]"}, {1, "[16]", "[0]"}, {2, "[0]", "[]"}} {
		for other := range node.HostID(3) {
			hear(p, other+1, int32(step), map[bool]float64{true: 0.1, false: 0.24}[other < want.seen])
		}
		move(p, int32(step), at(0.125, 0.125))
		move(p, int32(step), at(0.125, 0.125))
		to, announces := fmt.Sprint(p.Destinations(false)), fmt.Sprint(p.Announcements())
		if to != want.to || announces != want.announces {
			t.Errorf("step %d: it sends to %s and announces on %s, want %+v", step, to, announces, want)
		}
		m.Advance(time.Second)
	}
}

func TestRandomGroupsAreDealtEvenlyAndKnownAhead(t *testing.T) {
	first, m := start(t, setup.Random, func(c *setup.Config) { c.Grouping.Groups, c.Grouping.SwitchRate = 4, 0.5 })
	s, players := first.scheme, []*Player{first}
	for id := range node.HostID(3) {
		players = append(players, s.NewPlayer(id+1, m))
	}
	s.Abstract.BeginStep(0)
	for _, p := range players {
		move(p, 0, at(0, 0))
		s.Abstract.Plan(p.ID, 0, 0, []time.Duration{1, 2, 3})
	}
	if !slices.Equal(s.senders, []int32{2, 2, 2, 2}) {
		t.Errorf("the groups have %v senders", s.senders)
	}
	// Each of its two groups has one other sender: one pair for a peer, and half of it for a server.
	if peer, share := first.Pairs(); peer != 2 || share != 1 {
		t.Errorf("it correlates %v pairs, and a server %v for it", peer, share)
	}
	for now := range time.Duration(4) {
		var want []node.HostID
		for _, p := range players[1:] {
			if slices.ContainsFunc(p.Groups(), func(g Group) bool { return slices.Contains(first.Groups(), g) }) {
				want = append(want, p.ID)
			}
		}
		if got := s.Abstract.Audience(first, now, nil); !slices.Equal(got, want) || len(first.Groups()) != 2 {
			t.Errorf("period %d: in %v it is heard by %v, want %v", now, first.Groups(), got, want)
		}
		for _, p := range players {
			p.Period()
		}
	}
}

// script is an added strategy's behaviour that does as the test says.
type script struct {
	strategy.Messenger
	to int
}

func (*script) Move()                               {}
func (s *script) Destinations(into []int) []int     { return append(into, s.to) }
func (s *script) Read(from int, _ strategy.Message) { s.to = from }

type word string

func (w word) Bytes() int { return len(w) }

func startScript(t *testing.T) (*Player, *machine, *script) {
	s := new(script)
	p, m := start(t, "script", func(c *setup.Config) {
		c.AddedStrategy = func(strategy.Game) (strategy.Strategy, error) {
			return strategy.Strategy{Groups: 6, OwnGroups: true,
				LoginReader: func(p strategy.Messenger) strategy.Reader {
					*s = script{Messenger: p}
					return s
				}}, nil
		}
	})
	move(p, 0, at(0, 0))
	m.want("to0")
	return p, m, s
}

func TestListeningMatchesNaiveTwin(t *testing.T) {
	p, _, s := startScript(t)
	r, want := rand.New(rand.NewPCG(1, 1)), map[int]bool{}
	lists := [][]int{{3, 1, 3}, {1, 2}, {}, {1, 7}}
	for i := range 2000 {
		switch g := r.IntN(8); r.IntN(4) {
		case 0:
			s.Join(g)
			want[g] = true
		case 1:
			s.Leave(g)
			want[g] = false
		default:
			s.Listen(lists[g%4])
			for g2 := range 8 {
				want[g2] = slices.Contains(lists[g%4], g2) || g2 >= 6 && want[g2]
			}
		}
		for g, wanted := range want {
			if slices.Contains(p.Groups(), Group(g)) != wanted {
				t.Fatalf("after %d changes it is in %v, want %v", i, p.Groups(), want)
			}
		}
	}
}

func TestTimersAndMessagesLastAsLongAsTheLogin(t *testing.T) {
	p, m, s := startScript(t)
	s.After(time.Second, func() {
		s.to = 4
		s.Send(2, word("hello"))
	})
	s.After(2*time.Second, func() { s.Join(5) })
	m.Advance(time.Second)
	m.want("tell2:hello stop0 to4")
	p.Read(3, word("hi"), node.Cause{})
	m.want("stop4 to3")
	move(p, 1, arena.Pose{})
	p.Read(1, word("hi"), node.Cause{})
	move(p, 2, at(0, 0))
	m.Advance(time.Hour)
	m.want("stop3 to0")

	p.Pin(nil)
	s.Send(1, word("lost"))
	s.After(time.Second, func() { s.Join(5) })
	s.Join(2)
	p.Unpin()
	m.Advance(time.Hour)
	m.want("+2 -2 stop0")
}

func TestAStrategysMistakesAreNamed(t *testing.T) {
	for want, do := range map[string]func(*script){
		"names group 10":      func(s *script) { s.Join(10) },
		"names group -1":      func(s *script) { s.to = -1 },
		"player 1's own":      func(s *script) { s.to = 7 },
		"sets a timer of 0s":  func(s *script) { s.After(0, func() {}) },
		"sends to player 0":   func(s *script) { s.Send(0, word("")) },
		"sends to player 4":   func(s *script) { s.Send(4, word("")) },
		"whose Bytes must be": func(s *script) { s.Send(1, nil) },
	} {
		p, m, s := startScript(t)
		do(s)
		move(p, 0, at(0, 0))
		if len(m.said) == 0 || !strings.Contains(m.said[0], want) {
			t.Errorf("got %q, want %q", m.said, want)
		}
	}
}

func TestAPinnedPlayerKeepsItsGroupsUntilUnpinned(t *testing.T) {
	p, m := start(t, setup.Cell, nil)
	move(p, 0, at(0.875, 0.125))
	m.want("+3 to3")
	p.Pin([]Group{0, 1})
	move(p, 1, at(0.125, 0.125))
	move(p, 1, at(0.125, 0.125))
	m.want("-3 +0 +1 stop3 to0")
	p.Unpin()
	move(p, 2, at(0.125, 0.125))
	m.want("-1")
}

func TestATrailHasTheCellsWhoseCornersItCuts(t *testing.T) {
	p, m := start(t, setup.Cell, nil)
	trail := p.scheme.NewTrail(0, 10, true, m.Fail)
	trail.Pass(arena.Point{}, at(0.24, 0.2), false)
	trail.Pass(at(0.24, 0.2).Point, at(0.3, 0.26), false)
	trail.Pass(at(0.3, 0.26).Point, arena.Pose{Point: arena.Point{X: 1}}, true)
	trail.Pass(at(0.875, 0.8).Point, at(0.875, 0.8), true)
	sent, listened := trail.Take()
	slices.Sort(sent)
	slices.Sort(listened)
	again, _ := trail.Take()
	if !slices.Equal(sent, []Group{0, 1, 5, 15}) || !slices.Equal(listened, []Group{11, 15}) || again != nil {
		t.Errorf("it has sent to %v and listened to %v, and then sent to %v", sent, listened, again)
	}
	m.want("")
}

func TestNothingStirsOnceTheGameIsOver(t *testing.T) {
	p, m, s := startScript(t)
	p.scheme.Linger = time.Second
	s.Join(1)
	s.Leave(1)
	s.After(time.Second, func() { s.Join(2) })
	m.over = true
	p.Read(3, word("hi"), node.Cause{})
	m.Advance(time.Hour)
	m.want("+1")
}

func TestATimerIsUpkeepAndMayBeForNever(t *testing.T) {
	_, m, s := startScript(t)
	m.Advance(time.Second)
	s.After(1, func() { s.Join(1) })
	s.After(math.MaxInt64, func() { s.Join(2) })
	m.Advance(999 * 24 * time.Hour)
	if m.want("+1"); m.why.Motive != node.Periodic {
		t.Errorf("its join has the motive %v, want %v", m.why.Motive, node.Periodic)
	}
}

func TestAMessageMayBeEmptyOrAsLongAsTheLimit(t *testing.T) {
	const limit = strategy.MaxMessageBytes
	for bytes, sent := range map[int]bool{0: true, limit: true, limit + 1: false} {
		_, m, s := startScript(t)
		s.Send(3, word(strings.Repeat("x", bytes)))
		if strings.HasPrefix(m.said[0], "tell3:") != sent {
			t.Errorf("%d bytes: %.60q", bytes, m.said)
		}
	}
}

func TestPairsAreThoseOfTheGroupsThatAPlayerHears(t *testing.T) {
	p, m := start(t, setup.Cell, nil)
	move(p, 0, at(0.2, 0.125))
	others := []*Player{p.scheme.NewPlayer(1, m), p.scheme.NewPlayer(2, m), p.scheme.NewPlayer(3, m)}
	// It hears cells 0 and 1, and sends to the first. With itself, four make six pairs, three make three and two one.
	for _, c := range []struct {
		places      [3]float64
		peer, share float64
	}{
		{[3]float64{0.1, 0.1, 0.1}, 6, 1.5}, {[3]float64{0.3, 0.3, 0.1}, 3 + 1, 2 + 0.5},
		{[3]float64{0.9, 0.9, 0.9}, 0, 0},
	} {
		for i, other := range others {
			move(other, 0, at(c.places[i], 0.125))
		}
		if peer, share := p.Pairs(); peer != c.peer || share != c.share {
			t.Errorf("%+v: got %v and %v", c, peer, share)
		}
	}
}
