package analysis

import (
	"cmp"
	"math"
	"slices"

	"graftsim/results/internal/metric"
)

// Design is the shape of a study, worked out from its swept keys.
type Design struct {
	Conditions []string // swept keys that describe the game or the network: nobody wins by having fewer players
	Implied    []string // such keys in which named variants differ
	Choices    []string // the other swept keys, which a designer picks
	Axis       string   // the numeric key to plot against, or ""

	Variants []*Variant
	Settings [][]*Variant // variants that share their conditions, and so compete
	Curves   [][]*Variant // variants that differ only along the axis, in ascending order

	spans map[string][2]float64 // by key, once asked for
}

// Two keys that analyses know by name.
const (
	VariantKey = "variant"       // a named variant's name
	FileKey    = "topology.file" // as an axis, it lies at its number of routers
)

var sizeKeys = []string{"topology.routers", "game.players", FileKey}

func newDesign(s Study) Design {
	d := Design{Variants: variantsOf(s.Runs, s.Keys, len(s.Catalogue.All)), spans: map[string][2]float64{}}
	for _, key := range Varying(d.Variants, s.Keys) {
		if s.IsCondition(key) {
			d.Conditions = append(d.Conditions, key)
		} else {
			d.Choices = append(d.Choices, key)
		}
	}
	d.imply(s)
	d.Settings = GroupBy(d.Variants, d.Given())
	if d.chooseAxis(); d.Axis != "" {
		d.Curves = GroupBy(d.Variants, Without(s.Keys, d.Axis))
		for _, curve := range d.Curves {
			slices.SortStableFunc(curve, ByX)
		}
	}
	return d
}

// Given are the keys that tell settings apart.
func (d *Design) Given() []string {
	if slices.Contains(d.Conditions, VariantKey) {
		return d.Conditions // the name says it all
	}
	return slices.Concat(d.Conditions, d.Implied)
}

// imply gives each named variant the conditions that it stands for. Where
// the study does not say, the sizes that the runs measured still tell.
func (d *Design) imply(s Study) {
	if !slices.Contains(s.Keys, VariantKey) {
		return
	}
	var keys []string
	for _, v := range d.Variants {
		implied := s.VariantConditions[v.Text(VariantKey)]
		if s.VariantConditions == nil && !slices.Contains(s.Keys, FileKey) {
			implied = v.measuredConditions()
		}
		for _, p := range implied {
			if v.Parameters = append(slices.Clip(v.Parameters), p); !slices.Contains(keys, p.Key) {
				keys = append(keys, p.Key)
			}
		}
	}
	keys = Without(keys, s.Keys...)
	provided := keep(d.Variants, func(v *Variant) bool { return v.Runs[0].Detail.Kind().Provided })
	d.Implied = keep(Varying(d.Variants, keys), func(key string) bool {
		return !needsProvider(key) || len(Varying(provided, []string{key})) > 0
	})
}

// ByX orders variants along the axis.
func ByX(a, b *Variant) int { return cmp.Compare(a.X, b.X) }

// Place is a variant's position along a key.
func (v *Variant) Place(key string) (float64, bool) {
	if key == FileKey {
		routers := v.Mean(metric.Routers)
		return routers.Mean, routers.N > 0
	}
	x, _, ok := Magnitude(v.Get(key))
	return x, ok
}

// chooseAxis prefers a size, and otherwise the numeric key with the most values.
func (d *Design) chooseAxis() {
	best := 0
	for _, key := range Without(slices.Concat(d.Conditions, d.Choices), "seed", VariantKey) {
		score := d.places(key)
		if size := slices.Index(sizeKeys, key); score > 0 && size >= 0 {
			score = math.MaxInt - size
		}
		if score > best {
			d.Axis, best = key, score
		}
	}
	for _, v := range d.Variants {
		v.X, _ = v.Place(d.Axis)
	}
}

// places counts the places of a key's values, or is 0 unless each has its own. Only maps may share one.
func (d *Design) places(key string) int {
	seen := map[float64]bool{}
	for _, same := range GroupBy(d.Variants, []string{key}) {
		x, ok := same[0].Place(key)
		if !ok || seen[x] && key != FileKey {
			return 0
		}
		seen[x] = true
	}
	if len(seen) < 2 {
		return 0
	}
	return len(seen)
}

// Ordered reports whether each value of a key has a numeric place of its own.
func (d *Design) Ordered(key string) bool {
	return d.places(key) == len(GroupBy(d.Variants, []string{key}))
}

// span is the least and the greatest place along a key.
func (d *Design) span(key string) (low, high float64) {
	if _, known := d.spans[key]; !known {
		low, high = math.Inf(1), math.Inf(-1)
		for _, v := range d.Variants {
			x, _ := v.Place(key)
			low, high = min(low, x), max(high, x)
		}
		d.spans[key] = [2]float64{low, high}
	}
	return d.spans[key][0], d.spans[key][1]
}

// Measured reports whether any variant has a value of the metric.
func (d *Design) Measured(m *metric.Metric) bool {
	return slices.ContainsFunc(d.Variants, func(v *Variant) bool { return v.Mean(m).N > 0 })
}

// Replications gives the fewest and the most that any variant has.
func (d *Design) Replications() (fewest, most int) {
	fewest = math.MaxInt
	for _, v := range d.Variants {
		fewest, most = min(fewest, len(v.Runs)), max(most, len(v.Runs))
	}
	return min(fewest, most), most
}

// inertKeys finds the keys that changed no metric in any replication.
func (a *Analysis) inertKeys() []string {
	return keep(slices.Concat(a.Choices, a.Conditions), func(key string) bool {
		compared := false
		for _, same := range GroupBy(a.Variants, Without(a.Keys, key)) {
			equal, pairs := identical(same)
			if compared = compared || pairs > 0; !equal {
				return false
			}
		}
		return compared
	})
}

// identical reports whether variants have the same value of every metric, in so many pairs of runs.
func identical(variants []*Variant) (equal bool, pairs int) {
	first := map[int]*Run{}
	for _, v := range variants {
		for _, r := range v.Runs {
			other := first[r.Replication]
			if other == nil {
				first[r.Replication] = r
				continue
			}
			pairs++
			if slices.Compare(r.Values, other.Values) != 0 { // unlike Equal, it takes NaN as equal to NaN
				return false, pairs
			}
		}
	}
	return true, pairs
}
