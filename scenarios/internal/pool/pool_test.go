package pool

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestJobsStayWithinCoresAndMemory(t *testing.T) {
	const gigabyte = 1 << 30
	for _, c := range []struct{ each, most int }{{1, 4}, {3, 3}, {6, 1}, {20, 1}} {
		synctest.Test(t, func(t *testing.T) {
			var mu sync.Mutex
			running, most := 0, 0
			add := func(n int) { mu.Lock(); running += n; most = max(most, running); mu.Unlock() }
			jobs := make([]Job, 12)
			for i := range jobs {
				jobs[i] = Job{Bytes: int64(c.each) * gigabyte, Do: func(context.Context, func(float64)) error {
					add(1)
					time.Sleep(time.Second)
					add(-1)
					return nil
				}}
			}
			Pool{Workers: 4, Memory: 10 * gigabyte}.Run(t.Context(), jobs)
			if most != c.most {
				t.Errorf("%d jobs of %d GB ran at once, want %d", most, c.each, c.most)
			}
		})
	}
}

func TestAPanicOrAFailureStopsNoOtherJob(t *testing.T) {
	ran := false
	errs := Pool{Workers: 1, Memory: Memory()}.Run(t.Context(), []Job{
		{Do: func(context.Context, func(float64)) error { panic("planted") }},
		{Do: func(context.Context, func(float64)) error { return io.EOF }},
		{Do: func(context.Context, func(float64)) error { ran = true; return nil }},
	})
	if errs[0] == nil || !strings.Contains(errs[0].Error(), "planted") || !errors.Is(errs[1], io.EOF) || errs[2] != nil || !ran {
		t.Errorf("got %v", errs)
	}
}

func TestTheLongestJobStartsFirstAndNoneAfterACancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	do := func(context.Context, func(float64)) error { cancel(); return nil }
	errs := Pool{Workers: 1, Memory: Memory()}.Run(ctx, []Job{{Time: 1, Do: do}, {Time: 2, Do: do}})
	if !errors.Is(errs[0], context.Canceled) || errs[1] != nil {
		t.Errorf("got %v", errs)
	}
}

func TestBarWeighsJobsAndTellsTheTimeLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		job := func(seconds int) Job {
			return Job{Time: time.Duration(seconds) * time.Minute, Do: func(_ context.Context, progress func(float64)) error {
				for i := range seconds {
					progress((float64(i) + 0.5) / float64(seconds))
					time.Sleep(time.Second)
				}
				return nil
			}}
		}
		Pool{Workers: 1, Memory: 1 << 40, Bar: &Bar{out: &out}}.Run(t.Context(), []Job{job(2), job(8)})
		if got := out.String(); !strings.Contains(got, "85%  1 of 2 runs  1s left") || !strings.HasSuffix(got, " \r") {
			t.Errorf("got %q", got)
		}
	})
}
