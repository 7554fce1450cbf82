package e2e_test

import (
	"net/http"
	"path"
	"slices"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// dependency is a server that applications need, and that some nodes may be unable to use.
type dependency struct {
	host    string
	refused atomic.Pointer[[]string]
}

func newDependency() *dependency {
	GinkgoHelper()
	d := &dependency{}
	d.refuse()
	d.host = Listen(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if slices.Contains(*d.refused.Load(), path.Base(request.URL.Path)) {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	return d
}

// refuse replaces the nodes whose pods get an error.
func (d *dependency) refuse(nodes ...string) { d.refused.Store(&nodes) }

// request is a shell command that fails if the server refuses the pod's node, which must be in $NODE.
func (d *dependency) request() string { return "wget -q -O /dev/null http://" + d.host + "/$NODE" }

// script runs for as long as the server answers.
func (d *dependency) script() string {
	return "trap exit TERM; while " + d.request() + "; do sleep 2 & wait; done; exit 1"
}

// onNode makes a pod choose its node.
func onNode(node string) func(*corev1.PodSpec) {
	return func(spec *corev1.PodSpec) { spec.NodeSelector = map[string]string{corev1.LabelHostname: node} }
}

// poolKey is the key of the label, and of a joined node's taint, that sets nodes aside for one spec.
func (s *crashloopFixture) poolKey() string { return "example.com/" + s.namespace }

// addToPool lets the pods of inPool run on a node.
func (s *crashloopFixture) addToPool(node string) {
	GinkgoHelper()
	Kubectl("label", "node", node, s.poolKey()+"=")
	DeferCleanup(func() { Kubectl("label", "node", node, s.poolKey()+"-") })
}

func (s *crashloopFixture) inPool(spec *corev1.PodSpec) {
	spec.NodeSelector, spec.Tolerations = map[string]string{s.poolKey(): ""}, taintTolerations(s.poolKey())
}

// onePerNode keeps the pods of a workload apart.
func onePerNode(name string) func(*corev1.PodSpec) {
	return func(spec *corev1.PodSpec) {
		spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
			{TopologyKey: corev1.LabelHostname, LabelSelector: crashloopSelector(name)},
		}}}
	}
}

func limitedTo(name corev1.ResourceName, amount string) func(*corev1.PodSpec) {
	return func(spec *corev1.PodSpec) {
		spec.Containers[0].Resources.Limits = corev1.ResourceList{name: resource.MustParse(amount)}
	}
}

// needsKey makes a container read the key url of the Secret db.
func needsKey(spec *corev1.PodSpec) {
	spec.Containers[0].Env = append(spec.Containers[0].Env, corev1.EnvVar{Name: "DB_URL", ValueFrom: &corev1.EnvVarSource{
		SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "db"}, Key: "url"},
	}})
}

// usesMemory is a script that takes so much memory, and then idles. It waits first, because containerd can miss an OOM kill in
// a container's first instant, and reports it as any other exit.
func usesMemory(amount string) string {
	return "sleep 2; dd if=/dev/zero of=/dev/null bs=" + amount + " count=1 || { sleep 1; exit 137; }; " + IdleScript
}

func scale(deployment *appsv1.Deployment, replicas int32) {
	GinkgoHelper()
	Change(deployment, func() { deployment.Spec.Replicas = &replicas })
}

// nodesOfReady names the node of each of a workload's ready pods.
func nodesOfReady(namespace, name string) (nodes []string) {
	GinkgoHelper()
	for _, pod := range Pods(namespace, name) {
		if PodReady(pod) {
			nodes = append(nodes, pod.Spec.NodeName)
		}
	}
	return nodes
}

// awaitCause waits until a workload has a state and a cause, and a message that matches a pattern. The plugin must then say the same.
func awaitCause(policy PolicyRef, name string, state v1alpha1.State, cause v1alpha1.Cause, pattern string) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		g.Expect(policy.Target(name)).To(And(HaveField("State", state), HaveField("Cause", cause), HaveField("Message", MatchRegexp(pattern))))
		g.Expect(Why(policy.Namespace, "deploy/"+name)).To(MatchRegexp(string(cause) + ": .*" + pattern))
	}).Should(Succeed(), "the cause of %s", name)
}
