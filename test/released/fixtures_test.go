package released_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// fixtures holds the objects that one release stored, as `make capture-release` wrote them.
type fixtures struct{ policies, records, workloads, nodes source.Objects }

func load(version string) fixtures {
	GinkgoHelper()
	read := func(name string) source.Objects {
		text, err := os.ReadFile(filepath.Join("testdata", version, name+".yaml"))
		Expect(err).NotTo(HaveOccurred())
		objects, err := source.Parse(text)
		Expect(err).NotTo(HaveOccurred())
		Expect(objects).NotTo(BeEmpty(), name)
		return objects
	}
	return fixtures{read("policies"), read("records"), read("workloads"), read("nodes")}
}

func all[T any](objects source.Objects, kind string) []T {
	GinkgoHelper()
	typed, err := source.All[T](objects, kind)
	Expect(err).NotTo(HaveOccurred())
	Expect(typed).NotTo(BeEmpty(), kind)
	return typed
}

// restored maps each fixture to the object that was created from it.
type restored map[*unstructured.Unstructured]*unstructured.Unstructured

// restore creates the objects, which must be sorted owners first. The API server gives each a new UID, so restore updates the
// owner references and the names of records to match. An unknown field is an error.
func restore(ctx context.Context, server *apiserver.Server, objects source.Objects) restored {
	GinkgoHelper()
	strict := client.WithFieldValidation(server.Client, metav1.FieldValidationStrict)
	created, uids := restored{}, map[types.UID]types.UID{}
	for _, fixture := range objects {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: fixture.GetNamespace()}}
		Expect(client.IgnoreAlreadyExists(server.Client.Create(ctx, namespace))).To(Succeed())

		object := fixture.DeepCopy()
		object.SetUID("")
		if owners := object.GetOwnerReferences(); len(owners) > 0 {
			owners[0].UID = uids[owners[0].UID]
			object.SetOwnerReferences(owners)
			if object.GetKind() == "WorkloadRecord" {
				object.SetName(record.Name(owners[0].Kind, owners[0].Name, owners[0].UID))
			}
		}
		Expect(strict.Create(ctx, object)).To(Succeed())
		if status, found := fixture.Object["status"]; found {
			object.Object["status"] = status
			Expect(strict.Status().Update(ctx, object)).To(Succeed())
		}
		created[fixture], uids[fixture.GetUID()] = object, object.GetUID()
	}
	return created
}

// values lists the fields of a value's JSON form as "path=value". It leaves out zero values, which Go types do not write.
func values(value any) []string {
	GinkgoHelper()
	encoded, err := json.Marshal(value)
	Expect(err).NotTo(HaveOccurred())
	var decoded any
	Expect(json.Unmarshal(encoded, &decoded)).To(Succeed())
	return flatten("", decoded)
}

func flatten(path string, value any) (lines []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			lines = append(lines, flatten(path+"."+key, field)...)
		}
	case []any:
		for i, item := range value {
			lines = append(lines, flatten(fmt.Sprintf("%s[%d]", path, i), item)...)
		}
	default:
		if value != nil && value != "" && value != false && value != 0.0 {
			lines = append(lines, fmt.Sprintf("%s=%v", path, value))
		}
	}
	return lines
}

// containFieldsOf matches a result of values that has every field of stored, and perhaps more.
func containFieldsOf(stored any) OmegaMatcher {
	GinkgoHelper()
	want := values(stored)
	Expect(want).NotTo(BeEmpty())
	return ContainElements(want)
}
