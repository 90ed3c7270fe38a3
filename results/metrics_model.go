package results

import (
	"graftsim/protocols/setup"
	"graftsim/results/internal/papers"
)

func (in inputs) zou() papers.Zou { return papers.NewZou(in.c, papers.PerPlayer(in.Census)) }

func (in inputs) bauer() papers.Bauer {
	return papers.Bauer{Groups: in.Groups, Cost: in.c.Cost, Multicast: in.c.Architecture.Carriage() == setup.IPMulticast}
}

func (in inputs) tables() papers.Costs {
	return in.bauer().Costs(papers.Form{Kind: in.c.Architecture.Kind, Input: in.c.Architecture.Input})
}

func (in inputs) countedCost() float64 {
	prices, got := in.c.Cost, in.Delivery
	return ratio(float64(got.Received)+prices.Alpha*float64(got.Discoveries)+prices.Beta*float64(in.Joins+in.Leaves), in.Census.Players)
}

func zouMetrics() []metric {
	return onlyIf(func(in inputs) bool { return in.Census.Players > 0 }, []metric{
		{"model.j_cell", inPlain, "J_cell", "Cell groups joined.", func(in inputs) float64 { return in.zou().JCell }},
		{"model.l_cell", inPlain, "L_cell", "Cell groups left.", func(in inputs) float64 { return in.zou().LCell }},
		{"model.r_cell", inPlain, "R_cell", "Receptions of one message sent to the sender's cell, the sender's own included.", func(in inputs) float64 { return in.zou().RCell }},
		{"model.j_ent", inPlain, "J_ent", "Entity groups joined.", func(in inputs) float64 { return in.zou().JEnt }},
		{"model.l_ent", inPlain, "L_ent", "Entity groups left.", func(in inputs) float64 { return in.zou().LEnt }},
		{"model.r_ent", inPlain, "R_ent", "Receptions of one message sent to the sender's own group, which it does not hear.", func(in inputs) float64 { return in.zou().REnt }},
		{"model.cost", inUnits, "paper's cost", "The paper's cost of the run's strategy at `cost.alpha` and `cost.beta`. Broadcast is cell grouping with one cell; hybrid has no formula.",
			func(in inputs) float64 { return in.zou().Cost(in.c.Grouping.Strategy) }},
		{"model.crossing_n", inPlain, "crossing n", "The messages per step above which entity grouping costs less than cell grouping.",
			func(in inputs) float64 { return in.zou().CrossingN() }},
		{"model.crossing_beta", inPlain, "crossing β", "The β above which cell grouping costs less, by equations 2 and 3.",
			func(in inputs) float64 { return in.zou().CrossingBeta() }},
		{"measured.cost", inUnits, "counted cost", "The same cost function at the same prices, over the receptions, joins and leaves that really happened.", inputs.countedCost},
	}...)
}

func bauerMetrics() []metric {
	return onlyIf(func(in inputs) bool { return in.isGame() && in.Groups.Count > 0 }, []metric{
		{"groups.count", inPlain, "groups (N)", "N: the mean number of groups with members.", func(in inputs) float64 { return in.Groups.Count }},
		{"groups.memberships", inPlain, "memberships (h)", "h: the groups that a player is in.", func(in inputs) float64 { return in.Groups.Memberships }},
		{"groups.size", inPlain, "group size (g)", "g = h·n / N.", func(in inputs) float64 { return in.bauer().Size() }},
		{"groups.switch_rate", inPlain, "switch rate (d)", "d: joins for each membership and period.", func(in inputs) float64 { return in.Groups.SwitchRate }},
		{"model.processing.player", inUnits, "player load by the tables", "`processing.player` by the tables.", func(in inputs) float64 { return in.tables().Player }},
		{"model.processing.provider", inUnits, "provider load by the tables", "`processing.provider` by the tables.", func(in inputs) float64 { return in.tables().Provider }},
		{"model.processing.total", inUnits, "total load by the tables", "`processing.total` by the tables.", func(in inputs) float64 { return in.tables().Total }},
	}...)
}
