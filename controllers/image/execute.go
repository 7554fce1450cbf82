package image

import (
	"context"
	"errors"
	"fmt"

	"shipkeeper.dev/shipkeeper/controllers/image/plan"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/registry"
)

// runPolicy executes one policy's plans until there is something to wait for, and returns the last of them.
// It keeps in up to date with what it writes.
func (c *controller) runPolicy(ctx context.Context, pass *registry.Pass, in *plan.Input, stored *record.Record) (plan.Plan, error) {
	var p plan.Plan
	for range plan.MaxSteps {
		in.Now = c.env.Clock.Now()
		p = c.decide(ctx, pass, *in)
		if in.State = p.State; len(p.Actions) == 0 {
			return p, nil
		}
		switch saved, err := c.env.Executor.Execute(ctx, stored, p.Actions[0]); {
		case err != nil:
			return p, err
		case saved.Status == action.WebhookNotReady:
			return plan.WaitForWebhook(saved.RetryAt), nil
		case !saved.Admitted():
			*in = in.AfterWait(saved.Status)
			continue
		}
		in.Record = stored.Spec.Images
		observeDelivery(p.DeliveredIn)

		// One failed change does not keep the others from being tried.
		errs := []error{p.Err}
		for _, a := range p.Actions[1:] {
			errs = append(errs, c.executeChange(ctx, in, stored, p, a))
		}
		if err := errors.Join(errs...); err != nil || !p.Replan {
			return p, err
		}
	}
	p.RequeueAt = c.env.Clock.Now()
	return p, nil
}

// executeChange returns a refusal as an error, unless a PodDisruptionBudget caused it. After a patch, it reads the workload again.
func (c *controller) executeChange(ctx context.Context, in *plan.Input, stored *record.Record, p plan.Plan, a action.Action) error {
	_, patches := a.Change.(action.PatchTemplate)
	if patches {
		c.env.Gate.Hold(workloadKey(in.Workload.Ref))
	}
	result, err := c.env.Executor.Execute(ctx, stored, a)
	if result.Status == action.Refused && !result.Refusal.ByBudget {
		err = result.Refusal.Err
		if removal, removes := a.Change.(action.RemovePod); removes {
			err = fmt.Errorf("removing pod %s: %w", removal.Pod.Name, err)
		}
	}
	if in.State = in.State.After(a, err); err != nil || !patches || !result.Admitted() {
		return err
	}
	// The result would not do: for a Rollout with a workloadRef, it holds the Deployment that was patched.
	patched, err := c.env.Workloads.Get(ctx, in.Workload.Ref)
	if err == nil {
		*in, err = in.AfterPatch(p, patched)
	}
	return err
}
