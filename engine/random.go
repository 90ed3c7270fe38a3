package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"time"
)

// Seed identifies one replication of one scenario's randomness.
type Seed struct {
	Value       uint64
	Replication int
}

// Stream returns the random stream with this name. Streams are independent of
// each other and of the order in which they are asked for, so a change of
// protocol never changes the topology or the movement.
func (s Seed) Stream(name string) *rand.Rand {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d/%d/%s", s.Value, s.Replication, name))
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(sum[:8]), binary.LittleEndian.Uint64(sum[8:])))
}

// Uniform draws a time from (0, limit].
func Uniform(r *rand.Rand, limit time.Duration) time.Duration {
	return 1 + time.Duration(r.Int64N(int64(max(limit, 1))))
}
