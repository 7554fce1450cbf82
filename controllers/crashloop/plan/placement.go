package plan

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// placement is where a removed pod's replacement may run.
type placement struct {
	// avoid is empty if the replacement is not steered.
	avoid []string
	// inPlace says why the pod cannot move, if it cannot.
	inPlace string
}

func (p placement) String() string {
	switch {
	case p.inPlace != "":
		return "it is replaced in place, as " + p.inPlace
	case len(p.avoid) == 0:
		return "its replacement may run on any node"
	}
	return "its replacement is kept off " + strings.Join(p.avoid, ", ")
}

// NodeConstraints is what limits where a pod can run, besides its own spec.
type NodeConstraints struct {
	// Nodes is nil if the operator may not read them. The replacement is then steered, and deleted if no node takes it.
	Nodes []*corev1.Node
	// Volumes holds the node affinities of the pod's PersistentVolumes.
	Volumes []*corev1.NodeSelector
}

// choosePlacement keeps the replacement off all failed nodes if another node remains, and otherwise only off the
// pod's own node. It does not look at free capacity or at other pods, so the scheduler may still find no node.
// template is nil if the workload's is unknown.
func choosePlacement(pod *corev1.Pod, template *corev1.PodTemplateSpec, failed []string, constraints NodeConstraints) placement {
	switch {
	case controllerKind(pod) == workload.DaemonSet:
		return placement{inPlace: "a DaemonSet's pod belongs to its node"}
	case template != nil && template.Spec.NodeName != "":
		return placement{inPlace: "its template names the node"}
	case constraints.Nodes == nil:
		return placement{avoid: slices.Clone(failed)}
	}
	unsteered := pod.DeepCopy()
	removeSteering(unsteered)
	affinity := nodeaffinity.GetRequiredNodeAffinity(unsteered)
	others := filter.Keep(constraints.Nodes, func(node *corev1.Node) bool {
		matches, _ := affinity.Match(node)
		return matches && node.Name != pod.Spec.NodeName && diagnosis.TakesNewPod(node, pod)
	})
	if len(others) == 0 {
		return placement{inPlace: "no other node can run it"}
	}
	for _, volume := range constraints.Volumes {
		selector := nodeaffinity.NewLazyErrorNodeSelector(volume)
		others = filter.Keep(others, func(node *corev1.Node) bool {
			matches, _ := selector.Match(node)
			return matches
		})
	}
	switch {
	case len(others) == 0:
		return placement{inPlace: "its volume is on that node"}
	case slices.ContainsFunc(others, func(node *corev1.Node) bool { return !slices.Contains(failed, node.Name) }):
		return placement{avoid: slices.Clone(failed)}
	}
	return placement{avoid: []string{pod.Spec.NodeName}}
}
