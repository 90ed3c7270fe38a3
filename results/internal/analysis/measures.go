package analysis

import (
	"slices"

	"graftsim/protocols/setup"
	"graftsim/results/internal/detail"
	"graftsim/results/internal/metric"
)

func (a *Analysis) choosesSites() bool {
	return len(a.Choices) > 0 && len(keep(a.Choices, placesProvider)) == len(a.Choices)
}

// Some reports whether the details of any variant pass a test.
func (a *Analysis) Some(is func(*detail.Detail) bool) bool {
	return slices.ContainsFunc(a.Variants, func(v *Variant) bool { return is(&v.Runs[0].Detail) })
}

// OnServers reports whether every variant is a game with servers.
func (a *Analysis) OnServers() bool {
	return len(a.Variants) > 0 && !a.Some(func(d *detail.Detail) bool { return !d.Kind().Served })
}

func (a *Analysis) billed() bool { return Largest(metric.Bill, a.Variants) > 0 }

// followsThePaper reports whether the paper's cost holds for every variant with one of the paper's strategies.
func (a *Analysis) followsThePaper() bool {
	return !slices.ContainsFunc(a.Variants, func(v *Variant) bool {
		strategy := v.Runs[0].Detail.Strategy
		return (strategy == setup.Cell || strategy == setup.Entity) && v.Mean(metric.PapersCost).N == 0
	})
}

// usualMetrics are the columns that suit the kind of study.
func (a *Analysis) usualMetrics() []string {
	beyondZou := func(d *detail.Detail) bool {
		return d.Kind().Provided || d.Input != setup.Local || d.Strategy == setup.Random
	}
	switch {
	case !a.Some(func(d *detail.Detail) bool { return d.Strategy != "" }):
		return []string{
			"delivery.received", "network.bytes", "network.wasted_bytes", "latency.p50_ms", "join_latency.p50_ms",
			"delivery.missed_ratio",
		}
	case a.OnServers():
		return a.serverMetrics()
	case a.choosesSites():
		return []string{
			"latency.mean_ms", "latency.p50_ms", "latency.p99_ms", "worst_region.latency.p99_ms", "network.bytes",
			"provider.egress_bps", "delivery.missed_ratio",
		}
	case slices.Contains(a.Choices, "architecture.transport"):
		return []string{
			"player.upload_bps", "stretch.mean", "stress.max", "network.bytes", "latency.p50_ms",
			"delivery.missed_ratio",
		}
	case a.Some(beyondZou):
		return []string{
			"player.upload_bps", "player.download_bps", "processing.player", a.providerLoad(), "provider.egress_bps",
			"network.bytes", "latency.p50_ms", "delivery.missed_ratio",
		}
	}
	names := []string{
		"model.cost", "measured.alpha", "measured.beta", "measured.gamma", "network.bytes", "latency.p50_ms",
		"delivery.missed_ratio",
	}
	if !a.followsThePaper() {
		return names[1:]
	}
	return names
}

func (a *Analysis) providerLoad() string {
	if Largest(metric.ProviderCPU, a.Variants) > 0 {
		return metric.ProviderCPU.Name
	}
	return "processing.provider"
}

// serverMetrics lead with the bill, or without prices with the egress that it would be for.
func (a *Analysis) serverMetrics() []string {
	bill := []string{"provider.egress_bps"}
	if a.billed() {
		bill = []string{metric.Bill.Name, "provider.cost_per_player_hour"}
	}
	rest := []string{a.providerLoad(), "network.bytes"}
	if a.choosesSites() {
		rest = []string{"latency.mean_ms", "worst_region.response.p99_ms"}
	}
	feel := []string{"response.p50_ms", "response.p99_ms", metric.Staleness.Name, "delivery.missed_ratio"}
	return slices.Concat(bill, feel, rest)
}

func (a *Analysis) chooseMetrics() {
	wanted := slices.Clone(a.Metrics)
	if len(wanted) == 0 {
		for _, name := range a.usualMetrics() {
			wanted = append(wanted, metric.Named(name))
		}
		wanted = keep(append(wanted, a.Catalogue.All[len(metric.BuiltIn.All):]...), a.Measured)
	}
	for _, m := range append(wanted, a.GoalMetrics()...) {
		if !slices.Contains(a.Shown, m) {
			a.Shown = append(a.Shown, m)
		}
	}
	a.Ranked = keep(a.Shown, func(m *metric.Metric) bool { return m.Better != metric.Neither })
	a.Main = a.mainMeasure()
	if at := slices.Index(a.Ranked, a.Main.Metric); at > 0 {
		a.Ranked = slices.Insert(slices.Delete(a.Ranked, at, at+1), 0, a.Main.Metric)
	}
}

func (a *Analysis) mainMeasure() Objective {
	switch {
	case a.Goal != nil:
		return Objective{a.GoalMetrics()[0], a.Goal.Maximise != ""}
	case len(a.Metrics) > 0 && len(a.Ranked) > 0:
		return objectiveOf(a.Ranked[0])
	case a.choosesSites():
		return objectiveOf(metric.Named("latency.mean_ms"))
	case a.OnServers() && a.billed():
		return objectiveOf(metric.Bill)
	}
	return objectiveOf(metric.LinkBytes)
}

// objective is the direction in which the study ranks a metric.
func (a *Analysis) objective(m *metric.Metric) Objective {
	if m == a.Main.Metric {
		return a.Main
	}
	return objectiveOf(m)
}
