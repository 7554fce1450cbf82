package image

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// history is how many revisions, templates and pruned builds are remembered. A Deployment keeps 10 old revisions.
const history = 16

var (
	holdStates = []v1alpha1.State{
		v1alpha1.StateRolledBack, v1alpha1.StateReverted, v1alpha1.StateNotDelivered, v1alpha1.StateFailed, v1alpha1.StateWaiting,
	}
	phases = []v1alpha1.RolloutPhase{v1alpha1.RolloutDelivering, v1alpha1.RolloutRollingBack, v1alpha1.RolloutReplacing}
)

// checkRecord fails for a record that the operator would not have written.
func checkRecord(record *v1alpha1.ImageRecord) error {
	if record == nil {
		return nil
	}
	for _, memory := range record.Images {
		builds := []string{memory.Target}
		for _, known := range slices.Concat(memory.Revisions, memory.Pruned) {
			builds = append(builds, known.Build)
		}
		if err := checkBuilds(memory.Image, append(builds, given(memory.Pin, memory.Good)...)); err != nil {
			return err
		}
		if memory.Hold != nil && !slices.Contains(holdStates, memory.Hold.State) {
			return fmt.Errorf("%.40q is no reason to hold a build back", memory.Hold.State)
		}
	}
	return cmp.Or(checkRollout(record.Rollout), checkRollout(record.Probation))
}

func checkRollout(r *v1alpha1.ImageRollout) error {
	if r == nil {
		return nil
	}
	if !slices.Contains(phases, r.Phase) {
		return fmt.Errorf("%.40q is not a phase of a rollout", r.Phase)
	}
	for _, change := range r.Changes {
		if err := checkBuilds(change.Image, given(change.From, change.To)); err != nil {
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

func given(builds ...string) []string {
	return slices.DeleteFunc(builds, func(build string) bool { return build == "" })
}

// slotHolder gives no slot to a damaged record, as nothing would ever free it.
func slotHolder(spec *v1alpha1.WorkloadRecordSpec) string {
	if spec.Images == nil || spec.Images.Rollout == nil || spec.Images.Rollout.SlotReleased || checkRecord(spec.Images) != nil {
		return ""
	}
	return spec.Images.Rollout.Policy
}

// blockKey names a digest that a policy's workloads must not get.
type blockKey struct {
	policy, repository, digest string
}

func (k blockKey) String() string { return k.policy + " " + k.repository + "@" + k.digest }

type blockTimes map[blockKey]time.Time

// blocksIn returns what a record blocks for other workloads, and since when.
func blocksIn(stored *v1alpha1.WorkloadRecord) blockTimes {
	if stored == nil || stored.Spec.Images == nil {
		return nil
	}
	blocks := blockTimes{}
	for _, memory := range stored.Spec.Images.Images {
		if memory.Hold == nil || memory.Hold.BlocksFor == "" {
			continue
		}
		if target, err := imageinfo.ParseImage(memory.Target); err == nil {
			blocks[blockKey{memory.Hold.BlocksFor, target.Repository(), target.Digest}] = memory.Hold.Since.Time
		}
	}
	if len(blocks) > 0 && checkRecord(stored.Spec.Images) != nil {
		return nil
	}
	return blocks
}

func memoryOf(record *v1alpha1.ImageRecord, written string) *v1alpha1.FollowedImage {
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

// stored rounds a time as the API server does, so that a record that is read back equals the one that was saved.
func stored(t time.Time) metav1.Time {
	return metav1.NewTime(t.Truncate(time.Second))
}

func appendBounded[T any](list []T, item T) []T {
	list = append(list, item)
	return list[max(0, len(list)-history):]
}
