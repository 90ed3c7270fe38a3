package report

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graftsim/protocols/setup/setuptest"
	"graftsim/results/internal/analysis"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/studytest"
)

var update = flag.Bool("update", false, "rewrite the transcripts; review the change as a diff")

const (
	linkBytes, missed, stale = "network.bytes", "delivery.missed_ratio", "staleness.mean_ms"
	strategies, messages     = "grouping.strategy=cell,entity", "game.messages_per_step"
)

type (
	values = studytest.Values
	run    = studytest.Run
)

func reportOf(s analysis.Study, about About) *Report { return New(analysis.Analyse(s), about) }

func filesOf(t *testing.T, r *Report, wanted func(name string) bool) map[string]string {
	t.Helper()
	files := map[string]string{}
	r.Files(func(name string, content func() ([]byte, error)) {
		if _, twice := files[name]; twice {
			t.Errorf("%s is written twice", name)
		}
		files[name] = ""
		if wanted(name) {
			made, err := content()
			if err != nil {
				t.Fatal(err)
			}
			files[name] = string(made)
		}
	})
	return files
}

func wantIn(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("%q is not in\n%.3000s", phrase, text)
		}
	}
}

func withGoal(s analysis.Study, g *goal.Goal) analysis.Study {
	s.Goal = g
	return s
}

// tunedStudy has entities cheapest without a margin, where they miss 7%, and complete with one.
func tunedStudy() analysis.Study {
	return studytest.Sweep(3, func(r run) values {
		grid, margin := r.Number("grouping.grid"), r.Number("grouping.margin")
		return map[string]values{
			"broadcast": {linkBytes: 900 * r.Level(), missed: 0},
			"cell":      {linkBytes: (300 + math.Abs(grid-10) + 1000*margin) * r.Level(), missed: 0.001},
			"entity":    {linkBytes: (205 + grid + 2000*margin) * r.Level(), missed: 0.07 - 2.2*margin},
		}[r.Text("grouping.strategy")]
	}, "grouping.strategy=broadcast,cell,entity", "grouping.grid=5,10,20", "grouping.margin=0,0.03")
}

// crossingStudy has entities overtake cells at 2 + routers/20 messages, give or take 0.2, and by the paper at 1.5.
func crossingStudy() analysis.Study {
	return studytest.Sweep(3, func(r run) values {
		n := r.Number(messages)
		if r.Text("grouping.strategy") == "cell" {
			return values{"measured.cost": 10 * n, linkBytes: 10 * n * r.Number("topology.routers")}
		}
		return values{"measured.cost": 5*n + 7.5, linkBytes: (5*n + 9 + float64(r.Replication) +
			r.Number("topology.routers")/4) * r.Number("topology.routers")}
	}, "topology.routers=10,20", messages+"=1,2,4,8", strategies)
}

func serverStudy() analysis.Study {
	return studytest.Sweep(3, func(r run) values {
		n := r.Number("architecture.servers")
		r.Detail.Architecture, r.Detail.Savings = setuptest.ClientServer.Name, &detail.Savings{Deltas: true, ChangesPerSecond: 2}
		r.Detail.Servers = []detail.Server{{Router: "r1"}, {Router: []string{"r2", "r2", "r3"}[r.Replication]},
			{Router: "r1"}}[:int(n)]
		r.Detail.NamedRegions = true
		for i, name := range []string{"Europe", "Oceania"} {
			r.Detail.Regions = append(r.Detail.Regions,
				detail.Cohort{Name: name, Players: 2, Values: nullables(20, 40+200*float64(i)/n)})
		}
		r.Detail.Overflows = []detail.Overflow{{Place: "the link r1 → r2", Drops: 1}}
		return values{
			metric.Bill.Name: n / 2 * r.Level(), "response.p99_ms": 300 / n * r.Level(), stale: 60 + 60/n, missed: 0,
			"provider.hosts": n, "provider.cpu_share": 1.6 / n, "latency.p50_ms": 90 / n,
			"drops.queue_full": max(2-n, 0),
		}
	}, "architecture.servers=1,2,3")
}

