package results

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"graftsim/internal/units"
	"graftsim/results/internal/stats"
)

// A variant is one combination of swept values, with its replications.
type variant struct {
	parameters Parameters
	runs       []*Run           // in order of replication
	first      int              // the index of runs[0] in the study
	means      []stats.Estimate // by metric
	x          float64          // its place on the axis, if there is one
}

func (v *variant) sample(m int) stats.Sample {
	s := make(stats.Sample, 0, len(v.runs))
	for _, r := range v.runs {
		if value := r.Metrics.at(m); !math.IsNaN(value) {
			s = append(s, stats.Observation{Replication: r.Replication, Value: value})
		}
	}
	return s
}

func (v *variant) detail() Detail { return v.runs[0].Detail }

// A design is the shape of a study, worked out from its swept keys.
type design struct {
	keys       []string
	conditions []string // keys that describe the game or the network: nobody wins by having fewer players
	choices    []string // the other keys, which a designer picks
	axis       string   // the numeric key to plot against, or ""

	variants []*variant
	settings [][]*variant // variants that share their conditions, and so compete
	curves   [][]*variant // variants that differ only along the axis, in ascending order
}

func isCondition(key string) bool {
	section, _, _ := strings.Cut(key, ".")
	return slices.Contains([]string{"topology", "hosts", "routers", "game", "movement", "cost", "fault", "faults", "script", "seed", "warmup", "duration"}, section) ||
		slices.Contains([]string{"grouping.switch_rate", "grouping.memberships", "architecture.server_cpu", "architecture.player_cpu", "architecture.server_bandwidth"}, key)
}

func newDesign(keys []string, runs []Run) design {
	d := design{keys: keys, variants: variantsOf(runs)}
	for _, key := range keys {
		switch {
		case len(groupBy(d.variants, []string{key})) < 2:
		case isCondition(key):
			d.conditions = append(d.conditions, key)
		default:
			d.choices = append(d.choices, key)
		}
	}
	d.settings = groupBy(d.variants, d.conditions)
	if d.chooseAxis(); d.axis != "" {
		d.curves = groupBy(d.variants, without(keys, d.axis))
		for _, curve := range d.curves {
			slices.SortStableFunc(curve, byX)
		}
	}
	return d
}

func byX(a, b *variant) int { return cmp.Compare(a.x, b.x) }

func without(keys []string, key string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(k string) bool { return k == key })
}

func variantsOf(runs []Run) []*variant {
	indexes := make([]int, len(runs))
	for i := range indexes {
		indexes[i] = i
	}
	var variants []*variant
	for _, same := range partition(indexes, func(i int) string { return fmt.Sprintf("%q", runs[i].Parameters) }) {
		slices.SortStableFunc(same, func(i, j int) int { return runs[i].Replication - runs[j].Replication })
		// A value listed twice in a sweep repeats a run, and must not narrow the intervals.
		same = slices.CompactFunc(same, func(i, j int) bool { return runs[i].Replication == runs[j].Replication })
		v := &variant{parameters: runs[same[0]].Parameters, first: same[0], means: make([]stats.Estimate, len(catalogue))}
		for _, i := range same {
			v.runs = append(v.runs, &runs[i])
		}
		for m := range catalogue {
			v.means[m] = stats.Mean(v.sample(m))
		}
		variants = append(variants, v)
	}
	return variants
}

