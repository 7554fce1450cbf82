package record

import (
	"context"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// ConcurrencyLimiter enforces a kind's maxConcurrent. It counts the saved records that are in progress, so the limit
// survives a restart.
type ConcurrencyLimiter struct {
	store      *Store
	index      string
	inProgress func(*v1alpha1.WorkloadRecordSpec) string
	enqueue    func(kube.Ref)

	mutex  sync.Mutex
	queues map[string]*policyQueue
}

// policyQueue holds the workloads of one policy that are not yet counted through their records.
type policyQueue struct {
	// saving holds the workloads that were admitted, and whose record is being saved.
	saving  sets.Set[kube.Ref]
	waiting sets.Set[kube.Ref]
}

// NewConcurrencyLimiter returns the limiter of one kind. inProgress names the policy, as namespace/name, whose limit a
// record counts against, or returns "". enqueue is called for each workload that had to wait, when it may be able to start.
func NewConcurrencyLimiter(store *Store, kind string, inProgress func(*v1alpha1.WorkloadRecordSpec) string, enqueue func(kube.Ref)) *ConcurrencyLimiter {
	l := &ConcurrencyLimiter{store: store, index: "in progress for " + kind, inProgress: inProgress, enqueue: enqueue, queues: map[string]*policyQueue{}}
	store.Cache.AddIndex(l.index, func(stored *v1alpha1.WorkloadRecord) []string {
		if policy := l.countsAgainst(stored); policy != "" {
			return []string{policy}
		}
		return nil
	})
	store.Cache.OnChange(func(before, after *v1alpha1.WorkloadRecord) {
		if policy := l.countsAgainst(before); policy != "" && policy != l.countsAgainst(after) {
			l.enqueueWaiting(policy)
		}
	})
	return l
}

func (l *ConcurrencyLimiter) countsAgainst(stored *v1alpha1.WorkloadRecord) string {
	return l.store.inProgressFor(stored, l.inProgress)
}

// inProgressFor is inProgress for a cached record, which may be nil. One that is unreadable or has no workload counts against nothing.
func (s *Store) inProgressFor(stored *v1alpha1.WorkloadRecord, inProgress func(*v1alpha1.WorkloadRecordSpec) string) string {
	if stored == nil || stored.Spec.Format != s.format {
		return ""
	}
	if _, owned := WorkloadOf(stored); !owned {
		return ""
	}
	return inProgress(&stored.Spec)
}

// InProgress names the workloads that count against a policy's limit.
func (l *ConcurrencyLimiter) InProgress(ctx context.Context, policy types.NamespacedName) ([]kube.Ref, error) {
	records, err := l.store.Cache.ByIndex(ctx, l.index, policy.String())
	refs := make([]kube.Ref, len(records))
	for i, stored := range records {
		refs[i], _ = WorkloadOf(stored)
	}
	slices.SortFunc(refs, kube.Ref.Compare)
	return refs, err
}

// SaveWithinLimit saves a record that the caller has marked as in progress for the policy, unless limit other workloads are
// in progress. It tells whether it saved. A workload stops counting when its record is saved without that mark.
func (l *ConcurrencyLimiter) SaveWithinLimit(ctx context.Context, policy types.NamespacedName, limit int32, r *Record) (bool, error) {
	ref := kube.RefOf(r.owner)
	if reserved, err := l.reserve(ctx, policy, limit, ref); !reserved {
		return false, err
	}
	err := l.store.Save(ctx, r)
	if err != nil && !apierrors.IsConflict(err) {
		// The record may have been stored all the same. Reading it now counts it before another workload is admitted.
		_, _ = l.store.Cache.GetLive(ctx, ref.Namespace, Name(ref.Kind, ref.Name, r.owner.GetUID()))
	}
	l.mutex.Lock()
	l.queues[policy.String()].saving.Delete(ref)
	l.dropIfEmpty(policy.String())
	l.mutex.Unlock()
	if err != nil {
		l.enqueueWaiting(policy.String())
	}
	return err == nil, err
}

func (l *ConcurrencyLimiter) reserve(ctx context.Context, policy types.NamespacedName, limit int32, ref kube.Ref) (bool, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	running, err := l.InProgress(ctx, policy)
	if err != nil {
		return false, err
	}
	q := l.queues[policy.String()]
	if q == nil {
		q = &policyQueue{saving: sets.New[kube.Ref](), waiting: sets.New[kube.Ref]()}
		l.queues[policy.String()] = q
	}
	if taken := q.saving.Union(sets.New(running...)); !taken.Has(ref) && taken.Len() >= int(limit) {
		q.waiting.Insert(ref)
		return false, nil
	}
	q.waiting.Delete(ref)
	q.saving.Insert(ref)
	return true, nil
}

func (l *ConcurrencyLimiter) enqueueWaiting(policy string) {
	l.mutex.Lock()
	var waiting []kube.Ref
	if q := l.queues[policy]; q != nil {
		waiting = q.waiting.UnsortedList()
		q.waiting.Clear()
		l.dropIfEmpty(policy)
	}
	l.mutex.Unlock()
	slices.SortFunc(waiting, kube.Ref.Compare)
	for _, ref := range waiting {
		l.enqueue(ref)
	}
}

func (l *ConcurrencyLimiter) dropIfEmpty(policy string) {
	if q := l.queues[policy]; q.saving.Len()+q.waiting.Len() == 0 {
		delete(l.queues, policy)
	}
}
