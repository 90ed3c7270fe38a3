package analysis_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/studytest"
)

// lineOfCosts has cells and entities cross at 3 messages, less the runs that are lacking.
func lineOfCosts(lacking func(strategy string, messages float64) bool) analysis.Study {
	s := studytest.Sweep(3, func(r run) values {
		return values{bytes: cost(r, 15), "model.cost": cost(r, 7.5)}
	}, strategies, messages+"=1,2,4,8")
	s.Runs = slices.DeleteFunc(s.Runs, func(r analysis.Run) bool {
		return lacking(run{Run: &r}.Text("grouping.strategy"), run{Run: &r}.Number(messages))
	})
	return s
}

func TestAStopThatOneSideLacksDoesNotMoveACrossing(t *testing.T) {
	a := analysis.Analyse(lineOfCosts(func(strategy string, n float64) bool { return strategy == "cell" && n == 8 }))
	want(t, "crossings", described(a, sure), "[] cell>entity 3.00 network.bytes")
	want(t, "the paper's", described(a, paper), "[] cell>entity 1.50 model.cost")
	a = analysis.Analyse(lineOfCosts(func(strategy string, n float64) bool { return strategy == "entity" && n == 1 }))
	want(t, "crossings", described(a, sure), "[] cell>entity 3.00 network.bytes")
	want(t, "the paper's, beside the gap", described(a, paper), "")
}

func TestACrossingBesideALackingValueLiesHalfway(t *testing.T) {
	s := lineOfCosts(func(strategy string, n float64) bool { return strategy == "entity" && n < 8 })
	c := analysis.Analyse(s).MainLines()[0].Crossings[0]
	want(t, "crossing", []any{c.Low, c.At, c.High, c.Sure, c.Replications, c.Cause.Name},
		"[4 6 8 true 3 network.bytes]")
	s.Runs = s.Runs[:len(s.Runs)-2]
	c = analysis.Analyse(s).MainLines()[0].Crossings[0]
	want(t, "with one replication above", []any{c.Sure, c.Replications}, "[false 1]")
}

func TestABoundaryLiesHalfwayToWhereNoneMayWin(t *testing.T) {
	s := studytest.Sweep(3, func(r run) values {
		return values{bytes: cost(r, 15), stale: math.Abs(r.Number(messages) - 3)}
	}, strategies, messages+"=1,2,4,8")
	s.Goal = studytest.Least(bytes, goal.Under(stale, 1.5))
	l := analysis.Analyse(s).MainLines()[0]
	var got []string
	for _, c := range l.Boundaries() {
		got = append(got, fmt.Sprintf("%.3g %v>%v", c.At, c.Below != nil, c.Above != nil))
	}
	want(t, "boundaries", got, "[1.5 false>true 3 true>true 6 true>false]")
	want(t, "sure from", l.SureFrom(), "<nil>")
}

func TestTheWinnerChangesWhereItDies(t *testing.T) {
	a := analysis.Analyse(studytest.Sweep(3, func(r run) values {
		if r.Text("grouping.strategy") == "cell" {
			return values{bytes: r.Level(), "provider.cpu_share": r.Number(messages) / 5 * r.Level()}
		}
		return values{bytes: 2 * r.Level(), "provider.cpu_share": 0.1}
	}, strategies, messages+"=2,4,8"))
	want(t, "crossings", described(a, sure), "[] cell>entity 5.00 provider.cpu_share")
}

func TestALineIsForEachMeasureAndThePlainestChoiceFirst(t *testing.T) {
	s := distinct("three=a,b,c two=a,b game.speed=1,2")
	s.Metrics = []*metric.Metric{metric.LinkBytes, metric.TailLatency}
	a := analysis.Analyse(s)
	var choices []string
	for _, l := range a.MainLines() {
		choices = append(choices, l.Choice)
	}
	want(t, "choices", choices, "[two two two three three]")
	want(t, "all lines", len(a.Lines), "10")
	want(t, "after a search", len(analysis.Analyse(searched(s, func(run) bool { return true })).Lines), "0")
}

