package operator

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// Most of the heap is caches, and Go's default would let garbage double it. Garbage is limited to minGCPercent of the live
	// heap, or to minHeadroom if that is more, because a small heap would otherwise be collected all the time.
	minGCPercent = 25
	minHeadroom  = 10 << 20
	maxGCPercent = 100
	tuneInterval = time.Second
)

// TuneMemory adjusts the garbage collector until ctx ends. GOGC and GOMEMLIMIT override it. A limit of 0 means no limit.
func TuneMemory(ctx context.Context, limit int64) {
	if limit > 0 && os.Getenv("GOMEMLIMIT") == "" {
		// The rest is for the program's code, which the runtime does not count.
		debug.SetMemoryLimit(limit / 10 * 8)
	}
	if os.Getenv("GOGC") != "" {
		return
	}
	live, current := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, 0
	for ; ctx.Err() == nil; time.Sleep(tuneInterval) {
		metrics.Read(live)
		if percent := gcPercent(live[0].Value.Uint64()); percent != current {
			debug.SetGCPercent(percent)
			current = percent
		}
	}
}

func gcPercent(live uint64) int {
	return int(min(max(100*minHeadroom/max(live, 1), minGCPercent), maxGCPercent))
}
