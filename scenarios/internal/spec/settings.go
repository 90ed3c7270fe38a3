package spec

import (
	"time"

	"graftsim/protocols/setup"
	"graftsim/results"
	"graftsim/topology"
	"graftsim/topology/arena"
)

// Settings is one value for every key. Keys that need no file and no router's
// name go straight into Config; the other fields hold the rest.
type Settings struct {
	setup.Config

	Name         string
	Replications int
	Minimise     string
	Limits       []results.Limit
	Metrics      []string

	// One of these gives the topology, and the others are empty.
	Generate      topology.Spec
	TopologyFile  string
	InlineRouters []Router
	InlineLinks   []Link
	LinkDefaults  topology.Defaults

	HostsFile, ScriptFile, MovementFile string
	Recording                           arena.RecordingOptions

	Vision, Move       Length
	Rendezvous, Server string
	ReflectorRouters   []string
	NamedFaults        []Fault

	origin scope // generated, fromFile or inline: whichever was asked for last
}

func defaults() Settings {
	config := setup.Default()
	return Settings{
		Config: config, Name: "scenario", Replications: 1,
		Generate:     topology.Spec{Generator: "transit-stub", Routers: 50},
		LinkDefaults: topology.Defaults{Delay: 5 * time.Millisecond, Bandwidth: 1e9},
		Vision:       constant(config.Game.Vision.Expected()),
		Move:         constant(config.Game.Movement.Move.Expected()),
		origin:       generated,
	}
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
	for _, k := range keys {
		if k.scope.lacks(&given) != "" {
			k.initial.apply(s)
		}
	}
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
	case sc == simulated && s.MovementFile != "":
		return "movement.file gives the players and their movement"
	case sc == recorded && s.MovementFile == "":
		return "there is no movement.file"
	}
	return ""
}
