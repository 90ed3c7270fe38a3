package analysis

import (
	"slices"

	"graftsim/results/internal/metric"
)

// margins says by how much the main measure is won, if there is one field. Tuned variants are set against each other.
func (a *Analysis) margins() []Gap {
	if len(a.Decisions) != 1 || a.Main.Metric.Mirrors != "" {
		return nil
	}
	d := a.Decisions[0]
	order := d.Order
	if len(a.Tuned) > 0 {
		order = keep(d.Picks(), func(v *Variant) bool { return slices.Contains(d.Order, v) })
	}
	if len(order) < 2 || d.Shared == 0 || slices.Contains(d.Contenders, order[1]) {
		return nil
	}
	if g := gapOf(a.Main.Metric, order[0], order[1]); float64(g.Difference.Sign()) == -a.Main.sign() {
		return []Gap{g}
	}
	return nil
}

// bounds sets the best of each field against the best that cannot be deployed.
func (a *Analysis) bounds() (found []Gap) {
	for _, d := range a.Decisions {
		references := newContest(a.Main, Field{Variants: keep(d.All, func(v *Variant) bool {
			return v.Excluded && len(v.Breaks) == 0 && !v.Dead
		})})
		if len(d.Order) == 0 || len(references.Order) == 0 || d.Shared == 0 {
			continue
		}
		if g := gapOf(a.Main.Metric, d.Order[0], references.Order[0]); g.Difference.N > 0 {
			found = append(found, g)
		}
	}
	return found
}

// disagreements finds settings in which the paper's fixed prices and link bytes surely rank two variants in
// opposite ways.
func (a *Analysis) disagreements() (found []Gap) {
	if !a.followsThePaper() {
		return nil
	}
	for _, setting := range a.Settings {
		priced := keep(setting, func(v *Variant) bool { return v.Mean(metric.PapersCost).N > 0 && v.Eligible() })
		byBytes := newContest(objectiveOf(metric.LinkBytes), Field{Variants: priced}).Order
		if len(byBytes) < 2 {
			continue
		}
		// The sort is stable, so of variants that the model cannot tell apart its pick is the best on the wire.
		model, wire := newContest(objectiveOf(metric.PapersCost), Field{Variants: byBytes}).Order[0], byBytes[0]
		if extra := gapOf(metric.LinkBytes, model, wire); extra.Difference.Sign() > 0 &&
			gapOf(metric.PapersCost, wire, model).Difference.Sign() > 0 {
			found = append(found, extra)
		}
	}
	return found
}

// TradeOff is a way in which the best by one measure serves its players notably worse than a rival does.
type TradeOff struct {
	Gap            // of the best, from that rival
	Won   *Contest // what it is the best in
	Worst bool     // no rival is worse
}

// tradeOffs point out where few link bytes may only mean that little was delivered, and where a winner is slow.
func (a *Analysis) tradeOffs() (found []TradeOff) {
	const notableDelay = 0.1
	for _, c := range a.Contests() {
		if c.Shared == 0 || len(c.Order) < 2 {
			continue
		}
		best := c.Order[0]
		if g := gapOf(metric.MissedRatio, best, c.Order[1]); c.Metric == metric.LinkBytes && g.likely() &&
			g.Difference.Mean > materialMisses {
			found = append(found, TradeOff{Gap: g, Won: c})
		}
		if c.Metric != a.Main.Metric && (c.Metric != metric.LinkBytes || !a.choosesSites()) || c.Metric.Mirrors != "" {
			continue
		}
		for _, m := range []*metric.Metric{metric.MedianLatency, metric.TailLatency} {
			order := newContest(objectiveOf(m), c.Field).Order
			if len(order) < 2 {
				break
			}
			if g := gapOf(m, best, order[0]); g.likely() && g.Relative.Mean > notableDelay {
				found = append(found, TradeOff{g, c, len(order) > 2 && order[len(order)-1] == best})
				break
			}
		}
	}
	return found
}

// Saturation is where a resource needs more time than there is.
type Saturation struct {
	Metric *metric.Metric
	Curve  []*Variant
	Busy   *Variant
	Spare  *Variant // its neighbour on the curve, if that has time to spare
	At     float64  // then the place between them, by linear interpolation
}

func (a *Analysis) saturations() (found []Saturation) {
	curves := a.Curves
	if a.Axis == "" {
		curves = GroupBy(a.Variants, a.Keys)
	}
	for _, m := range a.Catalogue.All {
		if m.Resource == "" {
			continue
		}
		for _, curve := range curves {
			if s := saturation(m, curve); s.Busy != nil {
				found = append(found, s)
			}
		}
	}
	return found
}

func saturation(m *metric.Metric, curve []*Variant) Saturation {
	for i := 1; i < len(curve); i++ {
		spare, busy := curve[i-1], curve[i]
		if spare.Mean(m).Mean > m.Full {
			spare, busy = busy, spare
		}
		if low, high := spare.Mean(m).Mean, busy.Mean(m).Mean; low <= m.Full && high > m.Full {
			return Saturation{m, curve, busy, spare, spare.X + (busy.X-spare.X)*(m.Full-low)/(high-low)}
		}
	}
	for _, v := range curve {
		if len(v.Over(m, m.Full)) > 0 {
			return Saturation{Metric: m, Curve: curve, Busy: v}
		}
	}
	return Saturation{}
}
