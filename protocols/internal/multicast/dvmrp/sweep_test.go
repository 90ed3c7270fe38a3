package dvmrp

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/setup/setuptest"
)

// history is what has happened to one flow, from which its state follows with no timer and no sweep.
type history struct {
	dataAt    time.Duration
	pruneEnds [3]time.Duration // by port; the router's own is that of port 0
}

func (h *history) open(now time.Duration) (ports []node.Port) {
	for _, port := range []node.Port{1, 2} {
		if h.pruneEnds[port] <= now {
			ports = append(ports, port)
		}
	}
	return ports
}

// noteSent follows the router's own prunes, and acknowledges its grafts.
func (f fixture) noteSent(flows map[node.Group]*history) {
	for _, s := range f.Take() {
		switch s.Message {
		case pruneMessage:
			flows[s.Group].pruneEnds[0] = s.At + s.Duration
		case graftMessage:
			flows[s.Group].pruneEnds[0], s.Message = f.Now(), ackMessage
			f.Forwarder.Receive(&s.Packet, 0, why)
		}
	}
}

// expectState allows one sweep of 150 s after the cache lifetime and the last prune, and reports whether there is an
// entry.
func (f fixture) expectState(g node.Group, h *history) bool {
	f.T.Helper()
	now, due := f.Now(), max(h.dataAt+300*second, slices.Max(h.pruneEnds[:]))
	e, exists := f.Forwarder.Entry(5, g)
	if exists && now > due+150*second || !exists && now < due {
		f.T.Fatalf("at %v G%d has an entry: %t, though it is due to go at %v", now, g, exists, due)
	}
	if exists && (!slices.Equal(e.Out, h.open(now)) || slices.Contains(e.Flags, "pruned") != (h.pruneEnds[0] > now)) {
		f.T.Fatalf("at %v G%d has %+v, though its prunes end at %v", now, g, e, h.pruneEnds)
	}
	return exists
}

func TestPrunesEndOnTimeAndIdleEntriesGoWithinASweep(t *testing.T) {
	f, random := flooded(t), rand.New(rand.NewPCG(1, 2))
	flows := map[node.Group]*history{7: {}}
	for range 6000 {
		g, port := node.Group(random.IntN(20)), node.Port(1+random.IntN(2))
		switch h, choice := flows[g], random.IntN(12); {
		case h == nil || choice == 0:
			if h == nil {
				h = new(history)
			}
			flows[g], h.dataAt = h, f.Now()
			f.Forwarder.Forward(packetOf{g: g}, 0, why)
		case choice == 1:
			h.pruneEnds[port] = min(h.pruneEnds[port], f.Now())
			f.Forwarder.Receive(&node.Packet{Message: graftMessage, Source: 5, Group: g}, port, why)
		case choice < 6:
			lifetime := time.Duration(1+random.IntN(1<<random.IntN(14))) * second
			h.pruneEnds[port] = f.Now() + lifetime
			f.Forwarder.Receive(&node.Packet{Message: pruneMessage, Source: 5, Group: g, Duration: lifetime}, port, why)
		}
		f.noteSent(flows)
		f.Advance(time.Duration(random.IntN(60)) * second)
		f.noteSent(flows)
		for g, h := range flows {
			if !f.expectState(g, h) {
				delete(flows, g)
			}
		}
	}
}

// packetOf is one of host 5 that passes the cache.
type packetOf struct {
	node.Copy
	g node.Group
}

func (p packetOf) Packet() *node.Packet { return &node.Packet{Source: 5, Group: p.g} }
func (packetOf) Send(node.Port)         {}

// The count of sweeps has eight bits in an entry.
func TestAnEntryGoesWithAPruneOfAnyNumberOfSweeps(t *testing.T) {
	for sweeps := time.Duration(250); sweeps < 262; sweeps++ {
		f := flooded(t)
		f.hear(pruneMessage, 1, sweeps*150*second)
		f.Advance((sweeps + 1) * 150 * second)
		f.expectEntries(0)
	}
}

func TestAnUnacknowledgedGraftKeepsItsEntryUntilItsAck(t *testing.T) {
	f := cutOff(t)
	f.Advance(20 * time.Minute)
	f.hear(graftMessage, 1, 0)
	f.hear(graftMessage, 2, 0)
	f.Advance(20 * time.Minute)
	if got := f.Forwarder.Leftovers(); got != 2 {
		t.Errorf("%d records, want the entry and its graft", got)
	}
	f.hear(ackMessage, 0, 0)
	f.Advance(150 * second)
	f.expectEntries(0)
}

type numbered struct {
	*nodetest.Router
	id node.RouterID
}

func (n numbered) ID() node.RouterID { return n.id }

// routersFrom starts routers that share their trees.
func routersFrom(t *testing.T, first node.RouterID, count int) (routers []fixture) {
	p := Part.New(node.Run{Config: new(setuptest.Plain())})
	for i := range node.RouterID(count) {
		net := nodetest.NewRouter(t)
		net.Forwarder = p.Start(numbered{net, first + i})
		routers = append(routers, fixture{net})
	}
	return routers
}

func TestRoutersSweepOutOfStep(t *testing.T) {
	var goneAt []time.Duration
	for _, f := range routersFrom(t, 10, 8) {
		for f.ExpectData(5, 7, 0, "1 2"); f.Entries > 0 && f.Now() < time.Hour; {
			f.Advance(second)
		}
		nodetest.Between(t, "the entry's life", f.Now(), 300*second, 450*second)
		goneAt = append(goneAt, f.Now())
	}
	if slices.Sort(goneAt); goneAt[7]-goneAt[0] < 100*second || len(slices.Compact(goneAt)) != 8 {
		t.Errorf("the entries go at %v, want them spread over 150 s", goneAt)
	}
}
