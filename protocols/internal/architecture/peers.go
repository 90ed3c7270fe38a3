package architecture

import (
	"graftsim/protocols/event"
	"graftsim/protocols/internal/delivery"
	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

// peers is what the architectures share in which each player runs the game and chooses its own groups.
type peers struct {
	*system
	// carry sends one group's copy of an update.
	carry func(u *delivery.Update, g group)
}

func newPeers(s *system, carry func(*delivery.Update, group)) peers {
	ps := peers{s, carry}
	if s.groups.Discovers() {
		s.heard = ps.tellStrategy
	}
	return ps
}

func (ps peers) tellStrategy(p host, u *delivery.Update, _ group) {
	if u.News {
		ps.groups.Hear(p, u.Beacon)
	}
}

func (ps peers) Move(p host, step int32, pose arena.Pose) { ps.groups.Move(p, step, pose) }

func (ps peers) Announce(p host) {
	if len(ps.groups.Announcements(p)) > 0 {
		u := ps.ledger.Open(grouping.Beacon{At: ps.groups.At[p], From: p, Step: ps.groups.Step[p], Discovery: true})
		ps.publish(u)
		ps.ledger.Release(u)
	}
}

func (ps peers) Play(u *delivery.Update) {
	ps.work(u.Sender, ps.cost.InputProcessing, u.Counted)
	ps.publish(u)
	pairs, _ := ps.groups.Pairs(u.Sender)
	ps.work(u.Sender, pairs*ps.cost.Correlation, u.Counted)
}

func (ps peers) publish(u *delivery.Update) {
	ps.ledger.Route(u)
	for _, g := range u.Groups {
		ps.carry(u, g)
	}
}

func (ps peers) Hear(p *ipnet.Packet, members []ipnet.Member) {
	u, via := ps.ledger.At(p.Body), delivery.ViaPacket(p)
	units := ps.formOf(u).receive
	if u.News && ps.heard != nil { // the news may make a member leave this very group
		ps.hearers = append(ps.hearers[:0], members...)
		members = ps.hearers
	}
	var grades delivery.Grades
	for _, m := range members {
		if m.Host == p.Source { // its own copy never leaves the machine
			ps.take(m.Host, u, via, 0, &grades)
			continue
		}
		ps.download(m.Host, p)
		ps.take(m.Host, u, via, ps.work(m.Host, units, p.Counted), &grades)
	}
	ps.ledger.Book(&u.Sending, grades)
}

func (ps peers) Receive(p *ipnet.Packet) {
	ps.download(p.To, p)
	if p.Class == event.Session {
		ps.receiveSession(p)
		return
	}
	u := ps.ledger.At(p.Body)
	ps.takeOne(p.To, u, delivery.ViaPacket(p), ps.work(p.To, ps.formOf(u).receive, p.Counted))
}

func (peers) Address(host, group, bool) {}

// subscribeByIGMP names the group's source where the protocol can use that.
func (ps peers) subscribeByIGMP(p host, g group, on bool) {
	source := ipnet.AnySource
	if ps.net.Config.Multicast.Protocol == setup.ProtocolPIMSSM {
		source = SourceOf(ps.net, ps.groups, g)
	}
	if on {
		ps.net.Join(p, g, source)
	} else {
		ps.net.Leave(p, g, source)
	}
}

// multicast is peer-to-peer over IP multicast: a group is a multicast group, and nothing more is needed.
type multicast struct{ peers }

func newMulticast(s *system) Architecture {
	return multicast{newPeers(s, func(u *delivery.Update, g group) { s.sendUpdate(u.Sender, ipnet.None, u, g) })}
}

func (m multicast) Subscribe(p host, g group, on bool) { m.subscribeByIGMP(p, g, on) }
