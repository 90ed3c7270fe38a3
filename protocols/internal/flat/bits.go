package flat

import (
	"iter"
	"math/bits"
)

// Bits is a set of small numbers, 64 to a word.
type Bits[K ~int32] []uint64

// NewBits returns an empty set for numbers below n.
func NewBits[K ~int32](n int) Bits[K] { return make(Bits[K], (n+63)/64) }

// Has reports whether i is in the set.
func (b Bits[K]) Has(i K) bool { return b[uint32(i)/64]&(1<<(uint32(i)%64)) != 0 }

// Set puts i in the set or takes it out.
func (b Bits[K]) Set(i K, in bool) {
	if in {
		b[uint32(i)/64] |= 1 << (uint32(i) % 64)
	} else {
		b[uint32(i)/64] &^= 1 << (uint32(i) % 64)
	}
}

// All yields the members in ascending order. The loop may take out the one that it is at.
func (b Bits[K]) All() iter.Seq[K] {
	return func(yield func(K) bool) {
		for w, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(K(w*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Remove takes the first v out of a slice whose order does not matter.
func Remove[T comparable](s []T, v T) []T {
	for i := range s {
		if s[i] == v {
			s[i] = s[len(s)-1]
			return s[:len(s)-1]
		}
	}
	return s
}
