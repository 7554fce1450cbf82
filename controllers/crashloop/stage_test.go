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
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// interceptor stands between the operator and the API server.
type interceptor func(*http.Request, http.RoundTripper) (*http.Response, error)

// stage is a real API server on which the specs play the controllers and the kubelets.
type stage struct {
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

func (s *stage) start(changes ...func(*apiserver.Settings)) {
	GinkgoHelper()
	s.intercept.Store(nil)
	s.operator = s.StartOperator(func(env *engine.Env) error {
		_, err := Setup(env)
		return err
	}, append(changes, func(settings *apiserver.Settings) {
		if s.clock != nil {
			settings.Clock = s.clock
		}
		settings.Config.Wrap(func(next http.RoundTripper) http.RoundTripper {
			return apiserver.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
				if intercept := s.intercept.Load(); intercept != nil {
					return (*intercept)(request, next)
				}
				return next.RoundTrip(request)
			})
		})
	})...)
	// The operator steers as soon as its webhook has been called.
	probe := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: "probe"}, Spec: podTemplate().Spec}
	Expect(s.Client.Create(context.Background(), probe, client.DryRunAll)).To(Succeed())
}

func (s *stage) interceptWith(intercept interceptor) { s.intercept.Store(&intercept) }

func (s *stage) policy(name string, spec spec) *v1alpha1.CrashLoopPolicy {
	GinkgoHelper()
	p := &v1alpha1.CrashLoopPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: name}, Spec: spec}
	s.Create(p)
	return p
}

func podTemplate() corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "api"}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "registry.example/app"}}},
	}
}

// replicaSet makes the workload "api", and returns what its pods refer to.
func (s *stage) replicaSet() *metav1.OwnerReference {
	GinkgoHelper()
	set := &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: "api"}, Spec: appsv1.ReplicaSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: podTemplate().Labels}, Template: podTemplate(),
	}}
	s.Create(set)
	return metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))
}

func (s *stage) pod(owner *metav1.OwnerReference, name string) *corev1.Pod {
	GinkgoHelper()
	pod := &corev1.Pod{ObjectMeta: podTemplate().ObjectMeta, Spec: podTemplate().Spec}
	pod.Namespace, pod.Name, pod.OwnerReferences = s.namespace, name, []metav1.OwnerReference{*owner}
	s.Create(pod)
	return pod
}

// loop puts a pod on a node and has it crash there.
func (s *stage) loop(pod *corev1.Pod, node string) *corev1.Pod {
	GinkgoHelper()
	ctx, now := context.Background(), time.Now()
	Expect(s.Client.SubResource("binding").Create(ctx, pod, &corev1.Binding{Target: corev1.ObjectReference{Name: node}})).To(Succeed())
	s.Reload(pod)
	pod.Status.Phase = corev1.PodRunning
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: "app", RestartCount: 5, State: ended(now, now, 7), LastTerminationState: ended(now, now, 7),
	}}
	Expect(s.Client.Status().Update(ctx, pod)).To(Succeed())
	return pod
}

// removed is true from a pod's eviction on. With no kubelet, one that ran stays Terminating.
func (s *stage) removed(pod *corev1.Pod) bool {
	GinkgoHelper()
	now := &corev1.Pod{}
	err := s.Client.Get(context.Background(), client.ObjectKeyFromObject(pod), now)
	Expect(client.IgnoreNotFound(err)).To(Succeed())
	return err != nil || now.UID != pod.UID || !workload.Active(now)
}

func (s *stage) records() []v1alpha1.WorkloadRecord {
	GinkgoHelper()
	var list v1alpha1.WorkloadRecordList
	Expect(s.Client.List(context.Background(), &list, client.InNamespace(s.namespace))).To(Succeed())
	return list.Items
}

func (s *stage) putRecord(owner *metav1.OwnerReference, spec v1alpha1.WorkloadRecordSpec) *v1alpha1.WorkloadRecord {
	GinkgoHelper()
	stored := &v1alpha1.WorkloadRecord{Spec: spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: s.namespace, Name: record.Name(owner.Kind, owner.Name, owner.UID), OwnerReferences: []metav1.OwnerReference{*owner},
	}}
	s.Create(stored)
	return stored
}

func (s *stage) awaitState(p *v1alpha1.CrashLoopPolicy, state v1alpha1.State) string {
	GinkgoHelper()
	Eventually(s.Target).WithArguments(p, "api").Should(HaveField("State", state))
	return s.Target(p, "api").Message
}

// isAction is true for a write to a pod or a record in the namespace.
func isAction(request *http.Request, namespace string) bool {
	_, path, _ := strings.Cut(request.URL.Path, "/namespaces/"+namespace+"/")
	return request.Method != http.MethodGet && (strings.HasPrefix(path, "pods") || strings.HasPrefix(path, "workloadrecords"))
}

var _ = Describe("against an API server", Ordered, ContinueOnFailure, func() {
	s := &stage{}
	BeforeAll(func() { s.Server = apiserver.Start() })
	BeforeEach(func() { s.namespace = s.NewNamespace() })

	Describe("the controller", func() { controllerSpecs(s) })
	Describe("admission", func() { admissionSpecs(s) })
	Describe("with faults", func() { faultSpecs(s) })
})
