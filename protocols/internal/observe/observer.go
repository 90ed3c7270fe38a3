// Package observe measures a run: bytes by their fate, deliveries and the cause
// of each miss, the time that joins take, and the trace. It alone sees
// everything, and nothing simulated reads from it.
//
// While a window runs, each lane writes to a Recorder of its own: whole numbers,
// which add up the same in any order, and records. Between windows the Observer
// takes the records in an order that the lanes cannot change.
package observe

import (
	"cmp"
	"math"
	"slices"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

// Network is the network as the Observer reads it between windows.
type Network interface {
	Locate(node.HostID) node.Address
	// TreeSource is the source by which the multicast protocol knows a host's packets.
	TreeSource(node.HostID) node.HostID
	Upstream(root, at node.RouterID) node.Port
	// Peer is the far end of a link. On a LAN its router is None.
	Peer(Place) Place
	// Down reports whether a port has failed or, if that is None, the router.
	Down(Place) bool
	Links(node.RouterID) node.Port
	// Listens reports whether a router knows of members on one of its LANs.
	Listens(Place, node.Group) bool
	Forwarder(node.RouterID) node.Forwarder
	// Cached returns the routers' caches for a source and a group, in the room of an earlier answer, which may be nil.
	Cached(source node.HostID, g node.Group, reused CachedTree) CachedTree
	Line(node.HostID) Line
	// Transit follows the converged route. Any lane may call it.
	Transit(from, to node.RouterID) Transit
	// Each calls job for every lane, on several threads if there are enough items.
	Each(job func(lane int), items int)
}

// Place is a router's port.
type Place struct {
	Router node.RouterID
	Port   node.Port
}

func (p Place) key() int64 { return int64(p.Router)<<32 | int64(uint32(p.Port)) }

// Observer is one run's measurements.
type Observer struct {
	Span
	// Rendezvous is the root of shared trees, or None.
	Rendezvous node.RouterID

	config    *setup.Config
	net       Network
	numbering node.Numbering
	recorders []*Recorder
	now       time.Duration
	err       error

	hosts   []host
	cohorts []cohort
	direct  directRoutes
	lines   []Line // by host
	merged  []record
	full    flat.Map[node.RouterID, bool] // the routers whose tables have had no room for an entry

	beliefs
	memberships
	disturbances
	joins
	occupancy
	tracer
	checks
	incomplete []*Update
	outages    measure.Histogram // those that have ended
}

// Position is where a lane is. Its owner keeps it current.
type Position struct {
	Now  time.Duration
	Unit int32
}

// Recorder is where one lane writes.
type Recorder struct {
	*Span
	at       *Position
	observer *Observer

	traffic
	deliveries
	detours
	records  []record
	byGroup  [][]record  // by the lane that will time their group's joins
	openings [][]opening // likewise
	entries  []entryChange
	notes    []Note
	ids      []node.Traced
	checked  []*Journey
	failure  *failure
	busy     int // counted packets and updates begun, less those ended
	waiting  int // the same for counted joins and leaves that have yet to take effect

	joinLatency, leaveLatency measure.Histogram
}

// record is something that the Observer must take in order.
type record struct {
	Position
	kind   recordKind
	flag   bool
	host   node.HostID
	source node.HostID
	group  node.Group
	place  Place
	event  *node.Traced
}

type recordKind uint8

const (
	joined recordKind = iota
	left
	updated
	rerouted // host is the root
	refused
	openedToAll
	multicast
	hostJoined
	hostLeft // flag: it was the last member on a LAN that is being forwarded to
	silenced
	switched
)

func comparePositions(a, b Position) int {
	if a.Now != b.Now {
		return cmp.Compare(a.Now, b.Now)
	}
	return cmp.Compare(a.Unit, b.Unit)
}

// sortRecords keeps each unit's records in their order, since all are in one Recorder.
func sortRecords(records []record) {
	if len(records) > 1 {
		slices.SortStableFunc(records, func(a, b record) int { return comparePositions(a.Position, b.Position) })
	}
}

// New returns the observer of a network with these hosts and this many groups, and a Recorder for each position.
func New(c *setup.Config, net Network, hosts []Host, groups int, positions []*Position, sink event.Sink) *Observer {
	o := &Observer{Rendezvous: node.None, config: c, net: net, numbering: node.Numbering{Routers: int32(len(c.Network.Routers))}}
	o.Span = Span{Zero: math.MaxInt64, Start: math.MaxInt64, End: math.MaxInt64, tracing: sink != nil}
	o.sink, o.disturbedAt = sink, math.MinInt64
	o.members, o.groups, o.shards = make([]int32, groups), make([]*group, groups), make([]shard, len(positions))
	o.timeJoins = o.timeJoinsOf
	o.beliefs = newBeliefs(c)
	o.placeHosts(hosts)
	o.direct = make(directRoutes, len(c.Network.Routers))
	for h := range o.hosts {
		o.lines = append(o.lines, net.Line(node.HostID(h)))
	}
	for _, at := range positions {
		r := &Recorder{Span: &o.Span, at: at, observer: o, byGroup: make([][]record, len(positions))}
		r.openings = make([][]opening, len(positions))
		r.game = c.Script == nil
		r.cohorts = make([]*received, len(o.cohorts))
		o.recorders = append(o.recorders, r)
	}
	return o
}

// Recorder returns a lane's.
func (o *Observer) Recorder(lane int) *Recorder { return o.recorders[lane] }

// EndWindow takes in what the lanes have recorded. It returns the first error of the run.
func (o *Observer) EndWindow(now time.Duration) error {
	o.now = now
	records := o.merged[:0]
	for _, r := range o.recorders {
		if len(r.records) > 0 {
			records, r.records = append(records, r.records...), r.records[:0]
		}
	}
	sortRecords(records)
	for i := range records {
		switch r := &records[i]; r.kind {
		case rerouted, refused:
			o.noteDisturbance(r)
		case openedToAll:
			o.reroutedAt, o.recheckAll = r.Now, true
		default:
			o.noteMembership(r)
		}
	}
	o.merged = records
	o.followJoins()
	o.followEntries()
	o.blameMisses()
	o.checkJourneys()
	o.flushTrace()
	return o.err
}

// Busy reports whether any counted packet or update is under way.
func (o *Observer) Busy() bool { return o.sum(func(r *Recorder) int { return r.busy }) > 0 }

// Waiting reports whether a counted join or leave has yet to take effect.
func (o *Observer) Waiting() bool { return o.sum(func(r *Recorder) int { return r.waiting }) > 0 }

func (o *Observer) sum(of func(*Recorder) int) (total int) {
	for _, r := range o.recorders {
		total += of(r)
	}
	return total
}

// Outcome adds up what has been recorded. Joins, leaves and outages that are still open count with the time that they have lasted.
func (o *Observer) Outcome() *measure.Outcome {
	out := &measure.Outcome{Series: o.emptySeries(), Faults: slices.Clone(o.faults)}
	o.abandonJoins()
	for _, r := range o.recorders {
		r.addTraffic(out)
		r.addDeliveries(out)
		out.JoinLatency.Merge(&r.joinLatency)
		out.LeaveLatency.Merge(&r.leaveLatency)
	}
	o.addLatencySums(out)
	o.addDetours(out)
	o.addCohorts(out)
	o.addOutages(out)
	o.addOccupancy(out)
	return out
}

// Span is the run's times, on the simulation's clock.
type Span struct {
	Zero       time.Duration // the start of the warm-up
	Start, End time.Duration // the measured time
	slice      time.Duration
	tracing    bool
}

// seriesSlices is how many slices the time series has at most.
const seriesSlices = 80

// Begin sets the run's time 0. Before it, as while routes settle, nothing is counted.
func (o *Observer) Begin(zero time.Duration) {
	c := o.config
	o.Zero, o.Start, o.End = zero, zero+c.Warmup, zero+c.End()
	o.slice = (c.End() + seriesSlices - 1) / seriesSlices
	if step := c.Game.Step; c.Script == nil && c.End() >= 10*step {
		o.slice = (o.slice + step - 1) / step * step // whole steps, or the pause in each would look like a trend
	}
	o.disturbances = disturbances{disturbedAt: math.MinInt64}
}

func (o *Observer) emptySeries() (series []measure.Sample) {
	for at, end := time.Duration(0), o.config.End(); at < end; at += o.slice {
		series = append(series, measure.Sample{Start: at, Length: min(o.slice, end-at)})
	}
	return series
}

// SliceEnds returns when each slice of the time series ends, at which EndSlice must be called.
func (o *Observer) SliceEnds() (ends []time.Duration) {
	for _, s := range o.emptySeries() {
		ends = append(ends, o.Zero+s.Start+s.Length)
	}
	return ends
}

// Measures reports whether what begins at a time is counted.
func (s *Span) Measures(at time.Duration) bool { return at >= s.Start && at < s.End }

// Tracing reports whether events are wanted.
func (s *Span) Tracing() bool { return s.tracing }

// period is a slice of the time series, or what lies outside it, and whether it is counted.
type period uint8

const periods = 2 * (seriesSlices + 1)

func (s *Span) periodOf(at time.Duration, counted bool) period {
	p := period(2 * seriesSlices)
	if at >= s.Zero && at < s.End {
		p = period(2 * ((at - s.Zero) / s.slice))
	}
	if counted {
		p++
	}
	return p
}

func (p period) counted() bool { return p%2 == 1 }

// sample returns the period's slice, or one that nobody reads.
func (p period) sample(out *measure.Outcome) *measure.Sample {
	if int(p/2) < len(out.Series) {
		return &out.Series[p/2]
	}
	return new(measure.Sample)
}
