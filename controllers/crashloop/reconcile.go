package crashloop

import (
	"context"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// rollbackLag lets an ImageWatch whose time has run out begin its rollback before a pod is removed.
const rollbackLag = time.Minute

func (c *controller) reconcile(ctx context.Context, w *workload.Workload, policies ranked) (policy.TargetResult, error) {
	var result policy.TargetResult
	stored, err := c.env.Records.Get(ctx, w)
	if err != nil {
		return result, err
	}
	now := c.env.Clock.Now()
	restarts := newCounter(c.recall(w.Ref), now)
	winner := policies.Winner(nil)
	acts, attempt := winner != nil && winner.Acts(), attemptOf(&stored.Spec)
	stalled := winner != nil && winner.Stall != nil && attempt != nil && attempt.Policy == winner.Key.String()
	defer func() {
		c.remember(w.Ref, restarts.after)
		if stalled {
			c.holdUpgrades(w.Ref, nil)
		} else {
			c.holdUpgrades(w.Ref, attemptOf(&stored.Spec))
		}
	}()

	var done verdict
	switch {
	case acts:
		t := treatment{actor: c.actorFor(w, winner, stored), situation: newSituation(w, winner, &stored.Spec, restarts)}
		t.steerFrom = c.env.Admission.WarmupDeadline(now)
		done, err = t.run(ctx)
		if c.failingFor(w.Ref, err, now) >= errorPatience {
			err = errors.Join(err, t.releasePlace(ctx, err))
		}
	case !c.env.Scope.ReadOnly && stored.Spec.CrashLoop != nil:
		t := treatment{actor: c.actorFor(w, winner, stored), situation: situation{now: now, record: stored.Spec.CrashLoop}}
		p := windDown(t.record, w.Pods, len(policies) > 0, stalled, now)
		_, err = t.carryOut(ctx, &p)
		done = p.verdict
	}
	result.RequeueBy(now, done.wakeAt)

	for _, e := range policies {
		switch ahead := policies.SupersededBy(e, nil); {
		case ahead != nil:
			result.Set(e.Key, policy.Superseded(ahead))
		case e == winner && done.state != "":
			result.Set(e.Key, outcome(done, stored))
		default:
			s := newSituation(w, e, &stored.Spec, restarts)
			if winner != nil && e != winner {
				// The attempts are another policy's.
				s.record = nil
			}
			v := preview(s)
			result.Set(e.Key, outcome(v, stored))
			result.RequeueBy(now, v.wakeAt)
		}
	}
	return result, err
}

func newSituation(w *workload.Workload, e *entry, stored *v1alpha1.WorkloadRecordSpec, restarts *counter) situation {
	s := situation{
		now:          restarts.now,
		policy:       e.Key.String(),
		rules:        e.Rules,
		pods:         examine(w.Pods, e.Rules, e.Covers, restarts),
		record:       stored.CrashLoop,
		templateHash: w.TemplateHash,
		retried:      func(seen string) (bool, string) { return e.Retried(w.Object, seen) },
		terminating:  w.Terminating,
	}
	for _, p := range s.pods {
		p.experiment = inExperiment(w, p.Pod)
	}
	if !w.Custom() {
		s.replicas = w.Replicas
	}
	if set, ok := w.Object.(*appsv1.StatefulSet); ok {
		s.ordered = set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement
	}
	if until := stored.Images.JudgedUntil(); !until.IsZero() {
		s.judgingUntil = until.Add(rollbackLag)
	}
	return s
}

// preview is the verdict of a policy that does not act.
func preview(s situation) verdict {
	p := decide(s)
	if p.next == nil {
		return p.verdict
	}
	action := "evict the pod"
	if s.rules.removal == v1alpha1.RemovalDelete {
		action = "delete the pod"
	}
	if s.rules.secrets != nil {
		action = "renew its Secrets and " + action
	}
	if s.rules.steer {
		action += ", and keep its replacement off that node if it can move"
	}
	p.report(v1alpha1.StateWouldChange, "%s; would %s", describe(&p.next.crash), action)
	return p.verdict
}

func outcome(v verdict, stored *record.Record) policy.Outcome {
	o := policy.Outcome{State: v.state, Message: v.message, NeedsAttention: v.needsPerson}
	if v.state != v1alpha1.StateHealthy && v.state != v1alpha1.StateRecovered {
		o.Findings = append(o.Findings, policy.Finding{Condition: v1alpha1.ConditionWorkloadsHealthy, Reason: v1alpha1.ReasonCrashLooping})
	}
	if kept := stored.Spec.CrashLoop; kept != nil && kept.SteeringMissed {
		o.Findings = append(o.Findings, policy.AdmissionUnavailable(fmt.Sprintf(
			"a replacement was created without %s, so the API server did not reach the pod webhook", v1alpha1.SteeredForAnnotation)))
	}
	return o
}
