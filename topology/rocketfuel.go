package topology

import (
	"errors"
	"path/filepath"
	"strings"
)

// readRocketfuel reads lines of "from to milliseconds".
func (d *draft) readRocketfuel(text string) error {
	d.directed = true
	// Rocketfuel's weights.intra looks the same, but holds routing weights.
	weights := strings.Contains(strings.ToLower(filepath.Base(d.path)), "weights")
	if weights {
		d.warnOnce("ignored the routing weights; delays are in latencies.intra")
	}
	err := d.eachLine(text, func(fields []string) error {
		if len(fields) != 3 {
			return errors.New(`a line must be "from to milliseconds"; is it cut off?`)
		}
		a := attributes{attrSource: fields[0], attrTarget: fields[1]}
		if !weights {
			a[attrDelayMs] = fields[2]
		}
		return d.addEdge(&a)
	})
	if err == nil && d.partlyMirrored() {
		return d.at(strings.Count(strings.TrimSpace(text), "\n")+1, errors.New("only some links are listed in both directions; is the file cut off?"))
	}
	return err
}

func (d *draft) partlyMirrored() bool {
	listed := map[[2]int]bool{}
	for _, link := range d.links {
		listed[[2]int{link.A, link.B}] = true
	}
	mirrored, single := false, false
	for _, link := range d.links {
		if link.A != link.B {
			back := listed[[2]int{link.B, link.A}]
			mirrored, single = mirrored || back, single || !back
		}
	}
	return mirrored && single
}

// eachLine visits the words of every line that is not blank or a comment.
func (d *draft) eachLine(text string, visit func(fields []string) error) error {
	const maxLineBytes = 1 << 16
	number := 0
	for line := range strings.Lines(text) {
		if number++; len(line) > maxLineBytes {
			return d.at(number, errors.New("the line is too long for this format"))
		}
		if fields := strings.Fields(line); len(fields) > 0 && fields[0][0] != '#' {
			if err := visit(fields); err != nil {
				return d.at(number, err)
			}
		}
	}
	return nil
}
