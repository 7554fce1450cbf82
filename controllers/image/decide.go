package image

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// cacheLag is the longest that a cached workload is thought to trail its record.
const cacheLag = time.Minute

// world answers what a decision cannot see in the workload. It changes nothing, and never waits for a registry.
type world interface {
	// target asks what a rule makes of an image's tag. Each answer is Pending until checked at notBefore or later.
	target(image imageinfo.Image, r *rule, notBefore time.Time) imageinfo.Answer
	exists(image imageinfo.Image, digest string, notBefore time.Time) imageinfo.Answer
	compare(image imageinfo.Image, id, digest string, platform imageinfo.Platform) imageinfo.Answer
	// platform is empty if it is not known.
	platform(node string) imageinfo.Platform
	onePlatform() bool
	// blocks lists the other workloads in which a digest has failed.
	blocks(key blockKey) []block
	hasRecord(uid types.UID) bool
	// lastWriter names who last changed the template, if that is known to be no earlier than since.
	lastWriter(since time.Time) string
}

// block is a failure in another workload.
type block struct {
	source types.UID
	where  string
	since  time.Time
}

// situation is all that one policy's decision about one workload rests on.
type situation struct {
	now      time.Time
	policy   *entry
	workload *workload.Workload
	uses     []use
	// record has been checked. It may be nil.
	record *v1alpha1.ImageRecord
	world  world
	// asked is when a person last called for a check.
	asked time.Time
	// noSlot is true once the policy is known to be at maxConcurrent.
	noSlot bool
	// refused is true if the last patch of the template failed.
	refused bool
	// noAdmission is true for an install without the pod webhook.
	noAdmission bool
}

// plan is carried out in order: the record is saved before any action.
type plan struct {
	record   *v1alpha1.ImageRecord
	events   []action.Event
	edit     *edit
	removals []removal
	// needsSlot is true if the record's rollout may start only within maxConcurrent.
	needsSlot bool
	// skipSteps has an Argo Rollout promoted fully.
	skipSteps bool
	// ownPins makes the operator an owner of pins that someone else has written.
	ownPins bool
	outcome policy.Outcome
	wake    time.Time
	// deliveredIn is set when a delivery is verified: the time since its digest was first seen.
	deliveredIn time.Duration
}

type removal struct {
	pod *corev1.Pod
	// evict respects disruption budgets, for a pod that may be serving.
	evict bool
	why   string
}

// followed is an image, and what a decision has found out about it.
type followed struct {
	use
	rule   *rule
	memory *v1alpha1.FollowedImage
	// runs are in active pods. evidence holds those that say what the workload runs.
	runs, evidence []run

	answer imageinfo.Answer
	// unsure is true while an answer is missing, or is err. behind and outdated then mean nothing.
	unsure bool
	err    *imageinfo.Error
	// behind is true if only a delivery will bring the workload to the target.
	behind bool
	// outdated is how many containers do not run the target.
	outdated int
	// confirmAfter is the last time at which a pod may have pulled something newer than the answer.
	confirmAfter time.Time
}

type decision struct {
	situation
	settings
	plan
	// record is the decision's own copy.
	record   *v1alpha1.ImageRecord
	images   []*followed
	active   []*corev1.Pod
	revision string
	compared map[comparison]imageinfo.Answer
	// pending is true if an answer is on its way.
	pending bool
	// waiting says what a delivery waits for.
	waiting string
}

// decide works out what a policy does about a workload now. It changes nothing that it is given.
func decide(s situation) plan {
	if s.record != nil && s.record.Generation > s.workload.TemplateOwner().Object.GetGeneration() && s.now.Sub(s.record.Written.Time).Abs() < cacheLag {
		// This copy is from before the last patch, and would pass for someone's undo.
		return plan{record: s.record, outcome: say(v1alpha1.StateUpdating, "Its template has just been written"), wake: s.now.Add(judgeInterval)}
	}
	d := newDecision(s)
	d.noteApplied()
	for _, img := range d.images {
		d.noteRevert(img)
		d.keepUndo(img)
		d.noteRetry(img)
		d.lookUp(img)
	}
	for _, img := range d.images {
		d.examine(img)
	}
	d.judge()
	d.deliver()
	d.replace()
	d.outcome = d.report()
	d.plan.record = compact(d.record)
	return d.plan
}

func newDecision(s situation) *decision {
	d := &decision{
		situation: s, settings: s.policy.Rules, record: &v1alpha1.ImageRecord{},
		active: where(s.workload.Pods, workload.Active), revision: currentRevision(s.workload), compared: map[comparison]imageinfo.Answer{},
	}
	if s.record != nil {
		d.record = s.record.DeepCopy()
	}
	for _, u := range s.uses {
		if memoryOf(d.record, u.written) == nil {
			d.record.Images = append(d.record.Images, v1alpha1.FollowedImage{Image: u.written, Pin: u.pin})
		}
	}
	for _, u := range s.uses {
		runs := runsOf(s.workload, u)
		img := &followed{use: u, rule: d.ruleFor(u.image), memory: memoryOf(d.record, u.written)}
		img.runs = where(runs, func(r run) bool { return workload.Active(r.pod) })
		img.evidence = where(runs, func(r run) bool {
			return r.id() != "" && s.policy.Covers(r.pod) && (d.isCronJob() || workload.Active(r.pod))
		})
		if d.isCronJob() {
			img.evidence = img.evidence[max(0, len(img.evidence)-1):]
		}
		d.images = append(d.images, img)
	}
	return d
}

func (d *decision) isCronJob() bool { return d.workload.GroupKind() == workload.CronJob }

func (d *decision) isCurrent(revision string) bool { return d.revision == "" || revision == d.revision }

// image returns nil for an image that the policy does not follow.
func (d *decision) image(written string) *followed {
	for _, img := range d.images {
		if img.written == written {
			return img
		}
	}
	return nil
}

// rollout returns this policy's action under way, or nil.
func (d *decision) rollout() *v1alpha1.ImageRollout {
	if r := d.record.Rollout; r != nil && r.Policy == d.policy.Key.String() {
		return r
	}
	return nil
}

func (d *decision) wakeAt(at time.Time) { d.wake = deadline.Earliest(d.wake, at) }

func (d *decision) announce(reason, format string, args ...any) {
	d.events = append(d.events, action.Event{Reason: reason, Message: fmt.Sprintf(format, args...)})
}

func (d *decision) warn(reason, message string) {
	d.events = append(d.events, action.Event{Reason: reason, Message: message, Warning: true})
}
