package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	admission "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"shipkeeper.dev/shipkeeper/hack/release/chart"
	"shipkeeper.dev/shipkeeper/hack/release/command"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/internal/operator"
	"shipkeeper.dev/shipkeeper/test/cluster/install"
)

func buildChart(t *testing.T) string {
	t.Helper()
	g, dir := NewWithT(t), filepath.Join(t.TempDir(), source.Package)
	files, err := chart.Build(t.Context(), "kustomize", root+configDir, root+chartDir, testRelease)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(files.Write(dir)).To(Succeed())
	return dir
}

func tryRender(t *testing.T, dir, namespace, values string) (source.Objects, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "values.yaml")
	NewWithT(t).Expect(os.WriteFile(file, []byte(values), 0o600)).To(Succeed())
	text, err := command.Output(t.Context(), "helm", "template", "any", dir, "--namespace", namespace, "--values", file)
	if err != nil {
		return nil, err
	}
	return source.Parse(text)
}

func render(t *testing.T, dir, namespace, values string) source.Objects {
	t.Helper()
	objects, err := tryRender(t, dir, namespace, values)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return objects
}

func one[T any](g Gomega, objects source.Objects, kind string) *T {
	object, err := source.One[T](objects, kind)
	g.Expect(err).NotTo(HaveOccurred())
	return object
}

func TestChartInstallsWhatConfigDoes(t *testing.T) {
	g, dir := NewWithT(t), buildChart(t)
	g.Expect(command.Output(t.Context(), "helm", "lint", "--strict", dir)).Error().NotTo(HaveOccurred())
	want, err := source.BuildWithImage(t.Context(), "kustomize", root+configDir+"/default", testRelease.OperatorImage)
	g.Expect(err).NotTo(HaveOccurred())
	want = slices.DeleteFunc(want, func(object *unstructured.Unstructured) bool { return object.GetKind() == "Namespace" })

	got := render(t, dir, source.Namespace, "")
	for _, crd := range got.OfKind("CustomResourceDefinition") {
		g.Expect(crd.GetAnnotations()).To(HaveKeyWithValue("helm.sh/resource-policy", "keep"))
		unstructured.RemoveNestedField(crd.Object, "metadata", "annotations", "helm.sh/resource-policy")
	}
	g.Expect(len(got)).To(Equal(len(want))) //nolint:ginkgolinter // HaveLen would print the CRDs.
	for _, object := range want {
		g.Expect(got.OfKind(object.GetKind()).Named(object.GetName())).To(BeComparableTo(source.Objects{object}))
	}
}

func TestChartMovesToAnyNamespace(t *testing.T) {
	g := NewWithT(t)
	// YAML would read this name as a number.
	objects := render(t, buildChart(t), "123", "secretRecreate: true")
	g.Expect(objects.Named("shipkeeper-secret-recreate")).To(HaveLen(2))
	g.Expect(one[appsv1.Deployment](g, objects, "Deployment").Namespace).To(Equal("123"))
	for _, object := range objects {
		g.Expect(object.MarshalJSON()).NotTo(ContainSubstring(`"` + source.Namespace + `"`))
	}
}

func TestNamespacedChart(t *testing.T) {
	g, dir := NewWithT(t), buildChart(t)
	objects := render(t, dir, "team", "{namespaced: true, watchNamespaces: [a, b], secretRecreate: true}")
	for _, object := range objects {
		g.Expect(object.GetNamespace()).NotTo(BeEmpty(), "%s %s", object.GetKind(), object.GetName())
	}
	roles, err := source.All[rbacv1.Role](objects.Named("shipkeeper-manager-team"), "Role")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(roles).To(ConsistOf(HaveField("Namespace", "a"), HaveField("Namespace", "b")))
	g.Expect(roles[0].Rules).To(ContainElement(And(HaveField("Resources", ConsistOf("secrets")), HaveField("Verbs", ContainElement("delete")))))
	g.Expect(roles[0].Rules).NotTo(ContainElement(HaveField("Resources", ContainElement("nodes"))))

	objects = render(t, dir, "team", "{namespaced: true, podWebhook: true}")
	g.Expect(objects.OfKind("ClusterRole", "ClusterRoleBinding")).To(BeEmpty())
	webhooks := one[admission.MutatingWebhookConfiguration](g, objects, "MutatingWebhookConfiguration").Webhooks
	g.Expect(webhooks).To(ConsistOf(HaveField("Name", "pods.shipkeeper.dev")))
	g.Expect(webhooks[0].NamespaceSelector.MatchExpressions).To(ConsistOf(HaveField("Values", ConsistOf("team"))))

	g.Expect(render(t, dir, "team", "{namespaced: true, installCRDs: true}").OfKind("CustomResourceDefinition")).To(HaveLen(5))
	g.Expect(render(t, dir, "team", "installCRDs: false").OfKind("CustomResourceDefinition")).To(BeEmpty())
}

