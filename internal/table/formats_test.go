package table

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
)

func TestPackedTextIsUnpackedWithinTheLimit(t *testing.T) {
	var packed bytes.Buffer
	text := "\ufeff" + strings.Repeat("a,b\n", 1000)
	w := gzip.NewWriter(&packed)
	if _, err := w.Write([]byte(text)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "t.csv.GZ")
	for _, c := range []struct {
		content []byte
		limit   int64
		want    string
	}{
		{packed.Bytes(), 5000, strings.Repeat("a,b\n", 1000)},
		{packed.Bytes(), 3000, path + ": larger than the limit"},
		{packed.Bytes()[:packed.Len()-9], 5000, path + ": the file is cut off"},
		{[]byte(text), 5000, path + ": not packed with gzip"},
	} {
		if err := os.WriteFile(path, c.content, 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := ReadText(path, c.limit)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.HasPrefix(string(got), c.want) {
			t.Errorf("got %.100q, want %.100q", got, c.want)
		}
	}
}

type tick struct {
	Tick     int32     `parquet:"tick"`
	SteamID  uint64    `parquet:"steamid"`
	Name     string    `parquet:"name,dict"`
	X        *float32  `parquet:"X,optional"`
	When     time.Time `parquet:"when,timestamp(millisecond)"`
	Price    int64     `parquet:"price,decimal(2:10)"`
	Items    []string  `parquet:"items,list"`
	Position struct {
		Y float64 `parquet:"y"`
	} `parquet:"position"`
}

// ticks is a Parquet file with three row groups.
func ticks(t testing.TB) []byte {
	t.Helper()
	x := float32(649.795)
	rows := []tick{
		{
			Tick: -1, SteamID: 1<<63 + 1, Name: "ann",
			X: &x, When: time.UnixMilli(1714557600250), Price: -1234, Items: []string{"a", "b"},
		},
		{Tick: 2, SteamID: 76512345678912345, Name: "bob", When: time.UnixMilli(0)},
		{Tick: 3, Name: "ann", X: &x, When: time.UnixMilli(0)},
	}
	rows[0].Position.Y = 0.1
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(1),
		parquet.Compression(&parquet.Snappy)); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func readParquet(path string, maxRows int, names ...string) (out string, err error) {
	var columns []Column
	for _, name := range names {
		columns = append(columns, Column{Name: name})
	}
	rows, err := OpenParquet(path, maxRows, columns...)
	if err != nil {
		return "", err
	}
	defer rows.Close()
	for rows.Next() {
		out += fmt.Sprint(rows.Line())
		for i := range columns {
			out += "|" + rows.Text(i)
		}
		out += "\n"
	}
	return out, rows.Err()
}

var tickColumns = []string{"tick", "steamid", "name", "x", "when", "price", "position.y"}

func TestParquetCellsReadAsInCSV(t *testing.T) {
	file := ticks(t)
	path := save(t, string(file))
	const want = "1|-1|9223372036854775809|ann|649.795|2024-05-01T10:00:00.25Z|-1234e-2|0.1\n" +
		"2|2|76512345678912345|bob||1970-01-01T00:00:00Z|0e-2|0\n3|3|0|ann|649.795|1970-01-01T00:00:00Z|0e-2|0\n"
	if got, err := readParquet(path, 3, tickColumns...); got != want || err != nil || !IsParquet(path) {
		t.Errorf("got %s%v", got, err)
	}
	for _, c := range []struct {
		path         string
		maxRows      int
		column, want string
	}{
		{path, 2, "tick", "more than the limit of 2 rows"},
		{path, 3, "z", `no column "z" among "tick,steamid`},
		{path, 3, "items.list.element", "holds lists"},
		{save(t, string(file[:len(file)/2])), 3, "tick", "cut off"},
	} {
		if _, err := readParquet(c.path, c.maxRows, c.column); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestRarerTypesOfParquet(t *testing.T) {
	tenths := parquet.Decimal(1, 4, parquet.ByteArrayType)
	for want, c := range map[string]struct {
		node  parquet.Node
		value parquet.Value
	}{
		"12":         {parquet.Decimal(0, 9, parquet.Int32Type), parquet.Int32Value(12)},
		"32767e-1":   {tenths, parquet.ByteArrayValue([]byte{0x7f, 0xff})},
		"-32768e-1":  {tenths, parquet.ByteArrayValue([]byte{0x80, 0})},
		"0e-1":       {tenths, parquet.ByteArrayValue(nil)},
		"4294967295": {parquet.Uint(32), parquet.Int32Value(-1)},
		"#00ff":      {parquet.UUID(), parquet.ByteArrayValue([]byte{0, 0xff})},
		// 2^32 + 1 ns into the second day of 1970
		"1970-01-02T00:00:04.294967297Z": {parquet.Leaf(parquet.Int96Type),
			parquet.Int96Value(deprecated.Int96{1, 1, 2_440_589})},
	} {
		if got := cellWriter(c.node.Type())(c.value); got != want {
			t.Errorf("a %v gives %s, want %s", c.node.Type(), got, want)
		}
	}
}

func TestParquetIsReadAcrossBatchesWithoutItsOptionalColumns(t *testing.T) {
	type row struct{ N int32 }
	for _, count := range []int{0, 600} {
		written, path := make([]row, count), save(t, "")
		for i := range written {
			written[i].N = int32(i + 1)
		}
		if err := parquet.WriteFile(path, written); err != nil {
			t.Fatal(err)
		}
		rows, err := OpenParquet(path, count, Column{Name: "n"}, Column{Name: "other", Optional: true})
		if err != nil {
			t.Fatal(err)
		}
		for rows.Next() {
			if n, _ := rows.Int(0); n != rows.Line() || rows.Has(1) {
				t.Fatalf("row %d has %d", rows.Line(), n)
			}
		}
		if rows.Close(); rows.Line() != count || rows.Err() != nil {
			t.Errorf("read %d rows, %v; want %d", rows.Line(), rows.Err(), count)
		}
	}
}

func FuzzParquet(f *testing.F) {
	f.Add(ticks(f))
	path := save(f, "")
	f.Fuzz(func(t *testing.T, file []byte) {
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := readParquet(path, 1000, tickColumns...); err != nil && !strings.HasPrefix(err.Error(), path) {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
