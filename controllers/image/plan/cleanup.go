package plan

import (
	"fmt"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Cleanup is the plan that comes before those of the policies. It removes from the record what no policy needs any longer.
type Cleanup struct {
	// Record is the record for the policies' plans. Actions saves it.
	Record  *v1alpha1.ImageRecord
	Actions []action.Action
	// Damage is set if a pin or the record cannot be trusted. No policy may then act, and a retry would not help.
	Damage error
}

// CleanUp plans the cleanup of in.Record, which need not have passed CheckRecord. recordName is for messages.
func (a *Assignment) CleanUp(in Input, recordName string) Cleanup {
	var c Cleanup
	var events []action.Event
	switch err := CheckRecord(in.Record); {
	case err != nil && len(a.followed) > 0:
		return Cleanup{Damage: fmt.Errorf("WorkloadRecord %s is damaged (%w): delete it to start afresh", recordName, err)}
	case err != nil:
	case a.pinErr == nil || len(a.followed) == 0:
		c.Record, events = a.dropUnfollowed(in)
	default:
		// The rollout cannot be verified, and would hold its slot for ever.
		if c.Damage, c.Record = a.pinErr, in.Record.DeepCopy(); c.Record != nil {
			c.Record.Rollout, c.Record.JudgingUntil = nil, nil
		}
	}
	c.Actions = []action.Action{{
		Policy: action.Policy{Kind: v1alpha1.KindImageWatch}, Target: in.Workload.Object, Type: action.UpdateRecord,
		Cause: "the record must match the policies", Record: &v1alpha1.WorkloadRecordSpec{Images: c.Record}, Events: events,
	}}
	return c
}

// dropUnfollowed returns the record without the images that no policy follows. It keeps an image's hold, in case a policy
// comes back. It warns about each image that has just become unsafe, because admission no longer pins its pods.
func (a *Assignment) dropUnfollowed(in Input) (*v1alpha1.ImageRecord, []action.Event) {
	if in.Record == nil {
		return nil, nil
	}
	var warnings []action.Event
	next := *in.Record
	next.Images, next.Rollout, next.Probation = nil, a.reassign(next.Rollout), a.reassign(next.Probation)
	for _, saved := range in.Record.Images {
		i := indexOfImage(a.images, saved.Image)
		switch {
		case slices.ContainsFunc(a.policies, func(entry *Policy) bool { return a.follows(entry, saved.Image) }):
			saved.Unfollowed = nil
		case i < 0 || in.Workload.Terminating || !differsFromTag(&saved) || runsNewerBuild(in.Workload, a.images[i], &saved, in.Now):
			continue
		case saved.Unfollowed == nil:
			saved.Unfollowed = new(apiTime(in.Now))
			if unsafe, found := unsafeImage(a.images[i], &saved); found {
				warnings = append(warnings, action.Warning(v1alpha1.ReasonNotFollowed, "No ImageWatch follows %s any more, and %s. "+
					"Restore the policy, or run `kubectl shipkeeper cleanup` to write the running build into the template", unsafe.Image, unsafe.Why))
			}
		}
		next.Images = append(next.Images, saved)
	}
	return compact(&next), warnings
}

// reassign gives a rollout to the policy that now follows its images, so that a bad one is still rolled back.
// It returns nil if no policy is left for it.
func (a *Assignment) reassign(r *v1alpha1.ImageRollout) *v1alpha1.ImageRollout {
	if r == nil {
		return nil
	}
	owner := slices.IndexFunc(a.policies, func(entry *Policy) bool { return entry.Key.String() == r.Policy && len(a.followed[entry]) > 0 })
	successor := slices.IndexFunc(a.policies, func(entry *Policy) bool {
		return !entry.Preview() && slices.ContainsFunc(changedBuilds(r.Changes), func(change v1alpha1.ImageChange) bool { return a.follows(entry, change.Image) })
	})
	switch {
	case successor >= 0 && (owner < 0 || a.policies[owner].Preview()):
		r = r.DeepCopy()
		r.Policy = a.policies[successor].Key.String()
	case owner < 0:
		return nil
	}
	return r
}

// differsFromTag is true if an image has a hold or a build that may be refused, or is pinned to another tag than its own.
func differsFromTag(saved *v1alpha1.FollowedImage) bool {
	return saved.Hold != nil || saved.Gated && saved.Waiting != nil || saved.Pin != "" && !hasWrittenTag(saved.Image, saved.Pin)
}

// runsNewerBuild tells whether a pod that was created with no policy runs well on a build that the record does not know.
func runsNewerBuild(w *workload.Workload, image templateImage, saved *v1alpha1.FollowedImage, now time.Time) bool {
	known := []string{digestOf(saved.Target), digestOf(saved.Good), digestOf(saved.Pin)}
	return saved.Unfollowed != nil && slices.ContainsFunc(containersOf(w, image), func(c podContainer) bool {
		id, started := imageinfo.ParseImageID(c.imageID())
		return started && c.pod.CreationTimestamp.After(saved.Unfollowed.Time) && isStable(c.pod, now) && !slices.Contains(known, id.Digest)
	})
}
