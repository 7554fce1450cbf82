package plan

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Sampling says what to read from the metrics API for one workload. It holds enough to judge a reading without making a plan.
type Sampling struct {
	// Pods names the running pods to read. With none, the metrics API is not called for the workload.
	Pods []string

	containers []sampledContainer
	// policies holds those that depend on the readings.
	policies Policies
	// startedAt is when the oldest of the pods started.
	startedAt time.Time
	// savedAt is that of the stored record.
	savedAt time.Time
}

type sampledContainer struct {
	name string
	// after holds the measured.after of each rule that measures the container.
	after []time.Duration
	// limits holds the default memory limits that the container might get, in bytes.
	limits []int64
	// storedUse is the use above one of those limits that the record has, or 0.
	storedUse int64
}

// SamplingOf returns what the workload's policies need to know. It ignores in.Sampling and in.Readings.
func SamplingOf(in Input) Sampling {
	var s Sampling
	if in.Usage != nil && in.Usage.SavedAt != nil {
		s.savedAt = in.Usage.SavedAt.Time
	}
	w := in.Workload
	// A pod with no controller has no successor that could gain from a reading.
	if w.GroupKind() == workload.Pod || w.Terminating || isFinishedJob(w) {
		return s
	}
	for _, name := range containerNames(in) {
		c := sampledContainer{name: name, storedUse: storedMemoryUse(in.Usage, name)}
		for _, p := range in.Policies {
			if c.addRuleOf(p, in) && !slices.Contains(s.policies, p) {
				s.policies = append(s.policies, p)
			}
		}
		if len(c.after)+len(c.limits) > 0 && len(s.containers) < v1alpha1.MaxUsageContainers {
			s.containers = append(s.containers, c)
		}
	}
	if len(s.policies) > 0 {
		running := filter.Keep(w.Pods, isRunning)
		s.Pods = podNames(running)
		for _, pod := range running {
			s.startedAt = deadline.Earliest(s.startedAt, cmp.Or(pod.Status.StartTime, &pod.CreationTimestamp).Time)
		}
	}
	return s
}

func isRunning(pod *corev1.Pod) bool {
	return workload.Active(pod) && pod.Status.Phase == corev1.PodRunning
}

func podNames(pods []*corev1.Pod) []string {
	names := make([]string, len(pods))
	for i, pod := range pods {
		names[i] = pod.Name
	}
	return names
}

// lastingContainers returns the containers that keep running, which are the only ones that the metrics API reports.
func lastingContainers(spec *corev1.PodSpec) []*corev1.Container {
	all, inits := workload.Containers(spec), len(spec.InitContainers)
	return append(filter.Keep(all[:inits], isSidecar), all[inits:]...)
}

// addRuleOf adds what a policy has for the container, and tells whether the policy needs readings of it.
func (c *sampledContainer) addRuleOf(p *Policy, in Input) (needed bool) {
	r, found := p.Rules.find(c.name)
	if !found || p.Stall != nil || in.Policies.SupersededBy(p, hasRuleFor(c.name)) != nil {
		return false
	}
	if r.measured != nil {
		c.after, needed = append(c.after, r.measured.after), true
	}
	fixed := r.defaults.Limits.Memory().Value()
	if fixed <= 0 || !leftToDefaults(in.Workload, value{container: c.name, resource: corev1.ResourceMemory, kind: limit}) {
		return needed
	}
	// A limit that CrashLoopPolicy has raised stays within that policy's max. Leaving the default out would lift that bound.
	if c.storedUse == 0 && slices.ContainsFunc(in.Workload.Pods, func(pod *corev1.Pod) bool { return diagnosis.LimitRaised(pod, c.name) }) {
		return needed
	}
	current := r.defaultsFor(in.DefaultsInput, c.name).Limits
	c.limits = append(c.limits, fixed, current.Memory().Value())
	return needed || c.storedUse > 0 || slices.ContainsFunc(in.Workload.Pods, func(pod *corev1.Pod) bool {
		own := diagnosis.MemoryLimit(pod, c.name)
		return workload.Active(pod) && diagnosis.ContainerOf(pod, c.name) != nil && (own == 0 || own > fixed)
	})
}

// containerNames lists the lasting containers that can get defaults. It includes those that only the record knows, because an
// injected sidecar is not seen while the workload has no pod.
func containerNames(in Input) (names []string) {
	add := func(name string) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	addSpec := func(spec *corev1.PodSpec) {
		for _, c := range lastingContainers(spec) {
			if !hasPodLevelResources(spec) {
				add(c.Name)
			}
		}
	}
	if in.Workload.Template != nil {
		addSpec(&in.Workload.Template.Spec)
	}
	for _, pod := range in.Workload.Pods {
		addSpec(&pod.Spec)
	}
	if in.Usage != nil && len(in.Workload.Pods) == 0 {
		for _, use := range in.Usage.AboveLimit {
			add(use.Container)
		}
	}
	return names
}

// leftToDefaults tells whether the workload's author has left a field unset. A limit counts as a request too, as Kubernetes copies it.
// For a container that the template lacks, the newest pod tells.
func leftToDefaults(w *workload.Workload, field value) bool {
	ownLimit := field
	ownLimit.kind = limit
	if w.Template != nil && field.listIn(&w.Template.Spec) != nil {
		return field.amountIn(&w.Template.Spec) == nil && ownLimit.amountIn(&w.Template.Spec) == nil
	}
	pod := workload.Newest(w.Pods)
	return pod == nil || field.amountIn(&pod.Spec) == nil || slices.ContainsFunc(annotatedDefaults(&pod.ObjectMeta, &pod.Spec), field.sameField)
}
