package plan

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/text"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// oomKillTTL is how long an OOM kill is reported. A pod's status shows its last one for as long as the pod exists.
const oomKillTTL = 24 * time.Hour

// oomKills holds the default limits of one policy at which containers were lately OOM-killed.
type oomKills struct {
	limits []value
	// firstExpiry is when one of the kills stops being reported.
	firstExpiry time.Time
}

func findOOMKills(p *Policy, in Input, history patchHistory) (found oomKills) {
	for _, pod := range in.Workload.Pods {
		kills := workload.OOMKills(pod)
		if len(kills) == 0 {
			continue
		}
		for _, v := range givenBy(p, mergeValues(annotatedDefaults(&pod.ObjectMeta, &pod.Spec), presentIn(&pod.Spec, history.recordedValues()))) {
			at, killed := kills[v.container]
			if expiry := at.Add(oomKillTTL); killed && v.resource == corev1.ResourceMemory && v.kind == limit && in.Now.Before(expiry) {
				found.limits, found.firstExpiry = mergeValues(found.limits, []value{v}), deadline.Earliest(found.firstExpiry, expiry)
			}
		}
	}
	return found
}

func (k oomKills) String() string {
	var parts []string
	for _, v := range k.limits {
		parts = append(parts, fmt.Sprintf("%s was OOM-killed at a memory limit of %s", v.container, formatAmount(&v.amount)))
	}
	return "Container " + joinFirstFew(parts) + ". That limit is this policy's default: raise it, or set one in the workload's manifest, and then replace the pods"
}

// addOOMKills makes the policy Degraded.
func (o *outcome) addOOMKills(kills oomKills) {
	if len(kills.limits) > 0 {
		o.State, o.Cause, o.NeedsAttention = v1alpha1.StateFailed, v1alpha1.CauseOutOfMemory, true
		o.Message, o.requeueAt = text.Sentences(kills.String(), o.Message), deadline.Earliest(o.requeueAt, kills.firstExpiry)
	}
}

// reportOOMKills adds a warning to the workload's history, which also notifies. The history keeps it from being repeated within a day.
func (p *Plan) reportOOMKills(in Input, history patchHistory) {
	for _, by := range in.Policies {
		kills := findOOMKills(by, in, history)
		if len(kills.limits) == 0 || !by.Acts() || in.Record.History != nil && slices.ContainsFunc(*in.Record.History, func(entry v1alpha1.HistoryEntry) bool {
			return entry.Action == v1alpha1.ReasonDefaultLimitTooLow && entry.Policy == by.Key.String() && in.Now.Sub(entry.Time.Time) < oomKillTTL
		}) {
			continue
		}
		report := updateRecord(in, by, "a default limit got a container OOM-killed", in.Record.Resources)
		report.Events = []action.Event{action.Warning(v1alpha1.ReasonDefaultLimitTooLow, "%s", kills).As(action.Step{
			Action: v1alpha1.ReasonDefaultLimitTooLow, Result: v1alpha1.ResultNoticed, Cause: v1alpha1.CauseOutOfMemory, Warning: true,
		})}
		p.Actions = append(p.Actions, report)
	}
}
