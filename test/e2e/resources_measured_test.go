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

var _ = BeforeInstall(func(s *InstallSettings) { s.Env["SHIPKEEPER_USAGE_INTERVAL"] = "5s" })

const (
	holds60MiB = "dd if=/dev/zero of=/dev/shm/held bs=1M count=60 || exit 137; "
	// partlyBusy spins for a fifth of the time.
	partlyBusy = "trap exit TERM; while :; do (while :; do :; done) & usleep 200000; kill $!; usleep 800000; done"

	measuredPolicy = `
apiVersion: shipkeeper.dev/v1alpha1
kind: ResourceDefaultPolicy
metadata: {name: measured}
spec:
  workloads: {excludeNames: [guarded]}
  containers:
  - requests: {cpu: 20m, memory: 40Mi}
    limits: {memory: 200Mi}
    measured: {min: {cpu: 5m, memory: 16Mi}, max: {cpu: 500m, memory: 256Mi}, after: 10s}`
	measuredFixed = "20m 40Mi 200Mi"

	guardedPolicy = `
apiVersion: shipkeeper.dev/v1alpha1
kind: ResourceDefaultPolicy
metadata: {name: guarded}
spec: {mode: %s, workloads: {names: [guarded]}, containers: [{requests: {cpu: 1m, memory: 16Mi}, limits: {memory: 32Mi}}]}`
	limitLeftOut = `Left out app's memory limit of 32Mi \(it was seen to use 6\dMi, and would be OOM-killed\)`
)

// A metrics API that fails delays the deletion of every namespace, so metrics-server runs only in this serial scenario.
var _ = acrossRestarts.Add("ResourceDefaultPolicy follows the use that the real metrics-server reports", Label("resources", "measured"), func(operator *Restarts) {
	ctx, ns := context.Background(), NewNamespace()
	push := func(name, build, script string) string {
		ref := Registry.Ref(ns, name+":"+build)
		Registry.Push(ref, App{Build: build, Script: script})
		return ref
	}
	unavailable := func(p PolicyRef, reason string) {
		GinkgoHelper()
		Eventually(p.Condition).WithArguments(v1alpha1.ConditionMetricsUnavailable).Should(And(HaveField("Status", metav1.ConditionTrue), HaveField("Reason", reason)))
	}

	By("giving the fixed defaults while the cluster has no metrics API")
	Apply(ns, measuredPolicy)
	measured, guarded := Policy(v1alpha1.KindResourceDefaultPolicy, ns, "measured"), Policy(v1alpha1.KindResourceDefaultPolicy, ns, "guarded")
	measured.WaitForReady()
	idleImage := push("idle", "A", IdleScript)
	wasteful := Deployment(ns, "wasteful", idleImage, 1)
	wasteful.Spec.Template.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}
	idle, busy := Create(Deployment(ns, "idle", idleImage, 1)), Create(Deployment(ns, "busy", push("busy", "A", holds60MiB+partlyBusy), 1))
	Create(wasteful)
	Create(Deployment(ns, "guarded", push("guarded", "A", holds60MiB+IdleScript), 1))
	Kubectl("create", "rolebinding", "viewer", "--namespace", ns, "--clusterrole=view", "--user=viewer")
	firstIdle, firstBusy := resourcesExpectRunning(ns, "idle", measuredFixed), resourcesExpectRunning(ns, "busy", measuredFixed)
	unavailable(measured, v1alpha1.ReasonNoMetricsAPI)

	server, err := Cluster.StartMetricsServer(ctx)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(server.Uninstall)
	operator.Restart()

	By("warning of a limit that is too low, and then leaving it out")
	Eventually(Plugin).WithArguments(ns, fmt.Sprintf(guardedPolicy, "Enforce"), "preview", "-f", "-", "--as=viewer").Should(MatchRegexp(limitLeftOut))
	Apply(ns, fmt.Sprintf(guardedPolicy, "Preview"))
	Expect(guarded.WaitForCondition(v1alpha1.ConditionConflicting, metav1.ConditionTrue).Message).To(MatchRegexp(limitLeftOut))
	Apply(ns, fmt.Sprintf(guardedPolicy, "Enforce"))
	guarded.WaitForState("guarded", v1alpha1.StateAwaitingRestart)
	Kubectl("rollout", "restart", "deployment/guarded", "--namespace", ns)

	By("measuring, with no change to a running pod or a template")
	for _, name := range []string{"idle", "busy", "wasteful"} {
		Eventually(measured.Target).WithArguments(name).Should(HaveField("Message", HaveSuffix("follows its use")))
	}
	Expect(measured.Condition(v1alpha1.ConditionMetricsUnavailable).Status).To(Equal(metav1.ConditionFalse))
	Expect(resourcesExpectRunning(ns, "idle", measuredFixed).UID).To(Equal(firstIdle.UID))
	Expect(resourcesExpectRunning(ns, "busy", measuredFixed).UID).To(Equal(firstBusy.UID))
	Expect([]*appsv1.Deployment{Reload(idle), Reload(busy), Reload(wasteful)}).To(HaveEach(HaveField("Generation", BeEquivalentTo(1))))
	Expect(Plugin(ns, "", "sizes", "--as=viewer")).To(MatchRegexp(
		`\AWORKLOAD.*\nDeployment \S+/wasteful +app +1 +20m +\dm +1Gi +\dMi +\d+s +requests: \{cpu: \dm, memory: \dMi\}\n`))

	Expect(resourcesExpectRunning(ns, "guarded", "1m 16Mi 0").Status.ContainerStatuses[0].RestartCount).To(BeZero())
	Expect(guarded.WaitForState("guarded", v1alpha1.StateConflict).Message).To(MatchRegexp(limitLeftOut))
	savedAt := func() string {
		return Kubectl("get", "workloadrecords", "--namespace", ns, "--output=jsonpath={.items[*].spec.usage.savedAt}")
	}
	firstSaves := savedAt()

	By("keeping what was measured across a restart and a new image, while the metrics API fails")
	operator.WhileStopped(server.Kill)
	unavailable(measured, v1alpha1.ReasonMetricsAPIFailed)
	Eventually(func(g Gomega) { g.Expect(resourcesOf(probePod(g, ns).Spec)).To(Equal(measuredFixed)) }).Should(Succeed())
	newImage := push("busy", "B", holds60MiB+IdleScript)
	Change(busy, func() { busy.Spec.Replicas, busy.Spec.Template.Spec.Containers[0].Image = new(int32(2)), newImage })
	Kubectl("rollout", "restart", "deployment/idle", "deployment/wasteful", "--namespace", ns)
	resourcesExpectRunning(ns, "idle", "5m 16Mi 200Mi")
	resourcesExpectRunning(ns, "wasteful", "5m 1Gi 0")
	WaitForRollout(ns, "busy")
	given := Pods(ns, "busy")[0].Spec
	resourcesExpectRunning(ns, "busy", resourcesOf(given))
	GinkgoWriter.Println("The busy workload got", resourcesOf(given))
	requests, limits := given.Containers[0].Resources.Requests, given.Containers[0].Resources.Limits
	Expect(requests.Cpu().MilliValue()).To(And(BeNumerically(">", 20), BeNumerically("<=", 500)))
	Expect(requests.Memory().Value() >> 20).To(BeNumerically("~", 73, 4))
	Expect(limits.Memory().Value()).To(Equal(5 * requests.Memory().Value()))
	Expect(savedAt()).To(Equal(firstSaves))
})
