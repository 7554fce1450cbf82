package resources

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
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

// observe reads everything that the plan needs from the caches and the sampler.
func (c *controller) observe(ctx context.Context, w *workload.Workload, policies plan.Policies) (observation, error) {
	defaults, err := c.observeDefaults(ctx, w, workload.Newest(w.Pods), policies)
	if err != nil {
		return observation{}, err
	}
	in := plan.Input{
		DefaultsInput:      defaults,
		Workload:           w,
		State:              c.state.Get(w.Ref),
		NamespaceChangedAt: c.changes.lastChange(w.Namespace),
		Frozen:             c.env.Freezes.Covers(ctx, w.Namespace),
		ReadOnly:           c.env.Scope.ReadOnly,
		StartedAt:          c.startedAt,
	}
	stored, err := c.env.Records.Get(ctx, w)
	if err == nil {
		// The input gets a copy, because the executor replaces the record's sections when it saves.
		in.Record, in.Usage = new(stored.Spec), stored.Spec.Usage
	}
	in.Sampling = plan.SamplingOf(in)
	in.Readings = c.sampler.track(ctx, w, in.Sampling)

	var unreadable *record.UnreadableError
	if errors.As(err, &unreadable) && !plan.WritesTemplates(policies) && len(in.Sampling.Pods) == 0 {
		log.FromContext(ctx).V(1).Info("Ignored an unreadable record, because no policy needs it", "cause", err.Error())
		err = nil
	}
	return observation{input: in, record: stored, recordErr: err}, nil
}

// observeDefaults reads what decides a pod's defaults, except the record. pod is one of the workload's pods, or nil.
// If the autoscalers cannot be read, the pod still gets defaults, and the policy's status says what was not checked.
func (c *controller) observeDefaults(ctx context.Context, w *workload.Workload, pod *corev1.Pod, policies plan.Policies) (plan.DefaultsInput, error) {
	limitRanges, err := c.limitRanges.List(ctx, w.Namespace)
	in := plan.DefaultsInput{Policies: policies, LimitRanges: limitRanges, Now: c.env.Clock.Now()}
	if err != nil || len(policies) == 0 {
		return in, err
	}
	vertical, err := c.vertical.list(ctx, w.Namespace)
	if in.AutoscalerErr = err; err == nil {
		in.Autoscaler, in.AutoscalerErr = plan.FindAutoscaler(vertical, w, pod)
	}
	if slices.ContainsFunc(policies, plan.Measures) {
		horizontal, err := c.horizontal.list(ctx, w.Namespace)
		in.HorizontalAutoscalers, in.HorizontalErr = plan.FindHorizontalAutoscalers(horizontal, w, pod), err
	}
	return in, nil
}
