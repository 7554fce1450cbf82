package resources

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/controllers/resources/plan"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = Describe("writeTo: Pods", Ordered, ContinueOnFailure, func() {
	var (
		operator *apiserver.Operator
		ns       string
	)
	BeforeAll(func() { operator = startOperator() })
	BeforeEach(func() { ns = server.NewNamespace() })

	It("fills a new pod, says so on it and in Events, and then writes nothing", func() {
		p, pod := apply(ns, "defaults", fixture.Rules), fixture.Named(ns, "web", fixture.Pod(fixture.Container("app", "cpu=0", "")))
		server.Create(pod)
		Expect(fixture.ValuesIn(pod.Spec)).To(Equal("app: requests cpu=0 memory=128Mi, limits memory=512Mi"))
		Expect(pod.Annotations[v1alpha1.DefaultedAnnotation]).To(MatchJSON(
			`[{"container": "app", "policy": "` + ns + `/defaults", "requests": {"memory": "128Mi"}, "limits": {"memory": "512Mi"}}]`))
		expectTarget(p, "web", v1alpha1.StateDefaulted, "app: requests memory=128Mi, limits memory=512Mi")
		Eventually(server.Events).WithArguments(p).Should(ConsistOf(HavePrefix("PodsDefaulted: Pod " + ns + "/web")))
		Eventually(server.Events).WithArguments(pod).Should(ConsistOf(HavePrefix("PodsDefaulted: ResourceDefaultPolicy " + ns + "/defaults")))
		Consistently(operator.Writes).Should(HaveLen(len(operator.Writes())))
	})

	It("applies the first rule that matches a container, alone", func(ctx SpecContext) {
		apply(ns, "defaults", `containers: [{names: ["*-proxy"], requests: {cpu: 10m}}, {names: [exempt]}, {requests: {cpu: 1, memory: 1Gi}}]`)
		pod := fixture.WithInit(fixture.Pod(fixture.Container("app", "", ""), fixture.Container("exempt", "", "")), fixture.Container("init", "", ""), fixture.Sidecar("istio-proxy", "", ""))
		Expect(fixture.ValuesIn(admitted(ctx, fixture.Named(ns, "web", pod)).Spec)).To(Equal(
			"init: requests cpu=1 memory=1Gi; istio-proxy: requests cpu=10m; app: requests cpu=1 memory=1Gi"))
	})

	It("decides precedence per container, and the loser names the winner", func() {
		admin := apply(apiserver.Namespace, ns, `priority: 9, namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: `+ns+`}}, containers: [{requests: {cpu: 1}}]`)
		apply(ns, "own", `containers: [{names: [app], requests: {cpu: 2}}]`)
		apply(ns, "trial", `mode: Preview, priority: 9, containers: [{requests: {cpu: 3}}]`)
		both := fixture.Named(ns, "both", fixture.Pod(fixture.Container("app", "", ""), fixture.Container("proxy", "", "")))
		server.Create(both, fixture.PlainPod(ns, "one"))
		Expect(fixture.ValuesIn(both.Spec)).To(Equal("app: requests cpu=2; proxy: requests cpu=1"))
		expectTarget(admin, "one", v1alpha1.StateSuperseded, ns+"/own takes precedence")
		expectTarget(admin, "both", v1alpha1.StateDefaulted, ns+"/own takes precedence for app")
	})

	It("does not pass a suspended policy's containers to another policy", func(ctx SpecContext) {
		apply(ns, "weak", fixture.Rules)
		apply(ns, "strong", `suspend: true, priority: 1, `+fixture.Rules)
		Expect(fixture.ValuesIn(admitted(ctx, fixture.PlainPod(ns, "web")).Spec)).To(BeEmpty())
	})

	It("leaves alone a pod that opts out, has pod-level resources or mirrors a static pod", func() {
		p := apply(ns, "defaults", fixture.Rules)
		optedOut, shared, mirror := fixture.PlainPod(ns, "opted-out"), fixture.PlainPod(ns, "shared"), fixture.PlainPod(ns, "mirror")
		optedOut.Labels = map[string]string{v1alpha1.IgnoreKey: "true"}
		shared.Spec.Resources = &corev1.ResourceRequirements{Limits: fixture.List("memory=64Mi")}
		mirror.Annotations, mirror.Spec.NodeName = map[string]string{corev1.MirrorPodAnnotationKey: "hash"}, "node"
		server.Create(optedOut, shared, mirror)
		Expect(fixture.ValuesIn(optedOut.Spec) + fixture.ValuesIn(shared.Spec) + fixture.ValuesIn(mirror.Spec)).To(BeEmpty())
		expectTarget(p, "opted-out", v1alpha1.StateOptedOut, v1alpha1.IgnoreKey)
		expectTarget(p, "shared", v1alpha1.StateUnsupported, "pod-level resources")
		expectTarget(p, "mirror", v1alpha1.StateUnsupported, "static pod")
	})

	It("reports a limit that it leaves out", func() {
		p := apply(ns, "defaults", fixture.Rules)
		server.Create(fixture.Named(ns, "big", fixture.Pod(fixture.Container("app", "memory=1Gi", ""))))
		expectTarget(p, "big", v1alpha1.StateConflict, "app's memory limit of 512Mi (the container requests 1Gi)")
		Expect(expectCondition(p, v1alpha1.ConditionConflicting, metav1.ConditionTrue).Reason).To(Equal(v1alpha1.ReasonDefaultLeftOut))
		expectCondition(p, v1alpha1.ConditionDegraded, metav1.ConditionFalse)
	})

	It("reports a LimitRange whose default comes first, for a template and for a pod, as long as it exists", func(ctx SpecContext) {
		first := fixture.PerContainer("first", corev1.LimitRangeItem{DefaultRequest: fixture.List("memory=64Mi")})
		first.Namespace = ns
		server.Create(first, fixture.Deployment(ns, "api", 1))
		p := apply(ns, "defaults", fixture.Rules)
		server.Create(fixture.WithInit(fixture.PlainPod(ns, "bare"), fixture.Container("init", "", "")))
		const cause = "'s memory request of 128Mi (a LimitRange sets 64Mi first)"
		expectTarget(p, "api", v1alpha1.StateConflict, "New pods get app: requests cpu=100m, limits memory=512Mi. Left out app"+cause)
		expectTarget(p, "bare", v1alpha1.StateConflict, "app: requests cpu=100m, limits memory=512Mi. Left out init"+cause+"; app"+cause)

		Expect(server.Client.Delete(ctx, first)).To(Succeed())
		expectTarget(p, "api", v1alpha1.StateDefaulted, fixture.Values)
	})

	It("lists in Preview the values and the requests that they would add, and changes nothing", func() {
		server.Create(fixture.Deployment(ns, "api", 3), fixture.Deployment(ns, "done", 5, fixture.Container("app", "", "cpu=1 memory=1Gi")))
		p, pod := apply(ns, "defaults", `mode: Preview, `+fixture.Rules), fixture.PlainPod(ns, "bare")
		server.Create(pod)
		Expect(fixture.ValuesIn(pod.Spec)).To(BeEmpty())
		expectTarget(p, "api", v1alpha1.StateWouldChange, fixture.Values)
		expectTarget(p, "bare", v1alpha1.StateWouldChange, fixture.Values)
		Expect(server.Condition(p, v1alpha1.ConditionReady).Message).To(Equal(
			"3 matched: 2 WouldChange, 1 Complete; would add requests of cpu=400m memory=512Mi"))
		Expect(server.Events(p)).To(BeEmpty())
	})

	It("only reports a pod from before the policy, and reports no missed admission", func() {
		server.Create(fixture.PlainPod(ns, "old"))
		p := apply(ns, "defaults", fixture.Rules)
		expectTarget(p, "old", v1alpha1.StateAwaitingRestart, "1 pod started without the defaults")
		expectCondition(p, v1alpha1.ConditionAdmissionReady, metav1.ConditionTrue)
	})

	It("stalls on an amount that passes the schema and cannot be used", func(ctx SpecContext) {
		p := fixture.Policy(ns, "defaults", `containers: [{requests: {cpu: "1e100"}}]`)
		server.Create(p)
		Expect(expectCondition(p, v1alpha1.ConditionStalled, metav1.ConditionTrue).Message).To(ContainSubstring("spec.containers[0]"))
		Expect(fixture.ValuesIn(admitted(ctx, fixture.PlainPod(ns, "web")).Spec)).To(BeEmpty())
	})
})

