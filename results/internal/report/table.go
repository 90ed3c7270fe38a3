package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"graftsim/internal/stats"
	"graftsim/results/internal/analysis"
	"graftsim/results/internal/chart"
	"graftsim/results/internal/format"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
)

// A table of means, before it is laid out.
type table struct {
	Keys    []string
	Columns []column
	Rows    []row
}

type column struct {
	Title, Unit, Name string
	Shows             string // for the page's filter, if the column is a variant's
}

type row struct {
	Labels []string
	Cells  []cell
	Status status
	Hint   string
	Places []string // for each label, the number that it sorts by, or ""
	Shows  string   // for the page's filter
}

type cell struct {
	Text   string
	Value  string // exact, for sorting
	Breaks bool   // a limit
}

// status singles out a row.
type status struct {
	Class, Sign, Meaning string
	mark                 chart.Mark
}

var (
	isBest        = status{"best", "*", "has the best mean", chart.Best}
	tiesForBest   = status{"best", "=", "ties for the best mean", chart.TiesForBest}
	isBestInDoubt = status{"leads", "*?", "has the best mean, but its interval breaks a limit", chart.BestInDoubt}
	isInDoubt     = status{"", "?", "keeps a limit with its mean, but not with its interval", chart.Unmarked}
	breaksLimit   = status{"breaks", "!", "breaks a limit", chart.BreaksLimit}
	isInferior    = status{"breaks", "~", "is materially less complete or staler, so does not win on cost",
		chart.Inferior}
	isDead      = status{"breaks", "×", "delivers too little, or cannot keep up", chart.Dead}
	isReference = status{"reference", "†", "cannot be deployed", chart.Unmarked}

	allStatuses = []status{isBest, tiesForBest, isBestInDoubt, isInDoubt, breaksLimit, isInferior, isDead, isReference}
)

func statusOf(v *variant) status {
	switch {
	case v.Excluded:
		return isReference
	case len(v.Breaks) > 0:
		return breaksLimit
	case v.Dead:
		return isDead
	case v.Inferior:
		return isInferior
	case len(v.Doubts) > 0 && v.Best:
		return isBestInDoubt
	case len(v.Doubts) > 0:
		return isInDoubt
	case v.Tied:
		return tiesForBest
	case v.Best:
		return isBest
	}
	return status{}
}

// cellOf shows a mean, and how many values it has if that is fewer than there are runs.
func cellOf(s format.Scale, e stats.Estimate, runs int, interval bool) cell {
	c := cell{Text: s.Cell(e, interval), Value: format.Exact(e.Mean)}
	if 0 < e.N && e.N < runs {
		c.Text += fmt.Sprintf(" (%d)", e.N)
	}
	return c
}

// eachAtItsBest orders a setting: first the best variant with each value of each choice, then the others.
func (r *Report) eachAtItsBest(d *analysis.Decision) []*variant {
	order := r.BestFirst(d.Contest, d.All)
	return analysis.Distinct(append(representatives(order, d.Choices), order...))
}

// representatives are the first of some variants with each value of each choice, in their order. Choices with few
// values come first, so that a long range of grids does not push out a strategy.
func representatives(order []*variant, choices []string) []*variant {
	groups := each(choices, func(key string) [][]*variant { return analysis.GroupBy(order, []string{key}) })
	slices.SortStableFunc(groups, func(a, b [][]*variant) int { return len(a) - len(b) })
	return analysis.Distinct(each(slices.Concat(groups...), func(same []*variant) *variant { return same[0] }))
}

// pickRows is all variants if they fit, else a telling few and a note that says which.
func (r *Report) pickRows(fit, few int) (rows []*variant, note string) {
	note = "first each choice at its best by " + r.Main.Metric.Title
	switch {
	case len(r.Variants) <= fit:
		return slices.Concat(r.Settings...), ""
	case len(r.Decisions) == len(r.Variants):
		rows, note = analysis.Spaced(r.Variants, few), "evenly picked"
	default:
		first := r.Decisions[0]
		perSetting := min(max(len(representatives(first.All, first.Choices)), few/len(r.Decisions)), few)
		settings := analysis.Spaced(r.Decisions, max(few/perSetting, 1))
		for _, d := range settings {
			rows = append(rows, analysis.First(r.eachAtItsBest(d), perSetting)...)
		}
		if len(settings) < len(r.Decisions) {
			note += fmt.Sprintf(", in %d of %d settings", len(settings), len(r.Decisions))
		}
	}
	return rows, fmt.Sprintf("%d of %d variants are shown, %s; summary.json has them all.", len(rows),
		len(r.Variants), note)
}

