package ipnet

import (
	"math/bits"
	"slices"
)

// Member is a host's membership of a group, for one source or for AnySource.
type Member struct {
	Host   Host
	Source Host
	// covered marks a source-specific membership of a host that also takes any source.
	covered bool
}

// Takes reports whether this membership is the one by which its host gets a source's packets.
func (m Member) Takes(source Host) bool {
	return m.Source == AnySource || m.Source == source && !m.covered
}

// roll is a group's members, LAN after LAN in one array. Every frame looks up its
// LAN here, and a hash table of slices would not stay in the processor's cache.
type roll struct {
	words   []rollWord
	starts  []int32 // where each LAN that has members begins, and then the end
	members []Member
}

// rollWord says which of 64 LANs have members, and how many LANs before them do.
type rollWord struct {
	present uint64
	before  int32
}

func newRoll(lans int) roll { return roll{words: make([]rollWord, (lans+63)/64), starts: []int32{0}} }

// rank returns a LAN's place in starts, and whether it has one yet.
func (r *roll) rank(l LAN) (int, bool) {
	w, bit := &r.words[uint32(l)/64], uint64(1)<<(uint32(l)%64)
	return int(w.before) + bits.OnesCount64(w.present&(bit-1)), w.present&bit != 0
}

func (r *roll) on(l LAN) []Member {
	if i, present := r.rank(l); present {
		return r.members[r.starts[i]:r.starts[i+1]]
	}
	return nil
}

func (r *roll) add(l LAN, m Member) {
	i, present := r.rank(l)
	if !present {
		r.starts = slices.Insert(r.starts, i, r.starts[i])
		r.toggle(l, +1)
	}
	r.members = slices.Insert(r.members, int(r.starts[i+1]), m)
	r.shift(i, +1)
}

func (r *roll) remove(l LAN, h, source Host) {
	i, _ := r.rank(l)
	at := int(r.starts[i]) + slices.IndexFunc(r.on(l), func(m Member) bool { return m.Host == h && m.Source == source })
	r.members = slices.Delete(r.members, at, at+1)
	if r.shift(i, -1); r.starts[i] == r.starts[i+1] {
		r.starts = slices.Delete(r.starts, i, i+1)
		r.toggle(l, -1)
	}
}

func (r *roll) shift(after int, by int32) {
	for i := after + 1; i < len(r.starts); i++ {
		r.starts[i] += by
	}
}

func (r *roll) toggle(l LAN, by int32) {
	r.words[l/64].present ^= 1 << (l % 64)
	for w := int(l/64) + 1; w < len(r.words); w++ {
		r.words[w].before += by
	}
}
