package plan

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// UnsafeImage is an image whose next pod runs the wrong build, unless an ImageWatch pins it.
type UnsafeImage struct {
	// Image is the image as its author wrote it.
	Image string `json:"image"`
	// Build is the tag@digest that keeps the pods as they are. It is empty if the registry serves none that is known to work.
	Build string `json:"build,omitempty"`
	Why   string `json:"why"`
	// Followed is true if an ImageWatch followed the image when the operator last reconciled the workload.
	Followed bool `json:"-"`
}

func unsafeImage(t templateImage, saved *v1alpha1.FollowedImage) (UnsafeImage, bool) {
	unsafe := UnsafeImage{Image: t.written, Build: cmp.Or(t.pin, saved.Good), Followed: saved.Unfollowed == nil}
	switch {
	case t.rewritten:
		return UnsafeImage{}, false
	case t.pin != "" && !hasWrittenTag(t.written, t.pin):
		unsafe.Why = fmt.Sprintf("its next pod goes back from %s to %s", tagOf(t.pin), t.image.Tag)
	case isRejected(saved) && hasWrittenTag(t.written, saved.Target) && digestOf(unsafe.Build) != digestOf(saved.Target):
		unsafe.Why = fmt.Sprintf("its next pod may run %s, which was rejected", shorten(saved.Target))
	case saved.Gated && saved.Waiting != nil && hasWrittenTag(t.written, saved.Waiting.Build):
		unsafe.Why = fmt.Sprintf("its next pod may run %s, which was kept waiting", shorten(saved.Waiting.Build))
	default:
		return UnsafeImage{}, false
	}
	if prunedBuild(saved, unsafe.Build) != nil {
		unsafe.Build = ""
	}
	return unsafe, true
}

// UnsafeImages lists the images of a template that depend on an ImageWatch. It fails for a damaged record or pin.
func UnsafeImages(template *corev1.PodTemplateSpec, record *v1alpha1.ImageRecord) ([]UnsafeImage, error) {
	images, err := templateImages(&workload.Workload{Template: template})
	if err = cmp.Or(err, CheckRecord(record)); err != nil {
		return nil, err
	}
	var found []UnsafeImage
	for _, t := range images {
		if saved := savedImage(record, t.written); saved != nil {
			if unsafe, is := unsafeImage(t, saved); is {
				found = append(found, unsafe)
			}
		}
	}
	return found, nil
}

// MayBeUnsafe tells whether UnsafeImages needs to be asked about a record.
func MayBeUnsafe(record *v1alpha1.ImageRecord) bool {
	return record != nil && slices.ContainsFunc(record.Images, func(saved v1alpha1.FollowedImage) bool { return differsFromTag(&saved) })
}

// WriteBuilds writes each image's Build into the template's image fields, as its author would pin it.
func WriteBuilds(template *corev1.PodTemplateSpec, images []UnsafeImage) {
	for _, container := range workload.Containers(&template.Spec) {
		if i := slices.IndexFunc(images, func(u UnsafeImage) bool { return u.Image == container.Image && u.Build != "" }); i >= 0 {
			container.Image = images[i].Build
		}
	}
}