var _ = Describe("Without admission", func() {
	It("pods are created while the operator is down, and reported once it is back", func(ctx SpecContext) {
		ns, operator := server.NewNamespace(), startOperator()
		p := apply(ns, "defaults", fixture.Rules)
		operator.Stop()

		var pod *corev1.Pod
		Eventually(func() time.Time {
			pod = fixture.PlainPod(ns, fmt.Sprintf("web-%d", time.Now().UnixNano()))
			server.Create(pod)
			return pod.CreationTimestamp.Time
		}).WithPolling(time.Second).Should(BeTemporally(">", p.CreationTimestamp.Add(plan.AdmissionLag+time.Second)))
		Expect(fixture.ValuesIn(pod.Spec)).To(BeEmpty())

		startOperator()
		expectTarget(p, pod.Name, v1alpha1.StateAwaitingRestart, fixture.Values)
		Expect(expectCondition(p, v1alpha1.ConditionAdmissionReady, metav1.ConditionFalse).Reason).To(Equal(v1alpha1.ReasonAdmissionUnavailable))

		Expect(server.Client.DeleteAllOf(ctx, pod, client.InNamespace(ns))).To(Succeed())
		expectCondition(p, v1alpha1.ConditionAdmissionReady, metav1.ConditionTrue)
	})

	It("an install with no webhook says what to use instead", func() {
		startOperator(apiserver.NoWebhook)
		p := apply(server.NewNamespace(), "defaults", fixture.Rules)
		Expect(expectCondition(p, v1alpha1.ConditionAdmissionReady, metav1.ConditionFalse).Message).To(ContainSubstring("writeTo: Template"))
	})
})
