package arena

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"

	"graftsim/internal/table"
)

// Positions in the result of columns.
const (
	playerColumn = iota
	timeColumn
	xColumn
	yColumn
)

const layoutNeeded = "Movement needs one row for each player and time, such as \"player,time_s,x,y\"; " +
	"reshape a file that has columns for each player. Other column names go in movement.player_column, " +
	"time_column, x_column and y_column. A column of frames or ticks needs movement.frame_rate or time_unit"

// notSeconds matches names, reduced by table.Key, of columns in another unit.
var notSeconds = regexp.MustCompile(`frame|tick|milli|micro|nano|minute|^(t|time|timestamp)?(ms|us|ns|min)$`)

var summaryRow = regexp.MustCompile(`^(total|grandtotal|sum|average|mean)$`)

func (o RecordingOptions) hasTimeUnit() bool { return o.TimeUnit > 0 || o.FrameRate > 0 }

func (o RecordingOptions) columns() []table.Column {
	column := func(given, usual string, aliases ...string) table.Column {
		if given != "" {
			return table.Column{Name: given}
		}
		return table.Column{Name: usual, Aliases: aliases}
	}
	time := column(o.Time, "time_s", "time", "t", "seconds")
	if o.hasTimeUnit() {
		time = column(o.Time, "time", "t", "frame", "tick", "timestamp", "time_ms", "time_s")
	}
	return []table.Column{column(o.Player, "player", "player_id", "id"), time, column(o.X, "x"), column(o.Y, "y")}
}

func (o RecordingOptions) secondsPerUnit() (float64, error) {
	switch {
	case o.TimeUnit > 0 && o.FrameRate > 0:
		return 0, errors.New("give movement.time_unit or movement.frame_rate, not both")
	case o.FrameRate > 0:
		return 1 / o.FrameRate, nil
	case o.TimeUnit > 0:
		return o.TimeUnit.Seconds(), nil
	case notSeconds.MatchString(table.Key(o.Time)):
		return 0, fmt.Errorf("the column %q does not look like seconds; set movement.time_unit or movement.frame_rate", o.Time)
	}
	return 1, nil
}

func (t *trace) readCSV(text io.Reader) error {
	unit, err := t.secondsPerUnit()
	if err != nil {
		return fmt.Errorf("%s: %w", t.path, err)
	}
	rows, err := table.NewReader(t.path, text, t.columns()...)
	if err != nil {
		return fmt.Errorf("%w. %s", err, layoutNeeded)
	}
	earliest := math.Inf(1)
	for rows.Next() {
		name, s, err := readRow(rows)
		if err != nil {
			return err
		}
		player, err := t.player(name)
		if err != nil {
			return rows.Errorf("%w", err)
		}
		player.samples, earliest = append(player.samples, s), min(earliest, s.seconds)
	}
	if err := rows.Err(); err != nil {
		return err
	}
	for _, player := range t.players {
		if len(player.samples) == 1 && summaryRow.MatchString(table.Key(player.name)) {
			return fmt.Errorf("%s:%d: %q looks like a row of totals, not a player; remove it", t.path, player.samples[0].line, player.name)
		}
		if err := t.putInOrder(player, earliest, unit); err != nil {
			return err
		}
	}
	t.players = slices.DeleteFunc(t.players, func(player *history) bool { return len(player.samples) == 0 })
	t.markGaps()
	return t.markTeleports()
}

// readRow leaves the time in the file's unit.
func readRow(rows *table.Reader) (name string, s sample, err error) {
	if name, err = rows.Name(playerColumn); err != nil {
		return "", s, err
	}
	s.line = int32(rows.Line())
	if s.seconds, err = rows.Float(timeColumn); err != nil {
		return "", s, err
	}
	if s.blank = isBlank(rows.Text(xColumn)) && isBlank(rows.Text(yColumn)); s.blank {
		return name, s, nil
	}
	if s.X, err = rows.Float(xColumn); err != nil {
		return "", s, err
	}
	if s.Y, err = rows.Float(yColumn); err == nil && max(math.Abs(s.X), math.Abs(s.Y)) > maxMagnitude {
		err = rows.Errorf("the position %g, %g is too far out", s.X, s.Y)
	}
	return name, s, err
}

