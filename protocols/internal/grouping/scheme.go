package grouping

import (
	"errors"
	"fmt"
	"slices"

	"graftsim/engine"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/strategy"
)

// maxAddedGroups is about as many as the finest grid has. Each group takes memory, used or not.
const maxAddedGroups = 1 << 21

// Scheme is a run's strategy, with what its players share.
type Scheme struct {
	*Rules
	// Discovers says that the strategy needs discovery messages.
	Discovers bool
	// Abstract is set if the groups have nothing to do with the playing area, and themselves decide relevance.
	Abstract *Abstract

	strategy strategy.Strategy
	refusal  error // of an added strategy, for which another then stands in until the first login ends the run
	vision   []float64
	senders  []int32 // by group: the players that send to it, as of the last window's end
}

// NewScheme returns the scheme of a run whose players have these radii of vision.
func NewScheme(c *setup.Config, vision []float64) *Scheme {
	s := &Scheme{Rules: newRules(c, len(vision), slices.Max(vision)), vision: vision}
	s.makeStrategy(c)
	s.senders = make([]int32, s.Count())
	return s
}

func newRules(c *setup.Config, players int, maxVision float64) *Rules {
	r := &Rules{
		Grouping: c.Grouping, Seed: engine.Seed{Value: c.Seed, Replication: c.Replication},
		Players: players, MaxVision: maxVision, StepTime: c.Game.Step, Tiling: TilingOf(c.Grouping),
		Lockstep: c.Game.Phase == setup.Lockstep && !c.Architecture.Kind.Served,
	}
	if r.Tiling == nil {
		r.FarEvery = 1
	}
	if r.Strategy == setup.Broadcast {
		r.Margin = 0
	}
	return r
}

func (s *Scheme) makeStrategy(c *setup.Config) {
	if c.AddedStrategy == nil {
		s.strategy = strategies()[s.Strategy].make(s)
	} else {
		s.strategy, s.refusal = s.added(c)
	}
	if s.refusal != nil {
		s.strategy = newBroadcast(s)
	}
	s.Discovers = s.strategy.Discovers
}

func (r *Rules) added(c *setup.Config) (strategy.Strategy, error) {
	s, err := c.AddedStrategy(strategy.Game{
		Players: r.Players, MaxVision: r.MaxVision, Step: r.StepTime, Lockstep: r.Lockstep, Grid: r.Grid,
		Margin: r.Margin,
	})
	switch {
	case err != nil:
	case s.Login == nil && s.LoginReader == nil:
		err = errors.New("it has no Login")
	case s.Login != nil && s.LoginReader != nil:
		err = errors.New("it has both Login and LoginReader")
	case s.LoginReader != nil && c.Architecture.Kind.Served:
		err = fmt.Errorf("its players send each other messages, but under %s the server does their grouping",
			c.Architecture.Kind)
	case s.Groups < 0 || s.Groups == 0 && !s.OwnGroups || s.Groups > maxAddedGroups:
		err = fmt.Errorf("it has %d groups, and may have 1 to %d", s.Groups, maxAddedGroups)
	}
	if err != nil {
		return s, r.blame(err)
	}
	return s, nil
}

func (r *Rules) blame(err error) error {
	return fmt.Errorf("grouping.strategy: %s: %w", r.Strategy, err)
}

// Check refuses a strategy that does not exist, or an added one that fails its rehearsal.
func Check(c *setup.Config) error {
	switch name := c.Grouping.Strategy; {
	case c.AddedStrategy == nil && !Known(name):
		return fmt.Errorf("grouping.strategy: there is no %q", name)
	case c.AddedStrategy == nil:
		return nil
	case Known(name):
		return fmt.Errorf("grouping.strategy: %q is built in, so an added strategy needs another name", name)
	}
	_, err := Rehearse(c)
	return err
}

// Count is the number of groups.
func (s *Scheme) Count() int {
	if s.strategy.OwnGroups {
		return s.strategy.Groups + s.layers()*s.Players
	}
	return s.strategy.Groups
}

// isShared reports whether a group is not one player's own.
func (s *Scheme) isShared(g Group) bool { return int(g) < s.strategy.Groups }

// Label says what a group stands for.
func (s *Scheme) Label(g Group) Label {
	switch own := int(g) - s.strategy.Groups; {
	case own >= 0:
		return Label{Cell: node.None, Owner: node.HostID(own % s.Players), Detail: own >= s.Players}
	case s.Tiling != nil:
		cells := int32(s.Tiling.Cells())
		return Label{Cell: int32(g) % cells, Owner: node.None, Detail: int32(g) >= cells}
	}
	return Label{Cell: node.None, Owner: node.None}
}

// Senders is the number of players that send their updates to a group.
func (s *Scheme) Senders(g Group) int { return int(s.senders[g]) }
