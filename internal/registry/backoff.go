package registry

import (
	"sync"
	"time"

	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

const (
	firstBackoff  = 2 * time.Second
	maxBackoff    = 5 * time.Minute
	maxRetryAfter = 6 * time.Hour
)

// backoff pauses requests after the registry as a whole has failed.
type backoff struct {
	mu      sync.Mutex
	failure *checkError
	since   time.Time
	delay   time.Duration
	// requestedByRegistry is set if the registry itself asked for the pause. Nothing ends such a pause early.
	requestedByRegistry bool
}

// pausedBy returns the failure that caused the pause if the pause still applies, or nil if a request may be made.
func (b *backoff) pausedBy(now, notBefore time.Time) *checkError {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.active(now) || !b.requestedByRegistry && notBefore.After(b.since) {
		return nil
	}
	return b.failure
}

func (b *backoff) active(now time.Time) bool {
	return b.failure != nil && now.Before(b.failure.retryAt)
}

// record updates the back-off with a request's result, and returns the request's error with the time to retry.
func (b *backoff) record(now time.Time, err *checkError) *checkError {
	b.mu.Lock()
	defer b.mu.Unlock()
	requestedByRegistry := err.requestsPause()
	general := requestedByRegistry || err != nil && err.status == 0 && (err.Reason == imageinfo.Unreachable || err.Reason == imageinfo.Timeout)
	if b.active(now) && b.requestedByRegistry && !requestedByRegistry {
		// The result of a request that was already in flight does not end a pause that the registry has asked for since.
		return err
	}
	if !general {
		b.failure, b.delay = nil, 0
		return err
	}
	failure := *err
	if b.active(now) {
		// Requests that fail together count once.
		failure.retryAt = deadline.Latest(failure.retryAt, b.failure.retryAt)
	} else {
		b.delay = min(max(2*b.delay, firstBackoff), maxBackoff)
		failure.retryAt = deadline.Latest(failure.retryAt, now.Add(b.delay))
	}
	b.failure, b.since, b.requestedByRegistry = &failure, now, requestedByRegistry
	return b.failure
}
