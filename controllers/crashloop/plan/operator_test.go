package plan

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
)

// fakeOperator stands in for the controller and the executor. It carries out plans on a fakeCluster.
type fakeOperator struct{ *fakeCluster }

// reconcile is the controller's loop. An error ends it as a restart would, with no result and no State.
func (o fakeOperator) reconcile() {
	in := o.input()
	for p := Decide(in); ; {
		result, err := o.execute(p.Actions)
		if err != nil {
			o.state = State{}
			return
		}
		if p.Final() {
			o.state, o.outcome, o.requeueAfter = p.State, p.Result.Outcomes[o.policy.Key], p.Result.RequeueAfter
			return
		}
		in.Record, in.Live = o.record, o.observeLive(in.Live, p.Need)
		o.reads++
		p = Next(in, p, result)
	}
}

func (o fakeOperator) observeLive(live Live, need Need) Live {
	switch need.Read {
	case Nothing:
		live = Live{Lasting: live.Lasting}
	case WholePod:
		if live = (Live{PodUID: need.Pod.UID, Lasting: live.Lasting}); slices.Contains(o.pods, need.Pod) {
			live.Pod = need.Pod
		}
	case NodesAndVolumes:
		live.Constraints = &NodeConstraints{Nodes: namedNodes(o.nodes...)}
	case InputFingerprints:
		live.Inputs = &InputChanges{Fingerprints: v1alpha1.Fingerprints{{Kind: "ConfigMap", Name: "settings", Digest: strconv.Itoa(o.configVersion)}}}
		if before := o.record.Inputs; len(before) > 0 && before[0] != live.Inputs.Fingerprints[0] {
			live.Inputs.Changed = []string{"ConfigMap settings"}
		}
	case ContainerLog:
		live.Log = &diagnosis.Log{Text: "starting\nFATAL: missing DB_URL\n"}
	case PodDetails:
		live.Details = maps.Collect(maps.All(live.Details))
		live.Details[need.Pod.UID] = o.details(need.Pod)
	case WorkloadEvents:
		live.WorkloadEvents = &[]diagnosis.Event{}
	case LimitsAndQuotas:
		live.MemoryBounds = &o.bounds
	}
	return live
}

// execute takes each action through the executor's steps: admit, save, apply and record.
func (o fakeOperator) execute(actions []action.Action) (result action.Result, err error) {
	for _, a := range actions {
		o.g.Expect(a.Disruptive && o.frozen).To(BeFalse(), "a freeze is kept")
		switch {
		case a.NeedsWebhook && o.now.Before(o.webhookReadyAt):
			return action.Result{Status: action.WebhookNotReady, RetryAt: o.webhookReadyAt}, nil
		case a.MaxConcurrent > 0 && o.atMaxConcurrent, a.MaxConcurrent == 1 && o.anotherInAttempt:
			return action.Result{Status: action.AtMaxConcurrent}, nil
		}
		if a.Record != nil {
			if err = o.write(func() { o.record, o.saves = a.Record.CrashLoop.DeepCopy(), o.saves+1 }); err != nil {
				return result, err
			}
		}
		if result, err = o.apply(a.Change); err != nil {
			return result, err
		}
		if result.Status == action.Done {
			for _, event := range a.Events {
				o.reasons = append(o.reasons, event.Reason)
			}
		}
	}
	return result, nil
}

func (o fakeOperator) apply(change action.Change) (action.Result, error) {
	switch change := change.(type) {
	case action.RemovePod:
		return o.removePod(change)
	case action.RenewSecrets:
		renewal, err := o.renewSecrets(change.Previous)
		return action.Result{Status: action.Done, Renewal: renewal}, err
	}
	o.g.Expect(change).To(BeNil())
	return action.Result{Status: action.Done}, nil
}

var errKilled = errors.New("the operator was killed")

// write makes one write, unless the operator is killed first. The operator may also be killed just after it.
func (o fakeOperator) write(effect func()) error {
	if o.killed() {
		return errKilled
	}
	effect()
	if o.killed() {
		return errKilled
	}
	return nil
}

