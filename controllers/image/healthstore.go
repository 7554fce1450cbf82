package image

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/controllers/image/plan"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// healthStore holds what each workload's last plan added to its policy's proofs. Other policies read it here and not from the records,
// so that they go only by what this process has compared with the pods. It is rebuilt after a restart.
type healthStore struct {
	mutex  sync.Mutex
	health manyToMany[[]plan.WorkloadHealth]
	// subscribers holds the workloads whose last plan asked about a policy and a repository.
	subscribers manyToMany[struct{}]
}

// manyToMany holds a value for some pairs of a query and a workload.
type manyToMany[V any] struct {
	values  map[plan.UpstreamQuery]map[kube.Ref]V
	queries map[kube.Ref][]plan.UpstreamQuery
}

func (m *manyToMany[V]) add(query plan.UpstreamQuery, ref kube.Ref, value V) {
	if m.values == nil {
		m.values, m.queries = map[plan.UpstreamQuery]map[kube.Ref]V{}, map[kube.Ref][]plan.UpstreamQuery{}
	}
	if m.values[query] == nil {
		m.values[query] = map[kube.Ref]V{}
	}
	if _, known := m.values[query][ref]; !known {
		m.queries[ref] = append(m.queries[ref], query)
	}
	m.values[query][ref] = value
}

// remove returns a workload's values.
func (m *manyToMany[V]) remove(ref kube.Ref) map[plan.UpstreamQuery]V {
	removed := map[plan.UpstreamQuery]V{}
	for _, query := range m.queries[ref] {
		removed[query] = m.values[query][ref]
		if delete(m.values[query], ref); len(m.values[query]) == 0 {
			delete(m.values, query)
		}
	}
	delete(m.queries, ref)
	return removed
}

// read returns the health of a policy's workloads on a repository. set names the reader once that changes.
func (s *healthStore) read(query plan.UpstreamQuery, reader kube.Ref) (all []plan.WorkloadHealth) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.subscribers.add(query, reader, struct{}{})
	for _, ref := range slices.SortedFunc(maps.Keys(s.health.values[query]), kube.Ref.Compare) {
		all = append(all, s.health.values[query][ref]...)
	}
	return all
}

func (s *healthStore) unsubscribe(reader kube.Ref) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.subscribers.remove(reader)
}

// set replaces a workload's health under all policies. It returns the workloads that have read what has changed.
func (s *healthStore) set(ref kube.Ref, byPolicy map[types.NamespacedName][]plan.WorkloadHealth) sets.Set[kube.Ref] {
	next := map[plan.UpstreamQuery][]plan.WorkloadHealth{}
	for key, images := range byPolicy {
		for _, health := range images {
			query := plan.UpstreamQuery{Policy: key, Repository: health.Repository}
			next[query] = append(next[query], health)
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	before, readers := s.health.remove(ref), sets.New[kube.Ref]()
	for query, health := range next {
		s.health.add(query, ref, health)
	}
	for query := range sets.KeySet(before).Union(sets.KeySet(next)) {
		if !reflect.DeepEqual(before[query], next[query]) {
			readers.Insert(slices.Collect(maps.Keys(s.subscribers.values[query]))...)
		}
	}
	return readers
}

func (c *controller) publishHealth(ref kube.Ref, byPolicy map[types.NamespacedName][]plan.WorkloadHealth) {
	for reader := range c.health.set(ref, byPolicy) {
		c.engine.Enqueue(reader)
	}
}
