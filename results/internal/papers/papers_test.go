package papers

import (
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"graftsim/internal/testenv"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology/arena"
)

func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s = %v, want %v", name, got, want)
	}
}

func randomBauer(rng *rand.Rand) Bauer {
	price := func() float64 { return 0.1 + 3*rng.Float64() }
	return Bauer{
		Groups: measure.Groups{Players: float64(100 + rng.IntN(900)), Count: float64(4 + rng.IntN(40)), Memberships: 1 + price(), SwitchRate: rng.Float64()},
		Cost:   setup.Cost{InputProcessing: price(), Correlation: price(), InputMessage: price(), UpdateMessage: price()},
	}
}

// The code follows the tables' left-hand sides; these are the totals that section V prints.
func TestBauerEqualsThePrintedTotals(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		b := randomBauer(rng)
		n, N, h, d, g := b.Players, b.Count, b.Memberships, b.SwitchRate, b.Size()
		fi, fc, fin, fu := b.InputProcessing, b.Correlation, b.InputMessage, b.UpdateMessage
		upkeep := d * (g*fu + N*fin + g*h*(fu+(g-1)*fc/2))
		near(t, "equation 1", b.Costs(ServerCentral).Total, n*(fin+fu+fi)+N*fc*g*(g-1)/2+n*(fu+fin), 1e-12)
		near(t, "equation 2", b.Costs(ServerLocal).Total, 2*n*fu+N*fc*g*(g-1)/2+n*(2*fu+fi), 1e-12)
		near(t, "equations 3 and 6", b.Costs(PeersLocal).Player, (g-1)*h*(2*fu+fc*g/2)+fi+upkeep, 1e-12)
		near(t, "equations 4 and 6", b.Costs(PeersDistributed).Player, (g-1)*h*(fu+fin+fi*g/(g-1)+fc*g/2)+upkeep, 1e-12)
		near(t, "equations 7 and 8", b.Costs(Federated).Player, h*(fu*(g+1)+fc*(g-1)*g/2)+fi+d*h*(fin+g*fu+fc*g*(g-1)/2), 1e-12)
		near(t, "equation 9", b.Costs(Federated).Provider, N*fu*g*(g+1)+d*N*fu*g+d*N*fin, 1e-12)

		b.Correlation = b.ProviderCrossing(ServerLocal)
		near(t, "the server at the crossing", b.Costs(ServerLocal).Provider, b.Costs(Federated).Provider, 1e-9)
	}
}

func TestMulticastSendsOnce(t *testing.T) {
	b := Bauer{measure.Groups{Players: 60, Count: 12, Memberships: 2}, setup.Cost{UpdateMessage: 1}, true}
	near(t, "a peer", b.Costs(PeersLocal).Player, 2*(1+9), 0)
	near(t, "the reflectors", b.Costs(Federated).Provider, 12*(10+10), 0)
}

func TestBestCountIsInsideForPeersAndLargestForAServer(t *testing.T) {
	b := Bauer{Groups: measure.Groups{Players: 1000, Count: 16, Memberships: 2, SwitchRate: 0.05}, Cost: setuptest.Default().Cost}
	total := func(c Costs) float64 { return c.Total }
	if got := b.BestCount(ServerLocal, total); got != 1000 {
		t.Errorf("a server's best N = %d, want 1000", got)
	}
	if got := b.BestCount(PeersLocal, total); got < 100 || got > 600 {
		t.Errorf("peers' best N = %d, want a few hundred", got)
	}
}

func TestCostsAreEqualAtTheCrossings(t *testing.T) {
	z := Zou{Counts{0.5, 0.6, 36, 2.2, 2.3, 14}, 10, 0.7, 3}
	atN, atBeta, atPrinted := z, z, z
	atN.N, atBeta.Beta, atPrinted.Beta = z.CrossingN(), z.CrossingBeta(), z.PrintedCrossingBeta()
	near(t, "entity at the crossing n", atN.Entity(), atN.Cell(), 1e-12)
	near(t, "entity at the crossing beta", atBeta.Entity(), atBeta.Cell(), 1e-12)
	if atPrinted.Entity() < 1.5*atPrinted.Cell() {
		t.Errorf("at the printed beta the costs are %v and %v, which should be far apart", atPrinted.Cell(), atPrinted.Entity())
	}
}

func TestSampleMatchesTheClosedForm(t *testing.T) {
	for _, r := range []float64{0.03, 0.2, 0.7} {
		c := setuptest.Default()
		c.Game.Players, c.Game.Vision = 5000, arena.Constant(r)
		counts := NewSample(&c).Dynamic(arena.Squares(1))
		near(t, "R_ent", counts.REnt, 4999*(math.Pi*r*r-8*r*r*r/3+r*r*r*r/2), 0.02)
		near(t, "R_cell", counts.RCell, 5000, 1e-9)
	}
}

func TestSampleMatchesIndependentCounts(t *testing.T) {
	text, err := os.ReadFile(testenv.Shared(t, "oracle", "grouping.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		var row []float64
		for _, field := range strings.Fields(line) {
			x, _ := strconv.ParseFloat(field, 64) // a move of "static" is 0
			row = append(row, x)
		}
		c := setuptest.Default()
		c.Game.Players, c.Game.Vision, c.Game.Movement.Move = int(row[0]), arena.Constant(row[2]), arena.Constant(row[3])
		count := NewSample(&c).Dynamic
		if row[3] == 0 {
			count = NewSample(&c).Static
		}
		got := count(arena.Squares(int(row[1])))
		for i, value := range []float64{got.JCell, got.LCell, got.RCell, got.JEnt, got.LEnt, got.REnt} {
			near(t, line, value, row[4+i], 0.02)
		}
	}
}

func TestBestGridsBeatTheirNeighbours(t *testing.T) {
	c := setuptest.Default()
	sample := NewSample(&c)
	cell, entity := sample.BestGrids(&c)
	at := func(grid int) Zou { return NewZou(&c, sample.Dynamic(arena.Squares(grid))) }
	if best := at(cell).Cell(); best > at(cell/2).Cell() || best > at(cell*2).Cell() {
		t.Errorf("grid %d is not the best for cells", cell)
	}
	if best := at(entity).Entity(); best > at(entity/2).Entity() || best > at(entity*2).Entity() {
		t.Errorf("grid %d is not the best for entities", entity)
	}
}

// With wide vision the cost is flat around its least, so sampling noise would pick the grid.
// The margin of cells costs about 4400/grid here, and joins and leaves 0.00437·grid².
func TestBestGridIsNotPickedByNoise(t *testing.T) {
	c := setuptest.Default()
	c.Game.Vision, c.Game.Movement.Move = arena.Constant(0.5), arena.Constant(0.005)
	cell, _ := NewSample(&c).BestGrids(&c)
	near(t, "the best grid", float64(cell), math.Cbrt(4400/(2*0.00437)), 0.12)
}
