package report

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/record"
	"graftsim/results/internal/studytest"
)

var null = math.NaN()

func want(t *testing.T, what string, got any, wanted string) {
	t.Helper()
	if text := fmt.Sprint(got); text != wanted {
		t.Errorf("%s:\n got %s\nwant %s", what, text, wanted)
	}
}

// listed is a sweep, as in "a=1,2 b=3,4", with the link bytes of each variant in each replication.
func listed(sweeps string, bytes ...[]float64) analysis.Study {
	variant := -1
	return studytest.Sweep(len(bytes[0]), func(r run) values {
		if r.Replication == 0 {
			variant++
		}
		return values{linkBytes: bytes[variant][r.Replication]}
	}, strings.Fields(sweeps)...)
}

// rising is a sweep in which each variant costs more than the one before.
func rising(replications int, sweeps ...string) analysis.Study {
	runs := 0
	return studytest.Sweep(replications, func(r run) values {
		runs++
		return values{linkBytes: float64((runs-1)/replications+1) * r.Level()}
	}, sweeps...)
}

func numbers(key string, n int) string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprint(i + 1)
	}
	return key + "=" + strings.Join(texts, ",")
}

func without(s analysis.Study, run int) analysis.Study {
	s.Runs = append(s.Runs[:run:run], s.Runs[run+1:]...)
	return s
}

func verdictOf(s analysis.Study) string { return reportOf(s, About{}).Verdict }

// The link bytes of three replications: the lowest, two that may be as low, one a little higher each time, and one
// that is surely higher.
var (
	low, near, nearToo = []float64{10, 20, 30}, []float64{11, 19, 33}, []float64{9, 23, 34}
	steady, high       = []float64{11, 21, 31}, []float64{100, 111, 122}
)

func TestTheVerdictSaysHowSureTheWinnerIs(t *testing.T) {
	const two, three, pairs = "variant=a,b", "variant=a,b,c", "k=a,b j=x,y"
	for wanted, s := range map[string]analysis.Study{
		"a and b cannot be told apart.":                           listed(two, low, near),
		"there is no clear winner. The lowest mean is that of a.": listed(three, low, near, nearToo),
		"a and b tie.":                                            listed(three, low, low, high),
		"a wins, with a tie as to j.":                             listed(pairs, low, low, high, high),
		"a wins, though its best j is not clear.":                 listed(pairs, low, near, high, high),
		"b was lowest. One replication gives no intervals.":       listed(two, []float64{2}, []float64{1}),
		"a was lowest in the one replication that all have.":      listed(two, []float64{1, 1}, []float64{2, null}),
		"a wins. This rests on the 2 replications that all have.": without(listed(two, low, high), 0),
		"a was always lowest. A lead that never varies gives no interval, so 3 replications do not make it " +
			"a win.": listed(two, low, steady),
		"the variants cannot be compared, since no replication has a result for all of them.": listed(two,
			[]float64{1, null}, []float64{null, 2}),
	} {
		want(t, "verdict", verdictOf(s), "By link bytes, "+wanted)
	}
	want(t, "one variant", verdictOf(listed("", low)), "")
	wantIn(t, verdictOf(listed(two, low, low)), "The variants gave the same value of every metric")
	want(t, "unfinished", reportOf(listed(two, low, high), About{Missing: []string{"c"}}).Verdict,
		"By link bytes, a wins. Some runs are missing.")
}

func TestTheVerdictSumsUpSettings(t *testing.T) {
	const two = "game.speed=1,2 k=a,b"
	for wanted, s := range map[string]analysis.Study{
		"a wins in both settings.":               listed(two, low, high, low, high),
		"a wins at speed 1; all tie at speed 2.": listed(two, low, high, low, low),
		"a wins in all 3 settings.":              listed("game.speed=1,2,3 k=a,b", low, high, low, high, low, high),
		"b wins at speed 1; a wins at speed 2 and 3.": listed("game.speed=1,2,3 k=a,b",
			high, low, low, high, low, high),
		"there is no clear winner in both settings. In each setting the lowest mean is that of a.": listed(two,
			low, near, low, near),
		"there is no clear winner in both settings.": listed(two, low, near, near, low),
		"b wins in both settings.": listed(two+" j=x,y", high, high, low, low, high, high, low,
			near),
		"several tie in both settings.": listed("game.speed=1,2 k=a,b,c,d,e",
			low, low, low, low, high, low, low, low, low, high),
		"a, b and c tie in both settings.": listed("game.speed=1,2 k=a,b,c,d",
			low, low, low, high, low, low, low, high),
		"a wins at speed 4 and 5; all tie at speed 1; b wins at speed 2; the rest vary.": listed(
			"game.speed=1,2,3,4,5 k=a,b", low, low, high, low, near, low, low, high, low, high),
	} {
		want(t, "verdict", verdictOf(s), "By link bytes, "+wanted)
	}
}

