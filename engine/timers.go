package engine

import "time"

// Timers is a family of resettable timers, numbered by their owner from 0.
//
// Soft state is refreshed far more often than it expires, so pushing a timer
// back only notes the new time. The event already queued finds it and queues
// itself again; among events of one time it takes its place from that moment.
type Timers struct {
	sim     *Sim
	handler Handler
	fire    func(id int32)
	timers  []timer
	running int
}

// Both times are stored plus one, so that the zero value is a stopped timer.
type timer struct{ due, queued time.Duration }

// NewTimers returns timers that call fire when they run out.
func NewTimers(sim *Sim, fire func(id int32)) *Timers {
	t := &Timers{sim: sim, fire: fire}
	t.handler = sim.Handle(t.wake)
	return t
}

// Set starts or restarts a timer, to run out after d.
func (t *Timers) Set(id int32, d time.Duration) {
	for int(id) >= len(t.timers) {
		t.timers = append(t.timers, timer{})
	}
	m := &t.timers[id]
	if m.due == 0 {
		t.running++
	}
	m.due = t.sim.Now() + d + 1
	t.enqueue(id, m)
}

// Lower is Set, unless the timer would run out sooner as it is.
func (t *Timers) Lower(id int32, d time.Duration) {
	if left, running := t.Left(id); !running || d < left {
		t.Set(id, d)
	}
}

// Stop stops a timer if it is running.
func (t *Timers) Stop(id int32) {
	if int(id) < len(t.timers) && t.timers[id].due != 0 {
		t.timers[id].due = 0
		t.running--
	}
}

// Left returns the time that a timer has left, and whether it is running.
func (t *Timers) Left(id int32) (time.Duration, bool) {
	if int(id) >= len(t.timers) || t.timers[id].due == 0 {
		return 0, false
	}
	return t.timers[id].due - 1 - t.sim.Now(), true
}

// Running is the number of timers that are running.
func (t *Timers) Running() int { return t.running }

func (t *Timers) enqueue(id int32, m *timer) {
	if m.queued == 0 || m.due < m.queued {
		m.queued = m.due
		t.sim.At(m.due-1, t.handler, Event{A: id})
	}
}

func (t *Timers) wake(e Event) {
	m, now := &t.timers[e.A], t.sim.Now()+1
	if m.queued != now {
		return // an earlier event has taken this one's place
	}
	m.queued = 0
	switch {
	case m.due == now:
		t.Stop(e.A)
		t.fire(e.A)
	case m.due != 0:
		t.enqueue(e.A, m)
	}
}
