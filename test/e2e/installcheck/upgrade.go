package installcheck

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	taintplan "shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// ExpectUpgradeChangesNothing runs upgrade and checks that nothing was lost or restarted.
// upgrade must return only once the new operator is the leader.
func (s *Scenario) ExpectUpgradeChangesNothing(upgrade func()) {
	GinkgoHelper()
	before, taintWasRemoved := s.snapshot(), watchTaint()
	Expect(before).To(And(
		HaveKeyWithValue("broken: failed attempts", "1"), HaveKey("moved: attempt"), HaveKey("web: hold"), HaveKey("api: hold"),
		HaveKeyWithValue("batch: patches", "1"), HaveKeyWithValue("node2: claims", ContainSubstring("gate passed: true")),
	))

	upgrade()
	expectCurrentCRDs()

	By("having the new release evaluate every policy")
	for _, policy := range s.policies {
		policy.Check()
	}
	Eventually(AdmittedCPU(s.namespace)).Should(Equal("7m"))
	// A new leader disrupts nothing until its own webhook has been called, so the check calls the webhook first.
	Consistently(func() map[string]string {
		Expect(AdmittedCPU(s.namespace)()).To(Equal("7m"))
		return s.snapshot()
	}, "8s").Should(Equal(before))
	Expect(taintWasRemoved()).To(BeFalse())
}

func expectCurrentCRDs() {
	GinkgoHelper()
	objects, err := source.Parse([]byte(Kubectl("kustomize", RepoPath("config", "crd"))))
	Expect(err).NotTo(HaveOccurred())
	Expect(objects).NotTo(BeEmpty())
	for _, want := range objects {
		versions, _, err := unstructured.NestedSlice(want.Object, "spec", "versions")
		Expect(err).NotTo(HaveOccurred())
		Expect(Reload(want).Object["spec"]).To(HaveKeyWithValue("versions", BeComparableTo(versions)), want.GetName())
	}
}

// snapshot holds what an upgrade must not change.
func (s *Scenario) snapshot() map[string]string {
	GinkgoHelper()
	state := map[string]string{}
	var deployments appsv1.DeploymentList
	Expect(K8s.List(context.Background(), &deployments, client.InNamespace(s.namespace))).To(Succeed())
	for _, deployment := range deployments.Items {
		name := deployment.Name
		state[name+": generation"] = fmt.Sprint(deployment.Generation)
		for _, pod := range Pods(s.namespace, name) {
			state[name+": pods"] += string(pod.UID) + " "
			if name != "broken" {
				state[name+": containers"] += pod.Status.ContainerStatuses[0].ContainerID + " "
			}
		}
		describeRecord(state, name, s.record(name))
	}
	for name, policy := range s.images {
		state[name+": state"] = string(policy.State(name))
	}
	for _, name := range []string{"broken", "moved"} {
		state[name+": state"] = string(s.CrashLoops.State(name))
	}
	for _, name := range Nodes {
		claims, err := taintplan.ReadRecord(Reload(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}))
		Expect(err).NotTo(HaveOccurred())
		for _, claim := range claims {
			state[name+": claims"] += fmt.Sprintf("%s %v, gate passed: %t. ", claim.UID, claim.Taints, claim.GatePassed)
		}
	}
	return state
}

func describeRecord(state map[string]string, name string, record v1alpha1.WorkloadRecordSpec) {
	if record.Images != nil {
		for _, image := range record.Images.Images {
			state[name+": builds"] = fmt.Sprintf("pin %q, good %q, target %q", image.Pin, image.Good, image.Target)
			if hold := image.Hold; hold != nil {
				state[name+": hold"] = fmt.Sprintf("%s since %s, blocks for %q", hold.State, hold.Since, hold.BlocksFor)
			}
		}
	}
	if crashLoop := record.CrashLoop; crashLoop != nil {
		state[name+": failed attempts"] = fmt.Sprint(crashLoop.FailedAttempts)
		state[name+": failed nodes"] = fmt.Sprint(crashLoop.FailedNodes)
		if attempt := crashLoop.Attempt; attempt != nil {
			state[name+": attempt"] = fmt.Sprint(attempt.Phase, " ", attempt.PodUID, " ", attempt.Avoid)
		}
	}
	if record.Resources != nil {
		state[name+": patches"] = fmt.Sprint(record.Resources.Patches)
	}
}

// watchTaint returns a function that reports whether the tainted node has lacked its taint at any time since the call.
func watchTaint() (taintWasRemoved func() bool) {
	GinkgoHelper()
	node := Reload(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node3"}})
	Expect(isTainted(node)).To(BeTrue())
	watcher, err := watchtools.NewRetryWatcherWithContext(context.Background(), node.ResourceVersion,
		&cache.ListWatch{WatchFuncWithContext: Clientset.CoreV1().Nodes().Watch})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(watcher.Stop)

	return func() bool {
		// Once the watch delivers this annotation, it has delivered every earlier change.
		const mark = "example.com/upgraded"
		Kubectl("annotate", "node", node.Name, "--overwrite", mark+"="+node.ResourceVersion)
		for {
			var event watch.Event
			Eventually(watcher.ResultChan()).WithPolling(0).Should(Receive(&event))
			Expect(event.Object).To(BeAssignableToTypeOf(node))
			seen := event.Object.(*corev1.Node)
			if seen.Name == node.Name && (!isTainted(seen) || seen.Annotations[mark] == node.ResourceVersion) {
				return !isTainted(seen)
			}
		}
	}
}
