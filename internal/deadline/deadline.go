// Package deadline compares times that may be unset, and lengthens waits. It is pure.
package deadline

import (
	"slices"
	"time"
)

// Earliest returns the sooner of two deadlines, or the zero time if neither is set.
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Latest returns the last of some times, or the zero time if none is set.
func Latest(times ...time.Time) time.Time {
	return slices.MaxFunc(times, time.Time.Compare)
}

// Doubled doubles a wait so many times, up to longest. A wait that is already longer stays as it is.
func Doubled(wait time.Duration, times int32, longest time.Duration) time.Duration {
	for ; times > 0 && wait > 0 && wait < longest; times-- {
		wait = min(2*wait, longest)
	}
	return wait
}
