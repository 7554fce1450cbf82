package plan

import (
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// A tag may move faster than its builds pass the gates. This file keeps the list of builds that the rule has named, and chooses the
// target from it.

const (
	maxCandidates = 24
	// keptNewest is how many of the newest candidates a full list never drops, so that a person has time to approve one.
	keptNewest = 8
)

// candidatesOf returns an image's candidates, the oldest first.
func candidatesOf(saved *v1alpha1.FollowedImage) []v1alpha1.Candidate {
	if len(saved.Candidates) > 0 || saved.Target == "" {
		return saved.Candidates
	}
	return []v1alpha1.Candidate{{Build: saved.Target, Since: saved.Since}}
}

// storeCandidates leaves out a list that says no more than the target does.
func (img *followedImage) storeCandidates(candidates []v1alpha1.Candidate) {
	if img.saved.Candidates = candidates; len(candidates) == 1 && candidates[0].Build == img.saved.Target && !candidates[0].Rejected {
		img.saved.Candidates = nil
	}
}

func indexOfCandidate(candidates []v1alpha1.Candidate, digest string) int {
	return slices.IndexFunc(candidates, func(c v1alpha1.Candidate) bool { return digestOf(c.Build) == digest })
}

// currentCandidates returns the stored candidates that the rule still allows, with the registry's answer as the newest. It starts at the
// last one that is settled or rejected, because a workload never moves to an older build by itself.
func (img *followedImage) currentCandidates() []v1alpha1.Candidate {
	stored := candidatesOf(img.saved)
	newest := v1alpha1.Candidate{Build: img.image.With(img.answer.Tag, img.answer.Digest), Since: apiTime(img.answer.Since)}
	// A tag that returns to an earlier digest makes it new again. Under an order, a higher tag has been deleted.
	if i := indexOfCandidate(stored, img.answer.Digest); i >= 0 && (i == len(stored)-1 || img.rule.order != nil) {
		newest.Since, newest.Rejected = stored[i].Since, stored[i].Rejected
	}
	if !img.hasGates() {
		return []v1alpha1.Candidate{newest}
	}
	candidates := append(filter.Keep(stored, func(c v1alpha1.Candidate) bool {
		return digestOf(c.Build) != img.answer.Digest && img.allowsTag(tagOf(c.Build))
	}), newest)
	for i, c := range slices.Backward(candidates) {
		if c.Rejected || img.isSettled(c) {
			return img.thinOut(img.addLowerTags(candidates[i:], tagOf(c.Build)))
		}
	}
	return img.thinOut(img.addLowerTags(candidates, img.startTag()))
}

// allowsTag tells whether the rule lets the image move to a tag, or to another digest under it.
func (img *followedImage) allowsTag(tag string) bool {
	order, start := img.rule.order, img.startTag()
	return tag == start || order != nil && order.Highest(start, []string{tag}) == tag && !order.Newer(tag, img.answer.Tag)
}

// addLowerTags adds tags above a floor that were never the highest at a check: the next few, and those that an upstream has run.
// It takes their digests from the registry, never from the upstream.
func (img *followedImage) addLowerTags(candidates []v1alpha1.Candidate, floor string) []v1alpha1.Candidate {
	order := img.rule.order
	if order == nil || !order.Newer(img.answer.Tag, floor) || img.holdRequest.active {
		return candidates
	}
	tags := slices.Clone(img.answer.Lower)
	for _, build := range img.upstreamBuilds() {
		tags = append(tags, tagOf(build))
	}
	for _, tag := range tags {
		next := slices.IndexFunc(candidates, func(c v1alpha1.Candidate) bool { return !order.Newer(tag, tagOf(c.Build)) })
		if next < 0 || !order.Newer(tagOf(candidates[next].Build), tag) || !order.Newer(tag, floor) || !img.allowsTag(tag) {
			continue
		}
		query := TagQuery{Image: img.image}
		query.Image.Tag = tag
		answer := img.queries.ask(query).Registry
		if img.pending = img.pending || answer.Pending; answer.Digest != "" && indexOfCandidate(candidates, answer.Digest) < 0 {
			candidates = slices.Insert(candidates, next, v1alpha1.Candidate{Build: img.image.With(tag, answer.Digest), Since: apiTime(answer.Since)})
		}
	}
	return candidates
}

// thinOut shortens a list that is too long. It drops the candidate whose neighbours are closest in time, and not the oldest, which is the
// next to reach minAge. It spares those that are approved or that an upstream has run, if it can.
func (img *followedImage) thinOut(candidates []v1alpha1.Candidate) []v1alpha1.Candidate {
	for len(candidates) > maxCandidates {
		wanted := slices.Concat(img.upstreamBuilds(), []string{img.saved.Target})
		drop, smallest := 1, time.Duration(-1)
		for i := 1; i < len(candidates)-keptNewest; i++ {
			digest := digestOf(candidates[i].Build)
			if img.isApproved(digest) || slices.ContainsFunc(wanted, func(build string) bool { return digestOf(build) == digest }) {
				continue
			}
			if gap := candidates[i+1].Since.Sub(candidates[i-1].Since.Time).Abs(); smallest < 0 || gap < smallest {
				drop, smallest = i, gap
			}
		}
		candidates = slices.Delete(candidates, drop, drop+1)
	}
	return candidates
}

// isSettled tells whether a candidate needs no delivery, because the workload runs it, or is not to get one, because it has a hold.
func (img *followedImage) isSettled(c v1alpha1.Candidate) bool {
	return img.isTarget(c) && img.saved.Hold != nil || img.runs(c)
}

func (img *followedImage) isTarget(c v1alpha1.Candidate) bool {
	return digestOf(c.Build) == digestOf(img.saved.Target)
}

func (img *followedImage) runs(c v1alpha1.Candidate) bool {
	if digestOf(c.Build) == digestOf(img.plannedBuild()) || img.isTarget(c) && img.saved.Reached != nil {
		return true
	}
	// A revision with no pin may have pulled the build from the tag.
	return img.pin == "" && slices.ContainsFunc(img.evidence, func(running podContainer) bool {
		return img.isCurrent(running.revision) && !img.missedAdmission(running) && img.compare(running.imageID(), c.Build, running).Verdict == imageinfo.Same
	})
}

// chooseTarget returns the newest candidate that has passed the gates. If none has, it returns the newest, with the gate that it waits at.
// It sets img.waiting to the gate of the newer candidate that has come furthest.
func (img *followedImage) chooseTarget(candidates []v1alpha1.Candidate) (v1alpha1.Candidate, *gate) {
	newest := candidates[len(candidates)-1]
	if !img.hasGates() {
		return newest, nil
	}
	var newestGate *gate
	for _, c := range slices.Backward(candidates) {
		if img.runs(c) {
			return c, nil
		}
		closed := img.firstClosedGate(c, c == newest)
		if closed == nil || img.isSettled(c) {
			return c, closed
		}
		if c == newest {
			newestGate = closed
		}
		img.gatePending = img.gatePending || closed.pending
		img.requeueBy(closed.until)
		if img.waiting == nil || closed.isFurtherThan(img.waiting) {
			img.waiting = closed
		}
	}
	return newest, newestGate
}

// rejectCandidate keeps a build, and all before it, from being chosen again. The newest needs no mark, because its hold does that.
func rejectCandidate(candidates []v1alpha1.Candidate, build string) {
	if i := indexOfCandidate(candidates, digestOf(build)); i >= 0 && i < len(candidates)-1 {
		candidates[i].Rejected = true
	}
}
