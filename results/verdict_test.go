package results

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"graftsim/protocols/setup/setuptest"
	"graftsim/results/internal/outcometest"
	"graftsim/results/internal/record"
)

func bytesOf(name string, bytes float64) entry {
	return entry{Text(name), values{"network.bytes": bytes}}
}

func TestUnlikeGamesHaveNoWinner(t *testing.T) {
	s := sweep(t, "variant", 3, bytesOf("small", 100), bytesOf("big", 900))
	s.VariantConditions = map[string]Parameters{"small": {swept("game.vision", Number(0.1))}, "big": {swept("game.vision", Number(0.2))}}
	wantVerdict(t, s, "No winner is named: the variants differ in vision, so they do not face the same conditions.")
	if page := string(filesOf(t, s)["report.html"]); strings.Contains(page, "share each replication") || strings.Contains(page, " wins") {
		t.Error("the page compares them all the same")
	}

	s.VariantConditions = nil // as in an old folder
	for i := range 3 {
		record.Set(&s.Runs[i].Metrics, "network.players", 20)
	}
	wantVerdict(t, s, "No winner is named: the variants differ in players, so they do not face the same conditions.")
}

func TestOnlyLikeVariantsCompete(t *testing.T) {
	s := sweep(t, "variant", 3, bytesOf("peers", 200), bytesOf("server", 300), bytesOf("cut", 100))
	conditions := func(cpu, fault string) Parameters {
		return Parameters{swept("architecture.server_cpu", Text(cpu)), swept("fault", Text(fault))}
	}
	s.VariantConditions = map[string]Parameters{"peers": conditions("0s", "[]"), "server": conditions("25us", "[]"), "cut": conditions("0s", "[{at = 1}]")}
	for i := 3; i < 6; i++ {
		s.Runs[i].Detail.Architecture = setuptest.ClientServer.Name
	}
	wantVerdict(t, s, "By link bytes, peers wins. Only variants with the same fault are compared.")
}

func TestIdealIsABoundAndNoWinner(t *testing.T) {
	s := sweep(t, "multicast.protocol", 3, bytesOf("dvmrp", 120), bytesOf("pim-sm", 150), bytesOf("ideal", 100))
	wantVerdict(t, s, "By link bytes, dvmrp wins.")
	wantText(t, analyse(t, s), "† cannot be deployed", "dvmrp is 20.0% above ideal")

	c, o := outcometest.MadeUp(outcometest.Network(t, 5))
	c.Multicast.Protocol = "ideal"
	s = sweep(t, "variant", 3, bytesOf("perfect", 100), bytesOf("real", 120), bytesOf("worse", 150))
	for i := range s.Runs {
		if s.Runs[i].Detail = Measure(c, o).Detail; i == 2 {
			wantVerdict(t, s, "By link bytes, real wins.")
		}
	}
	wantVerdict(t, s, "By link bytes, perfect wins.") // where all are ideal, they compete
}

func TestAKeyWithoutEffectSaysWhy(t *testing.T) {
	for key, why := range map[string]string{
		"pim.spt_switch":          "no run sent any pim message",
		"architecture.reflectors": "every run is peer-to-peer, which did not use it",
		"grouping.crowd":          "every run has the strategy entity, which did not use it",
	} {
		wantVerdict(t, sweep(t, key, 2, bytesOf("a", 100), bytesOf("b", 100)), "The key "+key+" has no effect here, and every metric is the same at each of its values: "+why+".")
	}
	s := sweep(t, "pim.spt_switch", 2, bytesOf("a", 100), bytesOf("b", 100))
	record.Set(&s.Runs[3].Metrics, "state.peak_router", 7)
	wantVerdict(t, s, "By link bytes, all tie.")
}

