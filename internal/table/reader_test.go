package table

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

// firstRow is a reader at the first row of a text.
func firstRow(t *testing.T, text string, columns ...Column) *Reader {
	t.Helper()
	rows, err := NewReader("t", strings.NewReader(text), columns...)
	if err != nil || !rows.Next() {
		t.Fatalf("%q has no row: %v", text, err)
	}
	return rows
}

func TestAColumnIsFoundByItsNameBeforeItsAliases(t *testing.T) {
	delay := Column{Name: "delay_ms", Aliases: []string{"latency", "rtt"}}
	for header, want := range map[string]string{
		"rtt,latency,Delay (ms)": `"Delay (ms)" ["rtt" "latency"] t:2: delay_ms is empty`,
		"rtt,Latency,x":          `"Latency" ["rtt" "x"] t:2: Latency is empty`,
		"x,,rtt":                 `"rtt" ["x"] t:2: rtt is empty`,
	} {
		rows := firstRow(t, header+"\n1,,\n", delay, Column{Optional: true})
		_, err := rows.Name(0)
		if got := fmt.Sprintf("%q %q %v", rows.Heading(0), rows.Unused(), err); got != want || rows.Has(1) {
			t.Errorf("%s gives %s, want %s", header, got, want)
		}
	}
}

func TestALackingColumnIsEmptyAndKeepsItsName(t *testing.T) {
	rows := firstRow(t, "a,,b\n1,2,3\n", Column{Name: "a"}, Column{Name: "%", Optional: true})
	_, err := rows.Float(1)
	if _, glanced := rows.Glance(1); rows.Heading(1) != "" || glanced || fmt.Sprint(err) != "t:2: % is empty" {
		t.Errorf("its heading is %q, and its number gives %v", rows.Heading(1), err)
	}
}

func TestTheHeaderIsWithinFiftyLines(t *testing.T) {
	rows, err := NewReader("t", strings.NewReader(strings.Repeat("title\n", 49)+"host|delay_ms\n"), testColumns...)
	if err != nil || rows.Line() != 50 {
		t.Fatalf("got %v, want the header on line 50", err)
	}
	_, err = NewReader("t", strings.NewReader(strings.Repeat("title\n", 50)+"host|delay_ms\n"), testColumns...)
	if !errors.Is(err, ErrNoColumn) {
		t.Errorf("on line 51 it gives %v", err)
	}
}

func TestTheLineThatComesClosestToAHeaderIsBlamed(t *testing.T) {
	for text, want := range map[string]string{
		"a,b,c,d\nhost;x\n":    `t:2: no column "delay_ms" in "host;x"; the header needs the columns host, delay_ms,`,
		"a\nb;c;d\ne,f\n":      `t:2: no column "host" or "delay_ms" in "b;c;d"`,
		"host,x\nhost,y\n":     `t:1: no column "delay_ms" in "host,x"`,
		"host,a,b\nhost,bytes": `t:2: no column "delay_ms" in "host,bytes"`,
	} {
		_, err := NewReader("t", strings.NewReader(text), testColumns...)
		if !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestAHeaderThatBeginsWithADigitMayRepeatToo(t *testing.T) {
	for _, first := range []string{"0", "9"} {
		rows := firstRow(t, first+",a\n"+first+", A\n"+first+",b\n", Column{Name: "a"})
		if rows.Text(0) != "b" || rows.Line() != 3 {
			t.Errorf("line %d has %q, want b on line 3", rows.Line(), rows.Text(0))
		}
	}
}

func TestHowACellReadsAsANumber(t *testing.T) {
	// Each is as a float, as an integer and at a glance.
	for text, want := range map[string]string{
		"7": "7 7 7", "-2,5": "-2.5 - -2.5", "−3": "-3 -3 -", ",5": "0.5 - 0.5", "1,5e1": "15 15 15",
		"2147483647,0": "2.147483647e+09 2147483647 2.147483647e+09", "3e9": "3e+09 - 3e+09",
		"inf": "- - -", "nan": "- - -", "x": "- - -",
	} {
		rows := firstRow(t, "a;b\n"+text+";\n", Column{Name: "a"}, Column{Name: "b"})
		x, floatErr := rows.Float(0)
		n, intErr := rows.Int(0)
		glance, glanced := rows.Glance(0)
		got := []any{x, n, glance}
		for i, ok := range []bool{floatErr == nil, intErr == nil, glanced} {
			if !ok {
				got[i] = "-"
			}
		}
		if got := strings.TrimSpace(fmt.Sprintln(got...)); got != want {
			t.Errorf("%s reads as %s, want %s", text, got, want)
		}
	}
}

func TestTheFirstDoubtfulMarkIsBlamedInAnyNotation(t *testing.T) {
	for text, want := range map[string]string{
		"host;delay_ms\na;1.000\nb;2\nc;3.000\n": `t.csv:2: delay_ms is "1.000"`,
		"host;delay_ms\na;1,5\nb;.5\n":           "t.csv:3: delay_ms is \".5\", but earlier",
		"host;delay_ms\na;0.5\nb;1.000\n":        "<nil>",
		"host;delay_ms\na;1,000\n":               "<nil>",
		"host,delay_ms\na,1.000\n":               "<nil>",
	} {
		if _, err := read(t, text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestWordsForNothingAndForASummary(t *testing.T) {
	for text, want := range map[string][2]bool{
		"": {true, false}, " NA ": {true, false}, "na": {}, "Grand Total:": {false, true}, "totals": {},
	} {
		rows := firstRow(t, "a,b\n"+text+",1\n", Column{Name: "a"}, Column{Name: "b"})
		if got := [2]bool{rows.Missing(0), IsSummary(text)}; got != want {
			t.Errorf("%q is missing and a summary: %v, want %v", text, got, want)
		}
	}
}

func TestAFileMayBeAsLargeAsItsLimit(t *testing.T) {
	path := save(t, "12345")
	if text, err := ReadText(path, 5); string(text) != "12345" || err != nil || IsParquet(path) {
		t.Errorf("got %q, %v", text, err)
	}
	if _, err := ReadText(path, 4); err == nil {
		t.Error("5 bytes are within a limit of 4")
	}
	if _, err := ReadText(save(t, "\xfc"), 5); !strings.Contains(fmt.Sprint(err), "not UTF-8") {
		t.Errorf("Latin-1 gives %v", err)
	}
}

func TestAFileThatCannotBeReadIsNamedOnce(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "absent")
	_, textErr := Open(path, 9)
	_, parquetErr := OpenParquet(path, 9)
	for _, err := range []error{textErr, parquetErr} {
		if !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), path) != 1 {
			t.Errorf("got %v", err)
		}
	}
	if _, err := Open(dir, 1<<20); err == nil || strings.Count(err.Error(), dir) != 1 {
		t.Errorf("a folder gives %v", err)
	}
	if IsParquet(path) || IsParquet(dir) {
		t.Error("what is no file is Parquet")
	}
}

func TestAFailureToReadEndsTheRows(t *testing.T) {
	text := strings.NewReader("host,delay_ms\n" + strings.Repeat("a,1\n", 20_000))
	rows, err := NewReader("t", io.MultiReader(text, iotest.ErrReader(fs.ErrClosed)), testColumns...)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := transcript(rows); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("got %v, want %v", err, fs.ErrClosed)
	}
}
