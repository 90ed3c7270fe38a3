// Package dvmrp is the Distance Vector Multicast Routing Protocol, version 3.
// Section numbers refer to draft-ietf-idmr-dvmrp-v3-11.
package dvmrp

import (
	"math"
	"time"

	"graftsim/protocols/internal/ipnet"
)

// tick is the grain of prune timers. Coarse times keep an entry small.
const tick = 100 * time.Millisecond

// ticks is a reading of the clock.
type ticks uint32

const never = ticks(math.MaxUint32)

func ticksAt(t time.Duration) ticks { return ticks((t + tick - 1) / tick) }

func (t ticks) time() time.Duration { return time.Duration(t) * tick }

type state uint32

const (
	absent state = iota
	forwarding
	pruned
	grafting
)

// entry is one router's state for one source network and group, in 12 bytes.
// A flood leaves one in every router, so these are most of a large run's memory.
type entry struct {
	// until is when its own prune ends. While grafting, it is the graft's serial number.
	until ticks
	// held is when the prune that its upstream neighbour holds for it ends. That is
	// the neighbour's state, kept here because a router has one upstream but many ports.
	held ticks
	// status packs the state (2 bits), the retransmissions so far (4), and when a prune may be repeated (26).
	status uint32
}

const maxTries = 15

func (e *entry) state() state   { return state(e.status & 3) }
func (e *entry) tries() uint32  { return e.status >> 2 & maxTries }
func (e *entry) retryAt() ticks { return ticks(e.status >> 6) }

func (e *entry) set(s state, tries uint32, retryAt ticks) {
	e.status = uint32(s) | min(tries, maxTries)<<2 | uint32(min(retryAt, 1<<26-1))<<6
}

// tree is the state of all routers for one source network and group.
type tree struct {
	// Prunes end lazily: whoever uses the tree first ends those that are due.
	nextExpiry time.Duration
	cache      []cacheWord

	listeners ipnet.PortSet
	pruned    ipnet.PortSet
	routes    *ipnet.Table
	entries   []entry
	id        int32
	group     ipnet.Group
	source    ipnet.LAN
	root      ipnet.Router
	lastData  time.Duration
	// doubtful: an old ack was taken for a newer graft's, which may have been lost.
	doubtful bool
}

// cacheWord is what forwarding reads for 64 ports, so that a packet in a settled tree touches no entry.
type cacheWord struct {
	accepting uint64 // the upstream ports of the routers that are forwarding
	open      uint64 // the outgoing lists
}

func (t *tree) setAccepting(port ipnet.Port, on bool) {
	w, bit := &t.cache[port/64], uint64(1)<<(port%64)
	if w.accepting &^= bit; on {
		w.accepting |= bit
	}
}

func (t *tree) recache(word int32) { t.cache[word].open = t.outgoing(word) }

func (t *tree) markPruned(port ipnet.Port, on bool) {
	t.pruned.Set(port, on)
	t.recache(int32(port / 64))
}

func (t *tree) expireAt(at ticks) { t.nextExpiry = min(t.nextExpiry, at.time()) }

// outgoing is one word of the outgoing list (§3.3.3), before the router's mask and the incoming port are applied.
func (t *tree) outgoing(word int32) uint64 {
	return t.routes.Dependents[word]&^t.pruned[word] | t.listeners[word]
}
