package installcheck

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

const gateKey = "example.com/not-ready"

// goodBuilds names the Deployments whose tag has moved to a crashing image, and the build that each must stay on.
var goodBuilds = map[string]string{"web": "1", "worker": "1", "site": "2", "api": "2"}

// Scenario is the state that the last release has produced when the upgrade begins:
//
//	web, worker  share a tag. One was rolled back to a revision with no pin, and the digest is blocked for the other.
//	site, api    got build 2 and were rolled back to it, under writeTo: Pods and writeTo: Template.
//	broken       used up its crash-loop attempt.
//	moved        is in the middle of one: its steered pod runs, but has not been up for stableAfter.
//	batch        has defaults in its template. The other workloads' pods got theirs at admission.
//	node3        has an owned taint.
//	node2        has passed a start-up gate.
type Scenario struct {
	namespace string
	policies  []PolicyRef
	// images holds the ImageWatch of each Deployment in goodBuilds.
	images map[string]PolicyRef
	// CrashLoops is the CrashLoopPolicy of broken and moved.
	CrashLoops PolicyRef
}

// StartScenario has the installed release act on a policy of each kind. The workloads are handled in parallel, to save time.
func StartScenario(adminNamespace, namespace string) *Scenario {
	GinkgoHelper()
	s := &Scenario{namespace: namespace}
	// This comes first, because it waits until the API server reaches the webhook.
	s.policies = append(s.policies, DefaultRequests(namespace))
	s.startWorkloads()
	firstBroken := StartCrashLoop(namespace)
	s.CrashLoops = s.apply(namespace, "CrashLoopPolicy", "attempts",
		`{workloads: {names: [broken, moved]}, restartThreshold: 1, maxAttempts: 1, stableAfter: 1h}`)
	s.rollBack()

	By("tainting one node, and letting another through a gate")
	Kubectl("taint", "node", "node2", "--overwrite", gateKey+":PreferNoSchedule")
	s.policies = append(s.policies, TaintNode(adminNamespace))
	s.apply(adminNamespace, "TaintPolicy", "gate", `{nodes: {names: [node2]}, lifecycle: Startup,
  taints: [{key: `+gateKey+`, effect: PreferNoSchedule}], when: [{condition: {type: Ready, statuses: ["False", "Unknown"]}}]}`)
	Eventually(Field("", "node/node2", ".spec.taints")).ShouldNot(ContainSubstring(gateKey))

	By("waiting for the crash-loop attempts and the template's defaults")
	Expect(ReplacementOf(firstBroken, s.CrashLoops).Spec.NodeName).NotTo(Equal(firstBroken.Spec.NodeName))
	Eventually(s.record).WithArguments("moved").Should(HaveField("CrashLoop.Attempt.Phase", v1alpha1.PhaseWatching))
	WaitForBuild(namespace, "moved", "1")
	Eventually(s.record).WithArguments("batch").Should(HaveField("Resources", HaveValue(HaveField("Slot", BeEmpty()))))
	Expect(Pods(namespace, "batch")[0].Spec.Containers[0].Resources.Requests.Cpu().String()).To(Equal("9m"))
	return s
}

func (s *Scenario) apply(namespace, kind, name, spec string) PolicyRef {
	GinkgoHelper()
	Expect(TryApply(namespace, PolicyYAML(kind, name, spec))).To(Succeed())
	policy := Policy(kind, namespace, name)
	s.policies = append(s.policies, policy)
	return policy
}

// Tag is the image of a Deployment in goodBuilds. Those with the same good build share one.
func (s *Scenario) Tag(name string) string {
	return Registry.Ref(s.namespace, "app-"+goodBuilds[name]+":dev")
}

