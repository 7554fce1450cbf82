package image

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// use is one image of a workload. A policy has all its containers or none, as rules look only at the image.
type use struct {
	written    string
	image      imageinfo.Image
	containers []string
	// pin is the build that the template names for it, in any way, or "".
	pin    string
	labels v1alpha1.PinLabels
	// rewritten is true if the pin is in the image field, where it needs no webhook.
	rewritten bool
	// local is true if a container takes the image from its node and never pulls.
	local bool
}

// usesOf lists a workload's images. With an error, which says that the pins are damaged, it lists them as they stand.
func usesOf(w *workload.Workload) ([]use, error) {
	template := w.Template
	if template == nil {
		if len(w.Pods) == 0 {
			return nil, nil
		}
		template = &corev1.PodTemplateSpec{Spec: w.Pods[0].Spec}
	}
	p, damage := parsePins(&template.ObjectMeta)
	var uses []use
	for _, container := range workload.Containers(&template.Spec) {
		written, pin := p.of(container.Name, container.Image)
		local := container.ImagePullPolicy == corev1.PullNever
		if i := slices.IndexFunc(uses, func(u use) bool { return u.written == written }); i >= 0 {
			uses[i].containers, uses[i].local = append(uses[i].containers, container.Name), uses[i].local || local
			if uses[i].pin != pin {
				uses[i].pin = ""
			}
		} else if image, err := imageinfo.ParseImage(written); err == nil {
			uses = append(uses, use{
				written: written, image: image, containers: []string{container.Name}, local: local,
				pin: pin, labels: p.inLabels(container.Name, container.Image), rewritten: written != container.Image,
			})
		}
	}
	return uses, damage
}

// claim returns the images that a policy follows in a workload. If there are none, the outcome says why,
// and has no state if the policy matches none of its images.
func claim(e *entry, policies ranked, w *workload.Workload, uses []use) ([]use, policy.Outcome) {
	var won []use
	var outcome policy.Outcome
	for _, u := range uses {
		if !wants(u.image)(e) {
			continue
		}
		switch winner := policies.SupersededBy(e, wants(u.image)); {
		case winner != nil:
			outcome = policy.Superseded(winner)
		case u.written == workload.IstioPlaceholder:
			outcome = say(v1alpha1.StateUnsupported, "The image %q is a placeholder, which Istio replaces in each pod", u.written)
		case u.local:
			outcome = say(v1alpha1.StateUnsupported, "%s has imagePullPolicy: Never, so no new build can reach it", short(u.written))
		case u.image.Digest == "":
			won = append(won, u)
		case outcome.State == "":
			outcome = policy.Outcome{State: v1alpha1.StatePinned, Message: short(u.written) + " is pinned by its author: remove the digest to follow the tag"}
		}
	}
	switch {
	case len(won) == 0:
		return nil, outcome
	case w.Terminating:
		return nil, policy.Outcome{State: v1alpha1.StatePaused, Message: "It is being deleted"}
	case w.TemplateOwner().Unwritable() != "":
		return nil, say(v1alpha1.StateUnsupported, "It cannot be rolled: %s", w.TemplateOwner().Unwritable())
	case w.TemplateFor != "":
		return nil, say(v1alpha1.StateUnsupported, "It holds the template of Rollout %s, and is updated by a policy that selects that Rollout", w.TemplateFor)
	}
	return won, policy.Outcome{}
}

// noteUnordered adds to a policy's outcome that one of its semver rules covers an image whose tag is no version.
func noteUnordered(outcome policy.Outcome, e *entry, policies ranked, uses []use) policy.Outcome {
	i := slices.IndexFunc(uses, func(u use) bool {
		return u.image.Digest == "" && u.written != workload.IstioPlaceholder && e.Rules.hasRangeFor(u.image) && !slices.ContainsFunc(policies, wants(u.image))
	})
	if i < 0 || outcome.State != "" && outcome.State != v1alpha1.StateCurrent {
		return outcome
	}
	outcome.State = cmp.Or(outcome.State, v1alpha1.StateUnsupported)
	if outcome.Message != "" {
		outcome.Message += ". "
	}
	outcome.Message += uses[i].written + " is not followed, as its tag is not a version that a semver rule can order: use a version tag, or add a tags rule"
	return outcome
}
