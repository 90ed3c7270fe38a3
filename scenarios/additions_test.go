package scenarios_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/key"
	"graftsim/protocols/router"
	"graftsim/protocols/strategy"
	"graftsim/scenarios"
	"graftsim/topology/arena"
)

func TestAddedKeysReachTheChosenPartsAndKeepTheirRanges(t *testing.T) {
	var (
		depth = scenarios.IntegerKey("own.depth", scenarios.Choice, 1, 1, 4, "")
		share = scenarios.NumberKey("own.share", scenarios.Choice, 0, 0, 1, "")
		wait  = scenarios.DurationKey("own.wait", scenarios.Condition, time.Second, time.Second, time.Minute, "")
		eager = scenarios.BooleanKey("own.eager", scenarios.Choice, false, "")
		shape = scenarios.OneOfKey("own.shape", scenarios.Choice, "round", []string{"round", "square"}, "")
	)
	tell := func(name string) scenarios.Strategy {
		return scenarios.Strategy{Name: name, New: func(_ strategy.Game, v scenarios.Values) (strategy.Strategy, error) {
			return strategy.Strategy{}, fmt.Errorf("%s has %v %v %v %v %v",
				name, depth.Get(v), share.Get(v), wait.Get(v), eager.Get(v), shape.Get(v))
		}}
	}
	additions := scenarios.Additions{
		Keys: []scenarios.AnyKey{depth, share, wait, eager, shape}, Strategies: []scenarios.Strategy{tell("a"), tell("b")},
	}
	for own, want := range map[string]string{
		"{}": "a has 1 0 1s false round",
		"{depth = 4, share = 0.5, wait = '1min', eager = true, shape = 'square'}": "a has 4 0.5 1m0s true square",
		"{depth = 5}": "own.depth: 5", "{share = 1.5}": "own.share: 1.5", "{wait = '61s'}": "own.wait:",
		"{shape = 'oval'}": `own.shape: "oval"`,
	} {
		path, _ := saved(t, small+"grouping.strategy = 'a'\nown = "+own)
		_, err := additions.Load(path, scenarios.Changes{})
		wantIn(t, fmt.Sprint(err), want)
	}
}

func TestOnlyTheChosenMovementIsStarted(t *testing.T) {
	started := ""
	noting := func(name string) scenarios.Movement {
		return scenarios.Movement{Name: name, Start: func(arena.Movement, time.Duration, *rand.Rand, scenarios.Values) arena.Mover {
			started += name
			return nil
		}}
	}
	path, _ := saved(t, small+"movement.model = 'a'")
	s, err := scenarios.Additions{Movements: []scenarios.Movement{noting("a"), noting("b")}}.Load(path, scenarios.Changes{})
	must(t, err)
	c, err := s.Config(0, 0)
	must(t, err)
	started = ""
	c.Game.Movement.Added.Start(c.Game.Movement, time.Second, nil)
	if started != "a" {
		t.Errorf("%q has been started", started)
	}
}

func TestIncompleteAdditionsAreRefused(t *testing.T) {
	plan := func(key.Values) (router.Plan, error) { return router.Plan{}, nil }
	speaking := func(m event.Message) scenarios.Additions {
		return scenarios.Additions{Protocols: []router.Protocol{{Name: "own", New: plan, Messages: []event.Message{m}}}}
	}
	for _, c := range []struct {
		additions scenarios.Additions
		refusal   string
	}{
		{scenarios.Additions{Protocols: []router.Protocol{{Name: "own"}}}, `protocol "own" has no New`},
		{scenarios.Additions{Strategies: []scenarios.Strategy{{Name: "own"}}}, `strategy "own" has no New`},
		{scenarios.Additions{Movements: []scenarios.Movement{{Name: "own"}}}, `movement "own" has no Start`},
		{speaking(event.IGMPReport), "has not made with event.Declare"},
		{speaking(0), "has not made with event.Declare"},
	} {
		_, err := c.additions.Load("lab", scenarios.Changes{})
		wantIn(t, fmt.Sprint(err), c.refusal)
	}
}
