package e2e_test

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// twoWorkloads runs the build "A" in "app", which meets an obstacle, and in "other", which is paused until app's delivery has failed.
type twoWorkloads struct {
	namespace string
	watch     PolicyRef
	other     *appsv1.Deployment
}

func newTwoWorkloads(namespace, ref string, edits ...func(*corev1.PodSpec)) *twoWorkloads {
	GinkgoHelper()
	app := Deployment(namespace, "app", ref, 1)
	for _, edit := range edits {
		edit(&app.Spec.Template.Spec)
	}
	Create(app)
	return followWithOther(namespace, ref, "30s")
}

func followWithOther(namespace, ref string, timeout v1alpha1.Duration) *twoWorkloads {
	GinkgoHelper()
	t := &twoWorkloads{namespace: namespace, other: Create(Deployment(namespace, "other", ref, 1))}
	t.watch = imageWatch(namespace, func(spec *v1alpha1.ImageWatchSpec) {
		spec.Rollback.Timeout = timeout
		spec.Workloads = &v1alpha1.WorkloadSelector{Names: v1alpha1.Patterns{"app", "other"}}
	})
	imageWaitForCurrent(t.watch, "app", "A")
	imageWaitForCurrent(t.watch, "other", "A")
	Change(t.other, func() { t.other.Spec.Paused = true })
	return t
}

func (t *twoWorkloads) expectOtherToGet(build string) {
	GinkgoHelper()
	t.watch.WaitForState("other", v1alpha1.StatePaused)
	Change(t.other, func() { t.other.Spec.Paused = false })
	WaitForBuild(t.namespace, "other", build)
}

var _ = Describe("ImageWatch causes", Label("image", "causes"), func() {
	var namespace, ref string
	BeforeEach(func() {
		namespace = NewNamespace()
		ref = imagePushed(namespace, "app:dev")
	})
	// fullQuota has room for no second pod of a workload that is limited to 32Mi of memory. It leaves pods with no limit alone.
	fullQuota := func() *corev1.ResourceQuota {
		quota := Create(&corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "team"}, Spec: corev1.ResourceQuotaSpec{
			Hard:   corev1.ResourceList{corev1.ResourceRequestsMemory: resource.MustParse("32Mi")},
			Scopes: []corev1.ResourceQuotaScope{corev1.ResourceQuotaScopeNotBestEffort},
		}})
		Eventually(func() corev1.ResourceList { return Reload(quota).Status.Used }).ShouldNot(BeEmpty())
		return quota
	}
	takesMemory := limitedTo(corev1.ResourceMemory, "32Mi")
	expectNoBlame := func(t *twoWorkloads, cause v1alpha1.Cause, pattern string, removeObstacle func()) {
		GinkgoHelper()
		Registry.Push(ref, App{Build: "B"})
		awaitCause(t.watch, "app", v1alpha1.StateRolledBack, cause, pattern+".*other workloads still get it.*Next step: ")
		t.expectOtherToGet("B")
		removeObstacle()
		imageWaitForCurrent(t.watch, "app", "B")
	}

	It("blames no image for a pod that finds no room", func(ctx context.Context) {
		device := corev1.ResourceName("example.com/" + namespace)
		patch := func(amount string) {
			Kubectl("patch", "node", Nodes[2], "--subresource=status", "--type=merge", "--patch",
				fmt.Sprintf(`{"status": {"capacity": {%q: %s}, "allocatable": {%[1]q: %[2]s}}}`, device, amount))
		}
		patch("2")
		DeferCleanup(patch, "null")
		hog := Deployment(namespace, "hog", ref, 1)
		limitedTo(device, "1")(&hog.Spec.Template.Spec)
		Create(hog)
		t := newTwoWorkloads(namespace, ref, limitedTo(device, "1"))
		WaitForRollout(namespace, "hog")
		expectNoBlame(t, v1alpha1.CauseNoRoom, "Insufficient "+string(device), func() { Expect(K8s.Delete(ctx, hog)).To(Succeed()) })
	})

	It("blames no image for a full quota", func(ctx context.Context) {
		t, quota := newTwoWorkloads(namespace, ref, takesMemory), fullQuota()
		expectNoBlame(t, v1alpha1.CauseNoRoom, "exceeded quota: team", func() { Expect(K8s.Delete(ctx, quota)).To(Succeed()) })
	})

	It("blames no image for a missing key", func() {
		secret := Create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "db"}, StringData: map[string]string{"url": "db:5432"}})
		t := newTwoWorkloads(namespace, ref, needsKey)
		Change(secret, func() { delete(secret.Data, "url") })
		expectNoBlame(t, v1alpha1.CauseMissingConfig, "key url of Secret db does not exist", func() {
			Change(secret, func() { secret.Data = map[string][]byte{"url": []byte("db:5432")} })
		})
	})

	It("blames no image for a registry that goes down during its delivery", func(ctx context.Context) {
		registry := StartRegistry(RegistryOptions{})
		ref = registry.Ref(namespace, "app:dev")
		registry.Push(ref, App{Build: "A"})
		// The quota keeps the new pod from being created until the registry is down.
		t, quota := newTwoWorkloads(namespace, ref, takesMemory), fullQuota()
		registry.Push(ref, App{Build: "B"})
		t.watch.WaitForState("app", v1alpha1.StateUpdating)
		registry.Stop()
		Expect(K8s.Delete(ctx, quota)).To(Succeed())
		Eventually(EventsOf).WithArguments(namespace, "app").Should(ContainElements(
			MatchRegexp("^RolloutFailed: .*could not pull its image.*other workloads still get it"), HavePrefix("RolledBack: ")))

		Expect(registry.Start(ctx)).To(Succeed())
		t.expectOtherToGet("B")
		imageWaitForCurrent(t.watch, "app", "B")
	})

	It("blocks an image that crashes, and shows what it printed", func() {
		t := newTwoWorkloads(namespace, ref)
		Registry.Push(ref, App{Build: "bad", Script: "echo FATAL: missing DB_URL; exit 7"})
		awaitCause(t.watch, "app", v1alpha1.StateRolledBack, v1alpha1.CauseCrashing, "exit code 7")
		WaitForBuild(namespace, "app", "A")
		Expect(Why(namespace, "deploy/app")).To(ContainSubstring("| FATAL: missing DB_URL"))
		Change(t.other, func() { t.other.Spec.Paused = false })
		Eventually(t.watch.Target).WithArguments("other").Should(HaveField("Message", ContainSubstring("is blocked")))
	})
})
