package resources

import (
	"fmt"
	"math/rand/v2"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// simulated is a Deployment, with what the operator has stored about it.
type simulated struct {
	*appsv1.Deployment
	memory *v1alpha1.ResourceRecord
	// rolling is true from a patch until its rollout ends, or someone else's change takes it over.
	rolling bool
	// patches holds the times of those since a person last gave a reason to try again.
	patches []time.Time
}

// history drives one policy that writes templates through random events.
type history struct {
	random        *rand.Rand
	now           time.Time
	maxConcurrent int
	cpu           int
	stance        string
	fleet         []*simulated
	patched       int
}

func newHistory(seed uint64) *history {
	random := rand.New(rand.NewPCG(seed, 0))
	h := &history{random: random, now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), maxConcurrent: 1 + random.IntN(3), cpu: 100}
	for i := range 6 {
		d := deploymentOf("shop", fmt.Sprint("api-", i), 1)
		d.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind("Deployment"))
		if i == 0 {
			d.OwnerReferences = []metav1.OwnerReference{{Kind: "Database", Name: "db", Controller: new(true)}}
		}
		h.fleet = append(h.fleet, &simulated{Deployment: d})
		h.fleet[i].redeploy()
	}
	return h
}

// redeploy puts the manifest back, as a GitOps tool does.
func (d *simulated) redeploy() {
	d.Spec.Template = deploymentOf(d.Namespace, d.Name, 1, container("app", "memory=64Mi", "")).Spec.Template
	d.Generation++
	d.rolling = false
}

func (h *history) disturb(d *simulated) {
	h.now = h.now.Add(time.Duration(h.random.IntN(20)) * time.Minute)
	switch n := h.random.IntN(100); {
	case n < 30:
		d.Status = appsv1.DeploymentStatus{ObservedGeneration: d.Generation, Replicas: 1, UpdatedReplicas: 1, AvailableReplicas: 1}
		d.rolling = false
	case n < 50:
		d.redeploy()
	case n < 52:
		d.Annotations, d.patches = map[string]string{v1alpha1.RetryAnnotation: h.now.String()}, nil
	case n < 53:
		h.cpu++
		for _, each := range h.fleet {
			each.patches = nil
		}
	case n < 57:
		h.stance = []string{"", "", "", "mode: Preview,", "suspend: true,"}[h.random.IntN(5)]
	}
}

func (h *history) count(holds func(*simulated) bool) (n int) {
	for _, d := range h.fleet {
		if holds(d) {
			n++
		}
	}
	return n
}

func (h *history) reconcile(d *simulated) {
	p := policyOf("shop", "defaults", fmt.Sprintf("%s writeTo: Template, containers: [{requests: {cpu: %dm, memory: 128Mi}}]", h.stance, h.cpu))
	s := situation{workload: workload.New(d.Deployment), now: h.now, policies: ranked{policy.NewEntry(&policy.Scope{}, p, compile)}}
	s.memory = s.recall(d.memory)
	next := s.nextWrite()
	if next.by != nil && h.count(func(other *simulated) bool { return other != d && other.memory != nil && other.memory.Slot != "" }) >= h.maxConcurrent {
		return
	}
	d.memory = next.memory
	// One time in five, the operator dies between saving and patching.
	if next.by == nil || h.random.IntN(5) == 0 {
		return
	}
	fill(&d.Spec.Template.ObjectMeta, &d.Spec.Template.Spec, next.fills)
	d.Generation++
	d.memory.Written, d.memory.PatchedAt.Time = new(true), h.now
	d.rolling, d.patches = true, append(d.patches, h.now)
	h.patched++

	Expect(h.stance).To(BeEmpty(), "a policy that does not act wrote a template")
	Expect(d.OwnerReferences).To(BeEmpty(), "another controller's template was written")
	Expect(held(d.Spec.Template.Spec)).To(Equal(fmt.Sprintf("app: requests cpu=%dm memory=64Mi", h.cpu)))
	Expect(h.count(func(each *simulated) bool { return each.rolling })).To(BeNumerically("<=", h.maxConcurrent))
	if n := len(d.patches); n > maxPatches {
		Expect(h.now.Sub(d.patches[n-1-maxPatches])).To(BeNumerically(">=", rememberFor), "it fights whatever undoes its patch")
	}
}

var _ = Describe("Writing templates, over random histories", func() {
	It("keeps to maxConcurrent, gives up a fight, and changes no set value and no template that another controller owns", func() {
		for seed := range uint64(40) {
			By(fmt.Sprint("seed ", seed))
			h := newHistory(seed)
			for range 300 {
				h.disturb(h.fleet[h.random.IntN(len(h.fleet))])
				h.reconcile(h.fleet[h.random.IntN(len(h.fleet))])
			}
			Expect(h.patched).NotTo(BeZero())
		}
	})
})
