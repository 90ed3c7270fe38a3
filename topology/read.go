package topology

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"graftsim/internal/table"
)

// Limits on a topology file.
const (
	maxFileBytes = 64_000_000
	maxNesting   = 32
)

var (
	errCutOff      = errors.New("the file ends too early; is it cut off?")
	errNesting     = fmt.Errorf("nested deeper than the limit of %d levels", maxNesting)
	errSecondGraph = errors.New("the file holds more than one graph")
	errEnds        = errors.New("a link needs both a source and a target")
)

// readers has each format under its file extensions.
var readers = map[string]func(*draft, string) error{
	".gml":     (*draft).readGML,
	".graphml": (*draft).readGraphML,
	".xml":     (*draft).readGraphML,
	".json":    (*draft).readNodeLink,
	".csv":     (*draft).readCSV,
	".tsv":     (*draft).readCSV,
	".txt":     (*draft).readCSV,
	".intra":   (*draft).readRocketfuel,
	".brite":   (*draft).readBRITE,
	".dot":     (*draft).readDOT,
	".gv":      (*draft).readDOT,
}

// Read returns the whole network in a file, connected or not, with warnings
// about what it merged, dropped or assumed. The extension gives the format:
// .gml, .graphml, .json (node-link), .csv, .intra (Rocketfuel), .brite or .dot.
func Read(path string) (network *Network, warnings []string, err error) {
	text, err := table.ReadText(path, maxFileBytes)
	if err != nil {
		return nil, nil, err
	}
	return parse(path, string(text))
}

func parse(path, text string) (*Network, []string, error) {
	read, err := formatOf(path, readers)
	if err != nil {
		return nil, nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil, fmt.Errorf("%s: the file is empty", path)
	}
	d := &draft{path: path}
	if err := read(d, text); err != nil {
		return nil, nil, err
	}
	d.settlePositions()
	network, warnings, err := d.Build()
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	warnings = append(d.warnings, warnings...)
	for i := range warnings {
		warnings[i] = path + ": " + warnings[i]
	}
	return network, warnings, nil
}

func formatOf[F any](path string, formats map[string]F) (F, error) {
	format, ok := formats[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return format, fmt.Errorf("%s: the name must end in one of %s to show the format", path, strings.Join(slices.Sorted(maps.Keys(formats)), " "))
	}
	return format, nil
}

// draft is a file being read.
type draft struct {
	Builder
	path     string
	warnings []string
	planar   []int           // routers placed by x and y, or by pos
	lengths  map[int]float64 // km, by place among the links
}

// at gives an error its place in the file. It passes nil on.
func (d *draft) at(line int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s:%d: %w", d.path, line, err)
}

func (d *draft) warnOnce(warning string) {
	if !slices.Contains(d.warnings, warning) {
		d.warnings = append(d.warnings, warning)
	}
}

// lineCounter turns rising offsets into line numbers in one pass.
type lineCounter struct {
	text             string
	offset, newlines int
}

func (c *lineCounter) lineAt(offset int) int {
	if offset = min(offset, len(c.text)); offset > c.offset {
		c.newlines += strings.Count(c.text[c.offset:offset], "\n")
		c.offset = offset
	}
	return c.newlines + 1
}
