package plan

import (
	"cmp"
	"fmt"
	"slices"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// historyLimit is how many revisions, templates and pruned builds are remembered. A Deployment keeps 10 old revisions.
const historyLimit = 16

var (
	holdStates = []v1alpha1.State{
		v1alpha1.StateRolledBack, v1alpha1.StateReverted, v1alpha1.StateNotDelivered, v1alpha1.StateFailed, v1alpha1.StateWaiting,
	}
	phases = []v1alpha1.RolloutPhase{v1alpha1.RolloutDelivering, v1alpha1.RolloutRollingBack, v1alpha1.RolloutReplacing}
)

// CheckRecord fails for a record that the operator would not have written.
func CheckRecord(record *v1alpha1.ImageRecord) error {
	if record == nil {
		return nil
	}
	for _, saved := range record.Images {
		if err := cmp.Or(checkBuilds(saved.Image, buildsIn(&saved)), checkHold(saved.Hold)); err != nil {
			return err
		}
		if saved.SetAside != nil {
			if err := cmp.Or(checkBuild(saved.Image, saved.SetAside.Build), checkHold(&saved.SetAside.Hold)); err != nil {
				return err
			}
		}
	}
	return cmp.Or(checkRollout(record.Rollout), checkRollout(record.Probation))
}

func buildsIn(saved *v1alpha1.FollowedImage) []string {
	builds := append(KnownBuilds(saved), saved.Target)
	for _, known := range saved.Pruned {
		builds = append(builds, known.Build)
	}
	for _, c := range saved.Candidates {
		builds = append(builds, c.Build)
	}
	for _, h := range saved.Health {
		builds = append(builds, h.Build)
	}
	if saved.Waiting != nil {
		builds = append(builds, saved.Waiting.Build)
	}
	return builds
}

func checkHold(hold *v1alpha1.ImageHold) error {
	if hold != nil && !slices.Contains(holdStates, hold.State) {
		return fmt.Errorf("%.40q is no reason to hold a build back", hold.State)
	}
	return nil
}

func checkRollout(r *v1alpha1.ImageRollout) error {
	if r == nil {
		return nil
	}
	if !slices.Contains(phases, r.Phase) {
		return fmt.Errorf("%.40q is not a phase of a rollout", r.Phase)
	}
	for _, change := range r.Changes {
		if err := checkBuilds(change.Image, nonEmpty(change.From, change.To)); err != nil {
			return err
		}
	}
	return nil
}

func checkBuilds(written string, builds []string) error {
	for _, build := range builds {
		if err := checkBuild(written, build); err != nil {
			return err
		}
	}
	return nil
}

func nonEmpty(builds ...string) []string {
	return slices.DeleteFunc(builds, func(build string) bool { return build == "" })
}

// InProgressFor names the policy whose slot a workload holds, as namespace/name, or returns "".
func InProgressFor(spec *v1alpha1.WorkloadRecordSpec) string { return slotHolder(spec.Images) }

// slotHolder gives no slot to a damaged record, because nothing would ever free it.
func slotHolder(record *v1alpha1.ImageRecord) string {
	if record == nil || record.Rollout == nil || record.Rollout.SlotReleased || CheckRecord(record) != nil {
		return ""
	}
	return record.Rollout.Policy
}

func savedImage(record *v1alpha1.ImageRecord, written string) *v1alpha1.FollowedImage {
	if record != nil {
		if i := slices.IndexFunc(record.Images, func(m v1alpha1.FollowedImage) bool { return m.Image == written }); i >= 0 {
			return &record.Images[i]
		}
	}
	return nil
}

// compact returns nil for a record with nothing to keep.
func compact(record *v1alpha1.ImageRecord) *v1alpha1.ImageRecord {
	record.Images = slices.DeleteFunc(record.Images, func(m v1alpha1.FollowedImage) bool { return m.Target == "" })
	if len(record.Images) == 0 {
		return nil
	}
	if record.Rollout == nil {
		record.JudgingUntil = nil
	}
	return record
}

func appendBounded[T any](list []T, item T) []T {
	list = append(list, item)
	return list[max(0, len(list)-historyLimit):]
}
