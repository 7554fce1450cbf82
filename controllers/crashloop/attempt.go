package crashloop

import (
	"fmt"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

const (
	// startPatience is how long a replacement may take to be created, scheduled and started.
	startPatience = 10 * time.Minute
	// blockedPoll is how often a refused removal is tried again.
	blockedPoll = 10 * time.Second
	// maxNodes is how many failed nodes a record holds.
	maxNodes = 32
)

// followAttempt takes the attempt under way further, or ends it.
func (d *decision) followAttempt() {
	attempt := d.record.Attempt
	d.noteReplacement()
	switch {
	case d.rescueStranded(d.in.pods, d.in.now):
	case d.record.TemplateHash != d.in.templateHash || attempt.Policy != d.in.policy || d.in.terminating || postdated(attempt, d.in.now):
		d.abandonSafely(d.in.now)
	case attempt.Phase == v1alpha1.PhaseReplacing || attempt.Phase == v1alpha1.PhaseWatching:
		d.watchReplacement()
	default:
		d.prepareRemoval()
	}
}

// noteReplacement moves the attempt on as the old pod goes and the new one comes.
func (d *decision) noteReplacement() {
	attempt := d.record.Attempt
	if podByUID(d.in.pods, attempt.PodUID) != nil {
		return
	}
	if attempt.Phase == v1alpha1.PhaseRemoving {
		attempt.Phase = v1alpha1.PhaseReplacing
	}
	if p := replacement(attempt, d.in.pods); p != nil && attempt.Phase == v1alpha1.PhaseReplacing {
		attempt.Phase = v1alpha1.PhaseWatching
		if len(attempt.Avoid) > 0 {
			d.record.SteeringMissed = !steeredFor(p.Pod, attempt)
		}
	}
}

// prepareRemoval decides about an attempt whose pod has not been removed yet.
func (d *decision) prepareRemoval() {
	attempt := d.record.Attempt
	p := podByUID(d.in.pods, attempt.PodUID)
	switch {
	case p == nil || !p.covered || d.in.rules.whyKept(p) != "" || d.judging():
		d.endAttempt(d.in.now)
		return
	case p.health == stable:
		d.succeed(p, "Pod %s has stayed up for %s without being replaced")
		return
	case p.health == unproven:
		d.endAttempt(d.in.now)
		return
	}

	d.pod = p
	if attempt.Blocked != "" {
		d.reportBlocked(&p.crash, attempt.Blocked, d.in.now)
	} else {
		d.reportAttempt("%s; it is replaced unless it stays up", describe(&p.crash))
	}
	switch {
	case attempt.Phase == v1alpha1.PhaseRenewing:
		d.step = stepRenew
	case attempt.Phase == v1alpha1.PhaseRemoving || p.health == down:
		d.step = stepRemove
	case d.in.now.Before(p.lastActive.Add(d.in.rules.stableAfter + startPatience)):
		d.wake(p.lastActive.Add(d.in.rules.stableAfter + startPatience))
	default:
		d.endAttempt(d.in.now)
	}
}

// watchReplacement judges the pod that took the removed one's place.
func (d *decision) watchReplacement() {
	attempt := d.record.Attempt
	if attempt.Vacancy == nil {
		d.endAttempt(d.in.now)
		return
	}
	patience := d.in.rules.stableAfter + startPatience
	deadline := attempt.Vacancy.Since.Add(patience)
	p := replacement(attempt, d.in.pods)
	if p != nil && p.lastActive.After(attempt.Vacancy.Since.Time) {
		// A pod that was created or started late gets as long as any other.
		deadline = p.lastActive.Add(patience)
	}
	overdue := !d.in.now.Before(deadline)

	switch {
	case p == nil && d.in.replicas < attempt.Vacancy.Replicas:
		d.abandonSafely(d.in.now)
	case p == nil && overdue && d.lacksPod():
		d.awaitOverdue(messageNoReplacement)
	case p == nil && overdue:
		d.endAttempt(d.in.now)
	case p == nil:
		d.reportAttempt("waiting for a pod to replace the removed one, in which %s", describe(d.record.LastCrash))
		d.wake(deadline)
	case p.health == stable:
		d.record.FailedNodes = slices.DeleteFunc(d.record.FailedNodes, func(node string) bool { return node == p.Spec.NodeName })
		d.succeed(p, "The replacement, pod %s, has stayed up for %s")
	case p.health == down:
		d.record.LastCrash = &p.crash
		d.record.FailedNodes = withNode(d.record.FailedNodes, p.Spec.NodeName)
		d.fail("the replacement loops too: " + describe(&p.crash))
	case overdue && whyUnjudged(p) != "":
		d.awaitOverdue(whyUnjudged(p))
	case overdue:
		d.fail(fmt.Sprintf("the replacement, pod %s, did not become ready", p.Name))
	default:
		d.reportAttempt("watching whether the replacement, pod %s, stays up for %s", p.Name, d.in.rules.stableAfter)
		d.wake(deadline)
	}
}

func (d *decision) succeed(p *patient, format string) {
	d.endAttempt(d.in.now)
	d.record.RecoveredAt = stamp(d.in.now)
	d.events = append(d.events, normal(reasonRecovered, format, p.Name, d.in.rules.stableAfter))
}

func (d *decision) fail(cause string) {
	d.events = append(d.events, warning(reasonAttemptFailed, "Attempt %s failed: %s", d.in.rules.attemptNumber(d.record), cause))
	d.endAttempt(d.in.now)
	d.record.FailedAttempts++
	d.record.OneMore, d.record.Inputs = false, nil
	if d.exhausted() {
		d.events = append(d.events, warning(reasonGaveUp, "%s", gaveUpMessage(d.record.FailedAttempts, d.record.LastCrash)))
	}
}

func (d *decision) reportAttempt(format string, args ...any) {
	d.report(v1alpha1.StateRemediating, "attempt %s: %s", d.in.rules.attemptNumber(d.record), fmt.Sprintf(format, args...))
}

func (v *verdict) reportBlocked(crash *v1alpha1.Crash, refusal string, now time.Time) {
	v.report(v1alpha1.StateBlocked, "%s; %s", describe(crash), refusal)
	v.needsPerson = true
	v.wake(now.Add(blockedPoll))
}

// endAttempt starts the back-off, whatever came of the attempt.
func (p *plan) endAttempt(now time.Time) {
	p.record.Attempt, p.record.LastAttemptEnd = nil, stamp(now)
	p.pod, p.verdict = nil, verdict{}
}

// withNode moves a node to the end of the list, and drops the oldest beyond what a record holds.
func withNode(nodes []string, node string) []string {
	if node == "" {
		return nodes
	}
	nodes = append(keep(nodes, func(other string) bool { return other != node }), node)
	return nodes[max(0, len(nodes)-maxNodes):]
}