// The transcripts hold what the terminal prints, then every finding and the name of every figure and table.
func TestTranscripts(t *testing.T) {
	doubtful := studytest.Sweep(3, func(r run) values {
		n := r.Number("game.players")
		return map[string]values{
			"cell":   {linkBytes: 3 * n * n * r.Level(), stale: 10, "latency.p50_ms": 30 * r.Level()},
			"entity": {linkBytes: 20 * n * r.Level(), stale: (79 + n) * r.Level(), "latency.p50_ms": 20 * r.Level()},
		}[r.Text("grouping.strategy")]
	}, "game.players=10,20,40", strategies)
	for name, s := range map[string]analysis.Study{
		"trade":     tunedStudy(),
		"limit":     withGoal(tunedStudy(), studytest.Least(linkBytes, goal.Under(missed, 0.002))),
		"crossings": crossingStudy(),
		"servers":   serverStudy(),
		"doubt":     withGoal(doubtful, studytest.Least(linkBytes, goal.Under(stale, 100))),
		"dead": studytest.Variants("cut,whole,silent", values{linkBytes: 20, missed: 0.8},
			values{linkBytes: 100, missed: 0.06},
			values{linkBytes: 1, "delivery.relevant": 0, "delivery.missed": 9}),
		"ties": studytest.Sweep(3, func(r run) values {
			bytes := max(r.Number("grouping.grid"), 10) * r.Level()
			return values{linkBytes: bytes, "measured.beta": 2, "measured.beta_waste": 1.5, "measured.gamma": 9,
				"groups.starts": 1}
		}, "grouping.grid=5,10,20,40"),
		"ideal": studytest.Sweep(3, func(r run) values {
			bytes := map[string][]float64{"ideal": {80, 80, 80}, "dvmrp": {90, 100, 110}, "pim-sm": {101, 101, 101},
				"bier": {110, 104, 95}, "amt": {500, 501, 502}}
			return values{linkBytes: bytes[r.Text("multicast.protocol")][r.Replication]}
		}, "multicast.protocol=ideal,dvmrp,pim-sm,bier,amt"),
	} {
		r := reportOf(s, About{Name: name})
		got := r.Text() + "\n"
		for _, f := range r.Findings {
			got += fmt.Sprintf("%s: %s\n", f.Kind, f.Text)
		}
		r.Files(func(file string, _ func() ([]byte, error)) {
			if ending := filepath.Ext(file); ending == ".svg" ||
				ending == ".tex" && !strings.Contains(file, "/metrics-") {
				got += file + "\n"
			}
		})
		path := filepath.Join("testdata", name+".txt")
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(path); got != strings.ReplaceAll(string(want), "\r\n", "\n") {
			t.Errorf("%s differs from\n%s", path, got)
		}
	}
}

func TestNothingCallsALeaderInDoubtAWinner(t *testing.T) {
	s := studytest.Sweep(3, func(r run) values {
		x := r.Number("grouping.grid") * map[string]float64{"cell": 2,
			"entity": 1}[r.Text("grouping.strategy")] * r.Level()
		return values{linkBytes: x, "latency.p50_ms": x, stale: 99 * r.Level()}
	}, strategies, "grouping.grid=5,10,20")
	r := reportOf(withGoal(s, studytest.Least(linkBytes, goal.Under(stale, 100))), About{})
	for _, f := range r.Findings {
		if doubts := strings.Contains(f.Text, "in doubt") ||
			strings.Contains(f.Text, "its interval does not"); !doubts || strings.Contains(f.Text, "wins") {
			t.Errorf("the %s is %q", f.Kind, f.Text)
		}
	}
	files := filesOf(t, r, func(name string) bool {
		return name == "figures/network-bytes.csv" || name == "tables/results.tex"
	})
	wantIn(t, files["figures/network-bytes.csv"], `"best mean, with a limit in doubt",entity / grid 5`)
	wantIn(t, files["tables/results.tex"], `{*}? \\`)
}

func TestTheTerminalShowsEachChoiceAtItsBestBeforeItCutsRows(t *testing.T) {
	s := studytest.Sweep(2, func(r run) values {
		dear := map[string]float64{"broadcast": 5000, "cell": 1000}[r.Text("grouping.strategy")]
		return values{linkBytes: (dear + float64(r.Text("pim.rp")[0])) * r.Level()}
	}, "grouping.strategy=broadcast,cell,entity",
		"pim.rp="+strings.Join(strings.Split("zyxwvutsrqponmlkjihgfedcba", ""), ","))
	wantIn(t, reportOf(s, About{}).Text(), "entity a 96.5±6.2 * cell a 1092±70 broadcast a 5072±324 entity b",
		"24 of 78 variants are shown")
}

func TestTheAnswerGivesTheAgeOfAGameThatIsNotSteady(t *testing.T) {
	s := studytest.Variants("a,b", values{linkBytes: 1}, values{linkBytes: 2})
	if verdict := reportOf(s, About{}).Verdict; verdict != "By link bytes, a wins." {
		t.Errorf("of a steady game: %q", verdict)
	}
	s.Runs[3].Detail.YoungAge, s.Runs[4].Detail.YoungAge = new(45.0), new(50.2)
	wantIn(t, reportOf(s, About{}).Verdict, "a wins. The game is not steady in b:", "is 45s to 50s old")
}

