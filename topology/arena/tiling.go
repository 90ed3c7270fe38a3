package arena

// Tiling divides the area into cells numbered from 0. It never changes, so
// parallel runs may share one.
type Tiling interface {
	// Cells returns the number of cells.
	Cells() int
	// Home returns the cell that holds a point.
	Home(p Point) int32
	// Within appends, in ascending order, the cells that a disc meets. They
	// include Home(p), and Home(q) for every q with p.Within(q, radius).
	Within(p Point, radius float64, into []int32) []int32
	// Outline returns a cell's corners, anticlockwise, cut to the area.
	Outline(cell int32) []Point
}

// Squares returns grid × grid square cells, numbered row by row from (0, 0).
func Squares(grid int) Tiling { return squares(grid) }

type squares int

func (s squares) Cells() int { return int(s * s) }

func (s squares) Home(p Point) int32 {
	return int32(slot(p.Y, int(s))*int(s) + slot(p.X, int(s)))
}

func (s squares) Within(p Point, radius float64, into []int32) []int32 {
	if radius <= 0 {
		return append(into, s.Home(p))
	}
	grid, side := int(s), 1/float64(s)
	radius += slack
	left, right := slot(p.X-radius, grid), slot(p.X+radius, grid)
	for row, top := slot(p.Y-radius, grid), slot(p.Y+radius, grid); row <= top; row++ {
		y := min(max(p.Y, float64(row)*side), float64(row+1)*side)
		for column := left; column <= right; column++ {
			x := min(max(p.X, float64(column)*side), float64(column+1)*side)
			if p.Within(Point{x, y}, radius) {
				into = append(into, int32(row*grid+column))
			}
		}
	}
	return into
}

func (s squares) Outline(cell int32) []Point {
	column, row, grid := float64(int(cell)%int(s)), float64(int(cell)/int(s)), float64(s)
	left, right, bottom, top := column/grid, (column+1)/grid, row/grid, (row+1)/grid
	return []Point{{left, bottom}, {right, bottom}, {right, top}, {left, top}}
}
