package report

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"graftsim/internal/browsertest"
	"graftsim/results/internal/analysis"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/format"
	"graftsim/results/internal/record"
	"graftsim/results/internal/studytest"
	"graftsim/topology"
)

func nullables(xs ...float64) []format.Nullable {
	return each(xs, func(x float64) format.Nullable { return format.Nullable(x) })
}

func ring(int) (*topology.Network, error) {
	return topology.Generate(topology.Spec{Generator: "ring", Routers: 6}, rand.New(rand.NewPCG(1, 1)))
}

func addDetails(d *detail.Detail) {
	d.Warmup, d.LinkBytes, d.Latency = 1, []int64{1, 2, 3, 4, 5, 6}, []float32{5, 6, 7}
	d.Series = detail.Series{Time: []float32{1, 10, 20}, Traffic: []float32{3, detail.NoValue, 4},
		Missed: []float32{0, 0, 0}}
}

// A browser is one tab, which the tests share because it is slow to start.
type browser struct {
	*browsertest.Page
	dir string
}

func (b *browser) open(t *testing.T, s analysis.Study, about About) {
	path := filepath.Join(b.dir, filepath.Base(t.Name())+".html")
	page := filesOf(t, reportOf(s, about), func(name string) bool { return name == "report.html" })["report.html"]
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	b.MustNavigate("file://" + filepath.ToSlash(path)).MustWaitLoad()
}

// want compares the texts of the elements that match a selector and are in sight.
func (b *browser) want(t *testing.T, selector, texts string) {
	t.Helper()
	got := b.MustEval(`selector => [...document.querySelectorAll(selector)].filter(e => !e.closest("[hidden]"))
		.map(e => e.firstChild.textContent.trim()).join("|")`, selector).Str()
	if got != texts {
		t.Errorf("%s shows %q, want %q", selector, got, texts)
	}
}

func TestThePageInABrowser(t *testing.T) {
	dir := t.TempDir()
	blank := filepath.Join(dir, "blank.html")
	if err := os.WriteFile(blank, []byte("<title>elsewhere</title>"), 0o600); err != nil {
		t.Fatal(err)
	}
	b := &browser{browsertest.Open(t, blank), dir}

	t.Run("sorting", func(t *testing.T) {
		b.open(t, studytest.Sweep(1, func(run) values { return values{linkBytes: 1} },
			"hosts.delay=1.5s,0s,2s,500ms,1s"), About{})
		b.MustElement("#results [data-key]").MustClick()
		b.want(t, "#results tbody span", "0s|500ms|1s|1.5s|2s")
		b.MustElement("#results [data-key]").MustClick()
		b.want(t, "#results tbody span", "2s|1.5s|1s|500ms|0s")
	})

	t.Run("filter", func(t *testing.T) {
		b.open(t, studytest.Sweep(2, func(r run) values {
			addDetails(&r.Detail)
			bytes := map[string]float64{"cell": 50,
				"entity": 20 + r.Number("grouping.grid")}[r.Text("grouping.strategy")]
			return values{linkBytes: bytes * r.Level()}
		}, "game.players=10,20", strategies, "grouping.grid=5,10,20"), About{Network: ring})
		const best, details = "#each-at-its-best tbody span", "section:nth-last-of-type(-n+4) figcaption"
		b.MustElements(".filters select")[1].MustSelect("entity")
		b.want(t, best, "10|entity|5|20|entity|5")
		b.want(t, details, "Link traffic over time at players 20|Link load of entity / grid 5 at players 20")
		b.want(t, "details:first-of-type th[data-shows] button", "entity / grid 5")
		if faded := b.MustEval(`() => [...document.querySelectorAll("figure")].at(-3).querySelectorAll(".faded").length`).Int(); faded != 2 {
			t.Errorf("%d shapes of the time plot are faded, want the cells' line and its sample", faded)
		}
		b.MustElements(".filters select")[0].MustSelect("10")
		b.want(t, details, "")

		// A page that has an unload handler is not kept alive, so Back loads it again and restores only its boxes.
		b.MustEval(`() => addEventListener("unload", () => {})`)
		b.MustNavigate("file://" + filepath.ToSlash(blank)).MustWaitLoad()
		loaded := b.WaitEvent(&proto.PageLoadEventFired{})
		b.MustNavigateBack()
		loaded()
		b.MustWait(`() => document.querySelector("select")?.value === "10"`)
		b.MustEval(`() => new Promise(done => setTimeout(done, 100))`)
		b.want(t, ".filters output", "3 of 12 rows")
		b.want(t, best, "10|entity|5")
	})

	t.Run("faults", func(t *testing.T) {
		s := studytest.Sweep(2, func(r run) values {
			addDetails(&r.Detail)
			r.Detail.Faults = map[string][]detail.Fault{
				"cut": {{From: 5, To: 8, Link: 0, Router: -1}}, "crash": {{From: 15, To: 18, Link: -1, Router: 3}},
			}[r.Text("variant")]
			return values{linkBytes: 100 * r.Level()}
		}, "variant=東京,大阪,cut,crash")
		s.VariantConditions = map[string]record.Parameters{"cut": {{Key: "fault", Value: record.Integer(1)}},
			"crash": {{Key: "fault", Value: record.Integer(2)}}}
		s.Runs[0].Warnings = []string{"a run's"}
		b.open(t, s, About{Network: ring, Warnings: []string{"15 of 47 routers are dropped"}})
		b.want(t, "section:nth-last-of-type(3) figcaption",
			"Link load of 東京|Link load of 大阪|Link load of cut|Link load of crash")
		b.want(t, "#warnings li", "15 of 47 routers are dropped.|In 1 of 8 runs: a run's.|"+
			"The PDFs' font lacks letters of 東京 and 大阪, and shows each as ?. The SVGs have them.")
		wantIn(t, b.MustEval(`() => document.body.textContent`).Str(),
			"a link or router is down in cut", "a link or router is down in crash", "went down: r3",
			"PDF (lacks letters)")
		if signs := b.MustEval(`() => [...document.querySelectorAll("#results tbody th")].map(th => th.dataset.sign).join("")`).Str(); signs != "==" {
			t.Errorf("two that tie have the signs %q", signs)
		}
	})

	t.Run("servers", func(t *testing.T) {
		s := serverStudy()
		for _, r := range s.Runs {
			addDetails(&r.Detail)
		}
		b.open(t, s, About{Network: ring})
		wantIn(t, b.MustEval(`() => document.body.textContent`).Str(), "sites: r1 and r2")
		if first := b.MustElement(".answer li").MustText(); !strings.Contains(first, "the bill is") {
			t.Errorf("the findings begin with %q", first)
		}
	})

	t.Run("crossings", func(t *testing.T) {
		b.open(t, crossingStudy(), About{})
		b.want(t, "#crossings td", "2.5|2|3|1.5|3|2.5|3.5|1.5")
		wantIn(t, b.MustEval(`() => document.querySelector("figure").textContent`).Str(),
			"Best strategy by link bytes", "cell wins", "entity wins", "boundary, with its 95% interval",
			"boundary at the paper's fixed prices")
	})

	if errors := b.Errors(); len(errors) > 0 {
		t.Errorf("errors %q", errors)
	}
}
