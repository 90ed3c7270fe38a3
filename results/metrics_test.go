package results

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/outcometest"
)

func wantMetrics(t *testing.T, r Run, want map[string]float64) {
	t.Helper()
	for name, value := range want {
		if err := CheckMetric(name); err != nil {
			t.Error(err)
		}
		got, has := r.Metrics.Get(name)
		if has == math.IsNaN(value) || has && math.Abs(got-value) > 1e-9*math.Abs(value) {
			t.Errorf("%s = %v (present: %v), want %v", name, got, has, value)
		}
	}
}

func TestRunRoundTripsThroughJSON(t *testing.T) {
	r := Measure(outcometest.MadeUp(outcometest.Network(t, 20)))
	r.Parameters = Parameters{swept("z", Number(0.1)), swept("seed", Integer(1<<62+1)), swept("a", Text("12")), swept("b", Bool(true)), swept("c", Text(""))}
	stored, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	var back Run
	if err := json.Unmarshal(stored, &back); err != nil {
		t.Fatal(err)
	}
	if fmt.Sprint(back.Metrics) != fmt.Sprint(r.Metrics) || !slices.Equal(back.Parameters, r.Parameters) || !reflect.DeepEqual(back.Detail, r.Detail) {
		t.Errorf("read back %+v\nfrom %s", back, stored)
	}
}

func TestRunOfAnotherReleaseOpens(t *testing.T) {
	var r Run
	if err := json.Unmarshal([]byte(`{"parameters":{},"replication":0,"metrics":{"dvmrp.grafts":104,"not.yet":1}}`), &r); err != nil {
		t.Fatal(err)
	}
	wantMetrics(t, r, map[string]float64{"dvmrp.grafts": 104, "dvmrp.prunes": null})
}

func TestMetricsHaveNamesOfTheirOwn(t *testing.T) {
	for _, m := range metric.BuiltIn.All {
		if metric.BuiltIn.Get(m.Name) != m {
			t.Errorf("two metrics are called %s", m.Name)
		}
		if m.Needs != "" && metric.BuiltIn.Get(m.Needs) == nil {
			t.Errorf("%s needs the unknown metric %s", m.Name, m.Needs)
		}
	}
}

func TestLimits(t *testing.T) {
	for text, want := range map[string]string{
		"delivery.missed_ratio < 0.01":  "delivery.missed_ratio < 0.01",
		" delivery.missed_ratio<=1 % ":  "delivery.missed_ratio <= 0.01",
		"delivery.received >= 1e3":      "delivery.received >= 1000",
		"delivery.mised_ratio < 0.01":   `did you mean "delivery.missed_ratio"`,
		"latency.p99_ms < 100ms":        "the unit of latency.p99_ms is ms",
		"latency.p99_ms < 5%":           "is in per cent",
		"latency.p99_ms < NaN":          "not a plain number",
		"delivery.missed_ratio = 0.01":  "is not a limit",
		"delivery.missed_ratio < 0,01":  "not a plain number",
		"0.01 > delivery.missed_ratio ": "unknown metric",
	} {
		limit, err := ParseLimit(text)
		got := limit.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestPredict(t *testing.T) {
	c := setuptest.Plain()
	c.Game.Players, c.Grouping.Strategy = 60, setup.Random
	c.Cost.UpdateMessage = 3
	m, err := Predict(&c)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(m)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`"cost_broadcast":601,`, `"group_size":10,`, `"provider_crossing_correlation_as_printed":6,`, `"server_local_less_central":60,`,
		`{"kind":"client-server","input":"local","transport":"unicast","player":7,"provider":900,"total":1320,"best_groups":60}`,
		`"peer_local_less_distributed":17,"peer_local_less_distributed_as_printed":34`,
	} {
		if !strings.Contains(string(encoded), want) {
			t.Errorf("the JSON lacks %s:\n%s", want, encoded)
		}
	}
	if text := m.Text(); !format.Fits(text) || !strings.Contains(text, "N = 12, h = 2, g = 10, d = 0") {
		t.Errorf("the text is too wide or lacks the groups:\n%s", text)
	}
	c.Script = &setup.Script{}
	if _, err := Predict(&c); err == nil {
		t.Error("a script has a model")
	}
}
