package topology

import (
	"math"
	"slices"
)

// hopCounter runs breadth-first searches over flat arrays. Finding a centre
// can take hundreds, for which gonum's map-based graphs are too slow.
type hopCounter struct {
	first   []int32 // router r's neighbours are next[first[r]:first[r+1]]
	next    []int32
	hops    []int32 // from the last source; -1 where it does not reach
	reached []int32
}

func newHopCounter(n *Network) *hopCounter {
	count := len(n.Routers)
	h := &hopCounter{first: make([]int32, count+1), next: make([]int32, 2*len(n.Links)), hops: slices.Repeat([]int32{-1}, count)}
	for _, link := range n.Links {
		h.first[link.A]++
		h.first[link.B]++
	}
	for r := range count {
		h.first[r+1] += h.first[r]
	}
	for _, link := range slices.Backward(n.Links) {
		h.first[link.A]--
		h.first[link.B]--
		h.next[h.first[link.A]], h.next[h.first[link.B]] = int32(link.B), int32(link.A)
	}
	return h
}

func (h *hopCounter) neighbours(router int32) []int32 {
	return h.next[h.first[router]:h.first[router+1]]
}

// from fills in hops and returns the routers that the sources reach, nearest first.
func (h *hopCounter) from(sources ...int) []int32 {
	hops, queue := h.hops, h.reached[:0]
	for _, router := range h.reached {
		hops[router] = -1
	}
	for _, source := range sources {
		hops[source] = 0
		queue = append(queue, int32(source))
	}
	for i := 0; i < len(queue); i++ {
		further := hops[queue[i]] + 1
		for _, neighbour := range h.neighbours(queue[i]) {
			if hops[neighbour] < 0 {
				hops[neighbour] = further
				queue = append(queue, neighbour)
			}
		}
	}
	h.reached = queue
	return queue
}

// eccentricities brackets each router's hops to the router farthest from it.
// One search tightens every bracket, so few are needed: see Takes and Kosters,
// "Determining the Diameter of Small World Networks".
type eccentricities struct {
	*hopCounter
	routers      []int // the largest part, best connected first
	lower, upper []int32
}

func newEccentricities(n *Network) *eccentricities {
	e := &eccentricities{
		hopCounter: newHopCounter(n),
		routers:    n.Components()[0],
		lower:      make([]int32, len(n.Routers)),
		upper:      slices.Repeat([]int32{math.MaxInt32}, len(n.Routers)),
	}
	degree := func(router int) int { return len(e.neighbours(int32(router))) }
	slices.SortStableFunc(e.routers, func(a, b int) int { return degree(b) - degree(a) })
	// All routers of a ring are alike, which is the worst case for brackets.
	if degree(e.routers[0]) == 2 && degree(e.routers[len(e.routers)-1]) == 2 {
		for _, router := range e.routers {
			e.lower[router], e.upper[router] = int32(len(e.routers)/2), int32(len(e.routers)/2)
		}
	}
	return e
}

// measure makes one router's bracket exact and returns the router farthest from it.
func (e *eccentricities) measure(source int) int {
	reached := e.from(source)
	farthest := reached[len(reached)-1]
	exact := e.hops[farthest]
	for router, hops := range e.hops {
		if hops >= 0 {
			e.lower[router] = max(e.lower[router], hops, exact-hops)
			e.upper[router] = min(e.upper[router], exact+hops)
		}
	}
	return int(farthest)
}

func (e *eccentricities) centre() int {
	for {
		best := slices.MinFunc(e.routers, func(a, b int) int { return int(e.lower[a] - e.lower[b]) })
		if e.lower[best] == e.upper[best] {
			return best
		}
		e.measure(e.measure(best))
	}
}

// Centre returns the router of the largest part that has the fewest hops to
// the router farthest from it. Ties go to the most links, then the lowest index.
func (n *Network) Centre() int { return newEccentricities(n).centre() }

// Diameter returns the most hops between two routers of the largest part.
func (n *Network) Diameter() int {
	e := newEccentricities(n)
	centre := e.centre()
	inward := slices.Clone(e.from(centre))
	slices.Reverse(inward)
	depth := slices.Clone(e.hops)
	longest := slices.Max(e.lower)
	for _, router := range inward {
		// The routers that remain are at most this far apart, through the centre.
		if 2*depth[router] <= longest {
			break
		}
		if e.upper[router] <= longest {
			continue
		}
		// Measuring on the way out from the centre settles whole branches at once.
		for _, waypoint := range slices.Backward(e.pathInward(router, depth)) {
			if e.upper[router] > longest && e.lower[waypoint] < e.upper[waypoint] && e.lower[waypoint]+depth[router]-depth[waypoint] <= longest {
				e.measure(int(waypoint))
			}
		}
		if e.upper[router] > longest {
			e.measure(int(router))
			longest = max(longest, e.lower[router])
		}
	}
	return int(longest)
}

// pathInward returns the routers after this one on a way down to depth 0.
func (h *hopCounter) pathInward(router int32, depth []int32) (path []int32) {
	for depth[router] > 0 {
		router = slices.MinFunc(h.neighbours(router), func(a, b int32) int { return int(depth[a] - depth[b]) })
		path = append(path, router)
	}
	return path
}

// Spread returns k routers of the largest part: the centre, then each time the
// router farthest from those chosen. Once all are chosen the list repeats.
func (n *Network) Spread(k int) []int {
	if k <= 0 {
		return nil
	}
	hops := newHopCounter(n)
	chosen := []int{n.Centre()}
	distinct := len(hops.from(chosen[0]))
	for len(chosen) < min(k, distinct) {
		farthest := slices.Index(hops.hops, slices.Max(hops.hops))
		chosen = append(chosen, farthest)
		hops.addSource(int32(farthest))
	}
	for len(chosen) < k {
		chosen = append(chosen, chosen[len(chosen)-distinct])
	}
	return chosen
}

// addSource lowers hops wherever another source is nearer.
func (h *hopCounter) addSource(source int32) {
	h.hops[source] = 0
	for queue := []int32{source}; len(queue) > 0; queue = queue[1:] {
		for _, neighbour := range h.neighbours(queue[0]) {
			if further := h.hops[queue[0]] + 1; further < h.hops[neighbour] {
				h.hops[neighbour] = further
				queue = append(queue, neighbour)
			}
		}
	}
}
