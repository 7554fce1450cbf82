package taint_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/taint"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var server *apiserver.Server

func TestTaintPolicy(t *testing.T) { apiserver.RunSuite(t, "TaintPolicy") }

var _ = BeforeSuite(func() { server = apiserver.Start() })

func setup(env *engine.Env) error {
	_, err := taint.Setup(env)
	return err
}

func start(changes ...func(*apiserver.Settings)) *apiserver.Operator {
	GinkgoHelper()
	return server.StartOperator(setup, changes...)
}

// Most specs use this selector and this taint.
const (
	inPool    = "nodes: {selector: {matchLabels: {pool: gpu}}}"
	dedicates = "taints: [{key: dedicated, value: gpu, effect: NoSchedule}]"
	dedicated = "dedicated=gpu:NoSchedule"
)

// newPolicy builds a policy in the admin namespace from lines of its spec.
func newPolicy(name string, spec ...string) *v1alpha1.TaintPolicy {
	GinkgoHelper()
	p := &v1alpha1.TaintPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: apiserver.Namespace, Name: name}}
	Expect(yaml.UnmarshalStrict([]byte(strings.Join(spec, "\n")), &p.Spec)).To(Succeed())
	return p
}

// apply creates a policy and waits until it is evaluated.
func apply(name string, spec ...string) *v1alpha1.TaintPolicy {
	GinkgoHelper()
	p := newPolicy(name, spec...)
	server.Create(p)
	Eventually(server.Condition).WithArguments(p, v1alpha1.ConditionReconciling).Should(HaveField("Status", metav1.ConditionFalse))
	return p
}

func remove(p *v1alpha1.TaintPolicy) {
	GinkgoHelper()
	Expect(server.Client.Delete(context.Background(), p)).To(Succeed())
}

// parseTaint reads key=value:effect.
func parseTaint(text string) corev1.Taint {
	text, effect, _ := strings.Cut(text, ":")
	key, value, _ := strings.Cut(text, "=")
	return corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)}
}

func newNode(name, pool string, registered ...string) *corev1.Node {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"pool": pool}}}
	for _, text := range registered {
		node.Spec.Taints = append(node.Spec.Taints, parseTaint(text))
	}
	return node
}

// join creates a node, and returns its first version.
func join(name, pool string, registered ...string) *corev1.Node {
	GinkgoHelper()
	node := newNode(name, pool, registered...)
	server.Create(node)
	return node
}

// taintsIn lists a node's taints, without the one that the API server gives every new node.
func taintsIn(node *corev1.Node) []string {
	var texts []string
	for _, t := range node.Spec.Taints {
		if t.Key != corev1.TaintNodeNotReady {
			texts = append(texts, t.ToString())
		}
	}
	return texts
}

// fresh reads a node, and leaves the version that the spec holds as it is.
func fresh(node *corev1.Node) *corev1.Node {
	GinkgoHelper()
	read := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node.Name}}
	server.Reload(read)
	return read
}

func taintsOf(node *corev1.Node) []string { return taintsIn(fresh(node)) }

func recordOf(node *corev1.Node) string { return fresh(node).Annotations[v1alpha1.TaintsAnnotation] }

func awaitTaints(node *corev1.Node, want ...string) {
	GinkgoHelper()
	Eventually(taintsOf).WithArguments(node).Should(ConsistOf(want), "the taints of node %s", node.Name)
}

func awaitState(p *v1alpha1.TaintPolicy, node *corev1.Node, state v1alpha1.State, message string) {
	GinkgoHelper()
	Eventually(server.Target).WithArguments(p, node.Name).Should(And(HaveField("State", state), HaveField("Message", ContainSubstring(message))))
}

func awaitCondition(p *v1alpha1.TaintPolicy, condition string, matcher types.GomegaMatcher) {
	GinkgoHelper()
	Eventually(server.Condition).WithArguments(p, condition).Should(matcher)
}

func beTrueFor(reason, message string) types.GomegaMatcher {
	return And(HaveField("Status", metav1.ConditionTrue), HaveField("Reason", reason), HaveField("Message", ContainSubstring(message)))
}

func relabel(node *corev1.Node, pool string) {
	GinkgoHelper()
	server.Change(node, func() { node.Labels["pool"] = pool })
}

func untaint(node *corev1.Node, key string) {
	GinkgoHelper()
	server.Change(node, func() {
		node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == key })
	})
}

// report sets a node's condition Broken, as a problem detector would.
func report(node *corev1.Node, status corev1.ConditionStatus, since time.Time) {
	GinkgoHelper()
	Eventually(func() error {
		read := fresh(node)
		read.Status.Conditions = []corev1.NodeCondition{{
			Type: "Broken", Status: status, LastTransitionTime: metav1.NewTime(since), LastHeartbeatTime: metav1.Now(),
		}}
		return server.Client.Status().Update(context.Background(), read)
	}).Should(Succeed())
}

// nodeWrites lists an operator's attempts to write nodes.
func nodeWrites(o *apiserver.Operator) []string {
	return slices.DeleteFunc(o.Writes(), func(write string) bool { return !strings.Contains(write, "/nodes/") })
}

// waitPastCreation waits for the second after an object's creation, because timestamps have whole seconds.
func waitPastCreation(object metav1.Object) {
	time.Sleep(time.Until(object.GetCreationTimestamp().Add(time.Second + 10*time.Millisecond)))
}

// newAgent builds a DaemonSet that tolerates the taint "gate".
func newAgent(namespace string) *appsv1.DaemonSet {
	labels := map[string]string{"app": "agent"}
	return &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "agent"},
		Spec: appsv1.DaemonSetSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{
				Containers:  []corev1.Container{{Name: "agent", Image: "registry.example/agent"}},
				Tolerations: []corev1.Toleration{{Key: "gate", Operator: corev1.TolerationOpExists}},
			}},
		},
	}
}

func newAgentPod(set *appsv1.DaemonSet, node *corev1.Node) *corev1.Pod {
	pod := &corev1.Pod{Spec: *set.Spec.Template.Spec.DeepCopy(), ObjectMeta: metav1.ObjectMeta{
		Namespace: set.Namespace, Name: "agent-" + node.Name,
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("DaemonSet"))},
	}}
	pod.Spec.NodeName = node.Name
	return pod
}

func setReady(pod *corev1.Pod, status corev1.ConditionStatus) {
	GinkgoHelper()
	server.Reload(pod)
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: status, LastTransitionTime: metav1.Now()}}
	Expect(server.Client.Status().Update(context.Background(), pod)).To(Succeed())
}
