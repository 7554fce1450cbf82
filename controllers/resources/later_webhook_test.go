package resources

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"net/http/httptest"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// laterWebhook installs a webhook that calls edit on a namespace's objects of one resource.
// It runs after Shipkeeper's, because webhooks run in order of name.
func laterWebhook[T any](namespace, resource string, edit func(*T)) {
	GinkgoHelper()
	hook := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, request admission.Request) admission.Response {
		defer GinkgoRecover()
		object := new(T)
		Expect(json.Unmarshal(request.Object.Raw, object)).To(Succeed())
		edit(object)
		edited, err := json.Marshal(object)
		Expect(err).NotTo(HaveOccurred())
		return admission.PatchResponseFromRaw(request.Object.Raw, edited)
	})})
	DeferCleanup(hook.Close)
	server.Create(&admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "zz-" + namespace},
		Webhooks: []admissionv1.MutatingWebhook{{
			Name: "later.example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
			ClientConfig: admissionv1.WebhookClientConfig{
				URL: &hook.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: hook.Certificate().Raw}),
			},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
				Rule:       admissionv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"v1"}, Resources: []string{resource}},
			}},
		}},
	})
}

var _ = Describe("Beside a later webhook", func() {
	var ns string
	BeforeEach(func() { ns = server.NewNamespace() })
	inject := func(ctx SpecContext, pod *corev1.Pod, injected corev1.Container) {
		laterWebhook(ns, "pods", func(pod *corev1.Pod) { pod.Spec.Containers = append(pod.Spec.Containers, injected) })
		Eventually(func() []corev1.Container { return admitted(ctx, optedOut(pod)).Spec.Containers }).Should(ContainElement(HaveField("Name", injected.Name)))
	}

	It("an injected sidecar gets defaults too", func(ctx SpecContext) {
		startOperator()
		p, pod := apply(ns, "defaults", `containers: [{names: [proxy], requests: {cpu: 10m}}, {requests: {cpu: 100m}}]`), fixture.PlainPod(ns, "web")
		inject(ctx, pod, fixture.Container("proxy", "", ""))
		server.Create(pod)
		Expect(fixture.ValuesIn(pod.Spec)).To(Equal("app: requests cpu=100m; proxy: requests cpu=10m"))
		expectTarget(p, "web", v1alpha1.StateDefaulted, fixture.ValuesIn(pod.Spec))
	})

	It("a default is removed to make room for a sidecar that would take the pod over a LimitRange", func(ctx SpecContext) {
		limitRange := fixture.PerPod(corev1.LimitRangeItem{Max: fixture.List("memory=1Gi")})
		limitRange.Namespace = ns
		server.Create(limitRange)
		startOperator()
		apply(ns, "defaults", fixture.Rules)
		pod := fixture.Named(ns, "web", fixture.Pod(fixture.Container("app", "", ""), fixture.Container("own", "cpu=1", "memory=1Mi")))
		inject(ctx, pod, fixture.Container("proxy", "cpu=1 memory=1Mi", "memory=768Mi"))
		Expect(fixture.ValuesIn(admitted(ctx, pod).Spec)).To(HavePrefix("app: requests cpu=100m memory=128Mi; own:"))
	})

	It("a template patch that is undone at once is not tried again", func(ctx SpecContext) {
		d := fixture.Deployment(ns, "api", 1)
		server.Create(d)
		manifest := d.Spec.Template.DeepCopy()
		laterWebhook(ns, "deployments", func(d *appsv1.Deployment) { d.Spec.Template = *manifest })
		Eventually(func() string {
			probe := d.DeepCopy()
			probe.Spec.Template.Spec.Containers[0].Image = "probe"
			Expect(server.Client.Update(ctx, probe, client.DryRunAll)).To(Succeed())
			return probe.Spec.Template.Spec.Containers[0].Image
		}).ShouldNot(Equal("probe"))

		var patches atomic.Int32
		startOperator(apiserver.NoWebhook, onTemplatePatch(func() error {
			patches.Add(1)
			return nil
		}))
		expectTarget(apply(ns, "defaults", `writeTo: Template, `+fixture.Rules), "api", v1alpha1.StateConflict, "keeps taking the defaults out")
		Expect(patches.Load()).To(BeEquivalentTo(1))
	})
})
