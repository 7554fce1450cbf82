package plan

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// reviewRaises drops the raised limits that no longer apply, and withdraws those for which there is no room.
// It returns a Pending pod that has a withdrawn limit and is to be deleted, or nil.
func reviewRaises(d *draft) *podHealth {
	if len(d.record.Memory) == 0 {
		return nil
	}
	newest := workload.Newest(filter.Keep(d.Workload.Pods, workload.Active))
	d.record.Memory = filter.Keep(d.record.Memory, func(r v1alpha1.RaisedLimit) bool {
		changed := newest != nil && diagnosis.MemoryLimit(newest, r.Container) != r.From && !diagnosis.LimitRaised(newest, r.Container)
		return d.policy.Rules.memory != nil && r.Settings == d.Workload.SettingsHash && !changed && (!d.retried || r.Withdrawn == nil)
	})
	for i := range d.record.Memory {
		r := &d.record.Memory[i]
		// The scheduler looks only at requests.
		pending := filter.Keep(d.pods, func(pod *podHealth) bool {
			spec := diagnosis.ContainerOf(pod.Pod, r.Container)
			return diagnosis.Unschedulable(pod.Pod) != nil && diagnosis.LimitRaised(pod.Pod, r.Container) && spec != nil && raisesRequest(spec)
		})
		if r.Withdrawn == nil {
			if why := whyNoRoom(d, pending); why != "" {
				r.Withdrawn = recordTime(d.Now)
				d.addEvents(action.Warning(reasonRaiseWithdrawn, "New pods no longer get %s, as %s", describeRaise(*r, d.policy.Rules), why))
			}
		}
		// Only pods from before the withdrawal are deleted, so this cannot loop.
		for _, pod := range pending {
			if r.Withdrawn != nil && pod.CreationTimestamp.Time.Before(r.Withdrawn.Add(diagnosis.AdmissionLag)) && r.Withdrawn.Sub(d.Now) < clockSkew {
				return pod
			}
		}
	}
	return nil
}

// whyNoRoom says why the pods with a raised limit have been unable to start for unschedulableTimeout, or returns "".
func whyNoRoom(d *draft, pending []*podHealth) string {
	for _, pod := range pending {
		at := schedulingDeadline(pod.Pod)
		if !d.Now.Before(at) {
			return "no node takes pod " + pod.Name
		}
		d.requeueBy(at)
	}
	// A pod counts against a quota until it has terminated.
	terminating := slices.ContainsFunc(d.Workload.Pods, func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil })
	if terminating {
		return ""
	}
	if found, refused := refusal(d); refused && strings.Contains(found.Evidence, "memory") && d.Now.Sub(d.lackingSince) >= unschedulableTimeout {
		return found.Evidence
	}
	return ""
}
