package analysis_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/record"
	"graftsim/results/internal/studytest"
)

const strategies, messages = "grouping.strategy=cell,entity", "game.messages_per_step"

// described has the held values, the winners and the place of each crossing of some kind.
func described(a *analysis.Analysis, of func(*analysis.Line) []analysis.Crossing) string {
	var all []string
	for _, l := range a.MainLines() {
		for _, c := range of(l) {
			var held []string
			for _, key := range l.Held {
				held = append(held, c.Below.Text(key))
			}
			all = append(all, fmt.Sprintf("%v %s>%s %.2f %s", held, c.Below.Text(l.Choice),
				c.Above.Text(l.Choice), c.At, c.Cause.Name))
		}
	}
	return strings.Join(all, "; ")
}

func sure(l *analysis.Line) []analysis.Crossing   { return analysis.Sure(l.Crossings) }
func trades(l *analysis.Line) []analysis.Crossing { return l.Trades }
func paper(l *analysis.Line) []analysis.Crossing  { return l.Paper }

// cost is 10 n for cells, and for entities 5 n and a fixed part. So they cross at a fifth of that part.
func cost(r run, fixed float64) float64 {
	if r.Text("grouping.strategy") == "cell" {
		return 10 * r.Number(messages) * r.Level()
	}
	return (5*r.Number(messages) + fixed) * r.Level()
}

func TestCrossingsCompareLikeWithLike(t *testing.T) {
	a := analysis.Analyse(studytest.Sweep(3, func(r run) values {
		if r.Text("multicast.protocol") == "dvmrp" {
			return values{bytes: cost(r, 15), "model.cost": cost(r, 7.5), "measured.cost": cost(r, 9)}
		}
		return values{bytes: 1.1 * cost(r, 30), "measured.cost": cost(r, 9)} // as with a margin
	}, strategies, "multicast.protocol=dvmrp,pim-sm", messages+"=8,1,2,4"))
	want(t, "crossings", described(a, sure),
		"[dvmrp] cell>entity 3.00 network.bytes; [pim-sm] cell>entity 6.00 network.bytes")
	want(t, "the paper's", described(a, paper),
		"[dvmrp] cell>entity 1.50 model.cost; [pim-sm] cell>entity 1.80 measured.cost")
	want(t, "held", a.HeldKeys(), "[grouping.strategy multicast.protocol]")
}

func TestACrossingOfAMetricOfWhichMoreIsBetter(t *testing.T) {
	s := studytest.Sweep(3, func(r run) values { return values{bytes: cost(r, 15)} }, strategies, messages+"=1,2,4,8")
	s.Goal = studytest.Least(bytes)
	s.Goal.Minimise, s.Goal.Maximise = "", s.Goal.Minimise
	want(t, "crossings", described(analysis.Analyse(s), sure), "[] entity>cell 3.00 network.bytes")
}

func TestEachStrategyCrossesAtItsBestGrid(t *testing.T) {
	a := analysis.Analyse(studytest.Sweep(3, func(r run) values {
		best := map[string]float64{"cell": 10, "entity": 5}[r.Text("grouping.strategy")]
		return values{bytes: cost(r, 15) + math.Abs(r.Number("grouping.grid")-best)}
	}, strategies, "grouping.grid=5,10", messages+"=1,2,4,8"))
	want(t, "crossings", described(a, sure), "[] cell>entity 3.00 network.bytes")
}

