package spec

import (
	"fmt"
	"slices"

	"graftsim/protocols/setup"
	"graftsim/results"
	"graftsim/topology"
	"graftsim/topology/arena"
	"graftsim/topology/recording"
)

// Settings is one value for every key. Those that a run reads are in Config,
// and the other fields hold those that loading uses up.
type Settings struct {
	setup.Config

	Name             string
	Replications     int
	FirstReplication int
	Minimise         string
	Maximise         string // at most one of the two is set
	Limits           []results.Limit
	Metrics          []string

	// One of these gives the topology, and the others are empty.
	Generate      topology.Spec
	TopologyFile  string
	InlineRouters []Router
	InlineLinks   []Link
	LinkDefaults  topology.Defaults

	HostsFile, ScriptFile, MovementFile string
	HostsRows, ScriptRows               []string // the lines of such a file, given in its place
	Recording                           recording.Options

	Rate        float64
	Speed       *arena.Distribution
	NamedFaults []Fault

	table  *Table
	given  layer // what the scenario and the command line said, in order
	origin scope // generated, fromFile or inline: whichever was asked for last
}

// lastGiven returns the value in force for a key, unless that is its default.
func (s *Settings) lastGiven(k *row) (assignment, bool) {
	for _, a := range slices.Backward(s.given) {
		if a.key == k || a.key.rival == k.Name {
			return a, a.key == k
		}
	}
	return assignment{}, false
}

// value returns a key's value. One that has yet to be resolved is as it was written.
func (s *Settings) value(k *row) value {
	if a, given := s.lastGiven(k); given && a.Resolve != nil && k.scope.lacks(s) == "" {
		return a.value
	}
	return k.Get(s)
}

// Inline reports whether the scenario lists its routers and links itself.
func (s *Settings) Inline() bool { return s.origin == inline }

// settleOrigin goes back to a generator once a file or a list has been emptied.
func (s *Settings) settleOrigin() {
	if s.origin == fromFile || len(s.InlineRouters)+len(s.InlineLinks) == 0 {
		s.origin = generated
	}
}

// dropUnused gives keys without effect their defaults, as the resolved scenario does by leaving them out.
func (s *Settings) dropUnused() {
	given := *s
	for _, k := range s.table.keys {
		if k.scope.lacks(&given) != "" {
			k.Default.Apply(s)
		}
	}
}

// Overruled returns a warning for each key that is off its default, but that another key leaves nothing to do.
func (s *Settings) Overruled() (warnings []string) {
	for _, a := range s.given {
		if last, _ := s.lastGiven(a.key); a.key.overruled == nil || last.TOML != a.TOML || a.isDefault() {
			continue
		}
		// Stored scenarios spell out the default of their day.
		if why := a.key.overruled(s); why != "" && unquoted(a.TOML) != formerly(1, s)[a.key.Name] {
			warnings = append(warnings, fmt.Sprintf("%s has no effect where %s", a.key.Name, why))
		}
	}
	return warnings
}

// Entry names the n-th table of a list, from 1, as in "fault: entry 2 (line 14)".
func (s *Settings) Entry(name string, n int) string {
	a, _ := s.lastGiven(s.table.find(name))
	return fmt.Sprintf("%s: entry %d%s", name, n, a.line(a.where.entry(n)))
}

// scope is the kind of run that a key concerns.
type scope uint8

const (
	everyRun scope = iota + 1
	studyWide
	generated
	fromFile
	inline
	game
	simulated // a game whose movement is not recorded
	recorded
	scopeEnd
)

// lacks says why the scope's keys have no effect on a run. It is empty if they have.
func (sc scope) lacks(s *Settings) string {
	isOrigin := sc == generated || sc == fromFile || sc == inline
	switch {
	case isOrigin && sc != s.origin && s.origin == fromFile:
		return "the topology comes from topology.file"
	case isOrigin && sc != s.origin && s.origin == inline:
		return "the topology is listed in the scenario"
	case isOrigin && sc != s.origin:
		return "the topology comes from topology.generator"
	case (sc == game || sc == simulated || sc == recorded) && s.ScriptFile != "":
		return "script.file replaces the game"
	case (sc == game || sc == simulated || sc == recorded) && len(s.ScriptRows) > 0:
		return "script.rows replaces the game"
	case sc == simulated && s.MovementFile != "":
		return "movement.file gives the players and their movement"
	case sc == recorded && s.MovementFile == "":
		return "there is no movement.file"
	}
	return ""
}
