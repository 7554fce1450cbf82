package plan

import (
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// State is what the operator keeps in memory about a workload. Only reports and waiting times depend on it,
// so it need not survive a restart.
type State struct {
	// NeedsAttention is true if the last plan found a problem that a person has to solve.
	NeedsAttention bool

	// seen is false before the workload's first plan.
	seen     bool
	policies []types.NamespacedName
	// defaultsChangedAt is when the set of policies that select the workload last changed, or the use above a limit did.
	// No object stores this time, and without it an older pod would look like a sign of a broken webhook.
	defaultsChangedAt time.Time
	// reported holds, for each policy, the values in its last PodsDefaulted Event.
	reported map[types.NamespacedName]string

	// imageWaitSince is when the template's patch began to wait for an image's rollout. It is zero if it does not wait.
	imageWaitSince time.Time
	// backoff is nil unless the API server refused the last patch.
	backoff *refusalBackoff
}

// withPolicies notes which policies select the workload now.
func (s State) withPolicies(policies Policies, now time.Time) State {
	if !slices.EqualFunc(s.policies, policies, func(key types.NamespacedName, p *Policy) bool { return key == p.Key }) {
		s.policies = make([]types.NamespacedName, len(policies))
		for i, p := range policies {
			s.policies[i] = p.Key
		}
		if s.seen {
			s.defaultsChangedAt = now
		}
	}
	s.seen = true
	return s
}

// reportDefaultedPods adds an Event about what admission gave the newest pod, because the webhook must not write one
// itself. Later pods that get the same values are not reported, and neither is a pod that is older than this process.
func (p *Plan) reportDefaultedPods(in Input) {
	pod := workload.Newest(in.Workload.Pods)
	if pod == nil || pod.CreationTimestamp.Time.Before(in.StartedAt) {
		return
	}
	for _, by := range in.Policies {
		if !by.Acts() || WriteTo(by) != v1alpha1.WriteToPods {
			continue
		}
		given := describeValues(givenBy(by, annotatedDefaults(&pod.ObjectMeta, &pod.Spec)))
		if given == "" || given == p.State.reported[by.Key] {
			continue
		}
		reported := map[types.NamespacedName]string{}
		maps.Copy(reported, p.State.reported)
		reported[by.Key] = given
		p.State.reported = reported
		p.Actions = append(p.Actions, action.Action{
			Policy: action.PolicyOf(by), Target: in.Workload.Object, Type: action.Report, Cause: "admission gave a new pod defaults",
			Events: []action.Event{action.Normal(v1alpha1.ReasonPodsDefaulted, "Gave new pods %s", given)},
		})
	}
}

// A refused patch is tried again after a delay that doubles, within these bounds.
const (
	minRefusalDelay = time.Second
	maxRefusalDelay = 5 * time.Minute
)

// refusalBackoff delays the next attempt at a patch that the API server refused. The work queue's own back-off cannot
// do that: releasing the slot changes the record, and a changed record queues the workload at once.
type refusalBackoff struct {
	// patchID identifies the patch that was refused. A different patch does not wait.
	patchID string
	err     error
	delay   time.Duration
	retryAt time.Time
}

// delays tells whether a patch has to wait. It may be called on a nil pointer.
func (b *refusalBackoff) delays(patchID string, now time.Time) bool {
	return b != nil && b.patchID == patchID && now.Before(b.retryAt)
}

// next returns the back-off after one more refusal. It may be called on a nil pointer.
func (b *refusalBackoff) next(patchID string, err error, now time.Time) *refusalBackoff {
	delay := minRefusalDelay
	if b != nil && b.patchID == patchID {
		delay = min(2*b.delay, maxRefusalDelay)
	}
	return &refusalBackoff{patchID: patchID, err: err, delay: delay, retryAt: now.Add(delay)}
}
