package admission_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"shipkeeper.dev/shipkeeper/internal/admission"
)

func TestAdmission(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Admission")
}

var _ = Describe("The pod webhook", func() {
	var hooks *admission.Hooks
	BeforeEach(func() { hooks = admission.NewHooks(clock.RealClock{}) })

	admit := func(ctx context.Context, pod string) webhook.AdmissionResponse {
		response := hooks.Pods.Handle(ctx, webhook.AdmissionRequest{
			AdmissionRequest: admissionv1.AdmissionRequest{Namespace: "shop", Object: runtime.RawExtension{Raw: []byte(pod)}},
		})
		Expect(response.Allowed).To(BeTrue())
		return response
	}

	It("patches only what a kind changed, and keeps fields that it does not know", func(ctx context.Context) {
		hooks.Pods.Add("Kind", func(_ context.Context, pod *corev1.Pod, _ bool) error {
			pod.Spec.Containers[0].Image = pod.Namespace
			return nil
		})
		response := admit(ctx, `{"spec": {"future": 1, "containers": [{"name": "a", "image": "x", "future": 2}]}}`)
		Expect(response.Patches).To(ConsistOf(And(HaveField("Path", "/spec/containers/0/image"), HaveField("Value", "shop"))))
	})

	It("drops the changes of a kind that fails or panics, and keeps the others'", func(ctx context.Context) {
		hooks.Pods.Add("Fails", func(_ context.Context, pod *corev1.Pod, _ bool) error {
			pod.Spec.NodeName = "half-done"
			return errors.New("no")
		})
		hooks.Pods.Add("Panics", func(context.Context, *corev1.Pod, bool) error { panic("no") })
		hooks.Pods.Add("Works", func(_ context.Context, pod *corev1.Pod, _ bool) error {
			pod.Spec.Hostname = "done"
			return nil
		})
		Expect(admit(ctx, `{"spec": {}}`).Patches).To(ConsistOf(HaveField("Path", "/spec/hostname")))
	})

	It("admits what it cannot decode", func(ctx context.Context) {
		Expect(admit(ctx, `{"spec": 1}`).Patches).To(BeEmpty())
	})

	It("does not answer before its caches are full, and does not stop once they were", func(ctx context.Context) {
		missing := errors.New("not yet")
		hooks.Require(func(context.Context) error { return missing })
		server := webhook.NewServer(webhook.Options{})
		hooks.Serve(server)
		status := func() int {
			recorder := httptest.NewRecorder()
			server.WebhookMux().ServeHTTP(recorder, httptest.NewRequestWithContext(ctx, http.MethodPost, admission.PodPath, strings.NewReader("{}")))
			return recorder.Code
		}
		Expect(hooks.Ready(ctx)).To(MatchError("not yet"))
		Expect(status()).To(Equal(http.StatusServiceUnavailable))

		missing = nil
		Expect(hooks.Ready(ctx)).To(Succeed())
		missing = errors.New("the API server is away")
		Expect(hooks.Ready(ctx)).To(Succeed())
		Expect(status()).To(Equal(http.StatusOK))
	})
})
