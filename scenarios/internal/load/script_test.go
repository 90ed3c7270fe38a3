package load

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graftsim/protocols/setup"
)

func write(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

const header = "time_s,host,action,group,bytes,source\n"

func TestScriptRowsMayComeInAnyOrder(t *testing.T) {
	want := &setup.Script{
		Hosts: []string{"b", "a", "c"}, Groups: []string{"red", "blue"},
		Actions: []setup.Action{
			{At: 100 * time.Millisecond, Host: 0, Group: 0, Source: 1, Verb: setup.Join},
			{At: time.Second, Host: 1, Group: 0, Source: setup.AnySource, Verb: setup.Send, Bytes: 100},
			{At: time.Second, Host: 0, Group: 0, Source: setup.AnySource, Verb: setup.Leave},
			{At: 2 * time.Second, Host: 2, Group: 1, Source: setup.AnySource, Verb: setup.Join},
		},
	}
	for name, text := range map[string]string{
		"sorted":   header + "0.1,b,join,red,0,a\n1,a,send,red,100,\n1,b,leave,red,,\n2,c,join,blue,0,\n",
		"shuffled": header + "2,c,join,blue,0,\n1,a,send,red,100,\n0.1,b,join,red,0,a\n1,b,leave,red,,\n",
		"spreadsheet": "\ufeffMatch 1\r\nTime (s);Host;Action;Group;Bytes;Source\r\n" +
			"0,1;b;JOIN;red;0;a\r\n\r\n1;a;Send;red;100;\r\n1;b;leave;red;;\r\n2;c;join;blue;0;\r\n",
	} {
		got, _, err := readScript(write(t, "s.csv", text), nil)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v %s", name, err, diff)
		}
	}
}

func TestScriptTakesHostsFromTheHostsFile(t *testing.T) {
	hosts, _, err := readHosts(write(t, "h.csv", "host,router\nidle,r0\nalice,r1\n"))
	if err != nil {
		t.Fatal(err)
	}
	script, _, err := readScript(write(t, "s.csv", header+"1,alice,join,g,0,\n"), hosts)
	if err != nil || !slices.Equal(script.Hosts, []string{"idle", "alice"}) || script.Actions[0].Host != 1 {
		t.Errorf("got %+v, %v", script, err)
	}
	_, _, err = readScript(write(t, "s.csv", "time_s,host,action,group,bytes\n1,alice,join,g,0\n2,alise,join,g,0\n"),
		hosts)
	wantError(t, err, `s.csv:3: unknown host "alise"`, `did you mean "alice"`)
}

func TestScriptNamesHostsInAnyLetterCase(t *testing.T) {
	hosts, _, err := readHosts(write(t, "h.csv", "host,router\nbob,r0\nBob,r0\nAlice,r1\n"))
	if err != nil {
		t.Fatal(err)
	}
	script, _, err := readScript(write(t, "s.csv", header+"00:01:01.20,Bob,join,g,0,ALICE\n"), hosts)
	want := setup.Action{At: 61_200 * time.Millisecond, Host: 1, Source: 2, Verb: setup.Join}
	if err != nil || script.Actions[0] != want {
		t.Errorf("got %+v, %v", script, err)
	}
	_, _, err = readScript(write(t, "s.csv", header+"1,BOB,join,g,0,\n"), hosts)
	wantError(t, err, `unknown host "BOB"`)
}

func TestNamesThatLookAlikeGetAWarning(t *testing.T) {
	_, warnings, err := readScript(write(t, "s.csv",
		header+"1,a,join,Red,0,\n2,a,send,red,1,\n3,b,join,1_11,0,\n3,b,join,11_1,0,\n"), nil)
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], `"Red" and "red"`) {
		t.Errorf("got %q, %v", warnings, err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func TestBadRowsNameTheirLine(t *testing.T) {
	for row, cause := range map[string]string{
		"-1,a,join,g,0,":    "time_s",
		"1:30,a,join,g,0,":  "in seconds or in minutes",
		"NaN,a,join,g,0,":   "time_s",
		"1e30,a,join,g,0,":  "time_s",
		"1,a,jion,g,0,":     `"jion" is not join, leave or send`,
		"1,,join,g,0,":      "host",
		"1,a,join,,0,":      "group",
		"1,a,send,g,,":      "bytes",
		"1,a,send,g,-5,":    "bytes",
		"1,a,send,g,70000,": "bytes",
		"1,a,send,g,10,b":   "source",
	} {
		_, _, err := readScript(write(t, "s.csv", header+row+"\n"), nil)
		wantError(t, err, "s.csv:2:", cause)
	}
	_, _, err := readScript(write(t, "s.csv", header), nil)
	wantError(t, err, "s.csv", "no rows")
	_, _, err = readHosts(write(t, "h.csv", "host,router\na,r1\nb,r1\na,r2\n"))
	wantError(t, err, `h.csv:4: host "a" is on line 2 too`)
}

func TestRowsOutsideTheMeasuredTimeAreTold(t *testing.T) {
	script, _, err := readScript(write(t, "s.csv", header+"5,a,join,g,0,\n6,a,send,g,1,\n20,a,send,g,1,\n"), nil)
	if err != nil {
		t.Fatal(err)
	}
	span := func(warmup, duration time.Duration) (string, error) {
		return checkSpan("s.csv", &setup.Config{Script: script, Warmup: warmup * time.Second,
			Duration: duration * time.Second})
	}
	if warning, err := span(6, 15); warning != "" || err != nil {
		t.Errorf("all sends are measured, but got %q, %v", warning, err)
	}
	if warning, _ := span(0, 20); !strings.Contains(warning, "1 of 3 rows are not played") {
		t.Errorf("got %q for a row at the end", warning)
	}
	if warning, _ := span(10, 20); !strings.Contains(warning, "warm-up") {
		t.Errorf("got %q for a send in the warm-up", warning)
	}
	_, err = span(0, 5)
	wantError(t, err, "the run ends at 5s")
}

func FuzzScript(f *testing.F) {
	f.Add(header + "2,b,join,red,0,a\n1,a,send,blue,100,\n")
	f.Add("time_s,host,action,group,bytes,every_s,count\n1,a,send,g,100,0.5,3\n")
	f.Add("Title\nTime (s);host;action;group\n0,5;a;leave;g\n")
	f.Add("time_s,host,action,group,bytes\n1.200,a,send,g,100\n2,b,join,g,\n")
	path := write(f, "s.csv", "")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		s, _, err := readScript(path, nil)
		if err != nil {
			wantError(t, err, "s.csv")
			return
		}
		var last time.Duration
		for _, a := range s.Actions {
			if a.At < last || int(a.Host) >= len(s.Hosts) || int(a.Source) >= len(s.Hosts) ||
				int(a.Group) >= len(s.Groups) {
				t.Fatalf("%+v does not fit %+v", a, s)
			}
			last = a.At
		}
	})
}

