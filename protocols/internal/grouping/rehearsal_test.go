package grouping

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/protocols/strategy"
)

// adding is a game of 95 players, so each of the 47 others in a rehearsal stands for two.
func adding(s strategy.Strategy) *setup.Config {
	c := setuptest.Default()
	c.Game.Players, c.Game.Step, c.Grouping.Strategy = 95, time.Second, "added"
	c.AddedStrategy = func(strategy.Game) (strategy.Strategy, error) { return s, nil }
	return &c
}

// roamer is in two groups and sends to both. It moves on by one in each step.
type roamer struct{ strategy.Player }

func (r roamer) Move()                          { r.Listen(r.Destinations(nil)) }
func (r roamer) Destinations(into []int) []int  { return append(into, r.Step(), r.Step()+1) }
func roam(p strategy.Player) strategy.Behaviour { return roamer{p} }

func TestARehearsalScalesUpWhatSettledPlayersDo(t *testing.T) {
	got, err := Rehearse(adding(strategy.Strategy{Groups: 7, Login: roam}))
	want := Habits{Groups: 7, Memberships: 2, Joins: 1, Destinations: 2, NewFlows: 1, Audience: 2 * 94}
	if got != want || err != nil {
		t.Errorf("got %+v, want %+v; %v", got, want, err)
	}
}

func TestARehearsalCountsPlayersOwnGroupsForAllThePlayers(t *testing.T) {
	c := setuptest.Default()
	c.Game.Players, c.Grouping.Strategy, c.Grouping.Grid, c.Grouping.Margin = 95, setup.Entity, 1, 2
	for _, phase := range []setup.Phase{c.Game.Phase, setup.Lockstep} {
		c.Game.Phase = phase
		got, err := Rehearse(&c)
		if want := (Habits{Groups: 96, Memberships: 95, Destinations: 1, Audience: 94}); got != want || err != nil {
			t.Errorf("%v: got %+v, want %+v; %v", phase, got, want, err)
		}
	}
}

type note struct{}

func (note) Bytes() int { return 1 }

// writer, as player 0, writes to player 1 halfway through each step.
type writer struct {
	strategy.Messenger
	read *[]time.Duration
}

func (w writer) Move() {
	if w.ID() == 0 {
		w.After(500*time.Millisecond, func() {
			w.Send(1, note{})
			w.Send(rehearsalPlayers, note{}) // who is not in the rehearsal
		})
	}
}

func (writer) Destinations(into []int) []int { return into }
func (w writer) Read(int, strategy.Message)  { *w.read = append(*w.read, w.Now()) }

func TestARehearsedMessageTakesATenthOfAStep(t *testing.T) {
	var read, want []time.Duration
	for step := range time.Duration(6) {
		want = append(want, step*time.Second+600*time.Millisecond)
	}
	login := func(m strategy.Messenger) strategy.Reader { return writer{m, &read} }
	if _, err := Rehearse(adding(strategy.Strategy{Groups: 1, LoginReader: login})); !slices.Equal(read, want) {
		t.Errorf("messages are read at %v, want %v; %v", read, want, err)
	}
}

func TestCheckRefusesAStrategyThatCannotRun(t *testing.T) {
	reader := func(m strategy.Messenger) strategy.Reader { return writer{m, new([]time.Duration)} }
	sound := strategy.Strategy{Groups: 7, Login: roam}
	served, builtIn, unknown, failing := adding(strategy.Strategy{Groups: 1, LoginReader: reader}),
		adding(sound), adding(sound), adding(sound)
	served.Architecture.Kind, builtIn.Grouping.Strategy, unknown.AddedStrategy = setuptest.ClientServer, setup.Cell, nil
	failing.AddedStrategy = func(strategy.Game) (strategy.Strategy, error) { return sound, errors.New("too dark") }
	for want, c := range map[string]*setup.Config{
		"<nil>": adding(sound), "under client-server": served, "is built in": builtIn, "there is no": unknown,
		"added: too dark":   failing,
		"has no Login":      adding(strategy.Strategy{Groups: 7}),
		"has both":          adding(strategy.Strategy{Groups: 7, Login: roam, LoginReader: reader}),
		"has 0 groups":      adding(strategy.Strategy{Login: roam}),
		"has -1 groups":     adding(strategy.Strategy{Groups: -1, OwnGroups: true, Login: roam}),
		"has 2097153":       adding(strategy.Strategy{Groups: maxAddedGroups + 1, Login: roam}),
		"grouping.strategy": adding(strategy.Strategy{Groups: 6, Login: roam}), // it roams beyond its groups
	} {
		if err := Check(c); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// chatterer, as player 0, sets two timers for one time. The second begins a chain of them that never ends.
type chatterer struct {
	strategy.Messenger
	order *[]int
}

func (c chatterer) Move() {
	if c.ID() == 0 && c.Step() == 0 {
		c.After(1, func() { *c.order = append(*c.order, 1) })
		c.After(1, func() { *c.order = append(*c.order, 2); c.again() })
	}
}

func (c chatterer) again()                      { c.After(1, c.again) }
func (chatterer) Destinations(into []int) []int { return into }
func (chatterer) Read(int, strategy.Message)    {}

func TestARehearsalRunsTimersInOrderAndCutsEndlessOnesShort(t *testing.T) {
	var order []int
	login := func(m strategy.Messenger) strategy.Reader { return chatterer{m, &order} }
	_, err := Rehearse(adding(strategy.Strategy{Groups: 1, LoginReader: login}))
	if !slices.Equal(order, []int{1, 2}) || err != nil {
		t.Errorf("the timers run out in the order %v, want 1 and 2; %v", order, err)
	}
}
