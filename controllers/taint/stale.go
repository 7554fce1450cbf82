package taint

import (
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
)

// maxStaleNodes limits the size of staleNodes. Nothing empties it while no plan needs a cap, so names would pile up as nodes
// come and go.
const maxStaleNodes = 10000

// staleNodes is the set of nodes that must be counted again. It has its own mutex, so that a watch never waits for a count.
// The zero value is ready for use.
type staleNodes struct {
	mutex sync.Mutex
	names sets.Set[string]
	all   bool
}

func (s *staleNodes) add(node string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.all {
		return
	}
	if s.names == nil {
		s.names = sets.New[string]()
	}
	if s.names.Insert(node); len(s.names) > maxStaleNodes {
		s.names, s.all = nil, true
	}
}

func (s *staleNodes) addAll() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.names, s.all = nil, true
}

// take empties the set, and returns what it held. The caller may add to names.
func (s *staleNodes) take() (names sets.Set[string], all bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	names, all = s.names, s.all
	s.names, s.all = nil, false
	if names == nil {
		names = sets.New[string]()
	}
	return names, all
}
