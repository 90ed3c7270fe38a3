package results

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// pickRows is all variants if they fit, else a telling few and a note that says which.
func (a *Analysis) pickRows(fit, few int) (rows []*variant, note string) {
	title := catalogue[a.main].title
	switch {
	case len(a.variants) <= fit:
		return slices.Concat(a.settings...), ""
	case len(a.choices) == 0 || !a.measured(a.main):
		rows, note = spaced(a.variants, few), "evenly picked"
	case len(a.settings) == 1:
		rows = byMean(a.main, a.variants)
		rows, note = rows[:min(len(rows), few)], "those lowest in "+title
	default:
		for _, setting := range spaced(a.settings, few) {
			order := byMean(a.main, setting)
			rows = append(rows, order[:min(len(order), 1)]...)
		}
		note = "each the lowest in " + title + " of its setting"
	}
	return rows, fmt.Sprintf("%d of %d variants are shown, %s; summary.json has them all.", len(rows), len(a.variants), note)
}

// A grid is the table of means, before it is laid out.
type grid struct {
	Keys    []string
	Columns []column
	Rows    []gridRow
}

type column struct{ Title, Unit, Name string }

type gridRow struct {
	Labels, Cells []string
}

func (a *Analysis) grid(variants []*variant, metrics []int, intervals bool) grid {
	g := grid{Rows: make([]gridRow, len(variants))}
	for _, key := range slices.Concat(a.conditions, a.choices) {
		g.Keys = append(g.Keys, a.short(key))
		for i, v := range variants {
			g.Rows[i].Labels = append(g.Rows[i].Labels, v.cell(key))
		}
	}
	for _, m := range metrics {
		s := scaleFor(catalogue[m].unit, largest(m, variants))
		g.Columns = append(g.Columns, column{catalogue[m].title, s.name, catalogue[m].name})
		for i, v := range variants {
			g.Rows[i].Cells = append(g.Rows[i].Cells, s.cell(v.means[m], intervals))
		}
	}
	return g
}

// text lays out the keys and the columns from one index up to another, under a header of three lines.
func (g grid) text(from, to int) string {
	const lines = 3
	rows := make([][]string, lines, lines+len(g.Rows))
	for _, key := range g.Keys {
		rows[0], rows[1], rows[2] = append(rows[0], ""), append(rows[1], ""), append(rows[2], key)
	}
	for _, c := range g.Columns[from:to] {
		title := []string{"", c.Title}
		for width := 1; strings.Contains(c.Title, " ") && (width == 1 || len(title) > 2); width++ {
			title = wrap(c.Title, width)
		}
		rows[0], rows[1], rows[2] = append(rows[0], title[0]), append(rows[1], title[1]), append(rows[2], c.Unit)
	}
	for _, row := range g.Rows {
		rows = append(rows, slices.Concat(row.Labels, row.Cells[from:to]))
	}
	return strings.TrimLeft(align(rows, len(g.Keys)), "\n")
}

func fits(table string) bool {
	return !slices.ContainsFunc(strings.Split(table, "\n"), func(line string) bool { return uniseg.StringWidth(line) > terminalWidth })
}

// blocks continues a table that is too wide underneath.
func (g grid) blocks() string {
	var blocks []string
	for from, to := 0, 0; from < len(g.Columns); from = to {
		for to = from + 1; to < len(g.Columns) && fits(g.text(from, to+1)); {
			to++
		}
		blocks = append(blocks, g.text(from, to))
	}
	return strings.Join(blocks, "\n")
}

// size describes the study in a few words.
func (a *Analysis) size() string {
	fewest, most := a.replications()
	replications := plural(most, "replication")
	if fewest < most {
		replications = fmt.Sprintf("%d to %s", fewest, replications)
	}
	switch {
	case len(a.study.Runs) < 2:
		return plural(len(a.study.Runs), "run")
	case len(a.variants) == 1:
		return replications
	}
	return plural(len(a.variants), "variant") + " × " + replications
}

// prices says what the paper's cost is, if the table shows it.
func (a *Analysis) prices() string {
	if !slices.Contains(a.shown, papersCost) || len(a.variants) == 0 {
		return ""
	}
	first := a.variants[0].detail()
	if slices.ContainsFunc(a.variants, func(v *variant) bool { return v.detail().Alpha != first.Alpha || v.detail().Beta != first.Beta }) {
		return "The paper's cost is for each player and step."
	}
	return fmt.Sprintf("The paper's cost is for each player and step, at α = %s and β = %s.", number(first.Alpha), number(first.Beta))
}

func (a *Analysis) missingNote() string {
	if len(a.study.Missing) == 0 {
		return ""
	}
	return fmt.Sprintf("Incomplete: there is no result for %s (%s).", plural(len(a.study.Missing), "run"), printable(list(a.study.Missing)))
}

// Text is the table and the findings, for a terminal.
func (a *Analysis) Text() string {
	const fit, few, findingsOfAKind = 60, 12, 3
	sections := []string{printable(a.study.Name) + ": " + a.size() + "\n"}
	add := func(sentences ...string) {
		if text := strings.TrimSpace(strings.Join(sentences, " ")); text != "" {
			sections = append(sections, paragraph(text))
		}
	}
	add(a.missingNote())
	if rows, picked := a.pickRows(fit, few); len(rows) > 0 && len(a.shown) > 0 {
		table, intervals := a.grid(rows, a.shown, true), "± is the 95% interval of the mean."
		if !fits(table.text(0, len(a.shown))) {
			table, intervals = a.grid(rows, a.shown, false), "These are means; the report has their intervals."
		}
		if a.unreplicated() {
			intervals = ""
		}
		sections = append(sections, table.blocks())
		add(a.prices(), intervals, picked)
	}
	add(a.verdict)
	if texts, omitted := a.headlines(findingsOfAKind); len(texts) > 0 {
		if omitted > 0 {
			texts = append(texts, fmt.Sprintf("The report and summary.json have %s.", plural(omitted, "more finding")))
		}
		sections = append(sections, bullets(texts...))
	}
	return strings.Join(sections, "\n")
}
