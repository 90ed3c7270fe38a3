package flat

import "iter"

const chunkSize = 64

// Slab stores records by number, so that an event can name one. Records never
// move. The zero value is empty.
type Slab[T any] struct {
	chunks [][]T // a pointer to an array would cost a cache miss for its nil check
	free   []int32
	made   int32
}

// Take returns an unused record as its last user left it, so that its slices can be reused.
func (s *Slab[T]) Take() (int32, *T) {
	if last := len(s.free) - 1; last >= 0 {
		id := s.free[last]
		s.free = s.free[:last]
		return id, s.At(id)
	}
	if s.made%chunkSize == 0 {
		s.chunks = append(s.chunks, make([]T, chunkSize))
	}
	s.made++
	return s.made - 1, s.At(s.made - 1)
}

// At returns a record.
func (s *Slab[T]) At(id int32) *T { return &s.chunks[uint32(id)/chunkSize][uint32(id)%chunkSize] }

// Free gives a record back.
func (s *Slab[T]) Free(id int32) { s.free = append(s.free, id) }

// Len is the number of records in use.
func (s *Slab[T]) Len() int { return int(s.made) - len(s.free) }

// Ever yields every record that has ever been taken, freed ones too.
func (s *Slab[T]) Ever() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for id := range s.made {
			if !yield(s.At(id)) {
				return
			}
		}
	}
}
