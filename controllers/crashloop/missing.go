package crashloop

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/crashloop/plan"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// attemptIndex finds the records that hold an attempt by their workload's name, for when its UID is not known.
const attemptIndex = "crash loop attempt on"

func indexAttempt(stored *v1alpha1.WorkloadRecord) []string {
	if ref, owned := record.WorkloadOf(stored); owned && stored.Spec.Format == v1alpha1.RecordFormat && plan.AttemptOf(stored.Spec.CrashLoop) != nil {
		return []string{ref.String()}
	}
	return nil
}

// reconcileMissing keeps the attempt of a workload that cannot be found from counting against maxConcurrent for ever.
func (c *controller) reconcileMissing(ctx context.Context, ref kube.Ref) error {
	c.delayUpgrades(ref, false)
	// The error is ignored, because no record can be written while none can be read.
	withAttempt, _ := c.env.Records.Cache.ByIndex(ctx, attemptIndex, ref.String())
	for _, cached := range withAttempt {
		in, stored, err := c.observe(ctx, ownerOf(cached), nil)
		if err != nil {
			return err
		}
		p := plan.DecideMissing(in)
		if _, err := c.env.Executor.Execute(ctx, stored, p.Actions...); err != nil {
			return err
		}
		if p.Result.RequeueAfter > 0 {
			time.AfterFunc(p.Result.RequeueAfter, func() { c.engine.Enqueue(ref) })
		}
	}
	return nil
}

// ownerOf builds a workload from the owner reference of a record that record.WorkloadOf accepts.
func ownerOf(stored *v1alpha1.WorkloadRecord) *workload.Workload {
	object := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: stored.Namespace}}
	for _, owner := range stored.OwnerReferences {
		if stored.Name == record.Name(owner.Kind, owner.Name, owner.UID) {
			object.APIVersion, object.Kind, object.Name, object.UID = owner.APIVersion, owner.Kind, owner.Name, owner.UID
		}
	}
	return workload.New(object)
}
