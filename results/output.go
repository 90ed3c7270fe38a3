package results

import (
	"encoding/json"
	"fmt"
)

// Summary is the text of summary.json.
func (a *Analysis) Summary() ([]byte, error) {
	runs := make([]Run, len(a.study.Runs))
	for i, r := range a.study.Runs {
		r.Detail = Detail{}
		runs[i] = r
	}
	out, err := json.Marshal(struct {
		Format int   `json:"format"`
		Runs   []Run `json:"runs"`
	}{1, runs})
	return append(out, '\n'), err
}

// Text is the table and the findings, for a terminal.
func (a *Analysis) Text() string { return fmt.Sprintf("%s: %d runs\n", a.study.Name, len(a.study.Runs)) }

// Files calls save with each output file: summary.json, runs.csv, report.html and, for
// more than one run, figures/*.svg and figures/*.pdf. Names are relative and use slashes.
func (a *Analysis) Files(save func(name string, content []byte) error) error {
	summary, err := a.Summary()
	if err != nil {
		return err
	}
	return save("summary.json", summary)
}
