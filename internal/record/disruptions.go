package record

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// DisruptionLimiter enforces --max-disruptions over all kinds. Like a ConcurrencyLimiter it counts the saved records that are in
// progress, so the cap survives a restart. A nil DisruptionLimiter has no cap.
//
// A free place goes to the waiting namespace that holds the fewest, and then to the one that has gone longest without a turn. A
// namespace that holds a place never gets the last one, so one tenant's slow rollouts cannot stop all others.
type DisruptionLimiter struct {
	store *Store
	limit int
	kinds map[string]LimitedKind

	mutex sync.Mutex
	// saving holds the workloads that were admitted, and whose record is being saved.
	saving  sets.Set[request]
	waiting map[request]*waiter
	// lastTurn holds, for the namespaces that have had a turn, the sequence number of the last one.
	lastTurn map[string]uint64
	sequence uint64
}

// LimitedKind is what a DisruptionLimiter needs of a kind.
type LimitedKind struct {
	// InProgress names the policy, as namespace/name, for which a record is in progress, or returns "".
	InProgress func(*v1alpha1.WorkloadRecordSpec) string
	// Acts tells whether a policy acts. The work of one that does not is at rest, and holds no place.
	Acts func(ctx context.Context, policy string) bool
	// Enqueue is called for a workload whose turn has come.
	Enqueue func(kube.Ref)
}

type request struct {
	kind     string
	workload kube.Ref
}

type waiter struct {
	arrived uint64
	// asked is false from the beginning of the workload's reconciliation until it asks again.
	asked bool
}

// NewDisruptionLimiter returns nil for a limit of 0.
func NewDisruptionLimiter(store *Store, limit int) *DisruptionLimiter {
	if limit == 0 {
		return nil
	}
	return &DisruptionLimiter{
		store: store, limit: limit, kinds: map[string]LimitedKind{},
		saving: sets.New[request](), waiting: map[request]*waiter{}, lastTurn: map[string]uint64{},
	}
}

func disruptionIndex(kind string) string { return "disrupted by " + kind }

// AddKind makes a kind's work count. Call it during set-up. ctx lasts as long as the caches.
func (l *DisruptionLimiter) AddKind(ctx context.Context, name string, kind LimitedKind) {
	if l == nil {
		return
	}
	l.kinds[name] = kind
	inProgress := func(stored *v1alpha1.WorkloadRecord) bool {
		return l.store.inProgressFor(stored, kind.InProgress) != ""
	}
	l.store.Cache.AddIndex(disruptionIndex(name), func(stored *v1alpha1.WorkloadRecord) []string {
		if inProgress(stored) {
			return []string{name}
		}
		return nil
	})
	l.store.Cache.OnChange(func(before, after *v1alpha1.WorkloadRecord) {
		if inProgress(before) && !inProgress(after) {
			l.Recheck(ctx)
		}
	})
}

// Reserve returns nil if the workload has to wait. Otherwise the caller tries to save the record as in progress, and calls release.
func (l *DisruptionLimiter) Reserve(ctx context.Context, kind string, workload kube.Ref) (release func(saved bool), err error) {
	if l == nil {
		return func(bool) {}, nil
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	disrupted, err := l.disrupted(ctx)
	if err != nil {
		return nil, err
	}
	asking := request{kind, workload}
	if l.waiting[asking] == nil {
		l.sequence++
		l.waiting[asking] = &waiter{arrived: l.sequence}
	}
	l.waiting[asking].asked = true
	if !disrupted.Has(workload) && !slices.Contains(l.next(disrupted), asking) {
		return nil, nil
	}
	delete(l.waiting, asking)
	l.saving.Insert(asking)
	return func(saved bool) {
		l.mutex.Lock()
		l.saving.Delete(asking)
		if saved {
			l.sequence++
			l.lastTurn[workload.Namespace] = l.sequence
		}
		l.mutex.Unlock()
		l.Recheck(ctx)
	}, nil
}

// Reconciling is called as a workload's reconciliation begins, and its result as that ends. A waiting workload that did not ask again
// in between no longer needs a turn.
func (l *DisruptionLimiter) Reconciling(ctx context.Context, kind string, workload kube.Ref) (done func()) {
	if l == nil {
		return func() {}
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	asking := request{kind, workload}
	w := l.waiting[asking]
	if w == nil {
		return func() {}
	}
	w.asked = false
	return func() {
		l.mutex.Lock()
		left := l.waiting[asking] == w && !w.asked
		if left {
			delete(l.waiting, asking)
		}
		l.mutex.Unlock()
		if left {
			l.Recheck(ctx)
		}
	}
}

// Recheck queues the workloads whose turn has come.
func (l *DisruptionLimiter) Recheck(ctx context.Context) {
	if l == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.waiting) == 0 {
		return
	}
	// If the records cannot be read, the engine queues every workload once they can.
	if disrupted, err := l.disrupted(ctx); err == nil {
		for _, turn := range l.next(disrupted) {
			l.kinds[turn.kind].Enqueue(turn.workload)
		}
	}
}

// disrupted returns the workloads that hold a place.
func (l *DisruptionLimiter) disrupted(ctx context.Context) (sets.Set[kube.Ref], error) {
	workloads := sets.New[kube.Ref]()
	for saving := range l.saving {
		workloads.Insert(saving.workload)
	}
	for name, kind := range l.kinds {
		records, err := l.store.Cache.ByIndex(ctx, disruptionIndex(name), name)
		if err != nil {
			return nil, err
		}
		for _, stored := range records {
			if ref, _ := WorkloadOf(stored); kind.Acts(ctx, kind.InProgress(&stored.Spec)) {
				workloads.Insert(ref)
			}
		}
	}
	return workloads, nil
}

// next returns the waiting workloads that the free places are for.
func (l *DisruptionLimiter) next(disrupted sets.Set[kube.Ref]) (turns []request) {
	if len(disrupted) >= l.limit {
		return nil
	}
	held := map[string]int{}
	for workload := range disrupted {
		held[workload.Namespace]++
	}
	waiting := slices.Collect(maps.Keys(l.waiting))
	for free := l.limit - len(disrupted); free > 0 && len(waiting) > 0; free-- {
		first := slices.MinFunc(waiting, func(a, b request) int {
			return cmp.Or(
				cmp.Compare(held[a.workload.Namespace], held[b.workload.Namespace]),
				cmp.Compare(l.lastTurn[a.workload.Namespace], l.lastTurn[b.workload.Namespace]),
				cmp.Compare(l.waiting[a].arrived, l.waiting[b].arrived),
			)
		})
		if free == 1 && held[first.workload.Namespace] > 0 {
			break
		}
		held[first.workload.Namespace]++
		turns, waiting = append(turns, first), slices.DeleteFunc(waiting, func(r request) bool { return r == first })
	}
	return turns
}
