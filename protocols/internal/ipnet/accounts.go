package ipnet

import (
	"math"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/measure"
)

// fate is the best that came of a transmission or of any copy that descends from it.
type fate uint8

// Each fate has the bits of those below it, so that | gives the better of two.
const (
	unused fate = 0b00
	lost   fate = 0b01
	useful fate = 0b11
)

// seriesSlices is how many slices the time series has.
const seriesSlices = 80

type accounts struct {
	// Quiet fires when the last counted packet or update lands, and when the last join or leave takes effect.
	Quiet engine.Signal

	start, end   time.Duration // the measured time
	slice        time.Duration
	started      bool
	inFlight     int
	waiting      int // counted joins and leaves that have yet to take effect
	refusedEntry bool
	entries      int64
	spill        measure.Sample // takes what falls after the end
}

// Start begins the run's clock. Before it, as while routes settle, nothing is counted or lost.
func (n *Network) Start() {
	c := n.Config
	n.zero, n.lossless, n.disturbedAt = n.Now(), false, math.MinInt64
	n.start, n.end, n.started = n.zero+c.Warmup, n.zero+c.End(), true
	n.slice = (c.End() + seriesSlices - 1) / seriesSlices
	if step := c.Game.Step; c.Script == nil && c.End() >= 10*step {
		n.slice = (n.slice + step - 1) / step * step // whole steps, or the pause in each would look like a trend
	}
	for at := time.Duration(0); at < c.End(); at += n.slice {
		n.Out.Series = append(n.Out.Series, measure.Sample{Start: at, Length: min(n.slice, c.End()-at)})
	}
	n.Sim.Go(func(p *engine.Process) {
		for i := range n.Out.Series {
			p.Sleep(n.Out.Series[i].Length)
			n.Out.Series[i].Entries = n.entries
		}
		n.Out.State.EndTotal = n.entries
	})
}

// Zero is the clock's reading at the run's time 0.
func (n *Network) Zero() time.Duration { return n.zero }

// Over reports whether the measured time has ended.
func (n *Network) Over() bool { return n.Now() >= n.end }

// Measuring reports whether what begins now is counted.
func (n *Network) Measuring() bool { return n.Now() >= n.start && n.Now() < n.end }

// Sample returns the slice of the time series that holds a time.
func (n *Network) Sample(at time.Duration) *measure.Sample {
	if at >= n.end || at < n.zero {
		return &n.spill
	}
	return &n.Out.Series[(at-n.zero)/n.slice]
}

// Launched notes that something counted is under way, and the run must not end before it has Landed.
func (n *Network) Launched() { n.inFlight++ }

// Landed undoes Launched.
func (n *Network) Landed() {
	if n.inFlight--; n.inFlight == 0 {
		n.Quiet.Fire()
	}
}

// Busy reports whether anything counted is under way.
func (n *Network) Busy() bool { return n.inFlight > 0 }

// Close completes the Outcome.
func (n *Network) Close() {
	n.abandonWaits()
	n.Out.LinkBytes = make([][2]int64, len(n.linkPorts))
	for link, a := range n.linkPorts {
		n.Out.LinkBytes[link] = [2]int64{n.ports[a].bytes, n.ports[n.ports[a].peer].bytes}
	}
}

// account books all transmissions of a packet whose last copy has landed.
func (n *Network) account(p *Packet) {
	var bytes [media][useful + 1]int64
	var lanHops int64
	hops := p.hops
	for i := len(hops) - 1; i >= 0; i-- {
		h := &hops[i]
		bytes[h.medium%media][h.fate&useful] += int64(h.bytes)
		lanHops += int64(h.medium)
		if h.parent != origin {
			hops[h.parent].fate |= h.fate
		}
	}
	var byFate [useful + 1]int64
	var total, lanBytes int64
	for f := range byFate {
		byFate[f] = bytes[onLink][f] + bytes[onLAN][f]
		total, lanBytes = total+byFate[f], lanBytes+bytes[onLAN][f]
	}
	n.Sample(p.SentAt).Bytes[p.Class] += total
	if !p.Counted {
		return
	}
	out := n.Out
	out.LAN[p.Class].Packets += lanHops
	out.LAN[p.Class].Bytes += lanBytes
	out.Backbone[p.Class].Packets += int64(len(hops)) - lanHops
	out.Backbone[p.Class].Bytes += total - lanBytes
	switch {
	case p.Class == event.Data:
		addFates(&out.Data, p, byFate)
	case p.Class == event.Discovery:
		addFates(&out.Discovery, p, byFate)
	case p.Motive == Repair:
		out.RepairBytes += total
		out.StandingBytes += total
	case p.Motive == Standing || p.Class == event.Routing:
		out.StandingBytes += total
	}
}

func addFates(f *measure.Fates, p *Packet, byFate [useful + 1]int64) {
	if first := p.hops[0]; first.fate == unused {
		f.Unheard += int64(first.bytes)
		byFate[unused] -= int64(first.bytes)
	}
	f.Useful += byFate[useful]
	f.Lost += byFate[lost]
	f.Wasted += byFate[unused]
}

// AddEntry takes a place in a router's multicast table, and reports whether there was one.
func (n *Network) AddEntry(at Router) bool {
	r := &n.routers[at]
	if limit := n.Config.Routers.MaxEntries; limit > 0 && r.entries >= int64(limit) {
		n.refusedEntry, r.refused = true, true
		return false
	}
	r.entries++
	n.entries++
	if s := &n.Out.State; !n.Over() {
		s.PeakRouter, s.PeakTotal = max(s.PeakRouter, r.entries), max(s.PeakTotal, n.entries)
	}
	return true
}

// RemoveEntry frees a place in a router's multicast table.
func (n *Network) RemoveEntry(at Router) {
	n.routers[at].entries--
	n.entries--
}

// Entries is the number of multicast entries in all routers.
func (n *Network) Entries() int64 { return n.entries }
