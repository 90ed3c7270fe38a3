package engine

import (
	"iter"
	"slices"
	"time"
)

// Process is sequential logic that waits in simulated time. It suits slow things
// such as a fault schedule; packets use handlers.
type Process struct {
	sim       *Sim
	id        int32
	wait      int32 // counts waits, so that only the first wake-up of each one resumes it
	signalled bool
	next      func() (struct{}, bool)
	stop      func()
	yield     func(struct{}) bool
}

// closing unwinds a process that is still waiting when its simulation closes.
type closing struct{}

// Go starts a process at the current time, after the events already due.
func (s *Sim) Go(body func(*Process)) {
	p := &Process{sim: s, id: int32(len(s.processes))}
	p.next, p.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if r := recover(); r != nil && r != (closing{}) {
				panic(r)
			}
		}()
		p.yield = yield
		body(p)
	})
	s.processes = append(s.processes, p)
	p.wakeAfter(0, false)
}

// Close ends the processes that are still waiting, and frees their stacks.
func (s *Sim) Close() {
	for _, p := range s.processes {
		p.stop()
	}
}

func (s *Sim) resumeProcess(e Event) {
	if p := s.processes[e.A]; p.wait == e.B {
		p.wait++
		p.signalled = e.C != 0
		p.next()
	}
}

func (p *Process) wakeAfter(d time.Duration, signalled bool) {
	e := Event{A: p.id, B: p.wait}
	if signalled {
		e.C = 1
	}
	p.sim.After(d, p.sim.resume, e)
}

func (p *Process) suspend() {
	if !p.yield(struct{}{}) {
		panic(closing{})
	}
}

// Sleep waits for d.
func (p *Process) Sleep(d time.Duration) {
	p.wakeAfter(d, false)
	p.suspend()
}

// Wait waits until the signal next fires or the timeout passes, and reports
// whether it was the signal.
func (p *Process) Wait(s *Signal, timeout time.Duration) bool {
	s.waiting = append(s.waiting, p)
	p.Sleep(timeout)
	s.waiting = slices.DeleteFunc(s.waiting, func(q *Process) bool { return q == p })
	return p.signalled
}

// Signal is something that processes wait for. The zero value is ready to use.
type Signal struct{ waiting []*Process }

// Fire wakes the processes that are waiting now, in the order in which they began to.
func (s *Signal) Fire() {
	for _, p := range s.waiting {
		p.wakeAfter(0, true)
	}
	s.waiting = s.waiting[:0]
}
