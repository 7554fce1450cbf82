package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/history"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

const (
	lowLimit  = `containers: [{requests: {memory: 16Mi}, limits: {memory: 32Mi}}]`
	limited   = "app: requests memory=16Mi, limits memory=32Mi"
	unlimited = "app: requests memory=16Mi"
	leftOut   = "Left out app's memory limit of 32Mi (it was seen to use 60Mi, and would be OOM-killed)"
)

var _ = Describe("A default memory limit below a container's use", func() {
	It("is left out with one write, also after a restart and while the workload has no pod", func() {
		m := newMeasuring(lowLimit, 1)
		m.use(time.Minute, 0, 60)
		Expect(m.outcome.Message).To(HaveSuffix(unlimited + ". " + leftOut))
		m.use(48*time.Hour, 0, 90)
		m.Workload.Pods = nil
		m.restart()
		Expect(m.newValues()).To(Equal(unlimited))
		Expect(m.writes).To(HaveLen(1))
	})

	It("is given again after a day within it, and not at a daily low", func() {
		m := newMeasuring(lowLimit, 1)
		for range 3 {
			m.use(time.Hour, 0, 60)
			m.use(23*time.Hour, 0, 20)
			Expect(m.newValues()).To(Equal(unlimited))
		}
		m.use(2*time.Hour, 0, 20)
		Expect(m.newValues()).To(Equal(limited))
		Expect(m.Record.Usage).To(BeNil())
	})

	It("follows the policy's changes without waiting for the next reading", func() {
		m := newMeasuring(fixture.Rules, 1)
		m.use(25*time.Hour, 0, 60)
		Expect(m.writes).To(BeEmpty())
		m.Policies = onePolicy(lowLimit)
		m.reconcile()
		Expect(m.newValues()).To(Equal(unlimited))
		m.Policies = onePolicy(fixture.Rules)
		m.reconcile()
		Expect(m.newValues()).To(Equal(fixture.Values))
		Expect(m.writes).To(HaveLen(2))
	})

	It("is reported by Preview, and known when the policy is enforced", func() {
		m := newMeasuring("mode: Preview, "+lowLimit, 1)
		m.use(time.Minute, 0, 60)
		Expect(m.outcome).To(And(HaveField("State", v1alpha1.StateWouldChange), HaveField("Message", HaveSuffix(leftOut))))
		m.Policies = onePolicy(lowLimit)
		Expect(m.newValues()).To(Equal(unlimited))
	})

	It("is not written into a template, whose patch waits for the first answer", func() {
		m := newMeasuring("writeTo: Template, "+lowLimit, 1)
		Expect(Decide(m.Input).PatchesTemplate()).To(BeFalse())
		Expect(m.outcome.Message).To(ContainSubstring("waits for the metrics API"))
		m.use(time.Minute, 0, 60)
		template := m.Workload.Template.DeepCopy()
		patch := lastAction(Decide(m.Input))
		patch.Change.(action.PatchTemplate).Edit.Apply(template)
		Expect(fixture.ValuesIn(template.Spec)).To(Equal(unlimited))
		Expect(patch.Record.Usage).To(Equal(m.Record.Usage))
	})

	It("is given if the metrics API fails", func() {
		m := newMeasuring("writeTo: Template, "+lowLimit, 1)
		m.answer(Answer{Failure: policy.Finding{Reason: v1alpha1.ReasonNoMetricsAPI}})
		Expect(lastAction(Decide(m.Input)).Events).To(ConsistOf(HaveField("Message", HaveSuffix(limited))))
	})

	DescribeTable("needs no reading", func(fields string, change func(*measuring)) {
		m := newMeasuring(fields, 1)
		change(m)
		Expect(SamplingOf(m.Input).Pods).To(BeEmpty())
	},
		Entry("without such a default", `containers: [{requests: {memory: 1Mi}, limits: {cpu: 1}}]`, func(*measuring) {}),
		Entry("if the author set a limit", lowLimit, func(m *measuring) {
			m.Workload.Template.Spec.Containers[0] = fixture.Container("app", "", "memory=1Gi")
		}),
		Entry("if every pod has the default", lowLimit, func(m *measuring) { Admit(m.Workload.Pods[0], m.DefaultsInput) }),
		Entry("if a CrashLoopPolicy has raised it", lowLimit, func(m *measuring) {
			m.Workload.Pods[0].Spec.Containers[0] = fixture.Container("app", "", "memory=48Mi")
			m.Workload.Pods[0].Annotations = map[string]string{v1alpha1.RaisedMemoryAnnotation: "app"}
		}),
	)
})

var _ = Describe("An OOM kill", func() {
	killed := func(in Input, ours bool) {
		pod := addPod(in, 2*time.Hour)
		if !ours {
			pod.Spec.Containers[0] = fixture.Container("app", "", "memory=32Mi")
		}
		Admit(pod, in.DefaultsInput)
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "app", LastTerminationState: corev1.ContainerState{
			Terminated: &corev1.ContainerStateTerminated{Reason: "OOMKilled", FinishedAt: metav1.NewTime(in.Now)},
		}}}
	}

	It("at a default limit needs attention for a day, and is told once", func() {
		in := newInput(lowLimit)
		killed(in, true)
		Expect(firstOutcome(in)).To(And(HaveField("NeedsAttention", true), HaveField("Cause", v1alpha1.CauseOutOfMemory),
			HaveField("Message", HavePrefix("Container app was OOM-killed at a memory limit of 32Mi. That limit is this policy's default"))))
		warning := HaveField("Events", ContainElement(HaveField("Reason", v1alpha1.ReasonDefaultLimitTooLow)))
		var told []action.Action
		Expect(Decide(in).Actions).To(ContainElement(warning, &told))
		in.Record.History = new(history.Add(nil, told[0], in.Now))
		Expect(Decide(in).Actions).NotTo(ContainElement(warning))

		in.Now = requeueTime(in)
		Expect(in.Now).To(Equal(noon.Add(24 * time.Hour)))
		Expect(firstOutcome(in).NeedsAttention).To(BeFalse())
		Expect(Decide(in).Actions).NotTo(ContainElement(warning))
	})

	It("at the author's limit is none of the policy's business", func() {
		in := newInput(lowLimit)
		killed(in, false)
		Expect(firstOutcome(in).NeedsAttention).To(BeFalse())
	})
})
