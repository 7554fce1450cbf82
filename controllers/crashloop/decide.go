package crashloop

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
)

// situation is all that one policy's decision about one workload rests on.
type situation struct {
	now time.Time
	// policy is the key of the policy that decides.
	policy string
	rules  *rules
	pods   []*patient
	// record is nil while there is nothing to remember.
	record       *v1alpha1.CrashLoopRecord
	templateHash string
	// retried tells whether a retry annotation is new since the record's RetryToken, and gives the next token.
	retried func(seen string) (bool, string)
	// replicas is how many pods the workload wants, or 0 if that is not known.
	replicas int32
	// ordered is true for a StatefulSet that creates a pod only when all before it are ready.
	ordered bool
	// terminating is true while the workload is being deleted.
	terminating bool
	// steerFrom is when a new pod can be counted on to pass admission.
	steerFrom time.Time
	// judgingUntil is when an ImageWatch will have judged its rollout, at the latest.
	judgingUntil time.Time
}

// newRecord is a record with no counts, for which the present retry annotations are not new.
func (s *situation) newRecord() *v1alpha1.CrashLoopRecord {
	_, seen := s.retried("")
	return &v1alpha1.CrashLoopRecord{TemplateHash: s.templateHash, RetryToken: seen}
}

// step is something to do to the cluster.
type step int

const (
	stepNone step = iota
	// stepBegin starts an attempt on the pod, if the policy has a slot free.
	stepBegin
	// stepRenew takes the renewal of the pod's Secrets further.
	stepRenew
	// stepRemove evicts or deletes the pod.
	stepRemove
	// stepDiscard deletes a steered pod that no node will take.
	stepDiscard
	// stepCheckInputs looks for a change to the pod's Secrets and ConfigMaps.
	stepCheckInputs
)

// plan is a decision: save the record, announce the events, take the step, and report the verdict.
type plan struct {
	record *v1alpha1.CrashLoopRecord
	events []event
	step   step
	pod    *patient
	// next is the pod that is treated as soon as it is down and there is a slot.
	next *patient
	verdict
}

// verdict is what to report about a workload, and when to look at it again.
type verdict struct {
	state       v1alpha1.State
	message     string
	needsPerson bool
	// wakeAt is zero if only a change in the cluster can change the decision.
	wakeAt time.Time
}

func (v *verdict) report(state v1alpha1.State, format string, args ...any) {
	v.state, v.message = state, fmt.Sprintf(format, args...)
}

func (v *verdict) wake(at time.Time) { v.wakeAt = deadline.Earliest(v.wakeAt, at) }

// decision is a plan in the making. Its plan has its own copy of the record.
type decision struct {
	in situation
	// retried is true if a retry annotation is new.
	retried bool
	plan
}

// decide works out what to do about a workload. It reads and changes nothing else.
func decide(s situation) plan {
	d := decision{in: s, plan: plan{record: s.record.DeepCopy()}}
	if d.record == nil {
		d.record = s.newRecord()
	}
	if d.record.TemplateHash == "" {
		// The template was not known when the record was written, which does not make it a new one.
		d.record.TemplateHash = s.templateHash
	}
	if d.retried, d.record.RetryToken = s.retried(d.record.RetryToken); d.retried {
		d.record.LastAttemptEnd = nil
		clearCounts(d.record)
	}
	if d.record.Attempt != nil {
		d.followAttempt()
	}
	if d.record.Attempt == nil {
		if d.record.TemplateHash != s.templateHash {
			d.record = &v1alpha1.CrashLoopRecord{TemplateHash: s.templateHash, RetryToken: d.record.RetryToken}
		}
		d.consider()
		d.dropSpentRecord()
	}
	for _, p := range s.pods {
		if d.record != nil || p.health >= shaky {
			d.wake(p.regradeAt)
		}
	}
	return d.plan
}

// stamp rounds up to the second that a record can hold, so that no wait comes out short.
func stamp(now time.Time) *metav1.Time {
	return &metav1.Time{Time: now.Add(time.Second - 1).Truncate(time.Second)}
}
