package measure

import (
	"iter"
	"math"
	"math/bits"
	"time"
)

// Each doubling of time is cut into 2^precisionBits buckets, so a bucket is under 0.8% wide.
const precisionBits = 7

// QuantileResolution is the greatest error of a quantile, as a share of it.
const QuantileResolution = 1.0 / (1 << precisionBits)

// Histogram summarises durations in bounded memory. The zero value is empty.
type Histogram struct {
	buckets  []bucket
	count    int64
	min, max time.Duration
}

// A bucket keeps its sum too, so that it reports exactly a value that fills it alone.
type bucket struct {
	count int64
	sum   float64
}

func bucketOf(d time.Duration) int {
	shift := max(bits.Len64(uint64(d))-precisionBits-1, 0)
	return shift<<precisionBits + int(d>>shift)
}

// Add records d, which must not be negative, n times.
func (h *Histogram) Add(d time.Duration, n int64) {
	if n == 0 {
		return
	}
	i := bucketOf(d)
	if i >= len(h.buckets) {
		h.buckets = append(h.buckets, make([]bucket, i+1-len(h.buckets))...)
	}
	b := &h.buckets[i]
	b.count += n
	b.sum += float64(float64(d) * float64(n)) // the conversion forbids a fused multiply-add, which only some CPUs have
	if h.count == 0 || d < h.min {
		h.min = d
	}
	h.max = max(h.max, d)
	h.count += n
}

// Count is the number of durations recorded. If it is 0, the other methods return 0.
func (h *Histogram) Count() int64 { return h.count }

// Min is the exact least duration.
func (h *Histogram) Min() time.Duration { return h.min }

// Max is the exact greatest duration.
func (h *Histogram) Max() time.Duration { return h.max }

// Mean is the mean to the nearest nanosecond.
func (h *Histogram) Mean() time.Duration {
	if h.count == 0 {
		return 0
	}
	sum := 0.0
	for _, b := range h.buckets {
		sum += b.sum
	}
	return time.Duration(math.Round(sum / float64(h.count)))
}

// Quantile is the nearest-rank quantile q, from 0 to 1, within 0.8%.
func (h *Histogram) Quantile(q float64) time.Duration {
	rank := int64(math.Ceil(q * float64(h.count)))
	for value, count := range h.Buckets() {
		if rank -= count; rank <= 0 {
			return value
		}
	}
	return h.max
}

// Buckets yields each occupied bucket's mean and count, in ascending order.
func (h *Histogram) Buckets() iter.Seq2[time.Duration, int64] {
	return func(yield func(time.Duration, int64) bool) {
		for _, b := range h.buckets {
			if b.count > 0 && !yield(time.Duration(math.Round(b.sum/float64(b.count))), b.count) {
				return
			}
		}
	}
}
