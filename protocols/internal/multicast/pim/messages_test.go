package pim

import (
	"bytes"
	"slices"
	"testing"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/nodetest"
)

// §4.9.3. The checksums are the complements of 0x2100 and of 0x2100 + 0x4000.
func TestARegistersChecksumLeavesOutThePacketInside(t *testing.T) {
	c := nodetest.NewEncoder()
	for m, want := range map[event.Message]struct {
		size   int32
		header []byte
	}{
		registerMessage:     {156, []byte{0x21, 0, 0xde, 0xff, 0, 0, 0, 0}},
		nullRegisterMessage: {48, []byte{0x21, 0, 0x9e, 0xff, 0x40, 0, 0, 0}},
	} {
		hop := &event.Wire{To: 2, Inner: event.GameUpdate}
		frame, err := c.Encode(&event.Event{Message: m, Source: 1, Bytes: want.size, Wire: hop})
		if err != nil {
			t.Fatal(err)
		}
		// The outer header's addresses, the Register, and the inner header's addresses.
		got := slices.Concat(frame[12:28], frame[40:48])
		all := slices.Concat(c.Node(2).AppendTo(c.Node(0).AppendTo(nil)), want.header,
			c.Group(0).AppendTo(c.Node(1).AppendTo(nil)))
		if !bytes.Equal(got, all) || frame[9] != 103 {
			t.Errorf("%v has %v in protocol %d, want %v in 103", m, got, frame[9], all)
		}
	}
}

// §4.9.4.
func TestARegisterStopNamesTheGroupAndThenTheSource(t *testing.T) {
	c := nodetest.NewEncoder(nodetest.NewEncoder().Node(1).AppendTo(nil)...)
	c.Expect(t, &event.Event{Message: registerStopMessage, Source: 2, Wire: &event.Wire{To: 1}},
		[]byte{0x22, 0, 0, 0}, c.Group(0).AppendTo([]byte{1, 0, 0, 32}), c.Node(2).AppendTo([]byte{1, 0}))
}
