package game

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/architecture"
	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/network"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
	"graftsim/topology/arena"
)

// puppet is a player or a server that sends nothing, and notes what the game has it do.
type puppet struct {
	*hosts.Machine
	grouping *grouping.Player
	npcs     []hosts.ID
	log      []string // as in "150 play2": the millisecond, and an update of step 2
	updates  []*hosts.Update
	groups   [][]node.Group // after each move, and at each update
	primed   [][]node.Group
	heard    [][]hosts.ID // the audience of each event
}

func (p *puppet) note(what ...any) {
	p.log = append(p.log, fmt.Sprint(p.Elapsed().Milliseconds(), " ")+fmt.Sprint(what...))
}

func (p *puppet) noteGroups() {
	p.groups = append(p.groups, slices.Sorted(slices.Values(p.grouping.Groups())))
}

func (p *puppet) Move(step int32, pose arena.Pose, why node.Cause) {
	p.note(map[bool]string{true: "move", false: "out"}[pose.Present], step)
	p.grouping.Move(step, pose, why)
	p.noteGroups()
}

func (p *puppet) Play(u *hosts.Update, _ node.Cause) {
	p.note("play", u.Step)
	p.updates = append(p.updates, u)
	p.noteGroups()
}

func (p *puppet) PrimeRouters(groups []node.Group) {
	p.note("prime")
	p.primed = append(p.primed, slices.Sorted(slices.Values(groups)))
}

func (p *puppet) Emit(audience []hosts.ID, _ node.Cause) {
	p.heard = append(p.heard, slices.Sorted(slices.Values(audience)))
}

func (p *puppet) Announce(node.Cause)                   { p.note("announce") }
func (p *puppet) Grouping() *grouping.Player            { return p.grouping }
func (p *puppet) NPCs() []hosts.ID                      { return p.npcs }
func (p *puppet) PlayNPC(u *hosts.Update, _ node.Cause) { p.updates = append(p.updates, u) }

func (*puppet) Subscribe(*grouping.Player, node.Group, bool, node.Cause) {}
func (*puppet) Address(*grouping.Player, node.Group, bool, node.Cause)   {}

func (p *puppet) want(t *testing.T, lines ...string) {
	t.Helper()
	if got, want := strings.Join(p.log, ", "), strings.Join(lines, ", "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// show is two steps of 600 ms with updates after 150, 300 and 450, in cells on a grid of two. Players see 0.01 far.
func show(players int) *setup.Config {
	c := setuptest.Plain()
	c.Network = &topology.Network{Routers: make([]topology.Router, 1)}
	c.Architecture.Kind = setup.Kind{Name: "puppets", Transport: setup.Unicast}
	c.Warmup, c.Duration, c.Game.Step, c.Game.MessagesPerStep = 0, 1200*ms, 600*ms, 3
	c.Game.Players, c.Game.Phase, c.Game.Vision = players, setup.Staggered, arena.Constant(0.01)
	c.Grouping.Strategy, c.Grouping.Grid = setup.Cell, 2
	return &c
}

// perform plays a game whose players all move so long into each step. The last puppet is a server with all the NPCs.
func perform(t *testing.T, c *setup.Config, offset time.Duration, past Past) (g *Game, puppets []*puppet) {
	t.Helper()
	built := architecture.List
	t.Cleanup(func() { architecture.List = built })
	architecture.List = []*hosts.Architecture{{
		Kind: c.Architecture.Kind, Transports: []setup.Transport{setup.Unicast},
		Providers: func(*setup.Config, []setup.Host) []event.Node { return hosts.Named(event.Server, []int{0}) },
		Start: func(run *hosts.Run, machines []*hosts.Machine) (s hosts.System) {
			for _, m := range machines[:run.Players()] {
				p := &puppet{Machine: m}
				p.grouping = run.Scheme.NewPlayer(m.ID(), p)
				puppets, s.Players = append(puppets, p), append(s.Players, p)
			}
			server := &puppet{Machine: machines[run.Players()]}
			puppets, s.NPCServers = append(puppets, server), []hosts.NPCServer{server}
			s.DealNPCs = func(poses []arena.Pose) {
				for i := range hosts.ID(len(poses)) {
					server.npcs = append(server.npcs, run.Players()+i)
				}
			}
			return s
		},
	}}
	g = New(c)
	for p := range c.Game.Players {
		g.offsets[p] = offset
	}
	n := network.New(c, network.Options{Hosts: g.Hosts(), Groups: g.Groups()})
	t.Cleanup(n.Close)
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	must(g.DrawPast(t.Context(), past))
	zero := time.Duration(past.Played()) * c.Game.Step
	if n.Begin(zero); zero > 0 {
		n.Do(func() { g.PlayPast(n) })
		must(n.RunFor(zero))
	}
	n.Do(func() { g.Start(n) })
	must(n.RunFor(c.End() + 2*c.Game.Step))
	return g, puppets
}

// recorded has the players follow these tracks.
func recorded(c *setup.Config, tracks ...[]arena.Fix) {
	c.Game.Movement.Recording = arena.NewRecording(make([]string, len(tracks)), tracks, arena.Point{X: 1, Y: 1})
}

// tour is a track through the middle of one cell in each step of 600 ms, or out of the game for -1.
func tour(cells ...int) (track []arena.Fix) {
	for step, cell := range cells {
		at := arena.Point{X: 0.25 + float64(cell%2)/2, Y: 0.25 + float64(cell/2)/2}
		fix := arena.Fix{Point: at, At: time.Duration(step) * 600 * ms, Then: arena.Jump}
		if cell < 0 {
			fix.At, fix.Then = fix.At-1, arena.Vanish
		}
		track = append(track, fix)
	}
	return track
}