func FuzzHosts(f *testing.F) {
	f.Add("host,router\na,r1\nb,r2\n")
	path := write(f, "h.csv", "")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		list, _, err := readHosts(path)
		if err != nil {
			wantError(t, err, "h.csv")
			return
		}
		seen := map[string]bool{"": true}
		for _, host := range list.hosts {
			if seen[host.name] || !host.site.OnEarth() {
				t.Fatalf("accepted %+v", list.hosts)
			}
			seen[host.name] = true
		}
	})
}

func BenchmarkScriptOf110000Rows(b *testing.B) {
	var text strings.Builder
	text.WriteString("time_s,host,action,group,bytes\n")
	for i := range 110_000 {
		fmt.Fprintf(&text, "%.6f,h%d,send,g%d,100\n", 30+float64(i)/5500, i*7%500, i*13%100)
	}
	path := write(b, "s.csv", text.String())
	b.ReportAllocs()
	for b.Loop() {
		if _, _, err := readScript(path, nil); err != nil {
			b.Fatal(err)
		}
	}
}

func TestValuesAtTheirLimitsAreAccepted(t *testing.T) {
	// Two years are 63,072,000 s.
	script, _, err := readScript(write(t, "s.csv", "time_s,host,action,group,bytes,source,every_s,count\n"+
		"0,a,send,g,0,A,,\n63071998,a,send,g,65507,,1,3\n63072000,a,join,g,,,,\n"), nil)
	if err != nil || len(script.Actions) != 5 || script.Actions[3].Bytes != 65507 {
		t.Errorf("got %+v, %v", script, err)
	}
}

func TestAHostMayBeCalledNA(t *testing.T) {
	script, _, err := readScript(write(t, "s.csv", header+"1,a,join,g,,NA\n2,NA,send,g,1,\n3,a,join,g,,NA\n"), nil)
	if err != nil || script.Actions[0].Source != setup.AnySource || script.Actions[2].Source != 1 {
		t.Errorf("got %+v, %v", script, err)
	}
}

func TestRepeatsOfAllRowsCountTowardsTheirLimit(t *testing.T) {
	for last, fits := range map[string]bool{"3": true, "4": false} {
		r := newScriptReader(nil)
		r.repeats = maxRepeats - 4
		lines := []string{"time_s,host,action,group,every_s,count", "1,a,join,g,1,3", "1,a,join,g,1," + last}
		var err error
		if r.rows, err = openListed("s", lines, scriptColumns); err != nil {
			t.Fatal(err)
		}
		if _, err := r.readRows("s"); (err == nil) != fits {
			t.Errorf("with room for four repeats, counts of 3 and %s give %v", last, err)
		}
	}
}

func TestEitherColumnOfRepeatsIsChecked(t *testing.T) {
	for text, want := range map[string]string{
		"count\n1,a,join,g,2": "count needs every_s", "every_s\n1,a,join,g,2": "every_s needs a count",
		"every_s,count\n1,a,join,g,x,2":        `every_s is "x"`,
		"every_s,count\n63071999,a,join,g,1,3": "later than the limit",
	} {
		_, _, err := readScript(write(t, "s.csv", "time_s,host,action,group,"+text), nil)
		wantError(t, err, want)
	}
	script, _, err := readScript(write(t, "s.csv", "time_s,host,action,group,count\n1,a,join,g,1\n"), nil)
	if err != nil || len(script.Actions) != 1 {
		t.Errorf("a count of 1 gives %+v, %v", script, err)
	}
}

func TestOnlySendsAreCountedInTheWarmUp(t *testing.T) {
	_, warnings, err := loadWith(t, "script.file = 's.csv'", "s.csv",
		header+"1,a,join,g,,\n2,a,send,g,1,\n3,a,send,g,1,\n11,a,send,g,1,\n")
	if err != nil || !strings.Contains(warnings, "2 sends fall in the warm-up of 10s") {
		t.Errorf("got %q, %v", warnings, err)
	}
}
