package usage

import (
	"encoding/binary"
	"math"
)

const (
	// Each bucket ends 5% above the one before. The first ends at a thousandth of a core, and the last above 1,000 cores.
	growth  = 1.05
	buckets = 285
	// maxCount fits four bytes of a varint, which bounds the encoded size. A day of 150,000 replicas stays below it.
	maxCount = 1<<28 - 1
)

// histogram counts readings of CPU. Its encoded form is described at v1alpha1.DailyUsage.
type histogram [buckets]uint64

func (h *histogram) add(cores float64) {
	bucket := 0
	if millicores := cores * 1000; millicores > 1 {
		bucket = int(min(math.Ceil(math.Log(millicores)/math.Log(growth)), buckets-1))
	}
	h[bucket]++
}

// addEncoded stops at the first pair that is damaged.
func (h *histogram) addEncoded(encoded []byte) {
	for len(encoded) > 0 {
		bucket, first := binary.Uvarint(encoded)
		if first <= 0 || bucket >= buckets {
			return
		}
		count, second := binary.Uvarint(encoded[first:])
		if second <= 0 {
			return
		}
		h[bucket] += min(count, maxCount)
		encoded = encoded[first+second:]
	}
}

func (h *histogram) encode() (encoded []byte) {
	for bucket, count := range h {
		if count > 0 {
			encoded = binary.AppendUvarint(binary.AppendUvarint(encoded, uint64(bucket)), min(count, maxCount))
		}
	}
	return encoded
}

// percentile returns, in cores, the middle of the bucket that holds the given share's reading. It is 0 with no readings.
func (h *histogram) percentile(share float64) float64 {
	var total, seen uint64
	for _, count := range h {
		total += count
	}
	for bucket, count := range h {
		if seen += count; seen > 0 && float64(seen) >= share*float64(total) {
			return math.Pow(growth, float64(bucket)-0.5) / 1000
		}
	}
	return 0
}
