package results

import (
	"fmt"
	"slices"
	"strings"

	"graftsim/results/internal/stats"
)

// A finding is one sentence of the answer, with its figures for programs.
type finding struct {
	Kind     string       `json:"kind"`
	Metric   string       `json:"metric,omitempty"`
	Text     string       `json:"text"`
	Variants []Parameters `json:"variants,omitempty"`
	Value    *interval    `json:"value,omitempty"`

	brief string // of growth: its part of a line that lists several
}

type interval struct {
	Mean number `json:"mean"`
	Low  number `json:"low"`
	High number `json:"high"`
}

func intervalOf(e stats.Estimate) *interval {
	return &interval{number(e.Mean), number(e.Low()), number(e.High())}
}

func newFinding(kind string, m int, text string, variants ...*variant) finding {
	f := finding{Kind: kind, Metric: catalogue[m].name, Text: text}
	for _, v := range variants {
		f.Variants = append(f.Variants, v.parameters)
	}
	return f
}

func (f finding) with(value *interval) finding {
	f.Value = value
	return f
}

func (v *variant) show(m int) string { return amount(catalogue[m].unit, v.means[m].Mean) }

// caveat ends a sentence that rests on a difference.
func caveat(e stats.Estimate) string {
	if e.N == 1 {
		return " (one replication)."
	}
	return "."
}

// goals finds the best variant of each setting. If only conditions are swept, they are the choice.
func (a *Analysis) goals() (found []finding) {
	if a.study.Goal == nil || len(a.variants) == 0 {
		return nil
	}
	if len(a.choices) == 0 {
		return []finding{a.goal(a.variants, a.fullLabel, "")}
	}
	for _, setting := range a.settings {
		found = append(found, a.goal(setting, func(v *variant) string { return a.label(v, a.choices) }, a.where(setting[:1])))
	}
	return found
}

func (a *Analysis) goal(variants []*variant, label func(*variant) string, where string) finding {
	limits := a.study.Goal.Limits
	breaks := func(v *variant, at func(stats.Estimate) float64) bool {
		return slices.ContainsFunc(limits, func(l Limit) bool { return !l.allows(at(v.means[metricIndex[l.metric]])) })
	}
	allowed := slices.DeleteFunc(slices.Clone(variants), func(v *variant) bool {
		return breaks(v, func(e stats.Estimate) float64 { return e.Mean })
	})
	text := "Least " + catalogue[a.main].title
	for i, l := range limits {
		text += []string{" with ", " and "}[min(i, 1)] + l.String()
	}
	text += where + ": "
	c := newContest(a.main, allowed)
	if len(c.order) == 0 {
		return newFinding("goal", a.main, text+"no variant qualifies.")
	}
	best := c.order[0]
	text += label(best) + ", at " + quantity(catalogue[a.main].unit, best.means[a.main]) + caveat(best.means[a.main])
	var rivals []string
	for _, v := range c.leaders()[1:] {
		rivals = append(rivals, label(v))
	}
	if len(rivals) > 0 {
		text += " It cannot be told apart from " + list(rivals) + "."
	}
	if len(best.runs) > 1 && (breaks(best, stats.Estimate.Low) || breaks(best, stats.Estimate.High)) {
		text += " Its mean keeps the limits, but its interval does not."
	}
	return newFinding("goal", a.main, text, best).with(intervalOf(best.means[a.main]))
}

// shareOf shows a difference in per cent of a mean.
func shareOf(difference, whole stats.Estimate) string {
	return quantity(inShare, stats.Estimate{Mean: difference.Mean / whole.Mean, Half: difference.Half / whole.Mean, N: difference.N})
}

// margin says by how much the main measure is won, if there is one setting.
func (a *Analysis) margin() []finding {
	c := newContest(a.main, a.variants)
	if len(a.settings) > 1 || a.study.Goal != nil || len(c.order) < 2 || len(c.leaders()) > 1 || c.order[1].means[a.main].Mean <= 0 {
		return nil
	}
	lowest, next := c.order[0], c.order[1]
	text := fmt.Sprintf("By %s, %s is %s below %s%s", catalogue[a.main].title,
		a.label(lowest, a.choices), shareOf(c.gaps[1], next.means[a.main]), a.label(next, a.choices), caveat(c.gaps[1]))
	return []finding{newFinding("margin", a.main, text, lowest, next).with(intervalOf(c.gaps[1]))}
}

// disagreements finds settings in which the paper's fixed prices and link bytes surely rank two variants in opposite ways.
func (a *Analysis) disagreements() (found []finding) {
	for _, setting := range a.settings {
		byBytes := byMean(linkBytes, byMean(papersCost, setting))
		if len(byBytes) < 2 {
			continue
		}
		// The sort is stable, so of variants that the model cannot tell apart its pick is the best on the wire.
		model, wire := byMean(papersCost, byBytes)[0], byBytes[0]
		extra := gap(linkBytes, model, wire)
		if extra.Sign() <= 0 || gap(papersCost, wire, model).Sign() <= 0 {
			continue
		}
		text := fmt.Sprintf("The paper's fixed prices pick %s%s, but it sends %s more link bytes than %s%s",
			a.label(model, a.choices), a.where(setting[:1]), shareOf(extra, wire.means[linkBytes]), a.label(wire, a.choices), caveat(extra))
		found = append(found, newFinding("disagreement", linkBytes, text, model, wire).with(intervalOf(extra)))
	}
	return found
}

