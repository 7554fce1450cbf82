package record

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Slots enforces a kind's maxConcurrent. A slot is held by a saved record, so the cap survives a restart.
type Slots struct {
	store  *Store
	index  string
	holder func(*v1alpha1.WorkloadRecordSpec) string
	wake   func(kube.Ref)

	mutex  sync.Mutex
	queues map[string]*queue
}

// queue belongs to one policy.
type queue struct {
	// claiming holds the workloads whose record is being saved with a slot.
	claiming sets.Set[kube.Ref]
	waiting  sets.Set[kube.Ref]
}

// NewSlots returns the Slots of one kind. holder gives the policy, as namespace/name, whose slot a record
// holds, or "". wake is called for each workload that was refused a slot when one may have come free.
func NewSlots(store *Store, kind string, holder func(*v1alpha1.WorkloadRecordSpec) string, wake func(kube.Ref)) *Slots {
	s := &Slots{store: store, index: "slots of " + kind, holder: holder, wake: wake, queues: map[string]*queue{}}
	store.Cache.AddIndex(s.index, func(stored *v1alpha1.WorkloadRecord) []string {
		if policy := s.heldBy(stored); policy != "" {
			return []string{policy}
		}
		return nil
	})
	store.Cache.OnChange(func(before, after *v1alpha1.WorkloadRecord) {
		if policy := s.heldBy(before); policy != "" && policy != s.heldBy(after) {
			s.wakeWaiting(policy)
		}
	})
	return s
}

func (s *Slots) heldBy(stored *v1alpha1.WorkloadRecord) string {
	if stored == nil || stored.Spec.Format != s.store.format {
		return ""
	}
	if _, owned := WorkloadOf(stored); !owned {
		return ""
	}
	return s.holder(&stored.Spec)
}

// Holders names the workloads that hold one of a policy's slots.
func (s *Slots) Holders(ctx context.Context, policy types.NamespacedName) ([]kube.Ref, error) {
	records, err := s.store.Cache.ByIndex(ctx, s.index, policy.String())
	refs := make([]kube.Ref, len(records))
	for i, stored := range records {
		refs[i], _ = WorkloadOf(stored)
	}
	slices.SortFunc(refs, kube.Ref.Compare)
	return refs, err
}

// Claim saves r, whose Spec the caller has changed to hold one of the policy's slots, unless limit other
// workloads hold one. It tells whether it saved. A slot is freed by saving a Spec that no longer holds it.
func (s *Slots) Claim(ctx context.Context, policy types.NamespacedName, limit int32, w *workload.Workload, r *Record) (bool, error) {
	if reserved, err := s.reserve(ctx, policy, limit, w.Ref); !reserved {
		return false, err
	}
	err := s.store.Save(ctx, r)
	s.mutex.Lock()
	s.queues[policy.String()].claiming.Delete(w.Ref)
	s.tidy(policy.String())
	s.mutex.Unlock()
	if err != nil {
		s.wakeWaiting(policy.String())
	}
	return err == nil, err
}

func (s *Slots) reserve(ctx context.Context, policy types.NamespacedName, limit int32, ref kube.Ref) (bool, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	holders, err := s.Holders(ctx, policy)
	if err != nil {
		return false, err
	}
	q := s.queues[policy.String()]
	if q == nil {
		q = &queue{claiming: sets.New[kube.Ref](), waiting: sets.New[kube.Ref]()}
		s.queues[policy.String()] = q
	}
	if taken := q.claiming.Union(sets.New(holders...)); !taken.Has(ref) && taken.Len() >= int(limit) {
		q.waiting.Insert(ref)
		return false, nil
	}
	q.waiting.Delete(ref)
	q.claiming.Insert(ref)
	return true, nil
}

func (s *Slots) wakeWaiting(policy string) {
	s.mutex.Lock()
	var waiting []kube.Ref
	if q := s.queues[policy]; q != nil {
		waiting = q.waiting.UnsortedList()
		q.waiting.Clear()
		s.tidy(policy)
	}
	s.mutex.Unlock()
	slices.SortFunc(waiting, kube.Ref.Compare)
	for _, ref := range waiting {
		s.wake(ref)
	}
}

func (s *Slots) tidy(policy string) {
	if q := s.queues[policy]; q.claiming.Len()+q.waiting.Len() == 0 {
		delete(s.queues, policy)
	}
}
