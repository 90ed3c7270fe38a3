package arena

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"graftsim/internal/testenv"
)

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 7)) }

// awkwardPoint often lies on the edge of a cell or of the area.
func awkwardPoint(rng *rand.Rand) Point {
	if rng.IntN(2) == 0 {
		return Point{float64(rng.IntN(11)) / 10, float64(rng.IntN(11)) / 10}
	}
	return Point{rng.Float64(), rng.Float64()}
}

func TestTilingsCoverWhatIsVisible(t *testing.T) {
	rng := seeded(1)
	for _, grid := range []int{1, 2, 3, 7, 10, 30} {
		for _, tiling := range []Tiling{Squares(grid), Hexagons(grid)} {
			for range 300 {
				p, radius := awkwardPoint(rng), []float64{0, 0.1, 0.3, rng.Float64()}[rng.IntN(4)]
				cells := tiling.Within(p, radius, nil)
				if !slices.IsSorted(cells) || !slices.Contains(cells, tiling.Home(p)) || int(slices.Max(cells)) >= tiling.Cells() {
					t.Fatalf("%T %d: cells %v around %v", tiling, grid, cells, p)
				}
				for range 100 {
					if q := awkwardPoint(rng); p.Within(q, radius) && !slices.Contains(cells, tiling.Home(q)) {
						t.Fatalf("%T %d: %v sees %v within %v, but not its cell", tiling, grid, p, q, radius)
					}
				}
			}
		}
	}
}

func TestCellsMatchTheirOutlines(t *testing.T) {
	const grid, radius = 6, 0.15
	rng := seeded(2)
	for _, tiling := range []Tiling{Squares(grid), Hexagons(grid)} {
		total, largest := 0.0, 0.0
		for cell := range int32(tiling.Cells()) {
			outline, area := tiling.Outline(cell), 0.0
			for i, a := range outline {
				b := outline[(i+1)%len(outline)]
				area += (a.X*b.Y - b.X*a.Y) / 2
				if inner := a.Towards(outline[(i+2)%len(outline)], 0.1).Towards(b, 0.1); tiling.Home(inner) != cell {
					t.Errorf("%T: %v is inside cell %d, but its home is %d", tiling, inner, cell, tiling.Home(inner))
				}
			}
			for range 50 {
				p, nearest := awkwardPoint(rng), math.Inf(1)
				for i := range 100 * len(outline) {
					edge := outline[i/100].Towards(outline[(i/100+1)%len(outline)], float64(i%100)/100)
					nearest = min(nearest, math.Sqrt(p.squaredDistance(edge)))
				}
				if nearest > radius+1e-3 && slices.Contains(tiling.Within(p, radius, nil), cell) {
					t.Errorf("%T: cell %d is listed for %v but is %v away", tiling, cell, p, nearest)
				}
			}
			total, largest = total+area, max(largest, area)
		}
		if math.Abs(total-1) > 1e-9 || math.Abs(largest*grid*grid-1) > 1e-9 {
			t.Errorf("%T: total area %v, largest cell %v", tiling, total, largest)
		}
	}
}

// memberships is the naive twin of Index and Census.
func memberships(tiling Tiling, vision []float64, poses []Pose) (cells, entities map[[2]int32]bool, heard int64) {
	cells, entities = map[[2]int32]bool{}, map[[2]int32]bool{}
	for i, p := range poses {
		if !p.Present {
			continue
		}
		for _, cell := range tiling.Within(p.Point, vision[i], nil) {
			cells[[2]int32{int32(i), cell}] = true
		}
		for j, q := range poses {
			if q.Present && cells[[2]int32{int32(i), tiling.Home(q.Point)}] {
				heard++
			}
			if q.Present && i != j && p.Within(q.Point, vision[i]) {
				entities[[2]int32{int32(i), int32(j)}] = true
			}
		}
	}
	return cells, entities, heard
}

