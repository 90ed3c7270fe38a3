package report

import (
	"fmt"
	"strings"
	"testing"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/studytest"
)

// laidOut is a table on one line. A cell that breaks a limit has a ! after it.
func laidOut(t table) string {
	lines := []string{strings.Join(append(t.Keys[:len(t.Keys):len(t.Keys)],
		each(t.Columns, func(c column) string { return axisLabel(c.Title, c.Unit) })...), ",")}
	for _, line := range t.Rows {
		text := strings.Join(line.Labels, ",")
		for _, c := range line.Cells {
			if text += "," + c.Text; c.Breaks {
				text += "!"
			}
		}
		lines = append(lines, strings.TrimSpace(text+" "+line.Status.Sign))
	}
	return strings.Join(lines, "|")
}

func TestTheResultsLeadWithTheMainMeasureAndEndWithItsDifferences(t *testing.T) {
	s := studytest.Sweep(2, func(r run) values {
		return values{stale: 10 * r.Number("k"), linkBytes: 9 - r.Number("k")}
	}, "k=1,2,3")
	s.Metrics, s.Goal = []*metric.Metric{metric.Staleness}, studytest.Least(linkBytes, goal.Under(stale, 25))
	results := reportOf(s, About{}).page().Results
	want(t, "table", laidOut(results.table), "k,link bytes (B),mean staleness (ms),link bytes less the best's (B)|"+
		"1,8,10,1|2,7,20,0 *|3,6,30!,– !")
	want(t, "note", results.Note, "* has the best mean. ! breaks a limit. ± is the 95% interval of the mean; equal "+
		"values give none. Variants that compete share each replication's network, placement and movement, so their "+
		"differences are paired. A link byte is a byte on one link or LAN.")
	want(t, "places", []string{results.Rows[2].Place(0), results.Rows[2].Place(1)}, "[3 ]")
	want(t, "without rivals", laidOut(reportOf(listed("game.k=1,2", []float64{5}, []float64{6}), About{}).page().
		Results.table), "k,link bytes (B)|1,5|2,6")
	wantIn(t, reportOf(rising(1, "k=a,b"), About{}).page().Results.Note, "mean. Differences are taken within each")
}

func TestATableSaysHowManyValuesEachMeanHas(t *testing.T) {
	s := without(listed("k=a,b", []float64{1, 1, null}, []float64{2, 2, 2}), 5)
	r := reportOf(s, About{})
	rows := r.table(r.Variants, r.names, true)
	want(t, "table", laidOut(rows), "k,runs,link bytes (B)|a,3,1 (2) *|b,2,2")
	wantIn(t, r.howToRead(rows, r.Variants, false), "These are means; the report has their intervals. (n) is how many",
		"The rows rest on different replications")
	r = reportOf(listed("", low), About{})
	want(t, "plain", r.howToRead(table{}, r.Variants, true), "± is the 95% interval of the mean.")
}

func TestThePapersPricesAreGivenIfAllRunsShareThem(t *testing.T) {
	for prices, wanted := range map[[2]float64]string{
		{0.5, 2}: ", at α = 0.5 and β = 2.", {1, 2}: ".", {0.5, 1}: ".",
	} {
		s := studytest.Sweep(2, func(run) values { return values{"model.cost": 1} })
		s.Runs[0].Detail.Alpha, s.Runs[0].Detail.Beta = 0.5, 2
		s.Runs[1].Detail.Alpha, s.Runs[1].Detail.Beta = prices[0], prices[1]
		want(t, "prices", reportOf(s, About{}).papersPrices(), "The paper's cost is for each player and step"+wanted)
	}
}

func TestWhichRowsAreShownWhereNotAllFit(t *testing.T) {
	const best = "first each choice at its best by link bytes"
	for sweeps, wanted := range map[string][2]string{
		"game.k=1,2,3,4,5,6":   {"[k 1 k 2 k 3 k 4 k 5 k 6]", ""},
		"game.k=1,2,3,4,5,6,7": {"[k 1 k 3 k 5 k 7]", "4 of 7 variants are shown, evenly picked"},
		"j=a,b,c,d k=x,y":      {"[a / x a / y b / x c / x]", "4 of 8 variants are shown, " + best},
		"game.k=1,2,3,4,5 j=a,b": {"[a / k 1 b / k 1 a / k 5 b / k 5]",
			"4 of 10 variants are shown, " + best + ", in 2 of 5 settings"},
	} {
		r := reportOf(rising(1, strings.Fields(sweeps)...), About{})
		rows, note := r.pickRows(6, 4)
		want(t, sweeps, each(rows, r.fullLabel), wanted[0])
		want(t, sweeps, strings.TrimSuffix(note, "; summary.json has them all."), wanted[1])
	}
}

