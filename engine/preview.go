package engine

// previewLimit keeps what one preview reads within the processor's cache.
const previewLimit = 1024

type preview struct {
	show   func([]Event) uint64
	shown  []bool // by handler
	events []Event
	read   uint64
}

// Preview shows f some of these handlers' events shortly before they run. A large
// run mostly waits for memory, and f can read what several events need side by side.
// f must change nothing, and returns any sum of what it read, so that the compiler
// keeps the reads. It takes the place of an earlier f.
func (s *Sim) Preview(f func([]Event) uint64, handlers ...Handler) {
	p := &s.queue.preview
	p.show, p.shown = f, make([]bool, len(s.handlers))
	for _, h := range handlers {
		p.shown[h] = true
	}
}

func (q *queue) showList(last int32) {
	events, shown := q.events[:0], q.shown
	for i, next := int32(0), q.blocks[last].next; i != last && len(events) < previewLimit; {
		b := &q.blocks[next]
		i, next = next, b.next
		for j := range b.entries[:b.end] {
			if e := &b.entries[j]; uint(e.handler) < uint(len(shown)) && shown[e.handler] {
				events = append(events, e.event)
			}
		}
	}
	if q.events = events; len(events) > 1 {
		q.read = q.show(events)
	}
}
