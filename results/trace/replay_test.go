package trace_test

import (
	"flag"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"graftsim/internal/browsertest"
	"graftsim/protocols/setup"
	"graftsim/results/trace"
	"graftsim/scenarios"
)

var redraw = flag.Bool("redraw", false, "write docs/images/replay.png again")

type replayPage struct {
	*browsertest.Page
	t *testing.T
}

// openReplay fails the test if the page logs an error or asks for another file.
func openReplay(t *testing.T, path string) replayPage {
	p := replayPage{browsertest.Open(t, path), t}
	t.Cleanup(func() {
		requests := slices.DeleteFunc(p.Requests(), func(address string) bool { return strings.HasSuffix(address, ".html") })
		if problems := append(p.Errors(), requests...); len(problems) > 0 {
			t.Errorf("errors and requests: %q", problems)
		}
	})
	return p
}

func (p replayPage) load(path string) {
	p.MustNavigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()).MustWaitLoad()
}

func (p replayPage) text(id string) string { return p.MustElement(id).MustText() }

func (p replayPage) expect(id, want string) {
	p.t.Helper()
	if got := p.text(id); !strings.Contains(got, want) {
		p.t.Errorf("%s says %q, want %q", id, got, want)
	}
}

func (p replayPage) scrub(seconds float64) {
	p.MustElement("#scrub").MustEval(`s => { this.value = s; this.dispatchEvent(new Event("input")) }`, seconds)
}

func (p replayPage) picture() string {
	return p.MustElement("#network").MustEval(`() => this.toDataURL()`).Str()
}

func replayOf(t *testing.T, c *setup.Config, f trace.Filter) string {
	_, stem := traceRun(t, c, f, ".html")
	return stem + ".html"
}

// The parts share one browser, which is slow to start.
func TestReplay(t *testing.T) {
	t.Parallel()
	p := openReplay(t, replayOf(t, lateJoiner(), trace.Filter{}))
	p.checkGraft()
	p.checkOddRuns()
	p.checkProtocols()
	p.checkExample()
}

func (p replayPage) checkGraft() {
	t := p.t
	p.expect("#legend", "pruned")
	p.expect("#tree", "0 links forwarding, 0 pruned")

	p.Keyboard.MustType(input.KeyF)
	p.expect("#headline", "Flood: ann sends a first packet to red.")
	p.Keyboard.MustType(input.ArrowRight)
	p.expect("#headline", "Flood: r0 copies the packet to r1.")
	p.Keyboard.MustType(input.KeyP)
	p.expect("#headline", "Prune: r3 tells r2")
	p.scrub(0.95)
	p.expect("#tree", "0 links forwarding, 3 pruned")
	pruned := p.picture()
	p.MustElement("#next-graft").MustClick()
	p.expect("#headline", "Graft: r3 asks r2")
	p.expect("#members", "1 member")
	p.Keyboard.MustType(input.ArrowRight, input.ArrowRight, input.ArrowRight, input.ArrowLeft)
	p.expect("#log", "r2 starts forwarding to r3")
	p.Keyboard.MustType(input.End)
	p.expect("#tree", "3 links forwarding, 0 pruned")
	if p.picture() == pruned {
		t.Error("the picture did not change")
	}
	if p.scrub(0.95); p.picture() != pruned {
		t.Error("scrubbing back gave another picture")
	}

	p.MustElement("#play").MustClick()
	p.MustElementR("#clock", "slow motion")
	p.Keyboard.MustType(input.Space)
	p.expect("#play", "Play")
	p.expect("#headline", "Graft")

	p.MustElement("#player").MustSelect("bob")
	p.expect("#tree", "0 links forwarding, 0 pruned")
	p.MustElement("#player").MustFocus().MustType(input.ArrowUp)
	p.expect("#headline", "Graft")
}

func (p replayPage) checkOddRuns() {
	t := p.t
	// A page that starts later still knows the tree.
	p.load(replayOf(t, lateJoiner(), trace.Filter{From: 940 * ms}))
	p.expect("#notice", "filter")
	p.expect("#tree", "0 links forwarding, 3 pruned")

	p.load(writeEvents(t, ".html", trace.Filter{}, hostileWorld(), sampleEvents()))
	p.Keyboard.MustType(input.End)
	p.expect("#log", hostileWorld().Nodes[bob].Name+" misses an update from =1+1")
	if p.MustHas("#injected") {
		t.Error("a name became an element")
	}
	p.load(writeEvents(t, ".html", trace.Filter{}, sampleWorld(), nil))
	p.expect("#headline", "no packet")
}

func (p replayPage) checkProtocols() {
	t := p.t
	for _, name := range []string{"pim-sm", "ideal", "client-server"} {
		p.load(replayOf(t, smallGame(t, variants[name].change), trace.Filter{}))
		// Draw and tell every step of the tree that the page opens on.
		if !p.MustEval(`() => { let drawn = false; for (const at of story.stops.slice(0, 30).concat(endOfRun)) { show(at); drawn ||= !$("tree").textContent.startsWith("0 ") } return drawn }`).Bool() {
			t.Errorf("%s: no link ever forwards", name)
		}
	}
}

func (p replayPage) checkExample() {
	t := p.t
	example, err := scenarios.Load("graft", scenarios.Changes{})
	must(t, err)
	c, err := example.Config(0, 0)
	must(t, err)
	p.MustSetViewport(1200, 900, 1, false)
	p.load(replayOf(t, c, trace.Filter{}))
	// The picture is of the first graft to reach its third hop.
	p.MustEval(`() => show(story.stops.find(at => story.latest(at, 5).filter(m => m.type === "graft" && at - m.at < SECOND).length === 3))`)
	p.expect("#headline", "Graft")
	if p.MustHas("#notice") {
		t.Error("the example was narrowed")
	}
	if *redraw {
		must(t, os.WriteFile("../../docs/images/replay.png", p.MustScreenshot(), 0o644))
	}

	group := p.MustElement("#group")
	first := p.text("#members")
	if group.MustFocus().MustType(input.ArrowDown); p.text("#members") == first {
		t.Errorf("the keyboard did not change the group: %s", first)
	}
	spot := p.MustEval(`() => { const box = $("network").getBoundingClientRect(), p = layout.spots[hosts[1]]; return [box.x + p.x, box.y + p.y] }`).Arr()
	p.Mouse.MustMoveTo(spot[0].Num(), spot[1].Num()).MustClick("left")
	if sender := p.MustElement("#player").MustEval(`() => this.selectedOptions[0].text`).Str(); sender != "p1" {
		t.Errorf("a click on p1 picked %s", sender)
	}
}