func TestServerSitesAreJudgedByLatency(t *testing.T) {
	site := func(name string, bytes, latency float64) entry {
		return entry{Text(name), values{"network.bytes": bytes, "latency.mean_ms": latency, "latency.p50_ms": latency}}
	}
	s := sweep(t, "architecture.server", 3, site("Oslo", 100, 90), site("Paris", 110, 40), site("Rome", 120, 60))
	wantVerdict(t, s, "By mean latency, Paris wins.")
	const price = "Being lowest in link bytes has a price: Oslo has the worst median latency of all, 90 ms, against 40 ms for Paris."
	wantText(t, analyse(t, s), price)
	s.Goal = leastBytesWith(t)
	wantText(t, analyse(t, s), "Least link bytes: Oslo", price)
}

func TestAWinnerThatDeliversLittleIsNotLeftAlone(t *testing.T) {
	s := sweep(t, "variant", 3, entry{Text("lossy"), values{"network.bytes": 100, "delivery.missed_ratio": 0.48}}, bytesOf("whole", 200))
	wantVerdict(t, s, "By link bytes at equal quality, whole wins. "+
		"A trade: lossy is 50% below whole in link bytes, but it misses 48% of updates, against 0.100% for whole.")
	wantIn(t, filesOf(t, s)["summary.json"], `"lowest":{"variant":"whole"},"wins":true`, `"trades":[{"parameters":{"variant":"lossy"},"mean":-100,`)
	s.Goal = leastBytesWith(t)
	wantVerdict(t, s, "Least link bytes: lossy, with 100±3 B. But lossy misses 48% of updates.")
}

func TestAFullLinkOrDownlinkSaturates(t *testing.T) {
	for name, want := range map[string]string{"busiest_link.utilisation": "the fullest link (", "player.download_share": "the busiest player's downlink is saturated"} {
		a := analyse(t, sweep(t, "variant", 3, entry{Text("a"), values{name: 1.02, "provider.cpu_share": 0.1}}, entry{Text("b"), values{"provider.cpu_share": 0.2}}))
		if wantText(t, a, "For a, "+want); len(findingsOf(a, "saturation", name)) != 1 || strings.Contains(a.Text(), "Nothing saturates") {
			t.Errorf("%s:\n%s", name, a.Text())
		}
	}
	s := sweep(t, "variant", 3, entry{Text("a"), values{"provider.cpu_share": 0.1}})
	wantText(t, analyse(t, s), "Nothing saturates")
	record.Set(&s.Runs[1].Metrics, "busiest_link.utilisation", 0.99)
	wantText(t, analyse(t, s), "is saturated in 1 of 3 replications")
}

func TestSaturationTellsOfUpdatesOnlyWhereSomeAreNeeded(t *testing.T) {
	for missed, want := range map[float64]string{0.5: "and 50% of updates are missed.", math.NaN(): "it needs 200% of the time."} {
		s := sweep(t, "variant", 3, entry{Text("a"), values{"provider.cpu_share": 2, "delivery.missed_ratio": missed}})
		wantText(t, analyse(t, s), want)
	}
}

func TestLongNamesStayDistinct(t *testing.T) {
	long := strings.Repeat("with shared trees ", 5)
	for _, names := range [][2]string{{"cell " + long, "entity " + long}, {long + "cell", long + "entity"}, {long + "cell " + long, long + "entity " + long}} {
		text := analyse(t, sweep(t, "variant", 3, bytesOf(names[0], 200), bytesOf(names[1], 100))).Text()
		table, verdict, _ := strings.Cut(text, "By link bytes")
		if !strings.Contains(table, "cell") || !strings.Contains(table, "entity") || !strings.Contains(verdict, "entity") {
			t.Errorf("the names cannot be told apart:\n%s", text)
		}
	}
}

