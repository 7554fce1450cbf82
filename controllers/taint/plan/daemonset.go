package plan

import (
	"slices"
	"strings"

	"github.com/go-logr/logr" //nolint:depguard // ToleratesTaint takes a logger, and is given one that discards everything.
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// DaemonSetPods is a DaemonSet with its pods on one node.
type DaemonSetPods struct {
	DaemonSet *appsv1.DaemonSet
	Pods      []*corev1.Pod
	// Unreadable is true if the pods could not be read.
	Unreadable bool
}

// targets tells whether the DaemonSet runs a pod on the node, or will once the temporary taints are gone.
func (d DaemonSetPods) targets(node *corev1.Node, isTemporary func(taintID) bool) bool {
	spec := &d.DaemonSet.Spec.Template.Spec
	if spec.NodeName != "" && spec.NodeName != node.Name {
		return false
	}
	// An error means a malformed term, which matches nothing for the DaemonSet controller either.
	if matches, _ := nodeaffinity.NewRequiredNodeAffinity(spec.NodeSelector, spec.Affinity).Match(node); !matches {
		return false
	}
	return !slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		alreadyScheduled := len(d.Pods) > 0 && taint.Effect == corev1.TaintEffectNoSchedule
		return !alreadyScheduled && !d.tolerates(taint) && !isTemporaryKey(taint.Key) && !isTemporary(taintID{taint.Key, taint.Effect})
	})
}

// isTemporaryKey recognises the taints that other controllers put on a node while it starts or is unhealthy.
func isTemporaryKey(key string) bool {
	return managedByOthers(key) || strings.HasSuffix(key, "not-ready") ||
		strings.HasPrefix(key, "readiness.k8s.io/") || strings.HasPrefix(key, "startup-taint.cluster-autoscaler.kubernetes.io/")
}

// isTemporary tells whether a taint belongs to a policy with triggers, which removes it once the node is healthy.
func (e *evaluation) isTemporary(id taintID) bool {
	return slices.ContainsFunc(e.Policies, func(p *Policy) bool {
		return p.rules != nil && len(p.rules.triggers) > 0 && id.in(p.rules.taints) != nil &&
			(p.acts || id.in(e.Record.ClaimOf(p.UID).Taints) != nil) && p.rules.selects(e.Node)
	})
}

// mayBeTemporary is also true for a taint that a stalled policy owns, because that policy's triggers are not known.
func (e *evaluation) mayBeTemporary(id taintID) bool {
	return e.isTemporary(id) || slices.ContainsFunc(e.Policies, func(p *Policy) bool {
		return p.rules == nil && id.in(e.Record.ClaimOf(p.UID).Taints) != nil
	})
}

func (d DaemonSetPods) tolerates(taint corev1.Taint) bool {
	return taint.Effect == corev1.TaintEffectPreferNoSchedule ||
		slices.ContainsFunc(d.DaemonSet.Spec.Template.Spec.Tolerations, func(toleration corev1.Toleration) bool {
			return toleration.ToleratesTaint(logr.Discard(), &taint, true)
		})
}

// blockingTaints returns those of the taints that keep the DaemonSet from ever having a ready pod on the node.
func (d DaemonSetPods) blockingTaints(taints []v1alpha1.Taint) []v1alpha1.Taint {
	return slices.DeleteFunc(slices.Clone(taints), func(taint v1alpha1.Taint) bool {
		return d.tolerates(coreTaint(taint)) || len(d.Pods) > 0 && taint.Effect != corev1.TaintEffectNoExecute
	})
}

// readiness is True while one of the pods is ready and not being deleted.
func (d DaemonSetPods) readiness() signal {
	current := signal{name: "DaemonSet " + d.DaemonSet.Namespace + "/" + d.DaemonSet.Name, status: corev1.ConditionFalse}
	for _, pod := range d.Pods {
		ready := ReadyCondition(pod)
		if ready.Status == corev1.ConditionTrue {
			current.status, current.transitionTime = corev1.ConditionTrue, ready.LastTransitionTime.Time
			return current
		}
		if ready.LastTransitionTime.After(current.transitionTime) {
			current.transitionTime = ready.LastTransitionTime.Time
		}
	}
	return current
}

// ReadyCondition returns a pod's Ready condition. It is empty for a pod that has none, or is being deleted.
func ReadyCondition(pod *corev1.Pod) corev1.PodCondition {
	i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady })
	if i < 0 || pod.DeletionTimestamp != nil {
		return corev1.PodCondition{}
	}
	return pod.Status.Conditions[i]
}
