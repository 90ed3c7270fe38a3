// Package architecture carries a strategy's groups: by IP multicast, between
// peers, through a server or through reflectors, as in Bauer et al. Every message
// is a real packet, and processing is charged to the host where it happens.
package architecture

import (
	"fmt"
	"slices"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/delivery"
	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

type (
	host  = ipnet.Host
	group = ipnet.Group
)

// Architecture is what the game's clock drives.
type Architecture interface {
	ipnet.Application
	grouping.Carrier
	// Move begins a player's step.
	Move(p host, step int32, pose arena.Pose)
	// Announce sends a player's discovery message, if it has one.
	Announce(p host)
	// Play sends an update that a player has made.
	Play(u *delivery.Update)
	// Close enters the hosts' loads in the Outcome.
	Close()
	// Audit checks, once all has landed, that nothing is left over.
	Audit() error
}

// Provider is a host that the game's provider runs.
type Provider struct {
	Name   string
	Role   event.Role
	Router ipnet.Router
}

// Providers returns the hosts that follow the players': a server, or reflectors and their control server.
func Providers(c *setup.Config) []Provider {
	a := &c.Architecture
	if a.Kind == setup.PeerToPeer {
		return nil
	}
	server := Provider{Name: "server", Role: event.Server, Router: ipnet.Router(a.Server)}
	if a.Server == setup.Centre {
		server.Router = ipnet.Router(c.Network.Centre())
	}
	var providers []Provider
	if a.Kind == setup.Federated {
		for i, r := range reflectorRouters(c) {
			providers = append(providers, Provider{Name: fmt.Sprint("reflector", i), Role: event.Reflector, Router: ipnet.Router(r)})
		}
	}
	return append(providers, server)
}

func reflectorRouters(c *setup.Config) []int {
	switch a := &c.Architecture; {
	case len(a.ReflectorRouters) > 0:
		return a.ReflectorRouters
	case a.Placement == setup.Centred:
		return slices.Repeat([]int{c.Network.Centre()}, a.Reflectors)
	default:
		return c.Network.Spread(a.Reflectors)
	}
}

// SourceOf returns the only host that multicasts to a group, or AnySource.
func SourceOf(n *ipnet.Network, groups *grouping.Manager, g ipnet.Group) ipnet.Host {
	if n.Config.Architecture.Kind == setup.Federated {
		return reflectorOf(n, g)
	}
	return groups.Label(g).Owner
}

// Start makes a network's hosts run the scenario's architecture.
func Start(n *ipnet.Network, groups *grouping.Manager, ledger *delivery.Ledger) Architecture {
	s := newSystem(n, groups, ledger)
	var a Architecture
	switch c := &n.Config.Architecture; {
	case c.Kind == setup.ClientServer:
		a = newServer(s)
	case c.Kind == setup.Federated:
		a = newFederation(s)
	case c.Carriage() == setup.Unicast:
		a = newMesh(s)
	default:
		a = newMulticast(s)
	}
	n.Application = a
	groups.Attach(n, a)
	return a
}
