package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// This file points out what a person has probably overlooked. None of it changes a decision.

// addOrderHint points out an image whose repository has a semver or pattern rule that cannot order its tag.
func (a *Assignment) addOrderHint(entry *Policy, outcome policy.Outcome) policy.Outcome {
	if outcome.State != "" && outcome.State != v1alpha1.StateCurrent {
		return outcome
	}
	for _, t := range a.images {
		r := entry.Rules.orderedRuleFor(t.image)
		if r == nil || t.image.Digest != "" || t.written == workload.IstioPlaceholder || slices.ContainsFunc(a.policies, hasRuleFor(t.image)) {
			continue
		}
		why := "is not a version that a semver rule can order: use a version tag"
		if r.Pattern != "" {
			why = fmt.Sprintf("does not match the pattern %#q: use a tag that does", r.Pattern)
		}
		outcome.State = cmp.Or(outcome.State, v1alpha1.StateUnsupported)
		outcome.Message = text.Sentences(t.written+" is not followed, as its tag "+why+", or add a tags rule", outcome.Message)
		break
	}
	return outcome
}

// addPatternHint tells someone who wrote tags: ["main-*"] that this does not move an image to another tag. It needs the repository's
// tag list, so only the plugin asks.
func addPatternHint(d *draft, outcome *policy.Outcome) {
	for _, img := range d.images {
		globs := slices.DeleteFunc(slices.Clone(img.rule.Tags), func(glob string) bool { return !strings.Contains(glob, "*") || !policy.Glob(glob, img.image.Tag) })
		if len(globs) == 0 || outcome.Hint != "" {
			continue
		}
		answer := d.queries.ask(SimilarTagsQuery{Image: img.image}).Registry
		outcome.HintPending = outcome.HintPending || answer.Pending
		for _, tag := range append([]string{answer.Tag}, answer.Lower...) {
			if tag == "" || tag == img.image.Tag || !policy.MatchesAny(globs, tag) {
				continue
			}
			outcome.Hint = fmt.Sprintf("The registry has the newer tag %s, but a tags rule follows only the digest of %s. To move to newer tags, write pattern: '%s'",
				tag, img.image.Tag, imageinfo.SuggestPattern(img.image.Tag))
			if imageinfo.Newer(tag, img.image.Tag) {
				outcome.Hint += " or a semver range"
			}
			break
		}
	}
}

// isUnprobed tells whether Kubernetes takes a new pod for available as soon as a followed image has started.
func (d *draft) isUnprobed() bool {
	return slices.ContainsFunc(d.images, func(img *followedImage) bool {
		return slices.ContainsFunc(img.containerNames, func(name string) bool { return slices.Contains(d.workload.Unprobed, name) })
	})
}

const unprobedWarning = "It has no readiness probe and no minReadySeconds, so a bad image can replace all its pods before it is taken back: add either"

// addProbeWarning warns in the states that come before a delivery.
func addProbeWarning(d *draft, outcome *policy.Outcome) {
	if !d.isUnprobed() {
		return
	}
	outcome.Findings = append(outcome.Findings, policy.Finding{
		Condition: v1alpha1.ConditionReadinessProbed, Reason: v1alpha1.ReasonNoReadinessProbe, Message: unprobedWarning,
	})
	if slices.Contains([]v1alpha1.State{v1alpha1.StateCurrent, v1alpha1.StateWouldChange, v1alpha1.StateWaiting, v1alpha1.StateAwaitingApproval}, outcome.State) {
		outcome.Message = text.Sentences(outcome.Message, unprobedWarning)
	}
}