func onlyIn(a, b map[[2]int32]bool) (count int64) {
	for pair := range a {
		if !b[pair] {
			count++
		}
	}
	return count
}

func TestCensusMatchesNaiveTwin(t *testing.T) {
	rng, tiling := seeded(3), Hexagons(8)
	vision, poses := make([]float64, 150), make([]Pose, 150)
	for i := range vision {
		vision[i] = []float64{0, 0.1, rng.Float64() / 4}[i%3]
	}
	census := NewCensus(tiling, vision)
	var oldCells, oldEntities map[[2]int32]bool
	for step := range 20 {
		var present int64
		for i := range poses {
			if rng.IntN(3) == 0 {
				poses[i] = Pose{awkwardPoint(rng), rng.IntN(5) > 0}
			}
			if poses[i].Present {
				present++
			}
		}
		cells, entities, heard := memberships(tiling, vision, poses)
		want := Counts{present, onlyIn(cells, oldCells), onlyIn(oldCells, cells), heard, onlyIn(entities, oldEntities), onlyIn(oldEntities, entities), int64(len(entities))}
		if got := census.Step(poses); got != want {
			t.Fatalf("step %d: got %+v, want %+v", step, got, want)
		}
		oldCells, oldEntities = cells, entities
	}
}

func TestCensusMatchesMonteCarlo(t *testing.T) {
	text, err := os.ReadFile(testenv.Shared(t, "oracle", "grouping.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		var cells []float64
		for _, cell := range strings.Fields(strings.Replace(row, "static", "0", 1)) {
			value, err := strconv.ParseFloat(cell, 64)
			if err != nil {
				t.Fatal(err)
			}
			cells = append(cells, value)
		}
		players, movement := int(cells[0]), DefaultMovement()
		movement.Move = Constant(cells[3])
		var sum Counts
		for seed := range 60 {
			walk := movement.Start(players, time.Second, seeded(seed))
			census := NewCensus(Squares(int(cells[1])), slices.Repeat(cells[2:3], players))
			counts := census.Step(walk.Next())
			if cells[3] > 0 {
				counts = census.Step(walk.Next())
			}
			sum.Add(counts)
		}
		for i, total := range []int64{sum.CellJoins, sum.CellLeaves, sum.CellReceptions, sum.EntityJoins, sum.EntityLeaves, sum.EntityReceptions} {
			if got, want := float64(total)/float64(sum.Players), cells[4+i]; math.Abs(got-want) > 0.02*want {
				t.Errorf("%s: column %d is %.4g", row, 4+i, got)
			}
		}
	}
}

func TestDistributionsHaveTheirExpectedMean(t *testing.T) {
	rng := seeded(4)
	for _, d := range []Distribution{Constant(0.1), Uniform(0.05, 0.2), Normal(0.05, 0.1), Normal(0.1, 0)} {
		const draws = 50_000
		mean, least := 0.0, 1.0
		for range draws {
			value := d.Draw(rng)
			mean, least = mean+value/draws, min(least, value)
		}
		if least < 0 || math.Abs(mean/d.Expected()-1) > 0.01 {
			t.Errorf("%v: least %v, mean %v, expected %v", d, least, mean, d.Expected())
		}
	}
}

func TestModelsKeepToTheAreaAndTheirSpeed(t *testing.T) {
	for model := range models {
		m := DefaultMovement()
		m.Model, m.Placement, m.Pause, m.Stay, m.CrowdDuration = model, PlaceNormal, time.Second, 20*time.Second, 30*time.Second
		walk, twin := m.Start(41, time.Second, seeded(5)), m.Start(41, time.Second, seeded(5))
		var before []Pose
		travelled := 0.0
		for step := range 200 {
			poses := walk.Next()
			if !slices.Equal(poses, twin.Next()) {
				t.Fatalf("%s does not repeat", model)
			}
			for i, was := range before {
				p := poses[i]
				if !p.Present || min(p.X, p.Y) < 0 || max(p.X, p.Y) > 1 || !p.Within(was.Point, 0.02+1e-9) {
					t.Fatalf("%s, step %d: from %v to %v", model, step, was, p)
				}
				travelled += math.Sqrt(p.squaredDistance(was.Point))
			}
			before = slices.Clone(poses)
		}
		if mean := travelled / 41 / 199; mean < 0.012 {
			t.Errorf("%s: the mean step is %v", model, mean)
		}
	}
}

func TestCrowding(t *testing.T) {
	// Even play gives 5.7 visible players.
	for _, c := range []struct {
		model       Model
		step        int
		least, most float64
	}{{RandomWalk, 50, 5, 6.5}, {Hotspots, 0, 25, 120}, {Hotspots, 200, 20, 120}, {FlashCrowd, 10, 5, 6.5}, {FlashCrowd, 60, 70, 140}, {FlashCrowd, 120, 5, 6.5}, {Parties, 0, 7, 12}} {
		m := DefaultMovement()
		m.Model, m.CrowdDuration = c.model, 60*time.Second
		walk := m.Start(200, time.Second, seeded(6))
		for range c.step {
			walk.Next()
		}
		counts := NewCensus(Squares(1), slices.Repeat([]float64{0.1}, 200)).Step(walk.Next())
		if got := float64(counts.EntityReceptions) / 200; got < c.least || got > c.most {
			t.Errorf("%v: each player sees %v", c, got)
		}
	}
}

func TestLoggingInAndOut(t *testing.T) {
	m := DefaultMovement()
	always := m.Start(500, time.Second, seeded(7))
	m.Online, m.Offline = 60*time.Second, 20*time.Second
	walk, before := m.Start(500, time.Second, seeded(7)), make([]Pose, 500)
	online, logouts := 0.0, 0.0
	for range 400 {
		paths := always.Next()
		for i, pose := range walk.Next() {
			if pose.Point != paths[i].Point {
				t.Fatal("logging out changed a path")
			}
			if pose.Present {
				online++
			} else if before[i].Present {
				logouts++
			}
			before[i] = pose
		}
	}
	if share, session := online/500/400, online/logouts; math.Abs(share-0.75) > 0.02 || math.Abs(session-60) > 5 {
		t.Errorf("%v are online, for %v s at a time", share, session)
	}
}

func BenchmarkCrowd(b *testing.B) {
	for players, radius := range map[int]float64{500: 0.1, 10_000: 0.022} {
		vision := slices.Repeat([]float64{radius}, players)
		walk, census := DefaultMovement().Start(players, time.Second, seeded(8)), NewCensus(Squares(int(1/radius)), vision)
		b.Run(fmt.Sprint("step/", players), func(b *testing.B) {
			for b.Loop() {
				census.Step(walk.Next())
			}
		})
	}
}

func TestCountsAddUp(t *testing.T) {
	sum := Counts{1, 2, 3, 4, 5, 6, 7}
	sum.Add(Counts{10, 20, 30, 40, 50, 60, 70})
	if want := (Counts{11, 22, 33, 44, 55, 66, 77}); sum != want {
		t.Errorf("the sum is %+v, want %+v", sum, want)
	}
}

func TestSquaresAreNumberedRowByRowAndAHexagonIsCentred(t *testing.T) {
	for p, want := range map[Point]int32{{0, 0}: 0, {0.3, 0.1}: 1, {0.1, 0.3}: 4, {0.25, 0.5}: 9, {1, 1}: 15} {
		if got := Squares(4).Within(p, 0, nil); !slices.Equal(got, []int32{want}) {
			t.Errorf("%v is in cells %v, want %d", p, got, want)
		}
	}
	tiling, middle := Hexagons(4), Point{}
	for _, corner := range tiling.Outline(tiling.Home(Point{0.5, 0.5})) {
		middle = middle.plus(corner.scaled(1.0 / 6))
	}
	if !near(middle, Point{0.5, 0.5}) {
		t.Errorf("the middle cell is centred on %v", middle)
	}
}
