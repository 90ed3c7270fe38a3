package metric

import (
	"graftsim/protocols/setup"
	"graftsim/results/internal/papers"
)

func (in Inputs) zou() papers.Zou { return papers.NewZou(in.Config, papers.PerPlayer(in.Census)) }

func (in Inputs) bauer() papers.Bauer {
	return papers.Bauer{Groups: in.Groups, Cost: in.Config.Cost,
		Multicast: in.Config.Architecture.TransportUsed() == setup.IPMulticast}
}

func (in Inputs) tables() papers.Costs {
	return in.bauer().Costs(papers.Form{Kind: in.Config.Architecture.Kind.Name, Input: in.Config.Architecture.Input})
}

// groupsAsInThePaper reports whether players join, leave and send as the formulas count.
func (in Inputs) groupsAsInThePaper() bool {
	g := in.Config.Grouping
	return g.Strategy == setup.Broadcast ||
		g.Margin == 0 && g.Linger == 0 && g.FarEvery <= 1 && g.Listen != setup.ListenHome
}

func (in Inputs) countedCost() float64 {
	prices, got := in.Config.Cost, in.Delivery
	return ratio(float64(got.Received)+prices.Alpha*float64(got.Discoveries)+prices.Beta*float64(in.Joins+in.Leaves),
		in.Census.Players)
}

func zouMetrics() []*Metric {
	return all(onlyIf(func(in Inputs) bool { return in.Census.Players > 0 }),
		define("model.j_cell", Number, "J_cell", "Cell groups joined.",
			func(in Inputs) float64 { return in.zou().JCell }).is(descriptive),
		define("model.l_cell", Number, "L_cell", "Cell groups left.",
			func(in Inputs) float64 { return in.zou().LCell }).is(descriptive),
		define("model.r_cell", Number, "R_cell",
			"Receptions of one message sent to the sender's cell, the sender's own included.",
			func(in Inputs) float64 { return in.zou().RCell }).is(descriptive),
		define("model.j_ent", Number, "J_ent", "Entity groups joined.",
			func(in Inputs) float64 { return in.zou().JEnt }).is(descriptive),
		define("model.l_ent", Number, "L_ent", "Entity groups left.",
			func(in Inputs) float64 { return in.zou().LEnt }).is(descriptive),
		define("model.r_ent", Number, "R_ent",
			"Receptions of one message sent to the sender's own group, which it does not hear.",
			func(in Inputs) float64 { return in.zou().REnt }).is(descriptive),
		define("model.cost", Units, "paper's cost",
			"The paper's cost of the run's strategy at `cost.alpha` and `cost.beta`. Broadcast is cell grouping "+
				"with one cell. There is no formula for hybrid, a margin, lingering, `far_every` or listening at home.",
			func(in Inputs) float64 { return in.zou().Cost(in.Config.Grouping.Strategy) }).is(onlyIf(Inputs.groupsAsInThePaper)),
		define("model.crossing_n", Number, "crossing n",
			"The messages per step above which entity grouping costs less than cell grouping.",
			func(in Inputs) float64 { return in.zou().CrossingN() }).is(descriptive),
		define("model.crossing_beta", Number, "crossing β",
			"The β above which cell grouping costs less, by equations 2 and 3.",
			func(in Inputs) float64 { return in.zou().CrossingBeta() }).is(descriptive),
		define("measured.cost", Units, "counted cost",
			"The same cost function at the same prices, over the receptions, joins and leaves that really happened.",
			Inputs.countedCost).is(descriptive),
	)
}

func bauerMetrics() []*Metric {
	return all(onlyIf(func(in Inputs) bool { return in.isGame() && in.Groups.Count > 0 }),
		define("groups.count", Number, "groups (N)", "N: the mean number of groups with members.",
			func(in Inputs) float64 { return in.Groups.Count }).is(descriptive),
		define("groups.memberships", Number, "memberships (h)", "h: the groups that a player is in.",
			func(in Inputs) float64 { return in.Groups.Memberships }).is(descriptive),
		define("groups.size", Number, "group size (g)", "g = h·n / N.",
			func(in Inputs) float64 { return in.bauer().Size() }).is(descriptive),
		define("groups.switch_rate", Number, "switch rate (d)", "d: joins for each membership and period.",
			func(in Inputs) float64 { return in.Groups.SwitchRate }).is(descriptive),
		define("model.processing.player", Units, "player load by the tables", "`processing.player` by the tables.",
			func(in Inputs) float64 { return in.tables().Player }),
		define("model.processing.provider", Units, "provider load by the tables",
			"`processing.provider` by the tables.",
			func(in Inputs) float64 { return in.tables().Provider }).is(needing("provider.hosts")),
		define("model.processing.total", Units, "total load by the tables", "`processing.total` by the tables.",
			func(in Inputs) float64 { return in.tables().Total }),
	)
}
