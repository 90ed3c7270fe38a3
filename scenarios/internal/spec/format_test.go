package spec

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/setup"
)

// each describes every combination of a scenario.
func each(s *Scenario, describe func(*Settings) string) string {
	var all []string
	for i := range s.Combinations() {
		x, _ := s.Combination(i)
		all = append(all, describe(x))
	}
	return strings.Join(all, "; ")
}

func TestSomeDefaultsFollowOtherKeys(t *testing.T) {
	const usual = "4000 even true v2 30s"
	for _, c := range []struct{ text, flags, want string }{
		{"", "", usual},
		{"format = 2", "", usual},
		{"topology.delay = '5ms'", "", "0 even true v2 30s"},
		{"topology.span_km = 900", "--set topology.delay=1ms", "900 even true v2 30s"},
		{"topology.span_km = 900", "--set topology.span_km=auto", usual},
		{"game.phase = 'lockstep'", "", "4000 paper false v2 30s"},
		{"game.phase = 'lockstep'", "--set game.phase=staggered", usual},
		{"game = {phase = 'lockstep', spacing = 'even'}\nmovement.continuous = true", "", usual},
		{"", "--sweep game.phase=lockstep,staggered", "4000 paper false v2 30s; " + usual},
		{"variant = [{name = 'a'}, {name = 'b', topology.delay = '5ms'}]", "", usual + "; 0 even true v2 30s"},
		{"variant = [{name = 'a'}, {name = 'b', topology.span_km = 7}]", "", usual + "; 7 even true v2 30s"},
		{"", "--sweep igmp.fast_leave=false,true", usual + "; 4000 even true v3 30s"},
		{"igmp = {fast_leave = true, version = 2}", "", usual},
		{"variant = [{name = 'a'}, {name = 'b', movement.file = 'm'}]", "", usual + "; 4000 even true v2 -1ns"},
		{"movement.file = 'm'\nduration = '30s'", "", usual},
	} {
		s := parse(t, c.text, strings.FieldsFunc(c.flags, func(r rune) bool { return r == '|' })...)
		got := each(s, func(x *Settings) string {
			return fmt.Sprintf("%v %s %v v%d %v", x.Generate.SpanKm, x.Game.Spacing, x.Game.Continuous, x.IGMP.Version, x.Duration)
		})
		if got != c.want {
			t.Errorf("%q %s gives %q, want %s", c.text, c.flags, got, c.want)
		}
	}
}

