package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/results/internal/format"
	"graftsim/results/internal/papers"
	"graftsim/topology/arena"
)

// Model is both papers' formulas worked out for one scenario. It marshals to JSON.
type Model struct{ prediction }

type prediction struct {
	Format int             `json:"format"`
	Zou    zouPrediction   `json:"zou"`
	Bauer  bauerPrediction `json:"bauer"`
}

// number is null in JSON where a formula has no value.
type number float64

func (n number) MarshalJSON() ([]byte, error) { return format.AppendJSON(nil, float64(n)), nil }

func (n number) String() string { return format.Significant(float64(n), 4) }

// rough shows a sampled number to no more figures than it is good for.
func (n number) rough() string { return format.Significant(float64(n), 3) }

type zouPrediction struct {
	Players        int      `json:"players"`
	Grid           int      `json:"grid"`
	Messages       int      `json:"messages_per_step"`
	Alpha          number   `json:"alpha"`
	Beta           number   `json:"beta"`
	Static         zouCosts `json:"static"`
	Dynamic        zouCosts `json:"dynamic"`
	PrintedBeta    number   `json:"dynamic_crossing_beta_as_printed"`
	BestCellGrid   int      `json:"best_grid_cell"`
	BestEntityGrid int      `json:"best_grid_entity"`
}

type zouCosts struct {
	JCell        number `json:"j_cell"`
	LCell        number `json:"l_cell"`
	RCell        number `json:"r_cell"`
	JEnt         number `json:"j_ent"`
	LEnt         number `json:"l_ent"`
	REnt         number `json:"r_ent"`
	Broadcast    number `json:"cost_broadcast"`
	Cell         number `json:"cost_cell"`
	Entity       number `json:"cost_entity"`
	CrossingN    number `json:"crossing_n"`
	CrossingBeta number `json:"crossing_beta"`
}

type bauerPrediction struct {
	GroupsFrom       string      `json:"groups_from"`
	Groups           number      `json:"groups"`
	Memberships      number      `json:"memberships"`
	Size             number      `json:"group_size"`
	SwitchRate       number      `json:"switch_rate"`
	Forms            []formCosts `json:"forms"`
	BestForReflector int         `json:"best_groups_for_reflectors"`
	PrintedCrossing  number      `json:"provider_crossing_correlation_as_printed"`
	CentralCrossing  number      `json:"provider_crossing_correlation_central"`
	LocalCrossing    number      `json:"provider_crossing_correlation_local"`
	ServerInput      number      `json:"server_local_less_central"`
	PeerInput        number      `json:"peer_local_less_distributed"`
	PrintedPeerInput number      `json:"peer_local_less_distributed_as_printed"`
}

type formCosts struct {
	Kind       string          `json:"kind"`
	Input      setup.Input     `json:"input"`
	Transport  setup.Transport `json:"transport"`
	Player     number          `json:"player"`
	Provider   number          `json:"provider"`
	Total      number          `json:"total"`
	BestGroups int             `json:"best_groups"`
}

// Predict works out the formulas without simulating. It fails for a script, which has no game.
func Predict(c *setup.Config) (*Model, error) {
	if c.Script != nil {
		return nil, errors.New("script.file: the papers' formulas describe a game, and this scenario is a script")
	}
	sample, tiling := papers.NewSample(c), papers.Tiling(c, c.Grouping.Grid)
	static, dynamic := papers.NewZou(c, sample.Static(tiling)), papers.NewZou(c, sample.Dynamic(tiling))
	staticAll, dynamicAll := papers.NewZou(c, sample.Static(arena.Squares(1))),
		papers.NewZou(c, sample.Dynamic(arena.Squares(1)))
	zou := zouPrediction{
		Players: c.Game.Players, Grid: c.Grouping.Grid, Messages: c.Game.MessagesPerStep, Alpha: number(c.Cost.Alpha),
		Beta:   number(c.Cost.Beta),
		Static: priceCounts(static, staticAll), Dynamic: priceCounts(dynamic, dynamicAll),
		PrintedBeta: number(dynamic.PrintedCrossingBeta()),
	}
	zou.BestCellGrid, zou.BestEntityGrid = sample.BestGrids(c)

	groups, from := measure.Groups{Players: float64(c.Game.Players), Count: 1, Memberships: 1}, "one group for all"
	switch g := c.Grouping; g.Strategy {
	case setup.Broadcast:
	case setup.Random:
		groups.Count, groups.Memberships, groups.SwitchRate, from = float64(g.Groups), float64(g.Memberships),
			g.SwitchRate, "the random groups"
	default:
		groups.Memberships, from = static.JCell, "the cells' groups"
		groups.Count = min(float64(tiling.Cells()), groups.Memberships*groups.Players)
		groups.SwitchRate = dynamic.JCell / static.JCell / dynamic.N
	}
	return &Model{prediction{summaryFormat, zou, predictBauer(papers.Bauer{Groups: groups, Cost: c.Cost}, from)}}, nil
}

func priceCounts(z, broadcast papers.Zou) zouCosts {
	return zouCosts{
		number(z.JCell), number(z.LCell), number(z.RCell), number(z.JEnt), number(z.LEnt), number(z.REnt),
		number(broadcast.Cell()), number(z.Cell()), number(z.Entity()), number(z.CrossingN()), number(z.CrossingBeta()),
	}
}

