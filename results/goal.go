package results

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Goal asks for the variant with the least of one metric, among those whose means keep the limits.
type Goal struct {
	Minimise string  `json:"minimise"`
	Limits   []Limit `json:"limits,omitempty"`
}

// Limit bounds a metric. It is made by ParseLimit, and is that text in JSON.
type Limit struct {
	metric, relation string
	bound            float64
}

var limitPattern = regexp.MustCompile(`^\s*([^\s<>=]+)\s*(<=|>=|<|>)\s*([^\s%]+)\s*(%?)\s*$`)

// ParseLimit reads a limit such as "delivery.missed_ratio < 0.01". The relation
// is <, <=, > or >=, and the bound on a ratio may be written as "1%".
func ParseLimit(text string) (Limit, error) {
	parts := limitPattern.FindStringSubmatch(text)
	if parts == nil {
		return Limit{}, fmt.Errorf("%q is not a limit; write a metric, one of < <= > >= and a number, as in \"delivery.missed_ratio < 0.01\"", text)
	}
	name, relation, number, percent := parts[1], parts[2], parts[3], parts[4] != ""
	if err := CheckMetric(name); err != nil {
		return Limit{}, err
	}
	unit := catalogue[metricIndex[name]].unit
	bound, err := strconv.ParseFloat(number, 64)
	if err != nil || math.IsNaN(finite(bound)) {
		return Limit{}, fmt.Errorf("%q in the limit %q is not a plain number; the unit of %s is %s", number, text, name, unit)
	}
	if percent {
		if unit != inShare {
			return Limit{}, fmt.Errorf("the limit %q is in per cent, but the unit of %s is %s", text, name, unit)
		}
		bound /= 100
	}
	return Limit{name, relation, bound}, nil
}

// String is the limit in the form that ParseLimit reads.
func (l Limit) String() string {
	return fmt.Sprintf("%s %s %s", l.metric, l.relation, appendNumber(nil, l.bound))
}

// MarshalText is String.
func (l Limit) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText is ParseLimit.
func (l *Limit) UnmarshalText(text []byte) (err error) {
	*l, err = ParseLimit(string(text))
	return err
}

// allows is false for null.
func (l Limit) allows(x float64) bool {
	if x == l.bound {
		return strings.HasSuffix(l.relation, "=")
	}
	if strings.HasPrefix(l.relation, "<") {
		return x < l.bound
	}
	return x > l.bound
}

// CheckMetric returns an error that suggests the nearest metric, unless name is one.
func CheckMetric(name string) error {
	if _, known := metricIndex[name]; known {
		return nil
	}
	const longestName = 80
	name = name[:min(len(name), longestName)]
	nearest, least := "", math.MaxInt
	for _, m := range catalogue {
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), m.name); distance < least {
			nearest, least = m.name, distance
		}
	}
	return fmt.Errorf("unknown metric %q; did you mean %q?", name, nearest)
}