func TestOnlyAStoredScenarioIsFilledIn(t *testing.T) {
	const now, then = "delay 4000 even 10ms 1 true near-players", "hops 0 paper 0s 0 false spread"
	for text, want := range map[string]string{
		"": now, "format = 2": now, "format = 1": then,
		"format = 1\nhosts.per_lan = 3":         "hops 0 paper 0s 3 false spread",
		"format = 1\nsweep.hosts.per_lan = [3]": "hops 0 paper 0s 3 false spread",
	} {
		got := each(parse(t, text), func(x *Settings) string {
			return fmt.Sprint(x.Metric, " ", x.Generate.SpanKm, " ", x.Game.Spacing, " ", x.IGMP.ReportDelay, " ",
				x.Hosts.PerLAN, x.Game.Continuous, " ", x.Architecture.Placement)
		})
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

// mustNotChangeResults lists the keys that came after a stored scenario, and whose defaults would change its results.
var mustNotChangeResults = map[string][]string{
	"format1": {`age = "0s"`, `metric = "hops"`, `report_delay = "0s"`, `spacing = "paper"`, `continuous = false`, "detour = 1"},
	"409f72e": {"changes_per_s = 0", `span_km = "auto"`, `spacing = "auto"`},
	"format2": {"detour = 1", "changes_per_s = 0", `server_work = "paper"`},
}

func TestStoredScenariosKeepTheirMeaning(t *testing.T) {
	for _, format := range []string{"format1", "format2", "409f72e"} {
		stored, err := os.ReadFile("../../../cmd/cli/testdata/" + format + "/result/scenario.toml")
		if err != nil {
			t.Fatal(err)
		}
		resolved := parse(t, string(stored)).Resolved(same)
		for line := range strings.Lines(strings.ReplaceAll(string(stored), "\r", "")) {
			if !strings.Contains(resolved, line) && !strings.HasPrefix(line, Signature) && line != "format = 1\n" {
				t.Errorf("%s has lost %s", format, line)
			}
		}
		for _, line := range mustNotChangeResults[format] {
			if !strings.Contains(resolved, "\n"+line+"\n") {
				t.Errorf("%s does not mean %s", format, line)
			}
		}
	}
}

func TestNewKeysReachTheirFieldsAndTheFingerprint(t *testing.T) {
	plain, _ := parse(t, "").Combination(0)
	for set, reached := range map[string]func(*Settings) bool{
		"age=3h":                        func(s *Settings) bool { return s.Age == 3*time.Hour },
		"architecture.server_delay=2ms": func(s *Settings) bool { return s.Architecture.ServerDelay == 2*time.Millisecond },
		"architecture.server_loss=0.1":  func(s *Settings) bool { return s.Architecture.ServerLoss == 0.1 },
		"report.players=true":           func(s *Settings) bool { return s.PerPlayer },
		"access=dsl,fibre":              func(s *Settings) bool { return len(s.Hosts.Access) == 2 && s.Hosts.Access[1].Share == 1 },
	} {
		if s, _ := parse(t, "", "--set "+set).Combination(0); !reached(s) || slices.Equal(s.Fingerprint(same), plain.Fingerprint(same)) {
			t.Errorf("%s is lost", set)
		}
	}
	s := parse(t, "goal = {minimise = 'network.bytes', limits = 'network.bytes < 5'}", "--set goal.maximise=network.packets").Base
	if s.Minimise != "" || s.Maximise != "network.packets" {
		t.Errorf("the goal is to minimise %q and maximise %q", s.Minimise, s.Maximise)
	}
}

func TestAccessClasses(t *testing.T) {
	const ms = time.Millisecond
	got := parse(t, `access = [
		{name = "DSL", share = 0.3, up = "1Mbps", loss = 0},
		{name = "cable", up = "2Mbps", down = "20Mbps", delay = "12ms"},
		{name = "satellite", share = 0.7, up = "5Mbps", down = "50Mbps", delay = "300ms", jitter = "3ms", loss = 0.01, burst = 3},
	]`).Base.Hosts.Access
	want := []setup.Access{
		{Name: "dsl", Share: 0.3, Up: 1e6, Down: 25e6, Delay: 15 * ms, Jitter: 2 * ms, Burst: 2},
		{Name: "cable", Up: 2e6, Down: 20e6, Delay: 12 * ms},
		{Name: "satellite", Share: 0.7, Up: 5e6, Down: 50e6, Delay: 300 * ms, Jitter: 3 * ms, Loss: 0.01, Burst: 3},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	swept := parse(t, "sweep.access = [[], 'dsl', [{name = 'dsl', share = 0.5}, {name = 'fibre', share = 0.5}]]")
	if got := labels(swept); got != "access=none; access=dsl; access=dsl 0.5 + fibre 0.5" {
		t.Errorf("got %s", got)
	}
}

func TestOverruledKeysGetAWarning(t *testing.T) {
	for text, want := range map[string]string{
		"access = 'dsl'\nhosts.delay = '20ms'":             "hosts.delay has no effect",
		"access = {name = 'dsl'}\nhosts.delay = '20ms'":    "hosts.delay has no effect",
		"topology = {span_km = 100, delay = '1ms'}":        "topology.delay has no effect",
		"topology = {span_km = 100, delay = '5ms'}":        "",
		"topology.delay = '1ms'":                           "",
		"topology = {generator = 'world', routers = 9}":    "topology.routers has no effect",
		"topology = {generator = 'world', span_km = 4000}": "",
	} {
		s, _ := parse(t, text).Combination(0)
		if got, _, _ := strings.Cut(strings.Join(s.Overruled(), ""), " where"); got != want {
			t.Errorf("%q warns %q", text, s.Overruled())
		}
	}
}

func TestWhatOverrulesAKey(t *testing.T) {
	const world, lines = "topology.generator = 'world'\n", "hosts.delay = '20ms'\naccess = {name = 'dsl'}\n"
	for _, c := range []struct{ text, flags, want string }{
		{world + "topology.span_km = 9", "", "[topology.span_km has no effect where the world map has its own"},
		{world + "topology.span_km = 0", "", "[]"},
		{world + "topology.delay = '1ms'", "", "[topology.delay has no effect where the world map has its own"},
		{world + "topology.delay = '1ms'", "--set topology.file=a", "[]"},
		{"topology = {span_km = 9, delay = '1ms'}", "--set topology.file=a", "[]"},
		{"hosts.delay = '20ms'", "", "[]"},
		{lines + "hosts.file = 'h'", "", "[]"},
		{lines + "hosts.rows = ['h']", "", "[]"},
		{"hosts.delay = '20ms'\nhosts.file = 'h'", "--set access=dsl", "[hosts.delay has no effect"},
		{"hosts.loss = 0.1\naccess = 'dsl'", "--set hosts.loss=0", "[]"},
	} {
		s, _ := parse(t, c.text, strings.FieldsFunc(c.flags, func(r rune) bool { return r == '|' })...).Combination(0)
		if got := fmt.Sprint(s.Overruled()); !strings.HasPrefix(got, c.want) {
			t.Errorf("%q %s warns %s, want %s", c.text, c.flags, got, c.want)
		}
	}
}

func TestEachStoredVariantKeepsTheDetourAndDelayOfItsOwnTopology(t *testing.T) {
	s, err := Parse(source(Signature + "1\nvariant = [{name = 'a'}, {name = 'b', topology.file = 'm'}, " +
		"{name = 'c', topology.generator = 'world'}]"))
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, "variants", each(s, func(x *Settings) string {
		return fmt.Sprint(x.Generate.Detour, x.LinkDefaults.Delay == 5*time.Millisecond)
	}), "1.4 false; 1 true; 1.4 true")
}

func TestAnEmptiedSourceOfTheTopologyGivesWayToTheGenerator(t *testing.T) {
	const router, link = "topology.router = [{name = 'a'}]\n", "topology.link = [{source = 'a', target = 'b'}]\n"
	for _, c := range []struct {
		text, set string
		want      scope
	}{
		{"topology.file = 'a'", "topology.file=", generated}, {link, "topology.link=[]", generated},
		{router + link, "topology.link=[]", inline}, {router + link, "topology.router=[]", inline},
		{link, "topology.file=", inline},
	} {
		if got := parse(t, c.text, "--set "+c.set).Base.origin; got != c.want {
			t.Errorf("%q with %s has the origin %d, want %d", c.text, c.set, got, c.want)
		}
	}
}

func TestTheBuiltInClassesNeverChange(t *testing.T) {
	var got []string
	for _, a := range BuiltInAccess() {
		got = append(got, fmt.Sprint(a.Name, " ", a.Delay, a.Jitter))
	}
	wantText(t, "delays and jitter", got, "[fibre 5ms 500µs cable 7.5ms 2ms dsl 15ms 2ms mobile 14ms 8ms]")
}

func TestPathsAreRenamedAndOnlyWhatDecidesARunIsInItsFingerprint(t *testing.T) {
	moved := func(path string) string { return "inputs/" + path }
	s := parse(t, "hosts.file = 'h'\nsweep.topology.file = ['a']")
	for _, line := range []string{`file = "inputs/h"`, `[{ file = "inputs/a", name = "a" }]`} {
		if resolved := s.Resolved(moved); !strings.Contains(resolved, line) {
			t.Errorf("%s is not in\n%s", line, resolved)
		}
	}
	fingerprint := func(text string) string { return string(parse(t, text).Base.Fingerprint(same)) }
	if fingerprint("") != fingerprint("name = 'other'\nreplications = 9\nmovement.max_gap = '1s'") {
		t.Error("a study's name or size, or a key without effect, changes a run's fingerprint")
	}
}
