package results

import (
	"bytes"
	_ "embed" // for the page
	"fmt"
	"html/template"
	"slices"
	"strings"

	"graftsim/results/internal/stats"
)

var (
	//go:embed report.html.tmpl
	reportTemplate string
	//go:embed report.css
	reportStyle string
)

type page struct {
	Name, Size string
	Style      template.CSS

	Missing, Verdict string
	Findings, More   []string
	Warnings         []string

	Table     grid
	TableNote string
	Sections  []section
	HasFiles  bool

	Names       []string // of the variants in All
	All         []pageFamily
	AllNote     string
	Scenario    string
	Replicated  bool
	Comparisons bool
}

type pageFamily struct {
	Heading string
	Rows    []pageMetric
}

type pageMetric struct {
	Name, Meaning, Unit string
	Cells               []string
}

// Drawing is the figure for the page. Both sources of SVG escape every text.
func (f figure) Drawing() (template.HTML, error) {
	svg, err := f.svg()
	return template.HTML(svg), err
}

// HasPDF reports whether the figure is also saved as PDF.
func (f figure) HasPDF() bool { return f.pdf != nil }

func (a *Analysis) report(sections []section) ([]byte, error) {
	const mostRows, findingsOfAKind, mostFindings = 200, 4, 200
	rows, picked := a.pickRows(mostRows, mostRows/2)
	f := a.focus()
	p := page{
		Name: printable(a.study.Name), Size: a.size(), Style: template.CSS(reportStyle),
		Missing: a.missingNote(), Verdict: strings.ReplaceAll(a.verdict, "; by ", ";\nby "), Warnings: a.warnings(),
		Table: a.grid(rows, a.shown, true), TableNote: strings.TrimSpace(a.prices() + " " + picked),
		Sections: sections, HasFiles: len(a.study.Runs) > 1,
		Names: f.names, All: everyMetric(f.variants), AllNote: f.note,
		Scenario: a.study.Scenario, Replicated: !a.unreplicated(),
	}
	p.Comparisons = a.addDifferences(&p.Table, rows)
	var omitted int
	if p.Findings, omitted = a.headlines(findingsOfAKind); omitted > 0 {
		for _, f := range a.findings {
			if f.Kind != "growth" && len(p.More) < mostFindings && !slices.Contains(p.Findings, f.Text) {
				p.More = append(p.More, f.Text)
			}
		}
	}
	if rest := omitted - len(p.More); rest > 0 {
		p.More = append(p.More, fmt.Sprintf("summary.json has %d more.", rest))
	}
	layout, err := template.New("report").Parse(reportTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = layout.Execute(&out, p)
	return out.Bytes(), err
}

// addDifferences adds a column of paired differences in the main metric, if there are any.
func (a *Analysis) addDifferences(table *grid, rows []*variant) bool {
	gaps := map[*variant]stats.Estimate{}
	for _, c := range a.contests {
		for i, v := range c.order {
			if c.metric == a.main {
				gaps[v] = c.gaps[i]
			}
		}
	}
	if len(gaps) == 0 {
		return false
	}
	main := catalogue[a.main]
	s := scaleFor(main.unit, largest(a.main, rows))
	table.Columns = append(table.Columns, column{main.title + " above the lowest", s.name, main.name})
	for i, v := range rows {
		table.Rows[i].Cells = append(table.Rows[i].Cells, s.cell(gaps[v], true))
	}
	return true
}

func (a *Analysis) warnings() (texts []string) {
	const most = 10
	var all []string
	for _, r := range a.study.Runs {
		all = append(all, r.Warnings...)
	}
	kinds := partition(all, func(warning string) string { return warning })
	for _, same := range kinds[:min(len(kinds), most)] {
		texts = append(texts, fmt.Sprintf("In %d of %s: %s.", len(same), plural(len(a.study.Runs), "run"), strings.TrimSuffix(printable(same[0]), ".")))
	}
	if len(kinds) > most {
		texts = append(texts, fmt.Sprintf("summary.json has %d more.", len(kinds)-most))
	}
	return texts
}

// everyMetric tabulates the metrics that are neither null nor 0 for all of some variants.
func everyMetric(variants []*variant) (tables []pageFamily) {
	for _, f := range families {
		table := pageFamily{Heading: f.heading}
		for _, metric := range f.metrics {
			m := metricIndex[metric.name]
			most := largest(m, variants)
			if most == 0 {
				continue
			}
			s := scaleFor(metric.unit, most)
			row := pageMetric{Name: metric.name, Meaning: strings.ReplaceAll(metric.meaning, "`", ""), Unit: s.name}
			for _, v := range variants {
				row.Cells = append(row.Cells, s.cell(v.means[m], true))
			}
			table.Rows = append(table.Rows, row)
		}
		if len(table.Rows) > 0 {
			tables = append(tables, table)
		}
	}
	return tables
}
