package plan

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// diagnose finds a failing pod's cause, and makes it the cause of the outcome. If the input lacks the pod's details,
// the draft asks for them, and is thrown away.
func (d *draft) diagnose(pod *podHealth) diagnosis.Diagnosis {
	if pod.diagnosis == nil {
		details, read := d.Live.Details[pod.UID]
		if !read {
			d.lacks(Need{Read: PodDetails, Pod: pod.Pod})
		}
		facts := diagnosis.Facts{Now: d.Now, Workload: d.Workload, FirstCrash: d.crashingSince, InOutage: d.outage().Member, Details: details}
		if pod.failing || pod.looping() || pod.health == restarting && d.record.FailedAttempts > 0 {
			facts.Crashing = pod.crash.Container
		} else {
			pod.crash = v1alpha1.Crash{Pod: pod.Name, Node: pod.Spec.NodeName}
		}
		pod.diagnosis = new(diagnosis.Diagnose(pod.Pod, facts))
		pod.crash.Cause, pod.crash.NodeChosen = pod.diagnosis.Cause, kube.ChoseNode(pod.Pod)
		pod.crash.Description = text.Shorten(pod.diagnosis.Evidence, maxBlockedLength)
	}
	d.cause, d.nextStep = pod.diagnosis.Cause, pod.diagnosis.NextStep
	return *pod.diagnosis
}

// newPodCannotHelp is true for the causes that a replacement would meet again, wherever it ran.
func newPodCannotHelp(cause v1alpha1.Cause) bool {
	return cause == v1alpha1.CauseNoRoom || cause == v1alpha1.CauseCannotPull || cause == v1alpha1.CauseMissingConfig
}

// trackFailure notes since when the workload has been crashing, and on which nodes it does so now.
func trackFailure(d *draft) {
	record, restarted := d.record, restartedPods(d.pods, false)
	if len(restarted) == 0 && record.Attempt == nil && record.FailedAttempts == 0 {
		record.FailingSince = nil
		return
	}
	switch {
	case record.FailingSince != nil && !record.FailingSince.After(d.Now):
		d.crashingSince = record.FailingSince.Time
	case !d.Input.State.CrashingSince.IsZero():
		d.crashingSince = d.Input.State.CrashingSince
	default:
		for _, pod := range restarted {
			d.crashingSince = deadline.Earliest(d.crashingSince, pod.firstCrash)
		}
		if record.FailedAttempts > 0 && record.LastAttemptEnd != nil {
			d.crashingSince = deadline.Earliest(d.crashingSince, record.LastAttemptEnd.Time)
		}
	}

	failure := diagnosis.Failure{Since: metav1.NewTime(d.crashingSince.Truncate(time.Second))}
	for _, pod := range restarted {
		if pod.failing {
			failure.AddNode(pod.Spec.NodeName)
		}
	}
	// A workload does not stop failing because its pod has been removed.
	if attempt := record.Attempt; attempt != nil && attempt.Vacancy != nil && record.LastCrash != nil {
		if replacement := findReplacement(attempt, d.pods); replacement == nil || !provenHealthy(d, replacement) {
			failure.AddNode(record.LastCrash.Node)
		}
	}
	if len(failure.Nodes) > 0 && !failure.Since.IsZero() {
		d.failure = &failure
	}
}

// provenHealthy tells whether a pod has run for clearly longer than the one that the attempt is about. That is far sooner than
// stableAfter, so it decides only what to try next, and never clears a count.
func provenHealthy(d *draft, pod *podHealth) bool {
	lastRun := time.Duration(ptr.Deref(d.record.LastCrash, v1alpha1.Crash{}).RunSeconds) * time.Second
	at, ready := diagnosis.HealthyAt(pod.Pod, lastRun)
	if ready && d.Now.Before(at) {
		d.requeueBy(at)
	}
	return ready && !d.Now.Before(at) && !pod.failing
}

// givenUp tells whether the workload has had all the attempts that a failing pod's cause allows.
func givenUp(d *draft, pod *podHealth) bool {
	if d.record.FailedAttempts == 0 || d.record.OneMore {
		return false
	}
	switch d.diagnose(pod).Cause {
	case v1alpha1.CauseSharedOutage:
		return false
	case v1alpha1.CauseOutOfMemory:
		// Without more memory, a new pod gets one try.
		if raise := planRaise(d, pod); raise.limit == nil || raise.isNew {
			return raise.limit == nil
		}
	}
	return d.record.FailedAttempts >= d.policy.Rules.maxAttempts
}
