package scenarios_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graftsim/scenarios"
)

const small = "age = '0s'\nwarmup = '1s'\nduration = '1s'\ntopology.routers = 4\ngame.players = 8\n"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func saved(t *testing.T, text string) (path, out string) {
	dir := t.TempDir()
	path = filepath.Join(dir, "study.toml")
	must(t, os.WriteFile(path, []byte(text), 0o666))
	return path, filepath.Join(dir, "out")
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

func readJSON[T any](t *testing.T, path string, into *T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(read(t, path)), into))
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %.2000s", part, text)
		}
	}
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }

func run(t *testing.T, path string, o scenarios.Options, set ...string) *scenarios.Result {
	t.Helper()
	s, err := scenarios.Load(path, scenarios.Changes{Set: set})
	must(t, err)
	result, err := s.Run(t.Context(), o)
	must(t, err)
	return result
}

// listed gives each run as "grid/replication".
func listed(r *scenarios.Result) string {
	var names []string
	for _, run := range r.Runs {
		grid, _ := run.Parameters.Get("grouping.grid")
		names = append(names, fmt.Sprint(grid, "/", run.Replication))
	}
	return strings.Join(names, " ")
}

func TestShardsTakeRunsInTurnAndReportMergesThem(t *testing.T) {
	t.Parallel()
	path, out := saved(t, small+"replications = 3\nsweep.grouping.grid = [2, 5]")
	if got := listed(run(t, path, scenarios.Options{Out: out, Shard: 1, Shards: 2})); got != "2/1 5/0 5/2" {
		t.Errorf("shard 1 of 2 has %s", got)
	}
	if _, err := os.Stat(filepath.Join(out, "summary.json")); err == nil {
		t.Error("a shard wrote the summary")
	}
	var log strings.Builder
	part, err := scenarios.Report(out, &log)
	must(t, err)
	if len(part.Missing) != 3 || part.Missing[2] != "grouping.grid=5, replication=1" {
		t.Errorf("missing are %q", part.Missing)
	}
	whole := run(t, path, scenarios.Options{Out: out, Log: &log})
	wantIn(t, log.String(), "3 of 6 runs are missing", "reusing 3 of 6 runs")
	got, _ := whole.Summary()
	want, _ := run(t, path, scenarios.Options{}).Summary()
	if listed(whole) != "2/0 2/1 2/2 5/0 5/1 5/2" || string(got) != string(want) {
		t.Errorf("the runs %s differ from those of one go", listed(whole))
	}
}

func TestAStoredRunServesOnlyWhatItCan(t *testing.T) {
	t.Parallel()
	path, out := saved(t, small)
	for _, step := range []struct {
		why    string
		o      scenarios.Options
		set    []string
		reused bool
	}{
		{why: "the folder is empty"},
		{why: "nothing changed", reused: true},
		{why: "it was not verified", o: scenarios.Options{Verify: true}},
		{why: "it was verified", o: scenarios.Options{Verify: true}, reused: true},
		{why: "a trace is wanted", o: scenarios.Options{Traces: []string{out + ".csv"}}},
		{why: "the seed changed", set: []string{"seed=2"}},
		{why: "it is another replication", set: []string{"first_replication=1"}},
	} {
		var log strings.Builder
		step.o.Out, step.o.Log = out, &log
		run(t, path, step.o, step.set...)
		if got := strings.Contains(log.String(), "reusing 1 of 1"); got != step.reused {
			t.Errorf("%s, and reuse is %v", step.why, got)
		}
	}
	wantIn(t, read(t, out+".csv"), "deliver")
}

func TestLaterReplicationsAreThoseOfALongerStudy(t *testing.T) {
	t.Parallel()
	path, _ := saved(t, small+"replications = 3")
	want, _ := json.Marshal(run(t, path, scenarios.Options{}).Runs[2])
	got, _ := json.Marshal(run(t, path, scenarios.Options{}, "first_replication=2", "replications=1").Runs[0])
	if string(got) != string(want) {
		t.Errorf("got %.200s, want %.200s", got, want)
	}
	s, err := scenarios.Load(path, scenarios.Changes{Set: []string{"first_replication=2"}})
	must(t, err)
	if c, err := s.Config(0, 2); err != nil || c.Replication != 4 {
		t.Errorf("its third replication is not number 4: %v", err)
	}
	if _, err := s.Config(0, 3); err == nil {
		t.Error("it has a fourth replication")
	}
}