func TestAnUnfinishedStudyNamesItsOneVariant(t *testing.T) {
	s := studytest.Variants("finished", values{linkBytes: 1})
	r := reportOf(s, About{Missing: []string{"variant=other, replication=0", "variant=other, replication=1",
		"variant=other, replication=3"}})
	wantIn(t, r.Text(), "no result for 3 of 6 runs. - variant=other, replication=0–1, 3",
		"variant B finished 3 1.00±0.03")
	if got := r.focus().names; len(got) != 1 || got[0] != "finished" {
		t.Errorf("its plots call it %q", got)
	}
}

func TestFileNames(t *testing.T) {
	s := studytest.Sweep(2, func(r run) values {
		r.Detail.LinkBytes = []int64{1, 2, 3, 4, 5, 6}
		return values{linkBytes: r.Level()}
	}, "variant=../a b,a.b,A/B,"+strings.Repeat("é", 200))
	files := filesOf(t, reportOf(s, About{Network: ring}), func(string) bool { return false })
	for _, name := range []string{"a-b", "a-b-2", "A-B-3", strings.Repeat("é", 45)} {
		if _, saved := files["figures/link-load-"+name+".pdf"]; !saved {
			t.Errorf("there is no map called %s", name)
		}
	}
}

func TestACapacityThatRestsOnLateStatesSaysSo(t *testing.T) {
	s := studytest.Variants("tight", values{linkBytes: 1, "server.held_back_ratio": 0.96, stale: 1800})
	wantIn(t, reportOf(withGoal(s, studytest.Least(linkBytes)), About{}).Verdict, "holds back 96% of the states",
		"1800 ms: put a limit on staleness")
	limited := withGoal(s, studytest.Least(linkBytes, goal.Under(stale, 5000)))
	if verdict := reportOf(limited, About{}).Verdict; strings.Contains(verdict, "holds back") {
		t.Errorf("with a limit on staleness: %s", verdict)
	}
}

func TestARankingNamesWhatItPassedOver(t *testing.T) {
	s := studytest.Variants("peers,server",
		values{linkBytes: 1, "player.upload_bps": 9, stale: 70},
		values{linkBytes: 2, "player.upload_bps": 1, stale: 140})
	s.Metrics = []*metric.Metric{metric.LinkBytes, metric.Named("player.upload_bps")}
	wantIn(t, reportOf(s, About{}).Text(), "By link bytes, peers wins.",
		"By player upload at equal quality, peers wins; it can be lower with server, at a price in quality.")
}

func TestABoundaryThatLeavesTheMapIsToldByWhereTheWinnerIsSure(t *testing.T) {
	s := studytest.Sweep(3, func(r run) values {
		if r.Text("grouping.strategy") == "cell" {
			return values{linkBytes: 10 * r.Number(messages)}
		}
		return values{linkBytes: 5*r.Number(messages) + 150/r.Number("topology.routers")*r.Level()}
	}, "topology.routers=10,100", messages+"=2,4,8", strategies)
	wantIn(t, reportOf(s, About{}).Text(),
		"entity overtakes cell at messages_per_step 3 (2.93 to 3.07) with routers 10, and surely wins from 2 up "+
			"with routers 100.")
}

func TestAShortTimeIsToldInItsOwnUnit(t *testing.T) {
	r := reportOf(studytest.Sweep(1, func(run) values { return values{"network.bytes": 1} },
		"architecture.server_cpu=20us,2s"), About{})
	wantIn(t, strings.Join(each([]float64{0, 20e-6, 0.25, 2}, r.along), ", "), "0 s, 20 µs, 250 ms, 2 s")
}

func TestTheVerdictNamesAnOverloadByItsWorstRun(t *testing.T) {
	for resource, want := range map[string]string{
		"provider.cpu_share": "The provider CPU reached 124% (too much in 1 of 3 replications) in thin, so it cannot win.",
		"player.upload_share": "But in thin the busiest player's uplink is saturated in 1 of 3 replications: in the " +
			"worst it needs 124% of the time, p99 latency is 900 ms, and 0% of updates are missed.",
	} {
		r := reportOf(studytest.Sweep(3, func(r run) values {
			made := values{"network.bytes": 100 * r.Level(), resource: 0.5, "latency.p99_ms": 30, "delivery.missed_ratio": 0}
			if r.Text("variant") == "thin" {
				made["network.bytes"] /= 2
				if r.Replication == 1 {
					made[resource], made["latency.p99_ms"] = 1.24, 900
				}
			}
			return made
		}, "variant=thin,ample"), About{})
		wantIn(t, r.Verdict, want)
	}
}
