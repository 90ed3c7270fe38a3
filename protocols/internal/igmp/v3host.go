package igmp

import (
	"slices"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/flat"
	"graftsim/protocols/internal/ipnet"
)

// v3Hosts is the host side of RFC 3376 §5. A host asks for any source, EXCLUDE{},
// or for a list of them, INCLUDE; no workload excludes a source.
type v3Hosts struct {
	*base
	byHost  []flat.Map[ipnet.Group, int32]
	filters flat.Slab[filter]
	records []event.Record

	repeats, answers *engine.Timers // by filter
	general          *engine.Timers // by host
	generalContext   []ipnet.Context
}

// filter is one host's state for one group. Sources are node numbers, as on the wire.
type filter struct {
	host      ipnet.Host
	group     ipnet.Group
	anySource bool
	sources   []int32

	// How many more reports must tell of the last change of mode, and of each changed source (§5.1).
	modeReports   int
	changed       []countdown
	changeContext ipnet.Context

	queried       []int32 // the sources that the pending answer is about; none means the whole group
	answerContext ipnet.Context
}

type countdown struct {
	source int32
	left   int
}

func startV3Hosts(b *base) *v3Hosts {
	n := b.net
	v := &v3Hosts{base: b, byHost: make([]flat.Map[ipnet.Group, int32], n.Hosts()), generalContext: make([]ipnet.Context, n.Hosts())}
	v.repeats = engine.NewTimers(n.Sim, v.repeat)
	v.answers = engine.NewTimers(n.Sim, v.answerGroup)
	v.general = engine.NewTimers(n.Sim, v.answerGeneral)
	n.MembershipChanged = v.change
	n.HandleOnLAN(event.IGMPQuery, v.hearQuery)
	return v
}

func (v *v3Hosts) state() int { return v.filters.Len() + v.repeats.Running() + v.answers.Running() }

func (v *v3Hosts) change(h ipnet.Host, g ipnet.Group, source ipnet.Host, on bool) {
	id, added := v.byHost[h].Put(g)
	if added {
		var f *filter
		*id, f = v.filters.Take()
		*f = filter{host: h, group: g, sources: f.sources[:0], changed: f.changed[:0], queried: f.queried[:0]}
	}
	f := v.filters.At(*id)
	if source == ipnet.AnySource {
		f.anySource, f.modeReports, f.changed = on, v.Robustness, f.changed[:0]
	} else {
		node := v.net.Node(source)
		if f.sources = flat.Remove(f.sources, node); on {
			f.sources = append(f.sources, node)
		}
		if f.anySource {
			return // §3.2: EXCLUDE{} absorbs the list, so the interface's state has not changed
		}
		f.changed = slices.DeleteFunc(f.changed, func(c countdown) bool { return c.source == node })
		f.changed = append(f.changed, countdown{node, v.Robustness})
	}
	f.changeContext = v.net.Context
	v.reportChange(*id)
}

func (v *v3Hosts) repeat(id int32) {
	v.net.Context = v.filters.At(id).changeContext
	v.reportChange(id)
}

// reportChange sends a state-change report, merged with those still being repeated (§5.1).
func (v *v3Hosts) reportChange(id int32) {
	f := v.filters.At(id)
	var allowed, blocked []int32
	for i, c := range f.changed {
		f.changed[i].left--
		if slices.Contains(f.sources, c.source) {
			allowed = append(allowed, c.source)
		} else {
			blocked = append(blocked, c.source)
		}
	}
	f.changed = slices.DeleteFunc(f.changed, func(c countdown) bool { return c.left == 0 })
	switch {
	case f.modeReports == 0:
		v.addSources(event.Allow, f.group, allowed)
		v.addSources(event.Block, f.group, blocked)
	case f.anySource:
		v.add(event.ToExclude, f.group, nil)
	default:
		v.add(event.ToInclude, f.group, f.sources)
	}
	f.modeReports = max(f.modeReports-1, 0)
	v.send(f.host, f.group)

	v.repeats.Stop(id)
	if f.modeReports > 0 || len(f.changed) > 0 {
		v.repeats.Set(id, v.delay(v.UnsolicitedInterval))
	} else if !f.anySource && len(f.sources) == 0 {
		v.answers.Stop(id)
		v.byHost[f.host].Delete(f.group)
		v.filters.Free(id)
	}
}

