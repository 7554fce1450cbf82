package crashloop

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var cloneSet = &metav1.OwnerReference{APIVersion: "apps.kruise.io/v1alpha1", Kind: "CloneSet", Name: "api", UID: "1", Controller: new(true)}

func controllerSpecs(s *stage) {
	It("only reports in Preview, and lets the strongest other policy act", func() {
		s.start()
		owner := s.replicaSet()
		pod := s.loop(s.pod(owner, "api-1"), "a")
		preview := s.policy("preview", spec{PolicySpec: v1alpha1.PolicySpec{Mode: v1alpha1.ModePreview, Priority: 9}})
		Expect(s.awaitState(preview, v1alpha1.StateWouldChange)).To(ContainSubstring("would evict the pod"))
		strong := s.policy("strong", spec{PolicySpec: v1alpha1.PolicySpec{Suspend: true, Priority: 1}})
		s.awaitState(strong, v1alpha1.StateWouldChange)
		Expect(s.awaitState(s.policy("weak", spec{}), v1alpha1.StateSuperseded)).To(ContainSubstring("/strong"))
		Expect(s.operator.Writes()).To(HaveEach(HaveSuffix("/status")))

		s.Change(strong, func() { strong.Spec.Suspend = false })
		Eventually(s.removed).WithArguments(pod).Should(BeTrue())
		Expect(fitting(s.pod(owner, "api-2"))).To(Equal([]string{"b", "c"}))
		Eventually(s.Events).WithArguments(strong).Should(ContainElement(HaveSuffix("Evicted pod api-1 in attempt 1 of 3; its replacement is kept off a")))
	})

	It("decides and writes nothing under a read-only scope", func(ctx context.Context) {
		pod := s.loop(s.pod(s.replicaSet(), "api-1"), "a")
		cluster, err := kubeclient.NewCluster(ctx, s.Config, []string{s.namespace})
		Expect(err).NotTo(HaveOccurred())
		kind, err := Setup(engine.NewEnv(cluster, &policy.Scope{ReadOnly: true}, clock.RealClock{}))
		Expect(err).NotTo(HaveOccurred())
		Expect(kind.DryRun(ctx, client.ObjectKeyFromObject(s.policy("cure", spec{})))).
			To(HaveField("Targets", ConsistOf(HaveField("State", v1alpha1.StateWouldChange))))
		Expect(s.removed(pod)).To(BeFalse())
		Expect(s.records()).To(BeEmpty())
	})

	It("leaves alone a pod that opts out, and a custom kind until it is trusted", func() {
		s.start()
		ignored := s.loop(s.pod(cloneSet, "api-0"), "a")
		s.Change(ignored, func() { ignored.Labels[v1alpha1.IgnoreKey] = "CrashLoopPolicy" })
		pod := s.loop(s.pod(cloneSet, "api-1"), "a")
		p := s.policy("cure", spec{})
		Eventually(s.Target).WithArguments(p, "api").Should(HaveField("Message", MatchRegexp("api-1 .* add CloneSet.apps.kruise.io to extraOwnerKinds")))

		s.Change(p, func() { p.Spec.ExtraOwnerKinds = v1alpha1.Kinds{"CloneSet.apps.kruise.io"} })
		Eventually(s.removed).WithArguments(pod).Should(BeTrue())
		Expect(s.removed(ignored)).To(BeFalse())
	})

	It("frees the slot of a custom kind that never replaced its only pod", func() {
		long := metav1.NewTime(time.Now().Add(-startPatience))
		s.putRecord(cloneSet, v1alpha1.WorkloadRecordSpec{Format: v1alpha1.RecordFormat, CrashLoop: &v1alpha1.CrashLoopRecord{
			Attempt: &v1alpha1.Attempt{Policy: s.namespace + "/cure", Phase: v1alpha1.PhaseReplacing, Vacancy: &v1alpha1.Vacancy{Since: long, Newest: long}},
		}})
		s.start()
		Eventually(s.records).Should(ConsistOf(HaveField("Spec.CrashLoop", And(HaveField("Attempt.Blocked", messageNoReplacement), HaveField("FailedAttempts", BeZero())))))
	})

	It("leaves an Argo Experiment's pod alone until Experiments are trusted", func() {
		s.start()
		owner := s.replicaSet()
		set := &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: owner.Name}}
		s.Change(set, func() {
			set.OwnerReferences = []metav1.OwnerReference{{APIVersion: "argoproj.io/v1alpha1", Kind: "Experiment", Name: "api", UID: "1", Controller: new(true)}}
		})
		pod := s.loop(s.pod(owner, "api-1"), "a")
		p := s.policy("cure", spec{})
		Expect(s.awaitState(p, v1alpha1.StateLooping)).To(ContainSubstring("Argo Experiment"))
		Expect(s.removed(pod)).To(BeFalse())
		s.Change(p, func() { p.Spec.ExtraOwnerKinds = v1alpha1.Kinds{"Experiment.argoproj.io"} })
		Eventually(s.removed).WithArguments(pod).Should(BeTrue())
	})

	It("replaces a DeploymentConfig's pod as one of its ReplicationController", func() {
		s.start()
		owner := &metav1.OwnerReference{APIVersion: "v1", Kind: "ReplicationController", Name: "api", UID: "1", Controller: new(true)}
		pod := s.loop(s.pod(owner, "api-1"), "a")
		s.policy("cure", spec{})
		Eventually(s.removed).WithArguments(pod).Should(BeTrue())
		Expect(fitting(s.pod(owner, "api-2"))).To(Equal([]string{"b", "c"}))
	})

	It("leaves no steered pod Pending, and no record, when its policy is deleted", func(ctx context.Context) {
		s.start()
		owner, p := s.replicaSet(), s.policy("cure", spec{})
		Eventually(s.removed).WithArguments(s.loop(s.pod(owner, "api-1"), "a")).Should(BeTrue())
		stranded := s.pod(owner, "api-2")
		Expect(s.Client.Delete(ctx, p)).To(Succeed())
		stranded.Status.Conditions = []corev1.PodCondition{{
			Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable,
			LastTransitionTime: metav1.NewTime(time.Now().Add(time.Second - strandedAfter)),
		}}
		Expect(s.Client.Status().Update(ctx, stranded)).To(Succeed())
		Eventually(s.removed).WithArguments(stranded).Should(BeTrue())
		Expect(s.pod(owner, "api-3").Spec.Affinity).To(BeNil())
		Eventually(s.records).Should(BeEmpty())
	})

	It("names both budgets when two select the pod", func() {
		s.start()
		for _, name := range []string{"one", "two"} {
			s.Create(&policyv1.PodDisruptionBudget{
				ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: name},
				Spec:       policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{}},
			})
		}
		s.loop(s.pod(s.replicaSet(), "api-1"), "a")
		Expect(s.awaitState(s.policy("cure", spec{}), v1alpha1.StateBlocked)).To(ContainSubstring("PodDisruptionBudgets one, two"))
	})

	It("says that it cannot steer in an install with no webhook, and still replaces the pod", func() {
		s.start(apiserver.NoWebhook)
		p := s.policy("cure", spec{})
		Eventually(s.removed).WithArguments(s.loop(s.pod(s.replicaSet(), "api-1"), "a")).Should(BeTrue())
		Eventually(s.Condition).WithArguments(p, v1alpha1.ConditionAdmissionReady).Should(HaveField("Reason", v1alpha1.ReasonAdmissionUnavailable))
	})

	It("waits for an ImageWatch's verdict, and does not act on a record from a newer release", func() {
		owner := s.replicaSet()
		pod := s.loop(s.pod(owner, "api-1"), "a")
		stored := s.putRecord(owner, v1alpha1.WorkloadRecordSpec{
			Format: v1alpha1.RecordFormat, Images: &v1alpha1.ImageRecord{JudgingUntil: stamp(time.Now().Add(time.Hour))},
		})
		s.start()
		p := s.policy("cure", spec{})
		Expect(s.awaitState(p, v1alpha1.StateLooping)).To(ContainSubstring("an ImageWatch is judging"))
		s.Change(stored, func() { stored.Spec = v1alpha1.WorkloadRecordSpec{Format: v1alpha1.RecordFormat + 1} })
		Expect(s.awaitState(p, v1alpha1.StateFailed)).To(ContainSubstring("newer release"))
		Expect(s.removed(pod)).To(BeFalse())
	})

	DescribeTable("is refused at apply",
		func(spec, message string) {
			output, err := s.Kubectl("apiVersion: shipkeeper.dev/v1alpha1\nkind: CrashLoopPolicy\nmetadata: {name: bad}\nspec: "+spec,
				"create", "--validate=false", "--namespace", s.namespace, "--filename=-")
			Expect(err).To(HaveOccurred())
			Expect(output).To(ContainSubstring(message))
		},
		Entry("with restartThreshold: 0", "{restartThreshold: 0}", "greater than or equal to 1"),
		Entry("with stableAfter: 1d", "{stableAfter: 1d}", "spec.stableAfter"),
		Entry("with an empty recreate selector", "{secrets: {recreate: {selector: {}}}}", "write one such as"),
	)
}
