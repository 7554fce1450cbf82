package resources

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// autoscalerCRD serves VerticalPodAutoscalers with no schema. No autoscaler runs.
func autoscalerCRD() *apiextensionsv1.CustomResourceDefinition {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	Expect(yaml.UnmarshalStrict([]byte(`
metadata:
  name: verticalpodautoscalers.autoscaling.k8s.io
  annotations: {api-approved.kubernetes.io: "unapproved, for tests"}
spec:
  group: autoscaling.k8s.io
  scope: Namespaced
  names: {kind: VerticalPodAutoscaler, plural: verticalpodautoscalers}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`), crd)).To(Succeed())
	return crd
}

// autoscalerOf builds a VerticalPodAutoscaler from its spec's fields, in YAML's flow style.
func autoscalerOf(namespace, fields string) *unstructured.Unstructured {
	GinkgoHelper()
	object := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal([]byte(`{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: sizes}, spec: {`+fields+`}}`), object)).To(Succeed())
	object.SetNamespace(namespace)
	return object
}

func ownedBy(pod *corev1.Pod, apiVersion, kind, name string) *corev1.Pod {
	pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: name, UID: "1", Controller: new(true)}}
	return pod
}

const (
	requestsOnly = `resourcePolicy: {containerPolicies: [{containerName: "*", controlledValues: RequestsOnly}]}`
	onlyRequests = "app: requests cpu=100m memory=128Mi"
)

