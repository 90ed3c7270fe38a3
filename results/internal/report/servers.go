package report

import (
	"fmt"
	"slices"
	"strings"

	"graftsim/results/internal/analysis"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/format"
	"graftsim/results/internal/metric"
)

// foremost is the best of some variants that may win, or else the best of all. It is nil if none has a value.
func (r *Report) foremost(variants []*variant) *variant {
	order := r.InOrder(r.Main.Metric, variants)
	if len(order) == 0 {
		return nil
	}
	return order[max(slices.IndexFunc(order, func(v *variant) bool { return v.Eligible() && !v.Inferior }), 0)]
}

// servers gives each design with servers that is in focus its bill, how it feels and where it stands, the best first.
func (r *Report) servers() []Finding {
	served := slices.DeleteFunc(slices.Clone(r.focus().variants), func(v *variant) bool {
		return !v.Runs[0].Detail.Kind().Served || len(v.Runs[0].Detail.Servers) == 0
	})
	// Where only conditions are swept there is no best: the cheapest may be the one that loses the most.
	if best := r.foremost(served); best != nil && !r.nothingCompetes() {
		served = analysis.Distinct(append([]*variant{best}, served...))
	}
	return each(served, func(v *variant) Finding {
		clause := fmt.Sprintf("%s, the p99 response time is %s and the mean staleness %s, from %s.",
			bill(v), show(v, metric.Named("response.p99_ms")), show(v, metric.Staleness), sites(v))
		text := format.Capital(clause)
		if label := r.label(v, r.swept()); label != "" {
			text = "For " + label + ", " + clause
		}
		return Finding{"servers", metric.Bill, text, []*variant{v}, IntervalOf(v.Mean(metric.Bill))}
	})
}

func bill(v *variant) string {
	if !(v.Mean(metric.Bill).Mean > 0) {
		return "the egress is " + show(v, metric.Named("provider.egress_bps")) + " (prices under [cost] give a bill)"
	}
	plain := func(m *metric.Metric) string { return format.Significant(v.Mean(m).Mean, 3) }
	text := "the bill is " + plain(metric.Bill) + " an hour"
	if share := metric.Named("provider.cost_per_player_hour"); v.Mean(share).N > 0 {
		text += " (" + plain(share) + " a player-hour)"
	}
	return text + " in the prices' currency"
}

// sites names where a variant's servers stood, the most usual first, and how often if not in every replication.
func sites(v *variant) string {
	const most = 10
	var used []string
	for _, run := range v.Runs {
		used = append(used, analysis.Distinct(each(run.Detail.Servers, func(s detail.Server) string {
			return s.Router
		}))...)
	}
	groups := analysis.Partition(used, func(site string) string { return site })
	slices.SortStableFunc(groups, func(a, b []string) int { return len(b) - len(a) })
	names := each(groups, func(same []string) string {
		if len(same) == len(v.Runs) {
			return format.Printable(same[0])
		}
		return fmt.Sprintf("%s (%d of %d runs)", format.Printable(same[0]), len(same), len(v.Runs))
	})
	where := format.ListAll(atMost(names, most, fmt.Sprint(len(names)-most, " more")))
	return format.Plural(len(v.Runs[0].Detail.Servers), "server") + " at " + where
}

// savings states what any saving from deltas or dead reckoning rests on.
func (r *Report) savings() []Finding {
	var ways, rates []string
	var saving []*variant
	for _, v := range r.Variants {
		s := v.Runs[0].Detail.Savings
		if s == nil {
			continue
		}
		saving, rates = append(saving, v), append(rates, format.Significant(s.ChangesPerSecond, 4))
		if s.Deltas {
			ways = append(ways, "deltas")
		}
		if s.DeadReckoning {
			ways = append(ways, "dead reckoning")
		}
	}
	if len(saving) == 0 {
		return nil
	}
	text := fmt.Sprintf("What is saved by %s rests on game.changes_per_s = %s: how often a player changes in "+
		"something other than position.",
		strings.Join(analysis.Distinct(ways), " and "), format.List(analysis.Distinct(rates)))
	return []Finding{{Kind: "savings", Text: text}}
}
