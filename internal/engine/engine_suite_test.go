package engine_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/policycache"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/internal/workloadclient"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func TestEngine(t *testing.T) { apiserver.RunSuite(t, "What all kinds share") }

var server *apiserver.Server

var _ = BeforeSuite(func() { server = apiserver.Start() })

type testPolicy = v1alpha1.CrashLoopPolicy

// labelKind is a kind that reports the state that a workload's label names.
type labelKind struct {
	*engine.Engine[*testPolicy, struct{}, *workload.Workload]
	env *engine.Env

	mutex           sync.Mutex
	reconciliations map[string]int
}

func (k *labelKind) setup(env *engine.Env) (err error) {
	k.env, k.reconciliations = env, map[string]int{}
	policies := policycache.New(env.Cluster, env.Scope, &testPolicy{}, func(*testPolicy) (struct{}, error) { return struct{}{}, nil })
	k.Engine, err = engine.New(env, engine.Config[*testPolicy, struct{}, *workload.Workload]{
		Policies:      policies,
		Targets:       engine.Workloads(env, policies, workloadclient.PodHealth),
		Caches:        []kubeclient.Cache{env.Workloads},
		Reconcile:     k.reconcile,
		Conditions:    []policy.Condition{policy.AdmissionReady, policy.SharedOutage},
		HealthyStates: []v1alpha1.State{v1alpha1.StateHealthy},
	})
	return err
}

func (k *labelKind) reconcile(ctx context.Context, w *workload.Workload, policies policy.Ranked[*testPolicy, struct{}]) (result policy.TargetResult, _ error) {
	k.mutex.Lock()
	k.reconciliations[w.Namespace+"/"+w.Name]++
	k.mutex.Unlock()
	for _, entry := range policies {
		outcome := policy.Outcome{State: v1alpha1.StateHealthy}
		report := func(event action.Event) {
			// An action that only records an Event cannot fail.
			_, _ = k.env.Executor.Execute(ctx, nil, action.Action{Policy: action.PolicyOf(entry), Target: w.Object, Type: action.Report, Events: []action.Event{event}})
		}
		switch w.Object.GetLabels()["state"] {
		case "failing":
			outcome = policy.Outcome{
				State: v1alpha1.StateGaveUp, Message: "look at it", NeedsAttention: true, Findings: []policy.Finding{policy.AdmissionUnavailable("missed")},
			}
		case "crashing":
			outcome = policy.Outcome{State: v1alpha1.StateLooping, Failure: &diagnosis.Failure{Since: w.Object.GetCreationTimestamp(), Nodes: []string{w.Name}}}
		case "slow":
			outcome.Pending = true
		case "broken":
			return result, errors.New("it broke")
		case "conflicting":
			return result, apierrors.NewConflict(appsv1.Resource("deployments"), w.Name, errors.New("it has been modified"))
		case "quoted":
			outcome.Message = w.Object.GetAnnotations()[v1alpha1.AvoidedNodesAnnotation]
			report(action.Event{Reason: "Quoted", Message: outcome.Message})
		case "acted":
			report(action.Event{Reason: "Acted", Message: "100% done"})
		}
		if winner := policies.SupersededBy(entry, nil); winner != nil {
			outcome = policy.Superseded(winner)
		}
		result.Set(entry.Key, outcome)
	}
	return result, nil
}

func (k *labelKind) reconciliationsOf(d *appsv1.Deployment) int {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.reconciliations[d.Namespace+"/"+d.Name]
}

func newPolicy(namespace, name string) *testPolicy {
	return &testPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
}

func newDeployment(namespace, name, state string) *appsv1.Deployment {
	labels := map[string]string{"app": name}
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{"state": state}},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app"}}},
			},
		},
	}
}

func setState(d *appsv1.Deployment, state string) {
	GinkgoHelper()
	server.Change(d, func() { d.Labels["state"] = state })
}
