package framework

import (
	"encoding/json"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/test/cluster"
)

// NodeOptions describes a kubelet: its Name, and the Labels and Taints that it registers with.
type NodeOptions = cluster.Node

// JoinNode starts an additional real kubelet and waits until it is Ready. Other specs' pods could be scheduled on it and would be
// lost with it, so give it a permanent taint or mark the spec Serial.
func JoinNode(options NodeOptions) *corev1.Node {
	GinkgoHelper()
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: options.Name}}
	Expect(Cluster.StartNode(background, options)).To(Succeed())
	DeferCleanup(func() {
		Expect(Cluster.StopNode(background, node.Name)).To(Succeed())
		Expect(client.IgnoreNotFound(K8s.Delete(background, node))).To(Succeed())
		// No kubelet is left to confirm that the node's pods have ended.
		Kubectl("delete", "pods", "--all-namespaces", "--field-selector=spec.nodeName="+node.Name,
			"--force", "--ignore-not-found", "--wait=false")
	})
	Expect(Cluster.AwaitNode(background, node.Name)).To(Succeed())
	return Reload(node)
}

// StaticPod makes a node's kubelet run a pod from a file, and returns the mirror pod once it exists.
func StaticPod(node, namespace, name string, template corev1.PodTemplateSpec) *corev1.Pod {
	GinkgoHelper()
	pod := corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.Name = namespace, name
	manifest, err := json.Marshal(pod)
	Expect(err).NotTo(HaveOccurred())
	file := filepath.Join(Cluster.StaticPodDir(node), namespace+"."+name+".json")
	Expect(os.WriteFile(file, manifest, 0o600)).To(Succeed())
	DeferCleanup(os.Remove, file)

	mirror := &corev1.Pod{}
	Eventually(func() error {
		return K8s.Get(background, client.ObjectKey{Namespace: namespace, Name: name + "-" + node}, mirror)
	}).Should(Succeed())
	return mirror
}
