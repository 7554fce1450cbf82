package e2e_test

import (
	"context"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// crashloopAddFinalizer keeps an object from going away until the spec ends.
func crashloopAddFinalizer(object client.Object) {
	GinkgoHelper()
	const finalizer = "example.com/hold"
	Change(object, func() { controllerutil.AddFinalizer(object, finalizer) })
	DeferCleanup(func() { Change(object, func() { controllerutil.RemoveFinalizer(object, finalizer) }) })
}

var _ = Describe("CrashLoopPolicy limits", Label("crashloop"), func() {
	It("is Blocked by a disruption budget at no cost, and goes ahead under removal: Delete", func() {
		s := newCrashloopFixture()
		budget := Create(&policyv1.PodDisruptionBudget{ObjectMeta: s.meta("keep-one"), Spec: policyv1.PodDisruptionBudgetSpec{
			MinAvailable: new(intstr.FromInt32(1)), Selector: crashloopSelector("api"),
		}})
		s.deploy("api", CrashScript, crashloopNeverReady)
		Eventually(func() int32 { return Reload(budget).Status.ExpectedPods }).Should(BeEquivalentTo(1))
		policy := s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1, MaxAttempts: 1, Backoff: "0s"})

		Expect(s.status().WaitForState("api", v1alpha1.StateBlocked).Message).To(And(
			ContainSubstring("PodDisruptionBudget keep-one"), ContainSubstring("unhealthyPodEvictionPolicy: AlwaysAllow"), ContainSubstring("removal: Delete"),
		))
		Expect(s.status().Condition(v1alpha1.ConditionDegraded).Status).To(Equal(metav1.ConditionTrue))
		s.awaitRestarts("api", 3)
		Expect(s.status().State("api")).To(Equal(v1alpha1.StateBlocked))
		Expect(s.countPodsOf("api")).To(Equal(1))

		Change(policy, func() { policy.Spec.Removal = v1alpha1.RemovalDelete })
		s.awaitEvent("api", "^PodDeleted: .* in attempt 1 of 1")
		Eventually(s.countPodsOf).WithArguments("api").Should(Equal(2))
	})

	It("reports bare, static and Job pods, and does nothing to them or to a workload that is being deleted", func(ctx context.Context) {
		s := newCrashloopFixture()
		bare := s.template("bare", CrashScript)
		Create(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: "bare", Labels: bare.Labels}, Spec: bare.Spec})
		static := s.template("static", CrashScript)
		static.Spec.Containers[0].EnvFrom = nil
		mirror := StaticPod(Nodes[2], s.namespace, "static", static)
		job := s.template("job", CrashScript)
		job.Spec.RestartPolicy = corev1.RestartPolicyOnFailure
		Create(&batchv1.Job{ObjectMeta: s.meta("job"), Spec: batchv1.JobSpec{BackoffLimit: new(int32(1000)), Template: job}})
		foreground, held := s.deploy("foreground", CrashScript), s.deploy("held", CrashScript)

		pod := s.awaitRestarts("foreground", 1)
		crashloopAddFinalizer(&pod)
		Expect(K8s.Delete(ctx, foreground, client.PropagationPolicy(metav1.DeletePropagationForeground))).To(Succeed())
		// This one's pod runs on, as any does until the garbage collector gets to it.
		s.awaitRestarts("held", 1)
		crashloopAddFinalizer(held)
		Expect(K8s.Delete(ctx, held)).To(Succeed())
		s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1, Backoff: "0s"})

		for name, why := range map[string]string{
			"bare": "it has no controller", mirror.Name: "a static pod is not removed", "job": "a Job's pod is not removed", "held": "being deleted",
		} {
			Eventually(s.status().Target).WithArguments(name).
				Should(And(HaveField("State", v1alpha1.StateLooping), HaveField("Message", ContainSubstring(why))))
		}
		Expect(s.status().State("foreground")).NotTo(BeEmpty())
		Consistently(s.versions).ShouldNot(ContainElement(And(
			HaveField("DeletionTimestamp", Not(BeNil())), HaveField("Labels", Not(HaveKeyWithValue("app", "foreground"))),
		)))
		Expect(EventsOf(s.namespace, "recover")).To(BeEmpty())
		Expect(Kubectl("get", "workloadrecords", "--namespace", s.namespace, "--output=name")).To(BeEmpty())
	})

	It("leaves a bad push to an ImageWatch: one rollback and no eviction", func() {
		s := newCrashloopFixture()
		api := Deployment(s.namespace, "api", s.image, 1)
		api.Spec.MinReadySeconds = 3
		Create(api)
		WaitForBuild(s.namespace, "api", "1")
		s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1, Backoff: "0s"})
		Apply(s.namespace, `
apiVersion: shipkeeper.dev/v1alpha1
kind: ImageWatch
metadata: {name: follow}
spec: {images: [{tags: ["1"]}], interval: 5s}`)
		watch := Policy(v1alpha1.KindImageWatch, s.namespace, "follow")
		watch.WaitForState("api", v1alpha1.StateCurrent)

		Registry.Push(s.image, App{Build: "2", Script: CrashScript})
		watch.WaitForState("api", v1alpha1.StateRolledBack)
		Expect(crashloopRestarts(s.allPodsOf("api")[1], "app")).To(BeNumerically(">", 1), "the bad pod passed the threshold")
		WaitForBuild(s.namespace, "api", "1")
		s.status().WaitForState("api", v1alpha1.StateHealthy)
		Eventually(EventsOf).WithArguments(s.namespace, "api").Should(WithTransform(func(events []string) []string {
			return slices.DeleteFunc(events, func(line string) bool { return !strings.HasPrefix(line, "RolledBack: ") })
		}, HaveLen(1)))
		Expect(s.events("api")).To(BeEmpty())
	})

	It("does not take a StatefulSet's new pod for the old one of the same name", func() {
		s := newCrashloopFixture()
		Create(&appsv1.StatefulSet{ObjectMeta: s.meta("db"), Spec: appsv1.StatefulSetSpec{
			Selector: crashloopSelector("db"), Template: s.template("db", crashloopStalePassword),
		}})
		crashed := s.awaitRestarts("db", 1)
		s.correctPassword()
		s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1, Backoff: "0s"})

		recovered := s.awaitRecovery("db", crashed)
		Expect(recovered.Name).To(Equal(crashed.Name))
		Expect(recovered.Spec.NodeName).NotTo(Equal(crashed.Spec.NodeName))
		Eventually(s.status().Target).WithArguments("db").Should(HaveField("Message", ContainSubstring("watching whether the replacement")))
		Consistently(Pods).WithArguments(s.namespace, "db").Should(ConsistOf(HaveField("UID", recovered.UID)))
	})
})
