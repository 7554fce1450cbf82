package plan

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Another webhook may point a pod's images at a mirror, before or after Shipkeeper's. This file matches such a
// container with the image in its template.

// isCopyOf tells whether a pod's image is the written one or its pin, in any repository. A mirror may add to the
// tag, as one does that keeps all images in one repository, and a webhook may put a digest in the tag's place.
func isCopyOf(inPod, written, pin string) bool {
	actual, err := imageinfo.ParseImage(inPod)
	image, _ := imageinfo.ParseImage(written)
	mirrored := actual.Repository() != image.Repository()
	switch {
	case err != nil:
		return false
	case mirrored && (actual.Tag == "" || actual.Tag == "latest") && !strings.Contains(actual.Path, path.Base(image.Path)):
		// Such a tag says nothing, so this may be a placeholder that a webhook has filled in.
		return false
	}
	return actual.Tag == "" || slices.ContainsFunc(nonEmpty(image.Tag, tagOf(pin)), func(tag string) bool {
		return actual.Tag == tag || mirrored && strings.Contains(actual.Tag, tag)
	})
}

// imageBeforeWebhooks returns the image that a new pod's container had in its template. It returns the container's
// own if that is no copy of the template's, or if the template is not known.
func imageBeforeWebhooks(w *workload.Workload, pod *corev1.Pod, container *corev1.Container, p pins, record *v1alpha1.ImageRecord) string {
	inTemplate, certain := w.TemplateImage(pod, container.Name)
	if inTemplate == "" || inTemplate == container.Image {
		return container.Image
	}
	written, pin := p.of(container.Name, inTemplate)
	saved := savedImage(record, written)
	// The template of a StatefulSet's earlier revision is not cached. It had this image too if a build is known for it.
	likely := digestOf(container.Image) == "" &&
		(pin != "" || saved != nil && (w.IsExperiment(pod) || revisionBuild(saved, revisionOf(pod.Labels)) != nil))
	if (certain || likely) && isCopyOf(container.Image, written, pin) {
		return inTemplate
	}
	return container.Image
}

// onMirror returns a build of the written image, in the repository that the pod names.
func onMirror(inPod string, written imageinfo.Image, build string) string {
	actual, err := imageinfo.ParseImage(inPod)
	switch {
	case err != nil || actual.Repository() == written.Repository():
		return build
	case actual.Tag == written.Tag || actual.Tag == "":
		return actual.With(tagOf(build), digestOf(build))
	}
	return actual.With(actual.Tag, digestOf(build))
}

// pinOfContainer tells whether a pod's container uses a followed image, and returns the pin that its template had.
// It leaves out a container of an earlier template that named another image.
func pinOfContainer(w *workload.Workload, t templateImage, pod *corev1.Pod, container *corev1.Container) (pin string, belongs bool) {
	p, _ := parsePins(&pod.ObjectMeta) // Admission ignored a damaged pin too.
	if inTemplate, certain := w.TemplateImage(pod, container.Name); certain {
		written, pin := p.of(container.Name, inTemplate)
		return pin, written == t.written && isCopyOf(container.Image, written, pin)
	}
	image, err := imageinfo.ParseImage(container.Image)
	if err != nil {
		return "", false
	}
	_, pin = p.of(container.Name, t.written)
	if r := p.byContainer[container.Name]; r.From == t.written && (digestOf(r.To) == image.Digest || tagOf(r.To) != t.image.Tag && tagOf(r.To) == image.Tag) {
		pin = r.To
	}
	samePath := strings.HasSuffix("/"+image.Path, "/"+t.image.Path) && image.Tag != ""
	return pin, (samePath || pin != "" && digestOf(pin) == image.Digest) && isCopyOf(container.Image, t.written, pin)
}

// replacedContainer returns a container whose image a webhook has replaced with one that is no copy of it, or nil.
func (img *followedImage) replacedContainer() *corev1.Container {
	for _, pod := range img.activePods {
		for _, container := range workload.Containers(&pod.Spec) {
			if inTemplate, certain := img.workload.TemplateImage(pod, container.Name); certain && slices.Contains(nonEmpty(img.written, img.pin), inTemplate) &&
				!isCopyOf(container.Image, img.written, img.pin) {
				return container
			}
		}
	}
	return nil
}
