package crashloop

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

func evidenceSpecs(f *fixture) {
	It("makes no request about a healthy workload", func(ctx context.Context) {
		pod := f.crashLoop(f.pod(f.replicaSet(), "api-1"), "a")
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "app", Ready: true, State: corev1.ContainerState{
			Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(time.Now().Add(-time.Hour))},
		}}}
		Expect(f.Client.Status().Update(ctx, pod)).To(Succeed())
		f.start()
		var requests atomic.Int32
		f.interceptWith(func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			_, path, inNamespace := strings.Cut(request.URL.Path, "/namespaces/"+f.namespace+"/")
			if inNamespace && request.Method == http.MethodGet && !strings.HasPrefix(path, "crashlooppolicies") {
				requests.Add(1)
			}
			return next.RoundTrip(request)
		})
		p := f.policy("remediate", spec{MoveStuckAfter: "1s", Memory: &v1alpha1.MemoryRaise{Max: "1Gi"}})
		f.awaitState(p, v1alpha1.StateHealthy)
		f.Check(p)
		Expect(requests.Load()).To(BeZero())

		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "app", State: corev1.ContainerState{
			Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"},
		}}}
		Expect(f.Client.Status().Update(ctx, pod)).To(Succeed())
		f.awaitState(p, v1alpha1.StateNotStarting)
		Expect(requests.Load()).To(BeNumerically(">", 0))
	})

	It("still removes a pod whose log cannot be read, and saves why", func() {
		f.start()
		pod := f.crashLoop(f.pod(f.replicaSet(), "api-1"), "a")
		f.policy("remediate", spec{})
		Eventually(f.removed).WithArguments(pod).Should(BeTrue())
		Expect(f.records()).To(ConsistOf(HaveField("Spec.CrashLoop.Evidence",
			And(HaveField("ExitCode", HaveValue(BeEquivalentTo(7))), HaveField("LogsError", Not(BeEmpty()))))))
	})
}
