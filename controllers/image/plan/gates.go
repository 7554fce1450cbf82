package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// signingGrace is how long an unsigned build is no cause for alarm, because CI signs after it has pushed.
const signingGrace = 10 * time.Minute

// stage is a gate's place in the order in which they apply. Windows, the freeze and the caps come after them, in startDelivery.
type stage int

const (
	stageHold stage = iota
	stageRule
	stageAfter
	stageVerify
	stageMinAge
	stageApproval
)

// gate is what keeps one candidate from being delivered.
type gate struct {
	stage stage
	v1alpha1.Candidate
	state v1alpha1.State
	// waitsFor completes the sentence "It waits". For the state Unverified, it says what is wrong with the signature.
	waitsFor string
	// until is when the gate opens, if only time has to pass.
	until time.Time
	// pending is true if an answer is on its way, and err is set if the registry could not give it.
	pending bool
	err     *imageinfo.Error
	// needsAttention is true if the gate will not open unless a person mends something.
	needsAttention bool
}

// isFurtherThan tells whether this candidate is closer to its delivery than the other.
func (g *gate) isFurtherThan(other *gate) bool {
	if g.stage != other.stage {
		return g.stage > other.stage
	}
	return !g.until.IsZero() && (other.until.IsZero() || g.until.Before(other.until))
}

func (g *gate) String() string {
	if g.state == v1alpha1.StateUnverified {
		return fmt.Sprintf("%s %s. It is delivered once a signature verifies", shorten(g.Build), g.waitsFor)
	}
	return shorten(g.Build) + " waits " + g.waitsFor
}

// mayRefuse tells whether the policy can keep a build out for good. minAge only delays one.
func (img *followedImage) mayRefuse() bool {
	return len(img.rules.after) > 0 || img.rule.trust != nil || img.rules.needsApproval || img.holdRequest.active
}

func (img *followedImage) hasGates() bool { return img.mayRefuse() || img.rules.minAge > 0 }

// firstClosedGate returns nil for a candidate that has passed them all.
func (img *followedImage) firstClosedGate(c v1alpha1.Candidate, isNewest bool) *gate {
	checks := []struct {
		stage stage
		check func() *gate
	}{
		{stageRule, func() *gate { return checkRejected(c) }},
		{stageAfter, func() *gate { return img.checkUpstreams(c) }},
		{stageVerify, func() *gate { return img.checkSignature(c, isNewest) }},
		{stageMinAge, func() *gate { return img.checkAge(c) }},
		{stageApproval, func() *gate { return img.checkApproval(c) }},
		// This comes last, because it costs a request.
		{stageRule, func() *gate { return img.checkServed(c.Build) }},
	}
	for _, each := range checks {
		if closed := each.check(); closed != nil {
			closed.stage, closed.Candidate, closed.state = each.stage, c, cmp.Or(closed.state, v1alpha1.StateWaiting)
			return closed
		}
	}
	return nil
}

func checkRejected(c v1alpha1.Candidate) *gate {
	if !c.Rejected {
		return nil
	}
	return &gate{waitsFor: "for " + v1alpha1.RetryAnnotation + ", as it was taken back here"}
}

func (img *followedImage) checkSignature(c v1alpha1.Candidate, isNewest bool) *gate {
	if img.rule.trust == nil {
		return nil
	}
	query := SignatureQuery{Image: img.image, Digest: digestOf(c.Build), Trust: img.rule.trust, NotBefore: img.state.checkRequestedAt}
	if !isNewest {
		// A build that has been unsigned for long will hardly be signed in the next minute.
		query.Interval = img.now.Sub(c.Since.Time) / 10
	}
	answer := img.queries.ask(query).Registry
	if answer.Err == nil || answer.Err.Reason != imageinfo.Unverified {
		return gateForAnswer(answer)
	}
	overdueAt := c.Since.Add(signingGrace)
	if img.now.Before(overdueAt) {
		img.requeueBy(overdueAt)
	}
	return &gate{state: v1alpha1.StateUnverified, waitsFor: answer.Err.Message, needsAttention: !img.now.Before(overdueAt)}
}

