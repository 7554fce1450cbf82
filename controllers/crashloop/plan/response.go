package plan

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// inputsPoll is how often Secrets and ConfigMaps are read after giving up. The operator may not watch them.
const inputsPoll = 15 * time.Second

// chooseResponse decides what to do about a workload on which no attempt is under way.
// It is the one place that maps what is wrong with the pods to a response.
func chooseResponse(d *draft) {
	d.cause, d.nextStep = "", ""
	restarted := restartedPods(d.pods, createsPodsInOrder(d.Workload))
	looping := filter.Keep(restarted, (*podHealth).looping)
	var unstarted *podHealth
	if len(looping) == 0 {
		unstarted = firstNotStarting(d)
	}
	trackRecovery(d, len(restarted) == 0 && (unstarted == nil || !dueToMove(d, unstarted)))
	switch {
	case len(looping) > 0:
		respondToCrashLoop(d, looping)
	case unstarted != nil:
		respondToNotStarting(d, unstarted)
	case len(restarted) > 0 && givenUp(d, restarted[0]):
		giveUp(d, restarted[0])
	case len(restarted) > 0 && d.record.FailedAttempts > 0 && d.record.RecoveredAt == nil:
		d.report(v1alpha1.StateLooping, "%s; waiting to see whether it stays up", d.diagnose(restarted[0]).Evidence)
	case reportRefusal(d):
	case recentlyRecovered(d.record, d.Now):
		d.report(v1alpha1.StateRecovered, "running again; before that, %s", describeCrash(d.record.LastCrash))
		d.cause, d.nextStep = ptr.Deref(d.record.LastCrash, v1alpha1.Crash{}).Cause, ""
		d.requeueBy(d.record.RecoveredAt.Add(recoveredFor))
	default:
		d.outcome.State, d.cause, d.nextStep = v1alpha1.StateHealthy, "", ""
	}
}

// respondToCrashLoop begins an attempt on one of the looping pods, unless none may be removed or a new pod cannot help.
func respondToCrashLoop(d *draft, looping []*podHealth) {
	rules := d.policy.Rules
	removable := filter.Keep(looping, func(pod *podHealth) bool { return whyNeverRemoved(pod, rules) == "" })
	switch {
	case len(removable) == 0:
		d.reportForAttention(v1alpha1.StateLooping, "%s; %s", d.diagnose(looping[0]).Evidence, whyNeverRemoved(looping[0], rules))
	case newPodCannotHelp(d.diagnose(removable[0]).Cause):
		d.reportForAttention(v1alpha1.StateNotStarting, "%s", describeCrash(&removable[0].crash))
	default:
		chooseAttempt(d, v1alpha1.StateLooping, removable)
	}
}

// chooseAttempt begins an attempt on one of some removable pods, or reports in the given state what prevents that.
func chooseAttempt(d *draft, state v1alpha1.State, removable []*podHealth) {
	first := removable[0]
	reportWait := func(format string, args ...any) {
		d.report(state, "%s; %s", d.diagnose(first).Evidence, fmt.Sprintf(format, args...))
	}
	ordered, backoffEnd := createsPodsInOrder(d.Workload), d.policy.Rules.backoffEnd(d.record)
	judgedAt, judging := leftToImageWatch(d.Input)
	switch outageWait := waitForOutage(d, first); {
	case d.Workload.Terminating:
		reportWait("the workload is being deleted")
	case judging:
		reportWait("an ImageWatch is judging this rollout, and will roll it back if the image is bad")
		d.requeueBy(judgedAt)
	case outageWait != "":
		reportWait("%s", outageWait)
	case givenUp(d, first):
		giveUp(d, first)
	case d.frozen():
		reportWait("an attempt waits for the freeze to end")
	case d.Now.Before(backoffEnd):
		reportWait("backing off until %s", text.Time(backoffEnd))
		d.requeueBy(backoffEnd)
	case ordered && firstUnreadyBefore(first, d.pods) != nil:
		reportWait("the StatefulSet would not replace it until pod %s is ready", firstUnreadyBefore(first, d.pods).Name)
	case mayBeInOutage(d):
		reportWait(messageQueued)
		d.nextPod = first
		d.requeueBy(d.Now.Add(diagnosis.OutageUnknownPoll))
	default:
		reportWait(messageQueued)
		d.nextPod = first
		if ordered {
			removable = removable[:1]
		}
		// The waits above were decided for the first pod's cause, so another pod may go first only if it has the same.
		i := slices.IndexFunc(removable, func(pod *podHealth) bool { return pod.health == crashLooping || pod.stuck })
		if i >= 0 && d.diagnose(removable[i]).Cause == d.diagnose(first).Cause {
			d.step, d.pod = stepBeginAttempt, removable[i]
		}
	}
}

// beginAttempt saves a new attempt. Its first phase says what is tried first: fresh Secrets, or a new pod.
func beginAttempt(d *draft) {
	if d.record == nil {
		d.record = newRecord(d)
	}
	cause := d.diagnose(d.pod).Cause
	d.record.LastCrash, d.record.RecoveredAt = &d.pod.crash, nil
	if !d.crashingSince.IsZero() {
		d.record.FailingSince = &metav1.Time{Time: d.crashingSince.Truncate(time.Second)}
	}
	attempt := &v1alpha1.Attempt{Phase: v1alpha1.PhaseDue, PodUID: d.pod.UID, Trial: cause == v1alpha1.CauseSharedOutage}
	if cause == v1alpha1.CauseOutOfMemory {
		attempt.RaisesMemory = planRaise(d, d.pod).limit != nil
	} else if d.policy.Rules.secrets != nil && !d.pod.stuck {
		attempt.Phase = v1alpha1.PhaseRenewing
	}
	d.record.Attempt = attempt
	d.addEvents(action.Warning(reasonCrashLoop, "Beginning %s: %s", attemptName(d), describeCrash(d.record.LastCrash)).
		As(action.Step{Action: v1alpha1.ActionRecoverPods, Result: v1alpha1.ResultInProgress, Cause: cause}))
	startWithinLimit(d)
}

// startWithinLimit saves the attempt as in progress, unless the policy is at maxConcurrent.
func startWithinLimit(d *draft) {
	d.record.Attempt.Policy, d.record.Attempt.Blocked = d.policy.Key.String(), ""
	d.addAction(action.Action{Type: action.UpdateRecord, Cause: string(d.cause), Disruptive: true, MaxConcurrent: concurrencyLimit(d)})
	d.followUp = decideAgain
}

// giveUp leaves the pod for a person to debug, and keeps looking for a change to its Secrets and ConfigMaps.
func giveUp(d *draft, pod *podHealth) {
	d.reportForAttention(v1alpha1.StateGaveUp, "%s", gaveUpMessage(d, pod))
	d.step, d.pod = stepCheckInputs, pod
	d.requeueBy(d.Now.Add(inputsPoll))
}