// renewSecrets plans in its first step, asks the provider in its second, and is done in its third.
func (o fakeOperator) renewSecrets(previous *v1alpha1.SecretRecord) (action.SecretRenewal, error) {
	inPhase := func(phase v1alpha1.SecretPhase) *v1alpha1.SecretRecord {
		return &v1alpha1.SecretRecord{Secrets: []v1alpha1.SecretProgress{{Name: "db", Phase: phase}}}
	}
	switch {
	case previous == nil:
		return action.SecretRenewal{State: inPhase(v1alpha1.SecretRefresh)}, nil
	case previous.Secrets[0].Phase == v1alpha1.SecretRefresh:
		o.g.Expect(o.record.Attempt.Secrets).To(Equal(previous), "a refresh is saved before it is asked for")
		return action.SecretRenewal{State: inPhase(v1alpha1.SecretRefreshing), RequeueAfter: tick}, o.write(func() { o.renewals++ })
	}
	return action.SecretRenewal{State: inPhase(v1alpha1.SecretDone), Done: true}, nil
}

// removePod also checks what must be true of every removal, in every spec.
func (o fakeOperator) removePod(change action.RemovePod) (action.Result, error) {
	pod, done := change.Pod, action.Result{Status: action.Done}
	if !change.Delete && o.budgetForbids {
		return action.Result{Status: action.Refused, Refusal: &action.Refusal{ByBudget: true, Budgets: []string{"api"}}}, nil
	}
	if change.DryRun {
		return done, nil
	}
	ran := pod.Spec.NodeName != ""
	if ran {
		o.g.Expect(o.record.Attempt).To(And(HaveField("Phase", v1alpha1.PhaseRemoving), HaveField("PodUID", pod.UID), HaveField("Blocked", "")))
		o.g.Expect(o.now).To(BeTemporally(">=", o.imageJudgedUntil.Add(rollbackLag)))
		o.expectCauseToAllowRemoval(pod)
	} else {
		o.g.Expect(diagnosis.LimitRaised(pod, "app") || steeredFor(pod, o.record.Attempt)).
			To(BeTrueBecause("a Pending pod is deleted only if the webhook changed it"))
	}
	return done, o.write(func() {
		o.pods = filter.Keep(o.pods, func(other *corev1.Pod) bool { return other != pod })
		if ran {
			follows := o.record.Trials != nil || blamedSince(o.record, pod.Spec.NodeName, o.now.Add(-diagnosis.RecentNodeFailure))
			o.removals = append(o.removals, removal{at: o.now, pod: pod, waitsForBackoff: !follows})
		}
	})
}

// expectCauseToAllowRemoval goes by what the fake cluster knows to be wrong with a pod, not by the plan's diagnosis.
func (o fakeOperator) expectCauseToAllowRemoval(pod *corev1.Pod) {
	status, rules := pod.Status.ContainerStatuses[0], o.policy.Rules
	o.g.Expect(status.Ready).To(BeFalse())
	if waiting := status.State.Waiting; waiting != nil && (waiting.Reason != settingUp || status.RestartCount < rules.crashLoop.Restarts) {
		o.g.Expect(waiting.Reason).NotTo(Equal(missingKey), "no other node has the missing key")
		o.g.Expect(rules.moveStuckAfter).To(BeNumerically(">", 0), "a pod that cannot start is only reported")
		runsElsewhere := slices.ContainsFunc(o.pods, func(other *corev1.Pod) bool {
			return other.Spec.NodeName != pod.Spec.NodeName && diagnosis.StatusOf(other, "app").Ready
		})
		o.g.Expect(runsElsewhere).To(BeTrueBecause("a pod that cannot start is moved only if its revision runs elsewhere"))
		return
	}
	o.g.Expect(status.RestartCount).To(BeNumerically(">=", rules.crashLoop.Restarts))
	o.g.Expect(o.record.Evidence).To(And(HaveField("Pod", pod.Name), HaveField("ExitCode", Not(BeNil()))), "the evidence is saved first")
	if o.record.Attempt.RaisesMemory {
		o.g.Expect(diagnosis.LastExit(status).Reason).To(Equal("OOMKilled"))
		o.g.Expect(o.record.Attempt.Avoid).To(BeEmpty(), "more memory comes in place of another node")
		o.g.Expect(o.record.Memory).To(HaveEach(HaveField("To", BeNumerically("<=", rules.memory.max))))
	} else if o.outage.Member && diagnosis.LastExit(status).Reason != "OOMKilled" {
		o.g.Expect(o.record.Attempt.Trial).To(BeTrueBecause("an attempt during a shared outage counts against no workload"))
	}
}

func namedNodes(names ...string) []*corev1.Node {
	var nodes []*corev1.Node
	for _, name := range names {
		nodes = append(nodes, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}}})
	}
	return nodes
}
