package results

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"testing"
)

// oddStudy has a random shape, with missing runs, nulls, zeros and ties.
func oddStudy(t *testing.T, run func(int, values, ...Parameter) Run, rng *rand.Rand) Study {
	axes := []struct {
		key    string
		values []Value
	}{
		{"variant", []Value{Text("a"), Text("b, c")}}, {"multicast.protocol", []Value{Text("dvmrp"), Text("ideal")}},
		{"grouping.grid", []Value{Integer(0), Integer(2), Integer(40)}}, {"game.players", []Value{Integer(10), Integer(20)}},
		{"hosts.bandwidth", []Value{Text("1Mbps"), Text("1Gbps")}},
	}
	var s Study
	combinations := []Parameters{nil}
	for _, axis := range axes {
		if rng.IntN(2) == 0 {
			continue
		}
		var longer []Parameters
		for _, c := range combinations {
			for _, value := range axis.values {
				longer = append(longer, append(c[:len(c):len(c)], swept(axis.key, value)))
			}
		}
		s.Keys, combinations = append(s.Keys, axis.key), longer
	}
	replications, kept, kinds := 1+rng.IntN(4), 1-rng.Float64()*float64(rng.IntN(2)), 1+rng.IntN(4)
	for _, c := range combinations {
		for r := range replications {
			metrics := values{}
			for _, name := range []string{"network.bytes", "delivery.missed_ratio", "outage.max_ms", "latency.p50_ms", "provider.cpu_share", "model.cost", "drops.queue_full"} {
				metrics[name] = []float64{2 * rng.Float64(), 1, 0, null}[(rng.IntN(kinds)+len(name)*replications)%4]
			}
			if rng.Float64() < kept {
				s.Runs = append(s.Runs, run(r, metrics, c...))
			} else {
				s.Missing = append(s.Missing, "replication=1")
			}
		}
	}
	s.Goal = []*Goal{nil, leastBytesWith(t, "delivery.missed_ratio < 1", "outage.max_ms <= 1"), {Maximise: "network.players"}, {Minimise: "outage.max_ms"}}[rng.IntN(4)]
	if rng.IntN(4) == 0 {
		s.Searched = s.Runs
	}
	return s
}

func TestStudiesOfAnyShapeAreReportedSoundly(t *testing.T) {
	studies, drawn := uint64(150), uint64(2)
	if *campaign {
		studies, drawn = 5000, 150
	}
	run, garbled := runMaker(t), regexp.MustCompile(`NaN|Inf\b|%!|: \.|, \.| ,`)
	for seed := range studies {
		s := oddStudy(t, run, rand.New(rand.NewPCG(seed, 1)))
		a := analyse(t, s)
		if summary, err := a.Summary(); err != nil || !json.Valid(summary) {
			t.Fatalf("seed %d: the summary is not JSON: %v", seed, err)
		}
		if text := a.Text(); garbled.MatchString(text) {
			t.Fatalf("seed %d: %q in\n%s", seed, garbled.FindString(text), text)
		}
		for _, c := range a.report.Contests() {
			if !c.Order[0].Eligible() || c.Won() && c.Shared < 2 {
				t.Fatalf("seed %d: by %s, the leader breaks a limit or wins on one replication", seed, c.Metric.Name)
			}
		}
		if seed < drawn {
			filesOf(t, s)
		}
	}
}
