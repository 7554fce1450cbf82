package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// autoscalerRecheck is how soon to try again to read the VerticalPodAutoscalers. No event says when they become readable.
const autoscalerRecheck = time.Minute

// outcome is one policy's outcome on the workload, while it is being put together.
type outcome struct {
	policy.Outcome
	// newPods is what a new pod gets under writeTo: Pods.
	newPods []value
	leftOut []omission
	// cappingLimits holds default limits that were given earlier, and that keep a VerticalPodAutoscaler from raising a request.
	cappingLimits []value
	// requeueAt is when time alone changes the outcome.
	requeueAt time.Time
}

func newOutcome(state v1alpha1.State, format string, args ...any) outcome {
	return outcome{Outcome: policy.Outcome{State: state, Message: fmt.Sprintf(format, args...)}}
}

// setOutcomes works out each policy's outcome, and when to plan again.
func (p *Plan) setOutcomes(in Input, history patchHistory) {
	if history.record != nil && in.Now.Before(history.expiresAt()) {
		p.Result.RequeueBy(in.Now, history.expiresAt())
	}
	p.State.NeedsAttention = false
	in.State = p.State
	for _, each := range in.Policies {
		if each.Stall != nil {
			continue
		}
		o := outcomeOf(each, in, history)
		o.addOOMKills(findOOMKills(each, in, history))
		p.Result.Set(each.Key, o.Outcome)
		p.Result.RequeueBy(in.Now, o.requeueAt)
		p.State.NeedsAttention = p.State.NeedsAttention || o.NeedsAttention
	}
}

func outcomeOf(p *Policy, in Input, history patchHistory) outcome {
	specs := podSpecs(p, in.Workload)
	won, lost, winner := splitContainers(p, in.Policies, specs)
	var o outcome
	switch {
	case slices.ContainsFunc(in.Workload.Pods, isMirrorPod):
		return newOutcome(v1alpha1.StateUnsupported, "It is a static pod: set its resources in the manifest on its node")
	case len(specs) == 0 || isFinishedJob(in.Workload):
		return newOutcome(v1alpha1.StateComplete, "It starts no more pods")
	case len(won)+len(lost) == 0:
		return newOutcome(v1alpha1.StateComplete, "No rule matches its containers")
	case len(won) == 0:
		return outcome{Outcome: policy.Superseded(winner)}
	case hasPodLevelResources(specs[0]):
		return newOutcome(v1alpha1.StateUnsupported, "It sets pod-level resources, which its containers share")
	case WriteTo(p) == v1alpha1.WriteToTemplate:
		o = templateOutcome(p, in, history)
	default:
		o = podsOutcome(p, in)
	}
	if len(o.leftOut) > 0 {
		o.addConflict("Left out " + describeOmissions(o.leftOut))
	}
	o.addAutoscalerNotes(p, in)
	o.addUsageNotes(p, in, won)
	for _, c := range workload.Containers(specs[0]) {
		if isIstioPlaceholder(c) && slices.Contains(won, c.Name) {
			o.addNote(fmt.Sprintf("Container %s has image: auto, so it is left alone until Istio has injected it into a pod", c.Name))
		}
	}
	if winner != nil {
		o.SupersededBy = append(o.SupersededBy, winner.Key)
		o.addNote(fmt.Sprintf("%s takes precedence for %s", winner, strings.Join(lost, ", ")))
	}
	return o
}

func (o *outcome) addNote(sentence string) {
	if o.Message != "" {
		o.Message += ". "
	}
	o.Message += sentence
}

// addConflict adds a sentence about a default that does not fit, and turns the condition Conflicting true.
func (o *outcome) addConflict(sentence string) {
	o.Findings = append(o.Findings, policy.Finding{Condition: v1alpha1.ConditionConflicting, Reason: v1alpha1.ReasonDefaultLeftOut, Message: sentence})
	if o.State == v1alpha1.StateComplete || o.State == v1alpha1.StateDefaulted {
		o.State = v1alpha1.StateConflict
	}
	o.addNote(sentence)
}

// addAutoscalerNotes reports default limits that cap an autoscaler, and says so if that could not be checked.
func (o *outcome) addAutoscalerNotes(p *Policy, in Input) {
	if len(o.cappingLimits) > 0 {
		remedy := "Replace the pods that have them"
		if WriteTo(p) == v1alpha1.WriteToTemplate {
			remedy = "Remove them from the template"
		}
		o.addConflict(fmt.Sprintf("Earlier defaults cap VerticalPodAutoscaler %s (%s). %s", in.Autoscaler.Name, describeValues(o.cappingLimits), remedy))
	}
	givesLimits := slices.ContainsFunc(p.Rules, func(r rule) bool { return len(r.defaults.Limits) > 0 })
	if in.AutoscalerErr != nil && givesLimits && o.State != v1alpha1.StateComplete {
		o.addNote("Whether a default limit caps a VerticalPodAutoscaler is unknown: " + in.AutoscalerErr.Error())
		o.requeueAt = deadline.Earliest(o.requeueAt, in.Now.Add(autoscalerRecheck))
	}
}

// splitContainers names the containers that a policy decides. If it loses any to other policies, winner is the first
// of those policies, and lost names the containers that winner decides.
func splitContainers(p *Policy, all Policies, specs []*corev1.PodSpec) (won, lost []string, winner *Policy) {
	for _, spec := range specs {
		for _, c := range workload.Containers(spec) {
			hasRule := hasRuleFor(c.Name)
			if !hasRule(p) || slices.Contains(won, c.Name) || slices.Contains(lost, c.Name) {
				continue
			}
			switch other := all.SupersededBy(p, hasRule); {
			case other == nil:
				won = append(won, c.Name)
			case winner == nil || winner == other:
				lost, winner = append(lost, c.Name), other
			}
		}
	}
	return won, lost, winner
}

// podSpecs returns the template's spec, and then those of the active pods, which also have the injected containers.
func podSpecs(p *Policy, w *workload.Workload) []*corev1.PodSpec {
	var specs []*corev1.PodSpec
	if w.Template != nil {
		specs = append(specs, &w.Template.Spec)
	}
	for _, pod := range activePods(p, w) {
		specs = append(specs, &pod.Spec)
	}
	return specs
}

// activePods returns the workload's active pods that the policy selects.
func activePods(p *Policy, w *workload.Workload) []*corev1.Pod {
	return filter.Keep(w.Pods, func(pod *corev1.Pod) bool { return workload.Active(pod) && p.Covers(pod) })
}

func isFinishedJob(w *workload.Workload) bool {
	job, isJob := w.Object.(*batchv1.Job)
	return isJob && slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
	})
}
