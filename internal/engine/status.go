package engine

import (
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// status returns what the policy's status should be. What has not changed keeps its time.
func (s *summary) status(p v1alpha1.Policy, before *v1alpha1.PolicyStatus, own []policy.Condition, now time.Time) v1alpha1.PolicyStatus {
	status := *before.DeepCopy()
	status.ObservedGeneration, status.Matched, status.Counts = p.GetGeneration(), s.matched, s.counts
	status.Targets = s.targets(before.Targets)
	if s.evaluated {
		requests := requestsOn(p)
		status.LastHandledCheck, status.LastHandledRetry = requests.check, requests.retry
	}

	// A check or a restart evaluates the same generation again, which does not make the policy Reconciling.
	evaluated := s.evaluated || before.ObservedGeneration == p.GetGeneration() &&
		meta.IsStatusConditionFalse(before.Conditions, v1alpha1.ConditionReconciling)
	stall := s.stall()
	conditions := []metav1.Condition{
		s.ready(stall, evaluated, p.CommonSpec().Suspend), reconciling(evaluated || stall != nil), stalled(stall), s.degraded(), s.frozen(stall),
	}
	for _, condition := range own {
		conditions = append(conditions, s.own(condition, evaluated && stall == nil))
	}
	for _, condition := range conditions {
		setCondition(&status, condition, now)
	}
	return status
}

func setCondition(status *v1alpha1.PolicyStatus, condition metav1.Condition, now time.Time) {
	condition.ObservedGeneration, condition.LastTransitionTime = status.ObservedGeneration, toSecond(now)
	condition.Message = text.Message(condition.Message)
	meta.SetStatusCondition(&status.Conditions, condition)
}

func (s *summary) targets(before []v1alpha1.TargetStatus) []v1alpha1.TargetStatus {
	var targets []v1alpha1.TargetStatus
	for _, r := range s.rows[:min(len(s.rows), v1alpha1.MaxStatusTargets)] {
		target := v1alpha1.TargetStatus{
			Kind: text.Name(r.ref.Kind), Namespace: r.ref.Namespace, Name: text.Name(r.ref.Name),
			State: r.State, Cause: r.Cause, Since: toSecond(r.since), Message: text.Message(r.Message),
		}
		for _, earlier := range before {
			if r.first && earlier.Name == target.Name && earlier.Namespace == target.Namespace && earlier.Kind == target.Kind && earlier.State == target.State {
				target.Since = earlier.Since
			}
		}
		targets = append(targets, target)
	}
	return targets
}

func (s *summary) stall() *policy.Stall {
	if s.Stall == nil && apierrors.IsForbidden(s.policyErr) {
		return &policy.Stall{Reason: v1alpha1.ReasonMissingPermission, Message: "Grant the operator this permission: " + s.policyErr.Error()}
	}
	return s.Stall
}

func (s *summary) ready(stall *policy.Stall, evaluated, suspended bool) metav1.Condition {
	refused, others, forbidden := s.firstRow(func(r row) bool { return r.forbidden })
	switch {
	case stall != nil:
		return condition(v1alpha1.ConditionReady, false, stall.Reason, stall.Message)
	case s.policyErr != nil:
		return condition(v1alpha1.ConditionReady, false, v1alpha1.ReasonEvaluationFailed, s.policyErr.Error())
	case forbidden:
		return condition(v1alpha1.ConditionReady, false, v1alpha1.ReasonMissingPermission, refused.describe("", others))
	case !evaluated:
		return condition(v1alpha1.ConditionReady, false, v1alpha1.ReasonEvaluating, "Evaluating")
	case suspended:
		return condition(v1alpha1.ConditionReady, true, v1alpha1.ReasonSuspended, "Suspended. "+s.Summary)
	}
	return condition(v1alpha1.ConditionReady, true, v1alpha1.ReasonEvaluated, s.Summary)
}

func reconciling(done bool) metav1.Condition {
	if done {
		return condition(v1alpha1.ConditionReconciling, false, v1alpha1.ReasonEvaluated, "")
	}
	return condition(v1alpha1.ConditionReconciling, true, v1alpha1.ReasonEvaluating, "This generation is being evaluated")
}

func stalled(stall *policy.Stall) metav1.Condition {
	if stall == nil {
		return condition(v1alpha1.ConditionStalled, false, v1alpha1.ReasonAsExpected, "")
	}
	return condition(v1alpha1.ConditionStalled, true, stall.Reason, stall.Message)
}

func (s *summary) degraded() metav1.Condition {
	if first, others, found := s.firstRow(func(r row) bool { return r.NeedsAttention }); found {
		return condition(v1alpha1.ConditionDegraded, true, v1alpha1.ReasonTargetsNeedAttention, first.describe("", others))
	}
	return condition(v1alpha1.ConditionDegraded, false, v1alpha1.ReasonAsExpected, "")
}

// frozen is Unknown for a policy that is not allowed in its namespace, because the status of such a policy is written only once.
func (s *summary) frozen(stall *policy.Stall) metav1.Condition {
	switch {
	case stall != nil && stall.Reason == v1alpha1.ReasonNotAdminNamespace:
		return metav1.Condition{Type: v1alpha1.ConditionFrozen, Status: metav1.ConditionUnknown, Reason: v1alpha1.ReasonNotEvaluated}
	case s.freeze != nil:
		return condition(v1alpha1.ConditionFrozen, true, s.freeze.Reason, s.freeze.Message)
	}
	return condition(v1alpha1.ConditionFrozen, false, v1alpha1.ReasonAsExpected, "")
}

func (s *summary) own(c policy.Condition, known bool) metav1.Condition {
	usual := c.Usual == metav1.ConditionTrue
	if finding, found := s.finding(c.Type); found {
		return condition(c.Type, !usual, finding.Reason, finding.Message)
	}
	if !known {
		return metav1.Condition{Type: c.Type, Status: metav1.ConditionUnknown, Reason: v1alpha1.ReasonNotEvaluated}
	}
	return condition(c.Type, usual, v1alpha1.ReasonAsExpected, c.Message)
}

func condition(name string, holds bool, reason, message string) metav1.Condition {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}
	return metav1.Condition{Type: name, Status: status, Reason: reason, Message: message}
}

func toSecond(t time.Time) metav1.Time {
	return metav1.NewTime(t.Truncate(time.Second))
}
