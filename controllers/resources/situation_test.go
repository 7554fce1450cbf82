package resources

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

var _ = Describe("Judging a workload", func() {
	var s situation
	given := func(fields string) {
		d := deploymentOf("shop", "api", 1)
		d.Generation = 1
		d.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind("Deployment"))
		s = situation{
			workload: workload.New(d), now: time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC),
			policies: ranked{policy.NewEntry(&policy.Scope{}, policyOf("shop", "defaults", fields), compile)},
		}
	}
	addPod := func(age time.Duration) *corev1.Pod {
		pod := plainPod("shop", "api-"+age.String())
		pod.CreationTimestamp = metav1.NewTime(s.now.Add(-age))
		s.workload.Pods = append(s.workload.Pods, pod)
		return pod
	}
	judge := func() verdict { return s.judge(s.policies[0]) }

	Context("under writeTo: Pods", func() {
		BeforeEach(func() { given(usualRules) })

		It("blames admission for a pod without defaults, for an hour", func() {
			addPod(time.Minute)
			Expect(judge().Findings).To(ConsistOf(HaveField("Reason", v1alpha1.ReasonAdmissionUnavailable)))
			_, s.now = s.assess()
			Expect(judge().Findings).To(BeEmpty())
			Expect(judge().State).To(Equal(v1alpha1.StateAwaitingRestart))
		})

		It("does not once a later pod got its defaults", func() {
			addPod(time.Minute)
			s.planner(&s.workload.Template.Spec, v1alpha1.WriteToPods, nil).admit(addPod(time.Second))
			Expect(judge().Findings).To(BeEmpty())
		})

		It("does not for a pod from before its namespace was relabelled, or its workload opted in", func() {
			addPod(time.Minute)
			relabelled, optedIn := newWitness(clocktesting.NewFakePassiveClock(s.now)), newWitness(clocktesting.NewFakePassiveClock(s.now))
			relabelled.unsettle("shop")
			optedIn.settledAt(s.workload.Ref, nil)
			for _, w := range []*witness{relabelled, optedIn} {
				s.settledAt = w.settledAt(s.workload.Ref, s.policies)
				Expect(judge().Findings).To(BeEmpty())
			}
		})

		It("awaits the restart of a pod that has an earlier default", func() {
			giving("cpu=50m memory=128Mi", "memory=512Mi").admit(addPod(time.Minute))
			Expect(judge().State).To(Equal(v1alpha1.StateAwaitingRestart))
			Expect(judge().Message).To(HaveSuffix(usualValues))
		})

		It("tells apart the pods that have their defaults from their siblings", func() {
			addPod(3 * time.Hour)
			addPod(4 * time.Hour)
			s.planner(&s.workload.Template.Spec, v1alpha1.WriteToPods, nil).admit(addPod(time.Second))
			addPod(5 * time.Hour)
			Expect(judge().Message).To(HavePrefix("3 pods started without the defaults"))
		})

		It("does not count a finished pod", func() {
			addPod(time.Minute).Status.Phase = corev1.PodSucceeded
			Expect(judge().State).To(Equal(v1alpha1.StateDefaulted))
		})
	})

	Context("after its template was written", func() {
		BeforeEach(func() {
			given(`writeTo: Template, ` + usualRules)
			next := s.nextWrite()
			s.memory = next.memory
			fill(&s.workload.Template.ObjectMeta, &s.workload.Template.Spec, next.fills)
			s.workload.Object.SetGeneration(2)
			s.memory = s.recall(s.memory)
		})

		It("asks for a person if the rollout does not finish, and keeps the slot", func() {
			Expect(judge().State).To(Equal(v1alpha1.StateAwaitingRestart))
			_, s.now = s.assess()
			Expect(judge().Outcome).To(And(HaveField("State", v1alpha1.StateFailed), HaveField("NeedsAttention", true)))
			Expect(s.nextWrite().memory.Slot).To(Equal("shop/defaults"))
		})

		It("forgets a patch that has lasted", func() {
			s.workload.RolledOut = true
			s.memory = s.nextWrite().memory
			Expect(s.memory).To(HaveField("Slot", ""))
			_, s.now = s.assess()
			Expect(s.nextWrite().memory).To(BeNil())
		})

		It("reports the pods that OnDelete leaves, and frees the slot", func() {
			s.workload.OnDelete = true
			addPod(time.Hour)
			s.memory = s.nextWrite().memory
			Expect(s.memory).To(HaveField("Slot", ""))
			Expect(judge().Message).To(HavePrefix("1 pod started without the defaults"))
		})
	})
})
