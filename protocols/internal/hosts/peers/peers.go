// Package peers is peer-to-peer, as in Bauer et al.: over IP multicast, or with a copy for each member.
package peers

import (
	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/peer"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
)

// Architecture is peer-to-peer.
var Architecture = hosts.Architecture{
	Kind:       peer.Kind,
	Transports: []setup.Transport{setup.IPMulticast, setup.Unicast},
	Check:      peer.Check,
	Forecast:   peer.Forecast,
	Source:     source,
	Start:      start,
}

func source(_ *setup.Config, scheme *grouping.Scheme, g hosts.Group) hosts.ID {
	return scheme.Label(g).Owner
}

func start(run *hosts.Run, machines []*hosts.Machine) (s hosts.System) {
	for _, m := range machines {
		if run.Config.UsesMulticast() {
			p := new(multicastPeer)
			p.Start(m, p)
			s.Players = append(s.Players, p)
		} else {
			p := new(meshPeer)
			p.Start(m, p)
			s.Players = append(s.Players, p)
		}
	}
	return s
}

// multicastPeer needs nothing more than a multicast group for each group.
type multicastPeer struct{ peer.Peer }

func (p *multicastPeer) Listen(g hosts.Group, on bool, why node.Cause) {
	p.ListenByIGMP(g, source(p.Run.Config, p.Run.Scheme, g), on, why)
}

func (p *multicastPeer) Carry(u *hosts.Update, g hosts.Group, why node.Cause) {
	p.SendUpdate(node.None, u, g, why)
}

func (p *multicastPeer) PrimeRouters(groups []hosts.Group) {
	for _, g := range groups {
		u := p.Discovery()
		p.Carry(u, g, node.Cause{})
		p.Meter().Release(u)
	}
}

// meshPeer sends a copy to each member that it knows of.
type meshPeer struct{ peer.Member }

func (p *meshPeer) Carry(u *hosts.Update, g hosts.Group, why node.Cause) {
	p.Heard(u, g)
	known := p.Roster(g)
	if known == nil {
		return
	}
	for _, member := range known.Listeners {
		if member != p.ID() {
			p.SendUpdate(member, u, g, why)
		}
	}
}
