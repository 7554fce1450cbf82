package plan

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// rolloutTimeout is how long a rollout may take before it is reported as Failed. It is a Deployment's default progress deadline.
const rolloutTimeout = 10 * time.Minute

// templateOutcome returns the outcome of a policy that has writeTo: Template.
func templateOutcome(p *Policy, in Input, history patchHistory) outcome {
	w := in.Workload
	if why := w.Unwritable(); why != "" {
		lacksDefaults := func(spec *corev1.PodSpec) bool {
			return len(newDefaulter(in.DefaultsInput, spec, v1alpha1.WriteToTemplate, p).choose(spec).of(p).added) > 0
		}
		if !slices.ContainsFunc(podSpecs(p, w), lacksDefaults) {
			return newOutcome(v1alpha1.StateComplete, "")
		}
		return newOutcome(v1alpha1.StateUnsupported, "It lacks defaults, but %s: use writeTo: Pods for it", why)
	}
	d := newDefaulter(in.DefaultsInput, &w.Template.Spec, v1alpha1.WriteToTemplate, p)
	missing, given := d.choose(&w.Template.Spec).of(p), givenBy(p, history.defaultsInTemplate())
	var o outcome
	switch values, wait := describeValues(missing.added), findImageWait(in); {
	case values == "":
		o = rolloutOutcome(p, in, history.record, given)
	case enforced(p) && history.keepsBeingUndone(missingFromTemplate(in)):
		o = newOutcome(v1alpha1.StateConflict, "Something keeps taking the defaults out of its template, as a GitOps tool does, or an apply of"+
			" a manifest with nothing after \"resources:\". Put them in its manifest or use writeTo: Pods; to try again, set %s. It lacks %s", v1alpha1.RetryAnnotation, values)
		o.NeedsAttention, o.Findings = true, []policy.Finding{{Condition: v1alpha1.ConditionConflicting, Reason: v1alpha1.ReasonPatchUndone}}
	case !p.Acts():
		o = newOutcome(v1alpha1.StateWouldChange, "Would write into the template %s", values)
		o.Amounts = corev1.ResourceList{}
		addPerPod(o.Amounts, d.addedRequests(&w.Template.Spec, missing.added), w.Replicas)
	case wait != nil:
		o = newOutcome(v1alpha1.StateQueued, "%s. Then it gets %s", wait, values)
		o.requeueAt = wait.until
	case in.Frozen:
		o = newOutcome(v1alpha1.StateQueued, "It waits for the freeze to end, to get %s", values)
	case in.awaitsReadings(p):
		o = newOutcome(v1alpha1.StateQueued, "It waits for the metrics API to say what its pods use, to get %s", values)
	case in.atMaxDisruptions:
		o = newOutcome(v1alpha1.StateQueued, "It waits for its turn under the operator's --max-disruptions, to get %s", values)
	default:
		o = newOutcome(v1alpha1.StateQueued, "It waits for its turn under maxConcurrent, to get %s", values)
	}
	o.leftOut = missing.leftOut
	o.cappingLimits, _ = in.Autoscaler.splitCappingLimits(&w.Template.Spec, given)
	return o
}

// rolloutOutcome returns the outcome for a template that lacks nothing. given holds the policy's defaults in the template.
func rolloutOutcome(p *Policy, in Input, record *v1alpha1.ResourceRecord, given []value) outcome {
	values := describeValues(given)
	if values == "" && (record == nil || record.Slot != p.Key.String()) {
		return newOutcome(v1alpha1.StateComplete, "")
	}
	values = cmp.Or(values, "the defaults")
	if record != nil && record.Slot != "" {
		o := newOutcome(v1alpha1.StateAwaitingRestart, "It is rolling out %s", values)
		if o.requeueAt = record.PatchedAt.Add(rolloutTimeout); !in.Now.Before(o.requeueAt) {
			o = newOutcome(v1alpha1.StateFailed, "The rollout that began at %s has not finished, and counts against maxConcurrent until it has."+
				" Look at its pods, or opt it out. Its template has %s", text.Time(record.PatchedAt.Time), values)
			o.NeedsAttention = true
		}
		return o
	}
	older := filter.Keep(activePods(p, in.Workload), func(pod *corev1.Pod) bool { return startedWithout(pod, given) })
	if len(older) > 0 {
		return newOutcome(v1alpha1.StateAwaitingRestart, "%s started without the defaults. Its template has %s", countPods(older), values)
	}
	return newOutcome(v1alpha1.StateDefaulted, "Its template has %s", values)
}

// startedWithout tells whether a pod was made from a template that lacked one of the values.
// A different amount does not count, because an autoscaler may have set it.
func startedWithout(pod *corev1.Pod, values []value) bool {
	fromLimitRanger := setByLimitRanger(pod)
	return slices.ContainsFunc(values, func(v value) bool {
		return v.amountIn(&pod.Spec) == nil || slices.ContainsFunc(fromLimitRanger, v.sameField)
	})
}
