// Package deadline compares times that may be unset. It is pure.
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
