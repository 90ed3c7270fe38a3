// Package overlay is multicast without the routers' help, after ALMI (Pendarakis, Shi, Verma and Waldvogel).
// Peers pass updates on along a tree for each group, which its leader makes from the delays that members report.
package overlay

import (
	"fmt"
	"slices"

	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/peer"
	"graftsim/protocols/key"
	"graftsim/protocols/setup"
)

// Transport is its value of architecture.transport.
const Transport setup.Transport = "overlay"

// Fanout bounds a tree's degree. With less than 2 no tree could have three members.
var Fanout = key.New("overlay.fanout", key.Choice, 4, key.Integer(2, 1000),
	"The most neighbours that a peer has in one group's tree.", key.When("architecture.transport", string(Transport)))

// Architecture is peer-to-peer over an overlay.
var Architecture = hosts.Architecture{
	Kind:       peer.Kind,
	Transports: []setup.Transport{Transport},
	Keys:       []key.Any{Fanout},
	Check:      peer.Check,
	Forecast:   peer.Forecast, // a tree has as many copies as a mesh
	Start:      start,
}

func start(run *hosts.Run, machines []*hosts.Machine) (s hosts.System) {
	var relays []*relay
	for _, m := range machines {
		p := newRelay(m, Fanout.Get(run.Config.Values))
		relays, s.Players = append(relays, p), append(s.Players, p)
	}
	s.Audit = func(connected hosts.Connected) error { return audit(relays, connected) }
	return s
}

// audit checks that each tree spans its members within the fan-out and, unless
// some peer is cut off, that every listener is in its leader's tree and knows that one.
func audit(relays []*relay, connected hosts.Connected) error {
	latest := map[hosts.Group]*tree{}
	for _, leader := range relays {
		for g, roster := range leader.Led() {
			latest[g] = treeOf(roster)
			if t := latest[g]; t != nil && !t.isTree(leader.fanout) {
				return fmt.Errorf("the overlay of group %d is no tree within the fan-out: %v", g, t.neighbours)
			}
		}
	}
	if slices.ContainsFunc(relays, func(p *relay) bool { return !connected(0, p.ID()) }) {
		return nil
	}
	for _, p := range relays {
		for _, g := range p.Grouping().Groups() {
			if t := latest[g]; t == nil || t.seatOf(p.ID()) == noSeat || treeOf(p.Roster(g)) != t {
				return fmt.Errorf("the settled overlay of group %d does not reach player %d", g, p.ID())
			}
		}
	}
	return nil
}
