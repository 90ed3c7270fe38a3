package key

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/BurntSushi/toml"

	"graftsim/topology/arena"
)

func decode(t *testing.T, text string) Raw {
	t.Helper()
	var table map[string]Raw
	if _, err := toml.Decode("v = "+text, &table); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return table["v"]
}

var twoKilometres = World{Side: 2000, Router: func(name string) (int, error) {
	if i := slices.Index([]string{"Oslo", "7"}, name); i >= 0 {
		return i, nil
	}
	return 0, errors.New("no such router")
}}

// read takes a value through all that a scenario does with it. It gives the value, its TOML and its label, or the error.
func read[T any](t *testing.T, kind Kind[T], text string) string {
	t.Helper()
	field := At("k", kind, func(x *T) *T { return x })
	v, err := field.Parse(decode(t, text), ".")
	if err != nil {
		return err.Error()
	}
	if again, err := field.Parse(decode(t, v.TOML), "."); err != nil || again.TOML != v.TOML {
		t.Errorf("%s is written %s, which reads back as %s, %v", text, v.TOML, again.TOML, err)
	}
	var x T
	v.Apply(&x)
	if v.Resolve != nil {
		if err := v.Resolve(&x, twoKilometres); err != nil {
			return "in the run: " + err.Error()
		}
	}
	return fmt.Sprintf("%v | %s | %#v", x, v.TOML, v.Label)
}

func check[T any](t *testing.T, kind Kind[T], cases ...string) {
	t.Helper()
	for pair := range slices.Chunk(cases, 2) {
		got, want := read(t, kind, pair[0]), pair[1]
		if got != want && (strings.Contains(want, " | ") || !strings.Contains(got, want)) {
			t.Errorf("%s gives %s, want %s", pair[0], got, want)
		}
	}
}

func TestNumbersKeepTheirRanges(t *testing.T) {
	check(t, Integer(2, 9), "2", "2 | 2 | 2", "9", "9 | 9 | 9", "3.0", "3 | 3 | 3", "1", "outside the range 2 to 9",
		"10", "outside", "2.5", "whole number", "1e300", "outside", "'3'", "without quotes", "[3]", "not a list", "{}", "not a table")
	check(t, Number(0.5, 2), "0.5", "0.5 | 0.5 | 0.5", "2", "2 | 2 | 2", "0.49", "outside the range 0.5 to 2", "2.01", "outside",
		"nan", "not a finite", "inf", "not a finite", "'x'", `not the text "x"`, "1979-05-27", "not a date")
	check(t, Duration(time.Second, time.Hour), "'1000ms'", `1s | "1s" | "1000ms"`, "'1h'", `1h0m0s | "1h" | "1h"`,
		"'999ms'", "outside the range 1s to 1h", "'61min'", "outside", "0", "outside", "5", "needs a unit and quotes")
	check(t, Rate(), "'2 Mbit/s'", `2e+06 | "2Mbps" | "2 Mbit/s"`, "'99bps'", "outside")
	check(t, OrZero(Rate()), "0", `0 | "0bps" | "0bps"`, "'0bps'", `0 | "0bps" | "0bps"`, "'1bps'", "outside", "'1kbps'", `1000 | "1kbps" | "1kbps"`)
	check(t, OrZero(Integer(2, 3)), "0", "0 | 0 | 0", "1", "outside", "'x'", "needs a number")
	check(t, OrWord(Integer(1, 5), "all", -1), "'ALL'", `-1 | "all" | "all"`, "4", "4 | 4 | 4", "-1", "outside")
	check(t, Metres(1, 1e4), "'1.5 km'", `1500 | "1.5km" | "1.5 km"`, "'11km'", "outside the range 1m to 10km", "3", "needs a unit")
}

func TestWordsAndTexts(t *testing.T) {
	check(t, Boolean(), "true", "true | true | true", "false", "false | false | false", "1", "needs true or false")
	check(t, OneOf("", "cell", "entity"), "' Cell'", `cell | "cell" | "cell"`, "''", ` | "" | ""`,
		"'cells'", `"cells" is not one of cell, entity; did you mean "cell"?`, "1", "is not one of")
	check(t, Text(""), `'a"\b'`, `a"\b | "a\"\\b" | "a\"\\b"`, `"a\u001b"`, "control character", "1", "needs text")
	check(t, Name(), "' '", "1 to 200", "'"+strings.Repeat("n", 201)+"'", "1 to 200", "'n'", `n | "n" | "n"`)
	if words := OrWord(OneOf("", "a"), "auto", "?").Words; !slices.Equal(words, []Raw{"a", "auto"}) {
		t.Errorf("the words are %v", words)
	}
}

