package resources

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/controllers/resources/plan"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// observation is what was read about one workload.
type observation struct {
	input plan.Input
	// record is nil if the workload's record could not be read.
	record *record.Record
	// recordErr fails the reconciliation, but only after the plan has been made, because the outcomes still hold findings.
	recordErr error
}

// observe reads everything that the plan needs from the caches.
func (c *controller) observe(ctx context.Context, w *workload.Workload, policies plan.Policies) (observation, error) {
	limitRanges, err := c.limitRanges.List(ctx, w.Namespace)
	if err != nil {
		return observation{}, err
	}
	in := plan.Input{
		DefaultsInput:      plan.DefaultsInput{Policies: policies, LimitRanges: limitRanges},
		Workload:           w,
		State:              c.state.Get(w.Ref),
		NamespaceChangedAt: c.changes.lastChange(w.Namespace),
		Frozen:             c.env.Freezes.Covers(ctx, w.Namespace),
		ReadOnly:           c.env.Scope.ReadOnly,
		StartedAt:          c.startedAt,
		Now:                c.env.Clock.Now(),
	}
	if len(policies) > 0 {
		in.Autoscaler, in.AutoscalerErr = c.autoscalers.find(ctx, w, workload.Newest(w.Pods))
	}

	stored, err := c.env.Records.Get(ctx, w)
	var unreadable *record.UnreadableError
	switch {
	case err == nil:
		// The input gets a copy, because the executor replaces the record's section when it saves.
		in.Record = new(stored.Spec)
	case errors.As(err, &unreadable) && !plan.WritesTemplates(policies):
		log.FromContext(ctx).V(1).Info("Ignored an unreadable record, because no policy writes the template", "cause", err.Error())
		err = nil
	}
	return observation{input: in, record: stored, recordErr: err}, nil
}
