package diagnosis

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Diagnosis says why a pod fails. Its texts hold no count and no duration, so they change only when the cause does.
// They never quote the application's own output.
type Diagnosis struct {
	// Cause is empty if the evidence shows none.
	Cause v1alpha1.Cause
	// Container is empty unless a single container fails.
	Container string
	// Evidence is a clause that names the pod, such as "pod api-1 is unschedulable: ...".
	Evidence string
	// NextStep says what a person can do, as a clause in the imperative.
	NextStep string
	// Config names what is absent or has changed, if that is the cause and is known.
	Config *v1alpha1.ConfigReference

	// Reported is true if the scheduler, the kubelet or the node's status reports a failure. Otherwise the pod may only be slow.
	Reported bool
	// NodeDown is true if the pod's node is not Ready.
	NodeDown bool
	// RunsElsewhere is true if the pod's revision is healthy on another node, and not on the pod's own.
	RunsElsewhere bool
}

// Facts is all that a diagnosis depends on, besides the pod.
type Facts struct {
	Now      time.Time
	Workload *workload.Workload
	// Crashing names the pod's container that keeps ending. It is empty for a pod that does not start or does not become ready.
	Crashing string
	// FirstCrash is when that began.
	FirstCrash time.Time
	// InOutage is true if the workload is part of a shared outage.
	InOutage bool
	Details  Details
}

// Diagnose gives the cause of a failing pod. Every kind uses it.
func Diagnose(pod *corev1.Pod, facts Facts) Diagnosis {
	var d Diagnosis
	switch node := facts.Details.Node; {
	case NodeDown(node):
		// The pod's status is as old as the node's last report, so nothing else is evidence.
		d = Diagnosis{
			Cause: v1alpha1.CauseBadNode, NodeDown: true, Reported: true,
			Evidence: fmt.Sprintf("pod %s is on node %s, which is not Ready", pod.Name, node.Name), NextStep: "repair or remove node " + node.Name,
		}
	case facts.Crashing != "":
		d = diagnoseCrash(pod, facts)
	default:
		d = diagnoseStart(pod, facts)
	}
	d.RunsElsewhere = healthyElsewhere(pod, facts) != ""
	return d
}

// BlamesImage tells whether the diagnosis is evidence against a new image.
func (d Diagnosis) BlamesImage() bool {
	return d.Cause == v1alpha1.CauseOutOfMemory || d.Cause == v1alpha1.CauseFailingProbe || d.Cause == v1alpha1.CauseCrashing
}

// with replaces the cause and the next step, and adds a clause to the evidence.
func (d Diagnosis) with(cause v1alpha1.Cause, evidence, nextStep string) Diagnosis {
	d.Cause, d.Evidence, d.NextStep = cause, d.Evidence+evidence, nextStep
	return d
}

// orSurroundings replaces a cause that lies in the container with a shared outage or a bad node, if there is evidence of one.
func (d Diagnosis) orSurroundings(pod *corev1.Pod, facts Facts) Diagnosis {
	if facts.InOutage {
		return d.with(v1alpha1.CauseSharedOutage, ", and many other workloads began to fail at the same time", "look for a dependency that they share")
	}
	if evidence := againstNode(pod, facts); evidence != "" {
		return d.with(v1alpha1.CauseBadNode, ", while "+evidence, "inspect node "+pod.Spec.NodeName)
	}
	return d
}
