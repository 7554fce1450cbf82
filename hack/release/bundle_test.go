package main

import (
	"encoding/json"
	"net/mail"
	"strings"
	"testing"

	"github.com/blang/semver/v4"
	. "github.com/onsi/gomega"
	operators "github.com/operator-framework/api/pkg/operators/v1alpha1"
	admission "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"shipkeeper.dev/shipkeeper/hack/release/bundle"
	"shipkeeper.dev/shipkeeper/hack/release/command"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// The tests run in this folder, and find kustomize, helm, operator-sdk and opm on PATH. `make test-release` puts them there.
const root = "../../"

var (
	generator   = bundle.Generator{Root: root, Kustomize: "kustomize", OperatorSDK: "operator-sdk"}
	stable      = source.Channels{Names: []string{"stable"}, Default: "stable"}
	testRelease = settings{
		version: semver.MustParse("1.2.3"), channels: stable,
		imageTagBase: "mirror.example:5000/team/shipkeeper", image: "mirror.example:5000/team/shipkeeper:v1.2.3",
	}.unpublished()
)

func buildBundle(t *testing.T, release source.Release) (tree.Files, *operators.ClusterServiceVersion) {
	t.Helper()
	g := NewWithT(t)
	files, _, err := generator.Generate(t.Context(), release)
	g.Expect(err).NotTo(HaveOccurred())
	csv, err := bundle.CSV(files)
	g.Expect(err).NotTo(HaveOccurred())
	return files, csv
}

// expectValidBundle fails on a warning too, which `make bundle` does not.
func expectValidBundle(t *testing.T, dir string) {
	t.Helper()
	NewWithT(t).Expect(command.Output(t.Context(), "operator-sdk", "bundle", "validate", dir,
		"--select-optional", "suite=operatorframework", "--output", "json-alpha1")).To(MatchJSON(`{"passed": true, "outputs": null}`))
}

func TestCommittedBundleIsValid(t *testing.T) {
	expectValidBundle(t, root+bundle.Dir)
}

func TestBundleNamesItsRelease(t *testing.T) {
	g := NewWithT(t)
	release := testRelease
	release.Credits = source.Credits{Maintainer: &mail.Address{Name: "Ada", Address: "ada@example.com"}, Repository: "https://example.com/repo"}
	files, csv := buildBundle(t, release)

	g.Expect(csv.Name).To(Equal("shipkeeper.v1.2.3"))
	g.Expect(csv.Annotations).To(HaveKeyWithValue("containerImage", release.OperatorImage))
	g.Expect(csv.Spec.RelatedImages).To(ConsistOf(HaveField("Image", release.OperatorImage)))
	g.Expect(csv.Spec.Maintainers).To(ConsistOf(operators.Maintainer{Name: "Ada", Email: "ada@example.com"}))
	for name, content := range files {
		g.Expect(strings.Contains(string(content), source.ImageTagBase)).To(BeFalseBecause("%s should name no placeholder image", name))
	}
	dir := t.TempDir()
	g.Expect(files.Write(dir)).To(Succeed())
	expectValidBundle(t, dir)
}

func TestBundleDescribesEveryKind(t *testing.T) {
	g := NewWithT(t)
	_, csv := buildBundle(t, testRelease)
	var examples source.Objects
	g.Expect(json.Unmarshal([]byte(csv.Annotations["alm-examples"]), &examples)).To(Succeed())
	g.Expect(csv.Annotations["operators.operatorframework.io/internal-objects"]).To(MatchJSON(`["workloadrecords.shipkeeper.dev"]`))

	g.Expect(csv.Spec.CustomResourceDefinitions.Owned).To(HaveLen(5))
	for _, owned := range csv.Spec.CustomResourceDefinitions.Owned {
		g.Expect(examples.OfKind(owned.Kind)).To(HaveLen(1))
		if owned.Kind == "WorkloadRecord" {
			continue
		}
		g.Expect(owned.StatusDescriptors).To(ContainElement(HaveField("XDescriptors", ConsistOf("urn:alm:descriptor:io.kubernetes.conditions"))))
		g.Expect(owned.SpecDescriptors).To(ContainElements(
			And(HaveField("Path", "mode"), HaveField("XDescriptors", ConsistOf(HaveSuffix(":select:Enforce"), HaveSuffix(":select:Preview")))),
			And(HaveField("Path", "suspend"), HaveField("XDescriptors", ContainElement(HaveSuffix(":booleanSwitch")))),
		))
	}
}

func TestBundleInstallsSafely(t *testing.T) {
	g := NewWithT(t)
	_, csv := buildBundle(t, testRelease)
	g.Expect(csv.Annotations).To(HaveKeyWithValue("operatorframework.io/suggested-namespace", source.Namespace))
	for _, mode := range csv.Spec.InstallModes {
		g.Expect(mode.Supported).To(Equal(mode.Type == operators.InstallModeTypeAllNamespaces), string(mode.Type))
	}
	g.Expect(csv.Spec.WebhookDefinitions).To(And(
		ConsistOf(HaveField("WebhookPath", HaveValue(Equal("/mutate-pod"))), HaveField("WebhookPath", HaveValue(Equal("/mutate-node")))),
		HaveEach(HaveField("FailurePolicy", HaveValue(Equal(admission.Ignore)))),
		HaveEach(HaveField("TargetPort.IntVal", BeEquivalentTo(9443))),
	))
	strategy := csv.Spec.InstallStrategy.StrategySpec
	g.Expect(json.Marshal(append(strategy.ClusterPermissions, strategy.Permissions...))).NotTo(ContainSubstring("shipkeeper-webhook"),
		"OLM provides the certificate, so the operator needs no access to its Secret or to the webhook configurations")
	pod := strategy.DeploymentSpecs[0].Spec.Template.Spec
	g.Expect(pod.SecurityContext.RunAsUser).To(BeNil(), "OpenShift chooses the user")
	g.Expect(pod.Containers[0].SecurityContext.RunAsUser).To(BeNil(), "OpenShift chooses the user")
}

func expectHighlyAvailable(g Gomega, deployment appsv1.DeploymentSpec, objects source.Objects) {
	g.Expect(deployment.Replicas).To(HaveValue(BeEquivalentTo(2)))
	g.Expect(deployment.Template.Spec.TopologySpreadConstraints).To(ConsistOf(And(
		HaveField("LabelSelector", deployment.Selector), HaveField("WhenUnsatisfiable", corev1.ScheduleAnyway))))
	g.Expect(deployment.Template.Spec.Tolerations).To(And(
		ContainElement(HaveField("Key", "shipkeeper.dev/not-ready")), HaveEach(HaveField("Key", Not(BeEmpty())))))
	g.Expect(one[policyv1.PodDisruptionBudget](g, objects, "PodDisruptionBudget").Spec.Selector).To(Equal(deployment.Selector))
}

func TestBundleHasWhatOLMDoesNotAdd(t *testing.T) {
	g := NewWithT(t)
	files, csv := buildBundle(t, testRelease)
	var objects source.Objects
	for name, content := range files {
		if strings.HasPrefix(name, "manifests/") {
			parsed, err := source.Parse(content)
			g.Expect(err).NotTo(HaveOccurred())
			objects = append(objects, parsed...)
		}
	}
	expectHighlyAvailable(g, csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs[0].Spec, objects)

	g.Expect(one[corev1.Service](g, objects, "Service").Name).To(Equal("shipkeeper-metrics"), "OLM creates the Service of the webhooks")

	roles, err := source.All[rbacv1.ClusterRole](objects, "ClusterRole")
	g.Expect(err).NotTo(HaveOccurred())
	for builtIn, verb := range map[string]string{"admin": "create", "edit": "create", "view": "list"} {
		g.Expect(roles).To(ContainElement(And(
			HaveField("Labels", HaveKeyWithValue("rbac.authorization.k8s.io/aggregate-to-"+builtIn, "true")),
			HaveField("Rules", ContainElement(And(HaveField("Resources", ContainElement("imagewatches")), HaveField("Verbs", ContainElement(verb))))),
		)), "OLM v1 adds nothing to the role %s", builtIn)
	}
}
