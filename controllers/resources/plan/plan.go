// Package plan makes the decisions of ResourceDefaultPolicy: which defaults a new pod gets, when a workload's template
// is patched, what is kept of its use, and what each policy's status says about the workload. It is pure: it reads only its arguments,
// and makes no request.
package plan

import (
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// DefaultsInput is everything that decides which defaults a pod or a pod template gets. Admission needs no more than this.
type DefaultsInput struct {
	// Policies are those that select the workload.
	Policies Policies
	// LimitRanges are those of the workload's namespace.
	LimitRanges []*corev1.LimitRange
	// Autoscaler is nil unless a VerticalPodAutoscaler is known to set the workload's requests.
	Autoscaler *Autoscaler
	// HorizontalAutoscalers are those that scale the workload, by name. They are read only for a policy that Measures.
	HorizontalAutoscalers []*autoscalingv2.HorizontalPodAutoscaler
	// AutoscalerErr and HorizontalErr say why the vertical and the horizontal autoscalers could not be read.
	AutoscalerErr, HorizontalErr error
	// Usage is the section of the workload's record, or nil.
	Usage *v1alpha1.UsageRecord
	Now   time.Time
}

// Input is everything that the decisions about one workload depend on.
type Input struct {
	DefaultsInput
	// Sampling comes from SamplingOf, and Readings are the answers to it so far.
	Sampling Sampling
	Readings Readings

	Workload *workload.Workload
	// Record is the workload's stored record. It is nil if the record could not be read, and then nothing is saved or patched.
	Record *v1alpha1.WorkloadRecordSpec
	// State comes from the workload's previous Plan.
	State State
	// NamespaceChangedAt is the last known change to the namespace's labels, LimitRanges or autoscalers.
	NamespaceChangedAt time.Time

	// Frozen is true while a freeze covers the workload.
	Frozen bool
	// ReadOnly is true in the plugin, which reports the record as it is stored.
	ReadOnly bool
	// StartedAt is when the operator started, to the second.
	StartedAt time.Time

	// atMaxDisruptions is true once the executor has said that the operator is at its limit.
	atMaxDisruptions bool
}

// Plan is what to do to one workload, and what to report about it.
type Plan struct {
	// Actions are executed in order. If there is a template patch, it is the last one.
	Actions []action.Action
	// Result has an outcome for each policy that is not stalled.
	Result policy.TargetResult
	// Refusal is the API server's answer to the last patch, for as long as the next attempt has to wait.
	Refusal error
	// State goes into the workload's next Input.
	State State

	patch *templatePatch
	// usage is the record's section once the actions have saved it.
	usage *v1alpha1.UsageRecord
}

// Decide returns the plan for one workload. If that plan PatchesTemplate, pass the result of its actions to AfterPatch.
func Decide(in Input) Plan {
	p := Plan{State: in.State.withPolicies(in.Policies, in.Now)}
	p.reportDefaultedPods(in)
	p.usage = p.planUsage(in)
	in.Usage = p.usage
	history := loadHistory(in)
	if in.Record != nil && !in.ReadOnly {
		p.reportOOMKills(in, history)
		history = p.planTemplate(in, history)
	}
	p.setOutcomes(in, history)
	return p
}

// PatchesTemplate tells whether the plan's last action patches the workload's template.
func (p Plan) PatchesTemplate() bool {
	return p.patch != nil
}
