package analysis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/studytest"
)

// searched is a study of the finalists that pass a test, after a search that tried all of a sweep.
func searched(s analysis.Study, finalist func(run) bool) analysis.Study {
	s.Searched = s.Runs
	s.Runs = slices.DeleteFunc(slices.Clone(s.Runs), func(r analysis.Run) bool { return !finalist(run{Run: &r}) })
	return s
}

func effects(s analysis.Survey) string {
	var all []string
	for _, e := range s.Effects {
		text := fmt.Sprintf("%s %.0f%% of %d", e.Key, 100*e.Change, len(e.Others))
		if e.At != nil {
			text += " at " + e.At.Text(e.Key)
		}
		if e.Breaks {
			text += " breaks"
		}
		if e.Idle {
			text += " idle"
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func TestASurveyOrdersKeysByWhatEachDoesAlone(t *testing.T) {
	s := studytest.Sweep(2, func(r run) values {
		return values{bytes: 100 + r.Number("much") + r.Number("little"), stale: 10 + r.Number("risky")}
	}, "idle=0,1", "little=0,5", "risky=0,90", "much=0,50,20")
	s.Goal = studytest.Least(bytes, goal.Under(stale, 50))
	want(t, "surveys without a search", len(analysis.Analyse(s).Surveys()), "0")
	a := analysis.Analyse(searched(s, func(r run) bool { return r.Number("much")+r.Number("risky") == 0 }))
	survey := a.Surveys()[0]
	want(t, "answer", names(survey.Answer), "0/0/0/0")
	want(t, "effects", effects(survey),
		"much 50% of 2 at 50, risky 0% of 1 breaks, little 5% of 1 at 5, idle 0% of 1 idle")
	want(t, "tried", len(survey.Tried), "24")
	want(t, "broken", len(strings.Fields(those(survey.Tried, func(v *analysis.Variant) bool {
		return !v.Eligible()
	}))), "12")
	want(t, "inert", a.Inert, "[idle]")
	want(t, "choices", a.Decisions[0].Choices, "[much risky little]")
}

func TestAKeyIsInertOnlyIfItIsIdleInEveryField(t *testing.T) {
	s := studytest.Sweep(2, func(r run) values {
		return values{bytes: 100 + (r.Number("game.players")-1)*r.Number("late")}
	}, "game.players=1,2", "late=0,30", "idle=0,1")
	s.Goal = studytest.Least(bytes)
	a := analysis.Analyse(searched(s, func(run) bool { return true }))
	want(t, "few", effects(a.Surveys()[0]), "late 0% of 1 idle, idle 0% of 1 idle")
	want(t, "many", effects(a.Surveys()[1]), "late 30% of 1 at 30, idle 0% of 1 idle")
	want(t, "inert", a.Inert, "[idle]")
}

func TestAnAnswerIsNamedByFiveKeysAndThoseOfItsFinalists(t *testing.T) {
	keys := strings.Fields("a b c d e f g")
	s := studytest.Sweep(1, func(r run) values {
		sum := 100.0
		for _, key := range keys {
			sum += r.Number(key)
		}
		return values{bytes: sum}
	}, "a=0,70", "b=0,60", "c=0,50", "d=0,40", "e=0,30", "f=0,20", "g=0,10")
	s.Goal = studytest.Least(bytes)
	a := analysis.Analyse(searched(s, func(r run) bool {
		return !slices.ContainsFunc(keys[:6], func(key string) bool { return r.Number(key) > 0 })
	}))
	want(t, "choices", a.Decisions[0].Choices, "[a b c d e g]")
}

func TestALimitIsComparedOnSharedReplications(t *testing.T) {
	// The answer keeps the limit on the whole, but not in the first replication.
	for only, wanted := range []string{"k 10% of 1 at 10", "k 10% of 1 at 10 breaks"} {
		s := studytest.Sweep(2, func(r run) values {
			return values{bytes: 100 + r.Number("k"), stale: 60 - 40*float64(r.Replication) + 10*r.Number("k")}
		}, "k=0,10")
		s.Runs = append(s.Runs[:2], s.Runs[2+only])
		s.Goal = studytest.Least(bytes, goal.Under(stale, 50))
		a := analysis.Analyse(searched(s, func(r run) bool { return r.Number("k") == 0 }))
		want(t, "effect", effects(a.Surveys()[0]), wanted)
	}
}

func TestKeysThatNeverChangedAloneHaveNoKnownEffect(t *testing.T) {
	s := studytest.Sweep(1, func(r run) values { return values{bytes: 100 + r.Number("a")} }, "a=0,1", "b=0,1")
	s.Runs, s.Goal = []analysis.Run{s.Runs[0], s.Runs[3]}, studytest.Least(bytes)
	a := analysis.Analyse(searched(s, func(run) bool { return true }))
	want(t, "effects", effects(a.Surveys()[0]), "a 0% of 0, b 0% of 0")
}
