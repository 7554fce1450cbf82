// Package crds_test checks what a local API server rejects and which defaults it applies, with no operator running.
package crds_test

import (
	"context"
	"maps"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func TestCRDs(t *testing.T) { apiserver.RunSuite(t, "CRDs") }

var server *apiserver.Server

var _ = BeforeSuite(func() { server = apiserver.Start() })

// policy builds a minimal policy. fields adds to its spec, in YAML's flow style.
func policy(kind, fields string) *unstructured.Unstructured {
	GinkgoHelper()
	var spec, extra map[string]any
	Expect(yaml.Unmarshal([]byte("--- {"+minimal[kind]+"}"), &spec)).To(Succeed())
	Expect(yaml.Unmarshal([]byte("--- {"+fields+"}"), &extra)).To(Succeed())
	maps.Copy(spec, extra)
	object := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
	object.SetNamespace(metav1.NamespaceDefault)
	object.SetName("example")
	return object
}

func dryRun(ctx context.Context, object client.Object) error {
	return server.Client.Create(ctx, object, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict))
}

var _ = Describe("The samples", func() {
	It("can be applied unchanged, include each kind, and appear in kubectl get shipkeeper", func() {
		output, err := server.Kubectl("", "apply", "--kustomize", apiserver.RepoPath("config", "samples"))
		Expect(err).NotTo(HaveOccurred(), output)
		output, err = server.Kubectl("", "get", "shipkeeper", "--all-namespaces")
		Expect(err).NotTo(HaveOccurred(), output)
		for kind := range minimal {
			Expect(output).To(MatchRegexp(`(?i)NAME +MODE +READY +MATCHED +STATUS +AGE\n\S+ +%s\.shipkeeper\.dev/`, kind))
		}
	})
})
