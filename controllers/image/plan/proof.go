package plan

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// This file decides whether a policy's workloads have proven a build. buildhealth.go records what it goes by.

// WorkloadHealth is what one image of one workload adds to its policy's proofs.
type WorkloadHealth struct {
	Repository string
	Created    time.Time
	// Idle is true for a workload that is scaled to zero or suspended. It gets no new builds, so no proof waits for it.
	Idle bool
	// Failing is the digest on which its pods fail now, or "".
	Failing string
	Builds  []v1alpha1.BuildHealth
}

// Upstream is what is known about another policy's workloads on one repository.
type Upstream struct {
	// Problem, if set, says why nothing is known. It completes the sentence "The policy".
	Problem string
	// Pending is true until each of the policy's workloads has been looked at.
	Pending   bool
	Workloads []WorkloadHealth
}

func healthOn(builds []v1alpha1.BuildHealth, digest string) *v1alpha1.BuildHealth {
	if i := slices.IndexFunc(builds, func(h v1alpha1.BuildHealth) bool { return digestOf(h.Build) == digest }); i >= 0 {
		return &builds[i]
	}
	return nil
}

// provenAt returns when a digest is proven, if all stays well. That may be in the past. Otherwise whyNot completes the sentence
// "So far".
func (u Upstream) provenAt(digest string, healthyFor time.Duration) (at time.Time, whyNot string) {
	var lastRun time.Time
	var lacking []WorkloadHealth
	ranPods, stillRuns := false, false
	for _, w := range u.Workloads {
		switch h := healthOn(w.Builds, digest); {
		case h != nil && h.Withdrawn:
			return at, "it was taken back there"
		case w.Failing == digest:
			return at, "its pods fail there"
		case h != nil && h.Ended != nil && time.Duration(h.LongestSeconds)*time.Second >= healthyFor:
			ranPods, stillRuns, lastRun = ranPods || h.RanPods, stillRuns || h.Since != nil, deadline.Latest(lastRun, h.Ended.Time)
		case h != nil && h.Since != nil:
			ranPods, stillRuns, at = ranPods || h.RanPods, true, deadline.Latest(at, endOfSecond(h.Since.Add(healthyFor)))
		case !w.Idle:
			lacking = append(lacking, w)
		}
	}
	// A workload that came after the others had moved on never had the chance to run the build.
	missing := slices.ContainsFunc(lacking, func(w WorkloadHealth) bool { return stillRuns || !w.Created.After(lastRun) })
	switch {
	case len(u.Workloads) == 0:
		return at, "no workload there follows this repository"
	case !ranPods:
		return at, "no pod there has been healthy on it for that long"
	case missing:
		return at, "not every workload there has been healthy on it for that long"
	}
	return at, ""
}

func (img *followedImage) askUpstream(key types.NamespacedName) Upstream {
	return img.queries.ask(UpstreamQuery{Policy: key, Repository: img.image.Repository()}).Upstream
}

func (img *followedImage) checkUpstreams(c v1alpha1.Candidate) *gate {
	var latest *gate
	for _, after := range img.rules.after {
		upstream := img.askUpstream(after.key)
		at, whyNot := upstream.provenAt(digestOf(c.Build), after.healthyFor)
		needs := fmt.Sprintf("ImageWatch %s to be healthy on it for %s", after.key, after.healthyFor)
		switch {
		case upstream.Problem != "":
			return &gate{waitsFor: fmt.Sprintf("for ImageWatch %s, which %s", after.key, upstream.Problem)}
		case upstream.Pending:
			// The last workload to be looked at may use another repository, and then queues nobody.
			img.requeueBy(img.now.Add(rolloutCheckInterval))
			return &gate{waitsFor: "for " + needs, pending: true}
		case whyNot != "":
			return &gate{waitsFor: fmt.Sprintf("for %s. So far %s", needs, whyNot)}
		case img.now.Before(at) && (latest == nil || at.After(latest.until)):
			latest = &gate{waitsFor: fmt.Sprintf("until %s, for %s", text.Time(at), needs), until: at}
		}
	}
	return latest
}

// upstreamBuilds lists the builds on which the first upstream's workloads are healthy, or have been. Every proof needs that upstream.
func (img *followedImage) upstreamBuilds() (builds []string) {
	if len(img.rules.after) == 0 {
		return nil
	}
	after := img.rules.after[0]
	for _, w := range img.askUpstream(after.key).Workloads {
		for _, h := range w.Builds {
			mayProve := h.Since != nil || time.Duration(h.LongestSeconds)*time.Second >= after.healthyFor
			if mayProve && !h.Withdrawn && len(builds) < maxHealthEntries && !slices.Contains(builds, h.Build) {
				builds = append(builds, h.Build)
			}
		}
	}
	return builds
}

// announceProof records the Event Proven once all of the policy's workloads have been healthy on a build for rollback.watchFor. Each of
// them does so at about the same time, and the receivers get one message.
func (img *followedImage) announceProof(h *v1alpha1.BuildHealth) {
	if h.Announced || !img.entry.Acts() || img.record.Probation != nil && !img.isCronJob() {
		return
	}
	own := img.askUpstream(img.entry.Key)
	switch at, whyNot := own.provenAt(digestOf(h.Build), img.rules.watchFor); {
	case own.Pending:
		img.requeueBy(img.now.Add(rolloutCheckInterval))
	case whyNot != "":
	case img.now.Before(at):
		img.requeueBy(at)
	default:
		h.Announced = true
		img.addEvent(notice(action.Normal(v1alpha1.ReasonProven, "Every workload of the policy that uses the repository has been healthy on %s for %s",
			shorten(h.Build), img.rules.watchFor), h.Build))
	}
}
