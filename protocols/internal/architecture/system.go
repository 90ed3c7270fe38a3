package architecture

import (
	"fmt"
	"time"

	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/network"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
	"graftsim/protocols/internal/routing"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

// NPCServer is a server with its host.
type NPCServer struct {
	*network.Host
	server hosts.NPCServer
}

// NPCs returns those that it owns now.
func (s NPCServer) NPCs() []node.HostID { return s.server.NPCs() }

// PlayNPC takes an update that one of them has made.
func (s NPCServer) PlayNPC(u *hosts.Update, why node.Cause) { s.server.PlayNPC(u, why) }

// System is all the hosts of a game.
type System struct {
	// Players has each player's machine.
	Players []hosts.Player

	net      *network.Network
	parts    hosts.System
	machines []*hosts.Machine // by host
	play     measure.Play
}

// Start makes a network's hosts run the scenario's architecture. It must be called between windows.
func Start(n *network.Network, scheme *grouping.Scheme) *System {
	c, s := n.Config, &System{net: n}
	run := &hosts.Run{
		Config: c, Scheme: scheme, Linger: repairTime(c) + DrainTime(c),
		SourceSpecific: c.Multicast.SourceSpecific,
		Ping:           func(a, b node.RouterID) time.Duration { return routeDelay(n, a, b) + routeDelay(n, b, a) },
	}
	for id := range node.HostID(n.Hosts()) {
		h := &host{Host: n.Host(id)}
		h.Application, h.machine = h, hosts.NewMachine(h, run)
		run.Routers, s.machines = append(run.Routers, h.Gateway().Router), append(s.machines, h.machine)
	}
	s.parts = of(c).Start(run, s.machines)
	s.Players = s.parts.Players
	return s
}

// repairTime is long enough for routes to be mended after the last fault, and for a message to be repeated then.
func repairTime(c *setup.Config) time.Duration {
	d := 8*c.Architecture.SessionRetry + 30*time.Second
	if c.HasFaults() {
		d += c.Multicast.DetectionDelay
	}
	if c.Multicast.Routing == setup.DistanceVector {
		d += routing.TimersOf(c.Values).SettleTime()
	}
	return d
}

// unreachable is the delay where there is no route.
const unreachable = 365 * 24 * time.Hour

func routeDelay(n *network.Network, from, to node.RouterID) (delay time.Duration) {
	for table := n.Routes.Table(to); from != to; {
		if table.Port(from) == node.None {
			return unreachable
		}
		link := n.Routes.Links[from][table.Port(from)]
		delay += n.Config.Network.Links[link.Index].Delay
		from = link.Neighbour
	}
	return delay
}

// PrimeRouters marks the routers with a player's groups, where players are themselves the sources.
func (s *System) PrimeRouters(player node.HostID, groups []node.Group) {
	if p, is := s.Players[player].(hosts.Primer); is {
		p.PrimeRouters(groups)
	}
}

// DealNPCs gives the servers their entities, which start at these poses.
func (s *System) DealNPCs(poses []arena.Pose) (servers []NPCServer) {
	s.parts.DealNPCs(poses)
	for _, sv := range s.parts.NPCServers {
		servers = append(servers, NPCServer{s.net.Host(sv.ID()), sv})
	}
	return servers
}

func (s *System) players() []*hosts.Machine { return s.machines[:len(s.Players)] }

// Close enters what still waits and the players' usage, before the observer's Outcome is taken.
func (s *System) Close(loggedIn func(node.HostID) time.Duration) {
	for _, m := range s.machines {
		m.Close()
	}
	hosts.CloseEvents(s.players(), &s.play)
	if s.parts.Report != nil {
		s.parts.Report(&s.play)
	}
	for _, m := range s.players() {
		usage := observe.Usage{Upload: m.Usage.Upload, Download: m.Usage.Download, Time: loggedIn(m.ID())}
		s.net.Observer.SetUsage(m.ID(), usage)
	}
}

// Report adds what the hosts have counted themselves.
func (s *System) Report(out *measure.Outcome, placed []observe.Host) {
	out.Play, out.Player, out.Provider = s.play, s.loadOf(s.players()...), s.loadOf(s.parts.Billed...)
	for _, m := range s.parts.Billed {
		at := placed[m.ID()]
		out.Servers = append(out.Servers,
			measure.Server{Name: at.Name, Router: int(at.Router), Inputs: m.Usage.Inputs, Load: s.loadOf(m)})
	}
}

func (s *System) loadOf(machines ...*hosts.Machine) measure.Load {
	load, window := measure.Load{Hosts: len(machines)}, s.net.Config.Duration
	for _, m := range machines {
		h, used := s.net.Host(m.ID()), &m.Usage
		load.Upload += used.Upload
		load.Download += used.Download
		load.SiteUpload += used.SiteUpload
		load.SiteDownload += used.SiteDownload
		load.Processing += used.Units
		cpu, uplink := used.Busy/float64(window), float64(used.Upload)*8/h.Line().Up/window.Seconds()
		if max(cpu, uplink) > 1 {
			load.Overloaded++
		}
		load.PeakCPU = max(load.PeakCPU, cpu)
		load.PeakUpload = max(load.PeakUpload, uplink)
		load.PeakDownload = max(load.PeakDownload, float64(h.Offered())*8/h.Line().Down/window.Seconds())
	}
	return load
}

// Unload does for the processors what Network.Unload does for the lines.
func (s *System) Unload() {
	for _, m := range s.machines {
		m.Unload()
	}
}

// Audit checks, once all has landed, that nothing is left over, and that the architecture and the events are in order.
func (s *System) Audit() error {
	for _, m := range s.machines {
		for pending := range m.Unacknowledged() {
			return fmt.Errorf("a %v message and its timer are left over", pending.Envelope(s.net.Config).Kind)
		}
	}
	islands := s.net.Islands()
	connected := func(a, b node.HostID) bool {
		island := islands[s.net.Host(a).Gateway().Router]
		return island != node.None && island == islands[s.net.Host(b).Gateway().Router]
	}
	if s.parts.Audit != nil {
		if err := s.parts.Audit(connected); err != nil {
			return err
		}
	}
	return hosts.AuditEvents(s.players(), connected)
}