var _ = Describe("Beside other tools", Ordered, ContinueOnFailure, func() {
	const forShop, forAPI = `targetRef: {kind: Shop, name: shop}, `, `targetRef: {apiVersion: apps/v1, kind: Deployment, name: api}, `
	var ns string
	BeforeAll(func() { startOperator() })
	BeforeEach(func() { ns = server.NewNamespace() })
	shopPod := func(name string) *corev1.Pod {
		return ownedBy(fixture.PlainPod(ns, name), "example.com/v1", "Shop", "shop")
	}

	It("a limit that would cap a VerticalPodAutoscaler is left out of new pods, and reported on older ones", func(ctx SpecContext) {
		p, older := apply(ns, "defaults", fixture.Rules), shopPod("older")
		server.Create(older, autoscalerOf(ns, forShop+requestsOnly))
		expectTarget(p, "shop", v1alpha1.StateConflict, "Earlier defaults cap VerticalPodAutoscaler sizes (app: limits memory=512Mi). Replace the pods")

		newer := shopPod("newer")
		server.Create(newer)
		Expect(fixture.ValuesIn(newer.Spec)).To(Equal(onlyRequests))
		Expect(server.Client.Delete(ctx, older)).To(Succeed())
		Eventually(server.Target).WithArguments(p, "shop").Should(HaveField("Message",
			"New pods get "+onlyRequests+". Left out app's memory limit of 512Mi (it would cap the request that VerticalPodAutoscaler sizes sets)"))
	})

	It("such a limit stays out of a template until the autoscaler goes, and is reported if it is there already", func(ctx SpecContext) {
		d, vpa := fixture.Deployment(ns, "api", 1), autoscalerOf(ns, forAPI+requestsOnly)
		server.Create(d, vpa)
		p := apply(ns, "defaults", `mode: Preview, `+fixture.TemplateRules)
		expectTarget(p, "api", v1alpha1.StateWouldChange, "VerticalPodAutoscaler sizes")
		server.Change(p, func() { p.Spec.Mode = v1alpha1.ModeEnforce })
		Eventually(inTemplate).WithArguments(d).Should(Equal(onlyRequests))

		Expect(server.Client.Delete(ctx, vpa)).To(Succeed())
		Eventually(inTemplate).WithArguments(d).Should(Equal(fixture.Values))
		finishRollout(d)
		server.Create(autoscalerOf(ns, forAPI+requestsOnly))
		expectTarget(p, "api", v1alpha1.StateConflict, "(app: limits memory=512Mi). Remove them from the template")
	})

	DescribeTable("the limit is given if the autoscaler", func(fields string) {
		vpa := autoscalerOf(ns, forAPI+requestsOnly)
		server.Create(fixture.Deployment(ns, "api", 1), vpa)
		p := apply(ns, "defaults", fixture.Rules)
		expectTarget(p, "api", v1alpha1.StateConflict, "VerticalPodAutoscaler sizes")
		server.Change(vpa, func() { vpa.Object["spec"] = autoscalerOf(ns, fields).Object["spec"] })
		expectTarget(p, "api", v1alpha1.StateDefaulted, fixture.Values)
	},
		Entry("raises limits too", forAPI),
		Entry("only recommends", forAPI+`updatePolicy: {updateMode: "Off"}, `+requestsOnly),
		Entry("has another target", forShop+requestsOnly),
		Entry("sets only cpu", forAPI+`resourcePolicy: {containerPolicies: [{containerName: app, controlledValues: RequestsOnly, controlledResources: [cpu]}]}`),
		Entry("is off for the container", forAPI+`resourcePolicy: {containerPolicies: [`+
			`{containerName: app, mode: "Off", controlledValues: RequestsOnly}, {containerName: "*", controlledValues: RequestsOnly}]}`),
	)

	It("Istio's placeholder gets nothing in a template, and the other containers do", func() {
		placeholder := corev1.Container{Name: "istio-proxy", Image: "auto"}
		d, gateway := fixture.Deployment(ns, "api", 1, fixture.Container("app", "", ""), placeholder), fixture.Deployment(ns, "gateway", 1, placeholder)
		server.Create(d, gateway)
		p := apply(ns, "defaults", fixture.TemplateRules)
		expectTarget(p, "gateway", v1alpha1.StateComplete, "Container istio-proxy has image: auto, so it is left alone")
		Eventually(inTemplate).WithArguments(d).Should(Equal(fixture.Values))
		Expect(inTemplate(gateway)).To(BeEmpty())
	})

	It("Istio's placeholder keeps the mesh's values in a pod, and gets what it lacks after injection", func(ctx SpecContext) {
		apply(ns, "defaults", fixture.Rules)
		pod := fixture.Named(ns, "gateway", fixture.Pod(corev1.Container{Name: "istio-proxy", Image: "auto"}))
		laterWebhook(ns, "pods", func(pod *corev1.Pod) {
			// The injector lets the placeholder's values override its own.
			proxy := &pod.Spec.Containers[0]
			proxy.Image = "registry.example/proxy:1"
			proxy.Resources.Requests = overlay(fixture.List("memory=64Mi"), proxy.Resources.Requests)
			proxy.Resources.Limits = overlay(fixture.List("memory=1Gi"), proxy.Resources.Limits)
		})
		Eventually(func() string { return fixture.ValuesIn(admitted(ctx, pod).Spec) }).Should(Equal("istio-proxy: requests cpu=100m memory=64Mi, limits memory=1Gi"))
	})

	Describe("OpenShift's DeploymentConfig", func() {
		var app, deployer *corev1.Pod
		BeforeEach(func() {
			app = ownedBy(fixture.PlainPod(ns, "api-3-abcde"), "v1", "ReplicationController", "api-3")
			app.Labels, app.Annotations = map[string]string{"deploymentconfig": "api"}, map[string]string{"openshift.io/deployment-config.name": "api"}
			deployer = ownedBy(fixture.PlainPod(ns, "api-3-deploy"), "v1", "ReplicationController", "api-3")
			deployer.Labels, deployer.OwnerReferences[0].Controller = map[string]string{"openshift.io/deployer-pod-for.name": "api-3"}, nil
		})

		It("gets defaults in its pods and deployer pods, and its autoscaler is found", func(ctx SpecContext) {
			server.Create(autoscalerOf(ns, `targetRef: {apiVersion: apps.openshift.io/v1, kind: DeploymentConfig, name: api}, `+requestsOnly))
			p := apply(ns, "defaults", fixture.Rules)
			Eventually(func() string { return fixture.ValuesIn(admitted(ctx, app).Spec) }).Should(Equal(onlyRequests))
			server.Create(app, deployer)
			Expect(fixture.ValuesIn(deployer.Spec)).To(Equal(fixture.Values))
			expectTarget(p, "api-3", v1alpha1.StateConflict, "New pods get "+onlyRequests+". Left out")

			deployer.Status.Phase = corev1.PodSucceeded
			Expect(server.Client.Status().Update(ctx, deployer)).To(Succeed())
			expectTarget(p, "api-3-deploy", v1alpha1.StateComplete, "It starts no more pods")
		})

		It("is reported as unsupported under writeTo: Template", func() {
			server.Create(app, deployer)
			p := apply(ns, "defaults", fixture.TemplateRules)
			expectTarget(p, "api-3", v1alpha1.StateUnsupported, "use writeTo: Pods")
			expectTarget(p, "api-3-deploy", v1alpha1.StateUnsupported, "use writeTo: Pods")
		})
	})
})

var _ = Describe("Without the permission to read", func() {
	It("VerticalPodAutoscalers, pods get their defaults and status says what is unknown", func(ctx SpecContext) {
		server.Withhold("verticalpodautoscalers")
		startOperator()
		ns := server.NewNamespace()
		server.Create(fixture.Deployment(ns, "api", 1))
		p := apply(ns, "defaults", fixture.Rules)
		expectTarget(p, "api", v1alpha1.StateDefaulted, "Whether a default limit caps a VerticalPodAutoscaler is unknown")
		Expect(fixture.ValuesIn(admitted(ctx, fixture.PlainPod(ns, "web")).Spec)).To(Equal(fixture.Values))
	})

	It("LimitRanges, no template is written and the policy says why", func() {
		server.Withhold("limitranges")
		startOperator(apiserver.NoWebhook)
		ns := server.NewNamespace()
		d, p := fixture.Deployment(ns, "api", 1), fixture.Policy(ns, "defaults", fixture.TemplateRules)
		server.Create(d, p)
		Expect(expectCondition(p, v1alpha1.ConditionStalled, metav1.ConditionTrue).Message).To(ContainSubstring("limitranges"))
		Consistently(inTemplate).WithArguments(d).Should(BeEmpty())
	})
})
