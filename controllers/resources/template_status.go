package resources

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// rolloutPatience is a Deployment's default progress deadline.
const rolloutPatience = 10 * time.Minute

// judgeTemplate gives the verdict of a policy that writes to templates.
func (s situation) judgeTemplate(e *entry) verdict {
	w, key := s.workload, e.Key.String()
	if why := w.Unwritable(); why != "" {
		if !slices.ContainsFunc(s.specs(e), func(spec *corev1.PodSpec) bool {
			return len(s.planner(spec, v1alpha1.WriteToTemplate, e).plan(spec).of(key).fills) > 0
		}) {
			return stating(v1alpha1.StateComplete, "")
		}
		return stating(v1alpha1.StateUnsupported, "It lacks defaults, but %s: use writeTo: Pods for it", why)
	}
	p := s.planner(&w.Template.Spec, v1alpha1.WriteToTemplate, e)
	own := p.plan(&w.Template.Spec).of(key)
	wait, waits := s.imageWait()
	var v verdict
	switch values := describeValues(own.fills); {
	case values == "":
		v = s.judgeRollout(e)
	case enforces(e) && s.undone(s.templateFills()):
		v = stating(v1alpha1.StateConflict, "Something keeps taking the defaults out of its template, as a GitOps tool does, or an apply of"+
			" a manifest with nothing after \"resources:\". Put them in its manifest or use writeTo: Pods; to try again, set %s. It lacks %s", v1alpha1.RetryAnnotation, values)
		v.NeedsAttention, v.Findings = true, []policy.Finding{{Condition: v1alpha1.ConditionConflicting, Reason: v1alpha1.ReasonPatchUndone}}
	case !e.Acts():
		v = stating(v1alpha1.StateWouldChange, "Would write into the template %s", values)
		v.Amounts = corev1.ResourceList{}
		addTo(v.Amounts, p.addedRequests(&w.Template.Spec, own.fills), w.Replicas)
	case waits:
		v = stating(v1alpha1.StateQueued, "%s. Then it gets %s", wait, values)
		v.until = wait.until
	default:
		v = stating(v1alpha1.StateQueued, "It waits for its turn under maxConcurrent, to get %s", values)
	}
	v.leftOut = own.leftOut
	v.capping, _ = s.autoscaler.splitCapping(&w.Template.Spec, givenBy(key, s.inTemplate()))
	return v
}

// judgeRollout gives the verdict on a template that lacks nothing.
func (s situation) judgeRollout(e *entry) verdict {
	given := givenBy(e.Key.String(), s.inTemplate())
	values := describeValues(given)
	if values == "" && (s.memory == nil || s.memory.Slot != e.Key.String()) {
		return stating(v1alpha1.StateComplete, "")
	}
	values = cmp.Or(values, "the defaults")
	if s.memory != nil && s.memory.Slot != "" {
		v := stating(v1alpha1.StateAwaitingRestart, "It is rolling out %s", values)
		if v.until = s.memory.PatchedAt.Add(rolloutPatience); !s.now.Before(v.until) {
			v = stating(v1alpha1.StateFailed, "The rollout that began at %s has not finished, and counts against maxConcurrent until it has."+
				" Look at its pods, or opt it out. Its template has %s", s.memory.PatchedAt.UTC().Format(time.RFC3339), values)
			v.NeedsAttention = true
		}
		return v
	}
	older := slices.DeleteFunc(s.running(e), func(pod *corev1.Pod) bool { return !startedWithout(pod, given) })
	if len(older) > 0 {
		return stating(v1alpha1.StateAwaitingRestart, "%s started without the defaults. Its template has %s", countPods(older), values)
	}
	return stating(v1alpha1.StateDefaulted, "Its template has %s", values)
}

// inTemplate returns the defaults that the template has. The record still lists them after an apply has removed the annotation.
func (s situation) inTemplate() []value {
	template := s.workload.Template
	return merged(defaulted(&template.ObjectMeta, &template.Spec), presentIn(&template.Spec, s.recorded()))
}

// startedWithout tells whether a pod was made from a template that lacked one of the values.
// Another amount is no sign of that, as an autoscaler may have set it.
func startedWithout(pod *corev1.Pod, values []value) bool {
	preset := presetIn(pod)
	return slices.ContainsFunc(values, func(v value) bool {
		return v.amountIn(&pod.Spec) == nil || slices.ContainsFunc(preset, v.sameSpot)
	})
}