func TestChartMatchesTheComponents(t *testing.T) {
	g, dir := NewWithT(t), buildChart(t)
	got := render(t, dir, source.Namespace, "{monitoring: true, monitoringLabels: {release: stack}, receiverSecret: shipkeeper-receiver}")
	monitoring, err := source.Build(t.Context(), "kustomize", root+configDir+"/components/monitoring")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(monitoring.OfKind("ServiceMonitor", "PrometheusRule", "ConfigMap")).To(HaveLen(3))
	for _, object := range monitoring {
		g.Expect(unstructured.SetNestedField(object.Object, "stack", "metadata", "labels", "release")).To(Succeed())
		g.Expect(got.OfKind(object.GetKind()).Named(object.GetName())).To(BeComparableTo(source.Objects{object}))
	}

	patch, err := os.ReadFile(root + configDir + "/components/receiver/manager.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	patches, err := source.Parse(patch)
	g.Expect(err).NotTo(HaveOccurred())
	want, pod := one[appsv1.Deployment](g, patches, "Deployment").Spec.Template.Spec, one[appsv1.Deployment](g, got, "Deployment").Spec.Template.Spec
	g.Expect(pod.Volumes).To(ContainElements(want.Volumes))
	g.Expect(pod.Containers[0]).To(And(
		HaveField("Env", ContainElements(want.Containers[0].Env)), HaveField("Ports", ContainElements(want.Containers[0].Ports)),
		HaveField("VolumeMounts", ContainElements(want.Containers[0].VolumeMounts)),
	))
	g.Expect(got.OfKind("Service").Named("shipkeeper-receiver")).To(HaveLen(1))
}

func TestChartValues(t *testing.T) {
	g, dir := NewWithT(t), buildChart(t)
	template := func(values string) corev1.PodTemplateSpec {
		return one[appsv1.Deployment](g, render(t, dir, "ops", values), "Deployment").Spec.Template
	}
	digest := "sha256:" + strings.Repeat("a", 64)
	for values, image := range map[string]string{
		"image: {repository: other.example/x}": "other.example/x:v1.2.3",
		"image: {tag: dev}":                    "mirror.example:5000/team/shipkeeper:dev",
		"image: {digest: '" + digest + "'}":    "mirror.example:5000/team/shipkeeper@" + digest,
	} {
		g.Expect(template(values).Spec.Containers[0].Image).To(Equal(image))
	}

	pod := template(`{env: {SHIPKEEPER_CLOUD_CREDENTIALS: true}, resources: {limits: {memory: 2Gi}}, nodeSelector: {pool: ops},
  tolerations: [{operator: Exists}], podLabels: {team: ops, app.kubernetes.io/name: other}, podAnnotations: {a: b}}`)
	container := pod.Spec.Containers[0]
	g.Expect(container.Env).To(ContainElements(corev1.EnvVar{Name: "SHIPKEEPER_CLOUD_CREDENTIALS", Value: "true"}, HaveField("Name", "POD_NAMESPACE")))
	g.Expect(container.Resources.Limits.Memory().String()).To(Equal("2Gi"))
	g.Expect(container.Resources.Requests).NotTo(BeEmpty())
	g.Expect(pod.Spec.NodeSelector).To(Equal(map[string]string{"pool": "ops", "kubernetes.io/os": "linux"}))
	g.Expect(pod.Spec.Tolerations).To(ContainElements(corev1.Toleration{Operator: "Exists"}, HaveField("Key", "shipkeeper.dev/not-ready")))
	g.Expect(pod.Labels).To(And(HaveKeyWithValue("team", "ops"), HaveKeyWithValue("app.kubernetes.io/name", "shipkeeper")))
	g.Expect(pod.Annotations).To(HaveKeyWithValue("a", "b"))
}

func TestChartSettingsReachTheOperator(t *testing.T) {
	g, dir := NewWithT(t), buildChart(t)
	variables := func(values string) []corev1.EnvVar {
		return one[appsv1.Deployment](g, render(t, dir, "ops", values), "Deployment").Spec.Template.Spec.Containers[0].Env
	}
	g.Expect(variables("{maxDisruptions: 1000000, usageInterval: 1m30s, allowedNotificationHosts: [hooks.slack.com, '*.example:8443']}")).To(ContainElements(
		corev1.EnvVar{Name: operator.Variable("max-disruptions"), Value: "1000000"},
		corev1.EnvVar{Name: operator.Variable("usage-interval"), Value: "1m30s"},
		corev1.EnvVar{Name: operator.Variable("allowed-notification-hosts"), Value: "hooks.slack.com,*.example:8443"},
	))
	// null removes a value, as --reuse-values does in an upgrade from a chart without it.
	g.Expect(variables("{maxDisruptions: null, usageInterval: null, allowedNotificationHosts: null}")).To(Equal(variables("")))
}

func TestChartRefusesBadValues(t *testing.T) {
	g, dir := NewWithT(t), buildChart(t)
	for values, message := range map[string]string{
		"{namespaced: true, monitoring: true}": "needs a cluster-wide install",
		"replicaCount: 2":                      "replicaCount",
		"watchNamespaces: ['a,b']":             "watchNamespaces",
		"env: {WATCH_NAMESPACE: a}":            "set watchNamespaces",

		"maxDisruptions: -1":  "maxDisruptions",
		"usageInterval: soon": "usageInterval",
		"allowedNotificationHosts: ['https://hooks.slack.com']":       "allowedNotificationHosts",
		"{maxDisruptions: 2, env: {SHIPKEEPER_MAX_DISRUPTIONS: '3'}}": "not both",
	} {
		g.Expect(tryRender(t, dir, "ops", values)).Error().To(MatchError(ContainSubstring(message)))
	}
}

func TestChartHasABudgetForSeveralReplicas(t *testing.T) {
	g, dir := NewWithT(t), buildChart(t)
	for _, values := range []string{"", "namespaced: true"} {
		objects := render(t, dir, "ops", values)
		expectHighlyAvailable(g, one[appsv1.Deployment](g, objects, "Deployment").Spec, objects)
	}
	g.Expect(render(t, dir, "ops", "replicas: 1").OfKind("PodDisruptionBudget")).To(BeEmpty())
}

func TestNodeWebhookCanBeLeftOut(t *testing.T) {
	g, dir := NewWithT(t), buildChart(t)
	webhooks := func(objects source.Objects) (names []string) {
		configurations, err := source.All[admission.MutatingWebhookConfiguration](objects, "MutatingWebhookConfiguration")
		g.Expect(err).NotTo(HaveOccurred())
		for _, configuration := range configurations {
			g.Expect(configuration.Webhooks).To(HaveLen(1), "a cluster that refuses one webhook must not refuse the other with it")
			names = append(names, configuration.Webhooks[0].Name)
		}
		return names
	}
	g.Expect(webhooks(render(t, dir, "ops", "nodeWebhook: false"))).To(ConsistOf("pods.shipkeeper.dev"))
	// null removes the value, as --reuse-values does in an upgrade from a chart without it.
	g.Expect(webhooks(render(t, dir, "ops", "nodeWebhook: null"))).To(ConsistOf("pods.shipkeeper.dev", "nodes.shipkeeper.dev"))

	overlay := t.TempDir()
	settings := install.Overlay{Components: []string{"config/components/no-node-webhook"}}
	g.Expect(settings.Write(overlay, root, "mirror.example/shipkeeper", "sha256:"+strings.Repeat("a", 64))).To(Succeed())
	objects, err := source.Build(t.Context(), "kustomize", overlay)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(webhooks(objects)).To(ConsistOf("pods.shipkeeper.dev"))
}
