package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Admit gives a new pod the builds of its revision. It does so for a policy that does not act too, because such a policy
// undoes nothing. policies is empty only if they cannot be read, and every pin then applies. A damaged record is ignored.
func Admit(pod *corev1.Pod, w *workload.Workload, policies Policies, record *v1alpha1.ImageRecord) error {
	p, err := parsePins(&pod.ObjectMeta)
	if err != nil {
		return err
	}
	if CheckRecord(record) != nil {
		record = nil
	}
	revision := revisionOf(pod.Labels)
	if w.IsExperiment(pod) {
		// An Experiment's pod has a revision of its own. If it has no pin, it is the baseline, and runs the stable build.
		revision = w.StableRevision()
	}
	for _, container := range workload.Containers(&pod.Spec) {
		inTemplate := imageBeforeWebhooks(w, pod, container, p, record)
		written, build := p.of(container.Name, inTemplate)
		image, err := imageinfo.ParseImage(written)
		if err != nil || image.Digest != "" || len(policies) > 0 && !slices.ContainsFunc(policies, hasRuleFor(image)) {
			continue
		}
		if saved := savedImage(record, written); saved != nil {
			if build = imageForNewPod(saved, build, revision); prunedBuild(saved, build) != nil {
				useNodeCopy(pod, container, nodesWithCopy(w, saved, build))
			}
		}
		// If the result is only the template's tag, keep any change that another webhook has made to it.
		if build != "" && (build != inTemplate || digestOf(build) != "") {
			container.Image = onMirror(container.Image, image, build)
		}
	}
	return nil
}