// shows tells the page's filter which value of each key some variants share.
func (r *Report) shows(variants ...*variant) string {
	return filterLabels(each(r.rowKeys(), func(key string) string {
		if len(analysis.Varying(variants, []string{key})) > 0 {
			return ""
		}
		return r.names.of(variants[0], key)
	}))
}

// filterLabels joins labels with a tab, which none can hold. An empty one stands for any value.
func filterLabels(labels []string) string { return strings.Join(labels, "\t") }

// sortPlace is the number by which a label such as "500ms" sorts.
func sortPlace(v *variant, key string) string {
	if x, _, numeric := analysis.Magnitude(v.Get(key)); numeric {
		return format.Exact(x)
	}
	return ""
}

func (r *Report) table(variants []*variant, names valueNames, intervals bool) table {
	keys := r.rowKeys()
	t := table{Keys: each(keys, r.short)}
	fewest, most := r.Replications()
	if fewest < most || len(r.Missing) > 0 {
		t.Columns = append(t.Columns, column{Title: "runs", Name: "replications"})
	}
	counted := len(t.Columns) > 0
	scales := each(r.Shown, r.scale)
	for i, m := range r.Shown {
		t.Columns = append(t.Columns, column{Title: m.Title, Unit: scales[i].Name, Name: m.Name})
	}
	for _, v := range variants {
		line := row{Status: statusOf(v), Shows: r.shows(v)}
		for _, key := range keys {
			line.Labels, line.Places = append(line.Labels, names.of(v, key)), append(line.Places, sortPlace(v, key))
		}
		if runs := strconv.Itoa(len(v.Runs)); counted {
			line.Cells = append(line.Cells, cell{Text: runs, Value: runs})
		}
		for i, m := range r.Shown {
			c := cellOf(scales[i], v.Mean(m), len(v.Runs), intervals)
			c.Breaks = slices.ContainsFunc(v.Breaks, func(l goal.Limit) bool { return l.Metric() == m.Name })
			line.Cells = append(line.Cells, c)
		}
		t.Rows = append(t.Rows, line)
	}
	return t
}

// tunedTable has each combination of the other choices at its best values of the tuned keys, in whole settings.
func (r *Report) tunedTable(names valueNames, intervals bool, most int) (t titledTable, picks []*variant) {
	if len(r.Tuned) == 0 {
		return t, nil
	}
	settings := analysis.Spaced(r.Decisions, max(most/max(len(r.Decisions[0].Tuned), 1), 1))
	var tuned []analysis.Tuning
	var alone []bool // in having the best mean, though it may have that at several values
	for _, d := range settings {
		leaders := slices.DeleteFunc(d.Picks(), func(v *variant) bool { return !v.Best })
		tuned, alone = append(tuned, d.Tuned...),
			append(alone, slices.Repeat([]bool{len(leaders) == 1}, len(d.Tuned))...)
	}
	if len(settings) < len(r.Decisions) {
		t.Note = fmt.Sprintf("%d of %d settings are shown.", len(settings), len(r.Decisions))
	} else if len(tuned) > most {
		t.Note = fmt.Sprintf("The best %d of %d are shown.", most, len(tuned))
	}
	tuned = analysis.First(tuned, most)
	picks = each(tuned, func(t analysis.Tuning) *variant { return t.Pick })
	t.table = r.table(picks, names, intervals)
	for i, tuning := range tuned {
		line := &t.Rows[i]
		line.Shows = r.shows(tuning.Equal...)
		if line.Status == tiesForBest && alone[i] {
			line.Status = isBest
		}
		for _, key := range analysis.Varying(tuning.Equal, r.Tuned) {
			values := analysis.Distinct(each(tuning.Equal, func(v *variant) string { return names.of(v, key) }))
			label := strings.Join(atMost(values, 3, "…"), ", ")
			if slices.Contains(tuning.Any, key) {
				label = "any"
			}
			line.Labels[slices.Index(r.rowKeys(), key)] = label
		}
	}
	t.Title = fmt.Sprintf("Each %s at its best %s, by %s", r.shorts(analysis.Without(r.Choices, r.Tuned...)),
		r.shorts(r.Tuned), r.Main.Metric.Title)
	t.Title += r.withinLimits()
	t.File, t.Note = "each-at-its-best", format.Sentences(t.Note, r.atEnds(tuned))
	return t, picks
}