func TestTheWinnerAlsoChangesAtALimit(t *testing.T) {
	withMisses := func(share func(n float64) float64) analysis.Study {
		return studytest.Sweep(3, func(r run) values {
			v := values{bytes: cost(r, 15), missed: 0}
			if r.Text("grouping.strategy") == "entity" {
				v[missed] = share(r.Number(messages)) * r.Level()
			}
			return v
		}, strategies, messages+"=1,2,4,8,16")
	}
	rising := withMisses(func(n float64) float64 { return n / 1000 })
	want(t, "by quality", described(analysis.Analyse(rising), sure),
		"[] cell>entity 3.00 network.bytes; [] entity>cell 10.00 "+missed)
	rising.Goal = studytest.Least(bytes, goal.Under(missed, 0.006))
	want(t, "by a limit", described(analysis.Analyse(rising), sure),
		"[] cell>entity 3.00 network.bytes; [] entity>cell 6.00 "+missed)

	// Between 2 and 4, entities become both the cheaper and complete enough. The later of the two decides.
	for complete, wanted := range map[float64]string{2.5: "3.00 network.bytes", 3.5: "3.50 " + missed} {
		falling := withMisses(func(n float64) float64 { return 0.01 + (complete-n)/2000 })
		want(t, "both at once", described(analysis.Analyse(falling), sure), "[] cell>entity "+wanted)
	}

	a := analysis.Analyse(withMisses(func(float64) float64 { return 0.07 }))
	want(t, "of a trade", described(a, sure), "")
	want(t, "trades", described(a, trades), "[] cell>entity 3.00 network.bytes")
}

func TestWobblesAreOneCrossingOrNone(t *testing.T) {
	for gaps, wanted := range map[[6]float64]string{
		{-50, -1, 1, -1, 1, 50}:   "1 sure, 1 drawn",
		{-50, -1, 1, -1, -1, -50}: "0 sure, 2 drawn",
		{-50, 50, -50, 50, 1, 1}:  "3 sure, 3 drawn",
	} {
		l := analysis.Analyse(studytest.Sweep(3, func(r run) values {
			if r.Text("grouping.strategy") == "entity" {
				return values{bytes: 1000}
			}
			return values{bytes: 1000 + gaps[int(r.Number(messages))] + 5*float64(r.Replication-1)}
		}, strategies, messages+"=0,1,2,3,4,5")).MainLines()[0]
		want(t, fmt.Sprint(gaps), fmt.Sprintf("%d sure, %d drawn", len(sure(l)), len(l.Boundaries())), wanted)
	}
}

func TestAMapRunsUpTheConditionThatDecides(t *testing.T) {
	a := analysis.Analyse(studytest.Sweep(3, func(r run) values {
		return values{bytes: cost(r, 11+r.Number("topology.routers")/10)}
	}, "topology.routers=40,10,20", strategies, messages+"=1,2,4,8"))
	m := a.WinnerMaps[0]
	want(t, "map", []any{len(a.WinnerMaps), m.Across, m.Held, m.Lines[0].Key}, "[1 topology.routers [] "+messages+"]")
	for i, at := range []string{"2.40", "2.60", "3.00"} {
		l := m.Lines[i]
		want(t, "boundary", fmt.Sprintf("%.2f %v", l.Boundaries()[0].At, l.Stops[0].Sure(l.Choice)), at+" true")
	}
}

func TestRealMapsCrossByTheirTrend(t *testing.T) {
	sizes := map[string]float64{"a": 10, "b": 10, "c": 20, "d": 20, "e": 80, "f": 80, "g": 160, "h": 160}
	zoo := func(files string) *analysis.Analysis {
		return analysis.Analyse(studytest.Sweep(3, func(r run) values {
			file := r.Text(analysis.FileKey)
			v := values{"network.routers": sizes[file], bytes: 40 * r.Level()}
			// of each two maps, one lies as far above the trend as the other below
			if r.Text("grouping.strategy") == "cell" {
				v[bytes] = sizes[file] * math.Pow(1.2, float64(file[0]%2*2)-1) * r.Level()
			}
			return v
		}, strategies, analysis.FileKey+"="+files))
	}
	a := zoo("h,g,f,e,d,c,b,a")
	want(t, "crossings", described(a, sure), "[] cell>entity 40.00 network.bytes")
	want(t, "axis and growth", fmt.Sprintf("%s %.2f", a.Axis, a.Growths[0].Exponent.Mean), "topology.file 1.00")
	want(t, "a few maps, two of one size", described(zoo("a,b,g"), sure), "")
	want(t, "maps of one size have no axis", zoo("a,b").Axis, "")
}

