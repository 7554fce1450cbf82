package image

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// admit reads only caches. The pin comes with the pod, so a delivery never waits for a record to spread.
func (c *controller) admit(ctx context.Context, request engine.NewPod[*v1alpha1.ImageWatch, settings]) error {
	if request.Workload.TemplateOwner().Unwritable() != "" {
		return nil
	}
	var memory *v1alpha1.ImageRecord
	// The controller reports a record that is of no use. The pin still is.
	if r, err := c.env.Records.Get(ctx, request.Workload); err == nil && checkRecord(r.Spec.Images) == nil {
		memory = r.Spec.Images
	}
	return pinPod(request.Pod, request.Workload, request.Policies, memory)
}

// pinPod starts a pod on its revision's builds. A policy that does not act keeps them in force, as it undoes nothing.
// There are no policies only if they cannot be read. Every pin then counts.
func pinPod(pod *corev1.Pod, w *workload.Workload, policies ranked, record *v1alpha1.ImageRecord) error {
	p, err := parsePins(&pod.ObjectMeta)
	if err != nil {
		return err
	}
	revision := revisionOf(pod.Labels)
	if w.IsExperiment(pod) {
		// Its revision is its own. If it has no pin, it is the baseline.
		revision = w.StableRevision()
	}
	for _, container := range workload.Containers(&pod.Spec) {
		inTemplate := imageBeforeWebhooks(w, pod, container, p, record)
		written, build := p.of(container.Name, inTemplate)
		image, err := imageinfo.ParseImage(written)
		if err != nil || image.Digest != "" || len(policies) > 0 && !slices.ContainsFunc(policies, wants(image)) {
			continue
		}
		if memory := memoryOf(record, written); memory != nil {
			if build = startsOn(memory, build, revision); prunedBuild(memory, build) != nil {
				useNodeCopy(pod, container, nodesWithCopy(w, memory, build))
			}
		}
		// A bare tag is no reason to undo what another webhook made of it.
		if build != "" && (build != inTemplate || digestOf(build) != "") {
			container.Image = onMirror(container.Image, image, build)
		}
	}
	return nil
}
