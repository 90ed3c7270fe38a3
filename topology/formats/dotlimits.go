package formats

import (
	"fmt"
	"strings"
	"unicode"
)

// The parser builds a whole syntax tree, so DOT has lower limits.
const (
	maxDOTBytes = 32_000_000
	maxDOTWords = 2_500_000
)

// checkDOTLimits refuses what would take the parser too deep or too long. The parser
// has no limits of its own, and a cap on size is not enough: each megabyte of short
// names takes 70 MB, and one of nested braces 140 MB and up to 64 MB of stack.
func checkDOTLimits(text string) (offset int, err error) {
	depth, words := 0, 0
	for offset < len(text) {
		if !strings.ContainsRune(" \t\r\n;,=[]}->", rune(text[offset])) {
			words++
			if words > maxDOTWords {
				return offset, fmt.Errorf("more than the limit of %d names and values for DOT", maxDOTWords)
			}
		}
		switch text[offset] {
		case '{':
			depth++
			if depth > maxNesting {
				return offset, errNesting
			}
		case '}':
			depth--
		}
		offset += dotTokenLength(text[offset:])
	}
	if depth > 0 {
		return offset, errCutOff
	}
	return offset, nil
}

// dotTokenLength returns the length of the word, string or comment that starts the
// text, or else 1.
func dotTokenLength(text string) int {
	through := func(from int, end string) int {
		if at := strings.Index(text[from:], end); at >= 0 {
			return from + at + len(end)
		}
		return len(text)
	}
	switch {
	case text[0] == '#' || strings.HasPrefix(text, "//"):
		return through(1, "\n")
	case strings.HasPrefix(text, "/*"):
		return through(2, "*/")
	case text[0] == '"':
		length := 1
		for ; length < len(text) && text[length] != '"'; length++ {
			if text[length] == '\\' {
				length++
			}
		}
		return length + 1
	case text[0] == '<':
		length := 1
		for open := 1; length < len(text) && open > 0; length++ {
			switch text[length] {
			case '<':
				open++
			case '>':
				open--
			}
		}
		return length
	}
	return max(1, len(text)-len(strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r)
	})))
}
