package plan

import (
	"time"

	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// query asks for an image's target. A semver rule starts from the version that was delivered, so that it never moves down.
func (r *rule) query(image templateImage, notBefore time.Time) TagQuery {
	query := TagQuery{Image: image.image, NotBefore: notBefore}
	if r.Semver != "" {
		query.Versions = &r.versions
		if imageinfo.Newer(tagOf(image.pin), query.Image.Tag) {
			query.Image.Tag = tagOf(image.pin)
		}
	}
	return query
}

func (img *followedImage) askTag(notBefore time.Time) imageinfo.Answer {
	return img.queries.ask(img.rule.query(img.templateImage, notBefore)).Registry
}

func (img *followedImage) askDigest(digest string, notBefore time.Time) imageinfo.Answer {
	return img.queries.ask(DigestQuery{Image: img.image, Digest: digest, NotBefore: notBefore}).Registry
}

// resolveTarget finds the target. While a newer answer is on its way, the last one is good enough to report.
func (img *followedImage) resolveTarget() {
	if img.answer = img.askTag(time.Time{}); !img.answer.Pending {
		img.requireCheckSince(img.checkNeededAt())
	}
	if !img.accept(img.answer) {
		return
	}
	if img.answer.Digest != digestOf(img.saved.Target) {
		// With other credentials, an answer can be older than the one in the record.
		if !img.requireCheckSince(img.saved.Since.Time) {
			img.unknown = true
			return
		}
		img.resetForNewTarget()
	}
	img.saved.Target = img.image.With(img.answer.Tag, img.answer.Digest)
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
