package session

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
)

// fakeHost has headers of 12 bytes, parts of 100, and a first wait of a second.
type fakeHost struct {
	nodetest.Clock
	nodetest.Outbox
	endpoint *Endpoint
	id       node.HostID
	backlog  time.Duration
}

func newFakeHost(t *testing.T, id node.HostID) *fakeHost {
	h := &fakeHost{Outbox: nodetest.Outbox{T: t}, id: id}
	h.endpoint = NewEndpoint(h, Settings{HeaderBytes: 12, PartBytes: 100, FirstWait: time.Second,
		Linger: 2 * time.Second})
	return h
}

func (h *fakeHost) Transmit(p node.Packet, _ node.Cause) time.Duration {
	p.Source = h.id
	h.Put(nodetest.Sent{Packet: p, At: h.Now(), Way: fmt.Sprint("host", p.To)})
	return h.Now() + h.backlog
}

func (h *fakeHost) send(bytes int) {
	h.endpoint.Send(2, &Message{Kind: event.SessionState, Bytes: bytes, Group: node.None}, node.Cause{})
}

// take returns how many whole messages the packets bring.
func (h *fakeHost) take(packets ...nodetest.Sent) (whole int) {
	for _, s := range packets {
		if h.endpoint.Receive(&s.Packet, node.Cause{}) != nil {
			whole++
		}
	}
	return whole
}

func TestOnlyPartsWithoutAnAckAreRepeatedAndTheWholeComesOnce(t *testing.T) {
	const full, rest, ack = "host2 session.state 140B S1", "host2 session.state 90B S1", "host1 session.ack 40B S2"
	a, b := newFakeHost(t, 1), newFakeHost(t, 2)
	a.send(250)
	parts := a.Expect(full, full, rest)
	if b.take(parts[2], parts[0], parts[0]) != 0 {
		t.Error("the message has come without its middle")
	}
	a.take(b.Expect(ack, ack, ack)[1:]...) // the last part's ack is lost
	a.Advance(time.Second)
	again := a.Expect(full, rest)
	if got := b.take(again[0], again[1], parts[1]); got != 1 {
		t.Errorf("the message has come %d times", got)
	}
	a.take(b.Take()...)
	a.Advance(time.Hour)
	if a.Expect(); len(slices.Collect(a.endpoint.Pending())) > 0 {
		t.Error("the message is left over")
	}
}

func TestTheWaitDoublesUpToEightTimesTheFirst(t *testing.T) {
	h := newFakeHost(t, 1)
	h.send(0)
	h.Advance(31 * time.Second)
	nodetest.At(t, h.Take(), 0, 1, 3, 7, 15, 23, 31)
}

func TestTheWaitBeginsWhenThePacketLeaves(t *testing.T) {
	h := newFakeHost(t, 1)
	h.backlog = 10 * time.Second
	h.send(0)
	h.Advance(23 * time.Second)
	nodetest.At(t, h.Take(), 0, 11, 23)
}

func TestAfterCloseMessagesAreRepeatedOnlyForAWhile(t *testing.T) {
	h := newFakeHost(t, 1)
	h.send(0)
	h.endpoint.Close()
	h.Advance(time.Hour)
	nodetest.At(t, h.Take(), 0, 1)
	if len(slices.Collect(h.endpoint.Pending())) > 0 {
		t.Error("the message is left over")
	}
}

func TestTheWaitFollowsTheRoundTrip(t *testing.T) {
	// The first sample gives a wait of three round trips. One of 5 s is learned though the message has been repeated.
	for trip, want := range map[time.Duration]time.Duration{
		2 * time.Millisecond: 32 * time.Millisecond, 20 * time.Millisecond: 60 * time.Millisecond,
		5 * time.Second: 15 * time.Second,
	} {
		a, b := newFakeHost(t, 1), newFakeHost(t, 2)
		a.send(0)
		b.take(a.Take()...)
		a.Advance(trip)
		a.take(b.Take()...)
		a.Take()
		a.send(0)
		a.Advance(want)
		if sent := a.Take(); len(sent) != 2 || sent[1].At-sent[0].At != want {
			t.Errorf("on a round trip of %v: sent %v, want one repeat after %v", trip, sent, want)
		}
	}
}

func TestAMessageHasArrivedOnlyWithItsLastPart(t *testing.T) {
	const full = "host2 session.state 140B S1"
	a, b := newFakeHost(t, 1), newFakeHost(t, 2)
	a.send(200)
	a.send(100)
	for i, part := range a.Expect(full, full, full)[:2] {
		b.take(part)
		for first := range a.endpoint.Pending() {
			if first.Arrived() != (i == 1) {
				t.Errorf("with %d of two parts it has arrived: %v", i+1, first.Arrived())
			}
			break
		}
	}
	open := !a.endpoint.Closed()
	if a.endpoint.Close(); !open || !a.endpoint.Closed() {
		t.Errorf("open at first: %v, and closed then: %v", open, a.endpoint.Closed())
	}
}