func TestThePapersPricesAreNotSetAgainstThemselves(t *testing.T) {
	s := lineOfCosts(func(string, float64) bool { return false })
	s.Goal = studytest.Least("model.cost")
	a := analysis.Analyse(s)
	want(t, "crossings", described(a, sure), "[] cell>entity 1.50 model.cost")
	want(t, "the paper's", described(a, paper), "")
}

func TestAMapRunsAcrossTheAxisUnlessTheWinnerChangesAlongIt(t *testing.T) {
	maps := func(decisive string, sweeps ...string) (all []string) {
		for _, m := range analysis.Analyse(studytest.Sweep(3, func(r run) values {
			if r.Text("k") == "a" {
				return values{bytes: 15 * r.Level()}
			}
			return values{bytes: 10 * r.Number(decisive) * r.Level()}
		}, append(sweeps, "k=a,b")...)).WinnerMaps {
			all = append(all, fmt.Sprint(m.Lines[0].Key, " across ", m.Across, " ", m.Held))
		}
		return all
	}
	const players, speed = "game.players=1,2", "game.speed=1,2"
	want(t, "no change", maps("", players, speed), "[game.speed across game.players []]")
	want(t, "along the axis", maps("game.players", players, speed), "[game.players across game.speed []]")
	want(t, "a third condition", maps("game.speed", players, speed, "game.area=1,2"),
		"[game.speed across game.players [game.area] game.speed across game.players [game.area]]")
	want(t, "one condition", maps("game.speed", speed), "[]")
}

// overMaps has a map of each size. Entities cost 40, and cells what a function makes of the size.
func overMaps(cells func(size float64) float64, sizes ...string) analysis.Study {
	return studytest.Sweep(3, func(r run) values {
		size := r.Number(analysis.FileKey)
		if r.Text("grouping.strategy") == "cell" {
			return values{"network.routers": size, bytes: cells(size) * r.Level()}
		}
		return values{"network.routers": size, bytes: 40 * r.Level()}
	}, strategies, analysis.FileKey+"="+strings.Join(sizes, ","))
}

func TestATrendNeedsSixMapsOnWhichBothRan(t *testing.T) {
	crossings := func(s analysis.Study) (all []string) {
		for _, c := range analysis.Analyse(s).MainLines()[0].Crossings {
			all = append(all, fmt.Sprintf("%s at %.1f after %d, trend:%v", c.Above.Text("grouping.strategy"), c.At,
				c.After, c.Trend))
		}
		return all
	}
	linear, sizes := func(size float64) float64 { return size }, strings.Fields("5 10 20 80 160 320")
	six := overMaps(linear, sizes...)
	want(t, "six", crossings(six), "[entity at 40.0 after 2, trend:true]")
	want(t, "five", crossings(overMaps(linear, sizes[1:]...)), "[entity at 40.0 after 1, trend:false]")
	want(t, "one winner", crossings(overMaps(func(size float64) float64 { return size / 10 }, sizes...)), "[]")
	six.Goal = most(bytes)
	want(t, "for the most", crossings(six), "[cell at 40.0 after 2, trend:true]")
	six.Runs = six.Runs[3:]
	want(t, "one without cells", crossings(six), "[]")
}

func TestATrendIsBetweenTheUsualWinnersOfEachEnd(t *testing.T) {
	// Entities win on the smallest map, and cells on the other two of its third.
	s := overMaps(func(size float64) float64 { return map[bool]float64{true: 41, false: size}[size == 1] },
		strings.Fields("1 2 4 80 160 320 640")...)
	c := analysis.Analyse(s).MainLines()[0].Crossings[0]
	want(t, "winners", []string{c.Below.Text("grouping.strategy"), c.Above.Text("grouping.strategy")}, "[cell entity]")
}