func TestATableOfTunedChoicesIsCutByWholeSettings(t *testing.T) {
	r := reportOf(rising(1, "game.k=1,2,3", "j=a,b", "grouping.grid=5,10"), About{})
	tuned, _ := r.tunedTable(r.names, true, 4)
	want(t, "table", laidOut(tuned.table), "k,j,grid,link bytes (B)|1,a,5,0.990 *|1,b,5,2.97|3,a,5,8.91 *|3,b,5,10.9")
	want(t, "note", tuned.Note, "2 of 3 settings are shown. For a and b the best grid is in some settings at an end "+
		"of the range, so a better one may lie beyond.")
	r = reportOf(rising(1, "j=a,b,c", "grouping.grid=0,1"), About{})
	for most, wanted := range map[int]string{2: "The best 2 of 3 are shown.", 3: ""} {
		tuned, _ = r.tunedTable(r.names, true, most)
		want(t, "in one setting", tuned.Note, wanted)
	}
}

func TestATunedChoiceListsItsEquallyGoodValues(t *testing.T) {
	r := reportOf(studytest.Sweep(1, func(r run) values {
		return values{linkBytes: map[string]float64{"a": max(r.Number("grouping.grid"), 4), "b": 9}[r.Text("j")]}
	}, "j=a,b", numbers("grouping.grid", 5)), About{})
	tuned, _ := r.tunedTable(r.names, true, 9)
	want(t, "table", laidOut(tuned.table), "j,grid,link bytes (B)|a,1, 2, 3, …,4 *|b,any,9")
	want(t, "for the filter", tuned.Rows[0].Shows, "a\t")
}

func TestATableOfCrossingsHasThePapersColumnOnlyWithValues(t *testing.T) {
	s := crossingStudy()
	want(t, "table", laidOut(reportOf(s, About{}).crossingsTable(1).table),
		"routers,along,below,above,value,low,high,at the paper's prices|10,messages_per_step,cell,entity,2.5,2,3,1.5")
	for _, r := range s.Runs {
		r.Values[metric.CountedCost.Column] = null
	}
	crossings := reportOf(s, About{}).crossingsTable(1)
	want(t, "table", laidOut(crossings.table),
		"routers,along,below,above,value,low,high|10,messages_per_step,cell,entity,2.5,2,3")
	want(t, "for the filter", []any{crossings.Rows[0].Shows, crossings.Rows[0].Places}, "[10\t\t [10]]")
}

func TestEveryMetricThatIsNotZeroHasARow(t *testing.T) {
	r := reportOf(studytest.Sweep(1, func(r run) values {
		return values{linkBytes: 20_000 * r.Number("k"), "network.packets": 0, missed: 0.25}
	}, "k=1,2"), About{})
	want(t, "tables", each(r.everyMetric(r.focus()),
		func(t titledTable) string { return t.File + ": " + laidOut(t.table) }),
		"[metrics-traffic: metric,unit,k 1,k 2|network.bytes,kB,20,40 "+
			"metrics-delivery: metric,unit,k 1,k 2|delivery.missed_ratio,%,25,25]")
}

func TestAPageHasFiltersFromNineRows(t *testing.T) {
	want(t, "eight", reportOf(rising(1, "k=a,b,c,d", "game.j=1,2"), About{}).filters(), "[]")
	want(t, "nine", reportOf(rising(1, "k=a,b,c", "game.j=1,2,3"), About{}).filters(), "[{j [1 2 3]} {k [a b c]}]")
}

func TestKeysAreAsWideAsTheirLabelsUpToALimit(t *testing.T) {
	rows := []row{{Labels: []string{"a", "東京都", strings.Repeat("x", 40)}}}
	want(t, "widths", table{Keys: []string{"key", "k", "k"}, Rows: rows}.Widths(), "[5 6 34]")
	want(t, "lists", [][]string{atMost([]string{"a", "b"}, 2, "…"), atMost([]string{"a", "b"}, 1, "…")},
		"[[a b] [a …]]")
}

