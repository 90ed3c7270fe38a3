package results

import (
	"encoding/json"
	"errors"
	"slices"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/record"
	"graftsim/results/internal/report"
)

const summaryFormat = 1

// summaryWriter writes an object with one element of a list on each line. Metrics
// are appended directly, since encoding/json would scan them all a second time.
type summaryWriter struct {
	catalogue *metric.Catalogue
	out       []byte
	err       error
}

func (w *summaryWriter) raw(text string) { w.out = append(w.out, text...) }

func (w *summaryWriter) field(name string, value any) {
	encoded, err := json.Marshal(value)
	w.out, w.err = append(append(w.out, name...), encoded...), errors.Join(w.err, err)
}

func (w *summaryWriter) metrics(name string, values []float64) {
	w.out = record.AppendMetrics(append(w.out, name...), w.catalogue, values)
}

func writeList[T any](w *summaryWriter, name string, items []T, write func(T)) {
	w.raw(",\n\"" + name + "\":[")
	for i, item := range items {
		if i > 0 {
			w.raw(",")
		}
		w.raw("\n")
		write(item)
	}
	w.raw("]")
}

// Summary is the text of summary.json.
func (a *Analysis) Summary() ([]byte, error) {
	const bytesPerMetric = 40
	r := a.report
	w := &summaryWriter{catalogue: r.Catalogue,
		out: make([]byte, 0, (len(r.Runs)+2*len(r.Variants))*len(r.Catalogue.All)*bytesPerMetric)}
	w.field(`{"format":`, summaryFormat)
	w.field(`,"name":`, a.study.Name)
	w.field(`,"keys":`, append([]string{}, a.study.Keys...))
	w.field(",\n\"verdict\":", r.Verdict)
	writeList(w, "warnings", r.Warned, func(warning string) { w.field("", warning) })
	writeList(w, "missing", a.study.Missing, func(run string) { w.field("", run) })
	writeList(w, "findings", r.Findings, w.finding)
	writeList(w, "comparisons", r.Contests(), w.comparison)
	writeList(w, "means", r.Variants, w.means)
	writeList(w, "runs", a.study.Runs, w.run)
	w.raw("}\n")
	return w.out, w.err
}

func (w *summaryWriter) run(r Run) {
	w.field(`{"parameters":`, r.Parameters)
	w.field(`,"replication":`, r.Replication)
	w.metrics(`,"metrics":`, record.InOrder(w.catalogue, r.Metrics))
	if len(r.Warnings) > 0 {
		w.field(`,"warnings":`, r.Warnings)
	}
	w.raw("}")
}

func parametersOf(variants []*analysis.Variant) (all []Parameters) {
	for _, v := range variants {
		all = append(all, v.Swept())
	}
	return all
}

func (w *summaryWriter) finding(f report.Finding) {
	out := struct {
		Kind     string           `json:"kind"`
		Metric   string           `json:"metric,omitempty"`
		Text     string           `json:"text"`
		Variants []Parameters     `json:"variants,omitempty"`
		Value    *report.Interval `json:"value,omitempty"`
	}{Kind: f.Kind, Text: f.Text, Variants: parametersOf(f.Variants), Value: f.Value}
	if f.Metric != nil {
		out.Metric = f.Metric.Name
	}
	w.field("", out)
}

func (w *summaryWriter) means(v *analysis.Variant) {
	var means, halves []float64
	counts := map[string]int{}
	for _, m := range w.catalogue.All {
		e := v.Mean(m)
		if means, halves = append(means, e.Mean), append(halves, e.Half); 0 < e.N && e.N < len(v.Runs) {
			counts[m.Name] = e.N
		}
	}
	w.field(`{"parameters":`, v.Swept())
	w.field(`,"replications":`, len(v.Runs))
	if len(v.Breaks) > 0 {
		w.field(`,"breaks":`, v.Breaks)
	}
	if len(v.Doubts) > 0 {
		w.field(`,"doubts":`, v.Doubts)
	}
	if v.Dead {
		w.raw(`,"dead":true`)
	}
	w.metrics(`,"mean":`, means)
	if len(v.Runs) > 1 {
		w.metrics(`,"half_width":`, halves)
	}
	if len(counts) > 0 {
		w.field(`,"count":`, counts)
	}
	w.raw("}")
}

func (w *summaryWriter) comparison(c *analysis.Contest) {
	type difference struct {
		Parameters Parameters `json:"parameters"`
		*report.Interval
		Contender bool `json:"contender"`
	}
	out := struct {
		Metric       string       `json:"metric"`
		Lowest       Parameters   `json:"lowest,omitempty"`
		Highest      Parameters   `json:"highest,omitempty"`
		Wins         bool         `json:"wins"`
		Replications int          `json:"replications"`
		Differences  []difference `json:"differences"`
		Doubts       []Limit      `json:"doubts,omitempty"`
		Ties         []Parameters `json:"ties,omitempty"`
		Trades       []difference `json:"trades,omitempty"`
	}{Metric: c.Metric.Name, Lowest: c.Order[0].Swept(), Wins: c.Won(), Replications: c.Shared}
	out.Differences, out.Doubts, out.Ties = []difference{}, c.Order[0].Doubts,
		parametersOf(analysis.Without(c.Leaders(), c.Order[0]))
	for _, t := range c.Trades {
		out.Trades = append(out.Trades,
			difference{t.Gain.Of.Swept(), report.IntervalOf(t.Gain.Difference), false})
	}
	if c.Maximise {
		out.Lowest, out.Highest = nil, out.Lowest
	}
	for i, v := range c.Order[1:] {
		out.Differences = append(out.Differences,
			difference{v.Swept(), report.IntervalOf(c.Gaps[i+1]), slices.Contains(c.Contenders, v)})
	}
	w.field("", out)
}