// atEnds says where a better value may lie beyond those that ran.
func (r *Report) atEnds(tuned []analysis.Tuning) string {
	at := "at"
	if len(r.Decisions) > 1 {
		at = "in some settings at"
	}
	whose := func(key string) string {
		var labels []string
		for _, t := range tuned {
			if slices.Contains(t.AtEnd, key) {
				labels = append(labels, r.label(t.Pick, analysis.Without(r.Choices, r.Tuned...)))
			}
		}
		return format.List(analysis.Distinct(labels))
	}
	var clauses []string
	for _, keys := range analysis.Partition(r.Tuned, whose) {
		if who := whose(keys[0]); who != "" {
			clauses = append(clauses, "for "+who+" the best "+r.shorts(keys))
		}
	}
	if len(clauses) == 0 {
		return ""
	}
	return format.Capital(strings.Join(clauses, " and ")) + " is " + at +
		" an end of the range, so a better one may lie beyond."
}

// statuses are those that the table's rows have.
func (t table) statuses() []status {
	return slices.DeleteFunc(slices.Clone(allStatuses), func(s status) bool {
		return !slices.ContainsFunc(t.Rows, func(line row) bool { return line.Status == s })
	})
}

// howToRead explains what the table of some variants shows besides means.
func (r *Report) howToRead(t table, variants []*variant, intervals bool) string {
	some := func(is func(e stats.Estimate, runs int) bool) bool {
		return slices.ContainsFunc(variants, func(v *variant) bool {
			return slices.ContainsFunc(r.Shown, func(m *metric.Metric) bool { return is(v.Mean(m), len(v.Runs)) })
		})
	}
	notes := each(t.statuses(), func(s status) string { return s.Sign + " " + s.Meaning + "." })
	switch {
	case r.unreplicated():
	case !intervals:
		notes = append(notes, "These are means; the report has their intervals.")
	case some(func(e stats.Estimate, _ int) bool { return e.Constant() }):
		notes = append(notes, "± is the 95% interval of the mean; equal values give none.")
	default:
		notes = append(notes, "± is the 95% interval of the mean.")
	}
	if some(func(e stats.Estimate, runs int) bool { return 0 < e.N && e.N < runs }) {
		notes = append(notes, "(n) is how many replications had a value, where not all did; where there was "+
			"none, comparisons count 0.")
	}
	if r.unpaired() {
		notes = append(notes, "The rows rest on different replications, so do not compare their means; the "+
			"verdict uses only those that all have.")
	}
	return format.Sentences(append(notes, r.papersPrices())...)
}

// unpaired reports whether some variants that compete have different replications.
func (r *Report) unpaired() bool {
	return slices.ContainsFunc(r.Settings, func(setting []*variant) bool { return !analysis.Paired(setting) })
}

// papersPrices says what the paper's cost is, if the table shows it.
func (r *Report) papersPrices() string {
	if !slices.Contains(r.Shown, metric.PapersCost) || len(r.Runs) == 0 {
		return ""
	}
	first := r.Runs[0].Detail
	if slices.ContainsFunc(r.Runs, func(run analysis.Run) bool {
		return run.Detail.Alpha != first.Alpha || run.Detail.Beta != first.Beta
	}) {
		return "The paper's cost is for each player and step."
	}
	return fmt.Sprintf("The paper's cost is for each player and step, at α = %s and β = %s.",
		format.Significant(first.Alpha, 4), format.Significant(first.Beta, 4))
}
