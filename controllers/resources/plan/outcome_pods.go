package plan

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// MissedAdmissionTTL is how long a pod that missed admission keeps AdmissionReady false.
// If the webhook stays broken, newer pods will miss it too.
const MissedAdmissionTTL = time.Hour

// AdmissionLag is how long after a change a new pod may still lack its defaults without being reported.
// It is shorter than diagnosis.AdmissionLag.
const AdmissionLag = 3 * time.Second

// podsOutcome returns the outcome of a policy that has writeTo: Pods.
func podsOutcome(p *Policy, in Input) outcome {
	pods := activePods(p, in.Workload)
	summary := summarizePods(p, in, pods)
	var o outcome
	values := describeValues(summary.newPods.added)
	switch allDefaulted := len(pods) > 0 && len(summary.outdated) == 0; {
	case values == "":
		o = newOutcome(v1alpha1.StateComplete, "")
	case !p.Acts() && (!enforced(p) || !allDefaulted):
		o = newOutcome(v1alpha1.StateWouldChange, "Would give new pods %s", values)
		o.Amounts = summary.addedRequests
	case len(summary.outdated) > 0:
		o = newOutcome(v1alpha1.StateAwaitingRestart, "%s started without the defaults. New pods get %s", countPods(summary.outdated), values)
		o.checkAdmission(in, workload.Newest(pods), summary.outdated)
	default:
		o = newOutcome(v1alpha1.StateDefaulted, "New pods get %s", values)
	}
	o.newPods, o.leftOut, o.cappingLimits = summary.newPods.added, summary.newPods.leftOut, summary.cappingLimits
	return o
}

// podsSummary compares a workload's template and pods with one policy's defaults.
type podsSummary struct {
	// newPods is what a new pod gets. It includes containers that only the pods have, such as an injected sidecar.
	newPods choice
	// outdated holds the pods that lack a default, or that were given a different amount.
	outdated []*corev1.Pod
	// addedRequests is the sum of the requests that the pods lack.
	addedRequests corev1.ResourceList
	cappingLimits []value
}

func summarizePods(p *Policy, in Input, pods []*corev1.Pod) podsSummary {
	s := podsSummary{addedRequests: corev1.ResourceList{}}
	if template := in.Workload.Template; template != nil {
		d := newDefaulter(in.DefaultsInput, &template.Spec, v1alpha1.WriteToPods, p)
		spec, chosen := d.chooseForNewPod(&template.Spec)
		s.newPods = chosen.of(p)
		if len(pods) == 0 {
			addPerPod(s.addedRequests, d.addedRequests(spec, s.newPods.added), in.Workload.Replicas)
		}
	}
	forTemplate := slices.Clone(s.newPods.added)
	for _, group := range groupAlikePods(pods) {
		pod := group[0]
		d := newDefaulter(in.DefaultsInput, &pod.Spec, v1alpha1.WriteToPods, p)
		missing, given := d.chooseAfterLimitRanger(&pod.Spec, setByLimitRanger(pod)).of(p), annotatedDefaults(&pod.ObjectMeta, &pod.Spec)
		if len(missing.added) > 0 || amountsDiffer(given, forTemplate) {
			s.outdated = append(s.outdated, group...)
		}
		addPerPod(s.addedRequests, d.addedRequests(&pod.Spec, missing.added), int32(len(group)))
		capping, others := in.Autoscaler.splitCappingLimits(&pod.Spec, givenBy(p, given))
		others = slices.DeleteFunc(others, func(v value) bool {
			return slices.ContainsFunc(s.newPods.leftOut, func(o omission) bool { return o.sameField(v) })
		})
		s.newPods.added = mergeValues(s.newPods.added, missing.added, others)
		s.newPods.leftOut = append(s.newPods.leftOut, missing.leftOut...)
		s.cappingLimits = mergeValues(s.cappingLimits, capping)
	}
	return s
}

// groupAlikePods groups consecutive pods that would get the same defaults, so that these are chosen once for each group.
// Most pods of a workload are alike.
func groupAlikePods(pods []*corev1.Pod) (groups [][]*corev1.Pod) {
	for len(pods) > 0 {
		first, n := pods[0], 1
		for n < len(pods) && maps.Equal(first.Annotations, pods[n].Annotations) && first.Spec.Resources == pods[n].Spec.Resources &&
			reflect.DeepEqual(first.Spec.Containers, pods[n].Spec.Containers) && reflect.DeepEqual(first.Spec.InitContainers, pods[n].Spec.InitContainers) {
			n++
		}
		groups, pods = append(groups, pods[:n]), pods[n:]
	}
	return groups
}

// checkAdmission reports that admission is broken if the newest pod should have got defaults and got none.
func (o *outcome) checkAdmission(in Input, newest *corev1.Pod, outdated []*corev1.Pod) {
	changedAt := deadline.Latest(in.NamespaceChangedAt, in.State.defaultsChangedAt, in.Sampling.savedAt)
	for _, p := range in.Policies {
		changedAt = deadline.Latest(changedAt, p.ChangedAt())
	}
	expected := diagnosis.ExpectedChange{
		// MissedAdmission adds its own lag to this time.
		Since: changedAt.Add(AdmissionLag - diagnosis.AdmissionLag),
		Made: func(pod *corev1.Pod) bool {
			return !slices.Contains(outdated, pod) || pod.Annotations[v1alpha1.DefaultedAnnotation] != ""
		},
	}
	if until := newest.CreationTimestamp.Add(MissedAdmissionTTL); in.Now.Before(until) && diagnosis.MissedAdmission(newest, expected) {
		message := fmt.Sprintf("pod %s was created without its defaults: check that the operator was running and that the API server reaches its webhook", newest.Name)
		o.Findings, o.requeueAt = []policy.Finding{policy.AdmissionUnavailable(message)}, until
	}
}

// addPerPod adds the amounts of so many pods to total.
func addPerPod(total, perPod corev1.ResourceList, pods int32) {
	for name, amount := range perPod {
		sum := amount.DeepCopy()
		sum.Mul(int64(pods))
		sum.Add(total[name])
		total[name] = sum
	}
}
