// Package federation is the federated peer-to-peer of Bauer et al.: peers run the game, and each group's reflector
// copies its updates. By region, a peer uses its nearest reflector for every group, and a reflector with members
// joins the group at all the others.
package federation

import (
	"cmp"
	"errors"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/peer"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/key"
	"graftsim/protocols/setup"
	"graftsim/protocols/wire"
)

var kind = setup.Kind{Name: "federated", Transport: setup.Unicast, Provided: true}

// Architecture is federated peer-to-peer.
var Architecture = hosts.Architecture{
	Kind:       kind,
	Transports: []setup.Transport{setup.Unicast, setup.IPMulticast},
	Check:      check,
	Keys:       []key.Any{Reflectors, Routers},
	Forecast:   forecast,
	Providers:  providers,
	Source:     source,
	Start:      start,
}

var chosen = key.When("architecture.kind", kind.Name)

// The keys that only this architecture reads.
var (
	Reflectors = key.New("architecture.reflectors", key.Choice, 4, key.Integer(1, 10_000),
		"How many reflectors a federation has.", chosen, key.When("architecture.reflector_routers", "[]"))
	Routers = key.New("architecture.reflector_routers", key.Choice, nil, key.Routers(),
		"A reflector at each of these, instead of the number and the placement.", chosen)
)

// Mapping carries the table of each group's reflector.
var Mapping = wire.DeclareUDP(event.MessageType{Name: "session.mapping", Phrase: "a mapping"}, 52017)

func check(c *setup.Config) error {
	switch a := &c.Architecture; {
	case a.Input == setup.Distributed:
		return errors.New("architecture.input: a reflector gives newcomers the states that it has relayed, " +
			"so federated peers must send states, not inputs; use local")
	case a.Sharding == setup.ByZone:
		return errors.New("architecture.sharding: zones are for game servers; reflectors go by group, or by region")
	case a.Sharding == setup.ByRegion && c.UsesMulticast():
		return errors.New("architecture.sharding: a multicast group has one reflector, " +
			`so reflectors by region need architecture.transport = "unicast"`)
	}
	return peer.Check(c)
}

func reflectors(c *setup.Config) int {
	return cmp.Or(len(Routers.Get(c.Values)), Reflectors.Get(c.Values))
}

func source(c *setup.Config, _ *grouping.Scheme, g hosts.Group) hosts.ID {
	return hosts.ID(c.Game.Players + int(g)%reflectors(c))
}

func forecast(c *setup.Config, size hosts.Size) hosts.Forecast {
	f := hosts.Forecast{Updates: size.Sends, Unicasts: size.Sends, Receptions: size.Sends * size.Audience}
	count, copies := float64(reflectors(c)), f.Receptions
	if c.Architecture.Sharding == setup.ByRegion {
		copies += size.Sends * min(count-1, size.Audience)
		// A reflector tells all others of a group's first member.
		f.ToldOfEachJoin = (count - 1) / (1 + size.Audience/count)
	}
	if c.UsesMulticast() {
		copies = size.Sends
	} else {
		f.Unicasts += copies
	}
	f.Senders = hosts.Senders{
		Name: "each reflector", Remedy: "architecture.server_cpu or architecture.server_bandwidth", Hosts: count,
		Packets: copies, Bytes: copies * float64(c.Game.UpdateBytes+node.UDPOverhead),
		Busy: (size.Sends + copies) * c.Cost.UpdateMessage * c.Architecture.ServerCPU.Seconds(),
	}
	return f
}

// providers returns the reflectors, then the control server.
func providers(c *setup.Config, players []setup.Host) []event.Node {
	routers, control := Routers.Get(c.Values), c.Architecture.Server
	if len(routers) == 0 {
		routers = hosts.Place(c, reflectors(c), players)
	}
	if control == setup.Centre {
		control = c.Network.CentreBy(c.Metric)
	}
	return append(hosts.Named(event.Reflector, routers), event.Node{Name: "server", Role: event.Server, Router: int32(control)})
}

func start(run *hosts.Run, machines []*hosts.Machine) (s hosts.System) {
	var nearest [][]hosts.ID
	count := reflectors(run.Config)
	if run.Config.Architecture.Sharding == setup.ByRegion {
		nearest = run.RankProviders(count)
	}
	for _, m := range machines[:run.Players()] {
		p := &federatedPeer{reflectors: hosts.ID(count), nearest: nearest}
		p.Start(m, p)
		s.Players = append(s.Players, p)
	}
	for _, m := range machines[run.Players():] {
		m.Role = &reflector{Machine: m, nearest: nearest}
	}
	last := len(machines) - 1
	s.Billed = machines[run.Players():last] // the control server does not play
	for _, m := range s.Billed {
		machines[last].Post(m.ID(), mapping{run.Scheme.Count()}, node.Cause{Motive: node.Periodic})
	}
	return s
}

// mapping is the table of each group's reflector.
type mapping struct{ groups int }

// mappingBytes is one group's entry.
const mappingBytes = 2

// Envelope leaves the table free of processing, as the paper does.
func (m mapping) Envelope(c *setup.Config) hosts.Envelope {
	bytes := mappingBytes*m.groups + hosts.AddressBytes*reflectors(c)
	return hosts.Envelope{Kind: Mapping, Group: node.None, Bytes: bytes}
}
