// Package natural orders names as people do, with r2 before r10.
package natural

import (
	"cmp"
	"strings"
)

// Compare orders names with each run of digits taken as a number.
func Compare(a, b string) int {
	for x, y := a, b; x != "" || y != ""; {
		dx, dy := leadingDigits(x), leadingDigits(y)
		if dx == 0 || dy == 0 {
			if x == "" || y == "" || x[0] != y[0] {
				return strings.Compare(x, y)
			}
			x, y = x[1:], y[1:]
			continue
		}
		nx, ny := strings.TrimLeft(x[:dx], "0"), strings.TrimLeft(y[:dy], "0")
		if order := cmp.Or(len(nx)-len(ny), strings.Compare(nx, ny)); order != 0 {
			return order
		}
		x, y = x[dx:], y[dy:]
	}
	return strings.Compare(a, b)
}

func leadingDigits(s string) (count int) {
	for count < len(s) && '0' <= s[count] && s[count] <= '9' {
		count++
	}
	return count
}
