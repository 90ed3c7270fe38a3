package architecture

import (
	"cmp"
	"slices"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/delivery"
	"graftsim/protocols/internal/ipnet"
)

// snapshotPart is one packet of a snapshot.
type snapshotPart struct {
	updates []*delivery.Update
	last    bool
}

// sendSnapshots is the server's period: it correlates, then tells each client the news of its groups.
func (sv *server) sendSnapshots(e engine.Event) {
	n := sv.net
	n.Context, sv.ticking = ipnet.Context{}, false
	if !n.Over() {
		sv.scheduleTick(e.A, e.B+1)
	}
	// A snapshot counts with the period that it closes. Those after the end carry counted updates
	// for as long as the first carried the warm-up's, so they count only if there was none.
	c, elapsed := n.Config, n.Now()-n.Zero()
	late := elapsed > c.End()
	counted := elapsed > c.Warmup && (!late || c.Warmup == 0)
	slices.SortStableFunc(sv.pending, func(a, b *delivery.Update) int { return cmp.Compare(a.Sender, b.Sender) })
	for _, u := range sv.pending {
		sv.distribute(u)
	}
	pairs := 0.0
	for p := range host(sv.players) {
		_, share := sv.groups.Pairs(p)
		pairs += share
	}
	sv.work(sv.self, pairs*sv.cost.Correlation, counted)
	for p := range host(sv.players) {
		if to := &sv.clients[p]; to.online && (len(to.outbox) > 0 || !late) {
			sv.sendSnapshot(p, to.outbox, counted)
		}
		sv.clients[p].outbox = sv.clients[p].outbox[:0]
	}
	for _, u := range sv.pending {
		sv.ledger.Release(u)
	}
	sv.pending = sv.pending[:0]
}

// resumeTicks has the next period go ahead after the end, for an update that was still in flight.
func (sv *server) resumeTicks() {
	elapsed, step := sv.net.Now()-sv.net.Zero(), sv.game.Step
	k := elapsed % step * time.Duration(sv.game.MessagesPerStep) / step
	sv.scheduleTick(int32(elapsed/step), int32(k)+1)
}

// distribute puts an update in the outbox of its sender and of all who share a group with it.
func (sv *server) distribute(u *delivery.Update) {
	add := func(p host) {
		if box := &sv.clients[p].outbox; len(*box) == 0 || (*box)[len(*box)-1] != u {
			*box = append(*box, u)
		}
	}
	add(u.Sender)
	for _, g := range u.Groups {
		if u.News && sv.groups.Discovers() {
			for _, member := range slices.Clone(sv.groups.Members.Of(g)) { // hearing may make it leave
				sv.groups.Hear(member, u.Beacon)
			}
		}
		for _, member := range sv.groups.Members.Of(g) {
			add(member)
		}
	}
}

// sendSnapshot splits at the MTU. Updates of one sender merge into one state.
func (sv *server) sendSnapshot(to host, updates []*delivery.Update, counted bool) {
	room := sv.partRoom() / max(sv.game.UpdateBytes, 1)
	units := sv.cost.UpdateMessage
	for {
		count, entities := 0, 0
		for ; count < len(updates); count++ {
			if count == 0 || updates[count].Sender != updates[count-1].Sender {
				if entities == room {
					break
				}
				entities++
			}
			sv.ledger.Hold(updates[count])
		}
		p := sv.net.NewUnicast(event.GameSnapshot, event.Data, sv.game.SessionBytes+entities*sv.game.UpdateBytes, to)
		p.Counted = counted
		var part *snapshotPart
		p.Body, part = sv.parts.Take()
		part.updates, part.last = append(part.updates[:0], updates[:count]...), count == len(updates)
		sv.send(sv.self, p, units)
		if updates, units = updates[count:], 0; len(updates) == 0 {
			return
		}
	}
}

// receiveSnapshot charges one reception for the whole snapshot, as the paper does.
func (sv *server) receiveSnapshot(p *ipnet.Packet) {
	part, units := sv.parts.At(p.Body), 0.0
	if part.last {
		units = sv.cost.UpdateMessage
	}
	done := sv.work(p.To, units, p.Counted)
	for _, u := range part.updates {
		sv.takeOne(p.To, u, delivery.ViaPacket(p), done)
	}
}

func (sv *server) Lost(p *ipnet.Packet, loss ipnet.Loss) {
	if p.Message != event.GameSnapshot {
		sv.system.Lost(p, loss)
		return
	}
	for _, u := range sv.parts.At(p.Body).updates {
		u.Lose(loss)
	}
}

func (sv *server) Finished(p *ipnet.Packet) {
	if p.Message != event.GameSnapshot {
		sv.system.Finished(p)
		return
	}
	for _, u := range sv.parts.At(p.Body).updates {
		sv.ledger.Release(u)
	}
	sv.parts.Free(p.Body)
}
