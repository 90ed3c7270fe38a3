package report

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/chart"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/studytest"
	"graftsim/topology"
)

// dataOf is a figure's data on one line, with numbers to four figures.
func dataOf(t *testing.T, f figure) string {
	t.Helper()
	text, err := f.drawn.CSV()
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(each(rows, func(cells []string) string {
		return strings.TrimRight(strings.Join(each(cells, func(cell string) string {
			if x, err := strconv.ParseFloat(cell, 64); err == nil {
				return fmt.Sprintf("%.4g", x)
			}
			return cell
		}), ","), ",")
	}), "|")
}

func captions(s section) string {
	return strings.Join(each(s.Figures, func(f figure) string { return f.Caption }), "|")
}

func TestComparisonsAreInTheUnitsOfTheirAxes(t *testing.T) {
	// Each interval is ± 2.484%.
	bars := reportOf(studytest.Variants("a,b,c", values{linkBytes: 10_000, missed: 0.1}, values{linkBytes: 20_000},
		values{}), About{}).comparisons()
	want(t, "bars", captions(bars), "Link bytes by variant|Missed updates by variant")
	want(t, "bytes", dataOf(t, bars.Figures[0]),
		"name,link bytes (kB),half_width,mark|a,10,0.2484,best mean|b,20,0.4968")
	want(t, "misses", dataOf(t, bars.Figures[1]), "name,missed updates (%),half_width,mark|a,10,0.2484")
	want(t, "for the filter", bars.Figures[0].Series, "[{a } {b } {c }]")

	lines := reportOf(studytest.Sweep(3, func(r run) values {
		return values{linkBytes: map[string]float64{"a": 10_000, "b": 20_000}[r.Text("k")] * r.Level()}
	}, "k=a,b", "hosts.rate=20kbps,10kbps"), About{}).comparisons()
	want(t, "lines", captions(lines), "Link bytes against rate")
	want(t, "points", dataOf(t, lines.Figures[0]), "series,rate (kbit/s),link bytes (kB),half_width,mark,name|"+
		"a,10,10,0.2484,best mean,a / rate 10kbps|a,20,10,0.2484,best mean,a / rate 20kbps|"+
		"b,10,20,0.4968,,b / rate 10kbps|b,20,20,0.4968,,b / rate 20kbps")
	want(t, "for the filter", lines.Figures[0].Series,
		fmt.Sprintf("[{\ta %s} {\tb %s}]", chart.Colour(0), chart.Colour(1)))
	want(t, "note", lines.Note, "Means, with 95% intervals over replications.")
}

func TestManyVariantsAreSplitIntoPanels(t *testing.T) {
	for sweeps, wanted := range map[string]string{
		"k=a,b,c,d game.kind=x,y":                   "[:8]",
		"k=a,b,c game.kind=x,y,z":                   "[kind x:3 kind y:3 kind z:3]",
		"game.players=1,2 k=a,b,c,d j=x,y":          "[:8]",
		"game.players=1,2 k=a,b,c j=x,y,z":          "[x:3 y:3 z:3]",
		"game.players=1,2 k=a,b,c,d,e,f,g,h,i":      "[(1 of 2):8 (2 of 2):1]",
		"game.kind=a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p": "[:16]",
	} {
		panels, _, _ := reportOf(rising(1, strings.Fields(sweeps)...), About{}).panels()
		want(t, sweeps, each(panels, func(p panel) string { return fmt.Sprint(p.label, ":", len(p.curves)) }), wanted)
	}
}

func TestPanelsWithABestVariantAreDrawnFirst(t *testing.T) {
	s := studytest.Sweep(1, func(r run) values { return values{linkBytes: 99 - r.Number("j") + r.Number("k")} },
		"game.players=1,2", "k=1,2", numbers("j", 14))
	drawn := reportOf(s, About{}).comparisons()
	want(t, "figures", []any{len(drawn.Figures), drawn.Figures[0].Caption, drawn.Figures[1].Name},
		"[12 Link bytes against players, at j 14 network-bytes-at-j-1]")
	wantIn(t, drawn.Note, "One replication, so there are no intervals. The plots of one metric share their axes. "+
		"Of 14 plots for each metric, 12 are drawn")
	wantIn(t, reportOf(without(rising(2, "k=a,b"), 0), About{}).comparisons().Note, "rest on different replications")
	want(t, "one variant", captions(reportOf(rising(2), About{}).comparisons()), "")
}

func TestALongCurveKeepsItsBestPoint(t *testing.T) {
	s := studytest.Sweep(1, func(r run) values { return values{linkBytes: max(r.Number("k")-400, 400-r.Number("k"))} },
		numbers("k", 401)) // of which 400 points, evenly spaced, leave out the last but one
	r := &Report{Analysis: analysis.Decide(s)}
	wantIn(t, dataOf(t, r.comparisons().Figures[0]), "|,399,1,,,k 399|,400,0,,best mean,k 400|,401,1")
}

