package results

import (
	"slices"
	"strings"

	"graftsim/protocols/setup"
	"graftsim/topology"
)

// Study is a set of finished runs and the question that they answer.
type Study struct {
	Name     string
	Scenario string   // the resolved scenario, as TOML
	Keys     []string // the swept keys, in order; "variant" is one if variants are named
	Runs     []Run    // variants and values are shown in the order in which they first appear here
	Missing  []string // a description of each run that has no result
	Goal     *Goal    // optional
	Metrics  []string // which metrics to show and plot; if empty, those that suit the study

	// Network gives the network of Runs[run], for the map of link load. It is
	// optional, and is called for a few runs only. A run for which it fails has no map.
	Network func(run int) (*topology.Network, error)
}

// Analysis is a study with its means and findings worked out.
type Analysis struct {
	study Study
	design

	shown  []int // metrics in the table, as indexes into the catalogue
	ranked []int // those by which variants are compared, the main one first
	main   int

	verdict  string // who wins by each measure
	contests []contest
	findings []finding
}

// Analyse compares the study's variants. It fails if Goal or Metrics name an unknown metric.
func (s Study) Analyse() (*Analysis, error) {
	named := slices.Concat(s.Metrics, s.Goal.metrics())
	for _, name := range named {
		if err := CheckMetric(name); err != nil {
			return nil, err
		}
	}
	a := &Analysis{study: s, design: newDesign(s.Keys, s.Runs)}
	a.chooseMetrics()
	a.contests = a.holdContests()
	a.verdict = a.whoWins()
	a.findings = slices.Concat(a.goals(), a.margin(), a.saturations(), a.disagreements(), a.cautions(), a.minima(), a.crossings(), a.growths())
	return a, nil
}

func (g *Goal) metrics() []string {
	if g == nil {
		return nil
	}
	names := []string{g.Minimise}
	for _, l := range g.Limits {
		names = append(names, l.metric)
	}
	return names
}

var (
	linkBytes   = metricIndex["network.bytes"]
	papersCost  = metricIndex["model.cost"]
	missedShare = metricIndex["delivery.missed_ratio"]
	latency     = metricIndex["latency.p50_ms"]
	providerCPU = metricIndex["provider.cpu_share"]
)

// usualMetrics are the columns that suit the kind of study.
func (a *Analysis) usualMetrics() []string {
	some := func(is func(Detail) bool) bool {
		return slices.ContainsFunc(a.study.Runs, func(r Run) bool { return is(r.Detail) })
	}
	switch {
	case !some(func(d Detail) bool { return d.Strategy != "" }):
		return []string{"delivery.received", "network.bytes", "network.wasted_bytes", "latency.p50_ms", "join_latency.p50_ms", "delivery.missed_ratio"}
	case some(func(d Detail) bool {
		return d.Architecture != setup.PeerToPeer || d.Input != setup.Local || d.Strategy == setup.Random
	}):
		load := "processing.provider"
		if largest(providerCPU, a.variants) > 0 {
			load = "provider.cpu_share"
		}
		return []string{"player.upload_bps", "player.download_bps", "processing.player", load, "provider.egress_bps", "network.bytes", "latency.p50_ms", "delivery.missed_ratio"}
	}
	return []string{"model.cost", "measured.alpha", "measured.beta", "network.bytes", "latency.p50_ms", "delivery.missed_ratio"}
}

func (a *Analysis) chooseMetrics() {
	names := a.study.Metrics
	if len(names) == 0 {
		names = slices.DeleteFunc(a.usualMetrics(), func(name string) bool { return !a.measured(metricIndex[name]) })
	}
	for _, name := range slices.Concat(names, a.study.Goal.metrics()) {
		if m := metricIndex[name]; !slices.Contains(a.shown, m) {
			a.shown = append(a.shown, m)
		}
	}
	a.ranked = slices.DeleteFunc(slices.Clone(a.shown), func(m int) bool { return !isCost(m) })
	switch {
	case a.study.Goal != nil:
		a.main = metricIndex[a.study.Goal.Minimise]
	case len(a.study.Metrics) > 0 && len(a.ranked) > 0:
		a.main = a.ranked[0]
	default:
		a.main = linkBytes
	}
	if at := slices.Index(a.ranked, a.main); at > 0 {
		a.ranked = slices.Insert(slices.Delete(a.ranked, at, at+1), 0, a.main)
	}
}

// isCost reports whether less of a metric is better. The others describe a run and have no winner.
func isCost(m int) bool {
	descriptive := []string{
		"network.routers", "network.links", "network.lans", "network.players", "run.", "provider.hosts",
		"delivery.updates", "delivery.received", "delivery.own", "delivery.relevant",
		"groups.count", "groups.memberships", "groups.size", "groups.switch_rate",
		"measured.", "model.j_", "model.l_", "model.r_", "model.crossing",
	}
	return !slices.ContainsFunc(descriptive, func(prefix string) bool { return strings.HasPrefix(catalogue[m].name, prefix) })
}
