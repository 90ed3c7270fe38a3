package analysis

import (
	"math"
	"slices"
	"strconv"

	"graftsim/internal/stats"
	"graftsim/protocols"
	"graftsim/protocols/setup"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/record"
)

// Variant is one combination of swept values, with its replications.
type Variant struct {
	Parameters record.Parameters // the swept keys, then the conditions that its name implies
	Runs       []*Run            // in order of replication
	Indexes    []int             // of those runs in the study
	X          float64           // its place on the axis, if there is one

	Breaks   []goal.Limit // the limits that it does not keep, the worst first
	Doubts   []goal.Limit // those that its means keep, and its intervals do not
	Excluded bool         // it is a bound that cannot be deployed, among variants that can
	Dead     bool         // it delivers too little, or cannot keep up
	Inferior bool         // it is materially less complete or staler than another that it competes with
	Best     bool         // it has the best mean of those that may win, alone or in a tie
	Tied     bool         // it is one of several such

	means []stats.Estimate // by column, with N = -1 until asked for
}

// Swept are its parameters without those that its name implies.
func (v *Variant) Swept() record.Parameters { return v.Runs[0].Parameters }

// Get returns a key's parameter, which is zero if there is none.
func (v *Variant) Get(key string) record.Parameter {
	if value, has := v.Parameters.Get(key); has {
		return record.Parameter{Key: key, Value: value}
	}
	return record.Parameter{}
}

// Text is a key's value as a person reads it, and empty if there is none.
func (v *Variant) Text(key string) string { return v.Get(key).Value.String() }

// identity is equal for parameters that agree in some keys.
func identity(parameters record.Parameters, keys []string) string {
	var id []byte
	for _, key := range keys {
		value, _ := parameters.Get(key)
		id = strconv.AppendQuote(id, value.String())
	}
	return string(id)
}

func (v *Variant) identity(keys []string) string { return identity(v.Parameters, keys) }

func variantsOf(runs []Run, keys []string, metrics int) (variants []*Variant) {
	indexes := make([]int, len(runs))
	for i := range indexes {
		indexes[i] = i
	}
	for _, same := range Partition(indexes, func(i int) string { return identity(runs[i].Parameters, keys) }) {
		slices.SortStableFunc(same, func(i, j int) int { return runs[i].Replication - runs[j].Replication })
		// A value listed twice in a sweep repeats a run, and must not narrow the intervals.
		same = slices.CompactFunc(same, func(i, j int) bool { return runs[i].Replication == runs[j].Replication })
		v := &Variant{Parameters: runs[same[0]].Parameters, Indexes: same,
			means: slices.Repeat([]stats.Estimate{{N: -1}}, metrics)}
		for _, i := range same {
			v.Runs = append(v.Runs, &runs[i])
		}
		variants = append(variants, v)
	}
	return variants
}

// sample leaves out the replications whose value is null.
func (v *Variant) sample(value func(*Run) float64) stats.Sample {
	s := make(stats.Sample, 0, len(v.Runs))
	for _, r := range v.Runs {
		if x := value(r); !math.IsNaN(x) {
			s = append(s, stats.Observation{Replication: r.Replication, Value: x})
		}
	}
	return s
}

func (v *Variant) values(m *metric.Metric) stats.Sample {
	return v.sample(func(r *Run) float64 { return r.Values[m.Column] })
}

// scores are the values by which it is compared: where there was none, 0.
func (v *Variant) scores(m *metric.Metric) stats.Sample {
	return v.sample(func(r *Run) float64 { return m.Score(r.Values) })
}

// Mean is over the replications in which the metric has a value.
func (v *Variant) Mean(m *metric.Metric) stats.Estimate {
	if v.means[m.Column].N < 0 {
		v.means[m.Column] = stats.MeanWithin(v.values(m), m.Resolution())
	}
	return v.means[m.Column]
}

// Score is the mean as a goal sees it: 0 if there never was anything to measure, and null if some replication
// has no value because it failed. The mean of the others would flatter it.
func (v *Variant) Score(m *metric.Metric) float64 {
	switch {
	case v.lacking(m) > 0:
		return metric.Null()
	case v.Mean(m).N == 0 && len(v.scores(m)) > 0:
		return 0
	}
	return v.Mean(m).Mean
}

// lacking counts the replications in which what a metric measures was due, and never came.
func (v *Variant) lacking(m *metric.Metric) int {
	return count(v.Runs, func(r *Run) bool { return m.Lacking(r.Values) })
}

// Eligible reports whether it may win.
func (v *Variant) Eligible() bool { return len(v.Breaks) == 0 && !v.Excluded && !v.Dead }

// isReference reports whether it cannot be deployed. A stored run may say so only in a swept value.
func (v *Variant) isReference() bool {
	d := v.Runs[0].Detail
	return d.Reference || !d.Unicast && protocols.IsInstant(setup.Protocol(v.Text("multicast.protocol")))
}

// GroupBy gathers the variants that agree in some keys.
func GroupBy(variants []*Variant, keys []string) [][]*Variant {
	return Partition(variants, func(v *Variant) string { return v.identity(keys) })
}

// Varying are those of the keys in which some variants differ.
func Varying(variants []*Variant, keys []string) []string {
	return keep(keys, func(key string) bool {
		return slices.ContainsFunc(variants, func(v *Variant) bool {
			return v.Text(key) != variants[0].Text(key)
		})
	})
}

// Largest is the greatest size of a metric's means.
func Largest(m *metric.Metric, variants []*Variant) (most float64) {
	for _, v := range variants {
		if e := v.Mean(m); e.N > 0 {
			most = max(most, math.Abs(e.Mean))
		}
	}
	return most
}

// Paired reports whether the variants all have the same replications.
func Paired(variants []*Variant) bool {
	return !slices.ContainsFunc(variants, func(v *Variant) bool {
		return !slices.EqualFunc(v.Runs, variants[0].Runs, func(a, b *Run) bool {
			return a.Replication == b.Replication
		})
	})
}

// measuredConditions are the sizes that are the same in all of its runs.
func (v *Variant) measuredConditions() (conditions record.Parameters) {
	for _, m := range metric.BuiltIn.All {
		if m.Mirrors == "" {
			continue
		}
		if e := v.Mean(m); e.N > 0 && !(e.Half > 0) {
			conditions = append(conditions, record.Parameter{Key: m.Mirrors, Value: record.Number(e.Mean)})
		}
	}
	return conditions
}
