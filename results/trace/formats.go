package trace

import (
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"graftsim/protocols/event"
	"graftsim/results/trace/internal/capture"
	"graftsim/results/trace/internal/perfetto"
	"graftsim/results/trace/internal/replay"
	"graftsim/results/trace/internal/rows"
)

// encoder writes events in one format. Close writes whatever ends the file.
type encoder interface {
	Record(*event.Event) error
	Close() error
}

type format struct {
	extension string
	create    func(io.Writer, *event.World, *selection) (encoder, error)
	// unfiltered formats get every event and apply the filter themselves.
	unfiltered bool
}

var formats = []format{
	{extension: ".jsonl", create: createJSONL},
	{extension: ".jsonl.gz", create: createJSONL},
	{extension: ".csv", create: createCSV},
	{extension: ".csv.gz", create: createCSV},
	{extension: ".parquet", create: createParquet},
	{extension: ".pcapng", create: createCapture},
	{extension: ".json", create: createPerfetto},
	{extension: ".html", create: createReplay, unfiltered: true},
}

func createJSONL(out io.Writer, w *event.World, _ *selection) (encoder, error) {
	return rows.NewJSONL(out, w), nil
}

func createCSV(out io.Writer, w *event.World, _ *selection) (encoder, error) {
	return rows.NewCSV(out, w)
}

func createParquet(out io.Writer, w *event.World, _ *selection) (encoder, error) {
	return rows.NewParquet(out, w), nil
}

func createCapture(out io.Writer, w *event.World, _ *selection) (encoder, error) {
	return capture.New(out, w)
}

func createPerfetto(out io.Writer, w *event.World, _ *selection) (encoder, error) {
	return perfetto.New(out, w)
}

func createReplay(out io.Writer, w *event.World, s *selection) (encoder, error) {
	return replay.New(out, w, replay.Options{
		From: s.From, To: s.To, Group: s.groups.has, Packet: s.passes, Budget: replay.Budget,
		Filtered: s.From != 0 || s.To != 0 || s.kinds != nil || s.nodes != nil || s.groups != nil,
	}), nil
}

func (f format) gzipped() bool { return strings.HasSuffix(f.extension, ".gz") }

func formatOf(path string) (format, bool) {
	for _, f := range formats {
		if start := len(path) - len(f.extension); start >= 0 && strings.EqualFold(path[start:], f.extension) {
			return f, true
		}
	}
	return format{}, false
}

// CheckPath returns an *InputError unless the path's extension is that of a trace format.
func CheckPath(path string) error {
	if _, ok := formatOf(path); ok {
		return nil
	}
	var extensions []string
	for _, f := range formats {
		extensions = append(extensions, f.extension)
	}
	return inputErrorf("trace %s: unknown format; end the name with one of %s", path, strings.Join(extensions, ", "))
}

// RunPath is the file of one run of a study: the label goes before the
// extension, so "t.jsonl.gz" and "grid=5" give "t.grid=5.jsonl.gz". A label that
// is long or unsafe in a file name is cleaned and gets a checksum to keep it distinct.
func RunPath(path, label string) string {
	const longest = 120
	safe := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("._-=,+", r) {
			return r
		}
		return '_'
	}, label)
	if safe != label || len(safe) > longest {
		safe = fmt.Sprintf("%.*s-%08x", longest, safe, crc32.ChecksumIEEE([]byte(label)))
	}
	f, _ := formatOf(path)
	stem := len(path) - len(f.extension)
	return path[:stem] + "." + safe + path[stem:]
}
