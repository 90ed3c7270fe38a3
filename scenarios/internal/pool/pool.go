// Package pool runs jobs side by side, within a number of cores and an amount of memory.
package pool

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Job is one piece of work and what it is expected to take.
type Job struct {
	Bytes int64
	Time  time.Duration
	// Do may tell progress, as often as it likes, the share that it has done.
	Do func(ctx context.Context, progress func(done float64)) error
}

// Memory is how many bytes jobs may take together: most of what the machine
// has, or of the limit of the process's control group.
func Memory() int64 {
	total, err := memlimit.FromSystem()
	if err != nil {
		total = 1 << 62
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		total = min(total, limit)
	}
	return int64(total / 100 * 85)
}

// Pool holds the limits.
type Pool struct {
	Workers int
	Memory  int64
	Bar     *Bar
}

// Run does the jobs and returns each one's error. The longest start first, so
// that no core is left with a long one at the end. A job that needs more than
// all the memory runs alone. Once ctx is done, no more start.
func (p Pool) Run(ctx context.Context, jobs []Job) []error {
	// Without a limit, the collector lets garbage grow as large as what is live.
	// A lower GOMEMLIMIT holds for the jobs too.
	free := min(debug.SetMemoryLimit(-1), p.Memory)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(free))
	order := make([]int, len(jobs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(jobs[b].Time, jobs[a].Time) })
	defer p.Bar.start(jobs)()

	errs := make([]error, len(jobs))
	finished := make(chan int)
	running := 0
	wait := func() {
		free += jobs[<-finished].Bytes
		running--
	}
	for _, i := range order {
		for running > 0 && (running >= p.Workers || jobs[i].Bytes > free) {
			wait()
		}
		if errs[i] = ctx.Err(); errs[i] != nil {
			continue
		}
		running++
		free -= jobs[i].Bytes
		go func() {
			errs[i] = p.do(ctx, jobs, i)
			finished <- i
		}()
	}
	for running > 0 {
		wait()
	}
	return errs
}

func (p Pool) do(ctx context.Context, jobs []Job, i int) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("a bug in graftsim: %v\n%s", r, debug.Stack())
		}
		p.Bar.finish(i)
	}()
	return jobs[i].Do(ctx, func(done float64) { p.Bar.advance(i, done) })
}
