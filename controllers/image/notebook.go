package image

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// notebook holds what is not worth a write, as a new leader checks every registry and tries every patch anyway.
type notebook struct {
	mutex sync.Mutex
	pages map[kube.Ref]*page
}

type page struct {
	template string
	checks   map[types.NamespacedName]string
	asked    time.Time
	refused  bool
	// pinsOwned is true once the operator is known to own the pins of this template.
	pinsOwned bool
}

// read returns when someone last called for a check, with an annotation or a new template, and whether the last patch failed.
func (n *notebook) read(w *workload.Workload, e *entry, now time.Time) (asked time.Time, refused bool) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	p := n.pages[w.Ref]
	if p == nil {
		p = &page{template: w.TemplateHash, checks: map[types.NamespacedName]string{}}
		if n.pages == nil {
			n.pages = map[kube.Ref]*page{}
		}
		n.pages[w.Ref] = p
	}
	token := e.CheckToken(w.Object)
	if before, known := p.checks[e.Key]; known && before != token || p.template != w.TemplateHash {
		p.asked = now
	}
	p.pinsOwned = p.pinsOwned && p.template == w.TemplateHash
	p.template, p.checks[e.Key] = w.TemplateHash, token
	return p.asked, p.refused
}

// patched keeps the operator's own template from calling for a check.
func (n *notebook) patched(w *workload.Workload) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.pages[w.Ref].template, n.pages[w.Ref].refused, n.pages[w.Ref].pinsOwned = w.TemplateHash, false, false
}

func (n *notebook) ownsPins(w *workload.Workload) bool {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.pages[w.Ref].pinsOwned
}

func (n *notebook) ownedPins(w *workload.Workload) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.pages[w.Ref].pinsOwned = true
}

func (n *notebook) refused(ref kube.Ref) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.pages[ref].refused = true
}

func (n *notebook) forget(ref kube.Ref) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	delete(n.pages, ref)
}