// partial keeps some replications of each strategy. The replications differ far more than the strategies do.
func partial(t *testing.T, cell, entity []int) Study {
	s := bytesStudy(t, []float64{110, 1111, 2109, 3110}, []float64{100, 1100, 2100, 3100})
	s.Network = sizeStudy(t, 1).Network
	s.Runs = slices.DeleteFunc(s.Runs, func(r Run) bool {
		name := r.Parameters[0].Value.String()
		missing := !slices.Contains(map[string][]int{"cell": cell, "entity": entity}[name], r.Replication)
		if missing {
			s.Missing = append(s.Missing, fmt.Sprintf("grouping.strategy=%s, replication=%d", name, r.Replication))
		}
		return missing
	})
	return s
}

func TestAPartialStudyComparesOnlyWhatIsPaired(t *testing.T) {
	s := partial(t, []int{0, 1, 2}, []int{1, 2, 3}) // by their own means cell would be far lower
	record.Set(&s.Runs[1].Metrics, "network.bytes", 1109.5)
	wantVerdict(t, s, "By link bytes, entity wins. This rests on the 2 replications that all have. Some runs are missing.")
	wantText(t, analyse(t, s), "do not compare their means")

	s = partial(t, []int{1}, []int{3})
	wantVerdict(t, s, "By link bytes, the variants cannot be compared, since no replication has a result for all of them. Some runs are missing.")
	wantText(t, analyse(t, s), "no result for 6 of 8 runs", "grouping.strategy=cell, replication=0, 2–3", "grouping.strategy=entity, replication=0–2")
}

func TestDetailsNeedNoFirstReplication(t *testing.T) {
	c, o := outcometest.MadeUp(outcometest.Network(t, 20))
	c.Replication = 2
	s := partial(t, []int{1, 2}, []int{2, 3})
	for i := range s.Runs {
		s.Runs[i].Detail = Measure(c, o).Detail
	}
	wantIn(t, filesOf(t, s)["report.html"], "<h2>Distributions", "<h2>Over time", "<h2>Link load", "From replication 2.")
}

func TestAMeanShowsItsRealCount(t *testing.T) {
	s := sweep(t, "variant", 6, entry{Text("a"), values{"outage.max_ms": null, "network.routers": null}})
	s.Metrics = []string{"outage.max_ms", "latency.p50_ms"}
	record.Set(&s.Runs[1].Metrics, "outage.max_ms", 500)
	record.Set(&s.Runs[4].Metrics, "outage.max_ms", 520)
	wantText(t, analyse(t, s), "510±128 (2) 50 ", "equal values give none")
	wantIn(t, filesOf(t, s)["summary.json"], `"count":{"outage.max_ms":2}`, `"latency.p50_ms":null`)
}

func TestEachStrategyIsShownAtItsBestGrid(t *testing.T) {
	run := runMaker(t)
	s := Study{Keys: []string{"grouping.strategy", "grouping.grid"}, Metrics: []string{"network.bytes"}}
	for i, bytes := range [][]float64{{5000, 5000, 5000}, {3000, 2000, 1000}, {950, 880, 990}} {
		for j, grid := range []int64{5, 10, 20} {
			for r := range 3 {
				s.Runs = append(s.Runs, run(r, values{"network.bytes": bytes[j] * (0.99 + 0.01*float64(r))},
					strategy([]string{"broadcast", "cell", "entity"}[i]), swept("grouping.grid", Integer(grid))))
			}
		}
	}
	const title = "Each strategy at its best grid, by link bytes"
	wantText(t, analyse(t, s), title+": link bytes strategy grid B entity 10 880±22 * cell 20 1000±25 broadcast any 5000±125",
		"For cell the best grid is at an end of the range", "entity / grid 10 is 12% below cell / grid 20")
	wantIn(t, filesOf(t, s)["report.html"], "<h2>"+title)
}

func TestBetaIsExplained(t *testing.T) {
	wantText(t, analyse(t, sweep(t, "variant", 1, bytesOf("a", 1))), "It is 0.900: 56% of that is data that still flows after a leave, and 44% is control messages. "+
		"γ, which the paper leaves out, is what a sender's start in a group costs: 2.")
}
