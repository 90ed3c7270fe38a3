package scenarios

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/internal/memory"
	"graftsim/protocols"
	"graftsim/results/trace"
)

func TestATaskAsksForItsLargestRunsAndItsLongestShare(t *testing.T) {
	const gib = 1 << 30
	// Of two tasks, the first has the runs of 1, 3 and 5 hours.
	var runs []protocols.Need
	for i, size := range []int64{1, 2, 1, 1, 1} {
		runs = append(runs, protocols.Need{Bytes: size * gib, Time: time.Duration(i+1) * time.Hour})
	}
	for _, c := range []struct {
		options      Options
		cpus, atOnce int
		hours        time.Duration
	}{
		{Options{}, 1, 1, 45}, {Options{}, 2, 2, 45}, {Options{}, 8, 3, 45}, {Options{Jobs: 1}, 8, 1, 45},
		{Options{Verify: true}, 1, 1, 450}, {Options{Traces: []string{"a.html"}}, 1, 1, 450},
	} {
		got := taskNeeds(runs, c.options, 2, c.cpus)
		// The process itself takes 256 MiB and 10 minutes, 100 KiB for each of its 3 runs, and 20 ms to check each of 5.
		bytes := 256<<20 + 300<<10 + float64(c.atOnce)*3*2*gib/memory.Headroom
		if off := float64(got.Bytes) - bytes; off < -1 || off > 1 {
			t.Errorf("%+v: %d bytes, want %.0f", c, got.Bytes, bytes)
		}
		if want := c.hours*time.Hour + 10*time.Minute + 100*time.Millisecond; got.Time != want {
			t.Errorf("%+v: %v, want %v", c, got.Time, want)
		}
	}
}

func TestATaskGetsTheOptionsAsFlags(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	filter := trace.Filter{Kinds: []string{"join", "miss"}, Nodes: []string{"r1"}, Groups: []string{"g"}, To: time.Minute}
	for _, c := range []struct {
		options Options
		want    []string
	}{
		{Options{Filter: filter}, nil},
		{Options{Jobs: 1, Threads: 1, Verify: true}, []string{"--jobs=1", "--threads=1", "--verify"}},
		{Options{Traces: []string{"a.html"}, Filter: filter}, []string{
			"--trace=" + filepath.Join(dir, "a.html"), "--trace-kind=join", "--trace-kind=miss", "--trace-node=r1",
			"--trace-group=g", "--trace-from=0s", "--trace-to=1m0s",
		}},
	} {
		if got, err := c.options.flags(); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("got %q and %v, want %q", got, err, c.want)
		}
	}
}

func TestASubmissionThatMakesNoSenseNeverReachesSlurm(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	s, err := Load("lab", Changes{})
	if err != nil {
		t.Fatal(err)
	}
	out := t.TempDir()
	for _, c := range []struct {
		options Options
		tasks   int
		refusal string
	}{
		{Options{}, 0, "--slurm needs --out"},
		{Options{Out: out, Shard: 1, Shards: 2}, 0, "chooses the shards itself"},
		{Options{Out: out}, -1, "-1 is negative"},
		{Options{Out: out}, 0, "sbatch, which is not on the PATH"},
	} {
		_, _, err := s.Submit(t.Context(), c.options, Slurm{Tasks: c.tasks})
		if !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("got %v, want %q", err, c.refusal)
		}
	}
}

func TestAForecastTimeIsRounded(t *testing.T) {
	for seconds, want := range map[float64]string{
		0: "0.1 s", 9.94: "9.9 s", 10: "10 s", 99: "99 s", 100: "2 min", 5940: "99 min", 6000: "2 h", 36000: "10 h",
	} {
		if got := roughly(seconds); got != want {
			t.Errorf("%v s are %q, want %q", seconds, got, want)
		}
	}
}
