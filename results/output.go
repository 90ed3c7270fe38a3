package results

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strconv"

	"graftsim/internal/table"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/record"
)

// Files calls save with each output file: summary.json, runs.csv and report.html; regions.csv, players.csv, servers.csv
// and crossings.csv if the runs have such results; and for more than one run, figures/* and tables/*.
// Names are relative and use slashes.
func (a *Analysis) Files(save func(name string, content []byte) error) (err error) {
	file := func(name string, content func() ([]byte, error)) {
		var data []byte
		if err == nil {
			data, err = content()
		}
		if err == nil {
			err = save(name, data)
		}
	}
	file("summary.json", a.Summary)
	file("runs.csv", a.runsCSV)
	if slices.ContainsFunc(a.study.Runs, func(r Run) bool {
		return len(r.Detail.Regions)+len(r.Detail.AccessClasses) > 0
	}) {
		file("regions.csv", a.regionsCSV)
	}
	if slices.ContainsFunc(a.study.Runs, func(r Run) bool { return len(r.Detail.Players) > 0 }) {
		file("players.csv", a.playersCSV)
	}
	if slices.ContainsFunc(a.study.Runs, func(r Run) bool { return len(r.Detail.Servers) > 0 }) {
		file("servers.csv", a.serversCSV)
	}
	if a.report.HasCrossings() {
		file("crossings.csv", a.crossingsCSV)
	}
	a.report.Files(file)
	return err
}

const replicationColumn = "replication"

// csvOfRuns writes the rows that each run gives, after its parameters and its replication.
func (a *Analysis) csvOfRuns(columns []string, rows func(r *Run, write func(cells ...string))) ([]byte, error) {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	// Error reports a failure
	_ = w.Write(guarded(slices.Concat(a.study.Keys, []string{replicationColumn}, columns)...))
	for i := range a.study.Runs {
		r := &a.study.Runs[i]
		var start []string
		for _, key := range a.study.Keys {
			value, _ := r.Parameters.Get(key)
			start = append(start, table.Cell(value.String()))
		}
		start = append(start, strconv.Itoa(r.Replication))
		rows(r, func(cells ...string) { _ = w.Write(slices.Concat(start, cells)) })
	}
	w.Flush()
	return out.Bytes(), w.Error()
}

// guarded keeps a spreadsheet from running texts as formulas.
func guarded(texts ...string) []string {
	for i, text := range texts {
		texts[i] = table.Cell(text)
	}
	return texts
}

func (a *Analysis) runsCSV() ([]byte, error) {
	catalogue := a.report.Catalogue
	cells := make([]string, len(catalogue.All))
	return a.csvOfRuns(catalogue.Names(), func(r *Run, write func(...string)) {
		for i, x := range record.InOrder(catalogue, r.Metrics) {
			cells[i] = format.Exact(x)
		}
		write(cells...)
	})
}

func withCohortColumns(columns ...string) []string {
	for _, c := range metric.CohortColumns {
		columns = append(columns, c.Name)
	}
	return columns
}

func withCohortValues(c detail.Cohort, texts ...string) []string {
	cells := guarded(texts...)
	for i := range metric.CohortColumns {
		cells = append(cells, format.Exact(c.Value(i)))
	}
	return cells
}

func (a *Analysis) regionsCSV() ([]byte, error) {
	return a.csvOfRuns(withCohortColumns("by", "name", "players"), func(r *Run, write func(...string)) {
		for _, c := range r.Detail.Regions {
			write(withCohortValues(c, "region", c.Name, strconv.Itoa(c.Players))...)
		}
		for _, c := range r.Detail.AccessClasses {
			write(withCohortValues(c, "access", c.Name, strconv.Itoa(c.Players))...)
		}
	})
}

func (a *Analysis) playersCSV() ([]byte, error) {
	return a.csvOfRuns(withCohortColumns("player", "router", "region", "access"), func(r *Run, write func(...string)) {
		for _, p := range r.Detail.Players {
			write(withCohortValues(p.Cohort, p.Name, p.Router, p.Region, p.Access)...)
		}
	})
}
