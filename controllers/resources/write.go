package resources

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/record"
)

func slotOf(spec *v1alpha1.WorkloadRecordSpec) string {
	if spec.Resources == nil {
		return ""
	}
	return spec.Resources.Slot
}

// writeTemplate takes the next step for the policies that write templates, and leaves s as things then stand.
func (c *controller) writeTemplate(ctx context.Context, s *situation) error {
	r, err := c.env.Records.Get(ctx, s.workload)
	if unreadable := new(record.UnreadableError); errors.As(err, &unreadable) && !s.writesTemplates() {
		return nil
	}
	if err != nil {
		return err
	}
	delay := c.delays.get(s.workload.Ref)
	s.memory, s.images, s.waitingSince = s.recall(r.Spec.Resources), r.Spec.Images, delay.waitingSince
	if c.env.Scope.ReadOnly {
		return nil
	}
	next := s.nextWrite()
	if next.by == nil {
		if _, waits := s.imageWait(); waits && len(s.templateFills()) > 0 {
			delay.waitingSince = cmp.Or(delay.waitingSince, s.now)
			c.delays.set(s.workload.Ref, delay)
		} else {
			c.delays.forget(s.workload.Ref)
		}
		s.memory, r.Spec.Resources = next.memory, s.toStore(r.Spec.Resources, next.memory)
		return c.env.Records.Save(ctx, r)
	}
	attempt := fmt.Sprint(s.workload.Object.GetGeneration(), next.memory.Defaults, next.by.CheckToken(s.workload.Object))
	if delay.attempt == attempt && s.now.Before(delay.retryAt) {
		return delay.refusal
	}
	ifRefused := s.withoutWrite()
	r.Spec.Resources = next.memory
	if claimed, err := c.slots.SaveWithinLimit(ctx, next.by.Key, next.by.Policy.Spec.MaxConcurrent, r); !claimed {
		return err
	}
	s.memory = next.memory
	switch err := c.patch(ctx, s, next.fills); {
	case isRefusal(err):
		// No rollout has begun, so the patch does not count and the other workloads need not wait for it.
		s.memory, r.Spec.Resources = ifRefused, ifRefused
		if saveErr := c.env.Records.Save(ctx, r); saveErr != nil {
			return saveErr
		}
		c.delays.set(s.workload.Ref, delay.refused(err, attempt, s.now))
		return err
	case err != nil:
		return err
	}
	c.delays.forget(s.workload.Ref)
	return c.env.Records.Save(ctx, r)
}

// patch writes the values into the template, and notes in s.memory what came of it.
func (c *controller) patch(ctx context.Context, s *situation, fills []value) error {
	annotate, err := c.keepsAnnotations(ctx, s.workload)
	if err != nil {
		return err
	}
	written, err := c.env.Workloads.PatchTemplate(ctx, s.workload, func(template *corev1.PodTemplateSpec) {
		if annotate {
			fill(&template.ObjectMeta, &template.Spec, fills)
		} else {
			write(&template.Spec, fills)
		}
	})
	if err != nil {
		return err
	}
	unchanged := written.TemplateHash == s.workload.TemplateHash
	if s.workload, s.memory.Written = written, new(true); unchanged {
		// An admission webhook took the whole patch back, and would do so again.
		s.memory.Patches, s.memory.Slot = maxPatches, ""
		return nil
	}
	s.memory.PatchedAt.Time = s.now
	for _, e := range s.policies {
		if given := describeValues(givenBy(e.Key.String(), fills)); given != "" {
			c.engine.Announce(ctx, e, written.Object, action.Event{Reason: v1alpha1.ReasonTemplateDefaulted, Message: "Wrote into the template " + given})
		}
	}
	return nil
}

// isRefusal tells whether a write is known not to have been made. After any other error, such as a timeout, it may have been.
func isRefusal(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) ||
		apierrors.IsInternalError(err) && strings.Contains(err.Error(), "failed calling webhook")
}
