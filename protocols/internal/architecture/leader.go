package architecture

import (
	"slices"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
)

// addressBytes is an address and a port in a roster or an advertisement.
const addressBytes = 6

// directory is a group's leadership under unicast peer-to-peer. There is always
// exactly one leader, so no election is needed: an entity group's owner leads it
// for good, and any other starts with the peer that its number points to, who
// hands over whenever it is not a member and somebody else is.
type directory struct {
	owner     host // or None
	first     host
	current   belief
	inTransit bool     // the hand-over has yet to arrive
	beliefs   []belief // by peer; nil until the first hand-over
	early     []letter // what reached the next leader before the hand-over did

	// What passes from leader to leader.
	roster   *roster
	versions flat.Map[host, int32]
	states   states
}

// belief is who a peer takes for a group's leader.
type belief struct {
	leader host
	epoch  int32
}

// roster never changes, so all who know the same one share it. On the wire, a notice carries only the change.
type roster struct {
	serial              int32
	listeners, watchers []host
}

func (r *roster) bytes() int { return addressBytes * (len(r.listeners) + len(r.watchers)) }

func (r *roster) with(c change) *roster {
	next := &roster{serial: r.serial + 1, listeners: without(r.listeners, c.player), watchers: without(r.watchers, c.player)}
	switch c.role {
	case listener:
		next.listeners = append(next.listeners, c.player)
	case watcher:
		next.watchers = append(next.watchers, c.player)
	}
	return next
}

func without(hosts []host, h host) []host {
	return slices.DeleteFunc(slices.Clone(hosts), func(other host) bool { return other == h })
}

func (m *mesh) directory(g group) *directory {
	if m.directories[g] == nil {
		d := &directory{owner: m.groups.Label(g).Owner, first: host(int(g) % m.players), roster: &roster{}}
		if d.owner != ipnet.None {
			d.first = d.owner
		}
		d.current.leader = d.first
		m.directories[g] = d
	}
	return m.directories[g]
}

func (d *directory) leads(p host) bool { return d.current.leader == p && !d.inTransit }

func (d *directory) believedBy(p host) belief {
	if d.beliefs == nil {
		return belief{leader: d.first}
	}
	return d.beliefs[p]
}

func (m *mesh) read(at host, l *letter) {
	d := m.directory(l.group)
	switch l.kind {
	case event.SessionJoin, event.SessionLeave:
		m.request(at, d, l)
	case event.SessionRoster:
		m.learnRoster(at, l)
	case event.SessionState:
		m.learnRoster(at, l)
		m.absorb(at, l.states)
	case event.SessionHandover:
		m.takeOver(at, d, l)
	case event.SessionAdvert:
		if l.leader.epoch > d.beliefs[at].epoch {
			d.beliefs[at] = l.leader
		}
	}
}

func (m *mesh) request(at host, d *directory, l *letter) {
	switch {
	case d.leads(at):
		m.apply(d, l.group, l.change)
		m.handOver(d, l.group)
	case d.current.leader == at:
		d.early = append(d.early, *l)
	default:
		m.post(at, d.believedBy(at).leader, *l) // a former leader passes it on
	}
}

// apply changes the roster, tells those who hold it, and brings a newcomer up to date.
func (m *mesh) apply(d *directory, g group, c change) {
	version, _ := d.versions.Put(c.player)
	if c.version <= *version {
		return
	}
	*version = c.version
	leader, was := d.current.leader, d.roster
	d.roster = was.with(c)
	notice := letter{kind: event.SessionRoster, bytes: addressBytes, group: g, change: c, roster: d.roster}
	switch {
	case d.owner != ipnet.None: // nobody else sends to this group
		m.tookEffect(leader, c)
	case c.role == listener || len(d.roster.listeners) != len(was.listeners):
		for _, holders := range [...][]host{d.roster.listeners, d.roster.watchers} {
			for _, p := range holders {
				if p != c.player {
					m.post(leader, p, notice)
				}
			}
		}
	}
	switch c.role {
	case outsider:
		d.states.bySender.Delete(c.player)
		return
	case listener:
		notice = m.transfer(g, &d.states)
	case watcher:
		notice.bytes = 0
	}
	notice.change, notice.roster = c, d.roster
	if d.owner == ipnet.None {
		notice.bytes += d.roster.bytes()
	}
	m.post(leader, c.player, notice)
}

func (m *mesh) handOver(d *directory, g group) {
	old, members := d.current.leader, d.roster.listeners
	if d.owner != ipnet.None || len(members) == 0 || slices.Contains(members, old) {
		return
	}
	if d.beliefs == nil {
		d.beliefs = slices.Repeat([]belief{{leader: d.first}}, m.players)
	}
	d.current, d.inTransit = belief{leader: members[0], epoch: d.current.epoch + 1}, true
	d.beliefs[old] = d.current
	m.post(old, members[0], letter{kind: event.SessionHandover, bytes: d.roster.bytes(), group: g, leader: d.current})
}

func (m *mesh) takeOver(at host, d *directory, l *letter) {
	d.inTransit = false
	for p := range host(m.players) {
		m.post(at, p, letter{kind: event.SessionAdvert, bytes: addressBytes, group: l.group, leader: l.leader})
	}
	early := d.early
	d.early = nil
	for i := range early {
		m.request(at, d, &early[i])
	}
}
