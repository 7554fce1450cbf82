package executor_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/transport"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/events"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func TestExecutor(t *testing.T) { apiserver.RunSuite(t, "The action executor") }

var server *apiserver.Server

var _ = BeforeSuite(func() { server = apiserver.Start() })

// fixture is a namespace with a policy, the Deployments api and web, a pod, and a node of the namespace's name.
type fixture struct {
	namespace string
	policy    *v1alpha1.CrashLoopPolicy
	api       *appsv1.Deployment
	pod       *corev1.Pod
	node      *corev1.Node
}

func newFixture() *fixture {
	f := &fixture{namespace: server.NewNamespace()}
	named := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: f.namespace, Name: name, Labels: map[string]string{"app": name}}
	}
	deployment := func(name string) *appsv1.Deployment {
		return &appsv1.Deployment{ObjectMeta: named(name), Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: named(name).Labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: named(name).Labels, Annotations: map[string]string{"pin": "1"}},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "old"}}},
			},
		}}
	}
	f.policy, f.api = &v1alpha1.CrashLoopPolicy{ObjectMeta: named("restart")}, deployment("api")
	f.pod = &corev1.Pod{ObjectMeta: named("api"), Spec: f.api.Spec.Template.Spec}
	f.node = &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: f.namespace}}
	server.Create(f.policy, f.api, deployment("web"), f.pod, f.node)
	// The API server evicts a Pending pod without asking its budgets.
	f.pod.Status.Phase = corev1.PodRunning
	Expect(server.Client.Status().Update(context.Background(), f.pod)).To(Succeed())
	return f
}

// process is one operator process with no controllers.
type process struct {
	*fixture
	env  *engine.Env
	logs *gbytes.Buffer
}

// start writes Events through a client of their own, so that a wrapper sees only the writes of the actions.
func (f *fixture) start(wrappers ...transport.WrapperFunc) *process {
	return f.startOn(server.Connect(f.namespace, wrappers...))
}

func attemptFor(spec *v1alpha1.WorkloadRecordSpec) string {
	if spec.CrashLoop == nil {
		return ""
	}
	return spec.CrashLoop.Attempt.Policy
}

func (f *fixture) startOn(cluster *kubeclient.Cluster) *process {
	p := &process{fixture: f, env: engine.NewEnv(cluster, &policy.Scope{}, clock.RealClock{}), logs: gbytes.NewBuffer()}
	p.env.Executor.LimitConcurrency(v1alpha1.KindCrashLoopPolicy, attemptFor, func(kube.Ref) {})
	p.env.Executor.Events = events.NewWriter(server.Connect(f.namespace).Client)
	go func() { _ = p.env.Executor.Events.Start(p.env.Cluster.Context()) }()
	return p
}

// observe reads a Deployment and its record, as a controller does before it makes a plan.
func (p *process) observe(ctx context.Context, name string) (*workload.Workload, *record.Record) {
	GinkgoHelper()
	w, err := p.env.Workloads.Get(ctx, kube.NewRef(workload.Deployment, p.namespace, name))
	Expect(err).NotTo(HaveOccurred())
	stored, err := p.env.Records.Get(ctx, w)
	Expect(err).NotTo(HaveOccurred())
	return w, stored
}

// disrupt returns an action that uses every step of the executor.
func (f *fixture) disrupt(w *workload.Workload, change action.Change) action.Action {
	key := client.ObjectKeyFromObject(f.policy)
	f.policy.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.KindCrashLoopPolicy))
	return action.Action{
		Policy: action.Policy{Kind: v1alpha1.KindCrashLoopPolicy, Key: key, Object: f.policy, Acts: true},
		Target: w.Object, Type: action.ReplacePod, Cause: "it crashes", Disruptive: true, MaxConcurrent: 1,
		Record: &v1alpha1.WorkloadRecordSpec{CrashLoop: &v1alpha1.CrashLoopRecord{Attempt: &v1alpha1.Attempt{Policy: key.String(), Phase: v1alpha1.PhaseDue}}},
		Change: change, Events: []action.Event{action.Normal("Acted", "Did it")},
	}
}

func (p *process) execute(ctx context.Context, stored *record.Record, actions ...action.Action) (action.Result, error) {
	logger := logr.FromSlogHandler(slog.NewJSONHandler(p.logs, &slog.HandlerOptions{Level: slog.LevelDebug}))
	return p.env.Executor.Execute(log.IntoContext(ctx, logger), stored, actions...)
}

type logLine struct{ Level, Msg, Policy, Action, Cause string }

func (p *process) logLines() (lines []logLine) {
	for text := range strings.Lines(string(p.logs.Contents())) {
		var line logLine
		Expect(json.Unmarshal([]byte(text), &line)).To(Succeed())
		lines = append(lines, line)
	}
	return lines
}

// eventsOn waits until the process has written all its Events. They are written in order, so a last one proves that.
func (p *process) eventsOn(object client.Object) []string {
	GinkgoHelper()
	marker := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: p.namespace, Name: rand.String(8)}}
	server.Create(marker)
	p.env.Executor.Events.Add(p.namespace, marker, action.Normal("Last", "Last"), nil)
	Eventually(server.Events).WithArguments(marker).ShouldNot(BeEmpty())
	return server.Events(object)
}

func (f *fixture) records(ctx context.Context) []v1alpha1.WorkloadRecord {
	GinkgoHelper()
	var list v1alpha1.WorkloadRecordList
	Expect(server.Client.List(ctx, &list, client.InNamespace(f.namespace))).To(Succeed())
	return list.Items
}

func (f *fixture) podIsGone(ctx context.Context) bool {
	GinkgoHelper()
	err := server.Client.Get(ctx, client.ObjectKeyFromObject(f.pod), &corev1.Pod{})
	Expect(client.IgnoreNotFound(err)).To(Succeed())
	return err != nil
}

// setImage is a TemplateEdit.
type setImage string

func (image setImage) Apply(template *corev1.PodTemplateSpec) {
	template.Spec.Containers[0].Image = string(image)
}
