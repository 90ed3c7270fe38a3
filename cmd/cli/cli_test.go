package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graftsim/scenarios"
)

// The test program stands in for graftsim where a test needs a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv("GRAFTSIM_TEST_AS_COMMAND") == "1" {
		Main(scenarios.Additions{})
	}
	_ = os.Setenv("GRAFTSIM_TEST_AS_COMMAND", "1")
	os.Exit(m.Run())
}

func process(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	return exec.CommandContext(t.Context(), self, args...)
}

type output struct {
	code           int
	stdout, stderr string
}

func try(t testing.TB, args ...string) output {
	var stdout, stderr bytes.Buffer
	code := execute(t.Context(), scenarios.Additions{}, args, &stdout, &stderr)
	return output{code, stdout.String(), stderr.String()}
}

func succeed(t testing.TB, args ...string) output {
	t.Helper()
	got := try(t, args...)
	if got.code != 0 {
		t.Fatalf("graftsim %q exits with %d: %s", args, got.code, got.stderr)
	}
	return got
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o777))
	return path
}

func read(t testing.TB, elem ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elem...))
	must(t, err)
	return string(data)
}

func glob(t testing.TB, elem ...string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(elem...))
	must(t, err)
	return paths
}

func wantIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.2000s", part, text)
		}
	}
}

type summaryRun struct {
	Parameters  map[string]any
	Replication int
	Metrics     map[string]float64
}

func runsOf(t testing.TB, summary string) []summaryRun {
	t.Helper()
	var parsed struct {
		Format int
		Runs   []summaryRun
	}
	must(t, json.Unmarshal([]byte(summary), &parsed))
	if parsed.Format != 1 {
		t.Fatalf("the summary has format %d", parsed.Format)
	}
	return parsed.Runs
}

// tiny is a game that takes a millisecond or two.
const tiny = "warmup = '1s'\nduration = '2s'\ngame = { players = 10, vision = 0.3, messages_per_step = 2 }\ngrouping.grid = 3\n"

// scenario writes a scenario into a new folder, and returns it with a result folder that does not exist yet.
func scenario(t testing.TB, text string) (path, out string) {
	dir := t.TempDir()
	return write(t, filepath.Join(dir, "s.toml"), text), filepath.Join(dir, "out")
}

// firstRun does only a study's first run, and draws no report.
func firstRun(t testing.TB, args ...string) summaryRun {
	t.Helper()
	args = slices.Concat([]string{"run", "--json", "--shard", "0/1000000", "--out", t.TempDir()}, args)
	return runsOf(t, succeed(t, args...).stdout)[0]
}

func TestBadInputExitsWithTwoAndWritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "typo.toml", "[game]\nplayer = 5\n")
	write(t, "links.csv", "source,target\na,b\nb,c\nx,y\n")
	write(t, "cut.gml", "graph [ node [ id 0 ] node [ id")
	write(t, "hosts.csv", "host,router\nh1,a\nh2,x\n")
	write(t, "one.csv", "host,router\nh1,a\n")
	write(t, "script.csv", "time_s,host,action,group,bytes\n1,h9,join,g,0\n")
	write(t, "map.toml", tiny+"topology.file = 'links.csv'")
	write(t, "huge.toml", strings.Repeat("# comment\n", 1<<19))
	for line, want := range map[string]string{
		"frobnicate":       "unknown command",
		"run --frobnicate": "unknown flag",
		"run a b":          "at most 1",
		"run typo.toml":    `typo.toml:2: unknown key "game.player"; did you mean "game.players"?`,
		"run none.toml":    "none.toml: no such file",
		"run best-gird":    `did you mean "best-grid"?`,
		"run huge.toml":    "larger than the limit",
		"run --seed -1":    "seed",
		"run --sweep seed=1..2000 --sweep game.players=1..2000": "at most 1000000 runs",
		"run --threads 0":                                             "--threads",
		"optimise strategies":                                         "no goal",
		"optimise best-grid --set grouping.grid=4":                    "nothing to choose",
		"optimise best-grid --budget 5":                               "--budget: needs 6 to",
		"optimise best-grid --budget 0":                               "--budget",
		"optimise best-grid --shard 0/2":                              "no shards",
		"optimise best-grid --sweep topology.file=links.csv,none.gml": "none.gml: no such file",
		"optimise best-grid --sweep seed=1..2000":                     "over 1000",
		"run design":                                   "graftsim optimise",
		"run --jobs 0":                                 "--jobs",
		"run --shard 2/2":                              "I from 0",
		"run --shard 0/2 --slurm":                      "slurm",
		"run --slurm --sbatch=short":                   "no option",
		"run --out links.csv":                          "not a folder",
		"run --trace t.xyz":                            "t.xyz",
		"run --trace-kind hop":                         "needs --trace",
		"run --trace t.csv --trace-kind hopp":          "hopp",
		"run map.toml --trace links.csv":               "is an input",
		"run --set topology.file=cut.gml":              "cut.gml",
		"run --set topology.file=.":                    "not a regular file",
		"run --sweep topology.file=links.csv,none.gml": "none.gml: no such file (in the run",
		"run map.toml --set hosts.file=hosts.csv":      `hosts.csv:3: router "x" is cut off`,
		"run map.toml --set hosts.file=one.csv":        "hosts.file has only 1",
		"run map.toml --set hosts.file=one.csv --set script.file=script.csv":           `script.csv:2: unknown host "h9"`,
		"run map.toml --set pim.rendezvous=q":                                          "pim.rendezvous: no router",
		"run map.toml --set fault={at='1s',link=['a','c']}":                            `no link joins "a" and "c"`,
		"run map.toml --sweep architecture.input=local,central":                        "architecture.input",
		"run --set game.players=1000000 --set topology.routers=5000 --set duration=1h": "memory",
		"compare map.toml --routers 5,10":                                              "topology.routers cannot be swept",
		"check":                                                                        "1 arg",
		"report .":                                                                     "not a result folder",
		"examples none":                                                                "no example",
		"explain map.toml --at 1s":                                                     "player",
		"explain map.toml --player nobody --at 1s":                                     "nobody",
		"explain strategies --player p1 --at 1s":                                       "choose one with --set",
		"topology cut.gml":                                                             "cut.gml",
		"topology links.csv --out links.csv":                                           "the file being read",
		"topology links.csv --out links.xyz":                                           "links.xyz",
	} {
		got := try(t, strings.Fields(line)...)
		if got.code != 2 || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("graftsim %s gives %+v, want %s", line, got, want)
		}
		if _, err := os.Stat("graftsim-out"); err == nil {
			t.Fatalf("graftsim %s made a result folder", line)
		}
	}
}