func TestValuesWithUnitsHavePlaces(t *testing.T) {
	for text, wanted := range map[string]string{
		"game.vision=400m": "400 m", "game.area=2km": "2000 m", "age=90m": "5400 s", "game.speed=6m/s": "6 m/s",
		"hosts.bandwidth=512kbps": "512000 bit/s",
	} {
		key, value, _ := strings.Cut(text, "=")
		x, unit, _ := analysis.Magnitude(record.Parameter{Key: key, Value: record.Text(value)})
		want(t, text, fmt.Sprint(x, " ", unit), wanted)
	}
}

func TestSaturationAndMinimum(t *testing.T) {
	a := analysis.Analyse(studytest.Sweep(3, func(r run) values {
		n := r.Number("architecture.servers")
		return values{"provider.cpu_share": 3 / n, bytes: (10 + math.Abs(n-8)) * r.Level()}
	}, "architecture.servers=1,2,4,8,16"))
	s := a.Saturations[0]
	saturated := len(s.Busy.Over(s.Metric, s.Metric.Full))
	want(t, "saturation", fmt.Sprintf("%s %d %.2f", names(s.Spare, s.Busy), saturated, s.At), "4 2 3 3.33")
	want(t, "minimum", []any{len(a.Minima), names(a.Minima[0].Order[0]), a.Minima[0].AtEnd}, "[1 8 false]")
}

func TestDisagreementsAndTradeOffs(t *testing.T) {
	s := studytest.Variants("paper,wire",
		values{bytes: 150, "model.cost": 1, "latency.p50_ms": 20},
		values{bytes: 100, "model.cost": 2, "latency.p50_ms": 23})
	a := analysis.Analyse(s)
	want(t, "disagreement", fmt.Sprintf("%s %.0f", names(a.Disagreements[0].Of), a.Disagreements[0].Difference.Mean),
		"paper 50")
	want(t, "trade-off", []any{len(a.TradeOffs), names(a.TradeOffs[0].Of),
		a.TradeOffs[0].Metric == metric.MedianLatency}, "[1 wire true]")

	s = studytest.Variants("paper,wire", values{bytes: 150, "model.cost": 2, "latency.p50_ms": 20},
		values{bytes: 100, "model.cost": 1, "latency.p50_ms": 21})
	a = analysis.Analyse(s)
	want(t, "where they agree, and 5% slower is no matter", len(a.Disagreements)+len(a.TradeOffs), "0")
}

func TestSpaced(t *testing.T) {
	items := []int{0, 1, 2, 3, 4, 5, 6}
	want(t, "spaced", [][]int{analysis.Spaced(items, 3), analysis.Spaced(items, 1), analysis.Spaced(items[:2], 3)},
		"[[0 3 6] [6] [0 1]]")
}

func TestCrossingsNeedANumericConditionAndAChoice(t *testing.T) {
	for wanted, studies := range map[string][][]string{
		"true":  {{"game.players=1,2", "k=a,b"}},
		"false": {{"game.players=1,2"}, {"k=1,2"}, {"game.kind=x,y", "k=a,b"}},
	} {
		for _, sweeps := range studies {
			s := studytest.Sweep(1, func(run) values { return values{bytes: 1} }, sweeps...)
			want(t, sweeps[0], analysis.Decide(s).HasCrossings(), wanted)
		}
	}
}

func TestAWinnerIsSureFromWhereItLastTookOver(t *testing.T) {
	// The rival costs 100 at every stop.
	for costs, wanted := range map[[3]float64]string{
		{50, 50, 50}: "1", {200, 50, 50}: "2", {50, 100, 50}: "3", {50, 50, 100}: "never",
	} {
		s := studytest.Sweep(3, func(r run) values {
			if r.Text("k") == "rival" {
				return values{bytes: 100 * r.Level()}
			}
			return values{bytes: costs[int(r.Number("game.players"))-1] * r.Level()}
		}, "game.players=1,2,3", "k=own,rival")
		got := "never"
		if from := analysis.Analyse(s).MainLines()[0].SureFrom(); from != nil {
			got = from.Winner().Text("game.players")
		}
		want(t, "sure from", got, wanted)
	}
}

func TestFirstIsAtMostSoMany(t *testing.T) {
	want(t, "of more", analysis.First([]int{1, 2, 3}, 2), "[1 2]")
	want(t, "of fewer", analysis.First([]int{1}, 2), "[1]")
}
