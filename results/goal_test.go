package results

import (
	"fmt"
	"math"
	"testing"
)

func TestTheGoalIsTheHeadline(t *testing.T) {
	// The three values are 792, 800 and 808, so the half-width is 4.303 × 8/√3.
	for limit, want := range map[string]string{
		"delivery.missed_ratio < 0.0003":   "Least link bytes with missed updates under 0.03%: grid 16, with 800±20 B.",
		"delivery.missed_ratio <= 0.0202%": "Least link bytes with missed updates at most 0.0202%: grid 16, with 800±20 B. Its mean keeps the limit on missed updates, but its interval does not. The best that surely keeps the limits is grid 8 (900 B).",
		"delivery.missed_ratio < 0.0495%":  "Least link bytes with missed updates under 0.0495%: grid 16, with 800±20 B. More replications may bring grid 32 within the limits, and its mean is better.",
		"delivery.missed_ratio < 0.00005":  "Least link bytes with missed updates under 0.005%: no variant qualifies. The closest is grid 8, with missed updates at 0.0100%, not under 0.005%.",
	} {
		wantVerdict(t, gridStudy(t, limit), want)
	}
	s := gridStudy(t, "delivery.missed_ratio < 0.0003")
	wantText(t, analyse(t, s), "0.0500±0.0013 !", "! breaks a limit", "Without the limits it would be grid 32 (700 B)")
	files := filesOf(t, s)
	wantIn(t, files["summary.json"], `"breaks":["delivery.missed_ratio \u003c 0.0003"]`, `"lowest":{"grouping.grid":16},"wins":true`)
	wantIn(t, files["figures/delivery-missed_ratio.svg"], "limit: under 0.03%")
	wantIn(t, files["figures/network-bytes.csv"], "series,grid,link bytes (B),half_width,mark,name\n", ",best mean,grid 16\n", ",breaks a limit,grid 32\n")
}

func TestNoneKeepsALimitAndUnknownDoesNot(t *testing.T) {
	s := sweep(t, "variant", 3,
		entry{Text("peers"), values{"network.bytes": 100, "latency.p99_ms": null}},
		entry{Text("server"), values{"network.bytes": 200, "provider.cpu_share": 0.5, "provider.hosts": 1, "outage.max_ms": 40}})
	for limit, winner := range map[string]string{
		"outage.max_ms < 5000": "peers", "provider.cpu_share < 0.8": "peers", "leave_latency.p50_ms < 1": "peers",
		"latency.p99_ms < 200": "server", "outage.max_ms > 1": "server",
	} {
		s.Goal = leastBytesWith(t, limit)
		wantText(t, analyse(t, s), ": "+winner+", with")
	}
	s.Goal = &Goal{Minimise: "outage.max_ms"}
	wantVerdict(t, s, "Least greatest outage: peers, with none at all.")
	if x, known := s.Runs[0].Metrics.Score("outage.max_ms"); x != 0 || !known {
		t.Errorf("no outage scores %v, %v", x, known)
	}
	if _, known := s.Runs[0].Metrics.Score("latency.p99_ms"); known {
		t.Error("an unknown latency has a score")
	}
}

func TestCapacityIsTheMostPlayersWithinTheLimit(t *testing.T) {
	run := runMaker(t)
	s := Study{Keys: []string{"game.players"}, Goal: leastBytesWith(t, "latency.p99_ms < 100")}
	s.Goal.Minimise, s.Goal.Maximise = "", "network.players"
	for _, players := range []float64{100, 200, 400} {
		for r := range 2 {
			s.Runs = append(s.Runs, run(r, values{"network.players": players, "latency.p99_ms": players / 3}, swept("game.players", Number(players))))
		}
	}
	wantVerdict(t, s, "Most players with p99 latency under 100 ms: players 200, with 200.")
	s.Goal.Minimise = "network.bytes"
	if _, err := s.Analyse(); err == nil {
		t.Error("a goal both minimises and maximises")
	}
}

func TestRankPutsTheClosestBreachAfterThoseThatQualify(t *testing.T) {
	s := gridStudy(t, "delivery.missed_ratio < 0.00016")
	settings, err := s.Rank()
	if err != nil || len(settings) != 1 || len(settings[0]) != 3 {
		t.Fatal(settings, err)
	}
	for i, grid := range []int64{8, 16, 32} {
		if got := settings[0][i]; got.Parameters[0].Value != Integer(grid) || len(got.Breaks) != min(i, 1) {
			t.Errorf("place %d is %+v, want grid %d", i, got, grid)
		}
	}
	if got := s.Goal.Limits[0].Excess(0.0002); math.Abs(got-0.25) > 1e-9 {
		t.Errorf("0.0002 exceeds 0.00016 by %v", got)
	}
	s.Goal.Minimise = "bytes"
	if _, err := s.Rank(); err == nil {
		t.Error("an unknown metric is accepted")
	}
}

func TestASearchIsDrawnAndDecidesNothing(t *testing.T) {
	s := gridStudy(t, "delivery.missed_ratio < 0.0003")
	want := analyse(t, s).report.Verdict
	s.Searched = sweep(t, "grouping.grid", 1, entry{Integer(4), values{"network.bytes": 100}}, entry{Integer(16), values{"network.bytes": 125, "delivery.missed_ratio": 0.0002}}).Runs
	s.Notes = []string{"It tried 2."}
	wantVerdict(t, s, want)
	files := filesOf(t, s)
	wantIn(t, files["report.html"], "It tried 2.")
	wantIn(t, files["figures/keys-that-mattered.csv"], "grid: 16 to 4 (can break a limit),")
	wantIn(t, files["figures/trade-off-1-1.csv"], "keeps the limits,0.02,125,,,grid 16\n", "breaks one,0.1,100,,,grid 4\n")
}

func TestDoubtsDeathAndWarningsReachPrograms(t *testing.T) {
	s := sweep(t, "variant", 3,
		entry{Text("dead"), values{"network.bytes": 1, "delivery.missed_ratio": 0.8}}, entry{Text("edge"), values{"network.bytes": 2, "latency.p50_ms": 59.5}},
		bytesOf("safe", 3))
	s.Goal, s.Warnings = leastBytesWith(t, "latency.p99_ms < 500", "latency.p50_ms < 60"), []string{"15 routers are dropped"}
	settings, err := s.Rank()
	if err != nil {
		t.Fatal(err)
	}
	const want = "[{[{variant edge}] [] [latency.p50_ms < 60] false} {[{variant safe}] [] [] false} {[{variant dead}] [] [] true}]"
	if got := fmt.Sprint(settings[0]); got != want || !s.Runs[0].Metrics.Dead(nil) || s.Runs[3].Metrics.Dead(nil) {
		t.Errorf("the standings are %s", got)
	}
	wantIn(t, filesOf(t, s)["summary.json"], `"lowest":{"variant":"edge"},"wins":false`, `"doubts":["latency.p50_ms \u003c 60"]`, `"dead":true`,
		"\"warnings\":[\n\"15 routers are dropped.\"]")
}
