// Package setuptest gives tests a configuration whose counts can be worked out by hand.
package setuptest

import (
	"graftsim/protocols/setup"
	"graftsim/topology"
)

// The built-in architectures, for tests that cannot import them. A test of their list holds these to it.
var (
	PeerToPeer   = setup.Kind{Name: "peer-to-peer", Transport: setup.IPMulticast}
	ClientServer = setup.Kind{Name: "client-server", Transport: setup.Unicast, Provided: true, Served: true}
	Federated    = setup.Kind{Name: "federated", Transport: setup.Unicast, Provided: true}
)

// Default is the defaults, with peers over DVMRP.
func Default() setup.Config {
	c := setup.Default()
	c.Architecture.Kind, c.Multicast.Protocol = PeerToPeer, "dvmrp"
	return c
}

// Plain is the defaults under the papers' model: a new game whose players jump, one LAN
// for each router, routes by hops, and reports that go at once.
func Plain() setup.Config {
	c := Default()
	c.Age, c.Metric, c.Hosts.PerLAN, c.IGMP.ReportDelay = 0, topology.Hops, 0, 0
	c.Game.Spacing, c.Game.Continuous, c.Game.ChangesPerSecond = setup.PaperSpacing, false, 0
	c.Architecture.Placement = setup.Spread
	return c
}
