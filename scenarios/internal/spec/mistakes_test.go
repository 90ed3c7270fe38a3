package spec

import (
	"fmt"
	"strings"
	"testing"
)

// wantParsed requires an error that has a text, or none if that is empty. Flags are separated by |.
func wantParsed(t *testing.T, text, flags, want string) {
	t.Helper()
	_, err := Parse(source(text, strings.FieldsFunc(flags, func(r rune) bool { return r == '|' })...))
	if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("%.80q %s gives %v, want %q", text, flags, err, want)
	}
}

func TestWhatIsNoRange(t *testing.T) {
	for sweep, want := range map[string]string{
		"cost.beta={from=1,step=1}":                      "a range needs from, to, and one of",
		"cost.beta={to=1,step=1}":                        "a range needs from, to, and one of",
		"cost.beta={from=1,to=2}":                        "a range needs from, to, and one of",
		"cost.beta={from=1,to=2,step=1,points=2}":        "a range needs from, to, and one of",
		"cost.beta={from=1,to=2,step=1,scale='log'}":     "scale goes with points",
		"cost.beta={from=0,to=2,points=2,scale='log'}":   "must start above 0",
		"cost.beta=2..1:1":                               "runs upwards",
		"cost.beta=1..1:1":                               "",
		"cost.beta=1..2:0":                               "step must be above 0",
		"cost.beta=1..2:x1":                              "factor must be above 1",
		"cost.beta=0..1000000:1":                         "at most 1000000 values",
		"grouping.strategy={from='cell',to='entity'}":    "only numbers, times and rates have ranges",
		"topology.file={file='a'}":                       "needs a file and a name",
		"topology.file={name='a'}":                       "needs a file and a name",
		"topology.file=a,{file='b',name='a'}":            "a is listed twice",
		"topology.file=a,{file='a',name='another name'}": "another name is listed twice",
	} {
		wantParsed(t, "", sweep, want)
	}
}

func TestMistakesInRecords(t *testing.T) {
	const recorded = "movement.file = 'm'\nmovement.bounds = "
	for text, want := range map[string]string{
		"fault = [{at = '1s'}]":                                            "needs either link",
		"fault = [{at = '1s', router = 'a', link = ['a', 'b']}]":           "needs either link",
		"topology.router = [{region = 'a'}]":                               "needs a name",
		"topology.router = [{name = 'a', latitude = 1}]":                   "both latitude and longitude",
		"topology.router = [{name = 'a', longitude = 1}]":                  "both latitude and longitude",
		"topology.router = [{name = 'a', latitude = 1, longitude = 2}]":    "",
		"topology.router = [{name = 'a'}]":                                 "",
		"topology.link = [{source = 'a'}]":                                 "needs a source and a target",
		"topology.link = [{target = 'a'}]":                                 "needs a source and a target",
		"access = [{share = 1}]":                                           "needs a name",
		"access = [{name = 'x', up = '1Mbps', down = '1Mbps'}]":            "needs up, down and delay",
		"access = [{name = 'x', up = '1Mbps', delay = '1s'}]":              "needs up, down and delay",
		"access = [{name = 'x', down = '1Mbps', delay = '1s'}]":            "needs up, down and delay",
		"access = [{name = 'dsl', loss = 0.5, burst = 1}]":                 "",
		"access = [{name = 'dsl', loss = 0.76, burst = 3}]":                "at most 0.75",
		"access = [{name = 'dsl', loss = 1, burst = 0}]":                   "",
		"access = [" + strings.Repeat("'dsl',", 1000) + "]":                "entry 2: two classes",
		"access = [" + strings.Repeat("'dsl',", 1001) + "]":                "the limit of 1000 classes",
		"goal = {minimise = 'network.bytes', limits = [5]}":                "goal.limits: entry 1:",
		"goal = {maximise = 'network.bytes', limits = ['stress.max < 5']}": "",
		recorded + "[0, 0, 1]":                                             "needs [least x",
		recorded + "[1, 0, 1, 2]":                                          "needs [least x",
		recorded + "[0, 2, 1, 2]":                                          "needs [least x",
		recorded + "[]":                                                    "",
	} {
		wantParsed(t, text, "", want)
	}
	wantText(t, "bounds", parse(t, recorded+"[0, 1, 2, 3]").Base.Recording.Bounds, "[0 1 2 3]")
}

