package plan

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/text"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// maxDiagnosed limits how many failing pods are read for one plan.
const maxDiagnosed = 5

// verdict is why a delivery has failed.
type verdict struct {
	diagnosis.Diagnosis
	// pod is nil if no single pod failed. It is the whole pod if that could be read.
	pod *corev1.Pod
	// symptom says which limit was reached, if the evidence does not.
	symptom string
	// incomplete is true if some evidence could not be read, so that the cause may be another.
	incomplete bool
}

func (v *verdict) blamesImage() bool { return v.BlamesImage() && !v.incomplete }

func (v *verdict) String() string {
	if v.symptom == "" {
		return v.Evidence
	}
	return v.symptom + ": " + v.Evidence
}

// judge diagnoses the failed pods of a delivery, and returns nil if there is none. It prefers a verdict that takes the
// delivery back to one that waits for a node. If ifUnready is set, every pod that is not ready has failed, with that symptom.
func (r *rollout) judge(pods []*corev1.Pod, ifUnready string) (waiting *verdict) {
	var nodes []string
	for _, pod := range pods {
		symptom, failed := failureOf(pod, r.crashLoopOf(pod), r.rules.timeout, r.watchingSince, r.now)
		if ifUnready != "" && !workload.Ready(pod) && (!failed || symptom == notReady(r.rules.timeout)) {
			symptom, failed = ifUnready, true
		}
		if !failed || slices.Contains(nodes, pod.Spec.NodeName) || len(nodes) == maxDiagnosed {
			continue
		}
		v := r.diagnose(pod, symptom)
		if !r.waitsForNode(v) {
			return v
		}
		nodes, waiting = append(nodes, pod.Spec.NodeName), cmp.Or(waiting, v)
	}
	return waiting
}

func (r *rollout) diagnose(pod *corev1.Pod, symptom string) *verdict {
	// A delivery that is already waiting is judged again and again.
	fresh := r.record.Rollout != nil && !r.Stalled && r.entry.Acts()
	details := r.queries.ask(DetailsQuery{Pod: pod, Fresh: fresh}).Details
	facts := diagnosis.Facts{Now: r.now, Workload: r.workload, InOutage: r.outage.Active(), Details: details}
	if status := crashingContainer(pod, r.now); status != nil {
		facts.Crashing, facts.FirstCrash = status.Name, crashLoop.FirstCrash(pod, status, diagnosis.NewRestartCounter(nil, r.now))
	}
	return &verdict{Diagnosis: diagnosis.Diagnose(pod, facts), pod: cmp.Or(details.Pod, pod), symptom: symptom, incomplete: details.Err != nil}
}

// judgeAbort gives the verdict on an update that Argo Rollouts has aborted. That counts against the image, as a failed analysis
// does, unless a pod has another cause for not being ready.
func (r *rollout) judgeAbort(pods []*corev1.Pod) *verdict {
	const symptom = "Argo Rollouts aborted the update"
	if i := slices.IndexFunc(pods, func(pod *corev1.Pod) bool { return !workload.Ready(pod) }); i >= 0 {
		if v := r.diagnose(pods[i], symptom); v.Cause != "" {
			return v
		}
	}
	return &verdict{Diagnosis: diagnosis.Diagnosis{Cause: v1alpha1.CauseFailingProbe, Evidence: symptom, NextStep: "read the Rollout's analysis"}}
}

// judgeRefusal returns a verdict if a quota refuses the delivery's pods.
func (r *rollout) judgeRefusal() *verdict {
	var events []diagnosis.Event
	if diagnosis.RefusalsInEvents(r.workload) {
		events = r.queries.ask(EventsQuery{}).Events
	}
	if found, refused := diagnosis.Refused(r.workload, events); refused && found.Cause == v1alpha1.CauseNoRoom {
		return &verdict{Diagnosis: found}
	}
	return nil
}

// waitsForNode tells whether a failure lies with a node, and the old build is not known to do any better there.
// A node that is only suspected is no reason to stay on a build that has not been seen to work.
func (r *rollout) waitsForNode(v *verdict) bool {
	if v.Cause != v1alpha1.CauseBadNode || v.NodeDown {
		return v.NodeDown
	}
	node := v.pod.Spec.NodeName
	ranWell := slices.ContainsFunc(changedBuilds(r.Changes), func(change v1alpha1.ImageChange) bool {
		img := r.followed(change.Image)
		return r.WasHealthy && slices.Contains(img.saved.GoodNodes, node) || slices.ContainsFunc(img.containers, func(c podContainer) bool {
			return c.pin != change.To && c.pod.Spec.NodeName == node && isStable(c.pod, r.now)
		})
	})
	return v.RunsElsewhere && !ranWell
}

// waitForNode stalls the delivery until its pod on a bad node recovers or is replaced. A CrashLoopPolicy may move that pod meanwhile.
func (r *rollout) waitForNode(v *verdict, ready int) {
	if !r.Stalled || r.Pod == "" {
		r.stall(ready, text.Sentences(v.Evidence, "It goes on once that pod runs or is replaced", "Next step: "+v.NextStep))
		for _, img := range r.imagesOnTarget() {
			img.saved.Hold.Cause = v.Cause
		}
	}
	r.Pod = v.pod.UID
	r.requeueBy(r.now.Add(stableAfter))
}

// saveEvidence keeps what a failed pod left behind, because the rollback removes that pod.
func (r *rollout) saveEvidence(v *verdict) {
	if v.pod == nil || v.Container == "" || diagnosis.Stuck(v.pod) || !r.entry.Acts() {
		return
	}
	var log *diagnosis.Log
	if r.rules.logLines > 0 {
		log = new(r.queries.ask(LogQuery{Pod: v.pod, Container: v.Container, Lines: r.rules.logLines}).Log)
	}
	r.record.Evidence = diagnosis.NewEvidence(v.pod, v.Diagnosis, log, r.now)
}

// expireEvidence drops the evidence after its time, unless a build is still held.
func expireEvidence(d *draft) {
	evidence := d.record.Evidence
	if evidence == nil || slices.ContainsFunc(d.record.Images, func(saved v1alpha1.FollowedImage) bool { return saved.Hold != nil }) {
		return
	}
	if d.now.Sub(evidence.Time.Time).Abs() >= diagnosis.EvidenceTTL {
		d.record.Evidence = nil
		return
	}
	d.requeueBy(evidence.Time.Add(diagnosis.EvidenceTTL))
}
