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

func controllerSpecs(f *fixture) {
	It("only reports in Preview, and lets the strongest other policy act", func() {
		f.start()
		owner := f.replicaSet()
		pod := f.crashLoop(f.pod(owner, "api-1"), "a")
		preview := f.policy("preview", spec{PolicySpec: v1alpha1.PolicySpec{Mode: v1alpha1.ModePreview, Priority: 9}})
		Expect(f.awaitState(preview, v1alpha1.StateWouldChange)).To(ContainSubstring("would evict the pod"))
		strong := f.policy("strong", spec{PolicySpec: v1alpha1.PolicySpec{Suspend: true, Priority: 1}})
		f.awaitState(strong, v1alpha1.StateWouldChange)
		Expect(f.awaitState(f.policy("weak", spec{}), v1alpha1.StateSuperseded)).To(ContainSubstring("/strong"))
		Expect(f.operator.Writes()).To(HaveEach(HaveSuffix("/status")))

		f.Change(strong, func() { strong.Spec.Suspend = false })
		Eventually(f.removed).WithArguments(pod).Should(BeTrue())
		Expect(allowedNodes(f.pod(owner, "api-2"))).To(Equal([]string{"b", "c"}))
		Eventually(f.Events).WithArguments(strong).Should(ContainElement(HaveSuffix("Evicted pod api-1 in attempt 1 of 3; its replacement is kept off a")))
	})

	It("decides and writes nothing under a read-only scope", func(ctx context.Context) {
		pod := f.crashLoop(f.pod(f.replicaSet(), "api-1"), "a")
		cluster, err := kubeclient.NewCluster(ctx, f.Config, []string{f.namespace})
		Expect(err).NotTo(HaveOccurred())
		kind, err := Setup(engine.NewEnv(cluster, &policy.Scope{ReadOnly: true}, clock.RealClock{}))
		Expect(err).NotTo(HaveOccurred())
		Expect(kind.DryRun(ctx, client.ObjectKeyFromObject(f.policy("remediate", spec{})))).
			To(HaveField("Targets", ConsistOf(HaveField("State", v1alpha1.StateWouldChange))))
		Expect(f.removed(pod)).To(BeFalse())
		Expect(f.records()).To(BeEmpty())
	})

	It("leaves alone a pod that opts out, and a custom kind until it is trusted", func() {
		f.start()
		ignored := f.crashLoop(f.pod(cloneSet, "api-0"), "a")
		f.Change(ignored, func() { ignored.Labels[v1alpha1.IgnoreKey] = "CrashLoopPolicy" })
		pod := f.crashLoop(f.pod(cloneSet, "api-1"), "a")
		p := f.policy("remediate", spec{})
		Eventually(f.Target).WithArguments(p, "api").Should(HaveField("Message", MatchRegexp("api-1 .* add CloneSet.apps.kruise.io to extraOwnerKinds")))

		f.Change(p, func() { p.Spec.ExtraOwnerKinds = v1alpha1.Kinds{"CloneSet.apps.kruise.io"} })
		Eventually(f.removed).WithArguments(pod).Should(BeTrue())
		Expect(f.removed(ignored)).To(BeFalse())
	})

	It("stops counting a custom kind against maxConcurrent if it never replaces its only pod", func() {
		longAgo := metav1.NewTime(time.Now().Add(-startTimeout))
		f.putRecord(cloneSet, v1alpha1.WorkloadRecordSpec{Format: v1alpha1.RecordFormat, CrashLoop: &v1alpha1.CrashLoopRecord{
			Attempt: &v1alpha1.Attempt{Policy: f.namespace + "/remediate", Phase: v1alpha1.PhaseReplacing, Vacancy: &v1alpha1.Vacancy{Since: longAgo, Newest: longAgo}},
		}})
		f.start()
		Eventually(f.records).Should(ConsistOf(HaveField("Spec.CrashLoop", And(HaveField("Attempt.Blocked", HavePrefix("no pod has replaced the removed one")), HaveField("FailedAttempts", BeZero())))))
	})

	It("leaves an Argo Experiment's pod alone until Experiments are trusted", func() {
		f.start()
		owner := f.replicaSet()
		set := &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: owner.Name}}
		f.Change(set, func() {
			set.OwnerReferences = []metav1.OwnerReference{{APIVersion: "argoproj.io/v1alpha1", Kind: "Experiment", Name: "api", UID: "1", Controller: new(true)}}
		})
		pod := f.crashLoop(f.pod(owner, "api-1"), "a")
		p := f.policy("remediate", spec{})
		Expect(f.awaitState(p, v1alpha1.StateLooping)).To(ContainSubstring("Argo Experiment"))
		Expect(f.removed(pod)).To(BeFalse())
		f.Change(p, func() { p.Spec.ExtraOwnerKinds = v1alpha1.Kinds{"Experiment.argoproj.io"} })
		Eventually(f.removed).WithArguments(pod).Should(BeTrue())
	})

	It("replaces a DeploymentConfig's pod as one of its ReplicationController", func() {
		f.start()
		owner := &metav1.OwnerReference{APIVersion: "v1", Kind: "ReplicationController", Name: "api", UID: "1", Controller: new(true)}
		pod := f.crashLoop(f.pod(owner, "api-1"), "a")
		f.policy("remediate", spec{})
		Eventually(f.removed).WithArguments(pod).Should(BeTrue())
		Expect(allowedNodes(f.pod(owner, "api-2"))).To(Equal([]string{"b", "c"}))
	})

	It("leaves no steered pod Pending, and only its history, when its policy is deleted", func(ctx context.Context) {
		f.start()
		owner, p := f.replicaSet(), f.policy("remediate", spec{})
		Eventually(f.removed).WithArguments(f.crashLoop(f.pod(owner, "api-1"), "a")).Should(BeTrue())
		unschedulable := f.pod(owner, "api-2")
		Expect(f.Client.Delete(ctx, p)).To(Succeed())
		unschedulable.Status.Conditions = []corev1.PodCondition{{
			Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable,
			LastTransitionTime: metav1.NewTime(time.Now().Add(time.Second - unschedulableTimeout)),
		}}
		Expect(f.Client.Status().Update(ctx, unschedulable)).To(Succeed())
		Eventually(f.removed).WithArguments(unschedulable).Should(BeTrue())
		Expect(f.pod(owner, "api-3").Spec.Affinity).To(BeNil())
		Eventually(f.records).Should(HaveExactElements(And(
			HaveField("Spec.CrashLoop", BeNil()), HaveField("Spec.History", HaveValue(ContainElement(HaveField("Result", v1alpha1.ResultInterrupted)))))))
	})

	It("names both budgets when two select the pod", func() {
		f.start()
		for _, name := range []string{"one", "two"} {
			f.Create(&policyv1.PodDisruptionBudget{
				ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: name},
				Spec:       policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{}},
			})
		}
		f.crashLoop(f.pod(f.replicaSet(), "api-1"), "a")
		Expect(f.awaitState(f.policy("remediate", spec{}), v1alpha1.StateBlocked)).To(ContainSubstring("PodDisruptionBudgets one, two"))
	})

	It("says that it cannot steer in an install with no webhook, and still replaces the pod", func() {
		f.start(apiserver.NoWebhook)
		p := f.policy("remediate", spec{})
		Eventually(f.removed).WithArguments(f.crashLoop(f.pod(f.replicaSet(), "api-1"), "a")).Should(BeTrue())
		Eventually(f.Condition).WithArguments(p, v1alpha1.ConditionAdmissionReady).Should(HaveField("Reason", v1alpha1.ReasonAdmissionUnavailable))
	})

	It("waits for an ImageWatch to judge its rollout, and does not act on a record from a newer release", func() {
		owner := f.replicaSet()
		pod := f.crashLoop(f.pod(owner, "api-1"), "a")
		stored := f.putRecord(owner, v1alpha1.WorkloadRecordSpec{
			Format: v1alpha1.RecordFormat, Images: &v1alpha1.ImageRecord{JudgingUntil: new(metav1.NewTime(time.Now().Add(time.Hour)))},
		})
		f.start()
		p := f.policy("remediate", spec{})
		Expect(f.awaitState(p, v1alpha1.StateLooping)).To(ContainSubstring("an ImageWatch is judging"))
		f.Change(stored, func() { stored.Spec = v1alpha1.WorkloadRecordSpec{Format: v1alpha1.RecordFormat + 1} })
		Expect(f.awaitState(p, v1alpha1.StateFailed)).To(ContainSubstring("newer release"))
		Expect(f.removed(pod)).To(BeFalse())
	})

	DescribeTable("is refused at apply",
		func(spec, message string) {
			output, err := f.Kubectl("apiVersion: shipkeeper.dev/v1alpha1\nkind: CrashLoopPolicy\nmetadata: {name: bad}\nspec: "+spec,
				"create", "--validate=false", "--namespace", f.namespace, "--filename=-")
			Expect(err).To(HaveOccurred())
			Expect(output).To(ContainSubstring(message))
		},
		Entry("with restartThreshold: 0", "{restartThreshold: 0}", "greater than or equal to 1"),
		Entry("with stableAfter: 1d", "{stableAfter: 1d}", "spec.stableAfter"),
		Entry("with an empty recreate selector", "{secrets: {recreate: {selector: {}}}}", "write one such as"),
	)
}
