package resources

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const (
	// admissionLag is how long a change may take to reach every replica, given timestamps in whole seconds.
	admissionLag = 3 * time.Second
	// missedFor is how long a pod that missed admission counts as evidence. A webhook that stays broken gives more.
	missedFor = time.Hour
)

// judgePods gives the verdict of a policy that writes to pods.
func (s situation) judgePods(e *entry) verdict {
	key, pods := e.Key.String(), s.running(e)
	// all gathers what a new pod gets: the template's plan, and what only pods show, such as an injected sidecar.
	var all plan
	added := corev1.ResourceList{}
	if template := s.workload.Template; template != nil {
		p := s.planner(&template.Spec, v1alpha1.WriteToPods, e)
		spec, preset := p.afterLimitRanger(&template.Spec)
		all = p.planAfter(spec, preset).of(key)
		if len(pods) == 0 {
			addTo(added, p.addedRequests(spec, all.fills), s.workload.Replicas)
		}
	}
	foreseen := slices.Clone(all.fills)
	var lacking []*corev1.Pod
	var capping []value
	for _, run := range runsOfTwins(pods) {
		pod := run[0]
		p := s.planner(&pod.Spec, v1alpha1.WriteToPods, e)
		own, given := p.planAfter(&pod.Spec, presetIn(pod)).of(key), defaulted(&pod.ObjectMeta, &pod.Spec)
		if len(own.fills) > 0 || outdated(given, foreseen) {
			lacking = append(lacking, run...)
		}
		addTo(added, p.addedRequests(&pod.Spec, own.fills), int32(len(run)))
		caps, others := s.autoscaler.splitCapping(&pod.Spec, givenBy(key, given))
		all.fills, all.leftOut, capping = merged(all.fills, own.fills, others), append(all.leftOut, own.leftOut...), merged(capping, caps)
	}

	var v verdict
	values := describeValues(all.fills)
	switch inPlace := len(pods) > 0 && len(lacking) == 0; {
	case values == "":
		v = stating(v1alpha1.StateComplete, "")
	case !e.Acts() && (!enforces(e) || !inPlace):
		v = stating(v1alpha1.StateWouldChange, "Would give new pods %s", values)
		v.Amounts = added
	case len(lacking) > 0:
		v = stating(v1alpha1.StateAwaitingRestart, "%s started without the defaults. New pods get %s", countPods(lacking), values)
		v.Findings, v.until = s.missedAdmission(pods, lacking)
	default:
		v = stating(v1alpha1.StateDefaulted, "New pods get %s", values)
	}
	v.leftOut, v.capping = all.leftOut, capping
	return v
}

// runsOfTwins groups neighbours that differ in nothing that a plan rests on, as most pods of a workload do.
func runsOfTwins(pods []*corev1.Pod) (runs [][]*corev1.Pod) {
	for len(pods) > 0 {
		first, n := pods[0], 1
		for n < len(pods) && maps.Equal(first.Annotations, pods[n].Annotations) && first.Spec.Resources == pods[n].Spec.Resources &&
			reflect.DeepEqual(first.Spec.Containers, pods[n].Spec.Containers) && reflect.DeepEqual(first.Spec.InitContainers, pods[n].Spec.InitContainers) {
			n++
		}
		runs, pods = append(runs, pods[:n]), pods[n:]
	}
	return runs
}

// missedAdmission finds that admission is broken if the newest pod should have had defaults and shows no sign of any.
func (s situation) missedAdmission(pods, lacking []*corev1.Pod) (findings []policy.Finding, until time.Time) {
	pod := newest(pods)
	created := pod.CreationTimestamp.Time
	if until = created.Add(missedFor); !slices.Contains(lacking, pod) || pod.Annotations[v1alpha1.DefaultedAnnotation] != "" ||
		!created.After(s.settledAt.Add(admissionLag)) || !s.now.Before(until) {
		return nil, time.Time{}
	}
	message := fmt.Sprintf("pod %s was created without its defaults: check that the operator was running and that the API server reaches its webhook", pod.Name)
	return []policy.Finding{policy.AdmissionUnavailable(message)}, until
}

// outdated tells whether a pod was given a default that a new pod would get another amount for.
func outdated(given, foreseen []value) bool {
	return slices.ContainsFunc(given, func(old value) bool {
		i := slices.IndexFunc(foreseen, old.sameSpot)
		return i >= 0 && compare(&old.amount, &foreseen[i].amount) != 0
	})
}

// merged keeps the first value for each spot.
func merged(values []value, more ...[]value) []value {
	for _, v := range slices.Concat(more...) {
		if !slices.ContainsFunc(values, v.sameSpot) {
			values = append(values, v)
		}
	}
	return values
}

func addTo(total, perPod corev1.ResourceList, pods int32) {
	for name, amount := range perPod {
		sum := amount.DeepCopy()
		sum.Mul(int64(pods))
		sum.Add(total[name])
		total[name] = sum
	}
}

func newest(pods []*corev1.Pod) *corev1.Pod {
	if len(pods) == 0 {
		return nil
	}
	return slices.MaxFunc(pods, func(a, b *corev1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
}

func finished(w *workload.Workload) bool {
	job, isJob := w.Object.(*batchv1.Job)
	return isJob && slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
	})
}
