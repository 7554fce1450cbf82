package secretsync_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/secretsync"
)

var _ = Describe("With Vault Secrets Operator's CRDs", func() {
	It("a plan writes nothing", func() {
		newStaticSecret()
		Expect(refreshing("db").step().Message).To(Equal("Secret db is to be refreshed"))
		Expect(recreating("db").step().Message).To(Equal("Secret db is to be deleted and written again"))
		Expect(operator.written()).To(BeEmpty())
	})

	It("a refresh changes an annotation and waits for the data, which is then not recreated", func() {
		vault := newStaticSecret()
		r := doingBoth("db").reach(v1alpha1.SecretRefreshing)
		server.Reload(vault.Unstructured)
		Expect(vault.GetAnnotations()).To(HaveKey("vso.hashicorp.com/resync"))
		Expect(vault.GetGeneration()).To(BeEquivalentTo(1))
		Expect(r.step().SecretRenewal).To(And(HaveField("Done", false), HaveField("RequeueAfter", BeNumerically(">", 0))))

		vault.sync("fresh")
		Expect(r.finish().reasons).To(HaveExactElements(secretsync.ReasonRefreshRequested, secretsync.ReasonRefreshed))
	})

	It("workloads that share a Secret share one request", func() {
		vault := newStaticSecret()
		first, second := refreshing("db").reach(v1alpha1.SecretRefreshing), refreshing("db").reach(v1alpha1.SecretRefreshing)
		vault.sync("fresh")
		Expect(first.finish().reasons).To(ContainElement(secretsync.ReasonRefreshed))
		Expect(second.finish().reasons).To(ConsistOf(secretsync.ReasonRefreshed))
		Expect(operator.written()).To(HaveLen(1))
	})

	It("a sync of the same data leaves no trace, so it times out and nothing is deleted", func() {
		vault := newStaticSecret()
		r := doingBoth("db").reach(v1alpha1.SecretRefreshing)
		vault.sync("stale")
		Expect(r.step().Done).To(BeFalse())
		passTimeout()
		Expect(r.finish().reasons).To(HaveExactElements(secretsync.ReasonRefreshRequested, secretsync.ReasonRefreshTimedOut))
		Expect(operator.written()).To(HaveLen(1))
	})

	DescribeTable("a Secret is not deleted if its VaultStaticSecret", func(change, why string, syncs bool) {
		vault := newStaticSecret()
		patch(vault.Unstructured, change)
		if syncs {
			vault.sync("stale")
		}
		Expect(recreating("db").finish().Message).To(Equal("Secret db not recreated: VaultStaticSecret db " + why))
		Expect(operator.written()).To(BeEmpty())
	},
		Entry("does not create it", `{"spec": {"destination": {"create": false}}}`, "does not have destination.create set", true),
		Entry("has a spec that never synced", `{"spec": {"path": "typo"}}`, "has not synced its current spec", false),
		Entry("would restart workloads", `{"spec": {"rolloutRestartTargets": [{"kind": "Deployment", "name": "app"}]}}`,
			"has rolloutRestartTargets, so writing it again would restart them", true),
	)

	DescribeTable("issued credentials are left alone", func(kind, field string) {
		create(`{apiVersion: secrets.hashicorp.com/v1beta1, kind: ` + kind + `, metadata: {name: db},
  spec: {mount: m, ` + field + `: app, destination: {name: db, create: true}}}`)
		write(newSecret("db", "leased"))
		Expect(doingBoth("db").finish().Message).To(ContainSubstring("may have Vault issue new credentials"))
		Expect(operator.written()).To(BeEmpty())
	}, Entry(nil, "VaultDynamicSecret", "path"), Entry(nil, "VaultPKISecret", "role"))
})
