package plan

import (
	"cmp"
	"slices"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// Builds is what a record says about one image of a workload, for the plugin.
type Builds struct {
	// Running is "" until a pod has been seen. While a rollout has not been verified, it is the build from before.
	Running string
	// Coming lists the builds that are being delivered, wait or have been refused, each with its state.
	Coming []v1alpha1.WaitingBuild
	// Earlier lists the builds that the hold annotation can return to, the newest first.
	Earlier []string
}

// BuildsOf takes an entry of a record that has passed CheckRecord.
func BuildsOf(record *v1alpha1.ImageRecord, saved *v1alpha1.FollowedImage) (b Builds) {
	known := KnownBuilds(saved)
	if len(known) > 0 {
		b.Running = known[len(known)-1]
	}
	add := func(build string, state v1alpha1.State) {
		listed := slices.ContainsFunc(b.Coming, func(w v1alpha1.WaitingBuild) bool { return digestOf(w.Build) == digestOf(build) })
		if !listed && digestOf(build) != digestOf(b.Running) {
			b.Coming = append(b.Coming, v1alpha1.WaitingBuild{Build: build, State: state})
		}
	}
	if r := record.Rollout; r != nil {
		for _, change := range changedBuilds(r.Changes) {
			switch {
			case change.Image != saved.Image:
			case r.Phase == v1alpha1.RolloutDelivering:
				b.Running = cmp.Or(saved.Good, change.From)
				add(change.To, v1alpha1.StateUpdating)
			default:
				b.Running = cmp.Or(change.To, saved.Good)
			}
		}
	}
	if saved.Hold != nil {
		add(saved.Target, saved.Hold.State)
	}
	if saved.Waiting != nil {
		add(saved.Waiting.Build, saved.Waiting.State)
	}
	if saved.DueSince != nil {
		add(saved.Target, v1alpha1.StateWaiting)
	}
	for _, build := range slices.Backward(known) {
		same := func(other string) bool { return digestOf(other) == digestOf(build) }
		if !same(b.Running) && !slices.ContainsFunc(b.Earlier, same) &&
			!slices.ContainsFunc(b.Coming, func(w v1alpha1.WaitingBuild) bool { return same(w.Build) }) {
			b.Earlier = append(b.Earlier, build)
		}
	}
	return b
}

// Approvable lists the builds that an approval can let through.
func Approvable(saved *v1alpha1.FollowedImage) (builds []string) {
	for _, c := range candidatesOf(saved) {
		builds = append(builds, c.Build)
	}
	return builds
}

// IsHeld tells whether a workload's annotations ask for a hold.
func IsHeld(annotations map[string]string) bool { return parseHoldRequest(annotations).active }
