package results

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"

	"graftsim/internal/table"
)

const summaryFormat = 1

// Files calls save with each output file: summary.json, runs.csv, report.html and, for
// more than one run, figures/*.svg and figures/*.pdf. Names are relative and use slashes.
func (a *Analysis) Files(save func(name string, content []byte) error) error {
	type file struct {
		name    string
		content func() ([]byte, error)
	}
	sections := a.sections()
	files := []file{
		{"summary.json", a.Summary},
		{"runs.csv", a.runsCSV},
		{"report.html", func() ([]byte, error) { return a.report(sections) }},
	}
	for _, s := range sections {
		for _, f := range s.Figures {
			if len(a.study.Runs) < 2 {
				break // embedding a font in a PDF can take longer than a small run
			}
			files = append(files, file{"figures/" + f.Name + ".svg", f.svg})
			if f.pdf != nil {
				files = append(files, file{"figures/" + f.Name + ".pdf", f.pdf})
			}
		}
	}
	for _, f := range files {
		content, err := f.content()
		if err == nil {
			err = save(f.name, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// summaryWriter writes an object with one element of a list on each line. Metrics
// are appended directly, since encoding/json would scan them all a second time.
type summaryWriter struct {
	out []byte
	err error
}

func (w *summaryWriter) raw(text string) { w.out = append(w.out, text...) }

func (w *summaryWriter) field(name string, value any) {
	encoded, err := json.Marshal(value)
	w.out, w.err = append(append(w.out, name...), encoded...), errors.Join(w.err, err)
}

func (w *summaryWriter) metrics(name string, m Metrics) { w.out = m.appendJSON(append(w.out, name...)) }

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
	w := &summaryWriter{out: make([]byte, 0, (len(a.study.Runs)+2*len(a.variants))*len(catalogue)*bytesPerMetric)}
	w.field(`{"format":`, summaryFormat)
	w.field(`,"name":`, a.study.Name)
	w.field(`,"keys":`, append([]string{}, a.study.Keys...))
	w.field(",\n\"verdict\":", a.verdict)
	writeList(w, "missing", a.study.Missing, func(run string) { w.field("", run) })
	writeList(w, "findings", a.findings, func(f finding) { w.field("", f) })
	writeList(w, "comparisons", a.contests, func(c contest) { w.field("", c.comparison()) })
	writeList(w, "means", a.variants, w.means)
	writeList(w, "runs", a.study.Runs, func(r Run) {
		w.field(`{"parameters":`, r.Parameters)
		w.field(`,"replication":`, r.Replication)
		w.metrics(`,"metrics":`, r.Metrics)
		if len(r.Warnings) > 0 {
			w.field(`,"warnings":`, r.Warnings)
		}
		w.raw("}")
	})
	w.raw("}\n")
	return w.out, w.err
}

func (w *summaryWriter) means(v *variant) {
	means, halves := make([]float64, len(catalogue)), make([]float64, len(catalogue))
	for m, e := range v.means {
		means[m], halves[m] = e.Mean, e.Half
	}
	w.field(`{"parameters":`, v.parameters)
	w.field(`,"replications":`, len(v.runs))
	w.metrics(`,"mean":`, Metrics{means})
	if len(v.runs) > 1 {
		w.metrics(`,"half_width":`, Metrics{halves})
	}
	w.raw("}")
}

type comparison struct {
	Metric      string       `json:"metric"`
	Lowest      Parameters   `json:"lowest"`
	Wins        bool         `json:"wins"`
	Differences []difference `json:"differences"`
}

type difference struct {
	Parameters Parameters `json:"parameters"`
	*interval
}

func (c contest) comparison() comparison {
	out := comparison{Metric: catalogue[c.metric].name, Lowest: c.order[0].parameters, Wins: len(c.leaders()) == 1 && c.gaps[0].N > 1}
	for i := 1; i < len(c.order); i++ {
		out.Differences = append(out.Differences, difference{c.order[i].parameters, intervalOf(c.gaps[i])})
	}
	return out
}

func (a *Analysis) runsCSV() ([]byte, error) {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	var row []string
	for _, name := range slices.Concat(a.study.Keys, []string{"replication"}, MetricNames()) {
		row = append(row, table.Cell(name))
	}
	err := w.Write(row)
	for _, r := range a.study.Runs {
		err = errors.Join(err, w.Write(r.appendCells(row[:0], a.study.Keys)))
	}
	w.Flush()
	return out.Bytes(), errors.Join(err, w.Error())
}

func (r Run) appendCells(row, keys []string) []string {
	for _, key := range keys {
		value, _ := r.Parameters.Get(key)
		if value.quoted {
			value.text = table.Cell(value.text)
		}
		row = append(row, value.text)
	}
	row = append(row, strconv.Itoa(r.Replication))
	var digits []byte
	for m := range catalogue {
		if digits = digits[:0]; !math.IsNaN(r.Metrics.at(m)) {
			digits = appendNumber(digits, r.Metrics.at(m))
		}
		row = append(row, string(digits))
	}
	return row
}
