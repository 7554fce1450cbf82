package plan

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// replacementLag is how long after a removal a steered pod may still turn up.
const replacementLag = 30 * time.Second

// newVacancy notes which pods exist as the step's pod is removed, so that its replacement can be told from them. Creation times
// are compared only with each other, so the operator's clock need not agree with the API server's.
func newVacancy(d *draft) *v1alpha1.Vacancy {
	removed := d.pod
	vacancy := &v1alpha1.Vacancy{Since: *recordTime(d.Now), Replicas: wantedReplicas(d.Workload)}
	for _, pod := range d.pods {
		if pod.CreationTimestamp.After(vacancy.Newest.Time) {
			vacancy.Newest, vacancy.NewestPods = pod.CreationTimestamp, nil
		}
		if pod.CreationTimestamp.Equal(&vacancy.Newest) {
			vacancy.NewestPods = append(vacancy.NewestPods, string(pod.UID))
		}
	}
	if len(vacancy.NewestPods) > maxNewestPods {
		vacancy.Newest, vacancy.NewestPods = metav1.NewTime(vacancy.Newest.Add(time.Second)), nil
	}
	slices.Sort(vacancy.NewestPods)
	switch controllerKind(removed.Pod) {
	case workload.StatefulSet:
		vacancy.Name = removed.Name
	case workload.DaemonSet:
		vacancy.Node = removed.Spec.NodeName
	}
	return vacancy
}

// findReplacement returns the pod that took the removed one's place, or nil. If there are several new pods,
// it is the one that was steered, or else the oldest.
func findReplacement(attempt *v1alpha1.Attempt, pods []*podHealth) *podHealth {
	vacancy := attempt.Vacancy
	if vacancy == nil || podByUID(pods, attempt.PodUID) != nil {
		return nil
	}
	candidates := filter.Keep(pods, func(pod *podHealth) bool {
		return !pod.CreationTimestamp.Before(&vacancy.Newest) && !slices.Contains(vacancy.NewestPods, string(pod.UID)) &&
			(vacancy.Name == "" || vacancy.Name == pod.Name) && (vacancy.Node == "" || vacancy.Node == pod.Spec.NodeName)
	})
	if steered := filter.Keep(candidates, func(pod *podHealth) bool { return steeredFor(pod.Pod, attempt) }); len(steered) > 0 {
		candidates = steered
	}
	if len(candidates) == 0 {
		return nil
	}
	return slices.MinFunc(candidates, compareAge)
}

// advancePhase moves the attempt to Replacing once the old pod is gone, and to Watching once the new one exists.
func advancePhase(record *v1alpha1.CrashLoopRecord, pods []*podHealth) {
	attempt := record.Attempt
	if podByUID(pods, attempt.PodUID) != nil {
		return
	}
	if attempt.Phase == v1alpha1.PhaseRemoving {
		attempt.Phase = v1alpha1.PhaseReplacing
	}
	replacement := findReplacement(attempt, pods)
	if replacement == nil || attempt.Phase != v1alpha1.PhaseReplacing {
		return
	}
	attempt.Phase = v1alpha1.PhaseWatching
	if len(attempt.Avoid) > 0 {
		// The webhook reads the attempt live, so no replacement can have been created too early to be steered.
		steered := diagnosis.ExpectedChange{Made: func(pod *corev1.Pod) bool { return steeredFor(pod, attempt) }}
		record.SteeringMissed = diagnosis.MissedAdmission(replacement.Pod, steered)
	}
}
