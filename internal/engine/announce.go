package engine

import (
	"context"

	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// Announce records an Event. It goes away once every kind returns its Events in actions.
func (e *Engine[P, R, T]) Announce(ctx context.Context, entry *policy.Entry[P, R], target kube.Object, event action.Event) {
	_, _ = e.env.Executor.Execute(ctx, nil, action.Action{Policy: action.PolicyOf(entry), Target: target, Type: action.Report, Events: []action.Event{event}})
}
