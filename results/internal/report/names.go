package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/format"
	"graftsim/results/internal/goal"
	"graftsim/results/internal/metric"
	"graftsim/results/internal/record"
)

// valueNames says how to show each value of each key, so that no two of a key look alike.
type valueNames map[record.Parameter]string

func nameValues(a *analysis.Analysis, letters int) valueNames {
	names := valueNames{}
	for _, key := range slices.Concat(a.Keys, a.Implied) {
		var values []record.Parameter
		var texts []string
		for _, same := range analysis.GroupBy(a.Variants, []string{key}) {
			values, texts = append(values, same[0].Get(key)), append(texts, format.Printable(same[0].Text(key)))
		}
		for i, text := range format.Abridge(texts, letters) {
			names[values[i]] = text
		}
	}
	return names
}

func (n valueNames) of(v *variant, key string) string {
	return cmp.Or(n[v.Get(key)], format.Printable(v.Text(key)))
}

// short is a key without its section, where that leaves it unique and clear.
func (r *Report) short(key string) string {
	name := key[strings.LastIndex(key, ".")+1:]
	clash := func(other string) bool { return other != key && strings.HasSuffix(other, "."+name) }
	if slices.ContainsFunc(r.Keys, clash) || name == "version" {
		return format.Printable(key)
	}
	return format.Printable(name)
}

func (r *Report) shorts(keys []string) string { return format.List(each(keys, r.short)) }

func each[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// label is a legend for a sentence, in quotation marks if it could be taken for a list.
func (r *Report) label(v *variant, keys []string) string {
	text := r.legend(v, keys)
	if strings.Contains(text, ", ") || strings.Contains(text, " and ") {
		return "“" + text + "”"
	}
	return text
}

// legend names a variant by some of its keys, as in "cell / grid 10". A number needs its key beside it, and so
// does a condition.
func (r *Report) legend(v *variant, keys []string) string {
	var parts []string
	for _, key := range keys {
		p := v.Get(key)
		_, _, numeric := analysis.Magnitude(p)
		switch speaks := key == analysis.FileKey || key == analysis.VariantKey; {
		case v.Text(key) == "":
		case !speaks && (numeric || !record.IsText(p.Value) || slices.Contains(r.Given(), key)):
			parts = append(parts, r.short(key)+" "+r.names.of(v, key))
		default:
			parts = append(parts, r.names.of(v, key))
		}
	}
	return strings.Join(parts, " / ")
}

func (r *Report) labels(variants []*variant, keys []string) []string {
	return each(variants, func(v *variant) string { return r.label(v, keys) })
}

// swept are the keys that tell all variants apart.
func (r *Report) swept() []string { return slices.Concat(r.Choices, r.Conditions, r.unfinished()) }

// rowKeys are the same keys in the order of a table.
func (r *Report) rowKeys() []string { return slices.Concat(r.Conditions, r.Choices, r.unfinished()) }

// unfinished are the swept keys of which only one value has results yet.
func (r *Report) unfinished() []string {
	if len(r.Missing) == 0 {
		return nil
	}
	return analysis.Without(r.Keys, slices.Concat(r.Choices, r.Conditions)...)
}

func (r *Report) fullLabel(v *variant) string { return cmp.Or(r.label(v, r.swept()), "the run") }

// entrant names a variant among those that it competes with.
func (r *Report) entrant(c *analysis.Contest, v *variant) string {
	return cmp.Or(r.label(v, c.Choices), r.fullLabel(v))
}

func (r *Report) curveLabel(curve []*variant) string {
	return r.label(curve[0], analysis.Without(r.swept(), r.Axis))
}

// about makes a sentence of a clause about one curve.
func (r *Report) about(curve []*variant, clause string) string {
	if label := r.curveLabel(curve); label != "" {
		return "For " + label + ", " + clause
	}
	return format.Capital(clause)
}

// at names a variant's setting, for the end of a clause.
func (r *Report) at(v *variant, given []string) string {
	if label := r.label(v, given); label != "" {
		return " at " + label
	}
	return ""
}

// where names the settings of some contests, out of so many, for the end of a clause.
func (r *Report) where(contests []*analysis.Contest, of int) string {
	const mostNamed = 4
	given := contests[0].Given
	firsts := each(contests, func(c *analysis.Contest) *variant { return slices.Concat(c.Variants, r.Variants[:1])[0] })
	switch {
	case of == 1:
		return ""
	case len(contests) == of && of == 2:
		return " in both settings"
	case len(contests) == of:
		return fmt.Sprintf(" in all %d settings", of)
	case slices.ContainsFunc(contests, func(c *analysis.Contest) bool { return len(c.Variants) == 0 }):
	case len(contests) == 1:
		return r.at(firsts[0], given)
	case len(contests) <= mostNamed && len(given) == 1:
		return " at " + r.short(given[0]) + " " + format.List(each(firsts, func(v *variant) string {
			return r.names.of(v, given[0])
		}))
	}
	return fmt.Sprintf(" in %d of %d settings", len(contests), of)
}

// placeName says what a place along a key is.
func (r *Report) placeName(key string) string {
	if key == analysis.FileKey {
		return "routers"
	}
	return r.short(key)
}

func (r *Report) placeUnit(key string) metric.Unit {
	for _, v := range r.Variants { // 0 needs no unit, so the first may have none
		if _, unit, ok := analysis.Magnitude(v.Get(key)); ok && unit != metric.Number && key != analysis.FileKey {
			return unit
		}
	}
	return metric.Number
}

// placeScale is the one in which plots and tables show places along a key.
func (r *Report) placeScale(key string) format.Scale {
	largest := 0.0
	for _, v := range r.Variants {
		x, _ := v.Place(key)
		largest = max(largest, x)
	}
	return format.ScaleFor(r.placeUnit(key), largest)
}

// place shows a place along a key, for a sentence.
func (r *Report) place(key string, x float64) string {
	unit := r.placeUnit(key)
	s := format.ScaleFor(unit, x)
	switch brief := unit == metric.Seconds && x > 0; {
	case brief && x < 0.001:
		s = format.Scale{Factor: 1e6, Name: "µs"}
	case brief && x < 1:
		s = format.Scale{Factor: 1000, Name: "ms"}
	}
	return s.WithUnit(format.Significant(x*s.Factor, 3))
}

func (r *Report) axisName() string       { return r.placeName(r.Axis) }
func (r *Report) along(x float64) string { return r.place(r.Axis, x) }

// scale is the one in which tables and plots show a metric.
func (r *Report) scale(m *metric.Metric) format.Scale {
	return format.ScaleFor(m.Unit, analysis.Largest(m, r.Variants))
}

// show is a variant's mean, for a sentence.
func show(v *variant, m *metric.Metric) string {
	if v.Mean(m).N == 0 && v.Score(m) == 0 {
		return "none"
	}
	return format.Amount(m.Unit, v.Mean(m).Mean)
}

// bound words a limit without its metric, in the table's units, as in "under 0.03%".
func (r *Report) bound(l goal.Limit) string {
	relations := map[string]string{"<": "under ", "<=": "at most ", ">": "over ", ">=": "at least "}
	s := r.scale(r.Limited(l))
	return relations[l.Relation()] + s.WithUnit(format.Significant(l.Bound()*s.Factor, 6))
}

func (r *Report) limit(l goal.Limit) string { return r.Limited(l).Title + " " + r.bound(l) }

// extreme picks the word for the wanted end of a metric.
func extreme(o analysis.Objective, low, high string) string {
	if o.Maximise {
		return high
	}
	return low
}
