package main_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// createPod creates a ReplicaSet and a pod of a Deployment, as its controllers would.
func createPod(d *appsv1.Deployment, name string, annotations map[string]string) *corev1.Pod {
	GinkgoHelper()
	owned := func(owner metav1.Object, kind string) metav1.ObjectMeta {
		return metav1.ObjectMeta{
			Namespace: d.Namespace, Name: name, Labels: d.Spec.Template.Labels, Annotations: annotations,
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(owner, appsv1.SchemeGroupVersion.WithKind(kind))},
		}
	}
	set := &appsv1.ReplicaSet{ObjectMeta: owned(d, "Deployment"), Spec: appsv1.ReplicaSetSpec{Selector: d.Spec.Selector, Template: d.Spec.Template}}
	server.Create(set)
	pod := &corev1.Pod{ObjectMeta: owned(set, "ReplicaSet"), Spec: *d.Spec.Template.Spec.DeepCopy()}
	server.Create(pod)
	return pod
}

var _ = Describe("With the operator running", Ordered, ContinueOnFailure, func() {
	var (
		ns  string
		api *appsv1.Deployment
	)
	BeforeAll(func() { startOperator() })
	BeforeEach(func() {
		ns = server.NewNamespace()
		api = deployment(ns, "api")
		server.Create(api)
	})

	It("status lists problems first, exits with 1 for them, and has no colour in a pipe", func() {
		apply(defaultsPolicy(ns, "a-fine", ""))
		Eventually(shipkeeper).WithArguments("status -n " + ns).Should(exit(0, `ResourceDefaultPolicy \S+ +Enforce +Healthy +1 +1 matched: 1 Defaulted`))

		apply(defaultsPolicy(ns, "z-misplaced", "namespaceSelector: {}"))
		Eventually(shipkeeper).WithArguments("status -A").Should(And(
			exit(1, `POLICY.*\n\S+ \S+/z-misplaced +Enforce +Stalled +0 +A namespaceSelector counts only`, `\S+ \S+/a-fine`),
			HaveField("Out", Not(ContainSubstring("\x1b")))))

		var report struct {
			Policies []struct{ Name, Health string }
		}
		Expect(json.Unmarshal([]byte(shipkeeper("status -o json -n "+ns).Out), &report)).To(Succeed())
		Expect(report.Policies).To(HaveExactElements(HaveField("Health", "Stalled"), HaveField("Name", "a-fine")))
		Expect(shipkeeper("status -A" + asTenant(ns))).To(failWith("You may not read TaintPolicy objects in all namespaces"))
	})

	It("status exits with 1 for a degraded policy, and check does too", func() {
		node := newNode(corev1.Taint{Key: "example.com/gpu", Value: "manual", Effect: corev1.TaintEffectNoSchedule})
		apply(taintPolicy(apiserver.Namespace, "gpu", node, ""))
		Expect(shipkeeper("check tp/gpu -n " + apiserver.Namespace)).To(exit(1, `Node `+node.Name+` +Conflict`))
		Expect(shipkeeper("status -n " + apiserver.Namespace)).To(exit(1, `TaintPolicy \S+ +Enforce +Degraded`))
	})

	It("why tells which policy won a pod's workload, what it did, and why the others do not apply", func() {
		apply(defaultsPolicy(ns, "winner", "priority: 2"), defaultsPolicy(ns, "loser", ""), defaultsPolicy(ns, "trial", "priority: 3, mode: Preview"),
			defaultsPolicy(ns, "others", "workloads: {names: [web]}"), defaultsPolicy(ns, "misplaced", "namespaceSelector: {}"),
			defaultsPolicy(apiserver.Namespace, "elsewhere", "namespaceSelector: {matchLabels: {team: other}}"))
		Expect(shipkeeper("check rdp/winner -n " + ns)).To(exit(0))
		createPod(api, "api-1", nil)
		Eventually(shipkeeper).WithArguments("why po/api-1 -n " + ns).Should(exit(0,
			`Deployment `+ns+`/api$`,
			`Pod api-1 has shipkeeper.dev/defaulted: .*/winner`,
			`\S+ \S+/winner +Applies +Defaulted +\d+s +New pods get app: requests cpu=100m`,
			`\S+ \S+/loser +Superseded .*/winner takes precedence`,
			`\S+ \S+/trial +Preview`,
			`\S+ \S+/others +NoMatch .*not in workloads.names`,
			`\S+ \S+/misplaced +Stalled .*only in an admin namespace`,
			`\S+ \S+/elsewhere +NoMatch .*does not reach this namespace`,
			`\d{4}-\S+Z +PodsDefaulted +ResourceDefaultPolicy \S+/winner`))

		createPod(api, "api-2", map[string]string{v1alpha1.IgnoreKey: "true"})
		Expect(shipkeeper("why pod api-2" + asTenant(ns))).To(exit(0, `\S+ \S+/winner +OptedOut`))
	})

	It("why names the owner of each of a node's taints", func() {
		node := newNode(corev1.Taint{Key: "example.com/manual", Effect: corev1.TaintEffectNoSchedule})
		apply(taintPolicy(apiserver.Namespace, "ours", node, ""))
		Eventually(shipkeeper).WithArguments("why node/" + node.Name).Should(exit(0,
			`Taint example.com/manual:NoSchedule: not Shipkeeper's`,
			`Taint example.com/ours:NoSchedule: TaintPolicy shipkeeper-system/ours`,
			`TaintPolicy \S+ +Applies +Tainted`,
			`\d{4}-\S+Z .*example.com/ours`))
	})

	It("why still tells what was done to a pod that is gone", func() {
		apply(defaultsPolicy(ns, "cpu", ""))
		Expect(shipkeeper("check rdp/cpu -n " + ns)).To(exit(0))
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "bare"}, Spec: api.Spec.Template.Spec}
		server.Create(pod)
		Eventually(server.Events).WithArguments(pod).ShouldNot(BeEmpty())
		Expect(kubectl("delete pod bare -n " + ns)).To(exit(0))
		Expect(shipkeeper("why pod/bare -n " + ns)).To(exit(0, `It is gone`, `\S+ +PodsDefaulted`))
		Expect(shipkeeper("why pod/bar -n " + ns)).To(failWith("not found"))
	})

	It("check and retry wait for each policy's answer about a workload", func() {
		Expect(shipkeeper("check deploy/api -n " + ns)).To(failWith("no policy applies"))
		apply(defaultsPolicy(ns, "cpu", ""), policy("CrashLoopPolicy", ns, "loops", ""))
		Expect(shipkeeper("retry clp/loops -n " + ns)).To(exit(0, `Deployment \S+/api +Healthy`))
		Expect(shipkeeper("check rdp/cpu -o yaml -n " + ns)).To(exit(0, `health: Healthy`))
		for command, annotation := range map[string]string{"check": v1alpha1.CheckAnnotation, "retry": v1alpha1.RetryAnnotation} {
			Expect(shipkeeper(command + " deploy/api -n " + ns)).To(exit(0, `CrashLoopPolicy \S+ +Healthy`, `ResourceDefaultPolicy \S+ +Defaulted +New pods get`))
			server.Reload(api)
			Expect(api.Annotations).To(HaveKey(annotation))
			// Flux removes the fields of every manager whose name begins with kubectl.
			Expect(api.ManagedFields).To(ContainElement(And(
				HaveField("Manager", "shipkeeper-cli"), HaveField("FieldsV1.Raw", ContainSubstring(annotation)))))
		}
	})
})

var _ = It("With no operator, status and check say so", func() {
	ns := server.NewNamespace()
	apply(defaultsPolicy(ns, "cpu", ""))
	Expect(shipkeeper("status -n " + ns)).To(exit(0, `.* NotReady .*check that the operator runs`))
	Eventually(shipkeeper).WithArguments("check rdp/cpu --timeout 1s -n " + ns).Should(failWith("no answer came in 1s"))
})