func (s *Scenario) startWorkloads() {
	GinkgoHelper()
	Registry.Push(s.Tag("web"), App{Build: "1"})
	Registry.Push(s.Tag("site"), App{Build: "1"})
	for name := range goodBuilds {
		deployment := Deployment(s.namespace, name, s.Tag(name), 1)
		pod := &deployment.Spec.Template.Spec
		// The spec that takes a replica of the operator down cordons the nodes.
		pod.Tolerations = []corev1.Toleration{{Key: corev1.TaintNodeUnschedulable, Operator: corev1.TolerationOpExists}}
		// A pod that is not pinned must run what the tag names. The probe keeps a crashing pod from being Ready even briefly.
		pod.Containers[0].ImagePullPolicy = corev1.PullAlways
		pod.Containers[0].StartupProbe = &corev1.Probe{
			ProbeHandler:  corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"/bin/sh", "-c", `[ "$(cat /build)" != bad ]`}}},
			PeriodSeconds: 2, TimeoutSeconds: 30, FailureThreshold: 600,
		}
		Create(deployment)
	}

	// This image crashes in every pod that was not steered.
	crashesUnlessSteered := Registry.Ref(s.namespace, "moved:1")
	Registry.Push(crashesUnlessSteered, App{Build: "1", Script: `[ -n "$STEERED" ] || exit 1; ` + IdleScript})
	moved := Deployment(s.namespace, "moved", crashesUnlessSteered, 1)
	moved.Spec.Template.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "STEERED", ValueFrom: &corev1.EnvVarSource{
		FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.annotations['" + v1alpha1.SteeredForAnnotation + "']"},
	}}}
	Create(moved)

	batchImage := Registry.Ref(s.namespace, "batch:1")
	Registry.Push(batchImage, App{Build: "1"})
	Create(Deployment(s.namespace, "batch", batchImage, 1))
	s.apply(s.namespace, "ResourceDefaultPolicy", "template",
		`{workloads: {names: [batch]}, priority: 1, writeTo: Template, containers: [{names: [app], requests: {cpu: 9m}}]}`)
}

func (s *Scenario) rollBack() {
	GinkgoHelper()
	watch := func(name, workloads, writeTo string) PolicyRef {
		return s.apply(s.namespace, "ImageWatch", name, fmt.Sprintf(
			`{workloads: {names: [%s]}, images: [{tags: [dev]}], interval: 5s, maxConcurrent: 1, writeTo: %s}`, workloads, writeTo))
	}
	waitUntilCurrent := func(build string, names ...string) {
		for _, name := range names {
			WaitForBuild(s.namespace, name, build)
			s.images[name].Check()
			s.images[name].WaitForState(name, v1alpha1.StateCurrent)
		}
	}
	shared := watch("shared", "web, worker", "Pods")
	s.images = map[string]PolicyRef{"web": shared, "worker": shared, "site": watch("pods", "site", "Pods"), "api": watch("template", "api", "Template")}
	waitUntilCurrent("1", "web", "worker", "site", "api")

	By("delivering a good image, and pushing crashing ones")
	bad := App{Build: "bad", Script: CrashScript}
	Registry.Push(s.Tag("web"), bad)
	Registry.Push(s.Tag("site"), App{Build: "2"})
	waitUntilCurrent("2", "site", "api")
	Registry.Push(s.Tag("site"), bad)

	s.images["site"].WaitForState("site", v1alpha1.StateRolledBack)
	s.images["api"].WaitForState("api", v1alpha1.StateRolledBack)
	Eventually(shared.Status).Should(HaveField("Counts", Equal(map[v1alpha1.State]int32{v1alpha1.StateRolledBack: 1, v1alpha1.StateWaiting: 1})))
	for name, build := range goodBuilds {
		WaitForBuild(s.namespace, name, build)
		Eventually(s.record).WithArguments(name).Should(And(
			HaveField("Images.Rollout", BeNil()), HaveField("Images.Images", ConsistOf(HaveField("Hold", Not(BeNil()))))))
	}
}

// record returns what is stored about a Deployment. It is empty if nothing is.
func (s *Scenario) record(name string) v1alpha1.WorkloadRecordSpec {
	GinkgoHelper()
	owner := Reload(&appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: name}})
	var records v1alpha1.WorkloadRecordList
	Expect(K8s.List(GinkgoT().Context(), &records, client.InNamespace(s.namespace))).To(Succeed())
	for _, record := range records.Items {
		if record.OwnerReferences[0].UID == owner.UID {
			return record.Spec
		}
	}
	return v1alpha1.WorkloadRecordSpec{}
}

// ExpectReplacedPodsRunGoodBuilds replaces one pod of each Deployment whose tag names a crashing image.
func (s *Scenario) ExpectReplacedPodsRunGoodBuilds() {
	GinkgoHelper()
	before := map[string]corev1.Pod{}
	for name := range goodBuilds {
		before[name] = Pods(s.namespace, name)[0]
		Expect(K8s.Delete(GinkgoT().Context(), new(before[name]))).To(Succeed())
	}
	for name, build := range goodBuilds {
		// The first replacement must be right. The operator would also replace one that missed admission, but only after it had run.
		var pods []corev1.Pod
		Eventually(func() []corev1.Pod {
			pods = Pods(s.namespace, name)
			return pods
		}).Should(ConsistOf(HaveField("UID", Not(Equal(before[name].UID)))))
		WaitForBuild(s.namespace, name, build)
		Expect(Pods(s.namespace, name)).To(ConsistOf(HaveField("UID", pods[0].UID)))
		Expect(EventsOf(s.namespace, name)).NotTo(ContainElement(HavePrefix("PodReplaced")))
	}
}