func TestATableThatIsTooWideContinuesUnderneath(t *testing.T) {
	wide := func(letters int) table {
		text := strings.Repeat("9", letters)
		return table{Keys: []string{"k"}, Columns: []column{{Title: "p"}, {Title: "q"}, {Title: "r"}},
			Rows: []row{{Labels: []string{"key"}, Cells: []cell{{Text: text}, {Text: text}, {Text: "1"}}}}}
	}
	// Columns are 2 apart. A terminal has 100 letters, and LaTeX 78, of which the keys and signs take 8.
	for letters, blocks := range map[int]string{45: "1", 46: "2"} {
		want(t, fmt.Sprint(letters, " letters"), strings.Count(wide(letters).blocks(), "key"), blocks)
	}
	for letters, wanted := range map[int]string{31: "[3]", 33: "[2 1]", 34: "[1 2]"} {
		want(t, fmt.Sprint(letters, " letters in LaTeX"),
			each(wide(letters).blocksOfColumns(), func(t table) int { return len(t.Rows[0].Cells) }), wanted)
	}
}

func TestATableForLaTeX(t *testing.T) {
	one := titledTable{Title: "T", table: table{Keys: []string{"k"},
		Columns: []column{{Title: "link bytes sent", Unit: "%"}},
		Rows:    []row{{Labels: []string{"é--東"}, Cells: []cell{{Text: "1±2"}}, Status: isDead}}}}
	wantIn(t, string(one.latex()), `% T. It needs \usepackage{booktabs}.`, `\providecommand{\unicodeletter}`,
		`\begin{tabular}{lrl} \toprule`, `{@{}r@{}}link bytes \\ sent \\ (\%)\end{tabular} & \\ \midrule `+
			`é-{}-\unicodeletter{東}{6771} & 1$\pm$2 & $\times$ \\ \bottomrule`)
	one.Rows[0] = row{Labels: []string{"Àž"}, Cells: []cell{{Text: "1"}}}
	wantIn(t, string(one.latex()), `{booktabs}. {\footnotesize`, `{tabular}{lr}`, `Àž & 1 \\`)
}

func TestKeysAndValuesAreNamedSoThatNoneIsMistaken(t *testing.T) {
	r := reportOf(rising(1, "game.delay=1s,2s", "link.delay=x and y,z", "igmp.version=2,3"), About{})
	want(t, "label", r.fullLabel(r.Variants[0]), "“x and y / igmp.version 2 / game.delay 1s”")
}

func withCohorts(s analysis.Study, run int, tails ...float64) {
	for i, tail := range tails {
		s.Runs[run].Detail.Regions = append(s.Runs[run].Detail.Regions,
			detail.Cohort{Name: fmt.Sprint("r", i), Players: i + 1, Values: nullables(null, tail)})
	}
}

func TestCohortsAreListedWorstFirst(t *testing.T) {
	s := rising(1, "k=a,b")
	withCohorts(s, 0, 10, 20, 15)
	withCohorts(s, 1, 30, 5)
	r := reportOf(s, About{})
	sections := r.cohortSections(r.focus())
	tails := sections[0].Tables[0]
	want(t, "regions", []any{len(sections), len(sections[0].Tables), laidOut(tails.table), tails.Open},
		"[1 1 region,players,a (ms),b (ms)|r0,1,10,30|r1,2,20,5|r2,3,15,– false]")
	wantIn(t, sections[0].Note, "each router stands for one")
	want(t, "of unnamed regions", said(s, "worst_off"), "")

	first := &s.Runs[0].Detail
	first.AccessClasses, first.Regions, s.Runs[1].Detail.Regions = first.Regions, first.Regions[:1], nil
	r = reportOf(s, About{})
	sections = r.cohortSections(r.focus())
	want(t, "access classes", []any{len(sections), sections[0].Title, sections[0].Tables[0].Open},
		"[1 By access class true]")
	want(t, "the worst off", said(s, "worst_off"),
		"By access class, the p99 latency of a goes from 10 ms (r0) to 20 ms (r1).")
}

func TestOfManyEqualRegionsSixtyAreListedAndNoneIsWorstOff(t *testing.T) {
	for regions, cut := range map[int]string{60: "false", 61: "true"} {
		s := rising(1)
		withCohorts(s, 0, make([]float64, regions)...)
		s.Runs[0].Detail.NamedRegions = true
		r := reportOf(s, About{})
		section := r.cohortSections(r.focus())[0]
		want(t, "rows", []any{len(section.Tables[0].Rows), strings.Contains(section.Note, "the worst 60 of")},
			"[60 "+cut+"]")
		want(t, "the worst off", said(s, "worst_off"), "")
	}
}
