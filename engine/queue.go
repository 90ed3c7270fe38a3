package engine

import (
	"math/bits"
	"time"
)

// The queue is a calendar of first-in lists, in which nothing is compared or sorted:
//
//   - near has a list for each nanosecond of the current bucket, about 2 µs;
//   - ring has a list for each bucket of the current epoch, about 8 ms, and of the next few;
//   - far is a radix tree of later epochs. An event waits on the level of the highest
//     digit in which its epoch differs from the ring's last, under its own digit there.
//
// When a list's turn comes it is dealt out to finer ones. Events of one time
// always share a list, which gives the tie order.
const (
	digitBits  = 12
	slots      = 1 << digitBits
	bucketBits = 11
	epochBits  = bucketBits + digitBits
	ringEpochs = 4
	farLevels  = 4
)

type node struct {
	at      time.Duration
	next    int32 // a list is a circle, so that its last node leads to its first
	handler Handler
	event   Event
}

type level struct {
	summary  uint64 // which words of occupied are not zero
	occupied [slots / 64]uint64
	last     [slots]int32
}

type queue struct {
	now   time.Duration
	nodes []node
	free  int32
	near  level
	ring  [ringEpochs]level
	far   [farLevels]level
}

func epochOf(t time.Duration) uint64 { return uint64(t) >> epochBits }

func (q *queue) grow() {
	q.free, q.nodes = int32(len(q.nodes)), append(q.nodes, node{})
}

func (q *queue) link(i int32, n *node) {
	at := n.at
	l, slot := &q.near, uint64(at)%slots
	if uint64(at^q.now) >= 1<<bucketBits {
		l, slot = &q.ring[epochOf(at)%ringEpochs], uint64(at)>>bucketBits%slots
		if last := epochOf(q.now) + ringEpochs - 1; epochOf(at) > last {
			l, slot = q.farList(epochOf(at), last)
		}
	}
	// The bitmap says whether the list is empty. It is in the cache, and the list often is not.
	if word, bit := &l.occupied[slot/64%64], uint64(1)<<(slot%64); *word&bit == 0 {
		*word |= bit
		l.summary |= 1 << (slot / 64 % 64)
		n.next = i
	} else {
		last := &q.nodes[l.last[slot%slots]]
		n.next, last.next = last.next, i
	}
	l.last[slot%slots] = i
}

func (q *queue) farList(epoch, last uint64) (*level, uint64) {
	height := uint(bits.Len64(epoch^last)-1) / digitBits
	return &q.far[height%farLevels], epoch >> (height * digitBits % 64) % slots
}

func (l *level) first() uint64 {
	word := uint64(bits.TrailingZeros64(l.summary)) % 64
	return word*64 + uint64(bits.TrailingZeros64(l.occupied[word]))%64
}

func (l *level) holds(slot uint64) bool { return l.occupied[slot/64%64]&(1<<(slot%64)) != 0 }

func (l *level) vacate(slot uint64) {
	word := &l.occupied[slot/64%64]
	if *word &^= 1 << (slot % 64); *word == 0 {
		l.summary &^= 1 << (slot / 64 % 64)
	}
}

// pop unlinks the next event and moves the clock to it. It returns 0 if there is none.
func (q *queue) pop() int32 {
	for q.near.summary == 0 {
		l := &q.ring[epochOf(q.now)%ringEpochs]
		if l.summary == 0 {
			if !q.nextEpoch() {
				return 0
			}
			continue
		}
		slot := l.first()
		l.vacate(slot)
		i := l.last[slot]
		n := &q.nodes[i]
		if n.next == i {
			q.now = n.at
			return i
		}
		q.now = n.at >> bucketBits << bucketBits
		if count := q.dealOut(i); count >= lanes && slot%lanes == 0 {
			q.readAhead(l, slot+1, count)
		}
	}
	slot := q.near.first()
	last := &q.nodes[q.near.last[slot]]
	i := last.next
	n := &q.nodes[i]
	if last.next = n.next; n == last {
		q.near.vacate(slot)
	}
	q.now = n.at
	return i
}

const lanes = 16

// readAhead draws the next buckets into the processor's cache side by side. In a
// large run, dealOut would wait for memory at each node in turn. Nothing depends
// on what is read, so a stale list does no harm.
func (q *queue) readAhead(l *level, from uint64, length int) {
	var at [lanes]int32
	copy(at[:], l.last[from:])
	for range length + length/4 {
		for lane := range at {
			at[lane] = q.nodes[at[lane]].next
		}
	}
}

// nextEpoch moves the clock on, by one epoch unless the ring is empty, and fills
// the ring's new last epoch. It reports false if no event is left.
func (q *queue) nextEpoch() bool {
	was := epochOf(q.now) + ringEpochs - 1
	last := was + 1
	if firstInUse(q.ring[:]) < 0 {
		height := firstInUse(q.far[:])
		if height < 0 {
			return false
		}
		l, shift := &q.far[height], height*digitBits
		last = epochOf(q.nodes[l.last[l.first()]].at) >> shift << shift
	}
	q.now = time.Duration(last-(ringEpochs-1)) << epochBits
	if l, slot := q.farList(last, was); l.holds(slot) {
		l.vacate(slot)
		q.dealOut(l.last[slot])
	}
	return true
}

func firstInUse(levels []level) int {
	for i := range levels {
		if levels[i].summary != 0 {
			return i
		}
	}
	return -1
}

func (q *queue) dealOut(last int32) (count int) {
	for i, next := int32(0), q.nodes[last].next; i != last; count++ {
		i = next
		n := &q.nodes[i]
		next = n.next
		q.link(i, n)
	}
	return count
}

func (q *queue) dueNow() bool { return q.near.holds(uint64(q.now) % slots) }
