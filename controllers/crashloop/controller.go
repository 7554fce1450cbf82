// Package crashloop gets crash-looping pods running again: fresh secrets, a new pod, another node.
//
// decide is the pure decision, a treatment carries its plans out, and admit steers the replacements.
package crashloop

import (
	"context"
	"fmt"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/policycache"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/secretsync"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/internal/workloadclient"
)

type (
	entry  = policy.Entry[*v1alpha1.CrashLoopPolicy, *rules]
	ranked = policy.Ranked[*v1alpha1.CrashLoopPolicy, *rules]
)

type controller struct {
	env     *engine.Env
	engine  *engine.Engine[*v1alpha1.CrashLoopPolicy, *rules, *workload.Workload]
	slots   *record.ConcurrencyLimiter
	secrets *secretsync.Syncer

	mutex        sync.Mutex
	streaks      map[kube.Ref]streaks
	failingSince map[kube.Ref]time.Time
}

// Setup adds CrashLoopPolicy to the operator.
func Setup(env *engine.Env) (engine.Evaluator, error) {
	c := &controller{
		env:          env,
		secrets:      env.Secrets,
		streaks:      map[kube.Ref]streaks{},
		failingSince: map[kube.Ref]time.Time{},
	}
	policies := policycache.New(env.Cluster, env.Scope, &v1alpha1.CrashLoopPolicy{}, compile)
	env.Records.Cache.AddIndex(attemptIndex, indexAttempt)

	var err error
	c.engine, err = engine.New(env, engine.Config[*v1alpha1.CrashLoopPolicy, *rules, *workload.Workload]{
		Policies:  policies,
		Targets:   engine.Workloads(env, policies, workloadclient.PodHealth),
		Caches:    []kubeclient.Cache{env.Workloads, env.Records.Cache, optional{env.Cluster.Nodes}},
		Reconcile: c.reconcile,
		Forget:    c.forget,
		Conditions: []policy.Condition{
			{Type: v1alpha1.ConditionWorkloadsHealthy, Usual: metav1.ConditionTrue, Message: "No selected workload is crash-looping"},
			policy.AdmissionReady,
		},
		HealthyStates: []v1alpha1.State{v1alpha1.StateHealthy, v1alpha1.StateSuperseded},
		AmendReport:   c.amend,
	})
	if err != nil {
		return nil, err
	}
	if env.Manager == nil {
		return c.engine, nil
	}
	c.slots = record.NewConcurrencyLimiter(env.Records, v1alpha1.KindCrashLoopPolicy, slotHolder, c.engine.Enqueue)
	engine.AdmitPods(env, policies, c.admit)
	if err := env.Manager.Add(c.secrets); err != nil {
		return nil, fmt.Errorf("adding the guard of Secret backups: %w", err)
	}
	return c.engine, nil
}

// optional is a cache that is filled ahead of its first use, and that a namespaced install does without.
type optional struct{ kubeclient.Cache }

func (optional) Ready(context.Context) error { return nil }

func slotHolder(spec *v1alpha1.WorkloadRecordSpec) string {
	if attempt := attemptOf(spec); attempt != nil && attempt.Blocked == "" {
		return attempt.Policy
	}
	return ""
}

func attemptOf(spec *v1alpha1.WorkloadRecordSpec) *v1alpha1.Attempt {
	if spec.CrashLoop == nil {
		return nil
	}
	return spec.CrashLoop.Attempt
}

func (c *controller) amend(_ context.Context, e *entry, report *policy.Report) error {
	if e.Rules.steer && c.env.Manager != nil && !c.env.Admission.Served() {
		report.Findings = append(report.Findings, policy.AdmissionUnavailable(
			"This install has no webhook, so a replacement may run on the node where the pod failed: set placement: Anywhere to accept that"))
	}
	return nil
}

// holdUpgrades keeps the operator from being upgraded while it is replacing a workload's pod or Secret.
func (c *controller) holdUpgrades(ref kube.Ref, attempt *v1alpha1.Attempt) {
	key := v1alpha1.KindCrashLoopPolicy + " " + ref.String()
	if attempt == nil || attempt.Blocked != "" || attempt.Phase == v1alpha1.PhaseDue || attempt.Phase == v1alpha1.PhaseWatching {
		c.env.Gate.Release(key)
	} else {
		c.env.Gate.Hold(key)
	}
}

func (c *controller) recall(ref kube.Ref) streaks {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.streaks[ref]
}

func (c *controller) remember(ref kube.Ref, seen streaks) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(seen) == 0 {
		delete(c.streaks, ref)
	} else {
		c.streaks[ref] = seen
	}
}
