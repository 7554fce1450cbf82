package plan

import (
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// cacheLag is how long to wait for the cache after a live read has contradicted it.
const cacheLag = time.Second

// step is the one thing that a decision does besides saving the record.
type step int

const (
	noStep step = iota
	// stepBeginAttempt starts an attempt on the pod, unless the policy is at maxConcurrent.
	stepBeginAttempt
	// stepRenewSecrets continues the renewal of the pod's Secrets.
	stepRenewSecrets
	// stepRemovePod evicts or deletes the pod.
	stepRemovePod
	// stepDeleteUnschedulable deletes a pod that no node takes because it was steered, or given more memory.
	stepDeleteUnschedulable
	// stepCheckInputs looks for a change to the pod's Secrets and ConfigMaps.
	stepCheckInputs
)

// chooseStep brings the record up to date with the pods, and picks the step and the outcome.
func chooseStep(d *draft) {
	templateHash := d.Workload.TemplateHash
	if d.record == nil {
		d.record = newRecord(d)
	}
	if d.record.TemplateHash == "" {
		// The template was unknown when the record was written. That does not make it a new template.
		d.record.TemplateHash = templateHash
	}
	if d.retried, d.record.RetryToken = d.policy.Retried(d.Workload.Object, d.record.RetryToken); d.retried {
		d.record.LastAttemptEnd = nil
		clearCounts(d.record)
	}
	trackFailure(d)
	if pod := reviewRaises(d); pod != nil {
		d.report(v1alpha1.StateRemediating, "replacing pod %s, for whose raised memory limit no node has room", pod.Name)
		d.step, d.pod = stepDeleteUnschedulable, pod
		return
	}
	if d.record.Attempt != nil {
		followAttempt(d)
	}
	if d.record.Attempt == nil {
		if d.record.TemplateHash != templateHash {
			d.record = withoutCounts(d.record)
			d.record.TemplateHash = templateHash
		}
		chooseResponse(d)
		dropUnneededRecord(d)
	}
	for _, pod := range d.pods {
		if d.record != nil || pod.health >= restarting {
			d.requeueBy(pod.regradeAt)
		}
	}
}

// planStep turns the chosen step into actions. A step that involves the pod first needs it from the API server,
// because the cached copy is trimmed and may be out of date.
func planStep(d *draft) {
	switch {
	case d.step == noStep:
	case d.step == stepBeginAttempt:
		beginAttempt(d)
	case d.Live.PodUID != d.pod.UID:
		d.need(WholePod)
		d.requeueBy(d.Now.Add(cacheLag))
	case d.Live.Pod == nil:
		d.Skipped = "pod " + d.pod.Name + " is gone or terminating"
		d.requeueBy(d.Now.Add(cacheLag))
	case d.step == stepRenewSecrets:
		renewSecrets(d)
	case d.step == stepRemovePod:
		removePod(d)
	case d.step == stepDeleteUnschedulable:
		deleteUnschedulable(d)
	case d.step == stepCheckInputs:
		checkInputs(d)
	}
}