func TestManyMapsAreScatteredWithoutMarks(t *testing.T) {
	for maps, marked := range map[int]string{12: "true", 13: "false"} {
		drawn := reportOf(studytest.Sweep(1, func(r run) values {
			return values{linkBytes: r.Number("k"), "network.routers": r.Number(analysis.FileKey)}
		}, numbers(analysis.FileKey, maps), "k=1,2"), About{}).comparisons()
		want(t, drawn.Figures[0].Caption, strings.Contains(dataOf(t, drawn.Figures[0]), "best mean"), marked)
	}
}

func TestWhatIsPlottedAndWhereItsLimitsLie(t *testing.T) {
	const cpu = "player.cpu_share"
	s := studytest.Sweep(1, func(r run) values {
		n := r.Number("game.players")
		return values{linkBytes: n, "network.players": n, cpu: n / 8, "provider.upload_share": 0.2,
			"latency.p99_ms": 0}
	}, "game.players=1,2")
	plotted := func(r *Report) []string {
		return each(r.plottedMetrics(), func(m *metric.Metric) string { return m.Name })
	}
	r := reportOf(withGoal(s, studytest.Least(linkBytes, goal.Under(cpu, 0.5))), About{})
	want(t, "unasked", plotted(r), "[network.bytes player.cpu_share provider.upload_share]")
	for name, wanted := range map[string]string{
		cpu: "[{limit: under 50% 50} {saturated at 100% 100}]", "provider.upload_share": "[]", linkBytes: "[]",
	} {
		m := metric.Named(name)
		want(t, name, r.limitLines(m, r.scale(m)), wanted)
	}
	s.Metrics = []*metric.Metric{metric.Named("network.players"), metric.LinkBytes, metric.Staleness}
	want(t, "asked", plotted(reportOf(s, About{})), "[network.bytes]")
}

func TestCrossingsAreDrawnInTheUnitsOfTheirAxes(t *testing.T) {
	// Entities overtake cells at a rate of 15 kbit/s, and by the paper's prices at 12.5.
	r := reportOf(studytest.Sweep(3, func(r run) values {
		if r.Text("grouping.strategy") == "cell" {
			return values{linkBytes: r.Number("hosts.rate") * r.Level(), "model.cost": r.Number("hosts.rate")}
		}
		return values{linkBytes: 14_000 + 1000*float64(r.Replication), "model.cost": 12_500}
	}, "hosts.line=10kbps,20kbps,30kbps", "hosts.rate=10kbps,20kbps,30kbps", strategies), About{})
	w := r.winnerMap(r.WinnerMaps[0])
	column := w.Columns[1]
	want(t, "map", []any{w.XLabel, w.YLabel, w.Names, column.X, column.Dots},
		"[line (kbit/s) rate (kbit/s) [cell entity] 20 [{10 0 true} {20 1 true} {30 1 true}]]")
	e := column.Edges[0]
	want(t, "edge", fmt.Sprintf("%.1f %.1f %.1f %d %.1f", e.Low, e.At, e.High, e.Above, column.Paper),
		"12.8 15.0 17.1 1 [12.5]") // (15 ∓ 2.484) / (1 ∓ 0.02484), as both move together
	curves := r.costsAlong()
	want(t, "curves", []any{len(curves), curves[1].Caption, curves[1].Series},
		"[3 Link bytes against rate at line 20kbps [{20kbps\t\t }]]")
	wantIn(t, dataOf(t, curves[0]), "series,rate (kbit/s),link bytes (kB),", "|cell,10,10,0.2484,",
		"|entity,20,15,2.484,")
}

func TestBreakdownsAddUpTheirParts(t *testing.T) {
	r := reportOf(studytest.Variants("a", values{
		linkBytes: 50_000, "backbone.data.bytes": 30_000, "lan.data.bytes": 10_000, "lan.discovery.bytes": 10_000,
		"network.useful_data_bytes": 45_000, "network.control_bytes": 5000,
	}), About{})
	s := breakdowns(r.focus())
	want(t, "figures", captions(s), "Link bytes by class|Link bytes by what they achieved")
	wantIn(t, dataOf(t, s.Figures[0]), "link bytes (kB)", "|,50,1.242,,40,10,0,")
	wantIn(t, dataOf(t, s.Figures[1]), ",useful data,useful discovery,control,", "|,50,1.242,,45,0,5,")
}