func TestNamesAndUnitsWaitForTheRun(t *testing.T) {
	check(t, Router(), "'Oslo'", `0 | "Oslo" | "Oslo"`, "7", `1 | "7" | "7"`, "'Rome'", "in the run: no such router", "1.5", "needs text")
	check(t, OrWord(Router(), "", -1), "''", `-1 | "" | ""`)
	check(t, Routers(), "[7, 'Oslo']", `[1 0] | ["7", "Oslo"] | "[\"7\", \"Oslo\"]"`, "'Oslo'", `[0] | ["Oslo"] | "[\"Oslo\"]"`,
		"['Oslo', 'Rome']", "in the run: entry 2: no such router")
	check(t, Length(0.1, 1), "0.25", "0.25 | 0.25 | 0.25", "'200m'", `0.1 | "200m" | "200m"`, "'2km'", `1 | "2km" | "2km"`,
		"'199m'", `in the run: "199m" is outside the range 200m to 2km`, "'2001m'", "in the run:", "'5s'", "is not a length", "'0.5'", "without quotes")
	check(t, Speed(0, 1), "'72km/h'", `0.01 | "72km/h" | "72km/h"`, "'5m'", "is not a speed", "'-1m/s'", "negative")
	if _, err := Length(0, 1).Parse("5m", World{}); err == nil || !strings.Contains(err.Error(), "game.area") {
		t.Errorf("without an area: %v", err)
	}
}

func TestDistributions(t *testing.T) {
	want := func(d arena.Distribution, rest string) string { return fmt.Sprint(d) + " | " + rest }
	const uniform, normal = `{ distribution = "uniform", min = 0.1, max = 0.2 }`, `{ distribution = "normal", mean = 0.1, deviation = 0.2 }`
	const mixed = `{ distribution = "uniform", max = "1km", min = 0.1 }`
	check(t, Distribution(Length(0, 1)),
		"0.3", want(arena.Constant(0.3), "0.3 | 0.3"), "{distribution = 'constant', value = 0.3}", want(arena.Constant(0.3), "0.3 | 0.3"),
		uniform, want(arena.Uniform(0.1, 0.2), uniform+` | "uniform(0.1, 0.2)"`),
		normal, want(arena.Normal(0.1, 0.2), normal+` | "normal(0.1, 0.2)"`),
		mixed, want(arena.Uniform(0.1, 0.5), mixed+fmt.Sprintf(" | %q", mixed)),
		"{distribution = 'uniform', min = 0.2, max = 0.2}", "0.2 }",
		"{distribution = 'uniform', min = 0.3, max = 0.2}", "min 0.3 is above max 0.2",
		"{distribution = 'uniform', min = 0.3, max = '1m'}", "in the run: min 0.3 is above",
		"{min = 0.1}", "needs distribution", "{distribution = 'constant'}", "just value",
		"{distribution = 'uniform', min = 0}", "just min and max", "{distribution = 'normal', mean = 0, value = 0}", "just mean and deviation")
}

func TestTablesAndLists(t *testing.T) {
	type class struct {
		Name  string
		Count int
	}
	named := func(c class) error { return map[bool]error{true: errors.New("needs a name")}[c.Name == ""] }
	classes := List("tables", Record(class{Count: 5}, named,
		At("name", Text(""), func(c *class) *string { return &c.Name }),
		At("count", Integer(0, 9), func(c *class) *int { return &c.Count })))
	const one = `[{ name = "a", count = 5 }]`
	check(t, classes, "{name = 'a'}", fmt.Sprintf("[{a 5}] | %s | %q", one, one), "[]", `[] | [] | "[]"`,
		"[{name = 'a'}, {count = 1}]", "entry 2: needs a name", "[{cuont = 1}]", `did you mean "count"`, "[3]", "needs a table of name, count")

	_, err := classes.Parse(decode(t, "[{name = 'a'}, {count = 10}]"), World{})
	entry, _ := errors.AsType[*InnerError](err)
	if field, _ := errors.AsType[*InnerError](entry.Err); entry.Entry != 2 || field.Name != "count" {
		t.Errorf("%v is blamed on entry %d and %q", err, entry.Entry, field.Name)
	}
	check(t, Shares(""), `{b = 1, "a z" = 0.5}`, `[{a z 0.5} {b 1}] | { "a z" = 0.5, "b" = 1 } | "a z 0.5 + b 1"`, "{}", `[] | {} | "none"`,
		"{a = 0}", "a share above 0", "{a = -1}", `"a": -1 is outside`, "{'' = 1}", "1 to 200", "1", "needs a table")
}

func TestAPathIsRelativeToItsScenario(t *testing.T) {
	kind := Text("")
	kind.Form = PathForm
	field, absolute := At("k", kind, func(s *string) *string { return s }), t.TempDir()
	for _, c := range [][3]string{{"a", "maps", filepath.Join("maps", "a")}, {"a", ".", "a"}, {"", "maps", ""}, {absolute, "maps", absolute}} {
		if v, _ := field.Parse(c[0], c[1]); v.Path != c[2] || v.Label != c[0] {
			t.Errorf("%q in %q is %q, with the label %q", c[0], c[1], v.Path, v.Label)
		}
	}
}

