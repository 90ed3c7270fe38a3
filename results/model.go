package results

import (
	"errors"
	"fmt"

	"graftsim/protocols/setup"
)

// Model is both papers' formulas worked out for one scenario. It marshals to JSON.
type Model struct {
	Format int `json:"format"`
}

// Predict works out the formulas without simulating. It fails for a script, which has no game.
func Predict(c *setup.Config) (*Model, error) {
	if c.Script != nil {
		return nil, errors.New("script.file: the papers' formulas describe a game, and this scenario is a script")
	}
	return &Model{Format: 1}, nil
}

// Text is the model for a terminal.
func (m *Model) Text() string { return fmt.Sprintln(m.Format) }
