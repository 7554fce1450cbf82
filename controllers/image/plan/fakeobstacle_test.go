package plan

import (
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
)

// The methods in this file make new pods fail through no fault of their image, and answer the queries about that.

var obstacles = []v1alpha1.Cause{
	v1alpha1.CauseNoRoom, v1alpha1.CauseMissingConfig, v1alpha1.CauseBadNode, v1alpha1.CauseConfigChanged, v1alpha1.CauseSharedOutage,
}

var dbURL = v1alpha1.ConfigReference{Kind: "Secret", Name: "db", Key: "url"}

func (s *simulator) obstruct(obstacle v1alpha1.Cause) { s.obstacle, s.obstacleSince = obstacle, s.now }

func (s *simulator) obstructs(pod *corev1.Pod) bool {
	return s.obstacle != "" && pod.CreationTimestamp.After(s.obstacleSince)
}

func (s *simulator) sharedOutage() diagnosis.Outage {
	if s.obstacle != v1alpha1.CauseSharedOutage {
		return diagnosis.Outage{}
	}
	return diagnosis.Outage{Since: s.obstacleSince}
}

// keepFromStarting tells whether the obstacle does that to a pod. The other obstacles make it crash.
func (s *simulator) keepFromStarting(pod *corev1.Pod) bool {
	switch {
	case !s.obstructs(pod):
		pod.Spec.NodeName = "node"
		return false
	case s.obstacle == v1alpha1.CauseNoRoom:
		pod.Spec.NodeName = ""
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable}}
	case s.obstacle == v1alpha1.CauseMissingConfig:
		pod.Status.ContainerStatuses[0].State.Waiting = &corev1.ContainerStateWaiting{Reason: "CreateContainerConfigError", Message: "couldn't find key url"}
	case s.obstacle == v1alpha1.CauseBadNode:
		pod.Spec.NodeName = "down"
	default:
		return false
	}
	return true
}

func (s *simulator) inspect(query Query) (answer Answer) {
	switch q := query.(type) {
	case DetailsQuery:
		answer.Details = s.details(q.Pod)
	case LogQuery:
		answer.Log.Text = "FATAL: missing DB_URL\n"
	case NoRoomQuery:
		answer.Yes, answer.Known = s.obstacle == v1alpha1.CauseNoRoom, !s.unreadable
	case ConfigQuery:
		answer.Yes, answer.Known = s.obstacle == v1alpha1.CauseMissingConfig || s.obstacle == v1alpha1.CauseConfigChanged, !s.unreadable
	default:
		return s.answer(query)
	}
	s.inspections++
	return answer
}

func (s *simulator) details(pod *corev1.Pod) diagnosis.Details {
	details := diagnosis.Details{Pod: pod}
	switch {
	case s.unreadable:
		details.Err = errors.New("reading Secret db: timeout")
	case pod.Spec.NodeName == "down":
		details.Node = &corev1.Node{Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionUnknown}}}}
	case s.obstacle == v1alpha1.CauseMissingConfig:
		details.Missing = []v1alpha1.ConfigReference{dbURL}
	case s.obstacle == v1alpha1.CauseConfigChanged:
		details.Writes = []diagnosis.ConfigWrite{{Object: v1alpha1.ConfigReference{Kind: "Secret", Name: "db"}, Time: pod.CreationTimestamp.Add(-time.Second)}}
	}
	return details
}

func (s *simulator) deliveries() int {
	return len(filter.Keep(s.events, func(reason string) bool { return reason == v1alpha1.ReasonDelivering }))
}
