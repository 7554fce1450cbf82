package diagnosis_test

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// situation is a failing pod, and the facts about it.
type situation struct {
	pod *corev1.Pod
	diagnosis.Facts
}

// newSituation has one pod, which crashes on node a, in a workload that is a day old.
func newSituation() *situation {
	s := &situation{pod: crashing("api-1", "a")}
	set := &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(ago(24 * time.Hour))}}
	s.Facts = diagnosis.Facts{
		Now: now, Workload: &workload.Workload{Object: set, Pods: []*corev1.Pod{s.pod}},
		Crashing: "app", FirstCrash: ago(5 * time.Minute), Details: diagnosis.Details{Pod: s.pod},
	}
	return s
}

func healthy(name, node string) *corev1.Pod {
	pod := podOfAge(time.Hour)
	pod.Name, pod.UID, pod.OwnerReferences = name, types.UID(name), []metav1.OwnerReference{{UID: "set", Controller: new(true)}}
	pod.Spec = corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{Name: "app", Image: "app:1"}}}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: "app", Ready: true, ImageID: "app@sha256:1", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: pod.CreationTimestamp}},
	}}
	return pod
}

func crashing(name, node string) *corev1.Pod {
	pod := healthy(name, node)
	status := &pod.Status.ContainerStatuses[0]
	status.Ready, status.RestartCount = false, 5
	status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff", Message: "back-off 5m0s restarting"}}
	status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{
		ExitCode: 7, Reason: "Error", StartedAt: metav1.NewTime(ago(61 * time.Second)), FinishedAt: metav1.NewTime(ago(time.Minute)),
	}
	return pod
}

func (s *situation) status() *corev1.ContainerStatus { return &s.pod.Status.ContainerStatuses[0] }

func (s *situation) add(siblings ...*corev1.Pod) {
	s.Workload.Pods = append(s.Workload.Pods, siblings...)
}

func (s *situation) waits(reason, message string) {
	s.Crashing = ""
	*s.status() = corev1.ContainerStatus{Name: "app", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}}
}

func (s *situation) unschedulable(message string) {
	s.Crashing, s.pod.Spec.NodeName = "", ""
	s.pod.Status = corev1.PodStatus{Conditions: []corev1.PodCondition{{
		Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, Message: message,
	}}}
}

func (s *situation) event(reason, message string) {
	s.Details.Events = append(s.Details.Events, diagnosis.Event{Reason: reason, Message: message, FieldPath: "spec.containers{app}", Time: now})
}

func (s *situation) nodeReports(condition corev1.NodeConditionType, status corev1.ConditionStatus) {
	s.Details.Node = &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: "a"}, Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: condition, Status: status}}},
	}
}

func (s *situation) oomKilled(limit string, annotations map[string]string) {
	s.status().LastTerminationState.Terminated.Reason, s.pod.Annotations = "OOMKilled", annotations
	s.pod.Spec.Containers[0].Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse(limit)}
}

func (s *situation) secretWritten(at time.Time) {
	s.Details.Writes = []diagnosis.ConfigWrite{{Object: v1alpha1.ConfigReference{Kind: "Secret", Name: "db"}, Time: at}}
}
