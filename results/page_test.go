package results

import (
	"bytes"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"graftsim/internal/browsertest"
	"graftsim/internal/testenv"
	"graftsim/protocols/setup"
	"graftsim/results/internal/outcometest"
	"graftsim/topology"
)

// largeStudy has 72 variants on 24 curves. The last protocol and strategy are the best.
func largeStudy(t *testing.T) Study {
	run := runMaker(t)
	s := Study{Keys: []string{"grouping.strategy", "multicast.protocol", "game.vision", "game.players"}, Metrics: []string{"network.bytes", "latency.p50_ms"}, Version: "v9.9"}
	for i := range 72 {
		for r := range 2 {
			s.Runs = append(s.Runs, run(r, values{"network.bytes": float64((10-i/9)*100*(1+i%3)) * (1 + 0.001*float64(r))},
				strategy([]string{"cell", "entity"}[i/36]), swept("multicast.protocol", Text([]string{"dvmrp", "pim-sm", "pim-ssm", "bier"}[i/9%4])),
				swept("game.vision", Number(float64(1+i/3%3)/10)), swept("game.players", Integer(int64(20+20*(i%3))))))
		}
	}
	return s
}

func saved(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestALargeStudyIsDrawnWholeAndReadsOnAPhone(t *testing.T) {
	s := largeStudy(t)
	wantVerdict(t, s, "By link bytes, entity / bier wins in all 9 settings.")
	files := filesOf(t, s)
	for _, panel := range []string{"1", "2", "3"} {
		data := files["figures/network-bytes-at-vision-0-"+panel+".csv"]
		if points, best := bytes.Count(data, []byte("\n"))-1, bytes.Count(data, []byte("best mean,entity / bier")); points != 24 || best != 3 {
			t.Errorf("panel %s has %d points, %d of them the best", panel, points, best)
		}
	}
	wantIn(t, files["figures/network-bytes-at-vision-0-2.svg"], ">Link bytes against players, at vision 0.2<", ">20<", ">40<", ">60<")
	wantIn(t, files["figures/latency-p50_ms-at-vision-0-1.svg"], "stroke-dasharray:5,35") // eight equal curves take turns
	wantIn(t, files["report.html"], "graftsim v9.9", "save an edited copy there")

	page := browsertest.Open(t, saved(t, "report.html", files["report.html"]))
	page.MustSetViewport(360, 700, 1, false)
	for script, want := range map[string]string{
		`() => "" + (document.documentElement.scrollWidth <= 360)`: "true",
		`() => {
			const box = document.querySelector("#results .scroll");
			box.scrollTo(999, 999);
			const frame = box.getBoundingClientRect(), edge = cell => box.querySelector(cell).getBoundingClientRect();
			return [box.scrollLeft > 0, box.scrollTop > 0, Math.round(edge("thead th:last-child").top - frame.top), Math.round(edge("tbody th").left - frame.left)].join();
		}`: "true,true,0,0",
	} {
		if got := page.MustEval(script).Str(); got != want {
			t.Errorf("%s gives %s, want %s", script, got, want)
		}
	}
	page.MustElement(".filters select").MustSelect("0.2")
	page.MustEval(`() => { const bytes = document.querySelector("#results [data-column]"); bytes.click(); bytes.click() }`)
	got := page.MustEval(`() => {
		const rows = document.querySelectorAll("#results tbody tr:not([hidden])");
		return [rows.length, rows[0].cells[0].textContent.trim(), document.querySelectorAll("figure:not([hidden])").length].join();
	}`).Str()
	if want := "24,0.2 60 cell dvmrp,8"; got != want {
		t.Errorf("filtering and sorting give %q, want %q", got, want)
	}
	if errors := page.Errors(); len(errors) > 0 {
		t.Errorf("errors %q", errors)
	}
}

func TestPopplerReadsAndRendersTheFigures(t *testing.T) {
	toText, toPicture := testenv.Tool(t, "pdftotext"), testenv.Tool(t, "pdftoppm")
	n := outcometest.Network(t, 20)
	busiest := n.Links[len(n.Links)-1]
	n.Routers[busiest.A].Name = "Łódź"
	c, o := outcometest.MadeUp(n)
	o.Faults = []setup.Fault{{At: 12 * time.Second, Duration: 5 * time.Second, Link: 0, Router: -1}}
	s := sweep(t, "variant", 2, bytesOf("Αθήνα, α", 100), bytesOf("東京 🙂", 200))
	s.Metrics, s.Network = []string{"measured.beta"}, func(int) (*topology.Network, error) { return n, nil }
	for i := range s.Runs {
		s.Runs[i].Detail = Measure(c, o).Detail
	}
	files := filesOf(t, s)
	poppler := func(args ...string) []byte {
		var complaints strings.Builder
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Stderr = &complaints
		out, err := cmd.Output()
		if err != nil || complaints.Len() > 0 {
			t.Fatalf("%v: %v %s", args, err, complaints.String())
		}
		return out
	}
	for name, phrases := range map[string][]string{
		"measured-beta":          {"measured β", "Αθήνα, α", "?? ?", "? is a letter that this PDF's font lacks"},
		"link-load-Αθήνα-α":      {"Łódź – " + n.Routers[busiest.B].Name + ":", "went down: " + n.Routers[n.Links[0].A].Name},
		"link-traffic-over-time": {"a link or router is down"},
	} {
		path := saved(t, name+".pdf", files["figures/"+name+".pdf"])
		wantIn(t, poppler(toText, path, "-"), phrases...)
		if name != "measured-beta" {
			continue
		}
		picture, err := png.Decode(bytes.NewReader(poppler(toPicture, "-png", "-r", "72", path)))
		if err != nil {
			t.Fatal(err)
		}
		// The first bar is blue, and lies under the title and its name.
		if r, g, b, _ := picture.At(100, 34).RGBA(); picture.Bounds().Dx() != 340 || r>>8 != 0x00 || g>>8 != 0x72 || b>>8 != 0xB2 {
			t.Errorf("the page is %v, with the colour %x %x %x where the bar should be", picture.Bounds(), r, g, b)
		}
	}
}