func TestValuesAreNotShared(t *testing.T) {
	depth, width := New("tree.depth", Choice, 3, Integer(0, 8), ""), New("tree.width", Choice, 1, Integer(0, 8), "")
	var first Values
	width.Set(&first, 2)
	second := first
	depth.Set(&second, 7)
	if got := fmt.Sprint(depth.Get(first), depth.Get(second), width.Get(second), width.Get(Values{})); got != "3 7 2 1" {
		t.Errorf("got %s", got)
	}
}

func TestADeclarationReachesItsRow(t *testing.T) {
	type config struct {
		values Values
		reach  float64
	}
	options := []Option{In(Multicast), When("a.b", "x"), Unless("a.c", "y", "z"), Formerly("0"), DefaultWhen("a.d", "true", "1")}
	reach := New("tree.reach", Condition, 0.5, Length(0, 1), "How far.", options...)
	rows := []Row[config]{
		Within(reach.Row(), func(c *config) *Values { return &c.values }),
		Bind("tree.reach", Condition, 0.5, Length(0, 1), func(c *config) *float64 { return &c.reach }, "How far.", options...),
	}
	var c config
	for _, row := range rows {
		const want = "tree.reach 1 How far. 0.5 {2 [{a.b [x] false []} {a.c [y z] true []}] 0 1 {a.d [true] false []}}"
		if got := fmt.Sprintln(row.Name, row.Role, row.Meaning, row.Default.TOML, row.Rules); got != want+"\n" {
			t.Errorf("got %s", got)
		}
		row.Default.Apply(&c)
		before := row.Get(&c).TOML
		v, _ := row.Parse("500m", ".")
		if err := v.Resolve(&c, twoKilometres); err != nil || before != "0.5" || row.Get(&c).TOML != "0.25" {
			t.Errorf("it was %s and is %s: %v", before, row.Get(&c).TOML, err)
		}
	}
}

func TestScalesMapBothWays(t *testing.T) {
	for want, scale := range map[Raw]*Scale{"2ns": Duration(0, 9).Scale, 1.5: Number(0, 9).Scale, "1.5m": Length(0, 1).Scale.WithUnit} {
		if x, err := scale.Number(want); scale.Raw(1.5) != want || err != nil || scale.Raw(x) != want {
			t.Errorf("1.5 is %v, and %v is %v: %v", scale.Raw(1.5), want, x, err)
		}
	}
}

func TestEitherIsOneNeedWithAllItsAlternatives(t *testing.T) {
	rules := New("a.key", Choice, 1, Integer(0, 9), "", When("a.b", "x"),
		Either(Either(When("a.c", "y"), Unless("a.d", "0")), When("a.e", "z"))).Row().Rules
	want := []Match{
		{Key: "a.c", Values: []string{"y"}}, {Key: "a.d", Values: []string{"0"}, Not: true}, {Key: "a.e", Values: []string{"z"}},
	}
	if len(rules.Needs) != 2 || !reflect.DeepEqual(rules.Needs[1].Alternatives(), want) {
		t.Errorf("the needs are %+v", rules.Needs)
	}
	if got := rules.Leaders(); !slices.Equal(got, []string{"a.b", "a.c", "a.d", "a.e"}) {
		t.Errorf("the leaders are %v", got)
	}
}

func TestATableThatWaitsForTheRunKeepsItsNumbersAndSwitchesUnquoted(t *testing.T) {
	type site struct {
		Router, Seats int
		Open          bool
	}
	kind := Record(site{}, nil, At("at", Router(), func(s *site) *int { return &s.Router }),
		At("seats", Integer(0, 9), func(s *site) *int { return &s.Seats }),
		At("open", Boolean(), func(s *site) *bool { return &s.Open }))
	const written = `{ at = "7", open = true, seats = 3 }`
	check(t, kind, written, fmt.Sprintf("{1 3 true} | %s | %q", written, written))
	check(t, List("", Length(0, 1)), "[1, '1km']", `[1 0.5] | [1, "1km"] | "[1, \"1km\"]"`)
}

func TestAValueIsAppliedWithinWhatHoldsIt(t *testing.T) {
	type outer struct{ values Values }
	depth := New("tree.depth", Choice, 1, Integer(0, 9), "")
	v, err := Within(depth.Row(), func(o *outer) *Values { return &o.values }).Parse(int64(7), ".")
	if err != nil {
		t.Fatal(err)
	}
	var o outer
	v.Apply(&o)
	if got := depth.Get(o.values); got != 7 {
		t.Errorf("the depth is %d, want 7", got)
	}
}
