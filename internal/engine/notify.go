package engine

import (
	"context"
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/history"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/notify"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/record"
)

var notificationsDelivered = policy.Condition{
	Type: v1alpha1.ConditionNotificationsDelivered, Usual: metav1.ConditionTrue, Message: "Every receiver has a valid Secret, and none has failed",
}

func (e *Engine[P, R, T]) notifying(key types.NamespacedName) notify.Policy {
	return notify.Policy{Kind: e.kind, Key: key, Admin: e.env.Scope.IsAdmin(key.Namespace)}
}

// setReceivers starts or stops a policy's senders. entry is nil for a policy that has been deleted.
func (e *Engine[P, R, T]) setReceivers(key types.NamespacedName, entry *policy.Entry[P, R]) {
	var receivers v1alpha1.Receivers
	if entry != nil && entry.AllowedInNamespace() {
		receivers = entry.Policy.CommonSpec().Receivers()
	}
	e.env.Notifier.SetReceivers(e.env.Cluster.Context(), e.notifying(key), receivers, notifySource[P, R, T]{e})
}

// addNotifications completes the status of a policy that has receivers. A shared outage belongs to no single target, so the
// policy's status holds its notification.
func (e *Engine[P, R, T]) addNotifications(entry *policy.Entry[P, R], status *v1alpha1.PolicyStatus) {
	if len(entry.Policy.CommonSpec().Receivers()) == 0 || !entry.AllowedInNamespace() {
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionNotificationsDelivered)
		status.LastOutage = nil
		return
	}
	now := e.env.Clock.Now()
	problem, known := e.env.Notifier.Problem(e.notifying(entry.Key))
	var findings summary
	if problem != nil {
		findings.Findings = []policy.Finding{*problem}
	}
	// After a restart, the condition stays as it was until the receivers have been looked at.
	if known || meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionNotificationsDelivered) == nil {
		setCondition(status, findings.own(notificationsDelivered, known), now)
	}

	outage := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionSharedOutage)
	began := outage != nil && outage.Status == metav1.ConditionTrue && !meta.IsStatusConditionTrue(entry.Policy.CommonStatus().Conditions, outage.Type)
	if began && (status.LastOutage == nil || e.Outage(entry.Key, kube.Ref{}).Since.After(status.LastOutage.Time.Time)) {
		status.LastOutage = history.Notice(action.PolicyOf(entry), action.Warning(outage.Type, "%s", outage.Message), v1alpha1.CauseSharedOutage, now)
	}
}

// notifySource implements notify.Source for one kind.
type notifySource[P policy.Object, R, T any] struct{ *Engine[P, R, T] }

func (s notifySource[P, R, T]) Changed(p notify.Policy) { s.EnqueuePolicy(p.Key) }

func (s notifySource[P, R, T]) Histories(ctx context.Context, p notify.Policy) ([]notify.History, error) {
	entry, err := s.config.Policies.Get(ctx, p.Key)
	if entry == nil {
		return nil, err
	}
	histories, err := s.env.Histories.Of(ctx, p)
	if outage := entry.Policy.CommonStatus().LastOutage; outage != nil {
		histories = append(histories, notify.History{
			Target: kube.RefOf(entry.Policy), Entries: v1alpha1.History{*outage},
			Edit: func(ctx context.Context, edit record.HistoryEdit) error { return s.editOutage(ctx, p.Key, edit) },
		})
	}
	return histories, err
}

func (s notifySource[P, R, T]) editOutage(ctx context.Context, key types.NamespacedName, edit record.HistoryEdit) error {
	store := s.config.Policies.Store
	stored, err := store.GetLive(ctx, key.Namespace, key.Name)
	if err != nil || stored.CommonStatus().LastOutage == nil {
		return client.IgnoreNotFound(err)
	}
	encoded, err := json.Marshal(edit(v1alpha1.History{*stored.CommonStatus().LastOutage})[0])
	if err == nil {
		err = s.env.Cluster.Client.Status().Patch(ctx, stored, kubeclient.ReplacePatch(stored, "/status/lastOutage", encoded))
	}
	if err == nil {
		store.Assume(stored)
	}
	return err
}

// Resolved is also true for a target that the policy is known to select no longer.
func (s notifySource[P, R, T]) Resolved(ctx context.Context, p notify.Policy, target kube.Ref) bool {
	if target.Group == v1alpha1.GroupVersion.Group {
		entry, _ := s.config.Policies.Get(ctx, p.Key)
		return entry != nil && meta.IsStatusConditionFalse(entry.Policy.CommonStatus().Conditions, v1alpha1.ConditionSharedOutage)
	}
	r, known := s.results.rowOf(p.Key, target)
	if !known || r == nil {
		return known
	}
	well := slices.Contains(s.config.HealthyStates, r.State) || r.State == v1alpha1.StateRecovered || r.State == v1alpha1.StateOptedOut
	return well && !r.NeedsAttention
}
