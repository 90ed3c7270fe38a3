package arena

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// readBonnMotion reads a line of "t x y" triples for each node.
func (t *trace) readBonnMotion(text io.Reader) error {
	return t.eachLine(text, func(line string) error {
		name := strconv.Itoa(len(t.players))
		var triple [3]float64
		count := 0
		for word := range strings.FieldsSeq(line) {
			var err error
			if triple[count%3], err = parseNumber(word); err != nil {
				return err
			}
			if count++; count%3 == 0 {
				if err := t.addWaypoint(name, sample{seconds: triple[0], Point: Point{triple[1], triple[2]}}); err != nil {
					return err
				}
			}
		}
		if count%3 != 0 {
			return errors.New(`a line must hold whole "t x y" triples; is it cut off, or three-dimensional?`)
		}
		// A lone waypoint is how BonnMotion writes a node that never moves.
		if count == 3 {
			t.players[len(t.players)-1].samples[0].then = jump
		}
		return nil
	})
}

func (t *trace) addWaypoint(name string, s sample) error {
	player, err := t.player(name)
	if err != nil {
		return err
	}
	if last := len(player.samples) - 1; last >= 0 && s.seconds < player.samples[last].seconds {
		return fmt.Errorf(`the time goes back from %g to %g; a line must hold "t x y" triples in order of time`, player.samples[last].seconds, s.seconds)
	}
	player.samples = append(player.samples, s)
	return checkTime(s.seconds)
}
