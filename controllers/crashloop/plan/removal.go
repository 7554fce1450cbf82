package plan

import (
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// blockedPoll is how often a refused removal is tried again.
const blockedPoll = 10 * time.Second

// removePod evicts or deletes the attempt's pod, provided that the live pod is still not ready.
func removePod(d *draft) {
	attempt, rules := d.record.Attempt, d.policy.Rules
	steers := rules.Steers() && d.HasWebhook
	removal := action.RemovePod{Pod: d.Live.Pod, Delete: rules.removal == v1alpha1.RemovalDelete}

	switch {
	case d.pod.health != crashLooping || containerReady(d.Live.Pod, d.pod.crash.Container):
		postponeRemoval(attempt)
		d.saveRecord()
		d.Skipped = "pod " + d.pod.Name + " is not crashing at the moment"
		d.requeueBy(d.Now.Add(cacheLag))
	case attempt.Blocked != "":
		// A dry run comes first, so that an attempt that stays blocked writes nothing and does not count against maxConcurrent.
		removal.DryRun = true
		d.addAction(action.Action{Type: action.ReplacePod, Cause: causeCrashLoop, Change: removal})
		d.followUp = handleDryRun
	case steers && d.Live.Constraints == nil:
		d.need(NodesAndVolumes)
	default:
		addLoopingNodes(d)
		var where placement
		if steers {
			where = choosePlacement(d.Live.Pod, d.Workload.Template, d.record.FailedNodes, *d.Live.Constraints)
		}
		replacePod(d, removal, where)
	}
}

// addLoopingNodes records the nodes of all looping pods as failed, with the node of the attempt's pod last.
func addLoopingNodes(d *draft) {
	for _, sibling := range restartedPods(d.pods, false) {
		if sibling.looping() {
			addFailedNode(d.record, sibling.Spec.NodeName)
		}
	}
	addFailedNode(d.record, d.Live.Pod.Spec.NodeName)
}

// replacePod saves where the replacement may run, and then removes the pod. The save fails if an ImageWatch has
// written the same WorkloadRecord meanwhile, so no pod is removed from a rollout that has just begun.
func replacePod(d *draft, removal action.RemovePod, where placement) {
	attempt := d.record.Attempt
	d.record.LastCrash = &d.pod.crash
	attempt.Phase, attempt.Avoid, attempt.Vacancy = v1alpha1.PhaseRemoving, where.avoid, newVacancy(d)

	reason, verb := reasonEvicted, "Evicted"
	if removal.Delete {
		reason, verb = reasonDeleted, "Deleted"
	}
	d.addEvents(action.Normal(reason, "%s pod %s in attempt %s; %s", verb, d.pod.Name, attemptNumber(d), where))
	d.addAction(action.Action{Type: action.ReplacePod, Cause: causeCrashLoop, Disruptive: true, NeedsWebhook: len(where.avoid) > 0, Change: removal})
	d.followUp = handleRemoval
}

func afterRemoval(d *draft, result action.Result) {
	switch result.Status {
	case action.Done:
		d.record.Attempt.Phase = v1alpha1.PhaseReplacing
		d.saveRecord()
		d.followUp = decideAgain
	case action.Refused:
		blockRemoval(d, result.Refusal)
	case action.Gone:
		d.requeueBy(d.Now.Add(cacheLag))
	}
}

func afterDryRun(d *draft, result action.Result) {
	switch result.Status {
	case action.Done:
		d.report(v1alpha1.StateLooping, "%s; %s", describeCrash(&d.pod.crash), messageQueued)
		startWithinLimit(d)
	case action.Refused:
		blockRemoval(d, result.Refusal)
	}
}

// blockRemoval marks the attempt as blocked, which frees its place under maxConcurrent.
func blockRemoval(d *draft, refusal *action.Refusal) {
	attempt, why := d.record.Attempt, describeRefusal(refusal)
	if attempt.Blocked == "" {
		d.addEvents(action.Warning(reasonBlocked, "Pod %s is crash-looping, but %s", d.pod.Name, why))
	}
	postponeRemoval(attempt)
	attempt.Blocked = text.Shorten(why, maxBlockedLength)
	reportBlockedRemoval(d)
	d.saveRecord()
}

// postponeRemoval takes the attempt back to before its removal, so that no new pod is steered or taken for the replacement.
func postponeRemoval(attempt *v1alpha1.Attempt) {
	attempt.Phase, attempt.Avoid, attempt.Vacancy = v1alpha1.PhaseDue, nil, nil
}

func reportBlockedRemoval(d *draft) {
	d.reportForAttention(v1alpha1.StateBlocked, "%s; %s", describeCrash(&d.pod.crash), d.record.Attempt.Blocked)
	d.requeueBy(d.Now.Add(blockedPoll))
}
