package hosts_test

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
)

func TestAMessageIsRepeatedUntilTheLingerAfterTheClose(t *testing.T) {
	w := start(t, nil)
	m := w.Machines[0]
	w.Lose(func(p *node.Packet) bool { return p.Source == 1 || p.To == 2 })
	for _, to := range w.Machines[1:4] {
		m.Post(to.ID(), note{}, node.Cause{})
	}
	w.Advance(time.Second)
	var fates []bool
	for _, arrived := range m.Unacknowledged() {
		fates = append(fates, arrived)
	}
	if len(fates) != 2 || !slices.Contains(fates, true) || !slices.Contains(fates, false) || m.Closed() {
		t.Errorf("the pending have arrived: %v; closed: %v", fates, m.Closed())
	}
	m.Close()
	w.Advance(time.Minute)
	if !m.Closed() || m.GivenUp() {
		t.Errorf("at the end of the linger, closed is %v and given up %v", m.Closed(), m.GivenUp())
	}
	if w.Advance(1); !m.GivenUp() {
		t.Error("it goes on after the linger")
	}
}

func TestAMessageIsWorkForItsSenderAndItsReader(t *testing.T) {
	w := start(t, func(c *setup.Config) { c.Architecture.PlayerCPU = ms })
	w.Machines[0].Post(1, note{}, node.Cause{})
	w.Advance(14 * ms) // it leaves after 3 ms, and is 10 ms on its way
	if sender, reader := w.Machines[0].Done(), w.Machines[1].Done(); sender != 14*ms || reader != 16*ms {
		t.Errorf("they are done at %v and %v", sender, reader)
	}
}

// order is a control message of so many bytes.
type order int

func (o order) Envelope(c *setup.Config) hosts.Envelope {
	return hosts.Control(c, event.SessionJoin, 5, int(o))
}

func TestALongMessageIsSplitAtTheMTUAndCostsOneInput(t *testing.T) {
	w := start(t, func(c *setup.Config) { c.MTU, c.Cost.InputMessage = 600, 7 })
	w.Machines[0].Post(1, order(561), node.Cause{})
	if got := w.Sizes(event.SessionJoin, 1); !slices.Equal(got, []int{600, 41}) || w.Sent[0].Group != 5 ||
		w.Machines[0].Usage.Units != 7 || w.Awaited != 0 {
		t.Errorf("it goes in %v bytes for %v units, want 600 and 41 for 7", got, w.Machines[0].Usage.Units)
	}
}
