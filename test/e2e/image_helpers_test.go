package e2e_test

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var imageBadApp = App{Build: "bad", Script: CrashScript}

// imageWatch follows every image of a namespace.
func imageWatch(namespace string, changes ...func(*v1alpha1.ImageWatchSpec)) PolicyRef {
	GinkgoHelper()
	watch := &v1alpha1.ImageWatch{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "follow"},
		Spec:       v1alpha1.ImageWatchSpec{Images: []v1alpha1.ImageRule{{Tags: v1alpha1.Patterns{"*"}}}, Interval: "5s"},
	}
	for _, change := range changes {
		change(&watch.Spec)
	}
	return PolicyOf(Create(watch))
}

// imageClosedWindow opens for one second in four years.
func imageClosedWindow(spec *v1alpha1.ImageWatchSpec) {
	spec.Windows = []v1alpha1.Window{{Schedule: "0 0 29 2 *", Duration: "1s"}}
}

// imagePushed pushes the build "A" to a tag of the namespace's own, and returns its name.
func imagePushed(namespace, name string) string {
	GinkgoHelper()
	ref := Registry.Ref(namespace, name)
	Registry.Push(ref, App{Build: "A"})
	return ref
}

func imagePullAlways(deployment *appsv1.Deployment) *appsv1.Deployment {
	deployment.Spec.Template.Spec.Containers[0].ImagePullPolicy = corev1.PullAlways
	return deployment
}

// imageProbed keeps a pod of imageBadApp from being ready in the instant before it crashes.
func imageProbed(deployment *appsv1.Deployment) *appsv1.Deployment {
	deployment.Spec.Template.Spec.Containers[0].StartupProbe = &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"/bin/sh", "-c", `[ "$(cat /build)" != bad ]`}}},
		PeriodSeconds: 2, TimeoutSeconds: 30, FailureThreshold: 600,
	}
	return deployment
}

func imageStatefulSet(like *appsv1.Deployment) *appsv1.StatefulSet {
	return &appsv1.StatefulSet{
		ObjectMeta: like.ObjectMeta,
		Spec:       appsv1.StatefulSetSpec{Replicas: like.Spec.Replicas, Selector: like.Spec.Selector, Template: like.Spec.Template},
	}
}

// imageRevisions counts the templates that a Deployment has had.
func imageRevisions(namespace, name string) int {
	GinkgoHelper()
	var sets appsv1.ReplicaSetList
	Expect(K8s.List(context.Background(), &sets, client.InNamespace(namespace), client.MatchingLabels{"app": name})).To(Succeed())
	return len(sets.Items)
}

func imagePodUIDs(namespace, name string) []types.UID {
	GinkgoHelper()
	var uids []types.UID
	for _, pod := range Pods(namespace, name) {
		uids = append(uids, pod.UID)
	}
	return uids
}

// imageScale waits until the added pods exist.
func imageScale(deployment *appsv1.Deployment, replicas int32) {
	GinkgoHelper()
	scale(deployment, replicas)
	Eventually(imagePodUIDs).WithArguments(deployment.Namespace, deployment.Name).Should(HaveLen(int(replicas)))
}

// imageWaitForCurrent waits until a workload's pods run a build, and the policy has verified them.
func imageWaitForCurrent(watch PolicyRef, name, build string) {
	GinkgoHelper()
	WaitForBuild(watch.Namespace, name, build)
	watch.Check()
	watch.WaitForState(name, v1alpha1.StateCurrent)
}

// imageExpectNoRollout has the policy check the registry now, and shows that it writes no workload's spec.
func imageExpectNoRollout(watch PolicyRef, workloads ...client.Object) {
	GinkgoHelper()
	generations := func() []int64 {
		var all []int64
		for _, workload := range workloads {
			all = append(all, Reload(workload).GetGeneration())
		}
		return all
	}
	before := generations()
	watch.Check()
	Consistently(generations, "2s").Should(Equal(before))
}

// imageMentions matches a target whose message names a digest.
func imageMentions(state v1alpha1.State, digest string) OmegaMatcher {
	return And(HaveField("State", state), HaveField("Message", ContainSubstring(strings.TrimPrefix(digest, "sha256:")[:12])))
}
