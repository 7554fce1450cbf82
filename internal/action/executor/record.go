package executor

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/text"
)

var actionsTotal = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
	Name: "shipkeeper_actions_total", Help: "Actions, by the reason of their Event. The result is warning or success.",
}, []string{"kind", "action", "result"})

// record reports each of an action's Events in the metrics, in the log, and on the policy and the target. It does not block.
func (e *Executor) record(ctx context.Context, a action.Action) {
	for _, event := range a.Events {
		by := ptr.Deref(event.Policy, a.Policy)
		result, level := "success", slog.LevelInfo
		if event.Warning {
			result, level = "warning", slog.LevelWarn
		}
		actionsTotal.WithLabelValues(by.Kind, event.Reason, result).Inc()
		logger(ctx, by).Log(ctx, level, text.Message(event.Message), "action", event.Reason)

		if removal, ok := a.Change.(action.RemovePod); ok && event.Pod == "" {
			event.Pod = removal.Pod.Name
		}
		onPolicy, onTarget := event, event
		if by.Object != nil {
			onPolicy.Message = fmt.Sprintf("%s: %s", kube.RefOf(a.Target), event.Message)
			onTarget.Message = fmt.Sprintf("%s %s: %s", by.Kind, by.Key, event.Message)
			e.Events.Add(a.Target.GetNamespace(), by.Object, onPolicy, nil)
		}
		e.Events.Add(a.Target.GetNamespace(), a.Target, onTarget, nil)
	}
}

// logResult logs a failure as an error and a refusal as a warning. What is routine goes to the debug level:
// a Conflict, an action that has to wait, a dry run, and a PodDisruptionBudget that does its job.
func logResult(ctx context.Context, a action.Action, result action.Result, err error) {
	removal, _ := a.Change.(action.RemovePod)
	level, message, details := slog.LevelDebug, "Carried out an action", string(result.Status)
	switch {
	case apierrors.IsConflict(err) || err != nil && ctx.Err() != nil:
		message, details = "An action was interrupted, and will be planned again", err.Error()
	case err != nil:
		level, message, details = slog.LevelError, "An action failed", err.Error()
	case !result.Admitted():
		message = "Skipped an action"
	case result.Status == action.Refused:
		if message, details = "The API server refused an action", result.Refusal.Err.Error(); !removal.DryRun && !result.Refusal.ByBudget {
			level = slog.LevelWarn
		}
	case result.Status == action.NoEffect:
		level, message = slog.LevelWarn, "An action had no effect"
	case a.Change == nil:
		// Most reconciliations end here, with a record that has not changed.
		return
	}
	logger(ctx, a.Policy).Log(ctx, level, message, "action", string(a.Type), "cause", text.Message(a.Cause), "result", text.Message(details))
}

// logger returns a slog logger, because logr has no warning level.
func logger(ctx context.Context, by action.Policy) *slog.Logger {
	l := slog.New(logr.ToSlogHandler(log.FromContext(ctx)))
	if by.Key.Name == "" {
		return l
	}
	return l.With("policy", by.Key.String())
}
