package plan

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Some registries delete a tag's old manifest when the tag moves. This file keeps pods running then.

// maxCopyNodes bounds the nodes that a record lists and that a pod is told to prefer.
const maxCopyNodes = 16

// recordPrunedBuilds checks that the registry still serves each build that a new pod may get, other than the one that its tag names.
func (img *followedImage) recordPrunedBuilds() {
	saved := img.saved
	builds := []string{img.plannedBuild()}
	if isRejected(saved) {
		builds = append(builds, saved.Good)
	}
	for _, c := range img.containers {
		if c.hasDigest() && diagnosis.CannotPull(c.status) && imageinfo.IsDigest(digestOf(c.image)) {
			builds = append(builds, img.image.With(cmp.Or(tagOf(c.pin), img.image.Tag), digestOf(c.image)))
		}
	}
	markServed := func(build string) {
		saved.Pruned = slices.DeleteFunc(saved.Pruned, func(b v1alpha1.KnownBuild) bool { return digestOf(b.Build) == digestOf(build) })
	}
	markServed("@" + img.answer.Digest)
	for _, build := range nonEmpty(builds...) {
		if digestOf(build) == img.answer.Digest {
			continue
		}
		switch answer := img.askDigest(digestOf(build), img.checkNeededAt()); {
		case answer.Pending:
			img.pending = true
		case answer.Err == nil:
			markServed(build)
		case answer.Err.Unpullable() && prunedBuild(saved, build) == nil:
			saved.Pruned = appendBounded(saved.Pruned, v1alpha1.KnownBuild{Build: build, Since: apiTime(img.now)})
			img.addEvent(action.Warning(v1alpha1.ReasonPinDropped, "The registry no longer serves %s, "+
				"so new pods start from its tag, or from their node's copy while the tag may name a build that must not run", shorten(build)))
		}
	}
}

// recordGoodNodes records where the good build runs before a delivery, because its pods may be gone by the rollback.
func (img *followedImage) recordGoodNodes() {
	if nodes := nodesRunning(img.workload, img.saved.Good); len(nodes) > 0 {
		img.saved.GoodNodes = nodes[:min(len(nodes), maxCopyNodes)]
	}
}

// nodesRunning returns the nodes on which a pod of the workload has started a build, sorted.
func nodesRunning(w *workload.Workload, build string) []string {
	var nodes []string
	for _, pod := range w.Pods {
		if build != "" && slices.ContainsFunc(workload.Containers(&pod.Spec), func(container *corev1.Container) bool {
			id, started := imageinfo.ParseImageID(diagnosis.StatusOf(pod, container.Name).ImageID)
			return started && (id.Digest == digestOf(build) || digestOf(container.Image) == digestOf(build))
		}) {
			nodes = append(nodes, pod.Spec.NodeName)
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// nodesWithCopy returns some nodes that have pulled a build.
func nodesWithCopy(w *workload.Workload, saved *v1alpha1.FollowedImage, build string) []string {
	nodes := nodesRunning(w, build)
	for _, node := range saved.GoodNodes {
		// The record is not trusted, and a bad name would make the API server refuse the pod.
		if digestOf(build) == digestOf(saved.Good) && !slices.Contains(nodes, node) && len(validation.IsDNS1123Subdomain(node)) == 0 {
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
// so that an admission plugin can set imagePullPolicy: Always again, and then does not refuse the pod.
func useNodeCopy(pod *corev1.Pod, container *corev1.Container, nodes []string) {
	if usesNodeCopy(pod, container.Name) {
		return
	}
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, v1alpha1.NodeCopyAnnotation, strings.Join(nonEmpty(pod.Annotations[v1alpha1.NodeCopyAnnotation], container.Name), ","))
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

// deleteUnpullablePods deletes the pods that wait for a pruned digest, if admission would give their replacements another
// image. They serve nothing, so this needs no slot. It cannot loop, because it deletes only pods from before the build was
// found to be pruned, and those that looked for a node's copy while the tag was rejected.
func (img *followedImage) deleteUnpullablePods() {
	for _, c := range img.containers {
		pruned := prunedBuild(img.saved, c.image)
		if pruned == nil || !diagnosis.CannotPull(c.status) || !img.entry.Covers(c.pod) {
			continue
		}
		outdated := !c.pod.CreationTimestamp.After(pruned.Since.Add(diagnosis.AdmissionLag))
		if c.fromNodeCopy {
			outdated = !avoidsTag(img.saved) && c.pod.CreationTimestamp.Before(&img.saved.Since)
		}
		if outdated && !includesPod(img.removals, c.pod) {
			img.removals = append(img.removals, podRemoval{pod: c.pod, why: "the registry no longer serves " + shorten(c.image)})
		}
	}
}

func includesPod(removals []podRemoval, pod *corev1.Pod) bool {
	return slices.ContainsFunc(removals, func(removal podRemoval) bool { return removal.pod == pod })
}

// noCopyOutcome reports a pod that can neither pull the good build nor find it on its node. It has no state if there is none.
func (img *followedImage) noCopyOutcome() policy.Outcome {
	for _, c := range img.containers {
		if !avoidsTag(img.saved) || prunedBuild(img.saved, c.image) == nil || !diagnosis.CannotPull(c.status) || includesPod(img.removals, c.pod) {
			continue
		}
		next := "The tag names a build that has not passed the policy's gates. Let it through"
		if isRejected(img.saved) {
			next = "The tag names " + shorten(img.saved.Target) + ", which was rejected. Push a fix"
		}
		return newOutcome(v1alpha1.StateFailed, "Pod %s cannot start: the registry no longer serves %s, and it found no copy to use on node %s. "+
			"%s, or push the earlier build again", c.pod.Name, shorten(c.image), c.pod.Spec.NodeName, next)
	}
	return policy.Outcome{}
}
