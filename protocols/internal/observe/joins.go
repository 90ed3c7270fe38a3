package observe

import (
	"fmt"
	"math"
	"slices"
	"time"

	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/node"
)

// joins times joins and leaves of IP multicast groups until they take effect.
//
// At the end of a window it follows a source's tree up from the LAN, through the
// routers' own state. If the tree is whole, the records say when its last gap closed.
type joins struct {
	groups     []*group
	shards     []shard // groups are shared out among the lanes
	timeJoins  func(lane int)
	reroutedAt time.Duration
	recheckAll bool
}

type group struct {
	id       node.Group
	sources  []liveSource // in order
	joins    []pendingJoin
	leaves   flat.Map[int64, time.Duration] // by Place: when a LAN's last member left
	opened   openings                       // in this window
	openedIn uint64                         // their routers, by routerBit
	touched  bool
	changed  time.Duration // when its members or trees last did
}

type liveSource struct {
	host   node.HostID
	sentAt time.Duration // its last packet
}

// noteSent has its search written out, since that of package slices calls a function at each step.
func (g *group) noteSent(h node.HostID, at time.Duration) {
	low, high := 0, len(g.sources)
	for low < high {
		if middle := (low + high) / 2; g.sources[middle].host < h {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == len(g.sources) || g.sources[low].host != h {
		g.sources = slices.Insert(g.sources, low, liveSource{host: h})
	}
	g.sources[low].sentAt = at
}

// pendingJoin waits for one live source's tree.
type pendingJoin struct {
	host, source node.HostID
	since        time.Duration
	givenUp      time.Duration // when the host left again
	// tried has the routers, by routerBit, of which one must open a branch before it is whole.
	// It is 0 until it is first followed.
	tried uint64
}

type shard struct {
	records []record
	touched []*group
	climb   climb
	_       [64]byte
}

const (
	never = time.Duration(math.MaxInt64)
	// ScriptLiveness is how long a scripted host counts as a source after it has sent.
	ScriptLiveness = 10 * time.Second
)

// Liveness is how long a host counts as a live source of a group after it has sent to it.
func (o *Observer) Liveness() time.Duration {
	if o.config.Script != nil {
		return ScriptLiveness
	}
	return 2 * o.config.Game.Step
}

func (r *Recorder) noteGroup(kind recordKind, g node.Group, h, source node.HostID, place Place, flag bool) {
	list := &r.byGroup[uint32(g)%uint32(len(r.byGroup))]
	*list = append(*list, record{Position: *r.at, kind: kind, flag: flag, host: h, source: source, group: g,
		place: place})
}

// Multicast notes that a host has sent to a group.
func (r *Recorder) Multicast(h node.HostID, g node.Group) {
	r.noteGroup(multicast, g, h, h, Place{}, false)
}

// HostJoined notes that a host has joined an IP multicast group for a source, or for AnySource.
func (r *Recorder) HostJoined(h node.HostID, g node.Group, source node.HostID, lan Place) {
	r.noteGroup(hostJoined, g, h, source, lan, false)
}

// HostLeft notes that a host has left one, and whether its router now forwards the group to a LAN without members.
func (r *Recorder) HostLeft(h node.HostID, g node.Group, lan Place, inVain bool) {
	r.noteGroup(hostLeft, g, h, node.AnySource, lan, inVain)
}

// Silenced notes that a router no longer forwards a group to a LAN.
func (r *Recorder) Silenced(g node.Group, lan Place) {
	r.noteGroup(silenced, g, node.None, node.AnySource, lan, false)
}

// Switched notes that a router may have moved from one of a group's trees to another.
func (r *Recorder) Switched(g node.Group) {
	r.noteGroup(switched, g, node.None, node.AnySource, Place{node.None, node.None}, false)
}

// Wait notes that a counted join or leave which no multicast tree carries is under way or, with -1, no longer is.
func (r *Recorder) Wait(change int) { r.waiting += change }

// TookEffect enters how long such a join or leave has taken.
func (r *Recorder) TookEffect(join bool, after time.Duration) {
	if join {
		r.joinLatency.Add(after, 1)
	} else {
		r.leaveLatency.Add(after, 1)
	}
}

func (o *Observer) followJoins() {
	count := 0
	for _, r := range o.recorders {
		for lane := range r.byGroup {
			count += len(r.byGroup[lane]) + len(r.openings[lane])
		}
	}
	if count > 0 || o.recheckAll {
		o.net.Each(o.timeJoins, count)
	}
	o.recheckAll = false
}

// timeJoinsOf takes in the records of one lane's share of the groups.
func (o *Observer) timeJoinsOf(lane int) {
	s, own := &o.shards[lane], o.recorders[lane]
	s.records, s.touched = s.records[:0], s.touched[:0]
	for _, r := range o.recorders {
		s.records = append(s.records, r.byGroup[lane]...)
		r.byGroup[lane] = r.byGroup[lane][:0]
	}
	sortRecords(s.records)
	for i := range s.records {
		o.noteGroupRecord(s, own, &s.records[i])
	}
	for _, r := range o.recorders {
		for i := range r.openings[lane] {
			opened := &r.openings[lane][i]
			s.noteOpening(o.group(opened.group), opened)
		}
		r.openings[lane] = r.openings[lane][:0]
	}
	for id := lane; o.recheckAll && id < len(o.groups); id += len(o.shards) {
		if g := o.groups[id]; g != nil && len(g.joins) > 0 {
			s.touch(g)
		}
	}
	for _, g := range s.touched {
		o.followGroup(s, own, g)
	}
}

func (o *Observer) group(id node.Group) *group {
	if o.groups[id] == nil {
		o.groups[id] = &group{id: id}
	}
	return o.groups[id]
}

func (s *shard) touch(g *group) {
	if !g.touched {
		g.touched, s.touched = true, append(s.touched, g)
	}
}

func (s *shard) noteOpening(g *group, o *opening) {
	g.changed = max(g.changed, o.at)
	if len(g.joins) > 0 {
		g.opened, g.openedIn = append(g.opened, *o), g.openedIn|routerBit(o.Router)
		s.touch(g)
	}
}

func (o *Observer) noteGroupRecord(s *shard, own *Recorder, r *record) {
	g := o.group(r.group)
	if r.kind == multicast {
		g.noteSent(r.host, r.Now)
		return
	}
	g.changed = max(g.changed, r.Now)
	if since := g.leaves.Get(r.place.key()); since != nil && r.kind != hostLeft {
		if r.kind == silenced { // else the router never stopped, and there is nothing to time
			own.leaveLatency.Add(r.Now-*since, 1)
		}
		g.leaves.Delete(r.place.key())
		own.waiting--
	}
	switch r.kind {
	case hostJoined:
		o.awaitSources(s, own, g, r)
	case hostLeft:
		for i := range g.joins {
			if j := &g.joins[i]; j.host == r.host {
				j.givenUp = min(j.givenUp, r.Now)
				s.touch(g)
			}
		}
		if r.flag && o.Measures(r.Now) {
			g.leaves.Set(r.place.key(), r.Now)
			own.waiting++
		}
	}
}

func (o *Observer) awaitSources(s *shard, own *Recorder, g *group, r *record) {
	silentSince := r.Now - o.Liveness()
	g.sources = slices.DeleteFunc(g.sources, func(live liveSource) bool { return live.sentAt < silentSince })
	if !o.Measures(r.Now) {
		return
	}
	for _, live := range g.sources {
		switch source := live.host; {
		case source == r.host || r.source != node.AnySource && r.source != source:
		case o.gateway(source) == r.place:
			own.joinLatency.Add(0, 1)
		default:
			g.joins = append(g.joins, pendingJoin{host: r.host, source: source, since: r.Now, givenUp: never})
			own.waiting++
			s.touch(g)
		}
	}
}

func (o *Observer) followGroup(s *shard, own *Recorder, g *group) {
	g.opened.sort()
	waiting := g.joins[:0]
	for _, j := range g.joins {
		// A join that is given up counts with the time that it waited, or the slowest would vanish from the figures.
		ended := min(o.wholeSince(s, own, g, &j), j.givenUp)
		if ended == never {
			waiting = append(waiting, j)
			continue
		}
		own.joinLatency.Add(ended-j.since, 1)
		own.waiting--
	}
	g.joins, g.opened, g.openedIn, g.touched = waiting, g.opened[:0], 0, false
}

// wholeSince returns when a join's branch became whole, or never.
func (o *Observer) wholeSince(s *shard, own *Recorder, g *group, j *pendingJoin) time.Duration {
	tree := o.net.TreeSource(j.source)
	followed := j.tried != 0
	if followed && !o.recheckAll && (g.openedIn&j.tried == 0 || !g.opened.concern(tree)) {
		if j.givenUp != never {
			o.checkUnfinished(own, g, j)
		}
		return never
	}
	s.climb.Observer = o
	since := s.climb.wholeSince(g, j.source, tree, o.gateway(j.host))
	j.tried = s.climb.tried
	if since == 0 && followed { // no branch on it has opened in this window
		since = o.reroutedAt
		if !o.recheckAll {
			o.checkUnfinished(own, g, j)
		}
	}
	return max(since, j.since)
}

// checkUnfinished fails a verified run if a join has taken effect by a branch that no protocol has set.
// Its time would be wrong.
func (o *Observer) checkUnfinished(own *Recorder, g *group, j *pendingJoin) {
	if !o.config.Verify {
		return
	}
	c := climb{Observer: o}
	if c.wholeSince(g, j.source, o.net.TreeSource(j.source), o.gateway(j.host)) != never {
		own.Fail(fmt.Errorf("verify: a join at router %s, made at %v, has taken effect, but no entry on its way has "+
			"been updated", o.routerName(o.gateway(j.host).Router), j.since-o.Zero))
	}
}

// abandonJoins counts what has still not taken effect with the time that it has waited.
func (o *Observer) abandonJoins() {
	for id, g := range o.groups {
		if g == nil {
			continue
		}
		own := o.recorders[id%len(o.recorders)]
		for _, j := range g.joins {
			o.checkUnfinished(own, g, &j)
			own.joinLatency.Add(o.now-j.since, 1)
		}
		for _, since := range g.leaves.All() {
			own.leaveLatency.Add(o.now-*since, 1)
		}
		own.waiting -= len(g.joins) + g.leaves.Len()
		g.joins = nil
		g.leaves.Clear()
	}
}

// Flows returns the sources and groups that are on record as having been in use.
func (o *Observer) Flows() (flows []node.Flow) {
	for _, g := range o.groups {
		if g != nil {
			for _, live := range g.sources {
				flows = append(flows, node.FlowOf(live.host, g.id))
			}
		}
	}
	return flows
}
