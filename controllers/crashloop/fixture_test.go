package crashloop

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// The timeouts that the documentation gives.
const (
	startTimeout         = 10 * time.Minute
	unschedulableTimeout = 30 * time.Second
	errorTimeout         = 2 * time.Minute
)

type spec = v1alpha1.CrashLoopPolicySpec

// interceptor stands between the operator and the API server.
type interceptor func(*http.Request, http.RoundTripper) (*http.Response, error)

// fixture is a real API server on which the specs stand in for the controllers and the kubelets.
type fixture struct {
	*apiserver.Server
	operator  *apiserver.Operator
	intercept atomic.Pointer[interceptor]
	namespace string
	// clock, if set, is the operator's.
	clock *shiftedClock
}

// shiftedClock runs ahead of the real one.
type shiftedClock struct{ shift atomic.Int64 }

func (c *shiftedClock) Now() time.Time { return time.Now().Add(time.Duration(c.shift.Load())) }

func (c *shiftedClock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }

func (f *fixture) start(changes ...func(*apiserver.Settings)) {
	GinkgoHelper()
	f.intercept.Store(nil)
	f.operator = f.StartOperator(func(env *engine.Env) error {
		_, err := Setup(env)
		return err
	}, append(changes, func(settings *apiserver.Settings) {
		if f.clock != nil {
			settings.Clock = f.clock
		}
		settings.Config.Wrap(func(next http.RoundTripper) http.RoundTripper {
			return apiserver.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
				if intercept := f.intercept.Load(); intercept != nil {
					return (*intercept)(request, next)
				}
				return next.RoundTrip(request)
			})
		})
	})...)
	// The operator steers as soon as its webhook has been called.
	probe := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "probe"}, Spec: podTemplate().Spec}
	Expect(f.Client.Create(context.Background(), probe, client.DryRunAll)).To(Succeed())
}

func (f *fixture) interceptWith(intercept interceptor) { f.intercept.Store(&intercept) }

func (f *fixture) policy(name string, spec spec) *v1alpha1.CrashLoopPolicy {
	GinkgoHelper()
	p := &v1alpha1.CrashLoopPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: name}, Spec: spec}
	f.Create(p)
	return p
}

func podTemplate() corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "api"}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "registry.example/app"}}},
	}
}

// replicaSet makes the workload "api", and returns what its pods refer to.
func (f *fixture) replicaSet() *metav1.OwnerReference {
	GinkgoHelper()
	set := &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "api"}, Spec: appsv1.ReplicaSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: podTemplate().Labels}, Template: podTemplate(),
	}}
	f.Create(set)
	return metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))
}

func (f *fixture) pod(owner *metav1.OwnerReference, name string) *corev1.Pod {
	GinkgoHelper()
	pod := &corev1.Pod{ObjectMeta: podTemplate().ObjectMeta, Spec: podTemplate().Spec}
	pod.Namespace, pod.Name, pod.OwnerReferences = f.namespace, name, []metav1.OwnerReference{*owner}
	f.Create(pod)
	return pod
}

// crashLoop puts a pod on a node and has it crash there.
func (f *fixture) crashLoop(pod *corev1.Pod, node string) *corev1.Pod {
	GinkgoHelper()
	ctx, now := context.Background(), metav1.Now()
	crashed := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{StartedAt: now, FinishedAt: now, ExitCode: 7, Reason: "Error"}}
	Expect(f.Client.SubResource("binding").Create(ctx, pod, &corev1.Binding{Target: corev1.ObjectReference{Name: node}})).To(Succeed())
	f.Reload(pod)
	pod.Status.Phase = corev1.PodRunning
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: "app", RestartCount: 5, State: crashed, LastTerminationState: crashed,
	}}
	Expect(f.Client.Status().Update(ctx, pod)).To(Succeed())
	return pod
}

// removed is true from a pod's eviction on. With no kubelet, one that ran stays Terminating.
func (f *fixture) removed(pod *corev1.Pod) bool {
	GinkgoHelper()
	now := &corev1.Pod{}
	err := f.Client.Get(context.Background(), client.ObjectKeyFromObject(pod), now)
	Expect(client.IgnoreNotFound(err)).To(Succeed())
	return err != nil || now.UID != pod.UID || !workload.Active(now)
}

func (f *fixture) records() []v1alpha1.WorkloadRecord {
	GinkgoHelper()
	var list v1alpha1.WorkloadRecordList
	Expect(f.Client.List(context.Background(), &list, client.InNamespace(f.namespace))).To(Succeed())
	return list.Items
}

func (f *fixture) putRecord(owner *metav1.OwnerReference, spec v1alpha1.WorkloadRecordSpec) *v1alpha1.WorkloadRecord {
	GinkgoHelper()
	stored := &v1alpha1.WorkloadRecord{Spec: spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: f.namespace, Name: record.Name(owner.Kind, owner.Name, owner.UID), OwnerReferences: []metav1.OwnerReference{*owner},
	}}
	f.Create(stored)
	return stored
}

func (f *fixture) awaitState(p *v1alpha1.CrashLoopPolicy, state v1alpha1.State) string {
	GinkgoHelper()
	Eventually(f.Target).WithArguments(p, "api").Should(HaveField("State", state))
	return f.Target(p, "api").Message
}

// allowedNodes names those of the nodes a, b and c that a pod's affinity allows.
func allowedNodes(pod *corev1.Pod) []string {
	return filter.Keep([]string{"a", "b", "c"}, func(name string) bool {
		allowed, err := nodeaffinity.GetRequiredNodeAffinity(pod).Match(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}})
		Expect(err).NotTo(HaveOccurred())
		return allowed
	})
}

// isAction is true for a write to a pod or a record in the namespace.
func isAction(request *http.Request, namespace string) bool {
	_, path, _ := strings.Cut(request.URL.Path, "/namespaces/"+namespace+"/")
	return request.Method != http.MethodGet && (strings.HasPrefix(path, "pods") || strings.HasPrefix(path, "workloadrecords"))
}

var _ = Describe("against an API server", Ordered, ContinueOnFailure, func() {
	f := &fixture{}
	BeforeAll(func() { f.Server = apiserver.Start() })
	BeforeEach(func() { f.namespace = f.NewNamespace() })

	Describe("the controller", func() { controllerSpecs(f) })
	Describe("the evidence", func() { evidenceSpecs(f) })
	Describe("admission", func() { admissionSpecs(f) })
	Describe("with faults", func() { faultSpecs(f) })
})
