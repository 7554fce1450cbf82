package faults_test

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// These functions simulate the controllers and the kubelet for the Deployment "app".

// deploy creates the Deployment, with one pod in the given state.
func deploy(namespace string, status corev1.ContainerStatus) {
	GinkgoHelper()
	pod, labels := newPod(namespace, "app"), map[string]string{"app": "app"}
	pod.Spec.Containers[0].Image = registryHost + "/app:dev"
	deployment := &appsv1.Deployment{ObjectMeta: pod.ObjectMeta, Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: pod.Spec},
	}}
	server.Create(deployment)
	addRevision(deployment, "app", status)
	setDeploymentStatus(deployment, 1)
}

// crashFirstRollout creates a crashing pod for the second template, and a healthy pod for the third.
func crashFirstRollout(namespace string) {
	GinkgoHelper()
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "app"}}
	server.Reload(deployment)
	switch deployment.Generation {
	case deployment.Status.ObservedGeneration:
	case 2:
		addRevision(deployment, "bad", crashing())
		setDeploymentStatus(deployment, 2)
	default:
		addRevision(deployment, "good", corev1.ContainerStatus{Ready: true})
		for _, name := range []string{"app", "bad"} {
			Expect(server.Client.Delete(context.Background(), newPod(namespace, name), client.GracePeriodSeconds(0))).To(Succeed())
		}
		setDeploymentStatus(deployment, 1)
	}
}

func crashing() corev1.ContainerStatus {
	crash := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, StartedAt: metav1.Now(), FinishedAt: metav1.Now()}}
	return corev1.ContainerStatus{RestartCount: 5, State: crash, LastTerminationState: crash}
}

// addRevision creates a ReplicaSet and its pod from the current template.
func addRevision(deployment *appsv1.Deployment, name string, status corev1.ContainerStatus) {
	GinkgoHelper()
	template := deployment.Spec.Template.DeepCopy()
	template.Namespace, template.Name, template.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = deployment.Namespace, name, name
	set := &appsv1.ReplicaSet{ObjectMeta: template.ObjectMeta, Spec: appsv1.ReplicaSetSpec{Selector: deployment.Spec.Selector, Template: *template}}
	set.Annotations = map[string]string{"deployment.kubernetes.io/revision": fmt.Sprint(deployment.Generation)}
	set.OwnerReferences = append(set.OwnerReferences, *metav1.NewControllerRef(deployment, appsv1.SchemeGroupVersion.WithKind("Deployment")))
	server.Create(set)
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.OwnerReferences = append(pod.OwnerReferences, *metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("ReplicaSet")))
	pod.Spec.NodeName = "node"
	server.Create(pod)

	status.Name = "app"
	pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, ContainerStatuses: []corev1.ContainerStatus{status}}
	if status.Ready {
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	}
	Expect(server.Client.Status().Update(context.Background(), pod)).To(Succeed())
}

func setDeploymentStatus(deployment *appsv1.Deployment, pods int32) {
	GinkgoHelper()
	before := deployment.DeepCopy()
	deployment.Status = appsv1.DeploymentStatus{
		ObservedGeneration: deployment.Generation, Replicas: pods, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1,
	}
	Expect(server.Client.Status().Patch(context.Background(), deployment, client.MergeFrom(before))).To(Succeed())
}
