// Package executor carries out the actions of all four kinds. It is the only code that a kind can use to change a
// node, a workload, a pod, a Secret or a WorkloadRecord, and the only source of history, Events, logs and metrics about actions.
package executor

import (
	"context"
	"fmt"

	"k8s.io/utils/clock"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/admission"
	"shipkeeper.dev/shipkeeper/internal/events"
	"shipkeeper.dev/shipkeeper/internal/freeze"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/secretsync"
	"shipkeeper.dev/shipkeeper/internal/workloadclient"
)

// Executor carries out actions. A process has one. Set the fields before its first use.
type Executor struct {
	Cluster   *kubeclient.Cluster
	Workloads workloadclient.Writer
	Records   *record.Store
	Secrets   *secretsync.Syncer
	Events    *events.Writer
	Admission *admission.Hooks
	// Freezes and Disruptions may be nil, for no freeze and no cap.
	Freezes     *freeze.Watcher
	Disruptions *record.DisruptionLimiter
	Clock       clock.PassiveClock
	// ReadOnly admits no action. The plugin runs the kinds that way.
	ReadOnly bool

	limiters map[string]*record.ConcurrencyLimiter
}

// LimitConcurrency enforces Action.MaxConcurrent for a kind. Call it during set-up. inProgress names the policy, as
// namespace/name, for which a record is in progress, or returns "". enqueue is called for a workload that may now start.
func (e *Executor) LimitConcurrency(kind string, inProgress func(*v1alpha1.WorkloadRecordSpec) string, enqueue func(kube.Ref)) {
	if e.limiters == nil {
		e.limiters = map[string]*record.ConcurrencyLimiter{}
	}
	e.limiters[kind] = record.NewConcurrencyLimiter(e.Records, kind, inProgress, enqueue)
}

// Execute carries out actions on one target in order, and returns the result of the last one that it tried. It stops
// after an error, and after an action that is not admitted. With no actions, the result is Done.
//
// stored is the WorkloadRecord that the plan was made from, or nil for a node. A save fails with a Conflict if someone
// else has written the record since. Afterwards, stored is the record as it was last saved. After an action with both a
// Record and a Change, the caller must save once more, which also stores the change's result in the history.
func (e *Executor) Execute(ctx context.Context, stored *record.Record, actions ...action.Action) (action.Result, error) {
	result := action.Result{Status: action.Done}
	for _, a := range actions {
		var err error
		result, err = e.execute(ctx, stored, a)
		logResult(ctx, a, result, err)
		if err != nil || !result.Admitted() {
			return result, err
		}
	}
	return result, nil
}

// execute saves before it applies. If the operator stops in between, the record counts an action that did not happen.
// The other order could lose the count of one that did, and so exceed a limit.
func (e *Executor) execute(ctx context.Context, stored *record.Record, a action.Action) (action.Result, error) {
	if result := e.admit(ctx, a); !result.Admitted() {
		return result, nil
	}
	if stored != nil && (a.Record != nil || a.Change != nil && len(a.Events) > 0) {
		if waits, err := e.save(ctx, stored, a); waits != "" || err != nil {
			return action.Result{Status: waits}, err
		}
	}
	result, err := e.apply(ctx, e.withNodeHistory(a))
	if err != nil {
		return action.Result{Saved: a.Record != nil}, err
	}
	result.Saved = a.Record != nil
	if stored != nil && a.Change != nil && len(a.Events) > 0 {
		e.addResultToHistory(ctx, stored, a, result)
	}
	if result.Status == action.Done {
		e.record(ctx, a)
	}
	return result, nil
}

// admit makes the checks that need no write. The caps are checked in save, so that two workloads cannot both pass them.
func (e *Executor) admit(ctx context.Context, a action.Action) action.Result {
	if e.ReadOnly || a.Disruptive && !a.Policy.Acts {
		return action.Result{Status: action.NotAllowed}
	}
	if a.Disruptive && e.Freezes.Covers(ctx, a.Target.GetNamespace()) {
		return action.Result{Status: action.Frozen}
	}
	if deadline := e.Admission.WarmupDeadline(e.Clock.Now()); a.NeedsWebhook && !deadline.IsZero() {
		return action.Result{Status: action.WebhookNotReady, RetryAt: deadline}
	}
	return action.Result{}
}

// save writes the record and the history together. It returns a status if a cap makes the action wait. Unless it saves, it
// leaves stored as it was.
func (e *Executor) save(ctx context.Context, stored *record.Record, a action.Action) (waits action.Status, err error) {
	before := stored.Spec
	if a.Record != nil {
		stored.SetSection(a.Policy.Kind, a.Record)
	}
	e.addActionToHistory(stored, a)
	if a.MaxConcurrent > 0 {
		waits, err = e.saveWithinCaps(ctx, stored, a)
	} else {
		err = e.Records.Save(ctx, stored)
	}
	if waits != "" || err != nil {
		stored.Spec = before
	}
	return waits, err
}

func (e *Executor) saveWithinCaps(ctx context.Context, stored *record.Record, a action.Action) (waits action.Status, err error) {
	release, err := e.Disruptions.Reserve(ctx, a.Policy.Kind, kube.RefOf(a.Target))
	switch {
	case err != nil:
		return "", err
	case release == nil:
		return action.AtMaxDisruptions, nil
	}
	saved, err := e.limiters[a.Policy.Kind].SaveWithinLimit(ctx, a.Policy.Key, a.MaxConcurrent, stored)
	release(saved)
	if !saved && err == nil {
		return action.AtMaxConcurrent, nil
	}
	return "", err
}

func (e *Executor) apply(ctx context.Context, change action.Change) (action.Result, error) {
	done := action.Result{Status: action.Done}
	switch change := change.(type) {
	case nil:
		return done, nil
	case action.RemovePod:
		return e.removePod(ctx, change)
	case action.PatchTemplate:
		return e.patchTemplate(ctx, change)
	case action.OwnTemplateMetadata:
		return done, e.Workloads.OwnTemplateMetadata(ctx, change.Workload, change.Annotations, change.Labels)
	case action.PromoteRollout:
		return done, e.Workloads.PromoteFully(ctx, change.Workload)
	case action.SetTaints:
		return e.setTaints(ctx, change)
	case action.RenewSecrets:
		renewal, err := e.Secrets.Step(ctx, change)
		return action.Result{Status: action.Done, Renewal: renewal}, err
	}
	return action.Result{}, fmt.Errorf("the executor cannot apply a %T", change)
}