func (img *followedImage) oldEnoughAt(c v1alpha1.Candidate) time.Time {
	if img.rules.minAge == 0 {
		return time.Time{}
	}
	return endOfSecond(c.Since.Add(img.rules.minAge))
}

func (img *followedImage) checkAge(c v1alpha1.Candidate) *gate {
	if at := img.oldEnoughAt(c); img.now.Before(at) {
		return &gate{waitsFor: "until " + text.Time(at) + ", for minAge", until: at}
	}
	return nil
}

// SplitDigests reads the value of the approved or the hold annotation.
func SplitDigests(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func (d *draft) approvals() []string {
	return SplitDigests(d.entry.Policy.Annotations[v1alpha1.ApprovedAnnotation] + "," + d.workload.Object.GetAnnotations()[v1alpha1.ApprovedAnnotation])
}

func (d *draft) isApproved(digest string) bool { return slices.Contains(d.approvals(), digest) }

func (img *followedImage) checkApproval(c v1alpha1.Candidate) *gate {
	if !img.rules.needsApproval || img.isApproved(digestOf(c.Build)) {
		return nil
	}
	closed := &gate{state: v1alpha1.StateAwaitingApproval, waitsFor: fmt.Sprintf("for approval: kubectl shipkeeper approve imagewatch/%s %s -n %s",
		img.entry.Key.Name, digestOf(shorten(c.Build)), img.entry.Key.Namespace)}
	if !filter.All(img.approvals(), imageinfo.IsDigest) {
		closed.waitsFor += ". The annotation " + v1alpha1.ApprovedAnnotation + " has an entry that is not a whole digest, which approves nothing"
	}
	return closed
}

// checkServed is for a build that the tag has moved away from, which some registries then delete.
func (img *followedImage) checkServed(build string) *gate {
	if digestOf(build) == img.answer.Digest {
		return nil
	}
	answer := img.askDigest(digestOf(build), time.Time{})
	if answer.Err.Unpullable() {
		return &gate{waitsFor: "for the registry, which no longer serves it"}
	}
	return gateForAnswer(answer)
}

// gateForAnswer returns nil for an answer that has arrived and is no error.
func gateForAnswer(answer imageinfo.Answer) *gate {
	if !answer.Pending && answer.Err == nil {
		return nil
	}
	return &gate{waitsFor: "for the registry's answer", pending: answer.Pending, err: answer.Err}
}

// waitingGate returns the gate to report, or nil. A target that the pods already run waits for nothing.
func (img *followedImage) waitingGate() *gate {
	if img.waiting == nil && img.saved.Hold == nil && img.behind {
		return img.gate
	}
	if img.gate != nil && img.saved.Hold == nil && !img.behind {
		return nil
	}
	return img.waiting
}

// recordWaiting stores which build waits, and says once that it needs a person.
func (img *followedImage) recordWaiting() {
	if img.unknown {
		return
	}
	before, closed := img.saved.Waiting, img.waitingGate()
	if img.saved.Waiting = nil; closed == nil {
		return
	}
	waiting := &v1alpha1.WaitingBuild{Build: closed.Build, State: closed.state}
	waiting.Announced = before != nil && before.Announced && before.Build == waiting.Build && before.State == waiting.State
	img.saved.Waiting = waiting
	event := action.Normal(v1alpha1.ReasonAwaitingApproval, "%s", closed)
	switch {
	case waiting.Announced:
		return
	case closed.state == v1alpha1.StateUnverified && closed.needsAttention:
		event = action.Warning(v1alpha1.ReasonUnverified, "%s", closed)
	case closed.state != v1alpha1.StateAwaitingApproval:
		return
	}
	waiting.Announced = true
	img.addEvent(notice(event, closed.Build))
}
