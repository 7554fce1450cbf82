package plan

import (
	"slices"
	"strings"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
)

// renewSecrets takes the renewal of the pod's Secrets one step further.
func renewSecrets(d *draft) {
	rules := d.policy.Rules.secrets
	if rules == nil {
		// The policy stopped asking for a renewal after this one began.
		afterRenewal(d, action.SecretRenewal{Done: true})
		return
	}
	d.addAction(action.Action{Type: action.RefreshSecrets, Cause: string(d.cause), Disruptive: true, Change: action.RenewSecrets{
		Pod: d.Live.Pod, Refresh: rules.refresh, Recreate: rules.recreate, Timeout: rules.timeout, Previous: d.record.Attempt.Secrets,
	}})
	d.followUp = handleRenewal
}

// afterRenewal saves the progress of a renewal. Once that is done, the pod is due for removal.
func afterRenewal(d *draft, renewal action.SecretRenewal) {
	attempt := d.record.Attempt
	attempt.Secrets = renewal.State
	d.addEvents(renewal.Events...)
	if renewal.Done {
		attempt.Phase, attempt.Secrets, attempt.Renewed = v1alpha1.PhaseDue, nil, renewal.State != nil && len(renewal.State.Secrets) > 0
	}
	if renewal.Done && renewal.Message != "" {
		d.addEvents(action.Normal(reasonSecretsChecked, "Before pod %s is replaced: %s", d.pod.Name, renewal.Message))
	}
	reportAttempt(d, "%s", renewal.Message)
	d.requeueBy(d.Now.Add(max(renewal.RequeueAfter, cacheLag)))
	if d.recordChanged() && (renewal.Done || renewal.RequeueAfter == 0) {
		d.followUp = decideAgain
	}
	d.saveRecord()
}

// checkInputs allows one more attempt after giving up, if someone has changed one of the pod's Secrets or ConfigMaps.
func checkInputs(d *draft) {
	inputs := d.Live.Inputs
	if inputs == nil {
		d.need(InputFingerprints)
		return
	}
	d.record.Inputs = inputs.Fingerprints
	if len(inputs.Changed) > 0 {
		changed := strings.Join(slices.Sorted(slices.Values(inputs.Changed)), ", ")
		d.record.OneMore = true
		d.addEvents(action.Normal(reasonInputsChanged, "%s changed, which allows one more attempt", changed))
		d.followUp = decideAgain
	}
	d.saveRecord()
}