// hearQuery implements the five rules of §5.2.
func (v *v3Hosts) hearQuery(p *ipnet.Packet, lan ipnet.LAN) {
	if p.Group == ipnet.None {
		for _, h := range v.net.HostsOn(lan) {
			v.generalContext[h] = v.net.Context
			v.general.Lower(int32(h), v.delay(p.Duration))
		}
		return
	}
	asked := p.Lists().Sources
	for _, m := range v.net.MembersOn(lan, p.Group) {
		d, id := v.delay(p.Duration), *v.byHost[m.Host].Get(p.Group)
		if left, pending := v.general.Left(int32(m.Host)); pending && left < d {
			continue
		}
		f := v.filters.At(id)
		switch _, pending := v.answers.Left(id); {
		case !pending:
			f.queried, f.answerContext = append(f.queried[:0], asked...), v.net.Context
		case len(asked) == 0 || len(f.queried) == 0:
			f.queried = f.queried[:0]
		default:
			f.queried = append(f.queried, asked...)
			slices.Sort(f.queried)
			f.queried = slices.Compact(f.queried)
		}
		v.answers.Lower(id, d)
	}
}

func (v *v3Hosts) answerGeneral(h int32) {
	v.net.Context = v.generalContext[h]
	for _, id := range v.byHost[h].All() {
		v.addState(v.filters.At(*id))
	}
	v.send(ipnet.Host(h), ipnet.None)
}

func (v *v3Hosts) answerGroup(id int32) {
	f := v.filters.At(id)
	v.net.Context = f.answerContext
	if len(f.queried) == 0 {
		v.addState(f)
	} else {
		unwanted := func(s int32) bool { return !f.anySource && !slices.Contains(f.sources, s) }
		v.addSources(event.IsInclude, f.group, slices.DeleteFunc(f.queried, unwanted))
	}
	v.send(f.host, f.group)
}

func (v *v3Hosts) addState(f *filter) {
	if f.anySource {
		v.add(event.IsExclude, f.group, nil)
	} else {
		v.addSources(event.IsInclude, f.group, f.sources)
	}
}

func (v *v3Hosts) addSources(t event.RecordType, g ipnet.Group, sources []int32) {
	if len(sources) > 0 {
		v.add(t, g, sources)
	}
}

// add notes a record for the next send, split if its sources would not fit a packet (§4.2.16).
func (v *v3Hosts) add(t event.RecordType, g ipnet.Group, sources []int32) {
	most := (v.net.Config.MTU - messageBytes - recordBytes) / sourceBytes
	for {
		count := min(len(sources), most)
		v.records = append(v.records, event.Record{Type: t, Group: int32(g), Sources: slices.Clone(sources[:count])})
		if sources = sources[count:]; len(sources) == 0 {
			return
		}
	}
}

// send packs the noted records into as few reports as the MTU allows.
func (v *v3Hosts) send(h ipnet.Host, about ipnet.Group) {
	for rest := v.records; len(rest) > 0; {
		p := v.newMessage(event.IGMPReport, about)
		list := p.Lists()
		for ; len(rest) > 0; rest = rest[1:] {
			size := int(p.Bytes) + recordBytes + sourceBytes*len(rest[0].Sources)
			if size > v.net.Config.MTU {
				break
			}
			p.Bytes, list.Records = uint16(size), append(list.Records, rest[0])
		}
		v.net.HostSend(h, p, 0)
	}
	v.records = v.records[:0]
}
