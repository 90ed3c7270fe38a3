package results

import (
	"bytes"
	"encoding/csv"
	"slices"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/format"
)

// crossingsCSV has a row for each place where the winner by the main measure surely changes.
func (a *Analysis) crossingsCSV() ([]byte, error) {
	lines, held := a.report.MainLines(), a.report.HeldKeys()
	rows := [][]string{guarded(slices.Concat(held, []string{"key", "below", "above", "value", "low", "high"})...)}
	for _, l := range lines {
		for _, c := range analysis.Sure(l.Crossings) {
			row := make([]string, len(held))
			for i, key := range held {
				if slices.Contains(l.Held, key) {
					row[i] = c.Below.Text(key)
				}
			}
			row = guarded(append(row, l.Key, c.Below.Text(l.Choice), c.Above.Text(l.Choice))...)
			rows = append(rows, append(row, format.Exact(c.At), format.Exact(c.Low), format.Exact(c.High)))
		}
	}
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(rows)
	return out.Bytes(), err
}
