package secretsync_test

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/secretsync"
)

var (
	ctx = context.Background()
	// namespace is the running spec's.
	namespace string
)

// create makes the objects in some YAML, refusing any field that the schema lacks, and returns the last.
func create(documents string) (object *unstructured.Unstructured) {
	GinkgoHelper()
	for document := range strings.SplitSeq(documents, "\n---\n") {
		object = &unstructured.Unstructured{}
		Expect(yaml.Unmarshal([]byte(document), object)).To(Succeed())
		object.SetNamespace(namespace)
		Expect(server.Client.Create(ctx, object, client.FieldValidation("Strict"))).To(Succeed())
	}
	// If it were left behind, the next spec's search for backups would find it.
	DeferCleanup(func() error { return client.IgnoreNotFound(server.Client.Delete(ctx, object)) })
	return object
}

func patch(object client.Object, json string) {
	GinkgoHelper()
	Expect(server.Client.Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(json)), client.FieldValidation("Strict"))).To(Succeed())
}

func patchStatus(object client.Object, json string) {
	GinkgoHelper()
	Expect(server.Client.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"status": `+json+`}`)))).To(Succeed())
}

// secret returns nil if there is none.
func secret(name string) *corev1.Secret {
	GinkgoHelper()
	found := &corev1.Secret{}
	err := server.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, found)
	if apierrors.IsNotFound(err) {
		return nil
	}
	Expect(err).NotTo(HaveOccurred())
	return found
}

func backup() *corev1.Secret { return secret(secretsync.BackupName("db")) }

func password(name string) string {
	if found := secret(name); found != nil {
		return string(found.Data["password"])
	}
	return ""
}

func newSecret(name, password string) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{"refreshable": "true"}},
		Data:       map[string][]byte{"password": []byte(password)},
	}
}

// write creates or overwrites a Secret.
func write(wanted *corev1.Secret) {
	GinkgoHelper()
	if secret(wanted.Name) == nil {
		Expect(server.Client.Create(ctx, wanted)).To(Succeed())
		return
	}
	Expect(server.Client.Update(ctx, wanted)).To(Succeed())
}

func podUsing(secrets ...string) *corev1.Pod {
	container := corev1.Container{Name: "app"}
	for _, name := range secrets {
		container.EnvFrom = append(container.EnvFrom, corev1.EnvFromSource{
			SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}},
		})
	}
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "app"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{container}},
	}
}

// staticSecret is a VaultStaticSecret for the Secret "db". No operator runs, so the spec simulates it.
type staticSecret struct{ *unstructured.Unstructured }

// newStaticSecret makes one that has synced the password "stale".
func newStaticSecret() staticSecret {
	GinkgoHelper()
	s := staticSecret{create(`
apiVersion: secrets.hashicorp.com/v1beta1
kind: VaultStaticSecret
metadata: {name: db}
spec: {mount: kv, type: kv-v2, path: db, destination: {name: db, create: true, labels: {refreshable: "true"}}}`)}
	s.sync("stale")
	return s
}

// sync does what the operator's Reconcile does after reading Vault: it writes the Secret as its owner,
// and then the status, in which only the data's MAC and the generation can change.
func (s staticSecret) sync(password string) {
	GinkgoHelper()
	written := newSecret("db", password)
	written.OwnerReferences = []metav1.OwnerReference{{APIVersion: s.GetAPIVersion(), Kind: s.GetKind(), Name: s.GetName(), UID: s.GetUID()}}
	write(written)
	patchStatus(s.Unstructured, fmt.Sprintf(`{"lastGeneration": %d, "secretMAC": "mac of %s"}`, s.GetGeneration(), password))
}
