package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// maxSparePins is how many entries a pin may have before those of images that have left the template are dropped.
// Dropping them at once would keep a rollback from restoring the exact template whose pods still run.
const maxSparePins = 16

// pins is what the annotations and labels of a template, or of a pod made from it, say about its images.
type pins struct {
	// byImage is written under writeTo: Pods.
	byImage map[string]string
	// byContainer is written under writeTo: Template.
	byContainer map[string]rewrite
	// labels are all of the template's. They count for an image that neither of the others names.
	labels map[string]string
}

type rewrite struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// parsePins fails unless every entry keeps its image in its own repository.
func parsePins(meta *metav1.ObjectMeta) (pins, error) {
	p, annotations := pins{labels: meta.Labels}, meta.Annotations
	err := checkPinLabels(meta.Labels)
	if err != nil {
		return pins{}, err
	}
	if p.byImage, err = decode(annotations, v1alpha1.ImagesAnnotation, checkBuild); err != nil {
		return pins{}, err
	}
	p.byContainer, err = decode(annotations, v1alpha1.RewrittenAnnotation, func(_ string, r rewrite) error { return checkBuild(r.From, r.To) })
	if err != nil {
		return pins{}, err
	}
	return p, nil
}

func decode[V any](annotations map[string]string, key string, check func(string, V) error) (map[string]V, error) {
	entries := map[string]V{}
	text, found := annotations[key]
	if !found {
		return entries, nil
	}
	if json.Unmarshal([]byte(text), &entries) != nil || entries == nil {
		return nil, fmt.Errorf("the pod template's annotation %s is damaged, as it is not the JSON object that Shipkeeper writes: remove it", key)
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if err := check(name, entries[name]); err != nil {
			return nil, fmt.Errorf("the pod template's annotation %s is damaged, as %w: remove it", key, err)
		}
	}
	return entries, nil
}

// checkBuild fails unless build is tag@digest in the repository of an image that has no digest.
func checkBuild(written, build string) error {
	image, err := imageinfo.ParseImage(written)
	if err != nil || image.Digest != "" {
		return fmt.Errorf("%.200q is not an image with a tag", written)
	}
	pinned, err := imageinfo.ParseImage(build)
	if err != nil || pinned.Tag == "" || !imageinfo.IsDigest(pinned.Digest) || pinned.Repository() != image.Repository() {
		return fmt.Errorf("%.200q is not tag@digest in the repository of %s", build, written)
	}
	return nil
}

// of takes a container's image from the template. It returns the image as its author wrote it, and its pin, if any.
func (p pins) of(container, image string) (written, pin string) {
	if r, found := p.byContainer[container]; found && r.To == image {
		return r.From, r.To
	}
	if pin, found := p.byImage[image]; found {
		return image, pin
	}
	return image, pinInLabels(p.labels, image)
}

// inLabels tells how a container's pin is stored.
func (p pins) inLabels(container, image string) v1alpha1.PinLabels {
	switch written, pin := p.of(container, image); {
	case pin == "" || pinInLabels(p.labels, written) != pin:
		return ""
	case written == image && p.byImage[written] == "":
		return v1alpha1.PinLabelsOnly
	}
	return v1alpha1.PinLabelsToo
}
