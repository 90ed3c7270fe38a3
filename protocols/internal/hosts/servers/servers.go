// Package servers is client-server. Clients send their inputs, and servers run the grouping strategy on them and
// send snapshots: to their clients, and to each other. All of that goes over one connection for each pair.
package servers

import (
	"cmp"
	"slices"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

var kind = setup.Kind{Name: "client-server", Transport: setup.Unicast, Provided: true, Served: true}

// Architecture is client-server.
var Architecture = hosts.Architecture{
	Kind:       kind,
	Transports: []setup.Transport{setup.Unicast},
	Keys:       keys,
	Forecast:   forecast,
	Drain:      drain,
	Check:      check,
	Warnings:   warnings,
	Providers:  providers,
	Start:      func(run *hosts.Run, machines []*hosts.Machine) hosts.System { return start(run, machines).system() },
}

func serverCount(c *setup.Config) int {
	return cmp.Or(len(Routers.Get(c.Values)), Count.Get(c.Values))
}

// drain allows an event three hops, each after a timeout of two periods
// that has doubled three times, and its server's wait for another that is dead.
func drain(c *setup.Config) time.Duration {
	interval := c.Game.Step / time.Duration(c.Game.MessagesPerStep)
	period := interval
	if rate := SnapshotRate.Get(c.Values); rate > 0 {
		period = time.Duration(float64(time.Second) / rate)
	}
	return 3*2*8*(period+interval) + patienceOf(c, period, interval)
}

func providers(c *setup.Config, players []setup.Host) []event.Node {
	a, count := &c.Architecture, serverCount(c)
	routers := Routers.Get(c.Values)
	switch {
	case len(routers) > 0:
	case a.Server != setup.Centre && (count == 1 || a.Placement == setup.Centred):
		routers = slices.Repeat([]int{a.Server}, count)
	default:
		routers = hosts.Place(c, count, players)
	}
	nodes := hosts.Named(event.Server, routers)
	if count == 1 {
		nodes[0].Name = "server"
	}
	return nodes
}

// fleet is all clients and servers, for what is done while none of them runs.
type fleet struct {
	*rules
	clients []*client
	servers []*server
}

func start(run *hosts.Run, machines []*hosts.Machine) *fleet {
	f := &fleet{rules: newRules(run)}
	c := run.Config
	phases := engine.Seed{Value: c.Seed, Replication: c.Replication}.Stream("server phases")
	for number, m := range machines[run.Players():] {
		sv := newServer(m, f.rules)
		// The first server's clock is the origin. In lockstep, all are in step with the players.
		if number > 0 && c.Game.Phase != setup.Lockstep {
			sv.phase = engine.Uniform(phases, f.period) - 1
		}
		if m.Elapsed() >= 0 {
			sv.wake()
		}
		f.servers = append(f.servers, sv)
	}
	for _, m := range machines[:run.Players()] {
		f.clients = append(f.clients, newClient(m, f.rules, f.servers[0].enrol))
	}
	return f
}

func (f *fleet) system() hosts.System {
	s := hosts.System{DealNPCs: f.dealNPCs, Report: f.report, Audit: f.audit}
	for _, c := range f.clients {
		s.Players = append(s.Players, c)
	}
	for _, sv := range f.servers {
		s.NPCServers, s.Billed = append(s.NPCServers, sv), append(s.Billed, sv.Machine)
	}
	return s
}

func (f *fleet) report(out *measure.Play) {
	for _, c := range f.clients {
		out.Unanswered += c.neverAnswered
		out.Handovers += c.handovers
		out.Failovers += c.failovers
		out.Gaps.Merge(&c.gaps)
		out.ClientTime += c.display.watched
		out.Starved += c.display.starved
	}
	for _, sv := range f.servers {
		out.Ticks.Merge(&sv.ticks)
		out.Overruns += sv.overruns
		out.StatesDue += sv.statesDue
		out.HeldBack += sv.heldBack
	}
}

func (f *fleet) audit(connected hosts.Connected) error {
	return cmp.Or(f.auditOwners(connected), f.auditNPCs(connected))
}
