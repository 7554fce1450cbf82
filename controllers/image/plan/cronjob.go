package plan

import (
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// A CronJob has no rollout to verify. Its delivery is on probation until the first Job on the new build has ended, however long that takes.

type jobResult int

const (
	noJobEnded jobResult = iota
	jobSucceeded
	jobFailed
)

// resultOf also returns the reason that the Job's controller gave.
func resultOf(job *batchv1.Job) (_ jobResult, reason string) {
	for _, c := range job.Status.Conditions {
		switch {
		case c.Status != corev1.ConditionTrue:
		case c.Type == batchv1.JobComplete:
			return jobSucceeded, c.Reason
		case c.Type == batchv1.JobFailed:
			return jobFailed, c.Reason
		}
	}
	return noJobEnded, ""
}

// endedJobs returns the finished Jobs that were made since the operator last wrote the template, the oldest first.
func (d *draft) endedJobs() []*batchv1.Job {
	stamp, written := d.workload.Template.Annotations[d.rules.restartAnnotation], d.record.Written
	jobs := filter.Keep(d.workload.Jobs, func(job *batchv1.Job) bool {
		result, _ := resultOf(job)
		// An apply may have removed the stamp. Without one, only the time tells, and that is known to the second.
		hasStamp := stamp != "" && job.Spec.Template.Annotations[d.rules.restartAnnotation] == stamp
		return result != noJobEnded && (hasStamp && !job.CreationTimestamp.Time.Before(written.Add(-maxClockSkew)) ||
			job.CreationTimestamp.After(written.Add(diagnosis.AdmissionLag)))
	})
	slices.SortStableFunc(jobs, func(a, b *batchv1.Job) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	return jobs
}

func (d *draft) lastJobResult() jobResult {
	jobs := d.endedJobs()
	if len(jobs) == 0 {
		return noJobEnded
	}
	result, _ := resultOf(jobs[len(jobs)-1])
	return result
}

// jobsSucceeded tells whether a CronJob worked before a delivery. If no Job is left to show it, the record does.
func jobsSucceeded(d *draft, due []*followedImage) bool {
	if result := d.lastJobResult(); result != noJobEnded {
		return result == jobSucceeded
	}
	return filter.All(due, func(img *followedImage) bool { return img.saved.Good != "" })
}

// checkFirstJob ends a CronJob's probation. It takes the delivery back if the first Job has failed, and the one before it had succeeded.
func (r *rollout) checkFirstJob() {
	jobs := r.endedJobs()
	if len(jobs) == 0 {
		return
	}
	result, reason := resultOf(jobs[0])
	switch {
	case result == jobSucceeded || !r.WasHealthy:
		r.record.Probation = nil
	case r.outage.Unknown:
		r.requeueBy(r.now.Add(diagnosis.OutageUnknownPoll))
	default:
		r.failFinished(r.judgeJob(jobs[0], reason))
	}
}

func (r *rollout) judgeJob(job *batchv1.Job, reason string) *verdict {
	symptom := fmt.Sprintf("its first Job, %s, failed with the reason %.64q", job.Name, reason)
	pods := filter.Keep(r.workload.Pods, func(pod *corev1.Pod) bool {
		return metav1.IsControlledBy(pod, job) && pod.Status.Phase == corev1.PodFailed
	})
	if pod := workload.Newest(pods); pod != nil {
		return r.diagnose(pod, symptom)
	}
	// Under restartPolicy: OnFailure, the Job's controller deletes the pod. A deadline says nothing about the image.
	v := &verdict{Diagnosis: diagnosis.Diagnosis{Evidence: symptom + ", and left no pod", NextStep: "read the Events of Job " + job.Name}}
	if reason == batchv1.JobReasonBackoffLimitExceeded {
		v.Cause = v1alpha1.CauseCrashing
	}
	return v
}

// recordBuildsForJobs keeps a CronJob's pods on a delivered build even if its template loses all metadata, as it does when
// a manifest has an empty metadata key. That loss cannot be an undo, because a CronJob has none.
func (r *rollout) recordBuildsForJobs() {
	for _, change := range r.Changes {
		if change.ToLabels != "" {
			r.followed(change.Image).saved.Revisions = []v1alpha1.KnownBuild{{Build: change.To, Since: apiTime(r.now)}}
		}
	}
}
