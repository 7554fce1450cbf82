package plan

import (
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// query asks for an image's newest build. An order starts from the tag that was delivered, so that the image never moves down.
func (r *rule) query(image templateImage, notBefore time.Time) TagQuery {
	query := TagQuery{Image: image.image, Order: r.order, NotBefore: notBefore}
	if r.order != nil && r.order.Newer(tagOf(image.pin), query.Image.Tag) {
		query.Image.Tag = tagOf(image.pin)
	}
	return query
}

func (img *followedImage) startTag() string {
	return img.rule.query(img.templateImage, time.Time{}).Image.Tag
}

func (img *followedImage) askTag(notBefore time.Time) imageinfo.Answer {
	return img.queries.ask(img.rule.query(img.templateImage, notBefore)).Registry
}

func (img *followedImage) askDigest(digest string, notBefore time.Time) imageinfo.Answer {
	return img.queries.ask(DigestQuery{Image: img.image, Digest: digest, NotBefore: notBefore}).Registry
}

// resolveTarget finds the target. While a newer answer is on its way, the last one is good enough to report.
func (img *followedImage) resolveTarget() {
	img.saved.Gated = img.mayRefuse()
	if img.answer = img.askTag(time.Time{}); !img.answer.Pending {
		img.requireCheckSince(img.checkNeededAt())
	}
	if !img.accept(img.answer) {
		return
	}
	// With other credentials, an answer can be older than the one in the record.
	if seen := candidatesOf(img.saved); len(seen) > 0 && img.answer.Digest != digestOf(seen[len(seen)-1].Build) &&
		!img.requireCheckSince(seen[len(seen)-1].Since.Time) {
		img.unknown = true
		return
	}
	candidates := img.currentCandidates()
	var target v1alpha1.Candidate
	if img.holdRequest.active {
		target, img.gate = img.heldTarget(candidates[len(candidates)-1])
	} else {
		target, img.gate = img.chooseTarget(candidates)
	}
	if img.gatePending {
		img.unknown, img.pending = true, true
	}
	// The target stays while an answer is on its way, so that a restart of the operator does not change it.
	if !img.gatePending || img.saved.Target == "" {
		img.setTarget(target, candidates)
	}
	img.storeCandidates(candidates)
}

func (img *followedImage) setTarget(target v1alpha1.Candidate, candidates []v1alpha1.Candidate) {
	saved := img.saved
	if !img.isTarget(target) {
		switch {
		case saved.Hold != nil && img.holdRequest.active && saved.SetAside == nil:
			saved.SetAside = &v1alpha1.HeldBuild{Build: saved.Target, Hold: *saved.Hold}
		case isRejected(saved) && saved.Hold.Source == "":
			rejectCandidate(candidates, saved.Target)
		}
		if img.requestedBuild != "" && digestOf(target.Build) != digestOf(img.plannedBuild()) {
			img.withdrawProof(img.plannedBuild())
		}
		img.resetForNewTarget(target.Since)
	}
	saved.Target = target.Build
	if aside := saved.SetAside; aside != nil && !img.holdRequest.active {
		if saved.SetAside = nil; digestOf(aside.Build) == digestOf(target.Build) {
			saved.Hold = &aside.Hold
		} else {
			rejectCandidate(candidates, aside.Build)
		}
	}
}

// accept tells whether an answer can be used. If it is pending or an error, the image's state becomes unknown.
func (img *followedImage) accept(answer imageinfo.Answer) bool {
	if !answer.Pending && answer.Err == nil {
		return true
	}
	img.unknown, img.pending = true, img.pending || answer.Pending
	if img.err == nil {
		img.err = answer.Err
	}
	return false
}

// requireCheckSince tells whether the tag has been checked since t. If not, it asks for a check.
func (img *followedImage) requireCheckSince(t time.Time) bool {
	if !img.answer.CheckedAt.Before(t) || t.Sub(img.now) > maxClockSkew {
		return true
	}
	img.pending = true
	if !img.askTag(t).Pending {
		img.requeueBy(img.now)
	}
	return false
}

// checkNeededAt is when someone last asked for a check, or a pinned pod was created that cannot pull its image.
func (img *followedImage) checkNeededAt() time.Time {
	at := img.state.checkRequestedAt
	for _, c := range img.containers {
		if c.hasDigest() && diagnosis.CannotPull(c.status) {
			at = deadline.Latest(at, endOfSecond(c.pod.CreationTimestamp.Time))
		}
	}
	return at
}
