package plan

import (
	"cmp"
	"slices"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// This file obeys the annotation shipkeeper.dev/hold, with which a person keeps a workload on a build, or sends it back to one.

// maxEarlier is how many replaced builds a workload can be sent back to.
const maxEarlier = 10

// holdRequest is the value of the annotation.
type holdRequest struct {
	active  bool
	digests []string
}

// parseHoldRequest takes any value for a hold, so that a typing mistake delivers nothing.
func parseHoldRequest(annotations map[string]string) holdRequest {
	value := annotations[v1alpha1.HoldAnnotation]
	if value == "" || value == "false" {
		return holdRequest{}
	}
	return holdRequest{active: true, digests: slices.DeleteFunc(SplitDigests(value), func(entry string) bool { return entry == v1alpha1.HoldCurrent })}
}

// KnownBuilds lists the builds that a workload runs or has run for one of its images, the oldest first.
func KnownBuilds(saved *v1alpha1.FollowedImage) []string {
	var builds []string
	for _, known := range saved.Revisions {
		builds = append(builds, known.Build)
	}
	return slices.Concat(builds, saved.Earlier, nonEmpty(saved.Good, saved.Pin))
}

// requestedBuild returns the build that the annotation names for an image, or "". The last digest that it knows counts.
func (h holdRequest) requestedBuild(saved *v1alpha1.FollowedImage) string {
	for _, digest := range slices.Backward(h.digests) {
		for _, build := range slices.Backward(KnownBuilds(saved)) {
			if digestOf(build) == digest {
				return build
			}
		}
	}
	return ""
}

// heldTarget is chooseTarget for a workload with the annotation. A person has chosen the build, so it passes no gate.
func (img *followedImage) heldTarget(newest v1alpha1.Candidate) (v1alpha1.Candidate, *gate) {
	target := v1alpha1.Candidate{Build: cmp.Or(img.requestedBuild, img.saved.Target, newest.Build), Since: apiTime(img.now)}
	if digestOf(newest.Build) != digestOf(cmp.Or(img.requestedBuild, img.plannedBuild(), target.Build)) {
		img.waiting = &gate{stage: stageHold, Candidate: newest, state: v1alpha1.StateWaiting, waitsFor: "for the hold to end"}
	}
	if img.requestedBuild == "" {
		return target, &gate{stage: stageHold, Candidate: target, state: v1alpha1.StateHeld, waitsFor: "for the hold to end"}
	}
	if digestOf(target.Build) == digestOf(img.plannedBuild()) {
		return target, nil
	}
	closed := img.checkServed(target.Build)
	if closed != nil {
		closed.Candidate, closed.state, closed.needsAttention, img.gatePending = target, v1alpha1.StateHeld, true, closed.pending
	}
	return target, closed
}

// rememberGoodBuild is for the start of a delivery, which replaces that build.
func (img *followedImage) rememberGoodBuild() {
	if good := img.saved.Good; good != "" {
		earlier := append(slices.DeleteFunc(img.saved.Earlier, func(build string) bool { return digestOf(build) == digestOf(good) }), good)
		img.saved.Earlier = earlier[max(0, len(earlier)-maxEarlier):]
	}
}

func (img *followedImage) heldOutcome() policy.Outcome {
	const next = "Run kubectl shipkeeper unhold to follow the policy again"
	unknown := slices.IndexFunc(img.holdRequest.digests, func(digest string) bool {
		return !slices.ContainsFunc(img.record.Images, func(saved v1alpha1.FollowedImage) bool {
			return holdRequest{digests: []string{digest}}.requestedBuild(&saved) != ""
		})
	})
	outcome := newOutcome(v1alpha1.StateHeld, "It is held on %s", cmp.Or(shorten(img.plannedBuild()), img.written))
	switch {
	case unknown >= 0:
		outcome = newOutcome(v1alpha1.StateHeld, "It is held, but %.80q in %s is not the digest of a build that it has run", img.holdRequest.digests[unknown], v1alpha1.HoldAnnotation)
		outcome.NeedsAttention = true
	case img.requestedBuild != "" && img.behind && img.gate != nil:
		outcome.Message, outcome.NeedsAttention = "It is held, and "+img.gate.String(), img.gate.needsAttention
	case img.requestedBuild != "" && img.behind:
		return img.behindOutcome(shorten(img.saved.Target), img.waitsFor)
	case img.waiting != nil:
		outcome.Message += ", and " + shorten(img.waiting.Build) + " waits"
	}
	outcome.Message += ". " + next
	return outcome
}
