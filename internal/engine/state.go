package engine

import (
	"reflect"
	"sync"

	"shipkeeper.dev/shipkeeper/internal/kube"
)

// TargetState holds what a kind remembers about each target between reconciliations. It is lost on a restart, so nothing
// that limits an action may depend on it: that belongs in a record. The zero value is ready for use.
type TargetState[S any] struct {
	mutex   sync.Mutex
	targets map[kube.Ref]S
}

// Get returns a target's state, or the zero value. Maps and slices in it are shared: replace them, and do not edit them.
func (t *TargetState[S]) Get(ref kube.Ref) S {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.targets[ref]
}

// Set replaces a target's state.
func (t *TargetState[S]) Set(ref kube.Ref, state S) {
	t.Update(ref, func(current *S) { *current = state })
}

// Update changes a target's state in one step. Use it where a watch handler and a reconciliation both write the state.
// A state that is left as the zero value takes no memory.
func (t *TargetState[S]) Update(ref kube.Ref, change func(*S)) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	state := t.targets[ref]
	change(&state)
	if reflect.ValueOf(&state).Elem().IsZero() {
		delete(t.targets, ref)
		return
	}
	if t.targets == nil {
		t.targets = map[kube.Ref]S{}
	}
	t.targets[ref] = state
}

// Delete forgets a target.
func (t *TargetState[S]) Delete(ref kube.Ref) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	delete(t.targets, ref)
}