// cautions point out where few link bytes may only mean that little was delivered.
func (a *Analysis) cautions() (found []finding) {
	const notable = 0.01
	for _, c := range a.contests {
		if c.metric != linkBytes {
			continue
		}
		lowest, next := c.order[0], c.order[1]
		if more := gap(missedShare, lowest, next); more.Sign() > 0 && more.Mean > notable {
			text := fmt.Sprintf("The fewest link bytes%s come at a price: %s misses %s of relevant updates, against %s for %s.",
				a.where(c.order[:1]), a.label(lowest, a.choices), lowest.show(missedShare), next.show(missedShare), a.label(next, a.choices))
			found = append(found, newFinding("caution", missedShare, text, lowest, next))
		}
	}
	drops := metricIndex["drops.queue_full"]
	var overflowed []string
	for _, v := range a.variants {
		if v.means[drops].Mean > 0 {
			overflowed = append(overflowed, a.fullLabel(v))
		}
	}
	if len(overflowed) > 0 {
		text := "Queues overflowed in " + list(overflowed) + "; what is dropped adds no further link bytes, and no latency."
		found = append([]finding{newFinding("caution", drops, text)}, found...)
	}
	return found
}

// A resource is saturated once it would need more than all of the time.
type resource struct {
	metric int
	name   string
}

var resources = []resource{
	{providerCPU, "the provider's CPU"},
	{metricIndex["provider.upload_share"], "the provider's uplink"},
	{metricIndex["player.cpu_share"], "the busiest player's CPU"},
	{metricIndex["player.upload_share"], "the busiest player's uplink"},
}

func (a *Analysis) saturations() (found []finding) {
	curves := a.curves
	if a.axis == "" {
		curves = groupBy(a.variants, a.keys)
	}
	for _, r := range resources {
		for _, curve := range curves {
			if f, saturates := a.saturation(curve, r); saturates {
				found = append(found, f)
			}
		}
	}
	if busiest := byMean(providerCPU, a.variants); len(found) == 0 && largest(providerCPU, busiest) > 0 {
		v := busiest[len(busiest)-1]
		text := fmt.Sprintf("Nothing saturates: the provider's CPU is at most %s busy (%s).", v.show(providerCPU), a.fullLabel(v))
		found = append(found, newFinding("saturation", providerCPU, text))
	}
	return found
}

func (a *Analysis) saturation(curve []*variant, r resource) (finding, bool) {
	m := r.metric
	over := func(v *variant) bool { return v.means[m].Mean > 1 }
	first := slices.IndexFunc(curve, over)
	if first < 0 {
		return finding{}, false
	}
	for i := 1; i < len(curve); i++ {
		calm, busy := curve[i-1], curve[i]
		if over(calm) {
			calm, busy = busy, calm
		}
		if over(busy) && calm.means[m].Mean <= 1 {
			at := calm.x + (busy.x-calm.x)*(1-calm.means[m].Mean)/(busy.means[m].Mean-calm.means[m].Mean)
			text := fmt.Sprintf("%s saturates between %s %s and %s: it needs %s and then %s of the time, and median latency goes from %s to %s.",
				r.name, a.axisName(), a.along(calm.x), a.along(busy.x), calm.show(m), busy.show(m), calm.show(latency), busy.show(latency))
			return newFinding("saturation", m, a.about(curve, text), calm, busy).
				with(&interval{number(at), number(curve[i-1].x), number(curve[i].x)}), true
		}
	}
	v := curve[first]
	text := r.name + " is saturated"
	if a.axis != "" {
		text += " already at " + a.axisName() + " " + a.along(v.x)
	}
	text += fmt.Sprintf(": it needs %s of the time, and median latency is %s.", v.show(m), v.show(latency))
	return newFinding("saturation", m, a.about(curve, text), v), true
}

// about makes a sentence of a clause about one curve.
func (a *Analysis) about(curve []*variant, clause string) string {
	if label := a.curveLabel(curve); label != "" {
		return "For " + label + ", " + clause
	}
	return strings.ToUpper(clause[:1]) + clause[1:]
}

// headlines keeps a few findings of each kind, and counts those that it leaves out.
func (a *Analysis) headlines(most int) (texts []string, omitted int) {
	for _, same := range partition(a.findings, func(f finding) string { return f.Kind }) {
		if same[0].Kind == "growth" {
			texts = append(texts, a.growthLines(same, most)...)
			continue
		}
		kept := same[:min(len(same), most)]
		for _, f := range kept {
			texts = append(texts, f.Text)
		}
		omitted += len(same) - len(kept)
	}
	return texts, omitted
}
