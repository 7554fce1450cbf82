package plan

import (
	"fmt"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/filter"
)

// inputsPoll is how often Secrets and ConfigMaps are read after giving up. The operator may not watch them.
const inputsPoll = 15 * time.Second

// chooseResponse decides what to do about a workload on which no attempt is under way.
// It is the one place that maps what is wrong with the pods to a response.
func chooseResponse(d *draft) {
	restarted := restartedPods(d.pods, createsPodsInOrder(d.Workload))
	trackRecovery(d, len(restarted) == 0)

	switch looping := filter.Keep(restarted, (*podHealth).looping); {
	case len(looping) > 0:
		respondToCrashLoop(d, looping)
	case len(restarted) > 0 && d.policy.Rules.attemptsUsedUp(d.record):
		giveUp(d, restarted[0])
	case len(restarted) > 0 && d.record.FailedAttempts > 0 && d.record.RecoveredAt == nil:
		d.report(v1alpha1.StateLooping, "%s; waiting to see whether it stays up", describeCrash(&restarted[0].crash))
	case recentlyRecovered(d.record, d.Now):
		d.report(v1alpha1.StateRecovered, "running again; before that, %s", describeCrash(d.record.LastCrash))
		d.requeueBy(d.record.RecoveredAt.Add(recoveredFor))
	default:
		d.outcome.State = v1alpha1.StateHealthy
	}
}

// respondToCrashLoop begins an attempt on one of the looping pods, or reports what prevents that.
func respondToCrashLoop(d *draft, looping []*podHealth) {
	rules := d.policy.Rules
	removable := filter.Keep(looping, func(pod *podHealth) bool { return whyNeverRemoved(pod, rules) == "" })
	if len(removable) == 0 {
		d.reportForAttention(v1alpha1.StateLooping, "%s; %s", describeCrash(&looping[0].crash), whyNeverRemoved(looping[0], rules))
		return
	}
	first := removable[0]
	reportWait := func(format string, args ...any) {
		d.report(v1alpha1.StateLooping, "%s; %s", describeCrash(&first.crash), fmt.Sprintf(format, args...))
	}
	ordered, backoffEnd := createsPodsInOrder(d.Workload), rules.backoffEnd(d.record)
	judgedAt, judging := leftToImageWatch(d.Input)

	switch {
	case d.Workload.Terminating:
		reportWait("the workload is being deleted")
	case judging:
		reportWait("an ImageWatch is judging this rollout, and will roll it back if the image is bad")
		d.requeueBy(judgedAt)
	case rules.attemptsUsedUp(d.record):
		giveUp(d, first)
	case d.Now.Before(backoffEnd):
		reportWait("backing off until %s", backoffEnd.UTC().Format(time.RFC3339))
		d.requeueBy(backoffEnd)
	case ordered && firstUnreadyBefore(first, d.pods) != nil:
		reportWait("the StatefulSet would not replace it until pod %s is ready", firstUnreadyBefore(first, d.pods).Name)
	default:
		reportWait(messageQueued)
		d.nextPod = first
		if ordered {
			removable = removable[:1]
		}
		if i := slices.IndexFunc(removable, func(pod *podHealth) bool { return pod.health == crashLooping }); i >= 0 {
			d.step, d.pod = stepBeginAttempt, removable[i]
		}
	}
}

// beginAttempt saves a new attempt. Its first phase says what is tried first: fresh Secrets, or a new pod.
func beginAttempt(d *draft) {
	if d.record == nil {
		d.record = newRecord(d)
	}
	d.record.LastCrash, d.record.RecoveredAt = &d.pod.crash, nil
	d.record.Attempt = &v1alpha1.Attempt{Phase: v1alpha1.PhaseDue, PodUID: d.pod.UID}
	if d.policy.Rules.secrets != nil {
		d.record.Attempt.Phase = v1alpha1.PhaseRenewing
	}
	d.addEvents(action.Warning(reasonCrashLoop, "Beginning attempt %s: %s", attemptNumber(d), describeCrash(d.record.LastCrash)))
	startWithinLimit(d)
}

// startWithinLimit saves the attempt as in progress, unless the policy is at maxConcurrent.
func startWithinLimit(d *draft) {
	d.record.Attempt.Policy, d.record.Attempt.Blocked = d.policy.Key.String(), ""
	d.addAction(action.Action{Type: action.UpdateRecord, Cause: causeCrashLoop, Disruptive: true, MaxConcurrent: d.policy.Rules.maxConcurrent})
	d.followUp = decideAgain
}

// giveUp leaves the pod for a person to debug, and keeps looking for a change to its Secrets and ConfigMaps.
func giveUp(d *draft, pod *podHealth) {
	d.reportForAttention(v1alpha1.StateGaveUp, "%s", gaveUpMessage(d.record.FailedAttempts, &pod.crash))
	d.step, d.pod = stepCheckInputs, pod
	d.requeueBy(d.Now.Add(inputsPoll))
}
