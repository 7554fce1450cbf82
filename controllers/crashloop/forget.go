package crashloop

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const attemptIndex = "crash loop attempt on"

func indexAttempt(stored *v1alpha1.WorkloadRecord) []string {
	if ref, owned := record.WorkloadOf(stored); owned && stored.Spec.Format == v1alpha1.RecordFormat && attemptOf(&stored.Spec) != nil {
		return []string{ref.String()}
	}
	return nil
}

// forget lets go of a workload that cannot be found. A custom kind is known only through its pods, so one whose
// only pod was removed is not found either. Its attempt waits for the replacement, but must not hold a slot for ever.
func (c *controller) forget(ctx context.Context, ref kube.Ref) error {
	c.remember(ref, nil)
	c.failingFor(ref, nil, c.env.Clock.Now())
	c.holdUpgrades(ref, nil)
	// If records cannot be read, none can be written either.
	open, _ := c.env.Records.Cache.ByIndex(ctx, attemptIndex, ref.String())
	for _, stored := range open {
		if err := c.releaseOrphanedAttempt(ctx, ref, stored); err != nil {
			return err
		}
	}
	return nil
}

func (c *controller) releaseOrphanedAttempt(ctx context.Context, ref kube.Ref, cached *v1alpha1.WorkloadRecord) error {
	stored, err := c.env.Records.Get(ctx, ownerOf(cached))
	if err != nil {
		return err
	}
	attempt, now := attemptOf(&stored.Spec), c.env.Clock.Now()
	if attempt == nil {
		return nil
	}
	if attempt.Vacancy == nil || postdated(attempt, now) {
		stored.Spec.CrashLoop.Attempt, stored.Spec.CrashLoop.LastAttemptEnd = nil, stamp(now)
		return c.env.Records.Save(ctx, stored)
	}
	if wait := attempt.Vacancy.Since.Add(startPatience).Sub(now); wait > 0 {
		time.AfterFunc(wait, func() { c.engine.Enqueue(ref) })
		return nil
	}
	attempt.Blocked = messageNoReplacement
	return c.env.Records.Save(ctx, stored)
}

// ownerOf stands in for the workload of a record that record.WorkloadOf accepts.
func ownerOf(stored *v1alpha1.WorkloadRecord) *workload.Workload {
	object := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: stored.Namespace}}
	for _, owner := range stored.OwnerReferences {
		if stored.Name == record.Name(owner.Kind, owner.Name, owner.UID) {
			object.APIVersion, object.Kind, object.Name, object.UID = owner.APIVersion, owner.Kind, owner.Name, owner.UID
		}
	}
	return workload.New(object)
}
