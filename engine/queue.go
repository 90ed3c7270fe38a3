package engine

import (
	"math/bits"
	"time"
)

// The queue is a radix queue. Time is read as digits of 12 bits, and an event
// waits on the level of the highest digit in which it differs from now, in the
// slot of its own digit there. A slot of level 0 is a single nanosecond; a slot
// of a higher level is dealt out downwards when its turn comes. Nothing is ever
// compared or sorted, and events of one time always share a first-in list, which
// gives the tie order.
const (
	digitBits = 12
	slots     = 1 << digitBits
	levels    = 6
)

type node struct {
	at      time.Duration
	next    int32 // 0 ends a list
	handler Handler
	event   Event
}

type level struct {
	summary  uint64 // which words of occupied are not zero
	occupied [slots / 64]uint64
	lists    [slots]struct{ head, tail int32 }
}

type queue struct {
	now    time.Duration
	nodes  []node
	free   int32
	levels [levels]level
}

func (q *queue) grow() int32 {
	q.nodes = append(q.nodes, node{})
	return int32(len(q.nodes) - 1)
}

func (q *queue) link(i int32, at time.Duration) {
	height := uint(bits.Len64(uint64(at^q.now)|1)-1) / digitBits
	l := &q.levels[height]
	slot := uint64(at) >> (height * digitBits & 63) % slots
	list := &l.lists[slot]
	// The bitmap says whether the list is empty. It is in the cache, and the list often is not.
	if word, bit := &l.occupied[slot/64], uint64(1)<<(slot%64); *word&bit == 0 {
		list.head = i
		*word |= bit
		l.summary |= 1 << (slot / 64)
	} else {
		q.nodes[list.tail].next = i
	}
	list.tail = i
}

func (l *level) first() uint {
	word := uint(bits.TrailingZeros64(l.summary)) % 64
	return word*64 + uint(bits.TrailingZeros64(l.occupied[word]))%64
}

func (l *level) vacate(slot uint) {
	l.occupied[slot/64] &^= 1 << (slot % 64)
	if l.occupied[slot/64] == 0 {
		l.summary &^= 1 << (slot / 64)
	}
}

// pop unlinks the next event and moves the clock to it. It returns 0 if there is none.
func (q *queue) pop() int32 {
	for height := 0; height < levels; height++ {
		l := &q.levels[height]
		if l.summary == 0 {
			continue
		}
		slot := l.first()
		i := l.lists[slot].head
		n := &q.nodes[i]
		if n.next == 0 {
			l.vacate(slot)
		} else if height == 0 {
			l.lists[slot].head = n.next
		} else {
			l.vacate(slot)
			shift := uint(height) * digitBits
			q.now = n.at >> shift << shift
			q.dealOut(i)
			height = -1
			continue
		}
		q.now = n.at
		return i
	}
	return 0
}

func (q *queue) dealOut(i int32) {
	for i != 0 {
		n := &q.nodes[i]
		next := n.next
		n.next = 0
		q.link(i, n.at)
		i = next
	}
}

func (q *queue) dueNow() bool { return q.levels[0].occupied[q.now%slots/64]&(1<<(q.now%64)) != 0 }
