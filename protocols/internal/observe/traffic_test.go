package observe

import (
	"testing"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/measure"
)

func TestOnlyCountedPacketsAreAddedUpAndWaitedFor(t *testing.T) {
	for counted, each := range map[bool]int64{false: 0, true: 1} {
		g := newGame(t)
		first, second := g.twoLanes()
		p := &node.Packet{Message: event.GameUpdate, Class: event.Data, Counted: counted}
		account := first.Sent(p, node.Periodic)
		if g.Busy() != counted || g.LivePackets(event.Data) != 1 || g.LivePackets(event.Tree) != 0 {
			t.Errorf("counted %v: busy is %v, with %d data packets", counted, g.Busy(), g.LivePackets(event.Data))
		}
		for _, l := range []lane{first, second} {
			l.Wrapped(p, event.GameInput)
			l.Dropped(p, event.LinkLoss)
			l.Books(account).Enter(HeadingOf(OnLink, Useful), 2, 100)
			l.Books(account).Enter(HeadingOf(OnLink, Useful), 1, 50)
		}
		second.Books(account).Enter(HeadingOf(OnLink, Lost), 1, 7)
		second.Books(account).Enter(HeadingOf(OnLAN, Unheard), 1, 9)
		if second.Finished(p); g.sum(func(r *Recorder) int { return r.busy }) != 0 || g.LivePackets(event.Data) != 0 {
			t.Errorf("counted %v: the packet has not finished", counted)
		}
		out := g.Outcome()
		got := [...]int64{
			out.Sent[event.GameUpdate], out.Sent[event.GameInput], out.Drops[event.LinkLoss],
			out.Backbone[event.Data].Packets, out.Backbone[event.Data].Bytes, out.LAN[event.Data].Bytes,
		}
		if want := [...]int64{each, 2 * each, 2 * each, 7 * each, 307 * each, 9 * each}; got != want {
			t.Errorf("counted %v: the totals are %v, want %v", counted, got, want)
		}
		if want := (measure.Fates{Useful: 300 * each, Lost: 7 * each, Unheard: 9 * each}); out.Data != want ||
			out.Series[0].Bytes[event.Data] != 316 {
			t.Errorf("counted %v: %+v, want %+v, and %v in the series", counted, out.Data, want, out.Series[0].Bytes)
		}
	}
}

func TestRepairIsControlTrafficAfterAFault(t *testing.T) {
	for _, c := range []struct {
		faulted bool
		class   event.Class
		want    int64
	}{{false, event.Tree, 0}, {true, event.Tree, 5}, {true, event.Discovery, 0}, {true, event.Data, 0}} {
		g := newGame(t)
		if c.faulted {
			g.Fault(g.at.Now, 0, node.None, false)
		}
		account := g.r.Sent(&node.Packet{Class: c.class, Counted: true}, node.Repair)
		g.r.Books(account).Enter(HeadingOf(OnLink, Lost), 1, 5)
		if got := g.Outcome().RepairBytes; got != c.want {
			t.Errorf("%+v: %d bytes are repair", c, got)
		}
	}
}
