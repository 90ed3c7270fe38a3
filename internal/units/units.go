// Package units reads and writes quantities that carry a unit.
package units

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var quantity = regexp.MustCompile(`^([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)[\s\p{Zs}]*([\pL/]*)$`)

var durationUnits = map[string]time.Duration{
	"ns": time.Nanosecond, "nanosecond": time.Nanosecond, "nanoseconds": time.Nanosecond,
	"us": time.Microsecond, "µs": time.Microsecond, "μs": time.Microsecond,
	"microsecond": time.Microsecond, "microseconds": time.Microsecond,
	"ms": time.Millisecond, "millisecond": time.Millisecond, "milliseconds": time.Millisecond,
	"s": time.Second, "sec": time.Second, "second": time.Second, "seconds": time.Second,
	"m": time.Minute, "min": time.Minute, "minute": time.Minute, "minutes": time.Minute,
	"h": time.Hour, "hour": time.Hour, "hours": time.Hour,
}

// ParseDuration reads a duration such as "5ms", "14396 us" or "1h30m". A
// negative duration, or a number without a unit, is an error.
func ParseDuration(text string) (time.Duration, error) {
	s := strings.ToLower(strings.TrimSpace(text))
	if strings.HasPrefix(s, "-") {
		return 0, fmt.Errorf("%.40q is negative", text)
	}
	if d, err := time.ParseDuration(s); err == nil && !strings.HasSuffix(s, "0") {
		return d, nil
	}
	value, unit, ok := split(s)
	scale, known := durationUnits[unit]
	switch {
	case !ok:
		return 0, fmt.Errorf(`%.40q is not a duration such as "5ms" or "1.5s"`, text)
	case !known:
		return 0, fmt.Errorf("%.40q needs a unit of time: ns, us, ms, s, min or h", text)
	case value*float64(scale) >= math.MaxInt64:
		return 0, fmt.Errorf("%.40q is too long a time", text)
	}
	return time.Duration(math.Round(value * float64(scale))), nil
}

// FormatDuration writes d exactly, in a form that ParseDuration reads.
func FormatDuration(d time.Duration) string {
	s := strings.Replace(d.String(), "µ", "u", 1)
	if whole, ok := strings.CutSuffix(s, "m0s"); ok {
		s = whole + "m"
	}
	if whole, ok := strings.CutSuffix(s, "h0m"); ok {
		s = whole + "h"
	}
	return s
}

var ratePrefixes = map[string]float64{
	"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12,
	"ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30, "ti": 1 << 40,
}

// A capital B before "ps" or "/s" means bytes, so those two forms keep their case.
var rateUnit = regexp.MustCompile(`^((?i:[kmgt]i?)?)(?:bps|b/s|(?i:bits?(?:/s)?))$`)

// ParseRate reads a positive rate such as "1Gbps", "2.5 Mbit/s" or
// "76200 Kibit" and returns bits a second.
func ParseRate(text string) (float64, error) {
	value, unit, ok := split(strings.TrimSpace(text))
	if !ok {
		return 0, fmt.Errorf(`%.40q is not a bit rate such as "100Mbps" or "2.5Gbps"`, text)
	}
	match := rateUnit.FindStringSubmatch(unit)
	if match == nil {
		return 0, fmt.Errorf("%.40q needs a unit of bits a second: bps, kbps, Mbps, Gbps or Tbps", text)
	}
	rate := value * ratePrefixes[strings.ToLower(match[1])]
	if rate <= 0 || math.IsInf(rate, 0) {
		return 0, fmt.Errorf("%.40q must be above zero and finite", text)
	}
	return rate, nil
}

// FormatRate writes bits a second exactly, in a form that ParseRate reads.
func FormatRate(rate float64) string {
	for _, prefix := range []string{"T", "G", "M", "k"} {
		scale := ratePrefixes[strings.ToLower(prefix)]
		if rate >= scale && rate/scale*scale == rate {
			return strconv.FormatFloat(rate/scale, 'f', -1, 64) + prefix + "bps"
		}
	}
	return strconv.FormatFloat(rate, 'f', -1, 64) + "bps"
}

// FormatBytes rounds a byte count to three figures for people, as in
// "12.3 MB". A kilobyte is 1,000 bytes.
func FormatBytes(count float64) string {
	names := []string{"B", "kB", "MB", "GB", "TB", "PB", "EB"}
	for math.Abs(count) >= 999.5 && len(names) > 1 {
		count, names = count/1000, names[1:]
	}
	return fmt.Sprintf("%.3g %s", count, names[0])
}

func split(s string) (value float64, unit string, ok bool) {
	match := quantity.FindStringSubmatch(s)
	if match == nil {
		return 0, "", false
	}
	value, err := strconv.ParseFloat(match[1], 64)
	return value, match[2], err == nil
}
