package trace_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/results/trace"
	"graftsim/topology"
)

// The nodes, segments and groups of sampleWorld.
const (
	west, east, ann, bob   = 0, 1, 2, 3
	link, westLAN, eastLAN = 0, 1, 2
	red, blue              = 0, 1
	none                   = event.None
	ms                     = time.Millisecond
)

// sampleWorld is ann - west - east - bob.
func sampleWorld() *event.World {
	return &event.World{
		Network: &topology.Network{Routers: []topology.Router{{Name: "west"}, {Name: "east"}}, Links: []topology.Link{{A: 0, B: 1}}},
		Nodes: []event.Node{
			{Name: "west", Router: west, LAN: none}, {Name: "east", Router: east, LAN: none},
			{Name: "ann", Role: event.Player, Router: west, LAN: westLAN}, {Name: "bob", Role: event.Player, Router: east, LAN: eastLAN},
		},
		Segments: []event.Segment{{A: west, B: east}, {A: west, B: none}, {A: east, B: none}},
		Groups:   []event.Group{{Name: "red", Cell: none, Owner: none}, {Name: "blue", Cell: none, Owner: none}},
		Protocol: "dvmrp", IGMPVersion: 2, Rendezvous: none, End: time.Second,
	}
}

// sampleEvents has one event of each kind, a millisecond apart, with zeros where zero is a real value.
func sampleEvents() []event.Event {
	wire := &event.Wire{From: ann, To: none}
	events := []event.Event{
		{Kind: event.Move, Node: bob, Group: none, Source: none, Peer: none, Segment: none, X: 0, Y: 0.25},
		{Kind: event.Join, Cause: 1, Node: bob, Group: red, Source: none, Peer: none, Segment: none},
		{Kind: event.Branch, Cause: 2, Node: west, Reason: event.Up, Group: red, Source: ann, Peer: east, Segment: link},
		{Kind: event.Update, Node: ann, Update: 4, Group: none, Source: ann, Peer: none, Segment: none},
		{Kind: event.Send, Cause: 4, Node: ann, Packet: 1, Update: 4, Message: event.GameUpdate, Group: red, Source: ann, Peer: none, Segment: none, Bytes: 128},
		{Kind: event.Hop, Cause: 5, Node: west, Packet: 1, Update: 4, Message: event.GameUpdate, Group: red, Source: ann, Peer: east, Segment: link, Bytes: 128, Arrival: 6 * ms, Wire: wire},
		{Kind: event.Deliver, Cause: 5, Node: ann, Packet: 1, Update: 4, Message: event.GameUpdate, Reason: event.Own, Group: red, Source: ann, Peer: none, Segment: none},
		{Kind: event.Fault, Node: west, Reason: event.Down, Group: none, Source: none, Peer: east, Segment: link},
		{Kind: event.Drop, Cause: 6, Node: west, Packet: 1, Update: 4, Message: event.GameUpdate, Reason: event.Outage, Group: red, Source: ann, Peer: east, Segment: link, Bytes: 128},
		{Kind: event.Miss, Cause: 9, Node: bob, Update: 4, Reason: event.Outage, Group: red, Source: ann, Peer: none, Segment: none},
		{Kind: event.Leave, Node: bob, Group: blue, Source: none, Peer: none, Segment: none},
	}
	for i := range events {
		events[i].ID, events[i].Time, events[i].Counted = uint64(i+1), time.Duration(i)*ms, i > 0
	}
	return events
}

var extensions = []string{".jsonl", ".jsonl.gz", ".csv", ".csv.gz", ".parquet", ".pcapng", ".json", ".html"}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contents(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// writeEvents returns the path of a new trace of the events.
func writeEvents(t testing.TB, extension string, f trace.Filter, world *event.World, events []event.Event) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "trace"+extension)
	w, err := trace.Create([]string{path}, f)
	must(t, err)
	must(t, w.Begin(world))
	for i := range events {
		must(t, w.Record(&events[i]))
	}
	must(t, w.Close())
	return path
}
