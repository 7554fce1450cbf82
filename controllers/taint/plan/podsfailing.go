package plan

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

const (
	// longestRetestWait is where the doubling of retestAfter stops, unless retestAfter itself is longer.
	longestRetestWait = 24 * time.Hour
	// retestMemory is how long a node must go without the taints for the wait to start from retestAfter again.
	retestMemory = 24 * time.Hour
	// failurePoll is how often a node with a failing pod is looked at, because a pod on another node can change the diagnosis.
	failurePoll = 10 * time.Second
	// maxNamed is how many workloads a message names.
	maxNamed = 3
)

// podsFailing is the parsed form of that trigger.
type podsFailing struct {
	namespaces          labels.Selector
	workloads           int
	within, retestAfter time.Duration
}

// Retest is the part of a claim that says for how long podsFailing keeps a node tainted. It outlasts the taints.
type Retest struct {
	// At is when the taints are lifted. Only failures after that time can bring them back.
	At metav1.Time `json:"at"`
	// Times counts how often the trigger has tainted the node.
	Times int32 `json:"times"`
}

func (r *Retest) equal(other *Retest) bool {
	return r == other || r != nil && other != nil && r.Times == other.Times && r.At.Equal(&other.At)
}

// NodeFailures is what Input holds about the workloads that have failed on the node.
type NodeFailures struct {
	List []diagnosis.NodeFailure
	// NamespaceLabels has an entry for each namespace in List that exists.
	NamespaceLabels map[string]labels.Set
	// MayGrow is true if a pod on the node is not healthy.
	MayGrow bool
	// Unreadable is true if the failures could not be read.
	Unreadable bool
}

func compilePodsFailing(given *v1alpha1.PodsFailingTrigger) (*podsFailing, error) {
	t := &podsFailing{workloads: int(max(1, cmp.Or(given.Workloads, 3)))}
	var err error
	if t.namespaces, err = metav1.LabelSelectorAsSelector(&given.NamespaceSelector); err != nil {
		return nil, fmt.Errorf("namespaceSelector: %w", err)
	}
	if t.within, err = given.Within.Parse(diagnosis.RecentNodeFailure); err != nil || t.within < time.Second || t.within > diagnosis.LongestNodeMemory {
		return nil, errors.New("within: write a duration from 1s to 24h")
	}
	if t.retestAfter, err = given.RetestAfter.Parse(30 * time.Minute); err != nil || t.retestAfter < time.Second {
		return nil, errors.New("retestAfter: write a duration of at least 1s, such as 30m")
	}
	return t, nil
}

// wait is how long the taints stay, given how often they have been on the node before.
func (t *podsFailing) wait(times int32) time.Duration {
	return deadline.Doubled(t.retestAfter, times, longestRetestWait)
}

// evaluate takes the claim's Retest, which may be nil. The result has the next one.
func (t *podsFailing) evaluate(e *evaluation, last *Retest) triggerResult {
	// A kubelet can edit its node's record, so a time that this trigger cannot have set does not count.
	if last != nil && (e.Now.Sub(last.At.Time) >= retestMemory || last.At.Sub(e.Now) > max(t.retestAfter, longestRetestWait)+time.Minute) {
		last = nil
	}
	if last != nil && e.Now.Before(last.At.Time) {
		return t.tainted(e, last, last.At.Add(-t.wait(last.Times-1)-t.within))
	}
	result, since := triggerResult{retest: last}, e.Now.Add(-t.within)
	if last != nil {
		since, result.changesAt = deadline.Latest(since, last.At.Time), last.At.Add(retestMemory)
	}
	if e.Failures.MayGrow {
		result.changesAt = e.Now.Add(failurePoll)
	}
	failed, oldest := t.failedSince(e, since)
	if len(failed) > 0 {
		result.changesAt = deadline.Earliest(result.changesAt, oldest.Add(t.within))
	}
	switch {
	case len(failed) >= t.workloads:
		times := min(max(ptr.Deref(last, Retest{}).Times, 0), 100)
		next := t.tainted(e, &Retest{At: metav1.NewTime(e.Now.Add(t.wait(times) + time.Second).Truncate(time.Second)), Times: times + 1}, since)
		next.changesAt = deadline.Earliest(next.changesAt, result.changesAt)
		return next
	case e.Failures.Unreadable:
		result.unknown, result.why = true, "the workloads that fail here cannot be read"
	case len(failed) > 0:
		result.why = fmt.Sprintf("%s failed here, but podsFailing needs %d workloads", NameWorkloads(failed), t.workloads)
	case last != nil:
		result.why = "the node is being retested, and no workload has failed here since " + text.Time(last.At.Time)
	default:
		result.why = "no workload has failed here lately"
	}
	return result
}

func (t *podsFailing) tainted(e *evaluation, retest *Retest, since time.Time) triggerResult {
	who := "workloads"
	if failed, _ := t.failedSince(e, since); len(failed) > 0 {
		who = NameWorkloads(failed)
	}
	return triggerResult{
		matches: true, retest: retest, changesAt: retest.At.Time, cause: v1alpha1.CauseBadNode,
		why: fmt.Sprintf("%s failed here and ran well on other nodes; inspect the node before it is retested at %s", who, text.Time(retest.At.Time)),
	}
}

// failedSince returns the workloads of the selected namespaces that have failed after a time, and when the first failure was.
func (t *podsFailing) failedSince(e *evaluation, since time.Time) (failed []kube.Ref, oldest time.Time) {
	counted := filter.Keep(e.Failures.List, func(failure diagnosis.NodeFailure) bool {
		namespace := failure.Workload.Namespace
		namespaceLabels, exists := e.Failures.NamespaceLabels[namespace]
		return failure.Time.After(since) && exists && !policy.Reserved(namespace) && t.namespaces.Matches(namespaceLabels)
	})
	for _, failure := range counted {
		oldest = deadline.Earliest(oldest, failure.Time)
	}
	return diagnosis.FailedSince(counted, since), oldest
}

// NameWorkloads gives the form "Deployment shop/api, Deployment shop/web and 2 more".
func NameWorkloads(refs []kube.Ref) string {
	var names []string
	for _, ref := range refs[:min(len(refs), maxNamed)] {
		names = append(names, ref.String())
	}
	if len(refs) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(refs)-maxNamed)
	}
	return strings.Join(names, ", ")
}
