package peer

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/setup"
	"graftsim/protocols/strategy"
)

type word string

func (w word) Bytes() int { return len(w) }

// greeter, as player 1, writes to player 0 as it moves.
type greeter struct {
	strategy.Messenger
	read func(from int, m strategy.Message)
}

func (g greeter) Move() {
	if g.ID() == 1 {
		g.Send(0, word("hello"))
	}
}

func (greeter) Destinations(into []int) []int       { return into }
func (g greeter) Read(from int, m strategy.Message) { g.read(from, m) }

func TestAStrategysMessageIsASessionMessageOfItsSize(t *testing.T) {
	var read []any
	w, _ := start(t, 2, func(c *setup.Config) {
		c.Grouping.Strategy, c.Game.Continuous = "greeter", false
		c.AddedStrategy = func(strategy.Game) (strategy.Strategy, error) {
			return strategy.Strategy{Groups: 1, LoginReader: func(p strategy.Messenger) strategy.Reader {
				return greeter{p, func(from int, m strategy.Message) { read = append(read, p.Now(), from, m) }}
			}}, nil
		}
	})
	w.Play(1)
	want, sizes := []any{10 * time.Millisecond, 1, word("hello")}, w.Sizes(strategyMessage, 0)
	if !slices.Equal(read, want) || !slices.Equal(sizes, []int{40 + 5}) {
		t.Errorf("read %v in %v bytes, want %v in 45", read, sizes, want)
	}
	w.Close()
}
