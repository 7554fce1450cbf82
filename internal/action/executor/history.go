package executor

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/history"
	"shipkeeper.dev/shipkeeper/internal/record"
)

// History is stored in the same write as what it describes, so that an operator that is killed neither loses an entry nor repeats one.
// A change to a pod or a template cannot share a write with the record. Its entry is saved first, with the result Unknown.

// addActionToHistory changes the record in memory, before it is saved.
func (e *Executor) addActionToHistory(stored *record.Record, a action.Action) {
	entries, now := stored.History(), e.Clock.Now()
	if a.Change == nil {
		entries = history.Add(entries, a, now)
	} else {
		entries = history.BeforeChange(entries, a, now)
	}
	if !stored.InProgress(a.Policy.Kind) {
		entries = history.Interrupt(entries, a.Policy, now)
	}
	stored.SetHistory(entries)
}

// addResultToHistory stores what came of a change. A failure to do so leaves the result Unknown, and does not fail the action.
func (e *Executor) addResultToHistory(ctx context.Context, stored *record.Record, a action.Action, result action.Result) {
	finish := func(entries v1alpha1.History) v1alpha1.History {
		return history.AfterChange(entries, a, result, e.Clock.Now())
	}
	if a.Record != nil {
		stored.SetHistory(finish(stored.History()))
	} else if err := e.Records.EditHistory(ctx, stored, finish); err != nil {
		log.FromContext(ctx).Info("The result of an action was not stored in the history", "cause", err.Error())
	}
}

// withNodeHistory returns the action's change. To a change of a node it adds the node's next history.
func (e *Executor) withNodeHistory(a action.Action) action.Change {
	change, ok := a.Change.(action.SetTaints)
	if !ok || len(a.Events) == 0 {
		return a.Change
	}
	// A history that someone has damaged is started afresh.
	entries, _ := history.OfNode(change.Node)
	change.Node = history.WithNode(change.Node, history.Add(entries, a, e.Clock.Now()))
	return change
}