func predictBauer(b papers.Bauer, from string) bauerPrediction {
	p := bauerPrediction{
		GroupsFrom: from, Groups: number(b.Count), Memberships: number(b.Memberships), Size: number(b.Size()),
		SwitchRate:       number(b.SwitchRate),
		BestForReflector: b.BestCount(papers.Federated, func(c papers.Costs) float64 { return c.Provider }),
		PrintedCrossing:  number(2 * b.UpdateMessage),
		CentralCrossing:  number(b.ProviderCrossing(papers.ServerCentral)),
		LocalCrossing:    number(b.ProviderCrossing(papers.ServerLocal)),
		ServerInput:      number(b.Costs(papers.ServerLocal).Provider - b.Costs(papers.ServerCentral).Provider),
		PeerInput:        number(b.Costs(papers.PeersLocal).Player - b.Costs(papers.PeersDistributed).Player),
		PrintedPeerInput: number(b.PrintedPeerInputDifference()),
	}
	add := func(transport setup.Transport, forms ...papers.Form) {
		b.Multicast = transport == setup.IPMulticast
		for _, form := range forms {
			costs, best := b.Costs(form), b.BestCount(form, func(c papers.Costs) float64 { return c.Total })
			p.Forms = append(p.Forms, formCosts{form.Kind, form.Input, transport, number(costs.Player),
				number(costs.Provider), number(costs.Total), best})
		}
	}
	add(setup.Unicast, papers.ServerCentral, papers.ServerLocal, papers.PeersLocal, papers.PeersDistributed,
		papers.Federated)
	add(setup.IPMulticast, papers.PeersLocal, papers.PeersDistributed)
	return p
}

// MarshalJSON writes every figure that Text shows, unrounded.
func (m *Model) MarshalJSON() ([]byte, error) { return json.Marshal(m.prediction) }

// Text is the model for a terminal.
func (m *Model) Text() string { return m.Zou.text() + "\n" + m.Bauer.text() }

func (z zouPrediction) text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Zou, Ammar and Diot: %d players, grid %d, n = %d, α = %s, β = %s\n", z.Players, z.Grid,
		z.Messages, z.Alpha, z.Beta)
	out.WriteString("For each player and step; the counts are sampled from positions, to within 1 or 2%.\n\n")
	rows := [][]string{{"model", "J_cell", "L_cell", "R_cell", "J_ent", "L_ent", "R_ent", "broadcast", "cell",
		"entity"}, {"static"}, {"dynamic"}}
	for i, c := range []zouCosts{z.Static, z.Dynamic} {
		for _, n := range []number{c.JCell, c.LCell, c.RCell, c.JEnt, c.LEnt, c.REnt, c.Broadcast, c.Cell, c.Entity} {
			rows[i+1] = append(rows[i+1], n.rough())
		}
	}
	out.WriteString(format.Align(rows, 1) + `
  cell   = n·R_cell + β(J_cell + L_cell); broadcast is the same with one cell
  entity = n·R_ent + α·R_cell + β(J_cell + L_cell + J_ent + L_ent)

`)
	out.WriteString(format.Bullets(
		fmt.Sprintf("Entity grouping is cheaper above n = %s (static) and n = %s (dynamic).",
			z.Static.CrossingN.rough(), z.Dynamic.CrossingN.rough()),
		fmt.Sprintf("Cell grouping is cheaper above β = %s (static) and β = %s (dynamic, by equations 2 and 3). "+
			"The formula printed in section 6 divides by J_cell + L_cell and gives %s.",
			z.Static.CrossingBeta.rough(), z.Dynamic.CrossingBeta.rough(), z.PrintedBeta.rough()),
		fmt.Sprintf("The dynamic cost is least near grid %d for cell grouping and grid %d for entity grouping.",
			z.BestCellGrid, z.BestEntityGrid),
	))
	return out.String()
}

func (b bauerPrediction) text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Bauer et al., with %s: N = %s, h = %s, g = %s, d = %s\n", b.GroupsFrom, b.Groups, b.Memberships,
		b.Size, b.SwitchRate)
	out.WriteString("Processing units for each period, maintenance included. The best N lets d grow as √N.\n\n")
	rows := [][]string{{"architecture", "input", "transport", "player", "provider", "total", "best N"}}
	for _, f := range b.Forms {
		rows = append(rows, []string{f.Kind, string(f.Input), string(f.Transport), f.Player.String(),
			f.Provider.String(), f.Total.String(), fmt.Sprint(f.BestGroups)})
	}
	out.WriteString(format.Align(rows, 3) + "\n")
	out.WriteString(format.Bullets(
		fmt.Sprintf("Reflectors cost the provider less than a server above f_c = %s (central input) or %s (local). "+
			"The rule printed in section V.B, f_c/2 = f_u, gives %s.", b.CentralCrossing, b.LocalCrossing,
			b.PrintedCrossing),
		fmt.Sprintf("The reflectors alone cost least at N = %d.", b.BestForReflector),
		fmt.Sprintf("For the server, local less central input is %s; above 0, central is cheaper.", b.ServerInput),
		fmt.Sprintf("For a peer, local less distributed input is %s; above 0, distributed is cheaper. "+
			"The formula printed in section V.E gives %s.", b.PeerInput, b.PrintedPeerInput),
	))
	return out.String()
}
