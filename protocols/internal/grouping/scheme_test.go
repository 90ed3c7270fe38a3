package grouping

import (
	"errors"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/protocols/strategy"
	"graftsim/topology/arena"
)

func TestGroupsAreCellsThenTheirDetailsThenThePlayersOwn(t *testing.T) {
	const none = node.None
	for _, c := range []struct {
		name   setup.Strategy
		count  int
		labels map[Group]Label
	}{
		{setup.Broadcast, 1, map[Group]Label{0: {none, none, false}}},
		{setup.Cell, 32, map[Group]Label{15: {15, none, false}, 16: {0, none, true}, 31: {15, none, true}}},
		{setup.Entity, 24, map[Group]Label{15: {15, none, false}, 16: {none, 0, false}, 20: {none, 0, true}}},
		{setup.Hybrid, 40, map[Group]Label{31: {15, none, true}, 35: {none, 3, false}, 39: {none, 3, true}}},
	} {
		p, _ := start(t, c.name, func(c *setup.Config) { c.Grouping.FarEvery = 5 })
		for g, want := range c.labels {
			if got := p.scheme.Label(g); got != want || p.scheme.Count() != c.count {
				t.Errorf("%s: group %d of %d is %+v, want %+v of %d", c.name, g, p.scheme.Count(), got, want, c.count)
			}
		}
	}
}

func TestCellsHaveTheShapeThatIsAskedFor(t *testing.T) {
	tiling := TilingOf(setup.Grouping{Strategy: setup.Cell, Shape: setup.Hexagon, Grid: 5})
	if corners := tiling.Outline(tiling.Home(arena.Point{X: 0.5, Y: 0.5})); len(corners) != 6 {
		t.Errorf("the middle cell has the corners %v, want six", corners)
	}
}

func TestABroadcastHasNoMarginAndNoDistantPlayers(t *testing.T) {
	p, _ := start(t, setup.Broadcast, func(c *setup.Config) { c.Grouping.Margin, c.Grouping.FarEvery = 0.5, 3 })
	if s := p.scheme; s.Margin != 0 || s.FarEvery != 1 {
		t.Errorf("its margin is %v and far_every %d, want 0 and 1", s.Margin, s.FarEvery)
	}
}

func TestAnAddedStrategyIsToldOfTheGameAndOfItsPlayer(t *testing.T) {
	for kind, lockstep := range map[setup.Kind]bool{setuptest.PeerToPeer: true, setuptest.ClientServer: false} {
		var game strategy.Game
		var seen strategy.Player
		c := adding(strategy.Strategy{})
		c.Architecture.Kind, c.Game.Phase, c.Grouping.Grid, c.Grouping.Margin = kind, setup.Lockstep, 7, 0.5
		c.AddedStrategy = func(g strategy.Game) (strategy.Strategy, error) {
			game = g
			login := func(p strategy.Player) strategy.Behaviour { seen = p; return roamer{p} }
			return strategy.Strategy{Groups: 9, Login: login}, nil
		}
		draw := func(id node.HostID) [2]uint64 {
			move(NewScheme(c, []float64{0.3, 0.2}).NewPlayer(id, &machine{t: t}), 5, at(0.25, 0.75))
			return [2]uint64{seen.Random().Uint64(), seen.Random().Uint64()}
		}
		if other, own, again := draw(0), draw(1), draw(1); own != again || own == other || own[0] == own[1] {
			t.Errorf("it draws %v and in another run %v, and another player %v", own, again, other)
		}
		want := strategy.Game{Players: 2, MaxVision: 0.3, Step: time.Second, Lockstep: lockstep, Grid: 7, Margin: 0.5}
		if game != want {
			t.Errorf("%v: the game is %+v, want %+v", kind, game, want)
		}
		if seen.ID() != 1 || seen.Vision() != 0.2 || seen.Step() != 5 || seen.At() != at(0.25, 0.75).Point {
			t.Errorf("player %d sees %v from %v in step %d", seen.ID(), seen.Vision(), seen.At(), seen.Step())
		}
	}
}

func TestAStrategyThatCannotLogInEndsTheRunAndABroadcastStandsIn(t *testing.T) {
	const blamed = "grouping.strategy: added: "
	nobody := func(strategy.Player) strategy.Behaviour { return nil }
	for _, c := range []struct {
		strategy strategy.Strategy
		err      error
		want     string
	}{
		{strategy.Strategy{}, errors.New("too dark"), "too dark +0 to0"},
		{strategy.Strategy{Groups: 1, Login: nobody}, nil, "its Login returns nil +0 to0"},
		{strategy.Strategy{Groups: 1, LoginReader: func(strategy.Messenger) strategy.Reader { return nil }}, nil,
			"its Login returns nil +0 to0"},
		{strategy.Strategy{Groups: 2, Login: roam, Discovers: true}, nil,
			"it must set Discovers if, and only if, grouping.roamer is a strategy.Discoverer +0 +1 to0 to1"},
	} {
		p, m := start(t, "added", func(config *setup.Config) {
			config.AddedStrategy = func(strategy.Game) (strategy.Strategy, error) { return c.strategy, c.err }
		})
		move(p, 0, at(0, 0))
		m.want(blamed + c.want)
	}
}

func TestTheLimitsOnGroupsAreThemselvesAllowed(t *testing.T) {
	reader := func(m strategy.Messenger) strategy.Reader { return writer{m, new([]time.Duration)} }
	for _, s := range []strategy.Strategy{{OwnGroups: true, LoginReader: reader}, {Groups: 1 << 21, Login: roam}} {
		if err := Check(adding(s)); err != nil {
			t.Errorf("%d groups: %v", s.Groups, err)
		}
	}
	if err := Check(new(setuptest.Default())); err != nil {
		t.Errorf("the default strategy: %v", err)
	}
}
