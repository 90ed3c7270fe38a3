// Package replay writes a run as one offline page that plays it back.
package replay

import (
	"io"
	"time"

	"graftsim/protocols/event"
)

// Budget is the most marks in a page. They come to about 10 MB.
const Budget = 250_000

// Options is the user's filter, as the replay applies it: positions, members and
// trees are followed from the start of the run, so that the first frame is right.
type Options struct {
	From, To time.Duration           // To is 0 for no limit
	Group    func(int32) bool        // whether to show a group
	Packet   func(*event.Event) bool // whether to show a hop, drop or miss
	Filtered bool                    // the user gave a filter
	Budget   int
}

// Writer gathers events, and writes the page when it is closed.
type Writer struct {
	Options
	out     io.Writer
	world   *event.World
	store   *store
	last    time.Duration
	scratch []mark
}

// New returns a Writer for one run.
func New(out io.Writer, w *event.World, o Options) *Writer {
	return &Writer{Options: o, out: out, world: w, store: newStore(w, o.Budget)}
}

// Record keeps what the page shows of e.
func (w *Writer) Record(e *event.Event) error {
	if w.store.full || w.To != 0 && e.Time >= w.To {
		return nil
	}
	w.last = e.Time
	w.scratch = appendMarks(w.scratch[:0], e)
	for _, m := range w.scratch {
		// An earlier packet of a sender tells the page that its flood is over.
		sentBefore := e.Time < w.From && m.kind == markData && m.node == m.source
		if m.group != event.None && !w.Group(m.group) || !m.kind.isState() && !sentBefore && !w.Packet(e) {
			continue
		}
		if e.Time < w.From {
			m.at = beforeStart
		}
		w.store.add(m, e.Time)
	}
	return nil
}

// Close writes the page.
func (w *Writer) Close() error { return writePage(w.out, w.page()) }
