package bier

import (
	"encoding/hex"
	"testing"

	"graftsim/protocols/event"
	"graftsim/protocols/wire"
)

// tshark cannot read BIER, so compare with bytes worked out from RFC 8296. The even routers are edges, so router 2n has the BFR-id n + 1.
func TestHeaderBytes(t *testing.T) {
	world := &event.World{Nodes: make([]event.Node, 160), Groups: make([]event.Group, 1)}
	for id := range int32(80) {
		world.Edges = append(world.Edges, 2*id)
	}
	hop := &event.Wire{From: 4, Hops: 1, Inner: event.GameUpdate, OuterBytes: 20, Targets: []int32{128, 146}}
	frame, err := wire.NewEncoder(world).Encode(&event.Event{Message: packetMessage, Bytes: 148, Wire: hop})
	// The second set, TTL 254; 64 bits; IPv4 from BFR-id 3; bits 1 and 10; then the packet.
	const want = "000021fe" + "00100000" + "00040003" + "0000000000000201" + "45"
	if err != nil || hex.EncodeToString(frame[:21]) != want {
		t.Errorf("got %x and %v, want %s", frame, err, want)
	}
}

func TestEachOfTheOverlaysMessagesIsIGMPUnderTheHeader(t *testing.T) {
	world := &event.World{
		Nodes: make([]event.Node, 3), Segments: []event.Segment{{B: 1}}, Groups: make([]event.Group, 1),
		Edges: []int32{0, 1, 2},
	}
	records := []event.Record{{Type: event.IsExclude}}
	for m, want := range map[event.Message]struct {
		bytes    int32
		igmpType byte
	}{reportMessage: {60, 0x22}, announcementMessage: {60, 0x22}, queryMessage: {56, 0x11}} {
		hop := &event.Wire{OuterBytes: 20, Targets: []int32{1}, Records: records}
		frame, err := wire.NewEncoder(world).Encode(&event.Event{Message: m, Bytes: want.bytes, Wire: hop})
		// The first set, TTL 255; 64 bits; IPv4 from BFR-id 1; bit 2; then an IP header of 24 bytes.
		const header = "000011ff" + "00100000" + "00040001" + "0000000000000002" + "46"
		if err != nil || hex.EncodeToString(frame[:21]) != header || frame[44] != want.igmpType {
			t.Errorf("%v is %x and %v, want %s and the type %x", m, frame, err, header, want.igmpType)
		}
	}
}
