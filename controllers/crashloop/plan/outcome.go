package plan

import (
	"cmp"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// targetResult gives every policy its outcome, once the draft of the winning policy is complete.
func targetResult(winning *draft, restarts *diagnosis.RestartCounter) policy.TargetResult {
	var result policy.TargetResult
	result.RequeueBy(winning.Now, winning.requeueAt)
	for _, entry := range winning.Policies {
		switch stronger := winning.Policies.SupersededBy(entry, nil); {
		case stronger != nil:
			result.Set(entry.Key, policy.Superseded(stronger))
		case entry == winning.policy && winning.outcome.State != "":
			result.Set(entry.Key, completeOutcome(winning.progress, entry, winning.saved))
		default:
			previewed := preview(winning, entry, restarts)
			result.Set(entry.Key, completeOutcome(previewed, entry, winning.saved))
			result.RequeueBy(winning.Now, previewed.requeueAt)
		}
	}
	return result
}

// preview decides for a policy that does not act, and reports what that policy would do.
func preview(winning *draft, entry *Policy, restarts *diagnosis.RestartCounter) progress {
	in := winning.Input
	in.Record = winning.saved
	if winning.policy != nil && entry != winning.policy {
		// The record counts another policy's attempts.
		in.Record = nil
	}
	d := newDraft(in, entry)
	d.pods = gradePods(in.Workload, entry, restarts, in.Now)
	chooseStep(d)
	if d.nextPod != nil {
		d.report(v1alpha1.StateWouldChange, "%s; would %s", describeCrash(&d.nextPod.crash), describeAttempt(d, d.nextPod))
	}
	winning.lacking = cmp.Or(winning.lacking, d.lacking)
	if !winning.policyActs() {
		winning.crashingSince, winning.lackingSince = d.crashingSince, d.lackingSince
	}
	return d.progress
}

// completeOutcome adds the cause and the next step to a policy's outcome, and what it means for the policy's conditions.
func completeOutcome(p progress, entry *Policy, record *v1alpha1.CrashLoopRecord) policy.Outcome {
	outcome := p.outcome
	outcome.Cause, outcome.Failure = p.cause, p.failure
	if p.nextStep != "" && outcome.State != v1alpha1.StateRemediating {
		outcome.Message = text.Sentences(outcome.Message, "Next step: "+p.nextStep)
	}
	if entry.Acts() {
		outcome.Message = text.Sentences(outcome.Message, describeRaises(record, entry.Rules))
	}
	switch outcome.State {
	case v1alpha1.StateHealthy, v1alpha1.StateRecovered:
	case v1alpha1.StateNotStarting:
		outcome.Findings = append(outcome.Findings, policy.Finding{Condition: v1alpha1.ConditionWorkloadsHealthy, Reason: v1alpha1.ReasonNotStarting})
	default:
		outcome.Findings = append(outcome.Findings, policy.Finding{Condition: v1alpha1.ConditionWorkloadsHealthy, Reason: v1alpha1.ReasonCrashLooping})
	}
	if record != nil && record.SteeringMissed {
		outcome.Findings = append(outcome.Findings, policy.AdmissionUnavailable(
			"a replacement was created without "+v1alpha1.SteeredForAnnotation+", so the API server did not reach the pod webhook"))
	}
	return outcome
}
