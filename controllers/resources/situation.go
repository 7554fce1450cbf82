package resources

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// situation is all that the decisions about one workload rest on. Admission needs only policies, ranges and autoscaler.
type situation struct {
	policies ranked
	ranges   []*corev1.LimitRange
	// autoscaler is nil unless a VerticalPodAutoscaler is known to set the workload's requests.
	autoscaler *autoscaler
	// autoscalerErr is why VerticalPodAutoscalers could not be read.
	autoscalerErr error

	workload *workload.Workload
	// memory is nil unless the template was written lately.
	memory *v1alpha1.ResourceRecord
	// images is what an ImageWatch remembers of the workload, if anything.
	images *v1alpha1.ImageRecord
	// waitingSince is when the template began to wait for an image's rollout. It is zero if it does not wait.
	waitingSince time.Time
	// settledAt is the last known change to what the workload's new pods should get.
	settledAt time.Time
	now       time.Time
}

// planner holds the defaults that go to one place: those of each container's winner, if that is enforced.
// A rehearsed policy, which may be nil, counts as enforced.
func (s situation) planner(spec *corev1.PodSpec, to v1alpha1.WriteTo, rehearsed *entry) planner {
	p := planner{grants: map[string]grant{}, ranges: s.ranges, autoscaler: s.autoscaler, yields: to == v1alpha1.WriteToPods}
	for _, c := range workload.Containers(spec) {
		if isPlaceholder(c) {
			continue
		}
		wants := wanting(c.Name)
		winner := s.policies.Winner(wants)
		if rehearsed != nil && wants(rehearsed) && s.policies.SupersededBy(rehearsed, wants) == nil {
			winner = rehearsed
		}
		if winner != nil && writeTo(winner) == to && (winner == rehearsed || enforces(winner)) {
			r, _ := winner.Rules.find(c.Name)
			p.grants[c.Name] = grant{policy: winner.Key.String(), values: r.values}
		}
	}
	return p
}

// verdict is one policy's outcome, before the notes that any state can carry.
type verdict struct {
	policy.Outcome
	leftOut []omission
	// capping holds the default limits, given earlier, that keep a VerticalPodAutoscaler from raising a request.
	capping []value
	// until is when time alone changes the verdict.
	until time.Time
}

func stating(state v1alpha1.State, format string, args ...any) verdict {
	return verdict{Outcome: policy.Outcome{State: state, Message: fmt.Sprintf(format, args...)}}
}

// assess returns each policy's outcome, and when to look again.
func (s situation) assess() (result policy.TargetResult, wakeAt time.Time) {
	if s.memory != nil && s.now.Before(s.forgetAt()) {
		wakeAt = s.forgetAt()
	}
	for _, e := range s.policies {
		if e.Stall != nil {
			continue
		}
		v := s.judge(e)
		result.Set(e.Key, v.Outcome)
		wakeAt = deadline.Earliest(wakeAt, v.until)
	}
	return result, wakeAt
}

func (s situation) judge(e *entry) verdict {
	specs := s.specs(e)
	kept, lost, rival := s.contest(e, specs)
	var v verdict
	switch {
	case slices.ContainsFunc(s.workload.Pods, isMirror):
		return stating(v1alpha1.StateUnsupported, "It is a static pod: set its resources in the manifest on its node")
	case len(specs) == 0 || finished(s.workload):
		return stating(v1alpha1.StateComplete, "It starts no more pods")
	case len(kept)+len(lost) == 0:
		return stating(v1alpha1.StateComplete, "No rule matches its containers")
	case len(kept) == 0:
		return verdict{Outcome: policy.Superseded(rival)}
	case hasPodLevelResources(specs[0]):
		return stating(v1alpha1.StateUnsupported, "It sets pod-level resources, which its containers share")
	case writeTo(e) == v1alpha1.WriteToTemplate:
		v = s.judgeTemplate(e)
	default:
		v = s.judgePods(e)
	}
	if len(v.leftOut) > 0 {
		v.noteConflict("Left out " + describeOmissions(v.leftOut))
	}
	s.noteAutoscaler(e, &v)
	notePlaceholders(&v, specs[0], kept)
	if rival != nil {
		v.SupersededBy = append(v.SupersededBy, rival.Key)
		v.note(fmt.Sprintf("%s takes precedence for %s", rival, strings.Join(lost, ", ")))
	}
	return v
}

// noteConflict adds a sentence about a default that does not fit, which also turns Conflicting true.
func (v *verdict) noteConflict(sentence string) {
	v.Findings = append(v.Findings, policy.Finding{Condition: v1alpha1.ConditionConflicting, Reason: v1alpha1.ReasonDefaultLeftOut, Message: sentence})
	if v.State == v1alpha1.StateComplete || v.State == v1alpha1.StateDefaulted {
		v.State = v1alpha1.StateConflict
	}
	v.note(sentence)
}

func (v *verdict) note(sentence string) {
	if v.Message != "" {
		v.Message += ". "
	}
	v.Message += sentence
}

// specs returns the template's spec, then those of the running pods, which also have the injected containers.
func (s situation) specs(e *entry) []*corev1.PodSpec {
	var specs []*corev1.PodSpec
	if s.workload.Template != nil {
		specs = append(specs, &s.workload.Template.Spec)
	}
	for _, pod := range s.running(e) {
		specs = append(specs, &pod.Spec)
	}
	return specs
}

func (s situation) running(e *entry) []*corev1.Pod {
	return slices.DeleteFunc(slices.Clone(s.workload.Pods), func(pod *corev1.Pod) bool {
		return !workload.Active(pod) || !e.Covers(pod)
	})
}

// contest names the containers that a policy decides, and those that it loses to its first rival.
func (s situation) contest(e *entry, specs []*corev1.PodSpec) (kept, lost []string, rival *entry) {
	for _, spec := range specs {
		for _, c := range workload.Containers(spec) {
			wants := wanting(c.Name)
			if !wants(e) || slices.Contains(kept, c.Name) || slices.Contains(lost, c.Name) {
				continue
			}
			switch ahead := s.policies.SupersededBy(e, wants); {
			case ahead == nil:
				kept = append(kept, c.Name)
			case rival == nil || rival == ahead:
				lost, rival = append(lost, c.Name), ahead
			}
		}
	}
	return kept, lost, rival
}
