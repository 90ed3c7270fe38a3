package units

import (
	"math"
	"testing"
	"time"
)

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"5ms": 5e6, "14396 us": 14396e3, "2h": 2 * time.Hour, "1h30m": 90 * time.Minute, " 1.5 S ": 15e8,
		"0s": 0, "1e-3s": 1e6, "10 min": 10 * time.Minute, "3µs": 3000,
	} {
		if got, err := ParseDuration(text); err != nil || got != want {
			t.Errorf("ParseDuration(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "5", "0", "-1s", "NaNs", "Inf s", "5Mbps", "1,5s", "1e30h", "ms", "5 ms later"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("ParseDuration(%q) = %v; want an error", text, got)
		}
	}
}

func TestParseRate(t *testing.T) {
	for text, want := range map[string]float64{
		"1Gbps": 1e9, "76200 Kibit": 76200 * 1024, "2.5 Mbit/s": 2.5e6, "100mbps": 1e8, "9600bps": 9600, "1 Gb/s": 1e9,
	} {
		if got, err := ParseRate(text); err != nil || got != want {
			t.Errorf("ParseRate(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "100", "0bps", "-1Gbps", "NaNbps", "1e308Tbps", "5ms", "10MBps", "10 MB/s", "1G"} {
		if got, err := ParseRate(text); err == nil {
			t.Errorf("ParseRate(%q) = %v; want an error", text, got)
		}
	}
}

func TestFormat(t *testing.T) {
	for _, c := range [][2]string{
		{FormatDuration(2 * time.Hour), "2h"}, {FormatDuration(90 * time.Second), "1m30s"}, {FormatDuration(1500), "1.5us"},
		{FormatRate(2.5e9), "2.5Gbps"}, {FormatRate(999), "999bps"},
		{FormatBytes(0), "0 B"}, {FormatBytes(999_700), "1 MB"}, {FormatBytes(12_345_678), "12.3 MB"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"5ms", "1h0m0.000000001s", "14396 us", "76200 Kibit", "0.1Gbps"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := ParseDuration(text); err == nil {
			if back, err := ParseDuration(FormatDuration(d)); err != nil || back != d || d < 0 {
				t.Errorf("%q is %v and comes back as %v, %v", text, d, back, err)
			}
		}
		if rate, err := ParseRate(text); err == nil {
			if back, err := ParseRate(FormatRate(rate)); err != nil || back != rate || math.IsInf(rate, 0) {
				t.Errorf("%q is %v and comes back as %v, %v", text, rate, back, err)
			}
		}
	})
}
