package results

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"graftsim/results/internal/stats"
)

const (
	terminalWidth = 100
	nothing       = "–"
)

// decimals is how many places after the point show x to so many figures.
func decimals(x float64, figures int) int {
	if x == 0 {
		return 0
	}
	return max(figures-1-int(math.Floor(math.Log10(math.Abs(x)))), 0)
}

// significant rounds the fraction of x to so many figures, and drops trailing zeros.
func significant(x float64, figures int) string {
	if math.IsNaN(finite(x)) {
		return nothing
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', decimals(x, figures), 64), 64) // it reads what it has just written
	return string(appendNumber(nil, rounded))
}

// A scale shows a metric's values in a unit that suits their size.
type scale struct {
	factor float64
	name   string
}

func scaleFor(u unit, largest float64) scale {
	prefixed := func(names ...string) scale {
		s := scale{1, names[0]}
		for _, name := range names[1:] {
			if math.Abs(largest)*s.factor >= 10_000 {
				s = scale{s.factor / 1000, name}
			}
		}
		return s
	}
	switch u {
	case inBytes:
		return prefixed("B", "kB", "MB", "GB", "TB")
	case inBitsPerSecond:
		return prefixed("bit/s", "kbit/s", "Mbit/s", "Gbit/s")
	case inShare:
		return scale{100, "%"}
	case inCount, inPlain:
		return scale{1, ""}
	}
	return scale{1, u.String()}
}

// cell shows a mean to three figures and, if asked, its interval to the same place.
func (s scale) cell(e stats.Estimate, interval bool) string {
	if e.N == 0 {
		return nothing
	}
	const finest = 4
	mean := e.Mean * s.factor
	places := min(decimals(mean, 3), finest)
	if mean == math.Trunc(mean) && !(e.Half > 0) {
		places = 0
	}
	text := strconv.FormatFloat(mean, 'f', places, 64)
	if mean != 0 && math.Abs(mean) < math.Pow10(-finest) {
		return strconv.FormatFloat(mean, 'e', 0, 64)
	}
	if interval && e.Half > 0 {
		// Rounding up never claims a narrower interval than was found.
		text += "±" + strconv.FormatFloat(math.Ceil(e.Half*s.factor*math.Pow10(places))/math.Pow10(places), 'f', places, 64)
	}
	return text
}

// quantity shows an estimate with its unit, for a sentence.
func quantity(u unit, e stats.Estimate) string {
	s := scaleFor(u, e.Mean)
	if s.name == "" || u == inShare {
		return s.cell(e, true) + s.name
	}
	return s.cell(e, true) + " " + s.name
}

func amount(u unit, x float64) string { return quantity(u, stats.Estimate{Mean: x, N: 1}) }

// printable keeps a user's text from moving a terminal's cursor or breaking XML.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// align lays out rows in columns: the first few to the left, the rest to the right.
func align(rows [][]string, left int) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			if cells[i] = padding + cell; i < left {
				cells[i] = cell + padding
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return out.String()
}

// wrap breaks text into lines of at most width, between words.
func wrap(text string, width int) (lines []string) {
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && uniseg.StringWidth(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func paragraph(text string) string { return strings.Join(wrap(text, terminalWidth), "\n") + "\n" }

func bullets(items ...string) (text string) {
	for _, item := range items {
		text += "- " + strings.Join(wrap(item, terminalWidth-2), "\n  ") + "\n"
	}
	return text
}

// list joins a few items as in a sentence, and counts the rest.
func list(items []string) string {
	const most = 4
	if len(items) > most {
		items = append(items[:most-1:most-1], fmt.Sprintf("%d more", len(items)-most+1))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
