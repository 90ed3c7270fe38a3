package delivery

import (
	"fmt"
	"slices"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/ipnet"
)

// Update is a game update or a discovery message, for as long as anything holds it.
type Update struct {
	Sending
	Beacon grouping.Beacon
	ID     int32
	Detail bool // distant players can do without it
	News   bool // it may be the first to tell a listener of this step's position

	Groups   []ipnet.Group // none until it is routed
	routedAt time.Duration
	holders  int32
	awaited  int32
	audience flat.Map[ipnet.Host, mark]
}

type mark uint8

const (
	relevant mark = 1 << iota
	distant
	delivered
)

// Ledger keeps a game's updates.
type Ledger struct {
	*Books
	groups  *grouping.Manager
	updates flat.Slab[Update]
	newest  []flat.Map[ipnet.Host, time.Duration] // by player and sender: when the newest update held was sent
	owed    int64                                 // counted relevant updates, for Audit
}

// NewLedger returns the ledger of a game.
func NewLedger(n *ipnet.Network, groups *grouping.Manager) *Ledger {
	g := &n.Config.Game
	return &Ledger{
		Books: NewBooks(n, g.Step/time.Duration(g.MessagesPerStep)), groups: groups,
		newest: make([]flat.Map[ipnet.Host, time.Duration], g.Players),
	}
}

// Open begins an update or a discovery message. The caller holds it.
func (l *Ledger) Open(b grouping.Beacon) *Update {
	id, u := l.updates.Take()
	u.Beacon, u.ID, u.Detail, u.News, u.Groups, u.holders, u.awaited = b, id, false, true, u.Groups[:0], 1, 0
	u.audience.Clear()
	if b.Discovery {
		u.reset(l.net, b.From)
	} else {
		l.Begin(&u.Sending, b.From)
	}
	if u.Counted {
		l.net.Launched()
	}
	return u
}

// Expect says that an update is relevant to a player, and whether the lower rate applies to it.
func (l *Ledger) Expect(u *Update, p ipnet.Host, far bool) {
	m := relevant
	if far {
		m |= distant
	}
	u.audience.Set(p, m)
	u.awaited++
	if u.Counted {
		l.owed++
	}
}

// Route gives an update its groups.
func (l *Ledger) Route(u *Update) {
	announcements := l.groups.Announcements(u.Sender)
	groups := announcements
	if !u.Beacon.Discovery {
		groups = l.groups.Destinations(u.Sender, u.Detail)
	}
	u.Groups, u.routedAt, u.Beacon.OwnGroup = append(u.Groups, groups...), l.net.Now(), len(announcements) > 0
}

// At returns an update that is held.
func (l *Ledger) At(id int32) *Update { return l.updates.At(id) }

// Hold keeps an update open until a matching Release.
func (l *Ledger) Hold(u *Update) { u.holders++ }

// Release lets go of an update. When the last holder does, whoever still awaits it has missed it.
func (l *Ledger) Release(u *Update) {
	if u.holders--; u.holders > 0 {
		return
	}
	if u.awaited > 0 {
		for p, m := range u.audience.All() {
			if *m&delivered == 0 {
				l.disappoint(u, p, *m)
			}
		}
	}
	l.updates.Free(u.ID)
	if u.Counted {
		l.net.Landed()
	}
}

func (l *Ledger) disappoint(u *Update, p ipnet.Host, m mark) {
	if newest, added := l.newest[p].Put(u.Sender); added {
		*newest = u.SentAt // with nothing held, staleness runs from the first update missed
	}
	switch {
	case m&distant != 0:
		if u.Counted {
			l.net.Out.Delivery.Withheld++
		}
	case len(u.Groups) == 0: // it never reached the server
		l.Miss(&u.Sending, p, ipnet.None, grouping.Standing{Reason: event.Joining, Since: u.SentAt, Join: u.Event})
	default:
		l.Miss(&u.Sending, p, u.Groups[0], l.groups.Members.StandingAt(p, u.Groups, u.routedAt))
	}
}

// Deliver hands an update to a player, and adds it to grades, which the caller
// must Book. It makes the delivery the cause of what follows.
func (l *Ledger) Deliver(u *Update, p ipnet.Host, via Via, grades *Grades) {
	grade := event.NoReason
	if u.Beacon.Discovery {
		l.discovered(u, p)
		if p == u.Sender {
			grade = event.Own
		}
	} else {
		grade = l.grade(u, p)
		grades.Add(grade)
	}
	if l.net.Tracing() {
		l.net.Context.Cause = l.Trace(&u.Sending, p, via, grade)
	}
}

func (l *Ledger) discovered(u *Update, p ipnet.Host) {
	if !u.Counted {
		return
	}
	l.net.Out.Delivery.Discoveries++
	if p != u.Sender {
		l.net.Out.DiscoveryLatency.Add(l.net.Now()-u.SentAt, 1)
	}
}

func (l *Ledger) grade(u *Update, p ipnet.Host) event.Reason {
	m, _ := u.audience.Put(p)
	was := *m
	*m |= delivered
	switch {
	case was&delivered != 0:
		return event.Duplicate
	case p == u.Sender:
		return event.Own
	}
	l.Learn(p, u.Sender, u.SentAt)
	if was&relevant == 0 {
		return event.Superfluous
	}
	u.awaited--
	return event.Relevant
}

// Learn notes that a player holds another's state of some time.
func (l *Ledger) Learn(p, of ipnet.Host, sentAt time.Duration) {
	newest, _ := l.newest[p].Put(of)
	*newest = max(*newest, sentAt)
}

// Forget clears what a player holds of others, as it logs in.
func (l *Ledger) Forget(p ipnet.Host) { l.newest[p].Clear() }

// SampleStaleness records the age of what a player holds of those that it
// sees, and forgets old states of the others. visible must ascend.
func (l *Ledger) SampleStaleness(p ipnet.Host, visible []int32) {
	n := l.net
	if n.Measuring() {
		for _, other := range visible {
			if sentAt := l.newest[p].Get(ipnet.Host(other)); sentAt != nil {
				n.Out.Staleness.Add(n.Now()-*sentAt, 1)
			}
		}
	}
	l.newest[p].DeleteFunc(func(other ipnet.Host, sentAt *time.Duration) bool {
		if n.Now()-*sentAt <= n.Config.Game.Step {
			return false
		}
		_, seen := slices.BinarySearch(visible, int32(other))
		return !seen
	})
}

// Audit checks, once all has landed, that every relevant update is accounted for.
func (l *Ledger) Audit() error {
	d := &l.net.Out.Delivery
	settled := d.Relevant + d.Withheld
	for _, missed := range d.Missed {
		settled += missed
	}
	if l.updates.Len() > 0 || settled != l.owed {
		return fmt.Errorf("%d updates are still open, and %d of %d relevant ones are accounted for", l.updates.Len(), settled, l.owed)
	}
	return nil
}
