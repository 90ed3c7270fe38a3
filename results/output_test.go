package results

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graftsim/internal/browsertest"
	"graftsim/results/internal/format"
	"graftsim/results/internal/outcometest"
	"graftsim/topology"
)

func TestSummaryAndCSVAgree(t *testing.T) {
	s := bytesStudy(t, []float64{3e15, 2e6}, []float64{5, 7})
	files := filesOf(t, s)
	var summary struct {
		Format int
		Runs   []struct {
			Parameters map[string]string
			Metrics    map[string]json.Number
		}
		Means []struct {
			Mean      map[string]float64
			HalfWidth map[string]float64 `json:"half_width"`
		}
	}
	if err := json.Unmarshal(files["summary.json"], &summary); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(files["runs.csv"])).ReadAll()
	if err != nil || summary.Format != 1 || len(rows) != 5 || len(summary.Runs) != 4 {
		t.Fatalf("format %d, %d runs, %d rows, %v", summary.Format, len(summary.Runs), len(rows), err)
	}
	for i, r := range summary.Runs {
		if rows[i+1][0] != r.Parameters["grouping.strategy"] {
			t.Errorf("row %d is of %q", i+1, rows[i+1][0])
		}
		for column, name := range rows[0][2:] {
			if got := rows[i+1][column+2]; got != string(r.Metrics[name]) {
				t.Errorf("%s is %q in the CSV and %q in the JSON", name, got, r.Metrics[name])
			}
		}
	}
	if got := summary.Runs[0].Metrics["network.bytes"]; got != "3000000000000000" {
		t.Errorf("a count is written as %s", got)
	}
	if m := summary.Means[1]; m.Mean["network.bytes"] != 6 || format.Significant(m.HalfWidth["network.bytes"], 4) != "12.71" {
		t.Errorf("the mean of 5 and 7 is %v ± %v", m.Mean["network.bytes"], m.HalfWidth["network.bytes"])
	}
}

func TestFilesRepeatByteForByte(t *testing.T) {
	first, second := filesOf(t, sizeStudy(t, 2)), filesOf(t, sizeStudy(t, 2))
	for name, content := range first {
		if !bytes.Equal(content, second[name]) {
			t.Errorf("%s differs", name)
		}
	}
	if pdf := first["figures/network-bytes.pdf"]; !bytes.Contains(pdf, []byte("/CreationDate (D:1970")) || !bytes.Contains(pdf, []byte("/ModDate (D:1970")) {
		t.Error("the PDF is missing or carries a real date")
	}
}

func TestOddStudiesStillReport(t *testing.T) {
	bare := Study{Keys: []string{"game.players"}, Runs: []Run{{Parameters: Parameters{swept("game.players", Integer(1))}}, {}}}
	for _, s := range []Study{{}, {Missing: []string{"all"}, Goal: &Goal{Minimise: "network.bytes"}}, bare} {
		if files := filesOf(t, s); !json.Valid(files["summary.json"]) || len(files["report.html"]) == 0 || analyse(t, s).Text() == "" {
			t.Errorf("no report of %+v", s)
		}
	}
}

func TestAFailedSaveIsReturned(t *testing.T) {
	full := errors.New("disk full")
	if err := analyse(t, Study{}).Files(func(string, []byte) error { return full }); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}

const markup = `<script>alert(1)</script>`

func hostileStudy(t *testing.T) Study {
	run, n := runMaker(t), outcometest.Network(t, 20)
	n.Routers[0].Name = markup
	s := Study{Name: markup, Scenario: "</pre>" + markup, Keys: []string{"variant"}, Missing: []string{markup}}
	s.Network = func(int) (*topology.Network, error) { return n, nil }
	for i, name := range []string{markup, "=1+1", "$(x)\x1b[2J", "../日本"} {
		for r := range 2 {
			s.Runs = append(s.Runs, run(r, map[string]float64{"network.bytes": float64(100*i + r + 1)}, swept("variant", Text(name))))
		}
	}
	s.Runs[0].Warnings = []string{markup}
	return s
}

func TestNamesStayTextInFiles(t *testing.T) {
	s := hostileStudy(t)
	for name, content := range filesOf(t, s) {
		switch filepath.Ext(name) {
		case ".svg":
			if err := xml.Unmarshal(content, new(struct{})); err != nil || bytes.Contains(content, []byte("<script")) {
				t.Errorf("%s is not harmless XML: %v", name, err)
			}
		case ".csv":
			if bytes.Contains(content, []byte("\n=1+1")) || name == "runs.csv" && !bytes.Contains(content, []byte("\n'=1+1,")) {
				t.Errorf("the formula in %s is not guarded", name)
			}
		}
	}
	if strings.Contains(analyse(t, s).Text(), "\x1b") {
		t.Error("an escape sequence reaches the terminal")
	}
}

func TestReportInABrowser(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, filesOf(t, hostileStudy(t))["report.html"], 0o600); err != nil {
		t.Fatal(err)
	}
	page := browsertest.Open(t, path)
	if got := page.MustElement("h1").MustText(); got != markup {
		t.Errorf("the title reads %q", got)
	}
	if got := page.MustEval(`() => document.scripts.length`).Int(); got != 1 {
		t.Errorf("the page has %d scripts, not just its own", got)
	}
	var headings []string
	for _, h := range page.MustElements("h2") {
		headings = append(headings, h.MustText())
	}
	want := []string{"Answer", "Results", "Comparison", "Where the bytes go", "Distributions", "Over time", "Link load", "All metrics", "Scenario"}
	if !slices.Equal(headings, want) {
		t.Errorf("sections = %q, want %q", headings, want)
	}
	page.MustSetViewport(360, 700, 1, false)
	if got := page.MustEval(`() => document.documentElement.scrollWidth`).Int(); got > 360 {
		t.Errorf("on a phone the page is %d pixels wide", got)
	}
	if errors, requests := page.Errors(), page.Requests(); len(errors)+len(requests) > 0 {
		t.Errorf("errors %q, requests %q", errors, requests)
	}
}
