package results

import (
	"html"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"graftsim/results/internal/metric"
	"graftsim/results/internal/outcometest"
	"graftsim/results/internal/record"
	"graftsim/topology"
)

var null = math.NaN()

// runMaker makes full runs with some metrics replaced.
func runMaker(t testing.TB) func(replication int, metrics map[string]float64, parameters ...Parameter) Run {
	base := Measure(outcometest.MadeUp(outcometest.Network(t, 20)))
	record.Set(&base.Metrics, "delivery.missed_ratio", 0.001)
	return func(replication int, metrics map[string]float64, parameters ...Parameter) Run {
		r := base
		r.Replication, r.Parameters = replication, parameters
		r.Metrics = record.BuiltIn(slices.Clone(record.InOrder(metric.BuiltIn, base.Metrics)))
		for name, value := range metrics {
			record.Set(&r.Metrics, name, value)
		}
		return r
	}
}

func swept(key string, value Value) Parameter { return Parameter{Key: key, Value: value} }

func strategy(name string) Parameter { return swept("grouping.strategy", Text(name)) }

// sizeStudy has cell bytes growing as routers^1 and entity bytes as routers^0.5; they are equal at 64 routers.
func sizeStudy(t testing.TB, replications int) Study {
	run, rng := runMaker(t), rand.New(rand.NewPCG(3, 4))
	s := Study{Name: "sizes", Scenario: "name = \"sizes\"\n", Keys: []string{"topology.routers", "grouping.strategy"}}
	s.Network = func(int) (*topology.Network, error) { return outcometest.Network(t, 20), nil }
	for r := range replications {
		level := 1e6 * (1 + 0.5*rng.Float64())
		for _, routers := range []float64{25, 50, 100, 200} {
			size := swept("topology.routers", Number(routers))
			noise := func() float64 { return 1 + 0.01*rng.NormFloat64() }
			s.Runs = append(s.Runs,
				run(r, map[string]float64{"network.bytes": math.Round(level * routers * noise()), "model.cost": 368}, size, strategy("cell")),
				run(r, map[string]float64{"network.bytes": math.Round(level * 8 * math.Sqrt(routers) * noise()), "model.cost": 186}, size, strategy("entity")))
		}
	}
	return s
}

func analyse(t testing.TB, s Study) *Analysis {
	t.Helper()
	a, err := s.Analyse()
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func filesOf(t testing.TB, s Study) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	err := analyse(t, s).Files(func(name string, content []byte) error {
		if files[name] != nil {
			t.Errorf("%s is written twice", name)
		}
		files[name] = content
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

type values = map[string]float64

// sweep makes a study of one key. Each variant's metrics are its own values, moved by 1% a replication.
func sweep(t testing.TB, key string, replications int, variants ...entry) Study {
	run := runMaker(t)
	s := Study{Keys: []string{key}}
	for _, v := range variants {
		for r := range replications {
			moved := values{}
			for name, x := range v.metrics {
				moved[name] = x * (1 + 0.01*float64(r-replications/2))
			}
			s.Runs = append(s.Runs, run(r, moved, swept(key, v.value)))
		}
	}
	return s
}

type entry struct {
	value   Value
	metrics values
}

func leastBytesWith(t testing.TB, limits ...string) *Goal {
	t.Helper()
	g := &Goal{Minimise: "network.bytes"}
	for _, text := range limits {
		limit, err := ParseLimit(text)
		if err != nil {
			t.Fatal(err)
		}
		g.Limits = append(g.Limits, limit)
	}
	return g
}

// gridStudy has fewer bytes and more misses at each finer grid.
func gridStudy(t testing.TB, limits ...string) Study {
	s := sweep(t, "grouping.grid", 3,
		entry{Integer(8), values{"network.bytes": 900, "delivery.missed_ratio": 0.0001}},
		entry{Integer(16), values{"network.bytes": 800, "delivery.missed_ratio": 0.0002}},
		entry{Integer(32), values{"network.bytes": 700, "delivery.missed_ratio": 0.0005}})
	s.Metrics, s.Goal = []string{"network.bytes"}, leastBytesWith(t, limits...)
	return s
}

func wantVerdict(t *testing.T, s Study, want string) {
	t.Helper()
	if got := analyse(t, s).report.Verdict; got != want {
		t.Errorf("the verdict is\n%s\nwant\n%s", got, want)
	}
}

func wantIn(t *testing.T, content []byte, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(html.UnescapeString(string(content)), phrase) {
			t.Errorf("%q is not in\n%.1500s", phrase, content)
		}
	}
}

// valueOf is a built-in metric's value, or NaN.
func valueOf(m Metrics, name string) float64 {
	return record.InOrder(metric.BuiltIn, m)[metric.Named(name).Column]
}
