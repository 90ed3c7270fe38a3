package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
)

func (r *Report) inertKeys() []Finding {
	return each(r.Inert, func(key string) Finding { return Finding{Kind: "no_effect", Text: r.inertKey(key)} })
}

func (r *Report) inertKey(key string) string {
	if key == analysis.VariantKey {
		return "The variants gave the same value of every metric: nothing in these runs depends on the keys in " +
			"which they differ."
	}
	return fmt.Sprintf("The key %s has no effect here, and every metric is the same at each of its values: %s.",
		format.Printable(key), r.whyInert(key))
}

// whyInert looks in the runs for the reason why the keys of a section did nothing.
func (r *Report) whyInert(key string) string {
	section, _, _ := strings.Cut(key, ".")
	messages := slices.DeleteFunc(slices.Clone(r.Catalogue.All), func(m *metric.Metric) bool {
		return m.Protocol != section
	})
	sent := slices.ContainsFunc(messages, func(m *metric.Metric) bool { return analysis.Largest(m, r.Variants) > 0 })
	strategy := r.Runs[0].Detail.Strategy
	switch {
	case len(messages) > 0 && !sent:
		return "no run sent any " + section + " message"
	case section == "multicast" && !r.Some(func(d *detail.Detail) bool { return !d.Unicast }):
		return "no run uses IP multicast"
	case section == "architecture" && strategy != "" && !r.Some(func(d *detail.Detail) bool { return d.Kind().Provided }):
		return "every run is " + format.Printable(r.Runs[0].Detail.Architecture) + ", which did not use it"
	case section == "grouping" && strategy != "" && !r.Some(func(d *detail.Detail) bool {
		return d.Strategy != strategy
	}):
		return "every run has the strategy " + format.Printable(string(strategy)) + ", which did not use it"
	}
	return "no run came to the case that it governs"
}

func (r *Report) saturations() []Finding {
	found := each(r.Saturations, r.saturation)
	busiest := r.InOrder(metric.ProviderCPU, r.Variants)
	if len(found) == 0 && analysis.Largest(metric.ProviderCPU, busiest) > 0 &&
		analysis.Largest(metric.QueueDrops, r.Variants) == 0 {
		v := slices.MaxFunc(busiest, func(p, q *variant) int { return compareMeans(metric.ProviderCPU, p, q) })
		text := fmt.Sprintf("Nothing saturates: the provider's CPU is at most %s busy (%s).",
			show(v, metric.ProviderCPU), r.fullLabel(v))
		found = append(found, Finding{Kind: "saturation", Metric: metric.ProviderCPU, Text: text})
	}
	return found
}

func (r *Report) saturation(s analysis.Saturation) Finding {
	m, resource, busy, spare := s.Metric, s.Metric.Resource, s.Busy, s.Spare
	fullest := slices.MaxFunc(busy.Runs, func(p, q *analysis.Run) int {
		return cmp.Compare(p.Values[m.Column], q.Values[m.Column])
	})
	if m == metric.FullestLink && fullest.Detail.FullestLink != "" {
		resource += " (" + format.Printable(fullest.Detail.FullestLink) + ")"
	}
	if spare != nil {
		text := fmt.Sprintf("%s saturates between %s %s and %s: it needs %s and then %s of the time, median "+
			"latency goes from %s to %s, and missed updates from %s to %s.",
			resource, r.axisName(), r.along(spare.X), r.along(busy.X), show(spare, m), show(busy, m),
			show(spare, metric.MedianLatency), show(busy, metric.MedianLatency), show(spare, metric.MissedRatio),
			show(busy, metric.MissedRatio))
		return Finding{"saturation", m, r.about(s.Curve, text), []*variant{spare, busy},
			between(s.At, min(spare.X, busy.X), max(spare.X, busy.X))}
	}
	text := resource + " is saturated"
	if r.Axis != "" {
		text += " at " + r.axisName() + " " + r.along(busy.X)
	}
	text += howSaturated(busy, m)
	return Finding{"saturation", m, r.about(s.Curve, text+"."), []*variant{busy}, nil}
}

// howSaturated ends a clause on a resource that is full in some runs. Unless it is in all, a mean would hide the harm.
func howSaturated(v *variant, m *metric.Metric) string {
	text, amount := ": it", func(m *metric.Metric) string { return show(v, m) }
	if over := v.Over(m, m.Full); len(over) < len(v.Runs) {
		text = fmt.Sprintf(" in %d of %d replications: in the worst it", len(over), len(v.Runs))
		amount = func(m *metric.Metric) string { return format.Amount(m.Unit, over[0].Values[m.Column]) }
	}
	text += " needs " + amount(m) + " of the time"
	if v.Mean(metric.MissedRatio).N > 0 { // it is null where nobody needs an update
		text += fmt.Sprintf(", p99 latency is %s, and %s of updates are missed",
			amount(metric.Named("latency.p99_ms")), amount(metric.MissedRatio))
	}
	return text
}

func (r *Report) cautions() []Finding { return append(r.overflows(), each(r.TradeOffs, r.tradeOff)...) }

// overflows names the variants whose queues overflowed, and those queues in the worst of them.
func (r *Report) overflows() []Finding {
	overflowed := slices.DeleteFunc(slices.Clone(r.Variants), func(v *variant) bool {
		return !(v.Mean(metric.QueueDrops).Mean > 0)
	})
	if len(overflowed) == 0 {
		return nil
	}
	slices.SortStableFunc(overflowed, func(p, q *variant) int { return compareMeans(metric.QueueDrops, q, p) })
	text := "Queues overflowed in " + format.List(each(overflowed, r.fullLabel))
	if places := analysis.First(overflowed[0].Overflows(), 3); len(places) > 0 {
		if text += "; "; len(overflowed) > 1 {
			text += "in " + r.fullLabel(overflowed[0]) + " "
		}
		text += "most at " + format.List(each(places, func(o detail.Overflow) string {
			return format.Printable(o.Place)
		}))
	}
	return []Finding{{"caution", metric.QueueDrops,
		text + ". What is dropped adds no further link bytes, and no latency.", overflowed, nil}}
}

func (r *Report) tradeOff(t analysis.TradeOff) Finding {
	best, rival := r.entrant(t.Won, t.Of), r.entrant(t.Won, t.From)
	price := "has a " + t.Metric.Title + " of " + show(t.Of, t.Metric)
	if t.Metric == metric.MissedRatio {
		price = "misses " + show(t.Of, t.Metric) + " of relevant updates"
	} else if t.Worst {
		price = "has the worst " + t.Metric.Title + " of all, " + show(t.Of, t.Metric)
	}
	text := fmt.Sprintf("Being %s in %s%s has a price: %s %s, against %s for %s.",
		extreme(t.Won.Objective, "lowest", "highest"), t.Won.Metric.Title, r.at(t.Of, t.Won.Given), best, price,
		show(t.From, t.Metric), rival)
	return Finding{"caution", t.Metric, text, []*variant{t.Of, t.From}, nil}
}

func compareMeans(m *metric.Metric, p, q *variant) int {
	return cmp.Compare(p.Mean(m).Mean, q.Mean(m).Mean)
}
