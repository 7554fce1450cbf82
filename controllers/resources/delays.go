package resources

import (
	"sync"
	"time"

	"shipkeeper.dev/shipkeeper/internal/kube"
)

// A refused patch is tried again after a wait that doubles, within these bounds.
const (
	minRefusalWait = time.Second
	maxRefusalWait = 5 * time.Minute
)

// delays remembers, for each template that lacks defaults, what holds its patch back. A restart only begins a wait anew.
type delays struct {
	mutex     sync.Mutex
	workloads map[kube.Ref]delay
}

type delay struct {
	// waitingSince is when the patch first had to wait for an image's rollout.
	waitingSince time.Time

	// refusal is the API server's last answer. Giving up the slot changes the record, which queues the workload at once, past the queue's own back-off.
	refusal error
	// attempt stands for what was refused. A patch for another generation, with other values or after a check does not wait.
	attempt string
	wait    time.Duration
	retryAt time.Time
}

func newDelays() *delays {
	return &delays{workloads: map[kube.Ref]delay{}}
}

func (d *delays) get(ref kube.Ref) delay {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.workloads[ref]
}

func (d *delays) set(ref kube.Ref, next delay) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.workloads[ref] = next
}

func (d *delays) forget(ref kube.Ref) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	delete(d.workloads, ref)
}

// refused returns the delay after one more refusal.
func (d delay) refused(refusal error, attempt string, now time.Time) delay {
	if d.attempt != attempt {
		d.wait = 0
	}
	d.refusal, d.attempt, d.wait = refusal, attempt, min(max(2*d.wait, minRefusalWait), maxRefusalWait)
	d.retryAt = now.Add(d.wait)
	return d
}