func TestAWarningAboutTheMapStaysWithTheResults(t *testing.T) {
	t.Parallel()
	path, out := saved(t, `duration = "1s"
game.players = 4
topology.link = [{ source = "a", target = "b" }, { source = "b", target = "c" }, { source = "x", target = "y" }]`)
	warnings := strings.Join(run(t, path, scenarios.Options{Out: out}).Warnings, "\n")
	var log strings.Builder
	later, err := scenarios.Report(out, &log)
	must(t, err)
	for _, text := range []string{warnings, strings.Join(later.Warnings, "\n"), log.String()} {
		wantIn(t, text, "3 of the 5 routers")
	}
}

func TestOptionsThatMakeNoSenseAreBadInput(t *testing.T) {
	t.Parallel()
	path, _ := saved(t, small)
	s, err := scenarios.Load(path, scenarios.Changes{})
	must(t, err)
	for flag, o := range map[string]scenarios.Options{
		"--out": {Out: path}, "--jobs": {Jobs: -1}, "--threads": {Threads: -1},
		"--shard": {Shard: 2, Shards: 2}, "--trace": {Traces: []string{"trace.doc"}},
	} {
		_, err := s.Run(t.Context(), o)
		if _, bad := errors.AsType[*scenarios.InputError](err); !bad || !strings.HasPrefix(err.Error(), flag) {
			t.Errorf("%s: got %v", flag, err)
		}
	}
}

func TestAStoppedStudySaysWhatIsStored(t *testing.T) {
	t.Parallel()
	path, out := saved(t, small+"replications = 3")
	run(t, path, scenarios.Options{Out: out, Shards: 3})
	s, err := scenarios.Load(path, scenarios.Changes{})
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if _, err = s.Run(ctx, scenarios.Options{Out: out}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	wantIn(t, err.Error(), "1 of 3 runs are stored")
}

func TestANameLeadsNowhereButIntoTheResults(t *testing.T) {
	t.Parallel()
	path, _ := saved(t, small)
	seen := map[string]bool{}
	for _, name := range []string{"a_b", "a/b", "a:b", "..", "../a"} {
		s, err := scenarios.Load(path, scenarios.Changes{Set: []string{"name=" + name}})
		must(t, err)
		if out := s.DefaultOut(); seen[out] || filepath.Dir(out) != "graftsim-out" {
			t.Errorf("%q goes to %s", name, out)
		}
		seen[s.DefaultOut()] = true
	}
}

func TestALostNetworkIsMadeAgainFromTheScenario(t *testing.T) {
	path, out := saved(t, small+"sweep.topology.generator = ['ring', 'grid']")
	run(t, path, scenarios.Options{Out: out})
	page := read(t, out, "report.html")
	stored, err := filepath.Glob(filepath.Join(out, "*", "networks", "*"))
	if err != nil || len(stored) != 2 {
		t.Fatalf("the stored networks are %q: %v", stored, err)
	}
	for _, file := range stored {
		must(t, os.Remove(file))
	}
	var log strings.Builder
	_, err = scenarios.Report(out, &log)
	must(t, err)
	wantIn(t, log.String(), "the network has been made again")
	if read(t, out, "report.html") != page {
		t.Error("the report has changed")
	}
}

// Twelve players' snapshots hold 11 states each. With the inputs, a server needs over 12 × (11 + 5 + 5) units ten
// times a second, which at 500 µs is more than all of its time.
func TestAServerThatCannotKeepUpIsNeverTheCheapestHoweverShortTheRun(t *testing.T) {
	path, _ := saved(t, `warmup = "1s"
topology.routers = 4
game = { players = 12, vision = 2 }
grouping.strategy = "broadcast"
architecture = { kind = "client-server", server_cpu = "500us" }
cost.server_per_hour = 1
goal.minimise = "provider.cost_per_hour"
sweep.architecture.servers = [1, 4]`)
	for _, duration := range []string{"1s", "20s"} {
		out := t.TempDir()
		run(t, path, scenarios.Options{Out: out}, "duration="+duration)
		wantIn(t, read(t, out, "summary.json"), "Least cost per hour: servers 4,", "in servers 1, so it cannot win")
	}
}

func TestTheLogNamesTheReportAndAnyFileThatWasSpared(t *testing.T) {
	path, out := saved(t, small)
	for _, want := range []string{"report: DIR/report.html\n", "warning: DIR/report.html is not as graftsim wrote it, " +
		"so it stays; this study's is report.graftsim.html\nreport: DIR/report.graftsim.html\n"} {
		var log strings.Builder
		run(t, path, scenarios.Options{Out: out, Log: &log})
		got := strings.ReplaceAll(log.String(), out+string(filepath.Separator), "DIR/")
		if !strings.HasSuffix(got, want) || strings.Count(got, "DIR/") != strings.Count(want, "DIR/") {
			t.Errorf("got %q, want %q", got, want)
		}
		must(t, os.WriteFile(filepath.Join(out, "report.html"), []byte("edited"), 0o666))
	}
}
