package architecture

import (
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/delivery"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

// server is client-server. The server runs the grouping strategy on the
// positions that its clients' messages bring, so groups cost no packets.
type server struct {
	*system
	self      host
	clients   []client
	pending   []*delivery.Update // since the last snapshot
	announced []states           // by group
	joined    []group            // by the client whose move is being handled
	parts     flat.Slab[snapshotPart]
	tick      engine.Handler
	ticking   bool // a period is scheduled
}

type client struct {
	playing bool // on its own side
	online  bool // on the server's
	step    int32
	outbox  []*delivery.Update
}

func newServer(s *system) Architecture {
	sv := &server{system: s, self: host(s.players), clients: make([]client, s.players), announced: make([]states, s.groups.Groups())}
	s.read = sv.read
	sv.tick = s.net.Sim.Handle(sv.sendSnapshots)
	sv.scheduleTick(0, 1)
	return sv
}

// scheduleTick spaces a step's snapshots evenly.
func (sv *server) scheduleTick(step, k int32) {
	perStep := int32(sv.game.MessagesPerStep)
	step, k = step+k/perStep, k%perStep
	at := sv.game.Step*time.Duration(step) + sv.game.Step*time.Duration(k)/time.Duration(perStep)
	sv.ticking = true
	sv.net.Sim.At(max(sv.net.Zero()+at, sv.net.Now()), sv.tick, engine.Event{A: step, B: k})
}

// Move only has a client say that it is going; its updates say everything else.
func (sv *server) Move(p host, step int32, pose arena.Pose) {
	c := &sv.clients[p]
	if c.playing && !pose.Present {
		sv.post(p, sv.self, changeLetter(ipnet.None, change{player: p, version: step}))
	}
	c.playing = pose.Present
	if sv.abstract() {
		sv.groups.Move(p, step, pose)
	}
}

// abstract groups follow from no position, so the server knows of their changes at once.
func (sv *server) abstract() bool { return sv.groups.Abstract() != nil }

func (sv *server) read(_ host, l *letter) {
	p, step := l.change.player, l.change.version
	if c := &sv.clients[p]; step > c.step {
		c.step, c.online = step, false
		if !sv.abstract() {
			sv.groups.Move(p, step, arena.Pose{})
		}
	}
}

func (*server) Announce(host) {}

func (*server) Address(host, group, bool) {}

func (*server) Hear(*ipnet.Packet, []ipnet.Member) {}

func (sv *server) Subscribe(_ host, g group, on bool) {
	if on && sv.groups.Discovers() {
		sv.joined = append(sv.joined, g)
	}
}

func (sv *server) Play(u *delivery.Update) {
	if sv.net.Config.Architecture.Input == setup.Local {
		sv.work(u.Sender, sv.cost.InputProcessing, u.Counted)
	}
	if sv.abstract() {
		sv.ledger.Route(u)
	}
	sv.sendUpdate(u.Sender, sv.self, u, ipnet.None)
}

func (sv *server) Receive(p *ipnet.Packet) {
	sv.download(p.To, p)
	switch {
	case p.Class == event.Session:
		sv.receiveSession(p)
	case p.To != sv.self:
		sv.receiveSnapshot(p)
	default:
		u := sv.ledger.At(p.Body)
		sv.work(sv.self, sv.formOf(u).receive, p.Counted)
		sv.admit(u)
	}
}

func (sv *server) admit(u *delivery.Update) {
	c := &sv.clients[u.Sender]
	if step := u.Beacon.Step; step > c.step || step == c.step && !c.online {
		c.step, c.online = step, true
		if !sv.abstract() {
			sv.move(u)
		}
	}
	if !c.online {
		return
	}
	if !sv.abstract() {
		sv.ledger.Route(u)
	}
	sv.ledger.Hold(u)
	sv.pending = append(sv.pending, u)
	if !sv.ticking {
		sv.resumeTicks()
	}
}

// move regroups a client. Discovery is a look into the server's own memory.
func (sv *server) move(u *delivery.Update) {
	p := u.Sender
	sv.joined = sv.joined[:0]
	sv.groups.Move(p, u.Beacon.Step, arena.Pose{Point: u.Beacon.At, Present: true})
	if !sv.groups.Discovers() {
		return
	}
	for _, g := range sv.joined {
		for _, held := range sv.current(&sv.announced[g]) {
			sv.groups.Hear(p, held.Beacon)
		}
	}
	beacon := u.Beacon
	beacon.OwnGroup, beacon.Discovery = true, true
	for _, g := range sv.groups.Announcements(p) {
		sv.announced[g].bySender.Set(p, state{beacon, u.SentAt})
		for _, member := range sv.groups.Members.Of(g) {
			sv.groups.Hear(member, beacon)
		}
	}
}
