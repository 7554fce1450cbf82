package image

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Some registries delete a tag's old manifest when the tag moves. The functions here keep pods running then.

// maxCopyNodes bounds the nodes that a record lists and that a pod is told to prefer.
const maxCopyNodes = 16

// notePruned asks after each build that a new pod may be pinned to. The tag's own needs no asking.
func (d *decision) notePruned(img *followed) {
	memory := img.memory
	builds := []string{img.pin}
	if known := revisionBuild(memory, d.revision); known != nil && img.pin == "" {
		builds[0] = known.Build
	}
	if rejected(memory) {
		builds = append(builds, memory.Good)
	}
	for _, r := range img.runs {
		if r.pinned() && cannotPull(r.status) && imageinfo.IsDigest(digestOf(r.image)) {
			builds = append(builds, img.image.With(cmp.Or(tagOf(r.pin), img.image.Tag), digestOf(r.image)))
		}
	}
	found := func(build string) {
		memory.Pruned = slices.DeleteFunc(memory.Pruned, func(b v1alpha1.KnownBuild) bool { return digestOf(b.Build) == digestOf(build) })
	}
	found(memory.Target)
	for _, build := range given(builds...) {
		if digestOf(build) == digestOf(memory.Target) {
			continue
		}
		switch answer := d.world.exists(img.image, digestOf(build), d.doubtedAt(img)); {
		case answer.Pending:
			d.pending = true
		case answer.Err == nil:
			found(build)
		case answer.Err.Unpullable() && prunedBuild(memory, build) == nil:
			memory.Pruned = appendBounded(memory.Pruned, v1alpha1.KnownBuild{Build: build, Since: stored(d.now)})
			d.warn(v1alpha1.ReasonPinDropped, "The registry no longer serves "+short(build)+
				", so new pods start from its tag, or from their node's copy while the tag names a rejected build")
		}
	}
}

// noteGoodNodes remembers where the build from before a delivery runs, as its pods may be gone by the rollback.
func (d *decision) noteGoodNodes(img *followed) {
	if nodes := nodesRunning(d.workload, img.memory.Good); len(nodes) > 0 {
		img.memory.GoodNodes = nodes[:min(len(nodes), maxCopyNodes)]
	}
}

// nodesRunning returns the nodes on which a pod of the workload has started a build, sorted.
func nodesRunning(w *workload.Workload, build string) []string {
	var nodes []string
	for _, pod := range w.Pods {
		if build != "" && slices.ContainsFunc(workload.Containers(&pod.Spec), func(container *corev1.Container) bool {
			id, started := imageinfo.ParseImageID(statusOf(pod, container.Name).ImageID)
			return started && (id.Digest == digestOf(build) || digestOf(container.Image) == digestOf(build))
		}) {
			nodes = append(nodes, pod.Spec.NodeName)
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// nodesWithCopy returns some nodes that have pulled a build.
func nodesWithCopy(w *workload.Workload, memory *v1alpha1.FollowedImage, build string) []string {
	nodes := nodesRunning(w, build)
	for _, node := range memory.GoodNodes {
		// The record is not trusted, and a bad name would make the API server refuse the pod.
		if digestOf(build) == digestOf(memory.Good) && !slices.Contains(nodes, node) && len(validation.IsDNS1123Subdomain(node)) == 0 {
			nodes = append(nodes, node)
		}
	}
	return nodes[:min(len(nodes), maxCopyNodes)]
}

func usesNodeCopy(pod *corev1.Pod, container string) bool {
	listed, found := pod.Annotations[v1alpha1.NodeCopyAnnotation]
	return found && slices.Contains(strings.Split(listed, ","), container)
}

// useNodeCopy has a container start without a pull, preferably on one of the nodes. It does so once for each pod,
// so an admission plugin that insists on imagePullPolicy: Always has the last word, and does not refuse the pod.
func useNodeCopy(pod *corev1.Pod, container *corev1.Container, nodes []string) {
	if usesNodeCopy(pod, container.Name) {
		return
	}
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, v1alpha1.NodeCopyAnnotation, strings.Join(given(pod.Annotations[v1alpha1.NodeCopyAnnotation], container.Name), ","))
	container.ImagePullPolicy = corev1.PullIfNotPresent
	if len(nodes) == 0 {
		return
	}
	preferred := &workload.EnsureNodeAffinity(pod).PreferredDuringSchedulingIgnoredDuringExecution
	for _, node := range nodes {
		// matchFields takes one name at a time.
		*preferred = append(*preferred, corev1.PreferredSchedulingTerm{Weight: 100, Preference: corev1.NodeSelectorTerm{
			MatchFields: []corev1.NodeSelectorRequirement{{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{node}}},
		}})
	}
}

// removeUnpullable deletes the pods that wait for a pruned digest, if admission would start their replacement in
// another way. They serve nothing, so they need no slot. Only pods from before the pin was dropped count, and those
// that looked for a node's copy while the tag was rejected, so it cannot loop.
func (d *decision) removeUnpullable() {
	for _, img := range d.images {
		for _, r := range img.runs {
			pruned := prunedBuild(img.memory, r.image)
			if pruned == nil || !cannotPull(r.status) || !d.policy.Covers(r.pod) {
				continue
			}
			outdated := !r.pod.CreationTimestamp.After(pruned.Since.Add(spreadTime))
			if r.fromNodeCopy {
				outdated = !rejected(img.memory) && r.pod.CreationTimestamp.Before(&img.memory.Since)
			}
			if outdated && !d.removes(r.pod) {
				d.removals = append(d.removals, removal{pod: r.pod, why: "the registry no longer serves " + short(r.image)})
			}
		}
	}
}

func (d *decision) removes(pod *corev1.Pod) bool {
	return slices.ContainsFunc(d.removals, func(planned removal) bool { return planned.pod == pod })
}

// reportStranded has no state unless a pod can neither pull the build from before a rejected one, nor find it on its node.
func (d *decision) reportStranded() policy.Outcome {
	for _, img := range d.images {
		for _, r := range img.runs {
			if rejected(img.memory) && prunedBuild(img.memory, r.image) != nil && cannotPull(r.status) && !d.removes(r.pod) {
				return say(v1alpha1.StateFailed, "Pod %s cannot start: the registry no longer serves %s, and it found no copy to use on node %s. "+
					"The tag names %s, which was rejected. Push a fix, or push the earlier build again",
					r.pod.Name, short(r.image), r.pod.Spec.NodeName, short(img.memory.Target))
			}
		}
	}
	return policy.Outcome{}
}
