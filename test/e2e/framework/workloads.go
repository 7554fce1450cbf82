package framework

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/test/cluster/image"
)

// PodTemplate builds pods with the label app=name and one container, "app", that pulls IfNotPresent.
// They pass restricted Pod Security and stop within a second.
func PodTemplate(name, ref string) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": name}},
		Spec: corev1.PodSpec{
			TerminationGracePeriodSeconds: new(int64(1)),
			AutomountServiceAccountToken:  new(false),
			SecurityContext: &corev1.PodSecurityContext{
				RunAsNonRoot:   new(true),
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
			Containers: []corev1.Container{{
				Name: "app", Image: ref, ImagePullPolicy: corev1.PullIfNotPresent,
				SecurityContext: &corev1.SecurityContext{
					AllowPrivilegeEscalation: new(false),
					Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
				},
			}},
		},
	}
}

// Deployment builds a Deployment of PodTemplate, for Create.
func Deployment(namespace, name, ref string, replicas int32) *appsv1.Deployment {
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec: appsv1.DeploymentSpec{
			Replicas: &replicas,
			Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": name}},
			Template: PodTemplate(name, ref),
		},
	}
}

// WaitForRollout waits until a workload has rolled out: a Deployment's name, or one like "statefulset/db".
func WaitForRollout(namespace, workload string) {
	GinkgoHelper()
	if !strings.Contains(workload, "/") {
		workload = "deployment/" + workload
	}
	Kubectl("rollout", "status", "--namespace", namespace, workload, "--timeout", Patience.String())
}

// Pods lists the pods with the label app=name, by name, without those that are being deleted.
func Pods(namespace, name string) []corev1.Pod {
	GinkgoHelper()
	return withoutTerminating(listPods(namespace, client.MatchingLabels{"app": name}))
}

func listPods(namespace string, labels client.MatchingLabels) []corev1.Pod {
	GinkgoHelper()
	var pods corev1.PodList
	Expect(K8s.List(background, &pods, client.InNamespace(namespace), labels)).To(Succeed())
	return pods.Items
}

func withoutTerminating(pods []corev1.Pod) []corev1.Pod {
	return slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

// PodReady reports whether a pod is Ready.
func PodReady(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// BuildOf returns the App build that a pod's first container prints in its log. It is "" until the container has started.
func BuildOf(pod corev1.Pod) string { return BuildOfContainer(pod, pod.Spec.Containers[0].Name) }

// BuildOfContainer is BuildOf for any container.
func BuildOfContainer(pod corev1.Pod, container string) string {
	log, err := Clientset.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{Container: container}).DoRaw(background)
	if err != nil {
		return ""
	}
	return image.BuildInLog(string(log))
}

// WaitForBuild waits until Pods returns at least one pod, and all of them are ready and run the given build.
func WaitForBuild(namespace, name, build string) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		pods := Pods(namespace, name)
		g.Expect(pods).NotTo(BeEmpty(), "there is no pod with the label app=%s", name)
		for _, pod := range pods {
			g.Expect(PodReady(pod)).To(BeTrueBecause("pod %s should be ready", pod.Name))
			g.Expect(BuildOf(pod)).To(Equal(build), "the build of pod %s", pod.Name)
		}
	}).Should(Succeed())
}