// isBlank knows how R, NumPy and databases write a missing value.
func isBlank(cell string) bool {
	switch cell {
	case "", "NA", "NaN", "nan", "NULL", "null":
		return true
	}
	return false
}

// putInOrder sorts a player's rows, counts their times in seconds from the
// earliest, and turns blank rows into absences.
func (t *trace) putInOrder(player *history, earliest, unit float64) error {
	slices.SortFunc(player.samples, func(a, b sample) int { return cmp.Or(cmp.Compare(a.seconds, b.seconds), int(a.line-b.line)) })
	kept := player.samples[:0]
	var last sample
	for i, s := range player.samples {
		if i > 0 && s.seconds == last.seconds {
			if s.Point != last.Point || s.blank != last.blank {
				return fmt.Errorf("%s:%d: player %.40q has another position at this same time on line %d", t.path, s.line, player.name, last.line)
			}
			continue
		}
		last, s.seconds = s, (s.seconds-earliest)*unit
		if !(s.seconds <= maxSeconds) {
			return fmt.Errorf("%s:%d: this row is more than a year after the earliest; check it and movement.time_unit", t.path, s.line)
		}
		if !s.blank {
			kept = append(kept, s)
		} else if len(kept) > 0 {
			kept[len(kept)-1].then = vanish
		}
	}
	player.samples = kept
	return nil
}

// eachGlide visits each pair of samples between which a player still glides.
func (t *trace) eachGlide(visit func(from *sample, seconds, distance float64)) {
	for _, player := range t.players {
		for i := range len(player.samples) - 1 {
			if from, to := &player.samples[i], player.samples[i+1]; from.then == glide {
				visit(from, to.seconds-from.seconds, math.Sqrt(from.squaredDistance(to.Point)))
			}
		}
	}
}

// usual returns the median, over all glides, of a measure's positive values.
func (t *trace) usual(measure func(seconds, distance float64) float64) float64 {
	var values []float64
	t.eachGlide(func(_ *sample, seconds, distance float64) {
		if value := measure(seconds, distance); value > 0 {
			values = append(values, value)
		}
	})
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

func (t *trace) markGaps() {
	const halfMicrosecond = 5e-7
	longest, gaps := t.MaxGap.Seconds(), 0
	if t.MaxGap == 0 {
		longest = max(2, 5*t.usual(func(seconds, _ float64) float64 { return seconds }))
	}
	t.eachGlide(func(from *sample, seconds, _ float64) {
		if seconds > longest+halfMicrosecond {
			from.then = vanish
			gaps++
		}
	})
	if gaps > 0 && t.MaxGap == 0 {
		t.warn("players are absent during gaps of more than %.4g s between their rows (%d in all); movement.max_gap changes that", longest, gaps)
	}
}

func (t *trace) markTeleports() error {
	low, high, err := t.area()
	if err != nil {
		return err
	}
	side, jumps := longerSide(low, high), 0
	fastest, shortest := t.TeleportSpeed*side, 0.0
	if t.TeleportSpeed == 0 {
		fastest, shortest = 10*t.usual(func(seconds, distance float64) float64 { return distance / seconds }), side/10
	}
	t.eachGlide(func(from *sample, seconds, distance float64) {
		if distance > max(fastest*seconds, shortest) {
			from.then = jump
			jumps++
		}
	})
	if jumps > 0 && t.TeleportSpeed == 0 {
		t.warn("moves faster than %.3g sides of the area a second are teleports (%d in all); movement.teleport_speed changes that", fastest/side, jumps)
	}
	return nil
}
