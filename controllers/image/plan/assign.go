package plan

import (
	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Assignment says which of a workload's images each policy follows.
type Assignment struct {
	// Result has the outcomes of the policies that follow no image. SetOutcome adds the others.
	Result policy.TargetResult

	policies Policies
	images   []templateImage
	followed map[*Policy][]templateImage
	// pinErr is set if the template's pins are damaged.
	pinErr error
}

// Assign gives each image to the strongest policy that has a rule for it. A policy in Preview takes none from another.
func Assign(w *workload.Workload, policies Policies) *Assignment {
	a := &Assignment{policies: policies, followed: map[*Policy][]templateImage{}}
	a.images, a.pinErr = templateImages(w)
	for _, entry := range policies {
		if followed, outcome := a.imagesFor(entry, w); len(followed) > 0 {
			a.followed[entry] = followed
		} else {
			a.SetOutcome(entry, outcome)
		}
	}
	return a
}

// Following returns the policies that follow an image, the strongest first.
func (a *Assignment) Following() Policies {
	return filter.Keep(a.policies, func(entry *Policy) bool { return a.followed[entry] != nil })
}

// InputFor returns the input for one of the policies of Following. It keeps the workload, the record and the state of in.
func (a *Assignment) InputFor(entry *Policy, in Input) Input {
	in.Policy, in.images, in.AtMaxConcurrent, in.lastEdit = entry, a.followed[entry], false, nil
	return in
}

// UnknownHealth returns what a workload adds to a policy's proofs while it cannot be evaluated: it proves nothing, and is not left out.
func (a *Assignment) UnknownHealth(entry *Policy) (report []WorkloadHealth) {
	for _, t := range a.followed[entry] {
		report = append(report, WorkloadHealth{Repository: t.image.Repository()})
	}
	return report
}

// SetOutcome adds a policy's outcome to Result, unless it has no state.
func (a *Assignment) SetOutcome(entry *Policy, outcome policy.Outcome) {
	if outcome = a.addOrderHint(entry, outcome); outcome.State != "" {
		a.Result.Set(entry.Key, outcome)
	}
}

// ReportDamage fails each policy that follows an image, because a pin or the record cannot be trusted.
func (a *Assignment) ReportDamage(damage error) {
	for entry := range a.followed {
		outcome := newOutcome(v1alpha1.StateFailed, "Nothing is done, as %s", damage)
		outcome.Findings = []policy.Finding{notUpToDate(outcome.State)}
		a.Result.Set(entry.Key, outcome)
	}
}

func (a *Assignment) follows(entry *Policy, written string) bool {
	return indexOfImage(a.followed[entry], written) >= 0
}

// imagesFor returns the images that a policy follows. If there are none, the outcome says why. It has no state if none
// of the policy's rules matches an image.
func (a *Assignment) imagesFor(entry *Policy, w *workload.Workload) ([]templateImage, policy.Outcome) {
	var followed []templateImage
	var outcome policy.Outcome
	for _, t := range a.images {
		if !hasRuleFor(t.image)(entry) {
			continue
		}
		switch winner := a.policies.SupersededBy(entry, hasRuleFor(t.image)); {
		case winner != nil:
			outcome = policy.Superseded(winner)
		case t.written == workload.IstioPlaceholder:
			outcome = newOutcome(v1alpha1.StateUnsupported, "The image %q is a placeholder, which Istio replaces in each pod", t.written)
		case t.neverPulled:
			outcome = newOutcome(v1alpha1.StateUnsupported, "%s has imagePullPolicy: Never, so no new build can reach it", shorten(t.written))
		case t.image.Digest == "":
			followed = append(followed, t)
		case outcome.State == "":
			outcome = newOutcome(v1alpha1.StatePinned, "%s is pinned by its author: remove the digest to follow the tag", shorten(t.written))
		}
	}
	switch {
	case len(followed) == 0:
		return nil, outcome
	case w.Terminating:
		return nil, newOutcome(v1alpha1.StatePaused, "It is being deleted")
	case w.TemplateOwner().Unwritable() != "":
		return nil, newOutcome(v1alpha1.StateUnsupported, "It cannot be rolled: %s", w.TemplateOwner().Unwritable())
	case w.TemplateFor != "":
		return nil, newOutcome(v1alpha1.StateUnsupported, "It holds the template of Rollout %s, and is updated by a policy that selects that Rollout", w.TemplateFor)
	}
	return followed, policy.Outcome{}
}
