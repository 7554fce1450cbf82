package secretsync_test

import (
	"fmt"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/secretsync"
	"shipkeeper.dev/shipkeeper/test/apiserver"
	"shipkeeper.dev/shipkeeper/test/secretproviders"
)

func readyStatus(object *unstructured.Unstructured) func() string {
	return func() string {
		server.Reload(object)
		conditions, _, _ := unstructured.NestedSlice(object.Object, "status", "conditions")
		return fmt.Sprint(conditions)
	}
}

// synced creates an ExternalSecret and waits for its first sync.
func synced(yaml string) *unstructured.Unstructured {
	GinkgoHelper()
	object := create(yaml)
	Eventually(readyStatus(object)).Should(ContainSubstring("status:True"))
	return object
}

var _ = Describe("With the real External Secrets Operator", func() {
	var stopProvider func()
	startProvider := func() {
		stopProvider = secretproviders.StartExternalSecrets(apiserver.RepoPath(), server.Kubeconfig, namespace)
	}
	// rotate changes the upstream password while the provider is stopped. The provider can repeat a sync when its
	// cache is behind, and that sync must not fetch the new password before Shipkeeper asks for it.
	rotate := func(password string) {
		GinkgoHelper()
		stopProvider()
		write(newSecret("upstream", password))
		startProvider()
	}

	BeforeEach(func() {
		write(newSecret("upstream", "stale"))
		store := create(secretproviders.Store(namespace, server.Config))
		startProvider()
		Eventually(readyStatus(store)).Should(ContainSubstring("status:True"))
	})

	DescribeTable("a refresh brings the new data, in place", func(spec ...string) {
		write(newSecret("db", "stale"))
		synced(secretproviders.ExternalSecret("source", spec...))
		uid := secret("db").UID
		rotate("fresh")

		refreshing("db").finish()
		Expect(password("db")).To(Equal("fresh"))
		Expect(secret("db").UID).To(Equal(uid))
	},
		Entry("periodic", "target: {name: db}"),
		Entry("OnChange", "target: {name: db}", "refreshPolicy: OnChange", "refreshInterval: 0s"),
		Entry("merged into a person's Secret", "target: {name: db, creationPolicy: Merge}"),
	)

	It("a sync that changes nothing is seen without waiting for the timeout, each time", func() {
		synced(secretproviders.ExternalSecret("db"))
		for range 2 {
			Expect(refreshing("db").finish().Message).To(Equal("Secret db refreshed, with the same data"))
		}
	})

	It("a Secret that a refresh left the same is recreated", func() {
		synced(secretproviders.ExternalSecret("db"))
		old := secret("db")
		Expect(doingBoth("db").finish().reasons).To(HaveExactElements(
			secretsync.ReasonRefreshRequested, secretsync.ReasonDeleted, secretsync.ReasonRecreated))
		Expect(secret("db").UID).NotTo(Equal(old.UID))
		Expect(secret("db").Data).To(Equal(old.Data))
		Expect(backup()).To(BeNil())
	})

	DescribeTable("a Secret that is never synced again is not refreshed, but can be recreated", func(spec, why string) {
		synced(secretproviders.ExternalSecret("db", spec))
		Expect(refreshing("db").finish().Message).To(ContainSubstring(why))
		Expect(operator.written()).To(BeEmpty())

		rotate("fresh")
		doingBoth("db").finish()
		Expect(password("db")).To(Equal("fresh"))
	},
		Entry(nil, "refreshPolicy: CreatedOnce", "has refreshPolicy CreatedOnce"),
		Entry(nil, "refreshInterval: 0s", "has refreshInterval 0"),
		Entry(nil, "target: {immutable: true}", "writes an immutable Secret"),
	)

	It("an immutable Secret is recreated even if the provider syncs, and fails, just before the delete", func() {
		source := synced(secretproviders.ExternalSecret("db", "target: {immutable: true}"))
		rotate("fresh")
		operator.intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if request.Method == http.MethodDelete && backup() != nil && password("db") == "stale" {
				Eventually(readyStatus(source)).Should(ContainSubstring("status:False"))
			}
			return next.RoundTrip(request)
		}
		Expect(recreating("db").finish().reasons).To(HaveExactElements(secretsync.ReasonDeleted, secretsync.ReasonRecreated))
		Expect(password("db")).To(Equal("fresh"))
	})

	It("an immutable Secret is not deleted if its provider was already failing", func() {
		source := synced(secretproviders.ExternalSecret("db", "target: {immutable: true}"))
		rotate("fresh")
		patch(source, `{"metadata": {"annotations": {"force-sync": "by hand"}}}`)
		Eventually(readyStatus(source)).Should(ContainSubstring("target is immutable"))
		Expect(recreating("db").finish().Message).To(Equal("Secret db not recreated: ExternalSecret db is not Ready"))
		Expect(operator.written()).To(BeEmpty())
	})

	It("a provider that fails is reported, and its Secret is not deleted", func() {
		source := synced(secretproviders.ExternalSecret("db"))
		uid := secret("db").UID
		Expect(server.Client.Delete(ctx, secret("upstream"))).To(Succeed())
		r := doingBoth("db").reach(v1alpha1.SecretRefreshing)
		Eventually(readyStatus(source)).Should(ContainSubstring("status:False"))
		Expect(r.step().Done).To(BeFalse())
		passTimeout()
		Expect(r.finish().reasons).To(ContainElement(secretsync.ReasonRefreshTimedOut))

		Expect(recreating("db").finish().Message).To(Equal("Secret db not recreated: ExternalSecret db is not Ready"))
		Expect(secret("db").UID).To(Equal(uid))
	})

	DescribeTable("nothing is written for", func(yaml, why string) {
		synced(yaml)
		Expect(refreshing("db").finish().Message).To(ContainSubstring(why))
		doingBoth("db").finish()
		Expect(operator.written()).To(BeEmpty())
	},
		Entry("a generator's Secret", secretproviders.GeneratedSecret("db"), "generates a new value"),
		Entry("a template that generates a password", secretproviders.ExternalSecret("db",
			`target: {template: {metadata: {labels: {refreshable: "true"}}, data: {password: "{{ randAlphaNum 16 }}"}}}`), "generates a new value"),
		Entry("a Secret that the pod does not use", secretproviders.ExternalSecret("other"), "does not exist"),
	)

	It("an ExternalSecret that a ClusterExternalSecret would reset is left alone", func() {
		patch(synced(secretproviders.ExternalSecret("db")), `{"metadata": {"ownerReferences": [
			{"apiVersion": "external-secrets.io/v1", "kind": "ClusterExternalSecret", "name": "db", "uid": "1", "controller": true}]}}`)
		Expect(doingBoth("db").finish().Message).To(ContainSubstring("belongs to a ClusterExternalSecret"))
		Expect(operator.written()).To(BeEmpty())
	})

	DescribeTable("a Secret that it would not write again is not deleted", func(policy string) {
		write(newSecret("db", "stale"))
		synced(secretproviders.ExternalSecret("db", "target: {creationPolicy: "+policy+"}"))
		Expect(recreating("db").finish().reasons).To(ConsistOf(secretsync.ReasonNotRecreated))
		Expect(operator.written()).To(BeEmpty())
	}, Entry(nil, "Merge"), Entry(nil, "Orphan"), Entry(nil, "None"))
})