func TestTheAnswerToAGoal(t *testing.T) {
	const two = "variant=a,b"
	least, most := studytest.Least(linkBytes), &goal.Goal{Maximise: linkBytes}
	// Values that are 10 apart have an interval of ± 24.84.
	for wanted, s := range map[string]analysis.Study{
		"Least link bytes: a, with 20±25 B.":       withGoal(listed(two, low, high), least),
		"Least link bytes: all tie, with 20±25 B.": withGoal(listed(two, low, low), least),
		"Least link bytes: a and b cannot be told apart. The lowest mean is that of a, with 20±25 B.": withGoal(
			listed(two, low, near), least),
		"Most link bytes: b, with 2 B. One replication gives no intervals.": withGoal(
			listed(two, []float64{1}, []float64{2}), most),
		"Most link bytes: b was highest in the one replication that all have, with 2 B in the 1 of 2 " +
			"replications that had any.": withGoal(listed(two, []float64{1, 1}, []float64{2, null}), most),
		"Least link bytes: no variant has a value of it.": withGoal(
			listed(two, []float64{null}, []float64{null}), least),
		"Least link bytes: the variants cannot be compared, since no replication has a result for all of " +
			"them.": withGoal(listed(two, []float64{1, null}, []float64{null, 2}), least),
		"Least link bytes: a wins in both settings.": withGoal(
			listed("game.speed=1,2 k=a,b", low, high, low, high), least),
		"Least greatest outage: a, with none at all.": withGoal(
			studytest.Variants("a,b", values{}, values{"outage.max_ms": 5}), studytest.Least("outage.max_ms")),
	} {
		want(t, "verdict", verdictOf(s), wanted)
	}
}

func TestTheAnswerSaysWhoComesCloseToALimit(t *testing.T) {
	const aim = "Least link bytes with mean staleness under 100 ms: "
	// Each interval is ± 2.484%.
	for wanted, both := range map[string][2]values{
		"no variant qualifies. The closest is b, with mean staleness at 200 ms, not under 100 ms.": {
			{stale: 300}, {stale: 200}},
		"no variant qualifies. The closest is a, which has no value of mean staleness.": {{}, {}},
		"no variant qualifies. The missed updates reached 75% in a, so it cannot win; nor can b.": {
			{stale: 1, missed: 0.75}, {stale: 1, missed: 0.75}},
		"b, with 200±5 B. More replications may bring a within the limits, and its mean is better.": {
			{stale: 101}, {stale: 50}},
		"a, with 100±3 B. Its mean keeps the limit on mean staleness, but its interval does not. The best that " +
			"surely keeps the limits is b (200 B).": {{stale: 99}, {stale: 50}},
		"b, with 200±5 B.": {{stale: 300, missed: 0.75}, {stale: 50}}, // the limit rules the dead one out anyway
	} {
		both[0][linkBytes], both[1][linkBytes] = 100, 200
		s := withGoal(studytest.Variants("a,b", both[:]...), studytest.Least(linkBytes, goal.Under(stale, 100)))
		want(t, "verdict", verdictOf(s), aim+wanted)
	}
	flaky := studytest.Sweep(2, func(r run) values {
		return []values{{linkBytes: 1, stale: 5}, {"delivery.relevant": 0, "delivery.missed": 1}}[r.Replication]
	})
	wantIn(t, verdictOf(withGoal(flaky, studytest.Least(linkBytes, goal.Under(stale, 100)))),
		"The closest is the run, which in some replications has no value of mean staleness.")
}

func TestTheVerdictOnVariantsThatFaceOtherConditions(t *testing.T) {
	cut := func(s analysis.Study) analysis.Study {
		s.VariantConditions = map[string]record.Parameters{"cut": {{Key: "fault", Value: record.Text("r1")}}}
		return s
	}
	const differ = "variants differ in fault, so they do not face the same conditions."
	pair := cut(listed("variant=a,cut", low, high))
	want(t, "two", verdictOf(pair), "No winner is named: the "+differ)
	want(t, "with a goal", verdictOf(withGoal(pair, studytest.Least(linkBytes))),
		"Least link bytes: a, with 20±25 B. The "+differ)
	want(t, "three", verdictOf(cut(listed("variant=a,b,cut", high, low, low))),
		"By link bytes, b wins. Only variants with the same fault are compared.")
}

func TestTheVerdictOnGamesThatDoNotWork(t *testing.T) {
	silent := values{"delivery.relevant": 0, "delivery.missed": 1}
	want(t, "one variant", verdictOf(studytest.Variants("a", silent)), "No update that a player needs arrives.")
	want(t, "without a choice", verdictOf(studytest.Sweep(1, func(r run) values {
		return values{missed: r.Number("game.players") / 4}
	}, "game.players=1,3,4")),
		"The missed updates reached 75% in players 3, so the game does not work there; nor does it in players 4.")
	want(t, "one survivor", verdictOf(studytest.Variants("a,b", silent, values{linkBytes: 1})),
		"By link bytes, only b qualifies. No update that a player needs arrives in a, so it cannot win.")
}

func TestAWinnersMissesAreToldUnlessTheGoalLooksAtThem(t *testing.T) {
	s := studytest.Sweep(3, func(r run) values {
		return values{linkBytes: r.Number("k") * r.Level(), missed: r.Number("game.speed") / 100}
	}, "game.speed=4,20,10", "k=1,2")
	want(t, "the worst", verdictOf(s), "By link bytes, k 1 wins in all 3 settings. But k 1 misses 20% of updates "+
		"at speed 20.")
	if verdict := verdictOf(withGoal(s, studytest.Least(linkBytes, goal.Under(missed, 0.3)))); strings.Contains(
		verdict, "But") {
		t.Errorf("with a limit on misses: %s", verdict)
	}
}
