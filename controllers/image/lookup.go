package image

import (
	"time"

	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// maxSkew is how far ahead a node's clock is believed to be.
const maxSkew = time.Minute

// afterSecond is the end of the second that a stored time stands for.
func afterSecond(t time.Time) time.Time { return t.Add(time.Second) }

// ask starts a semver rule from the version that was delivered, so that it never moves down.
func (d *decision) ask(img *followed, notBefore time.Time) imageinfo.Answer {
	from := img.image
	if img.rule.Semver != "" && imageinfo.Newer(tagOf(img.pin), from.Tag) {
		from.Tag = tagOf(img.pin)
	}
	return d.world.target(from, img.rule, notBefore)
}

// usable notes an answer that is missing or an error.
func (d *decision) usable(img *followed, answer imageinfo.Answer) bool {
	if !answer.Pending && answer.Err == nil {
		return true
	}
	img.unsure, d.pending = true, d.pending || answer.Pending
	if img.err == nil {
		img.err = answer.Err
	}
	return false
}

// checkedSince tells whether the tag's answer is that recent, and calls for a check if not.
func (d *decision) checkedSince(img *followed, t time.Time) bool {
	if !img.answer.CheckedAt.Before(t) || t.Sub(d.now) > maxSkew {
		return true
	}
	d.pending = true
	if !d.ask(img, t).Pending {
		d.wakeAt(d.now)
	}
	return false
}

// lookUp finds the target. While a fresher answer is on its way, the last one is good enough to report.
func (d *decision) lookUp(img *followed) {
	if img.answer = d.ask(img, time.Time{}); !img.answer.Pending {
		d.checkedSince(img, d.doubtedAt(img))
	}
	if !d.usable(img, img.answer) {
		return
	}
	if memory := img.memory; img.answer.Digest != digestOf(memory.Target) {
		// Under other credentials, an answer can be older than the one on record.
		if !d.checkedSince(img, memory.Since.Time) {
			img.unsure = true
			return
		}
		d.noteMove(img)
	}
	img.memory.Target = img.image.With(img.answer.Tag, img.answer.Digest)
}

// doubtedAt is when there was last a reason to ask the registry again.
func (d *decision) doubtedAt(img *followed) time.Time {
	doubted := d.asked
	for _, r := range img.runs {
		if r.pinned() && cannotPull(r.status) {
			doubted = deadline.Latest(doubted, afterSecond(r.pod.CreationTimestamp.Time))
		}
	}
	return doubted
}

type comparison struct {
	written, id, digest string
	platform            imageinfo.Platform
}

// compare tells whether id, on a node's platform, is the build that a digest names.
func (d *decision) compare(img *followed, id, build, node string) imageinfo.Answer {
	key := comparison{img.written, id, digestOf(build), d.world.platform(node)}
	answer, known := d.compared[key]
	if !known {
		answer = d.world.compare(img.image, id, key.digest, key.platform)
		d.compared[key] = answer
	}
	d.pending = d.pending || answer.Pending
	return answer
}
