package secretsync_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/secretsync"
)

var _ = Describe("Recreating a Secret", func() {
	var vault staticSecret

	BeforeEach(func() { vault = newStaticSecret() })

	It("keeps a backup until the provider has written the Secret", func() {
		r := recreating("db").reach(v1alpha1.SecretRecreating)
		Expect(secret("db")).To(BeNil())
		Expect(backup()).To(And(HaveField("Labels", BeEmpty()), HaveField("Data", HaveKeyWithValue("password", []byte("stale")))))
		Expect(r.step().Done).To(BeFalse())

		vault.sync("fresh")
		passTimeout()
		Expect(r.finish().reasons).To(HaveExactElements(secretsync.ReasonDeleted, secretsync.ReasonRecreated))
		Expect(password("db")).To(Equal("fresh"))
		Expect(backup()).To(BeNil())
	})

	It("asks for no sync of an immutable Secret, and says that nodes keep its old data", func() {
		patch(secret("db"), `{"immutable": true}`)
		Expect(refreshing("db").step().Message).To(Equal("Secret db left alone: it is immutable, so no sync can change it"))
		Expect(operator.written()).To(BeEmpty())

		r := doingBoth("db").reach(v1alpha1.SecretRecreating)
		vault.sync("fresh")
		patch(secret("db"), `{"immutable": true}`)
		Expect(r.finish().Message).To(ContainSubstring("a node that has read it keeps the old data"))
	})

	It("restores every byte and all metadata after the timeout", func() {
		original := secret("db")
		Expect(server.Client.Delete(ctx, original)).To(Succeed())
		original.ResourceVersion, original.Type, original.Immutable = "", corev1.SecretTypeBasicAuth, new(true)
		original.Annotations = map[string]string{"note": "é\n"}
		original.Data["binary"], original.Data["empty"] = []byte{0, 0xff, '\r', '\n'}, []byte{}
		write(original)

		r := recreating("db").reach(v1alpha1.SecretRecreating)
		passTimeout()
		Expect(r.finish().reasons).To(HaveExactElements(secretsync.ReasonDeleted, secretsync.ReasonRestored))
		Expect(secret("db")).To(And(
			HaveField("Data", original.Data), HaveField("Type", original.Type), HaveField("Immutable", original.Immutable),
			HaveField("Labels", original.Labels), HaveField("Annotations", original.Annotations),
			HaveField("OwnerReferences", original.OwnerReferences)))
		Expect(backup()).To(BeNil())
	})

	It("restores where only the owner's editor may block the owner's deletion", func() {
		owned := secret("db")
		owned.OwnerReferences[0].BlockOwnerDeletion = new(true)
		write(owned)
		r := recreating("db").reach(v1alpha1.SecretRecreating)
		passTimeout()
		r.finish()
		Expect(secret("db").OwnerReferences).To(ConsistOf(HaveField("UID", vault.GetUID())))
	})

	It("keeps the backup if only an empty Secret has taken its place", func() {
		r := recreating("db").reach(v1alpha1.SecretRecreating)
		write(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "db"}})
		passTimeout()
		Expect(r.finish().Message).To(ContainSubstring("its data is kept in " + backup().Name))
	})

	It("deletes it once for two workloads, which both wait for it", func() {
		first, second := recreating("db").step(), recreating("db").step()
		first.reach(v1alpha1.SecretRecreating)
		Expect(second.step().step().Done).To(BeFalse())
		vault.sync("fresh")
		first.finish()
		Expect(second.finish().reasons).To(ConsistOf(secretsync.ReasonRecreated))
	})

	It("does not delete a version that the backup lacks", func() {
		operator.intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if request.Method == http.MethodDelete && backup() != nil && password("db") == "stale" {
				vault.sync("newer")
			}
			return next.RoundTrip(request)
		}
		r := recreating("db").reach(v1alpha1.SecretRecreating)
		passTimeout()
		r.finish()
		Expect(password("db")).To(Equal("newer"))
	})

	It("keeps the Secret's data and UID out of the state", func() {
		uid := string(secret("db").UID)
		for _, r := range []*renewal{refreshing("db").step(), recreating("db").step()} {
			Expect(json.Marshal(r.SecretRenewal)).NotTo(Or(ContainSubstring("stale"), ContainSubstring(uid)))
		}
	})

	It("says which role is missing", func() {
		create(`
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: default-install}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shipkeeper-manager}
subjects: [{kind: User, name: default-install}]`)
		operator = newProcess("default-install")
		Eventually(func() string { return recreating("db").finish().Message }).Should(ContainSubstring("needs the role shipkeeper-secret-recreate"))
		Expect(password("db")).To(Equal("stale"))
	})

	It("leaves both alone if another Secret has the backup's name", func() {
		write(newSecret(secretsync.BackupName("db"), "someone else's"))
		r := recreating("db").step().step()
		passTimeout()
		Expect(r.finish().reasons).To(ConsistOf(secretsync.ReasonRenewalFailed))
		Expect(password("db")).To(Equal("stale"))
		Expect(password(secretsync.BackupName("db"))).To(Equal("someone else's"))
	})

	DescribeTable("checks again before it deletes, whatever the state says", func(change func(*renewal), why string) {
		r := recreating("db").reach(v1alpha1.SecretRecreate)
		change(r)
		Expect(r.finish().Message).To(ContainSubstring(why))
		Expect(operator.written()).To(BeEmpty())
	},
		Entry("no selector", func(r *renewal) { r.Recreate = nil }, "does not match"),
		Entry("an empty selector", func(r *renewal) { r.Recreate = labels.Everything() }, "does not match"),
		Entry("another pod", func(r *renewal) { r.Pod = podUsing("other") }, "uses no Secret"),
		Entry("no label", func(*renewal) { patch(secret("db"), `{"metadata": {"labels": null}}`) }, "does not match"),
		Entry("no owner", func(*renewal) { patch(secret("db"), `{"metadata": {"ownerReferences": null}}`) }, "does not own it"),
		Entry("a finalizer", func(*renewal) { patch(secret("db"), `{"metadata": {"finalizers": ["example.com/x"]}}`) }, "a finalizer holds it"),
		Entry("no provider", func(*renewal) { Expect(server.Client.Delete(ctx, vault.Unstructured)).To(Succeed()) }, "no known provider"),
		Entry("a provider that is being deleted", func(*renewal) {
			patch(vault.Unstructured, `{"metadata": {"finalizers": ["example.com/x"]}}`)
			Expect(server.Client.Delete(ctx, vault.Unstructured)).To(Succeed())
		}, "is being deleted"),
		Entry("a second provider", func(*renewal) {
			create(fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {name: more}, spec: {mount: kv, type: kv-v2, path: more, destination: {name: db}}}`,
				vault.GetAPIVersion(), vault.GetKind()))
		}, "both"),
	)
})

var _ = It("gives each backup a valid name of its own", func() {
	long := strings.Repeat("a", 199) + "." + strings.Repeat("b", 52)
	for _, name := range []string{long + "1", long + "2"} {
		Expect(server.Client.Create(ctx, newSecret(secretsync.BackupName(name), ""))).To(Succeed())
	}
})
