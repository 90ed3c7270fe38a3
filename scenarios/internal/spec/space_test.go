package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/key"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

func TestABillionCombinationsAreWalkedByAxis(t *testing.T) {
	s := parse(t, "format = 2", "game.players=1..1000", "grouping.grid=1..1000", "grouping.linger=1ms..1s:1ms")
	if err := s.CheckSize(); s.Size() != 1e9 || err == nil || !strings.Contains(err.Error(), "this one has 1000000000") {
		t.Errorf("the size is %v: %v", s.Size(), err)
	}
	axes := s.Axes()
	if len(axes) != 3 || axes[0].Role != key.Condition || axes[1].Role != key.Choice || !axes[2].Numeric || axes[2].Values[999].String() != "1s" {
		t.Errorf("the axes are %.200v", fmt.Sprint(axes))
	}
	point := []int{999, 6, 249}
	got, parameters := s.At(point)
	if got.Game.Players != 1000 || got.Grouping.Grid != 7 || Label(parameters) != "game.players=1000, grouping.grid=7, grouping.linger=250ms" {
		t.Errorf("got %v", parameters)
	}
	if pinned, none := parse(t, s.Pinned(point).Resolved(same)).Combination(0); len(none) > 0 || !slices.Equal(pinned.Fingerprint(same), got.Fingerprint(same)) {
		t.Errorf("the pinned scenario gives %s", pinned.Fingerprint(same))
	}
}

func TestAConflictInOneCombinationIsFound(t *testing.T) {
	_, err := Parse(source("", "seed=1..1000", `movement.file=["", "m.csv"]`, "game.players=1..1000", "grouping.grid=1..1000"))
	if err == nil || !strings.Contains(err.Error(), "game.players cannot be swept") {
		t.Errorf("got %v", err)
	}
}

func TestVariantsAreAConditionUnlessOneChooses(t *testing.T) {
	for text, want := range map[string][]string{
		study: {"seed"},
		"variant = [{name = 'a'}, {name = 'b', game.players = 5}]": {"variant"},
	} {
		if got := parse(t, text).Conditions(); !slices.Equal(got, want) {
			t.Errorf("the conditions are %q, want %q", got, want)
		}
	}
}

func TestAddedKeysAreCheckedSweptAndStored(t *testing.T) {
	depth := key.New("quadtree.depth", key.Choice, 4, key.Integer(1, 8), "")
	tide := key.New("movement.tide", key.Condition, time.Minute, key.Duration(0, time.Hour), "")
	split := key.New("quadtree.split", key.Choice, "even", key.OneOf("even", "median"), "")
	table, err := NewTable(Additions{
		Keys:  []key.Any{depth, tide, split},
		Names: setup.Names{Strategies: []setup.Strategy{"quadtree"}, Movements: []arena.Model{"tides"}},
		CheckMetric: func(name string) error {
			return map[bool]error{false: errors.New("not mine")}[name == "quadtree.leaves"]
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	with := func(text string, flags ...string) (*Scenario, error) {
		from := source(text, flags...)
		from.Table = table
		return Parse(from)
	}
	const text = "grouping.strategy = 'quadtree'\nmovement = {model = 'tides', tide = '2s'}\ngoal.minimise = 'quadtree.leaves'"
	s, err := with(text, "quadtree.depth=2..3")
	if err == nil {
		s, err = with(s.Resolved(same))
	}
	if err != nil {
		t.Fatal(err)
	}
	a, _ := s.Combination(0)
	b, _ := s.Combination(1)
	if got := fmt.Sprintln(depth.Get(a.Values), depth.Get(b.Values), tide.Get(b.Values), split.Get(b.Values), b.Grouping.Strategy, b.Game.Movement.Model); got != "2 3 2s even quadtree tides\n" {
		t.Errorf("got %s", got)
	}
	if slices.Equal(a.Fingerprint(same), b.Fingerprint(same)) {
		t.Error("two depths have one fingerprint")
	}
	for text, want := range map[string]string{"quadtree.depth = 9": "outside the range 1 to 8", "quadtree.dept = 1": `did you mean "quadtree.depth"`} {
		if _, err := with(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
	if _, err := Parse(source("grouping.strategy = 'quadtree'")); err == nil {
		t.Error("the additions reached the built-in table")
	}
}

func TestBadAdditionsAreRefused(t *testing.T) {
	for i, a := range []Additions{
		{Names: setup.Names{Strategies: []setup.Strategy{"cell"}}},
		{Names: setup.Names{Movements: []arena.Model{"a", "a"}}},
		{Names: setup.Names{Strategies: []setup.Strategy{"Quad Tree"}}},
		{Keys: []key.Any{key.New("grouping.grid", key.Choice, false, key.Boolean(), "")}},
		{Keys: []key.Any{key.New("seed.odd", key.Choice, false, key.Boolean(), "")}},
		{Keys: []key.Any{key.New("sweep.odd", key.Choice, false, key.Boolean(), "")}},
		{Names: setup.Names{Protocols: []setup.Protocol{"dvmrp"}}},
		{Keys: []key.Any{key.New("a.b", key.Choice, false, key.Boolean(), "", key.When("no.such", "x"))}},
		{Keys: []key.Any{key.New("a.b", key.Choice, false, key.Boolean(), "", key.When("multicast.routing", "convergd"))}},
		{Keys: []key.Any{key.New("a.b", key.Choice, false, key.Boolean(), "", key.Unless("game.step", "1000ms"))}},
		{Keys: []key.Any{key.New("a.b", key.Choice, false, key.Boolean(), "", key.Formerly("7"))}},
		{Keys: []key.Any{key.New("a.b", key.Choice, "X", key.OneOf("x", "y"), "")}},
		{Keys: []key.Any{key.New("odd", key.Choice, false, key.Boolean(), "")}},
		{Keys: []key.Any{key.New("a.b", 0, false, key.Boolean(), "")}},
		{Keys: []key.Any{key.New("a.b", key.Choice, 2, key.Number(0, 1), "")}},
	} {
		if _, err := NewTable(a); err == nil {
			t.Errorf("the additions %d were taken", i)
		}
	}
}

func TestAnAddedKeyFollowsItsHeadingAndANewHeadingPrecedesTheReport(t *testing.T) {
	flag := func(name string) key.Any { return key.New(name, key.Choice, false, key.Boolean(), "") }
	table, err := NewTable(Additions{Keys: []key.Any{flag("mine.a"), flag("goal.b")}})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, k := range table.Keys() {
		names = append(names, k.Name)
	}
	for _, pair := range []string{" mine.a report.", " goal.limits goal.b "} {
		if !strings.Contains(strings.Join(names, " "), pair) {
			t.Errorf("%q is not among %v", pair, names)
		}
	}
}
