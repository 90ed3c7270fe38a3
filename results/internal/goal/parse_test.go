package goal

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"graftsim/results/internal/metric"
)

func TestALimitIsReadWithOrWithoutSpacesAndPerCent(t *testing.T) {
	for text, want := range map[string]Limit{
		"latency.p99_ms<150":             {"latency.p99_ms", "<", 150},
		"  network.players >= 1e3 ":      {"network.players", ">=", 1000},
		"delivery.missed_ratio <= 2.5 %": {"delivery.missed_ratio", "<=", 0.025},
	} {
		l, err := ParseLimit(text, metric.BuiltIn)
		if got := (Limit{l.Metric(), l.Relation(), l.Bound()}); err != nil || got != want {
			t.Errorf("%q is %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestWhatIsNoLimit(t *testing.T) {
	for text, want := range map[string]string{
		"latency.p99_ms = 150":   "is not a limit",
		"latency.p99 < 150":      "unknown metric",
		"latency.p99_ms < 150ms": "not a plain number; the unit of latency.p99_ms is ms",
		"latency.p99_ms < inf":   "not a plain number",
		"latency.p99_ms < 5%":    "in per cent, but the unit of latency.p99_ms is ms",
	} {
		if _, err := ParseLimit(text, metric.BuiltIn); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestAGoalIsStoredWithItsLimitsAsText(t *testing.T) {
	const text = `{"minimise":"network.bytes","limits":["stress.max \u003c 2.5"]}`
	want := Goal{Minimise: "network.bytes", Limits: []Limit{Under("stress.max", 2.5)}}
	if got, err := json.Marshal(want); err != nil || string(got) != text {
		t.Errorf("wrote %s, %v; want %s", got, err, text)
	}
	var got Goal
	if err := json.Unmarshal([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read %v, %v; want %v", got, err, want)
	}
}