func TestMistakesInTheStructure(t *testing.T) {
	for _, m := range []struct{ text, flags, want string }{
		{"\nsweep = 5", "", "s.toml:2: sweep: needs a table"},
		{"[sweep]\n\nsed = [1]", "", `s.toml:3: sweep: unknown key "sed"`},
		{"\nvariant = 5", "", "s.toml:2: variant: needs a list of tables"},
		{"[[variant]]\nname = 'a'\n[[variant]]\n\nname = 'a'", "", "s.toml:5: variant 2: name: two variants"},
		{"[[variant]]\nname = 'a'\n[[variant]]\nseed = 1", "", "s.toml:3: variant 2 needs a name"},
		{"[game]\n[hosts]", "", ""},
		{"swee.seed = [1]", "", `did you mean the heading "sweep"`},
		{"swe.seed = [1]", "", `did you mean the heading "sweep"`},
		{"", "--set variant=a", "the scenario has no variants"},
		{study, "--sweep variant=", "needs a variant's name"},
		{study, "--sweep variant=a,a", "a is listed twice"},
		{"", "--set topology.file=a|--set topology.generator=ring", "each give the topology"},
		{"", "--set topology.file=|--set topology.generator=ring", ""},
		{"topology.link = [{source = 'a', target = 'b'}]", "--set topology.routers=5", "is listed in the scenario"},
		{"script.rows = ['a']", "--set game.players=5", "script.rows replaces the game"},
		{"script.rows = ['a']", "--set grouping.grid=5", "script.rows replaces the game"},
		{"script.file = 'a'", "--set movement.max_gap=1s", "script.file replaces the game"},
		{"", "--set movement.max_gap=1s", "there is no movement.file"},
		{"variant = [{name = 'a', movement.max_gap = '1s'}]", "", `variant "a": movement.max_gap has no effect`},
		{"variant = [{name = 'a', movement.x_column = ''}]", "", ""},
		{"", `--sweep movement.file=["m.csv", ""]|--sweep game.players=1,2`, "game.players cannot be swept"},
		{"", `--sweep movement.file=["m.csv", ""]|--sweep movement.max_gap=1s,2s`, "max_gap cannot be swept"},
	} {
		wantParsed(t, m.text, m.flags, m.want)
	}
	if _, err := Parse(source("", "--set game.players=0")); strings.Contains(err.Error(), "--sweep") {
		t.Errorf("one bad value gives %v", err)
	}
}

func TestTheShapeOfATextIsCheckedAtItsLimits(t *testing.T) {
	long, dotted := strings.Repeat("k", maxKeyLength), strings.Repeat("a.", maxDepth-1)+"a"
	nested := strings.Repeat("[", maxDepth) + strings.Repeat("]", maxDepth)
	for text, refusedAt := range map[string]int{
		long + " = 1\n[" + long + "]": 0, "\n" + long + "k = 1": 2, "a = 1\n[" + long + "k]": 2,
		"'" + long + "' = 1":       1,
		"a = [\n['" + long + "']]": 0, "a = '" + long + "'\nb = 1": 0, "# " + long + "k\na = 1": 0,
		"a = " + nested + "\nb = " + nested: 0, "a = [" + nested + "]": 1, "]a = [" + nested + "]": 1,
		dotted + " = 1.5\n" + dotted + " = 1": 0, "a." + dotted + " = 1": 1, "a = {a." + dotted + " = 1}": 1,
		"a = a." + dotted: 0, "# x\n[" + nested + "]": 2,
		strings.Repeat("a.b=[]\n", maxEntries/3): 0, strings.Repeat("a.b=[]\n", maxEntries/3) + "c=": maxEntries/3 + 1,
	} {
		if line, err := checkShape(text); line != refusedAt || (err != nil) != (refusedAt > 0) {
			t.Errorf("%.40q is refused at line %d with %v, want %d", text, line, err, refusedAt)
		}
	}
}

func TestAStringEndsAtItsOwnQuotes(t *testing.T) {
	for _, quoted := range []string{`""`, `"a\"b"`, `'a\'`, `"""a"b"""`, `'''a'''''`, `"a'"`} {
		wantText(t, quoted, stringLength(quoted+` "x"`), fmt.Sprint(len(quoted)))
	}
	wantText(t, "one that is followed by another", stringLength(`"a""b"`), "3")
	wantText(t, "one that never ends", stringLength(`"ab`), "3")
	wantText(t, "one that ends the text", stringLength(`"""a"""`), "7")
}

func TestCommasSplitOnlyOutsideBracketsAndQuotes(t *testing.T) {
	for text, want := range map[string]string{
		`a,[b,{c,d}],e`: `a|[b,{c,d}]|e`, `"a,b",'c,d'`: `"a,b"|'c,d'`, `it's,Bob's`: `it's|Bob's`,
		`['],'],b`: `['],']|b`, `a],b,`: `a]|b|`,
	} {
		wantText(t, text, strings.Join(split(text, ','), "|"), want)
	}
}
