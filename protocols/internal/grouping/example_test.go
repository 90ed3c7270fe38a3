package grouping

import (
	"fmt"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
	"graftsim/topology"
	"graftsim/topology/arena"
)

// stripes cuts the area into upright bands. A player sends to its own, and listens to all that it can see into.
type stripes struct{ *Table }

func newStripes(t *Table) Strategy { return stripes{t} }

func (s stripes) Groups() int { return s.Grid }

func (stripes) Label(Group) Label { return Label{Cell: ipnet.None, Owner: ipnet.None} }

func (s stripes) band(x float64) Group { return Group(min(max(int(x*float64(s.Grid)), 0), s.Grid-1)) }

func (s stripes) Move(p Player) {
	var wanted []Group
	for g := s.band(s.At[p].X - s.Vision[p]); g <= s.band(s.At[p].X+s.Vision[p]); g++ {
		wanted = append(wanted, g)
	}
	s.Members.Select(p, Group(s.Grid), wanted)
}

func (s stripes) Destinations(p Player, _ bool, into []Group) []Group {
	return append(into, s.band(s.At[p].X))
}

type printer struct{}

func (printer) Subscribe(_ Player, g Group, on bool) { fmt.Println("listen to", g, on) }

func (printer) Address(_ Player, g Group, on bool) { fmt.Println("send to", g, on) }

// A new strategy, which docs/strategies.md shows.
func Example_stripes() {
	c, sim := setup.Default(), engine.New()
	c.Network = &topology.Network{Routers: []topology.Router{{Name: "r"}}}
	m := newManager(sim, &c, []float64{0.1}, newStripes)
	m.Attach(ipnet.New(sim, &c, []event.Node{{Role: event.Player}}, m.Groups()), printer{})
	m.Move(0, 0, arena.Pose{Point: arena.Point{X: 0.05}, Present: true})
	m.Move(0, 1, arena.Pose{Point: arena.Point{X: 0.25}, Present: true})
	// Output:
	// listen to 0 true
	// listen to 1 true
	// send to 0 true
	// listen to 0 false
	// listen to 2 true
	// listen to 3 true
	// send to 0 false
	// send to 2 true
}
