package crashloop

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const (
	// strandedAfter is how long a steered pod may be unschedulable.
	strandedAfter = 30 * time.Second
	// replacementLag is how long after a removal a steered pod may still turn up.
	replacementLag = 30 * time.Second
	// clockSkew is how far an earlier leader's clock may have been ahead.
	clockSkew = time.Minute
	// maxNewestPods is how many pods of one second a record can tell apart.
	maxNewestPods = 64
)

// vacancy describes the workload as a pod is removed. It compares creation times only with each
// other, so the operator's clock need not agree with the API server's.
func vacancy(removed *patient, s *situation) *v1alpha1.Vacancy {
	v := &v1alpha1.Vacancy{Since: *stamp(s.now), Replicas: s.replicas}
	for _, p := range s.pods {
		if p.CreationTimestamp.After(v.Newest.Time) {
			v.Newest, v.NewestPods = p.CreationTimestamp, nil
		}
		if p.CreationTimestamp.Equal(&v.Newest) {
			v.NewestPods = append(v.NewestPods, string(p.UID))
		}
	}
	if len(v.NewestPods) > maxNewestPods {
		v.Newest, v.NewestPods = metav1.NewTime(v.Newest.Add(time.Second)), nil
	}
	slices.Sort(v.NewestPods)
	switch controllerKind(removed.Pod) {
	case workload.StatefulSet:
		v.Name = removed.Name
	case workload.DaemonSet:
		v.Node = removed.Spec.NodeName
	}
	return v
}

// replacement is the pod that took the removed one's place, or nil. Of several new pods it is
// the one that was steered, or else the first.
func replacement(attempt *v1alpha1.Attempt, pods []*patient) *patient {
	v := attempt.Vacancy
	if v == nil || podByUID(pods, attempt.PodUID) != nil {
		return nil
	}
	fresh := keep(pods, func(p *patient) bool {
		return !p.CreationTimestamp.Before(&v.Newest) && !slices.Contains(v.NewestPods, string(p.UID)) &&
			(v.Name == "" || v.Name == p.Name) && (v.Node == "" || v.Node == p.Spec.NodeName)
	})
	if steered := keep(fresh, func(p *patient) bool { return steeredFor(p.Pod, attempt) }); len(steered) > 0 {
		fresh = steered
	}
	if len(fresh) == 0 {
		return nil
	}
	return slices.MinFunc(fresh, byAge)
}

func byAge(a, b *patient) int {
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
}

func steeredFor(pod *corev1.Pod, attempt *v1alpha1.Attempt) bool {
	value := pod.Annotations[v1alpha1.SteeredForAnnotation]
	return value != "" && value == string(attempt.PodUID)
}

// rescueStranded reports whether a steered pod still waits for a node. Until it has one, the attempt
// must not end: only the attempt knows that the pod may be discarded.
func (p *plan) rescueStranded(pods []*patient, now time.Time) bool {
	attempt := p.record.Attempt
	waiting := keep(pods, func(pod *patient) bool { return pod.Spec.NodeName == "" && steeredFor(pod.Pod, attempt) })
	if len(waiting) == 0 {
		return false
	}
	pod := slices.MinFunc(waiting, func(a, b *patient) int { return cmp.Or(strandedAt(a.Pod).Compare(strandedAt(b.Pod)), byAge(a, b)) })
	p.report(v1alpha1.StateRemediating, "waiting for another node to take the replacement, pod %s", pod.Name)
	if at := strandedAt(pod.Pod); now.Before(at) {
		p.wake(at)
		return true
	}
	attempt.Phase, attempt.Avoid = v1alpha1.PhaseReplacing, nil
	p.step, p.pod = stepDiscard, pod
	return true
}

func strandedAt(pod *corev1.Pod) time.Time {
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse && c.Reason == corev1.PodReasonUnschedulable {
			return c.LastTransitionTime.Add(strandedAfter)
		}
	}
	return pod.CreationTimestamp.Add(startPatience)
}

// abandonSafely ends an attempt without judging it, once no steered pod can be on its way.
func (p *plan) abandonSafely(now time.Time) {
	attempt := p.record.Attempt
	if steering(attempt) && attempt.Vacancy != nil && !postdated(attempt, now) && now.Before(attempt.Vacancy.Since.Add(replacementLag)) {
		p.report(v1alpha1.StateRemediating, "waiting for a pod to replace the removed one")
		p.wake(attempt.Vacancy.Since.Add(replacementLag))
		return
	}
	p.endAttempt(now)
}

// postdated is true for an attempt that claims a removal in the future, and so would never give up its slot.
func postdated(attempt *v1alpha1.Attempt, now time.Time) bool {
	return attempt.Vacancy != nil && attempt.Vacancy.Since.After(now.Add(clockSkew))
}

// steering is true while new pods are to be kept off the attempt's nodes.
func steering(attempt *v1alpha1.Attempt) bool {
	return attempt != nil && len(attempt.Avoid) > 0 &&
		(attempt.Phase == v1alpha1.PhaseRemoving || attempt.Phase == v1alpha1.PhaseReplacing)
}

// windDown is the plan for a workload on which no policy acts. It ends the attempt without leaving a
// steered pod Pending. The counts are kept while a policy still selects the workload, and a stalled
// policy also keeps its attempt, to go on with it once it is corrected.
func windDown(record *v1alpha1.CrashLoopRecord, pods []*corev1.Pod, selected, stalled bool, now time.Time) plan {
	p := plan{record: record.DeepCopy()}
	if record != nil && record.Attempt != nil {
		var patients []*patient
		for _, pod := range keep(pods, workload.Active) {
			patients = append(patients, &patient{Pod: pod})
		}
		switch {
		case p.rescueStranded(patients, now):
		case stalled:
			// Admission does not steer for a stalled policy, which must not be taken for a webhook that was not reached.
			p.record.Attempt.Avoid = nil
		default:
			p.abandonSafely(now)
		}
	}
	if record != nil && p.record.Attempt == nil && !selected {
		p.record = nil
	}
	return p
}
