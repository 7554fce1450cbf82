package plan

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// templateImage is one image of a workload's template, with all the containers that use it.
type templateImage struct {
	// written is the image as its author wrote it, and image is its parsed form.
	written        string
	image          imageinfo.Image
	containerNames []string
	// pin is the build that the template names for the image, or "".
	pin    string
	labels v1alpha1.PinLabels
	// rewritten is true if the pin is in the image field, where it needs no webhook.
	rewritten bool
	// neverPulled is true if a container has imagePullPolicy: Never.
	neverPulled bool
}

// templateImages lists a workload's images. If the pins are damaged, it returns an error, and the images without pins.
func templateImages(w *workload.Workload) ([]templateImage, error) {
	template := w.Template
	if template == nil {
		if len(w.Pods) == 0 {
			return nil, nil
		}
		template = &corev1.PodTemplateSpec{Spec: w.Pods[0].Spec}
	}
	p, pinErr := parsePins(&template.ObjectMeta)
	var images []templateImage
	for _, container := range workload.Containers(&template.Spec) {
		written, pin := p.of(container.Name, container.Image)
		neverPulled := container.ImagePullPolicy == corev1.PullNever
		if i := indexOfImage(images, written); i >= 0 {
			images[i].containerNames, images[i].neverPulled = append(images[i].containerNames, container.Name), images[i].neverPulled || neverPulled
			if images[i].pin != pin {
				images[i].pin = ""
			}
		} else if image, err := imageinfo.ParseImage(written); err == nil {
			images = append(images, templateImage{
				written: written, image: image, containerNames: []string{container.Name}, neverPulled: neverPulled,
				pin: pin, labels: p.inLabels(container.Name, container.Image), rewritten: written != container.Image,
			})
		}
	}
	return images, pinErr
}

func indexOfImage(images []templateImage, written string) int {
	return slices.IndexFunc(images, func(image templateImage) bool { return image.written == written })
}

// followedImage is an image that the policy follows, with what the plan has found out about it.
type followedImage struct {
	*draft
	templateImage
	rule *rule
	// saved is the image's entry in the draft's record.
	saved *v1alpha1.FollowedImage
	// containers are those of the active pods.
	containers []podContainer
	// evidence holds the containers that show which build the workload runs. For a CronJob, it is the newest one.
	evidence []podContainer

	answer imageinfo.Answer
	// unknown is true if one of the registry's answers is missing, or is err. behind and outdated then mean nothing.
	unknown bool
	err     *imageinfo.Error
	// gate is set if the target itself has not passed the gates. waiting is the gate of the candidate that is to be reported.
	gate, waiting *gate
	// gatePending is true if it is not yet known whether some candidate has passed.
	gatePending bool
	// requestedBuild is the build that the hold annotation names, or "".
	requestedBuild string
	// behind is true if only a delivery will bring the workload to the target.
	behind bool
	// outdated is how many containers do not run the target.
	outdated int
	// confirmAfter is the last time at which a pod may have pulled a newer build than the answer names.
	confirmAfter time.Time
}

func newFollowedImage(d *draft, image templateImage) *followedImage {
	all := containersOf(d.workload, image)
	img := &followedImage{draft: d, templateImage: image, rule: d.rules.ruleFor(image.image), saved: savedImage(d.record, image.written)}
	img.requestedBuild = d.holdRequest.requestedBuild(img.saved)
	img.containers = filter.Keep(all, func(c podContainer) bool { return workload.Active(c.pod) })
	img.evidence = filter.Keep(all, func(c podContainer) bool {
		return c.imageID() != "" && d.entry.Covers(c.pod) && (d.isCronJob() || workload.Active(c.pod))
	})
	if d.isCronJob() {
		img.evidence = img.evidence[max(0, len(img.evidence)-1):]
	}
	return img
}
