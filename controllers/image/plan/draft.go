package plan

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// draft is a plan in the making. The steps of Decide read its first group of fields, and fill in the second.
type draft struct {
	now                               time.Time
	entry                             *Policy
	rules                             *Rules
	workload                          *workload.Workload
	holdRequest                       holdRequest
	hasWebhook, frozen, tracksHealth  bool
	atMaxConcurrent, atMaxDisruptions bool
	watchingSince                     time.Time
	outage                            diagnosis.Outage
	activePods                        []*corev1.Pod
	// revision is the one that the workload's controller is moving to, or "" if it is not known.
	revision string
	images   []*followedImage
	queries  queries

	// record is a copy of the input's, and becomes the next record.
	record   *v1alpha1.ImageRecord
	state    State
	events   []action.Event
	edit     *templateEdit
	removals []podRemoval
	// needsSlot is true if the record's rollout may start only within maxConcurrent.
	needsSlot bool
	// promote has an Argo Rollout skip its remaining steps.
	promote bool
	// ownPins makes the operator a field manager of pins that someone else has written.
	ownPins bool
	// pending is true if a registry's answer is on its way.
	pending bool
	// waitsFor says what a delivery waits for.
	waitsFor string
	// waitCause is set if it waits because of a failure.
	waitCause   v1alpha1.Cause
	requeueAt   time.Time
	deliveredIn time.Duration
}

func newDraft(in Input) *draft {
	d := &draft{
		now: in.Now, entry: in.Policy, rules: &in.Policy.Rules, workload: in.Workload, hasWebhook: in.HasWebhook,
		frozen: in.Frozen && in.Policy.Acts(), atMaxConcurrent: in.AtMaxConcurrent, atMaxDisruptions: in.AtMaxDisruptions,
		activePods: filter.Keep(in.Workload.Pods, workload.Active), revision: currentRevision(in.Workload), queries: queries{answers: in.Answers},
		record: &v1alpha1.ImageRecord{}, state: in.State.observe(in.Workload, in.Policy, in.Now), watchingSince: in.WatchingSince, outage: in.Outage,
		tracksHealth: in.TracksHealth, holdRequest: parseHoldRequest(in.Workload.Object.GetAnnotations()),
	}
	if in.Record != nil {
		d.record = in.Record.DeepCopy()
	}
	// All entries are added first, because the images hold pointers into the slice.
	for _, image := range in.images {
		if savedImage(d.record, image.written) == nil {
			d.record.Images = append(d.record.Images, v1alpha1.FollowedImage{Image: image.written, Pin: image.pin})
		}
	}
	for _, image := range in.images {
		d.images = append(d.images, newFollowedImage(d, image))
	}
	return d
}

// followed returns nil for an image that the policy does not follow.
func (d *draft) followed(written string) *followedImage {
	for _, img := range d.images {
		if img.written == written {
			return img
		}
	}
	return nil
}

// rollout returns the policy's rollout in progress, or nil.
func (d *draft) rollout() *rollout {
	if r := d.record.Rollout; r != nil && r.Policy == d.entry.Key.String() {
		return &rollout{d, r}
	}
	return nil
}

func (d *draft) isCronJob() bool { return d.workload.GroupKind() == workload.CronJob }

func (d *draft) isCurrent(revision string) bool { return d.revision == "" || revision == d.revision }

// whyPaused says why the workload's template is not to be written now, or returns "".
func (d *draft) whyPaused() string {
	switch w := d.workload; {
	case w.Paused && d.isCronJob():
		return "it is suspended: resume it"
	case w.Paused:
		return "it is paused: resume it"
	case w.Replicas == 0 && !d.isCronJob():
		return "it is scaled to zero: it is updated once it has pods"
	}
	return ""
}

// cannotPin is true if a pin would have no effect, because no webhook would apply it.
func (d *draft) cannotPin() bool { return !d.hasWebhook && d.rules.writeTo == v1alpha1.WriteToPods }

func (d *draft) requeueBy(at time.Time) { d.requeueAt = deadline.Earliest(d.requeueAt, at) }

func (d *draft) addEvent(event action.Event) { d.events = append(d.events, event) }
