package record

import "shipkeeper.dev/shipkeeper/api/v1alpha1"

// Working names the policies of a kind, as namespace/name, that have work under way on the workload.
func (r *Record) Working(kind string) []string {
	var policies []string
	switch spec := &r.Spec; {
	case kind == v1alpha1.KindImageWatch && spec.Images != nil:
		for _, rollout := range []*v1alpha1.ImageRollout{spec.Images.Rollout, spec.Images.Probation} {
			if rollout != nil {
				policies = append(policies, rollout.Policy)
			}
		}
	case kind == v1alpha1.KindCrashLoopPolicy && spec.CrashLoop != nil && spec.CrashLoop.Attempt != nil:
		policies = append(policies, spec.CrashLoop.Attempt.Policy)
	case kind == v1alpha1.KindResourceDefaultPolicy && spec.Resources != nil && spec.Resources.Slot != "":
		policies = append(policies, spec.Resources.Slot)
	}
	return policies
}
