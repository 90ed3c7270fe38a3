// Package perfetto writes the Trace Event Format, which ui.perfetto.dev opens.
package perfetto

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"time"

	"graftsim/protocols/event"
	"graftsim/results/trace/internal/rows"
	"graftsim/results/trace/internal/schema"
)

// Writer makes each node a process. A Hop is an asynchronous slice, since hops
// on one link overlap; any other event is an instant. The arguments are the event's JSONL row.
type Writer struct {
	out     io.Writer
	names   *schema.Names
	named   []bool // by process: its name has been written
	pending bytes.Buffer
	args    *rows.Text // writes to pending
}

// New starts a file. Process 1 is the network as a whole, and the nodes follow.
func New(out io.Writer, w *event.World) (*Writer, error) {
	p := &Writer{out: out, names: schema.NewNames(w), named: make([]bool, len(w.Nodes)+2)}
	p.names.Escape(schema.JSONString)
	p.args = rows.NewJSONL(&p.pending, w)
	p.named[1] = true
	_, err := fmt.Fprintf(out, `{"displayTimeUnit":"ms","otherData":{"application":"graftsim","format":%d},"traceEvents":[`+"\n"+nameEvent,
		schema.Format, 1, "network")
	return p, err
}

const nameEvent = `{"ph":"M","name":"process_name","pid":%d,"args":{"name":"%s"}}`

// Record writes one event.
func (p *Writer) Record(e *event.Event) error {
	b := &p.pending
	b.Reset()
	process := e.Node + 2
	if !p.named[process] {
		p.named[process] = true
		fmt.Fprintf(b, ",\n"+nameEvent, process, p.names.Node(e.Node))
	}
	if e.Kind == event.Hop {
		p.open("b", e, process, e.Time)
		fmt.Fprintf(b, `"id2":{"local":"%d"},"args":`, e.ID)
	} else {
		p.open("i", e, process, e.Time)
		b.WriteString(`"s":"t","args":`)
	}
	if err := p.args.Record(e); err != nil {
		return err
	}
	b.Bytes()[b.Len()-1] = '}' // in place of the row's newline
	if e.Kind == event.Hop {
		p.open("e", e, process, e.Arrival)
		fmt.Fprintf(b, `"id2":{"local":"%d"}}`, e.ID)
	}
	_, err := p.out.Write(b.Bytes())
	return err
}

// open writes the fields that all phases share. Times are in microseconds.
func (p *Writer) open(phase string, e *event.Event, process int32, at time.Duration) {
	name := e.Kind.String()
	if e.Kind == event.Hop {
		name = e.Message.String() + " on " + p.names.Segment(e.Segment)
	} else if detail := cmp.Or(e.Reason.String(), e.Message.String(), p.names.Group(e.Group)); detail != "" {
		name += " " + detail
	}
	fmt.Fprintf(&p.pending, ",\n"+`{"ph":"%s","cat":"%s","name":"%s","pid":%d,"tid":%[4]d,"ts":%d.%03d,`,
		phase, e.Kind, name, process, int64(at/time.Microsecond), int64(at%time.Microsecond))
}

// Close ends the JSON.
func (p *Writer) Close() error {
	_, err := io.WriteString(p.out, "\n]}\n")
	return err
}
