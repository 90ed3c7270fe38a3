package record

import (
	"encoding/json"
	"maps"
	"math"
	"testing"

	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
)

func read(t *testing.T, text string) (m Metrics) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &m); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestMetricsAreWrittenWithANullForEachThatIsLacking(t *testing.T) {
	text, err := json.Marshal(read(t, `{"network.bytes":12,"stress.max":null,"mine":0.5,"also \"mine\"":3}`))
	var got map[string]any
	if err != nil || json.Unmarshal(text, &got) != nil {
		t.Fatalf("wrote %s, %v", text, err)
	}
	want := map[string]any{}
	for _, name := range metric.BuiltIn.Names() {
		want[name] = nil
	}
	want["network.bytes"], want["mine"], want[`also "mine"`] = 12.0, 0.5, 3.0
	if !maps.Equal(got, want) {
		t.Errorf("wrote %v, want %v", got, want)
	}
	if err := json.Unmarshal([]byte(`{"network.bytes":"many"}`), new(Metrics)); err == nil {
		t.Error("a text is read as a metric")
	}
}

func TestOnlyAScoreCountsNothingToMeasureAsZero(t *testing.T) {
	m := read(t, `{"network.bytes":12,"mine":2}`)
	for name, want := range map[string]struct {
		x           float64
		has, scores bool
	}{
		"network.bytes": {12, true, true}, "mine": {2, true, true}, "outage.max_ms": {0, false, true},
		"latency.p50_ms": {0, false, false}, "unknown": {0, false, false},
	} {
		x, has := m.Get(name)
		if score, scores := m.Score(name); x != want.x || score != want.x || has != want.has || scores != want.scores {
			t.Errorf("%s is %v, %v and scores %v, %v; want %+v", name, x, has, score, scores, want)
		}
	}
	if x, has := new(Metrics).Get("network.bytes"); has {
		t.Errorf("a run without metrics has %v bytes", x)
	}
}

func TestARunIsDeadUnlessTheGoalAllowsItsLoss(t *testing.T) {
	m := read(t, `{"delivery.missed_ratio":0.6}`)
	lenient := &goal.Goal{Limits: []goal.Limit{goal.Under("delivery.missed_ratio", 0.9)}}
	if strict, allowed := m.Dead(nil), m.Dead(lenient); !strict || allowed {
		t.Errorf("it is dead: %v, and under a limit of 90%%: %v; want true and false", strict, allowed)
	}
}

func TestAddedMetricsFollowTheOrderOfTheCatalogue(t *testing.T) {
	c := metric.BuiltIn.With([]*metric.Metric{{Name: "z"}, {Name: "lacking"}, {Name: "a"}})
	got := InOrder(c, read(t, `{"a":1,"z":2}`))[len(metric.BuiltIn.All):]
	if len(got) != 3 || got[0] != 2 || !math.IsNaN(got[1]) || got[2] != 1 {
		t.Errorf("got %v, want 2, null and 1", got)
	}
}
