package installcheck

import (
	"path"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// Capture writes what the last release has stored to a folder of its version in dir, for test/released.
func (s *Scenario) Capture(dir string) {
	GinkgoHelper()
	files := tree.Files{}
	for name, query := range map[string][]string{
		"policies":  {"shipkeeper", "--all-namespaces"},
		"records":   {"workloadrecords", "--namespace", s.namespace},
		"workloads": {"deployments,replicasets,pods", "--namespace", s.namespace},
		"nodes":     {"nodes"},
	} {
		var list unstructured.UnstructuredList
		Expect(list.UnmarshalJSON([]byte(Kubectl(append([]string{"get", "--output=json"}, query...)...)))).To(Succeed())
		var objects source.Objects
		for _, object := range list.Items {
			if object.GetDeletionTimestamp() != nil {
				continue
			}
			// The status of a built-in kind is not written by the operator, and describes the machine that ran the test.
			if slices.Contains([]string{"workloads", "nodes"}, name) {
				delete(object.Object, "status")
			}
			unstructured.RemoveNestedField(object.Object, "metadata", "resourceVersion")
			objects = append(objects, &object)
		}
		Expect(tree.AddYAML(files, path.Join(Earlier.Version, name+".yaml"), objects...)).To(Succeed())
	}
	Expect(files.Write(dir)).To(Succeed())
}
