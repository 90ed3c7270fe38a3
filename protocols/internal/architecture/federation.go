package architecture

import (
	"graftsim/protocols/event"
	"graftsim/protocols/internal/delivery"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
	"graftsim/protocols/setup"
)

// mappingBytes is one group's reflector in the mapping table.
const mappingBytes = 2

// federation is federated peer-to-peer: peers run the game, and each group's reflector copies its updates.
type federation struct {
	peers
	multicasts bool
	reflectors int
	mapped     []bool // by player: it has the mapping table
	versions   []int32
	channels   []channel // by group
}

// channel is what a reflector keeps of one group.
type channel struct {
	members  []host
	versions flat.Map[host, int32]
	states   states
}

func reflectorOf(n *ipnet.Network, g group) host {
	players := n.Config.Game.Players
	return host(players + int(g)%(n.Hosts()-players-1))
}

func newFederation(s *system) Architecture {
	n := s.net
	f := &federation{
		multicasts: n.Config.Architecture.Carriage() == setup.IPMulticast, reflectors: n.Hosts() - s.players - 1,
		mapped: make([]bool, s.players), versions: make([]int32, s.players), channels: make([]channel, s.groups.Groups()),
	}
	f.peers = newPeers(s, f.sendToReflector)
	s.read = f.read
	n.Context = ipnet.Context{Motive: ipnet.Standing}
	table := letter{kind: event.SessionMapping, bytes: mappingBytes*len(f.channels) + addressBytes*f.reflectors, group: ipnet.None}
	for r := range f.reflectors {
		s.post(host(n.Hosts()-1), host(s.players+r), table)
	}
	return f
}

func (f *federation) Subscribe(p host, g group, on bool) {
	if !f.mapped[p] {
		return
	}
	if f.multicasts {
		f.subscribeByIGMP(p, g, on)
	}
	f.versions[p]++
	c := change{player: p, version: f.versions[p], at: f.net.Now(), counted: f.net.Measuring() && !f.multicasts}
	if on {
		c.role = listener
	}
	f.post(p, reflectorOf(f.net, g), changeLetter(g, c))
}

func (f *federation) sendToReflector(u *delivery.Update, g group) {
	if f.mapped[u.Sender] {
		f.sendUpdate(u.Sender, reflectorOf(f.net, g), u, g)
	}
}

func (f *federation) Receive(p *ipnet.Packet) {
	if int(p.To) < f.players || p.Class == event.Session {
		f.peers.Receive(p)
		return
	}
	u, c := f.ledger.At(p.Body), &f.channels[p.Group]
	f.download(p.To, p)
	f.work(p.To, f.formOf(u).receive, p.Counted)
	c.states.note(u)
	if f.multicasts && len(c.members) > 0 {
		f.sendUpdate(p.To, ipnet.None, u, p.Group)
		return
	}
	for _, member := range c.members {
		f.sendUpdate(p.To, member, u, p.Group)
	}
}

func (f *federation) read(at host, l *letter) {
	switch {
	case l.kind == event.SessionState:
		f.absorb(at, l.states)
	case l.kind != event.SessionMapping:
		f.apply(at, l.group, l.change)
	case int(at) >= f.players: // each reflector passes the table to its share of the peers
		for p := int(at) - f.players; p < f.players; p += f.reflectors {
			f.post(at, host(p), *l)
		}
	default:
		f.mapped[at] = true
		f.net.Context.Motive = ipnet.Churn
		for _, g := range f.groups.Members.GroupsOf(at) {
			f.Subscribe(at, g, true)
		}
	}
}

func (f *federation) apply(reflector host, g group, c change) {
	ch := &f.channels[g]
	version, _ := ch.versions.Put(c.player)
	if c.version <= *version {
		return
	}
	*version = c.version
	f.tookEffect(reflector, c)
	ch.members = flat.Remove(ch.members, c.player)
	if c.role == outsider {
		ch.states.bySender.Delete(c.player)
		return
	}
	ch.members = append(ch.members, c.player)
	f.post(reflector, c.player, f.transfer(g, &ch.states))
}
