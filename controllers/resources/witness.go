package resources

import (
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"

	"shipkeeper.dev/shipkeeper/internal/kube"
)

// witness remembers the changes that no object keeps the time of, so that a pod from before one is not
// taken for a sign of a broken webhook. Only reports rest on it, so it need not survive a restart.
type witness struct {
	clock   clock.PassiveClock
	started time.Time

	mutex      sync.Mutex
	namespaces map[string]time.Time
	workloads  map[kube.Ref]*sighting
}

type sighting struct {
	policies  []types.NamespacedName
	changedAt time.Time
	announced map[types.NamespacedName]string
}

func newWitness(clock clock.PassiveClock) *witness {
	return &witness{
		clock: clock, started: clock.Now().Truncate(time.Second),
		namespaces: map[string]time.Time{}, workloads: map[kube.Ref]*sighting{},
	}
}

// unsettle notes that a namespace's labels, LimitRanges or autoscalers have changed.
func (w *witness) unsettle(namespace string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	now := w.clock.Now()
	maps.DeleteFunc(w.namespaces, func(_ string, at time.Time) bool { return now.Sub(at) > missedFor })
	w.namespaces[namespace] = now
}

// settledAt notes which policies select a workload, and returns the last change to what its new pods get.
func (w *witness) settledAt(ref kube.Ref, policies ranked) time.Time {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	var keys []types.NamespacedName
	changes := []time.Time{w.namespaces[ref.Namespace]}
	for _, e := range policies {
		keys, changes = append(keys, e.Key), append(changes, e.ChangedAt())
	}
	seen := w.workloads[ref]
	switch {
	case seen == nil:
		seen = &sighting{policies: keys}
		w.workloads[ref] = seen
	case !slices.Equal(seen.policies, keys):
		seen.policies, seen.changedAt = keys, w.clock.Now()
	}
	return slices.MaxFunc(append(changes, seen.changedAt), time.Time.Compare)
}

// isNews tells whether a pod's defaults are worth an Event, and takes that Event as sent.
func (w *witness) isNews(ref kube.Ref, policy types.NamespacedName, pod *corev1.Pod, given string) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	seen := w.workloads[ref]
	if seen.announced[policy] == given || pod.CreationTimestamp.Time.Before(w.started) {
		return false
	}
	if seen.announced == nil {
		seen.announced = map[types.NamespacedName]string{}
	}
	seen.announced[policy] = given
	return true
}

func (w *witness) forget(ref kube.Ref) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.workloads, ref)
}
