package image

import (
	"context"
	"errors"
	"fmt"
	"maps"

	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// maxSteps covers a claim of a slot, a patch, and the look at what the patch did.
const maxSteps = 4

// visit is one reconciliation of a workload. It holds the workload and its record as last written.
type visit struct {
	*controller
	workload *workload.Workload
	record   *record.Record
	pass     *registry.Pass
}

// run decides for one policy, and carries the plan out if the policy acts.
func (v *visit) run(ctx context.Context, e *entry, uses []use) (plan, error) {
	var p plan
	var noSlot bool
	var written *edit
	for range maxSteps {
		p = decide(v.situation(ctx, e, uses, noSlot))
		if !e.Acts() {
			return p, nil
		}
		if until := v.env.Admission.WarmupDeadline(v.env.Clock.Now()); !until.IsZero() && (p.edit != nil || len(p.removals) > 0) {
			outcome := say(v1alpha1.StateWaiting, "The operator has just started, and waits for its webhook to be in service")
			outcome.Findings = []policy.Finding{notUpToDate(outcome.State)}
			return plan{outcome: outcome, wake: until}, nil
		}
		held, saved, err := v.save(ctx, e, p)
		switch {
		case err != nil:
			return p, err
		case !saved:
			noSlot = true
			continue
		case !held && slotHolder(&v.record.Spec) != "":
			// Deciding again, with the slot in hand, sees a block made by the workload that freed it.
			continue
		case p.edit == nil:
			return p, errors.Join(v.remove(ctx, e, p.removals), v.skipSteps(ctx, p), v.ownPins(ctx, e, p))
		case written != nil && written.stamp == p.edit.stamp:
			return p, v.refuse(errors.New("the template does not hold what was just written to it: a webhook may be undoing the change"))
		}
		if uses, err = v.patch(ctx, p.edit, uses); err != nil {
			return p, v.refuse(err)
		}
		if written = p.edit; len(uses) == 0 {
			break
		}
	}
	p.wake = v.env.Clock.Now()
	return p, nil
}

func (v *visit) situation(ctx context.Context, e *entry, uses []use, noSlot bool) situation {
	now := v.env.Clock.Now()
	asked, refused := v.notes.read(v.workload, e, now)
	return situation{
		now: now, policy: e, workload: v.workload, uses: uses, record: v.record.Spec.Images, world: v.world(ctx, e),
		asked: asked, refused: refused, noSlot: noSlot, noAdmission: v.env.Manager != nil && !v.env.Admission.Served(),
	}
}

// save writes a plan's record, unless that needs a slot and there is none. held tells whether it had one before.
func (v *visit) save(ctx context.Context, e *entry, p plan) (held, saved bool, err error) {
	before := v.record.Spec.Images
	held = slotHolder(&v.record.Spec) != ""
	v.record.Spec.Images = p.record
	// A rollback waits for no slot, and a rollout that goes on after a pause cannot.
	if !held && slotHolder(&v.record.Spec) != "" && p.needsSlot {
		saved, err = v.slots.SaveWithinLimit(ctx, e.Key, e.Rules.maxConcurrent, v.record)
	} else {
		err = v.env.Records.Save(ctx, v.record)
		saved = err == nil
	}
	if !saved {
		v.record.Spec.Images = before
		return held, false, err
	}
	for _, event := range p.events {
		v.engine.Announce(ctx, e, v.workload.Object, event)
	}
	if p.deliveredIn > 0 {
		deliveryDuration.Observe(p.deliveredIn.Seconds())
	}
	return held, true, nil
}

// patch returns the same images as the template now has them.
func (v *visit) patch(ctx context.Context, change *edit, uses []use) ([]use, error) {
	v.env.Gate.Hold(subscriber(v.workload.Ref))
	if _, err := v.env.Workloads.PatchTemplate(ctx, v.workload.TemplateOwner(), change.apply); err != nil {
		return nil, err
	}
	written, err := v.env.Workloads.Get(ctx, v.workload.Ref)
	if err != nil {
		return nil, err
	}
	v.workload = written
	v.notes.patched(written)
	now, err := usesOf(written)
	return where(now, func(u use) bool { return !every(uses, func(was use) bool { return was.written != u.written }) }), err
}

func (v *visit) skipSteps(ctx context.Context, p plan) error {
	if !p.skipSteps {
		return nil
	}
	return v.env.Workloads.PromoteFully(ctx, v.workload)
}

// ownPins asks the API server once for each template.
func (v *visit) ownPins(ctx context.Context, e *entry, p plan) error {
	if !p.ownPins || v.notes.ownsPins(v.workload) {
		return nil
	}
	annotations, labels := maps.Clone(v.workload.Template.Annotations), maps.Clone(v.workload.Template.Labels)
	maps.DeleteFunc(annotations, func(key, _ string) bool {
		return key != v1alpha1.ImagesAnnotation && key != v1alpha1.RewrittenAnnotation && key != e.Rules.restartAnnotation
	})
	maps.DeleteFunc(labels, func(key, _ string) bool { return !isPinLabel(key) })
	if err := v.env.Workloads.OwnTemplateMetadata(ctx, v.workload.TemplateOwner(), annotations, labels); err != nil {
		return err
	}
	v.notes.ownedPins(v.workload)
	return nil
}

func (v *visit) refuse(err error) error {
	if !apierrors.IsConflict(err) {
		v.notes.refused(v.workload.Ref)
	}
	return err
}

// A pod that missed admission is evicted. One that is broken, and that its controller would leave, is deleted.
// +kubebuilder:rbac:groups="",resources=pods,verbs=delete
// +kubebuilder:rbac:groups="",resources=pods/eviction,verbs=create

func (v *visit) remove(ctx context.Context, e *entry, removals []removal) error {
	for _, r := range removals {
		// A StatefulSet's pods reuse names.
		same := metav1.Preconditions{UID: &r.pod.UID}
		var err error
		if r.evict {
			err = v.env.Cluster.Client.SubResource("eviction").Create(ctx, r.pod.DeepCopy(), &policyv1.Eviction{DeleteOptions: &metav1.DeleteOptions{Preconditions: &same}})
		} else {
			err = v.env.Cluster.Client.Delete(ctx, r.pod.DeepCopy(), client.Preconditions(same))
		}
		switch {
		case apierrors.IsNotFound(err), apierrors.IsConflict(err), r.evict && apierrors.IsTooManyRequests(err):
		case err != nil:
			return fmt.Errorf("removing pod %s: %w", r.pod.Name, err)
		default:
			v.env.Cluster.Pods.AssumeDeleted(r.pod)
			v.engine.Announce(ctx, e, v.workload.Object, action.Event{Reason: v1alpha1.ReasonPodReplaced, Message: "Removed pod " + r.pod.Name + ": " + r.why})
		}
	}
	return nil
}
