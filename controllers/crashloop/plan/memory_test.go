package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

func amountOf(name corev1.ResourceName, amount string) corev1.ResourceList {
	return corev1.ResourceList{name: resource.MustParse(amount)}
}

var _ = Describe("an OOM-killed pod", func() {
	needing := func(needed int64, memory *v1alpha1.MemoryRaise) *fakeCluster {
		c := newCluster(1, spec{Memory: memory, MaxAttempts: 2})
		c.crashes, c.memoryLimit, c.memoryNeeded = never, 32, needed
		return c
	}
	limitsTried := func(c *fakeCluster) (limits []int64) {
		for _, r := range c.removals {
			limits = append(limits, limitOf(r.pod))
		}
		return append(limits, limitOf(c.pods[0]))
	}

	It("gets one attempt if its limit may not be raised", func() {
		c := needing(60, nil)
		c.runFor(24 * time.Hour)
		Expect(limitsTried(c)).To(Equal([]int64{32, 32}))
		Expect(c.outcome).To(And(HaveField("State", v1alpha1.StateGaveUp), HaveField("Cause", v1alpha1.CauseOutOfMemory)))
		Expect(c.outcome.Message).To(ContainSubstring("at its memory limit of 32Mi, which its template sets; the policy has no memory field"))
	})

	It("gets more memory on the same node until it runs, and so do later pods", func() {
		c := needing(60, &v1alpha1.MemoryRaise{Max: "1Gi"})
		c.runUntil(v1alpha1.StateRecovered)
		Expect(limitsTried(c)).To(Equal([]int64{32, 48, 72}))
		Expect(c.removedFrom()).To(HaveEach("a"))

		c.runFor(48 * time.Hour)
		c.replicas = 2
		c.runFor(time.Minute)
		resources := c.pods[1].Spec.Containers[0].Resources
		Expect(resources.Limits.Memory().String()).To(Equal("72Mi"))
		Expect(resources.Requests).To(Equal(resources.Limits), "the pod stays Guaranteed")
		Expect(c.outcome.Message).To(ContainSubstring("a memory limit of 72Mi for container app, in place of 32Mi: put that in the workload's manifest"))
	})

	It("no longer gets it once the template has a limit of its own choosing", func() {
		c := needing(60, &v1alpha1.MemoryRaise{Max: "1Gi"})
		c.runUntil(v1alpha1.StateRecovered)
		c.memoryLimit, c.templateHash, c.pods = 64, "2", nil
		c.runFor(time.Minute)
		Expect(limitOf(c.pods[0])).To(BeEquivalentTo(64))
		Expect(c.record.Memory).To(BeEmpty())
	})

	DescribeTable("stops, and says at what", func(bounds MemoryBounds, limits []int64, why string) {
		c := needing(10000, &v1alpha1.MemoryRaise{Max: "200Mi", Increase: "100%"})
		c.bounds = bounds
		c.runFor(24 * time.Hour)
		Expect(limitsTried(c)).To(Equal(limits))
		Expect(c.outcome).To(And(HaveField("State", v1alpha1.StateGaveUp), HaveField("Message", ContainSubstring(why))))
	},
		Entry("for a leak", MemoryBounds{}, []int64{32, 64, 128, 200}, "memory.max is 200Mi"),
		Entry("under a LimitRange", MemoryBounds{LimitRanges: []corev1.LimitRange{{
			ObjectMeta: metav1.ObjectMeta{Name: "small"},
			Spec:       corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{{Type: corev1.LimitTypeContainer, Max: amountOf(corev1.ResourceMemory, "100Mi")}}},
		}}}, []int64{32, 64, 100}, "LimitRange small allows no higher limit"),
		Entry("under a full quota", MemoryBounds{Quotas: []corev1.ResourceQuota{{
			ObjectMeta: metav1.ObjectMeta{Name: "team"},
			Status:     corev1.ResourceQuotaStatus{Hard: amountOf(corev1.ResourceLimitsMemory, "1Gi"), Used: amountOf(corev1.ResourceLimitsMemory, "1Gi")},
		}}}, []int64{32, 32}, "ResourceQuota team allows no higher limit"),
	)

	It("has a raise withdrawn for which no node has room", func() {
		c := needing(60, &v1alpha1.MemoryRaise{Max: "1Gi"})
		c.memoryRoom = 40
		c.runFor(24 * time.Hour)
		Expect(limitsTried(c)).To(Equal([]int64{32, 32}))
		Expect(c.pods[0].Spec.NodeName).NotTo(BeEmpty())
		Expect(c.reasons).To(ContainElement(reasonRaiseWithdrawn))
		Expect(c.outcome.Message).To(ContainSubstring("a limit of 48Mi was withdrawn"))
	})

	It("keeps a lower request as it is, and is raised only once", func() {
		c := needing(40, &v1alpha1.MemoryRaise{Max: "1Gi"})
		c.runUntil(v1alpha1.StateRecovered)
		pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Resources: corev1.ResourceRequirements{
			Requests: amountOf(corev1.ResourceMemory, "16Mi"), Limits: amountOf(corev1.ResourceMemory, "32Mi"),
		}}}}}
		for range 2 {
			RaiseMemory(pod, c.input().Workload, c.record, c.policy.Rules)
		}
		Expect(limitOf(pod)).To(BeEquivalentTo(48))
		Expect(pod.Spec.Containers[0].Resources.Requests).To(Equal(amountOf(corev1.ResourceMemory, "16Mi")))
		Expect(pod.Annotations).To(HaveKeyWithValue(v1alpha1.RaisedMemoryAnnotation, "app"))
	})
})
