package taint

import (
	"slices"
	"strings"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// daemon is a DaemonSet with its pods on one node.
type daemon struct {
	set  *appsv1.DaemonSet
	pods []*corev1.Pod
	// unreadable is set if the pods are not known.
	unreadable bool
}

// targets reports whether the DaemonSet runs a pod on the node, or will once the passing taints are gone.
func (d daemon) targets(node *corev1.Node, passing func(slot) bool) bool {
	spec := &d.set.Spec.Template.Spec
	if spec.NodeName != "" && spec.NodeName != node.Name {
		return false
	}
	// The error is that of a malformed term, which matches nothing for the DaemonSet controller either.
	if matches, _ := nodeaffinity.NewRequiredNodeAffinity(spec.NodeSelector, spec.Affinity).Match(node); !matches {
		return false
	}
	return !slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		staysPut := len(d.pods) > 0 && taint.Effect == corev1.TaintEffectNoSchedule
		return !staysPut && !d.tolerates(taint) && !passesByItself(taint.Key) && !passing(slot{taint.Key, taint.Effect})
	})
}

// passesByItself recognises the taints that others put on a node while it starts or ails.
func passesByItself(key string) bool {
	return managedByOthers(key) || strings.HasSuffix(key, "not-ready") ||
		strings.HasPrefix(key, string(v1alpha1.KeyPrefixReadiness)) || strings.HasPrefix(key, "startup-taint.cluster-autoscaler.kubernetes.io/")
}

func (d daemon) tolerates(taint corev1.Taint) bool {
	return taint.Effect == corev1.TaintEffectPreferNoSchedule ||
		slices.ContainsFunc(d.set.Spec.Template.Spec.Tolerations, func(toleration corev1.Toleration) bool {
			return toleration.ToleratesTaint(logr.Discard(), &taint, true)
		})
}

// lockedOutBy returns the taints that keep the DaemonSet from ever having a ready pod on the node.
func (d daemon) lockedOutBy(taints []v1alpha1.Taint) []v1alpha1.Taint {
	return slices.DeleteFunc(slices.Clone(taints), func(taint v1alpha1.Taint) bool {
		return d.tolerates(coreTaint(taint)) || len(d.pods) > 0 && taint.Effect != corev1.TaintEffectNoExecute
	})
}

// readiness is True while one of the pods is ready and not being deleted.
func (d daemon) readiness() reading {
	seen := reading{signal: "DaemonSet " + d.set.Namespace + "/" + d.set.Name, status: corev1.ConditionFalse}
	for _, pod := range d.pods {
		ready := podReady(pod)
		if ready.Status == corev1.ConditionTrue {
			seen.status, seen.changed = corev1.ConditionTrue, ready.LastTransitionTime.Time
			return seen
		}
		if ready.LastTransitionTime.After(seen.changed) {
			seen.changed = ready.LastTransitionTime.Time
		}
	}
	return seen
}

// podReady returns a pod's Ready condition. It is empty for a pod that has none, or is being deleted.
func podReady(pod *corev1.Pod) corev1.PodCondition {
	i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady })
	if i < 0 || pod.DeletionTimestamp != nil {
		return corev1.PodCondition{}
	}
	return pod.Status.Conditions[i]
}
