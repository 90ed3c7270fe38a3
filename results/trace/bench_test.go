package trace_test

import (
	"io"
	"path/filepath"
	"testing"

	"graftsim/protocols/event"
	"graftsim/results/trace"
	"graftsim/results/trace/internal/rows"
)

// recordHops times hops, which are the commonest events and the longest.
func recordHops(b *testing.B, record func(*event.Event) error, finish func() error) {
	e := sampleEvents()[5]
	b.ReportAllocs()
	b.ResetTimer()
	for range b.N {
		e.ID, e.Cause, e.Packet, e.Update = e.ID+1, e.ID, e.ID/32+1, e.ID&^31+1
		e.Time, e.Arrival = e.Time+1237, e.Time+5*ms
		if err := record(&e); err != nil {
			b.Fatal(err)
		}
	}
	must(b, finish())
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "events/s")
}

func BenchmarkWriteFile(b *testing.B) {
	for _, extension := range extensions {
		b.Run(extension[1:], func(b *testing.B) {
			w, err := trace.Create([]string{filepath.Join(b.TempDir(), "trace"+extension)}, trace.Filter{})
			must(b, err)
			must(b, w.Begin(sampleWorld()))
			recordHops(b, w.Record, w.Close)
		})
	}
}

// BenchmarkEncodeJSONL leaves out the disk.
func BenchmarkEncodeJSONL(b *testing.B) {
	w := rows.NewJSONL(io.Discard, sampleWorld())
	recordHops(b, w.Record, w.Close)
}
