package netguard

import (
	"net/http"
	"strconv"
	"time"
)

// RetryAfter reads a Retry-After header, in seconds or as a date, and grants a host no more than longest. It returns zero if there is none.
func RetryAfter(header string, now time.Time, longest time.Duration) time.Time {
	if seconds, err := strconv.ParseUint(header, 10, 64); err == nil {
		return now.Add(time.Duration(min(seconds, uint64(longest.Seconds()))) * time.Second)
	}
	if date, err := http.ParseTime(header); err == nil {
		return now.Add(min(date.Sub(now), longest))
	}
	return time.Time{}
}
