package e2e_test

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// imageMirror serves the namespace's repository "app" under another host and path, and has a webhook point pods there.
// Webhooks run in the order of their configurations' names. It returns the mirror's repository.
func imageMirror(namespace, namePrefix string) string {
	GinkgoHelper()
	mirror := Listen(&httputil.ReverseProxy{Rewrite: func(request *httputil.ProxyRequest) {
		request.SetURL(&url.URL{Scheme: "http", Host: Registry.Host})
		request.Out.URL.Path = strings.Replace(request.In.URL.Path, "/cache/copy/", "/"+namespace+"/app/", 1)
	}}) + "/cache/copy"
	hook := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, request admission.Request) admission.Response {
		pod := &corev1.Pod{}
		if err := json.Unmarshal(request.Object.Raw, pod); err != nil {
			return admission.Denied(err.Error())
		}
		pod.Spec.Containers[0].Image = strings.Replace(pod.Spec.Containers[0].Image, Registry.Ref(namespace, "app"), mirror, 1)
		edited, _ := json.Marshal(pod) // It has just been decoded.
		return admission.PatchResponseFromRaw(request.Object.Raw, edited)
	})})
	DeferCleanup(hook.Close)
	Create(&admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: namePrefix + namespace},
		Webhooks: []admissionv1.MutatingWebhook{{
			Name: "mirror.example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
			ClientConfig: admissionv1.WebhookClientConfig{
				URL: &hook.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: hook.Certificate().Raw}),
			},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create},
				Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}},
			}},
		}},
	})
	Eventually(func() (string, error) {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "probe"}, Spec: PodTemplate("probe", Registry.Ref(namespace, "app:dev")).Spec}
		err := K8s.Create(context.Background(), pod, client.DryRunAll)
		return pod.Spec.Containers[0].Image, err
	}).Should(HavePrefix(mirror))
	return mirror
}

var _ = Describe("ImageWatch beside other tools", Label("image"), func() {
	var namespace, ref string
	BeforeEach(func() {
		namespace = NewNamespace()
		ref = imagePushed(namespace, "app:dev")
	})

	It("keeps the delivered build through an apply of a manifest with an empty annotations key, and still lets an undo stand", func() {
		manifest := `
apiVersion: apps/v1
kind: Deployment
metadata: {name: app}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata:
      labels: {app: app}
      annotations:
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: app, image: "` + ref + `"}]`
		Apply(namespace, manifest)
		app, watch := Deployment(namespace, "app", ref, 1), imageWatch(namespace)
		imageWaitForCurrent(watch, "app", "A")
		for _, build := range []string{"B", "C"} {
			Registry.Push(ref, App{Build: build})
			WaitForBuild(namespace, "app", build)
		}

		Apply(namespace, manifest)
		Expect(Reload(app).Spec.Template.Annotations).To(BeEmpty())
		WaitForRollout(namespace, "app")
		imageWaitForCurrent(watch, "app", "C")
		Apply(namespace, manifest)
		imageExpectNoRollout(watch, app)
		Expect(imageRevisions(namespace, "app")).To(Equal(4))
		Expect(EventsOf(namespace, "app")).NotTo(ContainElement(HavePrefix(v1alpha1.ReasonReverted)))

		Kubectl("rollout", "undo", "--namespace", namespace, "deployment/app", "--to-revision=2")
		WaitForBuild(namespace, "app", "B")
		watch.WaitForState("app", v1alpha1.StateReverted)
	})

	DescribeTable("delivers and rolls back through a mirror that another webhook sets", func(namePrefix string) {
		mirror := imageMirror(namespace, namePrefix)
		app := Create(imagePullAlways(imageProbed(Deployment(namespace, "app", ref, 1))))
		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "app", "A")
		second := Registry.Push(ref, App{Build: "B"})
		imageWaitForCurrent(watch, "app", "B")

		Registry.Push(ref, imageBadApp)
		watch.WaitForState("app", v1alpha1.StateRolledBack)
		imageScale(app, 2)
		WaitForBuild(namespace, "app", "B")
		Expect(Pods(namespace, "app")).To(HaveEach(HaveField("Spec.Containers", HaveExactElements(HaveField("Image", mirror+":dev@"+second)))))
	},
		Entry("before ours", "aa-"),
		Entry("after ours", "zz-"),
	)

	It("rolls one workload of two while their controller is down, and takes the bad image back when it returns", func() {
		apps := []client.Object{Create(imageProbed(Deployment(namespace, "a", ref, 1))), Create(imageProbed(Deployment(namespace, "b", ref, 1)))}
		watch := imageWatch(namespace, func(spec *v1alpha1.ImageWatchSpec) { spec.MaxConcurrent, spec.Rollback.Timeout = 1, "20s" })
		for _, app := range apps {
			WaitForRollout(namespace, app.GetName())
			imageWaitForCurrent(watch, app.GetName(), "A")
		}

		By("refusing the Deployment controller's writes in this namespace")
		Apply("", `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: `+namespace+`}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: `+namespace+`}}
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [replicasets, deployments/status]}]
  validations: [{expression: "false", message: away}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: `+namespace+`}
spec: {policyName: `+namespace+`, validationActions: [Deny]}`)
		Eventually(func() error { return K8s.Status().Update(context.Background(), Reload(apps[0]), client.DryRunAll) }).Should(MatchError(ContainSubstring("away")))
		Registry.Push(ref, imageBadApp)
		Eventually(watch.Status).Should(HaveField("Targets", ConsistOf(
			HaveField("Message", ContainSubstring("its controller has not seen")), HaveField("Message", ContainSubstring("maxConcurrent is 1")))))
		imageExpectNoRollout(watch, apps...)

		Kubectl("delete", "validatingadmissionpolicybinding", namespace)
		Eventually(func() v1alpha1.PolicyStatus {
			// The controller's own retries have backed off by now.
			Kubectl("label", "--overwrite", "--namespace", namespace, "deployments", "--all", "woken="+Reload(apps[0]).GetResourceVersion())
			return watch.Status()
		}).Should(HaveField("Targets", ConsistOf(HaveField("State", v1alpha1.StateRolledBack), HaveField("Message", ContainSubstring("is blocked")))))
		Expect([]int{imageRevisions(namespace, "a"), imageRevisions(namespace, "b")}).To(ConsistOf(1, 2))
		WaitForBuild(namespace, "a", "A")
		WaitForBuild(namespace, "b", "A")
	})
})
