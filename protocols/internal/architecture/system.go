package architecture

import (
	"errors"
	"fmt"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/delivery"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

// system is the hosts that every architecture runs on: their processors, their
// traffic and their reliable sessions.
//
// A processor serves its work in order of arrival. So a host can decide at once
// what it will do with a packet, and only the results wait for the processor.
type system struct {
	net      *ipnet.Network
	game     *setup.Game
	cost     *setup.Cost
	groups   *grouping.Manager
	ledger   *delivery.Ledger
	players  int
	machines []machine
	// heard is called after a player has taken in an update.
	heard    func(p host, u *delivery.Update, g group)
	hearers  []ipnet.Member
	waiting  flat.Slab[intake]
	takeLate engine.Handler
	sessions
}

type machine struct {
	perUnit, busyUntil time.Duration
	units              float64
	upload, download   int64
}

// intake is an update that waits for a player's processor.
type intake struct {
	update *delivery.Update
	player host
	via    delivery.Via
	cause  uint64
}

func newSystem(n *ipnet.Network, groups *grouping.Manager, ledger *delivery.Ledger) *system {
	c := n.Config
	s := &system{net: n, game: &c.Game, cost: &c.Cost, groups: groups, ledger: ledger, players: c.Game.Players}
	s.machines = make([]machine, n.Hosts())
	for h := range s.machines {
		if s.machines[h].perUnit = c.Architecture.PlayerCPU; h >= s.players {
			s.machines[h].perUnit = c.Architecture.ServerCPU
		}
	}
	s.takeLate = n.Sim.Handle(s.finishIntake)
	s.retries = engine.NewTimers(n.Sim, s.retransmit)
	return s
}

// maxBacklog keeps a hopelessly saturated host's times within the clock's range.
const maxBacklog = 365 * 24 * time.Hour

// work charges processing units to a host, and returns when its processor will have done them.
func (s *system) work(h host, units float64, counted bool) time.Duration {
	m, now := &s.machines[h], s.net.Now()
	if counted {
		m.units += units
	}
	if m.perUnit == 0 {
		return now
	}
	done := float64(max(m.busyUntil, now)-now) + float64(units*float64(m.perUnit))
	if done > float64(maxBacklog) {
		s.net.Fail(errors.New("a host's processor is more than a year behind: lower architecture.server_cpu, architecture.player_cpu or the cost factors"))
		return now
	}
	m.busyUntil = now + time.Duration(done+0.5)
	return m.busyUntil
}

// send charges for a packet and sends it when the processor is done. It returns when the packet leaves.
func (s *system) send(from host, p *ipnet.Packet, units float64) time.Duration {
	if p.Counted {
		s.machines[from].upload += int64(p.Bytes)
	}
	return s.net.HostSend(from, p, s.work(from, units, p.Counted))
}

func (s *system) download(h host, p *ipnet.Packet) {
	if p.Counted {
		s.machines[h].download += int64(p.Bytes)
	}
}

// form is how an update travels, and what it costs to send and to receive.
type form struct {
	message       event.Message
	class         event.Class
	bytes         int
	send, receive float64
}

func (s *system) formOf(u *delivery.Update) form {
	c := s.cost
	switch {
	case u.Beacon.Discovery:
		return form{event.GameDiscovery, event.Discovery, s.game.DiscoveryBytes, c.InputMessage, c.InputMessage}
	case s.net.Config.Architecture.Input != setup.Local:
		return form{event.GameInput, event.Data, s.game.InputBytes, c.InputMessage, c.InputMessage + c.InputProcessing}
	}
	return form{event.GameUpdate, event.Data, s.game.UpdateBytes, c.UpdateMessage, c.UpdateMessage}
}

// sendUpdate sends one group's copy of an update to a host or, if that is None, by multicast.
func (s *system) sendUpdate(from, to host, u *delivery.Update, g group) {
	f := s.formOf(u)
	var p *ipnet.Packet
	if to == ipnet.None {
		p = s.net.NewMulticast(f.message, f.class, f.bytes, g)
	} else {
		p = s.net.NewUnicast(f.message, f.class, f.bytes, to)
	}
	p.Group, p.Body, p.Counted, p.Update = g, u.ID, u.Counted, u.Event
	s.ledger.Hold(u)
	s.send(from, p, f.send)
}

// take hands an update to a player when its processor is done with it.
func (s *system) take(p host, u *delivery.Update, via delivery.Via, done time.Duration, grades *delivery.Grades) {
	n := s.net
	cause := n.Context.Cause
	if done > n.Now() {
		id, in := s.waiting.Take()
		*in = intake{u, p, via, cause}
		s.ledger.Hold(u)
		n.Sim.At(done, s.takeLate, engine.Event{A: id})
		return
	}
	s.ledger.Deliver(u, p, via, grades)
	if s.heard != nil {
		s.heard(p, u, via.Group)
	}
	n.Context.Cause = cause
}

func (s *system) takeOne(p host, u *delivery.Update, via delivery.Via, done time.Duration) {
	var grades delivery.Grades
	s.take(p, u, via, done, &grades)
	s.ledger.Book(&u.Sending, grades)
}

func (s *system) finishIntake(e engine.Event) {
	in := *s.waiting.At(e.A)
	s.waiting.Free(e.A)
	s.net.Context = ipnet.Context{Cause: in.cause}
	s.takeOne(in.player, in.update, in.via, 0)
	s.ledger.Release(in.update)
}

// Lost notes a drop with the update that it hit. One on the way to a server or reflector hits everybody.
func (s *system) Lost(p *ipnet.Packet, loss ipnet.Loss) {
	if p.Class == event.Session {
		return
	}
	if int(loss.To) >= s.players {
		loss = loss.Everywhere()
	}
	s.ledger.At(p.Body).Lose(loss)
}

func (s *system) Finished(p *ipnet.Packet) {
	if p.Class == event.Session {
		s.releaseMessage(p.Body)
	} else {
		s.ledger.Release(s.ledger.At(p.Body))
	}
}

func (s *system) Close() {
	s.abandonTiming()
	c := s.net.Config
	providers := s.machines[s.players:]
	if c.Architecture.Kind == setup.Federated {
		providers = providers[:len(providers)-1] // the control server does not play
	}
	s.net.Out.Player = loadOf(s.machines[:s.players], c.Hosts.Bandwidth, c.Duration)
	s.net.Out.Provider = loadOf(providers, c.Architecture.ServerBandwidth, c.Duration)
}

func loadOf(machines []machine, bandwidth float64, window time.Duration) measure.Load {
	load := measure.Load{Hosts: len(machines)}
	for _, m := range machines {
		load.Upload += m.upload
		load.Download += m.download
		load.Processing += m.units
		load.PeakCPU = max(load.PeakCPU, m.units*float64(m.perUnit)/float64(window))
		load.PeakUpload = max(load.PeakUpload, float64(m.upload)*8/bandwidth/window.Seconds())
	}
	return load
}

func (s *system) Audit() error {
	if s.messages.Len() > 0 || s.retries.Running() > 0 {
		return fmt.Errorf("%d session messages and %d of their timers are left over", s.messages.Len(), s.retries.Running())
	}
	return s.ledger.Audit()
}