// partition gathers items with the same identity, in order of first appearance.
func partition[T any](items []T, identity func(T) string) (groups [][]T) {
	index := map[string]int{}
	for _, item := range items {
		id := identity(item)
		at, seen := index[id]
		if !seen {
			at, index[id], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

func (v *variant) identity(keys []string) string {
	var id []byte
	for _, key := range keys {
		value, _ := v.parameters.Get(key)
		id = strconv.AppendQuote(id, value.text)
	}
	return string(id)
}

func groupBy(variants []*variant, keys []string) [][]*variant {
	return partition(variants, func(v *variant) string { return v.identity(keys) })
}

// magnitude reads a number, a duration in seconds or a rate in bit/s.
func (v Value) magnitude() (x float64, unit string, ok bool) {
	if !v.quoted {
		x, err := strconv.ParseFloat(v.text, 64)
		return x, "", err == nil
	}
	if d, err := units.ParseDuration(v.text); err == nil {
		return d.Seconds(), "s", true
	}
	rate, err := units.ParseRate(v.text)
	return rate, "bit/s", err == nil
}

const fileKey = "topology.file"

var sizeKeys = []string{"topology.routers", "game.players", fileKey}

// place is a variant's position along a key. A topology file lies at its number of routers.
func (v *variant) place(key string) (float64, bool) {
	if key == fileKey {
		routers := v.means[metricIndex["network.routers"]]
		return routers.Mean, routers.N > 0
	}
	value, _ := v.parameters.Get(key)
	x, _, ok := value.magnitude()
	return x, ok
}

// chooseAxis prefers a size, and otherwise the numeric key with the most values.
func (d *design) chooseAxis() {
	best := 0
	for _, key := range slices.Concat(d.conditions, d.choices) {
		score := d.places(key)
		if size := slices.Index(sizeKeys, key); score > 0 && size >= 0 {
			score = math.MaxInt - size
		}
		if score > best && key != "seed" && key != "variant" {
			d.axis, best = key, score
		}
	}
	for _, v := range d.variants {
		v.x, _ = v.place(d.axis)
	}
}

// places counts a key's values, or is 0 unless each has a numeric place of its own.
func (d *design) places(key string) int {
	seen := map[float64]bool{}
	for _, same := range groupBy(d.variants, []string{key}) {
		x, ok := same[0].place(key)
		if !ok || seen[x] {
			return 0
		}
		seen[x] = true
	}
	return len(seen)
}

// short is a key without its section, where that leaves it unique and clear.
func (d *design) short(key string) string {
	name := key[strings.LastIndex(key, ".")+1:]
	clash := func(other string) bool { return other != key && strings.HasSuffix(other, "."+name) }
	if slices.ContainsFunc(d.keys, clash) || name == "version" {
		return printable(key)
	}
	return printable(name)
}

func (d *design) axisName() string {
	if d.axis == fileKey {
		return "routers"
	}
	return d.short(d.axis)
}

func (d *design) axisUnit() string {
	value, _ := d.variants[0].parameters.Get(d.axis)
	if _, unit, ok := value.magnitude(); ok && d.axis != fileKey {
		return unit
	}
	return ""
}

// along shows a place on the axis.
func (d *design) along(x float64) string {
	if d.axisUnit() == "bit/s" {
		return amount(inBitsPerSecond, x)
	}
	return strings.TrimSpace(significant(x, 3) + " " + d.axisUnit())
}

// cell shows a variant's value for a key. Of a long path it keeps the end.
func (v *variant) cell(key string) string {
	const longest = 32
	value, _ := v.parameters.Get(key)
	if x, _, ok := value.magnitude(); ok && !value.quoted {
		return significant(x, 6)
	}
	text := []rune(printable(value.text))
	if len(text) > longest {
		return "…" + string(text[len(text)-longest+1:])
	}
	return string(text)
}

// label names a variant by some of its keys, as in "cell / grid 10".
func (d *design) label(v *variant, keys []string) string {
	var parts []string
	for _, key := range keys {
		value, has := v.parameters.Get(key)
		if _, _, numeric := value.magnitude(); has && (numeric || !value.quoted || isCondition(key) && key != fileKey) {
			parts = append(parts, d.short(key)+" "+v.cell(key))
		} else if has {
			parts = append(parts, v.cell(key))
		}
	}
	return strings.Join(parts, " / ")
}

// varying are the keys in which some variants differ.
func (d *design) varying(variants []*variant) []string {
	return slices.DeleteFunc(slices.Clone(d.keys), func(key string) bool { return len(groupBy(variants, []string{key})) < 2 })
}

func (d *design) fullLabel(v *variant) string {
	return cmp.Or(d.label(v, slices.Concat(d.choices, d.conditions)), "the run")
}

func (d *design) curveLabel(curve []*variant) string {
	return d.label(curve[0], without(slices.Concat(d.choices, d.conditions), d.axis))
}

func (d *design) measured(m int) bool {
	return slices.ContainsFunc(d.variants, func(v *variant) bool { return v.means[m].N > 0 })
}

// largest is the greatest size of a metric's means.
func largest(m int, variants []*variant) (most float64) {
	for _, v := range variants {
		if v.means[m].N > 0 {
			most = max(most, math.Abs(v.means[m].Mean))
		}
	}
	return most
}

// replications gives the fewest and the most that any variant has.
func (d *design) replications() (fewest, most int) {
	fewest = math.MaxInt
	for _, v := range d.variants {
		fewest, most = min(fewest, len(v.runs)), max(most, len(v.runs))
	}
	return min(fewest, most), most
}

// spaced picks at most n items evenly, with the first and the last.
func spaced[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	picked := make([]T, n)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/(n-1)]
	}
	return picked
}
