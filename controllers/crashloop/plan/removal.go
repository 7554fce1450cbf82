package plan

import (
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/text"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// blockedPoll is how often a refused removal is tried again.
const blockedPoll = 10 * time.Second

// removePod evicts or deletes the attempt's pod, provided that the live pod is still not ready.
func removePod(d *draft) {
	attempt, rules, live := d.record.Attempt, d.policy.Rules, d.Live.Pod
	removal := action.RemovePod{Pod: live, Delete: rules.removal == v1alpha1.RemovalDelete}
	down := d.pod.health == crashLooping && !diagnosis.StatusOf(live, d.pod.crash.Container).Ready
	if d.pod.stuck {
		down = !workload.Ready(live) && diagnosis.Stuck(live) == diagnosis.Stuck(d.pod.Pod)
	}
	if !down {
		postponeRemoval(attempt)
		d.saveRecord()
		d.Skipped = "pod " + d.pod.Name + " is not failing at the moment"
		d.requeueBy(d.Now.Add(cacheLag))
		return
	}
	found := d.diagnose(d.pod)
	var more raise
	if found.Cause == v1alpha1.CauseOutOfMemory {
		more = planRaise(d, d.pod)
	}
	// A pod that gets more memory has no reason to change nodes.
	steers := rules.Steers() && d.HasWebhook && more.limit == nil
	switch {
	case attempt.Blocked != "":
		// A dry run comes first, so that an attempt that stays blocked writes nothing and does not count against maxConcurrent.
		removal.DryRun = true
		d.addAction(action.Action{Type: action.ReplacePod, Cause: string(d.cause), Change: removal})
		d.followUp = handleDryRun
	case steers && d.Live.Constraints == nil:
		d.need(NodesAndVolumes)
	case rules.logLines > 0 && !d.pod.stuck && d.Live.Log == nil:
		d.need(ContainerLog)
		d.Need.Container, d.Need.Lines = d.pod.crash.Container, rules.logLines
	default:
		if !d.pod.stuck {
			d.record.Evidence = diagnosis.NewEvidence(live, found, d.Live.Log, d.Now)
		}
		if attempt.RaisesMemory = more.limit != nil; attempt.RaisesMemory {
			saveRaise(d, more)
		}
		addLoopingNodes(d)
		var where placement
		if steers {
			where = choosePlacement(live, d.Workload.Template, d.record.FailedNodes, *d.Live.Constraints)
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
	d.addEvents(action.Normal(reason, "%s pod %s in %s; %s", verb, d.pod.Name, attemptName(d), where))
	d.addAction(action.Action{Type: action.ReplacePod, Cause: string(d.cause), Disruptive: true,
		NeedsWebhook: len(where.avoid) > 0 || attempt.RaisesMemory, Change: removal})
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
		d.addEvents(action.Warning(reasonBlocked, "Pod %s is failing, but %s", d.pod.Name, why))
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