func TestDistributionsAndSeriesAreThoseOfOneReplication(t *testing.T) {
	s := rising(2, "k=a,b")
	addDetails(&s.Runs[1].Detail)
	addDetails(&s.Runs[3].Detail)
	s.Runs[3].Detail.Latency = nil
	f := reportOf(without(s, 2), About{}).focus()
	spread, over := distributions(f), timeSeries(f)
	want(t, "figures", captions(spread)+"|"+captions(over), "Distribution of latency|Link traffic over time")
	want(t, "shares", dataOf(t, spread.Figures[0]),
		"series,latency (ms),cumulative share (%),half_width,mark,name|a,5,0|a,6,1|a,7,5")
	want(t, "slices", dataOf(t, over.Figures[0]),
		"series,time (s),link traffic (Mbit/s),half_width,mark,name|a,1,3|a,20,4|b,1,3|b,20,4")
	want(t, "colours", over.Figures[0].Series, fmt.Sprintf("[{a %s} {b %s}]", chart.Colour(0), chart.Colour(1)))
	want(t, "note", strings.HasSuffix(over.Note, "after it. From replication 1."), "true")
	s.Runs = s.Runs[1:3]
	wantIn(t, timeSeries(reportOf(s, About{}).focus()).Note, "which is not the same for all. The warm-ups differ")
}

func TestMediansDifferBeyondFivefold(t *testing.T) {
	around := func(median float64) chart.Series {
		return chart.Series{Points: []chart.Point{{X: 1}, {X: median}, {X: 100}}}
	}
	want(t, "2 against 10 and 11", []bool{
		mediansDiffer([]chart.Series{around(2), around(10)}), mediansDiffer([]chart.Series{around(2), around(11)}),
	}, "[false true]")
}

func TestFaultsAreNamedOnlyWhereTheyDiffer(t *testing.T) {
	s := rising(1, "k=a,b")
	s.Runs[1].Detail.Faults = []detail.Fault{{From: 1, To: 2}}
	want(t, "of one", reportOf(s, About{}).focus().faults(), "[{1 2 b 1}]")
	s.Runs[0].Detail.Faults = s.Runs[1].Detail.Faults
	want(t, "of both", reportOf(s, About{}).focus().faults(), "[{1 2  0}]")
}

func TestAMapIsDrawnOnlyOfItsOwnNetwork(t *testing.T) {
	s := rising(1, "k=fits,lost,other,large,late")
	for i, links := range []int{6, 6, 5, 20_000, 6} {
		s.Runs[i].Detail.LinkBytes = slices.Repeat([]int64{7}, links)
	}
	s.Runs[0].Detail.Faults = []detail.Fault{{Link: 0}, {Link: -1, Router: 2}}
	r := reportOf(s, About{Network: func(run int) (*topology.Network, error) {
		if run == 1 {
			return nil, errors.New("its file is gone")
		}
		return ring(run)
	}})
	drawn := r.maps(r.focus())
	want(t, "maps", captions(drawn), "Link load of fits")
	wantIn(t, drawn.Note, "Further maps are too large to draw.")
	want(t, "links that went down", strings.Count(dataOf(t, drawn.Figures[0]), "7,true"), "1")
}

func TestWhichVariantsAreInFocus(t *testing.T) {
	for sweeps, wanted := range map[string]string{
		"k=a,b":                    "[a b] ",
		"game.players=1,2":         "[players 1 players 2] ",
		"game.players=9,5 k=a,b":   "[a b] Shown at players 9.",
		"game.kind=x,y k=a,b":      "[a b] Shown at kind y.",
		"k=a,b grouping.grid=5,10": "[a / grid 5 b / grid 5] Shown with each at its best grid.",
		"game.k=a,b,c,d,e,f,g,h,i": "[k a k b k c k d k e k f k g k i] Shown for 8 of the 9 variants.",
		"k=a,b,c j=x,y,z": "[a / x b / x c / x a / y a / z b / y b / z c / y] Shown for 8 variants, first each " +
			"choice at its best by link bytes.",
	} {
		f := reportOf(rising(1, strings.Fields(sweeps)...), About{}).focus()
		want(t, sweeps, fmt.Sprint(f.names, " ", f.note), wanted)
	}
	want(t, "in turns", inTurns([][]int{{1, 2, 3}, {4}, {5, 6}}), "[1 4 5 2 6 3]")
}

func TestAVariantInFocusHasTheColourOfItsCurve(t *testing.T) {
	s := studytest.Sweep(1, func(r run) values { return values{linkBytes: r.Number("grouping.grid") - r.Number("k")} },
		"grouping.grid=5,10,20", "k=1,2")
	want(t, "the best first", reportOf(s, About{}).focus().styles, "[1 0]")
	want(t, "on one curve", reportOf(rising(1, "k=1,2,3"), About{}).focus().styles, "[0 1 2]")
}

func TestTitlesBeginWithACapitalUnlessWithASymbol(t *testing.T) {
	want(t, "titles", each([]string{"link bytes", "β, waste", "p99 latency", ""}, capitalised),
		"[Link bytes β, waste p99 latency ]")
}
