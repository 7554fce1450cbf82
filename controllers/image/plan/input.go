package plan

import (
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Input is everything that one policy's plan for one workload depends on.
type Input struct {
	Now      time.Time
	Workload *workload.Workload
	// Record has passed CheckRecord. It may be nil.
	Record *v1alpha1.ImageRecord
	State  State
	// HasWebhook is false for an install without the pod webhook.
	HasWebhook bool
	// WatchingSince is when the operator last began to see the cluster. No earlier time counts against an image.
	WatchingSince time.Time
	// Frozen is true while a freeze covers the workload.
	Frozen bool
	// Outage is what Policy knows about a shared outage among its workloads.
	Outage diagnosis.Outage
	// TracksHealth is true if another policy or a receiver may ask which builds Policy has proven.
	TracksHealth bool
	// WantsHints is true for the plugin, which may make requests that the operator saves itself.
	WantsHints bool

	// Policy is set by Assignment.InputFor.
	Policy *Policy
	// Answers may start empty: see Plan.Queries.
	Answers map[Query]Answer
	// AtMaxConcurrent is true once the executor has said that the policy is at its limit.
	AtMaxConcurrent bool
	// AtMaxDisruptions is true once it has said the same of the operator.
	AtMaxDisruptions bool

	// images are those that Policy follows.
	images []templateImage
	// lastEdit is the edit that was written earlier in this reconciliation, if any.
	lastEdit *templateEdit
}

// AfterWait returns the input for the next plan, once the executor has not admitted a plan's first action.
func (in Input) AfterWait(status action.Status) Input {
	in.Frozen = in.Frozen || status == action.Frozen
	in.AtMaxConcurrent = in.AtMaxConcurrent || status == action.AtMaxConcurrent
	in.AtMaxDisruptions = in.AtMaxDisruptions || status == action.AtMaxDisruptions
	return in
}

// AfterPatch returns the input for the next plan, given the workload as p's patch left it.
// It fails if the template's pins are now damaged.
func (in Input) AfterPatch(p Plan, patched *workload.Workload) (Input, error) {
	followed := in.images
	images, err := templateImages(patched)
	in.Workload, in.lastEdit, in.State = patched, p.edit, in.State.afterOwnPatch(patched)
	in.images = filter.Keep(images, func(image templateImage) bool { return indexOfImage(followed, image.written) >= 0 })
	return in, err
}
