package image

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// The functions here deal with an image that no policy follows any more, and whose pods admission no longer pins.

// claimed is a workload's images, and which of them each policy follows.
type claimed struct {
	policies ranked
	uses     []use
	by       map[*entry][]use
}

func (c claimed) follows(e *entry, written string) bool {
	return slices.ContainsFunc(c.by[e], func(u use) bool { return u.written == written })
}

// forgetUnclaimed drops what a checked record holds for images and policies that no longer count. It keeps a verdict
// on the tag for a policy that may come back, and returns a warning for each image that has just become unsafe.
func forgetUnclaimed(record *v1alpha1.ImageRecord, w *workload.Workload, c claimed, now time.Time) (*v1alpha1.ImageRecord, []action.Event) {
	if record == nil {
		return nil, nil
	}
	var warnings []action.Event
	var kept []v1alpha1.FollowedImage
	for _, memory := range record.Images {
		i := slices.IndexFunc(c.uses, func(u use) bool { return u.written == memory.Image })
		switch {
		case slices.ContainsFunc(c.policies, func(e *entry) bool { return c.follows(e, memory.Image) }):
			memory.Unfollowed = nil
		case i < 0 || w.Terminating || !worthKeeping(&memory) || hasMovedOn(w, c.uses[i], &memory, now):
			continue
		case memory.Unfollowed == nil:
			memory.Unfollowed = new(stored(now))
			if unsafe, found := unsafeImage(c.uses[i], &memory); found {
				warnings = append(warnings, action.Event{Reason: v1alpha1.ReasonNotFollowed, Warning: true, Message: "No ImageWatch follows " +
					unsafe.Image + " any more, and " + unsafe.Why + ". Restore the policy, or run `kubectl shipkeeper cleanup` to write the running build into the template"})
			}
		}
		kept = append(kept, memory)
	}
	record.Images, record.Rollout, record.Probation = kept, c.handOver(record.Rollout), c.handOver(record.Probation)
	return compact(record), warnings
}

// handOver gives a rollout to the policy that now decides about its images, so that a bad one is still taken back.
// It returns nil if no policy is left for it.
func (c claimed) handOver(r *v1alpha1.ImageRollout) *v1alpha1.ImageRollout {
	if r == nil {
		return nil
	}
	own := slices.IndexFunc(c.policies, func(e *entry) bool { return e.Key.String() == r.Policy && len(c.by[e]) > 0 })
	heir := slices.IndexFunc(c.policies, func(e *entry) bool {
		return !e.Preview() && slices.ContainsFunc(moving(r.Changes), func(change v1alpha1.ImageChange) bool { return c.follows(e, change.Image) })
	})
	switch {
	case heir >= 0 && (own < 0 || c.policies[own].Preview()):
		r.Policy = c.policies[heir].Key.String()
	case own < 0:
		return nil
	}
	return r
}

// worthKeeping is true if the image is held back from its tag, or pinned to another tag.
func worthKeeping(memory *v1alpha1.FollowedImage) bool {
	return memory.Hold != nil || memory.Pin != "" && !hasWrittenTag(memory.Image, memory.Pin)
}

// hasMovedOn tells whether a pod that was made without a policy runs well on a build that the record does not know.
func hasMovedOn(w *workload.Workload, u use, memory *v1alpha1.FollowedImage, now time.Time) bool {
	known := []string{digestOf(memory.Target), digestOf(memory.Good), digestOf(memory.Pin)}
	return memory.Unfollowed != nil && slices.ContainsFunc(runsOf(w, u), func(r run) bool {
		id, started := imageinfo.ParseImageID(r.id())
		return started && r.pod.CreationTimestamp.After(memory.Unfollowed.Time) && steady(r.pod, now) && !slices.Contains(known, id.Digest)
	})
}

// UnsafeImage is an image whose next pod runs the wrong build, unless an ImageWatch pins it.
type UnsafeImage struct {
	// Image is the image as its author wrote it.
	Image string `json:"image"`
	// Build is the tag@digest that keeps the pods as they are. It is empty if the registry serves none that is known to work.
	Build string `json:"build,omitempty"`
	Why   string `json:"why"`
	// Followed is true if an ImageWatch followed the image when the operator last looked.
	Followed bool `json:"-"`
}

func unsafeImage(u use, memory *v1alpha1.FollowedImage) (UnsafeImage, bool) {
	unsafe := UnsafeImage{Image: u.written, Build: cmp.Or(u.pin, memory.Good), Followed: memory.Unfollowed == nil}
	switch {
	case u.rewritten:
		return UnsafeImage{}, false
	case u.pin != "" && !hasWrittenTag(u.written, u.pin):
		unsafe.Why = fmt.Sprintf("its next pod goes back from %s to %s", tagOf(u.pin), u.image.Tag)
	case rejected(memory) && hasWrittenTag(u.written, memory.Target) && digestOf(unsafe.Build) != digestOf(memory.Target):
		unsafe.Why = fmt.Sprintf("its next pod may run %s, which was rejected", short(memory.Target))
	default:
		return UnsafeImage{}, false
	}
	if prunedBuild(memory, unsafe.Build) != nil {
		unsafe.Build = ""
	}
	return unsafe, true
}

// UnsafeImages lists the images of a template that depend on an ImageWatch. It fails for a damaged record or pin.
func UnsafeImages(template *corev1.PodTemplateSpec, record *v1alpha1.ImageRecord) ([]UnsafeImage, error) {
	uses, err := usesOf(&workload.Workload{Template: template})
	if err = cmp.Or(err, checkRecord(record)); err != nil {
		return nil, err
	}
	var found []UnsafeImage
	for _, u := range uses {
		if memory := memoryOf(record, u.written); memory != nil {
			if unsafe, is := unsafeImage(u, memory); is {
				found = append(found, unsafe)
			}
		}
	}
	return found, nil
}

// MayBeUnsafe tells whether UnsafeImages needs to be asked about a record.
func MayBeUnsafe(record *v1alpha1.ImageRecord) bool {
	return record != nil && slices.ContainsFunc(record.Images, func(memory v1alpha1.FollowedImage) bool { return worthKeeping(&memory) })
}

// WriteBuilds writes each image's Build into the template's image fields, as its author would pin it.
func WriteBuilds(template *corev1.PodTemplateSpec, images []UnsafeImage) {
	for _, container := range workload.Containers(&template.Spec) {
		if i := slices.IndexFunc(images, func(u UnsafeImage) bool { return u.Image == container.Image && u.Build != "" }); i >= 0 {
			container.Image = images[i].Build
		}
	}
}
