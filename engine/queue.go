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

type entry struct {
	at      time.Duration
	event   Event
	handler Handler
}

// block is a stretch of a list, in five cache lines. Were each event linked
// alone, a large run would wait for memory at every one.
type block struct {
	next       int32 // a list is a circle, so that its last block leads to its first
	first, end int32
	_          [20]byte
	entries    [9]entry
}

type level struct {
	summary  uint64 // which words of occupied are not zero
	occupied [slots / 64]uint64
	last     [slots]int32
}

type queue struct {
	now    time.Duration
	blocks []block
	free   int32
	preview
	near level
	ring [ringEpochs]level
	far  [farLevels]level
}

func epochOf(t time.Duration) uint64 { return uint64(t) >> epochBits }

func (q *queue) grow() {
	q.free, q.blocks = int32(len(q.blocks)), append(q.blocks, block{})
}

func (q *queue) release(i int32, b *block) { b.next, q.free = q.free, i }

// add returns the place for an event of this time. There must be a free block.
func (q *queue) add(at time.Duration) *entry {
	l, slot := &q.near, uint64(at)%slots
	if uint64(at^q.now) >= 1<<bucketBits {
		l, slot = &q.ring[epochOf(at)%ringEpochs], uint64(at)>>bucketBits%slots
		if last := epochOf(q.now) + ringEpochs - 1; epochOf(at) > last {
			l, slot = q.farList(epochOf(at), last)
		}
	}
	i := q.free
	fresh := &q.blocks[i]
	// The bitmap says whether the list is empty. It is in the cache, and the list often is not.
	if word, bit := &l.occupied[slot/64%64], uint64(1)<<(slot%64); *word&bit == 0 {
		*word |= bit
		l.summary |= 1 << (slot / 64 % 64)
		q.free, fresh.next = fresh.next, i
	} else {
		last := &q.blocks[l.last[slot%slots]]
		if end := uint(last.end); end < uint(len(last.entries)) {
			last.end++
			return &last.entries[end]
		}
		q.free, fresh.next, last.next = fresh.next, last.next, i
	}
	l.last[slot%slots], fresh.first, fresh.end = i, 0, 1
	return &fresh.entries[0]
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

// pop takes out the next event, or nil, and moves the clock to it. The entry holds until the next add.
func (q *queue) pop() *entry {
	for q.near.summary == 0 {
		l := &q.ring[epochOf(q.now)%ringEpochs]
		if l.summary == 0 {
			if !q.nextEpoch() {
				return nil
			}
			continue
		}
		slot := l.first()
		l.vacate(slot)
		i := l.last[slot]
		b := &q.blocks[i]
		if b.next == i && b.end == 1 {
			q.now = b.entries[0].at
			q.release(i, b)
			return &b.entries[0]
		}
		q.now = b.entries[0].at >> bucketBits << bucketBits
		q.showList(i)
		q.dealOut(i)
	}
	slot := q.near.first()
	last := &q.blocks[q.near.last[slot]]
	i := last.next
	b := &q.blocks[i]
	e := &b.entries[b.first]
	if b.first++; b.first == b.end {
		if last.next = b.next; b == last {
			q.near.vacate(slot)
		}
		q.release(i, b)
	}
	q.now = e.at
	return e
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
		last = epochOf(q.blocks[l.last[l.first()]].entries[0].at) >> shift << shift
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

func (q *queue) dealOut(last int32) {
	for i, next := int32(0), q.blocks[last].next; i != last; {
		i = next
		b := &q.blocks[i]
		next = b.next
		for j := range b.entries[:b.end] {
			if q.free == 0 {
				q.grow()
			}
			*q.add(b.entries[j].at) = b.entries[j]
		}
		q.release(i, &q.blocks[i]) // grow may have moved it
	}
}

func (q *queue) dueNow() bool { return q.near.holds(uint64(q.now) % slots) }
