package report

import (
	"testing"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/studytest"
)

// afterSearch keeps some runs as the finalists' of a search that tried them all.
func afterSearch(s analysis.Study, finalists ...int) analysis.Study {
	s.Searched, s.Runs = s.Runs, each(finalists, func(i int) analysis.Run { return s.Runs[i] })
	return withGoal(s, studytest.Least(linkBytes, goal.Under(missed, 0.05)))
}

func TestASearchIsDrawnByItsCandidatesAndKeys(t *testing.T) {
	s := studytest.Sweep(1, func(r run) values {
		return values{linkBytes: 10_000 + 2500*r.Number("dear"), missed: 0.01 + r.Number("risky")/10}
	}, "dear=0,1", "risky=0,1", "idle=0,1")
	drawn := reportOf(afterSearch(s, 0), About{}).search()
	want(t, "figures", each(drawn.Figures, func(f figure) string { return f.Name + ": " + f.Caption }),
		"[trade-off-1-1: Link bytes against missed updates keys-that-mattered: Which keys mattered]")
	wantIn(t, dataOf(t, drawn.Figures[0]), "series,missed updates (%),link bytes (kB),",
		"|keeps the limits,1,12.5,,,dear 1 / risky 0 / idle 0|", "|breaks one,11,10,,,dear 0 / risky 1 / idle 0|",
		"|the answer, measured afresh,1,10,,best mean,")
	want(t, "effects", dataOf(t, drawn.Figures[1]), "name,change in link bytes (%),half_width,mark|"+
		"dear: 0 to 1,25|risky (can break a limit),0|idle: no effect,0")

	s.Runs = []analysis.Run{s.Runs[0], s.Runs[4], s.Runs[7]}
	want(t, "keys that never changed alone", reportOf(afterSearch(s, 0), About{}).search().Figures[1].Caption,
		"Which keys mattered; the budget left no run for risky and idle")
}

func TestASearchHasFiguresForEachSettingWithValues(t *testing.T) {
	s := studytest.Sweep(1, func(r run) values {
		if r.Number("game.speed") == 1 {
			return values{linkBytes: r.Number("k")}
		}
		return values{linkBytes: r.Number("k"), missed: 0}
	}, "game.speed=1,2", "k=1,2")
	drawn := reportOf(afterSearch(s, 0, 1, 2, 3), About{}).search()
	want(t, "figures", each(drawn.Figures, func(f figure) string { return f.Name }),
		"[keys-that-mattered-1 trade-off-2-1 keys-that-mattered-2]")
	want(t, "caption", drawn.Figures[2].Caption, "Which keys mattered at speed 2")
}

func TestASearchsAnswerIsWhatItsFinalistsShare(t *testing.T) {
	s := studytest.Sweep(1, func(r run) values { return values{linkBytes: r.Number("k"), missed: 0} }, "k=1,2",
		"idle=0,1")
	wantIn(t, verdictOf(afterSearch(s, 0, 1)), "under 5%: k 1, in a tie, with 1 B.")
	s.Runs = s.Runs[:2]
	wantIn(t, verdictOf(afterSearch(s, 0, 1)), "The key idle has no effect here", "governs. Least link bytes")
}