func TestEveryExampleIsDescribedAndValid(t *testing.T) {
	t.Parallel()
	for line := range strings.Lines(succeed(t, "examples").stdout) {
		if !strings.HasPrefix(line, "  ") {
			continue // a group's title
		}
		name, description, _ := strings.Cut(strings.TrimSpace(line), " ")
		if text := succeed(t, "examples", name).stdout; !strings.HasPrefix(text, "# "+strings.TrimSpace(description)) || len(description) < 20 {
			t.Errorf("%s does not start with a description", name)
		}
		wantIn(t, succeed(t, "check", name, "--set", "replications=1").stdout, "routers", "memory", "on one core")
	}
}

func TestVersionAndCompletion(t *testing.T) {
	t.Parallel()
	wantIn(t, succeed(t, "--version").stdout, "graftsim version")
	wantIn(t, succeed(t, "__complete", "run", "best-g").stdout, "best-grid\t")
}

func TestNamesStayText(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "s.toml", "name = '../<script>$(x)'\n"+tiny+`
topology.link = [{ source = "<script>alert(1)</script>", target = "=1+1" }, { source = "=1+1", target = "$(x)" }]
variant = [{ name = "=1+1" }, { name = "../../<script>alert(2)", seed = 2 }]`)
	runs := runsOf(t, succeed(t, "run", "s.toml", "--json", "--trace", "traces/t.csv").stdout)
	if runs[0].Parameters["variant"] != "=1+1" {
		t.Errorf("got the parameters %v", runs[0].Parameters)
	}
	out, traces := glob(t, "graftsim-out", "*"), glob(t, "traces", "*")
	if len(out) != 1 || len(traces) != 2 || len(glob(t, "*")) != 3 || strings.ContainsAny(out[0]+traces[0]+traces[1], "<$") {
		t.Fatalf("got %v and %v", out, traces)
	}
	if strings.Contains(read(t, out[0], "report.html"), "<script>alert") || strings.Contains(read(t, out[0], "runs.csv"), "\n=1+1") {
		t.Error("a name became code")
	}
	wantIn(t, read(t, out[0], "runs.csv"), "'=1+1")
}

func TestOnlyTheFirstTwentyWarningsAreShown(t *testing.T) {
	t.Parallel()
	for count, last := range map[int]string{20: "the fault at 1h0m19s comes", 23: "and 3 more"} {
		text := tiny
		for i := range count {
			text += fmt.Sprintf("[[fault]]\nat = '%ds'\nrouter = 'r0'\n", 3600+i)
		}
		path, _ := scenario(t, text)
		lines := strings.Split(strings.TrimSpace(succeed(t, "check", path).stderr), "\n")
		if len(lines) != min(count, 21) || !strings.Contains(lines[len(lines)-1], last) {
			t.Errorf("%d warnings are shown as %q", count, lines)
		}
	}
}
